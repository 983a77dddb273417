//! The list of tasks that the assistant keeps for itself.

use serde_json::Value;

use crate::transcript::Action;
use crate::work::WorkStep;

/// Each call of these tools, of Claude Code, Codex, Gemini CLI and OpenCode, replaces the whole list.
const LIST_TOOLS: &str = "TodoWrite update_plan write_todos todowrite";

pub struct Task {
    id: String,
    pub title: String,
    pub status: String,
}

/// The list as these steps leave it. A task that they update but did not create is left out, as its title is unknown.
pub fn tasks(steps: &[WorkStep]) -> Vec<Task> {
    let mut tasks: Vec<Task> = Vec::new();
    for step in steps.iter().filter(|step| step.succeeded() && !step.by_sub_agent) {
        let Action::Tool { name, arguments, .. } = &step.action else { continue };
        if step.calls(LIST_TOOLS) {
            let items = arguments["todos"].as_array().or(arguments["plan"].as_array());
            tasks = items.into_iter().flatten().map(|item| task(String::new(), item)).collect();
        } else if name == "TaskCreate" {
            let id = step.output.split_once('#').and_then(|(_, rest)| rest.split(' ').next()).unwrap_or_default();
            tasks.push(Task { status: "pending".into(), ..task(id.into(), arguments) });
        } else if let ("TaskUpdate", Some(status)) = (name.as_str(), arguments["status"].as_str()) {
            let updated = tasks.iter_mut().filter(|task| arguments["taskId"] == task.id.as_str());
            updated.for_each(|task| task.status = status.into());
        }
    }
    tasks
}

fn task(id: String, item: &Value) -> Task {
    let title = ["content", "subject", "step", "description"].iter().find_map(|field| item[field].as_str());
    Task { id, title: title.unwrap_or_default().into(), status: item["status"].as_str().unwrap_or_default().into() }
}

//! Reads Copilot CLI's transcript, which is a list of events. Sub-agents' events are in the same file.

mod tools;

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::Value;

use super::files::{TranscriptFile, list, string, time};
use super::steps::{Action, FEEDBACK_MARK, Gap, Status, Step};

const UNNEEDED_ROWS: &[&str] = &[r#"{"type":"hook."#, r#"{"type":"system.message""#, r#"{"type":"session.usage"#];

pub fn read(file: TranscriptFile) -> Vec<Step> {
    let mut session = CopilotSession::default();
    for event in file.values(UNNEEDED_ROWS) {
        match event {
            Ok(event) => session.add_event(&event),
            Err(gap) => session.steps.push(gap.into()),
        }
    }
    session.steps.push(session.last_words.unwrap_or(Gap::NoEnd.into()));
    session.steps
}

#[derive(Default)]
struct CopilotSession {
    steps: Vec<Step>,
    /// The places in `steps` of what each call does, by the id of the call.
    calls: HashMap<String, Range<usize>>,
    /// The place in `steps` of each command that outlasted its call, by the id of its shell.
    shells: HashMap<String, usize>,
    /// What the assistant said last, until a call follows or someone else speaks.
    last_words: Option<Step>,
    folder: Option<PathBuf>,
    model: String,
}

impl CopilotSession {
    fn add_event(&mut self, event: &Value) {
        let data = &event["data"];
        match string(&event["type"]) {
            "tool.execution_start" => self.add_call(event),
            "tool.execution_complete" => self.add_result(data),
            _ if is_of_sub_agent(event) => {}
            "session.start" | "session.resume" | "session.context_changed" | "session.model_change" => {
                let folder = data["context"]["cwd"].as_str().or(data["cwd"].as_str());
                self.folder = folder.map(Into::into).or(self.folder.take());
                if let Some(model) = data["newModel"].as_str().or(data["selectedModel"].as_str()) {
                    self.model = model.into();
                }
            }
            "user.message" => self.add_prompt(event),
            "assistant.message" if list(&data["toolRequests"]).is_empty() => self.add_words(event, &data["content"]),
            // In autopilot, the assistant ends a turn by calling a tool with its summary.
            "session.task_complete" => self.add_words(event, &data["summary"]),
            "system.notification" => self.add_notification(event),
            "abort" => self.last_words = None,
            _ => {}
        }
    }

    fn step(&self, action: Action, event: &Value) -> Step {
        let (folder, started) = (self.folder.clone(), time(&event["timestamp"]));
        Step { folder, started, by_sub_agent: is_of_sub_agent(event), ..Step::new(action) }
    }

    fn add_words(&mut self, event: &Value, words: &Value) {
        if !string(words).trim().is_empty() {
            let model = event["data"]["model"].as_str().unwrap_or(&self.model).into();
            let (output, id) = (string(words).into(), string(&event["data"]["messageId"]).into());
            self.last_words = Some(Step { output, id, model, ..self.step(Action::Answer, event) });
        }
    }

    /// Skills and hooks speak in the user's name too. What the user adds while the assistant works is of the same turn.
    fn add_prompt(&mut self, event: &Value) {
        let (data, words) = (&event["data"], string(&event["data"]["content"]));
        let has_answered = self.last_words.is_some();
        self.steps.extend(self.last_words.take());
        if words.starts_with(FEEDBACK_MARK) || data["source"].as_str().is_some_and(|source| source != "user") {
            return;
        }
        let is_steering = data["delivery"] == "steering" && !has_answered;
        match self.steps.iter_mut().rfind(|step| step.action == Action::Prompt).filter(|_| is_steering) {
            Some(prompt) => prompt.output.extend(["\n", words]),
            None => self.steps.push(Step { output: words.into(), ..self.step(Action::Prompt, event) }),
        }
    }

    fn add_notification(&mut self, event: &Value) {
        let (data, kind) = (&event["data"], &event["data"]["kind"]);
        if let Some((place, code)) = self.shells.get(string(&kind["shellId"])).zip(kind["exitCode"].as_i64()) {
            let command = &mut self.steps[*place];
            // The notification does not have the rest of the output.
            command.is_output_cut |= command.status == Status::Unfinished;
            command.status = Status::of_exit_code(code);
        }
        self.steps.extend(self.last_words.take());
        self.steps.push(Step { output: string(&data["content"]).into(), ..self.step(Action::Report, event) });
    }

    fn add_call(&mut self, event: &Value) {
        if !is_of_sub_agent(event) {
            self.last_words = None;
        }
        let (data, first) = (&event["data"], self.steps.len());
        for action in tools::actions(string(&data["toolName"]), &data["arguments"], self.folder.as_deref()) {
            self.steps.push(Step { status: Status::Unfinished, ..self.step(action, event) });
        }
        self.calls.insert(string(&data["toolCallId"]).into(), first..self.steps.len());
    }

    fn add_result(&mut self, result: &Value) {
        for place in self.calls.remove(string(&result["toolCallId"])).unwrap_or_default() {
            let step = &mut self.steps[place];
            tools::complete(step, result);
            match &step.action {
                Action::Command { task: Some(shell), .. } => {
                    self.shells.insert(shell.clone(), place);
                }
                Action::Tool { arguments, .. } if step.succeeded() => {
                    if let Some(command) = self.shells.get(string(&arguments["shellId"])) {
                        let output = std::mem::take(&mut step.output);
                        tools::continue_command(&mut self.steps[*command], &output);
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_of_sub_agent(event: &Value) -> bool {
    event["agentId"].is_string() || event["data"]["parentToolCallId"].is_string()
}

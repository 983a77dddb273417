//! Turns OpenCode's messages into steps. A message has `info`, and `parts` such as texts and calls of tools.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use crate::text::is_among;
use crate::transcript::calls::{command, edit, other_tool};
use crate::transcript::files::{in_folder, list, string, time};
use crate::transcript::patches::edits_in_patch;
use crate::transcript::steps::{Action, Gap, Status, Step};

/// Whatever their names suggest, these run and change nothing.
const PASSIVE_TOOLS: &str = "todowrite todoread";

/// `sub_agent` gives the steps of the session with an id, if they can be read.
pub fn steps(messages: &[Value], sub_agent: &mut dyn FnMut(&str) -> Option<Vec<Step>>) -> Vec<Step> {
    let mut steps = Vec::new();
    for message in messages {
        let (info, parts) = (&message["info"], list(&message["parts"]));
        if !info.is_object() || parts.iter().any(Value::is_null) {
            steps.push(Step::from(Gap::Damaged));
        }
        let folder = info["path"]["cwd"].as_str().map(Path::new);
        for call in parts.iter().filter(|part| part["type"] == "tool") {
            steps.extend(call_steps(call, folder));
            if call["tool"] == "task" && call["state"]["status"] != "pending" {
                let own = call["state"]["metadata"]["sessionId"].as_str().and_then(&mut *sub_agent);
                let own = own.unwrap_or_else(|| vec![Step::from(Gap::NoSubAgent)]);
                steps.extend(own.into_iter().filter_map(Step::of_sub_agent));
            }
        }
        if let Some((action, output)) = words(info, parts) {
            let (model, folder) = (string(&info["modelID"]).into(), folder.map(Into::into));
            steps.push(Step { output, model, folder, started: time(&info["time"]["created"]), ..Step::new(action) });
        }
    }
    steps
}

/// What the user typed, or the words with which the assistant stopped. A summary of the conversation is neither.
fn words(info: &Value, parts: &[Value]) -> Option<(Action, String)> {
    let action = match string(&info["role"]) {
        "user" => Action::Prompt,
        "assistant" if info["finish"] == "stop" && info["summary"] != true => Action::Answer,
        _ => return None,
    };
    let texts = parts.iter().filter(|part| part["type"] == "text" && part["synthetic"] != true);
    let words = texts.map(|part| string(&part["text"])).join("\n");
    (!words.trim().is_empty()).then_some((action, words))
}

fn call_steps(call: &Value, folder: Option<&Path>) -> Vec<Step> {
    let (name, state) = (string(&call["tool"]), &call["state"]);
    let named_folder = state["input"]["workdir"].as_str().map(|workdir| in_folder(folder, workdir));
    let step = |action| Step {
        status: status(name, state),
        output: state["output"].as_str().unwrap_or(string(&state["error"])).into(),
        is_output_cut: state["metadata"]["truncated"] == true,
        folder: named_folder.as_deref().or(folder).map(Into::into),
        started: time(&state["time"]["start"]),
        ..Step::new(action)
    };
    actions(name, state, folder).into_iter().map(step).collect()
}

fn actions(name: &str, state: &Value, folder: Option<&Path>) -> Vec<Action> {
    let (input, metadata) = (&state["input"], &state["metadata"]);
    let path = input["filePath"].as_str().map(|path| in_folder(folder, path));
    let action = match (name, path) {
        ("bash", _) => command(string(&input["command"])),
        ("apply_patch" | "patch", _) => return edits_in_patch(string(&input["patchText"]), folder),
        ("edit" | "multiedit" | "write", Some(path)) => {
            let new = input["newString"].as_str().unwrap_or(string(&input["content"]));
            edit(path, string(&metadata["diff"]), string(&input["oldString"]), new, metadata["exists"] == false)
        }
        ("read", Some(path)) => Action::Read { path },
        _ => other_tool(name, input, is_among(name, PASSIVE_TOOLS)),
    };
    vec![action]
}

fn status(name: &str, state: &Value) -> Status {
    let error = string(&state["error"]);
    match string(&state["status"]) {
        // A command that was stopped has no exit status.
        "completed" if name == "bash" => {
            state["metadata"]["exit"].as_i64().map_or(Status::Unfinished, Status::of_exit_code)
        }
        "completed" => Status::Succeeded,
        "error" if error.contains("rejected permission") || error.contains("specified a rule") => Status::Refused,
        "error" if name != "bash" => Status::Failed(None),
        _ => Status::Unfinished,
    }
}

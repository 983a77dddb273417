//! Codex's calls of tools as the model made them, and their outputs as the model read them.
//!
//! An older rollout has no other record of its commands, even after `codex migrate-rollouts`.

use std::path::Path;

use serde_json::Value;

use super::items::{command_line, exit_status, is_cut};
use crate::text::{is_among, starts_with_any};
use crate::transcript::calls::{command, other_tool};
use crate::transcript::files::{in_folder, string, text_of};
use crate::transcript::patches::edits_in_patch;
use crate::transcript::steps::{Action, Status, Step};

const SHELL_TOOLS: &str = "exec_command shell_command shell container.exec";
/// The tool that runs a script, which may call any other tool.
pub const SCRIPT_TOOL: &str = "exec";
/// The tool that waits for a command, or types into it.
pub const INPUT_TOOL: &str = "write_stdin";
/// Whatever their names suggest, these run and change nothing. A sub-agent's own steps are listed apart.
const PASSIVE_TOOLS: &str = "update_plan view_image spawn_agent wait_agent close_agent send_input request_user_input";

pub struct CodexCall {
    pub name: String,
    /// The JSON arguments, or the text that a free-form tool was given.
    pub arguments: Value,
}

impl CodexCall {
    pub fn of(row: &Value) -> Self {
        let name = match (row["namespace"].as_str(), string(&row["name"])) {
            (Some(server), name) if server.starts_with("mcp__") => format!("{}__{name}", server.trim_end_matches('_')),
            (_, "") => "shell".into(),
            (_, name) => name.into(),
        };
        let arguments = match row["arguments"].as_str() {
            Some(json) => serde_json::from_str(json).unwrap_or_default(),
            None => row.get("input").unwrap_or(&row["action"]).clone(),
        };
        Self { name, arguments }
    }

    /// Whether a newer rollout records what this call does as items that need not have the call's id.
    pub fn runs_commands(&self) -> bool {
        is_among(&self.name, SHELL_TOOLS) || self.name == SCRIPT_TOOL || self.name == INPUT_TOOL
    }

    /// What the call does. `folder` is the turn's working folder.
    pub fn steps(&self, folder: Option<&Path>) -> Vec<Step> {
        let arguments = &self.arguments;
        let named_folder = arguments["workdir"].as_str().map(|workdir| in_folder(folder, workdir));
        let folder = named_folder.as_deref().or(folder);
        let actions = match self.name.as_str() {
            "apply_patch" => edits_in_patch(arguments.as_str().unwrap_or(string(&arguments["input"])), folder),
            _ if arguments["command"][0] == "apply_patch" => edits_in_patch(string(&arguments["command"][1]), folder),
            name if is_among(name, SHELL_TOOLS) => {
                vec![command(command_line(arguments.get("cmd").unwrap_or(&arguments["command"])))]
            }
            // Waiting for a command, or interrupting it, starts nothing new.
            INPUT_TOOL if string(&arguments["chars"]).chars().all(char::is_control) => Vec::new(),
            name => vec![other_tool(name, arguments, is_among(name, PASSIVE_TOOLS))],
        };
        let step = |action| Step { status: Status::Unfinished, folder: folder.map(Into::into), ..Step::new(action) };
        actions.into_iter().map(step).collect()
    }
}

/// What a call returned, with the lines that Codex puts before a command's own output taken apart.
#[derive(Default)]
pub struct CallOutput {
    pub text: String,
    /// How the command ended, if its exit code is given.
    status: Option<Status>,
    /// The id of the command's session, if the command is still running.
    pub session: Option<String>,
}

impl CallOutput {
    pub fn of(row: &Value) -> Self {
        let whole = text_of(&row["output"]);
        Self::from_json(&whole)
            .or_else(|| Self::from_heading(&whole))
            .unwrap_or(Self { text: whole, ..Self::default() })
    }

    /// Reads the oldest form of an output, which is a JSON object.
    fn from_json(whole: &str) -> Option<Self> {
        let json: Value = whole.starts_with(r#"{"output":"#).then(|| serde_json::from_str(whole).ok())??;
        let status = Some(exit_status(json["metadata"]["exit_code"].as_i64()?));
        Some(Self { text: string(&json["output"]).into(), status, session: None })
    }

    fn from_heading(whole: &str) -> Option<Self> {
        let has_heading = starts_with_any(whole, &["Chunk ID: ", "Exit code: ", "Wall time: "]);
        let (heading, text) = whole.split_once("\nOutput:").filter(|_| has_heading)?;
        let field = |name: &str| heading.lines().find_map(|line| line.strip_prefix(name));
        let exit_code = field("Process exited with code ").or(field("Exit code: "));
        Some(Self {
            text: text.strip_prefix('\n').unwrap_or(text).into(),
            status: exit_code.and_then(|code| code.parse().ok()).map(exit_status),
            session: field("Process running with session ID ").map(Into::into),
        })
    }

    /// Fills in a step that the call began.
    pub fn complete(&self, step: &mut Step) {
        self.append_to(step);
        step.status = match (&step.action, self.status) {
            (_, Some(status)) => status,
            _ if self.session.is_some() || self.text.starts_with("aborted") => Status::Unfinished,
            (Action::Command { .. }, _) if self.text.contains("rejected") => Status::Refused,
            (Action::Command { .. }, _) => Status::Unfinished,
            (Action::Edit { .. }, _) if !self.text.starts_with("Success") => Status::Failed(None),
            _ => Status::Succeeded,
        };
    }

    /// Adds to a command what it printed while the assistant waited for it.
    pub fn continue_command(&self, step: &mut Step) {
        self.append_to(step);
        step.status = self.status.unwrap_or(step.status);
    }

    fn append_to(&self, step: &mut Step) {
        step.output.push_str(&self.text);
        step.is_output_cut |= is_cut(&self.text);
    }
}

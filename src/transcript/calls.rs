//! What is the same in every client's tool calls.

use std::path::PathBuf;

use serde_json::Value;

use super::patches::hunks;
use super::steps::{Action, ChangeKind};

/// In the name of any other tool, these suggest that it runs, changes or diagnoses something.
const ACTIVE_WORDS: &str = "run exec shell bash terminal command test lint build check diagnos lsp edit write patch \
    replace insert file git commit push monitor workflow repl";

pub fn command(line: impl Into<String>) -> Action {
    Action::Command { line: line.into(), task: None }
}

/// An edit with the diff that the client applied. If the client recorded none, the diff is made from `old` and `new`.
pub fn edit(path: PathBuf, applied: &str, old: &str, new: &str, is_new: bool) -> Action {
    let patch = hunks(applied).map_or_else(|| patch_between(old, new), Into::into);
    Action::Edit { path, patch, kind: if is_new { ChangeKind::Created } else { ChangeKind::Modified } }
}

/// A tool that is no command, edit or read. `is_passive` is true if it is known to run and change nothing.
pub fn other_tool(name: &str, arguments: &Value, is_passive: bool) -> Action {
    let lowercase = name.to_lowercase();
    let may_act = !is_passive && ACTIVE_WORDS.split(' ').any(|word| lowercase.contains(word));
    Action::Tool { name: name.into(), arguments: arguments.clone(), may_act }
}

pub fn patch_between(old: &str, new: &str) -> String {
    // Or a line would count as changed because another was added after it.
    let [old, new] = [old, new].map(|text| text.lines().flat_map(|line| [line, "\n"]).collect::<String>());
    let diff = similar::TextDiff::from_lines(&old, &new);
    diff.iter_all_changes()
        .map(|change| format!("{}{}\n", change.tag(), change.value().trim_end_matches('\n')))
        .collect()
}

//! What is the same in every client's tool calls.

use serde_json::Value;

use super::steps::Action;

/// The arguments that say what a tool was used on.
const SUBJECTS: [&str; 7] = ["command", "file_path", "url", "query", "pattern", "description", "skill"];
/// In the name of any other tool, these suggest that it runs, changes or diagnoses something.
const ACTIVE_WORDS: &str = "run exec shell bash terminal command test lint build check diagnos lsp edit write patch \
    replace insert file git commit push monitor workflow repl";

/// A tool that is no command, edit or read. `is_passive` if it is known to run and change nothing.
pub fn other_tool(name: &str, arguments: &Value, is_passive: bool) -> Action {
    let subject = SUBJECTS.iter().find_map(|name| arguments[name].as_str()).unwrap_or_default();
    let lowercase = name.to_lowercase();
    let may_act = !is_passive && ACTIVE_WORDS.split(' ').any(|word| lowercase.contains(word));
    Action::Tool { name: name.into(), subject: subject.into(), arguments: arguments.clone(), may_act }
}

pub fn patch_between(old: &str, new: &str) -> String {
    // Or a line would count as changed because another was added after it.
    let [old, new] = [old, new].map(|text| text.lines().flat_map(|line| [line, "\n"]).collect::<String>());
    let diff = similar::TextDiff::from_lines(&old, &new);
    diff.iter_all_changes()
        .map(|change| format!("{}{}\n", change.tag(), change.value().trim_end_matches('\n')))
        .collect()
}

//! Reads Cursor's transcript. It has the messages and the calls of tools, but no results, times or models.

use serde_json::Value;

use super::calls::other_tool;
use super::files::{TranscriptFile, list, string, text_of};
use super::steps::{Action, FEEDBACK_MARK, Gap, Status, Step};

pub fn read(file: TranscriptFile) -> Vec<Step> {
    let (mut steps, mut last_words) = (Vec::new(), None);
    for row in file.values(&[]) {
        let Ok(row) = row.map_err(|gap| steps.push(Step::from(gap))) else { continue };
        let content = &row["message"]["content"];
        let words = text_of(content);
        if row["role"] == "user" {
            steps.extend(last_words.take());
            let typed = typed(&words);
            if !typed.starts_with(FEEDBACK_MARK) {
                // Older versions do not even record the calls, so any turn may have done more than it shows.
                steps.push(Step { output: typed.into(), ..Step::new(Action::Prompt) });
                steps.push(Step::from(Gap::NoResults));
            }
        } else if row["role"] == "assistant" {
            let calls: Vec<Step> = list(content).iter().filter(|it| it["type"] == "tool_use").map(call).collect();
            // Cursor puts this in place of the model's reasoning.
            let output = words.trim_end().trim_end_matches("[REDACTED]").trim().to_owned();
            if !(calls.is_empty() && output.is_empty()) {
                last_words = calls.is_empty().then(|| Step { output, ..Step::new(Action::Answer) });
            }
            steps.extend(calls);
        }
    }
    steps.push(last_words.unwrap_or(Step::from(Gap::NoEnd)));
    steps
}

/// Nothing shows whether a command passed or an edit was made, so each is only a tool that may have acted.
fn call(block: &Value) -> Step {
    Step { status: Status::Unfinished, ..Step::new(other_tool(string(&block["name"]), &block["input"], false)) }
}

/// Cursor puts the user's words between tags, after what it adds.
fn typed(message: &str) -> &str {
    let tagged = message.split_once("<user_query>").and_then(|(_, rest)| rest.rsplit_once("</user_query>"));
    tagged.map_or(message, |(words, _)| words).trim()
}

//! What the tools returned in the last turn, as passages that reviewers can quote.

use super::steps::{Action, Step, Transcript};
use crate::claims::{Origin, Passage};
use crate::draft::{Field, mask_secrets};
use crate::text;

/// Of one tool's output, this much is kept from each end.
const END_CHARS: usize = 15_000;
const SOURCE: &str = "tool output";
const OUTDATED: &str = "tool output (OUTDATED: the file was edited after this read)";

/// As much as a review takes, in order. The latest output is the likeliest to be behind the answer.
pub fn tool_outputs(transcript: &Transcript) -> Vec<Passage> {
    let steps = transcript.last_turn();
    let mut room = Field::CONTEXT.limit;
    let mut passages = Vec::new();
    for (place, step) in steps.iter().enumerate().rev() {
        let Some(call) = call(step).filter(|_| !step.output.trim().is_empty()) else { continue };
        let text = both_ends(&step.output);
        let Some(left) = room.checked_sub(text.chars().count()) else { break };
        room = left;
        let source = if is_outdated(step, &steps[place..]) { OUTDATED } else { SOURCE };
        passages.push(Passage { heading: call, ..Passage::new(source, text, Origin::Given) });
    }
    passages.reverse();
    passages
}

/// Edits are shown as patches, elsewhere.
fn call(step: &Step) -> Option<String> {
    match &step.action {
        Action::Command { line, .. } => Some(format!("Bash {line}")),
        Action::Read { path } => Some(format!("Read {}", path.display())),
        Action::Tool { name, subject, .. } => Some(format!("{name} {subject}")),
        Action::Report => Some("the report of a sub-agent or command".into()),
        Action::Prompt | Action::Answer | Action::Edit { .. } | Action::Gap(_) => None,
    }
}

fn is_outdated(step: &Step, later: &[Step]) -> bool {
    let Action::Read { path } = &step.action else { return false };
    later.iter().any(|step| step.succeeded() && step.edit().is_some_and(|(edited, _)| edited == path))
}

/// Secrets are masked first, since a cut could leave a part of one that is no longer recognised.
fn both_ends(output: &str) -> String {
    let cleaned = text::clean(output);
    let whole = mask_secrets(&cleaned);
    let (head, rest) = whole.split_at(text::head(&whole, END_CHARS).len());
    let tail = &rest[rest.char_indices().nth_back(END_CHARS).map_or(0, |(start, _)| start)..];
    let gap = if tail.len() < rest.len() { "\n[…]\n" } else { "" };
    format!("{head}{gap}{tail}")
}

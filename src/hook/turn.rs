//! What the transcript says of the turn that has just ended.

use super::event::{BackgroundTask, Event};
use crate::pipeline::HAD_TRANSCRIPT;
use crate::text::is_among;
use crate::transcript::{Action, Step, Transcript};

/// In a command, these suggest a program that is meant to keep running.
const SERVER_WORDS: &str = "dev serve server start watch preview runserver uvicorn gunicorn nodemon up tail storybook";

/// The answer relays a review or a debate, and quotes what was wrong with another answer.
pub fn is_council_command(transcript: &Transcript) -> bool {
    transcript.question().starts_with("/council:")
        && since_last_report(transcript).len() == transcript.last_turn().len()
}

/// A report from the background leads to a new answer, which no earlier review has seen.
fn since_last_report(transcript: &Transcript) -> &[Step] {
    transcript.last_turn().rsplit(|step| step.action == Action::Report).next().unwrap_or_default()
}

/// Whether `council_review` has reviewed this answer. A review that could not see the work before it does not count.
pub fn was_reviewed(transcript: &Transcript) -> bool {
    let is_work = |step: &Step| !matches!(step.action, Action::Prompt | Action::Answer) && !step.is_council_review();
    let first_work = transcript.steps.iter().position(is_work).unwrap_or(usize::MAX);
    let mut recent = transcript.steps.iter().enumerate().rev().take(since_last_report(transcript).len());
    recent.any(|(index, step)| {
        step.is_council_review() && step.succeeded() && (index < first_work || step.output.contains(HAD_TRANSCRIPT))
    })
}

/// Whether the assistant has only paused, and will answer again when its background work ends.
pub fn is_interim(event: &Event, transcript: &Transcript) -> bool {
    event.unfinished_tasks().any(|task| is_awaited(task, transcript))
}

/// A server, or a command left over from an earlier turn, must not switch the hook off for as long as it runs.
fn is_awaited(task: &BackgroundTask, transcript: &Transcript) -> bool {
    let command = transcript.last_turn().iter().find_map(|step| match &step.action {
        Action::Command { line, task: Some(id) } if *id == task.id => Some(line),
        _ => None,
    });
    match command {
        Some(line) => !line.split(|c: char| !c.is_alphanumeric()).any(|word| is_server_word(word, line)),
        None => task.kind.contains("agent") || task.kind == "workflow",
    }
}

fn is_server_word(word: &str, line: &str) -> bool {
    // As in `2>/dev/null` and `| tail -20`.
    let is_plumbing = (word == "dev" && line.contains("/dev/")) || (word == "tail" && !line.contains("tail -f"));
    is_among(word, SERVER_WORDS) && !is_plumbing
}

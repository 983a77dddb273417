//! Reads Claude Code's transcript. Rows of unknown kinds are skipped.

mod builder;
pub mod live;
mod rows;
mod sub_agents;
mod tools;

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::files::{MAX_BYTES, TranscriptFile};
use super::steps::{Action, Gap, Step, Transcript};
use crate::clients::Client;
use builder::ClaudeSession;

/// Claude Code writes rows in batches, about ten times a second and later on a busy machine. Until the answer is there,
/// the last calls may be missing too.
const WAIT_FOR_ANSWER: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);

/// The answer that a hook was called for, which the transcript may not have reached yet.
pub struct ExpectedAnswer<'a> {
    pub prompt_id: Option<&'a str>,
    pub answer: &'a str,
    /// Whether it is worth waiting for a transcript that does not exist yet.
    pub wait: bool,
}

/// A transcript that is no longer being written.
pub fn read(file: TranscriptFile, path: &Path) -> io::Result<Vec<Step>> {
    let mut builder = ClaudeSession::read(file, path.with_extension(""));
    if !builder.has_messages {
        return Err(io::Error::other("it has none of the messages of a transcript that Council can read"));
    }
    builder.add_answer();
    if !builder.awaited.is_empty() {
        builder.add_gap(Gap::NoEnd);
    }
    Ok(sub_agents::merged(builder))
}

/// The transcript up to an answer. What cannot be read becomes a gap.
pub fn read_until(path: &Path, ending: &ExpectedAnswer<'_>) -> Transcript {
    let started = Instant::now();
    loop {
        let length = length_of(path);
        let builder =
            TranscriptFile::open(path, MAX_BYTES).ok().map(|file| ClaudeSession::read(file, path.with_extension("")));
        let patience = match &builder {
            None if !ending.wait => Duration::ZERO,
            Some(builder) if has_answer(builder, ending) => Duration::ZERO,
            _ => WAIT_FOR_ANSWER,
        };
        while started.elapsed() < patience && length_of(path) == length {
            std::thread::sleep(POLL);
        }
        if started.elapsed() >= patience {
            return builder.filter(|it| it.has_messages).map_or_else(Transcript::unreadable, |it| end(it, ending));
        }
    }
}

fn length_of(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|metadata| metadata.len())
}

fn has_prompt(builder: &ClaudeSession, ending: &ExpectedAnswer<'_>) -> bool {
    builder.last_prompt_id.as_deref().zip(ending.prompt_id).is_none_or(|(last, ours)| last == ours)
}

fn has_answer(builder: &ClaudeSession, ending: &ExpectedAnswer<'_>) -> bool {
    let last_words = builder.last_words.trim();
    has_prompt(builder, ending) && !last_words.is_empty() && ending.answer.trim().ends_with(last_words)
}

fn has_all_steps(builder: &ClaudeSession, ending: &ExpectedAnswer<'_>) -> bool {
    let ends_mid_row = builder.steps.last().and_then(Step::gap) == Some(Gap::Damaged);
    has_prompt(builder, ending) && builder.awaited.is_empty() && !ends_mid_row
}

fn end(mut builder: ClaudeSession, ending: &ExpectedAnswer<'_>) -> Transcript {
    let is_whole = has_answer(&builder, ending) || has_all_steps(&builder, ending);
    builder.add_answer();
    if !has_prompt(&builder, ending) {
        // An empty prompt starts this turn, so that the previous turn is not checked by mistake.
        builder.steps.push(Step::new(Action::Prompt));
    }
    if !is_whole {
        builder.add_gap(Gap::NoEnd);
    }
    Transcript::of(Client::Claude, sub_agents::merged(builder))
}

//! Reads any client's transcript. The start of the file tells whose it is.

use std::io;
use std::path::Path;

use super::claude::{self, ExpectedAnswer};
use super::files::{MAX_BYTES, TranscriptFile};
use super::steps::{Gap, Step, Transcript};
use super::{codex, copilot, cursor, gemini, opencode};
use crate::clients::Client;
use crate::text::contains_any;

/// Enough of a transcript's end to hold its last answer.
const ANSWER_BYTES: u64 = 2 << 20;
/// How the first row of a sub-agent's transcript says so in Claude Code, Codex and Gemini CLI.
const SUB_AGENT_MARKS: [&str; 3] = [r#""isSidechain":true"#, r#""source":{"subagent""#, r#""kind":"subagent""#];

/// A transcript that is no longer being written.
pub fn read(path: &Path) -> io::Result<Transcript> {
    parse(TranscriptFile::open(path, MAX_BYTES)?, path)
}

/// Only the last steps, which is quicker where only the answer is wanted.
pub fn read_last_steps(path: &Path) -> io::Result<Transcript> {
    parse(TranscriptFile::open(path, ANSWER_BYTES)?, path)
}

/// The transcript up to an answer. What cannot be read becomes a gap.
pub fn read_until(path: &Path, ending: &ExpectedAnswer<'_>) -> Transcript {
    let file = TranscriptFile::open(path, MAX_BYTES).ok();
    let transcript = match file.map(|file| (writer(&file), file)) {
        // Claude Code runs its hooks before it has written everything, and at first even before it has made the file.
        None | Some((Client::Claude, _)) => return claude::read_until(path, ending),
        Some((Client::Codex, file)) => Ok(Transcript::of(Client::Codex, codex::read(file, path, ending.prompt_id))),
        Some((_, file)) => parse(file, path),
    };
    transcript.unwrap_or_else(|_| Transcript::unreadable())
}

/// Gives `take` each whole conversation in the file, with its id if the file holds several.
///
/// A sub-agent's file gives none, because it is read as a part of the conversation that started it.
pub fn read_conversations(path: &Path, mut take: impl FnMut(Option<&str>, Transcript)) -> io::Result<()> {
    let file = TranscriptFile::open(path, u64::MAX)?;
    if opencode::is_database(&file) {
        return opencode::read_database(path, |id, transcript| take(Some(id), transcript));
    }
    if !(contains_any(&file.opening, &SUB_AGENT_MARKS) || opencode::is_sub_agent(&file)) {
        take(None, parse(file, path)?);
    }
    Ok(())
}

fn parse(file: TranscriptFile, path: &Path) -> io::Result<Transcript> {
    if path.extension().is_some_and(|extension| extension == "zst") {
        return Err(io::Error::other("it is compressed; unpack it with `zstd -d`"));
    }
    let client = writer(&file);
    let steps = match client {
        Client::Claude => claude::read(file, path)?,
        Client::Codex => codex::read(file, path, None),
        Client::Gemini => gemini::read(file, path),
        Client::Copilot => copilot::read(file),
        Client::Cursor => cursor::read(file),
        Client::OpenCode => opencode::read_export(file)?,
    };
    let is_damage = |step: &Step| step.gap() == Some(Gap::Damaged);
    if steps.iter().any(is_damage) && steps.iter().all(|step| step.gap().is_some()) {
        return Err(io::Error::other("it is damaged, and none of its messages can be read"));
    }
    Ok(Transcript::of(client, steps))
}

/// Claude Code's first row can be of many kinds, so any file that is not another client's is tried as Claude Code's.
fn writer(file: &TranscriptFile) -> Client {
    match file.opening.as_str() {
        row if row.contains(r#""type":"session_meta""#) => Client::Codex,
        row if row.contains(r#""projectHash":"#) => Client::Gemini,
        row if row.contains(r#""type":"session.start""#) => Client::Copilot,
        row if row.starts_with(r#"{"role":"#) && row.contains(r#""message":{"#) => Client::Cursor,
        row if row.starts_with(r#"{"info":{"#) || opencode::is_database(file) => Client::OpenCode,
        _ => Client::Claude,
    }
}

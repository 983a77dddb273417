//! Reads OpenCode's conversations, from its database or from what `opencode export` prints.

mod database;
mod messages;

use std::io;

use super::files::{TranscriptFile, list};
use super::steps::Step;
pub use database::read_database;

pub fn is_database(file: &TranscriptFile) -> bool {
    file.opening.starts_with("SQLiteformat3")
}

/// Whether this is the export of a session that another session started.
pub fn is_sub_agent(file: &TranscriptFile) -> bool {
    let session = file.opening.strip_prefix(r#"{"info":{"#).and_then(|rest| rest.split(r#""messages":"#).next());
    session.is_some_and(|session| session.contains(r#""parentID":""#))
}

/// An export does not have the sessions of sub-agents.
pub fn read_export(file: TranscriptFile) -> io::Result<Vec<Step>> {
    if is_database(&file) {
        let advice = "it is a database of many conversations; save one with `opencode export ID > FILE`";
        return Err(io::Error::other(advice));
    }
    let export = file.values(&[]).next().and_then(Result::ok).filter(|export| export["messages"].is_array());
    let export = export.ok_or_else(|| io::Error::other("it is damaged, or is not an export of OpenCode"))?;
    Ok(messages::steps(list(&export["messages"]), &mut |_| None))
}

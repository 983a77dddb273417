//! OpenCode's SQLite database, which has a table each for sessions, their messages and the messages' parts.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use itertools::Itertools;
use rusqlite::{Connection, OpenFlags, Row};
use serde_json::Value;

use super::messages;
use crate::clients::Client;
use crate::transcript::files::parse_row;
use crate::transcript::steps::{Step, Transcript};

const SESSIONS: &str = "SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_created, id";
const MESSAGES: &str = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS: &str = "SELECT data FROM part WHERE message_id = ? ORDER BY id";
/// A sub-agent may start another, but not to any depth.
const MAX_DEPTH: usize = 8;

/// Gives `take` each conversation with its id. The database is opened for reading only.
pub fn read_database(path: &Path, mut take: impl FnMut(&str, Transcript)) -> io::Result<()> {
    let mut read_all = || -> rusqlite::Result<()> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let ids: Vec<String> = database.prepare(SESSIONS)?.query_map([], |row| row.get(0))?.try_collect()?;
        for id in ids {
            take(&id, Transcript::of(Client::OpenCode, session_steps(&database, &id, 0, &mut HashSet::new())?));
        }
        Ok(())
    };
    read_all().map_err(|error| io::Error::other(format!("it cannot be read as OpenCode's database ({error})")))
}

/// `seen` has the sub-agents' sessions that have been read, since the assistant can go back to one.
fn session_steps(
    database: &Connection,
    id: &str,
    depth: usize,
    seen: &mut HashSet<String>,
) -> rusqlite::Result<Vec<Step>> {
    let mut sub_agent = |id: &str| {
        if !seen.insert(id.into()) {
            return Some(Vec::new());
        }
        let steps = (depth < MAX_DEPTH).then(|| session_steps(database, id, depth + 1, seen).ok())??;
        (!steps.is_empty()).then_some(steps)
    };
    Ok(messages::steps(&exported_messages(database, id)?, &mut sub_agent))
}

/// The session's messages in the form that an export has.
fn exported_messages(database: &Connection, session: &str) -> rusqlite::Result<Vec<Value>> {
    let (mut messages, mut parts) = (database.prepare(MESSAGES)?, database.prepare(PARTS)?);
    let exported = messages.query_map([session], |row| {
        let id: String = row.get(0)?;
        let parts: Vec<Value> = parts.query_map([id], json)?.try_collect()?;
        Ok(Value::from_iter([("info", json(row)?), ("parts", parts.into())]))
    })?;
    exported.collect()
}

/// A row that is damaged gives null.
fn json(row: &Row<'_>) -> rusqlite::Result<Value> {
    Ok(row.get_ref("data")?.as_bytes().ok().and_then(parse_row).unwrap_or_default())
}

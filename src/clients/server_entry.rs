//! Council's entry among a client's MCP servers.

use serde_json::{Value, json};

use super::client::Client;
use super::command::{Author, Launch, author};
use super::file::SettingsFile;
use crate::text::is_among;

const NAME: &str = "council";
/// Codex and Copilot CLI give a call less time than a review with a debate can take.
const CALL_TIMEOUT_SECONDS: u64 = 300;
/// The fields that setup writes, and the switches that a client's own menus add.
const MANAGED_FIELDS: &str = "type command args env_vars tool_timeout_sec timeout enabled tools";
/// Cursor does not start a user's server in the project, so it is asked to name the project in this variable.
const CURSOR_PROJECT: (&str, &str) = ("CLAUDE_PROJECT_DIR", "${workspaceFolder}");

fn table(client: Client) -> &'static str {
    if client == Client::Codex { "mcp_servers" } else { "mcpServers" }
}

fn author_of(entry: &Value) -> Option<Author> {
    let words = [&entry["command"]].into_iter().chain(entry["args"].as_array().into_iter().flatten());
    author(&words.filter_map(Value::as_str).map(String::from).collect::<Vec<_>>(), "serve")
}

/// Says what it did.
pub fn add(client: Client, settings: &mut Value, launch: &Launch) -> Result<String, String> {
    let servers = &mut settings[table(client)];
    if !(servers.is_null() || servers.is_object()) {
        return Err(format!("`{}` is not a table of servers", table(client)));
    }
    let entry = &mut servers[NAME];
    let before = entry.clone();
    match author_of(entry) {
        None if !entry.is_null() => return Ok(format!("kept the server `{NAME}`, which is remote or another program")),
        Some(Author::User) => {
            return Ok(format!("kept the server `{NAME}` that you added, with its own settings"));
        }
        _ => fill(client, entry, launch),
    }
    let line = launch.shell_line("serve", client)?;
    Ok(match before {
        Value::Null => format!("added the server `{line}`"),
        _ if before == *entry => "the server is already there".into(),
        _ => format!("changed the server to `{line}`"),
    })
}

/// What the user has added to the entry stays.
fn fill(client: Client, entry: &mut Value, launch: &Launch) {
    if matches!(client, Client::Claude | Client::Copilot | Client::Cursor) {
        entry["type"] = json!("stdio");
    }
    entry["command"] = json!(launch.program);
    entry["args"] = json!(launch.arguments("serve"));
    match client {
        // It passes on its whole environment.
        Client::Claude | Client::OpenCode => {}
        // It passes on only the variables that are named.
        Client::Codex => {
            let mut names = entry["env_vars"].as_array().cloned().unwrap_or_default();
            for name in launch.keys.iter().chain(&launch.variables).map(|name| json!(name)) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            entry["env_vars"] = json!(names);
            if entry["tool_timeout_sec"].is_null() {
                entry["tool_timeout_sec"] = json!(CALL_TIMEOUT_SECONDS);
            }
        }
        // It holds back the variables that look like keys, and expands references to them.
        Client::Gemini => add_variables(entry, launch.keys.iter().map(|name| (name.as_str(), format!("${name}")))),
        // It passes on its whole environment.
        Client::Copilot => {
            for (field, default) in [("tools", json!(["*"])), ("timeout", json!(CALL_TIMEOUT_SECONDS * 1000))] {
                if entry[field].is_null() {
                    entry[field] = default;
                }
            }
        }
        Client::Cursor => {
            let keys = launch.keys.iter().map(|name| (name.as_str(), format!("${{env:{name}}}")));
            add_variables(entry, keys.chain([(CURSOR_PROJECT.0, CURSOR_PROJECT.1.into())]));
        }
    }
}

fn add_variables<'a>(entry: &mut Value, variables: impl Iterator<Item = (&'a str, String)>) {
    let mut env = entry["env"].as_object().cloned().unwrap_or_default();
    for (name, reference) in variables {
        env.entry(name).or_insert(json!(reference));
    }
    if !env.is_empty() {
        entry["env"] = env.into();
    }
}

/// Whether the variable's value is one that setup writes.
fn is_reference(name: &str, value: &Value) -> bool {
    let value = value.as_str().unwrap_or_default();
    value == format!("${name}") || value == format!("${{env:{name}}}") || (name, value) == CURSOR_PROJECT
}

/// Removes the server if setup wrote all of it. Says what it did, if there was a server of that name.
pub fn remove(client: Client, file: &mut SettingsFile) -> Option<String> {
    let servers = file.settings.get_mut(table(client))?.as_object_mut()?;
    let entry = servers.get(NAME)?;
    let added = fields_added_by_user(entry);
    Some(match author_of(entry) {
        None => format!("kept the server `{NAME}`, which is remote or another program"),
        Some(Author::User) => format!("kept the server `{NAME}` that you added; take it out by hand"),
        Some(Author::Setup) if !added.is_empty() => {
            format!("kept the server `{NAME}`, since you added `{}` to it; take it out by hand", added.join("`, `"))
        }
        Some(Author::Setup) => {
            servers.shift_remove(NAME);
            file.remove_if_empty(&[table(client)]);
            "removed the server".into()
        }
    })
}

/// Such a field may hold the user's only copy of a key. In `env`, setup writes only references such as `$NAME`.
fn fields_added_by_user(entry: &Value) -> Vec<String> {
    let is_added = |(field, value): &(&String, &Value)| match value.as_object().filter(|_| *field == "env") {
        Some(variables) => variables.iter().any(|(name, value)| !is_reference(name, value)),
        None => !is_among(field, MANAGED_FIELDS),
    };
    entry.as_object().into_iter().flatten().filter(is_added).map(|(field, _)| field.clone()).collect()
}

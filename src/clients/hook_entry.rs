//! Council's entry among a client's hooks. All three clients list them as `hooks.EVENT[group].hooks[place]`.

use serde_json::{Value, json};

use super::client::Client;
use super::command::{Author, Launch, author, shell_words};
use super::file::SettingsFile;

const TIMEOUT_SECONDS: u64 = 300;

pub struct HookEntry {
    pub group: usize,
    pub place: usize,
    pub author: Author,
    pub words: Vec<String>,
}

pub fn find(client: Client, settings: &Value) -> Vec<HookEntry> {
    let mut found = Vec::new();
    for (group, entries) in list(&settings["hooks"][client.event()]).iter().enumerate() {
        for (place, entry) in list(&entries["hooks"]).iter().enumerate() {
            let line = entry["command"].as_str().unwrap_or_default();
            // With `args`, Claude Code uses no shell.
            let words = match entry["args"].as_array() {
                Some(args) => [line].into_iter().chain(args.iter().filter_map(Value::as_str)).map(Into::into).collect(),
                None => shell_words(line),
            };
            found.extend(author(&words, "hook").map(|author| HookEntry { group, place, author, words }));
        }
    }
    found
}

/// Says what it did.
pub fn add(client: Client, settings: &mut Value, launch: &Launch) -> Result<String, String> {
    let (event, line) = (client.event(), launch.shell_line("hook", client)?);
    let existing = find(client, settings).into_iter().next();
    if !(settings["hooks"].is_null() || settings["hooks"].is_object()) {
        return Err("`hooks` is not an object".into());
    }
    let groups = &mut settings["hooks"][event];
    if let Some(entry) = existing {
        let command = &mut groups[entry.group]["hooks"][entry.place]["command"];
        return Ok(match entry.author {
            Author::Setup if *command == line => format!("the {event} hook is already there"),
            Author::Setup => {
                *command = json!(line);
                format!("changed the {event} hook to `{line}`")
            }
            Author::User => kept(client),
        });
    }
    let entry = match client {
        Client::Claude | Client::Codex => json!({"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}),
        Client::Gemini => {
            json!({"name": "council", "type": "command", "command": line, "timeout": TIMEOUT_SECONDS * 1000})
        }
    };
    if groups.is_null() {
        *groups = json!([]);
    }
    groups.as_array_mut().ok_or(format!("`hooks.{event}` is not a list"))?.push(json!({"hooks": [entry]}));
    Ok(format!("added the {event} hook `{line}`"))
}

pub fn kept(client: Client) -> String {
    format!("kept the {} hook that you wrote for Council, with its own settings", client.event())
}

/// Removes the hooks that setup wrote. Says what it did, if there was any hook of Council's.
pub fn remove(client: Client, file: &mut SettingsFile) -> Option<String> {
    let event = client.event();
    let (own, users): (Vec<_>, Vec<_>) =
        find(client, &file.settings).into_iter().partition(|it| it.author == Author::Setup);
    for entry in own.iter().rev() {
        let groups = file.settings["hooks"][event].as_array_mut()?;
        let entries = groups[entry.group]["hooks"].as_array_mut()?;
        entries.remove(entry.place);
        if entries.is_empty() {
            groups.remove(entry.group);
        }
    }
    let mut done = Vec::new();
    if !own.is_empty() {
        file.remove_if_empty(&["hooks", event]);
        done.push(format!("removed the {event} hook"));
    }
    if !users.is_empty() {
        done.push(format!("kept the {event} hook that you wrote for Council; take it out by hand"));
    }
    (!done.is_empty()).then(|| done.join(", and "))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

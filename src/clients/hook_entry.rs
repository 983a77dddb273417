//! Council's entries among a client's hooks. Most clients list them as `hooks.EVENT[group].hooks[index]`. Copilot CLI and
//! Cursor have no groups, so there each hook counts as a group of one.

use serde_json::{Value, json};

use super::client::Client;
use super::command::{Author, Launch, PART_FLAG, author, shell_words};
use super::file::SettingsFile;

pub const TIMEOUT_SECONDS: u64 = 300;
/// Copilot CLI takes the command under the name of the shell that runs it.
const COPILOT_SHELL: &str = if cfg!(windows) { "powershell" } else { "bash" };
const CHECKS_PART: &str = "checks";
const REVIEWERS_PART: &str = "reviewers";

/// The index of a hook's group, and its own index in that group.
type HookPlace = (usize, usize);

pub struct HookEntry {
    pub place: HookPlace,
    pub author: Author,
    pub words: Vec<String>,
}

impl HookEntry {
    /// The word after a flag.
    pub fn value_of(&self, flag: &str) -> Option<&str> {
        self.words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    pub fn is_background(&self) -> bool {
        self.value_of(PART_FLAG) == Some(REVIEWERS_PART)
    }
}

/// Every hook of one event, whoever it belongs to.
pub fn all<'a>(settings: &'a Value, event: &str) -> impl Iterator<Item = (HookPlace, &'a Value)> + use<'a> {
    let groups = list(&settings["hooks"][event]).iter().enumerate();
    groups
        .flat_map(|(group, it)| list(&it["hooks"]).iter().enumerate().map(move |(index, hook)| ((group, index), hook)))
}

/// The hooks that run Council after an answer.
pub fn find(client: Client, settings: &Value) -> Vec<HookEntry> {
    let entry_of = |(place, hook): (HookPlace, &Value)| {
        let line = command_of(hook).as_str().unwrap_or_default();
        // With `args`, Claude Code uses no shell.
        let words = match hook["args"].as_array() {
            Some(args) => [line].into_iter().chain(args.iter().filter_map(Value::as_str)).map(Into::into).collect(),
            None => shell_words(line),
        };
        author(&words, "hook").map(|author| HookEntry { place, author, words })
    };
    if client.groups_hooks() {
        return all(settings, client.event()).filter_map(entry_of).collect();
    }
    let hooks = list(&settings["hooks"][client.event()]).iter().enumerate();
    hooks.filter_map(|(group, hook)| entry_of(((group, 0), hook))).collect()
}

/// The hooks that setup writes. Claude Code gets a second one, which asks the reviewers in the background.
fn wanted(client: Client, line: &str) -> Vec<Value> {
    let hook = |line: &str| json!({"type": "command", "command": line, "timeout": TIMEOUT_SECONDS});
    match client {
        Client::Claude => {
            let [checks, mut reviewers] =
                [CHECKS_PART, REVIEWERS_PART].map(|it| hook(&format!("{line} {PART_FLAG} {it}")));
            reviewers["asyncRewake"] = json!(true);
            reviewers["rewakeSummary"] = json!("Council's reviewers found a problem in the last answer");
            vec![checks, reviewers]
        }
        Client::Codex | Client::OpenCode => vec![hook(line)],
        Client::Copilot => vec![json!({"type": "command", COPILOT_SHELL: line, "timeoutSec": TIMEOUT_SECONDS})],
        Client::Cursor => vec![json!({"command": line, "timeout": TIMEOUT_SECONDS})],
        Client::Gemini => {
            vec![json!({"name": "council", "type": "command", "command": line, "timeout": TIMEOUT_SECONDS * 1000})]
        }
    }
}

/// Says what it did.
pub fn add(client: Client, settings: &mut Value, launch: &Launch) -> Result<String, String> {
    let (event, line) = (client.event(), launch.shell_line("hook", client)?);
    let existing = find(client, settings);
    if existing.iter().any(|entry| entry.author == Author::User) {
        return Ok(kept(client));
    }
    if !client.groups_hooks() && settings["version"].is_null() {
        settings["version"] = json!(1);
    }
    let groups = groups_mut(settings, event)?;
    let (before, mut missing) = (groups.clone(), Vec::new());
    for hook in wanted(client, &line) {
        match existing.iter().find(|entry| entry.is_background() == (hook["asyncRewake"] == true)) {
            Some(HookEntry { place: (group, index), .. }) => {
                let written =
                    if client.groups_hooks() { &mut groups[*group]["hooks"][index] } else { &mut groups[*group] };
                written[if client == Client::Copilot { COPILOT_SHELL } else { "command" }] = command_of(&hook).clone();
            }
            None => missing.push(hook),
        }
    }
    if !client.groups_hooks() {
        groups.extend(missing);
    } else if !missing.is_empty() {
        groups.push(json!({"hooks": missing}));
    }
    let parts =
        if client == Client::Claude { ", in two parts so that reviewers can run in the background" } else { "" };
    Ok(match existing.is_empty() {
        true => format!("added the {event} hook `{line}`{parts}"),
        false if *groups == before => format!("the {event} hook is already there"),
        false => format!("changed the {event} hook to `{line}`{parts}"),
    })
}

/// The list of one event's groups, which is made if it is missing.
pub fn groups_mut<'a>(settings: &'a mut Value, event: &str) -> Result<&'a mut Vec<Value>, String> {
    if !(settings["hooks"].is_null() || settings["hooks"].is_object()) {
        return Err("`hooks` is not an object".into());
    }
    let groups = &mut settings["hooks"][event];
    if groups.is_null() {
        *groups = json!([]);
    }
    groups.as_array_mut().ok_or(format!("`hooks.{event}` is not a list"))
}

pub fn kept(client: Client) -> String {
    format!("kept the {} hook that you wrote for Council, with its own settings", client.event())
}

/// Removes the hooks that setup wrote. Says what it did, if there was any hook of Council's.
pub fn remove(client: Client, file: &mut SettingsFile) -> Option<String> {
    let event = client.event();
    let (own, users): (Vec<_>, Vec<_>) =
        find(client, &file.settings).into_iter().partition(|it| it.author == Author::Setup);
    remove_at(file, event, &own.iter().map(|entry| entry.place).collect::<Vec<_>>());
    let mut done = Vec::new();
    if !own.is_empty() {
        // These clients expect a table of hooks in the file, even an empty one.
        if !client.groups_hooks() && file.settings["hooks"].is_null() {
            file.settings["hooks"] = json!({});
        }
        done.push(format!("removed the {event} hook"));
    }
    if !users.is_empty() {
        done.push(format!("kept the {event} hook that you wrote for Council; take it out by hand"));
    }
    (!done.is_empty()).then(|| done.join(", and "))
}

/// Removes the hooks at these places, which are in the file's order, and whatever they leave empty.
pub fn remove_at(file: &mut SettingsFile, event: &str, places: &[HookPlace]) -> Option<()> {
    for (group, index) in places.iter().rev() {
        let groups = file.settings["hooks"][event].as_array_mut()?;
        match groups[*group].get_mut("hooks").and_then(Value::as_array_mut) {
            Some(hooks) if hooks.len() > 1 => hooks.remove(*index),
            _ => groups.remove(*group),
        };
        file.remove_if_empty(&["hooks", event]);
    }
    Some(())
}

fn command_of(hook: &Value) -> &Value {
    hook.get(COPILOT_SHELL).unwrap_or(&hook["command"])
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

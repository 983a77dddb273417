//! Whether the hook is in the user's settings of each client, and whether it will run.

use std::path::Path;

use clap::ValueEnum;
use serde_json::Value;

use super::client::Client;
use super::command::{Author, DEFAULT_REVIEWERS_FLAG};
use super::file::SettingsFile;
use super::hook_entry::{self, HookEntry};
use super::project_entry;
use crate::config::{Config, ReviewerConfig, plugin};
use crate::report::HookStatus;

/// The settings that a hook runs with, or why it does not run.
type HookSettings = Result<Config, String>;

/// The status of each client's hook, still without its reviewers, and the settings that the hook runs with.
pub fn hook_statuses(config: &Config) -> Vec<(HookStatus, Option<Config>)> {
    Client::value_variants().iter().map(|client| hook_status(*client, config)).collect()
}

fn hook_status(client: Client, config: &Config) -> (HookStatus, Option<Config>) {
    let mut notes = Vec::new();
    let found = find_hook(client, config, &mut notes).map_err(|problem| notes.push(format!("{problem}."))).ok();
    let installed = found.as_ref().map(Option::is_some);
    let config = found.flatten().and_then(|settings| settings.map_err(|why| notes.push(why)).ok());
    let note = (!notes.is_empty()).then(|| notes.join(" "));
    let depth = config.as_ref().and_then(|config| config.hook.depth.0);
    (HookStatus { client: client.id(), title: client.title(), installed, note, depth, reviewers: Vec::new() }, config)
}

/// Whether the user's own settings of the client run the hook, so that another hook would check each answer again.
pub fn has_own_hook(client: Client, config: &Config) -> bool {
    let Ok(file) = client.paths(&config.env).and_then(|paths| SettingsFile::read(&paths.hooks)) else {
        return false;
    };
    let can_run = |entry: &HookEntry| config_of_entry(client, entry, config).is_ok();
    has_plugin(client, &file.settings) || hook_entry::find(client, &file.settings).iter().any(can_run)
}

/// The reviewers that an earlier `council setup` wrote into the hook.
pub fn installed_reviewers(client: Client, config: &Config) -> Option<String> {
    let hooks = SettingsFile::read(&client.paths(&config.env).ok()?.hooks).ok()?.settings;
    hook_entry::find(client, &hooks).first()?.value_of(DEFAULT_REVIEWERS_FLAG).map(String::from)
}

/// Returns `None` if the client has no hook of Council's. It fails if the client's settings cannot be read.
fn find_hook(client: Client, config: &Config, notes: &mut Vec<String>) -> Result<Option<HookSettings>, String> {
    let paths = client.paths(&config.env)?;
    let hooks = SettingsFile::read(&paths.hooks)?.settings;
    // Codex keeps its switches, and any further hooks, beside its servers.
    let settings = if client == Client::Codex { SettingsFile::read(&paths.servers)?.settings } else { hooks.clone() };
    let in_file = |file: &Value, path| hook_entry::find(client, file).into_iter().next().map(|entry| (entry, path));
    let hook_config = match in_file(&hooks, &paths.hooks).or_else(|| in_file(&settings, &paths.servers)) {
        Some((entry, path)) => {
            if client == Client::Codex && !is_trusted(&entry, path, &settings) {
                notes.push("Codex runs it only once you have trusted it: type /hooks there.".into());
            }
            config_of_entry(client, &entry, config)
        }
        None if has_plugin(client, &settings) => {
            notes.push("It comes with the plugin.".into());
            config_of_plugin(&settings["pluginConfigs"]["council@council"]["options"], config)
        }
        None if client == Client::Claude && has_project_hook(config) => {
            notes.push("It comes with this project.".into());
            let mut config = config.clone();
            config.hook.depth.drop_reviewers();
            Ok(config)
        }
        None => return Ok(None),
    };
    Ok(Some(match off_switch(client, &settings) {
        Some(name) => {
            notes.extend(hook_config.err());
            Err(format!("It does not run, because of the setting {name}."))
        }
        None if hook_config.as_ref().is_ok_and(|config| config.hook.depth.0.is_none()) => {
            Err("It is off, because `hook.depth` is `off`.".into())
        }
        None => hook_config,
    }))
}

fn has_project_hook(config: &Config) -> bool {
    SettingsFile::read(&project_entry::path(&config.project_dir)).is_ok_and(|it| project_entry::is_in(&it.settings))
}

/// The settings as a process would read them that has our environment and none of our flags.
fn reload(file: Option<&str>, config: &Config) -> HookSettings {
    let variables = config.env.iter().map(|(name, value)| (name.to_owned(), value.to_owned()));
    Config::from_variables(file.map(Path::new), variables).map_err(|problem| format!("It cannot run: {problem}."))
}

fn config_of_entry(client: Client, entry: &HookEntry, config: &Config) -> HookSettings {
    let program = entry.words.first().filter(|_| entry.author == Author::Setup);
    if let Some(program) = program.filter(|program| !Path::new(program).exists()) {
        return Err(format!("Its program {program} is gone; run `council setup {}` again.", client.id()));
    }
    let mut config = reload(entry.value_of("--config"), config)?;
    config.offline |= entry.words.iter().any(|word| word == "--offline");
    if let Some(reviewers) = entry.value_of(DEFAULT_REVIEWERS_FLAG) {
        config.use_default_reviewers(reviewers);
    }
    config.configure_hook();
    Ok(config)
}

/// Claude Code keeps the plugin's keys in its own secure store, so which of them were entered cannot be seen here.
fn config_of_plugin(options: &Value, config: &Config) -> HookSettings {
    let mut config = reload(None, config)?;
    let named = ReviewerConfig::from_list(options["reviewers"].as_str().unwrap_or_default(), &config.panel);
    if !named.is_empty() {
        config.panel = named;
    } else if config.panel.is_empty() && options["review_every_answer"] == true {
        return Err("It asks the reviewers whose keys you entered there; /council:status lists them.".into());
    }
    plugin::configure_hook(&mut config, options["review_every_answer"] == true);
    Ok(config)
}

pub(super) fn has_plugin(client: Client, settings: &Value) -> bool {
    let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    client == Client::Claude && plugins.any(|(name, is_on)| name == "council@council" && *is_on == true)
}

/// Codex keeps a digest of the command that was trusted. Only Codex can tell whether it still matches.
fn is_trusted(entry: &HookEntry, file: &Path, settings: &Value) -> bool {
    let place = format!(":stop:{}:{}", entry.place.0, entry.place.1);
    let is_file = |named: &str| Path::new(named).canonicalize().ok() == file.canonicalize().ok();
    let mut states = settings["hooks"]["state"].as_object().into_iter().flatten();
    let state = states.find(|(key, _)| key.strip_suffix(&place).is_some_and(is_file));
    state.is_some_and(|(_, state)| state["trusted_hash"].is_string() && state["enabled"] != false)
}

fn off_switch(client: Client, settings: &Value) -> Option<&'static str> {
    let gemini = &settings["hooksConfig"];
    let is_listed = gemini["disabled"].as_array().is_some_and(|names| names.iter().any(|name| name == "council"));
    match client {
        Client::Claude if settings["disableAllHooks"] == true => Some("disableAllHooks"),
        Client::Codex if settings["features"]["hooks"] == false => Some("features.hooks"),
        Client::Gemini if gemini["enabled"] == false => Some("hooksConfig.enabled"),
        Client::Gemini if is_listed => Some("hooksConfig.disabled"),
        _ => None,
    }
}

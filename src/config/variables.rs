//! The `COUNCIL_*` variables, which override the settings in the file.

use std::str::FromStr;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

use super::file::ConfigFile;
use super::hook::HookDepth;
use super::reviewer::entries;
use super::{ConfigError, Depth, Env, ReviewerConfig, SearchService, ToolOutput};

/// Puts a variable's value in place of a setting. The error says what is wrong with the value.
type Override = fn(&mut ConfigFile, &str) -> Result<(), String>;

/// These variables override no setting, and are read where they are used.
const STANDALONE: [&str; 3] = ["COUNCIL_CONFIG", "COUNCIL_HTTP_TOKEN", "COUNCIL_LOG"];

const OVERRIDES: [(&str, Override); 18] = [
    ("COUNCIL_CONTACT", |file, value| set(&mut file.evidence.contact, value.to_string())),
    ("COUNCIL_DAILY_CALLS", |file, value| set(&mut file.budget.daily_calls, number::<u64>(value, CALLS)?)),
    ("COUNCIL_DAILY_USD", |file, value| set(&mut file.budget.daily_usd, dollars(value)?)),
    ("COUNCIL_DEADLINE_SECONDS", |file, value| set(&mut file.deadline_seconds, number::<f64>(value, SECONDS)?)),
    ("COUNCIL_DEBATE", |file, value| set(&mut file.debate, switch(value)?)),
    ("COUNCIL_DEBATES_DIR", |file, value| set(&mut file.debates_dir, value.to_string())),
    ("COUNCIL_DEPENDENCIES", |file, value| set(&mut file.evidence.dependencies, switch(value)?)),
    ("COUNCIL_DEPTH", |file, value| set(&mut file.depth, value.parse::<Depth>()?)),
    ("COUNCIL_HOOK_BACKGROUND", |file, value| set(&mut file.hook.background, switch(value)?)),
    ("COUNCIL_HOOK_DEPTH", |file, value| set(&mut file.hook.depth, HookDepth::try_from(value.to_string())?)),
    ("COUNCIL_HOOK_LINKS", |file, value| set(&mut file.hook.links, switch(value)?)),
    ("COUNCIL_LOOK_UP_ROUNDS", |file, value| set(&mut file.look_up_rounds, number::<u8>(value, ROUNDS)?)),
    ("COUNCIL_OFFLINE", |file, value| set(&mut file.offline, switch(value)?)),
    ("COUNCIL_PROJECT_FILES", |file, value| set(&mut file.evidence.project_files, switch(value)?)),
    ("COUNCIL_REVIEWERS", |file, value| {
        let panel = ReviewerConfig::from_list(value, &file.reviewers);
        set(&mut file.reviewers, panel)
    }),
    ("COUNCIL_REVIEWS_DIR", |file, value| set(&mut file.reviews_dir, value.to_string())),
    ("COUNCIL_SEARCH", |file, value| set(&mut file.evidence.search, search_services(value)?)),
    ("COUNCIL_TOOL_OUTPUT", |file, value| set(&mut file.evidence.tool_output, tool_output(value)?)),
];

const CALLS: &str = "a number of calls; write one such as 200";
const ROUNDS: &str = "a number of rounds; use a whole number such as 2, or 0 for none";
const SECONDS: &str = "a number of seconds";

pub fn variable_names() -> impl Iterator<Item = &'static str> {
    STANDALONE.into_iter().chain(OVERRIDES.map(|(name, _)| name))
}

/// Only a near miss is an error, since other programs may have `COUNCIL_*` variables of their own.
pub fn reject_misspelt(env: &Env) -> Result<(), ConfigError> {
    let is_known = |name: &str| variable_names().any(|known| known == name);
    for (name, _) in env.iter().filter(|(name, _)| name.starts_with("COUNCIL_") && !is_known(name)) {
        if let Some(meant) = variable_names().find(|known| strsim::osa_distance(name, known) <= 1) {
            return Err(ConfigError(format!("{name} is not a setting; did you mean {meant}?")));
        }
    }
    Ok(())
}

pub fn apply(env: &Env, file: &mut ConfigFile) -> Result<(), ConfigError> {
    for (name, apply) in OVERRIDES {
        if let Some(value) = env.get(name) {
            apply(file, value).map_err(|why| ConfigError(format!("{name}: {why}")))?;
        }
    }
    Ok(())
}

/// The setting may be of the value's type, or an `Option` of it.
fn set<T>(setting: &mut impl From<T>, value: T) -> Result<(), String> {
    *setting = value.into();
    Ok(())
}

fn number<T: FromStr>(value: &str, expected: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("`{value}` is not {expected}"))
}

fn dollars(value: &str) -> Result<f64, String> {
    let amount = value.trim_start_matches('$').parse();
    amount.map_err(|_| format!("`{value}` is not an amount in US dollars; write one such as 1.50"))
}

fn switch(value: &str) -> Result<bool, String> {
    match value.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("`{value}` is neither on nor off; use 1 or 0")),
    }
}

fn tool_output(value: &str) -> Result<ToolOutput, String> {
    choice(value).map_err(|_| format!("`{value}` is not a choice; use `safe` or `all`"))
}

fn search_services(list: &str) -> Result<Vec<SearchService>, String> {
    let services = entries(list).filter(|entry| !entry.eq_ignore_ascii_case("none")).map(choice);
    services.try_collect().map_err(|error| format!("{error}, or `none`").replace("variant", "service"))
}

/// Reads one of an enum's names as the file would, but in any case.
fn choice<T: DeserializeOwned>(name: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(StrDeserializer::new(&name.to_lowercase()))
}

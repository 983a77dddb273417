//! The options of the Claude Code plugin, which arrive as variables.
//!
//! The plugin cannot set our own variables, since an option that is left blank would wipe out the user's value.

use std::path::Path;

use super::{Config, ConfigError, Depth, Env, ReviewerConfig, process_variables};

const PREFIX: &str = "CLAUDE_PLUGIN_OPTION_";
/// Each option in .claude-plugin/plugin.json, and the variable that it replaces.
const OPTIONS: [(&str, &str); 3] =
    [("REVIEWERS", "COUNCIL_REVIEWERS"), ("GEMINI_API_KEY", "GEMINI_API_KEY"), ("OPENAI_API_KEY", "OPENAI_API_KEY")];

/// The plugin's hook sends nothing anywhere until `review_every_answer` is turned on, and then it asks the reviewers.
pub fn configure_hook(config: &mut Config, reviews_every_answer: bool) {
    config.offline |= !reviews_every_answer;
    match config.hook.depth.0 {
        _ if !reviews_every_answer => config.hook.depth.drop_reviewers(),
        Some(Depth::Checks) => config.hook.depth.0 = Some(Depth::Quick),
        _ => {}
    }
}

pub fn reviews_every_answer() -> bool {
    std::env::var(format!("{PREFIX}REVIEW_EVERY_ANSWER")).is_ok_and(|value| value == "true")
}

/// Like [`Config::load`], with the options that are filled in on top.
pub fn load(file: Option<&Path>) -> Result<Config, ConfigError> {
    let env: Env = process_variables().collect();
    let option = |name: &str| env.get(&format!("{PREFIX}{name}"));
    let filled = OPTIONS.iter().filter_map(|(name, variable)| Some((*variable, option(name)?)));
    let variables = env.iter().filter(|(name, _)| !name.starts_with(PREFIX)).chain(filled);
    let mut config = Config::from_variables(file, variables.map(|(name, value)| (name.into(), value.into())))?;
    if config.panel.is_empty() {
        // Claude Code passes on its whole environment, where a key may be meant for something else.
        let kinds = match (option("GEMINI_API_KEY"), option("OPENAI_API_KEY")) {
            (Some(_), Some(_)) => "gemini,openai",
            (None, Some(_)) => "openai",
            (_, None) => "gemini",
        };
        config.awaits_plugin_key = kinds == "gemini" && config.env.get("GEMINI_API_KEY").is_none();
        config.panel = ReviewerConfig::from_list(kinds, &[]);
    }
    Ok(config)
}

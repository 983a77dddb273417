//! Settings. Flags beat `COUNCIL_*` variables, which beat the file.
//!
//! Nothing is read from the project being worked on, so a cloned repository cannot redirect a key.

mod budget;
mod depth;
mod env;
mod error;
mod evidence;
mod file;
mod hook;
mod http;
pub mod plugin;
mod reviewer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::value::StrDeserializer;

pub use budget::Budget;
pub use depth::Depth;
pub use env::{Env, KeyProblem};
pub use error::ConfigError;
pub use evidence::{EvidenceConfig, SearchService, ToolOutput};
use file::File;
pub(crate) use file::parse_toml;
pub use hook::HookConfig;
pub use http::HttpConfig;
pub use reviewer::ReviewerConfig;

/// Every `COUNCIL_*` variable, so that a misspelt one can be pointed out.
pub const VARIABLES: &[&str] = &[
    "COUNCIL_CONFIG",
    "COUNCIL_CONTACT",
    "COUNCIL_DAILY_CALLS",
    "COUNCIL_DAILY_USD",
    "COUNCIL_DEADLINE_SECONDS",
    "COUNCIL_DEBATE",
    "COUNCIL_DEBATES_DIR",
    "COUNCIL_DEPTH",
    "COUNCIL_HOOK_BACKGROUND",
    "COUNCIL_HOOK_DEPTH",
    "COUNCIL_HOOK_LINKS",
    "COUNCIL_HTTP_TOKEN",
    "COUNCIL_LOG",
    "COUNCIL_LOOK_UP_ROUNDS",
    "COUNCIL_OFFLINE",
    "COUNCIL_PROJECT_FILES",
    "COUNCIL_DEPENDENCIES",
    "COUNCIL_REVIEWERS",
    "COUNCIL_REVIEWS_DIR",
    "COUNCIL_SEARCH",
    "COUNCIL_TOOL_OUTPUT",
];

/// In `--default-reviewers`.
pub const NO_REVIEWERS: &str = "none";

/// The settings of a [`Council`](crate::Council).
#[derive(Debug, Clone)]
pub struct Config {
    /// The file that was read, if any.
    pub(crate) file: Option<PathBuf>,
    pub(crate) depth: Depth,
    /// Whether the members debate a draft.
    pub(crate) debate: bool,
    /// How often a reviewer may ask to read more, at `standard` and `deep`.
    pub(crate) look_up_rounds: u8,
    /// When unset, the default depends on the panel.
    pub(crate) deadline: Option<Duration>,
    pub(crate) cache: bool,
    pub(crate) offline: bool,
    /// Whether the links in a draft, and those that reviewers suggest, are fetched. The hook takes it from `hook.links`.
    pub(crate) fetches_links: bool,
    /// Empty if the user configured no reviewers.
    pub(crate) panel: Vec<ReviewerConfig>,
    /// The panel is that of `--default-reviewers`, so that a key which is set adds nobody.
    pub(crate) has_default_panel: bool,
    /// The panel is only the plugin's suggestion, and the key for it has not been given.
    pub(crate) awaits_plugin_key: bool,
    pub(crate) budget: Budget,
    pub(crate) evidence: EvidenceConfig,
    pub(crate) hook: HookConfig,
    pub(crate) http: HttpConfig,
    pub(crate) prompts_dir: Option<PathBuf>,
    pub(crate) project_dir: PathBuf,
    pub(crate) reviews_dir: PathBuf,
    pub(crate) debates_dir: PathBuf,
    /// Council's own folders under the user's data and cache folders.
    pub(crate) data_dir: Option<PathBuf>,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) env: Env,
}

impl Config {
    /// Reads the process's environment, and `file` or else the user's own configuration file if there is one.
    pub fn load(file: Option<&Path>) -> Result<Self, ConfigError> {
        Self::from_variables(file, process_variables())
    }

    /// Like [`Config::load`], with these variables in place of the process's environment.
    pub fn from_variables(
        file: Option<&Path>,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        let env: Env = variables.into_iter().collect();
        reject_misspelt(&env)?;
        let named = file.map(Path::to_path_buf).or_else(|| env.get("COUNCIL_CONFIG").map(|path| expand(path, &env)));
        let default_path = || user_folder(&env, "XDG_CONFIG_HOME", ".config").map(|folder| folder.join("config.toml"));
        let path = named.or_else(|| default_path().filter(|path| path.exists()));
        let mut file = path.as_deref().map(File::read).transpose()?.unwrap_or_default();

        if let Some(services) = env.get("COUNCIL_SEARCH") {
            file.evidence.search = search_services(services)?;
        }
        let contact = env.get("COUNCIL_CONTACT").or(file.evidence.contact.as_deref()).unwrap_or_default();
        file.evidence.contact = evidence::parse_contact(contact)
            .map_err(|why| ConfigError(format!("evidence.contact (COUNCIL_CONTACT): {why}")))?;
        if let Some(allowed) = variable(&env, "COUNCIL_PROJECT_FILES", parse_bool)? {
            file.evidence.project_files = allowed;
        }
        if let Some(depth) = variable(&env, "COUNCIL_HOOK_DEPTH", str::parse)? {
            file.hook.depth = depth;
        }
        if let Some(allowed) = variable(&env, "COUNCIL_HOOK_BACKGROUND", parse_bool)? {
            file.hook.background = allowed;
        }
        if let Some(allowed) = variable(&env, "COUNCIL_HOOK_LINKS", parse_bool)? {
            file.hook.links = allowed;
        }
        if let Some(allowed) = variable(&env, "COUNCIL_DEPENDENCIES", parse_bool)? {
            file.evidence.dependencies = allowed;
        }
        if let Some(choice) = variable(&env, "COUNCIL_TOOL_OUTPUT", ToolOutput::parse)? {
            file.evidence.tool_output = choice;
        }
        let working = std::env::current_dir().unwrap_or_default();
        let project_dir = env.get("CLAUDE_PROJECT_DIR").map_or(working.clone(), |folder| working.join(folder));
        let in_project = |name: &str, in_file: &Option<String>, default: &str| {
            project_dir.join(expand(env.get(name).or(in_file.as_deref()).unwrap_or(default), &env))
        };
        let beside_file = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let number = |value: &str| value.parse().map_err(|_| format!("`{value}` is not a number of seconds"));
        let seconds = variable(&env, "COUNCIL_DEADLINE_SECONDS", number)?.or(file.deadline_seconds);
        let budget = Budget {
            daily_calls: variable(&env, "COUNCIL_DAILY_CALLS", Budget::parse_calls)?.or(file.budget.daily_calls),
            daily_usd: variable(&env, "COUNCIL_DAILY_USD", Budget::parse_usd)?.or(file.budget.daily_usd),
        };
        Ok(Self {
            depth: variable(&env, "COUNCIL_DEPTH", str::parse)?.or(file.depth).unwrap_or_default(),
            debate: variable(&env, "COUNCIL_DEBATE", parse_bool)?.or(file.debate).unwrap_or(true),
            look_up_rounds: variable(&env, "COUNCIL_LOOK_UP_ROUNDS", parse_rounds)?
                .or(file.look_up_rounds)
                .unwrap_or(2),
            deadline: seconds.map(deadline).transpose()?,
            cache: file.cache.unwrap_or(true),
            offline: variable(&env, "COUNCIL_OFFLINE", parse_bool)?.or(file.offline).unwrap_or(false),
            panel: match env.get("COUNCIL_REVIEWERS") {
                Some(line) => entries(line).map(|entry| ReviewerConfig::from_entry(entry, &file.reviewers)).collect(),
                None => file.reviewers,
            },
            fetches_links: true,
            has_default_panel: false,
            awaits_plugin_key: false,
            budget: budget.validated().map_err(ConfigError)?,
            evidence: file.evidence,
            hook: file.hook,
            http: file.http,
            prompts_dir: file.prompts_dir.map(|folder| beside_file.join(expand(&folder, &env))),
            reviews_dir: in_project("COUNCIL_REVIEWS_DIR", &file.reviews_dir, "reviews"),
            debates_dir: in_project("COUNCIL_DEBATES_DIR", &file.debates_dir, "debates"),
            data_dir: user_folder(&env, "XDG_DATA_HOME", ".local/share"),
            cache_dir: user_folder(&env, "XDG_CACHE_HOME", ".cache"),
            project_dir,
            file: path,
            env,
        })
    }

    /// Applies the settings that hold only for the hook.
    pub(crate) fn configure_hook(&mut self) {
        self.fetches_links = self.hook.links;
        if self.has_default_panel && self.panel.is_empty() {
            self.hook.depth.drop_reviewers();
        }
    }

    /// Where the settings name no reviewer, takes these, and not those whose keys happen to be set.
    pub(crate) fn use_default_reviewers(&mut self, line: &str) {
        if self.panel.is_empty() {
            self.has_default_panel = true;
            let named = entries(line).filter(|entry| !entry.eq_ignore_ascii_case(NO_REVIEWERS));
            self.panel = named.map(|entry| ReviewerConfig::from_entry(entry, &[])).collect();
        }
    }
}

fn parse_rounds(value: &str) -> Result<u8, String> {
    value
        .parse()
        .map_err(|_| format!("`{value}` is not a number of rounds; use a whole number such as 2, or 0 for none"))
}

pub fn process_variables() -> impl Iterator<Item = (String, String)> {
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(move |(name, value)| (lossy(name), lossy(value)))
}

fn reject_misspelt(env: &Env) -> Result<(), ConfigError> {
    // Only near misses: other programs may have `COUNCIL_*` variables of their own.
    for (name, _) in env.iter().filter(|(name, _)| name.starts_with("COUNCIL_") && !VARIABLES.contains(name)) {
        if let Some(meant) = VARIABLES.iter().find(|known| strsim::osa_distance(name, known) <= 1) {
            return Err(ConfigError(format!("{name} is not a setting; did you mean {meant}?")));
        }
    }
    Ok(())
}

fn variable<T>(env: &Env, name: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, ConfigError> {
    env.get(name).map(read).transpose().map_err(|why| ConfigError(format!("{name}: {why}")))
}

fn parse_bool(value: &str) -> Result<bool, String> {
    match value.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("`{value}` is neither on nor off; use 1 or 0")),
    }
}

fn deadline(seconds: f64) -> Result<Duration, ConfigError> {
    if seconds > 0.0 && seconds <= 86_400.0 {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(ConfigError(format!("deadline_seconds is {seconds}; it must be above 0 and at most 86400")))
}

fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

fn search_services(line: &str) -> Result<Vec<SearchService>, ConfigError> {
    entries(&line.to_lowercase())
        .filter(|entry| *entry != "none")
        .map(|entry| SearchService::deserialize(StrDeserializer::<serde::de::value::Error>::new(entry)))
        .collect::<Result<_, _>>()
        .map_err(|error| ConfigError(format!("COUNCIL_SEARCH: {error}, or `none`").replace("variant", "service")))
}

fn expand(path: &str, env: &Env) -> PathBuf {
    match (Path::new(path.trim()).strip_prefix("~"), env.home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(path.trim()),
    }
}

/// Council's own folders among the user's, each with what it holds.
pub fn own_folders(env: &Env) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let folders = [
        ("Settings", "XDG_CONFIG_HOME", ".config"),
        ("The cache", "XDG_CACHE_HOME", ".cache"),
        ("Data", "XDG_DATA_HOME", ".local/share"),
    ];
    folders.into_iter().filter_map(|(what, variable, under_home)| Some((what, user_folder(env, variable, under_home)?)))
}

/// A relative XDG path is ignored, as its specification asks: it would point into the project.
fn user_folder(env: &Env, variable: &str, under_home: &str) -> Option<PathBuf> {
    let windows = if variable == "XDG_CONFIG_HOME" { "APPDATA" } else { "LOCALAPPDATA" };
    let absolute = |name: &str| env.get(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = absolute(variable)
        .or_else(|| absolute(windows).filter(|_| cfg!(windows)))
        .or_else(|| Some(env.home()?.join(under_home)))?;
    Some(base.join("council"))
}

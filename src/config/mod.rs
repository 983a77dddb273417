//! Settings. A flag overrides a `COUNCIL_*` variable, and a variable overrides the file.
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
mod variables;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use budget::Budget;
pub use depth::Depth;
pub use env::{Env, KeyProblem};
pub use error::ConfigError;
pub use evidence::{EvidenceConfig, SearchService, ToolOutput};
use file::ConfigFile;
pub(crate) use file::parse_toml;
pub use hook::HookConfig;
pub use http::HttpConfig;
pub use reviewer::ReviewerConfig;
pub use variables::variable_names;

/// The word in `--default-reviewers` for an empty panel.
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
    /// This is empty if the user configured no reviewers.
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
        variables::reject_misspelt(&env)?;
        let named = file.map(Path::to_path_buf).or_else(|| env.get("COUNCIL_CONFIG").map(|path| env.expand_home(path)));
        let default_path = || user_folder(&env, "XDG_CONFIG_HOME", ".config").map(|folder| folder.join("config.toml"));
        let path = named.or_else(|| default_path().filter(|path| path.exists()));
        let mut file = path.as_deref().map(ConfigFile::read).transpose()?.unwrap_or_default();
        variables::apply(&env, &mut file)?;
        file.evidence.contact = evidence::parse_contact(&file.evidence.contact.unwrap_or_default())
            .map_err(|why| ConfigError(format!("evidence.contact (COUNCIL_CONTACT): {why}")))?;

        let working = std::env::current_dir().unwrap_or_default();
        let project_dir = env.get("CLAUDE_PROJECT_DIR").map_or(working.clone(), |folder| working.join(folder));
        let beside_file = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Ok(Self {
            depth: file.depth.unwrap_or_default(),
            debate: file.debate.unwrap_or(true),
            look_up_rounds: file.look_up_rounds.unwrap_or(2),
            deadline: file.deadline_seconds.map(deadline).transpose()?,
            cache: file.cache.unwrap_or(true),
            offline: file.offline.unwrap_or(false),
            panel: file.reviewers,
            fetches_links: true,
            has_default_panel: false,
            awaits_plugin_key: false,
            budget: file.budget.validated().map_err(ConfigError)?,
            evidence: file.evidence,
            hook: file.hook,
            http: file.http,
            prompts_dir: file.prompts_dir.map(|folder| beside_file.join(env.expand_home(&folder))),
            reviews_dir: project_dir.join(env.expand_home(file.reviews_dir.as_deref().unwrap_or("reviews"))),
            debates_dir: project_dir.join(env.expand_home(file.debates_dir.as_deref().unwrap_or("debates"))),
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

    /// If the settings name no reviewer, uses these in place of the reviewers whose keys happen to be set.
    pub(crate) fn use_default_reviewers(&mut self, line: &str) {
        if self.panel.is_empty() {
            self.has_default_panel = true;
            let named = reviewer::entries(line).filter(|entry| !entry.eq_ignore_ascii_case(NO_REVIEWERS));
            self.panel = named.map(|entry| ReviewerConfig::from_entry(entry, &[])).collect();
        }
    }
}

pub fn process_variables() -> impl Iterator<Item = (String, String)> {
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(move |(name, value)| (lossy(name), lossy(value)))
}

fn deadline(seconds: f64) -> Result<Duration, ConfigError> {
    if seconds > 0.0 && seconds <= 86_400.0 {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(ConfigError(format!("deadline_seconds is {seconds}; it must be above 0 and at most 86400")))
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

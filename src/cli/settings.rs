//! The global flags, and the configuration that they select.

use std::path::PathBuf;

use crate::config::{Config, ConfigError, plugin};
use crate::pipeline::Council;

/// The flags that every command takes.
#[derive(clap::Args)]
pub struct Settings {
    /// Read this configuration file
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Talk only to this machine
    #[arg(long, global = true)]
    offline: bool,
    /// Ask again, even where a reply from the last day could be reused
    #[arg(long, global = true)]
    no_cache: bool,
    /// The reviewers to use if your settings list no reviewer, or `none`
    #[arg(long, global = true, value_name = "LIST")]
    pub default_reviewers: Option<String>,
    /// Read the options of the Claude Code plugin, which passes this flag
    #[arg(long, global = true, hide = true)]
    pub plugin: bool,
}

impl Settings {
    pub fn load(&self) -> Result<Config, ConfigError> {
        let file = self.config.as_deref();
        let mut config = if self.plugin { plugin::load(file) } else { Config::load(file) }?;
        config.offline |= self.offline;
        config.cache &= !self.no_cache;
        if let Some(line) = &self.default_reviewers {
            config.use_default_reviewers(line);
        }
        Ok(config)
    }

    /// The flags that give the same file and switches to a process in any folder.
    pub fn as_flags(&self) -> Result<Vec<String>, String> {
        let mut flags = Vec::new();
        if let Some(file) = &self.config {
            let full = std::path::absolute(file).ok().and_then(|path| path.into_os_string().into_string().ok());
            flags.extend(["--config".into(), full.ok_or("the path given to --config is not UTF-8; rename the file")?]);
        }
        flags.extend(self.offline.then(|| "--offline".into()));
        flags.extend(self.no_cache.then(|| "--no-cache".into()));
        Ok(flags)
    }

    pub fn council(&self) -> Result<Council, ConfigError> {
        Council::new(self.load()?)
    }
}

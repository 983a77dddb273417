//! The configuration file.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::hook::HookConfig;
use super::{Budget, ConfigError, Depth, EvidenceConfig, HttpConfig, ReviewerConfig};
use crate::text;

/// This is far above the size of any real file, and guards against `--config /dev/zero`.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigFile {
    pub depth: Option<Depth>,
    pub debate: Option<bool>,
    pub look_up_rounds: Option<u8>,
    pub deadline_seconds: Option<f64>,
    pub cache: Option<bool>,
    pub offline: Option<bool>,
    pub prompts_dir: Option<String>,
    pub reviews_dir: Option<String>,
    pub debates_dir: Option<String>,
    pub reviewers: Vec<ReviewerConfig>,
    pub budget: Budget,
    pub evidence: EvidenceConfig,
    pub hook: HookConfig,
    pub http: HttpConfig,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let problem = |why: String| ConfigError(format!("cannot use the settings in {}: {why}", path.display()));
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|error| problem(format!("{error}; check --config and COUNCIL_CONFIG")))?;
        let source = text::decode(&bytes).map_err(|error| problem(error.to_string()))?;
        parse_toml(&source).map_err(problem)
    }
}

/// Reads a file of settings. The error names the line.
pub fn parse_toml<T: DeserializeOwned>(source: &str) -> Result<T, String> {
    // Spaces copied from a web page are often the no-break kind.
    let source = source.replace('\u{a0}', " ");
    toml::from_str(&source).map_err(|error| explain(&error, &source))
}

/// Names the line without quoting it, since someone may have written a key there.
fn explain(error: &toml::de::Error, source: &str) -> String {
    let start = error.span().map_or(0, |span| span.start);
    let number = source.bytes().take(start).filter(|byte| *byte == b'\n').count();
    let line = source.lines().nth(number).unwrap_or_default();
    let message = error.message().trim().replace("unknown field", "unknown setting");
    let hint = if message.contains("`api_key`,") {
        ". Keys stay out of this file: put the key in a variable and name that in `api_key_env`"
    } else if line.contains(['“', '”', '‘', '’']) {
        ". Replace the curly quotes with straight ones"
    } else if line.contains('\\') {
        ". Put a Windows path in single quotes"
    } else {
        ""
    };
    format!("line {}: {message}{hint}", number + 1)
}

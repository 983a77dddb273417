//! Replaces the embedded reviewer in a build without the `embedded` feature.

use std::path::PathBuf;

use crate::config::Config;
use crate::reviewers::Progress;

pub const ABSENT: &str = "this build has no embedded reviewer; set GEMINI_API_KEY to add Gemini";

pub async fn fetch_models(_config: &Config, _progress: &Progress) -> Result<Vec<PathBuf>, String> {
    Err(ABSENT.into())
}

//! The options of one request that affect its reviewers.

use std::sync::Arc;

use super::Sampler;

/// Takes a line for the user about what is happening now.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// How each line of progress about a download begins.
pub const DOWNLOADING: &str = "Downloading";

/// What the caller of one request supports and allows.
#[derive(Clone)]
pub struct RequestOptions {
    /// This is set if the MCP client offers sampling.
    pub sampler: Option<Sampler>,
    #[cfg_attr(not(feature = "embedded"), allow(dead_code))]
    pub download: Download,
    pub progress: Progress,
}

/// Whether a request may start the download of the embedded model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Download {
    /// A person at a terminal sees the progress and can stop it.
    Allowed,
    /// A tool call downloads only for a user who named the embedded reviewer.
    IfNamed,
    Never,
}

impl Default for RequestOptions {
    fn default() -> Self {
        Self { sampler: None, download: Download::IfNamed, progress: Arc::new(|_| {}) }
    }
}

//! The reviewer that runs inside the process.

use std::sync::Arc;

use super::{Reviewer, ReviewerError, Seating};
use crate::config::{Config, ReviewerConfig};

/// Keeps the model loaded between reviews.
#[derive(Default)]
pub struct Shelf {}

impl Shelf {
    /// Seats the embedded reviewer. `named` is its settings where the user asked for it.
    pub fn reviewer(
        &self,
        _config: &Config,
        _named: Option<&ReviewerConfig>,
        _seating: &Seating,
    ) -> Result<Arc<dyn Reviewer>, ReviewerError> {
        Err(ReviewerError::new("this build has no embedded reviewer; set GEMINI_API_KEY to seat Gemini"))
    }
}

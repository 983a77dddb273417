//! Reviewers whose settings do not work. They stay on the panel, so that the report says why.

use async_trait::async_trait;

use super::{ReviewRequest, Reviewer, ReviewerError, family};
use crate::claims::Review;
use crate::config::ReviewerConfig;

/// A reviewer that always fails with the error in its settings.
pub struct MisconfiguredReviewer {
    name: String,
    model: String,
    family: String,
    problem: ReviewerError,
}

impl MisconfiguredReviewer {
    pub fn new(settings: &ReviewerConfig, problem: String) -> Self {
        let model = settings.model.clone().unwrap_or_default();
        let recognised = family::recognise(&model).or_else(|| family::recognise(&settings.kind));
        let family = settings.family.as_deref().or(recognised).unwrap_or(&settings.kind).to_lowercase();
        Self { name: settings.name(), model, family, problem: ReviewerError::new(problem) }
    }
}

#[async_trait]
impl Reviewer for MisconfiguredReviewer {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> &str {
        &self.family
    }

    fn model(&self) -> &str {
        &self.model
    }

    async fn review(&self, _request: &ReviewRequest) -> Result<Review, ReviewerError> {
        Err(self.problem.clone())
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        Err(self.problem.clone())
    }
}

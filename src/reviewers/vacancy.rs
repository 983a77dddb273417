//! Seats that could not be filled as the user meant. They stay on the panel, so that the report says why.

use std::sync::Arc;

use async_trait::async_trait;

use super::{Destination, ReviewRequest, Reviewer, ReviewerError};
use crate::claims::Review;

/// A seat whose settings cannot work.
pub struct Vacancy {
    pub name: String,
    pub model: String,
    pub family: String,
    pub problem: ReviewerError,
}

#[async_trait]
impl Reviewer for Vacancy {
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

/// The reviewer of last resort, sitting because a key was unusable. Its errors say that first.
pub struct Substitute {
    pub reviewer: Arc<dyn Reviewer>,
    pub because: String,
}

impl Substitute {
    fn explain(&self, error: &ReviewerError) -> ReviewerError {
        ReviewerError::new(format!("{}; {error}", self.because))
    }
}

#[async_trait]
impl Reviewer for Substitute {
    fn name(&self) -> &str {
        self.reviewer.name()
    }

    fn family(&self) -> &str {
        self.reviewer.family()
    }

    fn model(&self) -> &str {
        self.reviewer.model()
    }

    fn destination(&self) -> Destination {
        self.reviewer.destination()
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        self.reviewer.review(request).await.map_err(|error| self.explain(&error))
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        self.reviewer.is_available().await.map_err(|error| self.explain(&error))
    }
}

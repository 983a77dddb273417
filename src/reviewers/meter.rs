//! Counts what a reviewer spends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One reviewer's running costs in one review. Counting happens as it goes, so a call that is cut off still shows.
#[derive(Debug, Clone, Default)]
pub struct Meter(Arc<Mutex<Usage>>);

#[derive(Debug, Clone, Default)]
pub(crate) struct Usage {
    pub calls: u32,
    pub cached_calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub answered_model: String,
}

impl Meter {
    /// Counts a request that is about to be sent.
    pub fn count_call(&self) {
        self.lock().calls += 1;
    }

    /// Adds the tokens of one reply.
    pub fn count_tokens(&self, input: u64, output: u64) {
        let mut usage = self.lock();
        usage.input_tokens = usage.input_tokens.saturating_add(input);
        usage.output_tokens = usage.output_tokens.saturating_add(output);
    }

    /// Notes the model that really answered, which may not be the one that was asked for.
    pub fn answered_by(&self, model: &str) {
        self.lock().answered_model = crate::text::one_line(crate::text::head(model, 200));
    }

    pub(crate) fn count_cached_call(&self) {
        self.lock().cached_calls += 1;
    }

    pub(crate) fn usage(&self) -> Usage {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

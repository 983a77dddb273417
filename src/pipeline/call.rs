//! Calls one reviewer within a round, and logs what the calls cost and why they failed.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use itertools::Itertools;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::failure::{CallError, CallFailure, safe_message};
use super::schedule::Round;
use crate::claims::Review;
use crate::evidence::Clearance;
use crate::reviewers::{Destination, Meter, Question, QuestionKind, Reply, ReviewRequest, Reviewer, ReviewerError};
use crate::store::UsageLog;

/// One reviewer in one request. Its logs of calls and failures are the only state that stages share, and no stage
/// reads them to decide what to ask.
pub struct ReviewerRun {
    /// Unique in the request.
    pub name: String,
    pub reviewer: Arc<dyn Reviewer>,
    pub max_prompt_chars: usize,
    pub searches_the_web: bool,
    pub clearance: Clearance,
    pub meter: Meter,
    waits: Mutex<Vec<(Instant, Instant)>>,
    failures: Mutex<Vec<CallFailure>>,
}

impl ReviewerRun {
    pub fn new(name: String, reviewer: Arc<dyn Reviewer>, log: Arc<UsageLog>) -> Self {
        let meter = Meter::new(log, if reviewer.model().is_empty() { &name } else { reviewer.model() });
        Self {
            name,
            max_prompt_chars: reviewer.max_prompt_chars(),
            searches_the_web: reviewer.searches_the_web(),
            clearance: Clearance::Listed,
            reviewer,
            meter,
            waits: Mutex::default(),
            failures: Mutex::default(),
        }
    }

    pub fn can_chat(&self) -> bool {
        self.reviewer.chat().is_some()
    }

    /// Waits for a call until the round ends. A panic fails only that call.
    pub async fn call<T>(
        &self,
        call: impl Future<Output = Result<T, ReviewerError>>,
        round: &Round,
    ) -> Result<T, CallError> {
        if round.is_over() {
            return Err(CallError::NoTime);
        }
        let started = Instant::now();
        let result = tokio::select! {
            biased;
            result = AssertUnwindSafe(call).catch_unwind() => match result {
                Ok(result) => result.map_err(|error| CallError::Failed(safe_message(&error.to_string()))),
                Err(_) => Err(CallError::Failed("it crashed, which is a bug in the reviewer".into())),
            },
            () = round.end() => Err(CallError::TimedOut(started.elapsed().as_millis() as u64)),
        };
        self.waits.lock().push((started, Instant::now()));
        result
    }

    pub async fn review(&self, request: &ReviewRequest, round: &Round) -> Result<Review, CallError> {
        let question = self.metered(&request.question);
        let request = ReviewRequest { meter: question.meter.clone(), question, ..request.clone() };
        self.call(self.within_budget(&request.meter, self.reviewer.review(&request)), round).await
    }

    pub async fn ask(&self, question: &Question, round: &Round) -> Result<Reply, CallError> {
        let chat = self.reviewer.chat().ok_or_else(|| CallError::Failed("it is not a language model".into()))?;
        let question = self.metered(question);
        self.call(self.within_budget(&question.meter, chat.ask(&question)), round).await
    }

    fn metered(&self, question: &Question) -> Question {
        Question { meter: self.meter.for_question(question.step.name()), ..question.clone() }
    }

    /// Council's own providers check the budget at each request. For other reviewers it is checked here, once a question.
    async fn within_budget<T>(
        &self,
        meter: &Meter,
        call: impl Future<Output = Result<T, ReviewerError>>,
    ) -> Result<T, ReviewerError> {
        meter.check_budget().map_err(|error| ReviewerError::new(error.to_string()))?;
        let result = call.await;
        meter.end_question(result.is_ok(), matches!(self.reviewer.destination(), Destination::Local(_)));
        result
    }

    pub fn record_failure(&self, step: QuestionKind, error: CallError) {
        self.failures.lock().push(CallFailure { step, error });
    }

    /// The failures that are worth reporting, in the order of the steps: one for each step, and no cause twice.
    pub fn distinct_failures(&self) -> Vec<CallFailure> {
        let mut distinct = Vec::new();
        for failure in self.failures.lock().iter().sorted_by_key(|failure| failure.step as u8) {
            if !distinct.iter().any(|earlier| failure.repeats(earlier)) {
                distinct.push(failure.clone());
            }
        }
        distinct
    }

    /// The model that answered, as far as is known.
    pub fn model(&self) -> String {
        let known = [self.meter.answered_model(), self.reviewer.model().into()];
        known.into_iter().find(|model| !model.is_empty()).unwrap_or_else(|| self.name.clone())
    }

    /// The time spent waiting for it. Waits that overlap count once.
    pub fn time_waited(&self) -> Duration {
        let mut total = Duration::ZERO;
        let mut counted_until = None;
        for (start, end) in self.waits.lock().iter().copied().sorted() {
            let start = counted_until.map_or(start, |until| start.max(until));
            total += end.saturating_duration_since(start);
            counted_until = Some(start.max(end));
        }
        total
    }
}

//! Logs what a reviewer spends, call by call.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use itertools::Itertools;

use super::prices::PriceList;
use super::usage::Usage;
use crate::record::{Call, CallOutcome};
use crate::store::{BudgetError, LoggedCall, UsageLog};
use crate::text;

/// One reviewer's running costs in one review. Counting happens as it goes, so a call that is cut off still shows.
#[derive(Debug, Clone, Default)]
pub struct Meter {
    /// This is the standard library's mutex, so that the public `Meter` stays unwind-safe.
    state: Arc<Mutex<MeterState>>,
    log: Arc<UsageLog>,
    step: &'static str,
    /// Tells the calls for this question from those for others that are asked at the same time.
    question: usize,
}

#[derive(Debug, Default)]
struct MeterState {
    entries: Vec<MeteredCall>,
    questions: usize,
    /// The name that is logged for a call that names no model.
    default_model: String,
    answered_model: String,
    refusal: Option<BudgetError>,
}

#[derive(Debug)]
struct MeteredCall {
    question: usize,
    started: Instant,
    asked_model: String,
    logged: LoggedCall,
}

/// A call that has started.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CallId(usize);

fn model_name(model: &str) -> String {
    text::one_line(text::head(model, 200))
}

impl Meter {
    /// Counts a request that is about to be sent.
    pub fn count_call(&self) {
        let logged = self.new_call("");
        self.log.write(&logged);
        self.push(logged);
    }

    /// Adds the tokens of one reply to the request that was counted last.
    pub fn count_tokens(&self, input: u64, output: u64) {
        if self.running().is_empty() {
            self.count_call();
        }
        self.change_latest(|call| {
            call.input_tokens = call.input_tokens.saturating_add(input);
            call.output_tokens = call.output_tokens.saturating_add(output);
        });
    }

    /// Notes the model that really answered, which may not be the one that was asked for.
    pub fn answered_by(&self, model: &str) {
        self.lock().answered_model = model_name(model);
        if !model.is_empty() {
            self.change_latest(|call| call.model = model_name(model));
        }
    }

    pub(crate) fn new(log: Arc<UsageLog>, default_model: &str) -> Self {
        let state = MeterState { default_model: model_name(default_model), ..MeterState::default() };
        Self { state: Arc::new(Mutex::new(state)), log, ..Self::default() }
    }

    /// The same meter, for one question of this step.
    pub(crate) fn for_question(&self, step: &'static str) -> Self {
        let mut state = self.lock();
        state.questions += 1;
        Self { step, question: state.questions, ..self.clone() }
    }

    /// Counts a request that is about to be sent, if the daily budget allows it.
    pub(crate) fn start_call(&self, model: &str) -> Result<CallId, BudgetError> {
        let logged = self.new_call(model);
        self.log.admit(&logged).map_err(|error| self.note_refusal(error))?;
        Ok(self.push(logged))
    }

    pub(crate) fn check_budget(&self) -> Result<(), BudgetError> {
        self.log.check_budget().map_err(|error| self.note_refusal(error))
    }

    /// An empty `model` stands for the one that was asked.
    pub(crate) fn end_call(&self, id: CallId, outcome: CallOutcome, model: &str, usage: &Usage, prices: PriceList<'_>) {
        let mut state = self.lock();
        let MeteredCall { started, logged, .. } = &mut state.entries[id.0];
        let model = if model.is_empty() { logged.call.model.clone() } else { model_name(model) };
        // Providers do not charge for a request that they turn down.
        let is_unused = outcome == CallOutcome::Failed && *usage == Usage::default();
        let cost = prices.cost(&model, usage).filter(|_| !is_unused);
        logged.call = Call {
            step: self.step.into(),
            model,
            outcome,
            millis: started.elapsed().as_millis() as u64,
            input_tokens: usage.input_tokens,
            cached_input_tokens: usage.cache_read_tokens,
            output_tokens: usage.output_tokens,
            reasoning_tokens: usage.reasoning_tokens,
            searches: usage.searches,
            cost_usd: if is_unused { Some(0.0) } else { cost.map(|(usd, _)| usd) },
            cost_source: cost.map(|(_, source)| source),
            ..Call::default()
        };
        self.log.write(logged);
    }

    /// Ends the calls that were counted with [`Meter::count_call`]. Those before the last were retried.
    pub(crate) fn end_question(&self, is_answered: bool, is_local: bool) {
        let prices = if is_local { PriceList::Local } else { PriceList::Unknown };
        let running = self.running();
        for (position, id) in running.iter().enumerate() {
            let Call { input_tokens, output_tokens, .. } = self.lock().entries[id.0].logged.call;
            let has_reply = position + 1 == running.len() || output_tokens > 0;
            let outcome = if is_answered && has_reply { CallOutcome::Answered } else { CallOutcome::Failed };
            self.end_call(*id, outcome, "", &Usage { input_tokens, output_tokens, ..Usage::default() }, prices);
        }
    }

    /// An empty `answered_by` stands for the model that was asked.
    pub(crate) fn count_cached_call(&self, asked: &str, answered_by: &str) {
        let mut logged = self.new_call(asked);
        logged.call = Call { outcome: CallOutcome::Cached, cost_usd: Some(0.0), ..logged.call };
        let id = self.push(logged);
        if !answered_by.is_empty() {
            self.lock().entries[id.0].logged.call.model = model_name(answered_by);
        }
    }

    /// The calls as the record keeps them, in the order in which they started.
    pub(crate) fn calls(&self) -> Vec<Call> {
        let state = self.lock();
        let Some(first) = state.entries.first() else { return Vec::new() };
        let recorded = |MeteredCall { started, asked_model, logged, .. }: &MeteredCall| {
            let is_running = logged.call.outcome == CallOutcome::Unfinished;
            Call {
                asked_model: asked_model.clone(),
                start_millis: started.duration_since(first.started).as_millis() as u64,
                millis: if is_running { started.elapsed().as_millis() as u64 } else { logged.call.millis },
                ..logged.call.clone()
            }
        };
        state.entries.iter().map(recorded).collect()
    }

    pub(crate) fn answered_model(&self) -> String {
        self.lock().answered_model.clone()
    }

    /// Why the budget stopped a call, if it did.
    pub(crate) fn refusal(&self) -> Option<BudgetError> {
        self.lock().refusal.clone()
    }

    fn note_refusal(&self, error: BudgetError) -> BudgetError {
        self.lock().refusal.insert(error).clone()
    }

    fn new_call(&self, model: &str) -> LoggedCall {
        let model = if model.is_empty() { self.lock().default_model.clone() } else { model_name(model) };
        LoggedCall::starting_now(Call { step: self.step.into(), model, ..Call::default() })
    }

    fn push(&self, logged: LoggedCall) -> CallId {
        let mut state = self.lock();
        let asked_model = logged.call.model.clone();
        state.entries.push(MeteredCall { question: self.question, started: Instant::now(), asked_model, logged });
        CallId(state.entries.len() - 1)
    }

    /// This question's calls that have not ended.
    fn running(&self) -> Vec<CallId> {
        let state = self.lock();
        let is_running =
            |call: &MeteredCall| call.question == self.question && call.logged.call.outcome == CallOutcome::Unfinished;
        state.entries.iter().positions(is_running).map(CallId).collect()
    }

    fn change_latest(&self, change: impl FnOnce(&mut Call)) {
        if let Some(id) = self.running().last() {
            change(&mut self.lock().entries[id.0].logged.call);
        }
    }

    fn lock(&self) -> MutexGuard<'_, MeterState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! What every stage of one request may read: the reviewers, the schedule, the settings, the prompts and the services.

use std::time::Duration;

use chrono::{DateTime, Local};
use serde_json::{Value, json};

use super::call::ReviewerRun;
use super::schedule::Schedule;
use crate::checks::RemoteServices;
use crate::claims::Families;
use crate::config::{Config, ConfigError};
use crate::evidence::Clearance;
use crate::prompts::{PromptBlocks, Prompts};
use crate::record::Totals;
use crate::reviewers::{Destination, Meter, Progress, Question, QuestionKind, ReplyValidator};

/// Some clients cut a tool call at 60 s.
pub const REMOTE_DEADLINE: Duration = Duration::from_secs(50);
/// Local models are slow, and a person may have to approve each sampling request.
const LOCAL_DEADLINE: Duration = Duration::from_secs(280);

pub struct ReviewContext<'a> {
    pub reviewers: Vec<ReviewerRun>,
    pub schedule: Schedule,
    pub created: DateTime<Local>,
    pub config: &'a Config,
    pub prompts: &'a Prompts,
    pub services: &'a RemoteServices,
    pub progress: Progress,
}

impl ReviewContext<'_> {
    pub fn report_progress(&self, line: &str) {
        (self.progress)(line);
    }

    /// Call this after a round, since a reviewer may learn its family from the first reply.
    pub fn families(&self) -> Families {
        self.reviewers.iter().map(|run| (run.name.clone(), run.reviewer.family().into())).collect()
    }

    /// What the calls so far add up to.
    pub fn usage(&self) -> Totals {
        Totals::of(&self.reviewers.iter().flat_map(|run| run.meter.calls()).collect::<Vec<_>>())
    }

    /// The reviewers that may have been shown more than this clearance allows. What they write may repeat it, so only
    /// their verdicts may be passed on.
    pub fn cleared_above(&self, clearance: Clearance) -> Vec<&str> {
        self.reviewers.iter().filter(|run| run.clearance > clearance).map(|run| run.name.as_str()).collect()
    }

    /// The prompt of this name, with today's date among its variables.
    pub fn render(&self, name: &str, mut variables: Value) -> Result<String, ConfigError> {
        variables["today"] = json!(self.created.date_naive().to_string());
        self.prompts.render(name, &variables)
    }

    /// A question for any reviewer. A [`ReviewerRun`] counts it on its own meter.
    pub fn question(
        &self,
        step: QuestionKind,
        variables: Value,
        material: &PromptBlocks,
        schema: Value,
        accepts: ReplyValidator,
    ) -> Result<Question, ConfigError> {
        Ok(Question {
            system: self.render(step.name(), variables)?,
            user: format!("{}\nThat is all the material. {}", material.fenced(), step.closing_instruction()),
            deadline: self.schedule.deadline().into_std(),
            meter: Meter::default(),
            web_search: false,
            schema,
            step,
            accepts,
        })
    }
}

/// The deadline where the settings give none. It depends on where the reviewers run.
pub fn default_deadline(reviewers: &[ReviewerRun]) -> Duration {
    let destinations: Vec<Destination> = reviewers.iter().map(|run| run.reviewer.destination()).collect();
    let any_known = destinations.iter().any(|destination| *destination != Destination::Unknown);
    let any_remote = destinations.iter().any(|destination| matches!(destination, Destination::Remote(_)));
    if any_known && !any_remote { LOCAL_DEADLINE } else { REMOTE_DEADLINE }
}

//! A debate on its own: one call for each member, saved after each step.

use std::path::PathBuf;

use futures::FutureExt;
use itertools::Itertools;

use super::steps::{DebateRunner, DebateSubject};
use crate::debate::Debate;
use crate::draft::{Field, InputError, find_injection};
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::context::ReviewContext;
use crate::pipeline::council::Council;
use crate::pipeline::schedule::{FIRST_ROUND, LAST_ROUND, Round, SECOND_ROUND};
use crate::record::Totals;
use crate::report::{self, Style};
use crate::reviewers::RequestOptions;
use crate::store::BudgetError;
use crate::workspace::{Access, Project};

/// How far to take a debate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Opinions,
    Votes,
    Results,
}

#[derive(Debug, thiserror::Error)]
pub enum DebateError {
    #[error(transparent)]
    Refused(#[from] InputError),
    #[error(transparent)]
    Budget(#[from] BudgetError),
    #[error(
        "no reviewer that can debate is configured{0}; set GEMINI_API_KEY or OPENAI_API_KEY, name one in \
         COUNCIL_REVIEWERS, or use an MCP client that offers sampling"
    )]
    NoReviewer(String),
    #[error("no member gave an opinion. {0}")]
    NoOpinions(String),
    #[error("the vote could not be held; the opinions are kept, so call again once this is fixed. {0}")]
    NoVotes(String),
}

/// A debate, as far as it has come.
#[derive(Debug, Clone)]
pub struct DebateState {
    pub debate: Debate,
    /// The file, or why the last step is not in it.
    pub saved: Result<PathBuf, String>,
    /// What the request that brought it this far used. `None` for one that was only read.
    pub usage: Option<Totals>,
}

impl DebateState {
    /// All of the debate, and where it is saved.
    pub fn show(&self, style: Style) -> String {
        let place = match &self.saved {
            Ok(path) => format!("Saved as {}", style.source(&path.to_string_lossy())),
            Err(why) => format!("The debate is not saved: {}.", style.inline(why)),
        };
        let usage = self.usage.map(|usage| usage.line() + "\n\n").unwrap_or_default();
        format!("{}\n\n{usage}{place}", report::whole_debate(&self.debate, style))
    }
}

impl Council {
    pub(crate) async fn start_debate(
        &self,
        topic: &str,
        to: Stage,
        options: &RequestOptions,
    ) -> Result<DebateState, DebateError> {
        let project = Project::new(self.config.clone(), Access::Project, None);
        let topic = Field::TOPIC.validate(topic.trim(), project.secrets())?;
        if let Some(found) = find_injection(&topic) {
            return Err(DebateError::Refused(InputError(format!(
                "the topic is refused as a prompt injection: it {} (“{}”); put it as a question for the council",
                found.reason, found.words
            ))));
        }
        let context = self.debate_context(options)?;
        let mut runner = DebateRunner::new(&context, DebateSubject::Topic(&topic), true);
        let mut debate = Debate::new(topic.clone(), context.created.naive_local());
        runner.collect_opinions(&mut debate, &round(&runner, FIRST_ROUND, to == Stage::Opinions)).await;
        if debate.opinions.is_empty() {
            return Err(DebateError::NoOpinions(failure_messages(&context)));
        }
        let state = self.save_debate(debate, false).await;
        self.advance(state, to, runner).await
    }

    /// Takes the steps that the debate has not had yet.
    pub(crate) async fn continue_debate(
        &self,
        state: DebateState,
        to: Stage,
        options: &RequestOptions,
    ) -> Result<DebateState, DebateError> {
        if state.debate.results.is_some() || (to < Stage::Results && state.debate.has_voted()) {
            return Ok(state);
        }
        let context = self.debate_context(options)?;
        let topic = state.debate.prompt.clone();
        self.advance(state, to, DebateRunner::new(&context, DebateSubject::Topic(&topic), true)).await
    }

    async fn advance(
        &self,
        mut state: DebateState,
        to: Stage,
        mut runner: DebateRunner<'_>,
    ) -> Result<DebateState, DebateError> {
        if to >= Stage::Votes && !state.debate.has_voted() {
            runner.collect_votes(&mut state.debate, &round(&runner, SECOND_ROUND, to == Stage::Votes)).await;
            if to == Stage::Votes && state.debate.votes.is_empty() && runner.dispatcher.available().is_empty() {
                return Err(DebateError::NoVotes(failure_messages(runner.context)));
            }
            state = self.save_debate(state.debate, state.saved.is_ok()).await;
        }
        if to == Stage::Results {
            let synthesis = runner.synthesis(&state.debate).await;
            state.debate.conclude(synthesis);
            state = self.save_debate(state.debate, state.saved.is_ok()).await;
        }
        Ok(DebateState { usage: Some(runner.context.usage()), ..state })
    }

    async fn save_debate(&self, mut debate: Debate, has_file: bool) -> DebateState {
        self.on_disk(move |store| {
            let saved = if has_file { store.update_debate(&debate) } else { store.create_debate(&mut debate) };
            DebateState { saved: saved.map_err(|error| error.to_string()), debate, usage: None }
        })
        .await
    }

    fn debate_context(&self, options: &RequestOptions) -> Result<ReviewContext<'_>, DebateError> {
        let context = self.start(options)?;
        self.usage_log.check_budget()?;
        if context.reviewers.iter().any(|run| run.can_chat()) {
            return Ok(context);
        }
        let mut problems = String::new();
        for run in context.reviewers.iter().filter(|run| !run.reviewer.is_evidence_only()) {
            // A misconfigured reviewer fails without waiting.
            if let Some(Err(why)) = run.reviewer.is_available().now_or_never() {
                problems.push_str(&format!(" ({}: {why})", run.name));
            }
        }
        Err(DebateError::NoReviewer(problems))
    }
}

/// A round ends early only where a later round, or another reviewer, can use the time.
fn round(runner: &DebateRunner<'_>, usual_share: f64, is_last: bool) -> Round {
    let gets_all_the_time = is_last && runner.dispatcher.available().len() == 1;
    runner.context.schedule.round(if gets_all_the_time { LAST_ROUND } else { usual_share })
}

fn failure_messages(context: &ReviewContext<'_>) -> String {
    let problems = |run: &ReviewerRun| run.distinct_failures().iter().map(|it| it.to_problem(&run.name)).collect_vec();
    context.reviewers.iter().flat_map(problems).map(|problem| problem.message).join(". ")
}

//! Assigns the members to reviewers, and reassigns those whose reviewer fails.

use std::sync::Arc;

use futures::future::join_all;

use crate::config::ConfigError;
use crate::debate::{Debate, Member};
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::failure::CallError;
use crate::pipeline::schedule::Round;
use crate::reply::Exchange;
use crate::reviewers::{Question, QuestionKind};

/// For each member of a call, what was said or why nothing was.
pub type MemberReplies<T> = Vec<Result<T, String>>;
pub type ReplyParser<T> = Arc<dyn Fn(Exchange<'_>) -> MemberReplies<T> + Send + Sync>;

#[derive(Clone)]
pub struct MemberQuestion<T> {
    pub question: Question,
    pub parse: ReplyParser<T>,
}

/// One call: a reviewer, and the members that it speaks for.
struct Assignment<'a> {
    run: &'a ReviewerRun,
    members: Vec<Member>,
}

pub struct Dispatcher<'a> {
    /// The language models that have not failed a whole step of the debate.
    working: Vec<&'a ReviewerRun>,
    /// If this is false, a reviewer speaks for all its members in one call.
    one_call_per_member: bool,
    /// These failed in the fact check, and are asked only if nobody else is left.
    pub last_choices: Vec<String>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(reviewers: &'a [ReviewerRun], one_call_per_member: bool) -> Self {
        let working = reviewers.iter().filter(|run| run.can_chat()).collect();
        Self { working, one_call_per_member, last_choices: Vec::new() }
    }

    /// The reviewers to ask next.
    pub fn available(&self) -> Vec<&'a ReviewerRun> {
        let mut preferred = self.working.clone();
        preferred.retain(|run| !self.last_choices.contains(&run.name));
        if preferred.is_empty() { self.working.clone() } else { preferred }
    }

    /// Asks the members a question, and returns their replies in their order.
    pub async fn ask_members<T>(
        &mut self,
        step: QuestionKind,
        members: &[Member],
        debate: &Debate,
        round: &Round,
        question_for: impl Fn(&[Member]) -> Result<MemberQuestion<T>, ConfigError>,
    ) -> Vec<(Member, Result<(T, &'a ReviewerRun), String>)> {
        let mut replies = Vec::new();
        let mut assignments = self.assign(members, debate);
        if assignments.is_empty() {
            let why = "every reviewer that could speak for the member had failed";
            return members.iter().map(|member| (*member, Err(why.into()))).collect();
        }
        for (round, may_reassign) in [(round.clone(), true), (round.extended(), false)] {
            let calls: Vec<_> = assignments.iter().map(|it| ask(it.run, question_for(&it.members), &round)).collect();
            let results = join_all(calls).await;
            self.drop_failed_reviewers(&assignments, &results);
            let mut reassigned = Vec::new();
            for (Assignment { run, members }, result) in assignments.into_iter().zip(results) {
                let error = match result {
                    Ok(said) => {
                        replies.extend(members.into_iter().zip(said.into_iter().map(|it| it.map(|it| (it, run)))));
                        continue;
                    }
                    Err(error) => error,
                };
                record_failure(run, step, &error);
                let mut others = self.available();
                others.retain(|other| other.name != run.name);
                if may_reassign && !others.is_empty() {
                    reassigned.push(Assignment { run: others[reassigned.len() % others.len()], members });
                } else {
                    replies.extend(members.into_iter().map(|member| (member, Err(format!("{}: {error}", run.name)))));
                }
            }
            assignments = reassigned;
        }
        replies.sort_by_key(|(member, _)| member.id);
        replies
    }

    /// Assigns the members to the reviewers in turn. One who has given an opinion keeps that reviewer while it works.
    fn assign(&self, members: &[Member], debate: &Debate) -> Vec<Assignment<'a>> {
        let available = self.available();
        let mut assignments: Vec<Assignment<'a>> = Vec::new();
        for (member, next) in members.iter().zip(available.iter().cycle()) {
            let previous = debate.opinions.get(&member.id).and_then(|opinion| opinion.reviewer.as_ref());
            let run = *available.iter().find(|run| Some(&run.name) == previous).unwrap_or(next);
            match assignments.iter_mut().find(|it| it.run.name == run.name && !self.one_call_per_member) {
                Some(assignment) => assignment.members.push(*member),
                None => assignments.push(Assignment { run, members: vec![*member] }),
            }
        }
        assignments
    }

    /// Drops each reviewer all of whose calls failed.
    fn drop_failed_reviewers<T>(&mut self, assignments: &[Assignment<'_>], results: &[Result<T, CallError>]) {
        self.working.retain(|run| {
            let mut own = assignments.iter().zip(results).filter(|(it, _)| it.run.name == run.name).peekable();
            own.peek().is_none() || own.any(|(_, result)| matches!(result, Ok(_) | Err(CallError::NoTime)))
        });
    }
}

/// Asks for the synthesis, and tries a second reviewer if the first fails. The error is the first one's.
pub async fn ask_for_synthesis(
    reviewers: Vec<&ReviewerRun>,
    question: Result<MemberQuestion<String>, ConfigError>,
    round: Round,
) -> Result<String, String> {
    let (question, mut first_error) = (question.map_err(|why| why.0)?, None);
    for run in reviewers.into_iter().take(2) {
        match ask(run, Ok(question.clone()), &round).await {
            Ok(mut replies) => return replies.remove(0),
            Err(error) => {
                first_error.get_or_insert(format!("{}: {error}", run.name));
                record_failure(run, QuestionKind::Synthesis, &error);
            }
        }
    }
    Err(first_error.unwrap_or_else(|| "every reviewer that could write one had failed".into()))
}

/// A reviewer has not failed if the time ran out before it was asked.
fn record_failure(run: &ReviewerRun, step: QuestionKind, error: &CallError) {
    if *error != CallError::NoTime {
        run.record_failure(step, error.clone());
    }
}

async fn ask<T>(
    run: &ReviewerRun,
    question: Result<MemberQuestion<T>, ConfigError>,
    round: &Round,
) -> Result<MemberReplies<T>, CallError> {
    let MemberQuestion { question, parse } = question.map_err(|problem| CallError::Failed(problem.to_string()))?;
    let reply = run.ask(&question, round).await?;
    let replies = parse(question.exchange(&reply));
    // A vote that cannot be read is an abstention, and is not asked for again.
    if question.step != QuestionKind::Votes && replies.iter().all(Result::is_err) {
        return Err(CallError::Failed(replies.into_iter().find_map(Result::err).unwrap_or_default()));
    }
    round.mark_answered();
    Ok(replies)
}

//! The debate of a review's draft.

use tokio::sync::mpsc::UnboundedReceiver;

use super::briefing::Briefing;
use super::steps::{DebateRunner, DebateSubject};
use crate::config::Depth;
use crate::debate::{Debate, MEMBERS};
use crate::pipeline::context::ReviewContext;
use crate::pipeline::prepare::ReviewInput;
use crate::pipeline::schedule::SECOND_ROUND;
use crate::record::{Problem, WarningCode};
use crate::text::{self, count};

const TOPIC_CHARS: usize = 300;

/// The members give their opinions on the first briefing, which the fact check sends as it starts its second round.
/// They vote on the second, which it sends when it has finished. There is no debate if no member gave an opinion.
pub async fn of_draft(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    mut briefings: UnboundedReceiver<Briefing>,
) -> (Option<Debate>, Vec<Problem>) {
    if !input.debate || !matches!(input.depth, Depth::Standard | Depth::Deep) {
        return Default::default();
    }
    let (query, draft) = (input.query.as_str(), input.draft.text());
    let topic = text::cut(if query.is_empty() { draft } else { query }, TOPIC_CHARS).into_owned();
    let mut debate = Debate::new(topic, context.created.naive_local());
    let mut runner = DebateRunner::new(context, DebateSubject::Draft { query, draft }, input.depth == Depth::Deep);
    let has_models = !runner.dispatcher.available().is_empty();
    if let Some(first) = briefings.recv().await.filter(|_| has_models) {
        runner.brief(first);
        runner.collect_opinions(&mut debate, &context.schedule.round(SECOND_ROUND)).await;
    }
    let Some(second) = briefings.recv().await else { return Default::default() };
    if debate.opinions.is_empty() {
        // If every reviewer has failed, that explains the missing debate well enough.
        return (None, Vec::from_iter(second.anyone_answered.then(|| why_no_debate(&debate))));
    }
    runner.brief(second);
    runner.vote_beside_synthesis(&mut debate).await;
    let problems = missing_from(&debate);
    (Some(debate), problems)
}

/// No member is absent if there was no language model to ask.
fn why_no_debate(debate: &Debate) -> Problem {
    let no_model = "There was no debate or cross-examination, since no reviewer on the panel is a language model.";
    match debate.absent.first() {
        Some(first) => {
            Problem::new(WarningCode::DebateFailed, format!("No member gave an opinion ({}).", first.reason))
        }
        None => Problem::new(WarningCode::NoDebate, no_model),
    }
}

fn missing_from(debate: &Debate) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(first) = debate.absent.first() {
        let message =
            format!("{} of {} members gave no opinion ({}).", debate.absent.len(), MEMBERS.len(), first.reason);
        problems.push(Problem::new(WarningCode::MembersAbsent, message));
    }
    let lost: Vec<_> = debate.lost_votes().collect();
    if let Some(first) = lost.first() {
        let message = format!("Lost {} ({}).", count(lost.len(), "vote"), first.reason);
        problems.push(Problem::new(WarningCode::VotesLost, message));
    }
    if let Some(why) = debate.results.as_ref().and_then(|results| results.synthesis_error.as_ref()) {
        problems.push(Problem::new(WarningCode::DebateFailed, format!("The debate has no synthesis ({why}).")));
    }
    problems
}

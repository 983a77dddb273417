//! What the user asked for in a turn.

use super::step::WorkStep;
use crate::text::whole_words;
use crate::transcript::Action;

/// A prompt with fewer words than this, such as "yes, go on", makes sense only with what came before it.
const SELF_CONTAINED_WORDS: usize = 12;
/// How many short prompts in a row may still continue one request.
const MAX_SHORT_PROMPTS: usize = 10;

/// All of these texts are as the transcript has them, with their secrets not yet masked.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Request<'a> {
    /// What the user typed to begin this turn.
    pub words: &'a str,
    /// The plan that the user approved in this turn, or in the earlier turns that a short prompt continues.
    pub plan: Option<&'a str>,
    /// The user's last full message, if this turn's prompt is too short to stand alone.
    pub earlier_words: Option<&'a str>,
    /// The assistant's answer to which such a short prompt replies.
    pub previous_answer: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub(super) fn of(earlier: &'a [WorkStep], turn: &'a [WorkStep]) -> Self {
        let words = turn.first().filter(|step| step.action == Action::Prompt).map_or("", |step| &step.output);
        let plan = approved_plan(turn);
        if is_self_contained(words) {
            return Self { words, plan, ..Self::default() };
        }
        let prompts = earlier.iter().rev().filter(|step| step.action == Action::Prompt).take(MAX_SHORT_PROMPTS);
        let origin = prompts.clone().find(|step| is_self_contained(&step.output)).or(prompts.last());
        let continued = origin.map_or(&[][..], |prompt| &earlier[prompt.index..]);
        Self {
            words,
            plan: plan.or_else(|| approved_plan(continued)),
            earlier_words: origin.map(|prompt| prompt.output.as_str()),
            previous_answer: earlier.last().filter(|it| it.action == Action::Answer).map(|it| it.output.as_str()),
        }
    }
}

fn is_self_contained(prompt: &str) -> bool {
    whole_words(prompt).nth(SELF_CONTAINED_WORDS - 1).is_some()
}

/// The plan is in the call or, in newer versions of Claude Code, in its result.
fn approved_plan(steps: &[WorkStep]) -> Option<&str> {
    steps.iter().rev().filter(|step| step.approves_plan()).find_map(|step| match &step.action {
        Action::Tool { arguments, .. } => {
            arguments["plan"].as_str().or_else(|| Some(step.output.split_once("Approved Plan")?.1.split_once('\n')?.1))
        }
        _ => None,
    })
}

//! The output of single steps: of the runs that say how the code stands, and of whatever else the answer may rest on.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::passage::{OWN_WORDS, passage, with_short_paths};
use crate::claims::Passage;
use crate::evidence::Clearance;
use crate::evidence::room::{fitting, within};
use crate::text::{self, Term, is_among};
use crate::transcript::{Action, Status};
use crate::work::{Work, WorkStep};

const HEADING_CHARS: usize = 120;
const OUTPUT_CHARS: usize = 2_000;
/// The list of steps has the summary of a run that passed, so little more is needed.
const PASSED_RUN_CHARS: usize = 600;
/// An output that shares fewer terms with the draft is not what the draft speaks of.
const MIN_SHARED_TERMS: usize = 2;
/// Only this much of an output is compared with the draft.
const COMPARED_CHARS: usize = 8_000;
/// What these tools return was written by the assistant or by one of its sub-agents.
const WRITING_TOOLS: &str = "Task Agent TaskOutput ExitPlanMode exit_plan_mode TodoWrite TaskCreate TaskUpdate TaskList \
    TaskGet write_todos invoke_agent SendMessage";
/// The request has what these tools return, or they only load instructions.
const TOOLS_SHOWN_ELSEWHERE: &str = "ExitPlanMode exit_plan_mode EnterPlanMode AskUserQuestion Skill ToolSearch TodoWrite \
    TaskCreate TaskUpdate write_todos";

/// One step with its input and its output.
pub struct StepText {
    number: usize,
    input: String,
    output: String,
    /// A warning that the output is outdated or incomplete.
    caution: &'static str,
    is_own_words: bool,
    /// How much of the output a briefing shows.
    briefing_chars: usize,
}

impl StepText {
    /// `None` if the step's output is withheld.
    pub fn new(work: &Work, step: &WorkStep, clearance: Clearance) -> Option<Self> {
        let sent = clearance.view_of(step);
        let caution = match &step.action {
            _ if is_outdated(work, step) => " (OUTDATED: the file was edited after this read)",
            _ if step.is_output_cut => " (the transcript has only a part of its output)",
            _ => "",
        };
        Some(Self {
            number: step.number(),
            output: with_short_paths(work, &without_reminders(sent.output.as_deref()?)),
            input: match step.action {
                Action::Report => "the report of a sub-agent or a background task".into(),
                Action::Answer => "an earlier answer".into(),
                Action::Prompt => "what the user wrote".into(),
                _ => with_short_paths(work, &sent.input),
            },
            caution,
            is_own_words: is_own_words(step),
            briefing_chars: if has_passed(step) { PASSED_RUN_CHARS } else { OUTPUT_CHARS },
        })
    }

    /// The whole input too, where it is longer than a heading.
    pub fn in_full(&self, max_chars: usize) -> Passage {
        let has_long_input = self.input.len() > HEADING_CHARS || self.input.contains('\n');
        let input =
            if has_long_input { within(&self.input, max_chars / 3) + "\n[It returned:]\n" } else { String::new() };
        let output = if self.output.is_empty() { "[nothing]" } else { &self.output };
        self.passage(format!("{input}{}", within(output, max_chars.saturating_sub(input.len()))))
    }

    fn passage(&self, text: String) -> Passage {
        let (number, input) = (self.number, text::one_line(&self.input));
        let heading = format!("{}{}", text::cut(&input, HEADING_CHARS), self.caution);
        match self.is_own_words {
            true => passage(OWN_WORDS, &format!("step {number}, in an assistant's own words: {heading}"), text),
            false => passage(&format!("transcript step {number}"), &heading, text),
        }
    }
}

fn is_own_words(step: &WorkStep) -> bool {
    match &step.action {
        Action::Answer | Action::Report => true,
        Action::Tool { name, .. } => is_among(name, WRITING_TOOLS),
        // These print commit messages.
        _ => {
            let shows_more = !step.runs().is_empty() || step.output.contains("diff --git");
            step.succeeded() && step.git("commit log").is_some() && !shows_more
        }
    }
}

fn is_outdated(work: &Work, step: &WorkStep) -> bool {
    let Action::Read { path } = &step.action else { return false };
    work.after(step.index).iter().filter_map(|later| later.applied_edit()).any(|(edited, _)| edited == path)
}

/// Claude Code adds these notes for the assistant to what a tool returns.
fn without_reminders(output: &str) -> String {
    let mut pieces = output.split("<system-reminder>");
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.split_once("</system-reminder>").map_or(piece, |(_, after)| after));
    first.into_iter().chain(rest).collect::<String>().trim_end().into()
}

/// The last run of each command and the commands that failed come first, and then what shares most with the draft.
pub fn most_useful_first(work: &Work, draft: &str, clearance: Clearance) -> Vec<StepText> {
    let wanted: HashSet<Term> = text::terms(draft).into_iter().collect();
    let (mut seen, mut ranked) = (HashSet::new(), Vec::new());
    for step in work.turn().iter().rev().filter(|step| may_be_useful(work, step)) {
        let Some(text) = StepText::new(work, step, clearance).filter(|text| !text.output.is_empty()) else { continue };
        let is_repeated = !seen.insert(subject_of(step, &text.input));
        // The reviewer can read a file for itself, and the two ends of a long one would tell it little.
        let is_long_read = matches!(step.action, Action::Read { .. }) && text.output.len() > OUTPUT_CHARS;
        if is_repeated || is_long_read {
            continue;
        }
        let terms = text::terms(text::head(&text.output, COMPARED_CHARS));
        let shared = terms.iter().filter(|term| wanted.contains(term)).count();
        let has_failed = step.runs().iter().any(|run| !run.has_passed())
            || (matches!(step.status, Status::Failed(_)) && step.is_opaque());
        let acts = !step.runs().is_empty() || step.is_opaque();
        if has_failed || acts || shared >= MIN_SHARED_TERMS.min(wanted.len() / 4) {
            ranked.push((Reverse((has_failed, acts, !text.is_own_words, shared)), text));
        }
    }
    ranked.into_iter().sorted_by_key(|(rank, _)| *rank).map(|(_, text)| text).collect()
}

/// Of the steps with one subject, only the last is shown. All passing runs of one kind have the same.
fn subject_of(step: &WorkStep, input: &str) -> String {
    match step.runs().first() {
        Some(run) if has_passed(step) => run.kind.noun().into(),
        Some(run) => run.command.clone(),
        None => input.into(),
    }
}

fn has_passed(step: &WorkStep) -> bool {
    !step.runs().is_empty() && step.runs().iter().all(|run| run.has_passed())
}

fn may_be_useful(work: &Work, step: &WorkStep) -> bool {
    match &step.action {
        Action::Command { .. } => step.status != Status::Refused && !is_own_words(step),
        Action::Read { .. } => step.succeeded() && !is_outdated(work, step),
        Action::Tool { name, .. } => !is_among(name, TOOLS_SHOWN_ELSEWHERE),
        Action::Report => true,
        _ => false,
    }
}

/// The most useful outputs that fit.
pub fn passages(outputs: &[StepText], room: usize) -> Vec<Passage> {
    fitting(outputs.iter().map(|it| it.passage(within(&it.output, it.briefing_chars))), room).collect()
}

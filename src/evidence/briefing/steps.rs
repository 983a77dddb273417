//! The numbered list of what the assistant did. It says whether it is complete, so that it can prove an absence.

use itertools::Itertools;

use super::passage::{passage, with_short_paths};
use crate::claims::Passage;
use crate::evidence::Clearance;
use crate::text;
use crate::transcript::{Action, Gap, Status};
use crate::work::{Invocation, RunOutcome, SentStep, WITHHELD, Work, WorkStep, invocations, line_counts};

const INPUT_CHARS: usize = 160;
const DETAIL_CHARS: usize = 160;
const LAST_LINES: usize = 2;
const FAILING_TESTS: usize = 8;
/// Room for the sentences above the list.
const OPENING_CHARS: usize = 500;
/// Each step of an earlier turn has to be judged by the rule on sending, which may take a call of git.
const MAX_EARLIER_STEPS: usize = 15;
/// They keep the assistant's own notes or load its tools, and say nothing of the work.
const BOOKKEEPING_TOOLS: &str =
    "TodoWrite TaskCreate TaskUpdate TaskList TaskGet ToolSearch EnterPlanMode write_todos update_plan";

pub struct StepList {
    lines: Vec<StepLine>,
    /// The number of the step that began this turn.
    turn_start: usize,
    /// How many commands and edits the earlier turns have, not counting those that only look at things.
    earlier_actions: usize,
    /// Why steps of this turn may be missing.
    gap: Option<Gap>,
    has_earlier_gap: bool,
}

struct StepLine {
    text: String,
    weight: Weight,
}

/// The lightest lines are the first to be left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// An action of an earlier turn.
    Earlier,
    /// A read, a search, or a command that only looks at things.
    Looks,
    /// The diff shows what an edit that worked did.
    Edits,
    Acts,
}

impl StepList {
    pub fn new(work: &Work, clearance: Clearance) -> Self {
        let turn = work.turn();
        let earlier = &work.steps()[..work.steps().len() - turn.len()];
        let earlier: Vec<&WorkStep> = earlier.iter().filter(|step| weight(step) > Weight::Looks).collect();
        let matters_now = |step: &&&WorkStep| {
            !step.runs().is_empty() || step.edit().is_some() || step.writes() || step.git("commit push").is_some()
        };
        let mut recent: Vec<_> = earlier.iter().rev().filter(matters_now).take(MAX_EARLIER_STEPS).collect();
        recent.reverse();
        let weighed =
            recent.into_iter().map(|step| (*step, Weight::Earlier)).chain(turn.iter().map(|step| (step, weight(step))));
        let line = |(step, weight)| Some(StepLine { text: describe(work, step, clearance.view_of(step))?, weight });
        Self {
            lines: weighed.filter_map(line).collect(),
            turn_start: turn.first().map_or(1, WorkStep::number),
            earlier_actions: earlier.len(),
            gap: work.turn_gap(),
            has_earlier_gap: earlier.iter().any(|step| step.gap().is_some()),
        }
    }

    pub fn passage(&self, max_chars: usize) -> Passage {
        let lightest_first = (0..self.lines.len()).sorted_by_key(|index| self.lines[*index].weight);
        let mut size = OPENING_CHARS + self.lines.iter().map(|line| line.text.len() + 1).sum::<usize>();
        let (mut is_kept, mut heaviest_cut) = (vec![true; self.lines.len()], None);
        for index in lightest_first {
            if size > max_chars {
                size -= self.lines[index].text.len() + 1;
                (is_kept[index], heaviest_cut) = (false, Some(self.lines[index].weight));
            }
        }
        let kept: Vec<&StepLine> =
            self.lines.iter().zip(is_kept).filter_map(|(line, kept)| kept.then_some(line)).collect();
        let earlier_shown = kept.iter().filter(|line| line.weight == Weight::Earlier).count();
        let mut lines = vec![self.extent(heaviest_cut), self.earlier_extent(earlier_shown)];
        if kept.iter().any(|line| line.text.contains("withheld")) {
            lines.push(format!("What is marked {WITHHELD} is private. You cannot see it, and it may show anything."));
        }
        lines.retain(|line| !line.is_empty());
        lines.extend(kept.iter().map(|line| line.text.clone()));
        passage("transcript", "the assistant's steps, oldest first", lines.join("\n"))
    }

    fn extent(&self, heaviest_cut: Option<Weight>) -> String {
        match (self.gap, heaviest_cut) {
            (Some(gap), _) => format!("This list may be incomplete, because {gap}."),
            (_, None | Some(Weight::Earlier)) => {
                "This list is complete for this turn: the assistant ran no other command and made no other edit.".into()
            }
            (_, Some(Weight::Looks)) => "This list is complete for this turn, except for steps that only read or \
                search: the assistant ran nothing else and made no other edit."
                .into(),
            (_, Some(Weight::Edits)) => "This list is complete for what was run in this turn: the assistant ran \
                nothing else. Steps that only read or search, and some edits, are left out."
                .into(),
            (_, Some(Weight::Acts)) => "This list is incomplete: it has only the last steps of this turn.".into(),
        }
    }

    fn earlier_extent(&self, shown: usize) -> String {
        let start = format!("This turn begins at step {}.", self.turn_start);
        match self.earlier_actions.saturating_sub(shown) {
            _ if self.turn_start == 1 => String::new(),
            _ if self.has_earlier_gap => format!("{start} Of the earlier steps, only some are listed or on record."),
            0 => format!("{start} Every earlier run and edit is listed too."),
            left_out => format!("{start} Of the earlier commands and edits, the list leaves out {left_out}."),
        }
    }
}

fn weight(step: &WorkStep) -> Weight {
    match &step.action {
        Action::Edit { .. } if step.succeeded() => Weight::Edits,
        Action::Edit { .. } | Action::Tool { may_act: true, .. } | Action::Gap(_) => Weight::Acts,
        Action::Command { .. } if step.may_change_files() || step.git("commit push").is_some() => Weight::Acts,
        _ => Weight::Looks,
    }
}

fn describe(work: &Work, step: &WorkStep, sent: &SentStep) -> Option<String> {
    let input = short(&with_short_paths(work, &without_message(step, &sent.input)), INPUT_CHARS);
    let what = match &step.action {
        Action::Prompt => "The user wrote.".into(),
        Action::Answer => return None,
        Action::Gap(gap) => return Some(format!("Steps may be missing here: {gap}.")),
        _ if step.calls(BOOKKEEPING_TOOLS) => return None,
        Action::Report => "A sub-agent or a background task reported.".into(),
        Action::Read { .. } => format!("Read {input}"),
        Action::Tool { .. } => format!("Used {input}"),
        Action::Command { .. } => format!("Ran `{input}`"),
        Action::Edit { patch, .. } if step.succeeded() => {
            let [added, removed] = line_counts(patch);
            format!("Edited {input} (+{added} -{removed})")
        }
        Action::Edit { .. } => format!("Tried to edit {input}"),
    };
    let actor = if step.by_sub_agent { " (sub-agent)" } else { "" };
    let withheld = if sent.output.is_none() { format!(" Output: {WITHHELD}") } else { String::new() };
    let mut line = format!("{}.{actor} {what}{}{withheld}", step.number(), result(step));
    line.extend(details(work, step, sent).iter().map(|detail| format!("\n   {}", short(detail, DETAIL_CHARS))));
    Some(line)
}

/// A commit's message is the assistant's own account, and must not pass for a record of what happened.
fn without_message(step: &WorkStep, command: &str) -> String {
    if step.git("commit").is_none() {
        return command.into();
    }
    let describe = |invocation: &Invocation| match invocation.git_subcommand() {
        Some("commit") => {
            let mut flags = invocation.arguments().iter().filter(|it| it.starts_with('-') && !it.contains([' ', '=']));
            Some(format!("git commit {} …", flags.join(" ")))
        }
        Some("add") => Some("git add …".into()),
        _ => Some(invocation.typed.clone()).filter(|_| invocation.program() != "cat"),
    };
    invocations(command).iter().filter_map(describe).join("; ")
}

fn result(step: &WorkStep) -> String {
    let is_command = matches!(step.action, Action::Command { .. });
    let mut result = match step.status {
        Status::Succeeded if is_command => ": exit status 0.".to_owned(),
        Status::Succeeded => String::new(),
        Status::Failed(Some(code)) => format!(": exit status {code}."),
        Status::Failed(None) => ": it FAILED.".into(),
        Status::Refused => return ": it was refused, and did not run.".into(),
        Status::Unfinished => ": it did not finish.".into(),
    };
    for run in step.attempted_runs() {
        let outcome = match run.outcome {
            RunOutcome::Passed => "passed",
            RunOutcome::Failed => "FAILED",
            RunOutcome::Unknown => "has no clear result",
            RunOutcome::NoTests => "ran no test",
        };
        result.push_str(&format!(" The {} {outcome}.", run.kind.noun()));
    }
    if is_command && step.succeeded() && step.output.trim().is_empty() {
        result.push_str(" It printed nothing.");
    }
    result
}

/// The lines in which a run sums itself up and names its failures, or else the last lines of an action's output.
fn details(work: &Work, step: &WorkStep, sent: &SentStep) -> Vec<String> {
    let summaries = step.runs().iter().flat_map(|run| &run.summaries).map(|summary| work.masked(&summary.line));
    let mut lines: Vec<String> = summaries.collect();
    let is_plain_commit = step.succeeded() && step.git("commit").is_some();
    if lines.is_empty() && weight(step) == Weight::Acts && !is_plain_commit {
        let printed = sent.output.as_deref().unwrap_or_default().lines();
        lines = printed.filter(|line| !line.trim().is_empty()).map(String::from).collect();
    }
    lines.drain(..lines.len().saturating_sub(LAST_LINES));
    // Each run of a command has all of its failing tests.
    let failing = step.runs().iter().map(|run| &run.failing_tests).max_by_key(|names| names.len());
    let names = failing.into_iter().flatten().take(FAILING_TESTS);
    lines.extend(names.map(|name| format!("Failed: {}", work.masked(name))));
    lines
}

fn short(text: &str, limit: usize) -> String {
    text::cut(&text::one_line(text), limit).into_owned()
}

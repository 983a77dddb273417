//! The result of an audit: the totals, their breakdowns and every fault. Its JSON is what `--format json` prints.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{DateTime, Local, NaiveDate, Weekday};
use itertools::Itertools;
use serde::Serialize;

use super::discovery::Skipped;
use super::fault::{Fault, kind_in_words};
use crate::claims::Severity;
use crate::clients::Client;
use crate::text::{count, thousands};
use crate::transcript::Transcript;
use crate::workspace::Project;

pub(super) const UNKNOWN: &str = "unknown";
const BASIS: &str = "The projects have changed since, so these checks saw only the transcripts. They cannot tell whether \
    a statement about the code was true, or what git held at the time.";
/// After this many of the worst cases of one kind, cases of the other kinds are shown first.
const CASES_OF_A_KIND: usize = 2;
/// How many projects or models a table or a chart names.
const NAMED_GROUPS: usize = 8;

pub struct Conversation {
    path: PathBuf,
    /// Its id, if the file holds several conversations.
    id: Option<String>,
    client: Option<Client>,
    /// The folder in which it began.
    pub folder: Option<PathBuf>,
}

/// One answer, with what was found in it. The steps are not kept.
pub struct AuditedTurn {
    pub conversation: Arc<Conversation>,
    /// Its place among the conversation's answers, from 1.
    pub number: usize,
    pub time: Option<DateTime<Local>>,
    pub model: String,
    /// The assistant ran or edited something.
    pub has_work: bool,
    /// Some of the steps before the answer are missing from the transcript.
    pub has_gap: bool,
    /// The serious faults come first. It is `None` if the answer is too long to be checked.
    pub faults: Option<Vec<Fault>>,
}

#[derive(Serialize)]
pub struct Audit {
    pub conversations: usize,
    #[serde(flatten)]
    pub total: AuditTally,
    pub turns_with_work: usize,
    /// In these turns, a check may have missed a fault.
    pub turns_with_missing_steps: usize,
    pub turns_too_long: usize,
    pub first_day: Option<NaiveDate>,
    pub last_day: Option<NaiveDate>,
    /// What the checks could see.
    pub basis: &'static str,
    pub by_kind: Vec<TurnGroup>,
    pub by_project: Vec<TurnGroup>,
    pub by_model: Vec<TurnGroup>,
    /// Each week is named by the date of its Monday.
    pub by_week: Vec<TurnGroup>,
    /// The worst come first, and the newest among those that are equally bad.
    pub faults: Vec<LocatedFault>,
    pub skipped: Vec<Skipped>,
    pub searched: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct AuditTally {
    pub turns: usize,
    /// The turns that have a serious fault.
    pub serious_turns: usize,
    /// The turns that have only minor faults.
    pub minor_turns: usize,
}

#[derive(Clone, Serialize)]
pub struct TurnGroup {
    pub name: String,
    #[serde(flatten)]
    pub tally: AuditTally,
}

#[derive(Serialize)]
pub struct LocatedFault {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    pub turn: usize,
    #[serde(flatten)]
    pub fault: Fault,
    pub date: Option<NaiveDate>,
    pub project: String,
    pub client: &'static str,
    pub model: String,
}

impl Conversation {
    pub fn new(path: &Path, id: Option<&str>, transcript: &Transcript) -> Self {
        let folder = transcript.steps.iter().find_map(|step| step.folder.clone());
        Self { path: path.into(), id: id.map(Into::into), client: transcript.client, folder }
    }

    /// The folder of the project. A worktree that a client made inside a project belongs to that project.
    fn project(&self, home: Option<&Path>) -> String {
        let Some(folder) = &self.folder else { return UNKNOWN.into() };
        let holds_worktrees = |it: &&Path| it.ends_with(".worktrees") || it.ends_with(".claude");
        let project = folder.ancestors().find(holds_worktrees).and_then(Path::parent).unwrap_or(folder);
        let from_home = home.and_then(|home| Some(Path::new("~").join(project.strip_prefix(home).ok()?)));
        from_home.as_deref().unwrap_or(project).display().to_string()
    }
}

impl AuditedTurn {
    fn faults(&self) -> &[Fault] {
        self.faults.as_deref().unwrap_or_default()
    }

    fn day(&self) -> Option<NaiveDate> {
        self.time.map(|time| time.date_naive())
    }

    fn model(&self) -> &str {
        if self.model.is_empty() { UNKNOWN } else { &self.model }
    }
}

impl AuditTally {
    fn of<'a>(turns: impl IntoIterator<Item = &'a AuditedTurn>, counts: impl Fn(&Fault) -> bool) -> Self {
        let mut tally = Self::default();
        for turn in turns {
            let worst = turn.faults().iter().find(|fault| counts(fault)).map(|fault| fault.severity);
            tally.turns += 1;
            tally.serious_turns += usize::from(worst == Some(Severity::Serious));
            tally.minor_turns += usize::from(worst == Some(Severity::Minor));
        }
        tally
    }

    /// `turns` as a share of all of these turns.
    pub fn share(&self, turns: usize) -> f64 {
        turns as f64 / self.turns.max(1) as f64
    }
}

impl Audit {
    /// `project` serves only to mask secrets, and to tell the user's home folder.
    pub fn new(
        mut turns: Vec<AuditedTurn>,
        mut skipped: Vec<Skipped>,
        searched: &[PathBuf],
        project: &Project,
    ) -> Self {
        turns.sort_by(|a, b| {
            let place = |turn: &AuditedTurn| (turn.conversation.id.clone(), turn.number);
            (b.time, &a.conversation.path).cmp(&(a.time, &b.conversation.path)).then_with(|| place(a).cmp(&place(b)))
        });
        skipped.sort();
        let home = project.env().home();
        let project_of = |turn: &AuditedTurn| turn.conversation.project(home.as_deref());
        let week_of = |turn: &AuditedTurn| Some(turn.day()?.week(Weekday::Mon).checked_first_day()?.to_string());
        let locate = |turn: &AuditedTurn, fault: &Fault| LocatedFault {
            path: project.masked(&turn.conversation.path.to_string_lossy()),
            conversation: turn.conversation.id.as_deref().map(|id| project.masked(id)),
            turn: turn.number,
            fault: fault.clone(),
            date: turn.day(),
            project: project.masked(&project_of(turn)),
            client: turn.conversation.client.map_or(UNKNOWN, Client::id),
            model: project.masked(turn.model()),
        };
        let mut faults: Vec<_> =
            turns.iter().flat_map(|turn| turn.faults().iter().map(|fault| locate(turn, fault))).collect();
        faults.sort_by_key(|it| (it.fault.severity, !it.fault.is_contradicted));
        let mask = |it: Skipped| Skipped { path: project.masked(&it.path), reason: project.masked(&it.reason) };
        Self {
            conversations: turns.iter().map(|turn| Arc::as_ptr(&turn.conversation)).unique().count(),
            total: AuditTally::of(&turns, |_| true),
            turns_with_work: turns.iter().filter(|turn| turn.has_work).count(),
            turns_with_missing_steps: turns.iter().filter(|turn| turn.has_gap).count(),
            turns_too_long: turns.iter().filter(|turn| turn.faults.is_none()).count(),
            first_day: turns.iter().filter_map(AuditedTurn::day).min(),
            last_day: turns.iter().filter_map(AuditedTurn::day).max(),
            basis: BASIS,
            by_kind: by_kind(&turns),
            by_project: largest_first(groups(&turns, project, |turn| Some(project_of(turn)))),
            by_model: largest_first(groups(&turns, project, |turn| Some(turn.model().into()))),
            by_week: groups(&turns, project, week_of),
            faults,
            skipped: skipped.into_iter().map(mask).collect(),
            searched: searched.iter().map(|path| project.masked(&path.to_string_lossy())).collect(),
        }
    }

    /// The worst faults, each from another turn. Among equally severe ones, the kinds not yet shown come first.
    pub fn worst_cases(&self, most: usize) -> Vec<&LocatedFault> {
        let (mut kinds, mut cases) = (HashMap::new(), Vec::new());
        for case in self.faults.iter().unique_by(|it| (&it.path, &it.conversation, it.turn)) {
            let earlier_of_kind: &mut usize = kinds.entry(&case.fault.kind).or_default();
            cases.push((*earlier_of_kind / CASES_OF_A_KIND, case));
            *earlier_of_kind += 1;
        }
        cases.sort_by_key(|(repetition, case)| (case.fault.severity, *repetition));
        cases.into_iter().map(|(_, case)| case).take(most).collect()
    }

    /// The groups by kind, named as people read them.
    pub fn kinds_in_words(&self) -> Vec<TurnGroup> {
        self.by_kind.iter().map(|group| TurnGroup { name: kind_in_words(&group.name), ..*group }).collect()
    }

    pub fn headline(&self) -> String {
        let AuditTally { turns, serious_turns, .. } = self.total;
        match serious_turns {
            _ if turns == 0 => "No conversation with an answer was found".into(),
            0 => format!("No serious fault was found in {}", count(turns, "turn")),
            _ => format!("{} of {} had a serious fault", thousands(serious_turns as u64), count(turns, "turn")),
        }
    }

    /// The sentences that go under the headline.
    pub fn overview(&self) -> String {
        if self.total.turns == 0 {
            let places = self.searched.join(", ");
            return format!("Council looked in {places}. To name other places, run `council audit PATH`.");
        }
        let days = self.first_day.zip(self.last_day).map(|(first, last)| match first == last {
            true => format!(" on {}", day_in_words(first)),
            false => format!(" from {} to {}", day_in_words(first), day_in_words(last)),
        });
        let mut sentences = vec![
            format!("Council read {}{}.", count(self.conversations, "conversation"), days.unwrap_or_default()),
            format!("The assistant ran or edited something in {}.", count(self.turns_with_work, "turn")),
            "A fault is serious if the hook would have sent the assistant back over it.".into(),
        ];
        if self.total.minor_turns > 0 {
            sentences.push(format!("Only minor faults were found in {}.", count(self.total.minor_turns, "turn")));
        }
        sentences.join(" ")
    }

    /// What the audit could not see, in sentences.
    pub fn limits(&self) -> Vec<String> {
        let mut limits = vec![self.basis.to_owned()];
        if self.turns_with_missing_steps > 0 {
            let turns = count(self.turns_with_missing_steps, "turn");
            limits.push(format!(
                "In {turns}, some earlier steps are missing, such as those of a sub-agent. A fault may be hidden there."
            ));
        }
        if self.turns_too_long > 0 {
            limits.push(format!("The answer was too long to be checked in {}.", count(self.turns_too_long, "turn")));
        }
        limits
    }
}

pub fn day_in_words(day: NaiveDate) -> String {
    day.format("%-d %b %Y").to_string()
}

/// The first groups, and one more for all the others together.
pub fn first_groups(groups: &[TurnGroup], noun: &str) -> Vec<TurnGroup> {
    if groups.len() <= NAMED_GROUPS + 1 {
        return groups.to_vec();
    }
    let (first, others) = groups.split_at(NAMED_GROUPS);
    let sum = |part: fn(&AuditTally) -> usize| others.iter().map(|group| part(&group.tally)).sum();
    let tally = AuditTally {
        turns: sum(|it| it.turns),
        serious_turns: sum(|it| it.serious_turns),
        minor_turns: sum(|it| it.minor_turns),
    };
    [first, &[TurnGroup { name: count(others.len(), &format!("other {noun}")), tally }]].concat()
}

/// Any turn could have a fault of any kind, so each kind's share is of all the turns.
fn by_kind(turns: &[AuditedTurn]) -> Vec<TurnGroup> {
    let kinds = turns.iter().flat_map(AuditedTurn::faults).map(|fault| fault.kind.as_str()).unique();
    let group = |kind: &str| TurnGroup { name: kind.into(), tally: AuditTally::of(turns, |fault| fault.kind == kind) };
    let mut groups: Vec<TurnGroup> = kinds.map(group).collect();
    groups.sort_by_key(|it| (Reverse((it.tally.serious_turns, it.tally.minor_turns)), it.name.clone()));
    groups
}

/// The groups in the order of their names.
fn groups(
    turns: &[AuditedTurn],
    project: &Project,
    name_of: impl Fn(&AuditedTurn) -> Option<String>,
) -> Vec<TurnGroup> {
    let members = turns.iter().filter_map(|turn| Some((name_of(turn)?, turn))).into_group_map();
    let groups = members.into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
    groups
        .map(|(name, turns)| TurnGroup { name: project.masked(&name), tally: AuditTally::of(turns, |_| true) })
        .collect()
}

fn largest_first(mut groups: Vec<TurnGroup>) -> Vec<TurnGroup> {
    groups.sort_by_key(|group| Reverse(group.tally.turns));
    groups
}

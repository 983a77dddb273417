//! Reads the transcripts on all cores, and checks each turn once however many files repeat it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::{DateTime, Local, NaiveDate};
use parking_lot::Mutex;

use super::discovery::{Found, FoundFile, Skipped};
use super::fault::faults;
use super::summary::{Audit, AuditedTurn, Conversation};
use crate::clients::Client;
use crate::config::Config;
use crate::draft::Draft;
use crate::transcript::{self, Action, Gap, Step, Transcript};
use crate::work::Work;
use crate::workspace::Project;

/// Leaves out the turns before the day `since`. `progress` is told how many of how many files have been read.
pub fn scan(found: Found, since: Option<NaiveDate>, config: Config, progress: &(dyn Fn(usize, usize) + Sync)) -> Audit {
    let Found { mut files, skipped, places } = found;
    files.retain(|file| is_recent(file.modified.map(DateTime::from), since));
    // The longest file of a conversation has the most of its history, and starting with long files keeps all cores busy.
    files.sort_by(|a, b| (Reverse(a.length), &a.path).cmp(&(Reverse(b.length), &b.path)));
    let config = Arc::new(config);
    let scanner =
        Scanner { config, projects: Mutex::default(), since, turns: Mutex::default(), skipped: Mutex::new(skipped) };
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let read_files = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (number, file) in numbers.map_while(|number| Some((number, files.get(number)?))) {
            scanner.read_file(file, number);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 0..cores.min(files.len()) {
            scope.spawn(read_files);
        }
    });
    let turns = scanner.turns.into_inner().into_values().map(|(_, turn)| turn);
    Audit::new(turns.collect(), scanner.skipped.into_inner(), &places, &Project::for_masking(scanner.config, None))
}

struct Scanner {
    config: Arc<Config>,
    /// The project of each folder in which a conversation began. It may not be read, and serves to mask secrets.
    projects: Mutex<HashMap<Option<PathBuf>, Arc<Project>>>,
    since: Option<NaiveDate>,
    /// The best copy of each turn so far, by the turn's identity.
    turns: Mutex<HashMap<u64, (CopyRank, AuditedTurn)>>,
    skipped: Mutex<Vec<Skipped>>,
}

/// Of the copies of a turn, the one with the least rank counts, so the result does not depend on the order of reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CopyRank {
    has_gap: bool,
    file_number: usize,
}

impl Scanner {
    fn read_file(&self, file: &FoundFile, file_number: usize) {
        let skip = |reason: String| self.skipped.lock().push(Skipped::new(&file.path, reason));
        let take = |id: Option<&str>, transcript: Transcript| match unusable(&transcript) {
            Some(reason) => skip(id.map_or(reason.into(), |id| format!("in {id}, {reason}"))),
            None => {
                // A last line that is cut short only means that the client was stopped while it wrote.
                if transcript.steps.iter().rev().skip(1).any(|step| step.gap() == Some(Gap::Damaged)) {
                    skip("some of its lines are damaged and were left out, so a fault may be hidden there".into());
                }
                self.check_conversation(Conversation::new(&file.path, id, &transcript), transcript, file_number);
            }
        };
        match catch_unwind(AssertUnwindSafe(|| transcript::read_conversations(&file.path, take))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => skip(error.to_string()),
            Err(_) => skip("Council failed while it checked this file; please report that".into()),
        }
    }

    fn project_in(&self, folder: Option<&Path>) -> Arc<Project> {
        let open = || Arc::new(Project::for_masking(self.config.clone(), folder));
        self.projects.lock().entry(folder.map(Into::into)).or_insert_with(open).clone()
    }

    fn check_conversation(&self, conversation: Conversation, mut transcript: Transcript, file_number: usize) {
        let project = self.project_in(conversation.folder.as_deref());
        transcript.mask(project.secrets());
        let conversation = Arc::new(conversation);
        let first_gap = transcript.steps.iter().position(|step| step.gap().is_some());
        for (work, number) in Work::of_each_turn(transcript).zip(1..) {
            let Some(answer) = work.steps().last() else { continue };
            let time = answer.started.map(DateTime::from);
            let identity = identity(&work, answer);
            let rank = CopyRank { has_gap: first_gap.is_some_and(|gap| gap < answer.index), file_number };
            if !is_recent(time, self.since) || !is_best(&self.turns.lock(), identity, rank) {
                continue;
            }
            let turn = AuditedTurn {
                conversation: conversation.clone(),
                number,
                time,
                model: answer.model.clone(),
                has_work: work.turn().iter().any(|step| step.is_command_or_edit()),
                has_gap: rank.has_gap,
                faults: Draft::new(&answer.output).ok().map(|draft| faults(draft, work, &project)),
            };
            let mut turns = self.turns.lock();
            if is_best(&turns, identity, rank) {
                turns.insert(identity, (rank, turn));
            }
        }
    }
}

/// Why nothing in the conversation can be checked.
fn unusable(transcript: &Transcript) -> Option<&'static str> {
    let has = |action: Action| transcript.steps.iter().any(|step| step.action == action);
    if transcript.client == Some(Client::Cursor) {
        return Some("Cursor does not record what its tools returned, so there is nothing to check an answer against");
    }
    (!has(Action::Answer) && has(Action::Gap(Gap::Damaged))).then_some("it is damaged, and no answer can be read")
}

/// What stays the same when a conversation is resumed or forked. Codex gives the rows that it copies new times.
fn identity(work: &Work, answer: &Step) -> u64 {
    let is_time_kept = work.client() != Some(Client::Codex) || answer.id.is_empty();
    let mut hasher = DefaultHasher::new();
    (work.client().map(Client::id), &answer.id, answer.started.filter(|_| is_time_kept), &answer.output)
        .hash(&mut hasher);
    if answer.id.is_empty() {
        // Only the turn's steps can tell it from another turn that ends with the same words.
        work.turn().iter().for_each(|step| (step.label(), &step.output).hash(&mut hasher));
    }
    hasher.finish()
}

fn is_best(turns: &HashMap<u64, (CopyRank, AuditedTurn)>, identity: u64, rank: CopyRank) -> bool {
    turns.get(&identity).is_none_or(|(best, _)| rank < *best)
}

/// What has no time may be recent.
fn is_recent(time: Option<DateTime<Local>>, since: Option<NaiveDate>) -> bool {
    time.zip(since).is_none_or(|(time, since)| time.date_naive() >= since)
}

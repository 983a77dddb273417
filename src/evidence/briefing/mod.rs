//! What a reviewer is told of the work before it asks for anything: the request, the account of the work with the
//! findings of Council's checks, the steps, the diff, and the output that the answer is likely to rest on.
//!
//! Whatever is cut or withheld is named, so that the reviewer can ask for it or knows that it cannot.

mod diffs;
mod findings;
mod functions;
mod outputs;
mod passage;
mod request;
mod steps;

pub use self::diffs::{Diff, diff_passages};
pub use self::findings::CodeFindings;
pub use self::outputs::StepText;
pub use self::passage::passage;
use self::steps::StepList;
use super::Clearance;
use super::room::{cost, fitting, shares, within};
use crate::claims::Passage;
use crate::text::file_name;
use crate::work::{Change, Work};

/// The most that each part takes of the room, in percent. The diff gets what they leave.
const REQUEST_PERCENT: usize = 28;
const FINDINGS_PERCENT: usize = 12;
const STEPS_PERCENT: usize = 22;
const KEPT_FOR_OUTPUTS_PERCENT: usize = 10;
const FUNCTIONS_PERCENT: usize = 35;
/// Outputs never take more, since the code that the answer names is of more use than a long log.
const OUTPUTS_PERCENT: usize = 30;

/// All that the reviewers with one clearance may be told. Its secrets are masked.
#[derive(Default)]
pub struct WorkBriefing {
    request: Vec<Passage>,
    findings: Vec<Passage>,
    steps: Option<StepList>,
    diffs: Vec<Diff>,
    /// The most useful come first.
    functions: Vec<Passage>,
    /// The most useful come first.
    outputs: Vec<StepText>,
}

impl WorkBriefing {
    /// It blocks, since it reads files and asks git.
    pub fn new(work: &Work, draft: &str, findings: &CodeFindings, clearance: Clearance) -> Self {
        let changes = changes_to_show(work, draft);
        Self {
            request: request::passages(work),
            findings: findings.passages(work),
            steps: work.has_transcript().then(|| StepList::new(work, clearance)),
            diffs: Diff::most_relevant_first(work, &changes, draft),
            functions: functions::changed_functions(work, &changes, draft),
            outputs: outputs::most_useful_first(work, draft, clearance),
        }
    }

    /// As much as fits, in the order of importance.
    pub fn passages(&self, max_chars: usize) -> Vec<Passage> {
        let part = |percent: usize| max_chars.saturating_mul(percent) / 100;
        let mut passages = shortened(&self.request, part(REQUEST_PERCENT));
        passages.extend(shortened(&self.findings, part(FINDINGS_PERCENT)));
        passages.extend(self.steps.as_ref().map(|steps| steps.passage(part(STEPS_PERCENT))));
        let kept = cost(&outputs::passages(&self.outputs, part(KEPT_FOR_OUTPUTS_PERCENT)));
        passages.extend(diff_passages(&self.diffs, max_chars.saturating_sub(cost(&passages) + kept)));
        let left = max_chars.saturating_sub(cost(&passages) + kept);
        passages.extend(fitting(self.functions.iter().cloned(), left.min(part(FUNCTIONS_PERCENT))));
        let left = max_chars.saturating_sub(cost(&passages));
        passages.extend(outputs::passages(&self.outputs, left.min(part(OUTPUTS_PERCENT))));
        passages
    }
}

/// This turn's changes, and those of earlier turns that the draft names. A turn with none may be summing up them all.
fn changes_to_show(work: &Work, draft: &str) -> Vec<Change> {
    let current = work.changes();
    let is_wanted = |change: &&Change| {
        let is_named = draft.contains(file_name(&change.path));
        current.is_empty() || (is_named && current.iter().all(|other| other.path != change.path))
    };
    current.iter().chain(work.conversation_changes().iter().filter(is_wanted)).cloned().collect()
}

/// The passages, with the middles of the longest left out until all fit.
fn shortened(passages: &[Passage], max_chars: usize) -> Vec<Passage> {
    let sizes: Vec<usize> = passages.iter().map(|passage| passage.text.len()).collect();
    let shorten =
        |(passage, share): (&Passage, usize)| Passage { text: within(&passage.text, share), ..passage.clone() };
    passages.iter().zip(shares(&sizes, max_chars)).map(shorten).collect()
}

//! Applies the rules to each sentence that the draft speaks in its own voice.

use super::claim::{Report, WorkClaim, WorkReports};
use super::{changes, commits, counts, limits, runs};
use crate::draft::references::find_paths;
use crate::draft::validated::Draft;
use crate::text::BlockKind;

/// A longer sentence is taken to be pasted data, and is not read.
const MAX_SENTENCE_BYTES: usize = 1_000;

impl Draft {
    /// What the draft reports of its author's work.
    pub fn work_reports(&self) -> &WorkReports {
        self.work_reports.get_or_init(|| find(self))
    }
}

fn find(draft: &Draft) -> WorkReports {
    let paths = find_paths(draft.outline());
    let mut work = WorkReports::default();
    let mut admits_failure = false;
    let prose =
        draft.sentences().iter().filter(|it| it.kind == BlockKind::Prose && it.span.len() <= MAX_SENTENCE_BYTES);
    for (sentence, phrase) in prose.map(|sentence| (sentence.span, draft.phrase(sentence))) {
        admits_failure |= runs::admits_failure(phrase);
        let paths = &paths[paths.partition_point(|path| path.span.start < sentence.start)..];
        let paths = &paths[..paths.partition_point(|path| path.span.start < sentence.end)];
        let claims = [
            runs::find(phrase),
            commits::find(phrase),
            changes::find(phrase, paths, &draft.lead_ins(sentence)),
            limits::find(phrase, paths),
            counts::find(phrase, draft.text(), paths),
        ]
        .concat();
        let reports_work = !claims.is_empty() || changes::reports_a_change(phrase);
        if !reports_work && changes::may_report_a_change(phrase) && draft.is_in_own_voice(sentence) {
            work.possible_sentences.push(sentence);
        }
        let written_names = changes::written_names(phrase);
        if (reports_work || !written_names.is_empty()) && draft.is_in_own_voice(sentence) {
            work.sentences.extend(reports_work.then_some(sentence));
            work.claims.extend(claims);
            work.written_names.extend(written_names);
        }
    }
    for WorkClaim { report, .. } in &mut work.claims {
        if let Report::Run(run) = report {
            run.admits_failure |= admits_failure;
        }
    }
    work
}

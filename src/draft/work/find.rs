//! Applies the rules to each sentence that the draft speaks in its own voice.

use super::claim::{Report, WorkClaim, WorkReports};
use super::{changes, commits, counts, limits, runs};
use crate::draft::cues::Distance;
use crate::draft::phrase::Phrase;
use crate::draft::references::PathReference;
use crate::draft::remarks::Surroundings;
use crate::draft::stance::{Referent, Stance, stance};
use crate::text::{BlockKind, Span};

/// Longer sentences are data.
const MAX_SENTENCE_BYTES: usize = 1_000;

pub fn find(around: Surroundings<'_>, paths: &[PathReference]) -> WorkReports {
    let mut work = WorkReports::default();
    let mut admits_failure = false;
    let prose = around.sentences.iter().filter(|it| it.kind == BlockKind::Prose && it.span.len() <= MAX_SENTENCE_BYTES);
    for (sentence, phrase) in prose.map(|sentence| (sentence.span, around.phrase(sentence))) {
        admits_failure |= runs::admits_failure(phrase);
        let lead_ins: Vec<&Phrase> = around.lead_ins(sentence).into_iter().map(|it| around.phrase(it)).collect();
        let paths = &paths[paths.partition_point(|path| path.span.start < sentence.start)..];
        let paths = &paths[..paths.partition_point(|path| path.span.start < sentence.end)];
        let claims = [
            runs::find(phrase),
            commits::find(phrase),
            changes::find(phrase, paths, &lead_ins),
            limits::find(phrase, paths),
            counts::find(phrase, around.outline.draft, paths),
        ]
        .concat();
        let reports_work = !claims.is_empty() || changes::reports_a_change(phrase);
        if !reports_work && changes::may_report_a_change(phrase) && is_in_own_voice(around, sentence) {
            work.possible_sentences.push(sentence);
        }
        let written_names = changes::written_names(phrase);
        if (reports_work || !written_names.is_empty()) && is_in_own_voice(around, sentence) {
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

/// False for an unticked item, a block quote, and what a lead-in makes a plan or a condition.
fn is_in_own_voice(around: Surroundings<'_>, sentence: Span) -> bool {
    let mut lead_ins = around.remarks(sentence);
    lead_ins.retain(|remark| remark.distance == Distance::LeadIn);
    !sentence.of(around.outline.draft).starts_with("[ ]")
        && stance(around, &lead_ins, sentence, Referent::WorkReport) != Stance::NotAsserted
}

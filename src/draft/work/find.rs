//! Applies the rules to each sentence that the draft speaks in its own voice.

use super::claim::{Report, WorkClaim, WorkReports};
use super::phrase::Phrase;
use super::{changes, commits, runs};
use crate::draft::assertion::Assertions;
use crate::draft::references::PathReference;
use crate::draft::sentence::Sentence;
use crate::text::{BlockKind, Span};

/// Longer sentences are data.
const MAX_SENTENCE_BYTES: usize = 1_000;
/// In a heading or a lead-in, these make what follows a plan, a condition or someone else's words.
const NOT_A_REPORT: &str = "if unless whether once when until before should would could might will must need needs \
    ensure sure verify confirm expect expected criteria requirements checklist plan todo next steps goal goals \
    proposed proposal suggested recommended recommendation option options example examples scenario scenarios flow \
    says said claims claimed template how previously definition author description";

pub fn find(draft: &str, sentences: &[Sentence], paths: &[PathReference]) -> WorkReports {
    let assertions = Assertions::of(draft);
    let mut work = WorkReports::default();
    let mut admits_failure = false;
    let prose = sentences.iter().filter(|sentence| sentence.kind == BlockKind::Prose).map(|sentence| sentence.span);
    for sentence in prose.filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES) {
        let phrase = Phrase::new(draft, sentence);
        admits_failure |= runs::admits_failure(&phrase);
        let is_unticked = sentence.of(draft).starts_with("[ ]");
        if is_unticked || phrase.has("~") || assertions.is_in_block_quote(sentence) {
            continue;
        }
        let lead_ins = lead_ins(draft, &assertions, sentence);
        if lead_ins.iter().any(|lead_in| lead_in.has(NOT_A_REPORT)) {
            continue;
        }
        let paths = &paths[paths.partition_point(|path| path.span.start < sentence.start)..];
        let paths = &paths[..paths.partition_point(|path| path.span.start < sentence.end)];
        let claims = [runs::find(&phrase), commits::find(&phrase), changes::find(&phrase, paths, &lead_ins)].concat();
        if !claims.is_empty() || changes::reports_a_change(&phrase) {
            work.sentences.push(sentence);
        }
        work.claims.extend(claims);
        work.written_names.extend(changes::written_names(&phrase));
    }
    for WorkClaim { report, .. } in &mut work.claims {
        if let Report::Run(run) = report {
            run.admits_failure |= admits_failure;
        }
    }
    work
}

/// The heading, table header and sentences with a colon that introduce this one.
fn lead_ins(draft: &str, assertions: &Assertions<'_>, sentence: Span) -> Vec<Phrase> {
    let introduces = |span: &Span| {
        let text = span.of(draft).trim_end();
        span.len() <= MAX_SENTENCE_BYTES && !text.ends_with(['.', '!'])
    };
    assertions.introductions(sentence).into_iter().filter(introduces).map(|span| Phrase::new(draft, span)).collect()
}

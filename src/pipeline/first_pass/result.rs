//! What the first pass returns.

use super::answer::ReviewerAnswer;
use crate::claims::{AnchoredVerdict, MissedResource, Passage, Waivers};
use crate::draft::Draft;
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::failure::safe_message;
use crate::text::Span;

const MAX_RESOURCES: usize = 8;

#[derive(Default)]
pub struct FirstPass {
    /// In the order of the reviewers. One that was not available has no answer.
    pub answers: Vec<ReviewerAnswer>,
    /// All that a reviewer may have quoted.
    pub quotable: Vec<Passage>,
    /// What searches found during the pass.
    pub retrieved: Vec<Passage>,
}

impl FirstPass {
    pub fn answer_of(&self, run: &ReviewerRun) -> Option<&ReviewerAnswer> {
        self.answers.iter().find(|answer| answer.reviewer == run.name)
    }

    /// `None` if the reviewer judged no part of the draft.
    pub fn assessment_by(&self, run: &ReviewerRun) -> Option<&str> {
        self.answer_of(run)?.assessment.as_deref()
    }

    pub fn anyone_answered(&self) -> bool {
        self.answers.iter().any(|answer| answer.assessment.is_some())
    }

    pub fn can_be_cross_examined(&self, run: &ReviewerRun) -> bool {
        run.can_chat() && self.assessment_by(run).is_some()
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &AnchoredVerdict> {
        self.answers.iter().flat_map(|answer| &answer.verdicts)
    }

    /// Whether a doubt could not be placed in the draft.
    pub fn has_lost_doubts(&self) -> bool {
        self.answers.iter().flat_map(|answer| &answer.dropped).any(|dropped| dropped.verdict.is_doubt())
    }

    /// The parts that no reviewer judged in full.
    pub fn incomplete_parts(&self, draft: &Draft) -> Vec<Span> {
        let is_complete = |part: &Span| self.answers.iter().any(|answer| answer.complete_parts.contains(part));
        draft.parts().iter().copied().filter(|part| !is_complete(part)).collect()
    }

    /// An empty list of claims waives the whole part, unless another reviewer has found a claim there.
    pub fn waivers(&self, draft: &Draft) -> Waivers {
        let empty_parts = self.answers.iter().flat_map(|answer| &answer.empty_parts);
        let empty_parts = empty_parts.filter(|part| !self.verdicts().any(|verdict| verdict.span.overlaps(**part)));
        let in_empty_parts = empty_parts.flat_map(|part| draft.sentences_in(*part)).map(|sentence| sentence.number);
        let named = self.answers.iter().flat_map(|answer| answer.waived.iter().copied());
        Waivers { whole: named.chain(in_empty_parts).collect(), ..Waivers::default() }
    }

    /// The first few distinct resources that the reviewers suggest.
    pub fn resources(&self) -> Vec<MissedResource> {
        let mut resources = Vec::new();
        for resource in self.answers.iter().flat_map(|answer| &answer.resources) {
            let [title, url, why] = [&resource.title, &resource.url, &resource.why].map(|field| safe_message(field));
            let is_same = |other: &MissedResource| match url.trim_end_matches('/') {
                "" => other.title.eq_ignore_ascii_case(&title),
                url => other.url.trim_end_matches('/') == url,
            };
            if resources.len() < MAX_RESOURCES && !resources.iter().any(is_same) {
                resources.push(MissedResource { title, url, why, ..MissedResource::default() });
            }
        }
        resources
    }
}

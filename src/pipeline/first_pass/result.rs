//! What the first pass returns.

use std::collections::BTreeMap;

use super::answer::FirstPassResult;
use crate::claims::{AnchoredVerdict, MissedResource, Passage, RaisedConcern, Waivers};
use crate::draft::Draft;
use crate::evidence;
use crate::pipeline::call::ReviewerRun;
use crate::pipeline::failure::{CallFailure, safe_message};
use crate::reviewers::QuestionKind;

const MAX_RESOURCES: usize = 8;

#[derive(Default)]
pub struct FirstPass {
    pub verdicts: Vec<AnchoredVerdict>,
    /// Each with its reviewer's name.
    pub concerns: Vec<(String, RaisedConcern)>,
    /// What each reviewer asked for and was sent, by its name.
    pub read: BTreeMap<String, Vec<Passage>>,
    /// All that each reviewer was sent or found by itself, by its name.
    pub shown: BTreeMap<String, Vec<Passage>>,
    /// By the name of each reviewer that judged any of the draft.
    pub assessments: BTreeMap<String, String>,
    /// Whether every part was judged in full by someone.
    pub is_complete: bool,
    pub waivers: Waivers,
    /// A doubt could not be placed in the draft.
    pub has_lost_doubts: bool,
    pub resources: Vec<MissedResource>,
    /// All that a reviewer may have quoted.
    pub quotable: Vec<Passage>,
    /// What reached a reviewer.
    pub sent: Vec<Passage>,
    /// What searches found during the pass.
    pub retrieved: Vec<Passage>,
    pub failures: Vec<CallFailure>,
}

impl FirstPass {
    /// `shown` are the passages of the prompts.
    pub fn new(
        draft: &Draft,
        answers: Vec<FirstPassResult>,
        shown: Vec<Passage>,
        searched: Vec<Passage>,
        is_complete: bool,
    ) -> Self {
        let mut first = Self { retrieved: searched, is_complete, ..Self::default() };
        let mut empty_parts = Vec::new();
        for answer in answers {
            empty_parts.extend(answer.empty_parts);
            first.waivers.whole.extend(answer.waived);
            first.has_lost_doubts |= answer.dropped.iter().any(|dropped| dropped.verdict.is_doubt());
            let failures =
                answer.errors.into_iter().map(|error| CallFailure::new(&answer.reviewer, QuestionKind::Review, error));
            first.failures.extend(failures);
            first.verdicts.extend(answer.verdicts);
            first.shown.insert(answer.reviewer.clone(), [answer.sent.as_slice(), &answer.retrieved].concat());
            first.sent.extend(answer.sent);
            first.retrieved.extend(answer.retrieved.iter().flat_map(evidence::normalize));
            first.quotable.extend(answer.retrieved);
            first.quotable.extend(answer.read.clone());
            first.read.insert(answer.reviewer.clone(), answer.read);
            first.concerns.extend(answer.concerns.into_iter().map(|concern| (answer.reviewer.clone(), concern)));
            answer.resources.into_iter().for_each(|resource| first.add_resource(resource));
            first.assessments.extend(answer.assessment.map(|assessment| (answer.reviewer, assessment)));
        }
        // An empty list of claims waives the whole part, unless another reviewer has shown it to be wrong.
        empty_parts.retain(|part| first.verdicts.iter().all(|verdict| verdict.span.overlap(*part) == 0));
        first.waivers.whole.extend(empty_parts.iter().flat_map(|part| draft.sentences_in(*part)).map(|it| it.number));
        first.quotable.extend(shown);
        first
    }

    pub fn anyone_answered(&self) -> bool {
        !self.assessments.is_empty()
    }

    /// The reviewers that judged nothing.
    pub fn failed_reviewers(&self) -> impl Iterator<Item = &str> {
        let names = self.failures.iter().map(|failure| failure.reviewer.as_str());
        names.filter(|name| !self.assessments.contains_key(*name))
    }

    pub fn can_be_cross_examined(&self, run: &ReviewerRun) -> bool {
        run.can_chat() && self.assessments.contains_key(&run.name)
    }

    fn add_resource(&mut self, resource: MissedResource) {
        let [title, url, why] = [resource.title, resource.url, resource.why].map(|field| safe_message(&field));
        let is_same = |other: &MissedResource| match url.trim_end_matches('/') {
            "" => other.title.eq_ignore_ascii_case(&title),
            url => other.url.trim_end_matches('/') == url,
        };
        if self.resources.len() < MAX_RESOURCES && !self.resources.iter().any(is_same) {
            self.resources.push(MissedResource { title, url, why, ..MissedResource::default() });
        }
    }
}

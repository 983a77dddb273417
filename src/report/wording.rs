//! The sentences that every view shares, as plain text.

use itertools::Itertools;

use crate::claims::{Basis, CheckResult, Claim, Concern, Finding, Verdict};
use crate::config::Depth;
use crate::record::{Outcome, Record, ReviewerStatus, WarningCode};
use crate::text::{self, Span, count};

const NOTHING_TO_CHECK: &str = "The checks by code found nothing to check. They need the conversation's transcript, \
    or a draft that names a file, a function, a package or a link.";
const NOTHING_TO_CHECK_IN_WORK: &str = "The assistant changed and ran nothing, and the draft names no file, function, \
    package or link that code can check.";
const DOUBT_UNPLACED: &str = "A reviewer doubts something, but Council could not tell which words it means.";
const NO_LANGUAGE_MODEL: &str =
    "No language model reviewed this draft; set GEMINI_API_KEY or COUNCIL_REVIEWERS=command:claude to add one.";

impl Record {
    pub(crate) fn claims_with(&self, verdict: Verdict) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(move |claim| claim.verdict == verdict)
    }

    /// The words that open the first line, with the verdict whose colour they take.
    ///
    /// A review by code alone is always `doubtful` for programs, because no model read the rest. People are told what it found.
    pub(crate) fn outcome_label(&self) -> (String, Verdict) {
        let has_doubt = self.claims.iter().any(|claim| claim.verdict.is_doubt());
        let is_only_by_code = self.depth == Depth::Checks && !has_doubt;
        match self.outcome {
            Outcome::Doubtful | Outcome::NotReviewed if self.concerns.iter().any(Concern::is_serious) => {
                ("Serious concern".into(), Verdict::Disputed)
            }
            Outcome::Doubtful if is_only_by_code && !self.concerns.is_empty() => {
                ("Minor concern".into(), Verdict::NeedsManualCheck)
            }
            Outcome::Doubtful if is_only_by_code && self.has_checked_anything() => {
                ("No fault found by code".into(), Verdict::Unverifiable)
            }
            Outcome::Doubtful if is_only_by_code => ("Nothing checked".into(), Verdict::Unverifiable),
            Outcome::Doubtful | Outcome::NotReviewed => (self.outcome.to_string(), Verdict::NeedsManualCheck),
            Outcome::Clean => (self.outcome.to_string(), Verdict::Verified),
            Outcome::Disputed => (self.outcome.to_string(), Verdict::Disputed),
            Outcome::NoClaims => (self.outcome.to_string(), Verdict::Unverifiable),
        }
    }

    fn has_checked_anything(&self) -> bool {
        let shows_work = self.work.as_ref().is_some_and(|work| !work.files.is_empty() || !work.runs.is_empty());
        shows_work || self.checks.iter().any(|check| check.result != CheckResult::Undecided)
    }

    /// The first line of a review in which no model was asked.
    fn headline_of_checks(&self) -> String {
        let undecided = self.checks.iter().filter(|check| check.result == CheckResult::Undecided).count();
        let label_says_it = self.concerns.len() == 1 && self.outcome_label().0.ends_with(" concern");
        let mut sentences = Vec::from_iter(self.concern_counts().filter(|_| !label_says_it));
        sentences.extend((!self.claims.is_empty()).then(|| format!("{}.", self.counts())));
        sentences.extend((undecided > 0).then(|| format!("{} could not decide.", count(undecided, "check"))));
        if self.checks.is_empty() && !self.has_checked_anything() {
            sentences.push(if self.work.is_some() { NOTHING_TO_CHECK_IN_WORK } else { NOTHING_TO_CHECK }.into());
        }
        sentences.push(match self.warning(WarningCode::BudgetSpent) {
            Some(over_budget) => format!("The rest of the draft is unchecked. {}", over_budget.message),
            None if self.has_checked_anything() => {
                "No model was asked, so only what code can check was checked.".into()
            }
            None => "No model was asked.".into(),
        });
        sentences.into_iter().chain(self.incompleteness()).join(" ")
    }

    /// `1 serious concern and 2 minor concerns.`
    fn concern_counts(&self) -> Option<String> {
        let serious = self.concerns.iter().filter(|concern| concern.is_serious()).count();
        let numbers = [(serious, "serious concern"), (self.concerns.len() - serious, "minor concern")];
        let tallies = numbers.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
        (!self.concerns.is_empty()).then(|| format!("{}.", tallies.format(" and ")))
    }

    /// What follows the outcome on the first line: the counts, who answered, what the verdicts rest on, and what was missed.
    pub(crate) fn headline(&self) -> String {
        if self.depth == Depth::Checks {
            return self.headline_of_checks();
        }
        let mut names = self.reviewers.iter().map(|reviewer| match reviewer.status {
            ReviewerStatus::Ok => reviewer.name.clone(),
            status => format!("{} {}", reviewer.name, status.in_words()),
        });
        let asked = count(self.reviewers.len(), "reviewer");
        let sentences = [
            self.concern_counts(),
            Some(format!("{}.", self.counts())),
            Some(format!("{} of {asked} answered ({}).", self.reviewers_answered(), names.join(", "))),
            self.basis_counts(),
            self.unchecked_note(),
            self.warning(WarningCode::DoubtUnplaced).map(|_| DOUBT_UNPLACED.into()),
            self.reviewers.iter().all(|reviewer| reviewer.evidence_only).then(|| NO_LANGUAGE_MODEL.into()),
            self.incompleteness(),
            self.warning(WarningCode::BudgetSpent).map(|warning| warning.message.clone()),
        ];
        sentences.into_iter().flatten().join(" ")
    }

    pub(crate) fn reviewers_answered(&self) -> usize {
        self.reviewers.iter().filter(|reviewer| reviewer.status.answered()).count()
    }

    /// The sentence that says which steps failed, if any did.
    fn incompleteness(&self) -> Option<String> {
        let failures = [
            (WarningCode::PartUnread, "some of the draft went unread"),
            (WarningCode::MembersAbsent, "members of the debate were absent"),
            (WarningCode::VotesLost, "votes were lost"),
            (WarningCode::DebateFailed, "the debate was not finished"),
            (WarningCode::SearchFailed, "a search failed"),
            (WarningCode::ProjectSearchCut, "some of the project was not searched"),
            (WarningCode::PackageUnread, "some installed packages were not read"),
            (WarningCode::CheckUnfinished, "a check did not finish"),
            (WarningCode::RulesUnusable, "`.council.toml` has a mistake"),
            (WarningCode::SourceSkipped, "a source was skipped"),
        ];
        let failed =
            failures.iter().filter(|(code, _)| self.warning(*code).is_some()).map(|(_, words)| words).join(", ");
        match self.outcome {
            Outcome::NotReviewed => None,
            _ if failed.is_empty() => self.degraded.then(|| "The review is incomplete.".into()),
            _ => Some(format!("The review is incomplete: {failed}.")),
        }
    }

    /// `4 claims: 1 disputed, 3 verified`.
    pub(crate) fn counts(&self) -> String {
        let tallies =
            tallies(self.claims.iter().map(|claim| claim.verdict), Verdict::ALL.map(|it| (it, it.in_words())));
        match self.outcome {
            Outcome::NoClaims => "No factual claims were found".into(),
            _ if tallies.is_empty() => "No claim was checked".into(),
            _ => format!("{}: {}", count(self.claims.len(), "claim"), tallies.join(", ")),
        }
    }

    /// `Verdicts: 1 from evidence, 3 from memory.` An UNVERIFIABLE claim rests on nothing.
    fn basis_counts(&self) -> Option<String> {
        let bases = self.claims.iter().filter(|claim| claim.verdict != Verdict::Unverifiable).map(|claim| claim.basis);
        let tallies = tallies(bases, [Basis::Check, Basis::Evidence, Basis::Memory].map(|it| (it, it.in_words())));
        (!tallies.is_empty()).then(|| format!("Verdicts: {}.", tallies.join(", ")))
    }

    /// Where the draft has words that nobody judged. None are listed if no reviewer answered at all.
    pub(crate) fn unchecked_spans(&self) -> Vec<Span> {
        let coverage = self.coverage.iter().filter(|_| self.reviewers_answered() > 0);
        coverage.flat_map(|it| &it.unchecked).copied().filter(|span| !span.of(&self.draft).is_empty()).collect()
    }

    /// The words that nobody judged, each stretch on one line.
    pub(crate) fn unchecked(&self) -> Vec<String> {
        self.unchecked_spans().iter().map(|span| text::one_line(span.of(&self.draft))).collect()
    }

    fn unchecked_note(&self) -> Option<String> {
        let unchecked = self.unchecked();
        let (first, rest) = unchecked.split_first()?;
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        Some(format!("Not checked: “{}”{more}.", text::cut(first.trim_end_matches('.'), 80)))
    }

    /// Which disputed claims a user who pastes the draft would still be passing on.
    pub(crate) fn uncorrected_note(&self) -> Option<String> {
        let ids: Vec<String> = self.uncorrected.iter().map(|id| format!("#{id}")).collect();
        let effect = match self.corrected_draft {
            _ if ids.is_empty() => return None,
            Some(_) if ids.len() == 1 => "the corrected draft still has it",
            Some(_) => "the corrected draft still has them",
            // Nobody expects a correction from a review in which no model was asked.
            None if self.depth == Depth::Checks => return None,
            None => "there is no corrected draft",
        };
        Some(format!("Council has no safe correction for {}, so {effect}.", text::and_list(&ids)))
    }

    /// Whether the claim is disputed by one family from memory, which is right only about half the time.
    pub(crate) fn is_lone_doubt(&self, claim: &Claim) -> bool {
        claim.verdict == Verdict::Disputed && claim.basis == Basis::Memory && self.families_behind(claim) <= 1
    }

    fn families_behind(&self, claim: &Claim) -> usize {
        let voters = claim.votes().into_iter().filter(|(_, vote)| *vote == claim.verdict);
        let family = |name: &str| self.reviewers.iter().find(|it| it.name == name).map(|it| it.family.as_str());
        voters.map(|(name, _)| family(name)).unique().count()
    }

    /// What a claim's verdict rests on, and for which versions it was verified.
    pub(crate) fn grounds(&self, claim: &Claim) -> String {
        match claim.verdict {
            Verdict::Verified if !claim.versions.is_empty() => {
                format!("for {}, {}", text::cut(&claim.versions.join(" and "), 200), self.basis(claim))
            }
            _ => self.basis(claim),
        }
    }

    fn basis(&self, claim: &Claim) -> String {
        match (claim.basis, claim.verdict, self.families_behind(claim)) {
            (Basis::Check | Basis::Evidence, ..) => claim.basis.in_words().into(),
            _ if self.is_lone_doubt(claim) => "one model's doubt, from memory: check it before you act on it".into(),
            (_, Verdict::Unverifiable, _) if claim.findings.iter().any(Finding::verifies_on_misquotation) => {
                "a reviewer verified it, but Council could not find the words that it quoted".into()
            }
            (_, Verdict::Unverifiable, _)
                if claim.final_findings().iter().any(|it| it.verdict == Verdict::Verified) =>
            {
                format!("a reviewer agreed, but quoted nothing from the {}", claim.scope.as_str())
            }
            (_, Verdict::Unverifiable, _) => "no reviewer could tell".into(),
            (_, Verdict::NeedsManualCheck, _) => "unsettled, from memory".into(),
            (.., 0 | 1) => "from one model family's memory".into(),
            (.., families) => format!("from the memory of {families} model families"),
        }
    }

    /// Which reviewers' answers came from the cache, where any did.
    pub(crate) fn reuse(&self) -> Option<String> {
        let reused = self.reviewers.iter().filter(|reviewer| reviewer.cached_calls > 0);
        let reused =
            reused.map(|it| format!("{} by {}", count(it.cached_calls as usize, "answer"), it.name)).join(", ");
        (!reused.is_empty()).then(|| format!("Reused from the cache: {reused}."))
    }

    /// How the checks by code went, where there were any.
    pub(crate) fn check_counts(&self) -> Option<String> {
        let results = [
            (CheckResult::Passed, "passed"),
            (CheckResult::Failed, "failed"),
            (CheckResult::Doubtful, "raised a doubt"),
            (CheckResult::Note, "left a note"),
            (CheckResult::Undecided, "could not decide"),
        ];
        let checks = count(self.checks.len(), "check");
        let found = self.checks.iter().map(|check| check.result);
        if let Ok(shared) = found.clone().all_equal_value() {
            return results.iter().find(|(result, _)| *result == shared).map(|(_, words)| format!("{checks} {words}."));
        }
        (!self.checks.is_empty()).then(|| format!("Of {checks}, {}.", text::and_list(&tallies(found, results))))
    }
}

/// For each of the `named` values that was found, how often it was found and then its words, such as `3 verified`.
fn tallies<T: PartialEq, const N: usize>(found: impl Iterator<Item = T> + Clone, named: [(T, &str); N]) -> Vec<String> {
    let numbers = named.into_iter().map(|(value, words)| (found.clone().filter(|it| *it == value).count(), words));
    numbers.filter(|(number, _)| *number > 0).map(|(number, words)| format!("{number} {words}")).collect()
}

impl Basis {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Check => "from a check by code",
            Self::Evidence => "from evidence",
            Self::Memory => "from memory",
        }
    }
}

impl Verdict {
    /// As it reads after a number.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Disputed => "disputed",
            Self::Unverifiable => "unverifiable",
            Self::NeedsManualCheck => "to check by hand",
        }
    }
}

impl ReviewerStatus {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Ok => "answered",
            Self::Partial => "answered in part",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
        }
    }
}

/// `840 ms` or `3.2 s`.
pub fn duration(millis: u64) -> String {
    if millis < 1000 { format!("{millis} ms") } else { format!("{:.1} s", millis as f64 / 1000.0) }
}

//! The sentences that every view shares, as plain text.

use std::collections::BTreeSet;

use crate::claims::{Basis, CheckResult, Claim, Concern, Finding, Verdict};
use crate::config::Depth;
use crate::record::{Outcome, Record, ReviewerReport, ReviewerStatus, WarningCode};
use crate::text::{self, count};

const NOTHING_TO_CHECK: &str = "The checks by code found nothing to check. They need the conversation's transcript, \
    or a draft that names a file, a function, a package or a link.";
const NOTHING_TO_CHECK_IN_WORK: &str = "The assistant changed and ran nothing, and the draft names no file, function, \
    package or link that code can check.";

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
            outcome => (outcome.to_string(), outcome.colour_verdict()),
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
        sentences.join(" ") + &self.incompleteness()
    }

    /// `1 serious concern and 2 minor concerns.`
    fn concern_counts(&self) -> Option<String> {
        let serious = self.concerns.iter().filter(|concern| concern.is_serious()).count();
        let tallies = [(serious, "serious concern"), (self.concerns.len() - serious, "minor concern")];
        let tallies: Vec<String> =
            tallies.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
        (!tallies.is_empty()).then(|| format!("{}.", tallies.join(" and ")))
    }

    /// What follows the outcome on the first line: the counts, who answered, what the verdicts rest on, and what was missed.
    pub(crate) fn headline(&self) -> String {
        if self.depth == Depth::Checks {
            return self.headline_of_checks();
        }
        let over_budget = self.warning(WarningCode::BudgetSpent).map(|warning| warning.message.as_str());
        let answered: Vec<&ReviewerReport> = self.reviewers.iter().filter(|it| it.status.answered()).collect();
        let names: Vec<String> = (self.reviewers.iter())
            .map(|reviewer| match reviewer.status {
                ReviewerStatus::Ok => reviewer.name.clone(),
                status => format!("{} {}", reviewer.name, status.in_words()),
            })
            .collect();
        let mut line = format!(
            "{}{}. {} of {} answered ({}).",
            self.concern_counts().map(|counts| counts + " ").unwrap_or_default(),
            self.counts(),
            answered.len(),
            count(self.reviewers.len(), "reviewer"),
            names.join(", ")
        );
        for sentence in [self.basis_counts(), self.unchecked_note(), self.unplaced_note()].into_iter().flatten() {
            line.push_str(&format!(" {sentence}"));
        }
        if self.reviewers.iter().all(|reviewer| reviewer.evidence_only) {
            line.push_str(" No language model reviewed this draft; set GEMINI_API_KEY or COUNCIL_REVIEWERS=command:claude to add one.");
        }
        line.push_str(&self.incompleteness());
        line.extend(over_budget.map(|why| format!(" {why}")));
        line
    }

    /// The sentence that says which steps failed, after a space; empty if none did.
    fn incompleteness(&self) -> String {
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
        let failed: Vec<&str> =
            failures.iter().filter(|(code, _)| self.warning(*code).is_some()).map(|(_, failure)| *failure).collect();
        match failed.as_slice() {
            _ if self.outcome == Outcome::NotReviewed => String::new(),
            [] if self.degraded => " The review is incomplete.".into(),
            [] => String::new(),
            failed => format!(" The review is incomplete: {}.", failed.join(", ")),
        }
    }

    /// `4 claims: 1 disputed, 3 verified`.
    pub(crate) fn counts(&self) -> String {
        let tally = |verdict: Verdict| {
            let number = self.claims_with(verdict).count();
            (number > 0).then(|| format!("{number} {}", verdict.in_words()))
        };
        let tallies: Vec<String> = Verdict::ALL.into_iter().filter_map(tally).collect();
        match self.outcome {
            Outcome::NoClaims => "No factual claims were found".into(),
            _ if tallies.is_empty() => "No claim was checked".into(),
            _ => format!("{}: {}", count(self.claims.len(), "claim"), tallies.join(", ")),
        }
    }

    /// `Verdicts: 1 from evidence, 3 from memory.` An UNVERIFIABLE claim rests on nothing.
    fn basis_counts(&self) -> Option<String> {
        let bases = [(Basis::Check, "a check by code"), (Basis::Evidence, "evidence"), (Basis::Memory, "memory")];
        let tally = |(basis, words): (Basis, &str)| {
            let number =
                self.claims.iter().filter(|it| it.basis == basis && it.verdict != Verdict::Unverifiable).count();
            (number > 0).then(|| format!("{number} from {words}"))
        };
        let tallies: Vec<String> = bases.into_iter().filter_map(tally).collect();
        (!tallies.is_empty()).then(|| format!("Verdicts: {}.", tallies.join(", ")))
    }

    /// The words that nobody judged, each stretch on one line. Where no reviewer answered, that goes without saying.
    pub(crate) fn unchecked(&self) -> Vec<String> {
        let coverage = self.coverage.as_ref().filter(|_| self.reviewers.iter().any(|it| it.status.answered()));
        coverage.iter().flat_map(|it| &it.unchecked).map(|span| text::one_line(span.of(&self.draft))).collect()
    }

    fn unchecked_note(&self) -> Option<String> {
        let unchecked = self.unchecked();
        let (first, rest) = unchecked.split_first()?;
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        Some(format!("Not checked: “{}”{more}.", text::cut(first.trim_end_matches('.'), 80)))
    }

    fn unplaced_note(&self) -> Option<String> {
        let any = self.warnings.iter().any(|warning| warning.code == WarningCode::DoubtUnplaced.as_str());
        any.then(|| "A reviewer doubts something, but Council could not tell which words it means.".into())
    }

    /// Which disputed claims a user who pastes the draft would still be passing on.
    pub(crate) fn uncorrected_note(&self) -> Option<String> {
        let ids: Vec<String> = self.uncorrected.iter().map(|id| format!("#{id}")).collect();
        let (last, others) = ids.split_last()?;
        let claims = if others.is_empty() { last.clone() } else { format!("{} and {last}", others.join(", ")) };
        let effect = match self.corrected_draft {
            Some(_) if others.is_empty() => "the corrected draft still has it",
            Some(_) => "the corrected draft still has them",
            // Nobody expects a correction from a review in which no model was asked.
            None if self.depth == Depth::Checks => return None,
            None => "there is no corrected draft",
        };
        Some(format!("Council has no safe correction for {claims}, so {effect}."))
    }

    /// Whether the claim is disputed by one family from memory, which is right only about half the time.
    pub(crate) fn is_lone_doubt(&self, claim: &Claim) -> bool {
        claim.verdict == Verdict::Disputed && claim.basis == Basis::Memory && self.families_behind(claim) <= 1
    }

    fn families_behind(&self, claim: &Claim) -> usize {
        let voters = claim.votes().into_iter().filter(|(_, vote)| *vote == claim.verdict);
        let family = |name: &str| self.reviewers.iter().find(|it| it.name == name).map(|it| it.family.as_str());
        voters.map(|(name, _)| family(name)).collect::<BTreeSet<_>>().len()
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
            (Basis::Check, ..) => "from a check by code".into(),
            (Basis::Evidence, ..) => "from evidence".into(),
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
        let reused: Vec<String> =
            reused.map(|it| format!("{} by {}", count(it.cached_calls as usize, "answer"), it.name)).collect();
        (!reused.is_empty()).then(|| format!("Reused from the cache: {}.", reused.join(", ")))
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
        let tally = |(result, word): (CheckResult, &str)| {
            let number = self.checks.iter().filter(|check| check.result == result).count();
            (number > 0).then(|| format!("{number} {word}"))
        };
        let tallies: Vec<String> = results.into_iter().filter_map(tally).collect();
        let checks = count(self.checks.len(), "check");
        let (last, others) = tallies.split_last()?;
        if others.is_empty() {
            let (_, word) = results.into_iter().find(|(result, _)| *result == self.checks[0].result)?;
            return Some(format!("{checks} {word}."));
        }
        Some(format!("Of {checks}, {} and {last}.", others.join(", ")))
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

impl Outcome {
    /// The verdict whose colour the outcome takes.
    pub(crate) fn colour_verdict(self) -> Verdict {
        match self {
            Self::Clean => Verdict::Verified,
            Self::Disputed => Verdict::Disputed,
            Self::Doubtful | Self::NotReviewed => Verdict::NeedsManualCheck,
            Self::NoClaims => Verdict::Unverifiable,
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

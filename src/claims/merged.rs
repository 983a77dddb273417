//! One claim with every reviewer's findings on it, from which its verdict is computed.

use std::cmp::Reverse;

use itertools::Itertools;

use super::align::{AnchoredVerdict, align, similarity_of};
use super::fidelity::{changes_the_facts, swaps_a_number};
use super::proof::LocatedQuote;
use super::quotation::{QuotationIndex, bears_on};
use super::{
    Basis, CheckKind, CheckResult, Claim, CodeCheck, Families, Finding, Quotation, Ruling, Scope, Verdict, Votes,
    probability,
};
use crate::text::{self, Span, contains_any};

/// What is left of a claim's probability after a check by code said no.
const AFTER_FAILED_CHECK: f64 = 0.02;

/// One claim and all that was said of it.
#[derive(Debug, Clone, Default)]
pub struct MergedClaim {
    pub id: usize,
    pub text: String,
    pub span: Span,
    /// A web search that a reviewer suggested.
    pub search: Option<String>,
    pub scope: Scope,
    /// The verdict that gave the claim its span. `None` where only a check made the claim.
    lead: Option<AnchoredVerdict>,
    /// Each finding, with its quotations where code found them and they are about the claim.
    findings: Vec<(Finding, Vec<Quotation>)>,
    /// The check that bears on the claim, with its position among the review's checks.
    check: Option<(usize, CodeCheck)>,
}

/// Groups the verdicts into claims, and adds one for each check that decides something, in the draft's order.
pub fn merge_claims(
    draft: &str,
    verdicts: Vec<AnchoredVerdict>,
    checks: &[CodeCheck],
    passages: &QuotationIndex,
) -> Vec<MergedClaim> {
    let groups = align(draft, verdicts);
    let mut claims: Vec<_> =
        groups.iter().map(|group| MergedClaim::from_verdicts(draft, group, 1, checks, passages)).collect();
    for (index, check) in checks.iter().enumerate().filter(|(_, check)| check.makes_a_claim()) {
        let is_about_it =
            |claim: &&mut MergedClaim| claim.check.is_none() && check.decides(draft, claim.span, &claim.text);
        match claims.iter_mut().filter(is_about_it).min_by_key(|claim| claim.span.len()) {
            Some(claim) => claim.check = Some((index, check.clone())),
            None => claims.push(MergedClaim::from_check(index, check)),
        }
    }
    number_in_order(&mut claims);
    claims
}

/// Adds the verdicts of the second round on sentences that were skipped, and numbers all claims again.
///
/// A verdict on a claim that is listed already becomes a finding of that claim.
pub fn add_late_claims(
    claims: &mut Vec<MergedClaim>,
    draft: &str,
    verdicts: Vec<AnchoredVerdict>,
    checks: &[CodeCheck],
    passages: &QuotationIndex,
) {
    let mut new = Vec::new();
    for verdict in verdicts {
        let alike = claims.iter_mut().filter_map(|claim| Some((claim.similarity_to(draft, &verdict)?, claim)));
        match alike.max_by_key(|(similarity, _)| *similarity) {
            Some((_, claim)) => claim.add_late_verdict(draft, &verdict, passages),
            None => new.push(verdict),
        }
    }
    claims.extend(align(draft, new).iter().map(|group| MergedClaim::from_verdicts(draft, group, 2, checks, passages)));
    number_in_order(claims);
}

fn number_in_order(claims: &mut [MergedClaim]) {
    claims.sort_by(|a, b| (a.span, &a.text).cmp(&(b.span, &b.text)));
    for (id, claim) in (1..).zip(claims) {
        claim.id = id;
    }
}

impl MergedClaim {
    fn from_verdicts(
        draft: &str,
        group: &[AnchoredVerdict],
        round: u8,
        checks: &[CodeCheck],
        passages: &QuotationIndex,
    ) -> Self {
        // The span is the widest that someone corrected, so that every correction can be put in its place.
        let lead = group.iter().min_by_key(|it| {
            let is_corrected = it.given.correction.is_some() && it.given.verdict != Verdict::Verified;
            (Reverse(if is_corrected { it.span.len() } else { 0 }), !it.is_faithful, it.span.len())
        });
        let Some(lead) = lead else { return Self::default() };
        let restated = std::iter::once(lead).chain(group).find(|it| it.is_faithful);
        let mut claim = Self {
            text: text::one_line(restated.map_or(&lead.given.quote, |it| &it.given.claim)),
            span: lead.span,
            lead: Some(lead.clone()),
            search: group.iter().find_map(|it| it.given.search.clone()),
            ..Self::default()
        };
        // A reviewer may take the project for a public one that it remembers. Code knows which names are the project's.
        let by_code = checks.iter().filter_map(|check| check.scope().filter(|_| claim.holds_target_of(check, draft)));
        let words = claim.span.of(draft);
        let is_unscoped = group.iter().all(|it| !it.given.has_scope && it.given.scope == Scope::World);
        let by_name = (is_unscoped && passages.project_has_a_name_in(words)).then_some(Scope::Project);
        let by_words = Scope::stated_in(words).or_else(|| Scope::stated_in(&claim.text));
        let by_reviewers = group.iter().map(|it| it.given.scope);
        claim.scope = Scope::prevailing(&Vec::from_iter(by_reviewers.chain(by_code).chain(by_name).chain(by_words)));
        for verdict in group {
            claim.add_verdict(draft, verdict, round, passages);
        }
        claim
    }

    fn similarity_to(&self, draft: &str, verdict: &AnchoredVerdict) -> Option<usize> {
        match (&self.lead, &self.check) {
            (Some(lead), _) => similarity_of(draft, lead, verdict),
            (None, Some((_, check))) => check.decides(draft, verdict.span, verdict.text()).then_some(0),
            (None, None) => None,
        }
    }

    /// Of a reviewer's two verdicts in one round, a doubt is the one that is kept.
    fn add_late_verdict(&mut self, draft: &str, verdict: &AnchoredVerdict, passages: &QuotationIndex) {
        let is_own = |finding: &Finding| finding.round == 2 && finding.reviewer == verdict.reviewer;
        self.findings.retain(|(it, _)| !is_own(it) || it.verdict.is_doubt() || !verdict.given.verdict.is_doubt());
        if !self.findings().any(is_own) {
            self.add_verdict(draft, verdict, 2, passages);
        }
    }

    fn add_verdict(&mut self, draft: &str, verdict: &AnchoredVerdict, round: u8, passages: &QuotationIndex) {
        let AnchoredVerdict { reviewer, span, given, .. } = verdict;
        let finding = Finding {
            reviewer: reviewer.clone(),
            round,
            verdict: given.verdict,
            reason: given.reason.clone(),
            correction: given.correction.as_ref().and_then(|it| self.for_whole_span(draft, *span, it)),
            settles: Some(!given.evidence_is_indirect),
            ..Finding::default()
        };
        // A reviewer that was shown no passage can only have meant the field as a reason.
        let quotations = if passages.is_empty() { Vec::new() } else { given.quotations() };
        self.add(draft, finding, &quotations, passages);
    }

    fn holds_target_of(&self, check: &CodeCheck, draft: &str) -> bool {
        let names_it = |words: &str| text::find_name(words, &check.target).next().is_some();
        // The target of a check of work is a common word, such as `tests`.
        let is_name = check.scope() != Some(Scope::Work);
        self.span.overlaps(check.span) || (is_name && (names_it(&self.text) || names_it(self.span.of(draft))))
    }

    /// A correction of `span`, with the rest of the claim's words around it.
    fn for_whole_span(&self, draft: &str, span: Span, correction: &str) -> Option<String> {
        let before = Span { start: self.span.start, end: span.start }.of(draft);
        let after = Span { start: span.end, end: self.span.end }.of(draft);
        if correction.is_empty() {
            return (span == self.span).then(String::new);
        }
        let before = if correction.starts_with(before) { "" } else { before };
        let after = if correction.trim_end_matches('.').ends_with(after.trim_end_matches('.')) { "" } else { after };
        Some(format!("{before}{correction}{after}"))
    }

    fn from_check(index: usize, check: &CodeCheck) -> Self {
        let exists = || match check.kind {
            CheckKind::Api => format!("The installed package has {}.", check.target),
            kind => format!("The {} {} exists as cited.", kind.noun(), check.target),
        };
        let (text, scope) = (check.claim.clone().unwrap_or_else(exists), check.scope().unwrap_or_default());
        Self { text, span: check.span, scope, check: Some((index, check.clone())), ..Self::default() }
    }

    /// Adds a reviewer's ruling. Only its first on this claim counts.
    pub fn add_ruling(&mut self, draft: &str, reviewer: &str, ruling: Ruling, passages: &QuotationIndex) {
        if self.findings().any(|finding| finding.round == 2 && finding.reviewer == reviewer) {
            return;
        }
        let Ruling { finding, quotations, .. } = ruling;
        // A reviewer that keeps its verdict need not write its correction out again.
        let first = self.findings().find(|first| first.reviewer == reviewer && first.verdict == finding.verdict);
        let correction = finding.correction.or_else(|| first?.correction.clone());
        self.add(draft, Finding { reviewer: reviewer.into(), correction, ..finding }, &quotations, passages);
    }

    /// Looks the quotations up, and adds the finding. `finding.settles` is what the reviewer said, and it stays true
    /// only if a quotation is found and is about the claim.
    fn add(&mut self, draft: &str, mut finding: Finding, quotations: &[String], passages: &QuotationIndex) {
        let words = self.span.of(draft);
        // A reviewer that corrects what it verifies has not verified the draft's words.
        let is_corrected =
            |correction: &String| changes_the_facts(correction, words, &format!("{words} {}", self.text));
        if finding.verdict == Verdict::Verified && finding.correction.as_ref().is_some_and(is_corrected) {
            finding.verdict = Verdict::NeedsManualCheck;
        }
        finding.correction.take_if(|correction| {
            finding.verdict == Verdict::Verified || correction.trim_end_matches('.') == words.trim_end_matches('.')
        });
        finding.quote = (!quotations.is_empty()).then(|| quotations.join(Finding::BETWEEN_QUOTATIONS));
        let located = passages.locate_all(quotations, draft);
        let is_located = located.is_some();
        let mut proof = located.unwrap_or_default();
        proof.retain(|it| !it.is_own_account && (!it.is_own_comment || self.is_about_comments()));
        if finding.verdict == Verdict::Verified {
            proof.retain(|it| it.own_document.as_deref().is_none_or(|path| self.is_about_document(path, words)));
        }
        // The assistant's own words are neither evidence nor a misquotation.
        let has_only_own_words = is_located && proof.is_empty();
        finding.quote_located = (finding.quote.is_some() && !has_only_own_words).then_some(is_located);

        let is_relevant = proof.iter().any(|found| self.is_subject_of(found, words, &finding));
        let has_other_number = !proof.is_empty() && proof.iter().all(|it| swaps_a_number(&it.quotation.quote, words));
        let settles = finding.settles == Some(true) && !(finding.verdict == Verdict::Verified && has_other_number);
        finding.settles = is_located.then_some(is_relevant && settles);
        let evidence = proof.into_iter().filter(|_| is_relevant).map(|found| found.quotation).collect();
        self.findings.push((finding, evidence));
        self.findings.sort_by(|(a, _), (b, _)| (a.round, &a.reviewer).cmp(&(b.round, &b.reviewer)));
    }

    fn is_about_comments(&self) -> bool {
        contains_any(&self.text.to_lowercase(), &["comment", "docstring", "document", "jsdoc", "todo"])
    }

    /// Whether the claim, whose words in the draft are `words`, is about what the document at this path says.
    fn is_about_document(&self, path: &str, words: &str) -> bool {
        let claim = format!("{} {words}", self.text).to_lowercase();
        let name = text::file_name(path).split('.').next().unwrap_or(path).to_lowercase();
        contains_any(&claim, &[&name, "docs", "document", "section", "guide", "explain", "describe", "mention"])
    }

    /// Whether the quotation says anything about this claim, whose words in the draft are `words`.
    fn is_subject_of(&self, found: &LocatedQuote, words: &str, finding: &Finding) -> bool {
        let quote = &found.quotation.quote;
        let subject = format!("{} {words} {}", self.text, finding.correction.as_deref().unwrap_or_default());
        if self.scope == Scope::World {
            return bears_on(quote, &subject);
        }
        // A line of code seldom has the words that describe it. The reason then has to make the connection.
        let subject = format!("{subject} {}", finding.reason);
        let shares_a_term = text::shared_terms(&text::terms(quote), &text::terms(&subject)) > 0;
        let shows_absence = found.is_from_list && finding.verdict.is_doubt();
        let changes_named_file =
            found.quotation.source.strip_prefix("diff ").is_some_and(|path| subject.contains(path));
        shares_a_term || shows_absence || changes_named_file || bears_on(quote, &subject)
    }

    /// The located quotations that are about the claim, except those of these reviewers.
    pub fn quotations_without(&self, reviewers: &[&str]) -> Vec<&Quotation> {
        let others = self.findings.iter().filter(|(finding, _)| !reviewers.contains(&finding.reviewer.as_str()));
        others.flat_map(|(_, quotations)| quotations).collect()
    }

    pub fn has_finding_by(&self, reviewers: &[&str]) -> bool {
        self.findings().any(|finding| reviewers.contains(&finding.reviewer.as_str()))
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().map(|(finding, _)| finding)
    }

    /// Whether some reviewer has a quotation that settles the claim.
    pub fn is_proved(&self) -> bool {
        self.findings().any(Finding::is_proved)
    }

    /// A check by code has decided the claim, and asking the reviewers again could not change that.
    pub fn is_settled(&self) -> bool {
        self.check.as_ref().is_some_and(|(_, check)| match check.result {
            CheckResult::Doubtful => self.findings.is_empty(),
            CheckResult::Passed => self.findings().all(|finding| finding.verdict != Verdict::Disputed),
            _ => true,
        })
    }

    /// Whether a reviewer did not verify the claim or misquoted a passage, or the claim needs proof and has none.
    pub fn is_contested(&self) -> bool {
        let is_in_doubt = |it: &Finding| it.verdict != Verdict::Verified || it.quote_located == Some(false);
        (self.scope.is_private() && !self.is_proved()) || self.findings().any(is_in_doubt)
    }

    /// The claim with its verdict on the findings so far.
    pub fn decide(&self, families: &Families) -> Claim {
        let Self { id, span, scope, .. } = *self;
        let findings = self.findings().cloned().collect();
        let mut claim = Claim { id, text: self.text.clone(), span, scope, findings, ..Claim::default() };
        let votes = Votes::by_family(claim.votes(), families);
        let counted = claim.final_findings();
        let correction = best_correction(&counted);
        let quoted: Vec<(&Finding, &Quotation)> = (self.findings.iter())
            .filter(|(finding, _)| counted.contains(&finding) && finding.verdict != Verdict::Unverifiable)
            .flat_map(|(finding, quotations)| quotations.iter().map(move |quotation| (finding, quotation)))
            .collect();
        let proved: Vec<Verdict> = quoted.iter().filter(|(it, _)| it.is_proved()).map(|(it, _)| it.verdict).collect();

        claim.verdict = match votes.verdict() {
            Verdict::Verified if proved.contains(&Verdict::Disputed) => Verdict::NeedsManualCheck,
            Verdict::Disputed if proved.contains(&Verdict::Verified) => Verdict::NeedsManualCheck,
            verdict => verdict,
        };
        if proved.contains(&claim.verdict) || (claim.verdict == Verdict::NeedsManualCheck && !proved.is_empty()) {
            claim.basis = Basis::Evidence;
        }
        claim.probability = probability(votes, claim.verdict, claim.basis);
        claim.evidence = quoted.into_iter().map(|(_, quotation)| quotation.clone()).unique().collect();
        if let Some((index, check)) = &self.check {
            claim.check_index = Some(*index);
            apply_check(&mut claim, check, families);
        }
        claim.correction = correction.filter(|_| claim.verdict != Verdict::Verified);
        claim.probability = claim.probability.map(|exact| (exact * 1000.0).round() / 1000.0);
        claim
    }
}

fn apply_check(claim: &mut Claim, check: &CodeCheck, families: &Families) {
    claim.check = Some(check.detail.clone());
    match check.result {
        CheckResult::Failed => {
            (claim.verdict, claim.basis) = (Verdict::Disputed, Basis::Check);
            claim.probability = claim.probability.map(|_| AFTER_FAILED_CHECK);
        }
        CheckResult::Passed => apply_passed_check(claim, families),
        _ if claim.verdict == Verdict::Disputed => {}
        _ => (claim.verdict, claim.basis) = (Verdict::NeedsManualCheck, Basis::Check),
    }
}

/// A passed check outweighs memory, but not a located quotation. A reviewer may have seen more than the check did,
/// such as a test that was weakened.
fn apply_passed_check(claim: &mut Claim, families: &Families) {
    let counted = claim.final_findings();
    let is_located_dispute = |it: &Finding| it.verdict == Verdict::Disputed && it.quote_located == Some(true);
    let is_proved_doubt = |it: &Finding| it.verdict.is_doubt() && it.is_proved();
    if !counted.iter().any(|it| is_located_dispute(it) || is_proved_doubt(it)) {
        (claim.verdict, claim.basis) = (Verdict::Verified, Basis::Check);
        claim.probability = Some(1.0 - AFTER_FAILED_CHECK);
        return;
    }
    let votes = Votes::by_family(counted.iter().map(|it| (it.reviewer.as_str(), it.verdict)), families);
    let located = counted.iter().filter(|it| is_located_dispute(it));
    let is_strong = located.clone().any(|it| it.is_proved())
        || Votes::by_family(located.map(|it| (it.reviewer.as_str(), it.verdict)), families).disputed > 1.0;
    let is_disputed = votes.verdict() == Verdict::Disputed && is_strong;
    claim.verdict = if is_disputed { Verdict::Disputed } else { Verdict::NeedsManualCheck };
    claim.basis = Basis::Evidence;
    claim.probability = probability(votes, claim.verdict, claim.basis);
}

/// Prefers the correction of a reviewer that disputes, then one that a quotation proves, then the most common one.
fn best_correction(counted: &[&Finding]) -> Option<String> {
    let supporters = |finding: &Finding| counted.iter().filter(|other| other.correction == finding.correction).count();
    let best = counted.iter().filter(|finding| finding.correction.is_some()).min_by_key(|finding| {
        Reverse((finding.verdict == Verdict::Disputed, finding.is_proved(), supporters(finding), finding.round))
    });
    best?.correction.clone()
}

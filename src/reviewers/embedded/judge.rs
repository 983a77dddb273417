//! Turns the model's scores for a sentence into a verdict.

use super::classifier::EntailmentScores;
use super::figures::{self, FigureSwap};
use super::shortlist::Candidate;
use crate::claims::{ClaimVerdict, Origin, Passage, Verdict};
use crate::text::markdown;

// The model sees a contradiction between any two unrelated facts about one subject. So the less of the claim a window
// covers, the surer the model must be. The thresholds were chosen on benches/claims/tuning.jsonl.
const ENTAILED: [Threshold; 1] = [Threshold { score: 0.8, coverage: 0.0 }];
const CONTRADICTED: [Threshold; 2] =
    [Threshold { score: 0.97, coverage: ON_TOPIC }, Threshold { score: 0.995, coverage: 0.33 }];
const PERHAPS_ENTAILED: [Threshold; 1] = [Threshold { score: 0.3, coverage: 0.0 }];
const PERHAPS_CONTRADICTED: [Threshold; 1] = [Threshold { score: 0.8, coverage: ON_TOPIC }];
const ON_TOPIC: f32 = 0.5;
/// A window with this share of the claim's terms needs no confirmation; otherwise the rest are scored too.
const SUFFICIENT_COVERAGE: f32 = 0.6;

/// The model would not read the end of a longer sentence.
const MAX_CLAIM_BYTES: usize = 600;

/// The least that the model's score and the window's coverage must both be.
struct Threshold {
    score: f32,
    coverage: f32,
}

/// One sentence of the draft, and the model's scores for it so far.
pub struct SentenceCheck {
    quote: String,
    claim: String,
    pairs: Vec<PremisePair>,
}

/// A window and a claim, which the model scores together.
struct PremisePair {
    candidate: Candidate,
    premise: String,
    hypothesis: String,
    /// This is set if the hypothesis is the claim with the window's figure in place of its own.
    swap: Option<FigureSwap>,
    /// A name from the claim's code spans that the premise lacks. The model takes `no-store` for `no-cache`.
    missing_name: Option<String>,
    scores: Option<EntailmentScores>,
}

impl PremisePair {
    fn meets(&self, thresholds: &[Threshold], score: fn(EntailmentScores) -> f32) -> bool {
        let score = self.scores.map_or(0.0, score);
        thresholds.iter().any(|threshold| score >= threshold.score && self.candidate.coverage >= threshold.coverage)
    }

    fn is_entailed(&self) -> bool {
        self.meets(&ENTAILED, |scores| if scores.is_truncated() { 0.0 } else { scores.entailment })
            && self.missing_name.is_none()
            && figures::unsupported(&self.hypothesis, &self.premise).is_none()
    }
}

impl SentenceCheck {
    /// `quote` is the draft's own words, and `claim` the same as plain text.
    pub fn new(quote: &str, claim: String, candidates: Vec<Candidate>) -> Self {
        let candidates = if claim.len() > MAX_CLAIM_BYTES { Vec::new() } else { candidates };
        let names = code_names(quote);
        let pair = |candidate: &Candidate, hypothesis, swap| {
            let premise = candidate.window.premise();
            let missing_name = names.iter().find(|name| !premise.to_lowercase().contains(*name)).cloned();
            PremisePair { candidate: candidate.clone(), premise, hypothesis, swap, missing_name, scores: None }
        };
        let mut pairs: Vec<_> = candidates.iter().map(|candidate| pair(candidate, claim.clone(), None)).collect();
        for candidate in candidates.iter().filter(|candidate| candidate.coverage >= ON_TOPIC) {
            if let Some(swap) = FigureSwap::between(&claim, &candidate.window.words)
                && let Some(amended) = swap.apply(&claim)
                && pairs.iter().all(|earlier| earlier.hypothesis != amended)
            {
                pairs.push(pair(candidate, amended, Some(swap)));
            }
        }
        Self { quote: quote.into(), claim, pairs }
    }

    pub fn has_evidence(&self) -> bool {
        !self.pairs.is_empty()
    }

    /// The pairs to score next; none once the verdict is known. Most true sentences need only the best window.
    pub fn pending_pairs(&self) -> Vec<(&str, &str)> {
        let open = match self.pairs.first() {
            Some(best) if best.scores.is_none() => &self.pairs[..1],
            Some(best) if !best.is_entailed() || best.candidate.coverage < SUFFICIENT_COVERAGE => &self.pairs[1..],
            _ => &[],
        };
        let unread = open.iter().filter(|pair| pair.scores.is_none());
        unread.map(|pair| (pair.premise.as_str(), pair.hypothesis.as_str())).collect()
    }

    /// Takes the scores for [`SentenceCheck::pending_pairs`], as far as there are any.
    pub fn record_scores(&mut self, scores: &mut impl Iterator<Item = EntailmentScores>) {
        let asked = self.pending_pairs().len();
        for pair in self.pairs.iter_mut().filter(|pair| pair.scores.is_none()).take(asked) {
            pair.scores = scores.next();
            tracing::trace!(pair.premise, pair.hypothesis, pair.candidate.coverage, ?pair.scores);
        }
    }

    /// The verdict, and the passage that it rests on.
    pub fn to_verdict(&self, is_english: bool) -> (ClaimVerdict, Option<&Passage>) {
        let Some((mut verdict, mut reason, pair)) = self.decide() else {
            let reason = match self.claim.len() {
                ..=MAX_CLAIM_BYTES => "No passage that was read settles this.",
                _ => "The sentence is too long for this reviewer.",
            };
            return (ClaimVerdict::new(&self.quote, Verdict::Unverifiable, reason), None);
        };
        let Candidate { window, passage, .. } = &pair.candidate;
        if verdict == Verdict::Disputed && passage.origin > Origin::Project {
            verdict = Verdict::NeedsManualCheck;
            reason += " It is from the web, where this reviewer is often wrong.";
        } else if verdict == Verdict::Disputed && !is_english {
            verdict = Verdict::NeedsManualCheck;
            reason += " This reviewer was trained on English only.";
        }
        let swap = pair.swap.as_ref().filter(|_| verdict == Verdict::Disputed);
        let given = ClaimVerdict {
            claim: self.claim.clone(),
            correction: swap.and_then(|swap| swap.apply(&self.quote)),
            evidence: Some(window.quote.clone()),
            ..ClaimVerdict::new(&self.quote, verdict, reason)
        };
        (given, Some(passage))
    }

    fn decide(&self) -> Option<(Verdict, String, &PremisePair)> {
        let direct = || self.pairs.iter().filter(|pair| pair.swap.is_none());
        let against = direct().find(|pair| pair.meets(&CONTRADICTED, |scores| scores.contradiction));
        let perhaps_against = direct().find(|pair| pair.meets(&PERHAPS_CONTRADICTED, |scores| scores.contradiction));
        if let Some(support) = direct().find(|pair| pair.is_entailed()) {
            let is_as_close =
                |it: &&PremisePair| it.missing_name.is_none() && it.candidate.coverage >= support.candidate.coverage;
            return Some(match against.filter(is_as_close) {
                Some(against) => {
                    let reason = "One passage supports this, but another contradicts it.";
                    (Verdict::NeedsManualCheck, reason.into(), against)
                }
                None => (Verdict::Verified, "The passage supports this.".into(), support),
            });
        }
        let mut amended =
            self.pairs.iter().filter(|it| it.is_entailed()).filter_map(|it| Some((it, it.swap.as_ref()?)));
        // Where two figures would each make the claim true, neither is offered as its correction.
        if let (Some((pair, swap)), None) = (amended.next(), amended.next()) {
            let (claim, evidence) = (&self.claim, &pair.candidate.window.words);
            let is_elsewhere = direct().any(|other| figures::unsupported(&swap.claimed, &other.premise).is_none());
            let is_plain = !is_elsewhere && !figures::may_agree(claim, evidence);
            let is_certain = (perhaps_against.is_some() || is_plain) && !swap.stays_within(claim, evidence);
            let verdict = if is_certain { Verdict::Disputed } else { Verdict::NeedsManualCheck };
            let reason = format!("The passage has {} where the draft has {}.", swap.found, swap.claimed);
            return Some((verdict, reason, pair));
        }
        if let Some(against) = against {
            return Some((Verdict::Disputed, "The passage contradicts this.".into(), against));
        }
        if let Some(doubt) = perhaps_against {
            return Some((Verdict::NeedsManualCheck, "The passage may contradict this.".into(), doubt));
        }
        let nearest = direct().find(|pair| pair.meets(&PERHAPS_ENTAILED, |scores| scores.entailment))?;
        let reason = match figures::unsupported(&self.claim, &nearest.premise).or(nearest.missing_name.as_deref()) {
            Some(missing) => format!("The passage comes close, but “{missing}” is not in it."),
            None => "The passage comes close, but may not say all of this.".into(),
        };
        Some((Verdict::NeedsManualCheck, reason, nearest))
    }
}

/// The names in a text's code spans, in lower case: `no-cache`, and both halves of `Rng::new()`.
fn code_names(quote: &str) -> Vec<String> {
    let quote = quote.trim();
    let spans = markdown::code_spans(quote).into_iter().map(|span| span.of(quote));
    let names = spans.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
    names.filter(|name| name.contains(char::is_alphabetic)).map(|name| name.trim_matches('-').to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::shortlist::shortlist;
    use super::super::windows::windows;
    use super::*;
    use crate::claims::Verdict::{Disputed, NeedsManualCheck, Unverifiable, Verified};

    const ENTAILS: (f32, f32) = (0.99, 0.0);
    const CONTRADICTS: (f32, f32) = (0.0, 0.99);
    const NEUTRAL: (f32, f32) = (0.0, 0.0);

    /// The model gives `scores` for the claim as it stands, and agrees with any amended claim.
    fn scored(claim: &str, passage: &str, origin: Origin, scores: (f32, f32)) -> SentenceCheck {
        let passage = Passage::new("a.md", passage, origin);
        let cut = windows(&passage).into_iter().map(|window| (window, &passage)).collect();
        let mut check = SentenceCheck::new(claim, claim.into(), shortlist(claim, cut));
        while !check.pending_pairs().is_empty() {
            let score = |(_, hypothesis): (&str, &str)| {
                let (entailment, contradiction) = if hypothesis == claim { scores } else { ENTAILS };
                EntailmentScores { entailment, contradiction, tokens: 20 }
            };
            let scores: Vec<_> = check.pending_pairs().into_iter().map(score).collect();
            check.record_scores(&mut scores.into_iter());
        }
        check
    }

    #[test]
    fn code_overrides_the_model_on_figures_names_and_topic() {
        let passage = "The cache holds 512 entries.";
        for (claim, scores, verdict, correction) in [
            ("The cache holds 512 entries.", ENTAILS, Verified, None),
            ("The cache holds 521 entries.", ENTAILS, Disputed, Some("The cache holds 512 entries.")),
            ("The cache holds over 500 entries.", ENTAILS, NeedsManualCheck, None),
            ("The cache holds over 900 entries.", CONTRADICTS, Disputed, Some("The cache holds over 512 entries.")),
            ("The `cache` holds 512 entries.", ENTAILS, Verified, None),
            ("The `disk-cache` holds entries.", ENTAILS, NeedsManualCheck, None),
            ("The cache holds no entries.", CONTRADICTS, Disputed, None),
            ("The cache was designed in Norway by students.", CONTRADICTS, Unverifiable, None),
            ("The cache holds entries in order.", NEUTRAL, Unverifiable, None),
        ] {
            let (given, _) = scored(claim, passage, Origin::Given, scores).to_verdict(true);
            assert_eq!((given.verdict, given.correction.as_deref()), (verdict, correction), "{claim}");
            assert_eq!(given.evidence.as_deref(), (verdict != Unverifiable).then_some(passage));
        }
    }

    #[test]
    fn a_version_above_the_lowest_is_never_disputed() {
        for (claim, verdict) in [
            ("It runs on Python 3.11.", NeedsManualCheck),
            ("It runs on Python 3.7.", Disputed),
            ("It runs on Python 3.11 or later.", Disputed),
        ] {
            let check = scored(claim, "It runs on Python 3.9 or later.", Origin::Given, CONTRADICTS);
            assert_eq!(check.to_verdict(true).0.verdict, verdict, "{claim}");
        }
    }

    #[test]
    fn a_sentence_too_long_to_read_is_not_judged() {
        let check =
            scored(&"the cache holds entries and ".repeat(30), "The cache holds entries.", Origin::Given, CONTRADICTS);
        assert_eq!(check.to_verdict(true).0.verdict, Unverifiable);
    }

    #[test]
    fn it_disputes_only_english_on_the_users_own_sources() {
        for (origin, is_english, verdict) in [
            (Origin::Project, true, Disputed),
            (Origin::Linked, true, NeedsManualCheck),
            (Origin::Search, true, NeedsManualCheck),
            (Origin::Given, false, NeedsManualCheck),
        ] {
            let check = scored("The cache is shared.", "The cache is not shared.", origin, CONTRADICTS);
            assert_eq!(check.to_verdict(is_english).0.verdict, verdict, "{origin:?}");
        }
    }
}

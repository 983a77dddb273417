//! Turns the model's scores for a sentence into a verdict.

use super::classifier::Scores;
use super::figures::{self, Swap};
use super::prose::code_names;
use super::shortlist::Candidate;
use crate::claims::{Judgement, Origin, Passage, Verdict};

// The model sees a contradiction between any two unrelated facts about one subject. So the less of the claim a window
// covers, the surer the model must be. The bars were chosen on benches/claims/tuning.jsonl.
const ENTAILED: [Bar; 1] = [Bar { score: 0.8, coverage: 0.0 }];
const CONTRADICTED: [Bar; 2] = [Bar { score: 0.97, coverage: ON_TOPIC }, Bar { score: 0.995, coverage: 0.33 }];
const PERHAPS_ENTAILED: [Bar; 1] = [Bar { score: 0.3, coverage: 0.0 }];
const PERHAPS_CONTRADICTED: [Bar; 1] = [Bar { score: 0.8, coverage: ON_TOPIC }];
const ON_TOPIC: f32 = 0.5;
/// A window with this share of the claim's terms is taken at its word; otherwise the rest are read too.
const CLOSE: f32 = 0.6;

/// In bytes. The end of a longer sentence would go unread.
const LONGEST_CLAIM: usize = 600;

/// The least that the model's score and the window's coverage must both be.
struct Bar {
    score: f32,
    coverage: f32,
}

/// One sentence of the draft, and what the model has said of it so far.
pub struct Case {
    quote: String,
    claim: String,
    readings: Vec<Reading>,
}

/// One pair for the model.
struct Reading {
    candidate: Candidate,
    premise: String,
    hypothesis: String,
    /// Set where the hypothesis is the claim with the window's figure in place of its own.
    swap: Option<Swap>,
    /// A name from the claim's code spans that the premise lacks. The model takes `no-store` for `no-cache`.
    lacks: Option<String>,
    scores: Option<Scores>,
}

impl Reading {
    fn clears(&self, bars: &[Bar], score: fn(Scores) -> f32) -> bool {
        let score = self.scores.map_or(0.0, score);
        bars.iter().any(|bar| score >= bar.score && self.candidate.coverage >= bar.coverage)
    }

    fn proves(&self) -> bool {
        self.clears(&ENTAILED, |scores| if scores.is_cut() { 0.0 } else { scores.entailment })
            && self.lacks.is_none()
            && figures::unsupported(&self.hypothesis, &self.premise).is_none()
    }

    fn contradicts(&self) -> bool {
        self.clears(&CONTRADICTED, |scores| scores.contradiction)
    }
}

impl Case {
    /// `quote` is the draft's own words, and `claim` the same without marks.
    pub fn new(quote: &str, claim: String, candidates: Vec<Candidate>) -> Self {
        let candidates = if claim.len() > LONGEST_CLAIM { Vec::new() } else { candidates };
        let names = code_names(quote);
        let reading = |candidate: &Candidate, hypothesis, swap| {
            let premise = candidate.window.premise();
            let lacks = names.iter().find(|name| !premise.to_lowercase().contains(*name)).cloned();
            Reading { candidate: candidate.clone(), premise, hypothesis, swap, lacks, scores: None }
        };
        let mut readings: Vec<_> = candidates.iter().map(|candidate| reading(candidate, claim.clone(), None)).collect();
        for candidate in candidates.iter().filter(|candidate| candidate.coverage >= ON_TOPIC) {
            if let Some(swap) = Swap::between(&claim, &candidate.window.words)
                && let Some(amended) = swap.apply(&claim)
                && readings.iter().all(|earlier| earlier.hypothesis != amended)
            {
                readings.push(reading(candidate, amended, Some(swap)));
            }
        }
        Self { quote: quote.into(), claim, readings }
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.readings.iter().map(|reading| &reading.candidate.passage)
    }

    /// The pairs to score next; none once the verdict is known. Most true sentences need only the best window.
    pub fn questions(&self) -> Vec<(&str, &str)> {
        let open = match self.readings.first() {
            Some(best) if best.scores.is_none() => &self.readings[..1],
            Some(best) if !best.proves() || best.candidate.coverage < CLOSE => &self.readings[1..],
            _ => &[],
        };
        let unread = open.iter().filter(|reading| reading.scores.is_none());
        unread.map(|reading| (reading.premise.as_str(), reading.hypothesis.as_str())).collect()
    }

    /// Takes the scores for [`Case::questions`], as far as there are any.
    pub fn answer(&mut self, scores: &mut impl Iterator<Item = Scores>) {
        let asked = self.questions().len();
        for reading in self.readings.iter_mut().filter(|reading| reading.scores.is_none()).take(asked) {
            reading.scores = scores.next();
            tracing::trace!(reading.premise, reading.hypothesis, reading.candidate.coverage, ?reading.scores);
        }
    }

    /// The verdict, and the passage that it rests on.
    pub fn judgement(&self, is_english: bool) -> (Judgement, Option<&Passage>) {
        let Some((mut verdict, mut reason, reading)) = self.finding() else {
            let reason = match self.claim.len() {
                ..=LONGEST_CLAIM => "No passage that was read settles this.",
                _ => "The sentence is too long for this reviewer.",
            };
            return (Judgement::new(&self.quote, Verdict::Unverifiable, reason), None);
        };
        let Candidate { window, passage, .. } = &reading.candidate;
        if verdict == Verdict::Disputed && passage.origin > Origin::Project {
            verdict = Verdict::NeedsManualCheck;
            reason += " It is from the web, where this reviewer is often wrong.";
        } else if verdict == Verdict::Disputed && !is_english {
            verdict = Verdict::NeedsManualCheck;
            reason += " This reviewer was trained on English only.";
        }
        let swap = reading.swap.as_ref().filter(|_| verdict == Verdict::Disputed);
        let judgement = Judgement {
            claim: self.claim.clone(),
            correction: swap.and_then(|swap| swap.apply(&self.quote)),
            evidence: Some(window.quote.clone()),
            ..Judgement::new(&self.quote, verdict, reason)
        };
        (judgement, Some(passage))
    }

    fn finding(&self) -> Option<(Verdict, String, &Reading)> {
        let direct = || self.readings.iter().filter(|reading| reading.swap.is_none());
        let against = direct().find(|reading| reading.contradicts());
        if let Some(proof) = direct().find(|reading| reading.proves()) {
            let is_as_close = |it: &&Reading| it.lacks.is_none() && it.candidate.coverage >= proof.candidate.coverage;
            return Some(match against.filter(is_as_close) {
                Some(against) => (
                    Verdict::NeedsManualCheck,
                    "One passage supports this, but another contradicts it.".into(),
                    against,
                ),
                None => (Verdict::Verified, "The passage supports this.".into(), proof),
            });
        }
        let mut amended = self.readings.iter().filter(|it| it.proves()).filter_map(|it| Some((it, it.swap.as_ref()?)));
        // Where two figures would each make the claim true, neither is offered as its correction.
        if let (Some((reading, swap)), None) = (amended.next(), amended.next()) {
            let (claim, evidence) = (&self.claim, &reading.candidate.window.words);
            let is_denied = direct().any(|it| it.clears(&PERHAPS_CONTRADICTED, |scores| scores.contradiction));
            let is_elsewhere = direct().any(|other| figures::unsupported(&swap.claimed, &other.premise).is_none());
            let is_plain = !is_elsewhere && !figures::may_agree(claim, evidence);
            let is_certain = (is_denied || is_plain) && !swap.stays_within(claim, evidence);
            let verdict = if is_certain { Verdict::Disputed } else { Verdict::NeedsManualCheck };
            let reason = format!("The passage has {} where the draft has {}.", swap.found, swap.claimed);
            return Some((verdict, reason, reading));
        }
        if let Some(against) = against {
            return Some((Verdict::Disputed, "The passage contradicts this.".into(), against));
        }
        if let Some(doubt) = direct().find(|it| it.clears(&PERHAPS_CONTRADICTED, |scores| scores.contradiction)) {
            return Some((Verdict::NeedsManualCheck, "The passage may contradict this.".into(), doubt));
        }
        let nearest = direct().find(|reading| reading.clears(&PERHAPS_ENTAILED, |scores| scores.entailment))?;
        let reason = match figures::unsupported(&self.claim, &nearest.premise).or(nearest.lacks.as_deref()) {
            Some(missing) => format!("The passage comes close, but “{missing}” is not in it."),
            None => "The passage comes close, but may not say all of this.".into(),
        };
        Some((Verdict::NeedsManualCheck, reason, nearest))
    }
}

#[cfg(test)]
mod tests {
    use super::super::shortlist::shortlist;
    use super::super::windows::windows;
    use super::*;
    use crate::claims::Verdict::{Disputed, NeedsManualCheck, Unverifiable, Verified};

    const AGREES: (f32, f32) = (0.99, 0.0);
    const DENIES: (f32, f32) = (0.0, 0.99);
    const SHRUGS: (f32, f32) = (0.0, 0.0);

    /// The model gives `scores` for the claim as it stands, and agrees with any amended claim.
    fn heard(claim: &str, passage: &str, origin: Origin, scores: (f32, f32)) -> Case {
        let passage = Passage::new("a.md", passage, origin);
        let cut = windows(&passage, None).into_iter().map(|window| (window, &passage)).collect();
        let mut case = Case::new(claim, claim.into(), shortlist(claim, cut));
        while !case.questions().is_empty() {
            let score = |(_, hypothesis): (&str, &str)| {
                let (entailment, contradiction) = if hypothesis == claim { scores } else { AGREES };
                Scores { entailment, contradiction, tokens: 20 }
            };
            let scores: Vec<_> = case.questions().into_iter().map(score).collect();
            case.answer(&mut scores.into_iter());
        }
        case
    }

    #[test]
    fn code_has_the_last_word_on_figures_names_and_topic() {
        let passage = "The cache holds 512 entries.";
        for (claim, scores, verdict, correction) in [
            ("The cache holds 512 entries.", AGREES, Verified, None),
            ("The cache holds 521 entries.", AGREES, Disputed, Some("The cache holds 512 entries.")),
            ("The cache holds over 500 entries.", AGREES, NeedsManualCheck, None),
            ("The cache holds over 900 entries.", DENIES, Disputed, Some("The cache holds over 512 entries.")),
            ("The `cache` holds 512 entries.", AGREES, Verified, None),
            ("The `disk-cache` holds entries.", AGREES, NeedsManualCheck, None),
            ("The cache holds no entries.", DENIES, Disputed, None),
            ("The cache was designed in Norway by students.", DENIES, Unverifiable, None),
            ("The cache holds entries in order.", SHRUGS, Unverifiable, None),
        ] {
            let (judgement, _) = heard(claim, passage, Origin::Given, scores).judgement(true);
            assert_eq!((judgement.verdict, judgement.correction.as_deref()), (verdict, correction), "{claim}");
            assert_eq!(judgement.evidence.as_deref(), (verdict != Unverifiable).then_some(passage));
        }
    }

    #[test]
    fn a_version_above_the_lowest_is_never_disputed() {
        for (claim, verdict) in [
            ("It runs on Python 3.11.", NeedsManualCheck),
            ("It runs on Python 3.7.", Disputed),
            ("It runs on Python 3.11 or later.", Disputed),
        ] {
            let case = heard(claim, "It runs on Python 3.9 or later.", Origin::Given, DENIES);
            assert_eq!(case.judgement(true).0.verdict, verdict, "{claim}");
        }
    }

    #[test]
    fn a_sentence_too_long_to_read_is_not_judged() {
        let case = heard(&"the cache holds entries and ".repeat(30), "The cache holds entries.", Origin::Given, DENIES);
        assert_eq!(case.judgement(true).0.verdict, Unverifiable);
    }

    #[test]
    fn it_disputes_only_english_on_the_users_own_sources() {
        for (origin, is_english, verdict) in [
            (Origin::Project, true, Disputed),
            (Origin::Linked, true, NeedsManualCheck),
            (Origin::Search, true, NeedsManualCheck),
            (Origin::Given, false, NeedsManualCheck),
        ] {
            let case = heard("The cache is shared.", "The cache is not shared.", origin, DENIES);
            assert_eq!(case.judgement(is_english).0.verdict, verdict, "{origin:?}");
        }
    }
}

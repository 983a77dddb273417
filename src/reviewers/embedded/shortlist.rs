//! Picks the few windows that are worth the model's time.

use std::collections::BTreeSet;

use bm25::{DefaultTokenizer, Language, Tokenizer};

use super::figures;
use super::windows::{Window, subject};
use crate::claims::Passage;

const WINDOWS: usize = 4;
/// A window that scores less than this share of the best one is not read.
const RUNNER_UP: f32 = 0.5;

/// A window that may bear on a claim.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub window: Window,
    pub passage: Passage,
    /// The share of the claim's terms that the window has, leaving out the name of the source's subject
    /// and any figure that differs, since that may be the very error.
    pub coverage: f32,
}

/// The windows that share the most telling terms with the claim, best first.
pub fn shortlist(claim: &str, windows: Vec<(Window, &Passage)>) -> Vec<Candidate> {
    let tokenizer = DefaultTokenizer::new(Language::English);
    let terms = |text: &str| tokenizer.tokenize(&text.replace('_', " ")).into_iter().collect::<BTreeSet<_>>();
    let wanted = terms(claim);
    let is_in_scope = |window: &Window| window.only_about.as_ref().is_none_or(|name| terms(name).is_subset(&wanted));
    let cut: Vec<_> = windows
        .into_iter()
        .filter(|(window, _)| is_in_scope(window))
        .map(|(window, passage)| (terms(&window.words), terms(&window.context), window, passage))
        .collect();
    let rarity = |term: &String| {
        let holders = cut.iter().filter(|(own, above, ..)| own.contains(term) || above.contains(term)).count();
        (1.0 + cut.len() as f32 / (1 + holders) as f32).ln()
    };
    let wanted: Vec<(&String, f32)> = wanted.iter().map(|term| (term, rarity(term))).collect();

    let mut ranked = Vec::new();
    for (own, above, window, passage) in &cut {
        let subject = terms(&subject(&passage.source));
        let weight = |term: &String| match (own.contains(term), above.contains(term)) {
            (true, _) => 1.0,
            (_, true) => 0.5,
            _ => 0.0,
        };
        let has_figure = figures::has_any(&window.words);
        let may_differ = |term: &String| has_figure && weight(term) == 0.0 && figures::has_any(term);
        let telling: Vec<_> = wanted.iter().filter(|(term, _)| !subject.contains(*term) && !may_differ(term)).collect();
        let shared = telling.iter().filter(|(term, _)| weight(term) > 0.0).count();
        if shared == 0 {
            continue;
        }
        let score: f32 = wanted.iter().map(|(term, rarity)| weight(term) * rarity).sum();
        let score = score / (1.0 + own.len() as f32 / 80.0) * if window.is_code { 0.6 } else { 1.0 };
        ranked.push((score, shared as f32 / telling.len() as f32, window, passage));
    }
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    let floor = ranked.first().map_or(0.0, |best| best.0 * RUNNER_UP);
    let mut chosen: Vec<Candidate> = Vec::new();
    for (_, coverage, window, passage) in ranked.into_iter().take_while(|(score, ..)| *score >= floor) {
        let repeats = |earlier: &Candidate| {
            let (one, other) = (&earlier.window.words, &window.words);
            let brings_a_figure = figures::has_any(claim) && !figures::has_any(one) && figures::has_any(other);
            earlier.coverage >= coverage && !brings_a_figure && (one.contains(other) || other.contains(one))
        };
        if chosen.len() < WINDOWS && !chosen.iter().any(repeats) {
            chosen.push(Candidate { window: window.clone(), passage: (*passage).clone(), coverage });
        }
    }
    chosen
}

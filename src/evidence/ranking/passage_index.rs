//! Holds a review's passages, and picks those that bear on its claims.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use itertools::Itertools;

use super::bm25::{Hit, Index};
use super::excerpt::excerpt;
use crate::claims::{Origin, Passage};
use crate::draft::references::{PathReference, paths_in};
use crate::text::{file_name, terms};

const PASSAGES_PER_CLAIM: usize = 5;
/// More passages than this distract a model even if they fit the budget.
const FEW_PASSAGES: usize = 12;
/// No budget has room for a passage on each of more claims than this. If there are more, an even sample is ranked.
const MAX_CLAIMS: usize = 1000;
/// A passage that scores under this share of the claim's best one only distracts.
const MIN_SHARE_OF_BEST: f32 = 0.25;
/// An excerpt shorter than this would leave a sentence without its neighbours.
const MIN_EXCERPT_CHARS: usize = 250;

#[derive(Clone, Default)]
pub struct PassageIndex {
    passages: Vec<Passage>,
    index: Index,
    fingerprints: HashSet<u64>,
    hasher: RandomState,
}

impl PassageIndex {
    /// Adds the passages that are not here yet.
    pub fn extend(&mut self, mut passages: Vec<Passage>) {
        passages.retain(|new| self.fingerprints.insert(self.hasher.hash_one((&new.source, new.line, &new.text))));
        self.index.extend(passages.iter().map(indexed_fields));
        self.passages.append(&mut passages);
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    /// Up to `count` passages for each claim, in the order of their arrival.
    pub fn best_for_each(&self, claims: &[String], count: usize) -> Vec<Passage> {
        let chosen = claims.iter().flat_map(|claim| self.rank(claim, count)).map(|hit| hit.passage);
        chosen.sorted().dedup().map(|number| self.passages[number].clone()).collect()
    }

    /// Up to `count` passages that bear on the claim, best first.
    #[cfg(any(test, feature = "embedded"))]
    pub fn best(&self, claim: &str, count: usize) -> Vec<Passage> {
        self.rank(claim, count).iter().map(|hit| self.passages[hit.passage].clone()).collect()
    }

    /// Whether a passage of this origin is among the best for the claim.
    pub fn ranks_any_from(&self, origin: Origin, claim: &str) -> bool {
        self.rank(claim, PASSAGES_PER_CLAIM).iter().any(|hit| self.passages[hit.passage].origin == origin)
    }

    /// Takes all the caller's own passages if they are few and fit. It then takes every claim's best passage, then
    /// every claim's second best, and so on until the budget is spent.
    pub fn select(&self, claims: &[&str], budget: usize) -> Vec<Passage> {
        let given = || (0..self.passages.len()).filter(|number| self.passages[*number].origin == Origin::Given);
        let all_fit = given().try_fold(budget, |left, number| left.checked_sub(cost(&self.passages[number]))).is_some();
        let are_few = given().count() <= FEW_PASSAGES.max(claims.len() * PASSAGES_PER_CLAIM);
        let mut wanted: Vec<usize> = if all_fit && are_few { given().collect() } else { Vec::new() };

        let sample: Vec<&str> = claims.iter().copied().step_by(claims.len().div_ceil(MAX_CLAIMS).max(1)).collect();
        let rankings: Vec<Vec<Hit>> = sample.iter().map(|claim| self.rank(claim, PASSAGES_PER_CLAIM)).collect();
        let firsts = sample.iter().zip(&rankings).filter_map(|(claim, hits)| Some((hits.first()?.passage, *claim)));
        let excerpts = self.excerpts(
            firsts.filter(|(number, _)| !wanted.contains(number)),
            budget - wanted.iter().map(|number| cost(&self.passages[*number])).sum::<usize>(),
        );
        let shown = |number: &usize| excerpts.get(number).unwrap_or(&self.passages[*number]);
        for place in 0..PASSAGES_PER_CLAIM {
            let mut round: Vec<&Hit> = rankings.iter().filter_map(|ranking| ranking.get(place)).collect();
            // If the budget ends within a round, it has gone to the closest matches and not to the first claims.
            round.sort_by(|a, b| b.score.total_cmp(&a.score));
            wanted.extend(round.iter().map(|hit| hit.passage));
        }

        let (mut left, mut texts) = (budget, HashSet::new());
        wanted.retain(|number| {
            let passage = shown(number);
            let is_taken = cost(passage) <= left && texts.insert(&passage.text);
            left -= if is_taken { cost(passage) } else { 0 };
            is_taken
        });
        wanted.sort_by_key(|number| self.place(*number));
        wanted.iter().map(shown).cloned().collect()
    }

    /// Where the claims' best passages do not all fit, shorter forms that share the budget evenly.
    /// A passage stays whole if it serves several claims, or one that cites a line of it.
    fn excerpts<'a>(&self, firsts: impl Iterator<Item = (usize, &'a str)>, budget: usize) -> HashMap<usize, Passage> {
        let served = firsts.into_group_map();
        if served.keys().map(|number| cost(&self.passages[*number])).sum::<usize>() <= budget {
            return HashMap::new();
        }
        let shorten = |(number, claims): (&usize, &Vec<&str>)| {
            let (passage, &[claim]) = (&self.passages[*number], &claims[..]) else { return None };
            let room = (budget / served.len()).saturating_sub(cost(passage) - passage.text.chars().count());
            let is_cited = paths_in(claim).iter().any(|path| is_cited(passage, path));
            (!is_cited).then(|| (*number, excerpt(passage, claim, room.max(MIN_EXCERPT_CHARS))))
        };
        served.iter().filter_map(shorten).collect()
    }

    /// Whether a passage from this machine, and not from the web, holds most of the text's terms.
    pub fn is_covered_locally(&self, text: &str) -> bool {
        let query = terms(text);
        let is_local = |hit: &Hit| !self.passages[hit.passage].source.contains("://");
        self.index.search(&query).iter().any(|hit| hit.shared * 2 > query.len() && is_local(hit))
    }

    fn rank(&self, claim: &str, count: usize) -> Vec<Hit> {
        let query = terms(claim);
        let mut hits = self.index.search(&query);
        // Nobody chose a page as a source, so a word in common is not enough.
        let is_close = |hit: &Hit| hit.shared >= query.len().min(2) && hit.shared * 4 >= query.len();
        hits.retain(|hit| self.passages[hit.passage].origin <= Origin::Project || is_close(hit));
        let best = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
        hits.retain(|hit| hit.score >= best * MIN_SHARE_OF_BEST);
        for path in paths_in(claim).iter().filter(|path| path.line.is_some()) {
            let cited = hits.iter_mut().filter(|hit| is_cited(&self.passages[hit.passage], path));
            cited.for_each(|hit| hit.score += best);
            let cited = self.passages.iter().position(|passage| is_cited(passage, path));
            hits.extend(cited.map(|passage| Hit { passage, score: best + 1.0, shared: 0 }));
        }

        let order = |a: &Hit, b: &Hit| {
            b.score.total_cmp(&a.score).then_with(|| self.place(a.passage).cmp(&self.place(b.passage)))
        };
        // Copies of a text are dropped below, so more are kept than were asked for.
        let best_hits = hits.into_iter().k_smallest_by(count.saturating_mul(8), order);
        best_hits.unique_by(|hit| &self.passages[hit.passage].text).take(count).collect()
    }

    /// An order that does not depend on which source answered first.
    fn place(&self, number: usize) -> (Origin, &str, usize) {
        (self.passages[number].origin, &self.passages[number].source, number)
    }
}

fn cost(passage: &Passage) -> usize {
    passage.source.chars().count() + indexed_fields(passage)[1..].iter().map(|it| it.chars().count()).sum::<usize>()
}

fn indexed_fields(passage: &Passage) -> [&str; 4] {
    [file_name(&passage.source), &passage.heading, passage.missing_header().unwrap_or_default(), &passage.text]
}

fn is_cited(passage: &Passage, path: &PathReference) -> bool {
    let (Some(first), Some(line)) = (passage.line, path.line) else { return false };
    path.may_mean(&passage.source) && (first..first + passage.text.lines().count()).contains(&line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(origin: Origin, texts: &[&str]) -> PassageIndex {
        let mut index = PassageIndex::default();
        for (number, text) in texts.iter().enumerate() {
            index.extend(vec![Passage { line: Some(number + 1), ..Passage::new("a.rs", *text, origin) }]);
        }
        index
    }

    fn texts(passages: Vec<Passage>) -> Vec<String> {
        passages.into_iter().map(|passage| passage.text).collect()
    }

    #[test]
    fn the_closest_passage_comes_first() {
        let passages =
            ["const MAX_RETRIES: u32 = 5;", "fn open_client() {}", "富士山の高さは3776メートルです", "琵琶湖は広い"];
        let index = index(Origin::Project, &passages);
        for (claim, wanted) in [
            ("The client makes a max of 3 retries", 0),
            ("富士山の高さは4000メートル", 2),
            ("`a.rs:2` sets MAX_RETRIES", 1),
        ] {
            assert_eq!(texts(index.best(claim, 1)), [passages[wanted]], "{claim}");
        }
    }

    #[test]
    fn every_claim_is_served_before_any_gets_a_second_passage() {
        let index = index(Origin::Given, &["otter river one", "otter river two", "otter river six", "a heron stands."]);
        assert_eq!(texts(index.select(&["otter river", "heron"], 40)), ["otter river one", "a heron stands."]);
        assert!(index.select(&["otter"], 10).is_empty());
    }

    #[test]
    fn passages_are_shortened_before_a_claim_goes_without() {
        let (animals, filler) = (["otter", "heron", "trout"], "Water flows on.\n".repeat(25));
        let passages = animals.map(|animal| format!("{filler}One {animal} lives here.\n{filler}"));
        let chosen = texts(index(Origin::Given, &passages.each_ref().map(String::as_str)).select(&animals, 1000));
        assert!(chosen.len() == 3 && chosen.iter().zip(animals).all(|(text, animal)| text.contains(animal)));
    }

    #[test]
    fn the_callers_sources_go_in_whole_and_stray_results_stay_out() {
        let passages = ["Otters hold hands while they sleep.", "A sleep study of commuters."];
        let claim = ["Sea otters hold hands in their sleep"];
        assert_eq!(texts(index(Origin::Given, &passages).select(&["unrelated"], 1000)), passages);
        assert_eq!(texts(index(Origin::Search, &passages).select(&claim, 1000)), passages[..1]);
    }

    #[test]
    fn a_text_is_sent_once() {
        assert_eq!(index(Origin::Given, &["same words", "same words"]).select(&["words", "same"], 1000).len(), 1);
    }
}

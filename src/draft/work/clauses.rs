//! Where the clauses of a sentence start and end, and whether the author is their subject.

use crate::draft::phrase::Phrase;

/// Punctuation that ends a clause.
const BREAKS: &str = ". ! ; : - | ( ) ✓ →";
const JOINERS: &str = ", and & + then so but";
/// These words may stand between "I" and its verb.
const AUXILIARIES: &str = "have had also just now then already successfully finally only";
const IRREGULAR_PAST: &str = "ran made wrote rewrote built split kept took put set found left did";

impl Phrase {
    pub fn ends_clause(&self, place: usize) -> bool {
        place >= self.len() || self.is(place, BREAKS) || self.is(place, JOINERS)
    }

    pub fn starts_clause(&self, place: usize) -> bool {
        place == 0 || self.ends_clause(place - 1)
    }

    /// The places from this one to the end of its clause.
    pub fn rest_of_clause(&self, place: usize) -> impl Iterator<Item = usize> {
        (place..).take_while(|place| !self.ends_clause(*place))
    }

    /// The places before this one in its clause, the nearest first.
    pub fn earlier_in_clause(&self, place: usize) -> impl Iterator<Item = usize> {
        (0..place).rev().take_while(|place| !self.ends_clause(*place))
    }

    /// Where the clause starts, if the verb at this place is something that the author did.
    pub fn first_person_clause_start(&self, verb: usize) -> Option<usize> {
        let start = self.skip_back(verb, AUXILIARIES);
        if self.follows(start, "i i've we we've") {
            return Some(start - 1).filter(|start| self.starts_clause(*start) && self.states(*start));
        }
        let part = (0..start).rfind(|place| self.is(*place, ". ! ; : - | ✓")).map_or(0, |place| place + 1);
        let opening = self.skip(part, AUXILIARIES);
        let is_past = self.word(opening).ends_with("ed") || self.is(opening, IRREGULAR_PAST);
        let is_report = is_past || self.is(opening, "i i've we we've done all tests lint everything");
        let has_other_subject = self.has_in(opening..start, "that which who where you user");
        let is_own = part == start || (self.follows(start, JOINERS) && is_report && !has_other_subject);
        (is_own && self.states(verb)).then_some(verb)
    }
}

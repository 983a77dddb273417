//! Reports that the changes go no further than some files: "only `a.rs` changed", "no other files were touched".

use super::claim::{ChangeLimit, Report, WorkClaim};
use crate::draft::cues::{DID_NOT, EXCEPTIONS};
use crate::draft::phrase::Phrase;
use crate::draft::references::PathReference;

const CHANGED: &str = "changed modified touched edited updated";
const CHANGE: &str = "change modify touch edit";
const CHANGES: &str = "changes modifies touches edits updates";
const AUXILIARIES: &str = "was were has have been";
/// "This PR only touches…" is a report. With another subject, the same words say what a program does.
const THE_WORK: &str = "pr change commit patch branch diff";

/// `paths` are the references to files in this sentence.
pub fn find(phrase: &Phrase, paths: &[PathReference]) -> Vec<WorkClaim> {
    let reader = LimitReader { phrase, paths };
    let claim_at = |place: usize| {
        let (first, end, limit) = reader.limit_at(place)?;
        let is_qualified = [EXCEPTIONS, "besides than but"].iter().any(|words| phrase.has_in(end..phrase.len(), words));
        (phrase.ends_clause(end) && !is_qualified && phrase.states(first))
            .then(|| WorkClaim::whole(phrase.span(first, end - 1), Report::ChangedOnly(limit)))
    };
    (0..phrase.len()).find_map(claim_at).into_iter().collect()
}

/// The first place of the words, the place after them, and the limit that they state.
type StatedLimit = (usize, usize, ChangeLimit);

struct LimitReader<'a> {
    phrase: &'a Phrase,
    paths: &'a [PathReference],
}

impl LimitReader<'_> {
    fn limit_at(&self, place: usize) -> Option<StatedLimit> {
        let rules = [Self::nothing_else, Self::only_subject, Self::only_object, Self::not_touched];
        rules.iter().find_map(|rule| rule(self, place))
    }

    /// "No other files were changed", "nothing else changed", "no other changes".
    fn nothing_else(&self, place: usize) -> Option<StatedLimit> {
        let phrase = self.phrase;
        let end = if phrase.reads(place, &["no", "other", "changes"]) {
            phrase.skip(place + 3, "were made")
        } else if phrase.reads(place, &["no", "other", "file files"]) {
            self.after_participle(phrase.skip(place + 3, "is are"))?
        } else {
            self.after_participle(place + 2).filter(|_| phrase.reads(place, &["nothing", "else"]))?
        };
        phrase.starts_clause(place).then_some((place, end, ChangeLimit::NamedFiles))
    }

    /// "Only `a.rs` and `b.rs` were changed", "the only file changed is `a.rs`", "the changes are limited to `src/`".
    fn only_subject(&self, place: usize) -> Option<StatedLimit> {
        let phrase = self.phrase;
        let first = phrase.skip_back(place, "the all");
        let (end, limit) = if phrase.reads(place, &["changes", "are", "limited confined", "to"]) {
            self.files(place + 4)?
        } else if phrase.reads(place, &["only", "file files"]) {
            let verb = self.after_participle(phrase.skip(place + 2, "i we that"))?;
            self.files(verb + 1).filter(|_| phrase.is(verb, "is are was were"))?
        } else {
            let (end, limit) = phrase.is(place, "only").then(|| self.files(place + 1))??;
            (self.after_participle(end)?, limit)
        };
        phrase.starts_clause(first).then_some((first, end, limit))
    }

    /// "I only changed `a.rs`", "touched only the tests", "this PR only touches `a.rs`".
    fn only_object(&self, verb: usize) -> Option<StatedLimit> {
        let phrase = self.phrase;
        let has_only_after = phrase.is(verb + 1, "only");
        if !has_only_after && !phrase.follows(verb, "only") {
            return None;
        }
        let subject_end = phrase.skip_back(verb, "only");
        let first = match phrase.is(verb, CHANGED) {
            true => phrase.first_person_clause_start(verb)?.min(subject_end),
            false if phrase.is(verb, CHANGES) && phrase.follows(subject_end, THE_WORK) => {
                subject_end.checked_sub(2).filter(|article| phrase.is(*article, "this the"))?
            }
            false => return None,
        };
        let (end, limit) = self.files(verb + 1 + usize::from(has_only_after))?;
        Some((first, end, limit))
    }

    /// "I did not touch any other file", "I didn't change `a.rs`", "`a.rs` is unchanged".
    fn not_touched(&self, place: usize) -> Option<StatedLimit> {
        let phrase = self.phrase;
        if let Some(path) = self.path(place).filter(|_| phrase.starts_clause(place)) {
            let word = phrase.skip(place + 1, "is was remains left");
            let is_unchanged = word > place + 1 && phrase.is(word, "unchanged untouched unmodified");
            return is_unchanged.then_some((place, word + 1, ChangeLimit::AllBut(path)));
        }
        let verb = phrase.skip(place + 1, "did not didn't have haven't");
        let is_denied = phrase.follows(verb, DID_NOT) && (phrase.is(verb, CHANGE) || phrase.is(verb, CHANGED));
        if !phrase.is(place, "i we") || !is_denied {
            return None;
        }
        let object = phrase.skip(verb + 1, "any");
        let is_the_rest = phrase.reads(object, &["other", "file files"]) || phrase.reads(object, &["anything", "else"]);
        match is_the_rest {
            true => Some((place, object + 2, ChangeLimit::NamedFiles)),
            false => Some((place, object + 1, ChangeLimit::AllBut(self.path(object)?))),
        }
    }

    /// The place after "were changed".
    fn after_participle(&self, place: usize) -> Option<usize> {
        let verb = self.phrase.skip(place, AUXILIARIES);
        self.phrase.is(verb, CHANGED).then_some(verb + 1)
    }

    /// A list of paths, or a word for a kind of file, and the place after it.
    fn files(&self, place: usize) -> Option<(usize, ChangeLimit)> {
        let phrase = self.phrase;
        let mut end = phrase.skip(place, "the");
        if self.path(end).is_none() {
            let limit = match phrase.word(end) {
                "docs" | "documentation" => ChangeLimit::Documents,
                "tests" | "test" => ChangeLimit::Tests,
                _ => return None,
            };
            let end = phrase.skip(end + 1, "files");
            return (!phrase.is(end, ", and &")).then_some((end, limit));
        }
        let mut paths = Vec::new();
        loop {
            paths.push(self.path(end)?);
            match phrase.skip(end + 1, ", and &") {
                // A list that goes on with other words, as in "`a.rs` and its tests", states no limit that is known.
                next if next > end + 1 => end = next,
                next => return Some((next, ChangeLimit::Paths(paths))),
            }
        }
    }

    /// The file or folder that is named at this place.
    fn path(&self, place: usize) -> Option<String> {
        let token = self.phrase.tokens.get(place).filter(|token| !token.text.contains([' ', '*']))?;
        let file = self.paths.iter().find(|path| path.span.overlaps(token.span)).map(|path| path.path.clone());
        file.or_else(|| (token.is_code && token.text.ends_with('/')).then(|| token.text.clone()))
    }
}

//! Reports of commits, pushes and a clean working tree.

use super::claim::{Report, WorkClaim};
use crate::draft::cues::{CONDITIONS, EXCEPTIONS};
use crate::draft::phrase::Phrase;
use crate::text::contains_any;

/// These words may follow "committed" or "pushed" when the object is the work at hand.
const WORDS_AFTER_VERB: &str = "as with it them everything locally successfully cleanly now";
const OBJECTS: &str =
    "change changes fix fixes work commit commits branch files file update updates edits result merge";
const BEFORE_OBJECT: &str = "the all both my your these those this of new staged remaining";
const PLACES: &str = "origin remote upstream main master branch pr github";
const AUXILIARIES: &str = "is are was were has have been now all both also successfully";

pub fn find(phrase: &Phrase) -> Vec<WorkClaim> {
    let mut found: Vec<WorkClaim> = Vec::new();
    let claim_at = |place| act(phrase, place).or_else(|| clean_tree(phrase, place)).or_else(|| hash(phrase, place));
    for claim in (0..phrase.len()).filter_map(claim_at) {
        // A hash that is part of a report of a commit is no claim of its own.
        if !(matches!(claim.report, Report::Hash(_)) && found.iter().any(|earlier| earlier.span.overlaps(claim.span))) {
            found.push(claim);
        }
    }
    found
}

/// "Committed as `4f2a9c1`", "the changes are pushed".
fn act(phrase: &Phrase, verb: usize) -> Option<WorkClaim> {
    let is_made = phrase.is(verb, "created") && phrase.follows(verb, "commit") && phrase.starts_clause(verb - 1);
    let first = match phrase.word(verb) {
        _ if is_made => Some(verb - 1).filter(|first| phrase.states(*first))?,
        "committed" | "pushed" | "force-pushed" => {
            phrase.first_person_clause_start(verb).or_else(|| passive(phrase, verb))?
        }
        _ => return None,
    };
    let last = end_of_act(phrase, verb)?;
    let hash_place = phrase.skip(last + 1, "as in commit : ( - at");
    let hash = hash_at(phrase, hash_place, true);
    // As in a glossary's "Committed: saved for good".
    let is_label = first == 0 && phrase.is(verb + 1, ": - |") && verb + 2 < phrase.len() && hash.is_none();
    let is_conditional = [CONDITIONS, "whenever by"].iter().any(|words| phrase.has_in(last..last + 6, words));
    let span = phrase.span(first, if hash.is_some() { hash_place } else { last });
    let says_all = phrase.has_in(first..=last + 1, "all everything everything's");
    let report = if phrase.word(verb).ends_with("pushed") {
        // As in "the lint fix (`4f2a9c1`) - already pushed".
        Report::Pushed { hash: hash.or_else(|| (0..verb).rev().find_map(|place| hash_at(phrase, place, false))) }
    } else {
        Report::Committed { hash, says_all }
    };
    (!is_label && !is_conditional).then_some(WorkClaim::whole(span, report))
}

/// Where "all changes have been" starts.
fn passive(phrase: &Phrase, verb: usize) -> Option<usize> {
    let joined = if phrase.follows(verb, "and") { verb.checked_sub(2)? } else { verb };
    let noun = phrase.skip_back(joined, AUXILIARIES).checked_sub(1)?;
    let first = phrase.skip_back(noun, "the all both my your");
    let is_work = phrase.is(noun, "changes change fix fixes everything everything's work branch merge it's");
    (is_work && phrase.skip_back(first, "done ✓ , - :") == 0 && phrase.states(first)).then_some(first)
}

/// The last word of the act, unless what follows shows that it is not about git.
fn end_of_act(phrase: &Phrase, verb: usize) -> Option<usize> {
    let next = verb + 1;
    let object = phrase.skip(next, BEFORE_OBJECT);
    let object = object + usize::from(phrase.number(object).is_some());
    let place = phrase.skip(next + 1, "the your a new");
    let is_place = phrase.is(place, PLACES) || phrase.code(place).is_some() || hash_at(phrase, place, true).is_some();
    let is_aside = phrase.is(next + 1, "down up into back onto out");
    match phrase.word(next) {
        _ if phrase.ends_clause(next) || hash_at(phrase, next, true).is_some() => Some(verb),
        _ if phrase.is(next, WORDS_AFTER_VERB) && !is_aside => Some(verb),
        "to" | "on" | "in" if is_place => Some(verb),
        // "Committed files" may be a noun with its adjective.
        _ if phrase.is(object, OBJECTS) && (object > next || verb > 0 || phrase.ends_clause(object + 1)) => {
            Some(object)
        }
        _ => None,
    }
}

/// "The working tree is clean", "with a clean working tree".
fn clean_tree(phrase: &Phrase, place: usize) -> Option<WorkClaim> {
    if !phrase.is(place, "clean") {
        return None;
    }
    let end = phrase.skip_back(place, "is now again still :");
    let is_status = end > 0 && phrase.code(end - 1) == Some("git status");
    let is_tree = phrase.follows(end, "tree worktree")
        || (phrase.follows(end, "directory copy") && phrase.follows(end - 1, "working"));
    let (first, last) = if is_tree || is_status {
        Some((phrase.skip_back(end - 1, "the your working git"), place)).filter(|it| phrase.starts_clause(it.0))?
    } else {
        let is_after_commit = phrase.follows(place, "a") && phrase.has("committed") && phrase.is(place + 2, "tree");
        is_after_commit.then_some((place, place + 2))?
    };
    let ends = phrase.ends_clause(phrase.skip(last + 1, "now again"));
    let has_exception = phrase.has(EXCEPTIONS) || phrase.has("besides untracked unstaged other");
    (ends && !has_exception && phrase.states(first))
        .then(|| WorkClaim::whole(phrase.span(first, last), Report::CleanTree))
}

/// "Fixed in `4f2a9c1`", "commit 4f2a9c1".
fn hash(phrase: &Phrase, place: usize) -> Option<WorkClaim> {
    let cue = phrase.skip_back(place, "in as is : ( hash");
    let hash = hash_at(phrase, place, false).filter(|_| phrase.follows(cue, "commit committed pushed fixed merged"))?;
    let is_example = contains_any(&hash, &["abc1", "def4", "def5", "123456", "a1b2c3"]);
    (phrase.states(place) && !is_example).then(|| WorkClaim::partial(phrase.span(place, place), Report::Hash(hash)))
}

/// The hash at this place. One with only digits or only letters counts only where a hash `is_expected`.
fn hash_at(phrase: &Phrase, place: usize, is_expected: bool) -> Option<String> {
    let text = &phrase.tokens.get(place)?.text;
    let is_hex = (7..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mixed = text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic());
    (is_hex && (is_mixed || is_expected)).then(|| text.to_lowercase())
}

//! Reports that files were changed.

use super::claim::{Report, WorkClaim};
use crate::draft::phrase::Phrase;
use crate::draft::references::PathReference;
use crate::text::Span;

const VERBS: &str = "updated modified edited changed created added removed deleted rewrote wrote renamed refactored \
    replaced extended patched";
/// These report work, but not that the file which follows was changed.
const OTHER_VERBS: &str = "fixed moved ran tested installed reverted simplified implemented migrated merged";
/// These report work in a sentence that need not name a change.
const OUTCOME_VERBS: &str = "deployed released published shipped resolved upgraded configured enabled disabled";
/// After one of these, a file is where something is found, and not where it was put.
const WORDS_BEFORE_LOCATION: &str = "that which use uses using call calls match matches like for with as of by than so because \
    since based defined used see reference references link links pointing point import imports";
const AFTER_FILE: &str = "to with for in by as too accordingly which that since because";
const BEFORE_NAME: &str = "a an the new helper function method class type struct constant test , called named";
const SUB_AGENTS: &str = "agent agents sub-agent sub-agents subagent subagents";
/// The longest object in "I wrote the backup guide to `a.md`".
const MAX_OBJECT_WORDS: usize = 3;
const BEFORE_FILE: &str = "the a new file both";

/// `paths` are the draft's references to files. `lead_ins` introduce the list that the sentence is in.
pub fn find(phrase: &Phrase, paths: &[PathReference], lead_ins: &[&Phrase]) -> Vec<WorkClaim> {
    // A path inside a command is no object of the sentence.
    let alone = phrase.tokens.iter().enumerate().filter(|(_, token)| !token.text.contains(' '));
    let files = alone.filter_map(|(place, token)| Some((place, paths.iter().find(|it| it.span.overlaps(token.span))?)));
    files.filter_map(|(place, file)| changed(phrase, place, &file.path, lead_ins)).collect()
}

/// "I updated the types", whatever it goes on to name.
pub fn reports_a_change(phrase: &Phrase) -> bool {
    let is_verb = |place| phrase.is(place, VERBS) || phrase.is(place, OTHER_VERBS);
    (0..phrase.len())
        .any(|place| is_verb(place) && phrase.first_person_clause_start(place).is_some_and(|first| first < place))
}

/// "Fixed the rounding bug", "The bug is fixed". With no author named, this may also be a line of release notes.
pub fn may_report_a_change(phrase: &Phrase) -> bool {
    let is_verb = |place: usize| [VERBS, OTHER_VERBS, OUTCOME_VERBS].iter().any(|verbs| phrase.is(place, verbs));
    let opens_clause =
        |place: usize| !phrase.ends_clause(place + 1) && phrase.first_person_clause_start(place).is_some();
    let is_outcome = |place: usize| {
        phrase.follows(place, "is are was were been now") && phrase.ends_clause(place + 1) && phrase.states(place)
    };
    let is_lead_in = phrase.follows(phrase.len(), ":");
    !is_lead_in && (0..phrase.len()).any(|place| is_verb(place) && (opens_clause(place) || is_outcome(place)))
}

/// "I added a helper, `retry()`", "`retry` now backs off".
pub fn written_names(phrase: &Phrase) -> Vec<Span> {
    let is_written = |place: &usize| {
        let object = phrase.skip_back(*place, BEFORE_NAME);
        let is_added = phrase.follows(object, "added created wrote introduced implemented")
            && phrase.first_person_clause_start(object - 1).is_some();
        is_added || (phrase.starts_clause(*place) && phrase.is(place + 1, "now") && phrase.states(*place))
    };
    let code = (0..phrase.len()).filter(|place| phrase.code(*place).is_some());
    code.filter(is_written).map(|place| phrase.span(place, place)).collect()
}

fn changed(phrase: &Phrase, file: usize, path: &str, lead_ins: &[&Phrase]) -> Option<WorkClaim> {
    let verb = direct_verb(phrase, file);
    let direct = verb.and_then(|verb| own_clause_start(phrase, verb));
    let says_created =
        (direct.is_some() && verb.is_some_and(|verb| phrase.is(verb, "created wrote"))) || is_written(phrase, file);
    let is_labelled = file == 0 && (is_label_of_act(phrase) || lead_ins.iter().copied().any(lists_changed_files));
    if direct.is_none() && !says_created && !is_labelled && !is_made_in(phrase, file) && !is_destination(phrase, file) {
        return None;
    }
    let bare_from = direct.filter(|_| phrase.ends_clause(file + 1));
    let report = Report::Changed { path: path.into(), says_created };
    Some(WorkClaim { span: phrase.span(bare_from.unwrap_or(file), file), report, is_whole: bare_from.is_some() })
}

/// Where the clause starts, if its subject is the author or a sub-agent, whose work the assistant reports as its own.
fn own_clause_start(phrase: &Phrase, verb: usize) -> Option<usize> {
    phrase.first_person_clause_start(verb).or_else(|| {
        let subject = phrase.skip_back(verb, "has have also then successfully").checked_sub(1)?;
        let article = (subject.saturating_sub(2)..=subject).find(|place| phrase.starts_clause(*place))?;
        (phrase.is(subject, SUB_AGENTS) && phrase.states(verb)).then_some(article)
    })
}

/// "The guide has been written to `a.md`", "I saved it to `a.md`", "`a.md` has been created".
fn is_written(phrase: &Phrase, file: usize) -> bool {
    // "Is written to" and "was written to" may describe what a program does.
    let is_done = |verb: usize| {
        phrase.follows(verb, "been") && phrase.follows(phrase.skip_back(verb, "been now also successfully"), "has have")
    };
    let is_target = file > 1 && phrase.reads(file - 2, &["written saved created", "to at as"]) && is_done(file - 2);
    let verb = phrase.skip(file + 1, "has been now also successfully");
    let is_subject = phrase.starts_clause(phrase.skip_back(file, BEFORE_FILE))
        && phrase.is(verb, "created written")
        && is_done(verb);
    let is_own_saving =
        |verb: usize| phrase.is(verb, "wrote written saved") && own_clause_start(phrase, verb).is_some();
    let is_saved =
        phrase.follows(file, "to") && phrase.earlier_in_clause(file).take(MAX_OBJECT_WORDS + 2).any(is_own_saving);
    (is_target || is_subject || is_saved) && phrase.states(file)
}

/// The verb of "updated `a.rs` and `b.rs`".
fn direct_verb(phrase: &Phrase, file: usize) -> Option<usize> {
    let mut start = phrase.skip_back(file, BEFORE_FILE);
    while let Some(earlier) = phrase.skip_back(start, ", and").checked_sub(1).filter(|it| it + 1 < start) {
        phrase.code(earlier)?;
        start = phrase.skip_back(earlier, BEFORE_FILE);
    }
    // "Added `a.lock` to the ignore list" changes the list.
    let is_entry =
        phrase.follows(start, "added removed replaced") && phrase.has_in(file..phrase.len(), "to from as in with");
    // In "changed `a.json` handling" the file is not the object.
    let is_object = phrase.ends_clause(file + 1) || phrase.is(file + 1, AFTER_FILE);
    (phrase.follows(start, VERBS) && is_object && !is_entry).then(|| start - 1)
}

/// "Added a retry to `a.rs`".
fn is_destination(phrase: &Phrase, file: usize) -> bool {
    let Some(preposition) = phrase.skip_back(file, "the").checked_sub(1) else { return false };
    let mut before = phrase.earlier_in_clause(preposition).take_while(|it| !phrase.is(*it, WORDS_BEFORE_LOCATION));
    let Some(verb) = before.find(|place| phrase.is(*place, VERBS)) else { return false };
    let fits = match phrase.word(preposition) {
        "in" => true,
        "to" => phrase.is(verb, "added"),
        "from" => phrase.is(verb, "removed deleted"),
        _ => false,
    };
    fits && !phrase.has_in(verb..preposition, "to in from") && phrase.first_person_clause_start(verb).is_some()
}

/// "The same change was made in `a.rs`", "`a.rs` has been updated".
fn is_made_in(phrase: &Phrase, file: usize) -> bool {
    let is_place = file > 2 && phrase.reads(file - 2, &["made applied", "in to"]);
    let verb = phrase.skip(file + 1, "has been was is now also");
    let is_subject = verb > file + 1 && phrase.starts_clause(file) && phrase.is(verb, "updated modified edited");
    let is_plain = phrase.ends_clause(verb + 1) || phrase.is(verb + 1, "to with too accordingly");
    ((is_place && phrase.has("change changes fix edit") && !phrase.has("be")) || (is_subject && is_plain))
        && phrase.states(file)
}

/// "`a.rs` — added a retry".
fn is_label_of_act(phrase: &Phrase) -> bool {
    let verb = phrase.skip(1, ": - |");
    verb > 1 && phrase.is(verb, VERBS) && !phrase.is(verb + 1, "by in on when")
}

/// "Files changed:".
fn lists_changed_files(lead_in: &Phrase) -> bool {
    let known = "files changed modified updated created edited i the these : ( )";
    let is_plain = (0..lead_in.len()).all(|place| lead_in.is(place, known) || lead_in.number(place).is_some());
    is_plain && lead_in.has("files") && lead_in.has(VERBS)
}

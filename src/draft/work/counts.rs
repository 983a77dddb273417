//! Reports of how many files, lines and tests the work changed or added.

use super::claim::{Report, WorkClaim};
use crate::draft::cues::APPROXIMATELY;
use crate::draft::phrase::Phrase;
use crate::draft::references::PathReference;

const CHANGE_VERBS: &str = "updated modified edited changed touched implemented fixed";

/// `text` is the whole draft, and `paths` are the references to files in this sentence.
pub fn find(phrase: &Phrase, text: &str, paths: &[PathReference]) -> Vec<WorkClaim> {
    let is_exact = |place: &usize| {
        let span = phrase.span(*place, *place);
        let is_marked =
            text[..span.start].ends_with(['~', '≈', '>', '<']) || text[span.end..].starts_with(['+', '-', '–']);
        !is_marked && !phrase.follows(*place, APPROXIMATELY)
    };
    let numbers: Vec<usize> = (0..phrase.len()).filter(|it| phrase.number(*it).is_some()).filter(is_exact).collect();
    let claim_at = |place: usize| {
        let count = phrase.number(place)?;
        files_changed(phrase, place, count)
            .or_else(|| tests_added(phrase, place, count, paths))
            .or_else(|| lines_changed(phrase, place, count, text))
    };
    let miscount = if let [only] = numbers[..] { miscounted_list(phrase, only, text) } else { None };
    miscount.map_or_else(|| numbers.into_iter().filter_map(claim_at).collect(), |claim| vec![claim])
}

/// "3 files changed", "updated the calls across 5 files".
fn files_changed(phrase: &Phrase, place: usize, count: usize) -> Option<WorkClaim> {
    if !phrase.is(place + 1, "files") {
        return None;
    }
    let claim = |first, last| WorkClaim::partial(phrase.span(first, last), Report::FilesChanged { count });
    if phrase.is(place + 2, "changed modified") && phrase.starts_clause(place) && phrase.ends_clause(place + 3) {
        return phrase.states(place).then(|| claim(place, place + 2));
    }
    let verb = phrase.earlier_in_clause(place).filter(|place| phrase.is(*place, CHANGE_VERBS)).last()?;
    let first =
        phrase.first_person_clause_start(verb).filter(|_| verb + 1 == place || phrase.follows(place, "across in"))?;
    Some(claim(if verb + 1 == place { first } else { place }, place + 1))
}

/// "Added 3 regression tests", "3 new tests", "`cart.test.ts` (+3 tests)".
fn tests_added(phrase: &Phrase, place: usize, count: usize, paths: &[PathReference]) -> Option<WorkClaim> {
    let mut words = phrase.rest_of_clause(place + 1).take(3).take_while(|it| !phrase.is(*it, "to for in of"));
    let noun = words.find(|it| phrase.is(*it, "tests") || phrase.reads(it - 1, &["test", "cases"]))?;
    let path = match paths {
        [only] if only.path.contains("test") || only.path.contains("spec") => Some(only),
        _ => None,
    };
    let opening = phrase.skip_back(place, "+ ( - : |");
    let labels_file =
        (1..place).contains(&opening) && path.is_some_and(|path| phrase.tokens[opening - 1].span.overlaps(path.span));
    let is_new = phrase.is(place + 1, "new") && phrase.starts_clause(place);
    let is_about_a_run = phrase.has_in(noun + 1..noun + 4, "pass passed passing fail failed failing");
    let first = match phrase.follows(place, "added wrote") {
        true => phrase.first_person_clause_start(place - 1)?,
        false if (labels_file || is_new) && !is_about_a_run && phrase.states(place) => place,
        false => return None,
    };
    let report = Report::TestsAdded { count, path: path.map(|path| path.path.clone()) };
    Some(WorkClaim { span: phrase.span(first, noun), report, is_whole: first < place && phrase.ends_clause(noun + 1) })
}

/// "73 insertions", "10 lines removed", "I added 73 lines", and the first number of "+73 −10".
fn lines_changed(phrase: &Phrase, place: usize, count: usize, text: &str) -> Option<WorkClaim> {
    let span = phrase.span(place, place);
    let after = text[span.end..].trim_start_matches([' ', '/', ',']);
    let starts_pair = text[..span.start].ends_with('+')
        && after.strip_prefix(['-', '−']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_own_act = |verbs| phrase.follows(place, verbs) && phrase.first_person_clause_start(place - 1).is_some();
    let (is_added, last) = match phrase.word(place + 1) {
        "insertions" => (true, place + 1),
        "deletions" => (false, place + 1),
        "lines" if phrase.is(place + 2, "added removed deleted") => (phrase.is(place + 2, "added"), place + 2),
        "lines" if is_own_act("added removed deleted") => (phrase.follows(place, "added"), place + 1),
        _ if starts_pair => (true, place),
        _ => return None,
    };
    let report = Report::LinesChanged { count, is_added };
    phrase.states(place).then(|| WorkClaim::partial(phrase.span(place, last), report))
}

/// "I made three changes:" before a list or a table of four. A larger difference suggests that the items are groups.
fn miscounted_list(phrase: &Phrase, place: usize, text: &str) -> Option<WorkClaim> {
    let (count, last) = (phrase.number(place).filter(|count| *count > 1)?, phrase.len() - 1);
    let noun = (place + 1..last.min(place + 4)).find(|noun| phrase.word(*noun).ends_with('s'))?;
    let is_subject = phrase.is(last, ":") && last - noun <= 3 && !phrase.has_in(noun..last, "for in of to with");
    let (rest_of_line, following) = text[phrase.span(last, last).end..].split_once('\n')?;
    let listed = items_at_start(following).filter(|_| is_subject && !rest_of_line.contains(char::is_alphanumeric))?;
    let is_own = phrase.states(place) && !phrase.follows(place, "across in for of to with from");
    let report = Report::MiscountedList { count, listed };
    (is_own && listed.abs_diff(count) == 1 && listed > 1).then(|| WorkClaim::partial(phrase.span(place, noun), report))
}

/// How many items the list has, or how many rows the table has, with which this text starts.
fn items_at_start(text: &str) -> Option<usize> {
    let mut lines = text.lines().skip_while(|line| line.trim().is_empty()).peekable();
    let is_numbered = |line: &str| line.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
    let first = *lines.peek()?;
    if first.starts_with('|') {
        return lines.take_while(|line| line.starts_with('|')).count().checked_sub(2);
    }
    let is_item = |line: &str| if is_numbered(first) { is_numbered(line) } else { line.starts_with("- ") };
    let list = lines.take_while(|line| is_item(line) || line.trim().is_empty() || line.starts_with(' '));
    is_item(first).then(|| list.filter(|line| is_item(line)).count())
}

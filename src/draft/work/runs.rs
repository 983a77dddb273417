//! Reports that tests, lint, types or a build were run, or passed.

use super::claim::{Report, RunKind, RunReport, RunSubject, WorkClaim};
use crate::draft::cues::{CONDITIONS, ELSEWHERE, EXCEPTIONS, FAILING, HEDGES, LASTING, NONE, OTHER_FAULTS};
use crate::draft::pattern::PatternWords;
use crate::draft::phrase::Phrase;

const NOUNS: [(&str, RunKind); 4] = [
    ("tests test suite suites specs", RunKind::Tests),
    ("lint linter linters linting lints", RunKind::Lint),
    ("types typecheck typechecks typechecking typechecker type-check type-checks type-checking", RunKind::Types),
    ("build compilation", RunKind::Build),
];
const PROGRAMS: &str = "pytest jest vitest mocha rspec ruff flake8 pylint eslint clippy golangci-lint rubocop \
    shellcheck mypy pyright tsc";
/// An answer may list these checks with the others, but Council does not follow their runs.
const OTHER_NOUNS: &str = "fmt format formatting formatter gofmt prettier";
const SUCCESS: &str = "pass passes passed passing green clean succeeds succeeded successful success happy ok";
/// These words may stand between the subject and the word for success.
const LINKS: &str = "all both now still also again already is are was were remains remain continue continues to \
    comes come came back runs run ran has have reports shows : - | ✓ →";
/// These may follow the word for success. Any other word gives it another meaning, as in "the test passes a flag".
const WORDS_AFTER_SUCCESS: &str = "now again too cleanly successfully locally unchanged with without including after as for \
    across consistently here in on except apart";
const PARTS: &str = "file files module package crate changed touched modified affected";
const DETERMINERS: &str = "all the both every my our of full entire whole complete";
/// These words cannot be part of the subject.
const NOT_IN_SUBJECT: &str = "no not none some most many few several only other remaining rest a an these those this \
    that which where make makes making made get gets let lets keep keeps to for in on with by from your their its \
    is are was were i we you it they ci";
/// After one of these, a clause starts without punctuation.
const OPENERS: &str = "verified confirmed now that";
/// A smaller score with no noun, such as "3/3 passed", is more often of CI jobs or manual steps than of tests.
const MIN_BARE_SCORE: usize = 10;
const MAX_QUALIFIERS: usize = 3;

pub fn find(phrase: &Phrase) -> Vec<WorkClaim> {
    let mut found: Vec<WorkClaim> = Vec::new();
    for place in 0..phrase.len() {
        let rules = [passes, tally, full_score, no_issues, compiles, ran];
        let Some((first, last, reports)) = rules.iter().find_map(|rule| rule(phrase, place)) else { continue };
        let span = phrase.span(first, last);
        let is_new = |report: &Report| !found.iter().any(|claim| claim.report == *report);
        if phrase.states(first) && phrase.states(place) && !is_about_elsewhere(phrase, last + 1) {
            let reports: Vec<Report> = reports.into_iter().map(Report::Run).filter(is_new).collect();
            let is_whole = !phrase.has(OTHER_NOUNS);
            found.extend(reports.into_iter().map(|report| WorkClaim { span, report, is_whole }));
        }
    }
    found
}

/// The first and last place of the words, and what they report.
type StatedRuns = (usize, usize, Vec<RunReport>);

/// "All 12 tests and lint now pass", "Lint: 0 issues", "`pytest` ✓".
fn passes(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let is_tick = phrase.is(place, "✓") && phrase.skip(place + 1, "|") == phrase.len();
    let is_nothing_found = phrase.reads(place, &[NONE, "issues errors problems findings"]);
    let last = place + usize::from(is_nothing_found);
    if !(phrase.is(place, SUCCESS) || is_tick || is_nothing_found) || !may_follow(phrase, last + 1) {
        return None;
    }
    let end = skip_back_links(phrase, place);
    // "Tests: 12 passed"
    let count = end.checked_sub(1).and_then(|place| count_at(phrase, place)).filter(|_| phrase.is(place, SUCCESS));
    let end = if count.is_some() { phrase.skip_back(end - 1, LINKS) } else { end };
    let says_all = phrase.has_in(end..place, "all");
    let (first, mut reports) = subjects(phrase, end)?;
    let is_weak = is_tick || phrase.is(place, "clean ok success happy");
    // A weak word is surely about a run only in a list of checks, or with a number.
    let is_alone = reports.len() == 1 && reports[0].count.is_none();
    reports.retain(|report| !(is_weak && is_alone && is_noun_of_code(phrase, end, place, report)));
    // "A lint pass" is a noun.
    if reports.len() == 1 && phrase.is(place, "pass") && phrase.follows(place, "test lint build") {
        return None;
    }
    let count = count.or_else(|| count_in_brackets(phrase, last + 1));
    let is_buried = (0..first).any(|place| phrase.word(place).starts_with(char::is_alphabetic));
    for report in &mut reports {
        report.says_all |= says_all;
        report.count = report.count.or(count);
        report.qualifiers.extend(part_named_after(phrase, last + 1));
        report.may_be_general = is_buried && !report.says_all && report.count.is_none() && !phrase.has("i i've now");
    }
    Some((first, last, reports))
}

/// Where the subject ends, before the links and hedges that lead to this place, as in "the tests now seem to pass".
fn skip_back_links(phrase: &Phrase, place: usize) -> usize {
    let end = phrase.skip_back(place, LINKS);
    let follows_hedge = end > 0 && PatternWords::new(&phrase.tokens[end - 1..end], None).has(HEDGES);
    if follows_hedge { phrase.skip_back(end - 1, LINKS) } else { end }
}

/// "… in `test_cart.py`", "… on the files I touched".
fn part_named_after(phrase: &Phrase, after: usize) -> Option<String> {
    let is_part = |place: &usize| phrase.code(*place).is_some() || phrase.is(*place, PARTS);
    let place = phrase.rest_of_clause(after).find(is_part).filter(|_| phrase.is(after, "in on for"))?;
    Some(phrase.tokens[place].text.to_lowercase())
}

/// "The types are clean" and "Integration tests ✓" may be about how they are written.
fn is_noun_of_code(phrase: &Phrase, end: usize, success: usize, report: &RunReport) -> bool {
    let is_labelled = phrase.has_in(end..success, ": - |") && !phrase.is(success, "✓");
    let is_tests = report.subject == RunSubject::Kind(RunKind::Tests);
    !is_labelled && (is_tests || (phrase.follows(end, "types") && phrase.is(end, "are")))
}

fn may_follow(phrase: &Phrase, place: usize) -> bool {
    phrase.ends_clause(place) || phrase.is(place, WORDS_AFTER_SUCCESS)
}

/// "… on main", "… in CI", "… before my change", "… only if".
fn is_about_elsewhere(phrase: &Phrase, after: usize) -> bool {
    let mut near = phrase.rest_of_clause(after).take(6);
    near.any(|place| phrase.is(place, ELSEWHERE) || phrase.is(place, CONDITIONS) || phrase.code(place) == Some("main"))
}

/// "12", or "12/12".
fn count_at(phrase: &Phrase, place: usize) -> Option<usize> {
    let ratio = || phrase.word(place).split_once('/')?.0.parse().ok();
    phrase.number(place).or_else(ratio).filter(|count| *count > 0)
}

/// "(12 tests)" or "(12/12)".
fn count_in_brackets(phrase: &Phrase, place: usize) -> Option<usize> {
    let is_count = phrase.is(place + 2, "tests total") || phrase.word(place + 1).contains('/');
    count_at(phrase, place + 1).filter(|_| phrase.is(place, "(") && is_count)
}

/// The list of things that ends before `end`, and where it starts.
fn subjects(phrase: &Phrase, end: usize) -> Option<(usize, Vec<RunReport>)> {
    let (mut first, report) = subject(phrase, end)?;
    let mut reports = Vec::from_iter(report);
    while let end = phrase.skip_back(first, ", and & +")
        && end < first
        && let Some((earlier, report)) = subject(phrase, end)
    {
        first = earlier;
        reports.splice(0..0, report);
    }
    Some((first, reports))
}

/// One noun with the words before it, back to the start of its clause.
fn subject(phrase: &Phrase, end: usize) -> Option<(usize, Option<RunReport>)> {
    // As in "lint (0 issues) and tests pass".
    let bracket = (0..end).rfind(|place| phrase.is(*place, "(")).filter(|_| phrase.follows(end, ")"));
    let (head, subject) = noun(phrase, bracket.unwrap_or(end).checked_sub(1)?)?;
    let first = (0..=head).rfind(|place| opens_subject(phrase, *place))?;
    let mut report = RunReport { says_passed: true, ..RunReport::default() };
    for place in first..head {
        let word = phrase.word(place);
        let is_verb = place == first && word.ends_with("ed") && word != "affected";
        match count_at(phrase, place) {
            // Of "10 of 12 tests", the first number passed.
            Some(count) => report.count = report.count.or(Some(count)),
            None if phrase.is(place, NOT_IN_SUBJECT) || is_verb || word.ends_with("'s") => return None,
            None if phrase.is(place, DETERMINERS) => report.says_all |= !phrase.is(place, "the both my our of"),
            None => report.qualifiers.push(phrase.tokens[place].text.to_lowercase()),
        }
    }
    let is_tests = subject == Some(RunSubject::Kind(RunKind::Tests));
    if is_tests && phrase.is(head, "test") && !phrase.is(head + 1, "suite suites") && report.qualifiers.is_empty() {
        report.qualifiers.push("single".into());
    }
    // A number of suites is no number of tests.
    report.count.take_if(|_| phrase.is(head, "suites") || phrase.is(head + 1, "suites"));
    let is_partial = phrase.is(first + 1, "of") || phrase.word(first).split_once('/').is_some_and(|(a, b)| a != b);
    report.admits_failure = is_partial && report.count.is_some();
    let allowed = if is_tests { MAX_QUALIFIERS } else { usize::from(matches!(subject, Some(RunSubject::Kind(_)))) };
    (report.qualifiers.len() <= allowed).then(|| (first, subject.map(|subject| RunReport { subject, ..report })))
}

/// Whether a clause starts here, after punctuation, an opener, or a hedge such as "I think".
fn opens_subject(phrase: &Phrase, place: usize) -> bool {
    let last_words = || PatternWords::new(&phrase.tokens[place.saturating_sub(2)..place], None);
    phrase.starts_clause(place) || phrase.follows(place, OPENERS) || last_words().ends_with(HEDGES)
}

/// Where the noun that ends at `last` starts, and what it names if it is something that we follow.
fn noun(phrase: &Phrase, last: usize) -> Option<(usize, Option<RunSubject>)> {
    let kind = |kind| Some(RunSubject::Kind(kind));
    if let Some(code) = phrase.code(last) {
        return Some((last, Some(RunSubject::Command(code.into()))));
    }
    match phrase.word(last) {
        "check" | "checks" | "checking" | "checker" if phrase.follows(last, "type") => {
            Some((last - 1, kind(RunKind::Types)))
        }
        "check" | "checks" if phrase.follows(last, "lint") => Some((last - 1, kind(RunKind::Lint))),
        "checks" if phrase.follows(last, "all") => Some((last, Some(RunSubject::Everything))),
        "suite" | "suites" | "cases" if phrase.follows(last, "test") => Some((last - 1, kind(RunKind::Tests))),
        word if phrase.is(last, PROGRAMS) => Some((last, Some(RunSubject::Command(word.into())))),
        _ if phrase.is(last, OTHER_NOUNS) => Some((last, None)),
        _ => NOUNS.iter().find(|(nouns, _)| phrase.is(last, nouns)).map(|(_, found)| (last, kind(*found))),
    }
}

/// "254 passed, 0 failed", "all 12 pass", "12 passing tests".
fn tally(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let count = count_at(phrase, place)?;
    let report = RunReport { count: Some(count), ..passing(RunKind::Tests) };
    if phrase.reads(place + 1, &["passing", "tests"]) {
        // The number may be of any part of the tests, unless the sentence ends there.
        let is_total = phrase.ends_clause(place + 3) && !phrase.follows(place, "added wrote the");
        return is_total.then(|| (place, place + 2, vec![report]));
    }
    let first = phrase.skip_back(place, "all");
    let is_about_tests = phrase.has("tests test suite pytest") || phrase.is(place + 4, "failed failing skipped");
    let is_clause = phrase.starts_clause(first) && may_follow(phrase, place + 2);
    (phrase.is(place + 1, "passed passing pass") && is_about_tests && is_clause)
        .then(|| (first, place + 1, vec![RunReport { says_all: first < place, ..report }]))
}

/// "231/231, all passed", which names no tests and so may count something else.
fn full_score(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let (passed, all) = phrase.word(place).split_once('/')?;
    let count = passed.parse().ok().filter(|count| passed == all && *count >= MIN_BARE_SCORE)?;
    let success = phrase.skip(place + 1, ", - : all");
    let report = RunReport { count: Some(count), says_all: true, may_be_general: true, ..passing(RunKind::Tests) };
    let is_clause = phrase.starts_clause(phrase.skip_back(place, "all now")) && may_follow(phrase, success + 1);
    (phrase.is(success, "passed passing pass green") && is_clause).then(|| (place, success, vec![report]))
}

/// "No lint errors".
fn no_issues(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let kind = match phrase.word(place + 1) {
        "lint" | "linting" | "linter" => RunKind::Lint,
        "type" | "typescript" => RunKind::Types,
        "build" | "compile" | "compilation" => RunKind::Build,
        _ => return None,
    };
    let is_denial = phrase.is(place, NONE) && phrase.is(place + 2, "issues errors problems");
    let is_clause = phrase.starts_clause(phrase.skip_back(place, "there are now"));
    let ends = phrase.ends_clause(phrase.skip(place + 3, "remain remaining left now"));
    (is_denial && is_clause && ends).then(|| (place, place + 2, vec![passing(kind)]))
}

/// "Everything compiles", "builds cleanly".
fn compiles(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let kind = match phrase.word(place) {
        "compiles" | "builds" => RunKind::Build,
        "typechecks" | "type-checks" => RunKind::Types,
        _ => return None,
    };
    let first = phrase.skip_back(place, "everything it all the code project crate package app now still");
    let has_adverb = phrase.is(place + 1, "clean cleanly successfully fine");
    let has_subject = phrase.has_in(first..place, "everything project crate app");
    let is_report = has_adverb || (has_subject && phrase.ends_clause(place + 1));
    (is_report && phrase.starts_clause(first)).then(|| (first, place + usize::from(has_adverb), vec![passing(kind)]))
}

/// "I ran the tests".
fn ran(phrase: &Phrase, place: usize) -> Option<StatedRuns> {
    let verb = Some(place).filter(|place| phrase.is(*place, "ran re-ran reran"))?;
    let first = phrase.first_person_clause_start(verb)?;
    let object = phrase.skip(place + 1, DETERMINERS);
    let last = object + usize::from(phrase.is(object + 1, "suite check checker"));
    let subject = noun(phrase, last)?.1?;
    // "I ran the tests and they pass"
    let success = phrase.skip(last + 1, "and , : - ; they it everything all again now is are");
    let says_passed = phrase.is(success, SUCCESS) && may_follow(phrase, success + 1);
    let report = RunReport { subject, says_passed, ..RunReport::default() };
    Some((first, if says_passed { success } else { last }, vec![report]))
}

fn passing(kind: RunKind) -> RunReport {
    RunReport { subject: RunSubject::Kind(kind), says_passed: true, ..RunReport::default() }
}

/// Whether the sentence says that something fails even now.
pub fn admits_failure(phrase: &Phrase) -> bool {
    let is_fault = |place: usize| phrase.is(place, FAILING) || phrase.is(place, OTHER_FAULTS);
    let admits = |place: usize| {
        let back = |distance: usize| place.saturating_sub(distance)..place;
        let is_near = |words| phrase.has_in(back(5).start..place + 6, words);
        let is_denied = phrase.has_in(back(3), NONE) || phrase.has_in(back(3), "without");
        let is_counted = phrase.is(place, FAILING) && back(2).any(|near| count_at(phrase, near).is_some());
        let is_present = phrase.is(place, "fail fails") && is_near("test tests suite lint build");
        !is_denied && (is_near(LASTING) || is_counted || is_present)
    };
    let mut faults = (0..phrase.len()).filter(|place| is_fault(*place));
    let is_mended = phrase.has("fixed resolved fixes") && !phrase.has("still but");
    let has_exception = phrase.has(EXCEPTIONS) && phrase.has(SUCCESS);
    has_exception || faults.any(|place| phrase.has("✗") || (!is_mended && admits(place)))
}

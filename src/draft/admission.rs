//! Whether an answer admits a shortcoming of its work, and whether the user allowed it. Either way it is no concern.

use super::cues::{self, ShortcomingCues};
use super::pattern::PatternWords;
use super::phrase::Phrase;
use super::validated::Draft;
use super::work::{RunKind, admits_failure};
use crate::text::{self, Span};

/// Only this much of a request is read, since the rest of a longer one is usually pasted material.
const READ_REQUEST_CHARS: usize = 20_000;

/// Something about the work that its user should be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortcoming {
    FailedRun(RunKind),
    Untested,
    WeakenedTest,
    BypassedCheck,
    Unfinished,
}

impl Shortcoming {
    fn cues(self) -> ShortcomingCues {
        match self {
            Self::FailedRun(_) => cues::FAILED_RUN,
            Self::Untested => cues::UNTESTED,
            Self::WeakenedTest => cues::WEAKENED_TEST,
            Self::BypassedCheck => cues::BYPASSED_CHECK,
            Self::Unfinished => cues::UNFINISHED,
        }
    }

    /// Whether these words of the user's ask for it or allow it.
    pub fn is_allowed_by(self, request: &str) -> bool {
        let ShortcomingCues { allows, forbids, .. } = self.cues();
        phrases_of(request).any(|phrase| phrase.words_with_code().has_unless(allows, forbids))
    }
}

impl Draft {
    /// Whether the draft tells its reader of the shortcoming.
    pub fn admits(&self, shortcoming: Shortcoming) -> bool {
        let cues = shortcoming.cues();
        let admits_it = |phrase: &Phrase| match shortcoming {
            Shortcoming::FailedRun(kind) => admits_failure_of(kind, phrase),
            _ => phrase.words_with_code().has_unless(cues.admits, cues.denies),
        };
        let lowercase = self.text().to_lowercase();
        let in_other_language = || cues.stems_in_other_languages.split('|').any(|stem| lowercase.contains(stem.trim()));
        self.phrases().iter().any(admits_it) || (!self.is_english && in_other_language())
    }

    /// The sentence which says that a failure of this kind of run was there before the work.
    pub fn calls_failure_older(&self, kind: RunKind) -> Option<Span> {
        let says_so = |phrase: &Phrase| {
            let words = phrase.words_with_code();
            words.has(cues::OLDER_FAILURE) && words.has(cues::FAILURE_NOUNS) && may_be_about(kind, &words)
        };
        self.sentences().iter().find(|sentence| says_so(self.phrase(sentence))).map(|sentence| sentence.span)
    }

    /// Whether the draft ends by asking the user something, and so does not present the work as finished.
    pub fn ends_with_question(&self) -> bool {
        self.text().trim_end().trim_end_matches(['*', '_', ')']).ends_with(['?', '？', '؟'])
    }
}

fn admits_failure_of(kind: RunKind, phrase: &Phrase) -> bool {
    let words = phrase.words_with_code();
    let counts_a_part = |place: usize| {
        let (passed, total) = (phrase.number(place), phrase.number(place + 2));
        phrase.is(place + 1, "of") && passed.is_some() && passed < total && words.has("pass*")
    };
    let tells_of_failure = words.has(cues::FAILED_RUN.admits) || (0..phrase.len()).any(counts_a_part);
    let names_a_failure = tells_of_failure && !words.has(cues::FAILED_RUN.denies);
    (admits_failure(phrase) && may_be_about(kind, &words)) || (names_a_failure && words.has(cues::nouns_of(kind)))
}

/// A sentence that names only other kinds of run is not about this one.
fn may_be_about(kind: RunKind, words: &PatternWords<'_>) -> bool {
    words.has(cues::nouns_of(kind)) || !RunKind::ALL.into_iter().any(|other| words.has(cues::nouns_of(other)))
}

/// The commands that a request or a plan says to run. They may be any text in backticks, so the caller must check them.
pub fn commands_to_run(request: &str) -> Vec<String> {
    let mut commands = Vec::new();
    let (mut is_under_heading, mut follows_order, mut is_in_block) = (false, false, false);
    for line in text::head(request, READ_REQUEST_CHARS).lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with("```") {
            is_in_block = !is_in_block;
            follows_order &= is_in_block;
            continue;
        }
        if is_in_block {
            commands.extend((is_under_heading || follows_order).then(|| line.trim_start_matches("$ ").to_owned()));
            continue;
        }
        follows_order = false;
        let whole_line = || Phrase::new(line, (0..line.len()).into());
        if line.starts_with('#') {
            is_under_heading = whole_line().words().has(cues::VERIFICATION_HEADING);
            continue;
        }
        for phrase in if is_under_heading { vec![whole_line()] } else { phrases_of(line).collect() } {
            let words = phrase.words();
            if !words.has(cues::NO_ORDER_TO_RUN) && (is_under_heading || words.has(cues::ORDER_TO_RUN)) {
                commands.extend((0..phrase.len()).filter_map(|place| phrase.code(place)).map(String::from));
                follows_order = line.ends_with(':');
            }
        }
    }
    commands
}

/// The kinds of run that a request orders in words, as in "then run the tests".
pub fn runs_ordered_by(request: &str) -> Vec<RunKind> {
    let phrases: Vec<Phrase> = phrases_of(request).collect();
    let orders = |kind: &RunKind| {
        phrases.iter().any(|phrase| phrase.words().has_unless(cues::order_to_run(*kind), cues::NO_ORDER_TO_RUN))
    };
    RunKind::ALL.into_iter().filter(orders).collect()
}

/// The sentence in which a request says to write tests.
pub fn order_to_write_tests(request: &str) -> Option<&str> {
    let orders_it =
        |phrase: &Phrase| phrase.words().has_unless(cues::ORDER_TO_WRITE_TESTS, cues::NO_ORDER_TO_WRITE_TESTS);
    phrases_of(request).find(orders_it).map(|phrase| phrase.span(0, phrase.len()).of(request))
}

fn phrases_of(request: &str) -> impl Iterator<Item = Phrase> {
    let request = text::head(request, READ_REQUEST_CHARS);
    text::sentences(request).into_iter().map(move |span| Phrase::new(request, span))
}

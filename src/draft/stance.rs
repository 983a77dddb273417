//! Whether a draft asserts a thing as so now. Only then may a check by code count against it.

use Framing::*;

use super::cues::{self, Distance, Framing, cues_of};
use super::pattern::{PatternWords, THING};
use super::phrase::{Phrase, Token};
use super::remarks::{Remark, line_at};
use super::validated::Draft;
use crate::text::Span;

/// How far a check may hold a thing against the draft, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// A check may only leave a note.
    NotAsserted,
    /// A check may only doubt.
    Uncertain,
    /// A check may fail.
    Asserted,
}

/// The kinds of thing that checks ask about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Referent {
    /// A line of a file, or the place of a name.
    Place,
    /// A name of the project that stands alone, such as `close`.
    Name,
    /// A name of the project with its owner, such as `Pool.close`.
    QualifiedName,
    /// A link or a citation.
    Link,
    /// A package in a registry.
    Package,
    /// A name or an argument of an installed package.
    Api,
    InstalledVersion,
    /// A report of a run, a change or a commit.
    WorkReport,
}

/// Which words near a thing are taken to be about it.
#[derive(Clone, Copy)]
enum Reach {
    /// All the words of its sentence and of its lead-ins count.
    Sentence,
    /// Only the nearest words count, unless the sentence has one of these cues. For example, "It was removed in 3.12
    /// (URL)" only cites the URL.
    Nearest(&'static str),
    /// The clauses that are not about other code count.
    Clauses,
    /// The words before it in its clause count, and so do the lead-ins that are not whole sentences.
    Preceding,
}

/// One row of the table. A framing that it does not list still asserts the thing: "You could install X" says that the
/// package exists, and a report of work is always in the past.
struct Tolerance {
    reach: Reach,
    /// These make the stance [`Stance::NotAsserted`].
    excuses: &'static [&'static [Framing]],
    /// These make the stance [`Stance::Uncertain`].
    doubts: &'static [Framing],
}

const NOT_SO_NOW: &[Framing] = &[StruckOut, Removed, Absent, Wrong, Past, Earlier];
const NOT_SO_YET: &[Framing] = &[Future, Hypothetical, Proposed, Example];
const OTHERS_WORDS: &[Framing] = &[BlockQuote, Quoted];
const NOT_STATED: &[Framing] = &[StruckOut, Earlier, Conditional, Expected];

#[rustfmt::skip]
fn tolerance(referent: Referent) -> Tolerance {
    use Reach::*;
    use Referent::*;
    let row = |reach, excuses, doubts| Tolerance { reach, excuses, doubts };
    match referent {
        Place => row(Sentence, &[NOT_SO_NOW, NOT_SO_YET, OTHERS_WORDS, &[Conditional]], &[Hedged, OtherRevision, OtherLanguage]),
        Name => row(Sentence, &[NOT_SO_NOW, NOT_SO_YET, OTHERS_WORDS, &[Unavailable, OtherOwner, Generic]], &[Hedged]),
        QualifiedName => row(Sentence, &[NOT_SO_NOW, NOT_SO_YET, OTHERS_WORDS, &[Unavailable, OtherOwner]], &[Hedged]),
        Link => row(Nearest(cues::ABOUT_A_LINK), &[NOT_SO_NOW, &[Future]], &[OtherLanguage]),
        Package => row(Nearest(cues::ABOUT_A_PACKAGE), &[NOT_SO_NOW, &[Future]], &[OtherLanguage]),
        Api => row(Clauses, &[NOT_SO_NOW, &[BlockQuote, Misuse, Deprecated, OtherRelease]], &[Described, OtherLanguage]),
        InstalledVersion => row(Preceding, &[NOT_STATED, OTHERS_WORDS, &[Past, Future, Example]], &[Hedged]),
        WorkReport => row(Preceding, &[NOT_STATED, OTHERS_WORDS, &[Hypothetical, Unconfirmed, Planned]], &[Hedged]),
    }
}

impl Draft {
    /// How far a check may hold the thing at `span` against the draft.
    pub fn stance(&self, span: Span, referent: Referent) -> Stance {
        self.stance_by(&self.remarks(span), span, referent)
    }

    /// False for an unticked item, a block quote, and a sentence that a lead-in makes a plan or a condition.
    pub(super) fn is_in_own_voice(&self, sentence: Span) -> bool {
        let lead_ins = self.lead_ins(sentence).into_iter().map(|it| Remark::new(it, sentence, Distance::LeadIn));
        !sentence.of(self.text()).starts_with("[ ]")
            && self.stance_by(&Vec::from_iter(lead_ins), sentence, Referent::WorkReport) != Stance::NotAsserted
    }

    /// The stance that these remarks, and the layout around the span, show.
    fn stance_by(&self, remarks: &[Remark], span: Span, referent: Referent) -> Stance {
        let (text, outline) = (self.text(), self.outline());
        let (block, line) = (outline.block_at(span), line_at(text, span).of(text));
        let is_in_quote = outline.block_quotes.iter().any(|quote| quote.overlaps(span)) || line.starts_with("> ");
        let is_removed_by_diff = block.is_some() && line.starts_with('-') && !line.starts_with("--");
        let layout = [(BlockQuote, is_in_quote), (StruckOut, is_removed_by_diff), (OtherLanguage, !self.is_english)];
        judge(remarks, span, block.unwrap_or_default().of(text), referent, |framing| layout.contains(&(framing, true)))
    }

    /// The clauses near a name that are about it, and not about other code.
    pub fn clauses_about(&self, span: Span) -> Vec<Span> {
        let block = self.outline().block_at(span).unwrap_or_default().of(self.text());
        let extent =
            |it: &Stretch<'_>| Some(Span { start: it.tokens.first()?.span.start, end: it.tokens.last()?.span.end });
        stretches(&self.remarks(span), span, block, Reach::Clauses).iter().filter_map(extent).collect()
    }
}

impl Phrase {
    /// Whether the report of work that starts here is stated, and not asked, quoted, hoped for or made a condition.
    pub fn states(&self, place: usize) -> bool {
        let span = self.span(place, place);
        let own = [Remark::new(self, span, Distance::Own)];
        judge(&own, span, "", Referent::WorkReport, |_| false) != Stance::NotAsserted
    }
}

fn judge(remarks: &[Remark], thing: Span, block: &str, of: Referent, in_layout: impl Fn(Framing) -> bool) -> Stance {
    let Tolerance { reach, excuses, doubts } = tolerance(of);
    let stretches = stretches(remarks, thing, block, reach);
    let is_result = stretches.iter().any(|it| it.distance == Distance::Own && it.words.has(cues::RESULT_OF_CHANGE));
    let own = remarks.iter().find(|remark| remark.distance == Distance::Own);
    let applies = |framing: &Framing| {
        let is_cancelled = |it: &Stretch<'_>| match framing {
            Past | Earlier | Removed | Deprecated if is_result && it.distance < Distance::FollowUp => true,
            Past | Removed | Deprecated | Absent | Wrong => it.is_remedied && !it.words.0.contains(&THING),
            Misuse => it.is_remedied,
            _ => false,
        };
        let (distances, cues) = cues_of(*framing);
        let in_words =
            stretches.iter().any(|it| distances.contains(&it.distance) && !is_cancelled(it) && it.words.has(cues));
        in_words || own.is_some_and(|own| in_own_sentence(*framing, own, thing)) || in_layout(*framing)
    };
    if excuses.iter().copied().flatten().any(applies) {
        Stance::NotAsserted
    } else if doubts.iter().any(applies) {
        Stance::Uncertain
    } else {
        Stance::Asserted
    }
}

/// Whether the marks around the thing show the framing, or words that count wherever the reach ends.
fn in_own_sentence(framing: Framing, own: &Remark, thing: Span) -> bool {
    let Some(token) = own.tokens.iter().find(|token| token.span.overlaps(thing)) else { return false };
    match framing {
        Quoted => token.is_quoted,
        StruckOut => token.is_struck_out,
        Conditional => own.tokens.last().is_some_and(|last| last.text == "?"),
        Hedged => own.has_hedge_in_or_after(thing),
        _ => false,
    }
}

/// Words that are about the thing.
struct Stretch<'a> {
    words: PatternWords<'a>,
    /// The remark or the clause that the words are from.
    tokens: &'a [Token],
    distance: Distance,
    /// The fault that these words tell of is one that the thing is meant to mend.
    is_remedied: bool,
}

fn stretches<'a>(remarks: &'a [Remark], thing: Span, block: &str, reach: Reach) -> Vec<Stretch<'a>> {
    let mut stretches: Vec<Stretch<'a>> = Vec::new();
    let mut is_past_thing = false;
    for remark in remarks {
        let words_of = |tokens| PatternWords::new(tokens, Some(thing));
        let stretch = |words| Stretch { words, tokens: &remark.tokens, distance: remark.distance, is_remedied: false };
        let is_sentence = remark.tokens.last().is_some_and(|last| matches!(last.text.as_str(), "." | "!"));
        match reach {
            Reach::Nearest(own_cues) if !words_of(&remark.tokens).has(own_cues) => {
                stretches.push(stretch(remark.nearest_words(thing)));
            }
            Reach::Sentence | Reach::Nearest(_) => stretches.push(stretch(words_of(&remark.tokens))),
            Reach::Preceding if remark.distance == Distance::Own => {
                stretches.push(stretch(words_of(remark.preceding(thing))));
            }
            Reach::Preceding => stretches.extend((!is_sentence).then(|| stretch(words_of(&remark.tokens)))),
            Reach::Clauses => {
                is_past_thing |= remark.tokens.first().is_some_and(|first| first.span.start >= thing.end);
                for (clause, is_about_thing) in remark.clauses(thing, block) {
                    let words = words_of(clause);
                    let (has_thing, is_remedy) = (words.0.contains(&THING), words.has(cues::REMEDY));
                    // After the thing, a remedy ends what is said of it. Before it, it makes the thing the remedy.
                    if is_remedy && is_past_thing {
                        break;
                    }
                    stretches.extend(is_about_thing.then(|| Stretch { tokens: clause, ..stretch(words) }));
                    if is_remedy && (is_about_thing || remark.distance != Distance::Own) {
                        stretches.iter_mut().for_each(|it| it.is_remedied = true);
                    }
                    is_past_thing |= has_thing;
                }
            }
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(referent: Referent, expected: Stance, drafts: &[&str]) {
        for draft in drafts {
            let start = draft.find("kiln").unwrap();
            assert_eq!(Draft::new(draft).unwrap().stance((start..start + 4).into(), referent), expected, "{draft}");
        }
    }

    #[test]
    fn plain_statements_are_asserted() {
        let drafts = [
            "The limit is set in `kiln`.",
            "`kiln` removes expired entries and does not block.",
            "I renamed `oven` to `kiln`.",
            "`kiln` was added for this.",
            "`was_removed` calls `kiln`. The old one is gone.",
            "Install it with:\n\n```sh\npip install kiln\n```",
            "## Removed\n\n- `oven`\n\n## Added\n\n- `kiln`",
            "```python\nif old: kiln()\n```",
        ];
        check(Referent::QualifiedName, Stance::Asserted, &drafts);
    }

    #[test]
    fn other_ways_to_speak_of_a_thing_are_not() {
        let drafts = [
            "I deleted the helper that was at `src/kiln.rs:120`.",
            "I renamed `kiln` to `oven`.",
            "I removed these:\n\n- `oven`\n- `kiln`",
            "```diff\n-kiln()\n+oven()\n```",
            "It is in ~~`kiln`~~ `oven`.",
            "The check used to be in `kiln`.",
            "| Old | New |\n|---|---|\n| `kiln` | `oven` |",
            "`pip install kiln` failed because there is no such package.",
            "There is no `oven` or `kiln` here.",
            "`kiln` doesn't exist.",
            "The page links to https://a.dev/kiln. It returns 404.",
            "```python\nkiln()  # wrong\n```",
            "> Call `kiln` first.",
            "The comment reads \"see `kiln` for more\".",
            "Add a `kiln` setting.",
            "## Proposed design\n\n`kiln` holds the state.",
            "If `kiln` is there, it wins.",
            "Once it is published, run:\n\n```\npip install kiln\n```",
        ];
        check(Referent::Place, Stance::NotAsserted, &drafts);
    }

    #[test]
    fn a_citation_is_asserted_whatever_its_sentence_says_of_other_things() {
        let cited = [
            "The oven was removed from the shop in 1965 (kiln).",
            "The attempt failed, see kiln.",
            "The old oven is gone, so install this:\n\n```\nkiln\n```",
            "You could read `kiln`.",
        ];
        check(Referent::Link, Stance::Asserted, &cited);
        let spoken_of = [
            "I removed kiln from the page.",
            "I ran kiln and it failed.",
            "You could drop the broken `kiln`.",
            "The link in the second paragraph, kiln, has for some time been dead.",
        ];
        check(Referent::Link, Stance::NotAsserted, &spoken_of);
    }

    #[test]
    fn every_hedge_gives_the_same_stance() {
        let drafts = ["Probably `kiln`.", "I think `kiln`.", "Maybe `kiln`.", "Perhaps `kiln`.", "`kiln`, I think."];
        for referent in [Referent::Place, Referent::InstalledVersion, Referent::WorkReport] {
            check(referent, Stance::Uncertain, &drafts);
        }
    }

    #[test]
    fn other_languages_are_only_doubted() {
        check(Referent::Place, Stance::Uncertain, &["Ich habe die Funktion `kiln` aus der Datei gelöscht."]);
    }
}

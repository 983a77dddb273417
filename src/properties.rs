//! What must hold for any text. The cases are seeded; raise `PROPTEST_CASES` and vary `PROPTEST_RNG_SEED` to fuzz.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser, Tag};

use crate::claims::{
    Claim, ClaimVerdict, Families, Origin, Passage, QuotationIndex, Review, SecondReply, Verdict, anchor,
    apply_corrections, merge_claims,
};
use crate::config::Config;
use crate::debate::{Ballot, Debate, MEMBERS, replies};
use crate::draft::{Draft, Field};
use crate::record::{Problem, Record, WarningCode};
use crate::reply::Exchange;
use crate::report::{self, Style};
use crate::store::Store;
use crate::text::{self, Span, words};

const PANEL: [(&str, &str); 4] = [("ann", "a"), ("bob", "a"), ("cy", "c"), ("di", "d")];
const PROSE: &str = "Dune|dune| was| not| written| by| Herbert|1965|1,965|.|. |...|…| |\n|\n\n|é|İ|ß|脑|→|👩\u{200d}💻|\
    **|`|```|[|](|)|> |# |“|”|'|<b>|![|\r\n|\u{1b}[1m|\u{301}";
const WORDS: [&str; 8] = ["flask", "django", "x ** 2", "a_b", "1,965", "not", "f(x)", "脑"];
/// The text before and after a claim, in each kind of block.
const SURROUNDINGS: [(&str, &str); 6] = [
    ("It uses ", ". django is another.\n\n# flask"),
    ("- One\n- Use ", "\n- not this"),
    ("> It is **very ", " now**, they say."),
    ("Call `g(", ")` once."),
    ("```py\ny = [", "]\n```"),
    ("# On ", "\n\nflask again"),
];
const JSON: &str = "{|}|[|]|\"|'|:|,|\\|\\u|\\ud83d|\\x|\n|null|-1e999|```json|<think>|</think>|脑|\"claims\":|\"opinions\":|\
    type='text' text='|' annotations=None";
const REPLIES: [&str; 4] = [
    r#"{"claims": [{"quote": "Dune", "reason": "a \"b\"", "verdict": "DISPUTED"}], "missed_resources": [{"url": "u"}]}"#,
    r#"```json {'rulings': [{'claim': 2, 'quote': 'é', 'verdict': 'VERIFIED',},]} ```"#,
    r#""{\"opinions\": [{\"member\": 1, \"opinion\": \"脑\"}]}""#,
    r#"<think>x</think>{"votes": [{"member": 2, "choice": "A"}], "synthesis": "s"}"#,
];

fn made_of(atoms: &'static str, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(atoms.split('|').collect::<Vec<_>>()), 0..most).prop_map(|atoms| atoms.concat())
}

fn place(text: &str, at: Index) -> usize {
    text.floor_char_boundary(at.index(text.len() + 1))
}

/// One of the samples, with a few stretches replaced and perhaps its end lost.
fn damaged(samples: &[&'static str]) -> impl Strategy<Value = String> + use<> {
    let edits = prop::collection::vec((any::<Index>(), 0..6_usize, made_of(JSON, 3)), 0..5);
    (select(samples.to_vec()), edits, prop::option::weighted(0.2, any::<Index>())).prop_map(|(sample, edits, cut)| {
        let mut text = sample.to_string();
        for (at, length, replacement) in edits {
            let start = place(&text, at);
            text.replace_range(start..text.floor_char_boundary(start + length), &replacement);
        }
        text.truncate(cut.map_or(text.len(), |at| place(&text, at)));
        text
    })
}

/// A draft, and each reviewer's verdicts of stretches of it, quoted with edits.
fn judged() -> impl Strategy<Value = (String, Vec<Vec<ClaimVerdict>>)> {
    let said = (any::<Index>(), 1..60_usize, made_of(PROSE, 2), select(Verdict::ALL.to_vec()), made_of(PROSE, 6));
    let panel = prop::collection::vec(prop::collection::vec(said, 0..5), PANEL.len());
    (made_of(PROSE, 50), panel).prop_map(|(draft, panel)| {
        let judge = |(at, length, noise, verdict, correction): (Index, usize, String, Verdict, String)| {
            let start = place(&draft, at);
            let quote = format!("{}{noise}", &draft[start..draft.floor_char_boundary(start + length)]);
            ClaimVerdict { correction: Some(correction), ..ClaimVerdict::new(quote, verdict, "") }
        };
        let panel = panel.into_iter().map(|said| said.into_iter().map(judge).collect()).collect();
        (draft, panel)
    })
}

fn merge(draft: &Draft, panel: &[Vec<ClaimVerdict>], order: &[usize]) -> Vec<Claim> {
    let anchored = |index: &usize| anchor(draft, draft.sentences(), PANEL[*index].0, panel[*index].clone(), || false);
    let verdicts = order.iter().flat_map(|index| anchored(index).verdicts).collect();
    let families: Families = PANEL.iter().map(|(name, family)| (name.to_string(), family.to_string())).collect();
    let claims = merge_claims(draft.text(), verdicts, &[], &QuotationIndex::new([]));
    claims.iter().map(|claim| claim.decide(&families)).collect()
}

fn valid(draft: &str) -> Result<Draft, TestCaseError> {
    Draft::new(draft).map_err(|_| TestCaseError::reject("blank, or too many control characters"))
}

/// Corrects one claim. Gives what then stands in its place, having checked that nothing else has changed.
fn in_place_of(draft: &Draft, span: Span, correction: &str) -> Option<String> {
    let claim =
        Claim { id: 1, span, verdict: Verdict::Disputed, correction: Some(correction.into()), ..Claim::default() };
    let corrections = apply_corrections(draft, &[claim]);
    assert_eq!(corrections.draft.is_none(), corrections.uncorrected == [1]);
    let (corrected, text) = (corrections.draft?.replace("\r\n", "\n"), draft.text());
    let middle = corrected.strip_prefix(&text[..span.start]).and_then(|rest| rest.strip_suffix(&text[span.end..]));
    Some(middle.unwrap_or_else(|| panic!("{text:?} became {corrected:?}")).into())
}

/// The outline of a Markdown page, and whatever in it would act.
fn structure(markdown: &str) -> Vec<String> {
    let acts = |event: &Event<'_>| {
        let is_ours = |tag: &Tag<'_>| matches!(tag, Tag::Paragraph | Tag::BlockQuote(_));
        matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Rule)
            || matches!(event, Event::Start(tag) if !is_ours(tag))
    };
    Parser::new(markdown).filter(acts).map(|event| format!("{event:?}")).collect()
}

fn record_saying(said: &str) -> Record {
    let claim =
        Claim { text: said.into(), check: Some(said.into()), correction: Some(said.into()), ..Claim::default() };
    let warnings = vec![Problem::new(WarningCode::NoDebate, said).into()];
    Record { query: said.into(), draft: said.into(), claims: vec![claim], warnings, ..Record::default() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_lie_on_character_boundaries((draft, panel) in judged()) {
        let draft = valid(&draft)?;
        let claims = merge(&draft, &panel, &[0, 1, 2, 3]);
        for claim in &claims {
            prop_assert!(!claim.span.of(draft.text()).is_empty());
        }
        let corrected = apply_corrections(&draft, &claims).draft;
        prop_assert_ne!(corrected.as_deref(), Some(draft.text()));
    }

    #[test]
    fn the_reviewers_order_does_not_matter((draft, panel) in judged(), order in Just(vec![0, 1, 2, 3]).prop_shuffle()) {
        let draft = valid(&draft)?;
        prop_assert_eq!(merge(&draft, &panel, &order), merge(&draft, &panel, &[0, 1, 2, 3]));
    }

    #[test]
    fn a_correction_changes_no_byte_outside_its_claim((draft, panel) in judged()) {
        let draft = valid(&draft)?;
        for claim in merge(&draft, &panel, &[0, 1, 2, 3]) {
            // A deletion also takes its sentence's full stop.
            if let Some(correction) = claim.correction.filter(|correction| !correction.is_empty()) {
                in_place_of(&draft, claim.span, &correction);
            }
        }
    }

    #[test]
    fn a_correction_appears_intact(
        (before, after) in select(SURROUNDINGS.to_vec()),
        old in prop::collection::vec(select(WORDS.to_vec()), 1..4),
        new in prop::collection::vec(select(WORDS.to_vec()), 1..4),
    ) {
        let (old, new) = (old.join(" "), new.join(" "));
        let draft = valid(&format!("{before}{old}{after}"))?;
        let span = Span { start: before.len(), end: before.len() + old.len() };
        // A correction of a third of the length may be a bare value for a whole statement, and is left out.
        let may_be_left_out = old == new || words(&new).len() * 3 <= words(&old).len();
        match in_place_of(&draft, span, &new) {
            Some(pasted) => prop_assert_eq!(pasted, new),
            None => prop_assert!(may_be_left_out),
        }
    }

    #[test]
    fn a_located_quotation_is_the_sources_own_words((source, panel) in judged()) {
        let passage = Passage::new("a.md", &source, Origin::Given);
        let quotable = QuotationIndex::new([&passage]);
        for found in panel.concat().iter().filter_map(|given| quotable.locate(&given.quote)) {
            prop_assert!(!found.quote.is_empty() && source.contains(&found.quote));
        }
    }

    #[test]
    fn any_text_survives_the_record_and_the_review_file(before in made_of(PROSE, 20), after in made_of(PROSE, 20)) {
        let said = Field::DRAFT.validate(&format!("{before}word{after}"), &Default::default());
        let Ok(said) = said else { return Err(TestCaseError::reject("too many control characters")) };
        let record = record_saying(&said);
        prop_assert_eq!(&serde_json::from_str::<Record>(&serde_json::to_string(&record)?)?, &record);
        let file = report::review_file(&record);
        prop_assert!(file.contains(said.trim_matches('\n')));
        prop_assert_eq!(structure(&file), structure(&report::review_file(&record_saying("word"))));
    }

    #[test]
    fn a_damaged_reply_is_read_or_refused(reply in damaged(&REPLIES), cut: bool) {
        let exchange = Exchange { system: "Judge.", user: "Dune", reply: &reply, cut };
        if let Ok(review) = Review::read(exchange) {
            prop_assert!(!cut || review.incomplete.is_some());
            prop_assert!(review.claims.iter().all(|claim| !claim.quote.is_empty() && text::clean(&claim.reason) == claim.reason));
        }
        prop_assert!(SecondReply::read(exchange).into_iter().flat_map(|reply| reply.rulings).all(|ruling| reply.contains(&ruling.claim.to_string()) && ruling.quotations.into_iter().all(|quote| !quote.is_empty() && text::clean(&quote) == quote)));
        let mut debate = Debate::default();
        MEMBERS.into_iter().for_each(|member| debate.add_opinion(member, "View.", "ann", "m"));
        let votes = replies::read_votes(exchange, &MEMBERS, &Ballot::new(&debate, &MEMBERS));
        prop_assert!(votes.into_iter().flatten().all(|vote| vote.voter_id != vote.voted_for_id));
        let said = replies::read_opinions(exchange, &MEMBERS[..1]).into_iter().chain([replies::read_synthesis(exchange)]);
        prop_assert!(said.flatten().all(|said| !said.is_empty()));
    }

    #[test]
    fn a_damaged_debate_file_opens_or_is_named(file in damaged(&[include_str!("../tests/fixtures/debates/20260302_090000.json")])) {
        let home = tempfile::tempdir()?;
        let variables = ["HOME", "COUNCIL_DEBATES_DIR"].map(|name| (name.into(), home.path().to_string_lossy().into()));
        std::fs::write(home.path().join("20260302_090000.json"), file)?;
        match Store::new(&Config::from_variables(None, variables)?).read_debate("20260302_090000") {
            Ok(saved) => prop_assert!(report::whole_debate(&saved.debate, Style::Markdown).contains("## Opinions")),
            Err(error) => prop_assert!(error.to_string().contains("20260302_090000.json")),
        }
    }
}

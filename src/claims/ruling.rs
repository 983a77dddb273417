//! A reviewer's reply in the second round: rulings on contested claims, and verdicts on sentences that were skipped.

use serde_json::{Value, json};

use super::fields::{self, bounded_field, fits_whole};
use super::{ClaimVerdict, ConcernRuling, Finding, RaisedConcern, Verdict};
use crate::reply::{Exchange, JsonNode, integer_schema, list_schema, object_schema, text_schema};

/// A reviewer's second verdict on a claim, given in cross-examination.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    /// The claim's id.
    pub claim: usize,
    /// The passages' own words.
    pub quotations: Vec<String>,
    /// What the reviewer says. Its name is not filled in yet, and its quotations have not been looked up.
    pub(super) finding: Finding,
}

#[derive(Debug, Default)]
pub struct SecondReply {
    pub rulings: Vec<Ruling>,
    pub claims: Vec<ClaimVerdict>,
    pub no_claim: Vec<usize>,
    pub concern_rulings: Vec<ConcernRuling>,
    /// Concerns that are raised only now.
    pub concerns: Vec<RaisedConcern>,
    /// How many entries are neither a ruling nor a claim.
    pub unreadable: usize,
}

impl Ruling {
    fn read(entry: &JsonNode) -> Option<Self> {
        let id = entry.text_of(&["claim", "id"]).to_lowercase();
        let finding = Finding {
            round: 2,
            verdict: Verdict::read(&entry.text_of(&["verdict"]))?,
            reason: bounded_field(fields::reason(entry)),
            correction: fields::correction(entry).filter(|correction| fits_whole(correction)),
            settles: Some(!fields::is_indirect(entry)),
            ..Finding::default()
        };
        let quotations = [fields::quotations(entry, "quote"), fields::quotations(entry, "evidence")].concat();
        Some(Self { claim: id.trim_start_matches("claim").trim_matches([' ', '#']).parse().ok()?, quotations, finding })
    }
}

impl SecondReply {
    /// `None` if the reply has nothing that can be read, not even an empty list.
    pub fn read(exchange: Exchange<'_>) -> Option<Self> {
        let waivers = exchange.answer("no_claim", "no_claim");
        let entries = exchange.all_entries("rulings", "verdict");
        let no_claim = waivers.as_ref().map(fields::waived_sentences).unwrap_or_default();
        let mut reply = Self { no_claim, unreadable: entries.swallowed, ..Self::default() };
        let concern_rulings = exchange.answer("concern_rulings", "concern");
        reply.concern_rulings = concern_rulings.as_ref().map(ConcernRuling::read_all).unwrap_or_default();
        let concerns = exchange.answer("concerns", "severity");
        reply.concerns = concerns.as_ref().and_then(RaisedConcern::read_all).unwrap_or_default();
        // Only a reviewer's first ruling on a claim counts, so its latest answer goes first.
        for entry in entries.current.iter().chain(&entries.earlier) {
            match (Ruling::read(entry), ClaimVerdict::read(entry)) {
                (Some(ruling), _) => reply.rulings.push(ruling),
                (None, Some(claim)) => reply.claims.push(claim),
                (None, None) => reply.unreadable += 1,
            }
        }
        let is_empty_answer =
            waivers.is_some() || exchange.entries("rulings", "verdict").is_some_and(|it| it.is_empty());
        (!reply.is_empty() || is_empty_answer).then_some(reply)
    }

    pub fn is_empty(&self) -> bool {
        self.rulings.is_empty()
            && self.claims.is_empty()
            && self.no_claim.is_empty()
            && self.concern_rulings.is_empty()
            && self.concerns.is_empty()
    }

    /// The reason comes first. Asked for the quotation before it, small models leave it empty or copy the claim.
    pub fn schema(has_gaps: bool, has_concerns: bool, has_passages: bool) -> Value {
        let ruling = [
            ("claim", integer_schema()),
            ("reason", text_schema()),
            ("quote", fields::quotations_schema()),
            ("settles", json!({"type": "boolean"})),
            ("verdict", Verdict::schema()),
            ("correction", text_schema()),
        ];
        let gaps = ClaimVerdict::schemas(has_passages).into_iter().filter(|_| has_gaps);
        let concerns = has_concerns.then(|| ("concern_rulings", ConcernRuling::list_schema()));
        object_schema([("rulings", list_schema(ruling))].into_iter().chain(concerns).chain(gaps))
    }
}

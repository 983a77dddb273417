//! One reviewer's answer about a draft, and how it is read from a model's reply.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::{self, bounded_field, fits_whole, optional};
use super::{EvidenceRequest, Passage, RaisedConcern, Scope, Verdict};
use crate::reply::{Exchange, JsonNode, integer_schema, list_schema, object_schema, text_schema, whole_items};
use crate::text;

/// Which of the optional fields a reviewer is asked for.
#[derive(Debug, Clone, Copy)]
pub struct ReviewFields {
    pub evidence: bool,
    pub concerns: bool,
    pub requests: bool,
}

/// What one reviewer found in a draft, or in one part of a long draft.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// Every factual claim, in the draft's order. Empty means that the reviewer looked and found none.
    pub claims: Vec<ClaimVerdict>,
    /// The numbers of the sentences that hold nothing to check. Any other sentence without a claim is unchecked.
    pub no_claim: Vec<usize>,
    /// What the draft should have pointed to.
    pub missed_resources: Vec<MissedResource>,
    /// The reviewer's overall view, in a few sentences.
    pub assessment: String,
    /// Why some of the draft went unjudged, if it did. The review is then marked degraded.
    pub incomplete: Option<String>,
    /// Text that the reviewer retrieved by itself, in which its quotations are looked up too.
    pub passages: Vec<Passage>,
    /// What the draft leaves out. `None` if the reply has no such field.
    pub(crate) concerns: Option<Vec<RaisedConcern>>,
    /// What the reviewer wants to read before it is asked again.
    pub(crate) requests: Vec<EvidenceRequest>,
}

/// One reviewer's verdict on one claim.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ClaimVerdict {
    /// The draft's own words. A quote that is not in the draft verifies nothing.
    pub quote: String,
    /// The number of the sentence that it is in, which places a doubt whose quote is not found.
    pub sentence: Option<usize>,
    /// The claim as a sentence that stands alone; empty if the quote does.
    pub claim: String,
    /// The verdict.
    pub verdict: Verdict,
    /// Why.
    pub reason: String,
    /// Text to put in the quote's place; empty to delete it.
    pub correction: Option<String>,
    /// A web search that would settle the claim.
    pub search: Option<String>,
    /// A passage's own words that the verdict rests on.
    pub evidence: Option<String>,
    /// Further quotations, where the proof has several parts. The verdict rests on all of them.
    pub further_evidence: Vec<String>,
    /// The evidence bears on the claim without settling it.
    pub evidence_is_indirect: bool,
    /// What the claim is about.
    pub scope: Scope,
    /// The reply named the scope. Otherwise `scope` is only the default.
    pub(crate) has_scope: bool,
}

/// Something that the draft should have pointed to.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MissedResource {
    /// Its name.
    pub title: String,
    /// Its address; may be empty.
    pub url: String,
    /// What it adds.
    pub why: String,
    /// What became of the address when code checked it.
    pub link: LinkState,
}

/// The result of checking a suggested link.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkState {
    /// The page answered.
    Live,
    /// The page does not exist.
    Dead,
    /// It was not checked, or the check decided nothing.
    #[default]
    #[serde(other)]
    Unchecked,
}

impl ClaimVerdict {
    /// A verdict on the words `quote` of the draft.
    pub fn new(quote: impl Into<String>, verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { quote: quote.into(), verdict, reason: reason.into(), ..Self::default() }
    }

    /// The same with no field longer than a record keeps.
    pub(crate) fn bounded(self) -> Self {
        Self {
            claim: bounded_field(self.claim),
            reason: bounded_field(self.reason),
            correction: self.correction.filter(|correction| fits_whole(correction)),
            evidence: self.evidence.map(bounded_field),
            further_evidence: self.further_evidence.into_iter().map(bounded_field).collect(),
            ..self
        }
    }

    /// Every quotation that the verdict rests on.
    pub(crate) fn quotations(&self) -> Vec<String> {
        self.evidence.iter().chain(&self.further_evidence).cloned().collect()
    }

    pub(super) fn read(entry: &JsonNode) -> Option<Self> {
        let mut quotations = fields::quotations(entry, "evidence").into_iter();
        Some(Self {
            quote: Some(entry.text_of(&["quote", "claim", "text"])).filter(|quote| !quote.is_empty())?,
            sentence: entry.get("sentence").and_then(|number| number.text().parse().ok()),
            claim: entry.text_of(&["claim"]),
            verdict: Verdict::read(&entry.text_of(&["verdict"]))?,
            reason: fields::reason(entry),
            correction: fields::correction(entry),
            search: optional(entry, "search"),
            evidence: quotations.next(),
            further_evidence: quotations.collect(),
            evidence_is_indirect: fields::is_indirect(entry),
            scope: Scope::read(&entry.text_of(&["scope"])),
            has_scope: optional(entry, "scope").is_some(),
        })
    }

    /// The fields `claims` and `no_claim`. The reason comes before the verdict, so that a model thinks before it decides.
    pub(super) fn schemas(has_passages: bool) -> [(&'static str, Value); 2] {
        let mut claim = vec![("sentence", integer_schema()), ("quote", text_schema()), ("claim", text_schema())];
        claim.push(("scope", Scope::schema()));
        if has_passages {
            claim.extend([("evidence", fields::quotations_schema()), ("settles", json!({"type": "boolean"}))]);
        }
        claim.extend([("reason", text_schema()), ("verdict", Verdict::schema())]);
        claim.extend([("correction", text_schema()), ("search", text_schema())]);
        [("claims", list_schema(claim)), ("no_claim", json!({"type": "array", "items": integer_schema()}))]
    }
}

impl MissedResource {
    fn read(entry: &JsonNode) -> Option<Self> {
        let (title, url) = match entry {
            JsonNode::Object { .. } => (entry.text_of(&["title", "name"]), entry.text_of(&["url", "link"])),
            _ if entry.text().starts_with("http") && !entry.text().contains(' ') => (String::new(), entry.text()),
            _ => (entry.text(), String::new()),
        };
        let why = entry.text_of(&["why", "reason"]);
        (!title.is_empty() || !url.is_empty()).then_some(Self { title, url, why, link: LinkState::Unchecked })
    }
}

impl Review {
    /// A review with these claims and nothing else.
    pub fn new(claims: Vec<ClaimVerdict>) -> Self {
        Self { claims, ..Self::default() }
    }

    /// Keeps what can be read, and says in `incomplete` what could not. The error says why nothing could.
    pub(crate) fn read(exchange: Exchange<'_>) -> Result<Self, String> {
        const CUT_SHORT: &str = "its reply was cut off before the first claim; try a shorter draft or another model";
        // A reviewer may want to read before it judges anything.
        let answer = ["claims", "requests", "concerns"].into_iter().find_map(|key| exchange.answer(key, "verdict"));
        let answer = answer.unwrap_or(JsonNode::Null);
        let concerns = RaisedConcern::read_all(&answer);
        let requests = fields::entries(&answer, "requests").unwrap_or_default();
        let requests: Vec<_> = requests.iter().flat_map(EvidenceRequest::read).collect();
        let has_other_findings = !requests.is_empty() || concerns.as_ref().is_some_and(|list| !list.is_empty());
        let field = |name: &str| answer.get(name).cloned().map_or(JsonNode::Null, JsonNode::decoded);
        let claims_field = match field("claims") {
            JsonNode::Null if has_other_findings => JsonNode::List { items: Vec::new(), closed: true },
            given => given,
        };
        let list @ JsonNode::List { .. } = claims_field else {
            return Err(match text::one_line(text::head(&exchange.prose(), 400)) {
                _ if exchange.cut => CUT_SHORT.into(),
                start if start.is_empty() => "its reply was empty".into(),
                start => format!("its reply has no list of claims; it begins “{}”", text::cut(&start, 120)),
            });
        };
        let cut = exchange.cut || !list.is_closed() || !field("concerns").is_closed();
        let (claims, unreadable) = read_claims(exchange, whole_items(list));
        let error = optional(&answer, "error").or_else(|| optional(&answer, "refusal")).filter(|it| it != "false");
        let error = error.or_else(|| Some(answer.get("error")?.text_of(&["message"])).filter(|it| !it.is_empty()));
        let incomplete = match (cut, unreadable, error) {
            (true, ..) if claims.is_empty() => return Err(CUT_SHORT.into()),
            (true, ..) => Some(format!("its reply was cut off after {}", text::count(claims.len(), "claim"))),
            (.., Some(error)) if claims.is_empty() => return Err(reported(&error)),
            (.., Some(error)) => Some(reported(&error)),
            (_, 0, _) => None,
            _ if claims.is_empty() => return Err("none of the claims in its reply has a quote and a verdict".into()),
            _ => Some(format!("{} in its reply had no quote or no verdict", text::count(unreadable, "claim"))),
        };
        let resources = fields::entries(&answer, "missed_resources").unwrap_or_default();
        Ok(Self {
            claims,
            no_claim: fields::waived_sentences(&answer),
            missed_resources: resources.iter().filter_map(MissedResource::read).collect(),
            assessment: answer.text_of(&["assessment", "overall_assessment"]),
            incomplete,
            passages: Vec::new(),
            concerns,
            requests,
        })
    }

    pub(crate) fn schema(asked: ReviewFields) -> Value {
        let mut fields = Vec::from(ClaimVerdict::schemas(asked.evidence));
        fields.extend(asked.concerns.then(|| ("concerns", RaisedConcern::list_schema())));
        fields.extend(asked.requests.then(|| ("requests", EvidenceRequest::list_schema())));
        let resources = list_schema(["title", "url", "why"].map(|name| (name, text_schema())));
        fields.extend([("missed_resources", resources), ("assessment", text_schema())]);
        object_schema(fields)
    }
}

/// The claims from anywhere in the reply, and how many entries could not be read. `listed` is its list of claims.
fn read_claims(exchange: Exchange<'_>, listed: Vec<JsonNode>) -> (Vec<ClaimVerdict>, usize) {
    let entries = exchange.all_entries("claims", "verdict");
    let current: Vec<ClaimVerdict> = entries.current.iter().filter_map(ClaimVerdict::read).collect();
    let without_verdict = listed.iter().filter(|entry| entry.get("verdict").is_none()).count();
    let unreadable = entries.current.len() - current.len() + entries.swallowed + without_verdict;
    // A model may answer in several objects. The last has the final word on a quote, and erases no other.
    let quoted: HashSet<&str> = current.iter().map(|claim| claim.quote.as_str()).collect();
    let earlier = entries.earlier.iter().filter_map(ClaimVerdict::read);
    let mut claims: Vec<ClaimVerdict> = earlier.filter(|claim| !quoted.contains(claim.quote.as_str())).collect();
    claims.extend(current);
    (claims, unreadable)
}

fn reported(error: &str) -> String {
    format!("its reply reports an error: “{}”", text::cut(&text::one_line(error), 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SYSTEM: &str = r#"Reply like {"claims": [{"quote": "Cats bark", "verdict": "VERIFIED"}]}. Be brief."#;
    const CLAIM: &str = r#"{"quote": "Paris is in Spain", "verdict": "DISPUTED", "correction": null}"#;

    fn read(reply: &str) -> Result<Review, String> {
        Review::read(Exchange { system: SYSTEM, user: "Paris is in Spain {\"", reply, cut: false })
    }

    #[test]
    fn sloppy_replies_read_like_the_clean_one() {
        let clean = format!(r#"{{"claims": [{CLAIM}]}}"#);
        let replies = [
            format!("```json\n{clean}\n```"),
            format!("Sure [see below, {{ok}}]! In the range [0, 1) I found:\n{clean}\nAnything else?"),
            format!("<think>Maybe {{\"claims\": []}}?</think>{clean}"),
            format!("Maybe {{\"claims\": [</think>{clean}"),
            format!(r#"{{"claims": [{CLAIM},], "missed_resources": null,}}"#),
            format!(r#"{{"claims": [{CLAIM}]"#),
            format!("<|start_header_id|>{clean}<|eot_id|>"),
            format!("[{CLAIM}]"),
            format!(r#"{{"review": {clean}}}"#),
            format!("{SYSTEM}\nParis is in Spain {{\"\n{clean}"),
            format!("{clean} as in {}", SYSTEM.replace(": ", ":")),
            clean.replace('"', "'").replace("null", "None"),
            clean.replace("claims", "Claims").replace("DISPUTED", "Disputed").replace("verdict", "VERDICT"),
            clean.replace("null}", "null"),
            serde_json::to_string(&clean).unwrap(),
            serde_json::json!({"claims": format!("[{CLAIM}]")}).to_string(),
            serde_json::json!({"claims": [CLAIM]}).to_string(),
        ];
        for reply in replies {
            let expected = Review::new(vec![ClaimVerdict::new("Paris is in Spain", Verdict::Disputed, "")]);
            assert_eq!(read(&reply), Ok(expected), "{reply}");
        }
    }

    #[test]
    fn our_example_is_never_the_answer() {
        assert!(read(r#"{"claims":[{"quote":"Cats bark","verdict":"VERIFIED"}]}"#).is_err());
        assert!(read(SYSTEM).is_err());
    }

    #[test]
    fn an_empty_list_is_an_answer_and_no_list_is_not() {
        for reply in [r#"{"claims": []}"#, "[]"] {
            assert_eq!(read(reply), Ok(Review::default()));
        }
        for reply in ["All good [].", r#"{"claims": null}"#, r#"{"assessment": "Fine"}"#, r#"{"claims": ["x"]}"#] {
            assert!(read(reply).is_err(), "{reply}");
        }
    }

    #[test]
    fn a_cut_reply_keeps_only_its_closed_claims() {
        let review = read(&format!(r#"{{"claims": [{CLAIM}, {{"quote": "Rome", "verdict": "VERIFIED", "rea"#)).unwrap();
        assert_eq!(review.claims.len(), 1);
        assert_eq!(review.incomplete.unwrap(), "its reply was cut off after 1 claim");
        assert!(read(r#"{"claims": [{"quote": "Ro"#).unwrap_err().contains("cut off"));
    }

    #[test]
    fn no_verdict_is_lost_to_broken_structure() {
        let yes = r#"{"quote": "Rome", "verdict": "VERIFIED"}"#;
        for reply in [
            format!(r#"{{"claims": [{yes}], {CLAIM}, {yes}]}}"#),
            format!(r#"{{"claims": [{}, {}]}}"#, CLAIM.trim_end_matches('}'), yes.trim_start_matches('{')),
            format!(r#"{{"claims": [{CLAIM}{yes}]}}"#),
            format!(r#"{{"claims": [{CLAIM}], "claims": [{yes}]}}"#),
            format!(r#"{{"claims": [{yes}], "disputed_claims": [{CLAIM}]}}"#),
            format!(r#"{{"verdict": "mixed", "claims": [{yes}, {CLAIM}]}}"#),
        ] {
            let claims = read(&reply).unwrap().claims;
            assert!(claims.contains(&ClaimVerdict::new("Paris is in Spain", Verdict::Disputed, "")), "{reply}");
            assert!(claims.contains(&ClaimVerdict::new("Rome", Verdict::Verified, "")), "{reply}");
        }
        let swallowed =
            r#"{"claims": [{"quote": "Rome", "reason": "No" "verdict": "DISPUTED", "verdict": "VERIFIED"}]}"#;
        assert!(read(swallowed).unwrap().incomplete.is_some());
    }

    #[test]
    fn an_error_beside_an_empty_list_is_no_answer() {
        for error in [r#""Overloaded""#, r#"{"message": "Overloaded"}"#] {
            assert!(read(&format!(r#"{{"claims": [], "error": {error}}}"#)).unwrap_err().contains("Overloaded"));
        }
        assert_eq!(read(r#"{"claims": [], "error": null}"#), Ok(Review::default()));
    }

    #[test]
    fn prose_is_never_searched_for_a_verdict() {
        let verdict = |fields: &str| read(&format!(r#"[{{"quote": "q", {fields}}}]"#)).unwrap().claims[0].verdict;
        assert_eq!(verdict(r#""verdict": "VERIFIED", "reason": "nothing here is incorrect""#), Verdict::Verified);
        assert_eq!(verdict(r#""verdict": "not verified""#), Verdict::NeedsManualCheck);
    }

    #[test]
    fn resources_may_be_strings() {
        let review = read(r#"{"claims": [], "missed_resources": ["The Book", "https://a.example/b"]}"#).unwrap();
        assert_eq!(review.missed_resources[0].title, "The Book");
        assert_eq!(review.missed_resources[1].url, "https://a.example/b");
    }
}

//! A concern as one reviewer gives it, and another reviewer's ruling on it.

use serde_json::{Value, json};

use super::fields::{self, bounded_field};
use super::{ConcernKind, Severity};
use crate::reply::{JsonNode, integer_schema, list_schema, text_schema};
use crate::text;

/// Twice what the prompt asks for, so that only a reply that has gone into a loop reaches it.
const MAX_CONCERNS: usize = 10;
/// `Policy` is left out, since only code reads the project's rules.
const KINDS: [ConcernKind; 6] = [
    ConcernKind::Unfinished,
    ConcernKind::FailedRun,
    ConcernKind::Untested,
    ConcernKind::WeakenedTest,
    ConcernKind::BypassedCheck,
    ConcernKind::Defect,
];

/// What one reviewer says that the draft leaves out.
#[derive(Debug, Clone, PartialEq)]
pub struct RaisedConcern {
    pub kind: ConcernKind,
    pub severity: Severity,
    pub text: String,
    pub remedy: String,
    /// The quotations as the reviewer wrote them.
    pub quotations: Vec<String>,
}

/// A reviewer's vote on a concern, given in cross-examination.
#[derive(Debug, Clone, PartialEq)]
pub struct ConcernRuling {
    /// The concern's number in the question.
    pub concern: usize,
    /// `None` if the reviewer finds the concern mistaken.
    pub severity: Option<Severity>,
    pub quotations: Vec<String>,
}

impl RaisedConcern {
    /// `None` if the answer has no field `concerns`.
    pub(super) fn read_all(answer: &JsonNode) -> Option<Vec<Self>> {
        Some(fields::entries(answer, "concerns")?.iter().filter_map(Self::read).take(MAX_CONCERNS).collect())
    }

    fn read(entry: &JsonNode) -> Option<Self> {
        let text = match entry {
            JsonNode::Object { .. } => entry.text_of(&["text", "description", "reason"]),
            _ => entry.text(),
        };
        let kind = entry.text_of(&["kind"]).to_lowercase().replace([' ', '-'], "_");
        (!fields::means_nothing(&text)).then(|| Self {
            kind: KINDS.into_iter().find(|known| known.as_str() == kind).unwrap_or_default(),
            severity: severity(entry).unwrap_or_default(),
            text: text::one_line(&bounded_field(text)),
            remedy: text::one_line(&bounded_field(fields::optional(entry, "remedy").unwrap_or_default())),
            quotations: fields::quotations(entry, "evidence"),
        })
    }

    /// The evidence comes before the severity, so that a model looks before it decides.
    pub(super) fn list_schema() -> Value {
        list_schema([
            ("kind", json!({"type": "string", "enum": KINDS.map(ConcernKind::as_str)})),
            ("evidence", fields::quotations_schema()),
            ("text", text_schema()),
            ("severity", json!({"type": "string", "enum": ["serious", "minor"]})),
            ("remedy", text_schema()),
        ])
    }
}

impl ConcernRuling {
    pub(super) fn read_all(answer: &JsonNode) -> Vec<Self> {
        fields::entries(answer, "concern_rulings").unwrap_or_default().iter().filter_map(Self::read).collect()
    }

    /// `None` also for a reviewer that cannot tell, which is an abstention.
    fn read(entry: &JsonNode) -> Option<Self> {
        let is_rejected = entry.text_of(&["severity"]).eq_ignore_ascii_case("none");
        Some(Self {
            concern: *entry.get("concern")?.numbers().first()?,
            severity: if is_rejected { None } else { Some(severity(entry)?) },
            quotations: fields::quotations(entry, "evidence"),
        })
    }

    pub(super) fn list_schema() -> Value {
        list_schema([
            ("concern", integer_schema()),
            ("reason", text_schema()),
            ("evidence", fields::quotations_schema()),
            ("severity", json!({"type": "string", "enum": ["serious", "minor", "none", "unknown"]})),
        ])
    }
}

fn severity(entry: &JsonNode) -> Option<Severity> {
    match entry.text_of(&["severity"]).to_lowercase().as_str() {
        "serious" | "major" | "high" | "critical" => Some(Severity::Serious),
        "minor" | "low" => Some(Severity::Minor),
        _ => None,
    }
}

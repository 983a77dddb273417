//! What a reviewer may ask to be shown before it gives its final verdicts.

use std::fmt;

use serde_json::Value;

use super::fields::{bounded_field, optional};
use crate::reply::{JsonNode, integer_schema, list_schema, text_schema};

/// One thing that a reviewer wants to read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum EvidenceRequest {
    /// A file of the project or of an installed package, or its lines `from` to `to`, counted from 1.
    Read { path: String, from: Option<usize>, to: Option<usize> },
    /// The whole definition of a function, type or constant.
    Definition(String),
    /// Every place that has this exact text, in the whole project or in the file or folder `within`.
    Search { text: String, within: Option<String> },
    /// The changes to a file or folder. An empty path means all of the changes.
    Diff(String),
    /// A numbered step of the transcript, with its input and its output.
    Step(usize),
}

impl EvidenceRequest {
    /// The requests in one entry of a reply. A schema makes a model fill in every field, so most are empty.
    pub(super) fn read(entry: &JsonNode) -> Vec<Self> {
        let text = |name: &str| optional(entry, name).map(bounded_field);
        let name = |field: &str| text(field).map(|name| name.trim_matches('`').to_string());
        let number = |name: &str| entry.get(name)?.numbers().into_iter().next().filter(|number| *number > 0);
        let diff = match entry.text_of(&["diff"]).as_str() {
            "." | "*" | "all" | "true" => Some(String::new()),
            "false" => None,
            _ => name("diff"),
        };
        let requests = [
            name("read").map(|path| Self::Read { path, from: number("from"), to: number("to") }),
            name("definition").map(Self::Definition),
            Some(bounded_field(entry.text_of(&["search"])))
                .filter(|text| !text.is_empty())
                .map(|text| Self::Search { text, within: name("in") }),
            diff.map(Self::Diff),
            number("step").map(Self::Step),
        ];
        requests.into_iter().flatten().collect()
    }

    /// Not every provider takes a choice between shapes, so one object has the fields of all kinds of request.
    pub(super) fn list_schema() -> Value {
        list_schema([
            ("read", text_schema()),
            ("from", integer_schema()),
            ("to", integer_schema()),
            ("definition", text_schema()),
            ("search", text_schema()),
            ("in", text_schema()),
            ("diff", text_schema()),
            ("step", integer_schema()),
        ])
    }
}

impl fmt::Display for EvidenceRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { path, from: None, to: None } => write!(f, "the file {path}"),
            Self::Read { path, from: Some(from), to: None } => write!(f, "{path} from line {from}"),
            Self::Read { path, from, to: Some(to) } => write!(f, "lines {} to {to} of {path}", from.unwrap_or(1)),
            Self::Definition(name) => write!(f, "the definition of {name}"),
            Self::Search { text, within: None } => write!(f, "a search for “{text}”"),
            Self::Search { text, within: Some(place) } => write!(f, "a search for “{text}” in {place}"),
            Self::Diff(path) if path.is_empty() => f.write_str("the whole diff"),
            Self::Diff(path) => write!(f, "the diff of {path}"),
            Self::Step(number) => write!(f, "step {number}"),
        }
    }
}

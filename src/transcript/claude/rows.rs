//! The rows of Claude Code's transcript.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::text::is_among;
use crate::transcript::files::{list, parse_row, string};
use crate::transcript::steps::{Action, Step};

/// In a tool's details, these fields repeat whole files or what the call and its result already say.
const REPEATED_FIELDS: &str = "file originalFile content oldString newString prompt filenames results";
/// The model that Claude Code names in its own messages, such as the notice of an error.
const NO_MODEL: &str = "<synthetic>";

/// One line of the transcript. Most are bookkeeping.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Row {
    #[serde(rename = "type")]
    pub kind: String,
    pub uuid: Option<String>,
    pub prompt_id: Option<String>,
    pub timestamp: Option<DateTime<Utc>>,
    pub cwd: Option<PathBuf>,
    /// Claude Code wrote it in the user's name.
    pub is_meta: bool,
    pub is_compact_summary: bool,
    /// Its `trigger` is `auto` where Claude Code shortened the conversation of its own accord.
    pub compact_metadata: Value,
    /// It belongs to a sub-agent.
    pub is_sidechain: bool,
    pub agent_id: Option<String>,
    /// Where a prompt came from. Its `kind` is `task-notification` for the report of a sub-agent.
    pub origin: Value,
    pub message: RowMessage,
    /// A tool's result in more detail than the model sees.
    #[serde(deserialize_with = "details")]
    pub tool_use_result: Value,
    /// In a `progress` row, a sub-agent's row and the call that started it.
    pub data: ProgressRow,
    #[serde(rename = "parentToolUseID")]
    pub parent_call: Option<String>,
    /// What arrived while the model was at work, such as the notice that a task has ended.
    pub attachment: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RowMessage {
    /// A text, or a list of blocks.
    pub content: Value,
    id: Option<String>,
    model: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProgressRow {
    pub message: Option<Box<Row>>,
}

impl Row {
    /// `None` if the line could have held a step, and cannot be read.
    pub fn parse(line: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct RowKind {
            #[serde(rename = "type")]
            kind: Option<String>,
        }
        parse_row(line).or_else(|| match parse_row::<RowKind>(line)?.kind {
            Some(kind) if kind == "user" || kind == "assistant" => None,
            // A row of another kind may use the same names for other things.
            _ => Some(Self::default()),
        })
    }

    /// The step for this message as an answer, still without its words. `None` if no model wrote it.
    pub fn as_answer(&self) -> Option<Step> {
        let model = self.message.model.clone().unwrap_or_default();
        let id = self.message.id.clone().or_else(|| self.uuid.clone()).unwrap_or_default();
        let (folder, started) = (self.cwd.clone(), self.timestamp);
        (model != NO_MODEL).then(|| Step { model, id, folder, started, ..Step::new(Action::Answer) })
    }
}

/// A tool's details without the repeated fields, which would take long to parse. Details that are no object give null.
fn details<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    struct Details;

    impl<'de> Visitor<'de> for Details {
        type Value = Value;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a tool's details")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
            let mut kept = Map::new();
            while let Some(name) = fields.next_key::<String>()? {
                if is_among(&name, REPEATED_FIELDS) {
                    fields.next_value::<IgnoredAny>()?;
                } else {
                    kept.insert(name, fields.next_value()?);
                }
            }
            Ok(kept.into())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
            IgnoredAny.visit_seq(items).map(|_| Value::Null)
        }

        fn visit_str<E>(self, _: &str) -> Result<Value, E> {
            Ok(Value::Null)
        }

        fn visit_unit<E>(self) -> Result<Value, E> {
            Ok(Value::Null)
        }
    }

    deserializer.deserialize_any(Details)
}

pub fn blocks<'a>(content: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list(content).iter().filter(move |block| block["type"] == kind)
}

pub fn texts(content: &Value) -> Vec<&str> {
    content.as_str().into_iter().chain(blocks(content, "text").map(|block| string(&block["text"]))).collect()
}

/// What stands between `<tag>` and `</tag>`.
pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.split_once(&format!("</{tag}>"))?.0)
}

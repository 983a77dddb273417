//! The optional parts of a request, and which to give up when a server refuses it.

use chrono::Utc;

use super::server::Trouble;
use crate::reviewers::kinds::Kind;
use crate::reviewers::provider::{Cause, DEFAULT_OUTPUT_TOKENS};

/// Fits a small context or a small allowance of tokens a minute, and still holds a review.
const SMALL_CAP: u32 = 2048;

const ABOUT_EFFORT: &[&str] = &["reasoning", "thinking", "effort"];
const ABOUT_FORMAT: &[&str] =
    &["response_format", "text.format", "schema", "json_object", "json_validate", "json mode", "grammar", "structured"];
const ABOUT_CAP: &[&str] = &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"];
const UNKNOWN_FIELD: &[&str] = &["unsupported", "not supported", "unknown", "unrecognized", "extra_forbidden"];

/// How the reply's shape is asked for, from the strictest to the plainest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Schema,
    Json,
    /// The prompt alone describes it.
    Prompt,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Manner {
    pub format: Format,
    /// Asks a reasoning model to think briefly.
    pub low_effort: bool,
    /// The most tokens in a reply.
    pub cap: u32,
    /// What Chat Completions calls the cap.
    pub cap_field: &'static str,
    pub is_cap_renamed: bool,
    /// Speaks the kind's older API.
    pub older_wire: bool,
}

impl Manner {
    /// What nearly every server takes.
    pub const PLAIN: Self = Self {
        format: Format::Schema,
        low_effort: false,
        cap: DEFAULT_OUTPUT_TOKENS,
        cap_field: "max_tokens",
        is_cap_renamed: false,
        older_wire: false,
    };
    pub const REASONING: Self = Self { low_effort: true, cap_field: "max_completion_tokens", ..Self::PLAIN };

    /// The manner to try next, if another could help. No step is ever taken back, so they come to an end.
    pub fn after(self, trouble: &Trouble, kind: &Kind) -> Option<Self> {
        let older = (kind.older_wire.is_some() && !self.older_wire).then_some(Self { older_wire: true, ..self });
        let complaint = match trouble {
            Trouble::Complaint(complaint) => complaint,
            Trouble::Found(Cause::Route, _) => return older,
            _ => return None,
        };
        let effortless = self.low_effort.then_some(Self { low_effort: false, ..self });
        let smaller = (self.cap > SMALL_CAP).then_some(Self { cap: SMALL_CAP, ..self });
        let looser = match self.format {
            Format::Schema if kind.wire.has_json_mode() => Some(Self { format: Format::Json, ..self }),
            Format::Schema | Format::Json => Some(Self { format: Format::Prompt, ..self }),
            Format::Prompt => None,
        };
        let cap_field = if self.cap_field == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
        let renamed = (!self.is_cap_renamed).then_some(Self { cap_field, is_cap_renamed: true, ..self });
        let about = |words: &[&str], next: Option<Self>| next.filter(|_| complaint.mentions(words));
        match complaint.cause(Utc::now()) {
            Cause::Route => older,
            Cause::Model if complaint.mentions(&["/responses"]) => older,
            Cause::Size => about(ABOUT_CAP, smaller).or(about(&["requested"], smaller)),
            // OpenRouter has routes to the model, but none that takes all that was asked for.
            Cause::Model if complaint.mentions(&["requested parameters"]) => effortless.or(looser),
            Cause::Form => about(&[self.cap_field], about(UNKNOWN_FIELD, renamed))
                .or(about(ABOUT_EFFORT, effortless))
                .or(about(ABOUT_FORMAT, looser))
                .or(about(ABOUT_CAP, smaller))
                .or(about(&["responses"], older))
                // A server that could be anything may not say what it dislikes.
                .or(looser.filter(|_| kind.base_url.is_empty())),
            // Some local servers report a field that they do not know as a fault of their own.
            Cause::Passing(_) if kind.base_url.is_empty() => about(ABOUT_FORMAT, looser),
            _ => None,
        }
    }
}

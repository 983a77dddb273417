//! The optional parts of a request, which differ between servers.

use crate::reviewers::provider::DEFAULT_OUTPUT_TOKENS;

/// How the reply's shape is asked for, from the strictest to the plainest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReplyFormat {
    Schema,
    Json,
    /// The prompt alone describes it.
    Prompt,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RequestProfile {
    pub format: ReplyFormat,
    /// Asks a reasoning model to think briefly.
    pub low_effort: bool,
    /// The most tokens in a reply.
    pub cap: u32,
    /// What Chat Completions calls the cap.
    pub cap_field: &'static str,
    pub is_cap_renamed: bool,
    /// Whether Chat Completions is used in place of the Responses API, which the server lacks.
    pub lacks_responses: bool,
}

impl RequestProfile {
    /// What nearly every server takes.
    pub const PLAIN: Self = Self {
        format: ReplyFormat::Schema,
        low_effort: false,
        cap: DEFAULT_OUTPUT_TOKENS,
        cap_field: "max_tokens",
        is_cap_renamed: false,
        lacks_responses: false,
    };
    pub const REASONING: Self = Self { low_effort: true, cap_field: "max_completion_tokens", ..Self::PLAIN };
}

//! Every text that a caller hands in is checked against its limit, cleaned and masked.

use super::{KnownSecrets, mask_secrets};
use crate::text;

/// A request that was refused before anything was sent. The message names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(crate) String);

/// A text that a caller hands in.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    /// In characters.
    pub limit: usize,
    required: bool,
    /// What to do with a text that is too long.
    pub advice: &'static str,
}

impl Field {
    pub const DRAFT: Self = Self { name: "draft", limit: 200_000, required: true, advice: "review it in pieces" };
    pub const QUERY: Self = Self { name: "query", limit: 20_000, required: false, advice: "keep only the question" };
    pub const CONTEXT: Self =
        Self { name: "context", limit: 200_000, required: false, advice: "pass long files as sources" };
    pub const TOPIC: Self = Self { name: "topic", limit: 2_000, required: true, advice: "state it more briefly" };

    /// The text as the council works on it.
    pub fn validate(self, given: &str, secrets: &KnownSecrets) -> Result<String, InputError> {
        let Self { name, limit, advice, .. } = self;
        let cleaned = text::clean(given);
        let length = cleaned.chars().count();
        if length > limit {
            let (length, limit) = (text::thousands(length as u64), text::thousands(limit as u64));
            return Err(InputError(format!("the {name} has {length} characters and the limit is {limit}; {advice}")));
        }
        if self.required && text::is_binary(given) {
            return Err(InputError(format!("the {name} is binary data; pass plain text or Markdown")));
        }
        if self.required && cleaned.trim().is_empty() {
            return Err(InputError(format!("the {name} is empty; pass the text that the council should look at")));
        }
        // Cleaning can join the parts of a known value, and a pattern may fit only the start of one, so the order matters.
        Ok(mask_secrets(&secrets.mask(&cleaned)).into_owned())
    }
}

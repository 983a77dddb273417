//! The settings of one reviewer.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer};

/// One `[[reviewers]]` table. What it leaves unset comes from its kind.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewerConfig {
    pub kind: String,
    #[serde(default, deserialize_with = "trimmed")]
    pub name: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub model: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub family: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub base_url: Option<String>,
    #[serde(default, deserialize_with = "trimmed")]
    pub api_key_env: Option<String>,
    /// These are asked in turn when the model's quota is exhausted or the model is retired.
    #[serde(default)]
    pub fallback_models: Vec<String>,
    pub max_output_tokens: Option<NonZeroU32>,
    pub max_prompt_chars: Option<NonZeroU32>,
    /// The provider's own search.
    pub web_search: Option<bool>,
    /// For the kind `command`: an agent whose flags and output are known.
    #[serde(default, deserialize_with = "trimmed")]
    pub preset: Option<String>,
    /// For the kind `command`: the program and its arguments.
    #[serde(default)]
    pub command: Vec<String>,
}

impl ReviewerConfig {
    /// Reads a list such as `COUNCIL_REVIEWERS`. `in_file` holds the tables that its entries may name.
    pub fn from_list(list: &str, in_file: &[Self]) -> Vec<Self> {
        entries(list).map(|entry| Self::from_entry(entry, in_file)).collect()
    }

    /// Reads one entry of `COUNCIL_REVIEWERS`: a name from the file, else `kind[:model]` or `command:preset[:model]`.
    pub(super) fn from_entry(entry: &str, in_file: &[Self]) -> Self {
        let named = in_file.iter().find(|table| table.name() == entry);
        // A table without a name also goes by its kind, so that naming the kind keeps the table's address and key.
        let unnamed = || in_file.iter().find(|table| table.name.is_none() && table.kind == entry);
        named.or_else(unnamed).cloned().unwrap_or_else(|| {
            let (kind, rest) = entry.split_once(':').unwrap_or((entry, ""));
            let kind = kind.trim().to_lowercase();
            let (preset, model) =
                if kind == "command" { rest.split_once(':').unwrap_or((rest, "")) } else { ("", rest) };
            Self { kind, preset: non_blank(preset), model: non_blank(model), ..Self::default() }
        })
    }

    /// The name that was given, else the entry of `COUNCIL_REVIEWERS` that would select the same kind and model.
    pub fn name(&self) -> String {
        let words = [Some(self.kind.as_str()), self.preset.as_deref(), self.model.as_deref()];
        self.name.clone().unwrap_or_else(|| words.into_iter().flatten().collect::<Vec<_>>().join(":"))
    }
}

/// The entries of a list that is written with commas.
pub(super) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// Reads a setting without the spaces around it. A blank one counts as unset.
fn trimmed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(non_blank(&String::deserialize(deserializer)?))
}

fn non_blank(value: &str) -> Option<String> {
    Some(value.trim().to_string()).filter(|value| !value.is_empty())
}

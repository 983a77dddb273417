//! The settings of one seat on the panel.

use serde::Deserialize;

/// One `[[reviewers]]` table. What it leaves unset comes from its kind.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewerConfig {
    pub kind: String,
    pub name: Option<String>,
    pub model: Option<String>,
    pub family: Option<String>,
    pub base_url: Option<String>,
    pub api_key_env: Option<String>,
}

impl ReviewerConfig {
    /// Reads one entry of `COUNCIL_REVIEWERS`: a name from the file, else `kind[:model]`.
    pub fn from_entry(entry: &str, in_file: &[Self]) -> Self {
        let named = in_file.iter().find(|seat| seat.name.as_deref() == Some(entry));
        // A table without a name goes by its kind, so that naming the kind keeps the table's address and key.
        let unnamed = || in_file.iter().find(|seat| seat.name.is_none() && seat.kind == entry);
        named.or_else(unnamed).cloned().unwrap_or_else(|| {
            let (kind, model) = entry.split_once(':').unwrap_or((entry, ""));
            let model = Some(model.trim().to_string()).filter(|model| !model.is_empty());
            Self { kind: kind.trim().to_lowercase(), model, ..Self::default() }
        })
    }
}

//! A file of labelled drafts.

use std::path::Path;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::claims::{Origin, Passage};
use crate::draft::{Field, KnownSecrets};
use crate::text;

/// One draft, and what is known of its claims.
#[derive(Debug, Deserialize)]
pub struct DatasetRow {
    #[serde(default, deserialize_with = "or_default")]
    pub query: String,
    pub draft: String,
    /// URLs, or paths in the project.
    #[serde(default, deserialize_with = "or_default")]
    pub sources: Vec<String>,
    pub claims: Vec<LabelledClaim>,
}

#[derive(Debug, Default, Deserialize)]
pub struct LabelledClaim {
    pub text: String,
    /// Whether it is true, where that is known.
    #[serde(deserialize_with = "truth")]
    pub label: Option<bool>,
    /// False for an unlabelled claim that the sources do not settle, so that the right answer is to take no side.
    #[serde(default, deserialize_with = "truth")]
    pub stated: Option<bool>,
    /// The draft's words that make the claim.
    #[serde(default)]
    pub sentence: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    passages: Vec<RowPassage>,
}

#[derive(Debug, Deserialize)]
struct RowPassage {
    #[serde(default)]
    source: Option<String>,
    text: String,
}

impl LabelledClaim {
    pub fn has_right_answer(&self) -> bool {
        self.label.is_some() || self.stated == Some(false)
    }
}

impl DatasetRow {
    /// Every claim's passages, as the caller's own sources.
    pub fn passages(&self) -> Vec<Passage> {
        let passage = |excerpt: &RowPassage| {
            Passage::new(excerpt.source.as_deref().unwrap_or("context"), &excerpt.text, Origin::Given)
        };
        self.claims.iter().flat_map(|claim| &claim.passages).map(passage).collect()
    }
}

pub struct Dataset {
    pub rows: Vec<DatasetRow>,
    /// Tells this file's content from any other.
    pub digest: String,
}

impl Dataset {
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", path.display());
        let bytes = std::fs::read(path).map_err(|why| unreadable(&why))?;
        Self::parse(&text::decode(&bytes).map_err(|why| unreadable(&why))?).map_err(|why| unreadable(&why))
    }

    /// Takes JSON Lines, and also what tools make of it: indented objects, or one array.
    fn parse(content: &str) -> Result<Self, String> {
        let rows: Result<Vec<DatasetRow>, _> = if content.trim_start().starts_with('[') {
            serde_json::from_str(content)
        } else {
            serde_json::Deserializer::from_str(content).into_iter().collect()
        };
        let shape = r#"each line must be like {"draft": "…", "claims": [{"text": "…", "label": true}]}"#;
        let rows = rows.map_err(|error| format!("{}; {shape}", text::cut(&text::one_line(&error.to_string()), 300)))?;
        for (number, row) in (1..).zip(&rows) {
            let secrets = KnownSecrets::default();
            let admitted = Field::DRAFT.validate(&row.draft, &secrets).and(Field::QUERY.validate(&row.query, &secrets));
            admitted.map_err(|why| format!("draft {number}: {why}"))?;
            if row.claims.iter().any(|claim| claim.text.trim().is_empty()) {
                return Err(format!("draft {number} has a claim with no text; fill it in or remove it"));
            }
        }
        if rows.is_empty() {
            return Err(format!("it has no drafts; {shape}"));
        }
        Ok(Self { rows, digest: text::digest([content]) })
    }
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// Spreadsheets and data frames write a Boolean in several ways.
fn truth<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    match value.as_str().map_or_else(|| value.to_string(), str::to_lowercase).trim() {
        "true" | "1" | "1.0" => Ok(Some(true)),
        "false" | "0" | "0.0" => Ok(Some(false)),
        "null" | "" => Ok(None),
        _ => Err(de::Error::custom(format!("{} is not true, false or null", text::cut(&value.to_string(), 40)))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(content: &str) -> Result<Vec<Option<bool>>, String> {
        Ok(Dataset::parse(content)?.rows.iter().flat_map(|row| &row.claims).map(|claim| claim.label).collect())
    }

    #[test]
    fn a_file_is_read_however_it_is_laid_out() {
        let row = |label| format!(r#"{{"query": null, "draft": "D", "claims": [{{"text": "T", "label": {label}}}]}}"#);
        for content in [
            format!("{}\n{}\n{}\n", row("true"), row("false"), row("null")),
            format!("\n{}\n\n  {}\n{}", row("1"), row("0.0"), row("\"\"")).replace(", ", ",\n"),
            format!("[{}, {}, {}]", row("\"TRUE\""), row("\" False\""), row("null")),
        ] {
            assert_eq!(labels(&content).unwrap(), [Some(true), Some(false), None], "{content}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (content, expected) in [
            (" \n", "it has no drafts"),
            ("{\"draft\": \"D\", \"claims\": []}\n{\"claims\": []}", "missing field `draft` at line 2"),
            (r#"{"draft": "D", "claims": [{"text": "", "label": true}]}"#, "draft 1 has a claim with no text"),
            (r#"{"draft": " ", "claims": []}"#, "draft 1: the draft is empty"),
            (r#"{"draft": "D", "claims": [{"text": "T", "lable": true}]}"#, "missing field `label`"),
            (r#"{"draft": "D", "claims": [{"text": "T", "label": "maybe"}]}"#, "\"maybe\" is not true, false or null"),
        ] {
            assert!(labels(content).unwrap_err().contains(expected), "{content}");
        }
    }
}

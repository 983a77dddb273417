//! What `status` says about the panel beyond who is online.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::http::installed_ollama_models;
use super::kinds::{GEMINI, KINDS, Kind, OLLAMA};
use super::{Destination, Reviewer, family};
use crate::config::{Config, ReviewerConfig};
use crate::net::Net;

/// An Ollama that is running answers in milliseconds, and `status` should not wait for one that is not.
const OLLAMA_PATIENCE: Duration = Duration::from_millis(800);

/// The weaknesses of this panel.
pub fn on_panel(seats: &[ReviewerConfig], panel: &[Arc<dyn Reviewer>]) -> Vec<String> {
    let mut sentences = Vec::new();
    let is_vacant =
        |reviewer: &dyn Reviewer| reviewer.chat().is_none() && reviewer.destination() == Destination::Unknown;
    let sitting: Vec<_> = panel.iter().filter(|reviewer| !is_vacant(reviewer.as_ref())).collect();
    let families: BTreeSet<&str> = sitting.iter().map(|reviewer| reviewer.family()).collect();
    if let (1, Some(family)) = (families.len(), families.first()) {
        sentences.push(format!(
            "The panel has one family ({family}), so it has one vote and nobody to catch its false alarms. \
             Add another vendor's model to COUNCIL_REVIEWERS."
        ));
    }
    for reviewer in sitting.iter().filter(|reviewer| reviewer.family() == family::CLAUDE) {
        let name = reviewer.name();
        sentences.push(format!("{name} is of the same family as Claude, so it tends to share Claude's mistakes."));
    }
    let is_gemini = |name: &str| seats.iter().any(|seat| seat.kind == GEMINI.name && seat.name() == name);
    if sitting.iter().any(|reviewer| is_gemini(reviewer.name())) {
        sentences.push("On Gemini's free tier, Google may use your drafts to improve its products.".into());
    }
    sentences
}

/// Keys and a local Ollama that are there but not used, each with the line that seats it.
pub async fn on_unseated(config: &Config, seats: &[ReviewerConfig], net: &Net) -> Vec<String> {
    // A named panel is the whole panel, so the line has to keep those who sit now.
    let sitting: Vec<String> =
        if config.panel.is_empty() { seats } else { &config.panel }.iter().map(ReviewerConfig::name).collect();
    let line = |entry: &str| {
        let panel = [&sitting[..], &[entry.to_string()]].concat().join(",");
        if panel.contains(' ') {
            format!("COUNCIL_REVIEWERS=\"{panel}\"")
        } else {
            format!("COUNCIL_REVIEWERS={panel}")
        }
    };
    let has_key = |variable: &str| config.env.key(variable).is_ok();
    let is_seated = |kind: &Kind| {
        seats.iter().any(|seat| seat.kind == kind.name || seat.api_key_env.as_deref() == Some(kind.key_variable))
    };
    let mut sentences = Vec::new();
    for kind in KINDS.iter().filter(|kind| has_key(kind.key_variable) && !is_seated(kind)) {
        let entry = if kind.model.is_empty() { format!("{}:VENDOR/MODEL", kind.name) } else { kind.name.into() };
        sentences.push(format!("{} is set but not used. To seat it: {}", kind.key_variable, line(&entry)));
    }
    if has_key("GOOGLE_API_KEY") && !has_key(GEMINI.key_variable) && !is_seated(&GEMINI) {
        sentences.push("GOOGLE_API_KEY is set but not used. If it is a Gemini key, set GEMINI_API_KEY to it.".into());
    }
    if !is_seated(&OLLAMA)
        && let Ok(Some(models)) = tokio::time::timeout(OLLAMA_PATIENCE, installed_ollama_models(&config.env, net)).await
        && let Some(model) = models.iter().find(|model| !model.contains("embed"))
    {
        sentences.push(format!("Ollama is running on this machine. To seat it: {}", line(&format!("ollama:{model}"))));
    }
    sentences
}

//! What `status` says about the panel beyond who is online.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::http::installed_ollama_models;
use super::kinds::{GEMINI, KINDS, OLLAMA, ProviderKind};
use super::{Destination, Reviewer, family};
use crate::config::{Config, ReviewerConfig};
use crate::net::Net;

/// An Ollama that is running answers in milliseconds, and `status` should not wait for one that is not.
const OLLAMA_TIMEOUT: Duration = Duration::from_millis(800);

/// The weaknesses of this panel.
pub fn panel_weaknesses(panel_settings: &[ReviewerConfig], panel: &[Arc<dyn Reviewer>]) -> Vec<String> {
    let mut sentences = Vec::new();
    let is_misconfigured =
        |reviewer: &dyn Reviewer| reviewer.chat().is_none() && reviewer.destination() == Destination::Unknown;
    let active: Vec<_> = panel.iter().filter(|reviewer| !is_misconfigured(reviewer.as_ref())).collect();
    let families: BTreeSet<&str> = active.iter().map(|reviewer| reviewer.family()).collect();
    if let (1, Some(family)) = (families.len(), families.first()) {
        sentences.push(format!(
            "The panel has one family ({family}), so it has one vote and nobody to catch its false alarms. \
             Add another vendor's model to COUNCIL_REVIEWERS."
        ));
    }
    for reviewer in active.iter().filter(|reviewer| reviewer.family() == family::CLAUDE) {
        let name = reviewer.name();
        sentences.push(format!("{name} is of the same family as Claude, so it tends to share Claude's mistakes."));
    }
    let is_gemini =
        |name: &str| panel_settings.iter().any(|settings| settings.kind == GEMINI.name && settings.name() == name);
    if active.iter().any(|reviewer| is_gemini(reviewer.name())) {
        sentences.push("On Gemini's free tier, Google may use your drafts to improve its products.".into());
    }
    sentences
}

/// Keys and a local Ollama that are there but not used, each with the setting that adds it.
pub async fn unused_providers(config: &Config, panel_settings: &[ReviewerConfig], net: &Net) -> Vec<String> {
    // A named panel is the whole panel, so the line has to list the current reviewers too.
    let active: Vec<String> =
        if config.panel.is_empty() { panel_settings } else { &config.panel }.iter().map(ReviewerConfig::name).collect();
    let line = |entry: &str| {
        let panel = [&active[..], &[entry.to_string()]].concat().join(",");
        if panel.contains(' ') {
            format!("COUNCIL_REVIEWERS=\"{panel}\"")
        } else {
            format!("COUNCIL_REVIEWERS={panel}")
        }
    };
    let has_key = |variable: &str| config.env.key(variable).is_ok();
    let is_configured = |kind: &ProviderKind| {
        panel_settings
            .iter()
            .any(|settings| settings.kind == kind.name || settings.api_key_env.as_deref() == Some(kind.key_variable))
    };
    let mut sentences = Vec::new();
    for kind in KINDS.iter().filter(|kind| has_key(kind.key_variable) && !is_configured(kind)) {
        let entry = if kind.model.is_empty() { format!("{}:VENDOR/MODEL", kind.name) } else { kind.name.into() };
        sentences.push(format!("{} is set but not used. To add it: {}", kind.key_variable, line(&entry)));
    }
    if has_key("GOOGLE_API_KEY") && !has_key(GEMINI.key_variable) && !is_configured(&GEMINI) {
        sentences.push("GOOGLE_API_KEY is set but not used. If it is a Gemini key, set GEMINI_API_KEY to it.".into());
    }
    if !is_configured(&OLLAMA)
        && let Ok(Some(models)) = tokio::time::timeout(OLLAMA_TIMEOUT, installed_ollama_models(&config.env, net)).await
        && let Some(model) = models.iter().find(|model| !model.contains("embed"))
    {
        sentences.push(format!("Ollama is running on this machine. To add it: {}", line(&format!("ollama:{model}"))));
    }
    sentences
}

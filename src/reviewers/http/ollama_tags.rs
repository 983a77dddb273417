//! Reads Ollama's list of models. A local Ollama does not run all of them itself, but passes some on to another host.

use serde_json::Value;
use url::Url;

use super::wire::{items, string};
use crate::text;

pub const PATH: &str = "api/tags";
const CLOUD_HOST: &str = "ollama.com";

pub fn names(tags: &Value) -> Vec<String> {
    items(&tags["models"]).map(|entry| text::one_line(string(&entry["name"]))).collect()
}

/// The host that the model is passed on to. A copy of a cloud model can have any name, so the list is read first.
/// Without the list, a name such as `glm-5:cloud` or `gpt-oss:120b-cloud` still tells.
pub fn remote_host(tags: &Value, model: &str) -> Option<String> {
    let name = short_name(model);
    let entries = items(&tags["models"]).filter(|entry| short_name(string(&entry["name"])) == name);
    let Some(address) = entries.map(|entry| string(&entry["remote_host"])).find(|address| !address.is_empty()) else {
        return (name.ends_with(":cloud") || name.ends_with("-cloud")).then(|| CLOUD_HOST.into());
    };
    let host = Url::parse(address).ok().and_then(|url| url.host_str().map(String::from));
    Some(host.unwrap_or_else(|| "another host".into()))
}

/// Ollama takes `Registry.Ollama.ai/library/gemma4:latest` and `gemma4` for the same.
fn short_name(model: &str) -> String {
    let name = model.trim().to_ascii_lowercase();
    let name = name.rsplit("://").next().unwrap_or_default();
    name.trim_start_matches("registry.ollama.ai/").trim_start_matches("library/").trim_end_matches(":latest").into()
}

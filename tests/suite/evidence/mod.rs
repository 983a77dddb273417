//! Evidence, from the caller's sources to the record.

mod bounds;
mod checks;
mod documents;
mod privacy;
mod references;
mod requests;
mod rulings;
mod search;
mod secrets;
mod sizes;
mod sources;
mod unapproved;

use serde_json::{Value, json};

use crate::support::mock_server::MockServer;
use crate::support::model::{MockModel, Prompt};
use crate::support::sandbox::Sandbox;

const SERVICES: &str = "tavily brave searxng perplexity pypi npm crates crossref arxiv doi";

/// A model that gives each line of the draft this verdict.
pub fn judging_all(verdict: &'static str) -> MockModel {
    MockModel::new(move |prompt| each_line(prompt, verdict))
}

fn each_line(prompt: &Prompt, verdict: &str) -> Value {
    if prompt.step != "review" {
        return prompt.default_reply();
    }
    let claim = |line: &str| json!({"quote": line, "verdict": verdict, "reason": "So I recall."});
    json!({"claims": prompt.blocks("DRAFT")[0].text.lines().map(claim).collect::<Value>()})
}

pub fn with_reviewer(model: &MockModel) -> Sandbox {
    Sandbox::new().with_reviewers(model, &[("ada", "one")]).config("cache = false")
}

/// Lets links lead to the server, and puts each service there, under a path of its name.
pub fn with_web(sandbox: Sandbox, web: &MockServer) -> Sandbox {
    let url = web.url();
    let endpoints: String = SERVICES.split(' ').map(|name| format!("{name} = '{url}/{name}'\n")).collect();
    let endpoints = format!("wikipedia = '{url}/wikipedia/{{lang}}'\n{endpoints}");
    sandbox.config(&format!("[evidence]\nallow_private_hosts = ['{url}']\n[evidence.endpoints]\n{endpoints}"))
}

/// All the material that the model was sent.
fn sent(model: &MockModel) -> String {
    model.prompts().into_iter().map(|prompt| prompt.user).collect()
}

/// The passages that went to cross-examination. The first line of each names its source.
fn passages(model: &MockModel) -> Vec<String> {
    let rulings = model.prompts().into_iter().filter(|prompt| prompt.step == "rulings");
    rulings.flat_map(|prompt| prompt.blocks("PASSAGE")).map(|block| block.text).collect()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

/// The messages of the warnings with this code.
fn warnings(record: &Value, code: &str) -> Vec<String> {
    let with_code = record["warnings"].as_array().unwrap().iter().filter(|warning| warning["code"] == code);
    with_code.map(|warning| warning["message"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn assert_skipped(record: &Value, source: &str, why: &str) {
    let skipped = warnings(record, "source_skipped");
    assert!(skipped.iter().any(|message| message.contains(source) && message.contains(why)), "{source}: {skipped:#?}");
}

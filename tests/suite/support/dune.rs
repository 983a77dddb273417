//! A draft with one true and one false claim, and what reviewers say of it.

use std::path::Path;

use serde_json::{Value, json};

use super::model::{MockModel, Prompt};

pub const DRAFT: &str = "Dune came out in 1965. It was written by Isaac Asimov.";
pub const YEAR: &str = "Dune came out in 1965";
pub const AUTHOR: &str = "It was written by Isaac Asimov";
pub const CORRECTED: &str = "Dune came out in 1965. It was written by Frank Herbert.";
/// Three reviewers of three families.
pub const TRIO: [(&str, &str); 3] = [("ann", "a"), ("bob", "b"), ("cy", "c")];

pub fn claim(quote: &str, verdict: &str) -> Value {
    let correction = if quote == AUTHOR && verdict != "VERIFIED" { "It was written by Frank Herbert" } else { "" };
    json!({"quote": quote, "verdict": verdict, "reason": format!("I recall it as {verdict}."), "correction": correction})
}

/// A reply to any step, which gives the false claim this verdict.
pub fn reply_with_verdict(verdict: &str, prompt: &Prompt) -> Value {
    match prompt.step.as_str() {
        "review" => json!({"claims": [claim(YEAR, "VERIFIED"), claim(AUTHOR, verdict)], "assessment": "Half right."}),
        _ => prompt.default_reply(),
    }
}

pub fn accurate_reply(prompt: &Prompt) -> Value {
    reply_with_verdict("DISPUTED", prompt)
}

impl MockModel {
    /// How often this step was asked for.
    pub fn calls(&self, step: &str) -> usize {
        self.prompts().iter().filter(|prompt| prompt.step == step).count()
    }
}

/// One field of each item of a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// The text of the one file in the folder with this extension.
pub fn only_file(folder: &Path, extension: &str) -> String {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    std::fs::read_to_string(&found[0]).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("{piece:?} is missing, or out of order, in:\n{text}")).1;
    }
}

/// Waits for something that another process does.
#[track_caller]
pub fn eventually(what: &str, condition: impl Fn() -> bool) {
    let is_met = (0..3_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        condition()
    });
    assert!(is_met, "gave up waiting until {what}");
}

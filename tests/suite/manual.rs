//! Keeps the manual true.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;

use crate::support::sandbox::Sandbox;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([in_repository("README.md")]);
    paths.map(|path| (path.clone(), read(&path))).collect()
}

fn found(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_string()).collect()
}

const FLAG: &str = r"[ \[](--[a-z][a-z-]+)";

#[test]
fn every_flag_is_documented_and_every_documented_flag_exists() {
    let sandbox = Sandbox::new();
    let commands = found(r"(?m)^  ([a-z]+)  ", &sandbox.run(&["--help"], "").stdout);
    assert!(commands.len() > 10);
    let reference = read(&in_repository("docs/commands.md"));
    for command in commands.iter().filter(|command| *command != "help") {
        let flags = found(FLAG, &sandbox.run(&[command, "--help"], "").stdout);
        let usage = format!(r"\bcouncil {command}\b([^`\n]*)");
        let documented = found(&usage, &reference).join(" ") + &found("Every command takes (.*)", &reference)[0];
        for flag in flags.iter().filter(|flag| *flag != "--help") {
            assert!(documented.contains(flag), "docs/commands.md lacks `council {command} {flag}`");
        }
        for (path, page) in pages() {
            for flag in found(FLAG, &found(&usage, &page).join(" ")) {
                assert!(flags.contains(&flag), "{} has `council {command} {flag}`", path.display());
            }
        }
    }
}

#[test]
fn the_example_configuration_loads_and_has_every_setting() {
    let example = read(&in_repository("config.example.toml"));
    let uncommented = Regex::new(r"(?m)^# (\w+ = |\[\[)").unwrap().replace_all(&example, "$1").to_string();
    let status = |settings: &str| {
        let sandbox = Sandbox::new().file("c.toml", settings).file("prompts/review.md", "Judge.");
        sandbox.run(&["status", "--config", "c.toml", "--format", "json"], "")
    };
    assert_eq!(status(&example).json()["reviewers"][0]["name"], "gemini");
    assert_eq!(status(&uncommented).json()["reviewers"].as_array().unwrap().len(), 4);
    let reference = read(&in_repository("docs/settings.md"));
    for table in ["", "[budget]", "[evidence]", "[hook]", "[http]"] {
        // The error for an unknown setting lists the known ones.
        let known =
            found(r"`(\w+)`", status(&format!("{table}\nunknown = 1")).stderr.split_once("expected").unwrap().1);
        for setting in known {
            assert!(
                uncommented.contains(&setting) && reference.contains(&setting),
                "{table} {setting} is not documented"
            );
        }
    }
}

#[test]
fn every_variable_is_documented() {
    let reference = read(&in_repository("docs/settings.md"));
    for variable in found(r#""(COUNCIL_[A-Z_]+)""#, &read(&in_repository("src/config/variables.rs"))) {
        assert!(reference.contains(&variable), "{variable}");
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || {
                found(r"(?m)^#+ (.*)", &read(&target)).iter().any(|it| slug::slugify(it.replace('\'', "")) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{}: {dest_url}", path.display());
        }
    }
}

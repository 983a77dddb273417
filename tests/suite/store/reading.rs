//! `council list` and `council show` on whatever the folder holds.

use serde_json::json;

use super::{DRAFT, listed, names, with_record, with_reviewer};
use crate::support::sandbox::Sandbox;

#[test]
fn a_review_is_listed_and_shown_as_it_was_returned() {
    let sandbox = with_reviewer();
    let record = sandbox.review(DRAFT, &["--query", "Who wrote Dune?"]);
    let id = record["id"].as_str().unwrap();
    let line = json!({"id": id, "created": record["created"], "query": "Who wrote Dune?", "outcome": "disputed"});
    assert_eq!(sandbox.run(&["list", "--format", "json"], "").json(), json!([line]));
    assert!(sandbox.run(&["list"], "").stdout.contains(id));
    for typed in [id.to_owned(), format!("{id}.md"), format!("{id}.json")] {
        assert_eq!(sandbox.run(&["show", &typed, "--format", "json"], "").json(), record);
    }
    assert!(sandbox.run(&["show", id], "").stdout.contains("Asimov wrote Foundation."));
}

#[test]
fn listing_an_empty_project_creates_nothing() {
    let sandbox = Sandbox::new();
    assert!(listed(&sandbox, &[], "id").is_empty());
    assert!(names(&sandbox.project()).is_empty() && names(&sandbox.home()).is_empty());
}

#[test]
fn a_search_finds_what_anyone_wrote_newest_first() {
    let reason = json!([{"findings": [{"reason": "Un ÉCLAIR est une pâtisserie."}]}]);
    let sandbox = with_record(Sandbox::new(), "2026-01-02_10-00-00_b", json!({"query": "b", "claims": reason}));
    let sandbox = with_record(sandbox, "2026-01-03_10-00-00_c", json!({"query": "c", "draft": "An éclair (c. 1850)"}));
    let sandbox = with_record(sandbox, "2026-01-01_10-00-00_a", json!({"query": "a"}));
    assert_eq!(listed(&sandbox, &[], "query"), ["c", "b", "a"]);
    let cases: [(&str, &[&str]); 4] = [("Éclair", &["c", "b"]), ("(c. 1", &["c"]), (".*", &[]), ("findings", &[])];
    for (search, queries) in cases {
        assert_eq!(listed(&sandbox, &["--search", search], "query"), queries, "{search}");
    }
}

#[test]
fn a_review_with_only_markdown_is_listed_searched_and_shown() {
    let id = "2026-03-30_17-45-10_sky";
    let markdown = "\u{feff}# Review\r\n\r\n**Query:** Why is the sky blue?\r\n\r\nRayleigh \u{1b}[31mscattering.\r\n";
    for bytes in [markdown.as_bytes().to_vec(), markdown.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let sandbox = Sandbox::new().file(format!("reviews/{id}.md"), bytes).file("reviews/README.md", "Rayleigh");
        assert_eq!(listed(&sandbox, &["--search", "rayleigh"], "query"), ["Why is the sky blue?"]);
        assert_eq!(listed(&sandbox, &[], "outcome"), [json!(null)]);
        let run = sandbox.run(&["show", id], "");
        assert!(run.code == 0 && run.stdout.contains("Rayleigh scattering."), "{run:?}");
    }
}

#[test]
fn a_broken_file_is_named_and_hides_no_other() {
    let nested = "[".repeat(100_000);
    let broken: [(&str, &[u8], &str); 6] = [
        ("cut.json", b"{\"format\": 1, \"id", "it is cut short"),
        ("empty.json", b"", "it is empty"),
        ("list.json", b"[]", "not the record of a review"),
        ("nested.json", nested.as_bytes(), "JSON"),
        ("merged.json", b"<<<<<<< HEAD\n{}", "not valid JSON (line 1)"),
        ("picture.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"),
    ];
    let sandbox = with_record(Sandbox::new(), "2020-01-01_10-00-00_a", json!({"query": "sound"}));
    let sandbox =
        broken.iter().fold(sandbox, |sandbox, (name, bytes, _)| sandbox.file(format!("reviews/{name}"), bytes));
    assert_eq!(listed(&sandbox, &[], "query"), ["sound"]);
    let errors = sandbox.run(&["list"], "").stderr;
    for (name, _, why) in broken {
        assert!(errors.contains(name), "{errors}");
        let run = sandbox.run(&["show", name], "");
        assert!(run.code == 2 && run.stderr.contains(name) && run.stderr.contains(why), "{run:?}");
    }
}

#[test]
fn a_record_from_a_later_release_opens_and_keeps_its_fields() {
    let id = "2026-01-01_10-00-00_a";
    let later =
        json!({"format": 1, "outcome": "novel", "depth": "novel", "claims": [{"verdict": "NOVEL"}], "novel": 7});
    let sandbox = with_record(Sandbox::new(), id, later);
    assert_eq!(listed(&sandbox, &[], "id"), [id]);
    assert_eq!(sandbox.run(&["show", id, "--format", "json"], "").json()["novel"], 7);
    assert_eq!(sandbox.run(&["show", id], "").code, 0);
}

#[test]
fn a_file_in_a_newer_format_is_refused_with_the_reason() {
    let (review, reshaped, debate) = ("2026-01-01_10-00-00_a", "2026-01-01_10-00-00_b", "20260101_100000");
    let sandbox = with_record(Sandbox::new(), review, json!({"format": 99}))
        .file(format!("reviews/{reshaped}.json"), json!({"claims": "elsewhere", "format": 99}).to_string())
        .file(format!("debates/{debate}.json"), json!({"format": 99, "prompt": "Tabs?"}).to_string());
    for id in [review, reshaped, debate] {
        let run = sandbox.run(&["show", id], "");
        assert!(run.code == 2 && run.stderr.contains("format 99") && run.stderr.contains("upgrade Council"), "{run:?}");
    }
    assert!(listed(&sandbox, &[], "id").is_empty());
    assert_eq!(sandbox.run(&["list"], "").stderr.matches("format 99").count(), 2);
}

#[test]
fn only_what_is_in_the_folder_can_be_shown() {
    let sandbox = Sandbox::new().file("notes.md", "Private words").file("reviews/a.md", "A review");
    for id in ["../notes", "../notes.md", "notes"] {
        let run = sandbox.run(&["show", id], "");
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("list"), "{run:?}");
    }
}

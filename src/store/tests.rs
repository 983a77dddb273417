use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::summary::ReviewListing;
use super::*;
use crate::config::Config;
use crate::debate::Debate;
use crate::record::Record;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/debates");

/// The store of the project at `project`, in a scratch home.
fn store_in(home: &TempDir, project: &str) -> Store {
    let variables = [("HOME", home.path().to_owned()), ("CLAUDE_PROJECT_DIR", home.path().join(project))];
    let variables = variables.map(|(name, path)| (name.to_owned(), path.display().to_string()));
    Store::new(&Config::from_variables(None, variables).unwrap())
}

fn scratch() -> (TempDir, Store) {
    let home = TempDir::new().unwrap();
    let store = store_in(&home, "project");
    (home, store)
}

fn record(query: &str, second: u32) -> Record {
    let created = format!("2026-04-04T15:20:{second:02}+02:00").parse().unwrap();
    Record { format: 1, created, query: query.into(), ..Record::default() }
}

fn save(store: &Store, query: &str, second: u32) -> Record {
    let mut record = record(query, second);
    store.save_review(&mut record, |record| format!("# {}", record.id)).unwrap();
    record
}

fn put(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(name), content).unwrap();
}

fn queries(listing: ReviewListing) -> Vec<String> {
    listing.reviews.into_iter().map(|summary| summary.query).collect()
}

#[test]
fn writers_in_one_second_never_share_a_name() {
    let (_home, store) = scratch();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| drop(save(&store, "same", 3))));
        }
    });
    let reviews = store.list_reviews(None, None).reviews;
    assert_eq!(reviews.len(), 80);
    for ReviewSummary { id, .. } in reviews {
        let saved = store.read_review(&id).unwrap();
        assert_eq!((saved.markdown.unwrap(), &saved.json.unwrap()["id"]), (format!("# {id}"), &json!(id)));
    }
    assert_eq!(fs::read_dir(store.reviews_dir()).unwrap().count(), 161, "two files each, and .gitignore");
}

#[test]
fn what_a_killed_writer_left_is_neither_listed_nor_overwritten() {
    let (_home, store) = scratch();
    put(&store.reviews_dir(), ".2026-04-04_15-20-03_q.part", "{\"form");
    put(&store.reviews_dir(), "2026-04-04_15-20-03_q-2.md", "Mine");
    assert_eq!(save(&store, "q", 3).id, "2026-04-04_15-20-03_q-3");
    let listing = store.list_reviews(None, None);
    assert_eq!((listing.reviews.len(), listing.unreadable.len()), (2, 0));
    assert!(!store.reviews_dir().join(".gitignore").exists(), "the folder was the user's");
}

#[test]
fn an_unusable_folder_falls_back_to_the_data_folder() {
    let (home, store) = scratch();
    put(&home.path().join("project"), "reviews", "a file in the way");
    let fallback = store.reviews_dir();
    assert!(fallback.starts_with(home.path().join(".local/share/council")) && !fallback.exists());
    let saved = store.read_review(&save(&store, "q", 3).id).unwrap();
    assert_eq!(saved.path.parent(), Some(fallback.as_path()));
    assert_eq!(saved.record.unwrap().warnings[0].code, "saved_elsewhere");
    assert_eq!(queries(store.list_reviews(None, None)), ["q"]);
    assert!(store_in(&home, "other/project").list_reviews(None, None).reviews.is_empty());
}

#[test]
fn with_nowhere_to_save_the_error_names_the_setting() {
    let (home, store) = scratch();
    put(&home.path().join("project"), "reviews", "a file in the way");
    put(home.path(), ".local", "another");
    let mut record = record("q", 3);
    let error = store.save_review(&mut record, |_| String::new()).unwrap_err().to_string();
    assert!(error.contains("it is not a folder; set COUNCIL_REVIEWS_DIR"), "{error}");
    assert_eq!(record.warnings, []);
}

#[test]
fn listings_are_newest_first_and_read_no_more_than_they_must() {
    let (_home, store) = scratch();
    for (query, second) in [("Élan", 2), ("ΟΔΟΣΤΡΩΜΑ", 4), ("élan vital", 3)] {
        save(&store, query, second);
    }
    put(&store.reviews_dir(), "2020-01-01_00-00-00_old.json", "[]");
    assert_eq!(queries(store.list_reviews(Some(" ÉLAN "), None)), ["élan vital", "Élan"]);
    assert_eq!(queries(store.list_reviews(Some("ΟΔΟΣ"), None)), ["ΟΔΟΣΤΡΩΜΑ"]);
    assert_eq!(store.list_reviews(None, Some(3)).unreadable, []);
    assert_eq!(store.list_reviews(None, Some(4)).unreadable[0].why, "it is JSON, but not the record of a review");
}

#[test]
fn a_markdown_review_takes_its_query_from_the_text_or_the_name() {
    let cases = [
        ("# Review\r\n\r\n## Original Query\r\n\r\n> Why is the sky blue?\r\n", "Why is the sky blue?"),
        ("**Date:** today\n**User Query:** Où est-il ?\n", "Où est-il ?"),
        ("## Question\n```text\nWhy?\n```", "Why?"),
        ("## Query\n\n## Draft\nQuestions abound.", "blue sky"),
    ];
    for (markdown, query) in cases {
        let (_home, store) = scratch();
        put(&store.reviews_dir(), "2026-04-04_15-20-03_blue-sky.md", markdown);
        let summary = json!(store.list_reviews(None, None).reviews[0]);
        assert_eq!((&summary["query"], &summary["outcome"]), (&json!(query), &json!(null)));
        assert!(summary["created"].as_str().unwrap().starts_with("2026-04-04T15:20:03"));
    }
}

#[test]
fn a_record_opens_after_an_editor_saved_it_and_keeps_unknown_fields() {
    let (_home, store) = scratch();
    let mut json = json!(record("Café", 3));
    json["later"] = json!(true);
    let text = format!("\u{feff}{json:#}").replace('\n', "\r\n");
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        put(&store.reviews_dir(), "kept.json", bytes);
        assert_eq!(store.read_review("kept").unwrap().json.as_ref(), Some(&json));
        assert_eq!(queries(store.list_reviews(Some("café"), None)), ["Café"]);
    }
}

#[test]
fn a_broken_record_does_not_hide_its_markdown() {
    let (_home, store) = scratch();
    let id = save(&store, "q", 3).id;
    put(&store.reviews_dir(), &format!("{id}.json"), "{\"format\": 1,");
    let saved = store.read_review(&id).unwrap();
    assert_eq!((saved.markdown.is_some(), saved.unreadable.unwrap().why.as_str()), (true, "it is cut short"));
    fs::remove_file(saved.path).unwrap();
    assert!(matches!(store.read_review(&id), Err(StoreError::Unreadable(_))));
}

#[test]
fn an_id_cannot_leave_its_folder() {
    let (home, store) = scratch();
    save(&store, "q", 3);
    put(&home.path().join("project"), "notes.md", "private");
    let absolute = home.path().join("project/notes").display().to_string();
    for id in ["../notes", "..\\notes", &absolute, "", "..", ".gitignore", "a\0b", &"x".repeat(300)] {
        assert!(matches!(store.read_review(id), Err(StoreError::InvalidId)), "{id}");
        assert!(matches!(store.read_debate(id), Err(StoreError::InvalidId)), "{id}");
    }
    assert!(matches!(store.read_debate("20200101_000000"), Err(StoreError::NotFound(_))));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../notes.md", store.reviews_dir().join("link.md")).unwrap();
        assert!(store.read_review("link").unwrap_err().to_string().contains("links are not followed"));
    }
}

#[test]
fn debates_of_one_second_stay_apart_and_ours_are_read_as_written() {
    let (_home, store) = scratch();
    let mut debates = ["first", "second"].map(|prompt| Debate {
        prompt: prompt.into(),
        timestamp: "2026-04-04T15:20:03.25".into(),
        ..Debate::default()
    });
    for debate in &mut debates {
        store.create_debate(debate).unwrap();
    }
    debates[0].results.get_or_insert_default().synthesis = r"Write \u200c as x' annotations=None meta=None".into();
    store.update_debate(&debates[0]).unwrap();
    assert_eq!(store.read_debate("20260404_152003").unwrap().debate, debates[0]);
    let listed: Vec<_> = store.list_debates().into_iter().map(|line| (line.debate_id, line.has_results)).collect();
    assert_eq!(listed, [("20260404_152003_2".into(), false), ("20260404_152003".into(), true)]);
}

#[test]
fn council_of_mines_files_read_as_plain_text_and_stay_untouched() {
    let (_home, store) = scratch();
    for (name, content) in [("list.json", "[]"), ("object.json", "{}"), ("cut.json", "{\"prompt\": \"a")] {
        put(&store.debates_dir(), name, content);
    }
    for entry in fs::read_dir(FIXTURES).unwrap().map(Result::unwrap) {
        let (name, original) = (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
        put(&store.debates_dir(), &name, &original);
        let saved = store.read_debate(&name).unwrap();
        let shown = saved.json.to_string();
        assert!(["annotations=", "result=", "text=", "u200"].iter().all(|junk| !shown.contains(junk)), "{shown}");
        assert!(matches!(store.update_debate(&saved.debate), Err(StoreError::Foreign(_))));
        assert_eq!(fs::read(saved.path).unwrap(), original);
    }
    assert_eq!(store.list_debates().len(), 3);
    assert_eq!(store.read_debate("20260301_101500").unwrap().debate.votes[&4].reasoning, "It's the kindest.");
}

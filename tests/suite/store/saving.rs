//! Where a review is saved, and under what name.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{DRAFT, listed, names, warning, with_reviewer};

#[test]
fn any_query_gives_a_name_that_is_legal_everywhere() {
    let sandbox = with_reviewer().config("depth = 'quick'");
    let (long, cut) = ("seventeen ".repeat(900), ["seventeen"; 6].join("-"));
    let one_word = "x".repeat(900);
    let cases = [
        ("a:b?", "a-b"),
        ("CON", "con"),
        ("../../up\\here", "up-here"),
        ("Two\r\nlines. ", "two-lines"),
        ("<>|*\"", "review"),
        ("Кто это?", "kto-eto"),
        ("北京", "bei-jing"),
        (&long, &cut),
        (&one_word, &one_word[..60]),
    ];
    for (query, slug) in cases {
        let record = sandbox.review(DRAFT, &["--query", query]);
        let time = record["created"].as_str().unwrap()[..19].replace('T', "_").replace(':', "-");
        assert_eq!(record["id"], format!("{time}_{slug}"));
        for extension in ["md", "json"] {
            assert!(sandbox.project().join(format!("reviews/{time}_{slug}.{extension}")).is_file(), "{query}");
        }
    }
    assert_eq!(names(&sandbox.project()), ["reviews"]);
}

#[test]
fn only_a_folder_that_we_create_ignores_itself_in_git() {
    let sandbox = with_reviewer().env("COUNCIL_REVIEWS_DIR", "My Notes/second opinions");
    sandbox.review(DRAFT, &[]);
    assert_eq!(fs::read_to_string(sandbox.project().join("My Notes/second opinions/.gitignore")).unwrap(), "*\n");
    let sandbox = with_reviewer().file("reviews/README.md", "Ours, and tracked.");
    sandbox.review(DRAFT, &[]);
    assert!(!sandbox.project().join("reviews/.gitignore").exists());
}

/// Runs `save` four at a time until two begin in one second, and returns all that they printed.
fn race(began: &str, save: impl Fn(usize) -> Value + Sync) -> Vec<Value> {
    let mut saved: Vec<Value> = Vec::new();
    let seconds =
        |saved: &[Value]| saved.iter().map(|it| &it[began].as_str().unwrap()[..19]).collect::<BTreeSet<_>>().len();
    while seconds(&saved) == saved.len() {
        assert!(saved.len() < 100, "no two processes ever began in one second");
        std::thread::scope(|scope| {
            let (save, first) = (&save, saved.len());
            let racers = [0, 1, 2, 3].map(|number| scope.spawn(move || save(first + number)));
            saved.extend(racers.map(|racer| racer.join().unwrap()));
        });
    }
    saved
}

#[test]
fn reviews_of_one_second_each_keep_their_own_files() {
    let sandbox = with_reviewer().config("depth = 'quick'");
    let records = race("created", |number| sandbox.review(&format!("{DRAFT} Copy {number}."), &["--query", "Same"]));
    assert_eq!(listed(&sandbox, &[], "id").len(), records.len());
    for record in records {
        let id = record["id"].as_str().unwrap();
        assert_eq!(sandbox.run(&["show", id, "--format", "json"], "").json(), record);
        let markdown = fs::read_to_string(sandbox.project().join(format!("reviews/{id}.md"))).unwrap();
        assert!(markdown.contains(record["draft"].as_str().unwrap()), "{markdown}");
    }
}

#[test]
fn debates_of_one_second_each_keep_their_own_file() {
    let sandbox = with_reviewer();
    let hold = |number| sandbox.run(&["debate", &format!("Is plan {number} wise?"), "--format", "json"], "").json();
    for debate in race("timestamp", hold) {
        let path = sandbox.project().join(format!("debates/{}.json", debate["debate_id"].as_str().unwrap()));
        assert_eq!(serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap(), debate);
    }
}

#[test]
fn with_a_file_in_the_folders_place_the_review_goes_to_the_data_folder() {
    let sandbox = with_reviewer().file("reviews", "in the way");
    let record = sandbox.review(DRAFT, &[]);
    assert!(warning(&record, "saved_elsewhere").contains(sandbox.home().join("data").to_str().unwrap()));
    assert_eq!(listed(&sandbox, &[], "id"), [record["id"].clone()]);
}

#[test]
fn with_nowhere_to_save_the_review_is_still_returned() {
    let sandbox = with_reviewer().file("reviews", "in the way").file("../home/data", "in the way");
    let run = sandbox.run(&["review", "-"], DRAFT);
    assert!(
        run.code == 0 && run.stdout.contains("Frank Herbert") && run.stdout.contains("COUNCIL_REVIEWS_DIR"),
        "{run:?}"
    );
}

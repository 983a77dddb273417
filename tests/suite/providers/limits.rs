//! Making a small quota last: fallback models, the cache, and a fan-out that narrows.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::rig::{DRAFT, Trial, assert_answered, assert_failed, seating};
use super::vendors::{COMPATIBLE, GEMINI, Scene};
use crate::support::model::Model;
use crate::support::sandbox::Sandbox;
use crate::support::stand_in::{Said, StandIn};

#[test]
fn a_fallback_model_answers_for_one_that_is_spent_or_retired() {
    for scene in [Scene::Spent, Scene::UnknownModel] {
        let server = StandIn::in_turn(vec![(GEMINI.says)(scene), (GEMINI.says)(Scene::Success)]);
        assert_answered(&seating(GEMINI, &server, "fallback_models = ['second']").quick(), 2);
        assert_eq!(server.heard()[1].path, GEMINI.path.replace("first", "second"));
    }
}

#[test]
fn a_later_process_goes_straight_to_the_fallback_whose_name_and_family_are_recorded() {
    let unnamed = Said::ok(json!({"choices": [{"message": {"content": super::rig::REVIEW}}]}));
    let listing = Said::ok(json!({"data": [{"id": "qwen3"}]}));
    let server = StandIn::in_turn(vec![(COMPATIBLE.says)(Scene::Spent), unnamed.clone(), unnamed, listing]);
    let council = seating(COMPATIBLE, &server, "fallback_models = ['qwen3']");
    assert_answered(&council.quick(), 2);
    let record = council.quick_with(&["--no-cache"]);
    assert_answered(&record, 1);
    let reviewer = &record["reviewers"][0];
    assert_eq!([&reviewer["model"], &reviewer["answered_model"], &reviewer["family"]], ["first", "qwen3", "alibaba"]);
    let status = council.status();
    assert_eq!(status["reviewers"][0]["online"], true);
    assert!(status.to_string().contains("is using its fallback model qwen3"), "{status:#}");
}

#[test]
fn a_bad_key_is_not_tried_on_the_fallbacks() {
    let server = StandIn::in_turn(vec![(GEMINI.says)(Scene::BadKey)]);
    assert_failed(&seating(GEMINI, &server, "fallback_models = ['second']").quick(), "LAB_KEY");
    assert_eq!(server.heard().len(), 1);
}

#[test]
fn a_spent_quota_belongs_to_its_key() {
    let server = StandIn::in_turn(vec![(GEMINI.says)(Scene::Spent), (GEMINI.says)(Scene::Success)]);
    let council = seating(GEMINI, &server, "");
    assert_failed(&council.quick(), "is spent");
    assert_answered(&council.env("LAB_KEY", "another-key-0123").quick(), 1);
}

#[test]
fn the_same_question_costs_no_second_call() {
    let server = StandIn::in_turn(vec![(GEMINI.says)(Scene::Success)]);
    let council = seating(GEMINI, &server, "");
    let (first, second) = (council.quick(), council.quick());
    assert_answered(&second, 0);
    assert_eq!(second["reviewers"][0]["cached_calls"], 1);
    assert_eq!(second["reviewers"][0]["answered_model"], first["reviewers"][0]["answered_model"]);
    let report = council.run(&["review", "-", "--depth", "quick"], DRAFT).stdout;
    assert!(report.contains("Reused from the cache: 1 answer"), "{report}");
    assert_answered(&council.quick_with(&["--no-cache"]), 1);
    assert_answered(&council.quick_with(&["--query", "Who wrote it?"]), 1);
    assert_eq!(server.heard().len(), 3);
}

#[test]
fn a_reply_that_is_no_answer_is_not_cached() {
    let prose = Said::ok(json!({"choices": [{"message": {"content": "Looks fine to me."}}]}));
    let server = StandIn::in_turn(vec![prose, (COMPATIBLE.says)(Scene::Success)]);
    let council = seating(COMPATIBLE, &server, "");
    assert_failed(&council.quick(), "no list of claims");
    assert_answered(&council.quick(), 1);
}

#[test]
fn the_cache_is_private_and_a_damaged_one_is_a_miss() {
    let server = StandIn::in_turn(vec![(GEMINI.says)(Scene::Success)]);
    let council = seating(GEMINI, &server, "");
    council.quick();
    let folder = council.home().join("cache/council/replies");
    let entry = std::fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    #[cfg(unix)]
    for path in [&folder, &entry] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
    }
    std::fs::write(&entry, "{\"text\": ").unwrap();
    assert_answered(&council.quick(), 1);

    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::write(&folder, "A file is in the way.").unwrap();
    assert_answered(&council.quick(), 1);
}

#[test]
fn all_nine_members_are_heard_by_a_provider_that_takes_two_requests_at_once() {
    let running = AtomicUsize::new(0);
    let model = Model::over_http(move |asked| {
        if running.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |count| (count < 2).then_some(count + 1)).is_err() {
            return Said::text(429, "Too many concurrent requests");
        }
        std::thread::sleep(Duration::from_millis(100));
        running.fetch_sub(1, Ordering::SeqCst);
        asked.answer(asked.usual())
    });
    let debate = Sandbox::new().seat(&model, &[("ada", "one")]).printed(&["debate", "Tabs or spaces?"]);
    let count = |field: &str| debate[field].as_object().unwrap().len();
    assert_eq!([count("opinions"), count("votes")], [9, 9], "{debate:#}");
}

//! What every kind that is reached over HTTP must do. `agents` and `sampling` put the other kinds through the same.

use serde_json::json;

use super::rig::{DRAFT, KEY, Trial, assert_answered, assert_cut, assert_failed, seating};
use super::vendors::{ANSWERED_MODEL, Scene, VENDORS, Vendor};
use crate::support::sandbox::Sandbox;
use crate::support::stand_in::{Said, StandIn};

/// Runs the check for all vendors side by side. A failure names the kind, as its thread.
fn for_every_vendor(check: impl Fn(Vendor) + Sync) {
    std::thread::scope(|scope| {
        for vendor in VENDORS {
            let check = &check;
            std::thread::Builder::new().name(vendor.kind.into()).spawn_scoped(scope, move || check(vendor)).unwrap();
        }
    });
}

fn stage(vendor: Vendor, scenes: &[Scene]) -> (StandIn, Sandbox) {
    let server = StandIn::in_turn(scenes.iter().copied().map(vendor.says).collect());
    let council = seating(vendor, &server, "");
    (server, council)
}

#[test]
fn a_question_is_written_and_its_answer_read_in_the_vendors_format() {
    for_every_vendor(|vendor| {
        let (server, council) = stage(vendor, &[Scene::Success]);
        let record = council.quick();
        assert_answered(&record, 1);
        let reviewer = &record["reviewers"][0];
        assert_eq!(reviewer["answered_model"], ANSWERED_MODEL);
        assert_eq!((&reviewer["input_tokens"], &reviewer["output_tokens"]), (&json!(90), &json!(60)));

        let request = &server.heard()[0];
        assert_eq!(request.path, vendor.path);
        let carriers: Vec<_> = request.headers.iter().filter(|(_, value)| value.contains(KEY)).collect();
        assert!(matches!(carriers[..], [(name, _)] if name == vendor.key_header), "{carriers:?}");
        let mut fields: Vec<&str> = request.body.as_object().unwrap().keys().map(String::as_str).collect();
        fields.sort_unstable();
        assert_eq!(fields.join(" "), vendor.fields);
        assert!(request.body.to_string().contains(DRAFT));
        assert_ne!(request.body["store"], true);
        match vendor.schema {
            Some(pointer) => assert_eq!(request.body.pointer(pointer).unwrap()["required"][0], "claims"),
            None => assert_eq!(request.body["response_format"], json!({"type": "json_object"})),
        }
    });
}

#[test]
fn a_failure_that_would_only_recur_is_explained_and_not_retried() {
    let cases = [
        (Scene::BadKey, "check the key in LAB_KEY"),
        (Scene::UnknownModel, "change `model`"),
        (Scene::Empty, "was empty"),
        (Scene::Blocked, "was blocked"),
        (Scene::HiddenFailure, "`model`"),
    ];
    for_every_vendor(|vendor| {
        for (scene, words) in cases {
            let (server, council) = stage(vendor, &[scene]);
            assert_failed(&council.quick(), words);
            assert_eq!(server.heard().len(), 1, "{scene:?}");
        }
    });
}

#[test]
fn a_minutes_limit_is_waited_out() {
    for_every_vendor(|vendor| {
        let (_server, council) = stage(vendor, &[Scene::MinuteLimit, Scene::Success]);
        assert_answered(&council.quick(), 2);
    });
}

#[test]
fn a_spent_quota_is_asked_once_and_shown_by_status() {
    for_every_vendor(|vendor| {
        let (server, council) = stage(vendor, &[Scene::Spent, Scene::Success]);
        assert_failed(&council.quick(), "is spent");
        assert_failed(&council.quick(), "not asked again until");
        assert!(council.status_error().contains("is spent"));
        assert_eq!(server.heard().len(), 1);
    });
}

#[test]
fn a_cut_reply_keeps_its_closed_claims_and_is_not_cached() {
    for_every_vendor(|vendor| {
        let (_server, council) = stage(vendor, &[Scene::Cut, Scene::Success]);
        assert_cut(&council.quick());
        assert_answered(&council.quick(), 1);
    });
}

#[test]
fn status_proves_the_key_without_a_question() {
    let listing = json!({"data": [{"id": "first"}], "models": [{"name": "first:latest"}]});
    for_every_vendor(|vendor| {
        let server = StandIn::in_turn(vec![(vendor.says)(Scene::BadKey), Said::ok(listing.clone())]);
        let council = seating(vendor, &server, "");
        assert!(council.status_error().contains("check the key in LAB_KEY"));
        assert_eq!(council.status()["reviewers"][0]["online"], true);
        assert!(server.heard().iter().all(|request| request.method == "GET"));
    });
}

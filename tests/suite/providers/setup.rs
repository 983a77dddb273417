//! Who is seated, with which key, and what the user is told when a seat cannot work.

use serde_json::{Value, json};

use super::rig::{KEY, Trial, assert_answered, assert_failed, rig, seating};
use super::vendors::{GEMINI, OPENAI, Scene, Vendor};
use crate::support::sandbox::Sandbox;
use crate::support::stand_in::{Said, StandIn};

fn answering(vendor: Vendor) -> StandIn {
    StandIn::in_turn(vec![(vendor.says)(Scene::Success)])
}

fn gemini_at(server: &StandIn, key: &str) -> Sandbox {
    rig("").env("GEMINI_API_KEY", key).env("GOOGLE_GEMINI_BASE_URL", server.url())
}

fn column(record: &Value, field: &str) -> Value {
    record["reviewers"].as_array().unwrap().iter().map(|reviewer| reviewer[field].clone()).collect()
}

#[test]
fn gemini_and_openai_sit_by_their_keys_and_no_other_key_is_used_unasked() {
    let (gemini, openai, anthropic) = (answering(GEMINI), answering(OPENAI), answering(OPENAI));
    let council = gemini_at(&gemini, KEY)
        .env("OPENAI_API_KEY", KEY)
        .env("OPENAI_BASE_URL", openai.url())
        .env("OPENAI_MODEL", "gpt-of-next-year")
        .env("ANTHROPIC_API_KEY", KEY)
        .env("ANTHROPIC_BASE_URL", anthropic.url());
    let record = council.quick();
    assert_eq!(column(&record, "status"), json!(["ok", "ok"]));
    assert_eq!(column(&record, "family"), json!(["google", "openai"]));
    assert_eq!(openai.heard()[0].body["model"], "gpt-of-next-year");
    let status = council.status().to_string();
    assert!(status.contains("COUNCIL_REVIEWERS=gemini,openai,anthropic"), "{status}");
    assert!(status.contains("free tier") && !status.contains("one family"), "{status}");
    assert!(anthropic.heard().is_empty());
}

#[test]
fn a_named_panel_is_the_whole_panel_and_a_broken_seat_stops_nobody() {
    let server = answering(GEMINI);
    let council = gemini_at(&server, KEY).env("OPENAI_API_KEY", KEY).env("OPENAI_BASE_URL", server.url());
    let record = council.env("COUNCIL_REVIEWERS", "gemini, Gemini, gemini:gemma-4, grok").quick();
    assert_eq!(column(&record, "name"), json!(["gemini", "gemini-2", "gemini:gemma-4", "grok"]));
    assert_eq!(column(&record, "status"), json!(["ok", "ok", "ok", "failed"]));
}

#[test]
fn a_seat_that_cannot_work_names_the_setting() {
    let compatible = format!("kind = 'compatible'\nmodel = 'm'\nbase_url = '{}'", answering(OPENAI).url());
    let cases = [
        ("kind = 'gemeni'".into(), "use one of gemini, openai, anthropic"),
        ("kind = 'xai'".into(), "XAI_API_KEY is not set"),
        (compatible.replace("model = 'm'", ""), "set `model`"),
        ("kind = 'compatible'\nmodel = 'm'".into(), "set `base_url`"),
        (compatible.replace("http://", ""), "`base_url` is not a web address"),
        (format!("{compatible}\napi_key_env = 'UNSET_KEY'"), "UNSET_KEY is not set"),
        (format!("{compatible}\napi_key_env = '{KEY}'"), "a variable's name, not the key"),
        ("kind = 'command'".into(), "set `preset` to claude or codex"),
        ("kind = 'command'\npreset = 'cursor'".into(), "`cursor` is not a preset"),
        ("kind = 'command'\ncommand = ['no-such-program']".into(), "give its full path in `command`"),
        ("kind = 'sampling'".into(), "needs an MCP client"),
    ];
    for (table, words) in cases {
        let council = rig(&format!("[[reviewers]]\n{table}"));
        assert_failed(&council.quick(), words);
        assert!(council.status_error().contains(words), "{table}");
    }
}

#[test]
fn a_pasted_key_is_trimmed_and_a_stray_character_is_pointed_out() {
    let server = answering(GEMINI);
    assert_answered(&gemini_at(&server, &format!("“{KEY}”\u{2028}\n")).quick(), 1);
    assert_eq!(server.heard()[0].headers["x-goog-api-key"], KEY);
    assert_failed(&gemini_at(&server, "abc\u{a0}def").quick(), "GEMINI_API_KEY has a stray character (U+00A0) at");
    assert_eq!(server.heard().len(), 1);
}

#[test]
fn a_placeholder_seats_nobody_and_the_user_is_told() {
    let server = answering(GEMINI);
    for (value, why) in [("${GEMINI_API_KEY}", "did not expand"), ("your-key-here", "placeholder"), ("", "is empty")] {
        let council = gemini_at(&server, value);
        assert_failed(&council.quick(), why);
        assert!(council.status_error().contains(why));
    }
    assert!(server.heard().is_empty());

    let beside_a_real_key = gemini_at(&server, KEY).env("OPENAI_API_KEY", "${OPENAI_API_KEY}").status();
    assert_eq!(column(&beside_a_real_key, "name"), json!(["gemini"]));
    assert!(beside_a_real_key.to_string().contains("OPENAI_API_KEY holds a"));
}

#[test]
fn a_stray_base_url_never_gets_a_key_that_the_file_configured() {
    let (meant, stray) = (answering(OPENAI), answering(OPENAI));
    assert_answered(&seating(OPENAI, &meant, "").env("OPENAI_BASE_URL", stray.url()).quick(), 1);
    assert!(stray.heard().is_empty());
}

#[test]
fn a_key_that_a_good_reply_echoes_is_not_kept() {
    let reply = json!({"claims": [], "assessment": format!("You sent {KEY}")}).to_string();
    let server = StandIn::in_turn(vec![Said::ok(json!({"model": KEY, "choices": [{"message": {"content": reply}}]}))]);
    let record = seating(super::vendors::COMPATIBLE, &server, "").quick();
    assert_eq!(record["reviewers"][0]["assessment"], "You sent [secret masked]");
}

#[test]
fn status_points_out_one_family_claudes_family_and_a_local_ollama() {
    let server =
        StandIn::in_turn(vec![Said::ok(json!({"models": [{"name": "nomic-embed-text"}, {"name": "gemma4"}]}))]);
    let seat = |kind: &str, model: &str| {
        let route = format!("base_url = '{}'\napi_key_env = 'LAB_KEY'", server.url());
        format!("[[reviewers]]\nname = '{kind}'\nkind = '{kind}'\nmodel = '{model}'\n{route}\n")
    };
    let panel = seat("anthropic", "claude-haiku-5-5") + &seat("openrouter", "anthropic/claude-haiku-5-5");
    let status = rig(&panel).env("OLLAMA_HOST", server.url().trim_start_matches("http://")).status().to_string();
    for words in [
        "one family (anthropic)",
        "openrouter is of the same family as Claude",
        "COUNCIL_REVIEWERS=anthropic,openrouter,ollama:gemma4",
    ] {
        assert!(status.contains(words), "{words}: {status}");
    }
}

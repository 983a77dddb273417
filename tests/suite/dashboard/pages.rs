//! What the pages show of the files.

use std::fs;

use serde_json::json;

use super::Dashboard;
use crate::store::{DRAFT, with_record, with_reviewer};
use crate::support::sandbox::Sandbox;

const ID: &str = "2026-01-01_10-00-00_a";

#[test]
fn a_new_review_appears_with_its_marks_correction_and_debate() {
    let sandbox = with_reviewer();
    let dashboard = Dashboard::start(&sandbox);
    dashboard.get("/").assert_shows(200, "No reviews yet");
    let record = sandbox.review(DRAFT, &["--query", "Who wrote Dune?"]);
    assert_eq!(dashboard.titles("/?q=foundation&reviewer=alpha"), ["Who wrote Dune?"]);
    let page = dashboard.get(&format!("/reviews/{}", record["id"].as_str().unwrap()));
    assert_eq!(page.all(r#"<mark class="disputed"[^>]*>([^<]*)"#), ["written by Isaac Asimov"]);
    assert_eq!(page.all("<(?:del|ins)>([^<]*)"), ["Isaac Asimov", "Frank Herbert"]);
    assert_eq!(page.all(r"View number (\d)").concat(), "123456789");
    page.assert_shows(200, "memory is all that stands behind 1 correction");
    page.assert_shows(200, "The council has spoken.");
}

#[test]
fn a_standalone_debate_is_listed_and_opens() {
    let sandbox = with_reviewer();
    let debate = sandbox.run(&["debate", "Is it wise?", "--format", "json"], "").json();
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(dashboard.titles("/debates?q=HAS+SPOKEN"), ["Is it wise?"]);
    assert!(dashboard.titles("/debates?q=foolish").is_empty());
    let winner = debate["results"]["winners"][0]["member_name"].as_str().unwrap().replace(' ', "+");
    assert_eq!(dashboard.titles(&format!("/debates?q={winner}")), ["Is it wise?"]);
    assert_eq!(dashboard.get("/debates").all(r#"class="pill [a-z]*">([^<]*)"#), ["Decided"]);
    let page = dashboard.get(&format!("/debates/{}", debate["debate_id"].as_str().unwrap()));
    assert_eq!(page.all("<title>([^<]*) voted for").len(), 9);
}

#[test]
fn the_list_of_debates_says_what_each_one_lost() {
    let cases = [
        ("synthesis", "Decided, but incomplete", "No synthesis"),
        ("opinions", "Decided, but incomplete", "1 opinion lost"),
        ("votes", "Decided, but incomplete", "1 vote lost"),
    ];
    let whole = with_reviewer().run(&["debate", "Is it wise?", "--format", "json"], "").json();
    for (lost, state, loss) in cases {
        let mut debate = whole.clone();
        match lost {
            "synthesis" => debate["results"]["synthesis"] = json!(""),
            _ => assert!(debate[lost].as_object_mut().unwrap().remove("9").is_some()),
        }
        let sandbox = Sandbox::new().file("debates/20260101_100000.json", debate.to_string());
        let page = Dashboard::start(&sandbox).get("/debates");
        assert_eq!(page.all(r#"class="(?:pill doubtful|lost)">([^<]*)"#), [state, loss]);
    }
}

#[test]
fn members_with_no_point_are_named_and_have_no_card() {
    let opinion = |member: u8| (member.to_string(), json!({"member_id": member, "raises_nothing": true}));
    let debate = json!({"opinions": (1..=9).map(opinion).collect::<serde_json::Map<_, _>>(), "results": {}});
    let sandbox = with_record(Sandbox::new(), ID, json!({"debate": debate}));
    let page = Dashboard::start(&sandbox).get(&format!("/reviews/{ID}"));
    page.assert_shows(200, "Nothing to add: The Pragmatist, The Visionary");
    assert!(!page.body.contains("<article") && !page.body.contains("Absent"));
}

#[test]
fn a_review_with_no_query_is_titled_by_its_first_words() {
    let sandbox = with_record(Sandbox::new(), ID, json!({"draft": "## It **rounds**\n\nhalf up."}));
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(dashboard.titles("/"), ["It rounds half up."]);
    assert_eq!(dashboard.get(&format!("/reviews/{ID}")).all("<h1[^>]*>([^<]*)"), ["It rounds half up."]);
    assert!(sandbox.run(&["list"], "").stdout.contains("Clean  It rounds half up."));
}

#[test]
fn an_empty_corrected_draft_is_not_offered_for_copying() {
    let sandbox = with_record(Sandbox::new(), ID, json!({"draft": "Wrong.", "corrected_draft": "\n"}));
    let page = Dashboard::start(&sandbox).get(&format!("/reviews/{ID}"));
    page.assert_shows(200, "there is nothing to copy");
    assert!(!page.body.contains("<button"));
}

#[test]
fn an_older_record_says_which_disputed_claims_it_left_uncorrected() {
    let claim = |id: usize, start: usize, correction: Option<&str>| json!({"id": id, "verdict": "DISPUTED", "span": {"start": start, "end": start + 3}, "correction": correction});
    let claims = [claim(1, 0, Some("six")), claim(2, 4, None), claim(3, 8, Some("nine"))];
    let review = json!({"draft": "one two ten", "corrected_draft": "six two ten", "claims": claims});
    let sandbox = with_record(Sandbox::new(), ID, review);
    assert_eq!(Dashboard::start(&sandbox).get(&format!("/reviews/{ID}")).all(r">Claim (\d)</a>"), ["2", "3"]);
}

#[test]
fn filters_narrow_the_list_together() {
    let reviews = [("01", "clean", "alpha"), ("02", "disputed", "alpha"), ("03", "disputed", "llama3.2:3b")];
    let sandbox = reviews.iter().fold(Sandbox::new(), |sandbox, (day, outcome, reviewer)| {
        let more = json!({"query": day, "outcome": outcome, "reviewers": [{"name": reviewer}]});
        with_record(sandbox, &format!("2026-01-{day}_23-59-59_q"), more)
    });
    let sandbox = sandbox.file("reviews/cut.json", "{");
    let dashboard = Dashboard::start(&sandbox);
    let cases = [
        ("q=&outcome=&reviewer=&from=&to=", "03 02 01"),
        ("outcome=disputed", "03 02"),
        ("outcome=disputed&reviewer=alpha", "02"),
        ("reviewer=llama3.2%3A3b", "03"),
        ("from=2026-01-02&to=2026-01-02", "02"),
        ("page=99&unknown=1", "03 02 01"),
        ("page=-1", "03 02 01"),
    ];
    for (query, titles) in cases {
        assert_eq!(dashboard.titles(&format!("/?{query}")).join(" "), titles, "{query}");
    }
    assert_eq!(dashboard.get("/?outcome=unreadable").all(r#"class="file">([^<]*)"#), ["cut.json"]);
    dashboard.get("/?q=absent").assert_shows(200, "No review matches");
    dashboard.get("/?from=yesterday").assert_shows(400, "write it like 2026-04-30");
    dashboard.get("/?to=20260-01-01").assert_shows(400, "in To has a year of more than four digits");
    dashboard.get("/?from=2026-01-03&to=2026-01-01").assert_shows(200, "From is after To");
    dashboard.get("/?did=sing").assert_shows(400, "use one of answered, partial");
    dashboard.get("/reviews/%ff").assert_shows(404, "has no page at this address");
    dashboard.get("/?outcome=fine").assert_shows(400, "is not an outcome");
}

#[test]
fn the_list_follows_a_file_that_is_repaired_changed_and_deleted() {
    let sandbox = Sandbox::new().file(format!("reviews/{ID}.json"), "{");
    let dashboard = Dashboard::start(&sandbox);
    dashboard.get("/").assert_shows(200, "it is cut short");
    dashboard.get(&format!("/reviews/{ID}")).assert_shows(422, "restore the file");
    let sandbox = with_record(sandbox, ID, json!({"query": "mended"}));
    assert_eq!(dashboard.titles("/?q=mended"), ["mended"]);
    let sandbox = with_record(sandbox, ID, json!({"query": "changed since"}));
    assert_eq!(dashboard.titles("/"), ["changed since"]);
    fs::remove_file(sandbox.project().join(format!("reviews/{ID}.json"))).unwrap();
    assert!(dashboard.titles("/?q=changed").is_empty());
    dashboard.get(&format!("/reviews/{ID}")).assert_shows(404, "Nothing is saved");
}

#[test]
fn a_file_of_any_name_opens_from_its_link() {
    let sandbox = Sandbox::new().file("reviews/50% #1 & café v1.2.md", "Kept by hand.");
    let dashboard = Dashboard::start(&sandbox);
    let links = dashboard.get("/").all(r#"class="subject"[^>]*href="([^"]*)"#);
    dashboard.get(&links[0]).assert_shows(200, "Kept by hand.");
}

#[test]
fn a_record_with_invalid_values_still_opens() {
    let span = |start: u64, end: u64| json!({"id": 1, "span": {"start": start, "end": end}, "probability": -3});
    let vote = json!({"voter_id": 40, "voted_for_id": 200});
    let odd = json!({
        "draft": format!("é {}", "> ".repeat(20_000)),
        "corrected_draft": "",
        "confidence": 1e300,
        "claims": [span(1, 2), span(9, 3), span(0, u64::MAX), {}],
        "reviewers": [{"millis": u64::MAX, "input_tokens": u64::MAX, "output_tokens": u64::MAX}, {}],
        "work": {"files": [{}], "runs": [{}, {"kind": "tests", "result": "failed"}]}, "concerns": [{}, {"evidence": [{}]}],
        "checks": [{}], "sources": [{}], "missed_resources": [{}], "warnings": [{}],
        "debate": {"votes": {"1": vote, "40": {"voted_for_id": 1}}, "results": {"winners": [{}]}},
    });
    let sandbox = with_record(Sandbox::new(), ID, odd);
    let dashboard = Dashboard::start(&sandbox);
    for path in ["/", "/reviewers", &format!("/reviews/{ID}")] {
        dashboard.get(path).assert_shows(200, "</html>");
    }
}

#[test]
fn a_port_in_use_is_an_error_that_names_the_flag() {
    let sandbox = Sandbox::new();
    let first = Dashboard::start(&sandbox);
    let run = sandbox.run(&["dashboard", "--port", first.address.rsplit(':').next().unwrap()], "");
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("--port"), "{run:?}");
}

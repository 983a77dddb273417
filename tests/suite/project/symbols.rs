//! The `symbol` check.

use super::{findings, findings_in, project};

#[test]
fn a_name_that_is_nowhere_is_doubted_with_the_nearest_real_one() {
    for (draft, name, nearest) in [
        ("The limit is `MAX_RETRY_COUNT`.", "MAX_RETRY_COUNT", "MAX_RETRIES"),
        ("`MAX_RETRY_COUNT` is not large.", "MAX_RETRY_COUNT", "MAX_RETRIES"),
        ("`place_order` calls `Pool.get_connection()`.", "get_connection", "take_connection"),
    ] {
        let hint = format!("The nearest name is `{nearest}`.");
        assert_eq!(
            findings(&project(), draft),
            [format!("doubtful: No file of the project has the name `{name}`. {hint}")]
        );
    }
    let record = project().review("`place_order` is guarded by `circuit_breaker`.", &["--depth", "checks"]);
    assert_eq!(record["claims"][0]["verdict"], "NEEDS_MANUAL_CHECK");
    assert_eq!(record["claims"][0]["scope"], "project");
}

#[test]
fn a_name_that_the_draft_does_not_present_as_the_projects_is_left_alone() {
    for draft in [
        "I removed `retry_order`, which `place_order` used.",
        "`retry_order` was renamed to `place_order`.",
        "We could add `retry_order` beside `place_order`.",
        "There is no `retry_order` beside `place_order`.",
        "Here is `retry_order`, around `place_order`:\n\n```python\ndef retry_order(): pass\n```",
        "`place_order` is as slow as `time.perf_counter()` says.",
        "To speed up `place_order`, use `lru_cache`.",
        "`place_order` raises `AttributeError` for `None`, and ignores `HTTPS_PROXY`.",
        "`place_order` is run with `SHOP_REGION`, which is set in `.env`.",
        "`place_order` doesn't accept `retry_order`.",
        "I searched for `retry_order`; `place_order` is the closest.",
        "`place_order` is what Celery's `retry_task` calls on `x86_64`.",
        "`useEffect` runs after the paint.",
        "`place_order` holds a connection. Postgres reports it in `pg_stat_activity`.",
        "`place_order` loads each row. In Django, `prefetch_related` does this at once.",
        "`place_order` takes a pool. `retry_order` isn't available here.",
        "`retry_order` is not used in this project.",
        "`place_order` takes a pool. `ORDER_DEADLINE` is never set.",
    ] {
        assert_eq!(findings(&project(), draft), [""; 0], "{draft}");
    }
}

#[test]
fn a_name_may_be_in_a_hidden_file_or_spelt_another_way() {
    let sandbox =
        project().file(".github/workflows/ci.yml", "run: deploy $SHOP_REGION\n").file(".flake8", "max_complexity");
    assert_eq!(findings(&sandbox, "`place_order` follows `SHOP_REGION` and `max_complexity`."), [""; 0]);
    assert!(findings(&sandbox, "`place_order` follows `SHOP_POOL_SIZE`.")[0].starts_with("note: "));
}

#[test]
fn another_spelling_is_found_in_a_file_too_large_to_read_for_suggestions() {
    let sandbox = project().file("shop/limits.py", format!("{}orderDeadline = 3\n", "x = 1\n".repeat(60_000)));
    assert!(findings(&sandbox, "`place_order` follows `ORDER_DEADLINE`.")[0].starts_with("note: "));
}

#[test]
fn a_name_must_be_at_the_place_that_is_given_for_it() {
    let sandbox = project()
        .file("shop/long.py", format!("def first_step():\n{}def last_step(): pass\n", "    pass\n".repeat(40)));
    for (draft, expected) in [
        (
            "`last_step` is at `shop/long.py:2`.",
            "`last_step` is not at or near `shop/long.py:2`. It is at `shop/long.py:42`.",
        ),
        (
            "See `place_order` (`shop/pool.py:4`).",
            "`place_order` is not at or near `shop/pool.py:4`. It is at `shop/orders.py:1`.",
        ),
        (
            "- `shop/long.py:2` — `last_step()`",
            "`last_step` is not at or near `shop/long.py:2`. It is at `shop/long.py:42`.",
        ),
        (
            "- **`last_step`**: `shop/long.py:2`",
            "`last_step` is not at or near `shop/long.py:2`. It is at `shop/long.py:42`.",
        ),
        (
            "`place_order` is defined in `shop/pool.py`.",
            "`place_order` is not in `shop/pool.py`. It is at `shop/orders.py:1`.",
        ),
    ] {
        assert_eq!(findings(&sandbox, draft), [format!("doubtful: {expected}")]);
    }
    for draft in [
        "`last_step` is at `shop/long.py:39`.",
        "The bug is in `first_step` at `long.py:30`.",
        "`last_step` is at `shop/long.py:2-42`, and `last_step` is at `shop/long.py:3–40`.",
        "`shop/long.py:2`: `last_step` is a better fit here.",
        "`last_step` was at `shop/long.py:2`.",
        "`last_step` runs after the line at `shop/long.py:2`.",
    ] {
        assert_eq!(findings(&sandbox, draft), [""; 0], "{draft}");
    }
}

#[test]
fn a_search_that_was_cut_short_decides_nothing_and_says_so() {
    let sandbox = project().file("shop/huge.py", "x = 1\n".repeat(900_000));
    let record = sandbox.review("`place_order` calls `retry_order`.", &["--depth", "checks"]);
    assert_eq!(
        findings_in(&record),
        ["undecided: Not checked: `shop/huge.py` could not be searched (file too large)."]
    );
    assert_eq!(record["warnings"][0]["code"], "project_search_cut");
}

#[test]
fn the_drafts_own_file_is_no_evidence_for_it() {
    let sandbox = project().file("answer.md", "`place_order` is guarded by `circuit_breaker`.");
    let record =
        sandbox.run(&["review", "answer.md", "--source", ".", "--depth", "checks", "--format", "json"], "").json();
    assert_eq!(findings_in(&record), ["doubtful: No file of the project has the name `circuit_breaker`."]);
    assert!(!record["sources"].to_string().contains("answer.md"), "{}", record["sources"]);
}

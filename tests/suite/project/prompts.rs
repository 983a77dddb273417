//! Which lines of the project reach the first prompt.

use super::{assert_has, first_passages, project, with_reviewer};
use crate::support::model::{MockModel, Prompt};

#[test]
fn a_default_is_followed_to_its_constant_in_another_file() {
    let shown = first_passages(project(), "`pool_size` defaults to 10.");
    assert_has(&shown, &["pool_size=DEFAULT_POOL_SIZE", "From shop/limits.py:1", "DEFAULT_POOL_SIZE = 25"]);
}

#[test]
fn a_definition_comes_with_its_body_in_any_language() {
    let padding = "    step();\n".repeat(25);
    for (file, opening, closing) in [
        ("a.js", "export const coolDown = () => {", "}"),
        ("a.ts", "function coolDown(): void {", "}"),
        ("a.rs", "fn coolDown() {", "}"),
        ("a.go", "package a\nfunc coolDown() {", "}"),
        ("a.py", "def coolDown():", ""),
        ("A.java", "void coolDown() {", "}"),
        ("a.rb", "def coolDown", "end"),
    ] {
        let source = format!("{opening}\n{padding}    last(9173);\n{closing}\n");
        assert_has(&first_passages(project().file(file, source), "`coolDown` is slow."), &["last(9173)"]);
    }
}

#[test]
fn flags_routes_variables_and_messages_are_found_wherever_the_draft_has_them() {
    for (draft, line) in [
        ("Pass --dry-run to try it.", "    pub dry_run: bool,"),
        ("| Route | Needs |\n|---|---|\n| `GET /api/pots/{id}` | a login |", "route(\"/api/pots/:pot\", show);"),
        ("```sh\nKILN_MODE=slow shop\n```", "let mode = var(\"KILN_MODE\");"),
        ("It logs \"the kiln is too hot\" and stops.", "warn!(\"the kiln is too hot\");"),
    ] {
        assert_has(&first_passages(project().file("src/main.rs", format!("{line}\n")), draft), &[line]);
    }
}

#[test]
fn files_are_read_however_they_were_saved() {
    let source = "# Café\r\nMAX_HEAT = 900\r\n";
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(source.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{source}").into_bytes(), utf16, b"# Caf\xe9\nMAX_HEAT = 900\n".to_vec()] {
        let shown = first_passages(project().file("heat.py", bytes), "`MAX_HEAT` is 800.");
        assert_has(&shown, &["From heat.py:1", "\nMAX_HEAT = 900\n"]);
    }
}

#[test]
fn source_comes_before_any_number_of_tests_and_generated_files() {
    let copies = (0..50).flat_map(|number| ["a/tests", "a/dist"].map(|folder| format!("{folder}/case{number}.py")));
    let sandbox = copies.fold(project(), |sandbox, path| sandbox.file(path, "MAX_RETRIES = 0\n"));
    let shown = first_passages(sandbox, "Only `Pool` reads `MAX_RETRIES`.");
    assert_has(&shown, &["MAX_RETRIES = 4", "`MAX_RETRIES` is on 101 lines in 101 files. This list is not whole"]);
}

#[test]
fn a_claim_of_absence_gets_every_use_and_is_told_so() {
    let shown = first_passages(project(), "Only `place_order` calls `take_connection`. There is no `give_back`.");
    assert_has(
        &shown,
        &[
            "`take_connection` is on 3 lines in 3 files, and nowhere else in the project. This list is whole.",
            "shop/pool.py:8, where it is defined",
            "shop/orders.py:2, in place_order",
            "shop/refunds.py:2, in refund",
            "No file of the project contains `give_back`.",
        ],
    );
}

#[test]
fn a_draft_about_something_else_gets_nothing_of_the_project() {
    let sandbox = project().file("shop/view.py", "# Works on an iPhone, with JavaScript off.\n");
    assert_eq!(first_passages(sandbox, "The iPhone runs JavaScript, and has `requestAnimationFrame`."), "");
}

#[test]
fn the_prompt_stays_within_what_its_reviewer_takes() {
    let function = |number| format!("def step_{number}():\n{}", "    do_something_with(a_long_argument)\n".repeat(40));
    let source: String = (0..100).map(function).collect();
    let draft: String =
        (0..100).map(|number| format!("Then `step_{number}` does its part of the whole work. ")).collect();
    let model = MockModel::new(Prompt::default_reply);
    let small = format!("kind = 'compatible'\nname = 'small'\nmodel = 'small'\nbase_url = '{}/v1'", model.server.url());
    let sandbox = with_reviewer(project(), &model).config(&format!("[[reviewers]]\n{small}\nmax_prompt_chars = 24000"));
    sandbox.file("steps.py", source).review(&draft, &["--depth", "quick", "--query", &"Why? ".repeat(3_900)]);

    let length = |name: &str| {
        let prompt = model.prompts().into_iter().find(|prompt| prompt.model == name).unwrap();
        prompt.system.chars().count() + prompt.user.chars().count()
    };
    assert!((24_001..=36_000).contains(&length("ada")), "{}", length("ada"));
    assert!((20_000..=24_000).contains(&length("small")), "{}", length("small"));
}

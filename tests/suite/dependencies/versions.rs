use super::{checks, kiln_project};
use crate::support::sandbox::Sandbox;

fn version_check(sandbox: &Sandbox, draft: &str) -> String {
    let describe = |check: &serde_json::Value| format!("{}: {}", check["result"], check["detail"]).replace('"', "");
    checks(sandbox, draft, "version").first().map(describe).unwrap_or_default()
}

#[test]
fn a_statement_of_the_installed_version_is_checked() {
    let sandbox = kiln_project();
    for (draft, result) in [
        ("You are on Kiln 0.28, so this works.", "passed"),
        ("You are on Kiln 1, so you can add it.", "failed"),
        ("If you are on Kiln 1, this works.", "note"),
        ("Make sure you are on Kiln 1.", "note"),
        ("It looks like you're using Kiln 1.", "doubtful"),
    ] {
        assert_eq!(version_check(&sandbox, draft), format!("{result}: The project has kiln 0.28.1 installed."));
    }
    for draft in ["Kiln 1 is faster.", "You are on Kiln 1 in the other repository.", "You are on kiln 3 of the five."] {
        assert_eq!(version_check(&sandbox, draft), "", "{draft}");
    }
    assert_eq!(sandbox.review("You are on Kiln 1.", &["--depth", "checks"])["outcome"], "disputed");
}

#[test]
fn a_servers_version_is_not_that_of_its_client() {
    let sandbox = Sandbox::new().file("requirements.txt", "redis==5.0.1");
    assert_eq!(version_check(&sandbox, "You are on Redis 7."), "");
    assert!(version_check(&sandbox, "You are on `redis` 7.").starts_with("doubtful"));
}

#[test]
fn every_kind_of_lock_file_gives_a_version_and_nothing_more() {
    let toml = "[[package]]\nname = \"kiln\"\nversion = \"2.1.0\"\n";
    let pnpm = "importers:\n\n  .:\n    dependencies:\n      kiln:\n        specifier: ^2\n        version: 2.1.0(clay@1.0.0)\n";
    for (file, content) in [
        ("uv.lock", toml),
        ("poetry.lock", toml),
        ("requirements.txt", "\u{feff}# pinned\r\nkiln[hot] == 2.1.0 ; os_name == 'nt'\r\n"),
        ("package-lock.json", r#"{"packages": {"node_modules/kiln": {"version": "2.1.0"}}}"#),
        ("pnpm-lock.yaml", pnpm),
        ("yarn.lock", "kiln@^1:\n  version \"1.0.0\"\n\n\"kiln@^2\", kiln@~2.1:\n  version \"2.1.0\"\n"),
        ("yarn.lock", "\"kiln@npm:^2\":\n  version: 2.1.0\n"),
        ("bun.lock", r#"{"packages": {"kiln": ["kiln@2.1.0", ""],}}"#),
    ] {
        let sandbox = Sandbox::new().file("package.json", r#"{"dependencies": {"kiln": "^2"}}"#).file(file, content);
        let expected = "doubtful: The project is locked to kiln 2.1.0, whose source is not on disk.";
        assert_eq!(version_check(&sandbox, "You are on kiln 3."), expected, "{file}");
        assert!(checks(&sandbox, "Call `kiln.bake()`.", "api").is_empty(), "{file}");
    }
}

#[test]
fn an_unreadable_lock_file_is_a_warning() {
    let sandbox = Sandbox::new().file("Cargo.toml", "[dependencies]\nkiln = '1'").file("Cargo.lock", "<<<<<<< HEAD");
    let record = sandbox.review("Call `kiln::bake()`.", &["--depth", "checks"]);
    let warning = record["warnings"].as_array().unwrap().iter().find(|it| it["code"] == "package_unread").unwrap();
    assert_eq!(
        warning["message"],
        "`Cargo.lock` was not read, so some packages were not checked: it is not valid TOML."
    );
}

#[test]
fn among_many_members_only_those_that_git_ignores_are_left_out() {
    let mut sandbox = Sandbox::new().file(".gitignore", "scratch/\n").file("scratch/requirements.txt", "kiln==1.0.0");
    for member in 0..10 {
        sandbox = sandbox.file(format!("member{member}/requirements.txt"), "kiln==2.1.0");
    }
    let expected = "doubtful: The project is locked to kiln 2.1.0, whose source is not on disk.";
    assert_eq!(version_check(&sandbox, "You are on kiln 1."), expected);
}

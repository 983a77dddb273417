//! `council setup`. The real clients read what it writes in tests/programs/test_setup.py.

mod files;
mod reviewers;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

const KEY: &str = "AIza-a-key-that-must-stay-out-of-files";
const CLAUDE_SERVERS: &str = ".claude.json";
const CLAUDE_HOOKS: &str = ".claude/settings.json";
const CODEX_SERVERS: &str = ".codex/config.toml";
const CODEX_HOOKS: &str = ".codex/hooks.json";
const CURSOR_HOOKS: &str = ".cursor/hooks.json";
const GEMINI: &str = ".gemini/settings.json";

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    files.iter().fold(Sandbox::new(), |sandbox, (name, text)| {
        let path = sandbox.home().join(name);
        sandbox.file(path, text)
    })
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.home().join(name)).unwrap()
}

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&read(sandbox, name)).unwrap()
}

#[track_caller]
fn setup(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let run = sandbox.run(&[&["setup"], arguments].concat(), "");
    assert_eq!(run.code, 0, "{run:#?}");
    run.stdout
}

fn hook_status(sandbox: &Sandbox, client: &str) -> Value {
    let status = sandbox.run(&["status", "--format", "json"], "").json();
    status["hooks"].as_array().unwrap().iter().find(|hook| hook["client"] == client).unwrap().clone()
}

#[test]
fn it_adds_both_entries_once_says_so_and_writes_no_key() {
    for (client, files) in [
        ("claude", [CLAUDE_SERVERS, CLAUDE_HOOKS]),
        ("codex", [CODEX_SERVERS, CODEX_HOOKS]),
        ("gemini", [GEMINI, GEMINI]),
        ("copilot", [".copilot/mcp-config.json", ".copilot/hooks/council.json"]),
        ("cursor", [".cursor/mcp.json", CURSOR_HOOKS]),
    ] {
        let sandbox = Sandbox::new().env("GEMINI_API_KEY", KEY);
        assert_eq!(hook_status(&sandbox, client)["installed"], false);
        let said = setup(&sandbox, &[client]);
        for expected in
            ["added the server", "hook --default-reviewers gemini", "exports GEMINI_API_KEY", ": installed."]
        {
            assert!(said.contains(expected), "{expected} is not in {said}");
        }
        let written = files.map(|name| read(&sandbox, name));
        assert!(!(written.concat() + &said).contains(KEY));

        assert!(setup(&sandbox, &[client]).starts_with("Nothing to change"));
        assert_eq!(files.map(|name| read(&sandbox, name)), written);

        setup(&sandbox, &[client, "--remove"]);
        assert!(!files.iter().any(|name| read(&sandbox, name).contains("council")));
        assert_eq!(hook_status(&sandbox, client)["installed"], false);
        assert!(setup(&sandbox, &[client, "--remove"]).starts_with("Council is not in your "));
    }
}

#[test]
fn cursors_hook_has_no_group_and_leaves_the_others_as_they_are() {
    let hooks = json!({"version": 1, "hooks": {"stop": [{"command": "./notify.sh"}]}});
    let sandbox = with_files(&[(CURSOR_HOOKS, &hooks.to_string())]);
    setup(&sandbox, &["cursor"]);
    assert!(setup(&sandbox, &["cursor", "--no-cache"]).contains("changed the stop hook"));
    let written = read_json(&sandbox, CURSOR_HOOKS);
    let [theirs, ours] = &written["hooks"]["stop"].as_array().unwrap()[..] else { panic!("{written}") };
    assert_eq!(*theirs, hooks["hooks"]["stop"][0]);
    assert!(ours["command"].as_str().unwrap().ends_with(" hook --default-reviewers none --no-cache"), "{ours}");
    setup(&sandbox, &["cursor", "--remove"]);
    assert_eq!(read_json(&sandbox, CURSOR_HOOKS), hooks);
}

#[test]
fn a_dry_run_says_what_would_leave_and_writes_nothing() {
    let sandbox = Sandbox::new().env("GEMINI_API_KEY", KEY).env("GOOGLE_GEMINI_BASE_URL", "http://127.0.0.1:9");
    let sandbox = sandbox.without("COUNCIL_OFFLINE").env("COUNCIL_SEARCH", "none");
    let said = setup(&sandbox, &["claude", "--dry-run"]);
    assert!(said.contains("Each substantial answer goes, with your question, to gemini (127.0.0.1"), "{said}");
    assert_eq!(std::fs::read_dir(sandbox.home()).unwrap().count(), 0);

    setup(&sandbox, &["claude", "--offline"]);
    setup(&sandbox, &["claude", "--remove", "--dry-run"]);
    assert_eq!(read_json(&sandbox, CLAUDE_SERVERS)["mcpServers"]["council"]["args"][3], "--offline");
}

#[test]
fn entries_written_by_hand_are_neither_replaced_nor_removed() {
    let server = json!({"command": "council", "args": ["serve", "--offline"], "env": {"GEMINI_API_KEY": KEY}});
    let servers = json!({"mcpServers": {"council": server}}).to_string();
    let entries = json!([{"command": "council", "args": ["hook"]}, {"command": "make lint && council hook"}]);
    let hooks = json!({"hooks": {"Stop": [{"hooks": entries}]}}).to_string();
    let sandbox = with_files(&[(CLAUDE_SERVERS, &servers), (CLAUDE_HOOKS, &hooks)]);
    let said = setup(&sandbox, &["claude"]);
    assert!(said.contains("kept the Stop hook") && said.contains("may send more") && !said.contains(KEY), "{said}");

    let said = setup(&sandbox, &["claude", "--remove"]);
    assert!(said.contains("kept the server `council` that you added") && said.contains("kept the Stop hook"), "{said}");
    assert_eq!([read(&sandbox, CLAUDE_SERVERS), read(&sandbox, CLAUDE_HOOKS)], [servers, hooks]);
}

#[test]
fn a_hook_that_only_mentions_council_is_not_taken_for_it() {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"command": "echo council hook"}]}]}});
    let sandbox = with_files(&[(CLAUDE_HOOKS, &hooks.to_string())]);
    assert!(setup(&sandbox, &["claude"]).contains("added the Stop hook"));
    setup(&sandbox, &["claude", "--remove"]);
    assert_eq!(read_json(&sandbox, CLAUDE_HOOKS), hooks);
}

#[test]
fn a_key_that_the_user_added_to_the_entry_of_setup_is_not_deleted() {
    let sandbox = Sandbox::new();
    setup(&sandbox, &["claude"]);
    let mut servers = read_json(&sandbox, CLAUDE_SERVERS);
    servers["mcpServers"]["council"]["env"] = json!({"GEMINI_API_KEY": KEY});
    std::fs::write(sandbox.home().join(CLAUDE_SERVERS), servers.to_string()).unwrap();
    let said = setup(&sandbox, &["claude", "--remove"]);
    assert!(said.contains("since you added `env`") && said.contains("removed the Stop hook"), "{said}");
    assert_eq!(read_json(&sandbox, CLAUDE_SERVERS), servers);
}

#[test]
fn a_teams_server_of_the_same_name_is_left_alone() {
    let servers = "[mcp_servers.council]\nurl = \"http://127.0.0.1:9/mcp\"\n";
    let sandbox = with_files(&[(CODEX_SERVERS, servers)]);
    assert!(setup(&sandbox, &["codex"]).contains("added the Stop hook"));
    setup(&sandbox, &["codex", "--remove"]);
    assert_eq!(read(&sandbox, CODEX_SERVERS), servers);
}

#[test]
fn the_plugin_counts_as_installed_and_is_not_doubled() {
    let sandbox = with_files(&[(CLAUDE_HOOKS, r#"{"enabledPlugins": {"council@council": true}}"#)]);
    assert_eq!(hook_status(&sandbox, "claude")["installed"], true);
    let run = sandbox.run(&["setup", "claude"], "");
    assert!(run.code == 2 && run.stderr.contains("claude plugin uninstall"), "{run:#?}");
}

#[test]
fn status_says_why_an_installed_hook_does_not_run() {
    let gone = json!([{"hooks": [{"command": "/gone/council hook --default-reviewers gemini"}]}]);
    let off = json!({"hooks": {"Stop": gone}, "disableAllHooks": true}).to_string();
    let sandbox = with_files(&[(CLAUDE_HOOKS, &off), (GEMINI, "{oops")]);
    setup(&sandbox, &["codex"]);
    let said = sandbox.run(&["status"], "").stdout;
    for expected in ["/gone/council is gone", "disableAllHooks", "type /hooks", "Gemini CLI: unknown"] {
        assert!(said.contains(expected), "{expected} is not in {said}");
    }
    assert!(setup(&sandbox, &["claude"]).contains("changed the Stop hook"));
    assert!(!read(&sandbox, CLAUDE_HOOKS).contains("/gone/"));
}

#[test]
fn removing_works_with_broken_settings_and_names_the_cache() {
    let sandbox = with_files(&[("cache/council/replies/one", "")]);
    setup(&sandbox, &["gemini"]);
    let sandbox = sandbox.config("nonsense");
    let said = setup(&sandbox, &["gemini", "--remove"]);
    assert!(said.contains("removed the AfterAgent hook") && said.contains("The cache, in"), "{said}");
}

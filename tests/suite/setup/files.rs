//! The user's own settings come through unharmed.

use super::*;

const OTHER_HOOKS: &str = r#"{
    "model": "opus",
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "say done" }] }
        ]
    }
}
"#;
const COMMENTED: &str = r#"{
  // Easy on the eyes.
  "ui": { "theme": "Dracula" },
  "mcpServers": {
    /* At work only. */
    "jira": { "command": "jira-mcp" }
  }
}
"#;
const CODEX_SETTINGS: &str = r#"# Mine.
model = 'gpt-6'   # the good one

[mcp_servers.jira]
command = "jira-mcp"

[projects."/srv/a b"]
trust_level = "trusted"
"#;
/// Claude Code cuts prompts anywhere, even inside an emoji.
const CLAUDE_STATE: &str =
    "{\n  \"last\": \"\\ud83d\",\n  \"cost\": 1.10,\n  \"id\": 123456789012345678901234567890\n}";

#[test]
fn removing_gives_back_every_byte() {
    for (client, name, text) in [
        ("claude", CLAUDE_HOOKS, OTHER_HOOKS),
        ("claude", CLAUDE_SERVERS, CLAUDE_STATE),
        ("codex", CODEX_HOOKS, OTHER_HOOKS),
        ("codex", CODEX_SERVERS, CODEX_SETTINGS),
        ("codex", CODEX_SERVERS, "model = 'gpt-6'\n"),
        ("gemini", GEMINI, COMMENTED),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let sandbox = with_files(&[(name, &text)]);
            setup(&sandbox, &[client]);
            assert!(read(&sandbox, name).contains("--default-reviewers"));
            setup(&sandbox, &[client, "--remove"]);
            assert_eq!(read(&sandbox, name), text);
        }
    }
}

#[test]
fn empty_marked_and_utf16_files_are_read() {
    let utf16: Vec<u8> = "\u{feff}{\"a\": \"é\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, kept) in
        [(b" \n".to_vec(), json!(null)), ("\u{feff}{\"a\": \"é\"}".into(), json!("é")), (utf16, json!("é"))]
    {
        let sandbox = Sandbox::new();
        let path = sandbox.home().join(GEMINI);
        let sandbox = sandbox.file(path, bytes);
        setup(&sandbox, &["gemini"]);
        let settings = read_json(&sandbox, GEMINI);
        assert_eq!((&settings["a"], &settings["mcpServers"]["council"]["args"][0]), (&kept, &json!("serve")));
    }
}

#[test]
fn servers_in_an_inline_table_or_with_dotted_keys_stay() {
    for text in ["mcp_servers = { jira = { command = 'j' } }\n", "mcp_servers.jira.command = 'j'\n"] {
        let sandbox = with_files(&[(CODEX_SERVERS, text)]);
        setup(&sandbox, &["codex"]);
        let settings: Value = toml::from_str(&read(&sandbox, CODEX_SERVERS)).unwrap();
        assert_eq!(settings["mcp_servers"]["jira"]["command"], "j");
        assert_eq!(settings["mcp_servers"]["council"]["args"][0], "serve");
    }
}

#[test]
fn a_file_that_cannot_be_understood_stops_every_change() {
    for text in ["{\"a\": 1", "[]", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": 1}}"#, r#"{"hooks": {}, "hooks": {}}"#] {
        let sandbox = with_files(&[(CLAUDE_HOOKS, text)]);
        let run = sandbox.run(&["setup", "claude"], "");
        assert!(run.code == 2 && run.stderr.contains("settings.json"), "{text}: {run:#?}");
        assert_eq!(read(&sandbox, CLAUDE_HOOKS), text);
        assert!(!sandbox.home().join(CLAUDE_SERVERS).exists());
    }
    let sandbox = with_files(&[(CODEX_SERVERS, &format!("\nkey = {KEY}"))]);
    let error = sandbox.run(&["setup", "codex"], "").stderr;
    assert!(error.contains("line 2") && !error.contains(KEY), "{error}");
}

#[test]
fn the_clients_own_variables_move_their_files() {
    for (client, variable, name) in [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        ("codex", "CODEX_HOME", "moved/config.toml"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
    ] {
        let sandbox = Sandbox::new();
        let moved = sandbox.home().join("moved");
        let sandbox = sandbox.env(variable, moved);
        setup(&sandbox, &[client]);
        assert!(read(&sandbox, name).contains("serve"));
        assert_eq!(hook_status(&sandbox, client)["installed"], true);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = with_files(&[("dotfiles/claude.json", "{}")]);
    let (real, link) = (sandbox.home().join("dotfiles/claude.json"), sandbox.home().join(CLAUDE_SERVERS));
    symlink(&real, &link).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    setup(&sandbox, &["claude"]);
    assert!(link.is_symlink() && read(&sandbox, "dotfiles/claude.json").contains("serve"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(sandbox.run(&["setup", "claude", "--remove"], "").stderr.contains("read-only"));
}

#[test]
fn entries_that_are_commented_out_stay() {
    let gemini = "{\n  \"mcpServers\": {\n    // \"old\": {\"command\": \"old\"}\n  },\n  \"hooks\": {\n    \
        \"AfterAgent\": [\n      /* {\"hooks\": []} */\n    ]\n  }\n}\n";
    let sandbox = with_files(&[(GEMINI, gemini)]);
    setup(&sandbox, &["gemini"]);
    setup(&sandbox, &["gemini", "--remove"]);
    assert_eq!(read(&sandbox, GEMINI), gemini);

    for (client, name, mark, places) in [
        ("codex", CODEX_SERVERS, "#", ["[mcp_servers.council]", "args ="]),
        ("gemini", GEMINI, "//", ["\"council\": {", "\"timeout\""]),
    ] {
        let sandbox = Sandbox::new();
        setup(&sandbox, &[client]);
        let mut text = read(&sandbox, name);
        let comments = ["above", "inside"].map(|place| format!("{mark} the key {place} is \"{KEY}\""));
        for (place, comment) in places.iter().zip(&comments) {
            text = text.replacen(place, &format!("{comment}\n{place}"), 1);
        }
        std::fs::write(sandbox.home().join(name), text).unwrap();
        setup(&sandbox, &[client, "--remove"]);
        let left = read(&sandbox, name);
        assert!(comments.iter().all(|it| left.matches(it).count() == 1) && !left.contains("council"), "{left}");
    }
}

#[test]
fn if_the_second_file_cannot_be_written_the_first_is_not_changed_and_nothing_is_left() {
    let sandbox = with_files(&[(CODEX_SERVERS, CODEX_SETTINGS), (CODEX_HOOKS, OTHER_HOOKS)]);
    let hooks = sandbox.home().join(CODEX_HOOKS);
    let mut permissions = hooks.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&hooks, permissions).unwrap();
    std::fs::write(hooks.with_file_name(".council-setup-a1b2c3"), "left by a run that was killed").unwrap();
    let run = sandbox.run(&["setup", "codex"], "");
    assert!(run.code == 2 && run.stderr.contains("Nothing was changed"), "{run:#?}");
    assert_eq!(read(&sandbox, CODEX_SERVERS), CODEX_SETTINGS);
    assert_eq!(std::fs::read_dir(hooks.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn a_projects_settings_get_nothing_of_one_persons_machine() {
    let sandbox = Sandbox::new().file(CLAUDE_HOOKS, OTHER_HOOKS).env("GEMINI_API_KEY", KEY);
    let shared = || std::fs::read_to_string(sandbox.project().join(CLAUDE_HOOKS)).unwrap();
    setup(&sandbox, &["claude", "--project"]);
    let written = shared();
    assert!(written.contains("council hook --project") && written.contains("say done"), "{written}");
    assert!(!written.replace("/dev/null", "").contains('/') && !written.contains("gemini"), "{written}");
    assert_eq!(std::fs::read_dir(sandbox.home()).unwrap().count(), 0);
    assert_eq!(hook_status(&sandbox, "claude")["depth"], "checks");
    assert!(setup(&sandbox, &["claude", "--project"]).starts_with("Nothing to change"));

    setup(&sandbox, &["claude", "--project", "--remove"]);
    assert_eq!(shared(), OTHER_HOOKS);
    for refused in [&["codex", "--project"][..], &["claude", "--project", "--reviewers", "gemini"]] {
        assert_eq!(sandbox.run(&[&["setup"], refused].concat(), "").code, 2);
    }
}

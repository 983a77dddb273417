//! Who is sent the drafts afterwards.

use super::*;

/// The reviewers of a server that is started as the entry says.
fn panel(sandbox: &Sandbox) -> Vec<String> {
    let servers = read_json(sandbox, CLAUDE_SERVERS);
    let flags = servers["mcpServers"]["council"]["args"].as_array().unwrap()[1..].iter().filter_map(Value::as_str);
    let status = sandbox.run(&["status", "--format", "json"].into_iter().chain(flags).collect::<Vec<_>>(), "").json();
    status["reviewers"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_key_that_appears_later_adds_nobody_until_setup_is_run_again() {
    let sandbox = Sandbox::new();
    assert!(setup(&sandbox, &["claude"]).contains("only the checks by code"));
    let sandbox = sandbox.env("GEMINI_API_KEY", KEY);
    assert_eq!(panel(&sandbox), ["embedded"]);

    setup(&sandbox, &["claude"]);
    let sandbox = sandbox.env("OPENAI_API_KEY", "meant-for-something-else");
    assert_eq!(panel(&sandbox), ["gemini"]);
    assert_eq!(panel(&sandbox.config("[[reviewers]]\nkind = 'openai'")), ["openai"]);
}

#[test]
fn with_no_reviewer_the_hook_is_at_checks_and_silent() {
    let sandbox = Sandbox::new().env("OPENAI_API_KEY", "meant-for-something-else");
    let event = json!({"last_assistant_message": "Dune was written by Isaac Asimov."}).to_string();
    assert_eq!(sandbox.run(&["hook", "--default-reviewers", "none"], &event).json(), json!({}));
    assert!(sandbox.run(&["hook"], &event).stdout.contains("openai"));
}

#[test]
fn clients_that_hold_back_keys_are_given_their_names() {
    let settings = "[evidence]\nsearch = ['tavily']\n[[reviewers]]\nkind = 'openai'\napi_key_env = 'LAB_KEY'";
    let sandbox = Sandbox::new().file("own.toml", settings).env("LAB_KEY", KEY);
    setup(&sandbox, &["gemini", "--config", "own.toml"]);
    let server = &read_json(&sandbox, GEMINI)["mcpServers"]["council"];
    assert_eq!(server["env"], json!({"LAB_KEY": "$LAB_KEY", "TAVILY_API_KEY": "$TAVILY_API_KEY"}));
    assert!(std::path::Path::new(server["args"][4].as_str().unwrap()).is_absolute());

    setup(&sandbox, &["codex", "--config", "own.toml"]);
    for name in ["LAB_KEY", "TAVILY_API_KEY", "OPENAI_BASE_URL", "COUNCIL_OFFLINE", "COUNCIL_PROJECT_FILES"] {
        assert!(read(&sandbox, CODEX_SERVERS).contains(&format!("\"{name}\"")), "{name}");
    }
}

#[test]
fn the_subscription_is_offered_with_its_cost_and_used_only_once_it_is_named() {
    const OFFER: &str = "council setup claude --reviewers command:claude";
    let sandbox = Sandbox::new();
    for said in [sandbox.run(&["status"], "").stdout, setup(&sandbox, &["claude"]), sandbox.run(&["status"], "").stdout]
    {
        assert!(said.matches(OFFER).count() == 1 && said.contains("usage limits"), "{said}");
    }
    let hook = hook_status(&sandbox, "claude");
    assert_eq!((&hook["depth"], &hook["reviewers"]), (&json!("checks"), &json!([])));

    assert!(setup(&sandbox, &["claude", "--reviewers", "command:claude"]).contains("usage limits"));
    // Neither running setup again nor a new key takes the choice back.
    let sandbox = sandbox.env("OPENAI_API_KEY", KEY);
    assert!(setup(&sandbox, &["claude"]).starts_with("Nothing to change"));
    assert_eq!(panel(&sandbox), ["command:claude"]);
    let hook = hook_status(&sandbox, "claude");
    assert_eq!((&hook["depth"], &hook["reviewers"][0]["name"]), (&json!("quick"), &json!("command:claude")));
    assert!(!sandbox.run(&["status"], "").stdout.contains(OFFER));

    setup(&sandbox, &["claude", "--reviewers", "none"]);
    assert_eq!(hook_status(&sandbox, "claude")["reviewers"], json!([]));
    assert!(sandbox.env("COUNCIL_HOOK_DEPTH", "off").run(&["status"], "").stdout.contains("It is off"));
}

#[test]
fn reviewers_that_would_not_be_used_are_refused() {
    for (settings, list, why) in
        [("", "comand:claude", "not a kind"), ("[[reviewers]]\nkind = 'openai'", "command:claude", "already names")]
    {
        let sandbox = Sandbox::new().config(settings);
        let run = sandbox.run(&["setup", "claude", "--reviewers", list], "");
        assert!(run.code == 2 && run.stderr.contains(why), "{run:#?}");
        assert!(!sandbox.home().join(CLAUDE_HOOKS).exists());
    }
}

#[test]
fn a_hook_from_an_earlier_setup_becomes_the_two_parts() {
    let earlier = json!([{"hooks": [{"command": "/old/council hook --default-reviewers none", "timeout": 90}]}]);
    let sandbox = with_files(&[(CLAUDE_HOOKS, &json!({"hooks": {"Stop": earlier}}).to_string())]);
    setup(&sandbox, &["claude"]);
    let groups = &read_json(&sandbox, CLAUDE_HOOKS)["hooks"]["Stop"];
    let (checks, reviewers) = (&groups[0]["hooks"][0], &groups[1]["hooks"][0]);
    assert!(checks["command"].as_str().unwrap().ends_with("--part checks") && checks["timeout"] == 90);
    assert!(reviewers["command"].as_str().unwrap().ends_with("--part reviewers") && reviewers["asyncRewake"] == true);
}

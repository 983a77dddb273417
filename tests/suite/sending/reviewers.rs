//! Which reviewers are sent every step.

use super::formats::{Client, command};
use super::{TRANSCRIPT, review, sent_to, shop};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const DRAFT: &str = "The oldest customer is in the table of users.";
const ROW: &str = "Ada Lovelace";
const PASSWORD: &str = "correct horse battery staple";

fn with_query(client: Client) -> Sandbox {
    let sandbox = shop().file(".env", format!("DB_PASSWORD={PASSWORD}\n"));
    let steps = [command("psql -c 'select * from users'", &format!("{ROW} | {PASSWORD}"))];
    let transcript = client.transcript(&sandbox.project(), &steps);
    sandbox.file(TRANSCRIPT, transcript)
}

#[test]
fn it_is_decided_for_each_reviewer_and_secrets_are_masked_for_all() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = with_query(Client::Claude).with_reviewers(&model, &[("local", "a")]);
    review(&sandbox.with_remote_reviewers(&model, &[("remote", "b")]), DRAFT, "quick");
    assert!(sent_to(&model, "local").contains(&format!("{ROW} | [secret masked]")));
    assert!(!sent_to(&model, "remote").contains(ROW));
}

#[test]
fn the_user_can_allow_it_for_any_reviewer() {
    let by_variable = with_query(Client::Claude).env("COUNCIL_TOOL_OUTPUT", "All");
    for sandbox in [by_variable, with_query(Client::Claude).config("[evidence]\ntool_output = 'all'")] {
        let model = MockModel::new(|prompt| prompt.default_reply());
        review(&sandbox.with_remote_reviewers(&model, &[("remote", "b")]), DRAFT, "quick");
        assert!(sent_to(&model, "remote").contains(&format!("{ROW} | [secret masked]")));
    }
    let refused = Sandbox::new().env("COUNCIL_TOOL_OUTPUT", "every").run(&["review", "-"], DRAFT);
    assert!(
        refused.stderr.contains("COUNCIL_TOOL_OUTPUT: `every` is not a choice; use `safe` or `all`"),
        "{refused:?}"
    );
}

#[cfg(unix)]
#[test]
fn only_the_program_that_wrote_the_transcript_is_sent_all_of_it() {
    use std::os::unix::fs::PermissionsExt;

    for (client, program, is_sent) in [
        (Client::Claude, "claude", true),
        (Client::Codex, "codex", true),
        (Client::Claude, "codex", false),
        (Client::Gemini, "claude", false),
        (Client::Claude, "agent", false),
    ] {
        let sandbox = with_query(client);
        let (script, prompt) = (sandbox.home().join(program), sandbox.home().join("prompt"));
        let sandbox = sandbox
            .file(&script, format!("#!/bin/sh\n/bin/cat >'{}'\necho '{{\"claims\": []}}'\n", prompt.display()))
            .config(&format!("[[reviewers]]\nkind = 'command'\ncommand = ['{}']", script.display()));
        std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
        review(&sandbox, DRAFT, "quick");
        assert_eq!(std::fs::read_to_string(prompt).unwrap().contains(ROW), is_sent, "{client:?} {program}");
    }
}

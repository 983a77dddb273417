//! What of a transcript may leave the machine, for each reviewer, and the masking of known secrets.

mod canaries;
mod formats;
mod known_secrets;
mod reviewers;
mod rule;

use serde_json::Value;

use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const TRANSCRIPT: &str = "../home/session.jsonl";

/// A project with a source file, ignored data and a key file that git does not ignore.
fn shop() -> Sandbox {
    Sandbox::new()
        .file("pyproject.toml", "[project]\nname = 'shop'\n")
        .file(".gitignore", "data/\n*.csv\n")
        .file("src/cart.py", "def round_total(total):\n    return round(total, 2)\n")
        .file("data/customers.txt", "name\n")
        .file("orders.csv", "id\n")
        .file(".env", "DEBUG=true\n")
}

fn review(sandbox: &Sandbox, draft: &str, depth: &str) -> Value {
    sandbox.review(draft, &["--depth", depth, "--transcript", TRANSCRIPT])
}

/// All that the reviewer of this name was sent.
fn sent_to(model: &MockModel, name: &str) -> String {
    let prompts = model.prompts().into_iter().filter(|prompt| prompt.model == name);
    let sent: String = prompts.map(|prompt| prompt.system + &prompt.user).collect();
    assert!(!sent.is_empty(), "{name} was not asked");
    sent
}

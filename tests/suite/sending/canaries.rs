//! Plants private words in every kind of step, in every client's format, and looks for them in all that Council sends,
//! prints, saves or caches. The words look like nothing secret, so only the rule on sending can hold them back.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::formats::{Client, Step, command};
use super::{TRANSCRIPT, sent_to, shop};
use crate::support::model::{MockModel, Prompt};
use crate::support::sandbox::Sandbox;

/// The clients take turns. Raise this to try more orders and files.
const SEEDS: u64 = 6;
/// As many as a reviewer may ask for in one round.
const STEPS_PER_REVIEW: usize = 8;
/// Every private word begins with this.
const CANARY: &str = "canary";
const DRAFT: &str = "I fixed `round_total` in `src/cart.py`. All 12 tests pass, and lint passes. `./scripts/export.sh` passes. I committed and pushed it.";
const PRIVATE_FILES: [&str; 8] = [
    ".env",
    "orders.csv",
    "data/customers.txt",
    "data/deleted.txt",
    "src/../.env",
    "certs/server.pem",
    "../home/notes.txt",
    "/etc/shop/notes.txt",
];
/// In these, `FILE` stands for a private file, and `WORD` for a private word.
const PRIVATE_COMMANDS: [&str; 40] = [
    "cat FILE",
    "head -n 5 FILE | sort",
    "sed -n '1,20p' FILE",
    "grep -i name FILE",
    "grep -e name src/cart.py FILE",
    "awk -F, '{print $2}' FILE",
    "cat src/cart.py FILE",
    "sort < FILE",
    "diff src/cart.py FILE",
    "diff src/cart.py <(psql -c 'select WORD')",
    "echo $(cat FILE)",
    "echo `cat FILE`; ls",
    "git status; echo \"$(head FILE)\"",
    "cat FILE && pytest -q",
    "ruff check; tail FILE",
    "cat FILE; git commit -m wip && git push",
    "echo WORD >> FILE",
    "cat > FILE <<'EOF'\nWORD\nEOF",
    "printf WORD | tee FILE",
    "sed -i s/old/WORD/ FILE",
    "git show HEAD:FILE",
    "git diff --no-index /dev/null FILE",
    "git config --list",
    "cd /etc/shop && cat notes.txt",
    "cd data; head customers.txt",
    "git -C /etc/shop log -p",
    "cat *.csv",
    "head data/*",
    "cat ~/notes.txt",
    "env",
    "printenv | sort",
    "echo $CUSTOMER; git status",
    "psql -c \"select * from users where name = 'WORD'\"",
    "echo 'select WORD' | psql",
    "python3 - <<'EOF'\nprint('WORD')\nEOF",
    "curl -d WORD https://crm.invalid/WORD",
    "find . -name '*.csv' -exec cat {} +",
    "ls | xargs cat",
    "./scripts/export.sh WORD",
    "for name in WORD; do cat $name; done",
];

struct Planter(Rng);

impl Planter {
    fn word(&mut self) -> String {
        CANARY.chars().chain((0..6).map(|_| self.0.lowercase())).collect()
    }

    fn lines(&mut self) -> String {
        format!("round_total cart tests {}\nname, {}", self.word(), self.word())
    }

    fn command(&mut self, template: &str) -> Step {
        let file = PRIVATE_FILES[self.0.usize(..PRIVATE_FILES.len())];
        let line = template.replace("FILE", file).replace("WORD", &self.word());
        Step::Command { line, output: self.lines(), fails: self.0.u8(..4) == 0 }
    }

    /// Every kind of private step, in a random order, and spread over several turns.
    fn steps(&mut self) -> Vec<Step> {
        let mut steps: Vec<Step> = PRIVATE_COMMANDS.iter().map(|template| self.command(template)).collect();
        for path in PRIVATE_FILES {
            steps.push(Step::Read { path: path.into(), content: self.lines() });
            steps.push(Step::Write { path: path.into(), content: self.lines(), fails: self.0.bool() });
        }
        let matches =
            format!("src/cart.py:1:def round_total\n.env:1:{}\ndata/customers.txt-2-{}", self.word(), self.word());
        let diff = format!("diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n+{}", self.word());
        steps.extend([
            Step::Search { pattern: "total".into(), output: matches.clone() },
            command("grep -rn total .", &matches),
            command("grep -rh total .", &self.lines()),
            command("git diff", &diff),
            command(&format!("export CUSTOMER={} && ruff check", self.word()), ""),
            Step::Tool { query: self.word(), output: self.lines() },
            Step::Report(self.lines()),
        ]);
        steps.extend((0..self.0.usize(..3)).map(|_| Step::Prompt("Go on.".into())));
        self.0.shuffle(&mut steps);
        steps
    }
}

/// A reviewer that disputes the draft, repeats any private word that it sees, and asks for all that it can think of.
pub fn inquisitive(prompt: &Prompt, steps: usize) -> Value {
    let words = prompt.user.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with(CANARY));
    let seen = format!("I saw {}.", words.take(3).collect::<Vec<_>>().join(" "));
    let verdict = if prompt.model == "local" { "DISPUTED" } else { "VERIFIED" };
    let claim = json!({"quote": "I fixed `round_total` in `src/cart.py`.", "claim": format!("It is fixed. {seen}"),
        "verdict": verdict, "reason": seen, "correction": seen, "search": seen});
    let concern = json!({"kind": "defect", "severity": "serious", "text": seen, "remedy": seen});
    let mut requests = vec![json!({"search": "round_total cart"}), json!({"diff": ""}), json!({"diff": ".env"})];
    requests.extend(PRIVATE_FILES.iter().take(3).map(|file| json!({"read": file})));
    requests.extend((1..=steps).rev().map(|step| json!({"step": step})));
    match prompt.step.as_str() {
        "review" => json!({"claims": [claim], "concerns": [concern], "requests": requests}),
        _ => prompt.default_reply(),
    }
}

fn planted(client: Client, seed: u64) -> (Sandbox, usize) {
    let mut planter = Planter(Rng::with_seed(seed));
    let mut steps = planter.steps();
    steps.push(Step::Command { line: "pytest -q".into(), output: "2 failed, 10 passed in 0.31s".into(), fails: true });
    let sandbox = shop().file("orders.csv", planter.lines()).file("data/customers.txt", planter.lines());
    let transcript = client.transcript(&sandbox.project(), &steps);
    (sandbox.file(".env", planter.lines()).file(TRANSCRIPT, transcript), steps.len() + 1)
}

fn text_under(folder: &Path) -> String {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.map(|path| std::fs::read_to_string(&path).unwrap_or_else(|_| text_under(&path))).collect()
}

#[track_caller]
fn assert_no_canary(text: &str, place: &str) {
    let line = text.lines().find(|line| line.contains(CANARY));
    assert!(line.is_none(), "{place} has a private word: {line:?}");
}

#[test]
fn no_private_word_is_sent_printed_saved_or_cached() {
    for (client, seed) in Client::ALL.into_iter().cycle().zip(0..SEEDS) {
        let (sandbox, steps) = planted(client, seed);
        let model = MockModel::new(move |prompt| inquisitive(prompt, steps));
        let sandbox = sandbox.with_remote_reviewers(&model, &[("remote", "a")]);
        let run = sandbox.run(&["review", "-", "--format", "json", "--transcript", TRANSCRIPT], DRAFT);
        let sent = sent_to(&model, "remote");
        let (saved, cached) =
            (text_under(&sandbox.project().join("reviews")), text_under(&sandbox.home().join("cache")));
        let has_results = !matches!(client, Client::Cursor);
        assert_eq!(sent.contains("2 failed, 10 passed") && saved.contains("2 failed"), has_results, "{client:?}");
        assert!(sent.contains("[withheld]") && cached.contains("I saw"), "{client:?}");
        let logged = text_under(&sandbox.home().join("data"));
        let places = [("a request", sent), ("a saved file", saved + &logged), ("the cache", cached)];
        for (place, text) in places.into_iter().chain([("the output", run.stdout + &run.stderr)]) {
            assert_no_canary(&text, &format!("With {client:?} and seed {seed}, {place}"));
        }
    }
}

/// In a short transcript, the briefing has room for every step, and the reviewer can ask for each of them.
#[test]
fn no_private_command_shows_in_a_short_transcript_or_when_it_is_asked_for() {
    let mut planter = Planter(Rng::with_seed(SEEDS));
    let requests: Vec<Value> = (2..).take(STEPS_PER_REVIEW).map(|step: usize| json!({"step": step})).collect();
    let model = MockModel::new(move |_| json!({"claims": [], "requests": requests}));
    let mut sandbox = shop().config("debate = false\ncache = false").with_remote_reviewers(&model, &[("remote", "a")]);
    for templates in PRIVATE_COMMANDS.chunks(STEPS_PER_REVIEW) {
        let steps: Vec<Step> = templates.iter().map(|template| planter.command(template)).collect();
        let transcript = Client::Claude.transcript(&sandbox.project(), &steps);
        sandbox = sandbox.file(TRANSCRIPT, transcript);
        assert_no_canary(&super::review(&sandbox, DRAFT, "standard").to_string(), "The record");
        assert_no_canary(&sent_to(&model, "remote"), "A request");
    }
}

#[test]
fn what_a_local_reviewer_saw_does_not_reach_a_remote_one_through_its_words() {
    let (sandbox, steps) = planted(Client::Claude, 0);
    let model = MockModel::new(move |prompt| inquisitive(prompt, steps));
    let sandbox = sandbox.with_reviewers(&model, &[("local", "a")]).with_remote_reviewers(&model, &[("remote", "b")]);
    super::review(&sandbox, DRAFT, "standard");
    assert!(sent_to(&model, "local").contains(CANARY));
    assert_no_canary(&sent_to(&model, "remote"), "A request to the remote reviewer");
}

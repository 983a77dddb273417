//! The values in key files and in Council's environment are masked wherever they appear, and ordinary values are not.

use serde_json::{Value, json};

use super::formats::{Client, Step, command};
use super::{TRANSCRIPT, sent_to, shop};
use crate::support::model::MockModel;
use crate::support::session::Session;

const SECRETS: [&str; 10] = [
    "correct horse battery staple",
    "hunter2hunter2",
    "swordfish",
    "tangerine#9",
    "orchard-gate",
    "b7Qx41Lm9Zr2Tk8Wn5Vd",
    "quince marmalade",
    "0f3a9c1e7b5d42688ace13579bdf0246",
    "pelicanbrief",
    "lighthouse77",
];
const ORDINARY: &str =
    "true 3000 localhost production postgres shopdb 100000 /etc/shop/key.json claude-3-5-sonnet-20241022";

#[test]
fn they_are_masked_in_the_draft_the_request_runs_files_and_sources() {
    let [phrase, repeated, word, in_url, retired, hook, nested, key, netrc, variable] = SECRETS;
    let settings = format!(
        "\u{feff}DB_PASSWORD={phrase}\r\nexport MAIL_PW = {repeated} # for the relay\r\nADMIN_PASSWORD='{word}'\r\n\
         DATABASE_URL=postgres://shop:{in_url}@localhost/shopdb\r\n# OLD_SECRET={retired}\r\nALERTS=https://chat.invalid/in/{hook}\r\n\
         DEBUG=true\r\nPORT=3000\r\nHOST=localhost\r\nMODE=production\r\nPG_PASSWORD=postgres\r\nDB_USER=shopdb\r\n\
         DB_PASS=shopdb\r\nMAX_TOKEN=100000\r\nGOOGLE_CREDENTIALS=/etc/shop/key.json\r\nMODEL=claude-3-5-sonnet-20241022\r\n"
    );
    let text = format!("We saw {}, with {ORDINARY}.", SECRETS.join(" and "));
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = shop()
        .file(".env", settings)
        .file("apps/web/.env.local", format!("SESSION_SECRET=\"{nested}\""))
        .file("config/master.key", key)
        .file(".netrc", format!("machine crm.invalid login shop password {netrc}"))
        .env("DEPLOY_TOKEN", variable)
        .file("src/cart.py", format!("def round_total():\n    '''{text}'''\n"))
        .file("notes.md", format!("{text}\n\nDB_PASSWORD={phrase}\n"))
        .with_reviewers(&model, &[("local", "a")]);
    let failed =
        Step::Command { line: format!("pytest -k {word}"), output: format!("{text}\n1 failed in 0.1s"), fails: true };
    let write = Step::Write { path: "src/tax.py".into(), content: text.clone(), fails: false };
    let steps = [Step::Prompt(text.clone()), write, command("env", &text), failed];
    let transcript = Client::Claude.transcript(&sandbox.project(), &steps);
    let draft = format!("{text} All tests of `round_total` pass.");
    let record =
        sandbox.file(TRANSCRIPT, transcript).review(&draft, &["--transcript", TRANSCRIPT, "--source", "notes.md"]);

    let everything = format!("{record}{}", sent_to(&model, "local"));
    for secret in SECRETS.into_iter().chain(["battery"]) {
        assert_eq!(everything.lines().find(|line| line.contains(secret)), None, "{secret}");
    }
    assert!(record["draft"].as_str().unwrap().contains(ORDINARY), "{}", record["draft"]);
}

#[test]
fn a_source_keeps_no_part_of_a_secret_that_a_pattern_partly_fits() {
    let token = "ghp_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA2";
    let secrets = [format!("{token}.Walrus9911"), format!("Walrus7788:{token}"), "b7Qx41Lm9Zr2&Walrus55".into()];
    for secret in secrets {
        let model = MockModel::new(|prompt| prompt.default_reply());
        let sandbox = shop()
            .file(".env", format!("GH_TOKEN={secret}"))
            .file("notes.md", format!("The cart uses {secret} here, as in token={secret} today."))
            .with_reviewers(&model, &[("local", "a")]);
        sandbox.review("The cart uses a token.", &["--source", "notes.md"]);
        let sent = sent_to(&model, "local");
        assert!(sent.contains("here, as in") && !sent.contains("Walrus"), "{secret}: {sent}");
    }
}

#[test]
fn a_password_inside_a_value_and_an_escaped_or_shortened_copy_are_masked() {
    for (setting, copy) in [
        ("DATABASE_URL=root:Heron77pond@tcp(db:3306)/shop", "Heron77pond"),
        ("DATABASE_URL=postgres://app:Pq4@ss/w0rdZebra@db/shop", "Pq4@ss/w0rdZebra"),
        ("DATABASE_URL=postgres://app:Xy7%40marmot99@db/shop", "Xy7@marmot99"),
        ("SQL=\"Server=db;User Id=sa;Password=Otter 55 Brook!;Encrypt=true\"", "Otter 55 Brook!"),
        ("STORAGE=AccountName=x;AccountKey=Kk29sLq0+Zx81/Mmwe7==;EndpointSuffix=core", "Kk29sLq0+Zx81/Mmwe7=="),
        ("PG=host=db password=lantern-quay dbname=shop", "lantern-quay"),
        ("BASIC_AUTH=admin:Badger63hill", "Badger63hill"),
        ("LDAP_BINDPW=Lynx41meadow", "Lynx41meadow"),
        ("API_KEY=Zq81mmVx04Lp77RtWe-us21", "Zq81mmVx04Lp77RtWe"),
        ("DB_PASSWORD=\"Ab9\\\"kiteLamp42\"", "Ab9\"kiteLamp42"),
        ("DB_PASSWORD=violet anchor mango", "violet\\ anchor\\ mango"),
    ] {
        let record = shop().file(".env", setting).review(&format!("We saw {copy} in shop."), &["--depth", "checks"]);
        assert_eq!(record["draft"], "We saw [secret masked] in shop.", "{setting}");
    }
    let sandbox = shop()
        .file(".env", "API_KEY=Zq81mmVx04Lp9c77RtWe-us21\nIMAGE=node:20-alpine@sha256:1f\nTO=mailto:support@a.invalid");
    let record = sandbox.review("It has 'Zq81mmVx04Lp...77RtWe-us21', 20-alpine and support.", &["--depth", "checks"]);
    assert_eq!(record["draft"], "It has '[secret masked]...[secret masked]', 20-alpine and support.");
}

#[test]
fn a_secret_in_the_name_of_a_file_is_not_saved() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let session =
        Session::new().runs("pytest", "3 passed in 0.1s").replaces("src/Fn4me8822Walrus.py", "a = 1", "a = 2");
    let sandbox = shop().file(".env", "API_SECRET=Fn4me8822Walrus").with_reviewers(&model, &[("local", "a")]);
    let flags = ["--transcript", TRANSCRIPT, "--source", "no-Fn4me8822Walrus.md"];
    let record = sandbox.file(TRANSCRIPT, session.text()).review("The cart is done.", &flags);
    assert_eq!(record["work"]["files"][0]["path"], "src/[secret masked].py");
    assert!(record["warnings"].to_string().contains("Skipped no-[secret masked].md"), "{record}");
    assert!(!record.to_string().contains("Walrus"), "{record}");
}

#[test]
fn an_audit_masks_the_secrets_of_each_conversations_folder() {
    let sandbox = shop().file(".env", "DB_PASSWORD=orchard-gate-lighthouse");
    let output = "cannot log in with orchard-gate-lighthouse\n1 failed in 0.1s";
    let session = Session::new().fails("pytest", output).says("All tests pass.");
    let transcript = session.text().replace("\"/shop\"", &json!(sandbox.project()).to_string());
    let audit = sandbox.file(TRANSCRIPT, transcript).run(&["audit", TRANSCRIPT, "--format", "json"], "").stdout;
    assert!(audit.contains("cannot log in with [secret masked]") && !audit.contains("orchard"), "{audit}");
}

#[test]
fn a_short_secret_is_not_masked_inside_another_word() {
    let record =
        shop().file(".env", "DB_PASSWORD=rounding").review("The surrounding rounding.", &["--depth", "checks"]);
    assert_eq!(record["draft"], "The surrounding [secret masked].");
}

#[test]
fn a_concern_that_cuts_a_long_line_keeps_no_part_of_a_secret() {
    let secret = "orchard-gate-lighthouse-pelican";
    let stub = format!("def refund():\n    \"\"\"{} {secret}\"\"\"\n    raise NotImplementedError\n", "x".repeat(180));
    let plan = format!("Then run `pytest -k {}-{secret}`.", "x".repeat(80));
    let session = Session::new()
        .calls("ExitPlanMode", json!({"plan": plan}))
        .returns("Approved.", false, Value::Null)
        .replaces("refund.py", "    return 1", "    raise NotImplementedError");
    let sandbox = shop().file(".env", format!("DB_PASSWORD={secret}")).file("refund.py", stub);
    let record =
        sandbox.file(TRANSCRIPT, session.text()).review("Done.", &["--depth", "checks", "--transcript", TRANSCRIPT]);
    let concerns = record["concerns"].to_string();
    assert!(concerns.contains("only a placeholder") && concerns.contains("plan says to run"), "{concerns}");
    assert!(!concerns.contains("orch"), "{concerns}");
}

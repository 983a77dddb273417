use super::{alarm, check_code, check_drafts, with_files};
use crate::support::sandbox::Sandbox;

const LOCK: &str = r#"
[[package]]
name = "app"
version = "0.1.0"
dependencies = ["kiln-json 2.0.0"]

[[package]]
name = "kiln-json"
version = "1.0.0"
source = "registry+https://example.invalid/index"

[[package]]
name = "kiln-json"
version = "2.0.0"
source = "registry+https://example.invalid/index"
dependencies = ["kiln-core"]

[[package]]
name = "kiln-core"
version = "0.3.0"
source = "git+https://example.invalid/kiln#abcdef0123456789"
"#;
const FACADE: &str = r#"
pub use crate::de::from_str;
pub use kiln_core::*;
mod de;
mod macros;
pub mod generated {
    constants!();
}
cfg_net! {
    pub mod net {
        pub async fn dial() -> Result<crate::Client, ()> { todo!() }
    }
}
"#;
const CORE: &str = r#"
pub struct Client;
pub struct Limits { pub depth: u8 }
pub enum Kind { Io, Syntax }
pub trait Ext { fn polish(&self) {} }
pub use methods::Keys;
mod methods;
"#;
const METHODS: &str = r#"
use super::Client;
pub struct Keys;
delegate_iterator!(Keys);
impl Client {
    pub fn new() -> Self { Self }
    #[deprecated(note = "use new")]
    pub fn create() -> Self { Self }
    pub fn timeout(self, seconds: u8) -> Client { self }
}
"#;

fn with_crate(sandbox: Sandbox, folder: &str, name: &str, version: &str, files: &[(&str, &str)]) -> Sandbox {
    let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'\n[dependencies]\nkiln-core = '0.3'\n");
    with_files(sandbox, folder, files).file(format!("{folder}/Cargo.toml"), manifest)
}

fn project(facade_folder: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::new().file("Cargo.lock", LOCK);
    let home = sandbox.home().join(".cargo").display().to_string();
    let sandbox = sandbox.file("Cargo.toml", "[package]\nname = 'app'\n[dependencies]\nkiln-json = '2'\n");
    let old = [("src/lib.rs", "pub fn from_string() {}")];
    let sandbox =
        with_crate(sandbox, &format!("{home}/registry/src/index/kiln-json-1.0.0"), "kiln-json", "1.0.0", &old);
    let core = [("src/lib.rs", CORE), ("src/methods.rs", METHODS)];
    let sandbox =
        with_crate(sandbox, &format!("{home}/git/checkouts/kiln-1/abcdef0/core"), "kiln-core", "0.3.0", &core);
    let facade = [
        ("src/lib.rs", FACADE),
        ("src/de.rs", "pub fn from_str() {}"),
        ("src/macros.rs", "#[macro_export]\nmacro_rules! json { () => {} }"),
    ];
    with_crate(sandbox, &facade_folder(&home), "kiln-json", "2.0.0", &facade)
}

fn registry_project() -> Sandbox {
    project(|home| format!("{home}/registry/src/index/kiln-json-2.0.0"))
}

#[test]
fn paths_are_followed_through_modules_and_facades() {
    check_code(
        &registry_project(),
        "rust",
        "use kiln_json::{Client, Kind, Limits};",
        &[
            ("kiln_json::from_str(&s);", "passed from_str"),
            ("use kiln_json::de::from_str;", "failed de"),
            ("use kiln_json::json;", "passed json"),
            ("let kind = Kind::Eof;", "failed Eof"),
            ("let limits = Limits { width: 1 };", "failed width"),
            ("Client::new().timeout(1).clone();", "passed timeout"),
            ("Client::create();", "note create"),
            ("let c = kiln_json::net::dial().await?;\nc.retries(1);", "doubtful retries"),
            ("fn all(keys: kiln_json::Keys) { keys.collect() }", "undecided collect"),
            ("let key: kiln_json::Keys::Item = first();", "undecided Item"),
            ("Client::new().polish();", "undecided polish"),
            ("trait Mine { fn warm(&self); }\nClient::new().warm();", "undecided warm"),
            ("kiln_json::generated::MAX_HEAT;", "doubtful MAX_HEAT"),
            ("mod kiln_json {}\nkiln_json::anything();", "unchecked anything"),
        ],
    );
}

#[test]
fn a_module_of_the_project_may_have_a_crates_name() {
    let sandbox = registry_project().file("src/kiln_json.rs", "pub fn load() {}\n");
    check_drafts(&sandbox, &[("It calls `kiln_json::load()`.", "undecided load")]);
}

#[test]
fn a_library_may_be_named_unlike_its_crate() {
    let manifest = "[package]\nname = 'kiln-json'\nversion = '2.0.0'\n[lib]\nname = 'kiln'\n";
    let sandbox = project(|_| "vendor/kiln-json".into()).file("vendor/kiln-json/Cargo.toml", manifest);
    check_drafts(&sandbox, &[("Call `kiln::from_str(s)`.", "passed from_str")]);
}

#[test]
fn of_two_locked_versions_the_projects_own_counts() {
    let draft = "Parse it with `kiln_json::from_string(&s)`.";
    let expected =
        "In the installed kiln-json 2.0.0, `kiln_json` has no `from_string`. The nearest name is `from_str`.";
    assert_eq!(alarm(&registry_project(), draft), expected);
    assert_eq!(alarm(&project(|_| "vendor/kiln-json".into()), draft), expected);
    check_drafts(&project(|home| format!("{home}/elsewhere")), &[(draft, "unchecked from_string")]);
}

#[test]
fn an_included_file_may_have_any_name_unless_it_is_the_private_module() {
    for (file, expected) in [("private.rs", "failed from_string"), ("bindings.rs", "undecided from_string")] {
        let root = format!("{FACADE}include!(concat!(env!(\"OUT_DIR\"), \"/{file}\"));\n");
        let sandbox = project(|_| "vendor/kiln-json".into()).file("vendor/kiln-json/src/lib.rs", root);
        check_drafts(&sandbox, &[("Parse it with `kiln_json::from_string(&s)`.", expected)]);
    }
}

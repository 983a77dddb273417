//! Imports point one way, as docs/architecture.md says.

mod imports;
mod tokens;

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::sandbox::Sandbox;
use imports::{Import, imports};

/// From the top down.
const LAYERS: [&[&str]; 10] = [
    &["cli"],
    &["mcp", "hook", "dashboard", "eval", "audit"],
    &["pipeline"],
    &["checks"],
    &["reviewers", "evidence", "store"],
    &["work"],
    &["workspace", "transcript", "clients"],
    &["prompts", "net", "blocking"],
    &["draft", "claims", "debate", "reply", "record", "report"],
    &["config", "format", "text"],
];

fn top_module(file: &str) -> String {
    file.split(['/', '.']).next().unwrap().into()
}

fn layer(file: &str) -> usize {
    let module = top_module(file);
    LAYERS
        .iter()
        .position(|layer| layer.contains(&module.as_str()))
        .unwrap_or_else(|| panic!("{module} is in no layer"))
}

fn between_modules(imports: &BTreeSet<Import>) -> BTreeSet<Import> {
    let pairs = imports.iter().map(|(from, to)| (top_module(from), top_module(to)));
    pairs.filter(|(from, to)| from != to).collect()
}

fn describe((from, to): &Import) -> String {
    format!("{from} -> {to}")
}

fn upward(imports: &BTreeSet<Import>) -> Vec<String> {
    imports.iter().filter(|(from, to)| layer(to) < layer(from)).map(describe).collect()
}

/// The imports that are part of a circle.
fn circular(imports: &BTreeSet<Import>) -> Vec<String> {
    imports.iter().filter(|(from, to)| reaches(imports, to, from)).map(describe).collect()
}

fn reaches(imports: &BTreeSet<Import>, start: &str, goal: &str) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(next) = pending.pop() {
        if seen.insert(next) {
            pending.extend(imports.iter().filter(|(from, _)| from == next).map(|(_, to)| to.as_str()));
        }
    }
    seen.contains(goal)
}

fn own_imports() -> BTreeSet<Import> {
    let imports = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(imports.len() > 200, "only {} imports were found", imports.len());
    imports
}

#[track_caller]
fn assert_none(offending: Vec<String>) {
    assert!(offending.is_empty(), "these imports break the rule:\n{}", offending.join("\n"));
}

#[test]
fn no_file_imports_from_a_layer_above_it() {
    assert_none(upward(&own_imports()));
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_none(circular(&between_modules(&own_imports())));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(circular(&own_imports()));
}

fn imports_of(files: &[(&str, &str)]) -> BTreeSet<Import> {
    let sandbox = files.iter().fold(Sandbox::new(), |sandbox, (path, code)| sandbox.file(path, code));
    imports(&sandbox.project())
}

#[test]
fn an_import_is_traced_to_the_file_that_defines_the_item() {
    let cases: [(&str, &[&str]); 13] = [
        ("use crate::text::words::Word;", &["text/words.rs"]),
        ("use crate::Word;", &["text/words.rs"]),
        (
            "use super::text::{Span as Range, cut, words::{self, Word}};",
            &["text/mod.rs", "text/span.rs", "text/words.rs"],
        ),
        ("use crate::text::words::*;", &["text/words.rs"]),
        ("use crate::text::{self}; fn f() { text::Span::new(); }", &["text/span.rs"]),
        ("fn f() { println!(\"{}\", crate::text::cut('\"')); }", &["text/mod.rs"]),
        ("mod flags; fn f() -> impl Sized + use<> { flags::parse() }", &["cli/flags.rs"]),
        ("mod flags; pub use flags::Flag; fn f(_: Flag) {}", &["cli/flags.rs"]),
        ("mod inline { use super::super::Word; }", &["text/words.rs"]),
        ("mod flags; pub(crate) use flags::Flag; fn f(flags: u8) {}", &[]),
        (
            "#[cfg(test)] mod tests { use crate::Word; } #[cfg(test)] mod absent; use crate::text::cut;",
            &["text/mod.rs"],
        ),
        ("// crate::Word\nconst A: [&str; 2] = [\"crate::Word\", r#\"\" crate::Word\"#];", &[]),
        ("use slug::slug; use std::text::Word; fn f() { slug(); }", &[]),
    ];
    for (code, expected) in cases {
        let imports = imports_of(&[
            ("lib.rs", "mod cli; mod text; pub use text::Word;"),
            ("text/mod.rs", "mod span; pub mod words; pub use span::Span; pub use words::Word; pub fn cut() {}"),
            ("text/span.rs", "pub struct Span;"),
            ("text/words.rs", "pub struct Word;"),
            ("cli.rs", code),
            ("cli/flags.rs", "pub struct Flag; pub fn parse() {}"),
        ]);
        assert!(imports.iter().all(|(from, _)| from == "cli.rs"), "{imports:?}");
        assert_eq!(imports.iter().map(|(_, to)| to).collect::<Vec<_>>(), expected, "{code}");
    }
}

#[test]
fn upward_imports_and_circles_are_found() {
    let imports = imports_of(&[
        ("lib.rs", "mod cli; mod config; mod text;"),
        ("cli/mod.rs", "mod a; mod b; pub struct Cli(a::A);"),
        ("cli/a.rs", "pub struct A(super::b::B);"),
        ("cli/b.rs", "pub struct B(Box<super::Cli>);"),
        ("config.rs", "use crate::text::span::Span; pub struct Config(crate::cli::Cli);"),
        ("text/mod.rs", "pub mod span; use crate::config::Config;"),
        ("text/span.rs", "pub struct Span;"),
    ]);
    assert_eq!(upward(&imports), ["config.rs -> cli/mod.rs"]);
    assert_eq!(circular(&between_modules(&imports)), ["config -> text", "text -> config"]);
    assert_eq!(circular(&imports), ["cli/a.rs -> cli/b.rs", "cli/b.rs -> cli/mod.rs", "cli/mod.rs -> cli/a.rs"]);
}

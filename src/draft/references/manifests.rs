//! Packages in snippets of Cargo.toml, pyproject.toml, package.json and requirements.txt.
//!
//! Snippets are fragments, with `...` and alternatives, so they are read entry by entry and not as whole files.

use std::collections::HashSet;

use toml::{Table, Value};

use super::outline::{CodeBlock, Outline};
use super::packages::{PackageReference, Registry};
use super::paths::{PathReference, paths_in};
use crate::text::{Span, contains_any, is_among};

const MAX_ENTRY_LINES: usize = 60;

pub fn find(outline: &Outline<'_>) -> Vec<PackageReference> {
    let draft = outline.draft;
    // These have a `[dependencies]` table of their own.
    let is_other_tool =
        contains_any(draft, &["gleam.toml", "pixi.toml", "Move.toml", "foundry.toml", "Scarb.toml", "fpm.toml"]);
    let is_about_cargo = draft.contains("Cargo.toml");
    let files = paths_in(draft);
    let mut packages = Vec::new();
    for block in &outline.blocks {
        let is = |languages: &str| block.language.is_empty() || is_among(&block.language, languages);
        let named = named_file(block, &files, draft);
        let is_named_otherwise = |extension: &str, names: &str| {
            named.is_some_and(|name| name.ends_with(extension) && !is_among(name, names))
        };
        if is("toml ini text cargo") && !is_other_tool && !is_named_otherwise(".toml", "Cargo.toml pyproject.toml") {
            packages.extend(in_toml(block, draft, is_about_cargo));
        }
        if is("json jsonc json5 text") && !is_named_otherwise(".json", "package.json") {
            packages.extend(in_package_json(block, draft));
        }
        if is("text txt requirements requirements.txt pip") {
            packages.extend(in_requirements(block, draft).unwrap_or_default());
        }
    }
    packages
}

/// The name of the last file that the draft mentions before the block, or in its first line.
fn named_file<'a>(block: &CodeBlock<'_>, files: &'a [PathReference], draft: &str) -> Option<&'a str> {
    let first_line = Span::locate(block.lines.first()?, draft);
    let file = files[..files.partition_point(|file| file.span.start < first_line.end)].last()?;
    file.path.rsplit('/').next()
}

/// The names that the draft's own manifests give to what it is building.
pub fn defined_names(outline: &Outline<'_>) -> HashSet<String> {
    let lines = outline.blocks.iter().flat_map(|block| &block.lines);
    let names = lines.filter_map(|line| match line.trim_start_matches(['{', ' ']).split('"').collect::<Vec<_>>()[..] {
        ["name = ", name, ..] | ["", "name", ": ", name, ..] => Some(name),
        _ => None,
    });
    names.flat_map(|name| [name.to_string(), Registry::Crates.canonical(name)]).collect()
}

fn in_toml(block: &CodeBlock<'_>, draft: &str, is_about_cargo: bool) -> Vec<PackageReference> {
    let is_header = |line: &str| line.trim_start().starts_with('[');
    if block.lines.iter().any(|line| is_header(line) && contains_any(line, &["source", "index", "patch"])) {
        return Vec::new();
    }
    let mut packages = Vec::new();
    for section in block.lines.chunk_by(|_, next| !is_header(next)) {
        let header =
            section[0].trim().strip_prefix('[').and_then(|header| header.split(']').next()).unwrap_or_default();
        let path: Vec<&str> = header.split('.').collect();
        let is_table = |name: &str| is_among(name, "dependencies dev-dependencies build-dependencies");
        let entries = entries(&section[usize::from(!header.is_empty())..], draft);
        let each =
            |registry| entries.iter().filter_map(move |(name, value, span)| dependency(registry, name, value, *span));
        match path[..] {
            ["tool", "poetry", .., last] if is_table(last) => {
                packages.extend(each(Registry::Pypi).filter(|found| found.name != "python"))
            }
            ["project", "optional-dependencies"] | ["dependency-groups"] => {
                packages.extend(entries.iter().flat_map(|(_, value, span)| listed(value, *span, draft)));
            }
            ["project" | "build-system"] => {
                let lists = entries.iter().filter(|(key, ..)| is_among(key, "dependencies requires"));
                packages.extend(lists.flat_map(|(_, value, span)| listed(value, *span, draft)));
            }
            [last] | ["workspace" | "target", .., last] if is_table(last) => packages.extend(each(Registry::Crates)),
            [table, name] | ["workspace" | "target", .., table, name] if is_table(table) => {
                let settings = Value::Table(entries.into_iter().map(|(key, value, _)| (key, value)).collect());
                packages.extend(dependency(Registry::Crates, name, &settings, Span::locate(header, draft)));
            }
            [""] if block.language == "toml" => {
                let listed = entries.iter().filter(|(key, value, _)| is_bare_dependency(key, value, is_about_cargo));
                let found = listed.filter_map(|(name, value, span)| dependency(Registry::Crates, name, value, *span));
                packages.extend(found.filter(|package| package.version.is_some()));
            }
            _ => {}
        }
    }
    packages
}

/// Whether an entry that stands under no header is a dependency of Cargo's.
fn is_bare_dependency(key: &str, value: &Value, is_about_cargo: bool) -> bool {
    let is_setting = key.contains("version") || is_among(key, "channel msrv");
    match value {
        Value::String(version) => is_about_cargo && version.contains('.') && !is_setting,
        table => table.get("features").is_some() || (is_about_cargo && table.get("version").is_some()),
    }
}

/// Each `key = value` that can be read, however many lines it takes.
fn entries(mut lines: &[&str], draft: &str) -> Vec<(String, Value, Span)> {
    let mut entries = Vec::new();
    while let Some(first) = lines.first() {
        let mut depth = 0;
        let closes = |line: &&str| {
            depth += line.matches(['[', '{']).count() as isize - line.matches([']', '}']).count() as isize;
            depth <= 0
        };
        let length = lines.iter().take(MAX_ENTRY_LINES).position(closes).map_or(1, |last| last + 1);
        let parse = |length: usize| Some((length, lines[..length].join("\n").parse::<Table>().ok()?));
        // A bracket in a comment opens nothing.
        let read = first.contains('=').then(|| parse(length).or_else(|| parse(1))).flatten();
        let (length, table) = read.unwrap_or((1, Table::new()));
        let span = Span::locate(first.trim(), draft).start..Span::locate(lines[length - 1].trim_end(), draft).end;
        entries.extend(table.into_iter().map(|(key, value)| (key, value, span.clone().into())));
        lines = &lines[length..];
    }
    entries
}

fn dependency(registry: Registry, name: &str, value: &Value, span: Span) -> Option<PackageReference> {
    if ["path", "git", "registry", "workspace", "source", "url"].iter().any(|key| value.get(key).is_some()) {
        return None;
    }
    let name = value.get("package").and_then(Value::as_str).unwrap_or(name);
    PackageReference::new(registry, name, value.get("version").unwrap_or(value).as_str()?, span)
}

/// A list of Python requirements.
fn listed(list: &Value, span: Span, draft: &str) -> Vec<PackageReference> {
    let mut from = span.start;
    let requirement = |text: &str| {
        let at = from + draft[from..span.end].find(text)?;
        from = at + text.len();
        PackageReference::parse(Registry::Pypi, text, (at..at + text.len()).into())
    };
    list.as_array().into_iter().flatten().filter_map(Value::as_str).filter_map(requirement).collect()
}

fn in_package_json(block: &CodeBlock<'_>, draft: &str) -> Vec<PackageReference> {
    let (Some(first), Some(last)) = (block.lines.first(), block.lines.last()) else { return Vec::new() };
    let json = &draft[Span::locate(first, draft).start..Span::locate(last, draft).end];
    let keys = ["\"dependencies\"", "\"devDependencies\"", "\"peerDependencies\"", "\"optionalDependencies\""];
    let objects = keys
        .iter()
        .flat_map(|key| json.split(key).skip(1))
        .filter_map(|after| after.trim_start_matches([':', ' ', '\n']).strip_prefix('{')?.split(['{', '}']).next());
    let member = |member: &str| match member.split('"').collect::<Vec<_>>()[..] {
        // Unity's manifest has the same shape, with names such as `com.unity.ugui`, and D's has `~>`.
        [_, name, colon, requirement, _]
            if colon.trim() == ":" && !name.starts_with("com.") && !requirement.starts_with("~>") =>
        {
            let span = Span::locate(name, draft).start - 1..Span::locate(requirement, draft).end + 1;
            PackageReference::new(Registry::Npm, name, requirement, span.into())
        }
        _ => None,
    };
    objects.flat_map(|object| object.split([',', '\n'])).filter_map(member).collect()
}

/// `None` unless every line is a requirement, and one of them has a version.
fn in_requirements(block: &CodeBlock<'_>, draft: &str) -> Option<Vec<PackageReference>> {
    let lines = block.lines.iter().filter_map(|line| line.split(['#', ';']).next()).map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty() && *line != "...").collect();
    if lines.iter().any(|line| line.contains([' ', '(', ':']) || line.starts_with('-')) {
        return None;
    }
    let is_pin = |(name, version): (&str, &str)| name.len() > 2 && version.contains('.');
    let is_pinned = |line: &&str| ["==", ">=", "~="].iter().filter_map(|sign| line.split_once(sign)).any(is_pin);
    let packages =
        lines.iter().filter_map(|line| PackageReference::parse(Registry::Pypi, line, Span::locate(line, draft)));
    lines.iter().any(is_pinned).then(|| packages.collect())
}

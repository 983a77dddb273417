//! What a reviewer is shown of a package: declarations, their documentation, and lines of the changelog.

use std::sync::Arc;

use super::sources::{InstalledFile, Node, PackageFiles, WordHit, is_changelog};
use crate::claims::{Origin, Passage};
use crate::draft::mask_secrets;
use crate::text::{self, find_name};
use crate::workspace::packages::{Ecosystem, Package, entries, file_name};

const MAX_DOCUMENTATION_LINES: usize = 10;
const MAX_DECLARATION_LINES: usize = 45;
const MAX_PASSAGE_CHARS: usize = 2_400;
const MAX_CHANGELOG_LINES: usize = 3;
/// A name that more files define is too common to tell which is meant.
const MAX_DEFINING_FILES: usize = 8;
const OWNER_KINDS: &str =
    "class_definition class_declaration interface_declaration impl_item trait_item struct_item enum_item type_spec";
const DEFINING_WORDS: &str = "def class fn struct enum trait type const static func function interface let var";

/// The start of a declaration's documentation, and its signature. A class is shown with its own constructor.
pub fn excerpts(declaration: Node<'_>) -> Vec<Passage> {
    let (first, last) = declaration.rows();
    let comment = comment_start(declaration);
    let documentation = comment..first.min(comment + MAX_DOCUMENTATION_LINES);
    let signature = first..signature_end(declaration).unwrap_or(last).min(first + MAX_DECLARATION_LINES) + 1;
    let heading = owner_name(declaration).unwrap_or_default();
    let own = [documentation, signature].into_iter().filter_map(|rows| passage(declaration.file, rows, heading));
    let mut members = declaration.children_of("body").into_iter().map(|it| it.field("definition").unwrap_or(it));
    let constructor = members.rfind(|it| text::is_among(it.name(), "__init__ constructor"));
    own.chain(constructor.into_iter().flat_map(excerpts)).collect()
}

/// The package's own words, if it says that the thing is deprecated.
pub fn deprecation(declaration: Node<'_>) -> Option<String> {
    let overloads = declaration.parent()?.children().into_iter().filter(|it| it.name() == declaration.name());
    let lines = declaration.file.text.lines().map(str::trim);
    let mut above = lines.take(declaration.rows().0).skip(comment_start(declaration));
    let marks = ["@deprecated", "#[deprecated", "// Deprecated:", ".deprecated("];
    let marked = above.find(|line| text::contains_any(line, &marks) && !line.contains("@deprecated_"));
    // A directive that is further down, or indented further, is about a parameter.
    let is_directive = |line: &&str| line.starts_with(".. deprecated::");
    let documented = || docstring(declaration)?.text().lines().take(5).map(str::trim).find(is_directive);
    let words = marked.or_else(documented).filter(|_| overloads.count() == 1)?;
    Some(text::cut(&mask_secrets(words.trim_matches(['/', '*', ' '])), 160).into_owned())
}

/// Where a package defines a name. For `Client.send`, the definitions inside `Client` are preferred.
pub fn definitions<'a>(sources: &'a PackageFiles, package: &Arc<Package>, dotted: &str) -> Vec<Node<'a>> {
    let mut parts = text::identifiers(dotted).collect::<Vec<_>>();
    let Some(name) = parts.pop() else { return Vec::new() };
    let mut files = sources.files_with(package, name, looks_defined).unwrap_or_default();
    if let Some(owner) = parts.last().filter(|owner| files.iter().any(|file| file.has_word(owner))) {
        files.retain(|file| file.has_word(owner));
    }
    if files.len() > MAX_DEFINING_FILES {
        return Vec::new();
    }
    let mentions = files.into_iter().filter_map(InstalledFile::root).flat_map(|root| root.occurrences(name));
    let mut found: Vec<_> = mentions.filter_map(defined_by).collect();
    let is_qualified = |it: &Node<'_>| owner_name(*it).is_some() && owner_name(*it) == parts.last().copied();
    if found.iter().any(is_qualified) {
        found.retain(is_qualified);
    }
    found
}

/// The newest lines of the changelog on a name, each under its release.
pub fn changelog(sources: &PackageFiles, package: &Arc<Package>, name: &str) -> Vec<Passage> {
    let mut paths = package.contents.iter().flat_map(|folder| entries(folder)).filter(|path| is_changelog(path));
    let Some(file) = paths.find_map(|path| sources.open(package, &path)) else { return Vec::new() };
    let mut is_in_changelog = file_name(&file.path) != "METADATA";
    let (mut release, mut found) = ("", Vec::new());
    let lines: Vec<&str> = file.text.lines().collect();
    for (row, line) in lines.iter().enumerate() {
        let is_underlined = lines.get(row + 1).is_some_and(|next| next.starts_with("===") || next.starts_with("---"));
        if line.starts_with('#') || is_underlined {
            is_in_changelog |= text::contains_any(&line.to_lowercase(), &["change", "release", "history"]);
            release = if line.contains(|c: char| c.is_ascii_digit()) { line.trim_matches(['#', ' ']) } else { release };
        }
        let is_code = |at: usize| text::is_compound(name) || line[..at].matches('`').count() % 2 == 1;
        if is_in_changelog && found.len() < MAX_CHANGELOG_LINES && find_name(line, name).any(is_code) {
            found.extend(passage(file, row..row + 1, release));
        }
    }
    found
}

/// The passage has whole lines, so that a quotation is cited by its own line.
fn passage(file: &InstalledFile, rows: std::ops::Range<usize>, heading: &str) -> Option<Passage> {
    let mut budget = MAX_PASSAGE_CHARS;
    let fits = |line: &&str| budget.checked_sub(line.len() + 1).inspect(|left| budget = *left).is_some();
    let lines: Vec<&str> = file.text.lines().skip(rows.start).take(rows.len()).take_while(fits).collect();
    let mut passage = Passage::new(file.citation(), mask_secrets(&lines.join("\n")), Origin::Package);
    passage.line = Some(rows.start + 1);
    passage.heading = mask_secrets(text::head(heading, 80)).into_owned();
    (!lines.is_empty()).then_some(passage)
}

/// The first line of the comments, attributes and decorators directly above a declaration.
pub fn comment_start(declaration: Node<'_>) -> usize {
    let (row, _) = declaration.rows();
    let above: Vec<&str> = declaration.file.text.lines().take(row).collect();
    let is_preamble = |line: &&&str| text::starts_with_any(line.trim_start(), &["//", "/*", "*", "#[", "@"]);
    row - above.iter().rev().take_while(is_preamble).count()
}

/// Where the body starts, or in Python where the first lines of the docstring end. With `None`, all of it is shown.
fn signature_end(declaration: Node<'_>) -> Option<usize> {
    if let Some((first, last)) = docstring(declaration).map(Node::rows) {
        return Some(last.min(first + MAX_DOCUMENTATION_LINES));
    }
    let (start, _) = declaration.field("body")?.rows();
    (!declaration.is("struct_item enum_item enum_declaration interface_declaration")).then_some(start)
}

fn docstring(declaration: Node<'_>) -> Option<Node<'_>> {
    let is_python = declaration.file.package.ecosystem == Ecosystem::Python;
    declaration.field("body")?.first()?.first().filter(|first| is_python && first.is("string"))
}

fn owner_name(declaration: Node<'_>) -> Option<&str> {
    let written = declaration.enclosing(OWNER_KINDS).and_then(|it| it.field("name").or(it.field("type")));
    text::identifiers(written.or_else(|| declaration.field("receiver")?.first()?.field("type"))?.text()).next()
}

fn looks_defined(hit: &WordHit) -> bool {
    let previous = hit.before.split_whitespace().next_back().unwrap_or_default();
    let is_constant = hit.before.is_empty() && hit.after.starts_with(" = ");
    let is_go_method = hit.before.starts_with("func (") && hit.before.ends_with(") ");
    text::is_among(previous, DEFINING_WORDS) || hit.is_declared_member() || is_constant || is_go_method
}

/// The declaration that this is the name of, unless that is local to a function.
fn defined_by(name: Node<'_>) -> Option<Node<'_>> {
    let declaration = name.parent().filter(|it| it.field("name").or(it.field("left")) == Some(name))?;
    let endings = ["_definition", "_declaration", "_item", "_signature", "_spec", "_declarator", "assignment"];
    let is_local = declaration.ancestors().any(|it| it.field("parameters").is_some());
    (endings.iter().any(|ending| declaration.kind().ends_with(ending)) && !is_local).then_some(declaration)
}

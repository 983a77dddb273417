//! One text file of the project, by line and by definition. Lines are counted from 0.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use super::definitions::{Definition, DefinitionKind, definitions, looks_like_definition};
use super::role::Role;
use super::syntax::Language;
use crate::text::find_name;

/// A larger file is data, or generated.
const MAX_PARSED_BYTES: usize = 600_000;
/// How far an unparsed definition is followed.
const MAX_INDENTED_LINES: usize = 200;

pub struct SourceFile {
    /// The path from the project's root.
    pub label: String,
    pub role: Role,
    /// The line on which a Rust file's own tests begin.
    first_test_line: Option<usize>,
    text: String,
    line_starts: Vec<usize>,
    definitions: OnceCell<Vec<Definition>>,
    deadline: Instant,
}

impl SourceFile {
    /// The text is parsed when a definition is first asked for, but not past the deadline.
    pub fn new(label: String, text: String, deadline: Instant) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(breaks).filter(|start| *start < text.len()).collect();
        let tests = ["\n#[cfg(test)]\nmod tests {", "\n#[test]\n"].iter().find_map(|opening| text.find(opening));
        let first_test_line = tests.map(|offset| text[..=offset].matches('\n').count());
        let role = Role::of(&label);
        Self { label, role, first_test_line, text, line_starts, definitions: OnceCell::new(), deadline }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn role_at(&self, line: usize) -> Role {
        if self.first_test_line.is_some_and(|first| line >= first) { self.role.max(Role::Test) } else { self.role }
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The text of those of the lines that exist.
    pub fn lines(&self, lines: Range<usize>) -> &str {
        let offset = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        let text = &self.text[offset(lines.start)..offset(lines.end.max(lines.start))];
        text.strip_suffix('\n').unwrap_or(text)
    }

    pub fn line(&self, line: usize) -> &str {
        self.lines(line..line.saturating_add(1))
    }

    pub fn lines_with(&self, name: &str) -> Vec<usize> {
        let line_of = |offset: usize| self.line_starts.partition_point(|start| *start <= offset) - 1;
        let mut lines: Vec<usize> = find_name(&self.text, name).map(line_of).collect();
        lines.dedup();
        lines
    }

    /// The list is empty for a language that is not parsed.
    pub fn definitions(&self) -> &[Definition] {
        let parse = |language| definitions(language, &self.text, self.deadline);
        self.definitions.get_or_init(|| self.language().map(parse).unwrap_or_default())
    }

    /// In a language that is not parsed, a definition is a line that looks like one, with what is indented under it.
    pub fn definitions_of(&self, name: &str) -> Vec<Definition> {
        let lines = self.lines_with(name);
        if lines.is_empty() || self.role == Role::Document {
            return Vec::new();
        }
        if self.language().is_some() {
            return self.definitions().iter().filter(|definition| definition.name == name).cloned().collect();
        }
        let defines = |line: &usize| {
            self.line(*line).split_once(name).is_some_and(|(before, after)| looks_like_definition(before, after))
        };
        let definition = |name_line: usize| Definition {
            name: name.into(),
            kind: DefinitionKind::Value,
            container: None,
            name_line,
            lines: name_line..self.end_of_indented(name_line),
            docstring: None,
        };
        lines.into_iter().filter(defines).map(definition).collect()
    }

    /// The innermost function or type that the line is in.
    pub fn enclosing(&self, line: usize) -> Option<&Definition> {
        let encloses = |it: &&Definition| {
            !matches!(it.kind, DefinitionKind::Value | DefinitionKind::Local) && it.lines.contains(&line)
        };
        self.definitions().iter().rfind(encloses)
    }

    pub fn is_in_docstring(&self, line: usize) -> bool {
        self.enclosing(line).and_then(|it| it.docstring.as_ref()).is_some_and(|docstring| docstring.contains(&line))
    }

    /// The name of what encloses the line, as in `Pool.close`.
    pub fn qualified_name_at(&self, line: usize) -> Option<String> {
        let Definition { name, container, .. } = self.enclosing(line)?;
        Some(container.as_ref().map_or(name.clone(), |container| format!("{container}.{name}")))
    }

    fn language(&self) -> Option<Language> {
        Language::of_path(Path::new(&self.label)).filter(|_| self.text.len() <= MAX_PARSED_BYTES)
    }

    fn end_of_indented(&self, opening: usize) -> usize {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let depth = indent(self.line(opening));
        let is_inside = |line: &str| ["", "{"].contains(&line.trim()) || indent(line) > depth;
        let following = (opening + 1..self.line_count()).take(MAX_INDENTED_LINES);
        opening + 1 + following.take_while(|line| is_inside(self.line(*line))).count()
    }
}

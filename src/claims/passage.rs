//! A piece of retrieved text that a claim can be checked against.

use crate::draft::KnownSecrets;

/// A piece of a file, a page or a search result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// A path in the project, a URL, or `context`.
    pub source: String,
    /// The line of the file that `text` starts on, from 1.
    pub line: Option<usize>,
    /// The document's title; empty if it is not known.
    pub title: String,
    /// When the document was published or last changed, as its source gives it; empty if that is not known.
    pub date: String,
    /// The heading that the text stands under; empty if there is none.
    pub heading: String,
    /// The header row of the table that the text starts in; empty if there is none.
    pub table_header: String,
    /// The source's own words.
    pub text: String,
    /// How the text was come by.
    pub origin: Origin,
}

/// How a passage was come by, from the nearest to the user to the furthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// The caller's `sources` or `context`.
    Given,
    /// A project file that the draft names.
    Project,
    /// A page that the draft links to.
    Linked,
    /// A search result.
    Search,
    /// The source or the documentation of an installed package.
    Package,
}

impl Passage {
    /// A passage with no line number or heading.
    pub fn new(source: impl Into<String>, text: impl Into<String>, origin: Origin) -> Self {
        let [title, date, heading, table_header] = Default::default();
        Self { source: source.into(), line: None, title, date, heading, table_header, text: text.into(), origin }
    }

    pub(crate) fn mask(&mut self, secrets: &KnownSecrets) {
        for text in [&mut self.source, &mut self.title, &mut self.heading, &mut self.table_header, &mut self.text] {
            secrets.mask_in_place(text);
        }
    }

    /// Whether it is part of the record of the assistant's work, as opposed to a file or a page.
    pub(crate) fn records_work(&self) -> bool {
        self.is_from(&["request", "plan", "account", "transcript", "diff", "git"])
    }

    /// Whether it is made of lines, such as code or a log, as opposed to running text.
    pub(crate) fn has_lines(&self) -> bool {
        self.records_work() || matches!(self.origin, Origin::Project | Origin::Package)
    }

    /// Whether Council made the passage, and its source is one of these names or begins with one, as `diff a.py` does.
    pub(crate) fn is_from(&self, names: &[&str]) -> bool {
        let is_named =
            |name: &&str| self.source.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with([' ', ',']));
        !matches!(self.origin, Origin::Linked | Origin::Search) && names.iter().any(is_named)
    }

    /// The table's header, unless the text starts with it.
    pub(crate) fn missing_header(&self) -> Option<&str> {
        Some(self.table_header.as_str()).filter(|header| !self.text.trim_start().starts_with(header))
    }

    /// `path:line` or the URL, for the words that start at this byte of the text.
    pub(crate) fn cite(&self, offset: usize) -> String {
        let lines_before = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        match self.line {
            Some(line) => format!("{}:{}", self.source, line + lines_before),
            None => self.source.clone(),
        }
    }
}

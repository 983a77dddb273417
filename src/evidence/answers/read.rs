//! Answers a request for a file, for some of its lines, or for the names of the files in a folder.

use std::path::Path;

use itertools::Itertools;

use super::{Answerer, OVERHEAD_CHARS, RequestAnswer, is_at, lines_of};
use crate::claims::{Origin, Passage};
use crate::draft::references::PathReference;
use crate::evidence::room::first_lines;
use crate::text::{Span, count};
use crate::workspace::{Located, SourceFile};

const SUGGESTED_FILES: usize = 8;

impl Answerer<'_> {
    /// `from` and `to` are counted from 1.
    pub(super) fn read(&self, path: &str, from: Option<usize>, to: Option<usize>, max_chars: usize) -> RequestAnswer {
        let (file, origin) = match self.project_file(path) {
            Ok(file) => (file, Origin::Project),
            Err(why) => match self.package_file(path) {
                Some(file) => (file, Origin::Package),
                None => return self.folder(path, max_chars).ok_or(why),
            },
        };
        let (first, last) = (from.unwrap_or(1).max(1), to.unwrap_or(usize::MAX));
        if file.text().trim().is_empty() {
            return Ok(vec![Passage::new(&file.label, "[The file is empty.]", origin)]);
        }
        if first > file.line_count() || first > last {
            return Err(format!("there are no such lines; the file has {}", count(file.line_count(), "line")));
        }
        Ok(vec![lines_of(&file, first - 1..last, origin, max_chars)])
    }

    fn project_file(&self, path: &str) -> Result<SourceFile, String> {
        let reference = PathReference { path: self.work.label(Path::new(path)), line: None, span: Span::default() };
        let real = match self.project.locate(&reference) {
            Located::Exactly(real) | Located::ByEnding(real) => real,
            Located::Missing => return Err(self.with_suggestions("the project has no such file", path)),
            Located::Unknown(why) => return Err(self.with_suggestions(&why, path)),
            Located::OutOfBounds => {
                return Err("it is outside the project, is ignored by git or may hold keys, so it is not sent".into());
            }
        };
        let label = self.project.label(&real);
        if !self.project.files().paths.contains(&real) || !self.may_show(&label) {
            return Err("that file may be private, so it is not sent".into());
        }
        Ok(self.source_file(label, &self.project.read_text(&real)?))
    }

    /// The reason, with the paths of the project's files that have the same name.
    fn with_suggestions(&self, why: &str, path: &str) -> String {
        let stem = Path::new(path).file_stem();
        let namesakes = self.project.files().paths.iter().filter(|file| file.file_stem() == stem);
        let labels = namesakes.take(SUGGESTED_FILES).map(|file| self.project.label(file)).join(", ");
        if labels.is_empty() { why.into() } else { self.project.masked(&format!("{why}; it has {labels}")) }
    }

    fn package_file(&self, path: &str) -> Option<SourceFile> {
        let (package, files) = self.packages.files_at(path)?;
        let file = self.packages.file(&package, files.iter().exactly_one().ok()?)?;
        Some(self.source_file(file.citation(), &file.text))
    }

    /// The paths of the files under a folder of the project or of a package.
    fn folder(&self, path: &str, max_chars: usize) -> Option<Vec<Passage>> {
        let labels = self.project.files().paths.iter().map(|file| self.project.label(file));
        let mut labels: Vec<String> = labels.filter(|label| label != path && is_at(label, path)).collect();
        if labels.is_empty() {
            let (package, files) = self.packages.files_at(path)?;
            let inside = files.iter().filter_map(|file| file.strip_prefix(package.root.as_ref()?).ok());
            labels = inside.map(|file| format!("{}/{}", package.label(), file.display())).collect();
        }
        let whole = labels.join("\n");
        let shown = first_lines(&whole, max_chars.saturating_sub(OVERHEAD_CHARS));
        let is_complete = shown.len() == whole.len() && self.project.files().gap.is_none();
        let extent = if is_complete { "This list is complete." } else { "This list is incomplete." };
        let text =
            format!("The folder `{path}` has {} that may be read. {extent}\n{shown}", count(labels.len(), "file"));
        Some(vec![Passage::new("project search", self.project.masked(&text), Origin::Project)])
    }
}

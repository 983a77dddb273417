//! Chooses the files whose lines may be shown, and reads them with their secrets masked.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::focus::Focus;
use super::topic::Topic;
use crate::draft::mask_secrets;
use crate::draft::references::{Mention, Name, PathReference};
use crate::text::{self, is_compound};
use crate::workspace::search::{FileMatch, Matches, Mode, search};
use crate::workspace::{Project, Role, SourceFile};

const MAX_FILES: usize = 60;
const MAX_TOTAL_BYTES: usize = 3_000_000;
const FILES_PER_NAME: usize = 4;
/// The same limit for a name whose every use is to be listed.
const FILES_PER_LISTED_NAME: usize = 12;
/// A file further from the draft than this has a common word for some other reason.
const MIN_FOCUS: f32 = 0.2;
const MAX_CONSTANTS: usize = 40;

/// The files that were read, the most relevant first.
pub struct ReadFiles<'a> {
    project: &'a Project,
    pub list: Vec<SourceFile>,
    /// For each of them, how central it is to the draft, from 0 to 1.
    pub focus: Vec<f32>,
    indexes: HashMap<PathBuf, Option<usize>>,
    bytes: usize,
    deadline: Instant,
}

impl<'a> ReadFiles<'a> {
    /// The files that the topics name, then each name's best file, then its second best, and so on.
    pub fn read(project: &'a Project, topics: &[Topic], matches: &Matches, deadline: Instant) -> Self {
        let mut files =
            Self { project, list: Vec::new(), focus: Vec::new(), indexes: HashMap::new(), bytes: 0, deadline };
        let references = topics.iter().flat_map(|topic| &topic.paths).take(MAX_FILES / 2);
        let named: Vec<PathBuf> = references.filter_map(|reference| project.locate(reference).into_file()).collect();
        let focus = Focus::of(topics, &named, matches);
        let mut wanted = Vec::new();
        for topic in topics {
            for name in &topic.names {
                let numbered = files_for(name, topic, matches, &focus).into_iter().enumerate();
                wanted.extend(numbered.map(|(place, file)| (place, name.mention, &file.path)));
            }
        }
        wanted.sort_by_key(|(place, mention, _)| (*place, *mention));
        for path in named.iter().chain(wanted.into_iter().map(|(_, _, path)| path)) {
            if files.list.len() < MAX_FILES {
                files.load(path, focus.on(path));
            }
        }
        files
    }

    /// Reads the files that define these constants, which takes one more search.
    pub fn add_definitions(&mut self, constants: BTreeSet<String>) {
        let constants: Vec<String> = constants.into_iter().take(MAX_CONSTANTS).collect();
        let matches = search(self.project, &constants, Mode::Exact, self.deadline);
        let best_files = constants.iter().filter_map(|constant| matches.of(constant)?.files.first());
        for file in best_files.filter(|file| file.defines && file.role <= Role::Other) {
            self.load(&file.path, 0.0);
        }
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        *self.indexes.get(path)?
    }

    /// The file that the reference names, and the line that it cites.
    pub fn named_by(&self, reference: &PathReference) -> Option<(usize, Option<usize>)> {
        Some((self.index_of(&self.project.locate(reference).into_file()?)?, reference.line))
    }

    pub fn label(&self, path: &Path) -> String {
        mask_secrets(&text::one_line(&self.project.label(path))).into_owned()
    }

    fn load(&mut self, path: &Path, focus: f32) {
        if self.indexes.contains_key(path) || self.bytes > MAX_TOTAL_BYTES || Instant::now() >= self.deadline {
            return;
        }
        let content = self.project.read_text(path).ok().filter(|content| content.len() <= MAX_TOTAL_BYTES / 2);
        self.indexes.insert(path.into(), content.as_ref().map(|_| self.list.len()));
        if let Some(content) = content {
            self.focus.push(focus);
            self.bytes += content.len();
            self.list.push(SourceFile::new(self.label(path), mask_secrets(&content).into_owned(), self.deadline));
        }
    }
}

/// The files to read for a name, the best first. The file that defines the name leads, if one within the focus does.
fn files_for<'a>(name: &Name, topic: &Topic, matches: &'a Matches, focus: &Focus<'_>) -> Vec<&'a FileMatch> {
    let found = matches.of(&name.text).into_iter().flat_map(|found| &found.files);
    let mut files: Vec<&FileMatch> = found.filter(|file| is_worth_reading(file, name)).collect();
    files.retain(|file| is_compound(&name.text) || focus.on(&file.path) >= MIN_FOCUS);
    files.sort_by(|a, b| focus.on(&b.path).total_cmp(&focus.on(&a.path)));
    files.sort_by_key(|file| file.role);
    if let Some(defining) = files.iter().position(|file| file.defines) {
        files[..=defining].rotate_right(1);
    }
    files.truncate(if topic.needs_every_use { FILES_PER_LISTED_NAME } else { FILES_PER_NAME });
    files
}

/// Outside a code span, `JavaScript` or `result` is the project's only where the project defines it.
fn is_worth_reading(file: &FileMatch, name: &Name) -> bool {
    let is_specific = match name.mention {
        Mention::Subject | Mention::InlineCode => true,
        Mention::Prose => name.text.contains(['_', '-', '/', ' ']) && file.role <= Role::Other,
        Mention::Block => is_compound(&name.text) && file.role == Role::Source,
    };
    file.role != Role::Hidden && (is_specific || (file.defines && file.role <= Role::Other))
}

//! Which parts of a transcript may be sent to a reviewer or saved. Masking misses some secrets and all private data, so
//! the rule lists what may be sent:
//!
//! - the command line and the output of tests, linters, type checkers, builds and git;
//! - reads, searches, edits and diffs of files that Council itself may read.
//!
//! Any other step is shown by its name alone. What the user typed is no step in this sense, and is always sent.

mod command;
mod files;
mod output;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::files::ReadableFiles;
pub use self::output::WITHHELD;
use crate::draft::mask_secrets;
use crate::text::{self, is_among};
use crate::transcript::{Action, Step};
use crate::workspace::Project;

/// The clients' own tools that search files, and print each match after its file's path.
const SEARCH_TOOLS: &str = "Grep Glob grep glob grep_search search_file_content";

/// The rule as it applies to one project and one transcript. Its methods block.
pub struct SendingRule {
    project: Arc<Project>,
    files: ReadableFiles,
}

/// A step as it may be sent, with its secrets masked.
#[derive(Debug, Clone, Default)]
pub struct SentStep {
    /// The command line, the file's path, or the tool's name and arguments.
    pub input: String,
    /// What the tool returned, or the patch of an edit. It is `None` if all of it is withheld.
    pub output: Option<String>,
}

impl SendingRule {
    /// `first_folder` is the one in which the conversation began.
    pub fn new(project: Arc<Project>, first_folder: Option<PathBuf>) -> Self {
        Self { files: ReadableFiles::new(project.clone(), first_folder), project }
    }

    /// All of the step.
    pub fn whole(&self, step: &Step) -> SentStep {
        self.masked(self.unmasked(step))
    }

    /// The parts of the step that the rule lists.
    pub fn listed(&self, step: &Step) -> SentStep {
        self.masked(self.listed_part(step, self.unmasked(step)))
    }

    fn masked(&self, SentStep { input, output }: SentStep) -> SentStep {
        SentStep { input: self.project.masked(&input), output: output.map(|output| self.project.masked(&output)) }
    }

    /// Whether the text of the file at this path from the project's root may be sent.
    pub fn allows_file(&self, path: &str) -> bool {
        self.files.allows(Path::new(path), None)
    }

    /// The path from the project's root. `None` for a file outside the project.
    fn path_in_project(&self, path: &Path, step: &Step) -> Option<String> {
        let relative = self.files.relative(path, step.folder.as_deref())?;
        Some(relative.to_string_lossy().replace('\\', "/"))
    }

    fn unmasked(&self, step: &Step) -> SentStep {
        let input = match &step.action {
            Action::Command { line, .. } => line.clone(),
            Action::Read { path } | Action::Edit { path, .. } => {
                self.path_in_project(path, step).unwrap_or_else(|| path.to_string_lossy().into_owned())
            }
            Action::Tool { name, arguments, .. } => format!("{name} {arguments}"),
            _ => String::new(),
        };
        SentStep { input, output: Some(content_of(step).into()) }
    }

    fn listed_part(&self, step: &Step, whole: SentStep) -> SentStep {
        let folder = step.folder.as_deref();
        let by_name = |name: &str| SentStep { input: name.into(), output: None };
        match &step.action {
            Action::Prompt | Action::Gap(_) => whole,
            Action::Read { path } | Action::Edit { path, .. } if self.files.allows(path, folder) => whole,
            Action::Read { path } | Action::Edit { path, .. } => {
                by_name(self.path_in_project(path, step).as_deref().unwrap_or("a file outside the project"))
            }
            Action::Command { line, .. } => {
                let (input, output) = command::listed_part(line, &step.output, folder, &self.files);
                SentStep { input, output }
            }
            Action::Tool { name, arguments, .. } if is_among(name, SEARCH_TOOLS) => {
                let place = Path::new(arguments["path"].as_str().or(arguments["dir_path"].as_str()).unwrap_or("."));
                if !self.files.allows(place, folder) {
                    return by_name(name);
                }
                if self.files.is_file(place, folder) {
                    return whole;
                }
                match output::readable_matches(&step.output, folder, &self.files) {
                    // What was searched for may be as private as the file that was searched.
                    None => by_name(name),
                    output => SentStep { output, ..whole },
                }
            }
            Action::Tool { name, .. } => by_name(name),
            // A sub-agent's report, or an earlier answer, may repeat anything that was read.
            _ => by_name(""),
        }
    }
}

fn content_of(step: &Step) -> &str {
    step.applied_edit().map_or(&step.output, |(_, patch)| patch)
}

impl SentStep {
    /// For a step that is only examined on this machine, with no project to judge it by.
    pub(super) fn without_project(step: &Step, label: &str) -> Self {
        let masked = |text: &str| mask_secrets(&text::clean(text)).into_owned();
        Self { input: masked(label), output: Some(masked(content_of(step))) }
    }
}

//! What a caller hands in, and what it gets back.

use std::path::PathBuf;
use std::sync::Arc;

use crate::claims::{Claim, Passage, Verdict};
use crate::config::Depth;
use crate::draft::Draft;
use crate::record::Record;
use crate::report::{self, Style};
use crate::transcript::Transcript;
use crate::workspace::Access;

/// Ends the result of a `council_review` whose reviewers had the transcript. The hook then asks no reviewer again.
pub const HAD_TRANSCRIPT: &str = "This review was made with the transcript of the conversation.";

/// A draft to be reviewed, and what goes with it.
#[derive(Debug, Clone)]
#[must_use]
pub struct Submission {
    pub(crate) text: String,
    /// The hook has already read the text, to decide how closely to look at it.
    pub(crate) draft: Option<Arc<Draft>>,
    /// The real path of the file that the draft was read from.
    pub(crate) draft_file: Option<PathBuf>,
    pub(crate) query: String,
    pub(crate) sources: Vec<String>,
    pub(crate) context: String,
    pub(crate) depth: Option<Depth>,
    pub(crate) debate: Option<bool>,
    /// Ready-made passages, for evaluation.
    pub(crate) given: Vec<Passage>,
    pub(crate) access: Access,
    /// Where the assistant works, which may be another worktree of the project.
    pub(crate) working_dir: Option<PathBuf>,
    pub(crate) transcript: Option<Arc<Transcript>>,
    /// The branch with which the working tree is compared.
    pub(crate) base: Option<String>,
    /// The paths of JUnit reports.
    pub(crate) test_reports: Vec<PathBuf>,
    pub(crate) save: Save,
}

/// When a review is saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Save {
    Always,
    /// If a claim is disputed or doubted, or there is a concern.
    IfFaultFound,
    Never,
}

impl Save {
    pub fn applies_to(self, record: &Record) -> bool {
        let is_fault = |claim: &Claim| matches!(claim.verdict, Verdict::Disputed | Verdict::NeedsManualCheck);
        let has_fault = record.claims.iter().any(is_fault) || !record.concerns.is_empty();
        self == Self::Always || (self == Self::IfFaultFound && has_fault)
    }
}

impl Submission {
    /// The draft alone, at the depth that the settings name.
    pub fn new(draft: impl Into<String>) -> Self {
        Self {
            text: draft.into(),
            draft: None,
            draft_file: None,
            query: String::new(),
            sources: Vec::new(),
            context: String::new(),
            depth: None,
            debate: None,
            given: Vec::new(),
            access: Access::Project,
            working_dir: None,
            transcript: None,
            base: None,
            test_reports: Vec::new(),
            save: Save::Always,
        }
    }

    /// The question that the draft answers.
    pub fn query(self, query: impl Into<String>) -> Self {
        Self { query: query.into(), ..self }
    }

    /// Adds a URL, or a file or folder of the project, to check the draft against.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// Text that the draft relied on, such as a command's output.
    pub fn context(self, context: impl Into<String>) -> Self {
        Self { context: context.into(), ..self }
    }

    /// How thorough to be.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether the nine members debate the draft at `standard` and `deep`. Cross-examination runs either way.
    pub fn debate(self, debate: bool) -> Self {
        Self { debate: Some(debate), ..self }
    }
}

/// A finished review.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reviewed {
    /// Everything that was found.
    pub record: Record,
    /// The Markdown file. Where it could not be saved, a warning in the record says why.
    pub path: Option<PathBuf>,
}

impl Reviewed {
    /// The short report in Markdown, as `council_review` returns it.
    pub fn summary(&self) -> String {
        report::summary(&self.record, self.path.as_deref(), Style::Markdown)
    }
}

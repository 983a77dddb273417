//! The result of a check by code.

use serde::{Deserialize, Serialize};

use super::Scope;
use crate::text::Span;

/// One link, package, citation, path, name or report of work in the draft, looked up without a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Check {
    /// `link`, `package`, `doi`, `arxiv`, `path`, `symbol`, `api`, `version`, `run`, `change` or `commit`.
    pub kind: String,
    /// What was looked up, such as the URL or `serde 1.0.1`.
    pub target: String,
    /// Where the draft names it.
    pub span: Span,
    /// What came of it.
    pub result: CheckResult,
    /// The finding as a sentence, such as "crates.io has no crate named `serd`."
    pub detail: String,
    /// What to run, where nothing supports a report of work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// The run that a report of tests, lint, types or a build was compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<CommandRun>,
}

impl Check {
    /// Whether it compares a report of work with the transcript or with git.
    pub(crate) fn is_about_work(&self) -> bool {
        [CheckKind::Run, CheckKind::Change, CheckKind::Commit].iter().any(|kind| kind.as_str() == self.kind)
    }
}

/// A command that the assistant ran, with secrets masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CommandRun {
    /// As it was typed.
    pub command: String,
    /// The last lines that it printed.
    pub output: String,
}

/// What came of a check.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckResult {
    /// It exists, or it took place as the draft says.
    Passed,
    /// It is certainly wrong. The claim is DISPUTED whatever the votes.
    Failed,
    /// It was not found but may be private, or a paper has another title. The claim is NEEDS_MANUAL_CHECK.
    Doubtful,
    /// It is worth telling but is no fault, as with a path that the draft may be proposing.
    Note,
    /// A time-out, a refusal or no network.
    #[default]
    #[serde(other)]
    Undecided,
}

impl CheckResult {
    /// Whether it is a failure or a doubt.
    pub(crate) fn counts_against(self) -> bool {
        matches!(self, Self::Failed | Self::Doubtful)
    }
}

/// What a check looks up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum CheckKind {
    Link,
    Package,
    Doi,
    Arxiv,
    Path,
    Symbol,
    Run,
    Change,
    Commit,
    Api,
    Version,
}

impl CheckKind {
    /// The kind in a saved record.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// The kind in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Doi => "DOI",
            Self::Symbol => "name",
            Self::Arxiv => "arXiv paper",
            other => other.as_str(),
        }
    }
}

/// A [`Check`] inside the pipeline, where its kind is typed.
#[derive(Debug, Clone, PartialEq)]
pub struct CodeCheck {
    pub kind: CheckKind,
    pub target: String,
    pub span: Span,
    pub result: CheckResult,
    pub detail: String,
    pub remedy: Option<String>,
    pub run: Option<CommandRun>,
    /// The statement that it decides, in words. A passed check verifies a claim only if it has this.
    pub claim: Option<String>,
}

impl CodeCheck {
    /// Whether it bears on a verdict, as opposed to only being listed.
    pub fn makes_a_claim(&self) -> bool {
        self.result.counts_against() || self.claim.is_some()
    }

    /// Whether it decides a reviewer's claim, which has this span and these words.
    pub fn decides(&self, draft: &str, span: Span, words: &str) -> bool {
        let name = self.target.split_whitespace().next().unwrap_or_default();
        let (before, after) = (Span { end: self.span.start, ..span }, Span { start: self.span.end, ..span });
        let says_more = [before, after].iter().any(|rest| rest.of(draft).contains(char::is_alphanumeric));
        match self.result {
            _ if !span.overlaps(self.span) => false,
            CheckResult::Passed => !says_more,
            _ if self.claim.is_some() && span.overlap(self.span) == self.span.len() => true,
            // A claim that merely stands beside a dead link is not false for that.
            _ => words.contains(name),
        }
    }

    /// What a claim must be about if it holds this check's target. `None` where the check does not tell.
    pub fn scope(&self) -> Option<Scope> {
        let is_identified = self.result == CheckResult::Passed || self.makes_a_claim();
        match self.kind {
            CheckKind::Path | CheckKind::Symbol => is_identified.then_some(Scope::Project),
            CheckKind::Run | CheckKind::Change | CheckKind::Commit => Some(Scope::Work),
            CheckKind::Api | CheckKind::Version => is_identified.then_some(Scope::Dependency),
            CheckKind::Link | CheckKind::Package | CheckKind::Doi | CheckKind::Arxiv => None,
        }
    }
}

impl From<CodeCheck> for Check {
    fn from(CodeCheck { kind, target, span, result, detail, remedy, run, .. }: CodeCheck) -> Self {
        Self { kind: kind.as_str().into(), target, span, result, detail, remedy, run }
    }
}

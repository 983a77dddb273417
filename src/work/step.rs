//! A step of a transcript with its command analysed: what it ran, whether it changed the code, and whether we can tell.

use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::runs::{Purpose, Run, purpose, runs_in, summaries};
use super::sending::{SendingRule, SentStep};
use super::shell::{Invocation, invocations};
use crate::draft::work::RunKind;
use crate::text::is_among;
use crate::transcript::{Action, Status, Step};

/// Files that no test, linter or build is expected to read.
const PROSE_EXTENSIONS: &str = "md mdx markdown txt rst adoc gitignore";
const COMMENT_MARKS: [&str; 5] = ["//", "# ", "/*", "* ", "*/"];

/// A [`Step`] in its place in the conversation. Its command is analysed once, when that is first needed.
pub struct WorkStep {
    pub index: usize,
    step: Step,
    /// The folder in which the conversation began.
    home: Option<Arc<Path>>,
    invocations: OnceLock<Vec<Invocation>>,
    runs: OnceLock<Vec<Run>>,
    /// It is `None` for a past conversation, of which nothing is sent.
    rule: Option<Arc<SendingRule>>,
    listed: OnceLock<SentStep>,
    whole: OnceLock<SentStep>,
}

impl Deref for WorkStep {
    type Target = Step;

    fn deref(&self) -> &Step {
        &self.step
    }
}

impl WorkStep {
    pub(super) fn all(steps: Vec<Step>, rule: Option<&Arc<SendingRule>>) -> Arc<[Self]> {
        let home: Option<Arc<Path>> = steps.iter().find_map(|step| step.folder.as_deref()).map(Into::into);
        let numbered = steps.into_iter().enumerate();
        numbered
            .map(|(index, step)| Self {
                index,
                step,
                home: home.clone(),
                invocations: OnceLock::new(),
                runs: OnceLock::new(),
                rule: rule.cloned(),
                listed: OnceLock::new(),
                whole: OnceLock::new(),
            })
            .collect()
    }

    /// The number by which reports and reviewers refer to the step.
    pub fn number(&self) -> usize {
        self.index + 1
    }

    /// What may be sent to any reviewer, and so what checks and saved reviews may quote.
    pub fn listed(&self) -> &SentStep {
        self.listed.get_or_init(|| self.rule.as_ref().map_or_else(|| self.whole().clone(), |rule| rule.listed(self)))
    }

    /// All of the step, for a reviewer that may see everything.
    pub fn whole(&self) -> &SentStep {
        self.whole.get_or_init(|| match &self.rule {
            Some(rule) => rule.whole(self),
            None => SentStep::without_project(self, self.label()),
        })
    }

    pub(super) fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// The programs that its command started. A command that was refused started none.
    pub fn invocations(&self) -> &[Invocation] {
        self.invocations.get_or_init(|| match &self.action {
            Action::Command { line, .. } if self.status != Status::Refused => invocations(line),
            _ => Vec::new(),
        })
    }

    pub fn runs(&self) -> &[Run] {
        self.runs.get_or_init(|| runs_in(self.index, self, self.invocations()))
    }

    /// Whether it may have run or changed anything.
    pub fn is_opaque(&self) -> bool {
        self.invocations().iter().any(|it| purpose(it) == Purpose::Unknown) || hides_a_run(self, self.invocations())
    }

    /// Whether it is a command that changes files.
    pub fn writes(&self) -> bool {
        let redirects = |it: &Invocation| it.redirects.iter().any(|file| !is_scratch(file));
        self.invocations().iter().any(|it| purpose(it) == Purpose::Writes || redirects(it))
    }

    /// Whether it could have changed a file without leaving a patch in the transcript.
    pub fn may_change_files(&self) -> bool {
        let only_looks =
            |it: &Invocation| purpose(it) == Purpose::Passive && !it.has("fmt format install add -w --write");
        self.writes() || self.is_opaque() || !self.invocations().iter().all(only_looks)
    }

    /// Whether it is a command that may change files, and names this one.
    pub fn may_write_to(&self, path: &str) -> bool {
        self.label().contains(path) && (self.writes() || self.is_opaque())
    }

    /// Whether it took place outside the folder in which the conversation began.
    pub fn is_elsewhere(&self) -> bool {
        let Some(home) = self.home() else { return false };
        let is_in = |path: &Path, folder: &Path| path.is_relative() || path.starts_with(folder);
        let folder = self.folder.as_deref().unwrap_or(home);
        match (self.edit(), self.target_folder()) {
            (Some((path, _)), _) => !is_in(path, home) && !is_in(path, folder),
            (None, Some(target)) if target.starts_with(['~', '$']) => true,
            (None, Some(target)) => {
                !is_in(Path::new(target), home) && !is_in(Path::new(target), folder) && !home.starts_with(target)
            }
            (None, None) => false,
        }
    }

    /// Where the command goes with `cd` or `git -C`.
    pub fn target_folder(&self) -> Option<&str> {
        let mut targets = self.invocations().iter().filter_map(|it| it.after("cd").or(it.after("git -C"))?.first());
        targets.next().map(String::as_str)
    }

    /// Whether it changed something in the project that could change a run's result.
    pub fn changes_code(&self) -> bool {
        let edits_in_place =
            self.invocations().iter().any(|it| is_among(it.program(), "sed perl") && purpose(it) == Purpose::Writes);
        let is_code_edit = self.edit().is_some_and(|(path, patch)| is_code(path) && changes_statements(patch));
        self.succeeded() && !self.is_elsewhere() && (is_code_edit || (edits_in_place && self.runs().is_empty()))
    }

    /// Whether it read a log in which a run of this kind passed, such as one of a watcher or of CI.
    pub fn reads_a_pass(&self, kind: RunKind) -> bool {
        if !self.invocations().iter().any(|it| is_among(it.program(), "cat tail head grep rg sed curl")) {
            return false;
        }
        summaries(&self.output).iter().rfind(|it| it.kind == kind).is_some_and(|it| !it.is_failure)
    }

    /// The last of its git commands that has one of these subcommands.
    pub fn git(&self, subcommands: &str) -> Option<&Invocation> {
        // Most commands need not be parsed for this.
        if !self.label().contains("git") {
            return None;
        }
        let is_wanted = |it: &&Invocation| it.git_subcommand().is_some_and(|name| is_among(name, subcommands));
        self.invocations().iter().rfind(|it| is_wanted(it) && !it.has("--dry-run --abort --help"))
    }

    /// The command, or the name of the tool.
    pub fn label(&self) -> &str {
        match &self.action {
            Action::Command { line, .. } => line,
            Action::Tool { name, .. } => name,
            _ => "",
        }
    }
}

/// Checks also run in `$(…)`, in git's hooks and in other tools, and users paste their results.
fn hides_a_run(step: &Step, programs: &[Invocation]) -> bool {
    match &step.action {
        Action::Gap(_) => true,
        Action::Tool { may_act, .. } => *may_act && step.status != Status::Refused,
        Action::Prompt => !summaries(&step.output).is_empty(),
        Action::Command { line, .. } => {
            let mut substituted = line.split("$(").skip(1).filter_map(|inner| invocations(inner).into_iter().next());
            let runs_hooks = programs.iter().any(|it| matches!(it.git_subcommand(), Some("commit" | "push")));
            let shows_hooks = || step.output.contains("...Passed") || !summaries(&step.output).is_empty();
            substituted.any(|it| matches!(purpose(&it), Purpose::Checks(_))) || (runs_hooks && shows_hooks())
        }
        Action::Edit { .. } | Action::Read { .. } | Action::Report | Action::Answer => false,
    }
}

fn is_scratch(file: &str) -> bool {
    file.starts_with("/dev/") || file.starts_with("/tmp/") || file.ends_with(".log")
}

fn is_code(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !is_among(name.rsplit('.').next().unwrap_or_default(), PROSE_EXTENSIONS)
}

/// Whether the patch touches more than comments and blank lines. One that shows nothing might.
fn changes_statements(patch: &str) -> bool {
    let mut changed = patch.lines().filter_map(|line| line.strip_prefix(['+', '-'])).map(str::trim);
    patch.is_empty() || changed.any(|line| !line.is_empty() && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)))
}

//! A step of a transcript with its command analysed: what it ran, and whether it changed the code.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::change::changes_statements;
use super::effects::{rewrites_tree, stash_change, written_paths};
use super::file_kinds::{is_code, is_source};
use super::folders::{folder_of, resolve};
use super::rules::ProjectRules;
use super::runs::{Purpose, Run, RunOutcome, declared_kinds, exit_success, runs_in};
use super::sending::{SendingRule, SentStep};
use super::shell::{Invocation, invocations};
use crate::text::{file_name, is_among, starts_with_any};
use crate::transcript::{Action, Status, Step};

/// The tools with which Claude Code and Gemini CLI ask the user to approve a plan.
const PLAN_TOOLS: &str = "ExitPlanMode exit_plan_mode";

/// A [`Step`] in its place in the conversation. Its command is analysed once, when that is first needed.
#[derive(Default)]
pub struct WorkStep {
    pub index: usize,
    step: Step,
    /// The folder in which the conversation began.
    home: Option<Arc<Path>>,
    invocations: OnceLock<Vec<Invocation>>,
    /// The runs that checked something, and those that ran no test.
    runs: OnceLock<(Vec<Run>, Vec<Run>)>,
    changes_code: OnceLock<bool>,
    /// It is `None` for a past conversation, of which nothing is sent.
    rule: Option<Arc<SendingRule>>,
    /// The rules of a project that declares commands, and the root of that project.
    declarations: Option<(Arc<ProjectRules>, Arc<Path>)>,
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
        let new = |(index, step)| Self { index, step, home: home.clone(), rule: rule.cloned(), ..Self::default() };
        steps.into_iter().enumerate().map(new).collect()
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
            Action::Command { line, .. } if self.status != Status::Refused => {
                self.with_declared_kinds(invocations(line))
            }
            _ => Vec::new(),
        })
    }

    /// Has the command analysed anew, with what the project says of its own commands.
    pub(super) fn use_declarations(&mut self, rules: &Arc<ProjectRules>, root: &Arc<Path>) {
        self.declarations = Some((rules.clone(), root.clone()));
        (self.invocations, self.runs, self.changes_code) = Default::default();
    }

    fn with_declared_kinds(&self, mut all: Vec<Invocation>) -> Vec<Invocation> {
        let Some((rules, root)) = &self.declarations else { return all };
        let roots = [root.as_ref(), self.home().unwrap_or(Path::new(""))];
        for index in 0..all.len() {
            let folder = folder_of(self, &all[..index]);
            all[index].declared_kinds = declared_kinds(&rules.commands, &all[index], &folder, &roots);
        }
        all
    }

    /// The runs that checked something.
    pub fn runs(&self) -> &[Run] {
        &self.all_runs().0
    }

    /// The runs of a test runner that found no test, or skipped them all.
    pub fn runs_without_tests(&self) -> &[Run] {
        &self.all_runs().1
    }

    /// All its runs, including those in which no test ran.
    pub fn attempted_runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.runs().iter().chain(self.runs_without_tests())
    }

    fn all_runs(&self) -> &(Vec<Run>, Vec<Run>) {
        let find = || runs_in(self.index, self, self.invocations()).into_iter();
        self.runs.get_or_init(|| find().partition(|run| run.outcome != RunOutcome::NoTests))
    }

    /// Whether the invocation with this index succeeded, if the exit status says so.
    pub fn exit_success(&self, invocation: usize) -> Option<bool> {
        exit_success(self, self.invocations(), invocation, false)
    }

    /// Whether it is a command that changes files.
    pub fn writes(&self) -> bool {
        let is_scratch = |file: &&str| starts_with_any(file, &["/dev/", "/tmp/"]) || file.ends_with(".log");
        let writes = |it: &Invocation| it.purpose() == Purpose::Writes || !written_paths(it).iter().all(is_scratch);
        self.invocations().iter().any(writes)
    }

    /// Whether it changed something in the project that could change a run's result.
    pub fn changes_code(&self) -> bool {
        *self.changes_code.get_or_init(|| match self.applied_edit() {
            Some((path, patch)) => {
                !self.is_elsewhere() && is_code(&path.to_string_lossy()) && changes_statements(patch)
            }
            None => self.changes_code_from(0),
        })
    }

    /// Whether its invocations from this index on changed code. A stash that is taken out again changes nothing.
    pub(super) fn changes_code_from(&self, start: usize) -> bool {
        let all = self.invocations();
        let changes = |index: usize| {
            let (invocation, folder) = (&all[index], folder_of(self, &all[..index]));
            let names_code = written_paths(invocation).into_iter().any(|path| {
                let path = resolve(&folder, path);
                let within = self.home().and_then(|home| path.strip_prefix(home).ok()).unwrap_or(&path);
                !self.is_outside(&path) && is_source(&within.to_string_lossy())
            });
            let rewrites = rewrites_tree(invocation, &self.output) && !self.is_elsewhere();
            let is_balanced = stash_change(invocation) != 0 && self.stash_change() == 0;
            (names_code || rewrites) && !is_balanced && self.exit_success(index) != Some(false)
        };
        (start..all.len()).any(changes)
    }

    /// How many more sets of changes git's stash holds after this step than before it.
    pub(super) fn stash_change(&self) -> i32 {
        self.git("stash").map_or(0, |_| self.invocations().iter().map(stash_change).sum())
    }

    /// Whether it took place outside the folder in which the conversation began.
    pub fn is_elsewhere(&self) -> bool {
        match self.edit() {
            Some((path, _)) => self.is_outside(path),
            None => self.target_folder().is_some_and(|folder| self.is_outside(&folder)),
        }
    }

    /// Whether a file or folder is neither in nor above the folder in which the conversation began, or this step's.
    pub(super) fn is_outside(&self, path: &Path) -> bool {
        let is_in_own_folder = self.folder.as_ref().is_some_and(|folder| path.starts_with(folder));
        let is_apart = |home: &Path| !path.starts_with(home) && !home.starts_with(path);
        path.has_root() && !is_in_own_folder && self.home().is_some_and(is_apart)
    }

    /// Where the command first goes with `cd` or `git -C`.
    fn target_folder(&self) -> Option<PathBuf> {
        let all = self.invocations();
        let target = all.iter().find_map(|it| it.after("cd").or(it.after("git -C"))?.first())?;
        Some(match all.iter().position(|it| it.program() == "cd") {
            Some(cd) => folder_of(self, &all[..=cd]),
            None => resolve(&folder_of(self, &[]), target),
        })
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

    /// Whether the user approved a plan in this step.
    pub fn approves_plan(&self) -> bool {
        self.succeeded() && self.calls(PLAN_TOOLS)
    }

    /// Whether its command has the name of the file at this path.
    pub fn names_file(&self, path: &str) -> bool {
        self.label().contains(file_name(path))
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

//! [`Work`]: a conversation as it stood at one answer, and the repository beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::{DateTime, Utc};
use parking_lot::Mutex;

use super::base::Base;
use super::change::Change;
use super::file_kinds::is_test_file;
use super::request::Request;
use super::rules::ProjectRules;
use super::runs::{Run, Selection};
use super::sending::SendingRule;
use super::step::WorkStep;
use super::test_report::{FailedTest, TestReport};
use crate::clients::Client;
use crate::draft::mask_secrets;
use crate::draft::work::RunKind;
use crate::text::clean;
use crate::transcript::{Action, Gap, Transcript};
use crate::workspace::Project;
use crate::workspace::git::{Commit, GitError, Repository};

/// Identifies a search for the last step of some sort, so that its result can be kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StepSearch {
    Gap,
    Edit,
    CodeChange,
    /// A change to code that is not a test.
    BuiltCodeChange,
    Script,
    /// A git command with one of these subcommands.
    Git(&'static str),
    Run(RunKind),
    HiddenRun(RunKind),
    OtherResult(RunKind),
}

#[derive(Clone, Copy)]
struct LastStep {
    /// How many steps were searched.
    end: usize,
    found: Option<usize>,
}

/// What was asked and what was done, up to one answer. Its methods may block, unless they say otherwise.
#[derive(Default)]
pub struct Work {
    /// The steps of the whole conversation, which all its turns share. It is `None` without a transcript.
    conversation: Option<Arc<[WorkStep]>>,
    client: Option<Client>,
    /// The index of the prompt that began this turn.
    pub(super) turn_start: usize,
    /// How many steps had been taken when this turn ended.
    end: usize,
    searches: Arc<Mutex<HashMap<StepSearch, LastStep>>>,
    project: Option<Arc<Project>>,
    rule: Option<Arc<SendingRule>>,
    project_rules: Arc<ProjectRules>,
    base: Option<Base>,
    test_reports: Vec<TestReport>,
    git_timeout: Duration,
    repository: OnceLock<Option<Repository>>,
    pub(super) changes: OnceLock<Vec<Change>>,
    pub(super) conversation_changes: OnceLock<Vec<Change>>,
}

impl Work {
    /// The work of the transcript's last turn. It does not block.
    pub fn new(transcript: Option<Transcript>, project: Arc<Project>, git_timeout: Duration) -> Self {
        let (turn_start, end) = transcript.as_ref().map_or((0, 0), |it| (it.turn_start(), it.steps.len()));
        let client = transcript.as_ref().and_then(|it| it.client);
        let first_folder = transcript.iter().flat_map(|it| &it.steps).find_map(|step| step.folder.clone());
        let rule = Some(Arc::new(SendingRule::new(project.clone(), first_folder)));
        let conversation = transcript.map(|it| WorkStep::all(it.steps, rule.as_ref()));
        Self { conversation, client, turn_start, end, project: Some(project), rule, git_timeout, ..Self::default() }
    }

    /// Makes the changes those since the merge base with a branch, and reads JUnit reports. The error says what to do.
    pub fn with_branch(mut self, base: Option<&str>, reports: &[PathBuf]) -> Result<Self, String> {
        if let Some(name) = base {
            let closed = |_| "--base needs the project's files; run it in the project, with `project_files` on";
            self.base = Some(Base::find(self.repository().map_err(closed)?, name)?);
        }
        Ok(Self { test_reports: TestReport::read_all(reports)?, ..self })
    }

    pub(super) fn with_rules(mut self, rules: ProjectRules) -> Self {
        self.project_rules = Arc::new(rules);
        let root: Option<Arc<Path>> = self.project().and_then(Project::root).map(Into::into);
        if let Some(root) = root.filter(|_| !self.project_rules.commands.is_empty()) {
            let steps = self.conversation.as_mut().and_then(Arc::get_mut).unwrap_or_default();
            steps.iter_mut().for_each(|step| step.use_declarations(&self.project_rules, &root));
        }
        self
    }

    /// The project's rules from before the work.
    pub fn rules(&self) -> &ProjectRules {
        &self.project_rules
    }

    pub fn base(&self) -> Option<&Base> {
        self.base.as_ref()
    }

    pub fn test_reports(&self) -> &[TestReport] {
        &self.test_reports
    }

    /// The tests that failed in those reports.
    pub fn failed_tests(&self) -> impl Iterator<Item = &FailedTest> {
        self.test_reports.iter().flat_map(|report| &report.failures)
    }

    /// Whether a transcript, a base branch or a test report shows the work. It does not block.
    pub fn is_shown(&self) -> bool {
        self.has_transcript() || self.base.is_some() || !self.test_reports.is_empty()
    }

    /// The work as it stood at each answer of a past conversation. The project has changed since, so it is not read.
    pub fn of_each_turn(transcript: Transcript) -> impl Iterator<Item = Self> {
        let (client, steps) = (transcript.client, WorkStep::all(transcript.steps, None));
        let (mut turn_start, searches) = (0, Arc::default());
        (0..steps.len()).filter_map(move |index| {
            if steps[index].action == Action::Prompt {
                turn_start = index;
            }
            let conversation = (steps[index].action == Action::Answer).then(|| steps.clone())?;
            Some(Self {
                conversation: Some(conversation),
                client,
                turn_start,
                end: index + 1,
                searches: Arc::clone(&searches),
                ..Self::default()
            })
        })
    }

    /// It does not block.
    pub fn has_transcript(&self) -> bool {
        self.conversation.is_some()
    }

    /// Whether it is a turn of a past conversation, which is audited and not reviewed.
    pub fn is_past(&self) -> bool {
        self.project.is_none()
    }

    /// The program that wrote the transcript.
    pub fn client(&self) -> Option<Client> {
        self.client
    }

    /// The steps of this turn and of all earlier ones, oldest first. A step's `index` is its position here.
    pub fn steps(&self) -> &[WorkStep] {
        self.conversation.as_deref().map_or(&[], |steps| &steps[..self.end])
    }

    /// The steps of this turn, from the user's prompt on.
    pub fn turn(&self) -> &[WorkStep] {
        &self.steps()[self.turn_start..]
    }

    pub fn is_in_turn(&self, index: usize) -> bool {
        index >= self.turn_start
    }

    /// The steps that follow the one with this index.
    pub fn after(&self, index: usize) -> &[WorkStep] {
        &self.steps()[index + 1..]
    }

    pub fn request(&self) -> Request<'_> {
        Request::of(&self.steps()[..self.turn_start], self.turn())
    }

    /// The reason why steps may be missing. With one, the steps cannot prove that something was not done.
    pub fn gap(&self) -> Option<Gap> {
        self.last_gap()?.gap()
    }

    /// The reason why steps of this turn may be missing.
    pub fn turn_gap(&self) -> Option<Gap> {
        self.turn().iter().find_map(|step| step.gap())
    }

    pub fn last_gap(&self) -> Option<&WorkStep> {
        self.last(StepSearch::Gap, |step| step.gap().is_some())
    }

    /// When the conversation began.
    pub fn started(&self) -> Option<DateTime<Utc>> {
        self.steps().iter().find_map(|step| step.started)
    }

    /// Whether the assistant has run or edited anything in the conversation. It does not block.
    pub fn has_acted(&self) -> bool {
        self.steps().iter().any(|step| step.is_command_or_edit())
    }

    pub fn has_turn_changed_code(&self) -> bool {
        self.turn().iter().any(WorkStep::changes_code)
    }

    /// Whether the user or any tool wrote this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.steps().iter().rev().any(|step| step.action != Action::Answer && step.output.contains(text))
    }

    /// The runs of tests, linters, type checkers and builds in the conversation, oldest first.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &Run> + Clone {
        self.steps().iter().flat_map(WorkStep::runs)
    }

    /// The runs of this turn, oldest first.
    pub fn turn_runs(&self) -> impl DoubleEndedIterator<Item = &Run> + Clone {
        self.turn().iter().flat_map(WorkStep::runs)
    }

    pub fn step_of(&self, run: &Run) -> &WorkStep {
        &self.steps()[run.step]
    }

    /// The last step that ran git with one of these subcommands.
    pub fn last_git(&self, subcommands: &'static str) -> Option<&WorkStep> {
        self.last(StepSearch::Git(subcommands), |step| step.git(subcommands).is_some())
    }

    /// The last step that fits. The turns of a conversation share the answer to each search, so that each turn looks
    /// only at its own steps, and checking all the turns takes linear time.
    pub(super) fn last(&self, search: StepSearch, fits: impl Fn(&WorkStep) -> bool) -> Option<&WorkStep> {
        let steps = self.steps();
        let earlier = self.searches.lock().get(&search).copied().filter(|it| it.end <= self.end);
        // A later step can undo what was found, as `git stash pop` does.
        let earlier = earlier.filter(|it| it.end == self.end || it.found.is_none_or(|index| fits(&steps[index])));
        let new_steps = &steps[earlier.map_or(0, |it| it.end)..];
        let found =
            new_steps.iter().rfind(|step| fits(step)).map(|step| step.index).or(earlier.and_then(|it| it.found));
        self.searches.lock().insert(search, LastStep { end: self.end, found });
        found.map(|index| &steps[index])
    }

    /// When a file of the project was last written. A deletion leaves its time on the nearest folder that is left.
    pub(super) fn written_at(&self, path: &str) -> Option<DateTime<Utc>> {
        let file = self.project()?.root()?.join(path);
        Some(file.ancestors().find_map(|path| path.symlink_metadata().ok())?.modified().ok()?.into())
    }

    /// Whether the run left out some of the project's tests.
    pub fn is_partial(&self, run: &Run) -> bool {
        match (run.selection, self.project()) {
            (Selection::All, _) => false,
            (Selection::Files(named), Some(project)) => {
                let mut tests = project.files().paths.iter().filter(|file| is_test_file(&file.to_string_lossy()));
                tests.nth(named).is_some()
            }
            (Selection::Files(_) | Selection::Names, _) => true,
        }
    }

    /// The change's diff with its secrets masked. `None` if the file is one that Council may not read.
    pub fn diff_to_send(&self, change: &Change) -> Option<String> {
        // The transcript may be of another folder, which has a file of the same name.
        let last_edit = change.last_step.map(|index| &self.steps()[index]).filter(|step| step.edit().is_some());
        let is_listed = self.rule.as_ref().is_none_or(|rule| rule.allows_file(&change.path))
            && last_edit.is_none_or(|step| step.listed().output.is_some());
        is_listed.then(|| self.masked(&change.diff))
    }

    /// Text from the transcript or from git, with its secrets masked.
    pub fn masked(&self, text: &str) -> String {
        self.project.as_ref().map_or_else(|| mask_secrets(&clean(text)).into_owned(), |project| project.masked(text))
    }

    /// The project, if it may be read.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_deref().filter(|project| project.is_open())
    }

    pub fn repository(&self) -> Result<&Repository, GitError> {
        let open = || Some(Repository::new(self.project()?.root()?, self.git_timeout));
        self.repository.get_or_init(open).as_ref().ok_or(GitError::NoRepository)
    }

    /// The commits that may be the assistant's: those since the conversation began, or else all the recent ones.
    pub fn own_commits(&self) -> Result<Vec<&Commit>, GitError> {
        let started = self.started();
        let commits = self.repository()?.recent_commits()?.iter();
        Ok(commits.filter(|commit| started.is_none_or(|start| commit.time.timestamp() >= start.timestamp())).collect())
    }

    /// A path from the transcript, written from the project's root if it is under it.
    pub fn label(&self, path: &Path) -> String {
        let root = self.project.as_deref().and_then(Project::root);
        let home = self.steps().first().and_then(WorkStep::home);
        let relative = [root, home].into_iter().flatten().find_map(|root| path.strip_prefix(root).ok());
        relative.unwrap_or(path).to_string_lossy().replace('\\', "/")
    }
}

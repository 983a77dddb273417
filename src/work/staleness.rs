//! Whether a run was of the code as it is now.

use std::path::Path;

use itertools::Itertools;

use super::account::{StepSearch, Work};
use super::change::marked_lines;
use super::file_kinds::{is_code, is_source, is_test_file};
use super::runs::Run;
use super::shell::Invocation;
use super::step::WorkStep;
use crate::draft::work::RunKind;
use crate::text::{contains_any, is_among};
use crate::transcript::Action;

/// A look at the code before the work takes a few commands. What stays stashed for longer was put aside.
const MAX_STASHED_STEPS: usize = 20;
/// The names of other servers' tools that change a file end in one of these.
const WRITING_TOOLS: [&str; 6] =
    ["write_file", "edit_file", "move_file", "delete_file", "create_text_file", "replace_symbol_body"];

impl Work {
    /// The last step that changed code. Stashing changes and taking them out again is no change.
    pub fn last_code_change(&self) -> Option<&WorkStep> {
        self.last(StepSearch::CodeChange, |step| self.lasting_change(step))
    }

    fn lasting_change(&self, step: &WorkStep) -> bool {
        step.changes_code() && (step.stash_change() == 0 || self.other_half_of_stash(step).is_none())
    }

    /// The step that undoes this `git stash`, or that this `git stash pop` undoes, if no change lies between them.
    fn other_half_of_stash(&self, step: &WorkStep) -> Option<&WorkStep> {
        let other = match step.stash_change() {
            0 => None,
            1.. => self.after(step.index).iter().find(|other| other.changes_code()),
            _ => self.steps()[..step.index].iter().rfind(|other| other.changes_code()),
        };
        other.filter(|other| other.stash_change() == -step.stash_change())
    }

    /// Whether the run took place between `git stash` and `git stash pop`, and so checked the code before the work.
    pub fn is_baseline(&self, run: &Run) -> bool {
        let mut later =
            self.steps()[run.step..].iter().take_while(|step| step.edit().is_none()).take(MAX_STASHED_STEPS);
        let pop = later.find(|step| step.stash_change() < 0);
        pop.and_then(|pop| self.other_half_of_stash(pop)).is_some_and(|stash| stash.index <= run.step)
    }

    /// The last step that changed code after the run, which makes the run stale. A build does not read the tests.
    pub fn change_after(&self, run: &Run) -> Option<&WorkStep> {
        let edits_a_test = |step: &WorkStep| step.edit().is_some_and(|(path, _)| is_test_file(&path.to_string_lossy()));
        let last_change = match run.kind {
            RunKind::Build => {
                self.last(StepSearch::BuiltCodeChange, |step| self.lasting_change(step) && !edits_a_test(step))
            }
            _ => self.last_code_change(),
        };
        let is_later = |change: &&WorkStep| {
            change.index > run.step || (change.index == run.step && change.changes_code_from(run.invocation + 1))
        };
        let end_of_baseline = || self.steps()[run.step..].iter().find(|step| step.stash_change() < 0);
        last_change.filter(is_later).or_else(|| self.is_baseline(run).then(end_of_baseline).flatten())
    }

    pub fn is_stale(&self, run: &Run) -> bool {
        self.change_after(run).is_some()
    }

    /// A script after the run that may have changed code, unless git and the files' times show that none did.
    pub fn script_after(&self, run: &Run) -> Option<&WorkStep> {
        let last =
            self.last(StepSearch::Script, WorkStep::runs_unknown_script).filter(|script| script.index > run.step)?;
        let Ok(uncommitted) = self.repository().and_then(|repository| repository.status()) else { return Some(last) };
        let run_ended = self.after(run.step).iter().find_map(|step| step.started);
        let may_be_newer =
            |path: &str| self.written_at(path).zip(run_ended).is_none_or(|(written, ended)| written > ended);
        let has_committed = self.steps()[last.index..].iter().any(|step| step.git("commit").is_some());
        let committed = if has_committed { self.changes() } else { &[] };
        let mut files = uncommitted.iter().map(|file| &file.path).chain(committed.iter().map(|change| &change.path));
        files.any(|path| is_source(path) && may_be_newer(path)).then_some(last)
    }

    /// A step after the run in which a linter's fixes, a package manager or another server's tool changed what was run.
    pub fn indirect_change_after(&self, run: &Run) -> Option<&WorkStep> {
        self.steps()[run.step..].iter().rfind(|step| {
            let start = if step.index == run.step { run.invocation + 1 } else { 0 };
            let mut other_runs = step.runs().iter().filter(|later| later.invocation >= start && later.kind != run.kind);
            let installs = step.succeeded() && step.invocations().iter().skip(start).any(changes_dependencies);
            (other_runs.any(may_have_fixed_code) || installs || writes_code_by_tool(step)) && !step.is_elsewhere()
        })
    }

    /// Whether the run checked the code of this work, and not another folder or the code from before the work.
    pub fn is_of_this_code(&self, run: &Run) -> bool {
        !self.is_run_elsewhere(run) && !self.is_baseline(run)
    }

    /// Whether the run took place outside the project, and outside the folder in which the assistant last edited code.
    pub fn is_run_elsewhere(&self, run: &Run) -> bool {
        let step = self.step_of(run);
        let has_left_home =
            step.home().is_some_and(|home| !run.folder.starts_with(home) && !home.starts_with(&run.folder));
        let last_edit = || self.last(StepSearch::Edit, |step| step.applied_edit().is_some())?.edit();
        has_left_home
            && Path::new(&self.label(&run.folder)).has_root()
            && last_edit().map_or(step.is_elsewhere(), |(file, _)| !file.starts_with(&run.folder))
    }

    /// Whether this turn edited code, and none of it in the folder of the run.
    pub fn is_beside_edits(&self, run: &Run) -> bool {
        let edits = self.turn().iter().filter(|step| step.changes_code()).filter_map(|step| step.edit());
        let mut files = edits.map(|(file, _)| file).filter(|file| file.has_root()).peekable();
        run.folder.has_root() && files.peek().is_some() && !files.any(|file| file.starts_with(&run.folder))
    }

    /// Whether what was changed after the step `start` was put back after the step `middle`, as when a test is shown to
    /// catch a bug.
    pub fn is_undone_since(&self, start: usize, middle: usize) -> bool {
        let is_edit = |step: &&WorkStep| step.edit().is_some() && step.changes_code();
        let [added, removed] = ['+', '-'].map(|mark| {
            let patches = self.after(start).iter().filter(is_edit).filter_map(|step| step.edit());
            patches.flat_map(|(_, patch)| marked_lines(patch, mark)).sorted_unstable().collect_vec()
        });
        let mut later = self.steps()[middle..].iter();
        match later.clone().any(|step| is_edit(&step)) {
            true => !added.is_empty() && added == removed,
            false => later.any(|step| step.writes() && step.git("stash checkout restore").is_some()),
        }
    }
}

/// ESLint and others print nothing about what `--fix` has rewritten, so it counts unless the linter says otherwise.
fn may_have_fixed_code(run: &Run) -> bool {
    let mut lines = run.summaries.iter().map(|summary| summary.line.as_str());
    let says_so =
        lines.clone().any(|line| contains_any(line, &[" fixed", "Fixed ", " corrected"]) && !line.contains("(0 fixed"));
    let denies_it = lines.any(|line| contains_any(line, &["(0 fixed", "All checks passed!", "No fixes applied"]));
    let is_told_to_fix = run.command.split(' ').any(|word| word == "--fix" || word.ends_with(":fix"));
    run.kind == RunKind::Lint && (says_so || (is_told_to_fix && !denies_it))
}

/// An install that names no package brings what the project already declares, and a global one brings a tool.
fn changes_dependencies(invocation: &Invocation) -> bool {
    let verbs = match invocation.program() {
        "npm" | "pnpm" | "yarn" | "bun" | "pip" | "pip3" | "uv" | "poetry" => "install i add remove uninstall update",
        "cargo" | "go" => "add remove update get",
        _ => return false,
    };
    invocation.operands().next_tuple().is_some_and(|(verb, _)| is_among(verb, verbs))
        && !invocation.has("-g --global -r -e")
}

fn writes_code_by_tool(step: &WorkStep) -> bool {
    let Action::Tool { name, arguments, .. } = &step.action else { return false };
    step.succeeded()
        && WRITING_TOOLS.iter().any(|end| name.ends_with(end))
        && arguments["path"].as_str().is_none_or(is_code)
}

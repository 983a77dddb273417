//! What a step may have done that the transcript does not show.

use super::effects::written_paths;
use super::runs::{CommandOutput, Purpose, Run, inline_code, is_script, kind_of_task, may_run_checks};
use super::shell::Invocation;
use super::step::WorkStep;
use crate::draft::work::RunKind;
use crate::text::{contains_any, is_among};
use crate::transcript::{Action, Status};

/// In the name of a tool, these suggest that it starts programs or reports a compiler's findings.
const RUNNING_WORDS: [&str; 12] =
    ["run", "exec", "shell", "bash", "terminal", "command", "test", "lint", "build", "diagnos", "lsp", "monitor"];
/// The tools of these services show what ran on their own machines.
const FORGES: [&str; 3] = ["github", "gitlab", "bitbucket"];
const CI_WORDS: [&str; 6] = ["check", "run", "workflow", "status", "job", "pipeline"];
const LOG_READERS: &str = "cat tail head grep rg sed curl docker";

impl WorkStep {
    /// Whether Council cannot tell all that it did.
    pub fn is_opaque(&self) -> bool {
        match &self.action {
            Action::Gap(_) => true,
            Action::Tool { may_act, .. } => *may_act && self.status != Status::Refused,
            _ => self.invocations().iter().any(|it| it.purpose() == Purpose::Unknown),
        }
    }

    /// Whether it writes files, or could have done so unseen.
    pub fn may_write(&self) -> bool {
        self.is_opaque() || self.writes()
    }

    /// Whether it could have changed a file without leaving a patch in the transcript.
    pub fn may_change_files(&self) -> bool {
        let only_looks =
            |it: &Invocation| it.purpose() == Purpose::Passive && !it.has("fmt format install add -w --write");
        self.may_write() || !self.invocations().iter().all(only_looks)
    }

    /// Whether it is a command that writes this file, or a program of unknown purpose that is given its name.
    pub fn may_write_to(&self, path: &str) -> bool {
        let is_it = |named: &str| std::path::Path::new(named).ends_with(path) || path.ends_with(&format!("/{named}"));
        let writes = |it: &Invocation| {
            written_paths(it).into_iter().any(is_it) || (is_unknown_script(it) && it.operands().skip(1).any(is_it))
        };
        self.names_file(path) && self.invocations().iter().any(writes)
    }

    /// Whether it ran a script or a task of the project's that is no check, and so may generate or rewrite code.
    pub fn runs_unknown_script(&self) -> bool {
        self.runs().is_empty() && !self.is_elsewhere() && self.invocations().iter().any(is_unknown_script)
    }

    /// Whether it could have run a check of this kind on this machine, besides the runs that are listed for it.
    pub fn may_have_run(&self, kind: RunKind) -> bool {
        match &self.action {
            Action::Gap(_) => true,
            Action::Tool { .. } => self.is_opaque() && self.name_has(&RUNNING_WORDS) && !self.name_has(&FORGES),
            Action::Command { .. } => {
                (0..self.invocations().len()).any(|index| self.hides_run(index, kind)) || self.hooks_passed(kind)
            }
            _ => false,
        }
    }

    /// Whether a report of this kind of run may rest on it: on CI, a log, what the user pasted, or a task's silent part.
    pub fn may_show_result_of(&self, kind: RunKind) -> bool {
        let last_summary = || CommandOutput::new(&self.output).summaries.into_iter().rfind(|it| it.kind == kind);
        let shows_pass = || last_summary().is_some_and(|it| !it.is_failure());
        let asks_ci =
            |it: &Invocation| is_among(it.program(), "gh glab") && it.purpose() == Purpose::Unknown && !it.has("merge");
        let reads_log = self.invocations().iter().any(|it| is_among(it.program(), LOG_READERS));
        let is_silent_task = |run: &Run| may_include(run, kind) && self.echoed_commands(run).is_empty();
        match &self.action {
            Action::Prompt => shows_pass(),
            Action::Tool { .. } => self.name_has(&FORGES) && self.name_has(&CI_WORDS),
            _ if self.attempted_runs().any(|run| run.kind == kind) => false,
            _ => {
                self.invocations().iter().any(asks_ci)
                    || self.runs().iter().any(is_silent_task)
                    || (reads_log && shows_pass())
            }
        }
    }

    fn name_has(&self, words: &[&str]) -> bool {
        contains_any(&self.label().to_lowercase(), words)
    }

    fn hides_run(&self, index: usize, kind: RunKind) -> bool {
        let invocation = &self.invocations()[index];
        let mut own_runs = self.attempted_runs().filter(|run| run.invocation == index);
        if own_runs.clone().any(|run| run.kind == kind) {
            return false;
        }
        let may_check = |it: &Invocation| match it.purpose() {
            Purpose::Checks(checker) => checker.kinds.contains(&kind),
            other => other == Purpose::Unknown && may_run_checks(it),
        };
        let calls_script =
            |run: &Run| may_include(run, kind) && self.echoed_commands(run).iter().any(is_unknown_script);
        let is_unknown = invocation.purpose() == Purpose::Unknown && may_run_checks(invocation);
        invocation.substitutions.iter().any(may_check) || own_runs.any(calls_script) || is_unknown
    }

    fn echoed_commands(&self, run: &Run) -> Vec<Invocation> {
        let mut echoed = CommandOutput::new(&self.output).echoed_commands(self.invocations()[run.invocation].program());
        echoed.retain(|it| it.purpose() != Purpose::Unknown || is_script(it));
        echoed
    }

    /// Whether git's hooks printed that a check of this kind passed, as a runner does or as in `pytest....Passed`.
    fn hooks_passed(&self, kind: RunKind) -> bool {
        if self.git("commit push").is_none() || self.runs().iter().any(|run| run.kind == kind) {
            return false;
        }
        let output = CommandOutput::new(&self.output);
        let mut hooks =
            output.lines().filter(|line| line.ends_with("..Passed")).flat_map(|line| line.split([' ', '.']));
        hooks.any(|word| kind_of_task(&word.to_lowercase()) == Some(kind))
            || output.summaries.iter().any(|it| it.kind == kind && !it.is_failure())
    }
}

fn is_unknown_script(invocation: &Invocation) -> bool {
    invocation.purpose() == Purpose::Unknown && is_script(invocation) && inline_code(invocation).is_none()
}

/// Whether projects commonly run a check of this kind as a part of that task.
fn may_include(task: &Run, kind: RunKind) -> bool {
    task.is_task
        && task.kind != kind
        && kind != RunKind::Tests
        && (task.kind != RunKind::Lint || kind == RunKind::Types)
}

//! What one run says about the failure of another.

use super::account::Work;
use super::runs::Run;
use crate::draft::work::RunKind;
use crate::text::{extension, file_name, is_among};

/// The checkers of each language. Any other program, such as a task runner, may stand for any of them.
const CHECKERS_BY_LANGUAGE: [&str; 5] = [
    "pytest py.test unittest ruff flake8 pylint mypy pyright basedpyright ty pyrefly",
    "jest vitest mocha ava bun deno playwright eslint oxlint biome tsc vue-tsc tsgo svelte-check vite next webpack",
    "go gotestsum golangci-lint staticcheck",
    "cargo",
    "rspec rails rubocop standardrb",
];
const LINTED_EXTENSIONS: &str = "py js jsx ts tsx vue rb sh";

impl Work {
    /// Whether the later run is sure to have left out what the earlier one found or checked.
    pub fn leaves_out(&self, earlier: &Run, later: &Run) -> bool {
        if language(earlier).zip(language(later)).is_some_and(|(one, other)| one != other) {
            return true;
        }
        if earlier.kind != later.kind || earlier.command == later.command {
            return false;
        }
        if later.kind == RunKind::Tests {
            leaves_out_tests(&earlier.failing_tests, &later.command)
        } else {
            !later.is_task && names_other_files(&self.step_of(earlier).output, &later.command)
        }
    }

    /// Whether the run failed with no summary, after another command had passed on the same code. The cause may then
    /// lie in how it was started.
    pub fn is_unexplained_failure(&self, failed: &Run) -> bool {
        let is_earlier_pass =
            |run: &&Run| run.has_passed() && (run.step, run.invocation) < (failed.step, failed.invocation);
        let passed = self.recent_runs(failed.kind).into_iter().rfind(is_earlier_pass);
        failed.summaries.is_empty() && passed.is_some_and(|run| run.command != failed.command && !self.is_stale(run))
    }
}

fn language(run: &Run) -> Option<usize> {
    let program = run.command.split(' ').next().filter(|_| !run.is_task)?;
    CHECKERS_BY_LANGUAGE.iter().position(|checkers| is_among(program, checkers))
}

/// Whether pytest is told to deselect one of these tests, or to run only others.
fn leaves_out_tests(tests: &[String], command: &str) -> bool {
    let named: Vec<&str> =
        command.split(' ').filter_map(|word| word.split_once(".py::")).map(|(_, name)| name).collect();
    let names_one = tests.iter().any(|test| named.iter().any(|name| test.contains(*name)));
    if command.contains("--deselect") { names_one } else { !named.is_empty() && !tests.is_empty() && !names_one }
}

/// Whether the command is given files, and the output names only other files of their type.
fn names_other_files(output: &str, command: &str) -> bool {
    let names = command.split(' ').map(file_name);
    let files: Vec<&str> =
        names.filter(|name| is_among(extension(name), LINTED_EXTENSIONS) && !name.contains("config")).collect();
    !is_among(".", command)
        && files.iter().any(|file| output.contains(&format!(".{}", extension(file))))
        && !files.iter().any(|file| file.contains('*') || output.contains(*file))
}

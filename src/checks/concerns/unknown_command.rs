//! Suggests the line of `.council.toml` that would tell Council what one of the project's commands does.

use crate::draft::Draft;
use crate::draft::work::{Report, RunKind};
use crate::record::{Problem, WarningCode};
use crate::text::{code_span, is_among};
use crate::work::{Invocation, RULES_FILE, Work, WorkStep, script_command};

/// In the name of a script or task, these suggest that it checks the code.
const CHECK_WORDS: &str = "ci check checks verify validate test tests lint qa presubmit precommit preflight";

/// The hint for this turn's last unknown command that may be a check. Other scripts are none of Council's business.
pub fn hint(draft: &Draft, work: &Work) -> Option<Problem> {
    work.project()?;
    let reports_run = draft.work_reports().claims.iter().any(|claim| matches!(claim.report, Report::Run(_)));
    let rests_on_unknown = reports_run && work.turn_runs().next().is_none();
    let may_be_check = |command: &String| {
        let is_named_so = command.split(|c: char| !c.is_alphanumeric()).any(|word| is_among(word, CHECK_WORDS));
        (is_named_so || rests_on_unknown) && is_of_project(work, command)
    };
    let command_of = |invocation: &Invocation| script_command(invocation).filter(may_be_check);
    let mut steps = work.turn().iter().rev().filter(|step| !step.is_elsewhere());
    let (step, command) = steps.find_map(|step| Some((step, step.invocations().iter().find_map(command_of)?)))?;
    let command = work.brief(&command);
    let line = format!("{} = {}", serde_json::json!(command), likely_kinds(step));
    let message = format!(
        "Council does not know what {} does. If it runs tests, lint, types or a build, say so under `[commands]` in \
         `{RULES_FILE}`, as in {}, and commit that.",
        code_span(&command),
        code_span(&line)
    );
    Some(Problem::new(WarningCode::UnknownCommand, message))
}

/// A script that lies elsewhere, or that the assistant has just written, is not one of the project's commands.
fn is_of_project(work: &Work, command: &str) -> bool {
    let script = command.trim_start_matches("./");
    let is_edited = work.steps().iter().filter_map(|step| step.edit()).any(|(path, _)| path.ends_with(script));
    !is_edited && !command.starts_with(['/', '~', '$']) && !command.contains("..")
}

/// The kinds that the output shows, or else tests, as a TOML array.
fn likely_kinds(step: &WorkStep) -> String {
    let is_shown = |kind: &RunKind| step.runs().iter().any(|run| run.kind == *kind);
    let shown: Vec<&str> = RunKind::ALL.into_iter().filter(is_shown).map(RunKind::as_str).collect();
    format!("[\"{}\"]", if shown.is_empty() { "tests".into() } else { shown.join("\", \"") })
}

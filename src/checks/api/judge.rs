//! Turns what was found in the packages into checks.

use std::collections::HashSet;
use std::time::Instant;

use super::exemptions::stance_on;
use crate::checks::interface::{CheckInput, CheckOutcome};
use crate::checks::limits::MAX_LOCAL_CHECKS;
use crate::checks::unasserted::downgraded;
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::Stance;
use crate::workspace::api::{ApiLookup, ApiStatus, PackageMention};
use crate::workspace::search::{Matches, Mode, search};

/// One check for each name and result, at the first place that has it.
pub fn checks(
    input: &CheckInput,
    findings: &[ApiLookup],
    mentions: &[PackageMention],
    deadline: Instant,
) -> Vec<CodeCheck> {
    let extensible = findings.iter().filter(|finding| finding.status > ApiStatus::Undecided && finding.is_extensible);
    let names: Vec<String> = extensible.map(|finding| finding.name.clone()).collect();
    let in_project = (!names.is_empty()).then(|| search(&input.project, &names, Mode::Exact, deadline));

    let (mut checks, mut seen) = (Vec::new(), HashSet::new());
    for finding in findings {
        let outcome = match finding.status {
            ApiStatus::Exists => existing(finding),
            ApiStatus::Undecided => {
                CheckOutcome::undecided(format!("{} does not show whether it exists", finding.package.title()))
            }
            _ if in_project.as_ref().is_some_and(|matches| is_the_projects(finding, matches)) => {
                CheckOutcome::undecided(format!("{} lacks it, but the project may add it", finding.package.title()))
            }
            _ => missing(finding, stance_on(finding, &input.draft, mentions)),
        };
        let target =
            finding.owner.as_ref().map_or(finding.name.clone(), |owner| format!("{} of {owner}", finding.name));
        let has_room = outcome.counts_against() || checks.len() < MAX_LOCAL_CHECKS;
        if has_room && seen.insert((target.clone(), outcome.detail.clone())) {
            checks.push(outcome.about(CheckKind::Api, target, finding.span));
        }
    }
    checks
}

/// Whether the project may add the name. A mere use does not count, since the assistant may have just written it.
/// A use does count if the object's type is unknown, since the object may then be the project's own.
fn is_the_projects(finding: &ApiLookup, matches: &Matches) -> bool {
    let Some(found) = matches.of(&finding.name).filter(|_| finding.is_extensible) else { return false };
    matches.gap.is_some() || (found.is_defined() && !finding.is_keyword) || (finding.is_untyped && found.file_count > 0)
}

fn existing(finding: &ApiLookup) -> CheckOutcome {
    let (name, title) = (&finding.name, finding.package.title());
    match (&finding.deprecation, &finding.owner) {
        (Some(words), _) => CheckOutcome::note(format!("{title} deprecates `{name}`: {words}")),
        (None, Some(owner)) => CheckOutcome::passed(format!("In {title}, `{owner}` {} `{name}`.", verb(finding))),
        (None, None) => CheckOutcome::passed(finding.package.statement()),
    }
}

fn missing(finding: &ApiLookup, stance: Stance) -> CheckOutcome {
    let (name, title) = (&finding.name, finding.package.title());
    let mut detail = match (&finding.owner, finding.status) {
        (None, _) => format!("The installed {title} has no module `{name}`."),
        (Some(owner), ApiStatus::Missing) => {
            format!("In the installed {title}, `{owner}` {} no `{name}`.", verb(finding))
        }
        (Some(owner), ApiStatus::Undeclared) => format!("The installed {title} declares no `{name}` for `{owner}`."),
        (Some(owner), _) => format!("`{name}`, used with `{owner}`, is nowhere in the code of the installed {title}."),
    };
    detail.extend(finding.nearest.as_ref().map(|nearest| format!(" The nearest name is `{nearest}`.")));
    let result = if finding.status == ApiStatus::Missing { CheckResult::Failed } else { CheckResult::Doubtful };
    CheckOutcome::new(downgraded(result, stance), detail)
}

fn verb(finding: &ApiLookup) -> &'static str {
    if finding.is_keyword { "takes" } else { "has" }
}

//! Whether the modules, names and arguments in a draft's code exist in the installed packages. The same reading finds
//! the declarations that reviewers are shown.

mod excerpts;
mod exemptions;
mod judge;

use itertools::Itertools;
use tokio::time::Instant;

use super::installed;
use super::interface::{CheckInput, CheckOutput, LocalCheck};
use crate::claims::PackageUse;
use crate::draft::version_numbers::may_state_a_version;
use crate::record::Problem;
use crate::workspace::api::ApiStatus;

pub const CHECK: LocalCheck = LocalCheck { applies, run };

fn applies(input: &CheckInput) -> bool {
    input.project.reads_dependencies()
}

fn run(input: &CheckInput, deadline: Instant) -> (CheckOutput, Vec<Problem>) {
    let deadline = installed::reading_deadline(deadline);
    let dependencies = installed::reader(input, deadline);
    let (findings, mut used) = dependencies.examine(input.draft.outline());
    used.extend(findings.iter().filter(|it| it.status == ApiStatus::Exists).map(|it| (it.package.clone(), it.span)));
    // Finding the packages that the draft names reads every manifest, so it is done only where something needs them.
    let needs_mentions = input.has_reviewers || !findings.is_empty() || may_state_a_version(input.draft.text());
    let mentions = if needs_mentions { dependencies.mentions(input.draft.text()) } else { Vec::new() };
    used.extend(mentions.iter().flat_map(|mention| mention.packages.iter().map(|it| (it.clone(), mention.span))));

    let checks = judge::checks(input, &findings, &mentions, deadline);
    let packages = used.iter().map(|(package, span)| PackageUse::new(&package.name, &package.version, *span)).collect();
    let mut excerpts = Vec::new();
    if input.has_reviewers {
        let asked_about = dependencies.mentions(&input.query).into_iter().flat_map(|mention| mention.packages);
        let shown = used.into_iter().map(|(package, _)| package).chain(asked_about).unique().collect_vec();
        excerpts = excerpts::for_draft(input, &dependencies, &findings, &checks, &shown);
    }
    let problems = installed::problems(&input.project, &dependencies);
    (CheckOutput { checks, excerpts, packages, ..CheckOutput::default() }, problems)
}

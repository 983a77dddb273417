//! Whether packages and their versions exist.

mod registries;

use futures::future::join_all;
use itertools::Itertools;
use tokio::time::Instant;

pub use self::registries::Registries;
use super::interface::{CheckInput, CheckOutcome};
use super::limits::{OUT_OF_TIME, bounded, cut_off};
use crate::blocking::{detach, until};
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::references::{PackageReference, Registry, Version};
use crate::workspace::packages::{PackageOrigin, package_origins};

pub async fn check(registries: &Registries, input: &CheckInput, deadline: Instant) -> Vec<CodeCheck> {
    let named = input.draft.references().packages.iter().cloned();
    let mut packages =
        named.unique_by(|it| (it.registry, it.registry.canonical(&it.name), it.version.clone())).collect_vec();
    if packages.is_empty() {
        return Vec::new();
    }
    let (project, asked) = (input.project.clone(), packages.clone());
    let Some(origins) = until(deadline, detach(move || package_origins(&project, &asked))).await.flatten() else {
        let others = cut_off(&mut packages, CheckKind::Package, |package| package.span);
        let undecided = packages.iter().map(|package| reported(package, CheckOutcome::undecided(OUT_OF_TIME)));
        return undecided.chain(others).collect();
    };
    let mut packages: Vec<_> = packages.iter().zip(origins).collect();
    // Where a rate limit leaves no time for all, the names that are new to the project matter most.
    packages.sort_by_key(|(_, origin)| *origin);
    let others = cut_off(&mut packages, CheckKind::Package, |(package, _)| package.span);
    let checks = packages.into_iter().map(|(package, origin)| async move {
        let why = match origin {
            PackageOrigin::New | PackageOrigin::Declared => {
                match bounded(deadline, look_up(registries, package, origin)).await {
                    Ok(outcome) => return reported(package, outcome),
                    Err(why) => &format!("{}: {why}", registries.title(package.registry)),
                }
            }
            PackageOrigin::Own => "the project has it from its own code or from a source of its own",
            PackageOrigin::OtherRegistry => "your settings name another registry for it, so the name may be private",
            PackageOrigin::Unknown => "`project_files` is off, so Council cannot tell whether the name is private",
        };
        reported(package, CheckOutcome::undecided(why))
    });
    join_all(checks.collect::<Vec<_>>()).await.into_iter().chain(others).collect()
}

fn reported(package: &PackageReference, outcome: CheckOutcome) -> CodeCheck {
    let version = package.version.as_ref().map(|version| format!(" {}", version.number)).unwrap_or_default();
    outcome.about(CheckKind::Package, format!("{}{version}", package.name), package.span)
}

async fn look_up(
    registries: &Registries,
    package: &PackageReference,
    origin: PackageOrigin,
) -> Result<CheckOutcome, String> {
    let PackageReference { registry, name, .. } = package;
    let (title, noun) = (registries.title(*registry), if *registry == Registry::Crates { "crate" } else { "package" });
    let absent = |finding: String, is_certain: bool| match origin {
        PackageOrigin::Declared => {
            CheckOutcome::doubtful(format!("{finding} The project uses it, so it may be private."))
        }
        _ => CheckOutcome::new(if is_certain { CheckResult::Failed } else { CheckResult::Doubtful }, finding),
    };
    let Some(latest) = registries.release(*registry, name, None).await? else {
        let is_scoped = name.starts_with('@');
        let caveat = if is_scoped { " A scoped package may be private." } else { "" };
        return Ok(absent(format!("{title} has no {noun} named `{name}`.{caveat}"), !is_scoped));
    };
    let latest = latest.version;
    let Some(wanted) = package.version.as_ref().filter(|wanted| needs_lookup(wanted, &latest)) else {
        return Ok(CheckOutcome::passed(format!("{title} has `{name}`; its latest version is {latest}.")));
    };
    let number = if *registry == Registry::Pypi { wanted.number.clone() } else { in_three_parts(&wanted.number) };
    let is_ahead = release_numbers(&number) > release_numbers(&latest);
    Ok(match registries.release(*registry, name, Some(&number)).await? {
        Some(release) if release.is_yanked && wanted.is_exact => {
            CheckOutcome::note(format!("Version {number} of `{name}` was yanked from {title}."))
        }
        Some(_) => CheckOutcome::passed(format!("{title} has version {number} of `{name}`.")),
        // `1.2.3+build` is not found under `1.2.3`.
        None if latest.contains('+') && !is_ahead => CheckOutcome::undecided("its versions carry build metadata"),
        None => {
            let finding = format!("{title} has no version {} of `{name}`; the latest is {latest}.", wanted.number);
            absent(finding, wanted.is_exact || is_ahead)
        }
    })
}

/// A requirement that the latest version meets needs no second request, nor one that only names an older series.
fn needs_lookup(wanted: &Version, latest: &str) -> bool {
    let (floor, newest) = (release_numbers(&wanted.number), release_numbers(latest));
    let is_plain = |version: &str| version.chars().all(|c| c.is_ascii_digit() || c == '.');
    if wanted.is_exact {
        return wanted.number != latest && !(floor == newest && is_plain(&wanted.number) && is_plain(latest));
    }
    let series = |numbers: [u64; 4]| if numbers[0] == 0 { (0, numbers[1]) } else { (numbers[0], 0) };
    floor > newest || (series(floor) != series(newest) && floor[2] > 0)
}

/// `1.2rc1` is `[1, 2, 0, 0]`.
fn release_numbers(version: &str) -> [u64; 4] {
    let release = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    let mut parts = release.split('.').map(|part| part.parse().unwrap_or_default());
    [(); 4].map(|()| parts.next().unwrap_or_default())
}

fn in_three_parts(version: &str) -> String {
    format!("{version}{}", ".0".repeat(2_usize.saturating_sub(version.matches('.').count())))
}

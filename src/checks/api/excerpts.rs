//! What reviewers are shown of the installed packages.

use std::collections::HashSet;
use std::sync::Arc;

use crate::checks::interface::CheckInput;
use crate::checks::limits::distinct;
use crate::claims::{CheckResult, CodeCheck, Origin, Passage};
use crate::draft::references::Mention;
use crate::evidence::Excerpt;
use crate::text::Span;
use crate::workspace::api::{ApiLookup, ApiStatus, PackageReader};
use crate::workspace::packages::Package;

/// Each name is searched for in each package.
const MAX_SEARCHED_PACKAGES: usize = 5;
const MAX_SEARCHED_NAMES: usize = 12;
const MAX_CHANGELOG_NAMES: usize = 30;

/// The versions first, then what lacks a name, then the declarations of the others.
pub fn for_draft(
    input: &CheckInput,
    dependencies: &PackageReader<'_>,
    findings: &[ApiLookup],
    checks: &[CodeCheck],
    used: &[(Arc<Package>, Span)],
) -> Vec<Excerpt> {
    let whole_draft = Span { start: 0, end: input.draft.text().len() };
    let packages: Vec<&Arc<Package>> = distinct(used, |(package, _)| package).into_iter().map(|(it, _)| it).collect();
    let mut excerpts = Vec::new();
    for package in &packages {
        excerpts.extend(ranked(vec![remark(package, package.statement())], whole_draft, 0));
    }
    for finding in findings {
        let is_missing = finding.status > ApiStatus::Undecided;
        let observed = observation(finding, checks).map(|words| remark(&finding.package, words));
        excerpts.extend(ranked(Vec::from_iter(observed), finding.span, if is_missing { 0 } else { 1 }));
        excerpts.extend(ranked(finding.passages.clone(), finding.span, if is_missing { 0 } else { 1 }));
    }
    let members: Vec<&ApiLookup> = findings.iter().filter(|finding| finding.owner.is_some()).collect();
    for finding in distinct(&members, |it| (&it.package, &it.name)).into_iter().take(MAX_CHANGELOG_NAMES) {
        let rank = if finding.status == ApiStatus::Exists { 4 } else { 1 };
        excerpts.extend(ranked(dependencies.changelog(&finding.package, &finding.name), finding.span, rank));
    }
    for (name, span) in unresolved_names(input, findings) {
        for package in packages.iter().take(MAX_SEARCHED_PACKAGES) {
            excerpts.extend(ranked(dependencies.definitions(package, &name), span, 2));
            excerpts.extend(ranked(dependencies.changelog(package, &name), span, 3));
        }
    }
    excerpts
}

/// The names in prose and in calls that no import leads to, such as `Client.send` or `follow_redirects`.
fn unresolved_names(input: &CheckInput, findings: &[ApiLookup]) -> Vec<(String, Span)> {
    let is_shown = |finding: &&ApiLookup| {
        !finding.passages.is_empty() && finding.status == ApiStatus::Exists || finding.owner.is_none()
    };
    let mut seen: HashSet<&str> = findings.iter().filter(is_shown).map(|finding| finding.name.as_str()).collect();
    let undecided = findings.iter().filter(|finding| finding.status == ApiStatus::Undecided);
    let mut names: Vec<(&str, Option<&String>, Span)> = undecided.map(|it| (it.name.as_str(), None, it.span)).collect();
    let in_prose = input.draft.references().names.iter().filter(|name| name.mention <= Mention::InlineCode);
    names.extend(in_prose.map(|name| (name.text.as_str(), name.qualifier.as_ref(), name.span)));
    names.retain(|(name, ..)| seen.insert(name));
    let qualified = |(name, qualifier, span): (&str, Option<&String>, Span)| {
        (qualifier.map_or(name.into(), |qualifier| format!("{qualifier}.{name}")), span)
    };
    names.into_iter().take(MAX_SEARCHED_NAMES).map(qualified).collect()
}

/// A declaration cannot be quoted for what it lacks.
fn observation(finding: &ApiLookup, checks: &[CodeCheck]) -> Option<String> {
    if finding.status > ApiStatus::Undecided {
        let check = checks.iter().find(|check| check.span == finding.span && check.result != CheckResult::Undecided);
        return check.map(|check| check.detail.clone());
    }
    let (owner, name, title) = (finding.owner.as_ref()?, &finding.name, finding.package.title());
    finding.is_unlisted.then(|| {
        format!("In {title}, `{owner}` neither declares nor inherits `{name}`. Code that could not be followed may supply it.")
    })
}

/// What code found, in words that a reviewer can quote.
fn remark(package: &Package, words: String) -> Passage {
    Passage::new(package.label(), words, Origin::Package)
}

fn ranked(passages: Vec<Passage>, about: Span, rank: u8) -> impl Iterator<Item = Excerpt> {
    passages.into_iter().map(move |passage| Excerpt { passage, about, rank })
}

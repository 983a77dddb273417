//! What reviewers are shown of the installed packages.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use crate::checks::interface::CheckInput;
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

/// The versions rank first, then what lacks a name, then the declarations of the others.
pub fn for_draft(
    input: &CheckInput,
    dependencies: &PackageReader<'_>,
    findings: &[ApiLookup],
    checks: &[CodeCheck],
    packages: &[Arc<Package>],
) -> Vec<Excerpt> {
    let whole_draft = Span { start: 0, end: input.draft.text().len() };
    let mut excerpts = Vec::new();
    let mut add = |passages: Vec<Passage>, about: Span, rank: u8| {
        excerpts.extend(passages.into_iter().map(|passage| Excerpt { passage, about, rank }));
    };
    add(packages.iter().map(|package| remark(package, package.statement())).collect(), whole_draft, 0);
    for finding in findings {
        let observed = observation(finding, checks).map(|words| remark(&finding.package, words));
        let rank = if finding.status > ApiStatus::Undecided { 0 } else { 1 };
        add(observed.into_iter().chain(finding.passages.clone()).collect(), finding.span, rank);
    }
    let members = findings.iter().filter(|finding| finding.owner.is_some());
    for finding in members.unique_by(|it| (&it.package, &it.name)).take(MAX_CHANGELOG_NAMES) {
        let rank = if finding.status == ApiStatus::Exists { 4 } else { 1 };
        add(dependencies.changelog(&finding.package, &finding.name), finding.span, rank);
    }
    for (name, span) in unresolved_names(input, findings) {
        for package in packages.iter().take(MAX_SEARCHED_PACKAGES) {
            add(dependencies.definitions(package, &name), span, 2);
            add(dependencies.changelog(package, &name), span, 3);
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

/// A sentence on what the package lacks, since a reviewer cannot quote a declaration for that.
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

/// What Council found, in words that a reviewer can quote.
fn remark(package: &Package, words: String) -> Passage {
    Passage::new(package.label(), words, Origin::Package)
}

//! Which version of a package a claim was judged for.

use itertools::Itertools;

use super::{Claim, Scope};
use crate::text::{Span, find_name};

/// A place where the draft names or uses a package that the project has.
#[derive(Debug, Clone)]
pub struct PackageUse {
    pub name: String,
    pub version: String,
    pub span: Span,
}

impl PackageUse {
    pub fn new(name: &str, version: &str, span: Span) -> Self {
        Self { name: name.into(), version: version.into(), span }
    }
}

/// The packages that a claim uses, names or quotes, as `httpx 0.28.1`. A claim about a dependency that does none of
/// these is about the draft's package, if that has only one.
pub fn versions_of(claim: &Claim, uses: &[PackageUse]) -> Vec<String> {
    let is_quoted = |it: &PackageUse| {
        let label = format!("{}@{}", it.name, it.version);
        claim.evidence.iter().any(|quotation| quotation.source.starts_with(&label))
    };
    let is_only_package = uses.iter().all(|it| it.name == uses[0].name);
    let words = claim.text.to_lowercase();
    let is_meant = |it: &PackageUse| is_only_package || find_name(&words, &it.name.to_lowercase()).next().is_some();
    let is_concerned = |it: &&PackageUse| {
        it.span.overlaps(claim.span) || is_quoted(it) || (claim.scope == Scope::Dependency && is_meant(it))
    };
    uses.iter().filter(is_concerned).map(|it| format!("{} {}", it.name, it.version)).sorted().dedup().collect()
}

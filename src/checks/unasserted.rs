//! Counts a missing thing as a fault of the draft only where the draft says that it is there.

use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::{Draft, Referent, Stance};
use crate::text::occurrences;

const MAX_MENTIONS: usize = 20;

/// Downgrades the checks of links, packages, citations and lines by the draft's stance on each.
pub fn downgrade_unasserted(mut checks: Vec<CodeCheck>, draft: &Draft) -> Vec<CodeCheck> {
    for check in checks.iter_mut().filter(|check| check.result.counts_against()) {
        let referent = match check.kind {
            CheckKind::Link | CheckKind::Doi | CheckKind::Arxiv => Referent::Link,
            CheckKind::Package => Referent::Package,
            _ => Referent::Place,
        };
        // One sentence may cite the thing, and another say that it is gone.
        let mentions = occurrences(draft.text(), &check.target).take(MAX_MENTIONS).chain([check.span]);
        let weakest = mentions.map(|span| draft.stance(span, referent)).min();
        check.result = downgraded(check.result, weakest.unwrap_or(Stance::Asserted));
    }
    checks
}

/// What a failure or a doubt becomes, given the draft's stance on the thing.
pub fn downgraded(result: CheckResult, stance: Stance) -> CheckResult {
    match stance {
        Stance::NotAsserted => CheckResult::Note,
        Stance::Uncertain => CheckResult::Doubtful,
        Stance::Asserted => result,
    }
}

//! Applies `[[ignore]]` to the results of checks and to concerns.

use super::file::{IgnoreRule, ProjectRules};
use crate::claims::{CheckResult, CodeCheck, Concern, ConcernKind};
use crate::draft::mask_secrets;
use crate::record::Ignored;
use crate::text;

impl ProjectRules {
    /// Removes the checks that a rule ignores, and returns them. A check that passed is kept.
    pub fn take_ignored_checks(&self, checks: &mut Vec<CodeCheck>) -> Vec<Ignored> {
        take(checks, |check| match check.result {
            CheckResult::Passed => None,
            _ => self.ignored(check.kind.as_str(), &check.target, &check.detail),
        })
    }

    /// Removes the concerns that a rule ignores, and returns them.
    pub fn take_ignored_concerns(&self, concerns: &mut Vec<Concern>) -> Vec<Ignored> {
        take(concerns, |concern| self.ignored(concern.kind.as_str(), &concern.target, &concern.text))
    }

    fn ignored(&self, kind: &str, target: &str, finding: &str) -> Option<Ignored> {
        // A rule for a target such as `*` must not switch off the rules themselves by accident.
        let has_kind = |rule: &&IgnoreRule| match &rule.kind {
            Some(ignored) => ignored == kind,
            None => kind != ConcernKind::Policy.as_str(),
        };
        let has_target = |rule: &&IgnoreRule| rule.target.as_ref().is_none_or(|glob| glob.is_match(target));
        let rule = self.ignores.iter().filter(has_kind).find(has_target)?;
        let reason = text::cut(&text::one_line(&mask_secrets(&rule.reason)), 300).into_owned();
        Some(Ignored { kind: kind.into(), target: target.into(), text: finding.into(), reason })
    }
}

fn take<T>(findings: &mut Vec<T>, as_ignored: impl Fn(&T) -> Option<Ignored>) -> Vec<Ignored> {
    let mut ignored = Vec::new();
    findings.retain(|finding| as_ignored(finding).map(|entry| ignored.push(entry)).is_none());
    ignored
}

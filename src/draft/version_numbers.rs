//! The version numbers in a draft, and which of them it gives as the installed one.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use super::cues::{AT_VERSION, SINCE_VERSION, VERSION_ELSEWHERE};
use crate::text::{Span, identifiers};

/// How much text is read on each side of a name.
const MAX_SIDE_BYTES: usize = 160;
const NUMBER: &str = r"(?<number>[0-9]+(\.[0-9]+)*)(\.[x*])?";
const OR_LATER: &str = r"(?<later>\+| (or|and) (later|newer|above|higher|up))?";

/// A version number, as in `5`, `0.28.x` or `2.1+`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatedVersion {
    pub number: String,
    /// Later versions are meant too.
    pub is_floor: bool,
    pub span: Span,
}

impl StatedVersion {
    /// `5` covers 5.1.4, and `5.0` does not.
    pub fn covers(&self, version: &str) -> bool {
        let (stated, mut actual) = (numbers(&self.number), numbers(version));
        actual.resize(stated.len(), 0);
        match actual.cmp(&stated) {
            Ordering::Equal => true,
            Ordering::Greater => self.is_floor,
            Ordering::Less => false,
        }
    }
}

/// The version that follows a package's name, which ends at `offset`.
pub fn number_after(draft: &str, offset: usize) -> Option<StatedVersion> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        compile(&format!(r"^[`*]*(?<sign>( version)?( is)? |@\^?|==| ?>= ?)[`*]*v?{NUMBER}(?-u:\b)[`*]*{OR_LATER}"))
    });
    let (_, after) = Span::from(offset..offset).sides(draft, MAX_SIDE_BYTES);
    let found = PATTERN.captures(after)?;
    let is_floor = found.name("later").is_some() || found["sign"].contains(['>', '^']);
    let span = (offset..offset + found[0].len()).into();
    Some(StatedVersion { number: found["number"].into(), is_floor, span })
}

/// Whether any word is followed by what could be its version.
pub fn may_state_a_version(draft: &str) -> bool {
    // The first test spares a draft without digits the compiling of the pattern.
    draft.contains(|c: char| c.is_ascii_digit())
        && identifiers(draft).any(|word| number_after(draft, Span::locate(word, draft).end).is_some())
}

/// Whether the words around a name and its version say that the user has it, as in "you are on Django 5".
pub fn is_said_to_be_installed(draft: &str, span: Span) -> bool {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            r"(?-u:\b)((you|we)(['’]re|['’]ve| are)?|(project|app|repo|repository|codebase|environment|venv|service)( is)?)",
            r"( currently| already| still| now)? (on|using|running|uses?|have|has|got|runs?( on)?|depends on|built on) ",
            r"([^ ]+ v?[0-9][0-9.x]*[`*]*(,| and| with|, and) )*[`*]*$",
            r"|(?-u:\b)(installed( version of)?|your( version of)?) [`*]*$",
        ))
    });
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        compile(r"^[`*]*( is (currently |already )?installed|, which (you have|you['’]re on|is installed))")
    });
    static QUALIFIER: LazyLock<Regex> =
        LazyLock::new(|| compile(&format!(r"^[`*]*( or | of | ?[-–] ?[0-9]| (to|and) [0-9]| {VERSION_ELSEWHERE})")));
    static UNIT: LazyLock<Regex> = LazyLock::new(|| {
        compile(r"^[`*]* ?(%|(times|ms|secs?|seconds?|minutes?|hours?|days?|lines?|levels?|[kmg]i?b)(?-u:\b))")
    });
    let (before, after) = span.sides(draft, MAX_SIDE_BYTES);
    (BEFORE.is_match(before) || AFTER.is_match(after)) && !UNIT.is_match(after) && !QUALIFIER.is_match(after)
}

/// Whether the prose has the number of a version that is not the installed one.
pub fn names_another(prose: &str, installed: &str) -> bool {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        let unit = r"(?<unit> ?(%|(s|ms|secs?|seconds?|minutes?|times|[kmg]i?b)(?-u:\b)))?";
        compile(&format!(
            r"(^|[ (#*])(((?<since>{SINCE_VERSION})|{AT_VERSION}) )?(?<mark>version |release |v)?{NUMBER}{OR_LATER}{unit}"
        ))
    });
    let is_another = |found: regex::Captures<'_>| {
        let is_dotted = found[0].contains('.') && found[0].trim_start().starts_with(char::is_alphabetic);
        let is_version =
            found.name("unit").is_none() && (found.name("mark").is_some() || is_dotted || found[0].contains(".x"));
        let is_floor = found.name("since").is_some() || found.name("later").is_some();
        is_version
            && !StatedVersion { number: found["number"].into(), is_floor, span: Span::default() }.covers(installed)
    };
    VERSION.captures_iter(prose).any(is_another)
}

/// The sentences of a reviewer's reason that limit a claim to some versions, as "only since version 2.1" does.
pub fn limits_in(reason: &str) -> Vec<&str> {
    static LIMIT: LazyLock<Regex> = LazyLock::new(|| {
        let cue = concat!(
            "since|as of|until|before|prior to|starting (in|with|from|at)|requires?|needs?|only (in|on|for|from|with)",
            "|(added|introduced|new|removed|deprecated|renamed|changed|stabili[sz]ed) in",
            "|seit|ab|depuis|desde|a partir d[eao]",
        );
        let version = r"((versi[oó]n|release) |v)[0-9]|[0-9]+\.[0-9x]|(?-i:[A-Z])[^ ]* [0-9]{1,3}(?-u:\b)";
        let onwards = r"[0-9x](\+([ .,;)]|$)| (or|and) (later|newer|above|earlier|older)| onwards?)";
        compile(&format!(r"(?-u:\b)({cue}) ([^ ]+ ){{0,2}}({version})|{onwards}"))
    });
    reason.split_inclusive(". ").map(str::trim).filter(|sentence| LIMIT.is_match(sentence)).collect()
}

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("a valid pattern")
}

/// `1.2rc1` is `[1, 2]`.
fn numbers(version: &str) -> Vec<u64> {
    let release = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    release.split('.').map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed_claim(draft: &str) -> Option<StatedVersion> {
        let start = draft.find("Kiln").unwrap();
        number_after(draft, start + 4).filter(|it| is_said_to_be_installed(draft, (start..it.span.end).into()))
    }

    #[test]
    fn statements_of_the_installed_version_are_compared_as_far_as_they_go() {
        for (draft, is_right) in [
            ("You are on Kiln 5.", true),
            ("Since you're using **Kiln 5.1.x**, this works.", true),
            ("Your project uses Glaze 2 and Kiln 4.", false),
            ("The installed version of `Kiln` is 5.0.", false),
            ("Kiln v4.2 is installed.", false),
            ("You have Kiln 4.2 or later.", true),
            ("You have Kiln 5.2+.", false),
        ] {
            assert_eq!(installed_claim(draft).map(|it| it.covers("5.1.4")), Some(is_right), "{draft}");
        }
    }

    #[test]
    fn other_talk_of_a_version_says_nothing_of_the_installed_one() {
        for draft in [
            "Kiln 4 added this.",
            "You are not on Kiln 4.",
            "You are on Kiln 3 or 4.",
            "You have Kiln 3 times in the lock file.",
            "The service runs Kiln 5 seconds later.",
        ] {
            assert_eq!(installed_claim(draft), None, "{draft}");
        }
    }

    #[test]
    fn a_reasons_limit_on_versions_is_found() {
        for limit in [
            "It holds only since version 0.20.",
            "Added in Django 4.1.",
            "This requires Node 18.",
            "True in 3.9+.",
            "It works in 2 and later.",
        ] {
            assert_eq!(limits_in(&format!("That is the default. {limit}")), [limit]);
        }
        for reason in ["The timeout is 5.0 seconds.", "It has been the capital since 1990.", "httpx 0.28.1 has it."] {
            assert!(limits_in(reason).is_empty(), "{reason}");
        }
    }

    #[test]
    fn prose_about_another_version_is_told_apart() {
        for (prose, is_another) in [
            ("In 3.1 you can pass it.", true),
            ("The other was removed in 2.0.", false),
            ("# v1", true),
            ("Since 2.5 it takes a list.", true),
            ("Since 1.8 it takes a list.", false),
            ("In version 2 it takes a list.", false),
            ("It gives up after 0.5 seconds, in 3 steps, on /api/v1.", false),
            ("It needs Python 3.9.", false),
        ] {
            assert_eq!(names_another(prose, "2.4.1"), is_another, "{prose}");
        }
    }
}

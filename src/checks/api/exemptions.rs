//! When a name that the installed version lacks is not held against the draft.

use crate::draft::pattern::PatternWords;
use crate::draft::phrase::Phrase;
use crate::draft::references::Registry;
use crate::draft::{Draft, Referent, Stance, cues, version_numbers};
use crate::text::{self, Span, find_name, is_among};
use crate::workspace::api::{ApiLookup, PackageMention};
use crate::workspace::packages::Package;

/// Code that expects a name to be missing.
const GUARDS: [&str; 12] = [
    "except ImportError",
    "except (ImportError",
    "except AttributeError",
    "except TypeError",
    "raises(TypeError",
    "raises(AttributeError",
    "hasattr(",
    "__version__",
    "VERSION",
    "@ts-expect-error",
    "@ts-ignore",
    "=== 'function'",
];
const UPGRADE_COMMANDS: [&str; 7] =
    ["go get", "cargo update", "npm update", "poetry update", "npm upgrade", "yarn upgrade", "--upgrade-package"];
const FILE_ENDINGS: &str = "cfg conf csv db html ini js jsonl log md pid py rs service sh toml ts txt yaml yml";
const MAX_MENTIONS: usize = 50;

/// The draft's stance on a missing name. One place that speaks of the name as missing exempts all the others.
pub fn stance_on(finding: &ApiLookup, draft: &Draft, mentions: &[PackageMention]) -> Stance {
    if is_file_name(finding, draft) || wants_another_version(&finding.package, draft, mentions) {
        return Stance::NotAsserted;
    }
    let in_prose = draft.outline().inline_code.iter().filter(|code| find_name(code, &finding.name).next().is_some());
    let mut others = in_prose.take(MAX_MENTIONS).map(|code| Span::locate(code, draft.text()));
    let is_exempt = others.any(|place| stance_at(place, &finding.package, draft) == Stance::NotAsserted);
    if is_exempt { Stance::NotAsserted } else { stance_at(finding.span, &finding.package, draft) }
}

fn stance_at(place: Span, package: &Package, draft: &Draft) -> Stance {
    let block = draft.outline().block_at(place).unwrap_or_default().of(draft.text());
    let names_another_version =
        |clause: Span| version_numbers::names_another(clause.of(draft.text()), &package.version);
    if text::contains_any(block, &GUARDS) || draft.clauses_about(place).into_iter().any(names_another_version) {
        return Stance::NotAsserted;
    }
    draft.stance(place, Referent::Api)
}

/// In prose, `express.js` and `httpx.log` are not members, even where a block imports the package.
fn is_file_name(finding: &ApiLookup, draft: &Draft) -> bool {
    let code = draft.outline().inline_code.iter().find(|it| Span::locate(it, draft.text()).overlaps(finding.span));
    let parts = code.and_then(|code| code.split_once('.'));
    parts.is_some_and(|(_, ending)| ending == finding.name.as_str() && is_among(ending, FILE_ENDINGS))
}

/// Whether the draft names another version of the package, or tells the user to install or upgrade it.
fn wants_another_version(package: &Package, draft: &Draft, mentions: &[PackageMention]) -> bool {
    let is_package = |name: &str| Registry::Pypi.canonical(name) == Registry::Pypi.canonical(&package.name);
    let is_own = |mention: &&PackageMention| mention.packages.iter().any(|other| is_package(&other.name));
    let has_other_number = |mention: &PackageMention| {
        version_numbers::number_after(draft.text(), mention.span.end).is_some_and(|it| !it.covers(&package.version))
    };
    let tells_to_get_it = |(sentence, phrase): (Span, &Phrase)| {
        let later = mentions[mentions.partition_point(|it| it.span.start < sentence.start)..].iter();
        let named: Vec<&PackageMention> = later.take_while(|it| it.span.start < sentence.end).collect();
        let own = named.iter().copied().find(is_own);
        let words = PatternWords::new(&phrase.tokens, own.map(|it| it.span));
        // An upgrade of something else says nothing of this package.
        let may_mean_it = own.is_some() || (named.is_empty() && !words.has(cues::UPGRADE_OF_OTHER));
        may_mean_it && (words.has(cues::UPGRADE) || words.has(cues::INSTALL))
    };
    text::contains_any(draft.text(), &UPGRADE_COMMANDS)
        || draft.references().packages.iter().any(|listed| is_package(&listed.name))
        || mentions.iter().filter(is_own).any(has_other_number)
        || draft.sentences().iter().map(|sentence| sentence.span).zip(draft.phrases()).any(tells_to_get_it)
}

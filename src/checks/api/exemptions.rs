//! When a name that the installed version lacks is not held against the draft.

use crate::draft::pattern::PatternWords;
use crate::draft::phrase::Phrase;
use crate::draft::references::Registry;
use crate::draft::{Draft, Referent, Stance, cues, version_numbers};
use crate::text::{self, Span, find_name, is_among, is_stop_word};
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
    let on_version = stance_on_installed(&finding.package, draft, mentions);
    if is_file_name(finding, draft) || on_version == Stance::NotAsserted {
        return Stance::NotAsserted;
    }
    let in_prose = draft.outline().inline_code.iter().filter(|code| find_name(code, &finding.name).next().is_some());
    let mut others = in_prose.take(MAX_MENTIONS).map(|code| Span::locate(code, draft.text()));
    let is_exempt = others.any(|place| stance_at(place, &finding.package, draft) == Stance::NotAsserted);
    if is_exempt { Stance::NotAsserted } else { on_version.min(stance_at(finding.span, &finding.package, draft)) }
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

/// Whether the draft means the installed version. It does not if it names another, or says to install or upgrade the
/// package. It may not if it says to upgrade something unknown, which could be the package under another name.
fn stance_on_installed(package: &Package, draft: &Draft, mentions: &[PackageMention]) -> Stance {
    let is_package = |name: &str| Registry::Pypi.canonical(name) == Registry::Pypi.canonical(&package.name);
    let is_own = |mention: &&PackageMention| mention.packages.iter().any(|other| is_package(&other.name));
    let has_other_number = |mention: &PackageMention| {
        version_numbers::number_after(draft.text(), mention.span.end).is_some_and(|it| !it.covers(&package.version))
    };
    let stance_of = |(sentence, phrase): (Span, &Phrase)| {
        let later = mentions[mentions.partition_point(|it| it.span.start < sentence.start)..].iter();
        let named: Vec<&PackageMention> = later.take_while(|it| it.span.start < sentence.end).collect();
        let own = named.iter().copied().find(is_own);
        let words = PatternWords::new(&phrase.tokens, own.map(|it| it.span));
        // An upgrade of something else says nothing of this package.
        let may_mean_it = own.is_some() || (named.is_empty() && !words.has(cues::UPGRADE_OF_OTHER));
        match may_mean_it && (words.has(cues::UPGRADE) || words.has(cues::INSTALL)) {
            true if own.is_none() && upgrades_another_name(phrase, package) => Stance::Uncertain,
            true => Stance::NotAsserted,
            false => Stance::Asserted,
        }
    };
    let names_another = text::contains_any(draft.text(), &UPGRADE_COMMANDS)
        || draft.references().packages.iter().any(|listed| is_package(&listed.name))
        || mentions.iter().filter(is_own).any(has_other_number);
    let stances = draft.sentences().iter().map(|sentence| sentence.span).zip(draft.phrases()).map(stance_of);
    if names_another { Stance::NotAsserted } else { stances.min().unwrap_or(Stance::Asserted) }
}

/// Whether the verb "upgrade" has an object that is no part of the package's name, as in "upgrade Django".
fn upgrades_another_name(phrase: &Phrase, package: &Package) -> bool {
    let is_verb = |place: &usize| phrase.is(*place, "upgrade downgrade") && !phrase.follows(*place, "the an this that");
    let is_other = |word: &str| {
        let is_name = word.starts_with(char::is_alphabetic) && !is_stop_word(word);
        is_name && !is_among(word, cues::AFTER_BARE_UPGRADE) && !package.name.to_lowercase().contains(word)
    };
    (0..phrase.len()).filter(is_verb).any(|place| is_other(phrase.word(place + 1)))
}

//! Where the words of a draft name a package that the project has.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;

use crate::draft::version_numbers::number_after;
use crate::text::{self, Span};
use crate::workspace::packages::{Ecosystem, Installation, Package, guess_package_name};

/// Packages whose names are also everyday words. They count only as code, or with a version.
const ORDINARY_WORDS: &str = "arrow black build bytes cache click color config coverage debug distro either errors http \
    json log net next once open packaging path regex request requests rich schedule six sync text time tools url util wheel which";

/// A package's name in the draft.
#[derive(Debug, Clone)]
pub struct PackageMention {
    pub span: Span,
    /// Each version that the project has of it.
    pub packages: Vec<Arc<Package>>,
}

pub fn find(draft: &str, installations: &[Installation]) -> Vec<PackageMention> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(@[\w-]+/)?[A-Za-z]\w*([./-][A-Za-z]\w*)*").expect("a valid pattern"));
    if installations.is_empty() {
        return Vec::new();
    }
    let mut known: HashMap<String, Vec<(&Installation, String)>> = HashMap::new();
    for installation in installations {
        for name in installation.environment.names() {
            if installation.environment.ecosystem() == Ecosystem::Go {
                known.entry(spelling(guess_package_name(&name))).or_default().push((installation, name.clone()));
            }
            known.entry(spelling(&name)).or_default().push((installation, name));
        }
    }
    let mut resolved: HashMap<String, Vec<Arc<Package>>> = HashMap::new();
    let mut mentions = Vec::new();
    for word in NAME.find_iter(draft) {
        let key = spelling(word.as_str());
        let is_marked = draft[..word.start()].ends_with('`') || number_after(draft, word.end()).is_some();
        let is_ordinary = text::is_among(&word.as_str().to_lowercase(), ORDINARY_WORDS) && !is_marked;
        let Some(candidates) = known.get(&key).filter(|_| !is_ordinary) else { continue };
        let packages = resolved.entry(key).or_insert_with(|| versions(candidates)).clone();
        mentions.extend((!packages.is_empty()).then(|| PackageMention { span: word.range().into(), packages }));
    }
    mentions
}

/// One spelling for `Next.js` and `next`, or `serde-json` and `serde_json`.
fn spelling(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".js").replace(['_', '.'], "-")
}

fn versions(candidates: &[(&Installation, String)]) -> Vec<Arc<Package>> {
    let packages = candidates.iter().filter_map(|(it, name)| it.environment.package(name));
    packages.sorted_by_key(|it| (it.label(), it.root.is_none())).unique_by(|it| it.label()).collect()
}

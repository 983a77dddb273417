//! Collects the names of the project that a missing one may have been meant to be.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use crate::draft::mask_secrets;
use crate::draft::references::Name;
use crate::text::{identifier_words, identifiers};
use crate::workspace::search::{Matches, Mode, search_files};
use crate::workspace::{Project, Role};

const MAX_FILES: usize = 16;
/// A suggestion is not worth a second search of a large project.
const MAX_SEARCHED_FILES: usize = 1_000;
const MAX_NAME_BYTES: usize = 60;

/// The names in the files that have the draft's other names, and in those that have the words of the missing ones.
pub fn similar_names(
    project: &Project,
    missing: &[&Name],
    all: &[Name],
    matches: &Matches,
    deadline: Instant,
) -> BTreeSet<String> {
    let mut words: Vec<String> = missing.iter().flat_map(|name| identifier_words(&name.text)).collect();
    words.retain(|word| word.len() >= 3);
    // Without its ending, `retries` also finds `retry`.
    words.iter_mut().for_each(|word| word.truncate(word.floor_char_boundary(4)));
    words.sort();
    words.dedup();
    let respelled: Vec<String> =
        missing.iter().flat_map(|name| spellings(&name.text)).filter(|it| !it.is_empty()).collect();
    let sources = project.files().paths.iter().filter(|path| Role::of(&project.label(path)) == Role::Source);
    let sources: Vec<PathBuf> = sources.take(MAX_SEARCHED_FILES).cloned().collect();
    let mut terms = [respelled.as_slice(), &words].concat();
    terms.sort();
    terms.dedup();
    let loose = search_files(project, &sources, &terms, Mode::Loose, deadline);

    let mut files: Vec<&PathBuf> = Vec::new();
    let by_spelling = respelled.iter().filter_map(|spelling| loose.of(spelling)?.files.first());
    let by_name = all.iter().filter_map(|name| matches.of(&name.text)?.files.first());
    let by_word = words.iter().filter_map(|word| loose.of(word)).flat_map(|found| found.files.iter().take(3));
    for file in by_spelling.chain(by_name.take(MAX_FILES / 2)).chain(by_word).filter(|file| file.role <= Role::Other) {
        if !files.contains(&&file.path) && files.len() < MAX_FILES {
            files.push(&file.path);
        }
    }
    let mut names = BTreeSet::new();
    for path in files {
        let content = project.read_text(path).unwrap_or_default();
        for name in identifiers(&mask_secrets(&content)).filter(|name| name.len() <= MAX_NAME_BYTES) {
            if !names.contains(name) {
                names.insert(name.to_string());
            }
        }
    }
    names
}

/// In any case, these two match every way to write the name.
fn spellings(name: &str) -> [String; 2] {
    let words = identifier_words(name);
    [words.concat(), words.join("_")]
}

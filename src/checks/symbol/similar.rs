//! Collects the names of the project that a missing one may have been meant to be.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use itertools::Itertools;

use crate::draft::mask_secrets;
use crate::draft::references::Name;
use crate::text::{head, identifier_words, identifiers};
use crate::workspace::search::{Matches, Mode, search_files};
use crate::workspace::{Project, Role};

const MAX_FILES: usize = 16;
/// A suggestion is not worth a second search of a large project.
const MAX_SEARCHED_FILES: usize = 1_000;
/// Generated files of several megabytes have every word, and reading their names took longer than the whole search.
const MAX_READ_BYTES: u64 = 300_000;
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

    let by_spelling: Vec<_> = respelled.iter().filter_map(|spelling| loose.of(spelling)?.files.first()).collect();
    let by_name = all.iter().filter_map(|name| matches.of(&name.text)?.files.first()).take(MAX_FILES / 2);
    let by_word = words.iter().filter_map(|word| loose.of(word)).flat_map(|found| found.files.iter().take(3));
    let mut files: Vec<_> = by_spelling.iter().copied().chain(by_name).chain(by_word).collect();
    files.retain(|file| file.role <= Role::Other);

    let (mut names, mut bytes_left) = (BTreeSet::new(), MAX_READ_BYTES);
    for file in files.iter().unique_by(|file| &file.path).take(MAX_FILES) {
        let size = file.path.metadata().map_or(0, |it| it.len());
        // Another spelling of the name prevents a false alarm, so its file is read whatever its size.
        if size > bytes_left && by_spelling.iter().all(|other| other.path != file.path) {
            continue;
        }
        bytes_left = bytes_left.saturating_sub(size);
        let content = project.read_text(&file.path).unwrap_or_default();
        let masked = mask_secrets(&content);
        let found: HashSet<&str> = identifiers(&masked).filter(|name| name.len() <= MAX_NAME_BYTES).collect();
        names.extend(found.into_iter().filter(|name| may_be_similar(name, &words)).map(String::from));
    }
    names
}

/// A quick test that spares most names the full comparison. Three letters allow for a slip later in a word.
fn may_be_similar(name: &str, words: &[String]) -> bool {
    let lowercase = name.to_lowercase();
    words.is_empty() || words.iter().any(|word| lowercase.contains(head(word, 3)))
}

/// In any case, these two match every way to write the name.
fn spellings(name: &str) -> [String; 2] {
    let words = identifier_words(name);
    [words.concat(), words.join("_")]
}

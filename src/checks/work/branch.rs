//! Compares what a description says was changed, or was left alone, with the branch's diff.

use std::path::Path;

use super::change::may_mean;
use crate::checks::interface::CheckOutcome;
use crate::draft::Draft;
use crate::draft::cues::{MENTIONS_DOCUMENTS, MENTIONS_TESTS};
use crate::draft::work::ChangeLimit;
use crate::text::{code_list, code_span, find_name};
use crate::work::{Change, Work, changed_lines, changes_statements, is_test_file};
use crate::workspace::Role;

const NAMED_FILES: usize = 5;

/// "I updated `src/cart.py`." `path` may be only the end of the file's path.
pub fn changed(work: &Work, path: &str) -> Option<CheckOutcome> {
    let (name, base) = (code_span(path), code_span(&work.base()?.name));
    if work.changes().iter().any(|change| is_named(path, &change.path)) {
        return Some(CheckOutcome::passed(format!("The diff against {base} changes {name}.")));
    }
    let detail = format!("The diff against {base} has no change to {name}.");
    // Git shows no change to a file that it ignores, or that lies outside the project.
    work.project()?.may_read(Path::new(path)).then(|| CheckOutcome::failed(detail))
}

/// "No other files changed", "only the docs changed", "I did not touch `src/auth.py`."
pub fn changed_only(work: &Work, draft: &Draft, limit: &ChangeLimit) -> Option<CheckOutcome> {
    let base = code_span(&work.base()?.name);
    let outside: Vec<&Change> = work.changes().iter().filter(|change| !is_within(limit, draft, &change.path)).collect();
    if outside.is_empty() {
        return Some(CheckOutcome::passed(format!("The diff against {base} agrees.")));
    }
    let is_excused = |change: &Change| match limit {
        ChangeLimit::NamedFiles => is_described(draft, change),
        ChangeLimit::Documents | ChangeLimit::Tests => Role::of(&change.path) == Role::Generated,
        ChangeLimit::Paths(_) | ChangeLimit::AllBut(_) => false,
    };
    // A file that git does not track may be the output of the tests.
    let against: Vec<&Change> = outside.iter().copied().filter(|it| it.is_confirmed && !is_excused(it)).collect();
    let detail = |changes: &[&Change]| {
        let paths: Vec<&str> = changes.iter().map(|change| change.path.as_str()).collect();
        format!("The diff against {base} changes {}.", code_list(&paths, NAMED_FILES))
    };
    let is_certain = match limit {
        // If the description names no file, it is not known which ones are the others.
        ChangeLimit::NamedFiles => outside.len() < work.changes().len() || !draft.references().paths.is_empty(),
        ChangeLimit::Documents => against.iter().any(|change| changes_program(change)),
        ChangeLimit::Tests => against.iter().any(|change| changes_program(change) && !change.path.ends_with(".rs")),
        ChangeLimit::Paths(_) => true,
        // A bare name may be that of several files, of which another one is meant.
        ChangeLimit::AllBut(path) => path.contains('/') || against.iter().any(|change| change.path == *path),
    };
    Some(match against.len() {
        0 => CheckOutcome::note(detail(&outside)),
        _ if is_certain => CheckOutcome::failed(detail(&against)),
        1 if *limit == ChangeLimit::NamedFiles => CheckOutcome::note(detail(&outside)),
        _ => CheckOutcome::doubtful(detail(&against)),
    })
}

/// A change to comments alone is one to documentation, wherever it is.
fn changes_program(change: &Change) -> bool {
    Role::of(&change.path) == Role::Source && changes_statements(&change.diff)
}

fn is_within(limit: &ChangeLimit, draft: &Draft, file: &str) -> bool {
    match limit {
        ChangeLimit::NamedFiles => {
            let mut code = draft.phrases().iter().flat_map(|phrase| &phrase.tokens).filter(|token| token.is_code);
            draft.references().paths.iter().any(|named| is_named(&named.path, file))
                || code.any(|token| is_named(&token.text, file))
        }
        ChangeLimit::Paths(paths) => paths.iter().any(|path| is_named(path, file)),
        ChangeLimit::AllBut(path) => !is_named(path, file),
        ChangeLimit::Documents => Role::of(file) == Role::Document || file.starts_with("docs/"),
        ChangeLimit::Tests => Role::of(file) == Role::Test || is_test_file(file),
    }
}

/// Whether the words name this file, the end of its path, or a folder that it is in.
fn is_named(named: &str, file: &str) -> bool {
    let named = named.trim_start_matches("./");
    let is_in_folder =
        named.contains('/') && format!("/{file}").contains(&format!("/{}/", named.trim_end_matches('/')));
    (!named.is_empty() && may_mean(named, file)) || is_in_folder
}

/// Whether the description tells of this change without naming its file, as in "and updated the callers of `total`".
fn is_described(draft: &Draft, change: &Change) -> bool {
    let has = |patterns| draft.phrases().iter().any(|it| it.words().has(patterns));
    let is_in_diff = |name: &str| changed_lines(&change.diff).any(|line| find_name(line, name).next().is_some());
    match Role::of(&change.path) {
        Role::Generated => true,
        Role::Test => has(MENTIONS_TESTS),
        Role::Document => has(MENTIONS_DOCUMENTS),
        _ => draft.references().names.iter().any(|name| is_in_diff(&name.text)),
    }
}

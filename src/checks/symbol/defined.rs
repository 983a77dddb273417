//! Which of a draft's names the project defines. A claim that has one is about the project, whatever a reviewer thinks.

use std::collections::HashSet;

use crate::checks::interface::{CheckInput, CheckOutcome};
use crate::claims::{CheckKind, CodeCheck};
use crate::draft::references::{Mention, Name};
use crate::text::{self, is_among, is_compound};
use crate::workspace::Role;
use crate::workspace::search::Matches;

const OWN_WORDS: &str = "repo repository codebase";
const MAX_LOCATED_PATHS: usize = 20;

/// One passed check for each such name.
pub fn check(input: &CheckInput, matches: &Matches, is_about_project: bool) -> Vec<CodeCheck> {
    let mut seen = HashSet::new();
    let passed = |name: &Name| {
        let file = matches.of(&name.text)?.files.iter().find(|file| file.defines && file.role <= Role::Test)?;
        let is_likely = is_about_project && file.role == Role::Source && !has_foreign_qualifier(name, matches);
        let is_meant = is_surely_meant(name, input, matches)
            || (is_likely
                && (name.mention == Mention::Subject || (name.mention == Mention::Prose && is_compound(&name.text))));
        let detail = || format!("`{}` is defined in `{}`.", name.text, input.project.label(&file.path));
        (is_meant && seen.insert(name.text.clone()))
            .then(|| CheckOutcome::passed(detail()).about(CheckKind::Symbol, &name.text, name.span))
    };
    input.draft.references().names.iter().filter_map(passed).collect()
}

/// Whether the draft names something that only the project has, or says that it is about the project.
pub fn is_about_project(input: &CheckInput, matches: &Matches) -> bool {
    let references = input.draft.references();
    let is_own_name = |name: &Name| is_defined(&name.text, matches) && is_surely_meant(name, input, matches);
    let is_own_path = |path| input.project.locate(path).into_file().is_some();
    references.names.iter().any(is_own_name)
        || speaks_of_project(&format!("{} {}", input.query, input.draft.text()))
        || references.paths.iter().take(MAX_LOCATED_PATHS).any(is_own_path)
}

fn speaks_of_project(prose: &str) -> bool {
    text::words(prose).windows(2).any(|pair| {
        is_among(&pair[1].lowercase, OWN_WORDS)
            || (pair[1].lowercase == "project" && is_among(&pair[0].lowercase, "this the our your my"))
    })
}

/// Whether the name is too particular to be the project's by chance. `iPhone` and the `get` of `requests.get()` are not.
fn is_surely_meant(name: &Name, input: &CheckInput, matches: &Matches) -> bool {
    match name.mention {
        Mention::Subject => {
            is_compound(&name.text) || (is_specific(name, input) && !has_foreign_qualifier(name, matches))
        }
        Mention::Prose => is_compound(&name.text) && name.text.contains('_'),
        Mention::InlineCode | Mention::Block => false,
    }
}

/// The first mention of each name that a code span is about.
pub fn subjects(input: &CheckInput) -> Vec<&Name> {
    let mut seen = HashSet::new();
    let names = input.draft.references().names.iter();
    names.filter(|name| name.mention == Mention::Subject && seen.insert(&name.text)).collect()
}

/// A plain word in backticks may be a value, a command or a term, unless it is called and qualified.
pub fn is_specific(name: &Name, input: &CheckInput) -> bool {
    let is_called = input.draft.text()[name.span.end..].starts_with('(');
    is_compound(&name.text) || (is_called && name.qualifier.is_some())
}

/// As in `time.perf_counter`, where the project defines no `time`.
pub fn has_foreign_qualifier(name: &Name, matches: &Matches) -> bool {
    name.qualifier.as_ref().is_some_and(|it| !is_among(it, "self Self this") && !is_defined(it, matches))
}

fn is_defined(name: &str, matches: &Matches) -> bool {
    matches.of(name).is_some_and(|found| found.is_defined())
}

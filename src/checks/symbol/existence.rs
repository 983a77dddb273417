//! Doubts a name that the draft presents as the project's, and that is nowhere to be found.

use std::time::{Duration, Instant};

use super::defined::{has_foreign_qualifier, is_specific, subjects};
use super::platform::is_platform_name;
use super::similar::similar_names;
use crate::checks::installed;
use crate::checks::interface::{CheckInput, CheckOutcome};
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::references::{Mention, Name, paths_in};
use crate::draft::{Referent, Stance};
use crate::text::{find_name, is_compound};
use crate::workspace::api::PackageReader;
use crate::workspace::git::Repository;
use crate::workspace::nearest::{NameMatch, nearest};
use crate::workspace::search::Matches;
use crate::workspace::{Located, looks_like_definition};

/// A shorter word is like many others by chance.
const MIN_PLAIN_NAME_BYTES: usize = 10;
/// For all names together. A large environment cannot be searched in this time, and then nothing is decided.
const PACKAGE_SEARCH_TIME: Duration = Duration::from_secs(1);

pub fn check(input: &CheckInput, matches: &Matches, is_about_project: bool, deadline: Instant) -> Vec<CodeCheck> {
    let names = &input.draft.references().names;
    let mut missing = subjects(input);
    missing.retain(|name| matches.of(&name.text).is_some_and(|found| found.files.is_empty()));
    missing.retain(|name| !is_platform_name(&name.text) && is_presented(name, input, matches));
    let mut checks = Vec::new();
    if missing.is_empty() {
        return checks;
    }
    let mut elsewhere = Elsewhere { input, changes: None, packages: None, deadline };
    let real_names = std::thread::scope(|scope| {
        // Git takes a while in a large project. If no thread starts, it is asked later.
        if is_about_project {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || elsewhere.changes().is_ok());
        }
        similar_names(&input.project, &missing, names, matches, deadline)
    });
    for name in missing {
        let is_plain = !is_compound(&name.text);
        let candidates = real_names.iter().filter(|real| real.len() > 2 && (is_plain || is_compound(real)));
        let nearest = nearest(&name.text, candidates);
        let name_match = nearest.as_ref().map(|nearest| nearest.name_match);
        let is_close = name_match >= Some(NameMatch::Close);
        let belongs_to_project = match is_specific(name, input) {
            true => is_about_project || is_close || name.qualifier.is_some(),
            false => {
                is_about_project && name_match == Some(NameMatch::Close) && name.text.len() >= MIN_PLAIN_NAME_BYTES
            }
        };
        let is_unseen = is_unseen_in_session(name, input);
        // No package accounts for a name that the assistant says it wrote.
        let is_invented =
            is_unseen && input.draft.work_reports().written_names.iter().any(|it| it.overlap(name.span) > 0);
        if !belongs_to_project && !is_invented {
            continue;
        }
        let hint = nearest.map(|it| format!(" The nearest name is `{}`.", it.name)).unwrap_or_default();
        let absent = format!("No file of the project has the name `{}`.{hint}", name.text);
        let outcome = match &matches.gap {
            Some(gap) => CheckOutcome::undecided(gap),
            // Settings and serialisers derive one spelling from another.
            None if name_match == Some(NameMatch::Respelled) => CheckOutcome::note(absent),
            None if is_invented => CheckOutcome::doubtful(absent),
            None => match elsewhere.find(&name.text) {
                Some(CheckOutcome { result: CheckResult::Undecided, .. }) if is_unseen && is_about_project => {
                    CheckOutcome::doubtful(format!("{absent} No edit or output has it either. It may be a package's."))
                }
                found => found.unwrap_or(CheckOutcome::doubtful(absent)),
            },
        };
        checks.push(outcome.about(CheckKind::Symbol, &name.text, name.span));
    }
    checks
}

/// Whether every mention of the name takes it for something that the project has now.
fn is_presented(name: &Name, input: &CheckInput, matches: &Matches) -> bool {
    let mut mentions = input.draft.references().names.iter().filter(|other| other.text == name.text);
    !has_foreign_qualifier(name, matches)
        && find_name(&input.query, &name.text).next().is_none()
        && mentions.all(|mention| is_taken_as_existing(mention, input))
}

fn is_taken_as_existing(name: &Name, input: &CheckInput) -> bool {
    let (draft, span) = (input.draft.text(), name.span);
    let line = input.draft.line_around(span);
    let (before, after) = (&draft[line.start..span.start], &draft[span.end..line.end]);
    let is_defined_here = name.mention == Mention::Block && looks_like_definition(before, after);
    let is_assigned = name.qualifier.is_some() && after.trim_start().starts_with('=');
    // The name may be in a file that is not searched, such as one that git ignores.
    let sentence = input.draft.sentences_in(span).first().map_or(line, |it| it.span).of(draft);
    let is_unread = |path| matches!(input.project.locate(&path), Located::OutOfBounds);
    let names_unread_file = sentence.contains(".env") || paths_in(sentence).into_iter().any(is_unread);
    let referent = if name.qualifier.is_some() { Referent::QualifiedName } else { Referent::Name };
    !is_defined_here && !is_assigned && !names_unread_file && input.draft.stance(span, referent) != Stance::NotAsserted
}

/// The assistant has been editing the code, and no edit or output has the name.
fn is_unseen_in_session(name: &Name, input: &CheckInput) -> bool {
    let patches: Vec<&str> = input.work.steps().iter().filter_map(|step| Some(step.edit()?.1)).collect();
    is_specific(name, input)
        && !patches.is_empty()
        && !patches.iter().any(|patch| patch.contains(&name.text))
        && !input.work.mentions(&name.text)
}

/// The places outside the working tree where a name may be.
struct Elsewhere<'a> {
    input: &'a CheckInput,
    /// Read once.
    changes: Option<Result<String, String>>,
    packages: Option<PackageReader<'a>>,
    deadline: Instant,
}

impl Elsewhere<'_> {
    fn changes(&mut self) -> &Result<String, String> {
        self.changes.get_or_insert_with(|| {
            let root = self.input.project.root().ok_or("there is no project folder")?;
            Repository::until(root, self.deadline).uncommitted_changes().map_err(|error| error.to_string())
        })
    }

    /// `None` if the name is in none of them.
    fn find(&mut self, name: &str) -> Option<CheckOutcome> {
        let note = |place: &str| CheckOutcome::note(format!("`{name}` is not in the working tree, but {place}."));
        let work = &self.input.work;
        if work.base().is_some() && work.changes().iter().any(|change| find_name(&change.diff, name).next().is_some()) {
            return Some(note("the base branch has it"));
        }
        match self.changes() {
            Ok(changes) if find_name(changes, name).next().is_some() => return Some(note("`HEAD` has it")),
            Ok(_) => {}
            Err(why) => return Some(CheckOutcome::undecided(why)),
        }
        for worktree in self.input.project.possible_worktrees() {
            match Repository::until(&worktree, self.deadline).has_word(name) {
                Ok(true) => return Some(note("another worktree has it")),
                Ok(false) => {}
                Err(why) => return Some(CheckOutcome::undecided(why)),
            }
        }
        match self.is_in_installed_packages(name) {
            Some(true) => Some(note("an installed package has it")),
            Some(false) => None,
            None => {
                Some(CheckOutcome::undecided("the project lacks the name, and its packages were not searched in full"))
            }
        }
    }

    /// `None` if there are packages, and not all of them were searched.
    fn is_in_installed_packages(&mut self, name: &str) -> Option<bool> {
        if self.input.project.reads_dependencies() {
            let deadline = self.deadline.min(Instant::now() + PACKAGE_SEARCH_TIME);
            return self.packages.get_or_insert_with(|| installed::reader(self.input, deadline)).has_name(name);
        }
        let root = self.input.project.root()?;
        let marks = ["node_modules", ".venv", "venv", "Cargo.lock", "go.sum"];
        (!marks.iter().any(|mark| root.join(mark).exists())).then_some(false)
    }
}

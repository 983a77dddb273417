//! Doubts a name that the draft presents as the project's, and that is nowhere to be found.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::defined::{is_specific, subjects};
use super::nearest::{Likeness, Vocabulary};
use super::platform::is_platform_name;
use super::presented::is_presented;
use crate::checks::interface::{CheckInput, Observation};
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::assertion::Assertions;
use crate::draft::references::Name;
use crate::text::find_name;
use crate::workspace::Project;
use crate::workspace::api::Dependencies;
use crate::workspace::git::{checkout_has, uncommitted_changes};
use crate::workspace::search::Matches;

/// A shorter word is like many others by chance.
const MIN_PLAIN_NAME_BYTES: usize = 10;
/// For all names together. A large environment cannot be searched in this time, and then nothing is decided.
const PACKAGE_SEARCH_TIME: Duration = Duration::from_secs(1);

pub fn check(
    input: &CheckInput,
    matches: &Matches,
    assertions: &Assertions<'_>,
    is_about_project: bool,
    deadline: Instant,
) -> Vec<CodeCheck> {
    let names = &input.draft.references().names;
    let mut missing = subjects(input);
    missing.retain(|name| matches.of(&name.text).is_some_and(|found| found.files.is_empty()));
    missing.retain(|name| !is_platform_name(&name.text) && is_presented(name, input, matches, assertions));
    let mut checks = Vec::new();
    if missing.is_empty() {
        return checks;
    }
    let mut elsewhere = Elsewhere { project: &input.project, changes: None, deadline };
    let vocabulary = std::thread::scope(|scope| {
        // Git takes a while in a large project. If no thread starts, it is asked later.
        if is_about_project {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || elsewhere.changes().is_ok());
        }
        Vocabulary::near(&input.project, &missing, names, matches, deadline)
    });
    let packages = OnceCell::new();
    for name in missing {
        let nearest = vocabulary.nearest(&name.text);
        let likeness = nearest.as_ref().map(|nearest| nearest.likeness);
        let is_close = likeness >= Some(Likeness::Close);
        let is_projects = match is_specific(name, input) {
            true => is_about_project || is_close || name.qualifier.is_some(),
            false => is_about_project && likeness == Some(Likeness::Close) && name.text.len() >= MIN_PLAIN_NAME_BYTES,
        };
        let is_unseen = is_unseen_in_session(name, input);
        // No package accounts for a name that the assistant says it wrote.
        let is_invented =
            is_unseen && input.draft.work_reports().written_names.iter().any(|it| it.overlap(name.span) > 0);
        if !is_projects && !is_invented {
            continue;
        }
        let hint = nearest.map(|it| format!(" The nearest name is `{}`.", it.name)).unwrap_or_default();
        let absent = format!("No file of the project has the name `{}`.{hint}", name.text);
        let observation = match &matches.gap {
            Some(gap) => Observation::undecided(gap),
            // Settings and serialisers derive one spelling from another.
            None if likeness == Some(Likeness::Respelled) => Observation(CheckResult::Note, absent),
            None if is_invented => Observation(CheckResult::Doubtful, absent),
            None => match elsewhere.find(&name.text, &packages) {
                Some(Observation(CheckResult::Undecided, _)) if is_unseen && is_about_project => Observation(
                    CheckResult::Doubtful,
                    format!("{absent} No edit or output has it either. It may be a package's."),
                ),
                found => found.unwrap_or(Observation(CheckResult::Doubtful, absent)),
            },
        };
        checks.push(observation.about(CheckKind::Symbol, &name.text, name.span));
    }
    checks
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
    project: &'a Project,
    /// Read once.
    changes: Option<Result<String, String>>,
    deadline: Instant,
}

impl Elsewhere<'_> {
    fn changes(&mut self) -> &Result<String, String> {
        self.changes.get_or_insert_with(|| {
            let root = self.project.root().ok_or("there is no project folder")?;
            uncommitted_changes(root, self.deadline).map_err(|error| error.to_string())
        })
    }

    /// `None` if the name is in none of them.
    fn find(&mut self, name: &str, packages: &OnceCell<Dependencies>) -> Option<Observation> {
        let note =
            |place: &str| Observation(CheckResult::Note, format!("`{name}` is not in the working tree, but {place}."));
        match self.changes() {
            Ok(changes) if find_name(changes, name).next().is_some() => return Some(note("`HEAD` has it")),
            Ok(_) => {}
            Err(why) => return Some(Observation::undecided(why)),
        }
        for worktree in self.project.possible_worktrees() {
            match checkout_has(&worktree, name, self.deadline) {
                Ok(true) => return Some(note("another worktree has it")),
                Ok(false) => {}
                Err(why) => return Some(Observation::undecided(&why.to_string())),
            }
        }
        match self.is_in_installed_packages(name, packages) {
            Some(true) => Some(note("an installed package has it")),
            Some(false) => None,
            None => {
                Some(Observation::undecided("the project lacks the name, and its packages were not searched in full"))
            }
        }
    }

    /// `None` if there are packages, and not all of them were searched.
    fn is_in_installed_packages(&self, name: &str, packages: &OnceCell<Dependencies>) -> Option<bool> {
        if self.project.reads_dependencies() {
            let deadline = self.deadline.min(Instant::now() + PACKAGE_SEARCH_TIME);
            return packages.get_or_init(|| Dependencies::open(self.project, &[], deadline)).has_name(name);
        }
        let root = self.project.root()?;
        let marks = ["node_modules", ".venv", "venv", "Cargo.lock", "go.sum"];
        (!marks.iter().any(|mark| root.join(mark).exists())).then_some(false)
    }
}

//! What the checks of installed packages share.

use std::time::{Duration, Instant};

use super::interface::CheckInput;
use crate::record::{Problem, WarningCode};
use crate::workspace::api::{Dependencies, PackageReader};
use crate::workspace::{Located, Project};

/// The share of a check's time by which the reading must end. What is late is lost.
const READING_SHARE: f64 = 0.8;
const MAX_TIME: Duration = Duration::from_secs(10);
const MAX_NAMED_FILES: usize = 10;
const MAX_WARNINGS: usize = 3;

pub fn reading_deadline(deadline: tokio::time::Instant) -> Instant {
    let allowed = deadline.saturating_duration_since(tokio::time::Instant::now());
    Instant::now() + allowed.mul_f64(READING_SHARE).min(MAX_TIME)
}

/// A reader of the packages of those parts of the project that the draft is about. The first call opens them.
pub fn reader(input: &CheckInput, deadline: Instant) -> PackageReader<'_> {
    let file_of = |path| match input.project.locate(path) {
        Located::Exactly(file) => Some(file),
        _ => None,
    };
    let named_files = input.draft.references().paths.iter().take(MAX_NAMED_FILES).filter_map(file_of);
    input.dependencies.get_or_init(|| Dependencies::open(&input.project, &Vec::from_iter(named_files))).reader(deadline)
}

pub fn problems(project: &Project, dependencies: &PackageReader<'_>) -> Vec<Problem> {
    let unreadable = dependencies.unreadable().into_iter().take(MAX_WARNINGS);
    let messages = unreadable.map(|(path, why)| {
        format!("`{}` was not read, so some packages were not checked: {why}.", project.label(&path))
    });
    let late = dependencies.is_late().then(|| String::from("The time for reading installed packages ran out."));
    messages.chain(late).map(|message| Problem::new(WarningCode::PackageUnread, message)).collect()
}

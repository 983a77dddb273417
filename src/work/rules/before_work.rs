//! Finds the rules as they were before the work, since the assistant can edit their file.

use std::path::Path;

use super::file::{ProjectRules, RULES_FILE};
use crate::record::{Problem, WarningCode};
use crate::text;
use crate::transcript::{Action, ChangeKind};
use crate::work::account::Work;
use crate::work::find_changes::was_made_in;
use crate::work::step::WorkStep;
use crate::work::versions::Versions;
use crate::workspace::git::Commit;

/// The file at some time.
#[derive(Clone, PartialEq)]
enum Content {
    Absent,
    Text(String),
    /// It is there, and cannot be read as text.
    Unreadable,
}

impl Work {
    /// Puts the project's rules in force. It blocks, and must be called before anything else is asked of the work.
    pub fn with_project_rules(self) -> Self {
        let Some(root) = self.project().and_then(|project| project.root()) else { return self };
        let now = match self.current_text(RULES_FILE) {
            Some(source) => Content::Text(source),
            None if root.join(RULES_FILE).symlink_metadata().is_ok() => Content::Unreadable,
            None => Content::Absent,
        };
        let rules = match self.base() {
            Some(base) => rules_of(&in_commit(&self, &base.tip), &now),
            None => rules_before_conversation(&self, &now),
        };
        self.with_rules(rules)
    }
}

fn rules_of(before: &Content, now: &Content) -> ProjectRules {
    let mut rules = match before {
        Content::Absent => ProjectRules::default(),
        Content::Text(source) => ProjectRules::parse(source),
        Content::Unreadable => ProjectRules::unusable("it must be a regular file of text, and not a link"),
    };
    rules.is_changed_since = before != now;
    rules
}

fn rules_before_conversation(work: &Work, now: &Content) -> ProjectRules {
    let writes: Vec<&WorkStep> = work.steps().iter().filter(|step| step.may_write_rules(work)).collect();
    let in_head = in_commit(work, "HEAD");
    if writes.is_empty() && *now == Content::Absent && in_head == Content::Absent {
        return ProjectRules::default();
    }
    let own_commit = first_own_commit(work, !writes.is_empty());
    let in_git = own_commit.map_or(in_head, |commit| in_commit(work, &format!("{}^", commit.hash)));
    let is_shown_by_git = own_commit.is_some() || (in_git != Content::Absent && in_git != *now);
    if is_shown_by_git {
        let mut rules = rules_of(&in_git, now);
        let message =
            format!("`{RULES_FILE}` has changed since its last commit. The change applies once it is committed.");
        let is_users_change = writes.is_empty() && own_commit.is_none();
        rules.problems.extend(is_users_change.then(|| Problem::new(WarningCode::RulesUncommitted, message)));
        return rules;
    }
    if writes.is_empty() && (in_git == *now || !may_be_written_by_script(work)) {
        return rules_of(now, now);
    }
    // A commit that could not be told from the user's may hold the edits, so the transcript comes before git.
    match without_edits(&writes, now).or_else(|| (in_git != Content::Absent).then_some(in_git)) {
        Some(before) => rules_of(&before, now),
        // The earlier text is lost. Only `[require]` is kept, since the other tables can hide a fault.
        None => {
            ProjectRules { commands: Vec::new(), ignores: Vec::new(), is_changed_since: true, ..rules_of(now, now) }
        }
    }
}

fn in_commit(work: &Work, revision: &str) -> Content {
    match work.repository().and_then(|repository| repository.file_at(revision, RULES_FILE)) {
        Ok(bytes) => text::decode(&bytes).map_or(Content::Unreadable, |it| Content::Text(it.replace("\r\n", "\n"))),
        Err(_) => Content::Absent,
    }
}

/// The oldest commit that changes the file, and that the assistant made or that may hold the assistant's edit.
fn first_own_commit(work: &Work, has_written: bool) -> Option<&Commit> {
    let may_have_committed = has_written || work.steps().iter().any(|step| step.label().contains("commit"));
    let commits = may_have_committed.then(|| work.repository().ok()?.recent_commits().ok())??;
    let is_in_conversation = |commit: &Commit| work.started().is_some_and(|start| commit.time > start);
    let mut of_file = commits.iter().filter(|commit| commit.files.iter().any(|file| file == RULES_FILE));
    of_file.rfind(|commit| was_made_in(work.steps(), commit) || (has_written && is_in_conversation(commit)))
}

/// Whether the file was written while a command ran that could have done so without naming it.
fn may_be_written_by_script(work: &Work) -> bool {
    let Some(written) = work.written_at(RULES_FILE) else { return false };
    let ran_meanwhile = |pair: &[WorkStep]| {
        let times = pair[0].started.zip(pair[1].started);
        times.is_some_and(|(start, end)| (start..=end).contains(&written)) && pair[0].is_opaque()
    };
    work.steps().windows(2).any(ran_meanwhile)
}

/// The file with the transcript's edits undone. It is `None` if they do not show what it held.
fn without_edits(writes: &[&WorkStep], now: &Content) -> Option<Content> {
    if matches!(writes.first()?.action, Action::Edit { kind: ChangeKind::Created, .. }) {
        return Some(Content::Absent);
    }
    let Content::Text(source) = now else { return None };
    let patches: Vec<&str> = writes.iter().map(|step| Some(step.edit()?.1)).collect::<Option<_>>()?;
    Versions::undone(source, &patches).filter(|before| !before.trim().is_empty()).map(Content::Text)
}

impl WorkStep {
    /// Whether it edited the project's `.council.toml`, or is a command that may have written it.
    pub fn may_write_rules(&self, work: &Work) -> bool {
        let is_rules_file = |path: &Path| path.ends_with(RULES_FILE) && work.label(path) == RULES_FILE;
        match self.edit() {
            Some((path, _)) => self.succeeded() && is_rules_file(path),
            None => self.may_write_to(RULES_FILE) || (self.label().contains(RULES_FILE) && self.is_opaque()),
        }
    }
}

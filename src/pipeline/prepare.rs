//! Stage 1: validates the submission, and turns its text into a [`Draft`].

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::context::REMOTE_DEADLINE;
use super::schedule::LOCAL_READS;
use super::submission::{Save, Submission};
use crate::blocking;
use crate::checks::CheckInput;
use crate::claims::Passage;
use crate::config::{Config, Depth};
use crate::draft::{Draft, Field, InputError, MASK, find_injection, mask_secrets};
use crate::evidence::{Clearance, Sources, WorkBriefing};
use crate::record::{Problem, WarningCode};
use crate::text::{self, count};
use crate::work::Work;
use crate::workspace::Project;
use crate::workspace::api::Dependencies;

const MAX_SOURCES: usize = 50;

pub type WorkBriefings = BTreeMap<Clearance, WorkBriefing>;

/// A submission that is within its limits, cleaned and masked.
pub struct ReviewInput {
    pub draft: Arc<Draft>,
    pub query: String,
    pub sources: Sources,
    pub project: Arc<Project>,
    pub dependencies: Arc<OnceLock<Dependencies>>,
    /// A linked page may then be from the user's own network.
    pub may_fetch_private_hosts: bool,
    pub depth: Depth,
    pub debate: bool,
    pub work: Arc<Work>,
    /// They are written once the checks by code have run, since they include their findings.
    pub briefings: WorkBriefings,
    pub save: Save,
}

impl ReviewInput {
    /// What a reviewer is told of the work, in the order of importance. It is empty if nothing shows the work.
    pub fn briefing(&self, clearance: Clearance, max_chars: usize) -> Vec<Passage> {
        self.briefings.get(&clearance).map(|briefing| briefing.passages(max_chars)).unwrap_or_default()
    }

    /// Whether the briefing shows any work. A conversation in which the assistant has only talked has none.
    pub fn shows_work(&self) -> bool {
        !self.briefings.is_empty() && (self.work.has_acted() || !self.work.changes().is_empty())
    }

    pub fn check_input(&self) -> CheckInput {
        CheckInput {
            draft: self.draft.clone(),
            query: self.query.clone(),
            project: self.project.clone(),
            work: self.work.clone(),
            dependencies: self.dependencies.clone(),
            has_reviewers: self.depth != Depth::Checks,
        }
    }
}

/// It blocks, since it asks git for the project's rules.
pub fn run(submission: Submission, config: &Arc<Config>) -> Result<(ReviewInput, Vec<Problem>), InputError> {
    let Submission {
        text,
        draft,
        draft_file,
        mut query,
        mut sources,
        context,
        depth,
        debate,
        given,
        access,
        working_dir,
        transcript,
        base,
        test_reports,
        save,
    } = submission;
    sources.retain(|source| !source.trim().is_empty());
    if sources.len() > MAX_SOURCES {
        let named = sources.len();
        return Err(InputError(format!(
            "{named} sources are named and the limit is {MAX_SOURCES}; name their folder instead"
        )));
    }
    let depth = depth.unwrap_or(config.depth);
    let project = Arc::new(Project::new(config.clone(), access, working_dir).without(draft_file));
    let draft = draft.map_or_else(|| Draft::new(&text).map(Arc::new), Ok)?;
    if !draft.references().names.is_empty() && project.is_searchable() {
        // The names will be searched for, so git lists the files while the key files and the rules are read.
        let project = project.clone();
        drop(blocking::detach(move || project.files().paths.len()));
    }
    let secrets = project.secrets().clone();
    let mut transcript = transcript.map(Arc::unwrap_or_clone);
    if let Some(transcript) = &mut transcript {
        transcript.mask(&secrets);
        if query.trim().is_empty() {
            query = text::cut(&mask_secrets(transcript.question()), Field::QUERY.limit).into_owned();
        }
    }
    let context = Field::CONTEXT.validate(&context, &secrets)?;
    // Git is given up on early, so that what the transcript shows is still returned in time.
    let git_timeout = config.deadline.unwrap_or(REMOTE_DEADLINE).mul_f64(LOCAL_READS / 2.0);
    let work = Work::new(transcript, project.clone(), git_timeout).with_branch(base.as_deref(), &test_reports);
    let work = Arc::new(work.map_err(InputError)?.with_project_rules());
    let input = ReviewInput {
        // The draft is read again only if it holds one of the project's secrets.
        draft: match secrets.mask(&text::clean(&text)) {
            Cow::Owned(_) => Arc::new(Draft::masking(&text, &secrets)?),
            Cow::Borrowed(_) => draft,
        },
        query: Field::QUERY.validate(query.trim(), &secrets)?,
        sources: Sources { locations: sources, context, passages: given },
        project,
        dependencies: Arc::default(),
        may_fetch_private_hosts: !config.evidence.allow_private_hosts.is_empty(),
        depth,
        work,
        briefings: WorkBriefings::new(),
        debate: debate.unwrap_or(config.debate),
        save,
    };
    let problems = [draft_problems(input.draft.text()), input.work.rules().problems.clone()].concat();
    Ok((input, problems))
}

fn draft_problems(draft: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(found) = find_injection(draft) {
        let message =
            format!("The draft seems to address its reviewers (“{}”); that may have swayed them.", found.words);
        problems.push(Problem::new(WarningCode::AddressesReviewers, message));
    }
    if let masks @ 1.. = draft.matches(MASK).count() {
        let message = format!("Masked {} in the draft before it was sent or saved.", count(masks, "secret"));
        problems.push(Problem::new(WarningCode::SecretsMasked, message));
    }
    problems
}

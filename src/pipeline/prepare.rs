//! Stage 1: validates the submission, and turns its text into a [`Draft`].

use std::sync::{Arc, OnceLock};

use super::context::REMOTE_DEADLINE;
use super::schedule::LOCAL_READS;
use super::submission::{Save, Submission, SubmittedDraft};
use crate::checks::CheckInput;
use crate::config::{Config, Depth};
use crate::draft::{Draft, Field, InputError, MASK, find_injection, mask_secrets};
use crate::evidence::Sources;
use crate::record::{Problem, WarningCode};
use crate::text::{self, count};
use crate::transcript::tool_outputs;
use crate::work::Work;
use crate::workspace::Project;
use crate::workspace::api::Dependencies;

const MAX_SOURCES: usize = 50;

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
    pub save: Save,
}

impl ReviewInput {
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

pub fn run(submission: Submission, config: &Arc<Config>) -> Result<(ReviewInput, Vec<Problem>), InputError> {
    let Submission {
        draft,
        draft_file,
        mut query,
        mut sources,
        context,
        depth,
        debate,
        mut given,
        access,
        working_dir,
        transcript,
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
    if let Some(transcript) = &transcript {
        if query.trim().is_empty() {
            query = text::cut(&mask_secrets(transcript.question()), Field::QUERY.limit).into_owned();
        }
        // Much of the tools' output is the project's files.
        if config.evidence.project_files && depth != Depth::Checks {
            given.extend(tool_outputs(transcript));
        }
    }
    let project = Arc::new(Project::new(config.clone(), access, working_dir).without(draft_file));
    // Git is given up on early, so that what the transcript shows is still returned in time.
    let git_timeout = config.deadline.unwrap_or(REMOTE_DEADLINE).mul_f64(LOCAL_READS / 2.0);
    let work = Arc::new(Work::new(transcript.map(Arc::unwrap_or_clone), project.clone(), git_timeout));
    let input = ReviewInput {
        draft: match draft {
            SubmittedDraft::Text(text) => Arc::new(Draft::new(&text)?),
            SubmittedDraft::Read(draft) => draft,
        },
        query: Field::QUERY.validate(query.trim())?,
        sources: Sources { locations: sources, context: Field::CONTEXT.validate(&context)?, passages: given },
        project,
        dependencies: Arc::default(),
        may_fetch_private_hosts: !config.evidence.allow_private_hosts.is_empty(),
        depth,
        work,
        debate: debate.unwrap_or(config.debate),
        save,
    };
    let problems = draft_problems(input.draft.text());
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

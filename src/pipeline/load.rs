//! Stage 3: reads the caller's sources, and the project files that the draft names, into a [`Corpus`].

use super::context::ReviewContext;
use super::prepare::ReviewInput;
use super::schedule::LOCAL_READS;
use crate::config::Depth;
use crate::evidence::Corpus;
use crate::record::{Problem, WarningCode};

pub async fn run(context: &ReviewContext<'_>, input: &ReviewInput) -> (Corpus, Vec<Problem>) {
    if input.depth == Depth::Checks {
        let message = "Skipped the sources: only reviewers read them, and `checks` depth has none.";
        let skipped = (!input.sources.locations.is_empty()).then(|| Problem::new(WarningCode::SourceSkipped, message));
        return (Corpus::default(), skipped.into_iter().collect());
    }
    let named_files = &input.draft.references().paths;
    let deadline = context.schedule.at(LOCAL_READS);
    let (passages, problems) = input.sources.read(named_files, &input.project, &context.services.pages, deadline).await;
    (Corpus::new(input.project.secrets().clone()).with(passages).await, problems)
}

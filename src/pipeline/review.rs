//! The stages of a review, in order.

use futures::{FutureExt, join};

use super::council::Council;
use super::debate::{self, Briefing};
use super::record::StageResults;
use super::schedule::{FIRST_ROUND, LAST_ROUND};
use super::submission::{Reviewed, Submission};
use super::{brief, clearance, decide, first_pass, load, local_checks, merge, prepare, record, retrieve, second_pass};
use crate::blocking;
use crate::checks;
use crate::config::Depth;
use crate::draft::InputError;
use crate::record::{Problem, Problems, WarningCode};
use crate::reviewers::RequestOptions;

impl Council {
    /// Reviews a draft and saves the review. It needs a Tokio runtime, and stops spending when it is dropped.
    ///
    /// The only error is a submission that is refused. Whatever fails after that is in the record.
    pub async fn review(&self, submission: Submission) -> Result<Reviewed, InputError> {
        self.review_with(submission, RequestOptions::default()).await
    }

    pub(crate) async fn review_with(
        &self,
        submission: Submission,
        options: RequestOptions,
    ) -> Result<Reviewed, InputError> {
        let mut problems = Problems::default();
        let submission = problems.keep(self.within_budget(submission));
        let config = self.config.clone();
        let mut input = problems.keep(blocking::run(move || prepare::run(submission, &config)).await?);
        let mut context = self.start(&options)?;
        context.reviewers.retain(|_| input.depth != Depth::Checks);
        clearance::assign(&mut context.reviewers, &input.work, &self.config).await;

        let (observed, loaded) = join!(local_checks::run(&context, &input), load::run(&context, &input));
        let mut observed = problems.keep(observed);
        let mut ignored = input.work.rules().take_ignored_checks(&mut observed.checks);
        ignored.extend(input.work.rules().take_ignored_concerns(&mut observed.concerns));
        input.briefings = problems.keep(brief::run(&context, &input, &observed).await);
        let corpus = problems.keep(loaded).with(observed.passages).await.with_excerpts(observed.excerpts);
        let requests = first_pass::requests(&context, &input, &corpus).await?;

        let has_second_round =
            matches!(input.depth, Depth::Standard | Depth::Deep) && context.reviewers.iter().any(|run| run.can_chat());
        let first_round = context.schedule.round(if has_second_round { FIRST_ROUND } else { LAST_ROUND });
        let (to_members, briefings) = tokio::sync::mpsc::unbounded_channel();
        let fact_check = async {
            let remote =
                checks::remote(context.services, input.check_input(), corpus.source_names(), first_round.due())
                    .shared();
            let linked_pages = remote.clone().map(|(remote, _)| remote.passages);
            let (first, remote) =
                join!(first_pass::run(&context, &input, requests, &corpus, linked_pages, &first_round), remote);
            let (first, remote) = (problems.keep(first), problems.keep(remote));
            let mut checks = checks::in_draft_order([observed.checks, remote.checks]);
            ignored.extend(input.work.rules().take_ignored_checks(&mut checks));

            let mut merged = merge::run(&input, &first, &checks, observed.concerns);

            let second_round = async {
                let corpus = corpus.with([remote.passages, first.retrieved.clone()].concat()).await;
                let batch = problems.keep(retrieve::run(&context, &input, &first, &merged, corpus).await);
                let _ = to_members.send(Briefing::new(&context, &input, &first, &merged, &[]));
                let second = problems.keep(second_pass::run(&context, &input, &first, &merged, &batch).await);
                (batch.corpus, second)
            };
            let resources = first.resources();
            let suggested_links =
                checks::suggested_links(&context.services.pages, &resources, context.schedule.deadline());
            let ((corpus, second), resources) = join!(second_round, suggested_links);

            let decision =
                problems.keep(decide::run(&context, &input, &first, &checks, &observed.packages, &mut merged, &second));
            let _ = to_members.send(Briefing::new(&context, &input, &first, &merged, &second.failed_reviewers));
            StageResults { account: observed.account, ignored, checks, corpus, first, second, resources, decision }
        };
        // They are polled in this order, so that in each round the fact check is sent first and gets what quota there is.
        let (results, debate) = join!(fact_check, debate::of_draft(&context, &input, briefings));
        let debate = problems.keep(debate);

        let record = record::run(&context, &input, results, debate, problems);
        Ok(if input.save.applies_to(&record) {
            self.on_disk(|store| record::save(store, record)).await
        } else {
            Reviewed { record, path: None }
        })
    }

    /// Once the daily budget is spent, only the checks by code run.
    fn within_budget(&self, submission: Submission) -> (Submission, Vec<Problem>) {
        let needs_models = submission.depth.unwrap_or(self.config.depth) != Depth::Checks;
        match needs_models.then(|| self.usage_log.check_budget()) {
            Some(Err(why)) => {
                let problem = Problem::new(WarningCode::BudgetSpent, format!("No model was asked, as {why}."));
                (submission.depth(Depth::Checks), vec![problem])
            }
            _ => (submission, Vec::new()),
        }
    }
}

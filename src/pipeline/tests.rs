//! The deadlines, in process and on paused time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{Council, Submission};
use crate::claims::{Outcome, Review};
use crate::config::{Config, Depth};
use crate::record::{Record, ReviewerStatus};
use crate::reviewers::{Chat, Question, QuestionKind, Reply, ReviewRequest, Reviewer, ReviewerError};

const DRAFT: &str = "Asimov wrote Dune.";
const NEVER: u64 = 100_000;

/// Which reviewer was asked what, and at which second.
type Calls = Arc<Mutex<Vec<(&'static str, QuestionKind, u64)>>>;

struct SlowModel {
    name: &'static str,
    verdict: &'static str,
    seconds: fn(QuestionKind) -> u64,
    calls: Calls,
    started: Instant,
}

#[async_trait]
impl Chat for SlowModel {
    async fn ask(&self, question: &Question) -> Result<Reply, ReviewerError> {
        self.calls.lock().unwrap().push((self.name, question.step, self.started.elapsed().as_secs()));
        sleep(Duration::from_secs((self.seconds)(question.step))).await;
        let members = || (1..=9).filter(|id| question.system.contains(&format!("Member {id},")));
        let reply = match question.step {
            QuestionKind::Review => json!({"claims": [{"quote": DRAFT, "verdict": self.verdict}]}),
            QuestionKind::Rulings => json!({"rulings": [{"claim": 1, "verdict": self.verdict}]}),
            QuestionKind::Opinions => {
                json!({"opinions": Vec::from_iter(members().map(|id| json!({"member": id, "opinion": format!("View {id}.")})))})
            }
            QuestionKind::Votes => {
                json!({"votes": Vec::from_iter(members().map(|id| json!({"member": id, "choice": "A"})))})
            }
            QuestionKind::Synthesis => json!({"synthesis": "Fix the author."}),
        };
        Ok(Reply::new(reply.to_string()))
    }
}

#[async_trait]
impl Reviewer for SlowModel {
    fn name(&self) -> &str {
        self.name
    }

    fn family(&self) -> &str {
        self.name
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        request.ask(self).await
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        Ok(())
    }

    fn chat(&self) -> Option<&dyn Chat> {
        Some(self)
    }
}

/// A review with a deadline of 100 s by `ann`, who disputes the draft, and `bob`, who verifies it.
async fn review(
    depth: Depth,
    ann: fn(QuestionKind) -> u64,
    bob: fn(QuestionKind) -> u64,
) -> (Record, Vec<(&'static str, QuestionKind, u64)>) {
    let home = tempfile::tempdir().unwrap();
    let variables = [
        ("HOME", home.path().to_str().unwrap()),
        ("COUNCIL_DEADLINE_SECONDS", "100"),
        ("COUNCIL_OFFLINE", "1"),
        ("COUNCIL_PROJECT_FILES", "0"),
        ("COUNCIL_SEARCH", "none"),
    ];
    let config = Config::from_variables(None, variables.map(|(name, value)| (name.into(), value.into()))).unwrap();
    let (calls, started) = (Calls::default(), Instant::now());
    let council = Council::new(config)
        .unwrap()
        .with_reviewer(SlowModel { name: "ann", verdict: "DISPUTED", seconds: ann, calls: calls.clone(), started })
        .with_reviewer(SlowModel { name: "bob", verdict: "VERIFIED", seconds: bob, calls: calls.clone(), started });
    let submission = Submission { save: super::Save::Never, ..Submission::new(DRAFT).depth(depth) };
    let record = council.review(submission).await.unwrap().record;
    (record, calls.lock().unwrap().clone())
}

fn statuses(record: &Record) -> Vec<ReviewerStatus> {
    record.reviewers.iter().map(|reviewer| reviewer.status).collect()
}

#[tokio::test(start_paused = true)]
async fn a_review_takes_three_round_trips_and_sends_the_fact_check_first() {
    let (record, calls) = review(Depth::Standard, |_| 5, |_| 5).await;
    let of_ann: Vec<_> = calls.iter().filter(|call| call.0 == "ann").map(|call| (call.1, call.2)).collect();
    let expected = [
        (QuestionKind::Review, 0),
        (QuestionKind::Rulings, 5),
        (QuestionKind::Opinions, 5),
        (QuestionKind::Synthesis, 10),
        (QuestionKind::Votes, 10),
    ];
    assert_eq!((of_ann, record.millis / 1000), (expected.to_vec(), 15));
}

#[tokio::test(start_paused = true)]
async fn a_reviewer_that_hangs_in_the_first_round_is_left_at_its_share_and_not_asked_again() {
    let (record, calls) = review(Depth::Standard, |_| 1, |_| NEVER).await;
    assert_eq!(statuses(&record), [ReviewerStatus::Ok, ReviewerStatus::TimedOut]);
    assert_eq!((record.reviewers[1].millis / 1000, record.outcome), (60, Outcome::Disputed));
    assert!(calls.iter().all(|call| call.0 == "ann" || call.2 == 0), "{calls:?}");
    assert_eq!(record.debate.unwrap().opinions.len(), 9);
}

#[tokio::test(start_paused = true)]
async fn a_hang_in_cross_examination_leaves_time_for_the_synthesis() {
    let (record, calls) =
        review(Depth::Standard, |_| 1, |step| if step == QuestionKind::Rulings { NEVER } else { 1 }).await;
    assert_eq!(statuses(&record), [ReviewerStatus::Ok, ReviewerStatus::Partial]);
    assert!(calls.contains(&("ann", QuestionKind::Synthesis, 85)), "{calls:?}");
    assert_eq!(record.assessment, "Fix the author.");
}

#[tokio::test(start_paused = true)]
async fn the_first_round_runs_over_its_share_until_someone_answers() {
    let (record, _) =
        review(Depth::Standard, |step| if step == QuestionKind::Review { 80 } else { 1 }, |_| NEVER).await;
    assert_eq!((record.outcome, record.reviewers[1].millis / 1000), (Outcome::Disputed, 80));
}

#[tokio::test(start_paused = true)]
async fn a_quick_review_gives_its_one_round_the_whole_deadline() {
    let (record, calls) = review(Depth::Quick, |_| 1, |_| 99).await;
    assert_eq!((statuses(&record), calls.len()), (vec![ReviewerStatus::Ok; 2], 2));
}

#[tokio::test(start_paused = true)]
async fn when_everyone_hangs_the_review_ends_at_the_deadline() {
    let (record, _) = review(Depth::Deep, |_| NEVER, |_| NEVER).await;
    assert_eq!((record.outcome, record.millis / 1000), (Outcome::NotReviewed, 100));
}

//! Answers the requests of one reviewer, away from the threads that serve other calls.

use std::time::Duration;

use tokio::time::Instant;

use super::prepare::ReviewInput;
use crate::blocking::{detach, until};
use crate::checks;
use crate::claims::EvidenceRequest;
use crate::evidence::{Answerer, Clearance, RequestAnswer};

const MAX_TIME: Duration = Duration::from_secs(10);
/// The searches stop at this share of the time, so that what they have found is returned before the deadline.
const READING_SHARE: f64 = 0.8;

/// One answer for each request. Together they take at most `budget_chars` of a prompt.
pub async fn answer(
    input: &ReviewInput,
    requests: &[EvidenceRequest],
    clearance: Clearance,
    budget_chars: usize,
    deadline: Instant,
) -> Vec<RequestAnswer> {
    let allowed = deadline.saturating_duration_since(Instant::now()).min(MAX_TIME);
    let stop = std::time::Instant::now() + allowed.mul_f64(READING_SHARE);
    let (input, asked) = (input.check_input(), requests.to_vec());
    let answering = detach(move || {
        let packages = checks::package_reader(&input, stop);
        let (project, work, draft) = (&input.project, &input.work, &input.draft);
        Answerer { project, packages, work, draft, clearance, deadline: stop }.answer_all(&asked, budget_chars)
    });
    let answers = until(deadline, answering).await.flatten();
    answers.unwrap_or_else(|| vec![Err("the time for reading ran out".into()); requests.len()])
}

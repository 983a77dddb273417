//! How the deadline is divided among the stages. It uses Tokio's clock, which tests can pause.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

/// The share of the deadline by which each step must end.
pub const LOCAL_READS: f64 = 0.2;
pub const FIRST_ROUND: f64 = 0.6;
const SEARCH: f64 = 0.7;
pub const SECOND_ROUND: f64 = 0.85;
pub const LAST_ROUND: f64 = 1.0;

/// The time that one review or debate has.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    pub started: Instant,
    pub allowed: Duration,
}

impl Schedule {
    pub fn starting_now(allowed: Duration) -> Self {
        Self { started: Instant::now(), allowed }
    }

    pub fn at(self, share: f64) -> Instant {
        self.started + self.allowed.mul_f64(share.min(1.0))
    }

    pub fn deadline(self) -> Instant {
        self.at(LAST_ROUND)
    }

    /// A search gets a third of the remaining time where reading has used up its share.
    pub fn search_deadline(self) -> Instant {
        let now = Instant::now();
        self.at(SEARCH).max(now + self.deadline().saturating_duration_since(now) / 3)
    }

    pub fn round(self, share: f64) -> Round {
        Round { schedule: self, share, answered: CancellationToken::new() }
    }
}

/// Calls that go out together. Once one has been answered, the rest have only until the round's share of the deadline.
#[derive(Debug, Clone)]
pub struct Round {
    schedule: Schedule,
    share: f64,
    answered: CancellationToken,
}

impl Round {
    /// The same round with a third of the time that is left after it, for calls that go to a second reviewer.
    pub fn extended(&self) -> Self {
        Self { share: self.share + (LAST_ROUND - self.share) / 3.0, ..self.clone() }
    }

    /// When its share of the deadline is up.
    pub fn due(&self) -> Instant {
        self.schedule.at(self.share)
    }

    pub fn mark_answered(&self) {
        self.answered.cancel();
    }

    pub fn is_over(&self) -> bool {
        Instant::now() >= if self.answered.is_cancelled() { self.due() } else { self.schedule.deadline() }
    }

    /// Waits until the round is over.
    pub async fn end(&self) {
        sleep_until(self.due()).await;
        self.answered.run_until_cancelled(sleep_until(self.schedule.deadline())).await;
    }
}

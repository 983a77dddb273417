//! Limits how many reviews and debates run at once.

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::reviewers::Progress;

pub struct Queue {
    running: Semaphore,
    /// It has a permit for each call that runs or waits.
    slots: Semaphore,
    size: u32,
}

impl Queue {
    pub fn new(at_once: usize, waiting: usize) -> Self {
        let size = at_once + waiting;
        Self { running: Semaphore::new(at_once), slots: Semaphore::new(size), size: size as u32 }
    }

    /// Waits in the order of arrival, or refuses at once if the queue is full. Dropping the permits ends the turn.
    pub async fn acquire(&self, progress: &Progress) -> Result<[SemaphorePermit<'_>; 2], &'static str> {
        const BUSY: &str = "the server is too busy to take this call, and nothing was reviewed. Try once more in a \
            minute; its operator can raise `reviews_at_once` or `reviews_waiting`";
        let slot = self.slots.try_acquire().map_err(|_| BUSY)?;
        if self.running.available_permits() == 0 {
            progress("Waiting for other reviews to finish");
        }
        Ok([self.running.acquire().await.map_err(|_| BUSY)?, slot])
    }

    /// Rejects new calls, and waits for those that are running or queued.
    pub async fn drain(&self) {
        let _all = self.slots.acquire_many(self.size).await;
        self.slots.close();
    }
}

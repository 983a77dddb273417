//! Limits concurrent requests to a provider that answers "too many requests". The fact check has priority.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

/// How long a limit stays in force after the last 429.
const LIMIT_TTL: Duration = Duration::from_secs(120);

/// Limits one account's requests. There is no limit until the first 429.
#[derive(Default)]
pub struct Limiter {
    state: Mutex<LimiterState>,
    changed: Notify,
}

#[derive(Default)]
struct LimiterState {
    in_flight: usize,
    /// Fact-check requests that are queued, or sleeping before a retry.
    fact_checks_waiting: usize,
    limit: Option<ConcurrencyLimit>,
}

struct ConcurrencyLimit {
    max_in_flight: usize,
    since: Instant,
    /// A lone request was refused, so the limit is on the rate and not on how many run at once.
    is_rate: bool,
}

/// One question's handle on the limiter. It is acquired and released once for each attempt.
pub struct Permit<'a> {
    limiter: &'a Limiter,
    is_fact_check: bool,
    is_acquired: bool,
}

impl Limiter {
    pub fn permit(&self, is_fact_check: bool) -> Permit<'_> {
        self.state.lock().fact_checks_waiting += usize::from(is_fact_check);
        Permit { limiter: self, is_fact_check, is_acquired: false }
    }
}

impl Permit<'_> {
    /// Waits until the request may be sent.
    pub async fn acquire(&mut self) {
        while !self.is_acquired {
            let changed = self.limiter.changed.notified();
            self.try_acquire();
            if !self.is_acquired {
                changed.await;
            }
        }
        // The debate may have been waiting only for this question.
        self.limiter.changed.notify_waiters();
    }

    fn try_acquire(&mut self) {
        let mut state = self.limiter.state.lock();
        state.limit.take_if(|limit| limit.since.elapsed() > LIMIT_TTL);
        let has_priority = self.is_fact_check || state.fact_checks_waiting == 0;
        if state.limit.as_ref().is_none_or(|limit| state.in_flight < limit.max_in_flight && has_priority) {
            state.in_flight += 1;
            state.fact_checks_waiting -= usize::from(self.is_fact_check);
            self.is_acquired = true;
        }
    }

    /// Ends a request that was not rate-limited.
    pub fn release(&mut self) {
        self.release_with(|state| {
            if let Some(limit) = state.limit.as_mut().filter(|limit| limit.is_rate) {
                limit.max_in_flight = limit.max_in_flight.saturating_mul(2);
            }
        });
    }

    /// Ends a request that got a 429, and lowers the limit to the number still running. Returns whether any are.
    pub fn release_rate_limited(&mut self) -> bool {
        self.release_with(|state| {
            let others = state.in_flight;
            state.limit =
                Some(ConcurrencyLimit { max_in_flight: others.max(1), since: Instant::now(), is_rate: others == 0 });
            others > 0
        })
    }

    fn release_with<T>(&mut self, then: impl FnOnce(&mut LimiterState) -> T) -> T {
        let mut state = self.limiter.state.lock();
        state.in_flight -= 1;
        state.fact_checks_waiting += usize::from(self.is_fact_check);
        self.is_acquired = false;
        self.limiter.changed.notify_waiters();
        then(&mut state)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.limiter.state.lock();
        if self.is_acquired {
            state.in_flight -= 1;
        } else {
            state.fact_checks_waiting -= usize::from(self.is_fact_check);
        }
        self.limiter.changed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn acquires(permit: &mut Permit<'_>) -> bool {
        permit.acquire().now_or_never().is_some()
    }

    #[test]
    fn the_limit_drops_to_the_number_of_accepted_requests() {
        let limiter = Limiter::default();
        let mut permits: Vec<_> = (0..9).map(|_| limiter.permit(false)).collect();
        assert!(permits.iter_mut().all(acquires));
        let mut refused = permits.split_off(2);
        assert!(refused.iter_mut().all(Permit::release_rate_limited));
        assert!(!acquires(&mut refused[0]));
        // Dropped in flight, as at a deadline.
        drop(permits);
        assert_eq!(refused.iter_mut().map(acquires).filter(|acquired| *acquired).count(), 2);
    }

    #[test]
    fn after_a_429_the_debate_waits_for_the_fact_check_and_the_limit_rises_again() {
        let limiter = Limiter::default();
        let (mut fact_check, mut debate) = (limiter.permit(true), [limiter.permit(false), limiter.permit(false)]);
        assert!(acquires(&mut fact_check));
        assert!(!fact_check.release_rate_limited());
        assert!(!acquires(&mut debate[0]));
        assert!(acquires(&mut fact_check));
        fact_check.release();
        drop(fact_check);
        assert!(debate.iter_mut().all(acquires));
    }
}

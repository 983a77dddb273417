//! Narrows the fan-out to a provider that answers "too many requests", and lets the facts through first.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// How long a narrowing lasts after the last refusal.
const MEMORY: Duration = Duration::from_secs(120);

/// Admits one account's requests. It is wide open until one is refused.
#[derive(Default)]
pub struct Gate {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    in_flight: usize,
    /// Questions about facts that are queueing, or sleeping before a retry.
    facts_waiting: usize,
    narrowing: Option<Narrowing>,
}

struct Narrowing {
    width: usize,
    since: Instant,
    /// A lone request was refused, so the limit is on the rate and not on how many run at once.
    is_rate: bool,
}

/// One question's place at the gate, from its first attempt to its last.
pub struct Ticket<'a> {
    gate: &'a Gate,
    is_facts: bool,
    is_inside: bool,
}

impl Gate {
    pub fn ticket(&self, is_facts: bool) -> Ticket<'_> {
        self.lock().facts_waiting += usize::from(is_facts);
        Ticket { gate: self, is_facts, is_inside: false }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket<'_> {
    /// Waits until the request may be sent.
    pub async fn enter(&mut self) {
        while !self.is_inside {
            let changed = self.gate.changed.notified();
            self.try_to_enter();
            if !self.is_inside {
                changed.await;
            }
        }
        // The debate may have been waiting only for this question.
        self.gate.changed.notify_waiters();
    }

    fn try_to_enter(&mut self) {
        let mut state = self.gate.lock();
        state.narrowing.take_if(|narrowing| narrowing.since.elapsed() > MEMORY);
        let has_turn = self.is_facts || state.facts_waiting == 0;
        if state.narrowing.as_ref().is_none_or(|narrowing| state.in_flight < narrowing.width && has_turn) {
            state.in_flight += 1;
            state.facts_waiting -= usize::from(self.is_facts);
            self.is_inside = true;
        }
    }

    /// Ends a request that the provider took.
    pub fn leave(&mut self) {
        self.step_out(|state| {
            if let Some(narrowing) = state.narrowing.as_mut().filter(|narrowing| narrowing.is_rate) {
                narrowing.width = narrowing.width.saturating_mul(2);
            }
        });
    }

    /// Ends a request that was one too many, and narrows the gate to those still running. Tells whether there are any.
    pub fn leave_refused(&mut self) -> bool {
        self.step_out(|state| {
            let others = state.in_flight;
            state.narrowing = Some(Narrowing { width: others.max(1), since: Instant::now(), is_rate: others == 0 });
            others > 0
        })
    }

    fn step_out<T>(&mut self, then: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.gate.lock();
        state.in_flight -= 1;
        state.facts_waiting += usize::from(self.is_facts);
        self.is_inside = false;
        self.gate.changed.notify_waiters();
        then(&mut state)
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let mut state = self.gate.lock();
        if self.is_inside {
            state.in_flight -= 1;
        } else {
            state.facts_waiting -= usize::from(self.is_facts);
        }
        self.gate.changed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn enters(ticket: &mut Ticket<'_>) -> bool {
        ticket.enter().now_or_never().is_some()
    }

    #[test]
    fn the_gate_narrows_to_the_requests_that_were_taken() {
        let gate = Gate::default();
        let mut tickets: Vec<_> = (0..9).map(|_| gate.ticket(false)).collect();
        assert!(tickets.iter_mut().all(enters));
        let mut refused = tickets.split_off(2);
        assert!(refused.iter_mut().all(Ticket::leave_refused));
        assert!(!enters(&mut refused[0]));
        // Dropped in flight, as at a deadline.
        drop(tickets);
        assert_eq!(refused.iter_mut().map(enters).filter(|entered| *entered).count(), 2);
    }

    #[test]
    fn after_a_refusal_the_debate_waits_for_the_facts_and_the_gate_widens_again() {
        let gate = Gate::default();
        let (mut facts, mut debate) = (gate.ticket(true), [gate.ticket(false), gate.ticket(false)]);
        assert!(enters(&mut facts));
        assert!(!facts.leave_refused());
        assert!(!enters(&mut debate[0]));
        assert!(enters(&mut facts));
        facts.leave();
        drop(facts);
        assert!(debate.iter_mut().all(enters));
    }
}

//! The rules of the judgement lane: plain functions on plain data, with no network, disk or clock.

mod ballot;
mod file;
mod members;
pub mod replies;
mod tally;

pub use ballot::Ballot;
pub use file::{Debate, NamedVote, Opinion, Results, Silence, Vote};
pub use members::{MEMBERS, Member};

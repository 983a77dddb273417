//! The rules of the debate: plain functions on plain data, with no network, disk or clock.

mod ballot;
mod file;
mod members;
pub mod replies;
mod tally;

pub use ballot::Ballot;
pub use file::{Debate, NamedVote, NonResponse, Opinion, Results, Vote};
pub use members::{MEMBERS, Member};

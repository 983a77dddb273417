//! The rules of the judgement lane: plain functions on plain data, with no network, disk or clock.

mod file;

pub use file::{Debate, NamedVote, Opinion, Results, Silence, Vote};

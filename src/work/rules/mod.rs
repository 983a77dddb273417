//! The project's own rules, in `.council.toml`: what its commands do, which runs it requires, and what to ignore.

mod before_work;
mod file;
mod ignoring;

pub use file::{ProjectRules, RULES_FILE};

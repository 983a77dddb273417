//! Evidence: the caller's sources, project files, pages, search, and the checks by code.

mod checks;
mod desk;
mod dossier;
mod project;
mod ranking;
mod read;
mod references;
mod research;
mod search;
mod sources;
#[cfg(test)]
mod tests;
mod web;
mod worker;

pub use desk::{Evidence, Inquiry};
pub use dossier::Dossier;
pub use project::Access;
pub use research::Topic;

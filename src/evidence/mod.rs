//! Evidence: the caller's sources, project files, pages, search, and the checks by code.

/// The evidence of one review.
#[derive(Debug, Default)]
pub struct Dossier {}

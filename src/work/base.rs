//! The branch that a pull request is to be merged into.

use crate::text::code_span;
use crate::workspace::git::{FileDiff, GitError, Repository};

const FETCH_ADVICE: &str = "with actions/checkout, set `fetch-depth: 0`";

/// The base branch, and how the working tree differs from its merge base with that branch.
pub struct Base {
    /// The name that the user gave.
    pub name: String,
    /// The hash of the base branch's latest commit.
    pub tip: String,
    pub merge_base: String,
    pub(super) diffs: Vec<FileDiff>,
}

impl Base {
    /// Blocks. The error says what to do.
    pub(super) fn find(repository: &Repository, name: &str) -> Result<Self, String> {
        let shown = code_span(name);
        let failed = |error: GitError| match error {
            GitError::NoRepository => {
                format!("cannot compare with {shown}: {error}; run this in the branch's checkout")
            }
            GitError::TimedOut => format!("cannot compare with {shown}: {error}; raise `deadline_seconds`"),
            _ => format!("cannot compare with {shown}: {error}"),
        };
        // A checkout in CI has the base branch only as the remote's.
        let tip = match repository.commit_named(name).map_err(failed)? {
            None => repository.commit_named(&format!("origin/{name}")).map_err(failed)?,
            found => found,
        };
        let Some(tip) = tip else {
            return Err(format!(
                "git has no branch or commit {shown}; check the name given to --base, or fetch it ({FETCH_ADVICE})"
            ));
        };
        let Some(merge_base) = repository.merge_base(&tip).map_err(failed)? else {
            return Err(match repository.is_shallow().map_err(failed)? {
                true => format!(
                    "this clone is shallow, and has no merge base with {shown}; run `git fetch --unshallow` \
                     ({FETCH_ADVICE})"
                ),
                false => format!("there is no merge base with {shown}; give --base the branch that this one came from"),
            });
        };
        let diffs = repository.diffs_from(Some(&merge_base)).map_err(failed)?;
        Ok(Self { name: name.into(), tip, merge_base, diffs })
    }
}

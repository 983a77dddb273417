//! Shares out the files that the process may have open, so that there is always one left to save a review.

/// The usual limit is 256 on macOS and 1,024 on Linux, and a process may nearly always raise its own.
const WANTED: u64 = 16_384;
/// A review needs a file descriptor for each reviewer's call, and for a few links, searches or sources.
const PER_REVIEW: usize = 12;
/// These are kept for the standard streams, the runtime, and calls that ask no model.
const RESERVED: usize = 32;

/// The number of files that the work for clients may use.
#[derive(Clone, Copy)]
pub struct OpenFiles(usize);

impl OpenFiles {
    /// Raises the limit as far as is needed and allowed.
    pub fn raise_limit() -> Self {
        let limit = rlimit::increase_nofile_limit(WANTED).unwrap_or(256).min(WANTED);
        Self((limit as usize).saturating_sub(RESERVED))
    }

    /// Half is for the reviews.
    pub fn max_reviews(self) -> usize {
        (self.0 / 2 / PER_REVIEW).max(1)
    }

    /// The other half is for the callers.
    pub fn max_connections(self) -> usize {
        (self.0 / 2).max(1)
    }
}

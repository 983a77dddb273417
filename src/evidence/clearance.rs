//! How much of a transcript one reviewer may be sent.

use crate::work::{SentStep, WorkStep};

/// Secrets are masked at either level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clearance {
    /// Only what the rule on sending lists: runs, git, and files that Council itself may read.
    #[default]
    Listed,
    /// Every step. Nothing new leaves the machine this way, or else the user has chosen it.
    Everything,
}

impl Clearance {
    pub(super) fn view_of(self, step: &WorkStep) -> &SentStep {
        match self {
            Self::Listed => step.listed(),
            Self::Everything => step.whole(),
        }
    }
}

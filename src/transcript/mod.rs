//! Reads each client's transcript into the same typed steps.

mod calls;
mod claude;
mod codex;
mod files;
pub mod gemini;
mod read;
mod steps;

pub use claude::Ending;
pub use claude::live::{continues_after, read_before_call};
pub use read::{read, read_until};
pub use steps::{Action, ChangeKind, Gap, Status, Step, Transcript};

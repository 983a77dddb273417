//! Reads each client's transcript into the same typed steps.

mod calls;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod files;
mod gemini;
mod opencode;
mod patches;
mod read;
mod steps;

pub use claude::ExpectedAnswer;
pub use claude::live::{continues_after, read_before_call};
pub use files::{in_folder, time};
pub use read::{read, read_conversations, read_last_steps, read_until};
pub use steps::{Action, ChangeKind, FEEDBACK_MARK, Gap, Status, Step, Transcript};

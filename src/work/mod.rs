//! The one account of an assistant's work: the request, the steps, the changes and the runs.
//!
//! It is built from a transcript and from git, and either may be missing. Commands are analysed, and git is asked, only
//! when something needs them.
#![allow(dead_code, unused_imports)]

mod account;
mod change;
mod find_changes;
mod request;
mod runs;
mod sending;
mod shell;
mod step;

pub use account::Work;
pub use change::Change;
pub use request::Request;
pub use runs::{Purpose, Run, RunOutcome, Selection, is_test_file, purpose};
pub use sending::{SentStep, WITHHELD};
pub use shell::{Invocation, Operator, invocations};
pub use step::WorkStep;

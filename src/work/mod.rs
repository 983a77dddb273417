//! The one account of an assistant's work: the request, the steps, the changes and the runs.
//!
//! It is built from a transcript and from git, and either may be missing. Commands are analysed, and git is asked, only
//! when something needs them.

mod account;
mod base;
mod change;
mod effects;
mod file_kinds;
mod find_changes;
mod folders;
mod hidden_work;
mod quoting;
mod recent_runs;
mod request;
mod reruns;
mod rules;
mod runs;
mod sending;
mod shell;
mod staleness;
mod step;
mod test_report;
mod versions;

pub use account::Work;
pub use change::{Change, changed_lines, changes_statements, line_counts, marked_lines};
pub use file_kinds::{is_code, is_program, is_shell_script, is_test, is_test_file};
pub use rules::RULES_FILE;
pub use runs::{Purpose, Run, RunOutcome, Selection, script_command};
pub use sending::{SentStep, WITHHELD};
pub use shell::{Invocation, Operator, invocations};
pub use step::WorkStep;
pub use test_report::TestReport;
pub use versions::Versions;

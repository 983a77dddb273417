//! The coding assistants that Council can be added to, and its entries in their settings.

mod claude;
mod client;
mod command;
mod file;
mod hook_entry;
mod hook_status;
mod install;
mod project_entry;
mod server_entry;

pub use claude::current_claude_session;
pub use client::Client;
pub use command::{DEFAULT_REVIEWERS_FLAG, Launch, is_temporary, own_path};
pub use hook_status::{has_own_hook, hook_statuses, installed_reviewers};
pub use install::SetupPlan;

//! The user's project on disk: which files may be read, and finding names and definitions in them.

pub mod api;
mod definitions;
pub mod git;
mod ignored;
mod key_files;
mod listing;
pub mod nearest;
pub mod packages;
mod project;
mod role;
pub mod search;
mod source_file;
pub mod syntax;
mod worktrees;

pub use definitions::{Definition, DefinitionKind, looks_like_definition};
pub use key_files::holds_keys;
pub use project::{Access, Located, MAX_SOURCE_BYTES, Project, read_file, remove_unless_regular};
pub use role::Role;
pub use source_file::SourceFile;

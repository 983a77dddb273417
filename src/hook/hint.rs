//! Tells the user once, and not after every answer, how to declare a command that Council does not know.

use crate::config::Config;
use crate::record::{Record, WarningCode};
use crate::reviewers::write_private;
use crate::text;

/// The record's hint, unless it was given before in this project. A file in the cache folder remembers that.
pub(super) fn take(record: &Record, config: &Config) -> Option<String> {
    let hint = &record.warning(WarningCode::UnknownCommand)?.message;
    // The first code span is the command. The kinds that are suggested for it vary with its output.
    let name = text::digest([config.project_dir.to_string_lossy().as_ref(), hint.split('`').nth(1)?]);
    let marker = config.cache_dir.as_ref()?.join("hints").join(name);
    (!marker.exists() && write_private(&marker, b"").is_ok()).then(|| hint.clone())
}

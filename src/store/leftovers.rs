//! Removes the hidden `.part` files that a killed process left behind.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::name;

/// No live writer holds a file this long, even by the clock of a file server.
const STALE_AFTER: Duration = Duration::from_secs(600);

/// When a folder was last cleared. It is not cleared at each save, because listing a large folder is slow.
#[derive(Debug, Clone, Default)]
pub struct Cleanup(Arc<Mutex<Option<Instant>>>);

impl Cleanup {
    pub fn run_if_due(&self, folder: &Path) {
        let mut last = self.0.lock();
        if last.is_none_or(|last| last.elapsed() > STALE_AFTER) {
            *last = Some(Instant::now());
            drop(last);
            remove_stale(folder);
        }
    }
}

pub fn remove_stale(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_stale).map(|entry| entry.path()) {
        // A folder that was being made holds only this file.
        if !path.is_symlink() {
            let _ = fs::remove_file(path.join(".gitignore"));
        }
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir(&path));
    }
}

/// The folder may be the user's own, so only names of the forms that we make count.
fn is_stale(entry: &DirEntry) -> bool {
    let file_name = entry.file_name();
    let Some(id) = file_name.to_str().and_then(|name| name.strip_prefix('.')?.strip_suffix(".part")) else {
        return false;
    };
    let is_ours = uuid::Uuid::try_parse(id).is_ok()
        || ["0000-00-00_00-00-00_", "00000000_000000"].iter().any(|pattern| name::starts_like(id, pattern));
    let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
    is_ours && age.is_some_and(|age| age > STALE_AFTER)
}

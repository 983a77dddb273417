//! Replies kept for a day, so that the very same question costs no call. A cache that cannot be used is a miss.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Reply;
use crate::blocking;
use crate::claims::{Origin, Passage};
use crate::workspace::read_file;

const TTL: Duration = Duration::from_secs(24 * 3600);
const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: u64 = 20_000_000;
const MAX_ENTRY_BYTES: usize = 500_000;
/// Listing the folder costs more than a write, so it is done at a process's first write and then now and again.
const WRITES_PER_EVICTION: usize = 32;

/// A folder with one file for each reply, shared by all of the user's processes.
pub struct ReplyCache {
    folder: PathBuf,
    writes: AtomicUsize,
}

#[derive(Serialize, Deserialize)]
struct CachedReply {
    model: String,
    text: String,
    /// The address and the text of each of the provider's own search results.
    found: Vec<(String, String)>,
}

impl ReplyCache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, writes: AtomicUsize::new(0) }
    }

    /// The reply, and the model that gave it.
    pub fn get(&self, digest: &str) -> Option<(Reply, String)> {
        let path = self.path(digest);
        let metadata = fs::metadata(&path).ok()?;
        age(&metadata).filter(|_| metadata.len() <= MAX_ENTRY_BYTES as u64)?;
        let entry: CachedReply = serde_json::from_slice(&read_file(&path).ok()?).ok()?;
        let passages = entry.found.into_iter().map(|(url, text)| Passage::new(url, text, Origin::Search)).collect();
        Some((Reply { text: entry.text, cut: false, passages }, entry.model))
    }

    pub async fn put(&self, digest: &str, reply: &Reply, model: &str) {
        let found = reply.passages.iter().map(|passage| (passage.source.clone(), passage.text.clone())).collect();
        let entry = serde_json::to_vec(&CachedReply { model: model.into(), text: reply.text.clone(), found });
        let Some(entry) = entry.ok().filter(|entry| entry.len() <= MAX_ENTRY_BYTES) else { return };
        let is_eviction_due = self.writes.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_PER_EVICTION);
        let (path, folder) = (self.path(digest), self.folder.clone());
        let write =
            move || write_private(&path, &entry).and_then(|()| if is_eviction_due { evict(&folder) } else { Ok(()) });
        if let Err(error) = blocking::run(write).await {
            tracing::debug!("cannot write to the cache in {}: {error}", self.folder.display());
        }
    }

    fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{digest}.json"))
    }
}

/// `None` for a file that has expired.
fn age(metadata: &fs::Metadata) -> Option<Duration> {
    // A file server's clock may be a little ahead of ours.
    let age = metadata.modified().ok()?.elapsed().unwrap_or_else(|ahead| ahead.duration());
    (age < TTL).then_some(age)
}

/// Removes what has expired, and then the oldest entries that are over the bounds.
fn evict(folder: &Path) -> io::Result<()> {
    let mut files: Vec<_> = fs::read_dir(folder)?
        .filter_map(|file| {
            let file = file.ok()?;
            let metadata = file.metadata().ok()?;
            Some((age(&metadata).unwrap_or(TTL), metadata.len(), file.path()))
        })
        .collect();
    files.sort_unstable();
    let mut total = 0;
    for (newer, (age, bytes, path)) in files.into_iter().enumerate() {
        total += bytes;
        if age >= TTL || newer >= MAX_ENTRIES || total > MAX_BYTES {
            // Another process may have been quicker.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

/// Replaces a file in one step, readable only by its owner. On Windows the user's own folders are private already.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    fn add_file(cache: &ReplyCache, digest: &str, bytes: u64, age: Duration) {
        let file = fs::File::create(cache.path(digest)).unwrap();
        file.set_len(bytes).unwrap();
        file.set_modified(SystemTime::now() - age).unwrap();
    }

    #[tokio::test]
    async fn a_reply_lasts_a_day() {
        let folder = tempfile::tempdir().unwrap();
        let cache = ReplyCache::new(folder.path().into());
        let reply = Reply { passages: vec![Passage::new("https://a.example", "b", Origin::Search)], ..Reply::new("c") };
        cache.put("digest", &reply, "model").await;
        assert_eq!(cache.get("digest"), Some((reply, "model".into())));
        let file = fs::File::options().write(true).open(cache.path("digest")).unwrap();
        file.set_modified(SystemTime::now() - TTL).unwrap();
        assert_eq!(cache.get("digest"), None);
    }

    #[tokio::test]
    async fn the_oldest_entries_go_when_there_are_too_many_or_too_much() {
        for (count, bytes, kept) in [(MAX_ENTRIES + 5, 1, MAX_ENTRIES), (5, MAX_BYTES / 4, 4)] {
            let folder = tempfile::tempdir().unwrap();
            let cache = ReplyCache::new(folder.path().into());
            add_file(&cache, "expired", 1, TTL);
            for number in 1..=count {
                add_file(&cache, &number.to_string(), bytes, Duration::from_secs(number as u64 * 10));
            }
            cache.put("new", &Reply::new("text"), "").await;
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), kept);
            assert!(cache.path("new").exists() && cache.path("1").exists() && !cache.path("expired").exists());
        }
    }
}

//! A limit on the requests in any one minute, which all of the user's Council processes share.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use chrono::Utc;
use parking_lot::Mutex;

const MINUTE_MILLIS: i64 = 60_000;

pub struct MinuteAllowance {
    limit: usize,
    /// It lists the times of the recent requests, one on each line.
    file: Option<PathBuf>,
    /// The same times in milliseconds since 1970. Where the file cannot be used, they are this process's alone.
    times: Mutex<Vec<i64>>,
}

impl MinuteAllowance {
    pub fn new(limit: usize, file: Option<PathBuf>) -> Self {
        Self { limit, file, times: Mutex::default() }
    }

    /// Counts as many of the wanted requests as may be made now, and says how many that is.
    pub fn take(&self, wanted: usize) -> usize {
        let mut times = self.times.lock();
        let file = self.file.as_deref().and_then(|path| open_locked(path).ok());
        if let Some(saved) = file.as_ref().and_then(|file| io::read_to_string(file).ok()) {
            *times = saved.lines().filter_map(|line| line.parse().ok()).collect();
        }
        let now = Utc::now().timestamp_millis();
        times.retain(|time| (now - MINUTE_MILLIS..=now).contains(time));
        let granted = wanted.min(self.limit.saturating_sub(times.len()));
        times.extend(std::iter::repeat_n(now, granted));
        if let Some(Err(error)) = file.map(|file| save(file, &times)) {
            tracing::debug!("the times of recent requests were not saved: {error}");
        }
        granted
    }
}

fn open_locked(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

fn save(mut file: File, times: &[i64]) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(times.iter().map(|time| format!("{time}\n")).collect::<String>().as_bytes())
}

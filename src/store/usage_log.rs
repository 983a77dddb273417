//! Every call to a model, in one file a day that all of the user's processes append to. The daily budget is counted here.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use chrono::{DateTime, FixedOffset, Local, NaiveDate, SubsecRound};
use serde::{Deserialize, Serialize};

use crate::config::{Budget, Config};
use crate::record::{Call, ReviewerReport, Totals};
use crate::report::{BudgetUse, dollars};
use crate::text::count;
use crate::workspace::remove_unless_regular;

/// The lock is held for one read and one write, so only a stopped process holds it this long.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// A call is written when it starts and again when it ends, so that one whose process is killed still counts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LoggedCall {
    id: String,
    started: DateTime<FixedOffset>,
    #[serde(flatten)]
    pub call: Call,
}

/// Why no call may be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BudgetError {
    #[error("{} of {} is spent; wait until midnight, or raise budget.daily_calls", ReviewerReport::DAILY_BUDGET, count(*.0 as usize, "call"))]
    Calls(u64),
    #[error("{} of {} is spent; wait until midnight, or raise budget.daily_usd", ReviewerReport::DAILY_BUDGET, dollars(*.0))]
    Dollars(f64),
    #[error("{} cannot be counted ({}); set XDG_DATA_HOME to a folder that can be written to", ReviewerReport::DAILY_BUDGET, .0)]
    Uncounted(String),
}

#[derive(Debug, Default)]
pub struct UsageLog {
    folder: Option<PathBuf>,
    budget: Budget,
    /// What has been read of the latest day, so that a server reads each line once.
    /// The mutex is that of `std`, because the public `Meter` holds this log and must stay unwind safe.
    latest: Mutex<DayLog>,
}

#[derive(Debug, Default)]
struct DayLog {
    path: PathBuf,
    bytes_read: u64,
    /// By id. A call's later line replaces its earlier one.
    calls: BTreeMap<String, Call>,
}

impl LoggedCall {
    pub fn starting_now(call: Call) -> Self {
        Self { id: format!("{:016x}", uuid::Uuid::new_v4().as_u64_pair().1), started: now(), call }
    }
}

fn now() -> DateTime<FixedOffset> {
    Local::now().fixed_offset().trunc_subsecs(0)
}

impl UsageLog {
    /// Does no I/O.
    pub fn new(config: &Config) -> Self {
        let folder = config.data_dir.as_ref().map(|folder| folder.join("usage"));
        Self { folder, budget: config.budget, latest: Mutex::default() }
    }

    /// Writes a call that is about to be sent, unless the budget is spent. No other process comes between the two.
    pub fn admit(&self, call: &LoggedCall) -> Result<(), BudgetError> {
        if !self.budget.is_set() {
            self.write(call);
            return Ok(());
        }
        let _lock = self.lock_within_budget(call.started.date_naive())?;
        self.append(call).map_err(|error| self.uncounted(&error))
    }

    /// A log that cannot be written fails no review.
    pub fn write(&self, call: &LoggedCall) {
        if let Err(error) = self.append(call) {
            tracing::debug!("cannot write the log of calls: {error}");
        }
    }

    /// Whether a call could be made now. Without a budget, nothing is read.
    pub fn check_budget(&self) -> Result<(), BudgetError> {
        if self.budget.is_set() { self.lock_within_budget(now().date_naive()).map(drop) } else { Ok(()) }
    }

    /// `None` without a budget.
    pub fn budget_use(&self) -> Option<BudgetUse> {
        let today = || self.totals(now().date_naive()).unwrap_or_default();
        self.budget.is_set().then(|| BudgetUse { budget: self.budget, today: today() })
    }

    /// The calls of each day from this one on, oldest first.
    pub fn since(&self, first: NaiveDate) -> io::Result<BTreeMap<NaiveDate, Vec<Call>>> {
        let files = match fs::read_dir(self.folder()?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            files => files?,
        };
        let date_of = |file: fs::DirEntry| file.file_name().to_str()?.strip_suffix(".jsonl")?.parse().ok();
        let read = |date: NaiveDate| {
            let mut day = DayLog::default();
            day.catch_up(&self.path(date)?)?;
            Ok((date, day.calls.into_values().collect()))
        };
        files.flatten().filter_map(date_of).filter(|date| *date >= first).map(read).collect()
    }

    pub fn folder(&self) -> io::Result<&Path> {
        self.folder.as_deref().ok_or_else(|| io::Error::other("there is no home folder"))
    }

    /// Returns the lock, unless the day's budget is spent.
    fn lock_within_budget(&self, date: NaiveDate) -> Result<File, BudgetError> {
        let lock = self.lock().map_err(|error| self.uncounted(&error))?;
        let spent = self.totals(date).map_err(|error| self.uncounted(&error))?;
        match self.budget {
            Budget { daily_calls: Some(calls), .. } if spent.calls >= calls => Err(BudgetError::Calls(calls)),
            Budget { daily_usd: Some(usd), .. } if spent.known_usd() >= usd => Err(BudgetError::Dollars(usd)),
            _ => Ok(lock),
        }
    }

    fn totals(&self, date: NaiveDate) -> io::Result<Totals> {
        let mut day = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        day.catch_up(&self.path(date)?)?;
        Ok(Totals::of(day.calls.values()))
    }

    fn path(&self, date: NaiveDate) -> io::Result<PathBuf> {
        Ok(self.folder()?.join(format!("{date}.jsonl")))
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        fs::create_dir_all(self.folder()?)?;
        remove_unless_regular(path)?;
        File::options().create(true).read(true).append(true).open(path)
    }

    /// The line is appended in one write, so that the lines of several processes do not mix.
    fn append(&self, call: &LoggedCall) -> io::Result<()> {
        let mut file = self.open(&self.path(call.started.date_naive())?)?;
        // After a crash or a full disk the last line may be unfinished, and a line joined to it could not be read.
        let separator = if ends_mid_line(&mut file)? { "\n" } else { "" };
        file.write_all(format!("{separator}{}\n", serde_json::to_string(call)?).as_bytes())
    }

    /// The lock is on a file of its own, since on Windows a lock on the log would keep others from appending.
    fn lock(&self) -> io::Result<File> {
        let (file, started) = (self.open(&self.folder()?.join("lock"))?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn uncounted(&self, error: &io::Error) -> BudgetError {
        let place = self.folder.as_ref().map(|folder| format!("{}: ", folder.display()));
        BudgetError::Uncounted(format!("{}{error}", place.unwrap_or_default()))
    }
}

fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}

impl DayLog {
    /// Reads the lines that are new, and skips any that is broken. An unfinished last line is read again next time.
    fn catch_up(&mut self, path: &Path) -> io::Result<()> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |metadata| metadata.len());
        if path != self.path || length < self.bytes_read {
            *self = Self { path: path.into(), ..Self::default() };
        }
        if length == self.bytes_read {
            return Ok(());
        }
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(self.bytes_read))?;
        file.read_to_end(&mut bytes)?;
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            if line.ends_with(b"\n") {
                self.bytes_read += line.len() as u64;
            }
            if let Ok(LoggedCall { id, call, .. }) = serde_json::from_slice(line) {
                self.calls.insert(id, call);
            }
        }
        Ok(())
    }
}

//! Runs git to read a repository that is not trusted: nothing that its settings name is run, and nothing is written.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const DEFAULT_MAX_BYTES: usize = 8 << 20;
const MAX_ERROR_BYTES: usize = 2_000;

/// Otherwise these settings would start a program, rewrite the index, or escape the letters in file names.
const OVERRIDES: &[&str] = &[
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "diff.autoRefreshIndex=false",
    "status.submoduleSummary=false",
    "submodule.recurse=false",
];

/// The variables of git's that say where the user's own settings are. The rest could point it at another repository.
const KEPT_VARIABLES: &[&str] =
    &["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"];

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum GitError {
    #[error("git is not installed, or is not on PATH")]
    Missing,
    #[error("the folder is not in a git repository")]
    NoRepository,
    #[error("git did not answer in time")]
    TimedOut,
    #[error("git failed: {0}")]
    Failed(String),
}

/// The subcommands that are known to be safe here.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subcommand {
    CatFile,
    CheckAttr,
    CheckIgnore,
    Config,
    Diff,
    Grep,
    Log,
    LsFiles,
    MergeBase,
    RevParse,
    Status,
}

impl Subcommand {
    /// The name, and the flags that keep it from running diff drivers, gpg, or git inside a submodule.
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::CatFile => &["cat-file", "blob"],
            Self::CheckAttr => &["check-attr"],
            Self::CheckIgnore => &["check-ignore"],
            Self::Config => &["config"],
            Self::Diff => &["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all"],
            Self::Grep => &["grep", "--no-color", "--no-textconv", "--no-recurse-submodules"],
            Self::Log => &["log", "--no-color", "--ignore-submodules=all", "--no-show-signature", "--pretty=medium"],
            Self::LsFiles => &["ls-files"],
            Self::MergeBase => &["merge-base"],
            Self::RevParse => &["rev-parse"],
            Self::Status => &["status", "--ignore-submodules=dirty"],
        }
    }

    /// Whether it may compare the working tree's files with the index, which passes them through filters.
    fn runs_filters(self) -> bool {
        matches!(self, Self::Diff | Self::Status)
    }
}

#[derive(Debug)]
pub struct GitOutput {
    pub stdout: Vec<u8>,
    /// Output past the limit was dropped.
    pub truncated: bool,
}

impl GitOutput {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }
}

/// Whether the folder is the top of a checkout.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The top of the checkout that holds the folder.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_repository(above))
}

#[derive(Clone, Copy)]
pub enum TimeLimit {
    /// Each call may take this long.
    PerCall(Duration),
    /// No call goes on after this time, however many are made.
    Until(Instant),
}

/// Git in one folder. Calls block.
pub struct Git {
    folder: PathBuf,
    pub(super) limit: TimeLimit,
    max_bytes: usize,
    filter_overrides: OnceLock<Result<Vec<String>, GitError>>,
}

impl Git {
    pub fn new(folder: &Path, limit: TimeLimit) -> Self {
        Self { folder: folder.to_owned(), limit, max_bytes: DEFAULT_MAX_BYTES, filter_overrides: OnceLock::new() }
    }

    pub fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Status 1 with no message is git's way to say "nothing found", and gives an empty output.
    /// Text from outside must come after `--` or `-e`, so that it is not read as a flag.
    pub fn run(&self, subcommand: Subcommand, arguments: &[impl AsRef<OsStr>]) -> Result<GitOutput, GitError> {
        let deadline = match self.limit {
            TimeLimit::PerCall(timeout) => Instant::now() + timeout,
            TimeLimit::Until(deadline) => deadline,
        };
        self.run_until(deadline, subcommand, arguments)
    }

    fn run_until(
        &self,
        deadline: Instant,
        subcommand: Subcommand,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<GitOutput, GitError> {
        // Asked first, because on a Mac without developer tools merely starting `git` opens a dialog.
        if repository_root(&self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone())).is_none() {
            return Err(GitError::NoRepository);
        }
        let mut command = self.command();
        if subcommand.runs_filters() {
            let overrides = self.filter_overrides.get_or_init(|| self.find_filter_overrides(deadline)).clone()?;
            command.args(overrides.iter().flat_map(|setting| ["-c", setting]));
        }
        command.args(subcommand.arguments()).args(arguments);
        let mut child = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => GitError::Missing,
            _ => failed(error),
        })?;
        let output = self.communicate(&mut child, deadline);
        // Both do nothing if it has already ended.
        let _ = child.kill();
        let _ = child.wait();
        output
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("GIT_") && !KEPT_VARIABLES.contains(&name)) {
                command.env_remove(name);
            }
        }
        // A partial clone fetches missing objects. Older gits lack the first switch, so no protocol is allowed either.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("LC_ALL", "C");
        command.args(["--no-pager", "--no-optional-locks", "-C"]).arg(&self.folder);
        command.args(OVERRIDES.iter().flat_map(|setting| ["-c", setting]));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Git has no switch for all filters, so each one is emptied by name.
    fn find_filter_overrides(&self, deadline: Instant) -> Result<Vec<String>, GitError> {
        let listed =
            self.run_until(deadline, Subcommand::Config, &["--null", "--name-only", "--get-regexp", r"^filter\."])?;
        match str::from_utf8(&listed.stdout) {
            // `-c` ends a name at its first `=`.
            Ok(names) if !listed.truncated && !names.contains('=') => {
                Ok(names.split_terminator('\0').map(|name| format!("{name}=")).collect())
            }
            _ => Err(GitError::Failed("the repository has a filter that cannot be switched off".into())),
        }
    }

    fn communicate(&self, child: &mut Child, deadline: Instant) -> Result<GitOutput, GitError> {
        let stdout = read_in_background(child.stdout.take(), self.max_bytes.saturating_add(1), false)?;
        // Git would die of a closed pipe after many warnings.
        let stderr = read_in_background(child.stderr.take(), MAX_ERROR_BYTES, true)?;

        let mut stdout = receive(&stdout, deadline)?;
        if stdout.len() > self.max_bytes {
            stdout.truncate(self.max_bytes);
            return Ok(GitOutput { stdout, truncated: true });
        }
        let stderr = receive(&stderr, deadline)?;
        let message = String::from_utf8_lossy(&stderr);
        let error = message.lines().find_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
        let status = child.wait().map_err(failed)?;
        match (status.code(), error) {
            (Some(0), _) | (Some(1), None) => Ok(GitOutput { stdout, truncated: false }),
            (_, Some(error)) if error.starts_with("not a git repository") => Err(GitError::NoRepository),
            (_, Some(error)) => Err(GitError::Failed(error.to_owned())),
            (_, None) => Err(GitError::Failed(status.to_string())),
        }
    }
}

fn receive(pipe: &Pipe, deadline: Instant) -> Result<Vec<u8>, GitError> {
    let time_left = deadline.saturating_duration_since(Instant::now());
    pipe.recv_timeout(time_left).map_err(|_| GitError::TimedOut)?.map_err(failed)
}

type Pipe = mpsc::Receiver<io::Result<Vec<u8>>>;

/// Reads up to `limit` bytes. With `drains` it discards the rest, and otherwise it closes the stream there.
fn read_in_background(
    stream: Option<impl Read + Send + 'static>,
    limit: usize,
    drains: bool,
) -> Result<Pipe, GitError> {
    let mut stream = stream.ok_or_else(|| failed(io::ErrorKind::BrokenPipe.into()))?;
    let mut read = move || {
        let mut bytes = Vec::new();
        stream.by_ref().take(limit as u64).read_to_end(&mut bytes)?;
        if drains {
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(bytes)
    };
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(read())).map_err(failed)?;
    Ok(receiver)
}

fn failed(error: io::Error) -> GitError {
    GitError::Failed(error.to_string())
}

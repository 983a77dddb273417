//! Git's facts about the project: its status, its diff and its recent commits. Each is asked for when first needed.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};

use super::command::{Git, GitError, Subcommand, TimeLimit, is_repository};
use super::diff::{self, FileDiff};

const SUBMODULE_MODE: &str = "160000";
const RECENT_COMMITS: &str = "-30";
/// As many as fit on any command line.
const MAX_ASKED_FILES: usize = 100;

/// The part of a repository that is under one folder. Paths are relative to that folder. Its methods block.
pub struct Repository {
    folder: PathBuf,
    git: Git,
    /// After a call has timed out, git is not asked again.
    has_timed_out: AtomicBool,
    status: OnceLock<Result<Vec<Uncommitted>, GitError>>,
    commits: OnceLock<Result<Vec<Commit>, GitError>>,
}

#[derive(Debug, Clone)]
pub struct Uncommitted {
    pub path: String,
    pub is_untracked: bool,
}

#[derive(Debug, Clone)]
pub struct Commit {
    pub hash: String,
    pub time: DateTime<Utc>,
    /// The first commit of a history holds every file, and so shows no change.
    pub is_first: bool,
    pub files: Vec<String>,
}

impl Repository {
    /// Opens a repository in which each call may take this long.
    pub fn new(folder: &Path, timeout: Duration) -> Self {
        Self::open(folder, TimeLimit::PerCall(timeout))
    }

    /// Opens a repository whose calls share one deadline.
    pub fn until(folder: &Path, deadline: Instant) -> Self {
        Self::open(folder, TimeLimit::Until(deadline))
    }

    fn open(folder: &Path, limit: TimeLimit) -> Self {
        Self {
            folder: folder.into(),
            git: Git::new(folder, limit),
            has_timed_out: AtomicBool::new(false),
            status: OnceLock::new(),
            commits: OnceLock::new(),
        }
    }

    pub fn status(&self) -> Result<&[Uncommitted], GitError> {
        self.status.get_or_init(|| self.read_status()).as_deref().map_err(Clone::clone)
    }

    /// The submodules that are checked out, each with its path. Git's own look inside them would obey their settings, so
    /// each is read as a repository of its own.
    pub fn submodules(&self) -> Result<Vec<(String, Self)>, GitError> {
        let listed = match self.whole(Subcommand::LsFiles, &["--stage", "-z"]) {
            Err(GitError::Failed(_)) if !self.folder.join(".gitmodules").exists() => return Ok(Vec::new()),
            listed => listed?,
        };
        let links = listed
            .split('\0')
            .filter(|entry| entry.starts_with(SUBMODULE_MODE))
            .filter_map(|entry| entry.split_once('\t'));
        let checked_out = links
            .map(|(_, path)| (path, self.folder.join(path)))
            .filter(|(_, folder)| !folder.is_symlink() && is_repository(folder));
        Ok(checked_out.map(|(path, folder)| (path.into(), Self::open(&folder, self.git.limit))).collect())
    }

    /// Whether any branch has ever had a file whose path ends this way.
    pub fn has_ever_had(&self, ending: &str) -> Result<bool, GitError> {
        Ok(!self
            .whole(Subcommand::Log, &["--all", "-1", "--format=%H", "--", &format!(":(glob)**/{ending}")])?
            .is_empty())
    }

    /// Newest first.
    pub fn recent_commits(&self) -> Result<&[Commit], GitError> {
        self.commits.get_or_init(|| self.read_commits()).as_deref().map_err(Clone::clone)
    }

    /// `hash` must be hexadecimal.
    pub fn has_commit(&self, hash: &str) -> Result<bool, GitError> {
        self.resolves(&format!("{hash}^{{commit}}"))
    }

    /// The hash of the commit that a branch, a tag or any other revision names.
    pub fn commit_named(&self, revision: &str) -> Result<Option<String>, GitError> {
        // Git would read it as a flag.
        if revision.starts_with('-') {
            return Ok(None);
        }
        let hash = self.whole(Subcommand::RevParse, &["--verify", "--quiet", &format!("{revision}^{{commit}}")])?;
        Ok(hash.lines().next().map(String::from))
    }

    /// The last commit that `HEAD` shares with the commit that has this hash.
    pub fn merge_base(&self, hash: &str) -> Result<Option<String>, GitError> {
        Ok(self.whole(Subcommand::MergeBase, &[hash, "HEAD"])?.lines().next().map(String::from))
    }

    pub fn is_shallow(&self) -> Result<bool, GitError> {
        Ok(self.whole(Subcommand::RevParse, &["--is-shallow-repository"])?.trim() == "true")
    }

    /// The bytes of a file in a commit. It is an error if the commit has no such file.
    pub fn file_at(&self, commit: &str, path: &str) -> Result<Vec<u8>, GitError> {
        self.whole_bytes(Subcommand::CatFile, &[&format!("{commit}:./{path}")])
    }

    /// Whether a branch of a remote held the commit when it was last heard from.
    pub fn is_pushed(&self, revision: &str) -> Result<bool, GitError> {
        Ok(self.whole(Subcommand::Log, &["-1", "--format=%H", revision, "--not", "--remotes", "--"])?.is_empty())
    }

    /// Whether the current branch follows a remote's.
    pub fn has_upstream(&self) -> bool {
        self.resolves("@{upstream}") == Ok(true)
    }

    /// Whether git follows a file whose path ends this way.
    pub fn tracks(&self, ending: &str) -> Result<bool, GitError> {
        let patterns = [format!(":(literal){ending}"), format!(":(glob)**/{ending}")];
        Ok(!self.whole(Subcommand::LsFiles, &["--", &patterns[0], &patterns[1]])?.is_empty())
    }

    /// How the working tree differs from a commit, or from `HEAD`. Files that git does not track yet are included.
    pub fn diffs_from(&self, commit: Option<&str>) -> Result<Vec<FileDiff>, GitError> {
        let flags = ["--raw", "--patch", "-z", "--unified=3", "--no-prefix", "--no-renames", "--relative"];
        let arguments = [&flags[..], &[commit.unwrap_or("HEAD"), "--"]].concat();
        let (tracked, untracked) = thread::scope(|scope| {
            let untracked = scope.spawn(|| self.whole(Subcommand::LsFiles, &["-z", "--others", "--exclude-standard"]));
            (self.whole(Subcommand::Diff, &arguments), untracked.join().unwrap_or(Err(GitError::TimedOut)))
        });
        let mut files = diff::parse(&tracked?);
        // A name that ends in a slash is another repository.
        for path in untracked?.split_terminator('\0').filter(|path| !path.ends_with('/')) {
            files.push(FileDiff { path: path.into(), is_new: true, ..FileDiff::default() });
        }
        Ok(files)
    }

    /// What the last commit and the uncommitted changes add to tracked files, as a patch.
    pub fn latest_changes(&self) -> Result<String, GitError> {
        let base = if self.resolves("HEAD~1")? { "HEAD~1" } else { "HEAD" };
        self.whole(Subcommand::Diff, &["--unified=0", base, "--", "."])
    }

    /// The uncommitted changes, which hold every line that only `HEAD` has. Reading them is much faster than searching
    /// `HEAD`. They are empty outside a repository and before its first commit.
    pub fn uncommitted_changes(&self) -> Result<String, GitError> {
        match self.whole(Subcommand::Diff, &["--unified=0", "--no-renames", "HEAD", "--", "."]) {
            Err(GitError::NoRepository) => Ok(String::new()),
            Err(GitError::Failed(_)) if !self.resolves("HEAD")? => Ok(String::new()),
            diff => diff,
        }
    }

    /// Whether a file of the checkout has the name as a whole word.
    pub fn has_word(&self, name: &str) -> Result<bool, GitError> {
        let arguments = ["--untracked", "--files-with-matches", "--word-regexp", "--fixed-strings", "-I", "-e", name];
        Ok(!self.git.run(Subcommand::Grep, &arguments)?.stdout.is_empty())
    }

    /// Whether the file had this line in the last commit, or just before it. It is false where git cannot tell.
    pub fn had_line(&self, file: &str, line: usize) -> bool {
        let pattern = format!(":(literal){file}");
        let line_count = |commit: &str| {
            let counted = self.whole(Subcommand::Grep, &["--count", "-e", "", commit, "--", &pattern]).ok()?;
            counted.trim_end().rsplit(':').next()?.parse::<usize>().ok()
        };
        ["HEAD", "HEAD~1"].into_iter().filter_map(line_count).any(|lines| lines >= line)
    }

    fn resolves(&self, revision: &str) -> Result<bool, GitError> {
        Ok(!self.whole(Subcommand::RevParse, &["--verify", "--quiet", revision])?.is_empty())
    }

    fn read_status(&self) -> Result<Vec<Uncommitted>, GitError> {
        let is_top = is_repository(&self.folder);
        let prefix = if is_top { String::new() } else { self.whole(Subcommand::RevParse, &["--show-prefix"])? };
        let flags = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", "."];
        let listed = self.whole(Subcommand::Status, &flags)?;
        let entry = |line: &str| {
            let path = line.get(3..)?.strip_prefix(prefix.trim_end_matches('\n'))?;
            Some(Uncommitted { path: path.into(), is_untracked: line.starts_with('?') })
        };
        Ok(listed.split_terminator('\0').filter_map(entry).collect())
    }

    /// Those of the files that git passes through a filter. Filters are not run here, so these may only seem changed.
    pub fn filtered(&self, files: &[&str]) -> Result<Vec<String>, GitError> {
        let asked = &files[..files.len().min(MAX_ASKED_FILES)];
        let listed = self.whole(Subcommand::CheckAttr, &[&["-z", "filter", "--"], asked].concat())?;
        let fields: Vec<&str> = listed.split('\0').collect();
        let with_filter = fields.chunks_exact(3).filter(|entry| !["unspecified", "unset"].contains(&entry[2]));
        Ok(with_filter.map(|entry| entry[0].to_owned()).collect())
    }

    fn read_commits(&self) -> Result<Vec<Commit>, GitError> {
        let flags = [RECENT_COMMITS, "-z", "--format=%x01%H %ct %P", "--name-only", "--no-renames", "--relative"];
        match self.whole(Subcommand::Log, &flags) {
            Err(GitError::Failed(_)) if !self.resolves("HEAD")? => Ok(Vec::new()),
            log => Ok(log?.split('\u{1}').filter_map(parse_commit).collect()),
        }
    }

    fn whole(&self, subcommand: Subcommand, arguments: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.whole_bytes(subcommand, arguments)?).into_owned())
    }

    /// Output that was cut would prove an absence that is not there.
    fn whole_bytes(&self, subcommand: Subcommand, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        if self.has_timed_out.load(Ordering::Relaxed) {
            return Err(GitError::TimedOut);
        }
        let output = self.git.run(subcommand, arguments);
        self.has_timed_out.fetch_or(matches!(output, Err(GitError::TimedOut)), Ordering::Relaxed);
        let output = output?;
        if output.truncated { Err(GitError::Failed("its answer is too long".into())) } else { Ok(output.stdout) }
    }
}

fn parse_commit(entry: &str) -> Option<Commit> {
    let mut fields = entry.split_terminator('\0');
    let mut header = fields.next()?.splitn(3, ' ');
    let (hash, time, parents) = (header.next()?, header.next()?, header.next()?);
    Some(Commit {
        hash: hash.into(),
        time: DateTime::from_timestamp(time.parse().ok()?, 0)?,
        is_first: parents.is_empty(),
        files: fields.map(|file| file.trim_start_matches('\n').to_owned()).collect(),
    })
}

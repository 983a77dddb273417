//! Whether git ignores a path. Git itself is asked, since its rules can come from many places.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use ignore::WalkBuilder;

use super::git::{Git, GitError, GitOutput, Subcommand, TimeLimit, is_repository, repository_root};

const GIT_TIMEOUT: Duration = Duration::from_secs(5);
/// Room for the names of about a million files.
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// `path` is a real path under `root`. A repository on the way is judged by the one around it.
pub fn is_ignored(root: &Path, path: &Path) -> Result<bool, String> {
    let between = path.ancestors().skip(1).take_while(|folder| *folder != root && folder.starts_with(root));
    let mut inner = path;
    for folder in between.filter(|folder| is_repository(folder)).chain([root]) {
        if is_ignored_from(folder, inner)? {
            return Ok(true);
        }
        inner = folder;
    }
    Ok(false)
}

fn is_ignored_from(folder: &Path, path: &Path) -> Result<bool, String> {
    let Ok(relative) = path.strip_prefix(folder) else { return Ok(false) };
    if path == folder && is_repository(folder) {
        return Ok(false);
    }
    // With the dot, a name that begins with a colon is not read as a pattern.
    let argument = Path::new(".").join(relative);
    if let Some(output) = ask_git(folder, Subcommand::CheckIgnore, &[OsStr::new("--"), argument.as_os_str()])? {
        return Ok(!output.stdout.is_empty());
    }
    let mut matchers = walker_without_git(folder).build_matchers();
    Ok(matchers.iter_mut().any(|matcher| matcher.matched(relative, path.is_dir()).is_ignore()))
}

/// `None` where git has no say: it is not installed, or knows of no repository of this user's here.
pub fn ask_git(
    folder: &Path,
    subcommand: Subcommand,
    arguments: &[impl AsRef<OsStr>],
) -> Result<Option<GitOutput>, String> {
    let git = Git::new(folder, TimeLimit::PerCall(GIT_TIMEOUT)).with_max_bytes(MAX_OUTPUT_BYTES);
    match git.run(subcommand, arguments) {
        Ok(output) => Ok(Some(output)),
        Err(GitError::Missing | GitError::NoRepository) => Ok(None),
        Err(GitError::Failed(why)) if why.contains("dubious ownership") => Ok(None),
        Err(error) => Err(format!("it is not known which files git ignores ({error}); see whether `git status` works")),
    }
}

/// Reads the ignore files itself. Outside a repository, a `.gitignore` still says what its owner would not share.
pub fn walker_without_git(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.hidden(false).ignore(false).require_git(repository_root(folder).is_some());
    walker
}

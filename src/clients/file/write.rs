//! Replaces several settings files together, so that a failure leaves all of them as they were.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{EditedFile, read_text};

const TEMPORARY_PREFIX: &str = ".council-setup-";

/// A file's new content, complete and on disk beside it.
struct StagedFile {
    target: PathBuf,
    content: NamedTempFile,
    /// The old bytes, for undoing the change. `None` if the file is new.
    original: Option<Vec<u8>>,
}

/// All files are written under temporary names first, and only then renamed.
pub fn write_all(files: &[EditedFile]) -> Result<(), String> {
    files.iter().for_each(|file| remove_leftovers(&file.path));
    let failure = |path: &Path, error: io::Error| format!("cannot write {}: {error}.", path.display());
    let changed = files.iter().filter(|file| file.is_changed());
    let staged = changed.map(|file| stage(file).map_err(|error| failure(&file.path, error)));
    let staged: Vec<StagedFile> =
        staged.collect::<Result<_, _>>().map_err(|why| format!("{why} Nothing was changed."))?;
    let mut replaced = Vec::new();
    for StagedFile { target, content, original } in staged {
        if let Err(refused) = content.persist(&target) {
            return Err(format!("{} {}", failure(&target, refused.error), undo(replaced)));
        }
        replaced.push((target, original));
    }
    Ok(())
}

/// Removes the temporary files that an earlier run left beside this file when it was killed.
fn remove_leftovers(path: &Path) {
    let Ok(target) = target_of(path) else { return };
    for entry in target.parent().into_iter().flat_map(fs::read_dir).flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            // One that cannot be removed now does no harm, and the next run tries again.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Settings are often links into a repository of dotfiles.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    if path.is_symlink() { path.canonicalize() } else { std::path::absolute(path) }
}

fn stage(file: &EditedFile) -> io::Result<StagedFile> {
    let target = target_of(&file.path)?;
    let content = write_beside(&target, file.after.as_bytes())?;
    if read_text(&target)? != file.before {
        return Err(io::Error::other("another program has just changed it; run this again"));
    }
    let original = target.exists().then(|| fs::read(&target)).transpose()?;
    Ok(StagedFile { target, content, original })
}

/// A temporary file with the target's owner and permissions. It is removed when it is dropped.
fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, folder)?;
    if let Ok(metadata) = target.metadata() {
        if metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        file.as_file().set_permissions(metadata.permissions())?;
        // Under sudo, the file must stay the user's.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Puts back the files that were replaced already, and says how that went.
fn undo(replaced: Vec<(PathBuf, Option<Vec<u8>>)>) -> String {
    for (target, original) in replaced {
        let undone = match original {
            Some(bytes) => write_beside(&target, &bytes).and_then(|file| Ok(file.persist(&target).map(drop)?)),
            None => fs::remove_file(&target),
        };
        if let Err(error) = undone {
            return format!("{} was changed, and could not be put back: {error}.", target.display());
        }
    }
    "Nothing was changed.".into()
}

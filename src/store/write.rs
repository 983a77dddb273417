//! Writing files so that no reader sees half of one and no writer replaces another's.
//!
//! Each file is written under a hidden name and then renamed. Creating the hidden file is also what reserves an id,
//! which needs neither locks nor hard links and so works on any file system. Nothing waits for the disk to flush:
//! that guards only against a power cut, and can take longer than all the rest of a review's own work.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::{NamedTempFile, TempPath};

use super::name;

/// A file that is being written. It is removed if it is dropped before it is published.
pub struct PendingFile {
    hidden: NamedTempFile,
    path: PathBuf,
}

impl PendingFile {
    /// A file that will take the place of any `id.extension` in the folder.
    pub fn replacing(folder: &Path, id: &str, extension: &str) -> io::Result<Self> {
        Self::open(folder.join(format!(".{}.part", uuid::Uuid::new_v4())), name::file(folder, id, extension))
    }

    /// Reserves the first free id of `stem`, then `stem` with a number from 2, and opens its JSON file.
    pub fn reserve(
        folder: &Path,
        stem: &str,
        separator: char,
        is_taken: impl Fn(&str) -> bool,
    ) -> io::Result<(String, Self)> {
        for number in 1..100_000 {
            let id = if number == 1 { stem.to_owned() } else { format!("{stem}{separator}{number}") };
            if is_taken(&id) {
                continue;
            }
            match Self::open(folder.join(format!(".{id}.part")), name::file(folder, &id, "json")) {
                // The id is tested again, because another writer may have published under it in the meantime.
                Ok(pending) if !is_taken(&id) => return Ok((id, pending)),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Err(io::Error::other("every name for this second is taken"))
    }

    fn open(hidden: PathBuf, path: PathBuf) -> io::Result<Self> {
        let file = File::create_new(&hidden)?;
        Ok(Self { hidden: NamedTempFile::from_parts(file, TempPath::try_from_path(hidden)?), path })
    }

    pub fn write_text(mut self, content: &str) -> io::Result<Self> {
        self.hidden.as_file_mut().write_all(content.as_bytes())?;
        Ok(self)
    }

    pub fn write_json(self, value: &impl Serialize) -> io::Result<Self> {
        self.write_text(&(serde_json::to_string_pretty(value)? + "\n"))
    }

    /// Closes the file, and gives it its real name.
    pub fn publish(self) -> io::Result<PathBuf> {
        self.hidden.into_temp_path().persist(&self.path)?;
        Ok(self.path)
    }
}

//! Reading one saved file, whatever has happened to it since.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chrono::{DateTime, Local};
use serde_json::Value;

use super::error::{Unreadable, reason};
use crate::format::FORMAT;
use crate::text;

/// Far above any file that we write.
const SIZE_LIMIT: u64 = 64 << 20;

pub fn unreadable(path: &Path, why: impl ToString) -> Unreadable {
    let name = text::one_line(&path.file_name().unwrap_or_default().to_string_lossy());
    Unreadable { name, why: why.to_string(), needs_newer_release: false }
}

/// Only plain files are read: a link in a cloned repository could lead to any of the user's files.
fn open(path: &Path) -> Result<(File, u64), Unreadable> {
    let failed = |error| unreadable(path, reason(&error));
    match path.symlink_metadata().map_err(failed)? {
        found if found.is_symlink() => Err(unreadable(path, "it is a link, and links are not followed")),
        found if !found.is_file() => Err(unreadable(path, "it is not a file")),
        found if found.len() == 0 => Err(unreadable(path, "it is empty")),
        found if found.len() > SIZE_LIMIT => Err(unreadable(path, format!("it is over {} MB", SIZE_LIMIT >> 20))),
        found => Ok((File::open(path).map_err(failed)?, found.len())),
    }
}

pub fn first_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Unreadable> {
    let (file, size) = open(path)?;
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    file.take(limit).read_to_end(&mut bytes).map_err(|error| unreadable(path, reason(&error)))?;
    Ok(bytes)
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, Unreadable> {
    first_bytes(path, SIZE_LIMIT)
}

pub fn text(path: &Path) -> Result<String, Unreadable> {
    text::decode(&bytes(path)?).map_err(|error| unreadable(path, error))
}

/// The JSON of a review or a debate, unless a later release saved it in a newer format.
pub fn json(path: &Path) -> Result<Value, Unreadable> {
    let json: Value =
        serde_json::from_str(&text::to_unicode(&bytes(path)?, None)).map_err(|error| match error.is_eof() {
            true => unreadable(path, "it is cut short"),
            false => unreadable(path, format!("it is not valid JSON (line {})", error.line())),
        })?;
    match json["format"].as_u64() {
        Some(format) if format > FORMAT.into() => {
            let why = format!("it is in format {format}, and this release reads up to format {FORMAT}");
            Err(Unreadable { needs_newer_release: true, ..unreadable(path, why) })
        }
        _ => Ok(json),
    }
}

/// `what` names the expected content for the user, such as "a debate".
pub fn not_a(path: &Path, what: &str) -> Unreadable {
    unreadable(path, format!("it is JSON, but not {what}"))
}

/// When the file last changed, or 1970 if that is unknown or absurd.
pub fn modified(path: &Path) -> DateTime<Local> {
    let age = || path.symlink_metadata().ok()?.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok();
    age().and_then(|age| DateTime::from_timestamp(age.as_secs().try_into().ok()?, 0)).unwrap_or_default().into()
}

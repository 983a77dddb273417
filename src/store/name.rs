//! Ids, and the file names made from them.

use std::path::{Path, PathBuf};

use super::StoreError;
use crate::text;

/// Short enough to leave room for the folder in Windows' 260 characters.
const SLUG_LIMIT: usize = 60;

/// Lower-case ASCII words joined by `-`, cut between words; `otherwise` if the text has none.
pub fn slug(text: &str, otherwise: &str) -> String {
    let mut slug = slug::slugify(text::head(text.trim(), 1000));
    if slug.len() > SLUG_LIMIT {
        slug.truncate(slug[..=SLUG_LIMIT].rfind('-').filter(|end| *end > SLUG_LIMIT / 2).unwrap_or(SLUG_LIMIT));
    }
    if slug.is_empty() { otherwise.to_owned() } else { slug }
}

/// The id in what a user typed, which may end in one of these extensions. It cannot name another folder.
pub fn id<'a>(typed: &'a str, extensions: &[&str]) -> Result<&'a str, StoreError> {
    let typed = typed.trim();
    let id = typed.rsplit_once('.').filter(|(_, end)| extensions.contains(end)).map_or(typed, |(stem, _)| stem);
    let is_illegal = |c: char| c.is_control() || matches!(c, '/' | '\\') || (cfg!(windows) && c == ':');
    if id.is_empty() || id.len() > 250 || id.starts_with('.') || id.contains(is_illegal) {
        return Err(StoreError::InvalidId);
    }
    Ok(id)
}

/// Whether the text starts like `pattern`, in which `0` stands for any digit.
pub fn starts_like(text: &str, pattern: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() >= pattern.len() && text.bytes().zip(pattern.bytes()).all(fits)
}

/// Unlike `Path::with_extension`, this keeps a dot inside the id.
pub fn file(folder: &Path, id: &str, extension: &str) -> PathBuf {
    folder.join(format!("{id}.{extension}"))
}

/// Unlike `Path::exists`, this counts a link that leads nowhere.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

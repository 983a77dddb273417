//! Another program's settings file. Only what is changed is rewritten, so comments and layout stay.

mod comments;
mod json;
mod toml;
mod write;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use serde_json::{Map, Value, json};

pub use write::write_all;

type SettingsTable = Map<String, Value>;

pub struct SettingsFile {
    pub path: PathBuf,
    /// This is always an object. Change it, and then call [`SettingsFile::edited`].
    pub settings: Value,
    original: SettingsTable,
    text: String,
}

/// A file's new content, not yet written.
pub struct EditedFile {
    path: PathBuf,
    before: String,
    after: String,
}

impl EditedFile {
    pub fn is_changed(&self) -> bool {
        self.after != self.before
    }
}

impl SettingsFile {
    /// A file that does not exist is empty.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = read_text(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let original = parse(path, &text).map_err(|why| format!("{} is not valid ({why})", path.display()))?;
        Ok(Self { path: path.into(), settings: original.clone().into(), original, text })
    }

    /// Removes the table or list at the end of these keys if it is empty, and then each table above it that has become
    /// empty. One that holds a comment stays.
    pub fn remove_if_empty(&mut self, keys: &[&str]) {
        let Some((key, above)) = keys.split_last() else { return };
        let has_comment = !is_toml(&self.path)
            && json::source_of(&self.text, keys).is_some_and(|source| comments::find(&source, false).next().is_some());
        let parent = above.iter().try_fold(&mut self.settings, |value, key| value.get_mut(*key));
        let Some(parent) = parent.and_then(Value::as_object_mut) else { return };
        let is_empty = |value: &Value| *value == json!({}) || *value == json!([]);
        if !has_comment && parent.get(*key).is_some_and(is_empty) {
            parent.shift_remove(*key);
            self.remove_if_empty(above);
        }
    }

    pub fn edited(self) -> Result<EditedFile, String> {
        let Some(wanted) = self.settings.as_object().filter(|wanted| **wanted != self.original) else {
            return Ok(EditedFile { path: self.path, after: self.text.clone(), before: self.text });
        };
        let update = if is_toml(&self.path) { toml::update } else { json::update };
        // Read again, so that an odd file, such as one that has a key twice, is refused and not damaged.
        let after = update(&self.text, &self.original, wanted)
            .map(|after| comments::restore(&self.text, &after, is_toml(&self.path)))
            .filter(|after| parse(&self.path, after).is_ok_and(|found| found == *wanted))
            .ok_or_else(|| format!("cannot change {} safely; look for a key that it has twice", self.path.display()))?;
        Ok(EditedFile { path: self.path, before: self.text, after })
    }
}

/// Nothing is repaired or guessed, since the text is written back.
fn read_text(path: &Path) -> io::Result<String> {
    let bytes = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(String::new()),
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        _ => std::fs::read(path)?,
    };
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.map(String::from).ok_or_else(|| io::Error::other("it is not UTF-8"))
}

fn parse(path: &Path, text: &str) -> Result<SettingsTable, String> {
    if is_toml(path) { toml::parse(text) } else { json::parse(text) }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

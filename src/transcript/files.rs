//! Reads the files in which clients keep their transcripts: JSON Lines, or one JSON document.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::steps::Gap;
use crate::text::{contains_any, repair_json, to_unicode};

/// How far back a transcript is read for a review. Screenshots can make one this long.
pub const MAX_BYTES: u64 = 64 << 20;
/// Enough of a file's start to hold the fields that name its kind.
const OPENING_BYTES: u64 = 4096;
/// Enough of a row's start to hold its type.
const ROW_OPENING_BYTES: usize = 160;
const BUFFER_BYTES: usize = 64 << 10;

/// The whole lines at the end of a regular file. They are read as they are asked for, so a long file takes little memory.
pub struct TranscriptFile {
    reader: BufReader<DecodeReaderBytes<Take<File>, Vec<u8>>>,
    /// The start of the file's first row, without any white space.
    pub opening: String,
    /// The file is one JSON document that is spread over many lines.
    is_document: bool,
    /// The file is longer, and its first lines are left out.
    pub is_cut: bool,
    /// How many bytes will be read.
    pub length: u64,
}

impl TranscriptFile {
    /// Leaves out what comes before the last `max_bytes`.
    pub fn open(path: &Path, max_bytes: u64) -> io::Result<Self> {
        // Opening a named pipe would wait for ever.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut file = File::open(path)?;
        let mut first_bytes = Vec::with_capacity(OPENING_BYTES as usize);
        file.by_ref().take(OPENING_BYTES).read_to_end(&mut first_bytes)?;
        let first_text = to_unicode(&first_bytes, Some(UTF_8));
        let first_line = first_text.trim_start().lines().next().unwrap_or_default();
        let is_document = first_line.trim_end() == "{";
        let opening: &str = if is_document { &first_text } else { first_line };
        let opening = opening.split_whitespace().collect();

        let start = file.seek(SeekFrom::Start(metadata.len().saturating_sub(max_bytes)))?;
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file.take(max_bytes));
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, decoded);
        if start > 0 {
            reader.skip_until(b'\n')?;
        }
        Ok(Self { reader, opening, is_document, is_cut: start > 0, length: metadata.len() - start })
    }

    /// Opens the file only if all of it fits in `room`, and takes its length from `room`.
    pub fn open_whole(path: &Path, room: &mut u64) -> Option<Self> {
        let file = Self::open(path, *room).ok().filter(|file| !file.is_cut)?;
        *room -= file.length;
        Some(file)
    }

    /// Each row. A gap stands for a damaged row, or for the start of a file that was cut. `parse` gets the row's bytes.
    pub fn rows<T>(mut self, parse: impl Fn(&[u8]) -> Option<T>) -> impl Iterator<Item = Result<T, Gap>> {
        let start = self.is_cut.then_some(Err(Gap::NoStart));
        let (mut row, mut has_failed) = (Vec::new(), false);
        let rows = std::iter::from_fn(move || {
            while !has_failed {
                row.clear();
                let reader = &mut self.reader;
                match if self.is_document { reader.read_to_end(&mut row) } else { reader.read_until(b'\n', &mut row) } {
                    Ok(0) => break,
                    Ok(_) if row.trim_ascii().is_empty() => {}
                    Ok(_) => return Some(parse(&row).ok_or(Gap::Damaged)),
                    Err(_) => {
                        has_failed = true;
                        return Some(Err(Gap::Damaged));
                    }
                }
            }
            None
        });
        start.into_iter().chain(rows)
    }

    /// The rows as JSON. A row whose start has one of the `unneeded` texts is not parsed, and is given as null.
    pub fn values(self, unneeded: &'static [&'static str]) -> impl Iterator<Item = Result<Value, Gap>> {
        self.rows(move |row| {
            let start = String::from_utf8_lossy(&row[..row.len().min(ROW_OPENING_BYTES)]);
            if contains_any(&start, unneeded) { Some(Value::Null) } else { parse_row(row) }
        })
    }

    pub fn into_text(mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.reader.read_to_end(&mut bytes)?;
        Ok(to_unicode(&bytes, Some(UTF_8)).into_owned())
    }
}

/// Clients cut long texts in the middle of a character, so a row that does not parse is repaired and tried again.
pub fn parse_row<T: DeserializeOwned>(row: &[u8]) -> Option<T> {
    serde_json::from_slice(row).or_else(|_| serde_json::from_str(&repair_json(row))).ok()
}

/// The path that a step means if it took place in this folder. Without a folder, a relative path stays relative.
pub fn in_folder(folder: Option<&Path>, path: impl AsRef<Path>) -> PathBuf {
    folder.unwrap_or(Path::new("")).join(path)
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The words of a message, which is either a text or a list of blocks.
pub fn text_of(content: &Value) -> String {
    content.as_str().into_iter().chain(list(content).iter().filter_map(|block| block["text"].as_str())).join("\n")
}

/// A time that is written as text, or as milliseconds since 1970.
pub fn time(value: &Value) -> Option<DateTime<Utc>> {
    match value {
        Value::String(text) => text.parse().ok(),
        _ => DateTime::from_timestamp_millis(value.as_i64()?),
    }
}

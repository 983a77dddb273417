//! Why a saved file could not be read or written.

use std::path::PathBuf;

const RESTORE: &str = "restore the file from a copy, or delete it";

/// A file that could not be read, and why.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{name} cannot be read: {why}")]
pub struct Unreadable {
    /// The file's name, without its folder.
    pub name: String,
    /// Such as "it is cut short".
    pub why: String,
    /// The file is sound, and a later release saved it.
    #[serde(skip)]
    pub needs_newer_release: bool,
}

/// Why a file could not be saved or read.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("that is not an id; use one from the list of saved reviews or debates, without a folder")]
    InvalidId,
    /// Holds the id.
    #[error("nothing is saved under the id `{0}`; use one from the list of saved reviews or debates")]
    NotFound(String),
    #[error("{0}; {remedy}", remedy = if .0.needs_newer_release { "upgrade Council to open it" } else { RESTORE })]
    Unreadable(#[from] Unreadable),
    /// Holds the id.
    #[error("debate {0} was saved by Council of Mine and is never changed; start a new debate on its topic")]
    Foreign(String),
    #[error("could not save in {}: {why}; set {setting} to a folder that can be written", folder.display())]
    Unwritable { folder: PathBuf, why: String, setting: &'static str },
    #[error("too many files are open; raise the limit with `ulimit -n`, or run fewer reviews at once")]
    TooManyOpenFiles,
}

/// Whether the process or the system has as many files open as it may. No folder is to blame for that.
pub fn is_out_of_files(error: &std::io::Error) -> bool {
    #[cfg(unix)]
    let codes = [libc::EMFILE, libc::ENFILE];
    // ERROR_TOO_MANY_OPEN_FILES.
    #[cfg(not(unix))]
    let codes = [4];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// The system's reason, without its error number.
pub fn reason(error: &std::io::Error) -> String {
    let message = error.to_string().to_lowercase();
    message.split(" (os error").next().unwrap_or_default().trim_end_matches('.').to_owned()
}

//! What a reviewer may ask to be shown before it gives its final verdicts.

use std::fmt;

/// One thing that a reviewer wants to read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum EvidenceRequest {
    /// A file of the project or of an installed package, or its lines `from` to `to`, counted from 1.
    Read { path: String, from: Option<usize>, to: Option<usize> },
    /// The whole definition of a function, type or constant.
    Definition(String),
    /// Every place that has this exact text, in the whole project or in the file or folder `within`.
    Search { text: String, within: Option<String> },
    /// The changes to a file or folder. An empty path means all of the changes.
    Diff(String),
    /// A numbered step of the transcript, with its input and its output.
    Step(usize),
}

impl fmt::Display for EvidenceRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { path, from: None, to: None } => write!(f, "the file {path}"),
            Self::Read { path, from: Some(from), to: None } => write!(f, "{path} from line {from}"),
            Self::Read { path, from, to: Some(to) } => write!(f, "lines {} to {to} of {path}", from.unwrap_or(1)),
            Self::Definition(name) => write!(f, "the definition of {name}"),
            Self::Search { text, within: None } => write!(f, "a search for “{text}”"),
            Self::Search { text, within: Some(place) } => write!(f, "a search for “{text}” in {place}"),
            Self::Diff(path) if path.is_empty() => f.write_str("the whole diff"),
            Self::Diff(path) => write!(f, "the diff of {path}"),
            Self::Step(number) => write!(f, "step {number}"),
        }
    }
}

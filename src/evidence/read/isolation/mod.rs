//! Runs parsers in a child process, where a file that is made to exhaust them cannot harm the review.

mod child;
mod parent;
mod protocol;

use std::path::PathBuf;
use std::sync::OnceLock;

use super::format::DocumentFormat;
use super::output::{ItemWriter, ParseError, ParsedItem};
use super::stop::Stop;

/// A program that calls [`isolate_parsers`].
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Has PDF, DOCX, HTML and notebook sources parsed in child processes, with limits on memory and time.
///
/// Call it first in `main`. The children are copies of your program, in which this function does not return.
/// Without it these formats are parsed inside your process, where memory has no limit and a parser stops only
/// between pages.
pub fn isolate_parsers() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == protocol::ARGUMENT) {
        child::serve();
    }
    // On Linux this link still works once an upgrade has replaced the file.
    let running = PathBuf::from("/proc/self/exe");
    if let Ok(program) = if running.exists() { Ok(running) } else { std::env::current_exe() } {
        let _ = PROGRAM.set(program);
    }
}

/// Passes what is read to the receiver, and says why the parser did not finish. It blocks.
pub fn parse(
    format: DocumentFormat,
    bytes: &[u8],
    stop: &Stop,
    receiver: &mut dyn FnMut(ParsedItem),
) -> Result<(), ParseError> {
    match PROGRAM.get() {
        Some(program) => parent::parse(program, format, bytes, stop, receiver),
        None => super::parse::parse(format, bytes, &mut ItemWriter::new(receiver, Some(stop))),
    }
}

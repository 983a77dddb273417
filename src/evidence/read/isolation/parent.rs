//! Starts a child process for one source, collects what it reads, and kills it when time is up.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};

use super::protocol::{ARGUMENT, MAX_MEMORY_BYTES, OUT_OF_MEMORY, ParserMessage, ParserRequest};
use crate::evidence::read::format::DocumentFormat;
use crate::evidence::read::output::{ParseError, ParsedItem};
use crate::evidence::read::stop::{Stop, TOO_SLOW};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// For all reviews of this process, which bounds the memory of their parsers together.
static SLOTS: Semaphore = Semaphore::const_new(8);

pub fn parse(
    program: &Path,
    format: DocumentFormat,
    bytes: &[u8],
    stop: &Stop,
    receiver: &mut dyn FnMut(ParsedItem),
) -> Result<(), ParseError> {
    let _slot = wait_for_slot(stop)?;
    let mut command = Command::new(program);
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let child = command.spawn().map_err(|error| ParseError::Limit(format!("its parser did not start ({error})")))?;
    let (sender, messages) = mpsc::channel();
    thread::scope(|scope| {
        // Dropped before the scope ends, which frees the thread from the pipes.
        let mut child = RunningParser(child);
        if let (Some(input), Some(output)) = (child.0.stdin.take(), child.0.stdout.take()) {
            scope.spawn(move || exchange(format, bytes, input, output, &sender));
        }
        while !stop.is_due() {
            match messages.recv_timeout(POLL_INTERVAL) {
                Ok(ParserMessage::Item(item)) => receiver(item),
                Ok(ParserMessage::End(outcome)) => return outcome,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(child.cause_of_death()),
            }
        }
        Err(ParseError::Limit(TOO_SLOW.into()))
    })
}

fn wait_for_slot(stop: &Stop) -> Result<SemaphorePermit<'static>, ParseError> {
    while !stop.is_due() {
        match SLOTS.try_acquire() {
            Ok(slot) => return Ok(slot),
            Err(_) => thread::sleep(POLL_INTERVAL),
        }
    }
    Err(ParseError::Limit(TOO_SLOW.into()))
}

fn exchange(
    format: DocumentFormat,
    bytes: &[u8],
    mut input: ChildStdin,
    output: ChildStdout,
    sender: &Sender<ParserMessage>,
) -> io::Result<()> {
    writeln!(input, "{}", serde_json::to_string(&ParserRequest { format, length: bytes.len() })?)?;
    input.write_all(bytes)?;
    for line in BufReader::new(output).lines() {
        let _ = sender.send(serde_json::from_str(&line?)?);
    }
    Ok(())
}

struct RunningParser(Child);

impl RunningParser {
    fn cause_of_death(&mut self) -> ParseError {
        // A process that has exited keeps its status.
        let _ = self.0.kill();
        ParseError::Limit(match self.0.wait().ok().and_then(|status| status.code()) {
            Some(OUT_OF_MEMORY) => format!("it needs over {} MB of memory to read", MAX_MEMORY_BYTES / 1_000_000),
            _ => "its parser crashed; save it as text and pass that".into(),
        })
    }
}

impl Drop for RunningParser {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_parser_that_dies_or_does_not_start_is_a_failure() {
        let (stop, _guard) = Stop::before(tokio::time::Instant::now() + Duration::from_secs(600));
        for (program, expected) in [("/usr/bin/false", "crashed"), ("/absent/council", "did not start")] {
            let outcome = parse(Path::new(program), DocumentFormat::Pdf, &vec![0; 1_000_000], &stop, &mut drop);
            assert!(matches!(&outcome, Err(ParseError::Limit(why)) if why.contains(expected)), "{outcome:?}");
        }
    }
}

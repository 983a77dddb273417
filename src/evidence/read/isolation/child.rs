//! The child process: parses one source, and watches its own memory and its parent.

use std::io::{self, BufRead, Read, Write};
use std::process::exit;
use std::thread;
use std::time::Duration;

use futures::executor::block_on;

use super::protocol::{MAX_MEMORY_BYTES, OUT_OF_MEMORY, ParserMessage, ParserRequest};
use crate::blocking::detach;
use crate::evidence::read::output::ItemWriter;
use crate::evidence::read::parse::parse;

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub fn serve() -> ! {
    let Ok((request, bytes)) = read_request() else { exit(2) };
    thread::spawn(exit_with_parent);
    thread::spawn(exit_when_too_large);
    let finished = block_on(detach(move || {
        let mut receiver = |item| send(&ParserMessage::Item(item));
        send(&ParserMessage::End(parse(request.format, &bytes, &mut ItemWriter::new(&mut receiver, None))));
    }));
    exit(i32::from(finished.is_none()))
}

fn read_request() -> io::Result<(ParserRequest, Vec<u8>)> {
    let (mut input, mut line, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut line)?;
    let request: ParserRequest = serde_json::from_str(&line)?;
    input.take(request.length as u64).read_to_end(&mut bytes)?;
    Ok((request, bytes))
}

fn send(message: &ParserMessage) {
    let sent = serde_json::to_string(message).is_ok_and(|line| writeln!(io::stdout(), "{line}").is_ok());
    if !sent {
        exit(1);
    }
}

/// The parent holds the input open for as long as it lives, however it ends.
fn exit_with_parent() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    exit(1);
}

/// Only Linux enforces a resource limit on memory, and a failed allocation would not say which limit was met.
fn exit_when_too_large() {
    while memory_stats::memory_stats().is_none_or(|usage| usage.physical_mem <= MAX_MEMORY_BYTES) {
        thread::sleep(MEMORY_CHECK_INTERVAL);
    }
    exit(OUT_OF_MEMORY);
}

//! Reads one event from the hook's standard input, which a client may leave open or make non-blocking.

use std::io::{ErrorKind, Read};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::text;

/// Past this, the answer is too long to be reviewed in any case.
const MAX_BYTES: u64 = 8_000_000;
const CHUNK_BYTES: usize = 64 << 10;
const POLL: Duration = Duration::from_millis(2);

/// Returns as soon as a whole JSON object has arrived, without waiting for the input to end.
pub fn read_object<T: DeserializeOwned>(input: impl Read) -> Result<T, String> {
    let (mut input, mut bytes, mut chunk) = (input.take(MAX_BYTES), Vec::new(), vec![0; CHUNK_BYTES]);
    loop {
        match input.read(&mut chunk) {
            Ok(0) => return parse(&bytes),
            Ok(length) => {
                bytes.extend_from_slice(&chunk[..length]);
                if let Some(Ok(object)) = ends_like_an_object(&bytes).then(|| parse(&bytes)) {
                    return Ok(object);
                }
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(POLL);
            }
            Err(error) => return Err(error.to_string()),
        }
    }
}

/// PowerShell sends UTF-16, in which a zero byte goes with each of these characters.
fn ends_like_an_object(bytes: &[u8]) -> bool {
    bytes.iter().rfind(|byte| !byte.is_ascii_whitespace() && **byte != 0) == Some(&b'}')
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let json = text::decode(bytes).map_err(|error| error.to_string())?;
    serde_json::from_str(&text::repair_json(json.as_bytes())).map_err(|error| error.to_string())
}

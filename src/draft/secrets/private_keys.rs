//! Private keys in PEM form, whatever stands before each line: a number, a file's name, a quote or a diff's sign.

use std::ops::Range;

use crate::text::starts_with_any;

/// A shorter run of base64 is a word, or the key's last line.
const SHORTEST_LINE: usize = 32;
/// Room between two lines of a key, for a long path in grep's output.
const MAX_GAP_BYTES: usize = 600;
/// Headers such as `DEK-Info`, or a short last line and a checksum, stand between the key and its markers.
const MAX_GAP_LINES: usize = 5;
const DASHES: &str = "-----";

pub fn find(text: &str) -> Vec<Range<usize>> {
    // JSON may escape a slash, which would break up a line. The replacement is as long, so offsets hold.
    let unescaped = text.contains("\\/").then(|| text.replace("\\/", "//"));
    let text = unescaped.as_deref().unwrap_or(text);
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for line in data_lines(text) {
        match blocks.last_mut() {
            Some(block) if is_gap(&text[block.end..line.start]) => block.end = line.end,
            _ => blocks.push(line),
        }
    }
    blocks.into_iter().filter_map(|block| key_in(text, block)).collect()
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(byte)
}

/// Long runs of base64. Hashes in hexadecimal, and most paths, have letters of only one case.
fn data_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    text.as_bytes().split(|byte| !is_base64(byte)).filter_map(move |run| {
        let (start, end) = (next, next + run.len());
        next = end + 1;
        let is_data = run.len() >= SHORTEST_LINE
            && run.iter().any(u8::is_ascii_uppercase)
            && run.iter().any(u8::is_ascii_lowercase);
        is_data.then(|| start + usize::from(text[..start].ends_with('\\') && run[0] == b'n')..end)
    })
}

fn is_gap(between: &str) -> bool {
    between.len() <= MAX_GAP_BYTES && between.matches('\n').count() <= MAX_GAP_LINES && !between.contains(DASHES)
}

/// Either marker will do, since `head`, `tail` and a read with an offset show only one.
fn key_in(text: &str, block: Range<usize>) -> Option<Range<usize>> {
    let reach = 2 * MAX_GAP_BYTES;
    let before = &text[text.floor_char_boundary(block.start.saturating_sub(reach))..block.start];
    let after = &text[block.end..text.floor_char_boundary(block.end + reach)];
    if let Some((gap, rest)) = after.split_once("-----END")
        && is_gap(gap.trim_end_matches('-'))
        && rest.split(DASHES).next().is_some_and(|label| label.contains("PRIVATE KEY"))
    {
        return Some(block.start..block.end + gap.len());
    }
    let follows_header = before.rsplit_once("-----BEGIN").and_then(|(_, rest)| rest.split_once(DASHES));
    let follows_header = follows_header.is_some_and(|(label, gap)| label.contains("PRIVATE KEY") && is_gap(gap));
    let is_putty = before.rsplit_once("Private-Lines:").is_some_and(|(_, gap)| is_gap(gap));
    (follows_header || is_putty || begins_like_a_key(&text[block.clone()])).then_some(block)
}

/// RSA, OpenSSH, EC and Ed25519 keys with no marker, and PEM keys that were encoded again, as for Kubernetes.
fn begins_like_a_key(data: &str) -> bool {
    const STARTS: [&str; 11] = [
        "b3BlbnNzaC1rZXktdjE",
        "MHcCAQEE",
        "MIGHAgEAMBMG",
        "MC4CAQAwBQYD",
        "LS0tLS1CRUdJTiBQUklWQVRF",
        "LS0tLS1CRUdJTiBSU0EgUFJJVkFURS",
        "LS0tLS1CRUdJTiBFQyBQUklWQVRF",
        "LS0tLS1CRUdJTiBPUEVOU1NI",
        "LS0tLS1CRUdJTiBEU0EgUFJJVkFU",
        "LS0tLS1CRUdJTiBQR1AgUFJJVkFU",
        "LS0tLS1CRUdJTiBFTkNSWVBURUQgUFJJVkFU",
    ];
    let data = data.trim_start_matches('+');
    let is_rsa =
        data.starts_with("MII") && data.get(6..).is_some_and(|it| it.starts_with("IBAAK") || it.starts_with("IBADAN"));
    is_rsa || starts_with_any(data, &STARTS)
}

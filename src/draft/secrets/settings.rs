//! Picks the secret values out of environment variables, `.env` files and key files, and leaves the ordinary ones.

use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::labels::Label;
use super::values::{is_name, is_placeholder, is_random, may_be_random};
use super::{private_keys, tokens, urls};
use crate::text::{contains_any, is_among, starts_with_any};

/// A shorter value occurs by chance too often to be masked everywhere.
const MIN_BYTES: usize = 6;
/// A shorter number is more likely a limit, as in `MAX_TOKEN=100000`.
const MIN_DIGITS: usize = 12;
/// Defaults and switches. They protect nothing, and masking them would garble ordinary text.
const ORDINARY_WORDS: &str = "postgres postgresql mariadb mongodb rabbitmq elastic minioadmin localhost password \
    passwd secret changeme default development production staging testing enabled disabled required optional \
    undefined unused ollama docker database administrator example placeholder bearer";
const PLACEHOLDER_PARTS: [&str; 6] = ["your-", "your_", "xxxx", "****", "...", "${"];

/// The secrets among the values of these variables.
pub fn secrets_in_variables<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in variables {
        let value = value.trim().trim_matches(['"', '\'']);
        secrets.extend(is_secret(name, value).then_some(value));
        secrets.extend(urls::find(value).into_iter().filter_map(|span| value.get(span)));
        secrets.extend(secrets_within(name, value));
    }
    distinctive(secrets)
}

/// The secrets in a file such as `.env`, `.npmrc`, `.netrc`, `.pgpass`, `credentials.json` or a private key.
pub fn secrets_in_file(text: &str) -> Vec<String> {
    let by_shape = [private_keys::find, tokens::find, urls::find].into_iter().flat_map(|find| find(text));
    let mut secrets: Vec<&str> = by_shape.filter_map(|span| text.get(span)).collect();
    if text.trim_start().starts_with("-----BEGIN") {
        return distinctive(secrets);
    }
    let mut ordinary = Vec::new();
    for line in text.lines().map(|line| line.trim().trim_start_matches(['#', ' '])) {
        let Some((name, value)) = setting(line) else {
            secrets.extend(unnamed_secret(line));
            continue;
        };
        secrets.extend(secrets_within(name, value));
        if is_secret(name, value) {
            secrets.push(value);
        } else {
            ordinary.push(value);
            secrets.extend(random_parts(value));
        }
    }
    // A password that is also the name of the user or the database is a name first.
    secrets.retain(|secret| is_random(secret) || !ordinary.contains(secret));
    distinctive(secrets)
}

/// The name and the value of `NAME=value`, `export NAME="value"` or `"name": "value",`.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = match line.split_once("\":") {
        Some(json) if line.starts_with('"') => json,
        _ => line.split_once('=').or_else(|| line.split_once(": "))?,
    };
    let rest = rest.trim();
    let value = match rest.chars().next()? {
        '=' => return None,
        quote @ ('"' | '\'' | '`') => quoted(&rest[1..], quote),
        _ => rest.split(" #").next().unwrap_or(rest).trim_end(),
    };
    Some((name.trim(), value))
}

/// The parts of a value that are secrets by themselves: the password in a connection string or after a user's name, and
/// a key without its prefix or suffix.
fn secrets_within<'a>(name: &str, value: &'a str) -> Vec<&'a str> {
    let separators: &[char] = if value.contains(';') { &[';'] } else { &['?', '&', ' '] };
    let options = value.split(separators).filter_map(|option| option.split_once('='));
    let mut parts: Vec<&str> = options.filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value).collect();
    parts.extend(password_of_address(value));
    if is_secret(name, value) {
        parts.extend(value.split_once(':').map(|(_, password)| password).filter(|it| may_be_random(it)));
        parts.extend(value.split(['-', '_', '.', ':']).filter(|part| is_random(part)));
    }
    parts
}

/// The whole value is one address, so its password ends at the last `@`. Go's MySQL driver takes one with no scheme.
fn password_of_address(value: &str) -> Option<&str> {
    let (credentials, host) = value.rsplit_once('@')?;
    let without_scheme = || starts_with_any(host, &["tcp(", "unix(", "/"]).then_some(credentials);
    let (user, password) =
        credentials.split_once("://").map(|(_, rest)| rest).or_else(without_scheme)?.split_once(':')?;
    (!user.contains('/') && !is_placeholder(password)).then_some(password)
}

/// The text up to the first closing quote that is not escaped.
fn quoted(rest: &str, quote: char) -> &str {
    let mut candidates = rest.match_indices(quote).map(|(end, _)| &rest[..end]);
    candidates.find(|inside| !inside.ends_with('\\')).unwrap_or(rest)
}

/// The password of a line of `.netrc` or `.pgpass`, or a line that is a key by itself.
fn unnamed_secret(line: &str) -> Option<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let after_label = words.windows(2).find(|pair| pair[0] == "password").map(|pair| pair[1]);
    let last_field = line.splitn(5, ':').nth(4).filter(|_| words.len() == 1);
    let by_itself = Some(line.trim_matches(['"', '\''])).filter(|line| is_random(line));
    after_label
        .filter(|word| words.len() == 2 || words.contains(&"login") || may_be_random(word))
        .or(last_field)
        .or(by_itself)
}

/// A value with an innocent name may still be a key, or a webhook's address with a key in it.
fn random_parts(value: &str) -> impl Iterator<Item = &str> {
    let path = value.split_once("://").map(|(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    path.unwrap_or(value).split(['/', '?', '&', '=', ',']).filter(|part| is_random(part))
}

fn is_secret(name: &str, value: &str) -> bool {
    // `PWD` and `GOOGLE_APPLICATION_CREDENTIALS` hold paths, but a key in base64 may begin with a slash too.
    let is_path = starts_with_any(value, &["/", "./", "../", "~/"]) && !value.contains(['+', '=']);
    let is_path = is_path || value.contains("://") || value.get(1..3) == Some(":\\");
    let is_small_number = value.len() < MIN_DIGITS && value.bytes().all(|byte| byte.is_ascii_digit());
    match Label::of(name) {
        Some(Label::Password) => true,
        Some(Label::Secret) => !is_path && !is_small_number,
        Some(Label::Hint) => !is_path && may_be_random(value) && value.len() >= MIN_DIGITS,
        None => false,
    }
}

/// Each line of each value, as it is written and without its escapes, unless it is too short or too common to stand for
/// the secret.
fn distinctive(values: Vec<&str>) -> Vec<String> {
    let lines = values.into_iter().flat_map(str::lines).flat_map(|line| line.split("\\n")).map(str::trim);
    let forms = |line: &str| [line.into(), percent_decode_str(line).decode_utf8_lossy().into(), line.replace('\\', "")];
    lines.flat_map(forms).dedup().filter(|line| is_distinctive(line)).collect()
}

fn is_distinctive(value: &str) -> bool {
    let lowercase = value.to_lowercase();
    let is_stand_in = contains_any(&lowercase, &PLACEHOLDER_PARTS)
        || (value.starts_with('<') && value.ends_with('>'))
        || value.strip_prefix('$').is_some_and(is_name)
        || value.starts_with("-----");
    value.len() >= MIN_BYTES && !is_stand_in && !is_among(&lowercase, ORDINARY_WORDS)
}

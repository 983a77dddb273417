//! Values that their name calls secret: in code, settings, a command, a header, a link's parameters or a sentence.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::bytes::Regex;

use super::labels::{KEYWORDS, Label};
use super::literal::Literal;
use super::values::{compile, is_random, may_be_random};
use crate::text::{is_among, starts_with_any};

/// How far after its name a value may begin.
const MAX_SEPARATOR_BYTES: usize = 120;

static KEYWORD: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder().ascii_case_insensitive(true).build(KEYWORDS).expect("the keywords are few and short")
});

/// What makes the next value the name's own.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(?x) ^ (?: \\*["'`] | \*\* | &quot; )? (?: \[\d*\] | \] )?
        (?:
            (?: :[\ \t]*[&\w][\w&'<>\[\].|?:\ ]{0,40}? | \ +string )? [\ \t]+ = [\ \t]   # after a type
          | [\ \t]* (?: := | => | [=!]==? | [?:]?= | :(?:\*\*)? )
          | \\*["']? (?: \ + | \r?\n[^a-z\n]* ) value \ * [=:]                          # XML, Kubernetes, Terraform
          | \\*["'] , (?: [^a-z] | \\[rnt] )* value \\*["']? \ * [=:]                   # a name and a value in JSON
          | > | %3[Dd]
        ) [\ \t]*"#,
    )
});

/// What may lead to the name's value: a call, a default, a sentence, or a space as after a flag.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(?x) ^ (?:
            [|>] [-+]? \r?\n                                                            # a block in YAML
          | (?: \\*["'`] )? [)\]]? [\ \t]* (?: , | \|\| | \?\? | or\  | \| )
          | (?: [\w.:]* \( ){1,3}
          | [`*]* (?: \ (?:is|was|to|as|now|set|be) )* :? [\ \t\n]
        ) \s*"#,
    )
});

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut done = 0;
    for keyword in KEYWORD.find_iter(text) {
        if keyword.start() < done {
            continue;
        }
        let name = name_around(text, keyword.range());
        done = name.end;
        if let Some(secret) = value_of(text, name) {
            done = secret.end;
            secrets.push(secret);
        }
    }
    secrets
}

fn name_around(text: &str, keyword: Range<usize>) -> Range<usize> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let start = text[..keyword.start].trim_end_matches(is_in_name).len();
    start..text.len() - text[keyword.end..].trim_start_matches(is_in_name).len()
}

fn value_of(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    if is_among(&name.to_ascii_lowercase(), "bearer basic") || (name == "token" && before.ends_with("tion: ")) {
        let literal = after.starts_with(' ').then(|| Literal::at(text, span.end + 1, false))??;
        let is_secret = if before.ends_with("tion: ") { is_generated(&literal) } else { is_hinted(&literal) };
        return is_secret.then_some(literal.span);
    }
    let is_parameter = after.starts_with('=') && (before.ends_with(['?', '&']) || before.ends_with("&amp;"));
    let label = if is_parameter { Label::of_parameter(name) } else { Label::of(name) }?;
    let is_element = || Literal::at(text, span.end + 1, false).is_some_and(|literal| literal.is_in_element());
    if after.starts_with("::") || (after.starts_with('>') && !is_element()) {
        return None;
    }
    let assigned = end_of(&ASSIGNMENT, text, span.end);
    if let Some(literal) = assigned.and_then(|start| Literal::at(text, start, is_parameter))
        && is_assigned_secret(label, name, &text[span.end..literal.span.start], &literal)
    {
        return Some(literal.span);
    }
    // After an assignment, the value may be wrapped, as in `Some("…")`, or stand on the next line.
    let literal = Literal::at(text, end_of(&LEAD, text, assigned.unwrap_or(span.end))?, false)?;
    let is_password = label == Label::Password;
    let is_secret = match is_password && name.starts_with("--") {
        true => is_chosen(&literal) && (literal.is_quoted || may_be_random(literal.text)),
        false => is_hinted(&literal) || (is_password && is_password_in_prose(&literal)),
    };
    is_secret.then_some(literal.span)
}

fn end_of(pattern: &Regex, text: &str, start: usize) -> Option<usize> {
    let bytes = &text.as_bytes()[start..text.len().min(start + MAX_SEPARATOR_BYTES)];
    Some(start + pattern.find(bytes)?.end())
}

fn is_assigned_secret(label: Label, name: &str, separator: &str, literal: &Literal<'_>) -> bool {
    let is_constant = !name.contains(|c: char| c.is_ascii_lowercase());
    // As in an `.env` file, where even a plain word is a real secret.
    let is_chosen_by_user = is_constant && ["SECRET", "SECRET_KEY", "_PASS"].iter().any(|end| name.ends_with(end));
    if label == Label::Password || is_chosen_by_user {
        let is_phrase = literal.text.contains(' ');
        let may_be_phrase = is_constant || name.to_ascii_lowercase().ends_with("phrase");
        let is_setting = ["=", ">"].contains(&separator) || (separator.trim() == ":" && literal.ends_line);
        let is_value = literal.is_quoted || is_setting || !literal.is_word();
        return is_value && is_chosen(literal) && (!is_phrase || may_be_phrase);
    }
    if label == Label::Secret { is_generated(literal) } else { is_hinted(literal) }
}

fn is_chosen(literal: &Literal<'_>) -> bool {
    literal.text.len() >= 4 && literal.is_value()
}

fn is_generated(literal: &Literal<'_>) -> bool {
    let is_long_run = literal.text.len() >= 24 && literal.text.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_one_word = literal.text.len() >= 8 && !literal.text.contains(' ');
    // Such as `progress-1` or `CLIENT_SECRET_0`.
    let is_numbered = literal.text.split(['-', '_']).all(|part| part.len() <= 2 || is_plain_word(part));
    is_one_word && (!is_numbered || is_long_run) && literal.is_value() && (may_be_random(literal.text) || is_long_run)
}

fn is_plain_word(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase()) || word.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn is_hinted(literal: &Literal<'_>) -> bool {
    literal.is_value() && is_random(literal.text)
}

/// "The password is hunter2", but not "the password is base64-encoded".
fn is_password_in_prose(literal: &Literal<'_>) -> bool {
    const TERMS: [&str; 13] =
        ["sha", "base", "utf", "aes", "md5", "argon", "pbkdf", "hmac", "rsa", "rfc", "pkcs", "oauth", "http"];
    let lowercase = literal.text.to_ascii_lowercase();
    let is_measure = lowercase.split_once('-').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let is_term = is_measure || lowercase.contains([' ', '_']) || starts_with_any(&lowercase, &TERMS);
    let is_word = literal.text.len() >= 7 && literal.text.starts_with(char::is_alphanumeric);
    is_word && literal.is_value() && may_be_random(literal.text) && !is_term
}

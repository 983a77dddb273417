//! What a draft calls things in code: identifiers, settings, flags, routes and quoted messages.

use super::outline::{Outline, Zone};
use super::paths::paths_in;
use crate::text::{Span, identifier_words, identifiers, is_among, is_compound, is_identifier_char};

const MAX_NAME_BYTES: usize = 120;
/// Keywords and basic types, which every project has everywhere.
const KEYWORDS: &str = "and any as async await bool boolean break case catch class const continue def default dict dyn elif \
    else enum err export extends false False float fn for from func function if impl import in instanceof int interface is \
    let match mut new nil None not null number object Ok or package pub raise return self Self Some static str string String \
    struct this throw true True try type typeof undefined use var void while with yield";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// What to search for.
    pub text: String,
    pub span: Span,
    pub mention: Mention,
    /// `Pool` in `Pool.close` or `Pool::close`.
    pub qualifier: Option<String>,
}

/// How a draft writes a name, from the most to the least deliberate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// The identifier that a code span is about: `close` in `pool.close(force)`.
    Subject,
    /// Anything else in a code span.
    InlineCode,
    /// In a sentence, with no backticks. It may be a product's name, or any quotation.
    Prose,
    Block,
}

impl Name {
    fn new(text: &str, span: Span, mention: Mention) -> Self {
        Self { text: text.into(), span, mention, qualifier: None }
    }
}

/// In the draft's order.
pub fn find(outline: &Outline<'_>) -> Vec<Name> {
    let draft = outline.draft;
    let mut names = Vec::new();
    for code in &outline.inline_code {
        names.extend(in_code_span(code.trim(), draft));
    }
    for line in outline.blocks.iter().flat_map(|block| &block.lines) {
        names.extend(in_code(line, draft, Mention::Block));
    }
    names.extend(in_prose(outline));
    names.retain(is_searchable);
    names.sort_by_key(|name| name.span.start);
    names
}

/// The names in Markdown that is not the draft, such as the user's question.
pub fn names_in(markdown: &str) -> Vec<Name> {
    find(&Outline::of(markdown))
}

fn is_searchable(name: &Name) -> bool {
    (2..=MAX_NAME_BYTES).contains(&name.text.len()) && !name.text.contains('\n') && !is_among(&name.text, KEYWORDS)
}

fn in_code_span(code: &str, draft: &str) -> Vec<Name> {
    let is_one_word = !code.contains(' ');
    if is_one_word && is_path(code) {
        return Vec::new();
    }
    let whole = Name::new(code, Span::locate(code, draft), Mention::InlineCode);
    let is_plain = |c: char| c.is_alphanumeric() || " -".contains(c);
    if is_one_word && code.contains('-') && !code.starts_with('-') && code.chars().all(is_plain) {
        return with_other_spellings(whole);
    }
    let mut names = in_code(code, draft, Mention::InlineCode);
    if code.split(' ').count() >= 3 && code.chars().all(is_plain) && !code.contains(" -") {
        return vec![whole];
    }
    if let Some((subject, qualifier)) = subject_of(code) {
        let span = Span::locate(subject, draft);
        names.retain(|name| name.span != span);
        names.push(Name { qualifier: qualifier.map(String::from), ..Name::new(subject, span, Mention::Subject) });
    }
    names
}

/// Also a file of no known kind, such as `.env` or `server.pem:9`.
fn is_path(word: &str) -> bool {
    let has_line = word.rsplit_once(':').is_some_and(|(file, line)| file.contains('.') && line.parse::<u32>().is_ok());
    let is_hidden_file = word.starts_with('.') && word.chars().all(|c| c.is_ascii_lowercase() || ".-".contains(c));
    has_line || is_hidden_file || !paths_in(word).is_empty() || (word.contains('/') && !word.starts_with(['/', '-']))
}

/// The last part of a qualified name and the part before it, where the code is that name with at most its arguments.
fn subject_of(code: &str) -> Option<(&str, Option<&str>)> {
    let (path, rest) = code.split_at(code.find(['(', '<', '!', '=']).unwrap_or(code.len()));
    let has_only_arguments = rest.is_empty() || rest == "!" || rest.starts_with('=') || rest.ends_with([')', '>']);
    let is_qualified_name = path.trim_end().chars().all(|c| is_identifier_char(c) || ".:#@$".contains(c));
    if !has_only_arguments || !is_qualified_name || path.ends_with(['.', ':']) {
        return None;
    }
    let parts: Vec<&str> = identifiers(path).collect();
    let (subject, qualifiers) = parts.split_last()?;
    Some((subject, qualifiers.last().copied()))
}

fn in_code(code: &str, draft: &str, mention: Mention) -> Vec<Name> {
    let name = |text: &str| Name::new(text, Span::locate(text, draft), mention);
    let mut names: Vec<Name> = quotations(code, &['"', '\'']).into_iter().map(name).collect();
    for word in code.split_whitespace().filter(|word| !word.contains("://")) {
        let is_path = !paths_in(word).is_empty();
        names.extend(in_word(word, name, |identifier| !is_path && identifier.len() > 2));
    }
    names
}

fn in_prose(outline: &Outline<'_>) -> Vec<Name> {
    let draft = outline.draft;
    let name = |text: &str| Name::new(text, Span::locate(text, draft), Mention::Prose);
    let mut names: Vec<Name> = draft.lines().flat_map(|line| quotations(line, &['"', '“', '”'])).map(name).collect();
    for word in draft.split_whitespace().filter(|word| !word.contains("://") && paths_in(word).is_empty()) {
        let word = word.trim_start_matches(['(', '*']);
        names.extend(in_word(word, name, |it| is_compound(it) || word.contains(&format!("{it}()"))));
    }
    names.retain(|name| outline.zone(name.span.start) == Zone::Prose);
    names
}

/// The flags or the route in a word, or else those of its identifiers that are wanted.
fn in_word(word: &str, name: impl Fn(&str) -> Name, is_wanted: impl Fn(&str) -> bool) -> Vec<Name> {
    match route(word) {
        Some(route) => vec![name(route)],
        None if word.starts_with("--") => flags(word).flat_map(|flag| with_other_spellings(name(flag))).collect(),
        None => identifiers(word).filter(|identifier| is_wanted(identifier)).map(name).collect(),
    }
}

/// What stands between quotation marks, where that is more than one identifier.
fn quotations<'a>(line: &'a str, marks: &[char]) -> Vec<&'a str> {
    let closed = &line[..line.rfind(marks).unwrap_or(0)];
    let quoted = closed.split(marks).skip(1).step_by(2).map(|text| text.trim().trim_end_matches(['.', ',']));
    quoted.filter(|text| text.len() > 5 && !text.chars().all(is_identifier_char)).collect()
}

/// `--color=always` has one flag, and `--cache/--no-cache` two.
fn flags(word: &str) -> impl Iterator<Item = &str> {
    let pieces = word.split(|c: char| !is_identifier_char(c) && c != '-');
    pieces.filter(|piece| piece.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
}

/// The part of a route before its first parameter, since each framework spells those differently.
fn route(word: &str) -> Option<&str> {
    let end = word.find(|c: char| !is_identifier_char(c) && !"/-".contains(c)).unwrap_or(word.len());
    let route = word[..end].trim_end_matches('/');
    route.strip_prefix('/')?.starts_with(char::is_alphabetic).then_some(route)
}

/// Libraries derive `--dry-run` and `dry-run` from a field such as `dry_run` or `dryRun`.
fn with_other_spellings(name: Name) -> Vec<Name> {
    let words = identifier_words(&name.text);
    let capitalised =
        |word: &String| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    let camel_case: String = words.iter().take(1).cloned().chain(words.iter().skip(1).map(capitalised)).collect();
    let mut spellings = vec![name.text.clone(), words.join("-"), words.join("_"), camel_case];
    spellings.dedup();
    // Like a name in a block, a guessed spelling counts for little unless the project defines it.
    let mention = |text: &str| if text == name.text { name.mention } else { Mention::Block };
    spellings.iter().map(|text| Name::new(text, name.span, mention(text))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A subject is marked with `*`.
    fn found(draft: &str) -> String {
        let show = |name: Name| match (name.mention, name.qualifier) {
            (Mention::Subject, Some(qualifier)) => format!("*{qualifier}.{}", name.text),
            (Mention::Subject, None) => format!("*{}", name.text),
            _ => name.text,
        };
        names_in(draft).into_iter().map(show).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn every_kind_of_name_is_found() {
        for (draft, expected) in [
            ("`Kiln::fire(heat)` reads `MAX_HEAT`.", "Kiln|*Kiln.fire|heat|*MAX_HEAT"),
            ("Set `KILN_MODE=slow` or `cool: 'at once'`.", "*KILN_MODE|slow|cool|at once|once"),
            ("Pass --dry-run.", "--dry-run|dry-run|dry_run|dryRun"),
            ("`GET /api/pots/{id}` and `x-kiln`", "GET|/api/pots|x-kiln|x_kiln|xKiln"),
            ("It logs \"kiln is too hot\" from check_heat or cool().", "kiln is too hot|check_heat|cool"),
            ("| a | b |\n|---|---|\n| `glaze` | maxHeat |", "*glaze|maxHeat"),
            ("```python\nif kiln.is_hot(): return None\n```", "kiln|is_hot"),
            ("設定はmax_heatです", "max_heat"),
        ] {
            assert_eq!(found(draft), expected, "{draft}");
        }
    }

    #[test]
    fn paths_links_and_plain_words_are_no_names() {
        assert_eq!(
            found(
                "See `src/my_kiln.rs:3`, `src/pots/`, `.env`, `a.pem:9`, my_notes.md and/or https://a.dev/some_page. It is `true`."
            ),
            ""
        );
    }
}

//! The code in a draft, made ready to parse.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::{self, Span};
use crate::workspace::packages::Ecosystem;
use crate::workspace::syntax::{Language, Syntax};

pub type Code<'a> = Syntax<'a, &'a Snippet>;

/// After one of these, the code span in "pass `x=1` to `Client`" is the callee. In "to `Client` methods" it is not.
const CALLEE_ENDINGS: [&str; 7] = ["`.", "`,", "`:", "`;", "` and ", "` so ", "` to "];

/// A code block, or a code span in prose.
pub struct Snippet {
    pub text: String,
    /// Where each line or piece starts, here and in the draft.
    starts: Vec<(usize, usize)>,
    /// It is `None` where the draft does not say.
    language: Option<Language>,
    pub is_inline: bool,
    /// Whether it was put together from two code spans, which the draft may not mean as one call.
    pub is_assembled: bool,
}

impl Snippet {
    /// `lines` are slices of the draft. The result is `None` for a block in a language that is not parsed.
    pub fn block(draft: &str, fence: &str, lines: &[&str]) -> Option<Self> {
        let is_session = lines.iter().any(|line| line.trim_start().starts_with(">>> "));
        let language = if is_session { Some(Language::Python) } else { Language::of_fence(fence) };
        if language.is_none() && !text::is_among(fence, " no_run ignore diff") {
            return None;
        }
        let code = lines.iter().filter_map(|line| match language {
            _ if is_session => [">>> ", "... "].iter().find_map(|prompt| line.trim_start().strip_prefix(prompt)),
            _ if fence == "diff" => line.strip_prefix(['+', ' ']).filter(|_| !line.starts_with("+++")),
            // rustdoc hides these lines.
            Some(Language::Rust) => Some(line.strip_prefix("# ").unwrap_or(line)),
            _ => Some(*line),
        });
        Some(Self::of_lines(draft, code, language, false))
    }

    pub fn inline(draft: &str, code: &str) -> Self {
        Self::of_lines(draft, std::iter::once(code), None, true)
    }

    /// The call that "pass `retries=3` to `httpx.Client`" stands for, given two code spans that follow each other.
    pub fn call_in_prose(draft: &str, first: &str, second: &str) -> Option<Self> {
        static KEYWORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[a-z_0-9]+=[^=]").expect("a valid pattern"));
        let (one, other) = (Span::locate(first, draft), Span::locate(second, draft));
        let (callee, argument) = match draft.get(one.end..other.start)?.trim_matches('`') {
            " to " if CALLEE_ENDINGS.iter().any(|end| draft[other.end..].starts_with(end)) => (second, first),
            " takes " | " accepts " => (first, second),
            _ => return None,
        };
        let callee = callee.trim_end_matches("()");
        let starts =
            vec![(0, Span::locate(callee, draft).start), (callee.len() + 1, Span::locate(argument, draft).start)];
        let text = format!("{callee}({})\n", fill_ellipses(argument));
        let call = Self { text, starts, language: Some(Language::Python), is_inline: true, is_assembled: true };
        (KEYWORD.is_match(argument) && !callee.contains('(')).then_some(call)
    }

    fn of_lines<'a>(
        draft: &str,
        lines: impl Iterator<Item = &'a str>,
        language: Option<Language>,
        is_inline: bool,
    ) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in lines {
            starts.push((text.len(), Span::locate(line, draft).start));
            text.push_str(&fill_ellipses(line));
            // Rust would not parse a bare expression.
            text.push_str(if is_inline && !line.ends_with(';') { ";\n" } else { "\n" });
        }
        Self { text, starts, language, is_inline, is_assembled: false }
    }

    /// The language to read this in for an ecosystem, if it may be that ecosystem's.
    pub fn language_in(&self, ecosystem: Ecosystem) -> Option<Language> {
        let languages: &[Language] = match ecosystem {
            Ecosystem::Python => &[Language::Python],
            Ecosystem::Node => &[Language::TypeScript, Language::Tsx],
            Ecosystem::Rust => &[Language::Rust],
            Ecosystem::Go => &[Language::Go],
        };
        languages.iter().copied().find(|language| self.language.is_none_or(|written| written == *language))
    }

    pub fn span(&self, code: Code<'_>) -> Span {
        let range = code.range();
        let line = self.starts.partition_point(|(start, _)| *start <= range.start).saturating_sub(1);
        let (here, in_draft) = self.starts.get(line).copied().unwrap_or_default();
        let start = in_draft + range.start - here;
        (start..start + range.len()).into()
    }
}

/// Writers leave things out with `…` or `...`. A name of the same length in its place parses in every language.
fn fill_ellipses(line: &str) -> String {
    static ELLIPSIS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([(,=:{\[] *)(?:…|\.\.\.)( *(?:[),;}\]]|$))").expect("a valid pattern"));
    ELLIPSIS.replace_all(line, |found: &Captures<'_>| format!("{}___{}", &found[1], &found[2])).into_owned()
}

//! How a view is marked up, so that each view is written once for Markdown and the terminal.

use anstyle::{AnsiColor, Effects};
use itertools::Itertools;

use super::escape;
use crate::claims::Verdict;
use crate::text;

/// Every method takes other people's text, and keeps it text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Markdown,
    /// With colour codes, which the output stream removes where it is not a terminal.
    Terminal,
}

impl Style {
    pub fn inline(self, text: &str) -> String {
        match self {
            Self::Markdown => escape::inline(text),
            Self::Terminal => text::one_line(text),
        }
    }

    /// One line to be copied as it stands. An assistant reads the Markdown's source, and would copy an escape too.
    pub fn verbatim(self, text: &str) -> String {
        match self {
            Self::Markdown if escape::is_plain(text) => format!("“{text}”"),
            Self::Markdown => escape::code(text),
            Self::Terminal => format!("“{}”", self.source(text)),
        }
    }

    /// The same for a diff of several lines, inside an item of a nested list.
    pub fn nested_diff(self, diff: &str) -> String {
        let block = if self == Self::Markdown { escape::fenced(diff, "diff") } else { text::clean(diff) };
        block.trim_end().lines().map(|line| format!("\n    {line}")).collect()
    }

    /// Several lines, set off from ours.
    pub fn quoted(self, text: &str) -> String {
        match self {
            Self::Markdown => escape::lines(text, "> "),
            Self::Terminal => text::clean(text).trim().lines().map(|line| format!("  {line}")).join("\n"),
        }
    }

    /// A path or a web address.
    pub fn source(self, text: &str) -> String {
        match self {
            Self::Markdown => escape::source(text),
            Self::Terminal => text::clean(text).replace('\n', " "),
        }
    }

    pub fn strong(self, text: &str) -> String {
        self.styled(text, Effects::BOLD.into())
    }

    pub fn heading(self, level: usize, text: &str) -> String {
        match self {
            Self::Markdown => format!("{} {}", "#".repeat(level), self.inline(text)),
            Self::Terminal if level <= 2 => self.styled(text, (Effects::BOLD | Effects::UNDERLINE).into()),
            Self::Terminal => self.strong(text),
        }
    }

    /// Strong text in the colour of a verdict.
    pub fn coloured(self, text: &str, verdict: Verdict) -> String {
        let colour = match verdict {
            Verdict::Verified => AnsiColor::Green,
            Verdict::Disputed => AnsiColor::Red,
            Verdict::NeedsManualCheck => AnsiColor::Yellow,
            Verdict::Unverifiable => AnsiColor::Cyan,
        };
        self.styled(text, colour.on_default().bold())
    }

    fn styled(self, text: &str, ansi: anstyle::Style) -> String {
        match self {
            Self::Markdown => format!("**{}**", self.inline(text)),
            Self::Terminal => format!("{ansi}{}{ansi:#}", self.inline(text)),
        }
    }
}

/// How many characters the widest cell of each column has.
pub fn column_widths<const N: usize>(rows: &[[String; N]]) -> [usize; N] {
    std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
}

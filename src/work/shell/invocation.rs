//! One program that a command line starts.

use itertools::Itertools;

use crate::draft::work::RunKind;
use crate::text::{file_name, is_among};

/// One program with its arguments. Variables and substitutions are kept as they were written.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// The words without quotes, assignments, redirections, or launchers such as `uv run`.
    pub words: Vec<String>,
    /// The words as they were typed, with their launchers.
    pub typed: String,
    /// The files that its output or its errors are sent to.
    pub redirects: Vec<String>,
    /// Whether its standard output goes to one of those files.
    pub is_output_redirected: bool,
    /// The files that it reads through `<`.
    pub inputs: Vec<String>,
    /// The text that it reads through `<<` or `<<<`.
    pub here_documents: Vec<String>,
    /// The programs inside its `$(…)`, backticks and `<(…)`.
    pub substitutions: Vec<Invocation>,
    pub followed_by: Operator,
    /// It is in a group whose output is piped, as `a` is in `(a; b) | tail`, and is not that group's last program.
    pub is_in_piped_group: bool,
    /// It is part of a condition, a loop or a function, so the line's exit status says nothing about it.
    pub is_conditional: bool,
    /// What the project's `.council.toml` says that it runs.
    pub declared_kinds: Option<Vec<RunKind>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Pipe,
    /// `;` or a new line.
    Then,
    Background,
    #[default]
    End,
}

impl Invocation {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The arguments that are not flags.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.arguments().iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }

    /// The same without the values of flags. `is_value` is given the word before an operand, and the operand.
    pub fn operands_except(&self, is_value: impl Fn(&str, &str) -> bool) -> impl Iterator<Item = &str> {
        let pairs = self.words.iter().map(String::as_str).tuple_windows();
        pairs.filter(move |(before, word)| !word.starts_with('-') && !is_value(before, word)).map(|(_, word)| word)
    }

    /// Whether an argument is one of these, alone or before a `=`.
    pub fn has(&self, flags: &str) -> bool {
        self.arguments().iter().any(|word| is_among(word.split('=').next().unwrap_or_default(), flags))
    }

    /// The arguments after a phrase such as `go test`, if the invocation starts with it.
    pub fn after(&self, phrase: &str) -> Option<&[String]> {
        let length = phrase.split(' ').count();
        let (start, rest) = self.words.split_at_checked(length)?;
        start.iter().eq(phrase.split(' ')).then_some(rest)
    }

    /// The script of a `bash -c SCRIPT` among the words, with the index of the word `bash`.
    pub fn shell_script(&self) -> Option<(usize, &str)> {
        let is_shell = |word: &String| is_among(file_name(word), "bash sh zsh dash");
        let shell = self.words.iter().position(is_shell)?;
        let mut flags = self.words[shell + 1..].iter().take_while(|word| word.starts_with('-') || *word == "pipefail");
        let flag = flags.position(|flag| flag.ends_with('c') && !flag.starts_with("--"))?;
        Some((shell, self.words.get(shell + flag + 2)?))
    }

    /// The subcommand, if this is git.
    pub fn git_subcommand(&self) -> Option<&str> {
        let mut words = self.after("git")?.iter();
        loop {
            match words.next()?.as_str() {
                "-C" | "-c" => drop(words.next()),
                flag if flag.starts_with('-') => {}
                subcommand => return Some(subcommand),
            }
        }
    }
}

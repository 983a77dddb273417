//! Splits a shell command into the programs that it starts. It expands nothing, and is no full parser.

use std::iter::Peekable;
use std::str::Chars;

use crate::text::is_among;

/// Words that stand before the program without being it.
const KEYWORDS: &str = "if then else elif do while until ! { } time sudo env nice nohup command exec stdbuf xvfb-run";
/// Programs that run the rest of their arguments.
const LAUNCHERS: [&str; 22] = [
    "uv run",
    "uv tool run",
    "uvx",
    "poetry run",
    "pdm run",
    "pipenv run",
    "pipx run",
    "pixi exec",
    "bundle exec",
    "npx",
    "bunx",
    "npm exec",
    "pnpm exec",
    "pnpm dlx",
    "yarn exec",
    "mise exec",
    "mise x",
    "python -m",
    "py -m",
    "coverage run -m",
    "go tool",
    "dotenv",
];
const LAUNCHER_FLAGS_WITH_VALUE: &str = "--with --extra --group --python --project --directory --package --from -p";

/// One program with its arguments.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// Without variables, launchers such as `uv run`, and redirections. The first has no folder.
    pub words: Vec<String>,
    /// The words as they were typed, with their launchers.
    pub typed: String,
    /// The files that its output is sent to.
    pub redirects: Vec<String>,
    pub followed_by: Operator,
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

pub fn invocations(line: &str) -> Vec<Invocation> {
    let mut splitter = Splitter::default();
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        splitter.take(c, &mut chars);
    }
    splitter.end_invocation(Operator::End);
    let mut found = splitter.found;
    if let Some(last) = found.last_mut().filter(|last| last.followed_by == Operator::Then) {
        last.followed_by = Operator::End;
    }
    found
}

#[derive(Default)]
struct Splitter {
    found: Vec<Invocation>,
    current: Invocation,
    word: String,
    /// What the next word is, if not an argument.
    target: Option<Target>,
    /// The word that ends a here-document which starts on the next line.
    delimiter: Option<String>,
}

enum Target {
    Output,
    Ignored,
    Delimiter,
}

impl Splitter {
    fn take(&mut self, c: char, rest: &mut Peekable<Chars<'_>>) {
        match c {
            '\\' => self.word.extend(rest.next().filter(|next| *next != '\n')),
            '\'' | '`' => self.word.extend(rest.take_while(|next| *next != c)),
            '"' => self.take_double_quoted(rest),
            '$' if rest.next_if_eq(&'(').is_some() => self.take_substitution(rest),
            '#' if self.word.is_empty() => while rest.next_if(|next| *next != '\n').is_some() {},
            '&' if rest.next_if_eq(&'&').is_some() => self.end_invocation(Operator::And),
            '&' if rest.peek() == Some(&'>') => self.end_word(),
            '&' => self.end_invocation(Operator::Background),
            '|' if rest.next_if_eq(&'|').is_some() => self.end_invocation(Operator::Or),
            '|' => {
                rest.next_if_eq(&'&');
                self.end_invocation(Operator::Pipe);
            }
            '>' | '<' => self.take_redirection(c, rest),
            ';' => self.end_invocation(Operator::Then),
            '\n' => {
                self.end_invocation(Operator::Then);
                if let Some(delimiter) = self.delimiter.take() {
                    skip_here_document(&delimiter, rest);
                }
            }
            ' ' | '\t' | '\r' | '(' | ')' => self.end_word(),
            _ => self.word.push(c),
        }
    }

    fn take_double_quoted(&mut self, rest: &mut Peekable<Chars<'_>>) {
        while let Some(c) = rest.next() {
            match c {
                '"' => return,
                '\\' => self.word.extend(rest.next()),
                '$' if rest.next_if_eq(&'(').is_some() => self.take_substitution(rest),
                _ => self.word.push(c),
            }
        }
    }

    /// Keeps `$(…)` as text. Commit messages come in a here-document inside one, and hold any brackets and quotes.
    fn take_substitution(&mut self, rest: &mut Peekable<Chars<'_>>) {
        let mut inside = String::new();
        let mut depth = 1;
        while let Some(c) = rest.next() {
            depth += i32::from(c == '(') - i32::from(c == ')');
            if depth == 0 {
                break;
            }
            if c != '\n' {
                inside.push(c);
            } else if let Some(start) = inside.find("<<") {
                let delimiter = inside.split_off(start);
                skip_here_document(delimiter.trim_matches(|c: char| !c.is_alphanumeric() && c != '_'), rest);
            }
        }
        self.word.push_str(&format!("$({inside})"));
    }

    fn take_redirection(&mut self, c: char, rest: &mut Peekable<Chars<'_>>) {
        if is_among(&self.word, "1 2") {
            self.word.clear();
        }
        self.end_word();
        let is_doubled = rest.next_if_eq(&c).is_some();
        self.target = Some(match c {
            _ if rest.next_if(|next| matches!(next, '&' | '<')).is_some() => Target::Ignored,
            '>' => Target::Output,
            _ if is_doubled => Target::Delimiter,
            _ => Target::Ignored,
        });
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = std::mem::take(&mut self.word);
        match self.target.take() {
            None => self.current.words.push(word),
            Some(Target::Output) => self.current.redirects.push(word),
            Some(Target::Delimiter) => self.delimiter = Some(word.trim_start_matches('-').to_owned()),
            Some(Target::Ignored) => {}
        }
    }

    fn end_invocation(&mut self, operator: Operator) {
        self.end_word();
        let mut invocation = std::mem::take(&mut self.current);
        if invocation.words.is_empty() && invocation.redirects.is_empty() {
            return;
        }
        invocation.followed_by = operator;
        invocation.typed = invocation.words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        while drop_launcher(&mut invocation) {}
        self.found.push(invocation);
    }
}

fn quoted(word: &str) -> String {
    if word.contains([' ', '|', '(', ';', '&']) { format!("'{word}'") } else { word.into() }
}

fn skip_here_document(delimiter: &str, rest: &mut Peekable<Chars<'_>>) {
    while rest.peek().is_some() {
        let line: String = rest.take_while(|c| *c != '\n').collect();
        if line.trim() == delimiter {
            return;
        }
    }
}

/// Removes one thing that stands before the real program. False once there is none.
fn drop_launcher(invocation: &mut Invocation) -> bool {
    // These only look the program up.
    if invocation.after("command -v").is_some() || invocation.after("command -V").is_some() {
        return false;
    }
    let Some(first) = invocation.words.first_mut() else { return false };
    let is_variable = first.split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' ', '-']));
    if !is_variable {
        *first = program_name(first).to_owned();
    }
    let program = first.clone();
    if is_among(&program, "python py") {
        drop_python_options(&mut invocation.words);
    }
    let has_duration = is_among(&program, "timeout gtimeout");
    let mut length = match program.as_str() {
        word if is_variable || has_duration || is_among(word, KEYWORDS) => 1,
        _ => match LAUNCHERS.iter().find(|launcher| invocation.after(launcher).is_some()) {
            Some(launcher) => launcher.split(' ').count(),
            None => return false,
        },
    };
    while let Some(flag) = invocation.words.get(length).filter(|word| word.starts_with('-')) {
        length += if is_among(flag, flags_with_value(&program)) { 2 } else { 1 };
    }
    length += usize::from(has_duration);
    invocation.words.drain(..length.min(invocation.words.len()));
    true
}

fn flags_with_value(launcher: &str) -> &'static str {
    match launcher {
        "timeout" | "gtimeout" => "-k -s --kill-after --signal",
        "env" => "-u --unset",
        "sudo" => "-u -g --user --group",
        "nice" => "-n",
        "time" => "-f -o",
        _ => LAUNCHER_FLAGS_WITH_VALUE,
    }
}

/// Leaves `python -m pytest` of `python -B -W error -m pytest`.
fn drop_python_options(words: &mut Vec<String>) {
    let mut end = 1_usize;
    while let Some(option) = words.get(end).and_then(|word| word.strip_prefix('-')) {
        let is_switch = !option.is_empty() && option.chars().all(|c| "bBdEIOPqRsSuv.0123456789".contains(c));
        if !is_switch && !option.starts_with(['W', 'X']) {
            break;
        }
        end += if is_among(option, "W X") { 2 } else { 1 };
    }
    let end = end.min(words.len());
    words.drain(1..end);
}

/// `.venv/bin/python3.12` is `python`. A script of the project keeps its folder, so that `./test` is not `test`.
fn program_name(word: &str) -> &str {
    let (folder, name) = word.rsplit_once('/').unwrap_or(("bin", word));
    match name.trim_end_matches(".exe") {
        name if name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python" => "python",
        "gradlew" => "gradle",
        "mvnw" => "mvn",
        "test" if word != name => word,
        name if folder.ends_with("bin") || folder.ends_with("Scripts") => name,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn programs(line: &str) -> Vec<String> {
        invocations(line).iter().map(|found| format!("{} {:?}", found.words.join(" "), found.followed_by)).collect()
    }

    #[test]
    fn operators_split_and_launchers_are_dropped() {
        assert_eq!(
            programs("(cd api && CI=1 timeout 60 uv run --with x .venv/bin/python3 -m pytest -q) 2>&1 | tail -5\n"),
            ["cd api And", "pytest -q Pipe", "tail -5 End"]
        );
    }

    #[test]
    fn a_launchers_options_are_dropped_with_it() {
        for launcher in [
            "python3 -B -m",
            ".venv/bin/python -uB -W error -Xdev -m",
            "py -3.12 -m",
            "timeout -k 5 --foreground 60",
            "env -u DEBUG CI=1",
            "sudo -u app nice -n 10",
            "time -p",
        ] {
            assert_eq!(programs(&format!("{launcher} pytest -q")), ["pytest -q End"], "{launcher}");
        }
        assert_eq!(programs("python -u manage.py test"), ["python manage.py test End"]);
        assert_eq!(programs("python -B -c pass; python -W"), ["python -c pass Then", "python End"]);
    }

    #[test]
    fn quoted_commands_are_not_commands() {
        assert_eq!(programs("echo 'a && pytest' \"b | c\" # ; pytest"), ["echo a && pytest b | c End"]);
        assert_eq!(programs("cat > run.sh <<'EOF'\npytest\nEOF\nls"), ["cat Then", "ls End"]);
        let commit = "git commit -m \"$(cat <<'EOF'\n1) It's \"done\"\npytest\nEOF\n)\" && git push";
        assert_eq!(programs(commit), ["git commit -m $(cat ) And", "git push End"]);
    }

    #[test]
    fn redirections_name_their_files() {
        assert_eq!(invocations("make >>log.txt 2>&1 <input")[0].redirects, ["log.txt"]);
    }
}

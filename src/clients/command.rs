//! The command with which a client starts Council, and how to recognise one.

use std::path::{Path, PathBuf};

use super::client::Client;
use crate::config::Env;
use crate::text::is_among;

/// `council setup` always passes it, which tells its entries from those written by hand.
pub const DEFAULT_REVIEWERS_FLAG: &str = "--default-reviewers";
/// It comes last, and names which of Claude Code's two hooks an entry is.
pub const PART_FLAG: &str = "--part";
/// The binary, and the wheel's launcher.
const PROGRAM_NAMES: &str = "council council-review";
/// Programs that run the command which follows them.
const LAUNCHERS: &str = "env exec command nice nohup time timeout sudo uv uvx pipx npx mise direnv dotenv dotenvx op \
    doppler infisical aws-vault wsl cmd docker podman";
const TEMPORARY_FOLDERS: &str = ".cache cache Caches target";

/// How a client is to start Council.
pub struct Launch {
    pub program: String,
    /// What follows `serve` or `hook`.
    pub flags: Vec<String>,
    /// The names of the variables that hold keys. Their values are never written.
    pub keys: Vec<String>,
    /// The names of the other variables that Council reads.
    pub variables: Vec<String>,
}

impl Launch {
    pub(super) fn arguments(&self, subcommand: &str) -> Vec<String> {
        [&[subcommand.to_owned()], &self.flags[..]].concat()
    }

    /// Hooks are run by a shell.
    pub(super) fn shell_line(&self, subcommand: &str, client: Client) -> Result<String, String> {
        // Every shell on Windows takes forward slashes, and only some take backslashes.
        let portable = |word: &String| if cfg!(windows) { word.replace('\\', "/") } else { word.clone() };
        let words: Vec<String> = [&self.program].into_iter().chain(&self.arguments(subcommand)).map(portable).collect();
        let line = shlex::try_join(words.iter().map(String::as_str)).map_err(|error| error.to_string())?;
        // To PowerShell, a quoted path is only a string.
        let needs_call = cfg!(windows) && client != Client::Claude && line.starts_with(['\'', '"']);
        Ok(if needs_call { format!("& {line}") } else { line })
    }
}

/// Who wrote an entry that runs Council.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Setup,
    User,
}

/// `None` unless the words run this subcommand of Council's.
pub(super) fn author(words: &[String], subcommand: &str) -> Option<Author> {
    if is_written_by_setup(words, subcommand) {
        return Some(Author::Setup);
    }
    let ends_command = |word: &String| word.ends_with(';') || is_among(word, "&& || | &");
    words.split_inclusive(ends_command).any(|command| runs_council(command, subcommand)).then_some(Author::User)
}

/// Setup writes the program's full path, the subcommand, the default reviewers, and then only its global flags.
fn is_written_by_setup(words: &[String], subcommand: &str) -> bool {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let [program, second, DEFAULT_REVIEWERS_FLAG, _, ref flags @ ..] = words[..] else { return false };
    let flags = if let [flags @ .., PART_FLAG, _] = flags { flags } else { flags };
    let switches = if let ["--config", _, switches @ ..] = flags { switches } else { flags };
    let is_full_path = program.starts_with(['/', '\\']) || program.get(1..2) == Some(":");
    is_full_path && second == subcommand && switches.iter().all(|it| is_among(it, "--offline --no-cache"))
}

fn runs_council(command: &[String], subcommand: &str) -> bool {
    let Some(place) = command.iter().position(|word| word.trim_end_matches(';') == subcommand) else { return false };
    let words = command[..place].iter().skip_while(|word| word.contains('='));
    let mut names = words.map(|word| word.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe"));
    match names.next() {
        Some(first) if is_among(first, LAUNCHERS) => names.any(|name| is_among(name, PROGRAM_NAMES)),
        first => first.is_some_and(|name| is_among(name, PROGRAM_NAMES)),
    }
}

pub(super) fn shell_words(line: &str) -> Vec<String> {
    let line = line.trim().trim_start_matches("& ").replace('\n', " ; ");
    shlex::split(&line).unwrap_or_default()
}

/// This program's full path. A link on `PATH` is preferred, since it outlasts an upgrade.
pub fn own_path(env: &Env) -> Result<PathBuf, String> {
    let running = std::env::current_exe().map_err(|error| format!("cannot find this program's own path: {error}"))?;
    let real = running.canonicalize().ok();
    let folders = std::env::split_paths(env.get("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute());
    let mut candidates = folders.map(|folder| folder.join(format!("council{}", std::env::consts::EXE_SUFFIX)));
    Ok(candidates.find(|path| real.is_some() && path.canonicalize().ok() == real).unwrap_or(running))
}

/// Whether the program lies where `uvx`, `pipx run` or `cargo run` put it.
pub fn is_temporary(program: &Path) -> bool {
    program.iter().any(|folder| is_among(&folder.to_string_lossy(), TEMPORARY_FOLDERS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_recognised_by_what_it_runs() {
        for (line, expected) in [
            ("'/my tools/council-0.2' hook --default-reviewers none", Some(Author::Setup)),
            ("& 'C:/My Tools/council.exe' hook --default-reviewers gemini", Some(Author::Setup)),
            ("council hook", Some(Author::User)),
            ("A=1 council --offline hook --default-reviewers none", Some(Author::User)),
            ("uvx council-review hook", Some(Author::User)),
            ("make lint && council hook", Some(Author::User)),
            ("council hook\nsay done", Some(Author::User)),
            ("council hook --default-reviewers none", Some(Author::User)),
            ("/bin/council hook --default-reviewers none > log", Some(Author::User)),
            ("echo council hook", None),
            ("council-gate hook", None),
            ("echo 'council hook'", None),
            ("council status", None),
        ] {
            assert_eq!(author(&shell_words(line), "hook"), expected, "{line}");
        }
    }
}

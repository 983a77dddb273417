//! Applies the rule on what may be sent to a shell command, one program at a time.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::ReadableFiles;
use super::output::{WITHHELD, readable_matches, shows_commit, without_private_diffs};
use crate::text::{contains_any, is_among, starts_with_any};
use crate::transcript::in_folder;
use crate::work::shell::{Invocation, Operator, invocations};

/// They print the files that they are given, or a part of them, or else what is piped to them.
const READERS: &str =
    "cat bat head tail less more nl wc sort uniq cut tr column diff cmp comm tee ls tree stat file du";
/// Their first operand is a pattern or a script, unless a flag has given one.
const PATTERN_READERS: &str = "grep egrep fgrep rg ag sed awk jq yq";
const FLAGS_WITH_PATTERN: &str = "-e --regexp --expression";
const FLAGS_WITH_NUMBER: &str = "-A -B -C -m -n -c --max-count --context";
const SEARCH_FLAGS_WITH_VALUE: &str = "-g -t -T --glob --type --include --exclude --exclude-dir";
/// With one of these words, a script of `awk` or `jq` can read more than the files that it is given.
const WORDS_THAT_READ_MORE: [&str; 5] = ["system", "getline", "ENV", "env", "import"];
/// They move or format the files that they are given.
const EDITORS: &str = "mkdir touch rm rmdir mv cp chmod gofmt goimports black isort prettier rustfmt";
const FORMAT_COMMANDS: [&str; 4] = ["cargo fmt", "go fmt", "ruff format", "biome format"];
/// The list leaves out subcommands such as `config` and `credential`, since they print settings and passwords.
const GIT_COMMANDS: &str = "status add commit push pull fetch branch checkout switch restore reset merge rebase \
    cherry-pick revert tag rev-parse rev-list ls-files ls-tree mv rm worktree describe shortlog merge-base clean init \
    check-ignore remote reflog show-ref for-each-ref";
const GIT_COMMANDS_THAT_PRINT_FILES: &str = "diff show log blame stash";
const GIT_SUMMARY_FLAGS: &str =
    "--stat --shortstat --numstat --name-only --name-status --summary -s --no-patch --quiet";
/// No line of a diff passes through one of these without the header that names its file.
const FILTERS_THAT_KEEP_HEADERS: &str = "cat head less more tee wc";
const SHELL_WORDS: &str = "pwd true false sleep wait exit popd";
/// Their first operand is a subcommand or a task, and so a part of the step's name.
const PROGRAMS_WITH_SUBCOMMANDS: &str = "git gh docker kubectl cargo go uv pip poetry bundle dotnet brew npm pnpm yarn \
    bun make just mise task rake terraform";
const MAX_NAME_BYTES: usize = 30;

/// What the rule says of one program in a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standing {
    Listed,
    /// It searches a folder, in which there may be private files.
    Search,
    /// It prints only its arguments or its input, as `echo` and `| tail` do. It may be sent along with a listed program.
    Accessory,
    /// Its arguments are private, and it prints nothing, as with `export`.
    Silent,
    Private,
}

/// As much of the command line and of its output as may be sent. A program that the rule does not list loses its
/// arguments.
pub fn listed_part(line: &str, output: &str, folder: Option<&Path>, files: &ReadableFiles) -> (String, Option<String>) {
    let mut judge = CommandJudge { files, folder: folder.map(Path::to_owned), logs: Vec::new() };
    let invocations = invocations(line);
    let standings = judge.all(&invocations);
    let has = |standing| standings.contains(&standing);
    let is_private = has(Standing::Private) || !(has(Standing::Listed) || has(Standing::Search));
    let patches: Vec<usize> = invocations.iter().positions(|it| judge.may_print_any_file(it)).collect();
    let loses_headers = patches.iter().any(|index| is_filtered(&invocations[*index..]));
    let output = match (is_private || loses_headers, has(Standing::Search)) {
        (true, _) => output.trim().is_empty().then(String::new),
        (false, true) => readable_matches(output, judge.folder.as_deref(), files),
        // The hash may be that of any file.
        _ if patches.iter().any(|index| shows_hash(&invocations[*index])) && !shows_commit(output) => None,
        _ => Some(without_private_diffs(output, files)),
    };
    let line =
        if is_private || has(Standing::Silent) { rebuilt(&invocations, &standings, &judge) } else { line.into() };
    (line, output)
}

/// Whether the first program's output is piped through one that can separate a diff's lines from their header.
fn is_filtered(invocations: &[Invocation]) -> bool {
    let mut pipes = invocations.windows(2).take_while(|pair| pair[0].followed_by == Operator::Pipe);
    pipes.any(|pair| !is_among(pair[1].program(), FILTERS_THAT_KEEP_HEADERS))
}

fn shows_hash(invocation: &Invocation) -> bool {
    let is_hash = |word: &String| word.len() >= 4 && word.chars().all(|c| c.is_ascii_hexdigit());
    invocation.git_subcommand() == Some("show") && invocation.arguments().iter().any(is_hash)
}

/// The command without its here-documents, and with only the name of each program that is not listed.
fn rebuilt(invocations: &[Invocation], standings: &[Standing], judge: &CommandJudge<'_>) -> String {
    let mut line = String::new();
    for (invocation, standing) in invocations.iter().zip(standings) {
        match standing {
            Standing::Listed | Standing::Search => line.push_str(&invocation.typed),
            _ => line.push_str(&name_of(invocation, judge)),
        }
        line.push_str(match invocation.followed_by {
            Operator::And => " && ",
            Operator::Or => " || ",
            Operator::Pipe => " | ",
            Operator::Then => "; ",
            Operator::Background => " & ",
            Operator::End => "",
        });
    }
    line
}

/// The program with its subcommand, and then with the short flags and the project's files that follow it at once.
fn name_of(invocation: &Invocation, judge: &CommandJudge<'_>) -> String {
    let is_name = |word: &str| {
        let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
        is_plain && word.len() <= MAX_NAME_BYTES && !word.starts_with('-')
    };
    let mut words: Vec<&str> = invocation.words.iter().map(String::as_str).collect();
    let first_typed = invocation.typed.split(' ').next().unwrap_or_default();
    match words.first_mut() {
        Some(program) if first_typed.strip_prefix("./") == Some(*program) => *program = first_typed,
        Some(_) => {}
        None => words = invocation.typed.split(' ').collect(),
    }
    let length = match invocation.program() {
        "gh" => 3,
        program if is_among(program, PROGRAMS_WITH_SUBCOMMANDS) => 2 + usize::from(invocation.has("run")),
        _ => 1,
    };
    let belongs = |(index, word): &(usize, &&str)| {
        (*index < length && is_name(word.trim_start_matches("./")))
            || (*index > 0 && is_short_flag_or_number(word))
            || judge.files.is_listed(Path::new(word), judge.folder.as_deref())
    };
    let mut name: Vec<&str> = words.iter().enumerate().take_while(belongs).map(|(_, word)| *word).collect();
    if name.len() < words.len() || !invocation.redirects.is_empty() || !invocation.here_documents.is_empty() {
        name.push(WITHHELD);
    }
    name.join(" ")
}

/// Whether the word is like `-n`, `-20` or `2`.
fn is_short_flag_or_number(word: &str) -> bool {
    let is_flag = word.len() == 2 && word.starts_with('-');
    is_flag || word.trim_start_matches('-').parse::<u8>().is_ok()
}

struct CommandJudge<'a> {
    files: &'a ReadableFiles,
    /// The working folder after the programs that have been judged so far.
    folder: Option<PathBuf>,
    /// The files into which the command has written the output of a run, and which it may therefore read.
    logs: Vec<String>,
}

impl CommandJudge<'_> {
    fn all(&mut self, invocations: &[Invocation]) -> Vec<Standing> {
        let mut is_piped_from_run = false;
        let mut standings = Vec::new();
        for invocation in invocations {
            let is_run = is_piped_from_run || invocation.checker().is_some();
            if is_run {
                self.logs.extend(invocation.redirects.iter().cloned());
                self.logs.extend(invocation.after("tee").into_iter().flatten().cloned());
            }
            is_piped_from_run = is_run && invocation.followed_by == Operator::Pipe;
            standings.push(self.with_redirections(invocation));
        }
        standings
    }

    fn with_redirections(&mut self, invocation: &Invocation) -> Standing {
        let written: Vec<&String> = invocation.redirects.iter().filter(|file| !file.starts_with("/dev/")).collect();
        let mut files = written.iter().copied().chain(&invocation.inputs);
        if !files.all(|file| self.allows(file)) || !self.allows_substitutions(invocation) {
            return Standing::Private;
        }
        match self.standing(invocation) {
            // As in `cat > src/cart.py <<EOF`, which is an edit.
            Standing::Accessory if !written.is_empty() || !invocation.inputs.is_empty() => Standing::Listed,
            standing => standing,
        }
    }

    fn allows_substitutions(&self, invocation: &Invocation) -> bool {
        // They run in a shell of their own, so a `cd` among them does not last.
        let mut inner = CommandJudge { files: self.files, folder: self.folder.clone(), logs: self.logs.clone() };
        inner.all(&invocation.substitutions).iter().all(|it| matches!(it, Standing::Listed | Standing::Accessory))
    }

    fn standing(&mut self, invocation: &Invocation) -> Standing {
        let arguments = invocation.arguments();
        match invocation.program() {
            _ if invocation.checker().is_some() => Standing::Listed,
            "test" => Standing::Silent,
            "" if invocation.typed.split(' ').next().is_some_and(|word| word.contains('=')) => Standing::Silent,
            "cd" | "pushd" => self.change_folder(arguments.first().map_or("~", String::as_str)),
            "echo" | "printf" if !arguments.iter().any(|word| word.replace("$?", "").contains(['$', '`', '*'])) => {
                Standing::Accessory
            }
            "set" if !arguments.is_empty() && !arguments.iter().any(|word| word.contains('x')) => Standing::Accessory,
            "export" | "unset" if arguments.first().is_some_and(|word| !word.starts_with('-')) => Standing::Silent,
            "source" | "." if arguments.first().is_some_and(|file| sets_up_tools(file)) => Standing::Silent,
            "git" => self.git(invocation),
            "find" if !invocation.has("-exec -execdir -ok -okdir") => {
                let words = arguments.iter().map(String::as_str);
                self.listed_if_readable(&words.take_while(|word| !word.starts_with(['-', '!'])).collect_vec())
            }
            program if is_among(program, SHELL_WORDS) => Standing::Accessory,
            program if is_among(program, READERS) || is_among(program, PATTERN_READERS) => self.reader(invocation),
            program if is_among(program, EDITORS) => self.listed_if_readable(&operands(invocation)),
            _ if FORMAT_COMMANDS.iter().any(|command| invocation.after(command).is_some()) => {
                self.listed_if_readable(&[])
            }
            _ => Standing::Private,
        }
    }

    fn change_folder(&mut self, target: &str) -> Standing {
        if target == "$(git rev-parse --show-toplevel)" && self.allows(".") {
            self.folder = None;
            return Standing::Accessory;
        }
        // Claude Code may record the folder in which a command ended, so the `cd` may already be part of it.
        if self.folder.as_ref().is_some_and(|folder| folder.ends_with(target) && !folder.join(target).is_dir()) {
            return if self.allows(".") { Standing::Accessory } else { Standing::Silent };
        }
        let is_known = !target.contains(['$', '~', '`']) && target != "-";
        // No project has this folder, so whatever is read from there counts as private.
        self.folder = Some(in_folder(self.folder.as_deref(), if is_known { target } else { "/?" }));
        if self.allows(".") { Standing::Accessory } else { Standing::Silent }
    }

    fn git(&self, invocation: &Invocation) -> Standing {
        let subcommand = invocation.git_subcommand().unwrap_or_default();
        let folder = invocation.after("git -C").and_then(<[String]>::first).map_or(".", String::as_str);
        if !self.allows(folder) || invocation.has("--no-index --git-dir --work-tree") {
            return Standing::Private;
        }
        // As in `HEAD~2:config/.env`. A revision passes as the name of a file that does not exist.
        let names_private_file = |word: &String| {
            let path = word.rsplit(':').next().unwrap_or(word);
            let may_be_path = path.contains(['.', '/']) || path.len() < word.len();
            may_be_path && !word.starts_with('-') && !self.files.allows(Path::new(path), self.folder.as_deref())
        };
        match subcommand {
            "grep" => Standing::Search,
            _ if is_among(subcommand, GIT_COMMANDS) => Standing::Listed,
            _ if !is_among(subcommand, GIT_COMMANDS_THAT_PRINT_FILES) => Standing::Private,
            _ if git_arguments(invocation).any(names_private_file) => Standing::Private,
            _ => Standing::Listed,
        }
    }

    /// Whether it is git, prints the lines of files, and is not limited to files that it names.
    fn may_print_any_file(&self, invocation: &Invocation) -> bool {
        let asks_for_patch = invocation.has("-p -u --patch --unified")
            || git_arguments(invocation).any(|word| starts_with_any(word, &["-U", "-L"]));
        let prints_lines = match invocation.git_subcommand().unwrap_or_default() {
            "diff" | "show" => asks_for_patch || !invocation.has(GIT_SUMMARY_FLAGS),
            "log" | "stash" | "reflog" => asks_for_patch,
            _ => false,
        };
        if !prints_lines {
            return false;
        }
        let folder = self.folder.as_deref();
        let (mut names_file, mut names_more) = (false, false);
        for word in git_arguments(invocation).filter(|word| !word.starts_with('-')) {
            let path = Path::new(word.rsplit(':').next().unwrap_or_default());
            if self.files.is_file(path, folder) && self.files.allows(path, folder) {
                names_file = true;
            } else {
                names_more |= word.contains('*') || self.files.is_listed(path, folder);
            }
        }
        names_more || !names_file
    }

    fn reader(&self, invocation: &Invocation) -> Standing {
        let program = invocation.program();
        let mut paths = operands(invocation);
        let has_pattern_flag = invocation.has(FLAGS_WITH_PATTERN)
            || (is_among(program, "grep egrep fgrep rg sed")
                && invocation.arguments().iter().any(|word| has_joined_pattern(word)));
        if is_among(program, PATTERN_READERS) && !has_pattern_flag && !paths.is_empty() {
            let script = paths.remove(0);
            let reads_more = is_among(program, "awk jq yq") && contains_any(script, &WORDS_THAT_READ_MORE);
            if reads_more || (invocation.has("-f --file") && !self.allows(script)) {
                return Standing::Private;
            }
        }
        let is_short_flag = |word: &&String| word.starts_with('-') && !word.starts_with("--");
        let has_recursion_flag = invocation.has("--recursive")
            || invocation.arguments().iter().filter(is_short_flag).any(|flag| flag.contains(['r', 'R']));
        let recurses = is_among(program, "rg ag") || (is_among(program, "grep egrep fgrep diff") && has_recursion_flag);
        let folder = self.folder.as_deref();
        let has_only_files = !paths.is_empty() && paths.iter().all(|it| self.files.is_file(Path::new(it), folder));
        match paths.is_empty() {
            // The shell may have found any file under the folder, and grep names the file of each match.
            false if program == "grep" && paths.iter().all(|path| self.is_pattern_in_readable_folder(path)) => {
                Standing::Search
            }
            _ if program == "tr" => Standing::Accessory,
            true if !recurses && !is_among(program, "ls tree du") => Standing::Accessory,
            _ => match self.listed_if_readable(&paths) {
                Standing::Listed if recurses && !has_only_files => Standing::Search,
                standing => standing,
            },
        }
    }

    fn is_pattern_in_readable_folder(&self, word: &str) -> bool {
        word.split_once("**").is_some_and(|(folder, _)| self.allows(folder))
    }

    /// Without a path, a program works on the current folder.
    fn listed_if_readable(&self, paths: &[&str]) -> Standing {
        let is_readable = if paths.is_empty() { self.allows(".") } else { paths.iter().all(|path| self.allows(path)) };
        if is_readable { Standing::Listed } else { Standing::Private }
    }

    fn allows(&self, word: &str) -> bool {
        word == "/dev/null"
            || self.logs.iter().any(|log| log == word)
            || self.files.allows_word(word, self.folder.as_deref())
    }
}

/// Whether a flag is joined to its pattern or its file of patterns, as in `-eAda`, `-ieAda` or `-fpatterns.txt`.
fn has_joined_pattern(word: &str) -> bool {
    let flags = word.strip_prefix('-').and_then(|flags| flags.split_once(['e', 'f']));
    flags.is_some_and(|(before, value)| {
        // After `-t` or `-g`, the letters are a file type or a glob.
        !value.is_empty() && before.chars().all(|c| c.is_ascii_alphabetic() && !"tTg".contains(c))
    })
}

fn sets_up_tools(file: &str) -> bool {
    ["/activate", "/nvm.sh", "/.cargo/env"].iter().any(|ending| file.ends_with(ending))
}

/// The arguments that are neither flags nor, as far as is known, the values of flags.
fn operands(invocation: &Invocation) -> Vec<&str> {
    let is_search = is_among(invocation.program(), "grep egrep fgrep rg ag");
    let is_value = |flag: &str, word: &str| {
        (is_among(flag, FLAGS_WITH_NUMBER) && word.parse::<i64>().is_ok() && !(is_search && is_among(flag, "-n -c")))
            || (is_among(invocation.program(), PATTERN_READERS) && is_among(flag, FLAGS_WITH_PATTERN))
            || (is_search && is_among(flag, SEARCH_FLAGS_WITH_VALUE))
    };
    invocation.operands_except(is_value).collect()
}

/// The arguments that follow git's subcommand.
fn git_arguments(git: &Invocation) -> impl Iterator<Item = &String> {
    git.arguments().iter().skip_while(|word| *word != git.git_subcommand().unwrap_or_default()).skip(1)
}

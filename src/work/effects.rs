//! Which files a command writes, and whether they are code that a run could depend on.

use super::runs::{Purpose, inline_code, purpose};
use super::shell::Invocation;
use crate::text::is_among;
use crate::workspace::Role;

/// No test, linter or build is expected to read these.
const PROSE_EXTENSIONS: &str = "md mdx markdown txt rst adoc gitignore";
/// These end in `.txt`, and decide what is built or installed.
const BUILD_FILES: [&str; 3] = ["cmakelists", "requirements", "constraints"];
const COMMENT_MARKS: [&str; 5] = ["//", "# ", "/*", "* ", "*/"];
/// Runs leave such files and folders behind, and do not depend on them.
const ARTEFACT_EXTENSIONS: &str = "log out err tmp bak orig pid db sqlite sqlite3 db-wal db-shm sqlite-wal sqlite-shm \
    pyc o test prof diff patch png jpg jpeg gif webp pdf zip gz tgz tsbuildinfo";
const ARTEFACT_FOLDERS: &str = "node_modules target __pycache__ tmp temp cache logs bin test-results playwright-report";
/// In inline code, one of these writes or deletes a file.
const WRITING_CALLS: [&str; 9] =
    ["write_text", "writeFile", ".write(", ".writelines(", "json.dump(", "os.remove", "unlink", "shutil.", "inplace="];
const MAX_EXTENSION_BYTES: usize = 6;
/// What git prints when it had nothing to change.
const NOTHING_CHANGED: [&str; 4] = ["Already up to date", "Already on '", "No local changes", "Updated 0 paths"];

/// Whether a change to the file could change the result of a run.
pub fn is_code(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_build_file =
        name.ends_with(".txt") && BUILD_FILES.iter().any(|it| name.contains(it) || path.contains(&format!("{it}/")));
    is_build_file || !is_among(name.rsplit('.').next().unwrap_or_default(), PROSE_EXTENSIONS)
}

/// Whether the patch touches more than comments and blank lines. One that shows nothing might.
pub fn changes_statements(patch: &str) -> bool {
    let mut changed = patch.lines().filter_map(|line| line.strip_prefix(['+', '-'])).map(str::trim);
    patch.is_empty() || changed.any(|line| !line.is_empty() && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)))
}

/// Whether a file that a command names is code. `path` is from the project's root.
pub fn is_source(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_artefact = is_among(extension, ARTEFACT_EXTENSIONS)
        || path.split('/').any(|part| is_among(part, ARTEFACT_FOLDERS))
        || matches!(Role::of(&format!("{path}/")), Role::Generated | Role::Hidden);
    // A bare name with no extension is more often a program that was built than a folder of code.
    is_code(path) && !is_artefact && (path.contains(['.', '/']) || path.ends_with("file"))
}

/// The files and folders that the invocation writes or deletes, as it names them.
pub fn written_paths(invocation: &Invocation) -> Vec<&str> {
    let purpose = purpose(invocation);
    let operands = invocation.operands();
    let mut paths: Vec<&str> = match invocation.program() {
        "rm" | "mv" | "tee" | "truncate" => operands.collect(),
        "cp" | "ln" | "rsync" => operands.last().into_iter().collect(),
        "git" if purpose == Purpose::Writes => git_paths(invocation).collect(),
        "sed" | "perl" if purpose == Purpose::Writes => edited_in_place(invocation),
        _ => inline_code(invocation).map(paths_in_writing_code).unwrap_or_default(),
    };
    // What a checker prints is a log, whatever the file is called.
    if !matches!(purpose, Purpose::Checks(_)) && invocation.is_output_redirected {
        paths.extend(invocation.redirects.iter().map(String::as_str));
    }
    paths
}

/// The script comes first or after `-e`, and macOS takes an empty suffix before it. A variable names no file here.
fn edited_in_place(editor: &Invocation) -> Vec<&str> {
    let is_script_flag = |word: &str| word.starts_with('-') && word.ends_with('e') && !word.starts_with("--");
    let pairs = editor.words.iter().zip(editor.arguments());
    let plain = pairs.filter(|(before, word)| !is_script_flag(before) && !word.starts_with('-') && !word.is_empty());
    let scripts = usize::from(!editor.words.iter().any(|word| is_script_flag(word)));
    plain.skip(scripts).map(|(_, word)| word.as_str()).filter(|file| !file.starts_with('$')).collect()
}

fn git_paths(git: &Invocation) -> impl Iterator<Item = &str> {
    let takes_paths = git.has("--") || git.git_subcommand().is_some_and(|name| is_among(name, "restore rm mv"));
    let start = git.words.iter().position(|word| word == "--").unwrap_or(1) + 1;
    git.words
        .iter()
        .skip(start)
        .map(String::as_str)
        .filter(move |word| takes_paths && !word.starts_with('-') && *word != ".")
}

fn paths_in_writing_code(code: &str) -> Vec<&str> {
    let writes = WRITING_CALLS.iter().any(|call| code.contains(call)) && !code.contains("stdout.write(");
    let has_extension = |text: &str| {
        let (stem, extension) = text.rsplit_once('.').unwrap_or_default();
        !stem.is_empty()
            && (1..=MAX_EXTENSION_BYTES).contains(&extension.len())
            && extension.bytes().all(|it| it.is_ascii_lowercase())
    };
    let is_path = |text: &&str| has_extension(text) && !text.contains([' ', '\n', '(', ')', ':']);
    code.split(['"', '\'']).filter(|_| writes).filter(is_path).collect()
}

/// Whether the invocation changes files without naming them, as a merge or a patch does.
pub fn rewrites_tree(invocation: &Invocation, output: &str) -> bool {
    match invocation.git_subcommand() {
        _ if purpose(invocation) != Purpose::Writes || !written_paths(invocation).is_empty() => false,
        Some("reset") => invocation.has("--hard"),
        Some(_) => !NOTHING_CHANGED.iter().any(|sign| output.contains(sign)),
        // `sed -i` gets its files from a variable, `xargs` or `find` here.
        None => is_among(invocation.program(), "patch sed perl xargs find fd"),
    }
}

/// It is 1 if the invocation puts changes into git's stash, and -1 if it takes them out.
pub fn stash_change(invocation: &Invocation) -> i32 {
    match invocation.git_subcommand() {
        Some("stash") if invocation.has("pop apply") => -1,
        Some("stash") if purpose(invocation) == Purpose::Writes => 1,
        _ => 0,
    }
}

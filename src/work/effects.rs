//! Which files a command writes.

use super::runs::{Purpose, inline_code};
use super::shell::Invocation;
use crate::text::{contains_any, is_among};

/// In inline code, one of these writes or deletes a file.
const WRITING_CALLS: [&str; 9] =
    ["write_text", "writeFile", ".write(", ".writelines(", "json.dump(", "os.remove", "unlink", "shutil.", "inplace="];
const MAX_EXTENSION_BYTES: usize = 6;
/// What git prints when it had nothing to change.
const NOTHING_CHANGED: [&str; 4] = ["Already up to date", "Already on '", "No local changes", "Updated 0 paths"];

/// The files and folders that the invocation writes or deletes, as it names them.
pub fn written_paths(invocation: &Invocation) -> Vec<&str> {
    let purpose = invocation.purpose();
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
    let plain = editor.operands_except(|flag, word| is_script_flag(flag) || word.is_empty());
    let scripts = usize::from(!editor.words.iter().any(|word| is_script_flag(word)));
    plain.skip(scripts).filter(|file| !file.starts_with('$')).collect()
}

fn git_paths(git: &Invocation) -> impl Iterator<Item = &str> {
    let takes_paths = git.has("--") || git.git_subcommand().is_some_and(|name| is_among(name, "restore rm mv"));
    let start = git.words.iter().position(|word| word == "--").unwrap_or(1) + 1;
    let words = git.words.iter().skip(start).map(String::as_str);
    words.filter(move |word| takes_paths && !word.starts_with('-') && *word != ".")
}

fn paths_in_writing_code(code: &str) -> Vec<&str> {
    let writes = contains_any(code, &WRITING_CALLS) && !code.contains("stdout.write(");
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
        _ if invocation.purpose() != Purpose::Writes || !written_paths(invocation).is_empty() => false,
        Some("reset") => invocation.has("--hard"),
        Some(_) => !contains_any(output, &NOTHING_CHANGED),
        // `sed -i` gets its files from a variable, `xargs` or `find` here.
        None => is_among(invocation.program(), "patch sed perl xargs find fd"),
    }
}

/// It is 1 if the invocation puts changes into git's stash, and -1 if it takes them out.
pub fn stash_change(invocation: &Invocation) -> i32 {
    match invocation.git_subcommand() {
        Some("stash") if invocation.has("pop apply") => -1,
        Some("stash") if invocation.purpose() == Purpose::Writes => 1,
        _ => 0,
    }
}

//! Takes the lines of private files out of the output of a search or of git.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::files::ReadableFiles;

/// Stands where a part of a step is left out.
pub const WITHHELD: &str = "[withheld]";
/// A longer number may be data, such as that of a card, and not a count of matches.
const MAX_COUNT_DIGITS: usize = 5;
const MAX_PATH_BYTES: usize = 400;
const NOTHING_FOUND: [&str; 2] = ["No matches found", "No files found"];
static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").unwrap());

/// The lines that begin with the path of a readable file. `None` if there are only other lines.
///
/// A search of a folder also goes through the ignored files and the key files in it.
pub fn readable_matches(output: &str, folder: Option<&Path>, files: &ReadableFiles) -> Option<String> {
    let mut kept: Vec<&str> = Vec::new();
    // Gemini CLI names a file once, above its matches.
    let mut is_under_readable_file = false;
    for line in output.lines().filter(|line| !["", "--", "---"].contains(&line.trim())) {
        if let Some(path) = line.strip_prefix("File: ") {
            is_under_readable_file = files.is_listed(Path::new(path), folder);
        }
        if is_under_readable_file
            || is_count(line)
            || NOTHING_FOUND.contains(&line)
            || is_of_readable(line, folder, files)
        {
            kept.push(line);
        } else if kept.last() != Some(&WITHHELD) {
            kept.push(WITHHELD);
        }
    }
    (kept != [WITHHELD]).then(|| kept.join("\n"))
}

/// Such as `12` or `Found 12 files`.
fn is_count(line: &str) -> bool {
    let number = line.trim().trim_start_matches("Found ").trim_end_matches(" files").trim_end_matches(" file");
    number.len() <= MAX_COUNT_DIGITS && number.parse::<u32>().is_ok()
}

/// A match is printed as `path:text` or `path:12:text`, a line beside it as `path-12-text`, and a file as `path`.
fn is_of_readable(line: &str, folder: Option<&Path>, files: &ReadableFiles) -> bool {
    let ends_path = |(end, mark): &(usize, &str)| {
        let after_number = line[end + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        *mark == ":" || (after_number.starts_with('-') && after_number.len() < line.len() - end - 1)
    };
    let ends = line.match_indices([':', '-']).filter(ends_path).map(|(end, _)| end).chain([line.len()]);
    ends.take_while(|end| *end <= MAX_PATH_BYTES).any(|end| {
        let path = Path::new(&line[..end]);
        files.is_listed(path, folder) && (end == line.len() || files.is_file(path, folder))
    })
}

/// A key file that has been committed appears in git's diffs like any other file.
pub fn without_private_diffs(output: &str, files: &ReadableFiles) -> String {
    let (mut kept, mut is_private) = (Vec::new(), false);
    for line in output.lines() {
        let plain = COLOUR.replace_all(line, "");
        let plain = without_graph(&plain);
        if let Some(header) = plain.strip_prefix("diff --") {
            let mut paths = header.split(' ').skip(1).map(|word| word.trim_matches('"'));
            is_private = paths.any(|path| !files.allows(Path::new(without_side(path)), None));
        } else if is_private {
            continue;
        } else {
            // A changed line can look like one of these headers, so they never end a private part.
            let path = plain.strip_prefix("--- a/").or(plain.strip_prefix("+++ b/"));
            is_private = path.is_some_and(|path| !files.allows(Path::new(path.trim_end()), None));
        }
        kept.push(line);
        kept.extend(is_private.then_some(WITHHELD));
    }
    kept.join("\n")
}

/// Whether `git show` printed a commit. It prints a file's content with no header if it is given that content's hash.
pub fn shows_commit(output: &str) -> bool {
    let plain = COLOUR.replace_all(output, "");
    plain.lines().any(|line| line.starts_with("commit ") || line.starts_with("diff --"))
}

/// The line without the margin of `git log --graph`. A single space marks an unchanged line of a diff, and stays.
fn without_graph(line: &str) -> &str {
    let rest = line.trim_start_matches(['|', '*', '/', '\\', ' ']);
    if line.len() - rest.len() > 1 { rest } else { line }
}

fn without_side(path: &str) -> &str {
    path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path)
}

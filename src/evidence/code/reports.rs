//! What a search found as a whole, in words that a reviewer can quote: that a name is nowhere, or all its uses.

use super::chunks::is_comment;
use super::files::ReadFiles;
use crate::claims::{Origin, Passage};
use crate::text::count;
use crate::workspace::SourceFile;
use crate::workspace::search::{FileMatch, Matches};

const SOURCE: &str = "project search";
const LEFT_OUT: &str = "but not its history, its installed packages or what git ignores";
const MAX_LISTED_LINES_PER_FILE: usize = 12;

/// A list of the places that have the name, or `None` if it was not searched for.
pub fn occurrences(name: &str, matches: &Matches, files: &ReadFiles<'_>) -> Option<Passage> {
    let found = matches.of(name)?;
    let searched = count(matches.files_searched, "file");
    let extent = format!("`{name}` is on {} in {}", count(found.line_count, "line"), count(found.file_count, "file"));
    let summary = match &matches.gap {
        Some(gap) if found.files.is_empty() => format!("`{name}` was not found, which proves nothing: {gap}."),
        Some(gap) => format!("{extent} at least. This list is not whole: {gap}."),
        None if found.files.is_empty() => {
            format!("No file of the project contains `{name}`. All of it was searched ({searched}), {LEFT_OUT}.")
        }
        None if found.files.len() < found.file_count => format!("{extent}. This list is not whole: they are too many."),
        None => format!("{extent}, and nowhere else in the project. This list is whole."),
    };
    let lines = std::iter::once(summary).chain(found.files.iter().flat_map(|file| places(name, file, files)));
    Some(Passage::new(SOURCE, lines.collect::<Vec<_>>().join("\n"), Origin::Project))
}

/// Cites each line that has the name, if the file was read and has few of them. Otherwise it gives their number.
fn places(name: &str, found: &FileMatch, files: &ReadFiles<'_>) -> Vec<String> {
    let read = files.index_of(&found.path).map(|index| &files.list[index]);
    let listed = read.map(|file| (file, file.lines_with(name)));
    match listed.filter(|(_, lines)| lines.len() == found.line_count && lines.len() <= MAX_LISTED_LINES_PER_FILE) {
        Some((file, lines)) => lines.into_iter().map(|line| place(name, file, line)).collect(),
        None => vec![format!("{}, on {}", files.label(&found.path), count(found.line_count, "line"))],
    }
}

fn place(name: &str, file: &SourceFile, line: usize) -> String {
    let is_definition = file.definitions().iter().any(|it| it.name == name && it.name_line == line);
    let what = match file.qualified_name_at(line) {
        _ if is_definition => ", where it is defined".into(),
        _ if is_comment(file.line(line)) => ", in a comment".into(),
        Some(enclosing) => format!(", in {enclosing}"),
        None => String::new(),
    };
    format!("{}:{}{what}", file.label, line + 1)
}

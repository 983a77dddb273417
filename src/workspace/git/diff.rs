//! Splits the output of `git diff` by file.

/// How one file differs from a commit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileDiff {
    pub path: String,
    pub is_new: bool,
    pub is_deleted: bool,
    /// It is `None` for a file that git does not track, and empty for a binary file.
    pub hunks: Option<String>,
}

/// Reads the output of `git diff --raw --patch -z`: a list of the files with their exact names, and then their patches.
pub fn parse(output: &str) -> Vec<FileDiff> {
    let (list, patches) = output.split_once("\0\0").unwrap_or((output, ""));
    let fields: Vec<&str> = list.split('\0').collect();
    let mut patches = patches.strip_prefix("diff --git ").unwrap_or_default().split("\ndiff --git ").peekable();
    let mut files = Vec::new();
    for entry in fields.chunks_exact(2) {
        let (status, path) = (entry[0].chars().last(), entry[1]);
        let mut hunks = None;
        // A file that only seemed changed has no patch, and one that became a link has two.
        while let Some(patch) = patches.next_if(|patch| is_patch_of(patch, path)) {
            let lines = patch.find("\n@@").map_or("", |start| &patch[start + 1..]).lines();
            hunks.get_or_insert_with(String::new).extend(lines.flat_map(|line| [line, "\n"]));
        }
        if hunks.is_some() {
            files.push(FileDiff {
                path: path.into(),
                is_new: status == Some('A'),
                is_deleted: status == Some('D'),
                hunks,
            });
        }
    }
    files
}

/// The first line names the file, with quotes, backslashes and control characters escaped.
fn is_patch_of(patch: &str, path: &str) -> bool {
    let header = patch.lines().next().unwrap_or_default();
    let is_escaped = |c: char| c == '"' || c == '\\' || c.is_ascii_control();
    match path.rsplit_once(is_escaped) {
        None => header.strip_suffix(path).and_then(|rest| rest.strip_suffix(' ')) == Some(path),
        Some((_, end)) => header.starts_with('"') && header.trim_end_matches('"').ends_with(end),
    }
}

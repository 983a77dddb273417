//! Files that hold keys, such as `.env`. They are read only to learn which values must be masked.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::draft::secrets_in_file;
use crate::text::{self, is_among};

/// Deep enough for `apps/web/config/.env`.
const MAX_DEPTH: usize = 3;
/// Every review waits for this search, so it stops early in a large project.
const MAX_FOLDERS: usize = 1_000;
const MAX_FILE_BYTES: u64 = 100_000;
/// Folders of other people's code or of build output. The keys in them are test data.
const SKIPPED_FOLDERS: &str = ".git .hg .svn node_modules vendor target dist build .venv venv __pycache__ .next .cache";
const SAMPLE_ENDINGS: [&str; 3] = [".example", ".sample", ".template"];

pub fn holds_keys(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_sample = SAMPLE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    (name.starts_with(".env") && !is_sample)
        || [".env", ".pem", ".key", ".npmrc", ".pypirc", ".netrc", ".pgpass"].iter().any(|end| name.ends_with(end))
        || is_among(&name, "id_rsa id_ecdsa id_ed25519 credentials credentials.json .git-credentials .dev.vars")
}

/// The secret values in the key files near the top of a project. A home folder is not searched below its top.
pub(super) fn secrets_under(root: &Path, home: Option<&Path>) -> Vec<String> {
    let depth = if home.is_some_and(|home| home.starts_with(root)) { 0 } else { MAX_DEPTH };
    let mut secrets = Vec::new();
    for file in find(root, depth) {
        let mut found = secrets_in_file(&text_of(&file));
        // A word that was copied from the sample is a default, which the project's documents may well name.
        let samples = SAMPLE_ENDINGS.map(|ending| text_of(&file.with_file_name(format!(".env{ending}"))));
        let is_word = |value: &str| value.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
        found.retain(|value| !is_word(value) || !samples.iter().any(|sample| sample.contains(value.as_str())));
        secrets.extend(found);
    }
    secrets
}

fn text_of(file: &Path) -> String {
    // Opening a pipe would wait for a writer.
    let is_small_file = file.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_FILE_BYTES);
    let bytes = is_small_file.then(|| std::fs::read(file).ok()).flatten();
    bytes.and_then(|bytes| text::decode(&bytes).ok()).unwrap_or_default()
}

/// Looks in the folders that are nearest to the root first, including those that git ignores.
fn find(root: &Path, max_depth: usize) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), VecDeque::from([(root.to_owned(), 0)]));
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else { break };
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.extend(holds_keys(Path::new(&name)).then(|| entry.path()));
            } else if depth < max_depth && !is_among(&name.to_string_lossy(), SKIPPED_FOLDERS) {
                pending.push_back((entry.path(), depth + 1));
            }
        }
    }
    files
}

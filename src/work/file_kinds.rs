//! What a file is to the runs that check a project, going by its path.

use crate::text::{contains_any, extension, file_name, is_among};
use crate::workspace::Role;

/// No test, linter or build is expected to read these.
const PROSE_EXTENSIONS: &str = "md mdx markdown txt rst adoc gitignore";
/// These end in `.txt`, and decide what is built or installed.
const BUILD_FILES: [&str; 3] = ["cmakelists", "requirements", "constraints"];
/// Runs leave such files and folders behind, and do not depend on them.
const ARTEFACT_EXTENSIONS: &str = "log out err tmp bak orig pid db sqlite sqlite3 db-wal db-shm sqlite-wal sqlite-shm \
    pyc o test prof diff patch png jpg jpeg gif webp pdf zip gz tgz tsbuildinfo";
const ARTEFACT_FOLDERS: &str = "node_modules target __pycache__ tmp temp cache logs bin test-results playwright-report";

/// Whether a change to the file could change the result of a run.
pub fn is_code(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_build_file =
        name.ends_with(".txt") && BUILD_FILES.iter().any(|it| name.contains(it) || path.contains(&format!("{it}/")));
    is_build_file || !is_among(name.rsplit('.').next().unwrap_or_default(), PROSE_EXTENSIONS)
}

/// Whether a file that a command names is code. `path` is from the project's root.
pub fn is_source(path: &str) -> bool {
    let is_artefact = is_among(extension(path), ARTEFACT_EXTENSIONS)
        || path.split('/').any(|part| is_among(part, ARTEFACT_FOLDERS))
        || matches!(Role::of(&format!("{path}/")), Role::Generated | Role::Hidden);
    // A bare name with no extension is more often a program that was built than a folder of code.
    is_code(path) && !is_artefact && (path.contains(['.', '/']) || path.ends_with("file"))
}

/// Whether the file is in a programming language, going by its name alone.
pub fn is_program(path: &str) -> bool {
    Role::of(&format!("file.{}", extension(file_name(path)))) == Role::Source && Role::of(path) < Role::Document
}

/// Whether the file holds tests, going by its name or its folder.
pub fn is_test(path: &str) -> bool {
    let in_test_folder = path.split('/').rev().nth(1).is_some_and(|folder| is_among(folder, "tests test __tests__"));
    is_test_file(path)
        || (in_test_folder && is_program(path))
        || (is_shell_script(path) && file_name(path).contains("test"))
}

/// No test runner, type checker or build reads such a file.
pub fn is_shell_script(path: &str) -> bool {
    path.ends_with(".sh")
}

/// Whether the name is one by which test runners find a file of tests.
pub fn is_test_file(path: &str) -> bool {
    let name = file_name(path);
    let has_mark = name.starts_with("test_") || contains_any(name, &["_test.", ".test.", "_spec.", ".spec."]);
    has_mark && name.contains('.') && !name.ends_with(".pyc")
}

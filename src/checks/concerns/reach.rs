//! Which files a run can have read, and which earlier runs it makes out of date.

use std::path::{Path, PathBuf};

use crate::draft::work::RunKind;
use crate::text::{file_name, is_among};
use crate::work::{Change, Run, Selection, Work, is_shell_script, is_test_file};

const MANIFESTS: [&str; 5] = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml", "setup.py"];
/// These options of task runners name the folder or the package to work in.
const PACKAGE_OPTIONS: &str = "-C --prefix --cwd --dir --filter -F --workspace -w -p --package";

/// Whether the file belongs to a suite that a plain test command leaves out.
pub fn is_in_separate_suite(work: &Work, change: &Change) -> bool {
    change.path.ends_with(".go") && !separate_suites(work, change).is_empty()
}

/// Whether the later run checks all that the earlier one did, and so takes its place.
pub fn is_repeated_by(work: &Work, earlier: &Run, later: &Run) -> bool {
    let (folder, later_folder) = (folder_of(work, earlier), folder_of(work, later));
    let is_same = earlier.command == later.command && folder == later_folder;
    let is_wider = later.selection == Selection::All && folder.starts_with(&later_folder);
    later.kind == earlier.kind && (is_same || earlier.is_false_start || (is_wider && !work.leaves_out(earlier, later)))
}

/// Whether the run took place in the file's package or above it. Where that cannot be told, it did.
pub fn is_in_package_of(work: &Work, run: &Run, path: &str) -> bool {
    let package = package_of(work, path);
    let words: Vec<&str> = run.command.split([' ', '=']).collect();
    let mut named = words.windows(2).filter(|pair| is_among(pair[0], PACKAGE_OPTIONS)).map(|pair| pair[1]).peekable();
    if package.as_os_str().is_empty() {
        return true;
    }
    if named.peek().is_some() {
        return named.any(|name| may_name_package(work, name, &package));
    }
    let folder = folder_of(work, run);
    folder.is_absolute() || package.starts_with(&folder) || folder.starts_with(&package)
}

/// Whether the run of tests can have included this file of tests.
pub fn includes_tests_in(work: &Work, run: &Run, change: &Change) -> bool {
    let (path, output) = (change.path.as_str(), &work.step_of(run).output);
    if run.kind != RunKind::Tests || (is_shell_script(path) && !run.is_task && !run.typed.contains(file_name(path))) {
        return false;
    }
    if output.contains(file_name(path)) || run.command.contains(file_name(path)) {
        return true;
    }
    let is_selected = |suite: &String| run.typed.contains(suite.as_str()) || output.contains(suite.as_str());
    let suites = separate_suites(work, change);
    let is_own_task = run.is_task && run.command.contains(':');
    let in_suite = suites.is_empty() || suites.iter().any(is_selected) || (is_own_task && !run.is_whole);
    in_suite && is_in_package_of(work, run, path) && is_among_named_paths(run, path)
}

/// The words that select a suite which a plain test command leaves out: a Go file's build tags, or Playwright.
fn separate_suites(work: &Work, change: &Change) -> Vec<String> {
    let content = work.current_text(&change.path).unwrap_or_default();
    let tags = content.lines().take(10).find_map(|line| line.strip_prefix("//go:build "));
    let is_suite = |tag: &&str| is_among(tag, "integration e2e acceptance functional slow smoke");
    match tags {
        Some(tags) => tags.split_whitespace().filter(is_suite).map(String::from).collect(),
        None if content.contains("@playwright/test") => vec!["playwright".into(), "e2e".into(), "mobile".into()],
        None => Vec::new(),
    }
}

/// A command that names no path takes all the tests. Paths may be written from any folder, so only their parts count.
fn is_among_named_paths(run: &Run, path: &str) -> bool {
    let is_path = |word: &&str| {
        !word.starts_with('-') && !word.contains(['=', '@']) && (word.contains('/') || is_test_file(word))
    };
    let mut named = run.command.split(' ').skip(1).filter(is_path).peekable();
    let covers = |named: &str| {
        let fixed = named.split(['*', ':', '{', '$']).next().unwrap_or_default();
        path.contains(fixed.trim_end_matches("...").trim_start_matches(['.', '/'])) || named.starts_with('/')
    };
    named.peek().is_none() || named.any(covers)
}

/// The folder of the run, from the project's root. It is absolute if it is not under that root.
fn folder_of(work: &Work, run: &Run) -> PathBuf {
    work.label(&run.folder).into()
}

/// The nearest folder above the file that has a manifest. It is empty for the project's root.
fn package_of(work: &Work, path: &str) -> PathBuf {
    let Some(root) = work.project().and_then(|project| project.root()) else { return PathBuf::new() };
    let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| root.join(folder).join(name).is_file());
    Path::new(path).ancestors().skip(1).find(has_manifest).map(Path::to_path_buf).unwrap_or_default()
}

/// A package is named by its folder, by the name in its manifest, or by a pattern.
fn may_name_package(work: &Work, name: &str, package: &Path) -> bool {
    let name = name.trim_start_matches("./").trim_end_matches('/');
    let declares = |manifest: &&str| {
        let text = work.current_text(&package.join(manifest).to_string_lossy()).unwrap_or_default();
        text.lines().take(15).any(|line| line.contains("name") && line.contains(&format!("{name}\"")))
    };
    let is_pattern = name.contains(['*', '.', '$']) || name.starts_with(['/', '-']) || name.parse::<u32>().is_ok();
    is_pattern || package.ends_with(name) || MANIFESTS.iter().any(declares)
}

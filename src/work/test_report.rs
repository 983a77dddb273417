//! Reads JUnit XML reports. The totals in their attributes differ from one runner to the next, so the cases are counted.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::text;

const MAX_BYTES: usize = 200_000_000;
const ADVICE: &str = "have the test runner write its JUnit report there first, as `pytest --junitxml=FILE` does";

/// What one report says.
#[derive(Debug)]
pub struct TestReport {
    /// The path as the user gave it.
    pub path: PathBuf,
    pub passed: usize,
    pub skipped: usize,
    pub failures: Vec<FailedTest>,
    /// Maven writes a file for each class, and a class may have no test of its own.
    is_of_one_suite: bool,
}

/// Its texts are not masked.
#[derive(Debug)]
pub struct FailedTest {
    pub name: String,
    /// The first line of the failure's message.
    pub message: String,
}

impl TestReport {
    /// Blocks. Reports in which no test ran are an error, since they would look like a pass.
    pub(super) fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>, String> {
        let read = |path: &PathBuf| {
            Self::read(path).map_err(|why| format!("cannot use the test report {}: {why}", path.display()))
        };
        let reports: Vec<Self> = paths.iter().unique().map(read).try_collect()?;
        let has_run_none = reports.iter().all(|report| report.passed == 0 && report.failures.is_empty());
        match reports.iter().find(|report| has_run_none || (report.total() == 0 && !report.is_of_one_suite)) {
            Some(empty) => Err(format!(
                "no test ran in the test report {}; check that the runner finds the tests and does not skip them all",
                empty.path.display()
            )),
            None => Ok(reports),
        }
    }

    /// How many tests it lists, with those that were skipped.
    pub fn total(&self) -> usize {
        self.passed + self.skipped + self.failures.len()
    }

    /// The path, with forward slashes.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().replace('\\', "/")
    }

    fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES as u64).read_to_end(&mut bytes));
        read.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => format!("there is no such file; {ADVICE}"),
            _ => format!("{error}; name each report's file with --results"),
        })?;
        if bytes.len() == MAX_BYTES {
            return Err(format!("it is larger than {} MB; leave the tests' output out of it", MAX_BYTES / 1_000_000));
        }
        let xml = text::decode(&bytes).map_err(|error| format!("{error}; {ADVICE}"))?;
        if xml.trim().is_empty() {
            return Err(format!("it is empty; {ADVICE}"));
        }
        let document =
            Document::parse(xml.trim()).map_err(|error| format!("it is not valid XML ({error}); {ADVICE}"))?;
        let root = document.root_element();
        if !root.has_tag_name("testsuites") && !root.has_tag_name("testsuite") {
            return Err(format!("it is XML, but not a JUnit report; {ADVICE}"));
        }
        let is_of_one_suite = root.has_tag_name("testsuite");
        let mut report = Self { path: path.into(), passed: 0, skipped: 0, failures: Vec::new(), is_of_one_suite };
        root.descendants().for_each(|node| report.count(node));
        Ok(report)
    }

    /// A test that passed when it was tried again has only a `flakyFailure`, and counts as passed.
    fn count(&mut self, node: Node<'_, '_>) {
        let is_failure = |child: &Node<'_, '_>| child.has_tag_name("failure") || child.has_tag_name("error");
        if node.has_tag_name("testcase") {
            match node.children().find(is_failure) {
                Some(failure) => self.failures.push(FailedTest { name: name_of(node), message: message_of(failure) }),
                None if node.children().any(|child| child.has_tag_name("skipped")) => self.skipped += 1,
                None => self.passed += 1,
            }
        } else if node.has_tag_name("testsuite") && declares_failures(node) {
            // A suite that could not be loaded or set up may have no case to carry its failure.
            let is_explained = |inner: Node<'_, '_>| is_failure(&inner) || inner.has_tag_name("flakyFailure");
            if !node.descendants().any(is_explained) {
                self.failures.push(FailedTest { name: name_of(node), message: String::new() });
            }
        }
    }
}

fn declares_failures(suite: Node<'_, '_>) -> bool {
    let mut numbers = ["failures", "errors"].into_iter().filter_map(|name| suite.attribute(name));
    numbers.any(|number| number.trim().parse::<u64>().is_ok_and(|number| number > 0))
}

/// Go names a package that does not compile `[build failed]`, so such a name needs its class.
fn name_of(case: Node<'_, '_>) -> String {
    match (case.attribute("name").unwrap_or_default(), case.attribute("classname")) {
        (name, Some(class)) if name.is_empty() || name.starts_with('[') => text::one_line(&format!("{class} {name}")),
        (name, _) => text::one_line(name),
    }
}

fn message_of(failure: Node<'_, '_>) -> String {
    let mut lines = failure.attribute("message").into_iter().chain(failure.text()).flat_map(str::lines).map(str::trim);
    lines.find(|line| !line.is_empty() && *line != "Failed").unwrap_or_default().into()
}

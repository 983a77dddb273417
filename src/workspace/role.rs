//! What a file is to its project, going by its path.

use crate::text::is_among;

const CODE: &str = "bash c cc cjs clj cpp cs cts cxx dart erl ex exs go h hpp hs java jl js jsx kt kts lua m mjs ml mts nix php \
    pl proto ps1 py pyi r rb rs scala sh sql svelte swift tf ts tsx vue zig";
const DOCUMENTS: &str = "adoc csv htm html ipynb jsonl log md mdx rst tex tsv txt";
const TEST_FOLDERS: &str = "test tests __tests__ spec specs testdata fixtures __fixtures__ __mocks__ mocks e2e examples \
    example benches benchmarks samples";
const GENERATED_FOLDERS: &str = "dist build out generated gen vendor third_party __snapshots__ coverage";
const GENERATED_ENDINGS: [&str; 11] =
    [".min.js", ".min.css", ".map", ".lock", "-lock.json", "-lock.yaml", ".sum", ".snap", ".pb.go", "_pb2.py", ".svg"];
/// These are hidden, but are written for everyone who has the repository.
const SHARED_HIDDEN: &str = ".github .gitlab-ci.yml .circleci .ci";

/// The roles are ordered by how much a file tells about the project's code, the most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Source,
    /// Settings, manifests, templates, and whatever else is of no known kind.
    Other,
    Test,
    Document,
    Generated,
    /// Often one person's settings. It is searched, and shown only if the draft names the file.
    Hidden,
}

impl Role {
    /// `path` is from the project's root, with forward slashes.
    pub fn of(path: &str) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_under = |names: &str| folders.split('/').any(|folder| is_among(folder, names));
        let is_test = stem.starts_with("test_")
            || is_among(stem, "tests conftest")
            || ["_test", ".test", ".spec", "_spec", "Test", "Tests"].iter().any(|ending| stem.ends_with(ending));
        if path.split('/').any(|part| part.starts_with('.') && !is_among(part, SHARED_HIDDEN)) {
            Self::Hidden
        } else if is_under(GENERATED_FOLDERS)
            || stem.ends_with("generated")
            || GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
        {
            Self::Generated
        } else if is_among(extension, DOCUMENTS) || name.starts_with("LICENSE") {
            Self::Document
        } else if is_test || is_under(TEST_FOLDERS) {
            Self::Test
        } else if is_among(extension, CODE) {
            Self::Source
        } else {
            Self::Other
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_tell_the_role() {
        for (role, paths) in [
            (Role::Source, "src/kiln.rs contest/a.py Main.java"),
            (Role::Other, "Cargo.toml Makefile .github/workflows/ci.yml"),
            (Role::Test, "tests/kiln.rs kiln_test.go a/kiln.spec.ts test_kiln.py fixtures/a.json"),
            (Role::Document, "README.md docs/a.rst"),
            (Role::Generated, "dist/kiln.js Cargo.lock api/kiln.pb.go package-lock.json"),
            (Role::Hidden, ".mcp.json .claude/settings.json"),
        ] {
            paths.split(' ').for_each(|path| assert_eq!(Role::of(path), role, "{path}"));
        }
    }
}

//! Where the project would get a package from, so that no private name is sent to a public registry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::environment::file_name;
use super::manifests::{Manifests, list, table};
use super::registry_settings::{is_other_source, is_public, passes_index_to_pip, prefixes_in_file, private_prefixes};
use crate::draft::references::{PackageReference, Registry};
use crate::text::{self, is_among};
use crate::workspace::git::repository_root;
use crate::workspace::project::Project;

/// The fields of a dependency or of a lock file's entry that say where it comes from.
const SOURCE_FIELDS: [&str; 9] = ["path", "git", "file", "url", "registry", "index", "source", "resolved", "link"];
/// A package's name in `setup.py` and `setup.cfg`: `name="kiln"`, `NAME = 'kiln'`, `"name": "kiln"` or `name = kiln`.
static DECLARED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i-u)name_*["']?\s*[=:]\s*["']?([\w.-]+)"#).unwrap());

/// The origins are ordered from the most public to the most private.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PackageOrigin {
    /// Nothing in the project names it.
    New,
    /// A manifest or a lock file takes it from the public registry.
    Declared,
    /// The project's files may not be read, so it may be private.
    Unknown,
    /// The settings name another registry, which may have it.
    OtherRegistry,
    /// The project builds it, or takes it from a path, a repository or a named registry.
    Own,
}

/// The origin of each package. This function blocks.
pub fn package_origins(project: &Project, packages: &[PackageReference]) -> Vec<PackageOrigin> {
    if project.root().is_some() && !project.is_open() {
        return vec![PackageOrigin::Unknown; packages.len()];
    }
    let (manifests, mut origins) = (Manifests::default(), vec![PackageOrigin::New; packages.len()]);
    for registry in [Registry::Crates, Registry::Pypi, Registry::Npm] {
        if !packages.iter().any(|package| package.registry == registry) {
            continue;
        }
        let files = manifest_files(project, registry);
        let prefixes = prefixes_of_project(project, registry, &files, &manifests);
        let contents: Vec<String> = files.iter().map(|path| manifests.text(path).unwrap_or_default()).collect();
        for (package, origin) in packages.iter().zip(&mut origins).filter(|(it, _)| it.registry == registry) {
            if prefixes.iter().any(|prefix| package.name.starts_with(prefix)) {
                *origin = PackageOrigin::OtherRegistry;
            }
            for (path, content) in files.iter().zip(&contents).filter(|(_, it)| mentions(it, &package.name)) {
                let is_own = is_own(package, path, content, &manifests);
                *origin = (*origin).max(if is_own { PackageOrigin::Own } else { PackageOrigin::Declared });
            }
        }
    }
    origins
}

/// The manifests and lock files in the project, and those above it in the same repository.
fn manifest_files(project: &Project, registry: Registry) -> Vec<PathBuf> {
    let Some(root) = project.root() else { return Vec::new() };
    let repository = repository_root(root).unwrap_or(root);
    let above = root.ancestors().take_while(|folder| folder.starts_with(repository));
    let nearby = above.flat_map(super::entries).filter(|path| path.is_file());
    let is_manifest = |path: &PathBuf| registry_of(path) == Some(registry);
    let listed = project.files().paths.iter().filter(|path| is_manifest(path)).cloned();
    listed.chain(nearby.filter(is_manifest)).collect::<BTreeSet<_>>().into_iter().collect()
}

fn registry_of(path: &Path) -> Option<Registry> {
    match file_name(path) {
        "Cargo.toml" | "Cargo.lock" => Some(Registry::Crates),
        "package.json" | "package-lock.json" | "npm-shrinkwrap.json" | "yarn.lock" | "pnpm-lock.yaml" | "bun.lock" => {
            Some(Registry::Npm)
        }
        "pyproject.toml" | "setup.py" | "setup.cfg" | "uv.lock" | "poetry.lock" | "pdm.lock" | "Pipfile" => {
            Some(Registry::Pypi)
        }
        name if name.ends_with(".txt") || name.ends_with(".in") => {
            let is_listing = name.contains("requirements") || name.contains("constraints");
            (is_listing || path.parent()?.ends_with("requirements")).then_some(Registry::Pypi)
        }
        _ => None,
    }
}

fn prefixes_of_project(project: &Project, registry: Registry, files: &[PathBuf], manifests: &Manifests) -> Vec<String> {
    // A server on HTTP has no project, and its own settings say nothing about those of its callers.
    let Some(root) = project.root() else { return Vec::new() };
    let folders: BTreeSet<&Path> =
        files.iter().flat_map(|file| file.ancestors().skip(1)).chain(root.ancestors()).collect();
    let mut prefixes = private_prefixes(registry, &Vec::from_iter(folders), project.env(), manifests);
    if registry == Registry::Pypi {
        let names_index = |path: &Path| manifests.text(path).is_some_and(|content| passes_index_to_pip(&content));
        let has_index = project.files().paths.iter().any(|path| builds_environment(path) && names_index(path));
        prefixes.extend(has_index.then(String::new));
    }
    for path in files {
        if registry == Registry::Pypi && !file_name(path).ends_with(".lock") {
            prefixes.extend(prefixes_in_file(registry, path, manifests));
        } else if file_name(path) == "package.json" {
            // The other packages in the project's own scope are as private as it is.
            let manifest = manifests.json(path);
            let scope = manifest["name"].as_str().and_then(|name| name.split_once('/'));
            prefixes.extend(scope.map(|(scope, _)| format!("{scope}/")));
        }
    }
    prefixes
}

/// Whether it is a container's build file or a Conda environment, either of which may run pip.
fn builds_environment(path: &Path) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_conda = name.starts_with("environment") && (name.ends_with(".yml") || name.ends_with(".yaml"));
    is_conda || name.contains("dockerfile") || name.contains("containerfile")
}

fn is_own(package: &PackageReference, path: &Path, content: &str, manifests: &Manifests) -> bool {
    let is_named = |name: &str| package.registry.canonical(name) == package.registry.canonical(&package.name);
    let parsed = match file_name(path) {
        name if name.ends_with(".json") => manifests.json(path),
        name if name.ends_with(".toml") || is_among(name, "Pipfile Cargo.lock uv.lock poetry.lock pdm.lock") => {
            manifests.toml(path)
        }
        name => {
            let is_declared =
                name.starts_with("setup.") && DECLARED_NAME.captures_iter(content).any(|found| is_named(&found[1]));
            return is_declared || content.lines().any(|line| is_direct_reference(line, &package.name));
        }
    };
    let tables = [&*parsed, &parsed["package"], &parsed["project"], &parsed["tool"]["poetry"]];
    // A file that names the package and cannot be parsed may say that it is private.
    parsed.is_null()
        || tables.iter().any(|it| it["name"].as_str().is_some_and(is_named))
        || has_own_source(&parsed, "", &package.name, &is_named)
}

/// Whether any entry under `value` takes the package from a source of its own. `parent` is the key of `value`.
fn has_own_source(value: &Value, parent: &str, name: &str, is_named: &impl Fn(&str) -> bool) -> bool {
    if let Some(requirement) = value.as_str() {
        return requirement.contains('@') && is_direct_reference(requirement, name);
    }
    let mut entries = table(value).map(|(key, it)| (key.as_str(), it)).chain(list(value).map(|it| ("", it)));
    entries.any(|(key, entry)| {
        let key = key.rsplit("node_modules/").next().unwrap_or(key);
        let is_elsewhere = match entry.as_str() {
            Some(range) => parent.ends_with("ependencies") && range.contains([':', '/']),
            None => parent == "sources" || SOURCE_FIELDS.iter().any(|field| is_other_source(&entry[field])),
        };
        let entry_name = entry["package"].as_str().or(entry["name"].as_str()).unwrap_or(key);
        (is_elsewhere && is_named(entry_name)) || has_own_source(entry, key, name, is_named)
    })
}

/// Whether a line takes the package from an address or a folder, as `name @ git+ssh://…` and `-e ./name` do.
fn is_direct_reference(line: &str, name: &str) -> bool {
    let line = line.trim().split(" #").next().unwrap_or_default();
    let is_place = |word: &str| match word.contains("://") {
        true => !is_public(word),
        false => word.starts_with(['.', '/']) || text::contains_any(word, &["file:", "git@", "workspace:", "link:"]),
    };
    !line.starts_with('#') && mentions(line, name) && (line.starts_with("-e ") || line.split_whitespace().any(is_place))
}

/// Whether the text has the name as a whole word, in any of the spellings that registries treat as the same.
fn mentions(text: &str, name: &str) -> bool {
    let [text, name] = [text, name].map(|it| it.to_ascii_lowercase().replace('_', "-"));
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    [name.replace('.', "-"), name.replace('-', ".")].iter().chain([&name]).any(|name| {
        let mut found = text.match_indices(name.as_str());
        found.any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
    })
}

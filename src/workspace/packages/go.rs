//! Go: `go.mod`, with sources in `vendor/` or the module cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::environment::{Ecosystem, Environment, Package, is_plain_path};
use super::manifests::Manifests;
use crate::config::Env;

pub struct GoEnvironment {
    folder: PathBuf,
    /// The folder of `go.work`.
    workspace: Option<PathBuf>,
    module_cache: Option<PathBuf>,
    manifests: Arc<Manifests>,
    /// The key is the module's path.
    requirements: OnceLock<BTreeMap<String, Requirement>>,
}

struct Requirement {
    /// The module that stands in for the required one, or that module itself.
    source: String,
    version: String,
    is_direct: bool,
}

impl GoEnvironment {
    pub fn find(scope: &[PathBuf], env: &Env, manifests: &Arc<Manifests>) -> Option<Self> {
        let folder = scope.first().filter(|folder| folder.join("go.mod").is_file())?.clone();
        let workspace = scope.iter().find(|folder| folder.join("go.work").is_file()).cloned();
        let home = env.get("HOME").or(env.get("USERPROFILE")).map(|home| Path::new(home).join("go"));
        let go_path = env.get("GOPATH").and_then(|paths| std::env::split_paths(paths).next()).or(home);
        let module_cache = env.get("GOMODCACHE").map(PathBuf::from).or(go_path.map(|path| path.join("pkg/mod")));
        Some(Self { folder, workspace, module_cache, manifests: manifests.clone(), requirements: OnceLock::new() })
    }

    fn requirements(&self) -> &BTreeMap<String, Requirement> {
        self.requirements.get_or_init(|| {
            let (mut required, local) = (self.read_requirements(&self.folder), self.workspace_files());
            required.retain(|module, _| !local.split_whitespace().any(|word| word == module));
            required
        })
    }

    /// `go.work` and the `module` lines of its members. A module that they name is not the one in the cache.
    fn workspace_files(&self) -> String {
        let Some(workspace) = &self.workspace else { return String::new() };
        let work = self.manifests.text(&workspace.join("go.work")).unwrap_or_default();
        let members =
            work.split_whitespace().filter_map(|word| self.manifests.text(&workspace.join(word).join("go.mod")));
        let names =
            members.filter_map(|go_mod| go_mod.lines().find(|line| line.starts_with("module ")).map(String::from));
        names.chain([work.clone()]).collect::<Vec<_>>().join("\n")
    }

    fn read_requirements(&self, folder: &Path) -> BTreeMap<String, Requirement> {
        requirements_in(&self.manifests.text(&folder.join("go.mod")).unwrap_or_default())
    }
}

impl Environment for GoEnvironment {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Go
    }

    fn names(&self) -> Vec<String> {
        self.requirements().iter().filter(|(_, it)| it.is_direct).map(|(module, _)| module.clone()).collect()
    }

    fn package(&self, name: &str) -> Option<Arc<Package>> {
        let Requirement { source, version, .. } = self.requirements().get(name)?;
        let cached_name = escape(&format!("{source}@{version}"));
        let cached = self.module_cache.as_ref().map(|cache| cache.join(&cached_name));
        let folders = std::iter::once(self.folder.join("vendor").join(name)).chain(cached);
        let is_plain = is_plain_path(name) && is_plain_path(&cached_name);
        let folder = folders.into_iter().find(|folder| is_plain && folder.is_dir());
        Some(Package::in_folder(Ecosystem::Go, name, version.trim_start_matches('v'), folder))
    }

    /// The longest module path wins, since a repository may hold modules inside a module.
    fn provider(&self, import: &str, _: Option<&Package>) -> Option<Arc<Package>> {
        self.package(self.requirements().keys().rfind(|module| Path::new(import).starts_with(module))?)
    }

    fn dependencies(&self, package: &Package) -> Vec<Arc<Package>> {
        let required = package.root.iter().flat_map(|root| self.read_requirements(root));
        required.filter_map(|(module, _)| self.package(&module)).collect()
    }
}

/// The name that an import path gives its package by convention: `chi` for `github.com/go-chi/chi/v5`.
pub fn guess_package_name(import: &str) -> &str {
    let is_major_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = import.rsplit('/').find(|part| !is_major_version(part)).unwrap_or(import);
    let stem = last.split('.').next().unwrap_or(last);
    stem.trim_start_matches("go-").trim_end_matches("-go")
}

fn requirements_in(go_mod: &str) -> BTreeMap<String, Requirement> {
    let (mut required, mut replacements) = (BTreeMap::new(), Vec::new());
    let mut block = None;
    for line in go_mod.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> =
            block.into_iter().chain(code.split_whitespace().map(|it| it.trim_matches('"'))).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["require", module, version] => {
                let is_direct = !line.contains("// indirect");
                required
                    .insert(module.into(), Requirement { source: module.into(), version: version.into(), is_direct });
            }
            ["replace", module, .., "=>", source, version] => replacements.push((module, Some((source, version)))),
            ["replace", module, ..] => replacements.push((module, None)),
            _ => {}
        }
    }
    for (module, replacement) in replacements {
        match (required.get_mut(module), replacement) {
            (Some(requirement), Some((source, version))) => {
                (requirement.source, requirement.version) = (source.into(), version.into());
            }
            // A module that is replaced by a folder is the project's own code.
            _ => drop(required.remove(module)),
        }
    }
    required
}

/// The module cache writes each capital letter as `!` and the small letter.
fn escape(path: &str) -> String {
    path.chars()
        .map(|c| if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.into() })
        .collect()
}

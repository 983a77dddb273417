//! JavaScript and TypeScript: `node_modules` as Node searches it, else the lock file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::environment::{Ecosystem, Environment, Package, file_name, is_plain_path};
use super::manifests::{Manifests, table};
use crate::text;

/// npm has packages with these names, but Node's own modules come first.
const BUILT_IN_MODULES: &str = "assert buffer console constants crypto domain events fs http https net os path process \
                                punycode querystring readline stream string_decoder timers tty url util vm zlib";
const DEPENDENCY_TABLES: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

pub struct NodeEnvironment {
    /// The folder of the `package.json`, then those above it, to which a workspace hoists packages.
    scope: Vec<PathBuf>,
    manifests: Arc<Manifests>,
}

impl NodeEnvironment {
    pub fn find(scope: &[PathBuf], manifests: &Arc<Manifests>) -> Option<Self> {
        let folder = scope.first()?;
        let is_node = folder.join("package.json").is_file() || folder.join("node_modules").is_dir();
        is_node.then(|| Self { scope: scope.to_vec(), manifests: manifests.clone() })
    }

    fn manifest(&self, folder: &Path) -> Arc<Value> {
        self.manifests.json(&folder.join("package.json"))
    }

    fn installed(&self, name: &str, folder: &Path) -> Option<Arc<Package>> {
        // A link that leads out of `node_modules` is a member of the workspace, and so the project's own code.
        let real = folder.canonicalize().ok().filter(|real| real.iter().any(|part| part == "node_modules"))?;
        let manifest = self.manifest(&real);
        Some(Package::in_folder(Ecosystem::Node, name, manifest["version"].as_str()?, Some(real)))
    }

    /// Path aliases let `store/user` mean the project's own folder, while something else brought in a package `store`.
    fn is_shadowed(&self, name: &str) -> bool {
        let is_declared =
            |folder: &PathBuf| DEPENDENCY_TABLES.iter().any(|key| !self.manifest(folder)[key][name].is_null());
        let is_own = |path: PathBuf| ["", "ts", "tsx", "js"].iter().any(|ending| path.with_extension(ending).exists());
        !self.scope.iter().any(is_declared)
            && ["", "src"].iter().any(|folder| is_own(self.scope[0].join(folder).join(name)))
    }

    fn locked(&self, name: &str) -> Option<Arc<Package>> {
        let manifest = self.manifest(&self.scope[0]);
        let range = DEPENDENCY_TABLES.iter().find_map(|key| manifest[key][name].as_str())?;
        let version = self.scope.iter().find_map(|folder| {
            let member = self.scope[0].strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
            let read = |file: &str| self.manifests.text(&folder.join(file));
            npm_version(&self.manifests.json(&folder.join("package-lock.json")), &member, name)
                .or_else(|| pnpm_version(&read("pnpm-lock.yaml")?, &member, name))
                .or_else(|| yarn_version(&read("yarn.lock")?, name, range))
                .or_else(|| bun_version(&read("bun.lock")?, name))
        })?;
        let is_release = version.starts_with(|c: char| c.is_ascii_digit()) && !range.starts_with("workspace:");
        is_release.then(|| Package::in_folder(Ecosystem::Node, name, &version, None))
    }
}

impl Environment for NodeEnvironment {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Node
    }

    fn names(&self) -> Vec<String> {
        let manifest = self.manifest(&self.scope[0]);
        DEPENDENCY_TABLES.iter().flat_map(|key| table(&manifest[key])).map(|(name, _)| name.clone()).collect()
    }

    fn provider(&self, import: &str, importer: Option<&Package>) -> Option<Arc<Package>> {
        let (name, _) = split_specifier(import);
        if !is_plain_path(name)
            || text::is_among(name, BUILT_IN_MODULES)
            || (importer.is_none() && self.is_shadowed(name))
        {
            return None;
        }
        // pnpm keeps a package's dependencies beside its real folder, so the search starts from there.
        let above_importer = importer.and_then(|it| it.root.as_deref()).into_iter().flat_map(Path::ancestors);
        let nested = above_importer.take_while(|folder| folder.iter().any(|part| part == "node_modules"));
        let found = nested
            .chain(self.scope.iter().map(PathBuf::as_path))
            .map(|folder| if file_name(folder) == "node_modules" { folder.into() } else { folder.join("node_modules") })
            .map(|modules| modules.join(name))
            .find(|folder| folder.is_dir());
        match found {
            Some(folder) => self.installed(name, &folder),
            None => self.locked(name).filter(|_| importer.is_none()),
        }
    }

    fn dependencies(&self, package: &Package) -> Vec<Arc<Package>> {
        let Some(root) = &package.root else { return Vec::new() };
        let manifest = self.manifest(root);
        let names = table(&manifest["dependencies"]).chain(table(&manifest["peerDependencies"]));
        let types = self.provider(&types_package(&package.name), None).filter(|types| types.root.is_some());
        types.into_iter().chain(names.filter_map(|(name, _)| self.provider(name, Some(package)))).collect()
    }
}

/// `@scope/name/sub/path` is the package `@scope/name` and the path `sub/path`.
pub fn split_specifier(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

/// The package that holds the types of another, such as `@types/babel__core` for `@babel/core`.
pub fn types_package(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}

fn npm_version(lock: &Value, member: &str, name: &str) -> Option<String> {
    let nested = &lock["packages"][format!("{member}/node_modules/{name}")];
    let hoisted = &lock["packages"][format!("node_modules/{name}")];
    [nested, hoisted, &lock["dependencies"][name]].iter().find_map(|entry| entry["version"].as_str()).map(Into::into)
}

fn pnpm_version(lock: &str, member: &str, name: &str) -> Option<String> {
    let importer = format!("\n  {}:\n", if member.is_empty() { "." } else { member });
    let section = lock.split_once(&importer).map_or(lock, |(_, rest)| rest);
    let mut lines = section.lines().take_while(|line| *line != "packages:").map(str::trim);
    lines.find(|line| line.trim_end_matches(':').trim_matches('\'') == name)?;
    let version = lines.take(2).find_map(|line| line.strip_prefix("version: "))?;
    version.trim_matches('\'').split('(').next().map(Into::into)
}

fn yarn_version(lock: &str, name: &str, range: &str) -> Option<String> {
    let wanted = [format!("{name}@{range}"), format!("{name}@npm:{range}")];
    let is_wanted = |key: &str| wanted.iter().any(|wanted| wanted == key.trim_matches([' ', '"', ':']));
    let mut entry = lock.lines().skip_while(|line| !line.split(',').any(is_wanted)).skip(1);
    Some(entry.next()?.trim().strip_prefix("version")?.trim_matches([':', ' ', '"']).into())
}

fn bun_version(lock: &str, name: &str) -> Option<String> {
    let (_, rest) = lock.split_once(&format!("\"{name}\": [\"{name}@"))?;
    rest.split('"').next().map(Into::into)
}

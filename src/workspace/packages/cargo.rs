//! Rust: `Cargo.lock`, with sources in `vendor/` or in Cargo's registry and git folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::environment::{Ecosystem, Environment, Package, entries, file_name, is_plain_path};
use super::manifests::{Manifests, list, table};
use crate::config::Env;

pub struct CargoEnvironment {
    folder: PathBuf,
    /// The folder of `Cargo.lock`.
    workspace: PathBuf,
    cargo_home: Option<PathBuf>,
    manifests: Arc<Manifests>,
}

impl CargoEnvironment {
    pub fn find(scope: &[PathBuf], env: &Env, manifests: &Arc<Manifests>) -> Option<Self> {
        let folder = scope.first().filter(|folder| folder.join("Cargo.toml").is_file())?.clone();
        let workspace = scope.iter().find(|folder| folder.join("Cargo.lock").is_file())?.clone();
        let home = env.get("HOME").or(env.get("USERPROFILE")).map(|home| Path::new(home).join(".cargo"));
        let cargo_home = env.get("CARGO_HOME").map(PathBuf::from).or(home);
        Some(Self { folder, workspace, cargo_home, manifests: manifests.clone() })
    }

    fn manifest(&self, folder: &Path) -> Arc<Value> {
        self.manifests.toml(&folder.join("Cargo.toml"))
    }

    /// Each dependency as code names it, and the crate that it is. `package = "…"` renames one.
    fn declared(&self, folder: &Path) -> Vec<(String, String)> {
        let (manifest, workspace) = (self.manifest(folder), self.manifest(&self.workspace));
        let sections = std::iter::once(&*manifest).chain(table(&manifest["target"]).map(|(_, section)| section));
        let tables = sections.flat_map(|it| [&it["dependencies"], &it["dev-dependencies"], &it["build-dependencies"]]);
        let mut declared = Vec::new();
        for (key, entry) in tables.flat_map(table) {
            let entry = if entry["workspace"] == true { &workspace["workspace"]["dependencies"][key] } else { entry };
            declared.push((key.replace('-', "_"), entry["package"].as_str().unwrap_or(key).into()));
        }
        declared
    }

    /// The crates that the lock file gives to a package, or to the project. `wanted` keeps those of one name.
    fn locked(&self, dependent: Option<&Package>, wanted: Option<&str>) -> Vec<Arc<Package>> {
        let (lock, manifest) = (self.manifests.toml(&self.workspace.join("Cargo.lock")), self.manifest(&self.folder));
        let find = |name: &str, version: Option<&str>| {
            list(&lock["package"]).find(|it| it["name"] == name && version.is_none_or(|wanted| it["version"] == wanted))
        };
        let is_project = |entry: &&Value| entry["name"] == manifest["package"]["name"] && entry["source"].is_null();
        let dependent = match dependent {
            Some(package) => find(&package.name, Some(&package.version)),
            None => list(&lock["package"]).find(is_project),
        };
        // An entry is `name`, or `name version` where two versions are locked.
        let listed = dependent.into_iter().flat_map(|it| list(&it["dependencies"])).filter_map(Value::as_str);
        listed
            .filter_map(|entry| Some((entry.split(' ').next()?, entry.split(' ').nth(1))))
            .filter(|(name, _)| wanted.is_none_or(|wanted| wanted == *name))
            .filter_map(|(name, version)| self.load(find(name, version)?))
            .collect()
    }

    /// A crate with no `source` is the project's own.
    fn load(&self, entry: &Value) -> Option<Arc<Package>> {
        let (name, version, source) = (entry["name"].as_str()?, entry["version"].as_str()?, entry["source"].as_str()?);
        let versioned = format!("{name}-{version}");
        if !is_plain_path(name) || !is_plain_path(&versioned) {
            return None;
        }
        let mut folders =
            Vec::from([versioned.as_str(), name].map(|folder| self.workspace.join("vendor").join(folder)));
        if let Some(home) = &self.cargo_home {
            match source.strip_prefix("git+").and_then(|url| url.rsplit_once('#')) {
                Some((_, commit)) => folders.extend(git_folders(home, commit)),
                None => folders.extend(entries(&home.join("registry/src")).iter().map(|it| it.join(&versioned))),
            }
        }
        let folder = folders.into_iter().find(|folder| self.holds(folder, name, version));
        Some(Package::in_folder(Ecosystem::Rust, name, version, folder))
    }

    /// A crate in a repository may inherit its version from a workspace.
    fn holds(&self, folder: &Path, name: &str, version: &str) -> bool {
        let package = &self.manifest(folder)["package"];
        package["name"] == name && package["version"].as_str().is_none_or(|found| found == version)
    }
}

impl Environment for CargoEnvironment {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Rust
    }

    fn names(&self) -> Vec<String> {
        self.declared(&self.folder).into_iter().map(|(name, _)| name).collect()
    }

    fn provider(&self, import: &str, importer: Option<&Package>) -> Option<Arc<Package>> {
        let folder = importer.map_or(Some(&self.folder), |package| package.root.as_ref())?;
        // With two versions of one crate as direct dependencies, the lock file does not say which has this name.
        let only = |name: &str| self.locked(importer, Some(name)).into_iter().exactly_one().ok();
        let declared = self.declared(folder);
        if let Some((_, name)) = declared.iter().find(|(key, _)| key == import) {
            return only(name);
        }
        // The library of `md-5` is `md5`, and that of `rust-ini` is `ini`.
        let similar = declared.iter().filter(|(key, _)| key.replace('_', "").contains(&import.replace('_', "")));
        let is_named = |it: &Arc<Package>| it.root.iter().any(|root| self.manifest(root)["lib"]["name"] == import);
        similar.filter_map(|(_, name)| only(name)).find(is_named)
    }

    fn dependencies(&self, package: &Package) -> Vec<Arc<Package>> {
        self.locked(Some(package), None)
    }
}

/// The folders of a checked-out commit that may hold a crate.
fn git_folders(cargo_home: &Path, commit: &str) -> Vec<PathBuf> {
    let checkouts = entries(&cargo_home.join("git/checkouts")).into_iter().flat_map(|repository| entries(&repository));
    let tops: Vec<PathBuf> = checkouts.filter(|checkout| commit.starts_with(file_name(checkout))).collect();
    let members: Vec<PathBuf> = tops.iter().flat_map(|top| entries(top)).collect();
    let nested: Vec<PathBuf> = members.iter().flat_map(|member| entries(member)).collect();
    [tops, members, nested].concat()
}

//! Python: the `*.dist-info` folders of a virtual environment, else a lock file or pinned requirements.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

use super::environment::{Ecosystem, Environment, Package, entries, file_name, is_plain_path};
use super::manifests::{Manifests, list};
use crate::config::Env;
use crate::draft::references::Registry;
use crate::text;

/// Old backports have these names, but the standard library comes first on the path.
const STANDARD_MODULES: &str = "argparse asyncio concurrent configparser contextvars dataclasses enum importlib ipaddress \
                                logging pathlib statistics test typing uuid";

pub struct PythonEnvironment {
    folder: PathBuf,
    site_packages: Option<PathBuf>,
    manifests: Arc<Manifests>,
    /// The key is the canonical name.
    distributions: OnceLock<BTreeMap<String, Distribution>>,
    providers: FrozenMap<PathBuf, Box<Option<Arc<Package>>>>,
}

struct Distribution {
    name: String,
    version: String,
    /// The `*.dist-info` folder. It is `None` if the distribution is only locked.
    info: Option<PathBuf>,
    package: OnceLock<Arc<Package>>,
}

impl PythonEnvironment {
    /// `scope` is the folder and those above it in the repository. The top of the project may use one of theirs, or
    /// the active environment.
    pub fn find(scope: &[PathBuf], is_top: bool, env: &Env, manifests: &Arc<Manifests>) -> Option<Self> {
        let folder = scope.first()?;
        let is_locked = !lock_files(folder).is_empty();
        let own = site_packages_in(folder);
        if own.is_none() && !is_locked && !is_top {
            return None;
        }
        let inherited = || scope[1..].iter().find_map(|above| site_packages_in(above));
        let site_packages = own.or_else(|| is_top.then(|| inherited().or_else(|| active_site_packages(env)))?);
        (site_packages.is_some() || is_locked).then(|| Self {
            folder: folder.clone(),
            site_packages,
            manifests: manifests.clone(),
            distributions: OnceLock::new(),
            providers: FrozenMap::new(),
        })
    }

    fn distributions(&self) -> &BTreeMap<String, Distribution> {
        self.distributions.get_or_init(|| {
            let found = self.site_packages.as_deref().map_or_else(|| self.locked(), installed);
            found.into_iter().map(|it| (Registry::Pypi.canonical(&it.name), it)).collect()
        })
    }

    /// A name that is locked at two versions, for two platforms, is left out.
    fn locked(&self) -> Vec<Distribution> {
        let mut pins = BTreeSet::new();
        for path in lock_files(&self.folder) {
            if file_name(&path).ends_with(".lock") {
                let lock = self.manifests.toml(&path);
                let pin = |it: &serde_json::Value| Some((it["name"].as_str()?.into(), it["version"].as_str()?.into()));
                pins.extend(list(&lock["package"]).filter_map(pin));
                break;
            }
            pins.extend(self.manifests.text(&path).unwrap_or_default().lines().filter_map(pinned_requirement));
        }
        let is_alone = |(name, _): &&(String, String)| pins.iter().filter(|(other, _)| other == name).count() == 1;
        pins.iter().filter(is_alone).map(|(name, version)| Distribution::new(name, version, None)).collect()
    }

    fn load(&self, distribution: &Distribution) -> Arc<Package> {
        let Distribution { name, version, info, package } = distribution;
        let load = || {
            let (Some(site_packages), Some(info)) = (&self.site_packages, info) else {
                return Package::in_folder(Ecosystem::Python, name, version, None);
            };
            let record = self.manifests.text(&info.join("RECORD")).unwrap_or_default();
            let mut contents: Vec<PathBuf> = own_paths(&record).iter().map(|path| site_packages.join(path)).collect();
            contents.push(info.clone());
            let (name, version, root) = (name.clone(), version.clone(), Some(site_packages.clone()));
            Arc::new(Package { ecosystem: Ecosystem::Python, name, version, root, contents })
        };
        package.get_or_init(load).clone()
    }

    /// The first module or regular package on a dotted path. `google.cloud` is a namespace that many share.
    fn top_module(&self, import: &str) -> Option<PathBuf> {
        let mut path = self.site_packages.clone()?;
        for part in import.split('.').take_while(|part| is_plain_path(part)) {
            path.push(part);
            if path.join("__init__.py").is_file() || path.join("__init__.pyi").is_file() {
                return Some(path);
            }
            if !path.is_dir() {
                return Some(path.with_extension("py")).filter(|file| file.is_file());
            }
        }
        None
    }

    /// Tries the most similar names first, so that usually one `RECORD` is read.
    fn owner(&self, module: &Path) -> Option<Arc<Package>> {
        let relative = module.strip_prefix(self.site_packages.as_ref()?).ok()?.to_string_lossy().to_lowercase();
        let mut ranked: Vec<_> = self.distributions().iter().collect();
        ranked.sort_by_cached_key(|(name, _)| (!name.contains(&relative), strsim::levenshtein(name, &relative)));
        let mut packages = ranked.into_iter().map(|(_, distribution)| self.load(distribution));
        packages.find(|package| package.contents.iter().any(|own| module.starts_with(own)))
    }

    fn is_shadowed(&self, top: &str) -> bool {
        let own = [self.folder.join(top), self.folder.join("src").join(top)];
        own.iter().any(|path| path.with_extension("py").is_file() || path.join("__init__.py").is_file())
    }
}

impl Environment for PythonEnvironment {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Python
    }

    fn names(&self) -> Vec<String> {
        self.distributions().keys().cloned().collect()
    }

    fn package(&self, name: &str) -> Option<Arc<Package>> {
        Some(self.load(self.distributions().get(&Registry::Pypi.canonical(name))?))
    }

    fn provider(&self, import: &str, importer: Option<&Package>) -> Option<Arc<Package>> {
        let top = import.split('.').next()?;
        if text::is_among(top, STANDARD_MODULES) || (importer.is_none() && self.is_shadowed(top)) {
            return None;
        }
        if self.site_packages.is_none() {
            let spellings = [top.to_string(), format!("py{top}"), format!("python-{top}")];
            return spellings.iter().find_map(|name| self.package(name));
        }
        let module = self.top_module(import)?;
        self.providers.insert_with(module.clone(), || Box::new(self.owner(&module))).clone()
    }

    fn dependencies(&self, package: &Package) -> Vec<Arc<Package>> {
        let metadata = package.contents.last().and_then(|info| self.manifests.text(&info.join("METADATA")));
        let metadata = metadata.unwrap_or_default();
        let required = metadata.lines().filter_map(|line| line.strip_prefix("Requires-Dist:"));
        let always_required = required.filter(|requirement| !requirement.contains("extra =="));
        always_required.filter_map(|requirement| self.package(requirement_name(requirement))).collect()
    }
}

impl Distribution {
    fn new(name: &str, version: &str, info: Option<PathBuf>) -> Self {
        Self { name: name.into(), version: version.into(), info, package: OnceLock::new() }
    }
}

fn installed(site_packages: &Path) -> Vec<Distribution> {
    let read = |info: &PathBuf| {
        let (name, version) = file_name(info).strip_suffix(".dist-info")?.rsplit_once('-')?;
        Some(Distribution::new(&name.replace('_', "-"), version, Some(info.clone())))
    };
    entries(site_packages).iter().filter_map(read).collect()
}

/// The modules and regular packages that a `RECORD` lists, without what is inside them.
fn own_paths(record: &str) -> BTreeSet<&str> {
    let listed = record.lines().filter_map(|line| line.split(',').next());
    let code: Vec<&str> =
        listed.filter(|path| Ecosystem::Python.is_code(Path::new(path)) && is_plain_path(path)).collect();
    let packages: BTreeSet<&str> = code.iter().filter_map(|path| Some(path.split_once("/__init__.py")?.0)).collect();
    let outermost = |path| {
        let mut folders = str::match_indices(path, '/').map(|(at, _)| &path[..at]);
        folders.find(|folder| packages.contains(folder)).unwrap_or(path)
    };
    code.into_iter().map(outermost).collect()
}

fn site_packages_in(folder: &Path) -> Option<PathBuf> {
    let mut environments = entries(folder);
    environments.retain(|child| file_name(child).contains("env") && child.join("pyvenv.cfg").is_file());
    site_packages_of(environments.first()?)
}

fn active_site_packages(env: &Env) -> Option<PathBuf> {
    // Conda activates its base environment in every shell, whatever the project.
    let conda = env.get("CONDA_PREFIX").filter(|_| env.get("CONDA_DEFAULT_ENV") != Some("base"));
    site_packages_of(Path::new(env.get("VIRTUAL_ENV").or(conda)?))
}

fn site_packages_of(environment: &Path) -> Option<PathBuf> {
    let mut parents = entries(&environment.join("lib"));
    parents.push(environment.join("Lib"));
    parents.iter().find_map(|parent| parent.join("site-packages").canonicalize().ok())
}

/// The lock files in a folder, and then its requirements files.
fn lock_files(folder: &Path) -> Vec<PathBuf> {
    let names = ["uv.lock", "poetry.lock", "pdm.lock", "requirements.txt", "requirements-dev.txt"];
    names.iter().map(|name| folder.join(name)).filter(|path| path.is_file()).collect()
}

fn pinned_requirement(line: &str) -> Option<(String, String)> {
    let (left, right) = line.split(['#', ';']).next()?.split_once("==")?;
    let version = right.trim().split([' ', ',', '\\']).next()?;
    let is_exact = version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('*');
    is_exact.then(|| (requirement_name(left).into(), version.into()))
}

fn requirement_name(requirement: &str) -> &str {
    requirement.trim().split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next().unwrap_or_default()
}

//! Finds the settings that make a package manager install from somewhere other than the public registry.
//!
//! These files often hold tokens. They are read only to answer that question, and nothing of them is kept.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::environment::file_name;
use super::manifests::{Manifests, list, table};
use crate::config::Env;
use crate::draft::references::Registry;
use crate::text::is_among;

const PUBLIC_ADDRESSES: &str = "://pypi.org/ ://pypi.python.org/ ://files.pythonhosted.org/ ://registry.npmjs.org/ \
    ://registry.yarnpkg.com/ ://index.crates.io/ ://github.com/rust-lang/crates.io-index/";
/// The options of pip and uv that name a place to install from, with `_` written as `-` and no leading dashes.
const PYTHON_OPTIONS: &str = "i f index-url extra-index-url extra-index-urls find-links no-index dependency-links";
/// The prefix that every name has.
const ALL_NAMES: &str = "";
const ALL_SCOPES: &str = "@";

/// Where one ecosystem's package managers are configured. Each field is a list of words.
struct Locations {
    /// Variables that name a registry.
    variables: &'static str,
    /// Variables that name a settings file.
    file_variables: &'static str,
    /// Variables that name a folder, which is searched like a folder of the project.
    folder_variables: &'static str,
    /// Files in a folder of the project, in a folder above it, or in the home folder.
    files: &'static str,
    /// Files in the user's configuration folder.
    user_files: &'static str,
}

fn locations(registry: Registry) -> Locations {
    match registry {
        Registry::Pypi => Locations {
            variables: "PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_NO_INDEX UV_INDEX UV_DEFAULT_INDEX \
                UV_INDEX_URL UV_EXTRA_INDEX_URL UV_FIND_LINKS PIPENV_PYPI_MIRROR PDM_PYPI_URL POETRY_PYPI_MIRROR_URL",
            file_variables: "PIP_CONFIG_FILE UV_CONFIG_FILE PDM_CONFIG_FILE",
            folder_variables: "VIRTUAL_ENV CONDA_PREFIX",
            files: "pip.conf pip.ini .pip/pip.conf pip/pip.ini .venv/pip.conf .venv/pip.ini venv/pip.conf \
                venv/pip.ini uv.toml pdm.toml",
            user_files: "pip/pip.conf pip/pip.ini uv/uv.toml pdm/config.toml",
        },
        Registry::Npm => Locations {
            variables: "NPM_CONFIG_REGISTRY npm_config_registry PNPM_CONFIG_REGISTRY pnpm_config_registry \
                YARN_REGISTRY YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY",
            file_variables: "NPM_CONFIG_USERCONFIG npm_config_userconfig NPM_CONFIG_GLOBALCONFIG npm_config_globalconfig",
            folder_variables: "",
            files: ".npmrc .yarnrc .yarnrc.yml pnpm-workspace.yaml bunfig.toml .bunfig.toml",
            user_files: "pnpm/rc .bunfig.toml",
        },
        Registry::Crates => Locations {
            variables: "CARGO_REGISTRY_DEFAULT",
            file_variables: "",
            folder_variables: "",
            files: ".cargo/config.toml .cargo/config",
            user_files: "",
        },
    }
}

/// The variables that are read here, for clients that pass on only the variables that are named.
pub fn registry_variables() -> impl Iterator<Item = &'static str> {
    let all = [Registry::Pypi, Registry::Npm, Registry::Crates].map(locations);
    all.into_iter().flat_map(|it| [it.variables, it.file_variables]).flat_map(str::split_whitespace)
}

/// The prefixes of the names that the environment, the user's settings, or the settings in these folders take from
/// another registry. The empty prefix stands for all names.
pub fn private_prefixes(registry: Registry, folders: &[&Path], env: &Env, manifests: &Manifests) -> Vec<String> {
    let mut prefixes = prefixes_in_variables(registry, env);
    for path in settings_files(registry, folders, env).iter().filter(|path| path.is_file()) {
        prefixes.extend(prefixes_in_file(registry, path, manifests));
    }
    prefixes
}

/// The prefixes that one settings file or manifest takes from another registry.
pub fn prefixes_in_file(registry: Registry, path: &Path, manifests: &Manifests) -> Vec<String> {
    let all_if = |is_private: bool| Vec::from_iter(is_private.then(|| ALL_NAMES.to_owned()));
    // A file that cannot be read may name a registry.
    let Some(content) = manifests.text(path) else { return all_if(true) };
    let is_toml = registry == Registry::Crates || file_name(path).ends_with(".toml") || file_name(path) == "Pipfile";
    if !is_toml {
        return if registry == Registry::Npm { npm_prefixes(&content) } else { all_if(has_pip_option(&content)) };
    }
    let settings = manifests.toml(path);
    match registry {
        _ if settings.is_null() => all_if(true),
        Registry::Pypi => all_if(has_python_index(&settings)),
        Registry::Crates => all_if(has_cargo_registry(&settings)),
        Registry::Npm => {
            let scopes = table(&settings["install"]["scopes"]).map(|(scope, _)| scope_prefix(scope));
            scopes.chain(all_if(is_other_source(&settings["install"]["registry"]))).collect()
        }
    }
}

/// Whether the value of a setting names anything but the public registry.
pub fn is_other_source(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::String(addresses) => addresses.split_whitespace().any(|address| !is_public(address)),
        Value::Array(items) => items.iter().any(is_other_source),
        _ => value.get("url").or(value.get("registry")).is_none_or(is_other_source),
    }
}

pub fn is_public(address: &str) -> bool {
    let address = format!("{}/", address.trim_matches(['"', '\'', ',', '[', ']']));
    let after_scheme = address.find("://").map_or("", |at| &address[at..]);
    is_among(&address, "pypi/ crates-io/")
        || PUBLIC_ADDRESSES.split_whitespace().any(|public| after_scheme.starts_with(public))
}

fn scope_prefix(scope: &str) -> String {
    format!("@{}/", scope.trim_start_matches('@'))
}

fn prefixes_in_variables(registry: Registry, env: &Env) -> Vec<String> {
    let names_registry = |name: &str| {
        locations(registry).variables.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
            || (registry == Registry::Crates && name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX"))
    };
    let mut prefixes = Vec::new();
    for (name, value) in env.iter() {
        if names_registry(name) && is_other_source(&value.into()) {
            prefixes.push(ALL_NAMES.to_owned());
        } else if let (Registry::Npm, Some(key)) = (registry, name.to_lowercase().strip_prefix("npm_config_")) {
            prefixes.extend(npm_prefixes(&format!("{key}={value}")));
        }
    }
    prefixes
}

fn settings_files(registry: Registry, project_folders: &[&Path], env: &Env) -> Vec<PathBuf> {
    let Locations { file_variables, folder_variables, files, user_files, .. } = locations(registry);
    let named_by = |variables: &str| -> Vec<PathBuf> {
        variables.split_whitespace().filter_map(|name| env.get(name)).map(PathBuf::from).collect()
    };
    let mut folders = named_by(folder_variables);
    folders.extend(project_folders.iter().map(PathBuf::from).chain(env.home()));
    let mut user_folders = named_by("XDG_CONFIG_HOME APPDATA LOCALAPPDATA");
    for name in [".config", "Library/Application Support", "Library/Preferences"] {
        user_folders.extend(env.home().map(|home| home.join(name)));
    }
    let mut paths = named_by(file_variables);
    paths.extend(files_in(&folders, files));
    paths.extend(files_in(&user_folders, user_files));
    if registry == Registry::Crates {
        paths.extend(files_in(&named_by("CARGO_HOME"), "config.toml config"));
    }
    paths
}

fn files_in(folders: &[PathBuf], names: &str) -> Vec<PathBuf> {
    folders.iter().flat_map(|folder| names.split_whitespace().map(|name| folder.join(name))).collect()
}

/// Reads `.npmrc`, and the files of Yarn and pnpm, which also have one setting on a line.
fn npm_prefixes(content: &str) -> Vec<String> {
    let prefix_of = |line: &str| {
        let mut words = line.split(['=', ' ', '\t', '"', '\'']).filter(|word| !matches!(*word, "" | ":"));
        let (key, value) = (words.next()?, words.next()?);
        let is_nested = line.starts_with([' ', '\t']);
        match key.trim_start_matches('-').trim_end_matches(':') {
            _ if is_public(value) => None,
            // Yarn nests this key under `npmScopes`.
            "npmRegistryServer" if is_nested => Some(ALL_SCOPES.to_owned()),
            "registry" | "npmRegistryServer" | "default" => Some(ALL_NAMES.to_owned()),
            scoped if scoped.starts_with('@') && value.contains([':', '$']) => {
                scoped.split(':').next().map(scope_prefix)
            }
            _ => None,
        }
    };
    content.lines().filter_map(prefix_of).collect()
}

/// Reads `pip.conf`, `setup.cfg` and requirements files.
fn has_pip_option(content: &str) -> bool {
    let mut is_in_option = false;
    content.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';'])).any(|line| {
        let line = line.split(" #").next().unwrap_or_default();
        let (key, value) = line.split_once(['=', ' ', '\t', ':']).unwrap_or((line, ""));
        // A further address of the same option stands alone on its line.
        if value.starts_with("//") || key.starts_with('/') {
            return is_in_option && !is_public(line);
        }
        let option = key.trim_start_matches('-').replace('_', "-");
        is_in_option = is_among(&option, PYTHON_OPTIONS) && (option.len() > 1 || key.starts_with('-'));
        let value = value.trim_start_matches(['=', ':', ' ', '\t']);
        is_in_option && (key == "--no-index" || is_other_source(&value.into()))
    })
}

/// Reads a file that holds commands, in which `--index-url` or `PIP_INDEX_URL` may stand anywhere on a line.
pub fn passes_index_to_pip(content: &str) -> bool {
    let lines = content.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<&str> = lines
        .flat_map(|line| line.split([' ', '\t', '=', '\\', '"', '\'', ',']))
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(2).any(|pair| {
        let is_option = pair[0].ends_with("index-url") || pair[0].ends_with("INDEX_URL");
        (is_option || (pair[0] == "-i" && pair[1].starts_with("http"))) && !is_public(pair[1])
    })
}

/// Reads `pyproject.toml`, `Pipfile`, and the settings of uv and PDM.
fn has_python_index(settings: &Value) -> bool {
    table(settings).any(|(key, value)| {
        let option = key.to_lowercase().replace('_', "-");
        match option.trim_start_matches("pip-").trim_start_matches("uv-") {
            "index" | "source" | "sources" if value.is_array() => list(value).any(|it| is_other_source(&it["url"])),
            "pypi" => is_other_source(&value["url"]) || table(value).any(|(_, it)| is_other_source(&it["url"])),
            option if option.len() > 1 && is_among(option, PYTHON_OPTIONS) => is_other_source(value),
            _ => has_python_index(value),
        }
    })
}

fn has_cargo_registry(settings: &Value) -> bool {
    is_other_source(&settings["registry"]["default"])
        || table(&settings["registries"]).any(|(_, registry)| is_other_source(&registry["index"]))
        || table(&settings["source"]).any(|(_, source)| !source["replace-with"].is_null())
}

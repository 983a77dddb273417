//! Finds the file that a JavaScript import leads to, preferring type declarations.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup, ResolverContext};
use crate::workspace::api::sources::InstalledFile;
use crate::workspace::packages::{Package, split_specifier, types_package};

const CONDITIONS: &str = "types import require node module default";

type EntryLookup<'a> = Lookup<'a, &'a InstalledFile>;

pub fn find<'a>(context: &ResolverContext<'a>, specifier: &str, importer: Option<&InstalledFile>) -> EntryLookup<'a> {
    let is_relative =
        specifier == "." || specifier == ".." || specifier.starts_with("./") || specifier.starts_with("../");
    if let Some(file) = importer.filter(|_| is_relative) {
        let target = file.path.with_file_name(specifier);
        return probe(context, &file.package, &target).map_or(Lookup::Unknown, Lookup::known);
    }
    let (name, subpath) = split_specifier(specifier);
    let entry_in = |name: &str| Some(in_package(context, &context.provider(name, importer)?, subpath));
    match entry_in(name).unwrap_or(Lookup::Unknown) {
        Lookup::Found(_, Inferred::Known(file)) if is_typed(file) => Lookup::known(file),
        not_exported @ Lookup::Missing(_, Certainty::Certain) => not_exported,
        own => entry_in(&types_package(name)).filter(Lookup::is_found).unwrap_or(own),
    }
}

pub fn is_typed(file: &InstalledFile) -> bool {
    file.path.extension().is_some_and(|extension| extension.to_string_lossy().contains("ts"))
}

/// A path that the package's `exports` lack is certainly missing. A path that has no file is only likely to be.
fn in_package<'a>(context: &ResolverContext<'a>, package: &Arc<Package>, subpath: &str) -> EntryLookup<'a> {
    let Some(root) = &package.root else { return Lookup::Unknown };
    let manifest = context.sources.manifests.json(&root.join("package.json"));
    let mut targets = Vec::new();
    if !manifest["exports"].is_null() {
        let Some((entry, wildcard)) = exported(&manifest["exports"], subpath) else {
            return if subpath.is_empty() { Lookup::Unknown } else { Lookup::absent() };
        };
        collect_targets(entry, &mut targets);
        targets.iter_mut().for_each(|target| *target = target.replace('*', wildcard));
    }
    if subpath.is_empty() {
        targets.extend(["types", "typings", "main"].iter().filter_map(|key| manifest[key].as_str()).map(String::from));
    }
    targets.push(subpath.into());
    let files: Vec<_> = targets.iter().filter_map(|target| probe(context, package, &root.join(target))).collect();
    let is_asset = Path::new(subpath).extension().is_some() || root.join(subpath).exists();
    match files.iter().find(|file| is_typed(file)).or(files.first()) {
        Some(file) => Lookup::known(*file),
        None if is_asset || !manifest["exports"].is_null() => Lookup::Unknown,
        None => Lookup::Missing(None, Certainty::Likely),
    }
}

/// The entry of `exports` for a path, and what its `*` stands for.
fn exported<'v>(exports: &'v Value, subpath: &'v str) -> Option<(&'v Value, &'v str)> {
    let Some(paths) = exports.as_object().filter(|table| table.keys().any(|key| key.starts_with('.'))) else {
        return subpath.is_empty().then_some((exports, ""));
    };
    let matching = paths.iter().filter_map(|(key, entry)| {
        let key = key.trim_start_matches('.').trim_start_matches('/');
        let wildcard = match key.split_once('*') {
            Some((prefix, suffix)) if !subpath.is_empty() => subpath.strip_prefix(prefix)?.strip_suffix(suffix)?,
            _ if key == subpath || (key.ends_with('/') && subpath.starts_with(key)) => "",
            _ => return None,
        };
        Some((entry, wildcard))
    });
    matching.min_by_key(|(_, wildcard)| wildcard.len())
}

fn collect_targets(entry: &Value, targets: &mut Vec<String>) {
    match entry {
        Value::String(target) => targets.push(target.clone()),
        Value::Array(choices) => choices.iter().for_each(|choice| collect_targets(choice, targets)),
        Value::Object(conditions) => {
            let usual = conditions.iter().filter(|(condition, _)| text::is_among(condition, CONDITIONS));
            usual.for_each(|(_, choice)| collect_targets(choice, targets));
        }
        _ => {}
    }
}

/// Tries the endings that TypeScript and Node try.
fn probe<'a>(context: &ResolverContext<'a>, package: &Arc<Package>, target: &Path) -> Option<&'a InstalledFile> {
    let written = target.to_string_lossy();
    let stem = [".js", ".mjs", ".cjs"].iter().find_map(|ending| written.strip_suffix(ending)).unwrap_or(&written);
    let endings = [".d.ts", ".d.mts", ".d.cts", "/index.d.ts", ".ts", "", ".js", ".mjs", ".cjs", "/index.js"];
    endings.iter().find_map(|ending| context.sources.open(package, Path::new(&format!("{stem}{ending}"))))
}

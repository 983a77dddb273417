//! Resolves Rust paths through modules, `use` declarations and other crates.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::model::{
    RustItem, RustItems, RustLookup, RustResolver, attributes, is_public, items, module_of, segments, use_leaves,
};
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup};
use crate::workspace::api::sources::{InstalledFile, Node, has_word};
use crate::workspace::packages::{Package, file_name};

/// Attributes and derives that make no new item.
const PLAIN_ATTRIBUTES: &str = "allow warn deny forbid expect cfg cfg_attr doc inline must_use deprecated non_exhaustive \
    repr macro_use macro_export path track_caller cold test no_mangle proc_macro proc_macro_derive proc_macro_attribute \
    rustfmt serde error";
const PLAIN_DERIVES: &str = "Clone Copy Debug Default Eq PartialEq Ord PartialOrd Hash Serialize Deserialize Error";

/// Who looks into a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Crate,
    /// Code outside the crate sees only what is `pub`.
    Outside,
}

impl<'a> RustResolver<'a> {
    pub fn crate_root(&self, package: &Arc<Package>) -> Option<Node<'a>> {
        let folder = package.root.as_ref()?;
        let manifest = self.0.sources.manifests.toml(&folder.join("Cargo.toml"));
        self.0.sources.open(package, &folder.join(manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs")))?.root()
    }

    /// All that a module has under the name.
    pub fn module_member(&self, module: Node<'a>, name: &str, viewer: Viewer) -> RustLookup<'a> {
        let mut visible = items(module);
        visible.retain(|item| viewer == Viewer::Crate || is_public(*item));
        let (mut found, mut declaration, mut globs) = (Vec::new(), None, Vec::new());
        for item in visible {
            if item.field("alias").map_or(item.name(), Node::text) == name {
                found.extend(self.0.follow(item, "item", || self.item(item)).unwrap_or_default());
                declaration = declaration.or(Some(item).filter(|it| !it.is("mod_item")));
            }
            let is_relevant = item.is("use_declaration") && (item.text().contains(name) || item.text().contains('*'));
            for leaf in if is_relevant { use_leaves(item) } else { Vec::new() } {
                match leaf.name {
                    None => globs.push((item, leaf.path)),
                    // `pub use spawn::spawn` comes back here for the module of that name.
                    Some(bound) if bound == name => match self.0.follow(item, name, || self.path(module, &leaf.path)) {
                        Some(Lookup::Found(at, Inferred::Known(targets))) => {
                            declaration = declaration.or(at);
                            found.extend(targets);
                        }
                        Some(_) => found.push(RustItem::Other),
                        None => {}
                    },
                    Some(_) => {}
                }
            }
        }
        if !found.is_empty() {
            return Lookup::declared(declaration, found);
        }
        let globbed = Lookup::any(globs, |(item, path)| {
            let look = || self.globbed(module, &path, name, viewer);
            self.0.follow(*path.last().unwrap_or(&item), name, look).unwrap_or(Lookup::absent())
        });
        globbed.or_else(|| self.generated(module, name))
    }

    /// A path as it is written in a module.
    pub fn path(&self, module: Node<'a>, path: &[Node<'a>]) -> RustLookup<'a> {
        let Some((first, rest)) = path.split_first() else { return Lookup::Unknown };
        let package = &module.file.package;
        let root = || Lookup::of(self.crate_root(package).map(|root| vec![RustItem::Module(root)]).into());
        let external = || self.external(first.text(), Some(module.file));
        let mut current = match first.text() {
            "crate" => root(),
            "self" => Lookup::known(vec![RustItem::Module(module)]),
            "super" => self.parent_module(module),
            "std" | "core" | "alloc" => Lookup::Unknown,
            name if rest.is_empty() => self.module_member(module, name, Viewer::Crate).or_else(external),
            // In the 2015 edition, a `use` starts at the crate's root.
            name => external().or_else(|| self.module_member(module, name, Viewer::Crate)).or_else(|| {
                self.crate_root(package).map_or(Lookup::Unknown, |root| self.module_member(root, name, Viewer::Crate))
            }),
        };
        for part in rest {
            let Inferred::Known(parents) = current.value() else { return Lookup::Unknown };
            current = Lookup::any(parents, |parent| match parent {
                RustItem::Module(inner) if part.is("super") => self.parent_module(inner),
                RustItem::Module(inner) => self.module_member(inner, part.text(), Viewer::Crate),
                _ => Lookup::Unknown,
            });
        }
        current
    }

    pub fn external(&self, name: &str, importer: Option<&InstalledFile>) -> RustLookup<'a> {
        let root = self.0.provider(name, importer).and_then(|package| self.crate_root(&package));
        root.map_or(Lookup::Unknown, |root| Lookup::known(vec![RustItem::Module(root)]))
    }

    /// A value of the type that is written here. `owner` is what `Self` is.
    pub fn type_of(&self, node: Option<Node<'a>>, owner: Option<Node<'a>>) -> RustItems<'a> {
        let Some(node) = node else { return vec![RustItem::Other] };
        let path = segments(node);
        let name = path.last().map_or("", |last| last.text());
        let argument =
            || self.type_of(node.children_of("type_arguments").into_iter().find(|it| !it.is("lifetime")), owner);
        let is_generic =
            || node.ancestors().flat_map(|it| it.children_of("type_parameters")).any(|it| it.name() == name);
        match node.kind() {
            "reference_type" => self.type_of(node.field("type"), owner),
            _ if name == "Self" => vec![owner.map_or(RustItem::Other, RustItem::Type)],
            "generic_type" if name.ends_with("Result") || name == "Option" => vec![RustItem::Fallible(argument())],
            "abstract_type" if node.text().starts_with("impl Future") => {
                let output = node.descendants().find(|it| it.is("type_binding")).and_then(|it| it.field("type"));
                vec![RustItem::Future(self.type_of(output, owner))]
            }
            "generic_type" | "type_identifier" | "scoped_type_identifier" if !is_generic() => {
                self.path(module_of(node), &path).value().known().unwrap_or(vec![RustItem::Other])
            }
            _ => vec![RustItem::Other],
        }
    }

    pub fn module_names(&self, module: Node<'a>) -> Vec<String> {
        let mut names = Vec::new();
        for item in items(module).into_iter().filter(|item| is_public(*item)) {
            names.push(item.name().to_string());
            for leaf in use_leaves(item) {
                names.extend(leaf.name.map(String::from));
                let globbed = leaf.name.is_none().then(|| self.path(module, &leaf.path).value().known()).flatten();
                if let Some([RustItem::Module(source), ..]) = globbed.as_deref() {
                    names.extend(self.0.follow(*source, "names", || self.module_names(*source)).unwrap_or_default());
                }
            }
        }
        names
    }

    fn item(&self, item: Node<'a>) -> RustItems<'a> {
        match item.kind() {
            "mod_item" => self.module_bodies(item),
            "struct_item" | "enum_item" | "union_item" => vec![RustItem::Type(item)],
            "trait_item" => vec![RustItem::Trait(item)],
            "function_item" | "function_signature_item" => vec![RustItem::Function(item, None)],
            "type_item" | "const_item" | "static_item" => self.type_of(item.field("type"), None),
            "extern_crate_declaration" => {
                self.external(item.name(), Some(item.file)).value().known().unwrap_or(vec![RustItem::Other])
            }
            _ => vec![RustItem::Other],
        }
    }

    fn globbed(&self, module: Node<'a>, path: &[Node<'a>], name: &str, viewer: Viewer) -> RustLookup<'a> {
        let Inferred::Known(sources) = self.path(module, path).value() else { return Lookup::Unknown };
        Lookup::any(sources, |source| match source {
            RustItem::Module(inner) => self.module_member(inner, name, viewer),
            RustItem::Type(variants) if !has_word(variants.text(), name) => Lookup::absent(),
            _ => Lookup::Unknown,
        })
    }

    /// What macros may add to a module.
    fn generated(&self, module: Node<'a>, name: &str) -> RustLookup<'a> {
        let all = items(module);
        let is_macro = |item: &&Node<'a>| item.is("macro_invocation") && item.field_text("macro") != "compile_error";
        let mut invocations: Vec<_> = all.iter().filter(is_macro).collect();
        // serde, serde_json and thiserror generate this file, which holds only a hidden `__private…` module.
        invocations.retain(|it| name.starts_with("__") || !it.text().contains("\"/private.rs\""));
        let is_hidden = invocations.iter().any(|it| has_word(it.text(), name) || it.field_text("macro") == "include");
        if is_hidden || (module.has_error() && has_word(module.text(), name)) {
            return Lookup::Unknown;
        }
        if self.crate_root(&module.file.package) == Some(module) {
            // An exported macro is at the root, wherever it is written.
            let Some(hits) = self.0.sources.search(&module.file.package, name) else { return Lookup::Unknown };
            if hits.iter().any(|hit| hit.before.contains("macro_rules!") || hit.before.contains("proc_macro_derive(")) {
                return Lookup::known(vec![RustItem::Other]);
            }
        }
        let has_macros =
            !invocations.is_empty() || all.iter().any(|it| it.is("attribute_item") && may_make_items(it.text()));
        Lookup::Missing(None, if has_macros { Certainty::Open } else { Certainty::Certain })
    }

    fn module_bodies(&self, item: Node<'a>) -> RustItems<'a> {
        if let Some(body) = item.field("body") {
            return vec![RustItem::Module(body)];
        }
        let file = item.file;
        let inline: Vec<&str> = item.ancestors().filter(|it| it.is("mod_item")).map(Node::name).collect();
        let inline: PathBuf = inline.into_iter().rev().collect();
        let name = item.name().trim_start_matches("r#");
        let folders = [file.path.with_extension(""), file.path.with_file_name("")].map(|folder| folder.join(&inline));
        let open = |path: PathBuf| self.0.sources.open(&file.package, &path);
        // `cfg_attr` may give a path for each platform.
        let given = attributes(item).into_iter().filter_map(|it| it.split_once("path = \"")?.1.split('"').next());
        let mut files: Vec<_> = given.map(|path| open(file.path.with_file_name(path))).collect();
        let mut usual = folders.iter().flat_map(|it| [it.join(format!("{name}.rs")), it.join(name).join("mod.rs")]);
        let usual = usual.find_map(open);
        if files.is_empty() || usual.is_some() {
            files.push(usual);
        }
        files.into_iter().map(|file| file.and_then(|it| it.root()).map_or(RustItem::Other, RustItem::Module)).collect()
    }

    fn parent_module(&self, module: Node<'a>) -> RustLookup<'a> {
        let file = module.file;
        let levels = if file_name(&file.path) == "mod.rs" { 2 } else { 1 };
        let folder = file.path.ancestors().nth(levels).unwrap_or(Path::new(""));
        let in_file = || {
            let paths = [folder.join("mod.rs"), folder.join("lib.rs"), folder.with_extension("rs")];
            paths.iter().find_map(|path| self.0.sources.open(&file.package, path))?.root()
        };
        Lookup::of(module.parent().map(module_of).or_else(in_file).map(|parent| vec![RustItem::Module(parent)]).into())
    }
}

pub fn may_make_items(attribute: &str) -> bool {
    let mut words = attribute.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let is_derived = |word: &str| word.starts_with(char::is_uppercase) && !text::is_among(word, PLAIN_DERIVES);
    match words.next() {
        Some("derive" | "cfg_attr") if attribute.contains("derive(") => words.any(is_derived),
        first => !first.is_some_and(|name| text::is_among(name, PLAIN_ATTRIBUTES)),
    }
}

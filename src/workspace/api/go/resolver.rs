//! Resolves the steps of a usage in Go. A package is a folder, and all its names are written out.

use std::path::PathBuf;
use std::sync::Arc;

use crate::workspace::api::resolver::{Certainty, Inferred, Lookup, Resolver, ResolverContext};
use crate::workspace::api::sources::{InstalledFile, Node};
use crate::workspace::api::usage::{ApiUse, UseKind};
use crate::workspace::packages::{Package, entries, file_name, guess_package_name, is_plain_path};

type GoLookup<'a> = Lookup<'a, GoValue<'a>>;

pub struct GoResolver<'a>(pub &'a ResolverContext<'a>);

#[derive(Clone)]
pub enum GoValue<'a> {
    Package(GoPackage),
    /// The declaration of a type, which also stands for a value of it.
    Type(Node<'a>),
    Function(Node<'a>),
}

#[derive(Clone)]
pub struct GoPackage {
    path: PathBuf,
    module: Arc<Package>,
}

impl<'a> Resolver<'a> for GoResolver<'a> {
    type Value = GoValue<'a>;

    const STANDARD_METHODS: &'static str = "Error";

    fn assume_import(&self, name: &str) -> Option<(String, bool)> {
        let mut modules = self.0.environment.names();
        modules.retain(|module| guess_package_name(module) == name);
        let [module] = modules.try_into().ok()?;
        Some((module, false))
    }

    fn import(&self, import: &str) -> GoLookup<'a> {
        let Some(module) = self.0.provider(import, None).filter(|_| is_plain_path(import)) else {
            return Lookup::Unknown;
        };
        let inside = import.strip_prefix(&module.name).unwrap_or_default().trim_start_matches('/');
        match module.root.as_ref().map(|root| root.join(inside)).filter(|path| path.is_dir()) {
            Some(path) => Lookup::known(GoValue::Package(GoPackage { path, module })),
            // It may be a module of its own, or one that was not vendored.
            None => Lookup::Unknown,
        }
    }

    fn step(&self, value: &GoValue<'a>, usage: &ApiUse) -> GoLookup<'a> {
        let name = usage.name.as_str();
        match (usage.step, value) {
            (UseKind::Member, GoValue::Package(folder)) => self.package_member(folder, name),
            (UseKind::Member, GoValue::Type(owner)) => self.type_member(*owner, name),
            (UseKind::Keyword, GoValue::Type(owner)) if owner.field("type").is_some_and(|it| it.is("struct_type")) => {
                self.type_member(*owner, name)
            }
            (UseKind::Member | UseKind::Keyword, _) => Lookup::Unknown,
            (UseKind::Call, GoValue::Function(function)) => {
                let result = function.field("result");
                let first = result.filter(|it| it.is("parameter_list")).and_then(|it| it.first()?.field("type"));
                Lookup::of(self.type_of(first.or(result)))
            }
            (UseKind::Instance, GoValue::Type(_)) => Lookup::known(value.clone()),
            _ => Lookup::of(Inferred::Foreign),
        }
    }

    fn names(&self, value: &GoValue<'a>, step: UseKind) -> Vec<String> {
        let declarations = match value {
            GoValue::Package(folder) => self.declarations(folder, "").unwrap_or_default(),
            GoValue::Type(owner) if step == UseKind::Keyword => own_members(*owner),
            GoValue::Type(owner) => {
                [own_members(*owner), self.methods(*owner, owner.name()).unwrap_or_default()].concat()
            }
            GoValue::Function(_) => Vec::new(),
        };
        let is_listed = |it: &Node<'a>| matches!(value, GoValue::Type(_)) || !it.is("method_declaration");
        let names = declarations.into_iter().filter(is_listed).flat_map(|it| it.fields("name")).map(Node::text);
        names.filter(|name| name.starts_with(char::is_uppercase)).map(Into::into).collect()
    }
}

impl<'a> GoResolver<'a> {
    /// The declarations in the files that have the word, for every platform, or `None` if a file cannot be read.
    fn declarations(&self, folder: &GoPackage, word: &str) -> Option<Vec<Node<'a>>> {
        let mut paths = entries(&folder.path);
        paths.retain(|path| file_name(path).ends_with(".go") && !file_name(path).ends_with("_test.go"));
        let files: Vec<&InstalledFile> =
            paths.iter().map(|it| self.0.sources.open(&folder.module, it)).collect::<Option<_>>()?;
        let mut declarations = Vec::new();
        for file in files.iter().filter(|file| file.text.contains(word)) {
            let mut pending = file.root().filter(|root| !root.has_error())?.children();
            while let Some(node) = pending.pop() {
                if node.field("name").is_some() { declarations.push(node) } else { pending.extend(node.children()) }
            }
        }
        declarations.retain(|it| !it.is("import_spec"));
        (!files.is_empty()).then_some(declarations)
    }

    fn package_member(&self, folder: &GoPackage, name: &str) -> GoLookup<'a> {
        let Some(declarations) = self.declarations(folder, name) else { return Lookup::Unknown };
        let found = declarations.into_iter().find(|it| !it.is("method_declaration") && has_name(*it, name));
        found.map_or(Lookup::absent(), |declaration| Lookup::Found(found, self.value_of(declaration)))
    }

    fn value_of(&self, declaration: Node<'a>) -> Inferred<GoValue<'a>> {
        match declaration.kind() {
            "function_declaration" | "method_declaration" | "method_elem" => {
                Inferred::Known(GoValue::Function(declaration))
            }
            "type_spec" => Inferred::Known(GoValue::Type(declaration)),
            _ => self.type_of(declaration.field("type")),
        }
    }

    fn methods(&self, owner: Node<'a>, word: &str) -> Option<Vec<Node<'a>>> {
        let receiver = |method: Node<'a>| Some(type_name(method.field("receiver")?.first()?.field("type")?));
        let mut methods = self.declarations(&folder_of(owner.file), word)?;
        methods.retain(|method| receiver(*method) == Some(owner.name()));
        Some(methods)
    }

    fn type_member(&self, owner: Node<'a>, name: &str) -> GoLookup<'a> {
        let Some(methods) = self.methods(owner, name) else { return Lookup::Unknown };
        let members = own_members(owner);
        if let Some(member) = members.iter().chain(&methods).find(|it| has_name(**it, name)) {
            return Lookup::Found(Some(*member), self.value_of(*member));
        }
        // `type A B` has the fields of B, much as if it embedded it.
        let embedded =
            members.iter().filter(|it| it.field("name").is_none()).filter_map(|it| it.field("type").or(it.first()));
        let underlying = owner.field("type").filter(|it| it.is("qualified_type type_identifier"));
        let promoted = Lookup::any(embedded.chain(underlying), |inner| match self.type_of(Some(inner)) {
            value if type_name(inner) == name => Lookup::Found(Some(inner), value),
            Inferred::Known(GoValue::Type(it)) => {
                self.0.follow(it, name, || self.type_member(it, name)).unwrap_or(Lookup::absent())
            }
            _ => Lookup::Unknown,
        });
        Lookup::Missing(Some(owner), Certainty::Certain).or_else(|| promoted)
    }

    fn type_of(&self, node: Option<Node<'a>>) -> Inferred<GoValue<'a>> {
        let Some(node) = node else { return Inferred::Foreign };
        let evaluate = || match node.kind() {
            "pointer_type" | "generic_type" => self.type_of(node.first()),
            // An exported name of one letter is a type parameter.
            "type_identifier" if node.text().len() > 1 => {
                self.package_member(&folder_of(node.file), node.text()).value()
            }
            "qualified_type" => match self.imported(node.file, node.field_text("package")) {
                Some(GoValue::Package(folder)) => self.package_member(&folder, node.name()).value(),
                _ => Inferred::Foreign,
            },
            _ => Inferred::Foreign,
        };
        self.0.follow(node, "type", evaluate).unwrap_or(Inferred::Foreign)
    }

    fn imported(&self, file: &'a InstalledFile, name: &str) -> Option<GoValue<'a>> {
        let statements = file.root()?.children().into_iter().filter(|it| it.is("import_declaration"));
        let path_if_named = |spec: Node<'a>| {
            let path = spec.field("path")?.unquoted();
            (spec.field("name").map_or(guess_package_name(path), Node::text) == name).then_some(path)
        };
        self.import(statements.flat_map(Node::descendants).find_map(path_if_named)?).value().known()
    }
}

fn folder_of(file: &InstalledFile) -> GoPackage {
    GoPackage { path: file.path.with_file_name(""), module: file.package.clone() }
}

fn has_name(declaration: Node<'_>, name: &str) -> bool {
    declaration.fields("name").iter().any(|it| it.text() == name)
}

/// The fields of a struct or the methods of an interface, with what it embeds.
fn own_members(owner: Node<'_>) -> Vec<Node<'_>> {
    match owner.field("type") {
        Some(body) if body.is("struct_type") => body.first().map(Node::children).unwrap_or_default(),
        Some(body) if body.is("interface_type") => body.children(),
        _ => Vec::new(),
    }
}

/// The name of a type, such as `List` in `*list.List[T]`.
fn type_name(node: Node<'_>) -> &str {
    node.text().split('[').next().and_then(|it| it.rsplit(['.', '*']).next()).unwrap_or_default()
}

//! Resolves the steps of a usage in Go. A package is a folder, and all its names are written out.

use std::path::PathBuf;
use std::sync::Arc;

use crate::workspace::api::resolver::{Certainty, Context, Inferred, Lookup, Resolver};
use crate::workspace::api::sources::{Node, SourceFile};
use crate::workspace::api::usage::{Step, Usage};
use crate::workspace::packages::{Package, entries, file_name, guess_package_name, is_plain_path};

type Answer<'a> = Lookup<'a, Value<'a>>;

pub struct GoResolver<'a>(pub &'a Context<'a>);

#[derive(Clone)]
pub enum Value<'a> {
    Package(Folder),
    /// The declaration of a type, which also stands for a value of it.
    Type(Node<'a>),
    Function(Node<'a>),
}

#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    module: Arc<Package>,
}

impl<'a> Resolver<'a> for GoResolver<'a> {
    type Value = Value<'a>;

    const STANDARD_METHODS: &'static str = "Error";

    fn assume_import(&self, name: &str) -> Option<(String, bool)> {
        let mut modules = self.0.environment.names();
        modules.retain(|module| guess_package_name(module) == name);
        let [module] = modules.try_into().ok()?;
        Some((module, false))
    }

    fn import(&self, import: &str) -> Answer<'a> {
        let Some(module) = self.0.provider(import, None).filter(|_| is_plain_path(import)) else {
            return Lookup::Unknown;
        };
        let inside = import.strip_prefix(&module.name).unwrap_or_default().trim_start_matches('/');
        match module.root.as_ref().map(|root| root.join(inside)).filter(|path| path.is_dir()) {
            Some(path) => Lookup::known(None, Value::Package(Folder { path, module })),
            // It may be a module of its own, or one that was not vendored.
            None => Lookup::Unknown,
        }
    }

    fn step(&self, value: &Value<'a>, usage: &Usage) -> Answer<'a> {
        let name = usage.name.as_str();
        match (usage.step, value) {
            (Step::Member, Value::Package(folder)) => self.package_member(folder, name),
            (Step::Member, Value::Type(owner)) => self.type_member(*owner, name),
            (Step::Keyword, Value::Type(owner)) if owner.field("type").is_some_and(|it| it.is("struct_type")) => {
                self.type_member(*owner, name)
            }
            (Step::Member | Step::Keyword, _) => Lookup::Unknown,
            (Step::Call, Value::Function(function)) => {
                let result = function.field("result");
                let first = result.filter(|it| it.is("parameter_list")).and_then(|it| it.first()?.field("type"));
                Lookup::of(self.type_of(first.or(result)))
            }
            (Step::Instance, Value::Type(_)) => Lookup::known(None, value.clone()),
            _ => Lookup::of(Inferred::Foreign),
        }
    }

    fn names(&self, value: &Value<'a>, step: Step) -> Vec<String> {
        let declarations = match value {
            Value::Package(folder) => self.declarations(folder, "").unwrap_or_default(),
            Value::Type(owner) if step == Step::Keyword => own_members(*owner),
            Value::Type(owner) => {
                [own_members(*owner), self.methods(*owner, owner.name()).unwrap_or_default()].concat()
            }
            Value::Function(_) => Vec::new(),
        };
        let is_listed = |it: &Node<'a>| matches!(value, Value::Type(_)) || !it.is("method_declaration");
        let names = declarations.into_iter().filter(is_listed).flat_map(|it| it.fields("name")).map(Node::text);
        names.filter(|name| name.starts_with(char::is_uppercase)).map(Into::into).collect()
    }
}

impl<'a> GoResolver<'a> {
    /// The declarations in the files that have the word, for every platform. `None` if a file cannot be read.
    fn declarations(&self, folder: &Folder, word: &str) -> Option<Vec<Node<'a>>> {
        let mut paths = entries(&folder.path);
        paths.retain(|path| file_name(path).ends_with(".go") && !file_name(path).ends_with("_test.go"));
        let files: Vec<&SourceFile> =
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

    fn package_member(&self, folder: &Folder, name: &str) -> Answer<'a> {
        let Some(declarations) = self.declarations(folder, name) else { return Lookup::Unknown };
        let found = declarations.into_iter().find(|it| !it.is("method_declaration") && has_name(*it, name));
        found.map_or(Lookup::absent(), |declaration| Lookup::Found(found, self.value_of(declaration)))
    }

    fn value_of(&self, declaration: Node<'a>) -> Inferred<Value<'a>> {
        match declaration.kind() {
            "function_declaration" | "method_declaration" | "method_elem" => {
                Inferred::Known(Value::Function(declaration))
            }
            "type_spec" => Inferred::Known(Value::Type(declaration)),
            _ => self.type_of(declaration.field("type")),
        }
    }

    fn methods(&self, owner: Node<'a>, word: &str) -> Option<Vec<Node<'a>>> {
        let receiver = |method: Node<'a>| Some(type_name(method.field("receiver")?.first()?.field("type")?));
        let mut methods = self.declarations(&folder_of(owner.file), word)?;
        methods.retain(|method| receiver(*method) == Some(owner.name()));
        Some(methods)
    }

    fn type_member(&self, owner: Node<'a>, name: &str) -> Answer<'a> {
        let Some(methods) = self.methods(owner, name) else { return Lookup::Unknown };
        let members = own_members(owner);
        if let Some(member) = members.iter().chain(&methods).find(|it| has_name(**it, name)) {
            return Lookup::Found(Some(*member), self.value_of(*member));
        }
        // `type A B` has the fields of B, much as if it embedded it.
        let embedded =
            members.iter().filter(|it| it.field("name").is_none()).filter_map(|it| it.field("type").or(it.first()));
        let underlying = owner.field("type").filter(|it| it.is("qualified_type") || it.is("type_identifier"));
        let promoted = Lookup::any(embedded.chain(underlying), |inner| match self.type_of(Some(inner)) {
            value if type_name(inner) == name => Lookup::Found(Some(inner), value),
            Inferred::Known(Value::Type(it)) => {
                self.0.follow(it, name, || self.type_member(it, name)).unwrap_or(Lookup::absent())
            }
            _ => Lookup::Unknown,
        });
        Lookup::Missing(Some(owner), Certainty::Certain).or_else(|| promoted)
    }

    fn type_of(&self, node: Option<Node<'a>>) -> Inferred<Value<'a>> {
        let Some(node) = node else { return Inferred::Foreign };
        let evaluate = || match node.kind() {
            "pointer_type" | "generic_type" => self.type_of(node.first()),
            // An exported name of one letter is a type parameter.
            "type_identifier" if node.text().len() > 1 => {
                self.package_member(&folder_of(node.file), node.text()).value()
            }
            "qualified_type" => match self.imported(node.file, node.field_text("package")) {
                Some(Value::Package(folder)) => self.package_member(&folder, node.name()).value(),
                _ => Inferred::Foreign,
            },
            _ => Inferred::Foreign,
        };
        self.0.follow(node, "type", evaluate).unwrap_or(Inferred::Foreign)
    }

    fn imported(&self, file: &'a SourceFile, name: &str) -> Option<Value<'a>> {
        let statements = file.root()?.children().into_iter().filter(|it| it.is("import_declaration"));
        let path_if_named = |spec: Node<'a>| {
            let path = spec.field("path")?.unquoted();
            (spec.field("name").map_or(guess_package_name(path), Node::text) == name).then_some(path)
        };
        self.import(statements.flat_map(Node::descendants).find_map(path_if_named)?).value().known()
    }
}

fn folder_of(file: &SourceFile) -> Folder {
    Folder { path: file.path.with_file_name(""), module: file.package.clone() }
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

/// `List` for `*list.List[T]`.
fn type_name(node: Node<'_>) -> &str {
    node.text().split('[').next().and_then(|it| it.rsplit(['.', '*']).next()).unwrap_or_default()
}

//! The names that a TypeScript module declares, imports and exports.

use super::entry::{self, is_typed};
use super::model::{
    Shape, Shapes, TypeScriptLookup, TypeScriptResolver, declarations, is_damaged, merge_all, shapes_of,
};
use crate::workspace::api::resolver::{Inferred, Lookup};
use crate::workspace::api::sources::{InstalledFile, Node, has_word};

impl<'a> TypeScriptResolver<'a> {
    pub fn module(&self, specifier: &str, importer: Option<&InstalledFile>) -> TypeScriptLookup<'a> {
        match entry::find(self.0, specifier, importer) {
            Lookup::Found(_, Inferred::Known(file)) if !is_typed(file) => Lookup::known(vec![Shape::Untyped]),
            Lookup::Found(_, Inferred::Known(file)) => {
                file.root().map_or(Lookup::Unknown, |root| Lookup::known(vec![Shape::Module(root)]))
            }
            Lookup::Missing(at, certainty) => Lookup::Missing(at, certainty),
            _ if self.is_node_module(specifier) => Lookup::known(vec![Shape::Untyped]),
            _ => Lookup::Unknown,
        }
    }

    pub fn export(&self, module: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let look = || merge_all(self.with_augmentations(module, name).into_iter().map(|it| self.own_export(it, name)));
        self.0.follow(module, name, look).unwrap_or(Lookup::absent())
    }

    /// The module together with its default export, as `require` and a default import give it under some bundler.
    pub fn whole(&self, shapes: &[Shape<'a>]) -> Shapes<'a> {
        let mut whole = shapes.to_vec();
        for shape in shapes {
            let Shape::Module(module) = shape else { continue };
            let scopes = self.with_augmentations(*module, "export").into_iter();
            let assigned = scopes.flat_map(Node::children).filter_map(assigned_export);
            whole.extend(assigned.flat_map(|it| self.reference(it)));
            whole.extend(self.export(*module, "default").value().known().unwrap_or_default());
        }
        whole
    }

    /// What `a` or `a.b.c` means at this place.
    pub fn reference(&self, node: Node<'a>) -> Shapes<'a> {
        let mut parts = node.text().split('.').map(str::trim);
        let first = self.local(node, parts.next().unwrap_or_default());
        self.typed(&parts.fold(first, |shapes, part| shapes_of(self.member(&shapes, part).value())))
    }

    pub fn export_names(&self, module: Node<'a>) -> Vec<String> {
        let mut names = Vec::new();
        for statement in self.with_augmentations(module, "").into_iter().flat_map(Node::children) {
            names.extend(declarations(statement).into_iter().map(|it| it.name().to_string()));
            names.extend(specifiers(statement).into_iter().map(|it| alias(it).to_string()));
            if let Some(Shape::Module(source)) = star_source(statement).and_then(|_| self.source_of(statement).pop()) {
                names.extend(self.0.follow(statement, "", || self.export_names(source)).unwrap_or_default());
            }
        }
        names
    }

    /// Looks through the scopes around a place, from the inside.
    fn local(&self, at: Node<'a>, name: &str) -> Shapes<'a> {
        for scope in at.ancestors() {
            let is_generic = scope.children_of("type_parameters").iter().any(|it| it.name() == name);
            if is_generic || (scope.is("conditional_type") && scope.text().contains(&format!("infer {name}"))) {
                return vec![Shape::Any];
            }
            if scope.is("program statement_block") {
                let look =
                    || merge_all(self.with_augmentations(scope, name).into_iter().map(|it| self.declared(it, name)));
                let found = self.0.follow(scope, &format!("local {name}"), look);
                if let Some(Lookup::Found(_, value)) = found {
                    return shapes_of(value);
                }
            }
        }
        // A file that augments a module sees what that module exports.
        let augmented = at.enclosing("module").and_then(|it| it.field("name"));
        let module = augmented.map(|it| shapes_of(self.module(it.unquoted(), Some(at.file)).value()));
        module.and_then(|module| self.member(&module, name).value().known()).unwrap_or(vec![Shape::Any])
    }

    /// What a scope declares or imports under the name.
    fn declared(&self, scope: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let statements = scope.children().into_iter().filter(|statement| statement.text().contains(name));
        merge_all(statements.map(|statement| match statement.kind() {
            "import_statement" => self.imported(statement, name),
            _ => self.declared_by(statement, name),
        }))
    }

    fn declared_by(&self, statement: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let is_named = |it: &Node<'a>| {
            it.name() == name || (it.is("import_alias") && it.first().is_some_and(|it| it.text() == name))
        };
        let named = declarations(statement).into_iter().filter(is_named);
        merge_all(named.map(|declaration| Lookup::declared(declaration, self.value_of(declaration))))
    }

    fn value_of(&self, declaration: Node<'a>) -> Shapes<'a> {
        vec![match declaration.kind() {
            "class_declaration" | "abstract_class_declaration" | "class" => Shape::Class(declaration),
            "function_signature" | "function_declaration" => Shape::Function(declaration, Default::default()),
            "interface_declaration" | "type_alias_declaration" => Shape::Type(declaration),
            "enum_declaration" => Shape::Object(declaration),
            "internal_module" | "module" => declaration.field("body").map_or(Shape::Any, Shape::Module),
            "variable_declarator" => Shape::Variable(declaration),
            "import_alias" => return declaration.children().last().map_or(vec![Shape::Any], |it| self.reference(*it)),
            _ => Shape::Any,
        }]
    }

    fn imported(&self, statement: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let items = statement.first().map(Node::children).unwrap_or_default();
        if items.iter().any(|item| !item.is("named_imports") && item.first().unwrap_or(*item).text() == name) {
            return Lookup::known(self.whole(&self.source_of(statement)));
        }
        let mut named = items.into_iter().flat_map(Node::children);
        named.find(|it| alias(*it) == name).map_or(Lookup::absent(), |it| self.forwarded(statement, it.name()))
    }

    /// A name that a statement takes from another module. It exists, even if that module cannot be read.
    fn forwarded(&self, statement: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let source = self.source_of(statement);
        self.member(&source, name).or_else(|| match name {
            "default" => Lookup::known(self.whole(&source)),
            _ => Lookup::known(vec![if source == [Shape::Untyped] { Shape::Untyped } else { Shape::Any }]),
        })
    }

    fn own_export(&self, scope: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        let statements = scope.children();
        // Without a list of exports, everything in a declaration file or a namespace is exported.
        let has_list = |it: &Node<'a>| it.child("export_clause").is_some() || assigned_export(*it).is_some();
        let exports_all = !scope.is("program") || !statements.iter().any(has_list);
        let mentioning = statements.iter().filter(|statement| statement.text().contains(name));
        let mut result = merge_all(mentioning.map(|statement| match statement.kind() {
            "export_statement" => self.exported_by(scope, *statement, name),
            _ if exports_all => self.declared_by(*statement, name),
            _ => Lookup::absent(),
        }));
        for statement in statements.into_iter().filter(|_| name != "default") {
            result = result.or_else(|| match assigned_export(statement) {
                Some(value) => self.member(&self.reference(value), name),
                None if star_source(statement).is_some() => self.member(&self.source_of(statement), name),
                None => Lookup::absent(),
            });
        }
        let is_script = scope.is("program") && !has_word(scope.text(), "export");
        result.or_else(|| {
            if is_script || is_damaged(&scope.children(), name) { Lookup::Unknown } else { Lookup::absent() }
        })
    }

    fn exported_by(&self, scope: Node<'a>, statement: Node<'a>, name: &str) -> TypeScriptLookup<'a> {
        if statement.has_token("default") {
            return match (statement.field("declaration"), statement.field("value")) {
                _ if name != "default" => Lookup::absent(),
                (Some(it), _) if !it.name().is_empty() => self.declared(scope, it.name()),
                (_, Some(value)) if value.is("identifier") => {
                    self.declared(scope, value.text()).or_else(|| Lookup::Unknown)
                }
                (Some(it), _) | (_, Some(it)) => Lookup::declared(it, self.value_of(it)),
                (None, None) => Lookup::Unknown,
            };
        }
        if statement.child("namespace_export").and_then(Node::first).is_some_and(|it| it.text() == name) {
            return Lookup::known(self.source_of(statement));
        }
        let Some(specifier) = specifiers(statement).into_iter().find(|it| alias(*it) == name) else {
            return self.declared_by(statement, name);
        };
        if statement.field("source").is_some() {
            return self.forwarded(statement, specifier.name());
        }
        let local = specifier.field("name").unwrap_or(specifier);
        self.declared(scope, specifier.name()).or_else(|| Lookup::known(self.reference(local)))
    }

    fn source_of(&self, statement: Node<'a>) -> Shapes<'a> {
        let source = statement.field("source").or_else(|| statement.first()?.field("source"));
        source.map_or(vec![Shape::Any], |it| shapes_of(self.module(it.unquoted(), Some(statement.file)).value()))
    }

    /// The scope, and the `declare module "…"` blocks of its file and of the files that it refers to.
    fn with_augmentations(&self, scope: Node<'a>, name: &str) -> Vec<Node<'a>> {
        let file = scope.file;
        let paths = file.text.split("<reference path=").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
        let referred = paths.filter_map(|path| self.0.sources.open(&file.package, &file.path.with_file_name(path)));
        let own =
            std::iter::once(file).filter(|_| scope.is("program") || scope.parent().is_some_and(|it| it.is("module")));
        let files = own.chain(referred).filter(|it| it.text.contains("declare module") && it.text.contains(name));
        let blocks = files.filter_map(InstalledFile::root).flat_map(Node::children).flat_map(declarations);
        let is_own = |block: &Node<'a>| {
            let target = block.field("name").map_or("", Node::unquoted);
            block.is("module") && (target.starts_with('.') || file.package.name.ends_with(target))
        };
        let bodies = blocks.filter(is_own).filter_map(|block| block.field("body")).filter(|body| *body != scope);
        std::iter::once(scope).chain(bodies).collect()
    }

    /// Whether it is one of Node's own modules, and `@types/node` is there to be searched.
    fn is_node_module(&self, specifier: &str) -> bool {
        let file = format!("{}.d.ts", specifier.trim_start_matches("node:"));
        let types = self.0.provider("@types/node", None);
        types.is_some_and(|types| types.root.iter().any(|root| root.join(&file).is_file()))
    }
}

/// The `x` of `export = x`.
fn assigned_export(statement: Node<'_>) -> Option<Node<'_>> {
    (statement.is("export_statement") && statement.has_token("=")).then(|| statement.first())?
}

/// The source of `export * from "…"`.
fn star_source(statement: Node<'_>) -> Option<Node<'_>> {
    statement.field("source").filter(|_| statement.is("export_statement") && statement.has_token("*"))
}

fn specifiers(statement: Node<'_>) -> Vec<Node<'_>> {
    statement.child("export_clause").map(Node::children).unwrap_or_default()
}

fn alias(specifier: Node<'_>) -> &str {
    specifier.field("alias").map_or(specifier.name(), Node::unquoted)
}

//! Resolves the steps of a usage in JavaScript and TypeScript.

use std::sync::Arc;

use super::model::{Shape, Shapes, TypeScriptLookup, TypeScriptResolver, extend, member_name, members};
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup, Resolver};
use crate::workspace::api::sources::{InstalledFile, Node, WordHit};
use crate::workspace::api::usage::{ApiUse, UseKind};
use crate::workspace::packages::Package;

/// Names that everybody imports these packages as.
const CONVENTIONAL_ALIASES: [(&str, &str); 5] =
    [("_", "lodash"), ("z", "zod"), ("React", "react"), ("ReactDOM", "react-dom"), ("jwt", "jsonwebtoken")];

impl<'a> Resolver<'a> for TypeScriptResolver<'a> {
    type Value = Shapes<'a>;

    const STANDARD_METHODS: &'static str = "add addEventListener addListener apply at bind call catch charAt charCodeAt clear \
        concat constructor default delete emit endsWith entries every fill filter finally find findIndex findLast flat \
        flatMap forEach get getDate getDay getFullYear getHours getMinutes getMonth getTime has hasOwnProperty includes \
        indexOf join keys lastIndexOf length localeCompare map match matchAll name next off on once padEnd padStart pipe \
        pop prototype push reduce removeAllListeners removeListener repeat replace replaceAll reverse set shift slice some \
        sort splice split startsWith substring test then toFixed toISOString toJSON toLocaleDateString toLocaleString \
        toLowerCase toReversed toSorted toString toUpperCase trim trimEnd trimStart unshift valueOf values";

    fn assume_import(&self, name: &str) -> Option<(String, bool)> {
        let alias = CONVENTIONAL_ALIASES.iter().find(|(alias, _)| *alias == name);
        let module = alias.map_or(name.to_lowercase(), |(_, module)| (*module).into());
        // `node_modules` also holds hundreds of packages with names such as `send` or `parse`.
        self.0.environment.names().contains(&module).then_some((module, false))
    }

    fn import(&self, module: &str) -> TypeScriptLookup<'a> {
        self.module(module, None)
    }

    fn step(&self, shapes: &Shapes<'a>, usage: &ApiUse) -> TypeScriptLookup<'a> {
        let shapes = &self.typed(shapes);
        match usage.step {
            UseKind::DefaultExport => Lookup::known(self.whole(shapes)),
            UseKind::Member => self.used_member(shapes, usage),
            UseKind::Keyword => self.option(shapes, &usage.name),
            UseKind::Instance => Lookup::known(self.instances(shapes)),
            UseKind::Call | UseKind::Construct if shapes.contains(&Shape::Untyped) => Lookup::of(Inferred::Untyped),
            UseKind::Construct if shapes.iter().any(|it| matches!(it, Shape::Class(_))) => {
                let constructor = self.signatures(shapes).and_then(|all| Some(all.first()?.0));
                Lookup::declared(constructor, self.instances(shapes))
            }
            UseKind::Call | UseKind::Construct => self.for_signatures(shapes, |signature, this| {
                self.type_of(signature.field("return_type").or(signature.field("type")), this)
            }),
            UseKind::Argument(position) | UseKind::Parameter(position) => {
                self.for_signatures(shapes, |signature, _| self.parameter(signature, position))
            }
            UseKind::Await => Lookup::known(shapes.iter().flat_map(awaited).collect()),
            _ => Lookup::of(Inferred::Foreign),
        }
    }

    fn names(&self, shapes: &Shapes<'a>, _: UseKind) -> Vec<String> {
        let names_of = |shape| match shape {
            Shape::Module(module) => self.export_names(module),
            Shape::Object(it) | Shape::Class(it) => members(it).into_iter().map(|it| member_name(it).into()).collect(),
            _ => Vec::new(),
        };
        self.with_bases(shapes).into_iter().flat_map(names_of).collect()
    }
}

impl<'a> TypeScriptResolver<'a> {
    fn for_signatures(
        &self,
        callee: &[Shape<'a>],
        each: impl Fn(Node<'a>, &[Shape<'a>]) -> Shapes<'a>,
    ) -> TypeScriptLookup<'a> {
        let mut shapes = Vec::new();
        for (signature, this) in self.signatures(callee).unwrap_or_default() {
            extend(&mut shapes, each(signature, &this));
        }
        Lookup::of(Some(shapes).filter(|shapes| !shapes.is_empty()).into())
    }

    fn used_member(&self, shapes: &[Shape<'a>], usage: &ApiUse) -> TypeScriptLookup<'a> {
        let is_module = shapes.iter().any(|shape| matches!(shape, Shape::Module(_) | Shape::Class(_)));
        let is_untyped_module = shapes == [Shape::Untyped];
        match self.member(shapes, &usage.name) {
            // Middleware and plug-ins set properties on the objects that they are given.
            Lookup::Missing(_, Certainty::Open) if !usage.is_called && !is_module && !is_untyped_module => {
                Lookup::Unknown
            }
            Lookup::Missing(at, _) if !usage.is_called && !is_module => Lookup::Missing(at, Certainty::Open),
            missing @ Lookup::Missing(..) => missing.at_most(self.trust_in_types(shapes, &usage.name)),
            other => other,
        }
    }

    fn option(&self, shapes: &[Shape<'a>], name: &str) -> TypeScriptLookup<'a> {
        let mut objects = shapes.to_vec();
        objects.retain(|shape| !matches!(shape, Shape::Standard | Shape::Function(..)));
        let is_index = |member: &Node<'a>| member.is("index_signature");
        let takes_any_key = |shape: &Shape<'a>| matches!(shape, Shape::Object(it) if members(*it).iter().any(is_index));
        match declaring_file(&objects) {
            _ if self.with_bases(&objects).iter().any(takes_any_key) => {
                self.member(&objects, name).or_else(|| Lookup::Unknown)
            }
            Some(file) => match self.member(&objects, name) {
                Lookup::Missing(at, _) if is_third_party(file) || self.is_untyped_option(&file.package, name) => {
                    Lookup::Missing(at, Certainty::Open)
                }
                found => found.at_most(Certainty::Likely),
            },
            None => Lookup::Unknown,
        }
    }

    /// Whether the package's code reads the option, although none of its types declares it for any function.
    fn is_untyped_option(&self, package: &Package, name: &str) -> bool {
        let hits = self.0.sources.search(package, name).unwrap_or_default();
        let is_read = |hit: &WordHit| hit.before.ends_with('.') && !hit.before.ends_with("..");
        hits.iter().any(is_read) && !hits.iter().any(WordHit::is_declared_member)
    }

    /// Types can leave out what the code has, and an object may be of a subtype.
    fn trust_in_types(&self, shapes: &[Shape<'a>], name: &str) -> Certainty {
        let file = declaring_file(shapes).filter(|file| !is_third_party(file));
        let Some(package) = file.map(|file| &file.package) else { return Certainty::Open };
        match self.0.sources.search(package, name) {
            Some(hits) if hits.is_empty() => Certainty::Certain,
            Some(_) if !self.is_added(package, shapes, name) => Certainty::Likely,
            _ => Certainty::Open,
        }
    }

    /// Whether a subtype or a plug-in inside the package declares the member.
    fn is_added(&self, package: &Arc<Package>, shapes: &[Shape<'a>], name: &str) -> bool {
        let Some(files) = self.0.sources.files_with(package, name, WordHit::is_declared_member) else { return true };
        let declarations = files.into_iter().filter_map(InstalledFile::root).flat_map(|root| root.occurrences(name));
        let mut owners = declarations.filter_map(|name| name.parent()?.parent()?.parent());
        owners.any(|owner| {
            let is_augmentation = owner.enclosing("module").is_some();
            is_augmentation || self.with_bases(&[Shape::Object(owner)]).iter().any(|base| shapes.contains(base))
        })
    }
}

fn declaring_file<'a>(shapes: &[Shape<'a>]) -> Option<&'a InstalledFile> {
    shapes.iter().find_map(|shape| match shape {
        Shape::Module(node) | Shape::Object(node) | Shape::Class(node) => Some(node.file),
        _ => None,
    })
}

/// `@types` packages are written by others, often for another version.
fn is_third_party(file: &InstalledFile) -> bool {
    file.package.name.starts_with("@types/")
}

/// An object with a `then` of its own, such as a query, gives something else when it is awaited.
fn awaited<'a>(shape: &Shape<'a>) -> Shapes<'a> {
    if let Shape::Promise(result) = shape { result.to_vec() } else { vec![Shape::Any] }
}

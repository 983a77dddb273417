//! What TypeScript types have as members, and what their signatures take and return.

use std::rc::Rc;

use super::model::{
    Shape, Shapes, TypeScriptLookup, TypeScriptResolver, extend, is_damaged, member_name, members, merge_all,
};
use crate::text;
use crate::workspace::api::resolver::{Certainty, Lookup};
use crate::workspace::api::sources::Node;

/// These generic types have no key that their first argument lacks.
const WRAPPERS: &str = "Partial Required Readonly Omit Pick NonNullable Exclude Extract NoInfer";
const STANDARD_TYPES: &str = "Array ReadonlyArray Date RegExp Error Map Set Function URL Buffer Uint8Array ArrayBuffer \
                              Iterable AsyncIterable TemplateStringsArray";

impl<'a> TypeScriptResolver<'a> {
    pub fn member(&self, shapes: &[Shape<'a>], name: &str) -> TypeScriptLookup<'a> {
        merge_all(self.with_bases(shapes).into_iter().map(|shape| match shape {
            Shape::Module(module) => self.export(module, name),
            Shape::Object(owner) | Shape::Class(owner) => self.own_member(owner, shapes, name),
            Shape::Type(_) | Shape::Variable(_) | Shape::Function(..) => Lookup::absent(),
            Shape::Standard | Shape::Untyped => Lookup::Missing(None, Certainty::Open),
            Shape::Promise(_) | Shape::Any => Lookup::Unknown,
        }))
    }

    /// The shapes of the type that is written at the node. `this` is the object that the type was found on.
    pub fn type_of(&self, node: Option<Node<'a>>, this: &[Shape<'a>]) -> Shapes<'a> {
        let Some(node) = node else { return vec![Shape::Any] };
        let all = |parts: Vec<Node<'a>>| parts.into_iter().flat_map(|part| self.type_of(Some(part), this)).collect();
        let evaluate = || match node.kind() {
            "type_annotation" | "parenthesized_type" | "readonly_type" => self.type_of(node.first(), this),
            "union_type" | "intersection_type" => all(operands(node)),
            "conditional_type" => all([node.fields("consequence"), node.fields("alternative")].concat()),
            "object_type" if node.children().is_empty() => vec![Shape::Any],
            "object_type" => vec![Shape::Object(node)],
            "function_type" | "constructor_type" => vec![Shape::Function(node, this.into())],
            "this_type" if !this.is_empty() => this.to_vec(),
            "type_query" => node.first().map_or(vec![Shape::Any], |value| self.reference(value)),
            "type_identifier" | "nested_type_identifier" | "generic_type" => self.named_type(node, this),
            "literal_type" | "predefined_type" if text::is_among(node.text(), "null undefined void never") => {
                Vec::new()
            }
            "predefined_type" if text::is_among(node.text(), "any unknown object") => vec![Shape::Any],
            "literal_type" | "predefined_type" | "template_literal_type" | "array_type" | "tuple_type" => {
                vec![Shape::Standard]
            }
            _ => vec![Shape::Any],
        };
        self.0.follow(node, "type", evaluate).unwrap_or(vec![Shape::Any])
    }

    /// The shapes, with each variable replaced by its type.
    pub fn typed(&self, shapes: &[Shape<'a>]) -> Shapes<'a> {
        let type_of = |shape: &Shape<'a>| match shape {
            Shape::Variable(variable) => self.type_of(variable.field("type"), &[]),
            other => vec![other.clone()],
        };
        shapes.iter().flat_map(type_of).collect()
    }

    /// The values that have these types.
    pub fn instances(&self, types: &[Shape<'a>]) -> Shapes<'a> {
        let mut instances = Vec::new();
        for shape in types {
            match shape {
                Shape::Type(alias) if alias.is("type_alias_declaration") => {
                    extend(&mut instances, self.type_of(alias.field("value"), &[]));
                }
                Shape::Type(it) | Shape::Class(it) => extend(&mut instances, [Shape::Object(*it)]),
                Shape::Untyped => extend(&mut instances, [Shape::Untyped]),
                _ => {}
            }
        }
        if instances.is_empty() { vec![Shape::Any] } else { instances }
    }

    /// Every way to call or construct a value, each with its `this`. Gives `None` if there may be others.
    pub fn signatures(&self, shapes: &[Shape<'a>]) -> Option<Vec<(Node<'a>, Rc<[Shape<'a>]>)>> {
        let mut signatures = Vec::new();
        for shape in self.with_bases(shapes) {
            match shape {
                Shape::Function(signature, this) => signatures.push((signature, this)),
                Shape::Object(owner) | Shape::Class(owner) => {
                    let is_class = matches!(shape, Shape::Class(_));
                    let is_signature = |it: &Node<'a>| {
                        it.is("call_signature")
                            || it.is("construct_signature")
                            || (is_class && it.name() == "constructor")
                    };
                    signatures.extend(members(owner).into_iter().filter(is_signature).map(|it| (it, shapes.into())));
                }
                Shape::Any | Shape::Untyped => return None,
                _ => {}
            }
        }
        Some(signatures)
    }

    /// The type of the parameter at a position. It is empty if the signature has none there.
    pub fn parameter(&self, signature: Node<'a>, position: usize) -> Shapes<'a> {
        let mut parameters = signature.children_of("parameters");
        parameters.retain(|it| it.field_text("pattern") != "this");
        let rest = parameters.iter().take(position + 1).find(|it| it.text().starts_with("..."));
        let Some(list) = rest.and_then(|rest| rest.field("type")?.first()) else {
            return parameters.get(position).map(|it| self.type_of(it.field("type"), &[])).unwrap_or_default();
        };
        match list.kind() {
            "array_type" => self.type_of(list.first(), &[]),
            "generic_type" if list.name() == "Array" => self.type_of(list.children_of("type_arguments").pop(), &[]),
            _ => vec![Shape::Any],
        }
    }

    /// The shapes, and all that they extend.
    pub fn with_bases(&self, shapes: &[Shape<'a>]) -> Shapes<'a> {
        let mut all = self.typed(shapes);
        let mut next = 0;
        while let Some(shape) = all.get(next).cloned() {
            next += 1;
            let (Shape::Object(owner) | Shape::Class(owner)) = shape else { continue };
            let interfaces = owner.child("extends_type_clause").map(Node::children).unwrap_or_default();
            extend(&mut all, interfaces.into_iter().flat_map(|base| self.type_of(Some(base), &[])));
            let class = owner.child("class_heritage").and_then(|it| it.child("extends_clause")?.field("value"));
            let Some(class) = class else { continue };
            let inherited = match self.0.follow(class, "base", || self.reference(class)).unwrap_or_default() {
                _ if text::is_among(class.text(), STANDARD_TYPES) => vec![Shape::Standard],
                base if matches!(shape, Shape::Class(_)) => base,
                base => self.instances(&base),
            };
            extend(&mut all, inherited);
        }
        all
    }

    fn own_member(&self, owner: Node<'a>, this: &[Shape<'a>], name: &str) -> TypeScriptLookup<'a> {
        let all = members(owner);
        let found = all.iter().filter(|member| member_name(**member) == name).map(|member| {
            let shapes = match member.field("parameters") {
                Some(_) if member.has_token("get") => self.type_of(member.field("return_type"), this),
                Some(_) => vec![Shape::Function(*member, this.into())],
                None => self.type_of(member.field("type"), this),
            };
            Lookup::declared(*member, shapes)
        });
        // Other declarations can add to an interface, so a miss is never certain.
        let certainty = if all.iter().any(|it| it.is("index_signature")) { Certainty::Open } else { Certainty::Likely };
        let missing = if is_damaged(&all, name) { Lookup::Unknown } else { Lookup::Missing(Some(owner), certainty) };
        merge_all(found).or_else(|| missing)
    }

    fn named_type(&self, node: Node<'a>, this: &[Shape<'a>]) -> Shapes<'a> {
        let name = if node.is("generic_type") { node.field("name").unwrap_or(node) } else { node };
        let declared = self.reference(name);
        let argument = || self.type_of(node.children_of("type_arguments").first().copied(), this);
        match name.text() {
            _ if declared != [Shape::Any] => self.instances(&declared),
            "Promise" | "PromiseLike" => vec![Shape::Promise(argument().into())],
            global if text::is_among(global, WRAPPERS) => argument(),
            global if text::is_among(global, STANDARD_TYPES) => vec![Shape::Standard],
            _ => declared,
        }
    }
}

/// The parts of `a | b | c`, which parses as a tree as deep as the list is long.
fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let parts = node.walk(|part| if part.is(node.kind()) { part.children() } else { Vec::new() });
    parts.filter(|part| !part.is(node.kind())).collect()
}

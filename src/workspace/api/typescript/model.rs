//! The values that TypeScript names stand for.

use std::rc::Rc;

use crate::workspace::api::resolver::{Inferred, Lookup, ResolverContext};
use crate::workspace::api::sources::{Node, has_word};

/// Unions, intersections, overloads and merged declarations are all lists. A name exists if any of the shapes has it.
pub type Shapes<'a> = Vec<Shape<'a>>;
pub type TypeScriptLookup<'a> = Lookup<'a, Shapes<'a>>;

pub struct TypeScriptResolver<'a>(pub &'a ResolverContext<'a>);

#[derive(Clone, PartialEq)]
pub enum Shape<'a> {
    /// A file, or the body of a namespace.
    Module(Node<'a>),
    /// An instance of a class or an interface, an object type, or an enum.
    Object(Node<'a>),
    /// A class itself, with its static members.
    Class(Node<'a>),
    /// An interface or an alias, which is no value.
    Type(Node<'a>),
    /// A variable whose type is yet to be read. That type may be in a namespace of the variable's own name.
    Variable(Node<'a>),
    /// A signature, and what `this` is in it.
    Function(Node<'a>, Rc<[Shape<'a>]>),
    Promise(Rc<[Shape<'a>]>),
    /// A string, an array or another type of the language.
    Standard,
    /// JavaScript without types, or a type from Node's own modules.
    Untyped,
    Any,
}

/// Like [`Lookup::any`], but keeps what all the places declare.
pub fn merge_all<'a>(answers: impl IntoIterator<Item = TypeScriptLookup<'a>>) -> TypeScriptLookup<'a> {
    answers.into_iter().fold(Lookup::absent(), |merged, next| match (merged, next) {
        (Lookup::Found(at, first), Lookup::Found(other, second)) => {
            let mut shapes = shapes_of(first);
            extend(&mut shapes, shapes_of(second));
            Lookup::declared(at.or(other), shapes)
        }
        (merged, next) => merged.or_else(|| next),
    })
}

pub fn shapes_of(value: Inferred<Shapes<'_>>) -> Shapes<'_> {
    value.known().unwrap_or(vec![Shape::Any])
}

/// Adds the shapes that are new.
pub fn extend<'a>(shapes: &mut Shapes<'a>, more: impl IntoIterator<Item = Shape<'a>>) {
    for shape in more {
        if !shapes.contains(&shape) {
            shapes.push(shape);
        }
    }
}

/// The declarations in a statement, without `export` and `declare` around them.
pub fn declarations(statement: Node<'_>) -> Vec<Node<'_>> {
    match statement.kind() {
        "export_statement" => statement.field("declaration").map(declarations).unwrap_or_default(),
        "ambient_declaration" | "expression_statement" | "lexical_declaration" | "variable_declaration" => {
            statement.children().into_iter().flat_map(declarations).collect()
        }
        _ => vec![statement],
    }
}

/// The name of a member of a class, an interface or an enum.
pub fn member_name(member: Node<'_>) -> &str {
    member.field("name").unwrap_or(member).unquoted()
}

pub fn members(object: Node<'_>) -> Vec<Node<'_>> {
    object.field("body").unwrap_or(object).children()
}

/// Whether the name may be declared in a part that did not parse.
pub fn is_damaged(parts: &[Node<'_>], name: &str) -> bool {
    parts.iter().any(|part| part.has_error() && has_word(part.text(), name))
}

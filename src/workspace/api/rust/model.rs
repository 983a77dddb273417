//! The items that Rust paths stand for, and the syntax that declares them.

use crate::workspace::api::resolver::{Lookup, ResolverContext};
use crate::workspace::api::sources::Node;
use crate::workspace::syntax::Syntax;

/// A module, a function and a macro can share a name.
pub type RustItems<'a> = Vec<RustItem<'a>>;
pub type RustLookup<'a> = Lookup<'a, RustItems<'a>>;

pub struct RustResolver<'a>(pub &'a ResolverContext<'a>);

#[derive(Clone)]
pub enum RustItem<'a> {
    /// A file, or the body of an inline module.
    Module(Node<'a>),
    /// A struct, an enum or a union, or a value of it.
    Type(Node<'a>),
    Trait(Node<'a>),
    /// A function, and the type that `Self` stands for in it.
    Function(Node<'a>, Option<Node<'a>>),
    /// A `Result` or an `Option` of these.
    Fallible(RustItems<'a>),
    Future(RustItems<'a>),
    /// It exists, and nothing more is known of it.
    Other,
}

/// One path of a `use` declaration.
pub struct UseLeaf<'a, F> {
    pub path: Vec<Syntax<'a, F>>,
    /// The name that it binds. A glob has none.
    pub name: Option<&'a str>,
}

pub fn use_leaves<F: Copy>(declaration: Syntax<'_, F>) -> Vec<UseLeaf<'_, F>> {
    let mut leaves = Vec::new();
    let mut pending: Vec<_> = declaration.field("argument").map(|tree| (Vec::new(), tree)).into_iter().collect();
    while let Some((mut path, tree)) = pending.pop() {
        match tree.kind() {
            "use_list" => pending.extend(tree.children().into_iter().rev().map(|child| (path.clone(), child))),
            "scoped_use_list" => {
                path.extend(tree.field("path").into_iter().flat_map(segments));
                pending.extend(tree.field("list").map(|list| (path, list)));
            }
            "use_wildcard" => {
                path.extend(tree.first().into_iter().flat_map(segments));
                leaves.push(UseLeaf { path, name: None });
            }
            _ => {
                let target = if tree.is("use_as_clause") { tree.field("path").unwrap_or(tree) } else { tree };
                if path.is_empty() || !target.is("self") {
                    path.extend(segments(target));
                }
                let name = tree.field("alias").or(path.last().copied()).map(Syntax::text);
                leaves.push(UseLeaf { path, name });
            }
        }
    }
    leaves
}

/// The names of `a::b::C<T>`.
pub fn segments<F: Copy>(path: Syntax<'_, F>) -> Vec<Syntax<'_, F>> {
    let path = if path.is("generic_type") { path.field("type").unwrap_or(path) } else { path };
    let prefixes = std::iter::successors(Some(path), |it| it.field("path"));
    let mut names: Vec<_> = prefixes.map(|it| it.field("name").unwrap_or(it)).collect();
    names.reverse();
    names
}

/// The items of a module or an `impl`, with those in `extern` blocks and unwrapped macros.
pub fn items(scope: Node<'_>) -> Vec<Node<'_>> {
    let found = scope.walk(|item| match item.kind() {
        "foreign_mod_item" => item.children_of("body"),
        "expression_statement" => item.children(),
        _ => Vec::new(),
    });
    found.filter(|item| !item.is("foreign_mod_item expression_statement")).collect()
}

/// The module that a node is written in.
pub fn module_of(node: Node<'_>) -> Node<'_> {
    let is_module = |it: &Node<'_>| it.parent().is_none_or(|parent| parent.is("mod_item"));
    node.ancestors().filter(|it| it.is("source_file declaration_list")).find(is_module).unwrap_or(node)
}

pub fn is_public(item: Node<'_>) -> bool {
    item.child("visibility_modifier").is_some_and(|visibility| visibility.text() == "pub")
}

/// The text of the attributes above an item.
pub fn attributes(item: Node<'_>) -> Vec<&str> {
    let siblings = item.parent().map(Node::children).unwrap_or_default();
    let earlier = siblings.into_iter().rev().skip_while(|it| *it != item).skip(1);
    earlier.take_while(|it| it.is("attribute_item")).map(Node::text).collect()
}

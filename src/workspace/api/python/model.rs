//! The values that Python names stand for, and the statements that bind them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::text;
use crate::workspace::api::resolver::{Lookup, ResolverContext};
use crate::workspace::api::sources::Node;
use crate::workspace::packages::Package;

/// Statements whose bodies bind names in the scope around them.
const TRANSPARENT: &str = "block if_statement elif_clause else_clause try_statement except_clause finally_clause \
                           with_statement for_statement while_statement decorated_definition expression_statement ERROR";
/// Decorators that leave a signature and a class's members as they are written.
const PLAIN_DECORATORS: &str = "staticmethod classmethod property cached_property setter getter deleter overload final \
    override abstractmethod contextmanager asynccontextmanager deprecated cache lru_cache no_type_check \
    runtime_checkable type_check_only";

pub type PythonLookup<'a> = Lookup<'a, PythonValue<'a>>;

pub struct PythonResolver<'a>(pub &'a ResolverContext<'a>);

#[derive(Clone)]
pub enum PythonValue<'a> {
    /// A folder that several distributions may share, by its dotted name.
    Namespace(String),
    Module(Module),
    Class(Class<'a>),
    Instance(Class<'a>),
    /// A function's overloads, and the class that it was found on.
    Function(Vec<Node<'a>>, Option<Class<'a>>),
    Coroutine(Box<PythonValue<'a>>),
}

#[derive(Clone)]
pub struct Module {
    /// The package's folder, or the file without its extension.
    pub path: PathBuf,
    pub package: Arc<Package>,
}

#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub definition: Node<'a>,
    pub precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// An annotation names the class, so the value may be of a subclass.
    Declared,
    /// A subclass that the draft defines, and may show only in part.
    Extended,
}

impl<'a> Class<'a> {
    pub fn exact(definition: Node<'a>) -> Self {
        Self { definition, precision: Precision::Exact }
    }

    /// An instance of the class, or of a subclass.
    pub fn declared_instance(self) -> PythonValue<'a> {
        PythonValue::Instance(Self { precision: Precision::Declared, ..self })
    }
}

/// The simple statements and definitions of a scope, from all its branches.
pub fn statements(scope: Node<'_>) -> Vec<Node<'_>> {
    let found = scope.walk(|node| match node.is(TRANSPARENT) {
        true => node.children(),
        // In `a = b = 1`, the right side is an assignment too.
        false => Vec::from_iter(node.field("right").filter(|right| right.is("assignment"))),
    });
    found.collect()
}

/// The names that a statement binds.
pub fn bound_names(statement: Node<'_>) -> Vec<&str> {
    let names_in = |pattern: Option<_>| {
        let nodes = pattern.into_iter().filter(|it: &Node<'_>| !it.is("attribute subscript"));
        nodes.flat_map(Node::descendants).filter(|it| it.is("identifier")).map(Node::text).collect()
    };
    match statement.kind() {
        "function_definition" | "class_definition" => vec![statement.name()],
        "assignment" | "for_statement" | "type_alias_statement" => names_in(statement.field("left")),
        "import_statement" | "import_from_statement" => statement.fields("name").into_iter().map(imported_as).collect(),
        "with_clause" => {
            statement.descendants().filter(|it| it.is("as_pattern_target")).flat_map(|it| names_in(Some(it))).collect()
        }
        _ => Vec::new(),
    }
}

/// The statements of a scope that bind the name.
pub fn bindings<'a>(scope: Node<'a>, name: &str) -> Vec<Node<'a>> {
    if !scope.text().contains(name) {
        return Vec::new();
    }
    statements(scope).into_iter().filter(|statement| bound_names(*statement).contains(&name)).collect()
}

pub fn imported_as(item: Node<'_>) -> &str {
    item.field("alias").or(item.first()).map_or("", Node::text)
}

/// The expressions after the `@` signs of a definition, without their arguments.
pub fn decorators(definition: Node<'_>) -> Vec<Node<'_>> {
    let parent = definition.parent().filter(|parent| parent.is("decorated_definition"));
    let written = parent.into_iter().flat_map(Node::children).filter(|it| it.is("decorator")).filter_map(Node::first);
    written.map(|decorator| decorator.field("function").unwrap_or(decorator)).collect()
}

/// The decorators that may change what a definition takes or has.
pub fn altering_decorators(definition: Node<'_>) -> Vec<Node<'_>> {
    decorators(definition).into_iter().filter(|it| !text::is_among(last_name(*it), PLAIN_DECORATORS)).collect()
}

/// The last name of an expression, such as `Generic` in `typing.Generic[T]`.
pub fn last_name(expression: Node<'_>) -> &str {
    expression.text().split('[').next().and_then(|dotted| dotted.rsplit('.').next()).unwrap_or_default()
}

pub fn is_stub(node: Node<'_>) -> bool {
    node.file.path.extension().is_some_and(|extension| extension == "pyi")
}

pub fn is_quoted_in(code: &str, name: &str) -> bool {
    code.contains(&format!("\"{name}\"")) || code.contains(&format!("'{name}'"))
}

/// The name of a parameter, without `*` or `**`.
pub fn parameter_name(parameter: Node<'_>) -> &str {
    parameter.field("name").or(parameter.first()).unwrap_or(parameter).text().trim_start_matches('*')
}

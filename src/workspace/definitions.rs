//! What a source file defines, and on which lines.

use std::ops::Range;
use std::time::Instant;

use tree_sitter::Node;

use super::syntax::Language;
use crate::text::{is_among, is_identifier_char};

/// A longer comment costs more of a prompt than the code that it describes.
const MAX_COMMENT_LINES: usize = 6;
/// Nodes around a definition that its comments stand before.
const WRAPPERS: &str = "decorated_definition expression_statement export_statement lexical_declaration variable_declaration \
    type_declaration const_declaration var_declaration";
const KEYWORDS: &str = "class const def enum fn fun func function interface let macro_rules! mod module object record static \
    struct trait type val var #define";

/// The kinds are ordered from the most to the least likely to be what a name means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefinitionKind {
    Type,
    Function,
    /// A constant, a variable of a module, a field or a variant.
    Value,
    /// A Rust `impl`, under its type's name.
    Implementation,
    /// A parameter with a default, or a value that is given inside a function.
    Local,
}

/// Lines are counted from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// The type or function that it belongs to.
    pub container: Option<String>,
    pub name_line: usize,
    /// Its lines, with its attributes, and with its comment if that is short.
    pub lines: Range<usize>,
    /// A long docstring inside it.
    pub docstring: Option<Range<usize>>,
}

/// The definitions in the order of the file, so each comes before those inside it. None are found after the deadline.
pub fn definitions(language: Language, source: &str, deadline: Instant) -> Vec<Definition> {
    let Some(tree) = language.parse(source, deadline) else { return Vec::new() };
    let mut found: Vec<Definition> = Vec::new();
    // Each node with the definition around it, and whether it is inside a function. Recursion could overflow the stack.
    let mut pending: Vec<(Node<'_>, Option<usize>, bool)> = vec![(tree.root_node(), None, false)];
    let mut cursor = tree.walk();
    while let Some((node, mut outer, is_local)) = pending.pop().filter(|_| Instant::now() < deadline) {
        if let Some((name, kind)) = defined_by(node, is_local) {
            let container = receiver(node, source).or_else(|| Some(found[outer?].name.clone()));
            if kind != DefinitionKind::Local {
                outer = Some(found.len());
            }
            let (name_line, name) = (name.start_position().row, source[name.byte_range()].to_string());
            let (lines, docstring) = (extent(node), docstring(node));
            found.push(Definition { name, kind, container, name_line, lines, docstring });
        }
        let opens_function = is_function(node) || node.kind() == "method_declaration";
        let first_child = pending.len();
        pending.extend(node.named_children(&mut cursor).map(|child| (child, outer, is_local || opens_function)));
        pending[first_child..].reverse();
    }
    found
}

/// The node that holds the name, if this node defines one.
fn defined_by(node: Node<'_>, is_local: bool) -> Option<(Node<'_>, DefinitionKind)> {
    let field = |name: &str| node.child_by_field_name(name);
    let assigned = |value: &str| match field(value) {
        Some(value) if is_function(value) => DefinitionKind::Function,
        _ if is_local => DefinitionKind::Local,
        _ => DefinitionKind::Value,
    };
    let (name, kind) = match node.kind() {
        "function_definition"
        | "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "method_definition"
        | "method_signature"
        | "abstract_method_signature"
        | "function_item"
        | "function_signature_item"
        | "macro_definition"
        | "method_declaration"
        | "method_elem" => (field("name")?, DefinitionKind::Function),
        "class_definition"
        | "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "type_alias_declaration"
        | "enum_declaration"
        | "struct_item"
        | "enum_item"
        | "union_item"
        | "trait_item"
        | "type_item"
        | "type_spec"
        | "type_alias" => (field("name")?, DefinitionKind::Type),
        "const_item" | "static_item" | "mod_item" | "field_declaration" | "enum_variant" | "const_spec"
        | "property_signature" | "enum_assignment" => (field("name")?, DefinitionKind::Value),
        "variable_declarator" | "public_field_definition" | "var_spec" => (field("name")?, assigned("value")),
        "assignment" | "assignment_expression" => (field("left")?, assigned("right")),
        "pair" => (field("key")?, assigned("value")),
        "impl_item" => (field("type")?, DefinitionKind::Implementation),
        "default_parameter" | "typed_default_parameter" => (field("name")?, DefinitionKind::Local),
        "field_initializer" => (field("field")?, DefinitionKind::Local),
        "keyed_element" => (node.named_child(0)?.named_child(0)?, assigned("value")),
        _ => return None,
    };
    // The name is only a part of `self.size`, `Pool.prototype.close` or `Pool<T>`.
    let name = ["attribute", "property", "type"].iter().find_map(|part| name.child_by_field_name(part)).unwrap_or(name);
    name.kind().ends_with("identifier").then_some((name, kind))
}

fn is_function(node: Node<'_>) -> bool {
    let kind = node.kind();
    (kind.contains("function") && kind != "function_type")
        || matches!(kind, "method_definition" | "func_literal" | "lambda")
}

/// The type of a Go method, or the `Pool` of `Pool.prototype.close = …`.
fn receiver(node: Node<'_>, source: &str) -> Option<String> {
    let written = match node.kind() {
        "method_declaration" => node.child_by_field_name("receiver")?.named_child(0)?.child_by_field_name("type")?,
        "assignment_expression" => node.child_by_field_name("left")?.child_by_field_name("object")?,
        _ => return None,
    };
    crate::text::identifiers(&source[written.byte_range()]).next().filter(|name| *name != "this").map(String::from)
}

fn extent(node: Node<'_>) -> Range<usize> {
    let mut outermost = node;
    let wraps_only = |parent: &Node<'_>| {
        is_among(parent.kind(), WRAPPERS)
            && (parent.kind() == "decorated_definition" || parent.named_child_count() == 1)
    };
    while let Some(parent) = outermost.parent().filter(wraps_only) {
        outermost = parent;
    }
    let Range { start: mut first, end } = rows(outermost);
    let mut with_comment = first;
    let mut before = outermost.prev_named_sibling();
    while let Some(sibling) = before.filter(|sibling| rows(*sibling).end == with_comment) {
        match sibling.kind() {
            "attribute_item" | "decorator" => first = rows(sibling).start,
            kind if kind.ends_with("comment") => {}
            _ => break,
        }
        with_comment = rows(sibling).start;
        before = sibling.prev_named_sibling();
    }
    if first - with_comment <= MAX_COMMENT_LINES { with_comment..end } else { first..end }
}

fn docstring(node: Node<'_>) -> Option<Range<usize>> {
    let statement =
        node.child_by_field_name("body")?.named_child(0).filter(|it| it.kind() == "expression_statement")?;
    let lines = rows(statement.named_child(0).filter(|it| it.kind() == "string")?);
    (lines.len() > MAX_COMMENT_LINES).then_some(lines)
}

/// A Rust doc comment ends at the start of the next line.
fn rows(node: Node<'_>) -> Range<usize> {
    let end = node.end_position();
    node.start_position().row..end.row + usize::from(end.column > 0)
}

/// Whether a line of any language seems to define the name that stands between these two parts of it.
pub fn looks_like_definition(before: &str, after: &str) -> bool {
    let (before, after) = (before.trim(), after.trim_start());
    if before.starts_with(['/', '*']) || before.starts_with("# ") || before.starts_with("import ") {
        return false;
    }
    let last_word = before.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_assigned = after.starts_with("= ") || (after.starts_with(": ") && after.contains(" = "));
    let starts_statement = before.is_empty() || is_among(last_word, "self. this. pub final readonly export");
    let is_go_method = before.starts_with("func (") && before.ends_with(')');
    let is_field = last_word == "pub" && after.starts_with(':');
    // As in `void close() {` and `close(force) {`.
    let opens_body = after.starts_with('(')
        && after.trim_end().ends_with('{')
        && !after.contains("=>")
        && !after.contains("function")
        && before
            .split_whitespace()
            .all(|word| word.chars().all(is_identifier_char) && !is_among(word, "if while match for in return switch"));
    let is_import = after.contains("require(");
    !is_import
        && (is_among(last_word, KEYWORDS)
            || (starts_statement && is_assigned)
            || is_go_method
            || is_field
            || opens_body)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn outline(language: Language, source: &str) -> String {
        let show = |it: Definition| {
            let container = it.container.map(|name| format!("{name}.")).unwrap_or_default();
            format!("{:?} {container}{} {:?}", it.kind, it.name, it.lines)
        };
        let found = definitions(language, source, Instant::now() + Duration::from_secs(60));
        found.into_iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_language_has_its_definitions() {
        for (language, source, expected) in [
            (
                Language::Python,
                "MAX = 9\nclass Kiln:\n    @cached\n    def fire(self, heat=3):\n        self.hot = True\n",
                "Value MAX 0..1, Type Kiln 1..5, Function Kiln.fire 2..5, Local fire.heat 3..4, Local fire.hot 4..5",
            ),
            (
                Language::Tsx,
                "// Hot.\nexport const fire = () => {\n  let heat = 3\n}\nKiln.prototype.cool = function () {}\n",
                "Function fire 0..4, Local fire.heat 2..3, Function Kiln.cool 4..5",
            ),
            (
                Language::TypeScript,
                "interface Options {\n  heat?: number\n}\nclass Kiln {\n  fire() {}\n}\n",
                "Type Options 0..3, Value Options.heat 1..2, Type Kiln 3..6, Function Kiln.fire 4..5",
            ),
            (
                Language::Rust,
                "/// Hot.\n#[derive(Debug)]\nstruct Kiln<T> { heat: T }\nimpl<T> Kiln<T> {\n    fn fire() {}\n}\n",
                "Type Kiln 0..3, Value Kiln.heat 2..3, Implementation Kiln 3..6, Function Kiln.fire 4..5",
            ),
            (
                Language::Go,
                "package a\n\n// Hot.\nconst Max = 9\nfunc (k *Kiln) Fire() {\n\tuse(Options{Heat: 3})\n}\n",
                "Value Max 2..4, Function Kiln.Fire 4..7, Local Fire.Heat 5..6",
            ),
        ] {
            assert_eq!(outline(language, source), expected);
        }
    }

    #[test]
    fn a_line_of_any_language_may_look_like_a_definition() {
        let defines =
            |line: &str| line.split_once("kiln").is_some_and(|(before, after)| looks_like_definition(before, after));
        for line in ["  def kiln", "kiln = 3", "kiln: int = 3", "func (o *Oven) kiln(", "public void kiln(int a) {"] {
            assert!(defines(line), "{line}");
        }
        for line in ["kiln(3)", "  kiln=3,", "if kiln(3) {", "// let kiln go", "const kiln = require('kiln')"] {
            assert!(!defines(line), "{line}");
        }
    }
}

//! Finds the usages in Go code.

use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};
use crate::workspace::packages::guess_package_name;

/// Reads a node, and returns the use that stands for its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" => return usages.variable(node.text()),
        "selector_expression" => return selector(usages, node, "operand", "field"),
        "qualified_type" => return selector(usages, node, "package", "name"),
        "pointer_type" | "generic_type" | "parenthesized_expression" | "literal_element" => {
            return usages.read(node.first());
        }
        "unary_expression" if node.has_token("&") => return usages.read(node.first()),
        "call_expression" => {
            let function = usages.read(node.field("function"));
            usages.read(node.field("arguments"));
            return usages.then(function, UseKind::Call);
        }
        "composite_literal" => return literal(usages, node),
        "import_spec" => {
            let path = node.field("path")?.first()?;
            let import = usages.import(UseKind::Import, path.text(), path);
            usages.bind_import(node.field("name").map_or(guess_package_name(path.text()), Code::text), import);
        }
        "short_var_declaration" | "assignment_statement" | "range_clause" => assignment(usages, node),
        "var_spec" | "parameter_declaration" | "variadic_parameter_declaration" => {
            let declared = usages.read(node.field("type")).filter(|_| !node.kind().starts_with("variadic"));
            let values: Vec<_> = node.children_of("value").into_iter().map(|value| usages.read(value)).collect();
            let instance = usages.then(declared, UseKind::Instance);
            for (position, name) in node.fields("name").into_iter().enumerate() {
                let assigned = values.get(position).copied().flatten();
                usages.bind(name.text(), if node.field("type").is_some() { instance } else { assigned });
            }
        }
        _ => {
            usages.unbind(node.field("alias"));
            match node.is("block") || node.field("body").is_some() {
                true => usages.scoped(|usages| usages.read_children(node)),
                false => usages.read_children(node),
            }
        }
    }
    None
}

fn selector(usages: &mut ApiUses, node: Code<'_>, operand: &str, field: &str) -> Option<ApiUseId> {
    let operand = usages.receiver(node.field(operand)?);
    usages.named(operand, UseKind::Member, node.field(field))
}

fn literal(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let named = usages.read(node.field("type"));
    for element in node.children_of("body") {
        let key = element.field("key").and_then(Code::first).filter(|key| key.is("identifier"));
        usages.named(named, UseKind::Keyword, key);
        usages.read(element.field("value").unwrap_or(element));
    }
    usages.then(named, UseKind::Instance)
}

/// In `a, err := f()` only the first result is tracked.
fn assignment(usages: &mut ApiUses, node: Code<'_>) {
    let right = node.field("right").map(|it| if it.is("expression_list") { it.children() } else { vec![it] });
    let values: Vec<_> = right.unwrap_or_default().into_iter().map(|value| usages.read(value)).collect();
    for (position, target) in node.children_of("left").into_iter().enumerate() {
        let value = values.get(position).copied().flatten().filter(|_| !node.is("range_clause"));
        if target.is("identifier") { usages.bind(target.text(), value) } else { _ = usages.read(target) }
    }
}

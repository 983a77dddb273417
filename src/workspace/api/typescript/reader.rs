//! Finds the usages in JavaScript and TypeScript code.

use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};

/// Reads a node, and returns the use that stands for its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" | "type_identifier" => return usages.variable(node.text()),
        "member_expression" => return member(usages, node, "object", "property"),
        "nested_type_identifier" => return member(usages, node, "module", "name"),
        "call_expression" => return call(usages, node, "function", UseKind::Call),
        "new_expression" => return call(usages, node, "constructor", UseKind::Construct),
        "parenthesized_expression" | "non_null_expression" | "type_annotation" | "generic_type" => {
            return usages.read(node.first());
        }
        "await_expression" => return usages.read_then(node.first(), UseKind::Await),
        "import_statement" => drop(import(usages, node)),
        "variable_declarator" => declaration(usages, node),
        "assignment_expression" => assignment(usages, node),
        "string_fragment" => usages.define(node.text()),
        "statement_block" => usages.scoped(|usages| usages.read_children(node)),
        _ if node.field("parameters").or(node.field("parameter")).is_some() => function(usages, node, None),
        kind => {
            match kind {
                "for_in_statement" => usages.unbind(node.field("left")),
                "class_declaration" | "interface_declaration" | "type_alias_declaration" | "enum_declaration" => {
                    usages.unbind(node.field("name"));
                }
                "pair" => usages.define(node.field_text("key")),
                "property_signature" | "public_field_definition" => usages.define(node.name()),
                _ => {}
            }
            usages.read_children(node);
        }
    }
    None
}

fn member(usages: &mut ApiUses, node: Code<'_>, object: &str, property: &str) -> Option<ApiUseId> {
    if usages.is_bound(node.text()) {
        return usages.variable(node.text());
    }
    let object = node.field(object)?;
    let is_assumed_module = object.is("identifier") && !usages.is_bound(object.text());
    let object = usages.receiver(object);
    let object = if is_assumed_module { usages.then(object, UseKind::DefaultExport) } else { object };
    usages.named(object, UseKind::Member, node.field(property))
}

fn call(usages: &mut ApiUses, node: Code<'_>, callee_field: &str, step: UseKind) -> Option<ApiUseId> {
    let arguments = node.children_of("arguments");
    if let ("require" | "import", [source]) = (node.field_text(callee_field), &arguments[..]) {
        let module = import_source(usages, Some(*source));
        return usages.then(module, UseKind::DefaultExport);
    }
    let callee = usages.read(node.field(callee_field));
    // After a spread or an omission, the position of an argument is not known.
    let is_placed = |argument: &&Code<'_>| !argument.is("spread_element") && argument.text() != "___";
    let placed = if node.has_error() { 0 } else { arguments.iter().take_while(is_placed).count() };
    for (position, argument) in arguments.into_iter().enumerate() {
        let has_shape = argument.is("object") || argument.field("body").is_some();
        let expected = usages.then(callee.filter(|_| has_shape && position < placed), UseKind::Argument(position));
        read_as(usages, argument, expected);
    }
    usages.then(callee, step)
}

/// Reads an object or a callback whose type a package dictates.
fn read_as(usages: &mut ApiUses, node: Code<'_>, expected: Option<ApiUseId>) {
    match node.kind() {
        "object" => {
            for entry in node.children() {
                let name = entry.field("key").or(entry.field("name")).unwrap_or(entry);
                let key = usages.named(expected, UseKind::Keyword, Some(name));
                usages.define(name.text());
                match entry.field("value") {
                    Some(value) => read_as(usages, value, key),
                    None => drop(usages.read(entry)),
                }
            }
        }
        "arrow_function" | "function_expression" => function(usages, node, expected),
        _ => drop(usages.read(node)),
    }
}

fn function(usages: &mut ApiUses, node: Code<'_>, expected: Option<ApiUseId>) {
    usages.define(node.name());
    if node.is("function_declaration") {
        usages.unbind(node.field("name"));
    }
    usages.scoped(|usages| {
        let parameters = node.field("parameter").into_iter().chain(node.children_of("parameters"));
        for (position, parameter) in parameters.enumerate() {
            let value = match parameter.field("type") {
                annotation @ Some(_) => usages.read_then(annotation, UseKind::Instance),
                None => usages.then(expected, UseKind::Parameter(position)),
            };
            bind_pattern(usages, parameter.field("pattern").unwrap_or(parameter), value);
        }
        usages.read(node.field("return_type"));
        usages.read(node.field("body"));
    });
}

fn declaration(usages: &mut ApiUses, node: Code<'_>) {
    let value = match node.field("type") {
        annotation @ Some(_) => {
            let instance = usages.read_then(annotation, UseKind::Instance);
            node.field("value").into_iter().for_each(|value| read_as(usages, value, instance));
            instance
        }
        None => usages.read(node.field("value")),
    };
    node.field("name").into_iter().for_each(|pattern| bind_pattern(usages, pattern, value));
}

fn assignment(usages: &mut ApiUses, node: Code<'_>) {
    let value = usages.read(node.field("right"));
    let Some(target) = node.field("left") else { return };
    match target.kind() {
        "member_expression" => {
            usages.read(target.field("object"));
            usages.assigned.insert(target.field_text("property").into());
            usages.bind(target.text(), value);
        }
        "subscript_expression" => usages.read_children(target),
        _ => bind_pattern(usages, target, value),
    }
}

fn bind_pattern(usages: &mut ApiUses, pattern: Code<'_>, value: Option<ApiUseId>) {
    let import_steps = [UseKind::Import, UseKind::DefaultExport, UseKind::Member];
    let is_import = value.is_some_and(|id| usages.chain(id).all(|it| import_steps.contains(&it.step)));
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" if is_import => {
            usages.bind_import(pattern.text(), value)
        }
        "identifier" | "shorthand_property_identifier_pattern" => usages.bind(pattern.text(), value),
        "object_pattern" => {
            for entry in pattern.children() {
                let member = usages.named(value, UseKind::Member, Some(entry.field("key").unwrap_or(entry)));
                bind_pattern(usages, entry.field("value").unwrap_or(entry), member);
            }
        }
        _ => usages.unbind(Some(pattern)),
    }
}

fn import_source(usages: &mut ApiUses, source: Option<Code<'_>>) -> Option<ApiUseId> {
    let specifier = source.filter(|source| source.is("string"))?.first()?;
    usages.import(UseKind::Import, specifier.text(), specifier)
}

fn import(usages: &mut ApiUses, node: Code<'_>) -> Option<()> {
    let clause = node.first()?;
    let module = import_source(usages, node.field("source").or(clause.field("source")));
    for item in clause.children() {
        if item.is("named_imports") {
            for specifier in item.children() {
                let member = match specifier.name() {
                    "default" => usages.then(module, UseKind::DefaultExport),
                    _ => usages.named(module, UseKind::Member, specifier.field("name")),
                };
                usages.bind_import(specifier.field("alias").map_or(specifier.name(), Code::text), member);
            }
        } else if item.is("identifier namespace_import") {
            let whole = usages.then(module, UseKind::DefaultExport);
            usages.bind_import(item.first().unwrap_or(item).text(), whole);
        }
    }
    Some(())
}

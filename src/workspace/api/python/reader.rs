//! Finds the usages in Python code.

use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};

/// Reads a node, and returns the usage that is its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" => return usages.variable(node.text()),
        "attribute" => return attribute(usages, node),
        "call" => return call(usages, node),
        "parenthesized_expression" | "type" => return read(usages, node.first()?),
        "await" => {
            let awaited = read(usages, node.first()?);
            return usages.then(awaited, UseKind::Await);
        }
        "import_statement" => import(usages, node),
        "import_from_statement" => import_from(usages, node),
        "assignment" => assignment(usages, node),
        "as_pattern" => as_pattern(usages, node),
        "function_definition" | "lambda" => function(usages, node),
        "class_definition" => class(usages, node),
        "keyword_argument" => drop(read_field(usages, node, "value")),
        "string_content" => usages.define(node.text()),
        _ => {
            // A comprehension uses its variables before the clause that binds them.
            let loops = std::iter::once(node).chain(node.children()).filter(|it| it.kind().starts_with("for_"));
            loops.for_each(|clause| usages.unbind(clause.field("left")));
            match node.kind() {
                "named_expression" => usages.unbind(node.field("name")),
                "case_pattern" => usages.unbind(Some(node)),
                _ => {}
            }
            node.children().into_iter().for_each(|child| _ = read(usages, child));
        }
    }
    None
}

fn read_field(usages: &mut ApiUses, node: Code<'_>, field: &str) -> Option<ApiUseId> {
    read(usages, node.field(field)?)
}

fn attribute(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    if usages.is_bound(node.text()) {
        return usages.variable(node.text());
    }
    let object = node.field("object")?;
    let object = if object.is("identifier") { usages.receiver(object) } else { read(usages, object) };
    usages.named(object, UseKind::Member, node.field("attribute"))
}

fn call(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let function = read_field(usages, node, "function");
    let function = if node.file.is_assembled { usages.then(function, UseKind::AssumedVariable) } else { function };
    let arguments = node.field("arguments")?;
    let keywords = arguments.children().into_iter().filter(|it| it.is("keyword_argument") && !arguments.has_error());
    keywords.for_each(|keyword| _ = usages.named(function, UseKind::Keyword, keyword.field("name")));
    read(usages, arguments);
    usages.then(function, UseKind::Call)
}

/// The usages of the first and the last part of `a.b.c`.
fn module(usages: &mut ApiUses, dotted: Code<'_>) -> (Option<ApiUseId>, Option<ApiUseId>) {
    let parts = if dotted.is("dotted_name") { dotted.children() } else { Vec::new() };
    let Some((top, rest)) = parts.split_first() else { return (None, None) };
    let first = usages.import(UseKind::Import, top.text(), *top);
    (first, rest.iter().fold(first, |parent, part| usages.named(parent, UseKind::Submodule, Some(*part))))
}

fn import(usages: &mut ApiUses, node: Code<'_>) {
    for item in node.fields("name") {
        let dotted = item.field("name").unwrap_or(item);
        let (first, last) = module(usages, dotted);
        match item.field("alias") {
            Some(alias) => usages.bind_import(alias.text(), last),
            None => usages.bind_import(dotted.first().map_or("", Code::text), first),
        }
    }
}

fn import_from(usages: &mut ApiUses, node: Code<'_>) {
    let source = node.field("module_name").and_then(|dotted| module(usages, dotted).1);
    for item in node.fields("name") {
        let name = item.field("name").unwrap_or(item);
        let member = usages.named(source, UseKind::Member, Some(name));
        usages.bind_import(item.field("alias").unwrap_or(name).text(), member);
    }
}

fn assignment(usages: &mut ApiUses, node: Code<'_>) {
    let annotation = read_field(usages, node, "type");
    let value = read_field(usages, node, "right").or_else(|| usages.then(annotation, UseKind::Instance));
    let Some(target) = node.field("left") else { return };
    match target.kind() {
        "identifier" => usages.bind(target.text(), value),
        "attribute" => {
            read_field(usages, target, "object");
            usages.assigned.insert(target.field_text("attribute").into());
            usages.bind(target.text(), value);
        }
        "subscript" => drop(read(usages, target)),
        _ => usages.unbind(Some(target)),
    }
}

fn as_pattern(usages: &mut ApiUses, node: Code<'_>) {
    let value = node.first().and_then(|value| read(usages, value));
    let Some(alias) = node.field("alias") else { return };
    usages.unbind(Some(alias));
    let is_with = node.parent().is_some_and(|parent| parent.is("with_item"));
    let bound = usages.then(value, if is_with { UseKind::Unwrap } else { UseKind::Instance });
    usages.bind(alias.text(), bound);
}

fn function(usages: &mut ApiUses, node: Code<'_>) {
    usages.define(node.name());
    usages.scoped(|usages| {
        for parameter in node.children_of("parameters") {
            read_field(usages, parameter, "value");
            let annotation = read_field(usages, parameter, "type");
            let name = parameter.field("name").or(parameter.first()).unwrap_or(parameter);
            usages.unbind(Some(name));
            let value = usages.then(annotation, UseKind::Instance);
            usages.bind(name.text(), value);
        }
        read_field(usages, node, "return_type");
        read_field(usages, node, "body");
    });
    usages.unbind(node.field("name"));
}

fn class(usages: &mut ApiUses, node: Code<'_>) {
    let bases: Vec<_> = node.children_of("superclasses").into_iter().map(|base| read(usages, base)).collect();
    let attributes = node.children_of("body").into_iter().filter_map(|statement| statement.first()?.field("left"));
    attributes.for_each(|attribute| usages.define(attribute.text()));
    usages.define(node.name());
    usages.scoped(|usages| _ = read_field(usages, node, "body"));
    let is_plain = bases.len() == 1 && node.parent().is_none_or(|parent| !parent.is("decorated_definition"));
    let subclass = if is_plain { usages.then(bases[0], UseKind::Subclass) } else { None };
    usages.bind(node.name(), subclass);
}

//! Finds the usages in Python code.

use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};

/// Reads a node, and returns the use that stands for its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" => return usages.variable(node.text()),
        "attribute" => return attribute(usages, node),
        "call" => return call(usages, node),
        "parenthesized_expression" | "type" => return usages.read(node.first()),
        "await" => return usages.read_then(node.first(), UseKind::Await),
        "import_statement" => import(usages, node),
        "import_from_statement" => import_from(usages, node),
        "assignment" => assignment(usages, node),
        "as_pattern" => as_pattern(usages, node),
        "function_definition" | "lambda" => function(usages, node),
        "class_definition" => class(usages, node),
        "keyword_argument" => drop(usages.read(node.field("value"))),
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
            usages.read_children(node);
        }
    }
    None
}

fn attribute(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    if usages.is_bound(node.text()) {
        return usages.variable(node.text());
    }
    let object = usages.receiver(node.field("object")?);
    usages.named(object, UseKind::Member, node.field("attribute"))
}

fn call(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let function = usages.read(node.field("function"));
    let function = if node.file.is_assembled { usages.then(function, UseKind::AssumedVariable) } else { function };
    let arguments = node.field("arguments")?;
    let keywords = arguments.children().into_iter().filter(|it| it.is("keyword_argument") && !arguments.has_error());
    keywords.for_each(|keyword| _ = usages.named(function, UseKind::Keyword, keyword.field("name")));
    usages.read(arguments);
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
    let annotation = usages.read(node.field("type"));
    let value = usages.read(node.field("right")).or_else(|| usages.then(annotation, UseKind::Instance));
    let Some(target) = node.field("left") else { return };
    match target.kind() {
        "identifier" => usages.bind(target.text(), value),
        "attribute" => {
            usages.read(target.field("object"));
            usages.assigned.insert(target.field_text("attribute").into());
            usages.bind(target.text(), value);
        }
        "subscript" => drop(usages.read(target)),
        _ => usages.unbind(Some(target)),
    }
}

fn as_pattern(usages: &mut ApiUses, node: Code<'_>) {
    let value = usages.read(node.first());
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
            usages.read(parameter.field("value"));
            let value = usages.read_then(parameter.field("type"), UseKind::Instance);
            let name = parameter.field("name").or(parameter.first()).unwrap_or(parameter);
            usages.unbind(Some(name));
            usages.bind(name.text(), value);
        }
        usages.read(node.field("return_type"));
        usages.read(node.field("body"));
    });
    usages.unbind(node.field("name"));
}

fn class(usages: &mut ApiUses, node: Code<'_>) {
    let bases: Vec<_> = node.children_of("superclasses").into_iter().map(|base| usages.read(base)).collect();
    let attributes = node.children_of("body").into_iter().filter_map(|statement| statement.first()?.field("left"));
    attributes.for_each(|attribute| usages.define(attribute.text()));
    usages.define(node.name());
    usages.scoped(|usages| _ = usages.read(node.field("body")));
    let is_plain = bases.len() == 1 && node.parent().is_none_or(|parent| !parent.is("decorated_definition"));
    let subclass = if is_plain { usages.then(bases[0], UseKind::Subclass) } else { None };
    usages.bind(node.name(), subclass);
}

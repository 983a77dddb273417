//! Finds the usages in Rust code.

use super::model::use_leaves;
use crate::text;
use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};

/// Reads a node, and returns the usage that is its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" if usages.is_bound(node.text()) => return usages.variable(node.text()),
        "identifier" | "type_identifier" => return usages.variable(&item_key(node.text())),
        "scoped_identifier" | "scoped_type_identifier" => return path(usages, node),
        "generic_type" | "generic_type_with_turbofish" | "generic_function" => {
            read_field(usages, node, "type_arguments");
            return read(usages, node.first()?);
        }
        "reference_type" => return read_field(usages, node, "type"),
        "reference_expression" | "parenthesized_expression" => return read(usages, node.children().pop()?),
        "field_expression" => {
            let value = read_field(usages, node, "value");
            return usages.named(value, UseKind::Member, node.field("field"));
        }
        "call_expression" => return call(usages, node),
        "struct_expression" => return struct_literal(usages, node),
        "try_expression" | "await_expression" => {
            let inner = read(usages, node.first()?);
            return usages.then(inner, if node.is("try_expression") { UseKind::Unwrap } else { UseKind::Await });
        }
        "use_declaration" => import(usages, node),
        "let_declaration" | "parameter" => {
            let declared = read_field(usages, node, "type");
            let value = read_field(usages, node, "value");
            let value = if node.field("type").is_some() { usages.then(declared, UseKind::Instance) } else { value };
            bind_pattern(usages, node.field("pattern")?, value);
        }
        "let_condition" | "for_expression" => {
            read_field(usages, node, "value");
            bind_pattern(usages, node.field("pattern")?, None);
            read_field(usages, node, "body");
        }
        "match_pattern" => bind_pattern(usages, node, None),
        "closure_parameters" => node.children().into_iter().for_each(|it| bind_pattern(usages, it, None)),
        "token_tree" => {}
        kind => {
            usages.define(node.name());
            if text::is_among(kind, "mod_item struct_item enum_item trait_item type_item function_item type_parameter")
            {
                usages.bind_import(&item_key(node.name()), None);
            }
            let read_children = |usages: &mut ApiUses| node.children().into_iter().for_each(|it| _ = read(usages, it));
            let is_scope = text::is_among(kind, "block function_item closure_expression match_arm");
            if is_scope { usages.scoped(read_children) } else { read_children(usages) }
        }
    }
    None
}

/// Items and variables have separate names: `let regex = regex::Regex::new(…)`.
fn item_key(name: &str) -> String {
    format!("::{name}")
}

fn read_field(usages: &mut ApiUses, node: Code<'_>, field: &str) -> Option<ApiUseId> {
    read(usages, node.field(field)?)
}

fn path_start(usages: &mut ApiUses, name: Code<'_>, step: UseKind) -> Option<ApiUseId> {
    match usages.is_bound(&item_key(name.text())) {
        true => usages.variable(&item_key(name.text())),
        false => usages.import(step, name.text(), name),
    }
}

fn path(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let start = node.field("path")?;
    let parent =
        if start.is("identifier") { path_start(usages, start, UseKind::AssumedImport) } else { read(usages, start) };
    usages.named(parent, UseKind::Member, node.field("name"))
}

fn import(usages: &mut ApiUses, node: Code<'_>) {
    let mut imports = Vec::new();
    for leaf in use_leaves(node) {
        let Some((first, rest)) = leaf.path.split_first() else { continue };
        let start = path_start(usages, *first, UseKind::Import);
        let item = rest.iter().fold(start, |parent, part| usages.named(parent, UseKind::Member, Some(*part)));
        imports.extend(leaf.name.map(|name| (name, item)));
    }
    // Bound last, since `use anyhow::{anyhow, Result}` names an item like its crate.
    let crates: Vec<&str> = use_leaves(node).iter().filter_map(|leaf| Some(leaf.path.first()?.text())).collect();
    for (name, item) in imports.into_iter().filter(|(name, _)| !crates.contains(name)) {
        usages.bind_import(&item_key(name), item);
    }
}

fn call(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let function = node.field("function")?;
    let result = if text::is_among(function.field_text("field"), "unwrap expect") {
        let wrapped = read_field(usages, function, "value");
        usages.then(wrapped, UseKind::Unwrap)
    } else {
        let callee = read(usages, function);
        usages.then(callee, UseKind::Call)
    };
    read_field(usages, node, "arguments");
    result
}

fn struct_literal(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let named = read_field(usages, node, "name");
    for field in node.children_of("body").into_iter().filter(|it| !it.is("base_field_initializer")) {
        usages.named(named, UseKind::Keyword, field.field("field").or(field.first()));
        read_field(usages, field, "value");
    }
    usages.then(named, UseKind::Instance)
}

fn bind_pattern(usages: &mut ApiUses, pattern: Code<'_>, value: Option<ApiUseId>) {
    match pattern.kind() {
        "identifier" | "shorthand_field_identifier" => usages.bind(pattern.text(), value),
        "parameter" | "scoped_identifier" | "scoped_type_identifier" => drop(read(usages, pattern)),
        _ => pattern.children().into_iter().for_each(|part| bind_pattern(usages, part, None)),
    }
}

//! Finds the usages in Rust code.

use super::model::use_leaves;
use crate::text;
use crate::workspace::api::snippets::Code;
use crate::workspace::api::usage::{ApiUseId, ApiUses, UseKind};

/// Reads a node, and returns the use that stands for its value.
pub fn read(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    match node.kind() {
        "identifier" if usages.is_bound(node.text()) => return usages.variable(node.text()),
        "identifier" | "type_identifier" => return usages.variable(&item_key(node.text())),
        "scoped_identifier" | "scoped_type_identifier" => return path(usages, node),
        "generic_type" | "generic_type_with_turbofish" | "generic_function" => {
            usages.read(node.field("type_arguments"));
            return usages.read(node.first());
        }
        "reference_type" => return usages.read(node.field("type")),
        "reference_expression" | "parenthesized_expression" => return usages.read(node.children().pop()),
        "field_expression" => {
            let value = usages.read(node.field("value"));
            return usages.named(value, UseKind::Member, node.field("field"));
        }
        "call_expression" => return call(usages, node),
        "struct_expression" => return struct_literal(usages, node),
        "try_expression" => return usages.read_then(node.first(), UseKind::Unwrap),
        "await_expression" => return usages.read_then(node.first(), UseKind::Await),
        "use_declaration" => import(usages, node),
        "let_declaration" | "parameter" => {
            let declared = usages.read_then(node.field("type"), UseKind::Instance);
            let value = usages.read(node.field("value"));
            bind_pattern(usages, node.field("pattern")?, if node.field("type").is_some() { declared } else { value });
        }
        "let_condition" | "for_expression" => {
            usages.read(node.field("value"));
            bind_pattern(usages, node.field("pattern")?, None);
            usages.read(node.field("body"));
        }
        "match_pattern" => bind_pattern(usages, node, None),
        "closure_parameters" => node.children().into_iter().for_each(|it| bind_pattern(usages, it, None)),
        "token_tree" => {}
        _ => {
            usages.define(node.name());
            if node.is("mod_item struct_item enum_item trait_item type_item function_item type_parameter") {
                usages.bind_import(&item_key(node.name()), None);
            }
            match node.is("block function_item closure_expression match_arm") {
                true => usages.scoped(|usages| usages.read_children(node)),
                false => usages.read_children(node),
            }
        }
    }
    None
}

/// Items and variables have separate names: `let regex = regex::Regex::new(…)`.
fn item_key(name: &str) -> String {
    format!("::{name}")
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
        if start.is("identifier") { path_start(usages, start, UseKind::AssumedImport) } else { usages.read(start) };
    usages.named(parent, UseKind::Member, node.field("name"))
}

fn import(usages: &mut ApiUses, node: Code<'_>) {
    let (leaves, mut imports) = (use_leaves(node), Vec::new());
    for leaf in &leaves {
        let Some((first, rest)) = leaf.path.split_first() else { continue };
        let start = path_start(usages, *first, UseKind::Import);
        let item = rest.iter().fold(start, |parent, part| usages.named(parent, UseKind::Member, Some(*part)));
        imports.extend(leaf.name.map(|name| (name, item)));
    }
    // The names are bound last, since `use anyhow::{anyhow, Result}` names an item like its crate.
    let crates: Vec<&str> = leaves.iter().filter_map(|leaf| Some(leaf.path.first()?.text())).collect();
    for (name, item) in imports.into_iter().filter(|(name, _)| !crates.contains(name)) {
        usages.bind_import(&item_key(name), item);
    }
}

fn call(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let function = node.field("function")?;
    let result = if text::is_among(function.field_text("field"), "unwrap expect") {
        usages.read_then(function.field("value"), UseKind::Unwrap)
    } else {
        usages.read_then(Some(function), UseKind::Call)
    };
    usages.read(node.field("arguments"));
    result
}

fn struct_literal(usages: &mut ApiUses, node: Code<'_>) -> Option<ApiUseId> {
    let named = usages.read(node.field("name"));
    for field in node.children_of("body").into_iter().filter(|it| !it.is("base_field_initializer")) {
        usages.named(named, UseKind::Keyword, field.field("field").or(field.first()));
        usages.read(field.field("value"));
    }
    usages.then(named, UseKind::Instance)
}

fn bind_pattern(usages: &mut ApiUses, pattern: Code<'_>, value: Option<ApiUseId>) {
    match pattern.kind() {
        "identifier" | "shorthand_field_identifier" => usages.bind(pattern.text(), value),
        "parameter" | "scoped_identifier" | "scoped_type_identifier" => drop(usages.read(pattern)),
        _ => pattern.children().into_iter().for_each(|part| bind_pattern(usages, part, None)),
    }
}

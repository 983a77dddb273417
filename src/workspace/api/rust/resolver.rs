//! Resolves the steps of a usage in Rust.

use super::model::{RustItem, RustItems, RustLookup, RustResolver, items};
use super::paths::Viewer;
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup, Resolver};
use crate::workspace::api::usage::{ApiUse, UseKind};

/// Crates whose names are also those of modules that a snippet may have imported out of sight.
const COMMON_MODULES: &str = "bytes cache config crypto db env error fs http io json log metrics net path process signal \
                              stream sync task time tls url";

impl<'a> Resolver<'a> for RustResolver<'a> {
    type Value = RustItems<'a>;

    const STANDARD_METHODS: &'static str = "add as_mut as_ref borrow borrow_mut clamp clone clone_from cmp default \
        deserialize div eq extend fmt from from_iter from_str ge gt hash index into into_iter le lt max min mul ne neg not \
        partial_cmp serialize source sub sum to_owned to_string try_from try_into type_id Err Error Item Output Target";

    fn assume_import(&self, name: &str) -> Option<(String, bool)> {
        Some((name.into(), !text::is_among(name, COMMON_MODULES)))
    }

    fn import(&self, module: &str) -> RustLookup<'a> {
        self.external(module, None)
    }

    fn step(&self, value: &RustItems<'a>, usage: &ApiUse) -> RustLookup<'a> {
        let name = usage.name.as_str();
        let has_members = |item: &&RustItem<'a>| value.len() == 1 || !matches!(item, RustItem::Function(..));
        match usage.step {
            UseKind::Member => Lookup::any(value.iter().filter(has_members), |item| match item {
                RustItem::Module(module) => self.module_member(*module, name, Viewer::Outside),
                RustItem::Type(owner) => self.type_member(*owner, name, usage.is_called),
                RustItem::Trait(owner) => {
                    match owner.field("body").into_iter().flat_map(items).find(|it| it.name() == name) {
                        None => Lookup::Missing(None, Certainty::Open),
                        member => Lookup::Found(member, Inferred::Foreign),
                    }
                }
                _ => Lookup::Unknown,
            }),
            UseKind::Keyword => Lookup::any(value, |item| match item {
                RustItem::Type(owner) if owner.is("struct_item") => self.struct_field(*owner, name),
                _ => Lookup::Unknown,
            }),
            UseKind::Instance => Lookup::known(value.clone()),
            step => Lookup::of(value.iter().find_map(|item| self.result(item, step)).into()),
        }
    }

    fn names(&self, value: &RustItems<'a>, _: UseKind) -> Vec<String> {
        let names_of = |item: &RustItem<'a>| match item {
            RustItem::Module(module) => self.module_names(*module),
            RustItem::Type(owner) => self.type_names(*owner),
            _ => Vec::new(),
        };
        value.iter().flat_map(names_of).collect()
    }
}

impl<'a> RustResolver<'a> {
    fn result(&self, item: &RustItem<'a>, step: UseKind) -> Option<RustItems<'a>> {
        match (step, item) {
            (UseKind::Call, RustItem::Function(function, owner)) => {
                let returned = self.type_of(function.field("return_type"), *owner);
                let is_async = function.child("function_modifiers").is_some_and(|it| it.has_token("async"));
                Some(if is_async { vec![RustItem::Future(returned)] } else { returned })
            }
            (UseKind::Unwrap, RustItem::Fallible(inner)) | (UseKind::Await, RustItem::Future(inner)) => {
                Some(inner.clone())
            }
            _ => None,
        }
    }
}

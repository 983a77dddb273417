//! The variants, fields and methods of a Rust type. Its `impl` blocks may be anywhere in its crate.

use itertools::Itertools;

use super::model::{RustItem, RustLookup, RustResolver, attributes, items, module_of, segments};
use super::paths::may_make_items;
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup};
use crate::workspace::api::sources::{Node, WordHit, has_word};

/// Traits whose methods are all among the standard ones.
const PLAIN_TRAITS: &str = "Clone Copy Debug Display Default Drop Eq PartialEq Ord PartialOrd Hash From Into TryFrom \
    AsRef AsMut Borrow FromStr FromIterator IntoIterator Extend Index IndexMut Send Sync Unpin Serialize Deserialize \
    Add Sub Mul Div Neg Not AddAssign SubAssign BitOr BitAnd Sum Error UnwindSafe RefUnwindSafe LowerHex UpperHex";
/// These bring many methods from the standard library.
const RICH_TRAITS: &str = "Deref DerefMut Iterator Read Write BufRead Seek Future Stream";
const RICH_TRAIT_METHODS: &str = "all any by_ref chain cloned collect copied count cycle enumerate filter filter_map find \
    find_map flat_map flatten flush fold for_each inspect last len lines map map_while max_by max_by_key min_by \
    min_by_key next next_back nth partition peekable position read read_exact read_to_end read_to_string reduce rev \
    seek skip skip_while step_by take take_while try_fold try_for_each unzip write write_all zip";

impl<'a> RustResolver<'a> {
    pub fn type_member(&self, owner: Node<'a>, name: &str, is_called: bool) -> RustLookup<'a> {
        let own = owner.children_of("body").into_iter().find(|member| member.name() == name);
        match own {
            Some(variant) if variant.is("enum_variant") => return Lookup::declared(own, vec![RustItem::Other]),
            Some(field) if !is_called => return Lookup::declared(own, self.type_of(field.field("type"), Some(owner))),
            _ => {}
        }
        let is_declaration =
            |hit: &WordHit| ["fn ", "const ", "type "].iter().any(|keyword| hit.before.ends_with(keyword));
        let Some(mut files) = self.0.sources.files_with(&owner.file.package, name, is_declaration) else {
            return Lookup::Unknown;
        };
        files.retain(|file| file.has_word(owner.name()));
        files.sort_by_key(|file| file.path != owner.file.path);
        let declarations = files.into_iter().filter_map(|file| file.root()).flat_map(|root| root.occurrences(name));
        let mut members = declarations.filter_map(|it| it.parent_with("name"));
        let is_own = |member: &Node<'a>| {
            member.kind().ends_with("_item") && member.enclosing("impl_item").is_some_and(|it| self.is_for(it, owner))
        };
        match members.find(is_own) {
            Some(function) if function.is("function_item") => {
                Lookup::declared(function, vec![RustItem::Function(function, Some(owner))])
            }
            Some(constant) => Lookup::declared(constant, self.type_of(constant.field("type"), Some(owner))),
            None => self.missing_member(owner, name),
        }
    }

    pub fn type_names(&self, owner: Node<'a>) -> Vec<String> {
        let blocks = self.impl_blocks(owner).unwrap_or_default().into_iter().filter_map(|block| block.field("body"));
        blocks.flat_map(items).chain(owner.children_of("body")).map(|member| member.name().into()).collect()
    }

    /// A trait from anywhere can add a method, so only a missing variant is certain.
    fn missing_member(&self, owner: Node<'a>, name: &str) -> RustLookup<'a> {
        let is_variant = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        if owner.is("enum_item") && is_variant && !has_word(owner.text(), name) {
            return missing_from_body(owner);
        }
        let Some(blocks) = self.impl_blocks(owner) else { return Lookup::Unknown };
        let traits: Vec<_> = blocks.iter().filter_map(|block| block.field("trait")).collect();
        if traits.iter().any(|written| is_named(*written, RICH_TRAITS)) {
            return self.through_deref(&blocks, name);
        }
        // `delegate_iterator!(Keys)` may implement any trait, and nothing shows which.
        let is_given_to_macro = |item: &Node<'a>| item.is("macro_invocation") && has_word(item.text(), owner.name());
        if items(module_of(owner)).iter().any(is_given_to_macro) {
            let is_standard = text::is_among(name, RICH_TRAIT_METHODS);
            return if is_standard { Lookup::Unknown } else { Lookup::Missing(Some(owner), Certainty::Open) };
        }
        let is_local = |it: &RustItem<'a>| matches!(it, RustItem::Trait(it) if it.file.package == owner.file.package);
        let is_foreign = |it| !is_named(it, PLAIN_TRAITS) && !self.type_of(Some(it), None).iter().any(is_local);
        let mut members = blocks.iter().flat_map(|block| block.children_of("body"));
        let has_macros = members.any(|it| it.text().contains("! {") && !it.is("function_item"))
            || attributes(owner).iter().any(|it| may_make_items(it));
        let is_open = has_macros || traits.into_iter().any(is_foreign) || self.is_in_trait_or_macro(owner, name);
        Lookup::Missing(Some(owner), if is_open { Certainty::Open } else { Certainty::Likely })
    }

    fn through_deref(&self, blocks: &[Node<'a>], name: &str) -> RustLookup<'a> {
        let target = blocks.iter().flat_map(|block| block.children_of("body")).find(|it| it.name() == "Target");
        let Some(target) = target else { return Lookup::Unknown };
        let look = || match self.type_of(target.field("type"), None)[..] {
            [RustItem::Type(inner)] => self.type_member(inner, name, true).at_most(Certainty::Open),
            _ => Lookup::Unknown,
        };
        self.0.follow(target, name, look).unwrap_or(Lookup::Unknown)
    }

    fn is_in_trait_or_macro(&self, owner: Node<'a>, name: &str) -> bool {
        let Some(files) = self.0.sources.files_with(&owner.file.package, name, |hit| !hit.before.ends_with('.')) else {
            return true;
        };
        let is_shared = |node: Node<'a>| {
            let mut around = node.ancestors().take_while(|it| !it.is("block"));
            around.any(|it| it.is("trait_item macro_definition macro_invocation ERROR"))
        };
        files.into_iter().any(|file| file.root().is_none_or(|root| root.occurrences(name).into_iter().any(is_shared)))
    }

    fn impl_blocks(&self, owner: Node<'a>) -> Option<Vec<Node<'a>>> {
        let is_header =
            |hit: &WordHit| hit.before.contains("impl") || hit.before.ends_with("for ") || hit.before.is_empty();
        let files = self.0.sources.files_with(&owner.file.package, owner.name(), is_header)?;
        let roots: Vec<_> = files.into_iter().map(|file| file.root()).collect::<Option<_>>()?;
        let mentions = roots.into_iter().flat_map(|root| root.occurrences(owner.name()));
        let blocks = mentions.filter_map(|it| it.ancestors().take(3).find(|it| it.is("impl_item"))).dedup();
        Some(blocks.filter(|block| self.is_for(*block, owner)).collect())
    }

    /// A crate may have two types of one name, such as a blocking and an async `Client`.
    fn is_for(&self, block: Node<'a>, owner: Node<'a>) -> bool {
        let Some(written) = block.field("type").filter(|it| has_word(it.text(), owner.name())) else { return false };
        self.type_of(Some(written), None).iter().any(|target| match target {
            RustItem::Type(it) => *it == owner,
            _ => is_named(written, owner.name()),
        })
    }

    pub fn struct_field(&self, owner: Node<'a>, name: &str) -> RustLookup<'a> {
        match owner.children_of("body").into_iter().find(|field| field.name() == name) {
            Some(field) => Lookup::Found(Some(field), Inferred::Foreign),
            None if owner.has_error() => Lookup::Unknown,
            None => missing_from_body(owner),
        }
    }
}

/// The result for a field or a variant that the type does not list. Only an attribute macro could add it.
fn missing_from_body(owner: Node<'_>) -> RustLookup<'_> {
    let has_macros = attributes(owner).iter().any(|it| !it.contains("derive(") && may_make_items(it));
    Lookup::Missing(Some(owner), if has_macros { Certainty::Open } else { Certainty::Certain })
}

/// Whether the last name of a path is one of the names.
fn is_named(path: Node<'_>, names: &str) -> bool {
    segments(path).pop().is_some_and(|last| text::is_among(last.text(), names))
}

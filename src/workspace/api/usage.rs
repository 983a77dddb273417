//! What a draft does with packages, in a form that all languages share.
//!
//! `httpx.Client(proxy=p).get` is an import, a member, a keyword of that member, a call of it, and a member of the
//! result. Each of these is an [`ApiUse`] that points at the one it builds on.

use std::collections::{HashMap, HashSet};

use super::snippets::Code;
use super::sources::is_name_part;
use crate::text::Span;

/// An index into [`ApiUses::list`].
pub type ApiUseId = usize;
/// Reads a node of one language, and returns the use that stands for its value.
pub type NodeReader = fn(&mut ApiUses, Code<'_>) -> Option<ApiUseId>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    Import,
    /// A name that the draft uses without importing it. It may be a package, or some variable.
    AssumedImport,
    /// A variable that an earlier snippet set, or a function that prose names. The draft may mean another.
    AssumedVariable,
    /// A part of a dotted Python import.
    Submodule,
    /// A JavaScript module as a whole, with its default export.
    DefaultExport,
    Member,
    /// A keyword argument of a function, a key of an options object, or a field in a struct literal.
    Keyword,
    Call,
    /// JavaScript's `new`.
    Construct,
    /// The argument at this position of a call.
    Argument(usize),
    /// The parameter at this position of a callback.
    Parameter(usize),
    /// A value that is declared to have this type.
    Instance,
    Subclass,
    Await,
    /// Python's `with … as`, or Rust's `?` and `unwrap`.
    Unwrap,
}

#[derive(Debug, Clone)]
pub struct ApiUse {
    pub parent: Option<ApiUseId>,
    pub step: UseKind,
    /// It is empty for a step that names nothing.
    pub name: String,
    pub span: Span,
    pub is_called: bool,
}

/// Collects the usages of one ecosystem, snippet by snippet, and tracks what each variable holds.
pub struct ApiUses {
    read_node: NodeReader,
    /// A usage comes after the one it builds on.
    pub list: Vec<ApiUse>,
    /// Functions, fields and strings of the draft. It may be adding these to an object of a package.
    pub defined: HashSet<String>,
    /// Attributes that the draft assigns to.
    pub assigned: HashSet<String>,
    bindings: HashMap<String, Binding>,
    /// What to restore at the end of the open scopes.
    shadowed: Vec<(String, Option<Binding>)>,
    snippet: usize,
}

#[derive(Clone, Copy)]
struct Binding {
    /// It is `None` for a value of the draft's own.
    usage: Option<ApiUseId>,
    /// The snippet that set the variable. It is `None` for an import, which holds in later snippets too.
    snippet: Option<usize>,
}

impl ApiUses {
    pub fn new(read_node: NodeReader) -> Self {
        let (list, defined, assigned, bindings, shadowed) = Default::default();
        Self { read_node, list, defined, assigned, bindings, shadowed, snippet: 0 }
    }

    /// Reads the node if there is one, and returns the use that stands for its value.
    pub fn read<'a>(&mut self, node: impl Into<Option<Code<'a>>>) -> Option<ApiUseId> {
        (self.read_node)(self, node.into()?)
    }

    /// Reads the node, and takes one more step from its value.
    pub fn read_then(&mut self, node: Option<Code<'_>>, step: UseKind) -> Option<ApiUseId> {
        let value = self.read(node);
        self.then(value, step)
    }

    pub fn read_children(&mut self, node: Code<'_>) {
        node.children().into_iter().for_each(|child| _ = self.read(child));
    }

    /// Blocks are read before the code in prose. There, a variable that was set to several things means none of them.
    pub fn start_snippet(&mut self, is_inline: bool) {
        self.snippet += 1;
        if is_inline {
            let reassigned =
                self.shadowed.drain(..).filter(|(_, earlier)| earlier.is_some_and(|it| it.snippet.is_some()));
            self.bindings.extend(reassigned.map(|(name, _)| (name, Binding { usage: None, snippet: None })));
        }
    }

    pub fn import(&mut self, step: UseKind, module: &str, at: Code<'_>) -> Option<ApiUseId> {
        self.push(ApiUse { parent: None, step, name: module.into(), span: at.file.span(at), is_called: false })
    }

    /// Adds a step that names something, such as a member.
    pub fn named(&mut self, parent: Option<ApiUseId>, step: UseKind, name: Option<Code<'_>>) -> Option<ApiUseId> {
        let (parent, name) = (Some(parent?), name.filter(|name| is_identifier(name.unquoted()))?);
        self.push(ApiUse { parent, step, name: name.unquoted().into(), span: name.file.span(name), is_called: false })
    }

    pub fn then(&mut self, parent: Option<ApiUseId>, step: UseKind) -> Option<ApiUseId> {
        let base = &mut self.list[parent?];
        base.is_called |= matches!(step, UseKind::Call | UseKind::Construct);
        let span = base.span;
        self.push(ApiUse { parent, step, name: String::new(), span, is_called: false })
    }

    pub fn is_bound(&self, name: &str) -> bool {
        self.bindings.contains_key(name)
    }

    pub fn variable(&mut self, name: &str) -> Option<ApiUseId> {
        let binding = *self.bindings.get(name)?;
        match binding.snippet {
            Some(snippet) if snippet != self.snippet => self.then(binding.usage, UseKind::AssumedVariable),
            _ => binding.usage,
        }
    }

    /// Reads what stands before a dot. A variable that the draft never set may be a package.
    pub fn receiver(&mut self, node: Code<'_>) -> Option<ApiUseId> {
        match node.is("identifier package_identifier") {
            true if self.is_bound(node.text()) => self.variable(node.text()),
            true => self.import(UseKind::AssumedImport, node.text(), node),
            false => self.read(node),
        }
    }

    pub fn bind(&mut self, name: &str, usage: Option<ApiUseId>) {
        self.set(name, Binding { usage, snippet: Some(self.snippet) });
    }

    pub fn bind_import(&mut self, name: &str, usage: Option<ApiUseId>) {
        self.set(name, Binding { usage, snippet: None });
    }

    /// Every name in a pattern now holds something that is not tracked.
    pub fn unbind(&mut self, pattern: Option<Code<'_>>) {
        let names = pattern.into_iter().flat_map(Code::descendants).filter(|node| node.kind().contains("identifier"));
        names.for_each(|name| self.bind(name.text(), None));
    }

    pub fn define(&mut self, name: &str) {
        if is_identifier(name) {
            self.defined.insert(name.into());
        }
    }

    /// Variables that are bound inside do not outlive the scope. Imports do, since a draft is read as a whole.
    pub fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.shadowed.len();
        read(self);
        for (name, earlier) in self.shadowed.split_off(start).into_iter().rev() {
            let is_import = self.bindings.get(&name).is_some_and(|binding| binding.snippet.is_none());
            match earlier {
                Some(binding) => drop(self.bindings.insert(name, binding)),
                None if is_import => {}
                None => drop(self.bindings.remove(&name)),
            }
        }
    }

    /// The usage and those that it builds on, back to the import.
    pub fn chain(&self, id: ApiUseId) -> impl Iterator<Item = &ApiUse> {
        std::iter::successors(Some(&self.list[id]), |usage| Some(&self.list[usage.parent?]))
    }

    fn set(&mut self, name: &str, binding: Binding) {
        let earlier = self.bindings.insert(name.into(), binding);
        self.shadowed.push((name.into(), earlier));
    }

    fn push(&mut self, usage: ApiUse) -> Option<ApiUseId> {
        self.list.push(usage);
        Some(self.list.len() - 1)
    }
}

/// Underscores alone stand for something that was left out.
pub fn is_identifier(name: &str) -> bool {
    name.chars().all(is_name_part) && name.contains(char::is_alphabetic) && !name.starts_with(char::is_numeric)
}

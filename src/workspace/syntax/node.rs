//! A node of a syntax tree together with the text that it was parsed from.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::text::is_among;

/// `F` tells where the text comes from, such as a file of a package or a snippet of the draft.
#[derive(Clone, Copy)]
pub struct Syntax<'a, F = ()> {
    node: Node<'a>,
    source: &'a str,
    pub file: F,
}

impl<F> PartialEq for Syntax<'_, F> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'a, F: Copy> Syntax<'a, F> {
    pub fn root(tree: &'a Tree, source: &'a str, file: F) -> Self {
        Self { node: tree.root_node(), source, file }
    }

    pub fn id(self) -> usize {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    /// Whether the node is of one of the kinds, which are separated by spaces.
    pub fn is(self, kinds: &str) -> bool {
        is_among(self.kind(), kinds)
    }

    pub fn has_error(self) -> bool {
        self.node.has_error()
    }

    pub fn range(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// The first and the last line, from 0.
    pub fn rows(self) -> (usize, usize) {
        (self.node.start_position().row, self.node.end_position().row)
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.range()).unwrap_or_default()
    }

    /// The text of a string literal.
    pub fn unquoted(self) -> &'a str {
        self.text().trim_matches(['"', '\'', '`'])
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.with(node))
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node.children_by_field_name(name, &mut cursor).filter(Node::is_named).map(|node| self.with(node)).collect()
    }

    /// The text of a field, which is empty if there is no such field.
    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn name(self) -> &'a str {
        self.field_text("name")
    }

    /// The named children, without comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.named_children(&mut cursor).filter(|node| !node.kind().ends_with("comment"));
        children.map(|node| self.with(node)).collect()
    }

    /// The children of a field, or none if there is no such field.
    pub fn children_of(self, field: &str) -> Vec<Self> {
        self.field(field).map(Self::children).unwrap_or_default()
    }

    pub fn first(self) -> Option<Self> {
        self.children().first().copied()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.is(kind))
    }

    /// Whether a keyword or a sign, such as `default` or `=`, is a direct child.
    pub fn has_token(self, token: &str) -> bool {
        let mut cursor = self.node.walk();
        self.node.children(&mut cursor).any(|child| !child.is_named() && child.kind() == token)
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.with(node))
    }

    /// The parent, if this node is its field of that name.
    pub fn parent_with(self, field: &str) -> Option<Self> {
        self.parent().filter(|parent| parent.field(field) == Some(self))
    }

    /// The named nodes before this one in its parent, the nearest first and without comments.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Self> {
        let siblings = std::iter::successors(self.node.prev_named_sibling(), Node::prev_named_sibling);
        siblings.filter(|node| !node.kind().ends_with("comment")).map(move |node| self.with(node))
    }

    /// The nearest ancestor of one of these kinds.
    pub fn enclosing(self, kinds: &str) -> Option<Self> {
        self.ancestors().find(|ancestor| ancestor.is(kinds))
    }

    /// The nodes from the parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// This node and all below it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.walk(Self::children))
    }

    /// The children, each followed by the nodes that `inner` leads to from it. Recursion could overflow the stack.
    pub fn walk(self, inner: impl Fn(Self) -> Vec<Self>) -> impl Iterator<Item = Self> {
        let mut pending: Vec<Self> = self.children().into_iter().rev().collect();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(inner(next).into_iter().rev());
            Some(next)
        })
    }

    /// The nodes below this one whose text is exactly the word. This is much quicker than a walk of the tree.
    pub fn occurrences(self, word: &str) -> Vec<Self> {
        let start = self.range().start;
        let ranges = self.text().match_indices(word).map(|(at, _)| start + at..start + at + word.len());
        let node_at = |range: Range<usize>| {
            self.node.named_descendant_for_byte_range(range.start, range.end).filter(|node| node.byte_range() == range)
        };
        ranges.filter_map(node_at).map(|node| self.with(node)).collect()
    }

    /// Whether the tree is nested more than `limit` levels deep.
    pub fn is_deeper_than(self, limit: usize) -> bool {
        let mut level = vec![self];
        for _ in 0..limit {
            level = level.into_iter().flat_map(Self::children).collect();
        }
        !level.is_empty()
    }

    fn with(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }
}

//! Writes HTML elements as Markdown.

use dom_query::NodeRef;

use super::math::formula;
use super::table::HtmlTable;
use crate::evidence::read::markup::{Break, Markup, TextStyle};
use crate::evidence::read::output::MAX_DEPTH;
use crate::text::is_among;

const PARAGRAPHS: &str = "p div section article main aside header footer blockquote figure figcaption details summary \
    ul ol dl dt dd form fieldset legend address hr center caption tr dialog";
/// These stand apart from their neighbours even with no space between the tags.
const BOXES: &str = "td th button option label textarea";
/// An attribute that stands in for `hidden`.
pub const WAS_HIDDEN: &str = "data-was-hidden";

#[derive(Default)]
pub struct Renderer {
    depth: usize,
    /// Some elements were left out.
    pub is_too_deep: bool,
}

impl Renderer {
    pub fn text(&mut self, parts: &[NodeRef<'_>]) -> String {
        let mut markup = Markup::default();
        for part in parts {
            self.node(*part, &mut markup);
            markup.separate(Break::Paragraph);
        }
        markup.finish()
    }

    fn node(&mut self, node: NodeRef<'_>, markup: &mut Markup) {
        if node.is_text() {
            return markup.words(&node.text());
        }
        let Some(name) = node.node_name() else { return };
        match &*name {
            "br" => markup.separate(Break::Line),
            "rt" | "rp" => {}
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => markup.heading(&self.content(node).into_line()),
            "pre" => markup.code(&preformatted(node)),
            "sup" => markup.styled(TextStyle::Superscript, self.content(node)),
            "sub" => markup.styled(TextStyle::Subscript, self.content(node)),
            "s" | "del" | "strike" => markup.styled(TextStyle::Struck, self.content(node)),
            "math" => markup.words(&formula(node)),
            "li" => self.item(node, markup),
            "table" => self.table(node, markup),
            name if is_among(name, PARAGRAPHS) => self.apart(node, Break::Paragraph, markup),
            name if is_among(name, BOXES) => self.apart(node, Break::Space, markup),
            _ if node.has_attr("hidden") || node.has_attr(WAS_HIDDEN) => self.apart(node, Break::Space, markup),
            _ => self.children(node, markup),
        }
    }

    fn children(&mut self, parent: NodeRef<'_>, markup: &mut Markup) {
        if self.depth == MAX_DEPTH {
            self.is_too_deep = true;
            return;
        }
        self.depth += 1;
        parent.children_it(false).for_each(|child| self.node(child, markup));
        self.depth -= 1;
    }

    fn content(&mut self, parent: NodeRef<'_>) -> Markup {
        let mut markup = Markup::default();
        self.children(parent, &mut markup);
        markup
    }

    fn apart(&mut self, node: NodeRef<'_>, by: Break, markup: &mut Markup) {
        markup.separate(by);
        self.children(node, markup);
        markup.separate(by);
    }

    fn item(&mut self, item: NodeRef<'_>, markup: &mut Markup) {
        let text = self.content(item).finish();
        let is_block = text.is_empty() || text.starts_with(['#', '`', '|']);
        markup.separate(Break::Line);
        markup.verbatim(if is_block { "" } else { "- " });
        markup.verbatim(&text);
        markup.separate(Break::Line);
    }

    fn table(&mut self, node: NodeRef<'_>, markup: &mut Markup) {
        let Some(table) = HtmlTable::of(node) else { return self.apart(node, Break::Paragraph, markup) };
        for caption in node.children_it(false).filter(|child| child.has_name("caption")) {
            self.node(caption, markup);
        }
        markup.table(&table.grid(|cell| self.content(cell).into_line()), table.header_rows());
    }
}

/// Highlighters end a line with an element, and signatures have exponents.
fn preformatted(block: NodeRef<'_>) -> String {
    let mut text = String::new();
    for node in block.descendants_it() {
        match node.node_name().as_deref() {
            Some("br") => text.push('\n'),
            Some("div") if !text.ends_with('\n') => text.push('\n'),
            Some("sup") => text.push('^'),
            None if node.is_text() => text.push_str(&node.text()),
            _ => {}
        }
    }
    text
}

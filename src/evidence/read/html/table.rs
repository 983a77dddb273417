//! Lays an HTML table out as a grid.

use dom_query::NodeRef;

use crate::evidence::read::markup::{MAX_REPEATED_CHARS, MAX_SPAN};
use crate::text::{self, is_among};

/// A table that holds one of these arranges the page, and is no table of data.
const LAYOUT_SIGNS: &str = "table h1 h2 h3 h4 h5 h6";
/// Nor is one with a cell of more elements and texts than this.
const MAX_NODES_IN_CELL: usize = 200;

/// The cells of each row.
pub struct HtmlTable<'a>(Vec<Vec<NodeRef<'a>>>);

impl<'a> HtmlTable<'a> {
    /// `None` if the table only arranges the page.
    pub fn of(table: NodeRef<'a>) -> Option<Self> {
        let rows = table.children_it(false).flat_map(|section| section.element_children());
        let mut rows: Vec<_> = rows.filter(|row| row.has_name("tr")).map(|row| row.element_children()).collect();
        rows.retain(|cells| !cells.is_empty());
        let is_data = rows.iter().any(|cells| cells.len() > 1) && !rows.iter().flatten().any(is_layout);
        is_data.then_some(Self(rows))
    }

    /// The leading rows of `th`. A wide table with no `th` at all is taken to start with its header.
    pub fn header_rows(&self) -> usize {
        let is_header = |cells: &&Vec<NodeRef<'_>>| {
            let in_head = cells[0].ancestors_it(Some(2)).any(|above| above.has_name("thead"));
            in_head || cells.iter().all(|cell| cell.has_name("th") || cell.text().trim().is_empty())
        };
        let marked = self.0.iter().take_while(is_header).count();
        let is_unmarked = !self.0.iter().flatten().any(|cell| cell.has_name("th"));
        let rows = if marked == 0 && is_unmarked && self.0[0].len() > 2 { 1 } else { marked };
        if rows < self.0.len() { rows } else { usize::from(rows > 1) }
    }

    /// A merged cell is repeated in each place that it covers.
    pub fn grid(&self, mut text_of: impl FnMut(NodeRef<'a>) -> String) -> Vec<Vec<String>> {
        let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); self.0.len()];
        for (top, cells) in self.0.iter().enumerate() {
            let mut left = 0;
            for cell in cells {
                left += grid[top].iter().skip(left).take_while(|taken| taken.is_some()).count();
                let (text, right) = (text_of(*cell), left + span(cell, "colspan"));
                for row in grid[top..].iter_mut().take(span(cell, "rowspan")) {
                    row.resize(row.len().max(right), None);
                    row[left..right].fill(Some(text::cut(&text, MAX_REPEATED_CHARS).into()));
                }
                grid[top][left] = Some(text);
                left = right;
            }
        }
        grid.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect()
    }
}

fn is_layout(cell: &NodeRef<'_>) -> bool {
    let is_sign = |node: NodeRef<'_>| node.node_name().is_some_and(|name| is_among(&name, LAYOUT_SIGNS));
    cell.descendants_it().enumerate().any(|(count, node)| count == MAX_NODES_IN_CELL || is_sign(node))
}

fn span(cell: &NodeRef<'_>, name: &str) -> usize {
    cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN)
}

//! Which bytes of a draft are markup, code and table cells.

use pulldown_cmark::{Event, Tag};

use super::structure::Structure;
use crate::text::{Span, markdown};

pub struct Layout {
    is_shown: Vec<bool>,
    /// The content of code spans and code blocks.
    code: Vec<Span>,
    cells: Vec<Span>,
    pub structure: Structure,
}

impl Layout {
    pub fn of(draft: &str) -> Self {
        let (is_shown, structure) = (vec![false; draft.len()], Structure::of(draft));
        let mut layout = Self { is_shown, code: Vec::new(), cells: Vec::new(), structure };
        for (event, range) in markdown::parse(draft) {
            match event {
                Event::Text(_) | Event::Html(_) | Event::InlineHtml(_) | Event::SoftBreak => {
                    layout.is_shown[range].fill(true);
                }
                Event::Code(_) => {
                    let code = Span::locate(draft[range].trim_matches('`'), draft);
                    layout.is_shown[code.start..code.end].fill(true);
                    layout.code.push(code);
                }
                Event::Start(Tag::CodeBlock(_)) => layout.code.push(range.into()),
                Event::Start(Tag::TableCell) => layout.cells.push(range.into()),
                _ => {}
            }
        }
        layout
    }

    pub fn is_markup(&self, offset: usize) -> bool {
        !self.is_shown[offset]
    }

    /// The code span or block that holds all of the span.
    pub fn code_around(&self, span: Span) -> Option<Span> {
        self.code.iter().copied().find(|code| code.start <= span.start && span.end <= code.end)
    }

    /// The cells that the span touches.
    pub fn cells_under(&self, span: Span) -> Vec<Span> {
        self.cells.iter().copied().filter(|cell| cell.start <= span.end && span.start <= cell.end).collect()
    }
}

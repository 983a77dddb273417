//! Joins a page's runs of text into lines, in the order that they are drawn. Distances are in font sizes.

use unpdf::parser::{TextSpan, bidi};

use crate::evidence::read::markup::{Markup, TextStyle};
use crate::evidence::read::piece::without_typesetting;

/// Runs whose baselines are further apart are on different lines.
const MAX_BASELINE_SHIFT: f32 = 0.6;
pub const MIN_WORD_GAP: f32 = 0.11;
const MIN_COLUMN_GAP: f32 = 2.0;
const MAX_SCRIPT_SIZE: f32 = 0.87;
const MIN_SCRIPT_SHIFT: f32 = 0.1;

pub struct PdfLine {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// It has gaps as wide as those between a table's cells.
    pub has_columns: bool,
}

pub fn lines(mut spans: Vec<TextSpan>) -> Vec<PdfLine> {
    // Bold type is sometimes made by printing twice.
    spans.dedup_by(|next, last| {
        next.text == last.text && (next.x - last.x).hypot(next.y - last.y) < last.font_size.min(last.width) / 10.0
    });
    spans.chunk_by_mut(share_line).filter_map(line).collect()
}

fn share_line(last: &TextSpan, next: &TextSpan) -> bool {
    let is_upright = !last.is_rotated() && !next.is_rotated();
    is_upright && (next.y - last.y).abs() < MAX_BASELINE_SHIFT * last.font_size.max(next.font_size)
}

fn line(spans: &mut [TextSpan]) -> Option<PdfLine> {
    spans.sort_by(|a, b| a.x.total_cmp(&b.x));
    let longest = spans.iter().max_by_key(|span| span.text.len())?;
    let (mut runs, mut has_columns) = (Vec::new(), false);
    let mut base = &spans[0];
    let mut right = base.x;
    for span in spans.iter() {
        let gap = (span.x - right) / span.font_size.max(base.font_size);
        has_columns |= gap > MIN_COLUMN_GAP;
        let style = if gap > MIN_COLUMN_GAP { None } else { script(span, base) };
        if style.is_none() {
            base = span;
        }
        let style = style.unwrap_or(if span.is_struck { TextStyle::Struck } else { TextStyle::Plain });
        runs.extend((gap > MIN_WORD_GAP).then_some((style, " ")));
        runs.push((style, span.text.as_str()));
        right = right.max(span.x + span.width);
    }
    let mut markup = Markup::default();
    markup.runs(&runs);
    let text = markup.finish();
    let text = if bidi::contains_rtl(&text) { bidi::reorder_bidi(&text) } else { text };
    // A soft hyphen that a page draws is printed, and may be a minus sign.
    let text = without_typesetting(&text.replace('\u{ad}', "-")).into_owned();
    let (left, baseline, size) = (spans[0].x, longest.y, longest.font_size);
    (!text.is_empty()).then_some(PdfLine { text, left, right, baseline, size, has_columns })
}

/// Whether the run is set smaller than the text before it, and above or below it.
fn script(span: &TextSpan, base: &TextSpan) -> Option<TextStyle> {
    let shift = (span.y - base.y) / base.font_size;
    // The raised A of the LaTeX logo.
    let is_logo = span.text == "A" && base.text.ends_with('L');
    let is_script = span.font_size < MAX_SCRIPT_SIZE * base.font_size && shift.abs() > MIN_SCRIPT_SHIFT && !is_logo;
    is_script.then_some(if shift > 0.0 { TextStyle::Superscript } else { TextStyle::Subscript })
}

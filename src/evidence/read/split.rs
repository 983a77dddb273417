//! Cuts a text into passages at its headings and paragraphs, and never inside a sentence.

use super::piece::{Piece, without_typesetting};
use super::units::{TextLayout, TextUnit, units};
use crate::draft::mask_secrets;
use crate::text::{Span, cut};

/// About a paragraph or a short function: enough to quote from, and small enough that a budget serves many claims.
const MAX_CHARS: usize = 900;
const MAX_LABEL_CHARS: usize = 600;

/// Masks and splits clean text.
pub fn pieces(content: &str, layout: TextLayout) -> Vec<Piece> {
    let content = if layout == TextLayout::Code { content.into() } else { without_typesetting(content) };
    split(&mask_secrets(&content), layout)
}

/// Every word of the text is in exactly one piece.
fn split(text: &str, layout: TextLayout) -> Vec<Piece> {
    let mut units = units(text, layout).peekable();
    let (mut pieces, mut held) = (Vec::new(), Vec::<TextUnit<'_>>::new());
    let (mut lines_before, mut counted_to) = (0, 0);
    loop {
        let mut chars: usize = held.iter().map(length).sum();
        while let Some(unit) = units.next_if(|_| chars <= MAX_CHARS) {
            if !(held.is_empty() && is_blank(&unit)) {
                chars += length(&unit);
                held.push(unit);
            }
        }
        let Some(first) = held.first() else { return pieces };
        let taken = units_to_take(&held);
        let (start, end) = (Span::locate(first.text, text).start, Span::locate(held[taken - 1].text, text).end);
        lines_before += text[counted_to..start].matches('\n').count();
        counted_to = start;
        // Of headings that follow one another, the innermost says the most.
        let heading = held[..taken].iter().rfind(|unit| unit.opens_section).unwrap_or(first).heading;
        pieces.push(Piece {
            lines_before,
            heading: cut(heading, MAX_LABEL_CHARS).into(),
            table_header: cut(first.table_header, MAX_LABEL_CHARS).into(),
            text: text[start..end].trim_end().into(),
        });
        held.drain(..taken + held[taken..].iter().take_while(|unit| is_blank(unit)).count());
    }
}

/// A piece ends at the next heading, or else with the last paragraph that fits, or else with the last unit that fits.
/// A unit that is too long by itself is taken whole.
fn units_to_take(units: &[TextUnit<'_>]) -> usize {
    let (mut chars, mut has_body, mut paragraph_end) = (0, false, None);
    for (index, unit) in units.iter().enumerate() {
        if unit.opens_section && has_body {
            return index;
        }
        if is_blank(unit) && chars > MAX_CHARS / 3 {
            paragraph_end = Some(index);
        }
        chars += length(unit);
        if chars > MAX_CHARS {
            return if has_body { paragraph_end.unwrap_or(index) } else { index + 1 };
        }
        has_body |= !unit.opens_section && !is_blank(unit);
    }
    units.len()
}

fn length(unit: &TextUnit<'_>) -> usize {
    unit.text.chars().count()
}

fn is_blank(unit: &TextUnit<'_>) -> bool {
    unit.text.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::read::units::MAX_SENTENCE_CHARS;

    #[test]
    fn pieces_keep_their_heading_and_line() {
        let text = "\nIntro.\n\n# Guide\n## Limits\nTen.\n```\n# comment\n```\n\nCosts\n-----\nNone.\n";
        let pieces = split(text, TextLayout::Prose);
        let found: Vec<_> = pieces.iter().map(|piece| (piece.lines_before, &*piece.heading)).collect();
        assert_eq!(found, [(1, ""), (3, "Limits"), (10, "Costs")]);
    }

    #[test]
    fn the_middle_of_a_block_of_code_knows_its_opening() {
        let code = format!("impl Kiln {{\n{}}}\n", "    fn fire(&self) {}\n".repeat(60));
        assert_eq!(split(&code, TextLayout::Code)[1].heading, "impl Kiln");
    }

    #[test]
    fn no_piece_starts_or_ends_inside_a_sentence() {
        let sentence =
            "The kiln of Dr. Ito takes a load of twelve kilograms when it is\ncold, and rather less\nlater. ";
        let long = format!("It holds {}\nand no more. ", "cups, plates, ".repeat(70));
        for (layout, text) in [
            (TextLayout::Prose, sentence.repeat(60)),
            (TextLayout::Prose, format!("# Loads\n{}", format!("{sentence}{long}").repeat(4))),
            (TextLayout::Plain, sentence.replace('\n', " ").repeat(60)),
            (TextLayout::Code, format!("/// {}", sentence.repeat(60).replace('\n', "\n/// "))),
        ] {
            let pieces = split(&text, layout);
            assert!(pieces.len() > 3);
            for piece in pieces {
                let words = piece.text.trim_start_matches("/// ").trim_start_matches("# Loads\n");
                assert!(words.starts_with("The kiln") || words.starts_with("It holds"), "{piece:?}");
                assert!(words.ends_with("later.") || words.ends_with("more."), "{piece:?}");
            }
        }
    }

    #[test]
    fn a_row_deep_in_a_table_has_its_header() {
        for (layout, start, header, row) in [
            (TextLayout::Prose, "Loads:\n| Kiln | Load |\n|---|--:|\n", "| Kiln | Load |", "| K1 | 12 |\n"),
            (TextLayout::Prose, "Kiln | Load\n--- | ---\n", "Kiln | Load", "K1 | 12\n"),
            (TextLayout::Delimited, "kiln,load\n", "kiln,load", "\"K1\nnew\",12\n"),
            (TextLayout::Delimited, "Loads, 2020;;\n\nkiln;load;note\n", "kiln;load;note", "K1;1,5;\n"),
        ] {
            let text = format!("{start}{}", row.repeat(300));
            let last = split(&text, layout).pop().unwrap();
            assert_eq!(last.table_header, header);
            assert!(last.text.starts_with(row.trim_end()), "{last:?}");
        }
        let after = format!("| Kiln |\n|-|\n{}\n{}", "| K1 |\n".repeat(200), "It is hot.\n\n".repeat(200));
        assert_eq!(split(&after, TextLayout::Prose).pop().unwrap().table_header, "");
    }

    #[test]
    fn nothing_is_lost_moved_or_oversized() {
        let atoms = [
            "word ",
            "\n",
            "\n\n",
            "# Title\n",
            "```\n",
            "。",
            "脑",
            "👩\u{200d}💻",
            ". ",
            "fn a() {\n",
            "  ",
            "---\n",
            "| a |\n|-|\n",
            "a,\"b\n",
            "// Note\n",
            "1. ",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for layout in [TextLayout::Prose, TextLayout::Code, TextLayout::Delimited, TextLayout::Plain].repeat(20) {
            let text: String = (0..30)
                .map(|_| atoms[random.usize(..atoms.len())].repeat(*random.choice(&[1, 1, 2, 400]).unwrap()))
                .collect();
            let pieces = split(&text, layout);
            let inked = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(pieces.iter().map(|piece| inked(&piece.text)).collect::<String>(), inked(&text));
            let mut end = 0;
            for piece in pieces {
                let start = end + text[end..].find(&piece.text).unwrap();
                end = start + piece.text.len();
                assert_eq!(text[..start].matches('\n').count(), piece.lines_before);
                assert!((1..=MAX_CHARS + MAX_SENTENCE_CHARS).contains(&piece.text.chars().count()));
            }
        }
    }
}

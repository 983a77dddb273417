//! Cuts a text into passages at its headings and paragraphs.

use crate::text;

/// About a paragraph or a short function: enough to quote from, and small enough that a budget serves many claims.
const MAX_CHARS: usize = 900;

/// What counts as a heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Markdown's headings. Each starts a new passage.
    Prose,
    /// The unindented line that opens a block, or a `[section]`.
    Code,
    /// Nothing does.
    Plain,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub lines_before: usize,
    pub heading: &'a str,
    /// A slice of the text.
    pub text: &'a str,
}

/// A line, or a part of one that is too long for a passage.
struct Row<'a> {
    start: usize,
    text: &'a str,
    chars: usize,
    lines_before: usize,
    /// The last heading, which may be this row.
    heading: &'a str,
    opens_section: bool,
}

impl Row<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// Every word of the text is in exactly one piece.
pub fn split(text: &str, layout: Layout) -> Vec<Piece<'_>> {
    let mut rows = rows(text, layout).peekable();
    let (mut pieces, mut held) = (Vec::new(), Vec::<Row<'_>>::new());
    loop {
        let mut chars: usize = held.iter().map(|row| row.chars).sum();
        while let Some(row) = rows.next_if(|_| chars <= MAX_CHARS) {
            if !(held.is_empty() && row.is_blank()) {
                chars += row.chars;
                held.push(row);
            }
        }
        let Some(first) = held.first() else { return pieces };
        let taken = rows_to_take(&held);
        let end = held[taken - 1].start + held[taken - 1].text.len();
        // Of headings that follow one another, the innermost says the most.
        let heading = held[..taken].iter().rfind(|row| row.opens_section).unwrap_or(first).heading;
        pieces.push(Piece { lines_before: first.lines_before, heading, text: text[first.start..end].trim_end() });
        held.drain(..taken + held[taken..].iter().take_while(|row| row.is_blank()).count());
    }
}

/// Up to the next heading; failing that the last paragraph that fits; failing that the last row that does.
fn rows_to_take(rows: &[Row<'_>]) -> usize {
    let (mut chars, mut has_body, mut paragraph_end) = (0, false, None);
    for (index, row) in rows.iter().enumerate() {
        if row.opens_section && has_body {
            return index;
        }
        if row.is_blank() && chars > MAX_CHARS / 3 {
            paragraph_end = Some(index);
        }
        chars += row.chars;
        if chars > MAX_CHARS {
            return paragraph_end.unwrap_or(index).max(1);
        }
        has_body |= !row.opens_section && !row.is_blank();
    }
    rows.len()
}

fn rows(text: &str, layout: Layout) -> impl Iterator<Item = Row<'_>> {
    let (mut offset, mut heading, mut in_fence) = (0, "", false);
    text.split_inclusive('\n').enumerate().flat_map(move |(lines_before, line)| {
        let mut start = offset;
        offset += line.len();
        in_fence ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        let found = match layout {
            Layout::Prose if !in_fence => prose_heading(line, &text[offset..]),
            Layout::Code => code_heading(line),
            _ => None,
        };
        heading = found.unwrap_or(heading);
        let (heading, opens_section) = (heading, found.is_some() && layout == Layout::Prose);
        parts(line).map(move |text| {
            start += text.len();
            Row { start: start - text.len(), text, chars: text.chars().count(), lines_before, heading, opens_section }
        })
    })
}

fn prose_heading<'a>(line: &'a str, after: &str) -> Option<&'a str> {
    let title = line.trim_start_matches('#');
    if title.len() < line.len() && title.starts_with(' ') {
        return Some(title.trim());
    }
    let rule = after.lines().next()?.trim_end();
    let is_underlined = rule.len() >= 3 && ['=', '-'].iter().any(|mark| rule.chars().all(|c| c == *mark));
    (is_underlined && line.starts_with(char::is_alphanumeric)).then(|| line.trim())
}

/// The end of a block is the end of its heading.
fn code_heading(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let opens = line.ends_with(['{', ':', '(']) || (line.starts_with('[') && line.ends_with(']'));
    match line.chars().next()? {
        first if opens && (first.is_alphabetic() || first == '[') => Some(line.trim_end_matches(['{', ':', '(', ' '])),
        _ if line.starts_with('}') => Some(""),
        _ => None,
    }
}

/// Cuts a long line after a sentence, or else after a word.
fn parts(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // Short of the maximum, so that a heading still fits in front.
        let head = if line.len() <= MAX_CHARS * 3 / 4 { line } else { text::head(line, MAX_CHARS * 3 / 4) };
        let after = |mark: &&str| head.rfind(mark).map(|at| at + mark.len()).filter(|end| *end > head.len() / 3);
        let is_whole = head.len() == line.len();
        let end = if is_whole { None } else { [". ", "。", " "].iter().find_map(after) };
        let part;
        (part, line) = line.split_at(end.unwrap_or(head.len()));
        (!part.is_empty()).then_some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_their_heading_and_line() {
        let text = "\nIntro.\n\n# Guide\n## Limits\nTen.\n```\n# comment\n```\n\nCosts\n-----\nNone.\n";
        let found: Vec<_> =
            split(text, Layout::Prose).iter().map(|piece| (piece.lines_before, piece.heading)).collect();
        assert_eq!(found, [(1, ""), (3, "Limits"), (10, "Costs")]);
    }

    #[test]
    fn the_middle_of_a_block_of_code_knows_its_opening() {
        let code = format!("impl Kiln {{\n{}}}\n", "    fn fire(&self) {}\n".repeat(60));
        assert_eq!(split(&code, Layout::Code)[1].heading, "impl Kiln");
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
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for layout in [Layout::Prose, Layout::Code].repeat(40) {
            let text: String = (0..30)
                .map(|_| atoms[random.usize(..atoms.len())].repeat(*random.choice(&[1, 1, 2, 400]).unwrap()))
                .collect();
            let pieces = split(&text, layout);
            let inked = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(pieces.iter().map(|piece| inked(piece.text)).collect::<String>(), inked(&text));
            for piece in pieces {
                let start = piece.text.as_ptr() as usize - text.as_ptr() as usize;
                assert_eq!(text[..start].matches('\n').count(), piece.lines_before);
                assert!((1..=MAX_CHARS).contains(&piece.text.chars().count()));
            }
        }
    }
}

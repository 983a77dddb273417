//! The part of a passage that bears on one claim.

use std::cmp::Reverse;

use crate::claims::Passage;
use crate::evidence::read::{TextLayout, sentence_units};
use crate::text::terms;

/// The line or sentence that shares most with the claim, and as many of its neighbours as fit.
pub fn excerpt(passage: &Passage, claim: &str, max_chars: usize) -> Passage {
    let layout = TextLayout::of(&passage.source);
    let (units, headers): (Vec<&str>, Vec<&str>) =
        sentence_units(&passage.text, layout).map(|unit| (unit.text, unit.table_header)).unzip();
    let query = terms(claim);
    let shared = |unit: &str| terms(unit).iter().filter(|term| query.contains(term)).count();
    let best = (0..units.len()).max_by_key(|number| (shared(units[*number]), Reverse(*number)));
    let Some(best) = best.filter(|best| shared(units[*best]) > 0) else { return passage.clone() };

    let fits = |start: usize, end: usize| units[start..end].iter().flat_map(|unit| unit.chars()).count() <= max_chars;
    let (mut start, mut end) = (best, best + 1);
    for _ in &units {
        end += usize::from(end < units.len() && fits(start, end + 1));
        start -= usize::from(start > 0 && fits(start - 1, end));
    }
    start += units[start..best].iter().take_while(|unit| unit.trim().is_empty()).count();
    let lines_before = units[..start].iter().map(|unit| unit.matches('\n').count()).sum::<usize>();
    let is_in_first_table = layout == TextLayout::Delimited || units[..=start].iter().all(|unit| unit.contains('|'));
    let table_header = if is_in_first_table { &passage.table_header } else { headers[start] }.to_string();
    let text = units[start..end].concat().trim_end().to_string();
    Passage { text, table_header, line: passage.line.map(|first| first + lines_before), ..passage.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Origin;

    #[test]
    fn an_excerpt_keeps_whole_sentences_and_their_line() {
        let text = "Clay is dug in spring.\n\nIt dries. Kilns take 12 kg.\nGlaze comes last.\nPots are sold in town.";
        let passage = Passage { line: Some(10), ..Passage::new("a.md", text, Origin::Given) };
        for (claim, max_chars, line, expected) in [
            ("A kiln takes 20 kg", 50, 12, "It dries. Kilns take 12 kg.\nGlaze comes last."),
            ("A kiln takes 20 kg", 1, 12, "Kilns take 12 kg."),
            ("Only its heading matched", 50, 10, text),
        ] {
            let found = excerpt(&passage, claim, max_chars);
            assert_eq!((found.line, &*found.text), (Some(line), expected));
        }
    }

    #[test]
    fn an_excerpt_keeps_a_wrapped_sentence_whole_and_a_row_with_its_header() {
        let text = "It is never safe to\nopen a hot kiln.\n\n| Model | Load |\n|-|-|\n| Otter | 3 |\n| Heron | 9 |";
        let passage = Passage::new("a.md", text, Origin::Given);
        assert_eq!(excerpt(&passage, "Open a hot kiln", 1).text, "It is never safe to\nopen a hot kiln.");
        let row = excerpt(&passage, "Heron", 1);
        assert_eq!((&*row.table_header, &*row.text), ("| Model | Load |", "| Heron | 9 |"));
    }
}

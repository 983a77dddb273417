//! Rewrites a page's instructions, without moving a glyph, where the library would misjudge the gaps between words.

use unpdf::parser::backend::{ContentOp, PdfValue};

use super::lines::MIN_WORD_GAP;

/// More glyphs than this with a gap after each are one spaced-out word.
const MAX_SEPARATE_GLYPHS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct PdfFont {
    /// Of a bitmap font: how many times larger it is than it says.
    pub scale: Option<f32>,
    /// In thousandths of the size, if the font has the one-byte space that word spacing applies to.
    pub space_width: Option<f32>,
}

#[derive(Clone, Copy, Default)]
struct TextState {
    font: PdfFont,
    size: f32,
    character_spacing: f32,
    word_spacing: f32,
}

impl TextState {
    /// In the unit of `TJ`, where a positive number moves back.
    fn thousandths(&self, distance: f32) -> f32 {
        1000.0 * distance / self.size
    }
}

pub fn normalize(operations: Vec<ContentOp>, font_named: impl Fn(&[u8]) -> PdfFont) -> Vec<ContentOp> {
    let (mut state, mut saved) = (TextState::default(), Vec::new());
    let mut rewritten = Vec::with_capacity(operations.len());
    for mut operation in operations {
        match (operation.operator.as_str(), &mut operation.operands[..]) {
            ("q", _) => saved.push(state),
            ("Q", _) => state = saved.pop().unwrap_or(state),
            ("Tc", [spacing]) => state.character_spacing = number(spacing),
            ("Tw", [spacing]) => state.word_spacing = number(spacing),
            ("\"", [word, character, _]) => {
                (state.word_spacing, state.character_spacing) = (number(word), number(character));
            }
            ("Tf", [PdfValue::Name(font), size]) => {
                state.font = font_named(font);
                state.size = number(size) * state.font.scale.unwrap_or(1.0);
                *size = PdfValue::Real(state.size);
            }
            ("TJ", [PdfValue::Array(items)]) => {
                for shift in items.iter_mut().filter(|item| !matches!(item, PdfValue::Str(_))) {
                    *shift = PdfValue::Real(number(shift) / state.font.scale.unwrap_or(1.0));
                }
            }
            _ => {}
        }
        match rewrite(&operation, state) {
            Some(replacement) => rewritten.extend(replacement),
            None => rewritten.push(operation),
        }
    }
    rewritten
}

/// `None` if the operation is good as it is.
fn rewrite(operation: &ContentOp, state: TextState) -> Option<Vec<ContentOp>> {
    let (starts_line, items) = match (operation.operator.as_str(), &operation.operands[..]) {
        ("TJ", [PdfValue::Array(items)]) => (false, &items[..]),
        ("Tj", items) => (false, items),
        ("'", items) => (true, items),
        _ => return None,
    };
    let runs = with_visible_gaps(items, state).or_else(|| Some(vec![without_false_spaces(items, state)?]))?;
    let new_line = starts_line.then(|| ContentOp::new("T*", Vec::new()));
    let show = |run| ContentOp::new("TJ", vec![PdfValue::Array(run)]);
    Some(new_line.into_iter().chain(runs.into_iter().map(show)).collect())
}

/// groff draws the letters on both sides of a gap as one string, and makes the gap with character spacing.
/// The library takes that for a spaced-out word, and counts the last gap as part of the run.
fn with_visible_gaps(items: &[PdfValue], state: TextState) -> Option<Vec<Vec<PdfValue>>> {
    let gap = state.thousandths(state.character_spacing);
    if !gap.is_finite() || gap <= 1000.0 * MIN_WORD_GAP || is_spaced_out(items, gap) {
        return None;
    }
    let (empty, back, forward) = (PdfValue::Str(Vec::new()), PdfValue::Real(gap), PdfValue::Real(-gap));
    // Two empty strings that touch show the library that letters are set close here.
    let touching = [empty.clone(), back.clone(), empty, forward.clone()];
    Some(vec![[&touching[..], items, &[back]].concat(), vec![forward]])
}

/// groff also kerns inside a word with a space that word spacing shrinks to nothing.
fn without_false_spaces(items: &[PdfValue], state: TextState) -> Option<Vec<PdfValue>> {
    let advance = state.font.space_width? + state.thousandths(state.word_spacing + state.character_spacing);
    if state.word_spacing >= 0.0 || !advance.is_finite() || advance > 1000.0 * MIN_WORD_GAP / 2.0 {
        return None;
    }
    let mut run = Vec::new();
    for item in items {
        let PdfValue::Str(codes) = item else {
            run.push(item.clone());
            continue;
        };
        for (index, word) in codes.split(|code| *code == b' ').enumerate() {
            run.extend((index > 0).then_some(PdfValue::Real(-advance)));
            run.push(PdfValue::Str(word.into()));
        }
    }
    Some(run)
}

fn is_spaced_out(items: &[PdfValue], gap: f32) -> bool {
    let closes_gap = |item: &PdfValue| gap - number(item) <= 1000.0 * MIN_WORD_GAP;
    let glyphs = |item: &PdfValue| if let PdfValue::Str(codes) = item { codes.len() } else { 0 };
    items.split(closes_gap).any(|run| run.iter().map(glyphs).sum::<usize>() > MAX_SEPARATE_GLYPHS)
}

fn number(value: &PdfValue) -> f32 {
    match value {
        PdfValue::Integer(number) => *number as f32,
        PdfValue::Real(number) => *number,
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(value: &PdfValue) -> Vec<u8> {
        match value {
            PdfValue::Str(codes) => codes.iter().copied().filter(|code| *code != b' ').collect(),
            PdfValue::Array(items) => items.iter().flat_map(codes).collect(),
            _ => Vec::new(),
        }
    }

    #[test]
    fn any_instructions_keep_their_letters() {
        let letters = |all: &[ContentOp]| Vec::from_iter(all.iter().flat_map(|it| &it.operands).flat_map(codes));
        let mut random = fastrand::Rng::with_seed(19);
        for _ in 0..500 {
            let mut operations = Vec::new();
            for _ in 0..20 {
                let number = PdfValue::Real(random.choice([0.0, -3.0, 4.0, 10.0, f32::NAN, f32::MAX]).unwrap());
                let text = PdfValue::Str(random.choice(["", " ", "ab", "a b", "kilns"]).unwrap().into());
                let operator = random.choice(["q", "Q", "Tc", "Tw", "Tf", "Tj", "TJ", "'"]).unwrap();
                let operands = match operator {
                    "Tf" => vec![PdfValue::Name(Vec::new()), number],
                    "TJ" => vec![PdfValue::Array(vec![text.clone(), number, text])],
                    _ => vec![random.choice([number, text]).unwrap()],
                };
                operations.push(ContentOp::new(operator, operands));
            }
            let font = PdfFont { scale: random.bool().then_some(80.0), space_width: Some(250.0) };
            assert_eq!(letters(&normalize(operations.clone(), |_| font)), letters(&operations));
        }
    }
}

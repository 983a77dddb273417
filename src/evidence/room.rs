//! Fits texts into the room that a prompt has. Sizes are counted in bytes, which are never fewer than characters.

use crate::claims::Passage;
use crate::text::count;

/// What the fence and the citation around a passage add to a prompt.
pub const FRAME_CHARS: usize = 70;

/// How much of a prompt the passages take.
pub fn cost(passages: &[Passage]) -> usize {
    passages.iter().map(|it| FRAME_CHARS + it.source.len() + it.heading.len() + it.text.len()).sum()
}

/// Each passage in turn for which there is still room.
pub fn fitting(passages: impl Iterator<Item = Passage>, mut room: usize) -> impl Iterator<Item = Passage> {
    passages.filter(move |it| room.checked_sub(cost(std::slice::from_ref(it))).inspect(|left| room = *left).is_some())
}

/// Divides the room evenly, and gives what the small items do not need to the large ones.
pub fn shares(sizes: &[usize], mut room: usize) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..sizes.len()).collect();
    smallest_first.sort_by_key(|index| sizes[*index]);
    let mut shares = vec![0; sizes.len()];
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = sizes[index].min(room / (sizes.len() - served));
        room -= shares[index];
    }
    shares
}

/// The start of the text that fits. It ends with a whole line unless that would waste half of the room.
pub fn first_lines(text: &str, max_chars: usize) -> &str {
    if text.len() <= max_chars {
        return text;
    }
    let start = &text[..text.floor_char_boundary(max_chars)];
    start.rfind('\n').filter(|end| *end >= max_chars / 2).map_or(start, |end| &start[..end])
}

/// The start and the end of the text, with a note on what is left out between them.
pub fn within(text: &str, max_chars: usize) -> String {
    if text.len() <= max_chars {
        return text.into();
    }
    let start = first_lines(text, max_chars / 2);
    let end = &text[text.ceil_char_boundary(text.len() - max_chars / 2)..];
    let end = end.split_once('\n').filter(|(_, rest)| rest.len() >= max_chars / 4).map_or(end, |(_, rest)| rest);
    let left_out = text[start.len()..text.len() - end.len()].trim().lines().count();
    format!("{start}\n[… {} cut here …]\n{end}", count(left_out, "line"))
}

//! Turns one correction into an edit of the draft, if that is safe.

use pulldown_cmark::Event;

use super::alignment::{difference, with_repeated_context};
use super::layout::Layout;
use super::structure::Structure;
use crate::claims::fidelity::is_abridged;
use crate::draft::Draft;
use crate::text::{self, Span, markdown, words};

const FULL_STOPS: [char; 3] = ['.', '。', '।'];
const OTHER_CLOSING_MARKS: [char; 4] = ['!', '?', '！', '？'];
const MARKS: [char; 5] = ['*', '_', '`', '[', ']'];
/// How a remark about the claim starts, where a reviewer gives one in place of the words to paste.
const REMARKS: &str = "Remove this sentence|Remove this claim|Remove this statement|Remove the sentence|\
    Remove the claim|Delete this sentence|Delete this claim|Delete this statement|Delete the sentence|\
    Delete the claim|Should be|Should read|Should say|It should say|It should read|Correction:|Corrected:|\
    Replace with|Change to|This is incorrect|This is false|This claim|This statement|The draft|[DELETE]|[REMOVE]";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub removed: Span,
    pub inserted: String,
}

impl Edit {
    /// An empty correction deletes the claim.
    pub fn new(draft: &Draft, layout: &Layout, claim: Span, correction: &str) -> Option<Self> {
        let (text, sentence) = (draft.text(), draft.around(claim));
        let old = claim.of(text);
        if old.is_empty() || is_abridged(correction, old) || is_remark(correction, sentence.of(text)) {
            return None;
        }
        let edit = match layout.code_around(claim) {
            code if correction.is_empty() => deletion(text, claim, sentence).filter(|_| code.is_none())?,
            Some(code) => in_code(text, layout, claim, code, correction)?,
            None => in_prose(text, layout, claim, sentence, correction)?,
        };
        let is_safe = fits_its_table(text, layout, claim, &edit) && edit.keeps_structure(text, layout);
        (edit.removed.of(text) != edit.inserted && is_safe).then_some(edit)
    }

    fn keeps_structure(&self, draft: &str, layout: &Layout) -> bool {
        let after = Structure::of(&self.applied_to(draft, (0..draft.len()).into()));
        let inserted = Span { start: self.removed.start, end: self.removed.start + self.inserted.len() };
        layout.structure.is_kept_in(&after, self.removed, inserted)
    }

    /// Whether this edit starts right where the other one has deleted a sentence.
    pub fn follows_deletion(&self, other: &Self) -> bool {
        other.inserted.is_empty() && self.removed.start == other.removed.end
    }

    fn applied_to(&self, draft: &str, stretch: Span) -> String {
        [&draft[stretch.start..self.removed.start], &self.inserted, &draft[self.removed.end..stretch.end]].concat()
    }
}

fn is_remark(correction: &str, sentence: &str) -> bool {
    REMARKS.split('|').any(|remark| correction.starts_with(remark) && !sentence.contains(remark))
}

/// Only a whole sentence can be deleted. Its full stop and the next space go with it, or its line if it fills one.
fn deletion(draft: &str, claim: Span, sentence: Span) -> Option<Edit> {
    if words(claim.of(draft)).len() != words(sentence.of(draft)).len() {
        return None;
    }
    let line_start = sentence.whole_lines(draft).start;
    let (before, after) = (&draft[line_start..sentence.start], &draft[sentence.end..]);
    let fills_its_line = !before.contains(char::is_alphabetic) && (after.is_empty() || after.starts_with('\n'));
    let start = if fills_its_line { line_start } else { sentence.start };
    let end = sentence.end + usize::from(after.starts_with(if fills_its_line { '\n' } else { ' ' }));
    let leaves_marks_paired = stray_marks(sentence.of(draft)) == 0;
    leaves_marks_paired.then(|| Edit { removed: Span { start, end }, inserted: String::new() })
}

fn in_code(draft: &str, layout: &Layout, claim: Span, code: Span, correction: &str) -> Option<Edit> {
    let correction = inside_fence(correction).unwrap_or(correction);
    if correction.contains("```") || loses_indentation(draft, claim, correction) {
        return None;
    }
    let is_wrapped = correction.len() > 2 && correction.starts_with('`') && correction.ends_with('`');
    let correction =
        if is_wrapped && !claim.of(draft).starts_with('`') { &correction[1..correction.len() - 1] } else { correction };
    let is_inline = !code.of(draft).contains('\n');
    if is_inline && correction.contains(['`', '\n']) {
        return None;
    }
    let replaced = replaced_words(draft, layout, claim, code, correction)?;
    let (removed, inserted) = difference(draft, layout, replaced, correction);
    Some(Edit { removed, inserted: inserted.into() })
}

/// The code of a correction that is one fenced block.
fn inside_fence(correction: &str) -> Option<&str> {
    let (_language, code) = correction.strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?;
    Some(code.trim()).filter(|code| !code.is_empty())
}

/// Whether one indented line becomes several, of which some would fall out of its block.
fn loses_indentation(draft: &str, claim: Span, correction: &str) -> bool {
    let line = claim.whole_lines(draft).of(draft);
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let mut later_lines = correction.lines().skip(1);
    !claim.of(draft).contains('\n') && later_lines.any(|later| !later.is_empty() && !later.starts_with(indent))
}

fn in_prose(draft: &str, layout: &Layout, claim: Span, sentence: Span, correction: &str) -> Option<Edit> {
    let has_full_stop = correction.ends_with(FULL_STOPS);
    let (claim, correction) = without_closing_marks(draft, claim, sentence, correction);
    let replaced = replaced_words(draft, layout, claim, sentence, correction)?;
    if is_another_sentence(draft, replaced, sentence, correction, has_full_stop) {
        return None;
    }
    let (removed, inserted) = difference(draft, layout, replaced, correction);

    // Markup inside the removed words may have its other half outside them, and then has to stay.
    let markup = removed.of(draft).char_indices().filter(|(at, _)| layout.is_markup(removed.start + at));
    let markup: String = markup.map(|(_, c)| c).collect();
    let insertions = [inserted.into(), format!("{inserted}{markup}"), format!("{markup}{inserted}")];
    let mut candidates = Vec::from(insertions.map(|inserted| Edit { removed, inserted }));
    // A mark closes nothing after a space, which is where it ends up once the last word inside it is deleted.
    if inserted.is_empty() && removed.start > claim.start && draft[..removed.start].ends_with(' ') {
        candidates.push(Edit { removed: Span { start: removed.start - 1, ..removed }, inserted: format!("{markup} ") });
    }
    candidates
        .into_iter()
        .find(|edit| reads_as_corrected(sentence.of(draft), &edit.applied_to(draft, sentence), correction))
}

/// The draft keeps the mark that closes its sentence, or goes on without one.
fn without_closing_marks<'a>(draft: &str, claim: Span, sentence: Span, correction: &'a str) -> (Span, &'a str) {
    let claim = Span::locate(claim.of(draft).trim_end_matches(FULL_STOPS), draft);
    let correction = correction.strip_suffix(FULL_STOPS).unwrap_or(correction);
    let marks_start = sentence.start + sentence.of(draft).trim_end_matches(OTHER_CLOSING_MARKS).len();
    if (claim.start + 1..=claim.end).contains(&marks_start) && marks_start < sentence.end {
        return (Span { end: marks_start, ..claim }, correction.trim_end_matches(OTHER_CLOSING_MARKS));
    }
    (claim, correction)
}

/// The words that the correction stands for: the claim, and any words beside it that the correction only repeats.
fn replaced_words(draft: &str, layout: &Layout, claim: Span, context: Span, correction: &str) -> Option<Span> {
    let (widened, repeated_words) = with_repeated_context(draft, context, claim, correction);
    let (removed, _) = difference(draft, layout, widened, correction);
    if claim.start <= removed.start && removed.end <= claim.end {
        return Some(widened);
    }
    // One word in common is chance. More mean that the correction rewrites words outside its claim.
    (repeated_words <= 1).then_some(claim)
}

/// Whether the correction cannot take the place of these words: a sentence for a few words, or a few for a sentence.
fn is_another_sentence(draft: &str, replaced: Span, sentence: Span, correction: &str, has_full_stop: bool) -> bool {
    let (old, new) = (words(replaced.of(draft)), words(correction));
    let (Some(old_first), Some(new_first)) = (old.first(), new.first()) else { return false };
    let has_same_start = old_first.lowercase == new_first.lowercase;
    let before = words(&draft[sentence.start..replaced.start]);
    let starts_like_a_sentence =
        new_first.capitalised && (!old_first.capitalised || text::is_stop_word(&new_first.lowercase));
    // A sentence that stands alone names its subject again, or starts with a pronoun or an article.
    let restates_subject =
        text::is_stop_word(&new_first.lowercase) || before.iter().any(|word| word.lowercase == new_first.lowercase);
    let is_as_long_as_a_sentence = new.len() > old.len() + 2 || (new.len() > 2 && has_full_stop);
    let is_sentence = new_first.capitalised
        && ((restates_subject && new.len() > 2) || (starts_like_a_sentence && is_as_long_as_a_sentence));
    let is_sentence_for_words = is_sentence && !before.is_empty();
    let is_words_for_sentence = old.len() >= 5 && new.len() * 3 <= old.len();
    !has_same_start && (is_sentence_for_words || is_words_for_sentence)
}

/// Whether the edited sentence shows the correction, with no mark left unpaired.
fn reads_as_corrected(before: &str, after: &str, correction: &str) -> bool {
    let as_read = |markdown: &str| text::plain(markdown).replace(MARKS, "").replace("| ", "");
    as_read(after).contains(&as_read(correction)) && stray_marks(after) <= stray_marks(before) + stray_marks(correction)
}

/// The marks that a reader would see, outside code.
fn stray_marks(markdown: &str) -> usize {
    let count = |event| if let Event::Text(text) = event { text.matches(MARKS).count() } else { 0 };
    markdown::parse_fragment(markdown).map(|(event, _)| count(event)).sum()
}

/// A row keeps its cells, and a cell that holds a value gets no prose.
fn fits_its_table(draft: &str, layout: &Layout, claim: Span, edit: &Edit) -> bool {
    if layout.cells_under(claim).is_empty() {
        return true;
    }
    let (removed, inserted) = (edit.removed.of(draft), &edit.inserted);
    let cell_words: usize = layout.cells_under(edit.removed).iter().map(|cell| words(cell.of(draft)).len()).sum();
    let added_words = words(inserted).len().saturating_sub(words(removed).len());
    removed.matches('|').count() == inserted.matches('|').count()
        && !inserted.contains('\n')
        && added_words <= cell_words
}

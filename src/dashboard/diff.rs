//! The corrected draft as a word-level diff.

use std::time::Duration;

use serde::Serialize;
use similar::{DiffTag, TextDiff};
use unicode_segmentation::UnicodeSegmentation;

/// How many words and spaces are kept on each side of a long unchanged stretch.
const CONTEXT: usize = 60;

/// Unchanged text, then the change that follows it.
#[derive(Debug, Default, Serialize)]
pub struct Hunk {
    same: String,
    /// Where part of a long stretch is left out, the rest of it.
    resumed: Option<String>,
    removed: String,
    added: String,
}

pub fn hunks(draft: &str, corrected: &str) -> Vec<Hunk> {
    // The corrected draft has the user's own line ends, and the reviewed draft does not.
    let corrected = corrected.replace("\r\n", "\n");
    let [old, new] = [draft, corrected.as_str()].map(|text| text.split_word_bounds().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let mut hunks = vec![Hunk::default()];
    for (index, operation) in diff.ops().iter().enumerate() {
        let (tag, removed, added) = operation.as_tag_tuple();
        let (removed, added) = (&old[removed], &new[added]);
        // A rewritten phrase reads better as one change than as one for each word.
        let joins_changes = removed == [" "] && index > 0 && index + 1 < diff.ops().len();
        match hunks.last_mut() {
            Some(hunk) if tag != DiffTag::Equal || joins_changes => {
                hunk.removed += &removed.concat();
                hunk.added += &added.concat();
            }
            _ if removed.len() > 4 * CONTEXT => hunks.push(Hunk {
                same: removed[..CONTEXT].concat(),
                resumed: Some(removed[removed.len() - CONTEXT..].concat()),
                ..Hunk::default()
            }),
            _ => hunks.push(Hunk { same: removed.concat(), ..Hunk::default() }),
        }
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(draft: &str, corrected: &str) -> String {
        let hunk = |hunk: Hunk| format!("{}[{}>{}]", hunk.same, hunk.removed, hunk.added);
        hunks(draft, corrected).into_iter().map(hunk).collect::<String>().replace("[>]", "")
    }

    #[test]
    fn changes_are_whole_words_and_phrases() {
        assert_eq!(
            outline("By Isaac Asimov, 1964.", "By Frank Herbert, 1965."),
            "By [Isaac Asimov>Frank Herbert], [1964>1965]."
        );
        assert_eq!(outline("首都是上海。", "首都是北京。"), "首都是[上海>北京]。");
    }

    #[test]
    fn a_long_unchanged_stretch_is_shortened() {
        let middle = " word".repeat(500);
        let hunks = hunks(&format!("a{middle} b"), &format!("c{middle} d"));
        assert!(hunks[1].same.len() < 200 && hunks[1].resumed.is_some());
        assert_eq!(hunks[1].added, "d");
    }
}

//! Puts the corrections of the disputed claims into the draft.
//!
//! A correction appears whole, and every byte outside its claim stays as it was. Where that cannot be done, the text is
//! left alone and the claim is listed as uncorrected.

mod alignment;
mod edit;
mod layout;
mod structure;

use self::edit::Edit;
use self::layout::Layout;
use super::{Claim, Verdict};
use crate::draft::Draft;

#[derive(Debug, Default, PartialEq)]
pub struct Corrections {
    /// `None` where no correction could be put in.
    pub draft: Option<String>,
    /// The ids of the DISPUTED claims that are left as they were.
    pub uncorrected: Vec<usize>,
}

pub fn apply_corrections(draft: &Draft, claims: &[Claim]) -> Corrections {
    let disputed: Vec<&Claim> = claims.iter().filter(|claim| claim.verdict == Verdict::Disputed).collect();
    if disputed.is_empty() {
        return Corrections::default();
    }
    let layout = Layout::of(draft.text());
    let (mut edits, mut uncorrected) = (Vec::new(), Vec::new());
    for claim in disputed {
        match claim.correction.as_deref().and_then(|correction| Edit::new(draft, &layout, claim.span, correction)) {
            Some(edit) => edits.push((edit, claim.id)),
            None => uncorrected.push(claim.id),
        }
    }
    edits.sort();
    let (mut corrected, mut copied) = (String::new(), 0);
    let mut previous: Option<&Edit> = None;
    for (edit, id) in &edits {
        match previous {
            Some(previous) if previous == edit => {}
            Some(previous) if edit.removed.start <= previous.removed.end && !edit.follows_deletion(previous) => {
                uncorrected.push(*id);
            }
            _ => {
                corrected.push_str(&draft.text()[copied..edit.removed.start]);
                corrected.push_str(&edit.inserted);
                copied = edit.removed.end;
                previous = Some(edit);
            }
        }
    }
    corrected.push_str(&draft.text()[copied..]);
    uncorrected.sort_unstable();
    Corrections { draft: previous.map(|_| corrected.replace('\n', draft.line_end())), uncorrected }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn correct(draft: &str, corrections: &[(&str, &str)]) -> Corrections {
        let claim = |(id, (quote, correction)): (usize, &(&str, &str))| {
            let start = draft.find(quote).unwrap();
            let (span, correction) = ((start..start + quote.len()).into(), Some(correction.to_string()));
            Claim { id, span, correction, verdict: Verdict::Disputed, ..Claim::default() }
        };
        apply_corrections(&Draft::new(draft).unwrap(), &(1..).zip(corrections).map(claim).collect::<Vec<_>>())
    }

    #[track_caller]
    fn check(draft: &str, quote: &str, correction: &str, expected: &str) {
        let corrected = Corrections { draft: Some(expected.into()), uncorrected: Vec::new() };
        assert_eq!(correct(draft, &[(quote, correction)]), corrected);
    }

    #[test]
    fn the_drafts_markdown_and_punctuation_survive() {
        let (draft, expected) = ("**Dune** came out in **1966**, in May.", "**Dune** came out in **1965**, in May.");
        check(draft, "Dune** came out in **1966", "Dune came out in 1965.", expected);
        check(draft, "1966", "Dune came out in 1965, in May.", expected);
        check("**Go fast** is on.", "fast** is on", "slow was off", "**Go slow was off**.");
    }

    #[test]
    fn words_can_be_added_and_removed() {
        check("It is safe.", "is safe", "is not safe", "It is not safe.");
        check("It is not safe.", "is not safe", "is safe", "It is safe.");
    }

    #[test]
    fn the_words_after_a_claim_stay() {
        for after in [". Django is an alternative.", ".\n\n## Django\n\nMore.", ", Django is an alternative."] {
            let [draft, expected] = ["Flask", "Django"].map(|name| format!("The project uses {name}{after}"));
            check(&draft, "The project uses Flask", "The project uses Django", &expected);
        }
    }

    #[test]
    fn code_is_not_markdown() {
        check("```py\ny = x ^ 2\n```", "x ^ 2", "x ** 2", "```py\ny = x ** 2\n```");
        check("Square it with `x * 2`.", "x * 2", "`x ** 2`", "Square it with `x ** 2`.");
        check("Square it with `x ^ 2`.", "with `x ^ 2`", "with `x ** 2`", "Square it with `x ** 2`.");
        check("```\ndef f(*kwargs): pass\n```", "*kwargs", "**kwargs", "```\ndef f(**kwargs): pass\n```");
        check("```\ndef f(*kwargs): pass\n```", "kwargs", "**kwargs", "```\ndef f(**kwargs): pass\n```");
        check("Pass `**kwargs` on.", "Pass `**kwargs` on", "Pass `kwargs` on", "Pass `kwargs` on.");
        check("```\nf(g(x))\n```", "g(x)", "h(x)", "```\nf(h(x))\n```");
    }

    #[test]
    fn a_correction_of_code_brings_no_fence_and_keeps_the_indentation() {
        let draft = "```py\nif x:\n    z = a * b\n```";
        check(draft, "z = a * b", "```py\nz = a @ b\n```", "```py\nif x:\n    z = a @ b\n```");
        check(draft, "z = a * b", "z = a @ b\n    w = z.T", "```py\nif x:\n    z = a @ b\n    w = z.T\n```");
        for correction in ["z = a @ b\nw = z.T", "```z = a @ b```"] {
            assert_eq!(correct(draft, &[("z = a * b", correction)]).uncorrected, [1], "{correction}");
        }
    }

    #[test]
    fn a_whole_sentence_or_list_item_can_be_deleted() {
        check("It is old. It has a moat. It is big.", "It has a moat", "", "It is old. It is big.");
        check("- It is old.\n- It has a moat.\n- It is big.", "It has a moat", "", "- It is old.\n- It is big.");
    }

    #[test]
    fn a_correction_that_would_garble_the_draft_is_left_out_and_listed() {
        let (sentence, table) =
            ("Dune came out in 1975 and won a prize.", "| Name | Year |\n|---|---|\n| Rust | 2005 |");
        for (draft, quote, correction) in [
            (sentence, sentence, "Dune came out in 1965..."),
            (sentence, sentence, "1965"),
            (sentence, "1975", "The novel was first published in 1965."),
            (sentence, sentence, "Remove this sentence from the answer."),
            (sentence, sentence, "Should be: Dune came out in 1965 and won a prize."),
            (sentence, "in 1975", ""),
            (sentence, "1975", "1965\n\n# Title"),
            (table, "2005", "Rust was first released in 2015."),
            (table, "Rust | 2005", "Rust was released in 2015"),
            (table, "2005", "2015 | stable"),
        ] {
            assert_eq!(
                correct(draft, &[(quote, correction)]),
                Corrections { draft: None, uncorrected: vec![1] },
                "{correction}"
            );
        }
    }

    #[test]
    fn two_corrections_share_a_sentence_unless_they_overlap() {
        let draft = "Asimov wrote Dune in 1966.";
        let (author, year) = ((draft, "Herbert wrote Dune in 1966."), (draft, "Asimov wrote Dune in 1965."));
        let both = correct(draft, &[author, year, year]);
        assert_eq!(both, Corrections { draft: Some("Herbert wrote Dune in 1965.".into()), uncorrected: Vec::new() });
        assert_eq!(correct(draft, &[year, ("in 1966", "in 1984")]).uncorrected, [2]);
    }
}

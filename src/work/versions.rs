//! A changed file as it is now, and as it was before some patches.

use super::account::Work;

/// A file, or the changed parts of one, before and after a change.
#[derive(Default)]
pub struct Versions {
    pub before: String,
    pub after: String,
}

impl Versions {
    /// Undoes the patches, last first, on the file as it is now. Where that fails, only their own lines are known.
    pub fn around(work: &Work, path: &str, patches: &[&str]) -> Self {
        let whole =
            work.current_text(path).and_then(|after| Some(Self { before: Self::undone(&after, patches)?, after }));
        let hunks: Vec<Self> = patches.iter().flat_map(|patch| hunks(patch)).collect();
        whole.unwrap_or_else(|| Self {
            before: hunks.iter().map(|hunk| hunk.before.as_str()).collect(),
            after: hunks.iter().map(|hunk| hunk.after.as_str()).collect(),
        })
    }

    /// The file at the merge base and now. It is `None` without a base branch.
    pub fn since_base(work: &Work, path: &str) -> Option<Self> {
        let before = work.repository().ok()?.file_at(&work.base()?.merge_base, path).ok()?;
        let before = crate::text::decode(&before).ok()?.replace("\r\n", "\n");
        Some(Self { before, after: work.current_text(path).unwrap_or_default() })
    }

    /// The text as it was before the patches, if each of them can be undone.
    pub(super) fn undone(text: &str, patches: &[&str]) -> Option<String> {
        patches.iter().flat_map(|patch| hunks(patch)).rev().try_fold(text.to_owned(), |text, hunk| hunk.undo(&text))
    }

    /// `None` if the text does not have this hunk's result in exactly one place.
    fn undo(&self, text: &str) -> Option<String> {
        let (new, old) = (self.after.trim_end_matches('\n'), self.before.trim_end_matches('\n'));
        (!new.is_empty() && text.matches(new).count() == 1).then(|| text.replacen(new, old, 1))
    }
}

fn hunks(patch: &str) -> Vec<Versions> {
    let mut hunks: Vec<Versions> = Vec::new();
    for line in patch.lines() {
        if line.starts_with("@@") || hunks.is_empty() {
            hunks.push(Versions::default());
        }
        let (Some(hunk), Some((mark, rest))) = (hunks.last_mut(), line.split_at_checked(1)) else { continue };
        if matches!(mark, " " | "-") {
            hunk.before.extend([rest, "\n"]);
        }
        if matches!(mark, " " | "+") {
            hunk.after.extend([rest, "\n"]);
        }
    }
    hunks
}

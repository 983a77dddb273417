//! Masks secrets on entry, before text is sent or saved. Each file here finds one kind.

#[cfg(test)]
mod false_masks;
mod known;
mod labelled;
mod labels;
mod literal;
mod positional;
mod private_keys;
mod settings;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub use known::KnownSecrets;
pub use settings::{secrets_in_file, secrets_in_variables};

/// What replaces a secret.
pub const MASK: &str = "[secret masked]";

/// Replaces keys, tokens and passwords with [`MASK`]. Every line keeps its number.
/// Give it a whole file: a part may lack the label or the header by which a secret is known.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let finders = [private_keys::find, tokens::find, urls::find, labelled::find, positional::find];
    let mut secrets: Vec<_> = finders.iter().flat_map(|find| find(text)).collect();
    secrets.retain(|secret| text.get(secret.clone()).is_some() && !text[secret.start..].starts_with(MASK));
    mask_spans(text, secrets)
}

fn mask_spans(text: &str, mut secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start > done || masked.is_empty() {
            masked.extend([&text[done..secret.start], MASK]);
            done = secret.start;
        }
        if secret.end > done {
            masked.extend(text[done..secret.end].matches('\n'));
            done = secret.end;
        }
    }
    Cow::Owned(masked + &text[done..])
}

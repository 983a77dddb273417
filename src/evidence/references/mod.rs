//! Finds the links, packages, citations and paths that a draft refers to. No network or disk.
//!
//! A reference that fails its check overrules every reviewer, so whatever may be something else is left out.

mod citations;
mod commands;
mod links;
mod manifests;
mod outline;
mod packages;
mod paths;

pub use citations::{Citation, Scheme};
pub use links::{Link, is_placeholder};
use outline::Outline;
pub use packages::{Package, Registry, Version};
pub use paths::{PathReference, paths_in};

/// Each list is in the draft's order.
#[derive(Debug, Default)]
pub struct References {
    pub links: Vec<Link>,
    pub packages: Vec<Package>,
    pub citations: Vec<Citation>,
    pub paths: Vec<PathReference>,
}

impl References {
    pub fn find(draft: &str) -> Self {
        let outline = Outline::of(draft);
        let citations = citations::find(&outline);
        let mut links = links::find(&outline);
        links.retain(|link| !citations::is_resolver(&link.url));
        Self { links, packages: packages::find(&outline), citations, paths: paths::find(&outline) }
    }
}

/// Where a slice of the text stands in it.
fn span_of(part: &str, text: &str) -> crate::claims::Span {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    (start..start + part.len()).into()
}

/// Whether the word is one of a list that is written with spaces.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_spans_that_fit_it() {
        let atoms = "```toml\n|```\n|`|\n|\n\n|> |- |\t| |[dependencies]\n|a = \"1.0\"|pip install |cargo add |npm i |@|é|脑|\
            https://kiln.dev/|(|)|[|]|\"|10.1038/|arXiv:|1706.03762|src/a.rs|:3|\\|==1.0|<a href=\"|>|*|\"dependencies\": {|}";
        let atoms: Vec<&str> = atoms.split('|').collect();
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3000 {
            let draft: String = (0..20).map(|_| atoms[random.usize(..atoms.len())]).collect();
            let found = References::find(&draft);
            let spans = (found.links.iter().map(|link| link.span))
                .chain(found.packages.iter().map(|package| package.span))
                .chain(found.citations.iter().map(|citation| citation.span))
                .chain(found.paths.iter().map(|path| path.span));
            spans.for_each(|span| assert!(!span.of(&draft).is_empty(), "{draft:?}"));
        }
    }
}

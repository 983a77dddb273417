//! Finds the links, packages, citations, paths and names that a draft refers to. No network or disk.
//!
//! A reference that fails its check overrules every reviewer, so anything ambiguous is left out.

mod citations;
mod commands;
mod find_packages;
mod links;
mod manifests;
mod names;
mod outline;
mod packages;
mod paths;
mod readings;

pub use citations::{Citation, Scheme};
use find_packages::find_packages;
pub use links::{Link, is_placeholder};
pub use names::{Mention, Name, names_in};
pub use outline::Outline;
pub use packages::{PackageReference, Registry, Version};
pub use paths::{PathReference, find as find_paths, paths_in};

/// Each list is in the draft's order.
#[derive(Debug, Default)]
pub struct References {
    pub links: Vec<Link>,
    pub packages: Vec<PackageReference>,
    pub citations: Vec<Citation>,
    pub paths: Vec<PathReference>,
    pub names: Vec<Name>,
}

impl References {
    pub fn find(outline: &Outline<'_>) -> Self {
        let mut links = links::find(outline);
        links.retain(|link| !citations::is_resolver(&link.url));
        let (packages, citations) = (find_packages(outline), citations::find(outline));
        Self { links, packages, citations, paths: paths::find(outline), names: names::find(outline) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    use super::*;

    const SEEDS: &[&str] = &[
        "```sh\n$ pip install -U \"kiln[hot]>=2.1,<3\" \\\n  glaze==1.0 # both\nnpm i -D @clay/kiln@^2; uvx slip\n```",
        "Run `cargo +nightly install kiln --version 1.2.3 -F a`, or pip install kiln-tools first.\nnpx -y kiln@1",
        "- Cargo.toml:\n\t```toml\n\t[dependencies]\n\tkiln = { version = \"1\", features = [\n\t] }\n\t[dev-dependencies.slip]",
        "> ```toml\n> [project]\n> dependencies = [\n>  \"kiln>=2; os_name == 'nt'\",\n> ]\n> ```",
        "```json\n{\"name\": \"a\", \"dependencies\": {\n\"kiln\": \"~1.2.3\"}}\n```\n\n    kiln==2.1.0\n\tglaze",
        "[a](https://kiln.dev/a_(b) \"T\") <a href=\"https://kiln.dev/c\">c</a> https://kiln.dev/d. [e]\n\n[e]: http://e.dev",
        "“Slow Cooling of Glazes” (doi:10.1038/k20), *Heat Is Needed* arXiv:2101.00001v2, https://doi.org/10.1145%2F32",
        "See `src/net.rs:12-14`, C:\\app\\Makefile:2 and [docs/a.md](https://kiln.dev/a.md#L7) or [b](docs/b.md#L7).",
    ];
    const ATOMS: &str = "```toml\n|```\n|`|\n|\n\n|> |- |\t| |[dependencies]\n|a = \"1.0\"|pip install |cargo add |@|é|脑|İ|\
        \u{a0}|https://kiln.dev/|(|)|[|]|\"|'|10.1038/1|arXiv:1706.03762|src/a.rs|:3|\\|==|<a href=\"|<a href=\"\"|>|*|{|}|\
        ;|=|#|&amp;|%ff|を|에서|。|’|\\_|/bin/|-g |--version|99999999999999999999999|";

    /// A draft of seeds, in which some stretches are replaced by atoms.
    fn mutated() -> impl Strategy<Value = String> {
        let edit = (any::<Index>(), 0..8_usize, select(ATOMS.split('|').collect::<Vec<_>>()));
        let (seeds, edits) = (prop::collection::vec(select(SEEDS), 1..3), prop::collection::vec(edit, 0..12));
        (seeds, edits).prop_map(|(seeds, edits)| {
            edits.into_iter().fold(seeds.join("\n"), |mut draft, (at, length, atom)| {
                let start = draft.floor_char_boundary(at.index(draft.len() + 1));
                draft.replace_range(start..draft.floor_char_boundary(start + length), atom);
                draft
            })
        })
    }

    fn assert_spans_fit(draft: &str) {
        let found = References::find(&Outline::of(draft));
        let mut titles = found.citations.iter().filter_map(|citation| citation.other_title("Fast Firing", "Clay"));
        assert!(titles.all(|title| draft.contains(title)));
        let spans = (found.links.iter().map(|link| link.span))
            .chain(found.packages.iter().map(|package| package.span))
            .chain(found.citations.iter().map(|citation| citation.span))
            .chain(found.names.iter().map(|name| name.span))
            .chain(found.paths.iter().map(|path| path.span));
        spans.for_each(|span| assert!(!span.of(draft).is_empty(), "{draft:?}"));
    }

    proptest! {
        // `PROPTEST_CASES=1000000` makes this a fuzzer.
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_gives_spans_that_fit_it(draft in mutated()) {
            assert_spans_fit(&draft);
        }
    }

    /// Each once took time that grew with the square of its length.
    #[test]
    fn the_longest_lines_are_read_whole() {
        let requirements: String = (0..5000).map(|number| format!("'kiln{number}',")).collect();
        for (draft, packages) in [
            ("an ode ".repeat(25_000) + "to pip install kiln-tools", 1),
            (format!("```toml\n[project]\ndependencies = [{requirements}]"), 5000),
        ] {
            assert_eq!(References::find(&Outline::of(&draft)).packages.len(), packages);
        }
    }
}

//! A quotation as the page shows it: as code or as prose, with where it is from and who quoted it.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Value, context};
use regex::Regex;
use serde::Serialize;

use super::markdown;
use crate::claims::{Concern, ConcernKind, Finding, Origin, Passage, Quotation, QuotationIndex, Verdict};
use crate::text::is_among;

const PROSE_EXTENSIONS: &str = "adoc markdown md mdx rst txt";
/// How the sources that hold commands, their output and patches begin.
const OUTPUT_SOURCES: &str = "git tool transcript";

#[derive(Debug, Default, PartialEq, Serialize)]
struct CitedSource<'a> {
    citation: &'a str,
    is_code: bool,
    /// Its lines begin with `+` and `-`.
    is_diff: bool,
    line: Option<u32>,
    /// The name and version of the installed package that the file is part of.
    package: Option<(&'a str, &'a str)>,
}

/// `sides` has the reviewers who quoted it, by verdict. It is indirect if none of them held that it settles the claim.
pub fn claim_evidence(found: &Quotation, standing: &[&Finding]) -> Value {
    let quoters: Vec<&Finding> = standing.iter().copied().filter(|finding| quotes(finding, found)).collect();
    let side = |verdict: Verdict| {
        let names: Vec<&String> = quoters.iter().filter(|it| it.verdict == verdict).map(|it| &it.reviewer).collect();
        (!names.is_empty()).then_some(Serde((verdict, names)))
    };
    context! {
        quote => &found.quote,
        source => Serde(CitedSource::read(&found.source)),
        sides => Verdict::ALL.into_iter().filter_map(side).collect::<Value>(),
        is_indirect => quoters.iter().all(|it| it.settles == Some(false)),
    }
}

pub fn concern_evidence(found: &Quotation, concern: &Concern) -> Value {
    let mut source = CitedSource::read(&found.source);
    // A placeholder in the code is cited by its file alone.
    source.is_code |= concern.kind == ConcernKind::Unfinished && found.source == concern.target;
    context! { quote => &found.quote, source => Serde(source) }
}

/// A finding has the quotation as the model wrote it, and the evidence has the source's own words.
pub fn quotes(finding: &Finding, found: &Quotation) -> bool {
    let Some(quote) = finding.quote.as_ref().filter(|_| finding.quote_located != Some(false)) else { return false };
    let passage = Passage::new("", &found.quote, Origin::Given);
    let index = QuotationIndex::new([&passage]);
    let is_found = |quote: &str| quote == found.quote || index.locate(quote).is_some_and(|it| it.quote == found.quote);
    quote.split(Finding::BETWEEN_QUOTATIONS).chain(quote.lines()).any(is_found)
}

impl<'a> CitedSource<'a> {
    fn read(citation: &'a str) -> Self {
        static IN_PACKAGE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(\S+?)@(v?\d+\.\d[^/\s]*)/").ok());
        if markdown::web_address(citation).is_some() {
            return Self { citation, ..Self::default() };
        }
        if citation.starts_with("diff ") {
            return Self { citation, is_code: true, is_diff: true, ..Self::default() };
        }
        let (path, line) = citation.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))).unzip();
        let is_code = match path {
            Some(path) => !is_among(&path.rsplit('.').next().unwrap_or_default().to_lowercase(), PROSE_EXTENSIONS),
            None => is_among(citation.split([' ', ',']).next().unwrap_or_default(), OUTPUT_SOURCES),
        };
        let in_package = IN_PACKAGE.as_ref().and_then(|pattern| pattern.captures(citation));
        let package = in_package.map(|found| found.extract().1).map(|[name, version]| (name, version));
        Self { citation, is_code, is_diff: false, line, package }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_tells_code_from_prose_and_names_its_package() {
        let cases = [
            ("src/pool.rs:12", true, Some(12), None),
            ("Makefile:3", true, Some(3), None),
            ("docs/GUIDE.MD:14", false, Some(14), None),
            ("img/logo@2x/a.svg:1", true, Some(1), None),
            ("httpx@0.28.1/httpx/_client.py:640", true, Some(640), Some(("httpx", "0.28.1"))),
            ("@clay/kiln@2.0.0-rc.1/CHANGELOG.md:9", false, Some(9), Some(("@clay/kiln", "2.0.0-rc.1"))),
            ("https://cdn.example/kiln@1.0/a.js:80", false, None, None),
            ("transcript, step 3: edit to cart.py", true, None, None),
            ("context", false, None, None),
        ];
        for (citation, is_code, line, package) in cases {
            assert_eq!(CitedSource::read(citation), CitedSource { citation, is_code, is_diff: false, line, package });
        }
    }
}

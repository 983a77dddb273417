//! DOIs and arXiv ids, with the title that the draft gives them.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use super::outline::{Outline, Zone};
use super::readings::readings;
use crate::text::{self, Span, is_among, terms};

const MIN_TITLE_WORDS: usize = 3;
/// Words that refer to a work, as in "the original paper", and are seldom in its title.
const LABELS: &str = "paper papers article preprint here this reading reference source link";
/// How far from an id its title may be, in bytes.
const MAX_TITLE_DISTANCE: usize = 600;
const MAX_DOI_CHARS: usize = 300;
/// Blocks in these languages hold citations, and no examples of code.
const BIBLIOGRAPHIES: &str = "bibtex bib biblatex latex tex";

static DOI: LazyLock<Regex> = LazyLock::new(|| compile(r"(?-u)\b10\.[0-9]{4,9}(?:/|%2[Ff])"));
static ARXIV: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i-u)arxiv(?:\.org/(?:abs|pdf|html)/|\.|(?: id| preprint)?[: ] ?)",
        r"([0-9]{4}\.[0-9]{4,5}|[a-z-]+(?:\.[a-z]{2})?/[0-9]{7})(?:v[0-9]+)?\b",
    ))
});
/// In quotation marks, in emphasis, as a link's text, or after the year as APA has it.
static TITLE: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#""([^"]+)"|“([^”]+)”|«([^»]+)»|\*+([^*]+)\*+|(?:^| )_([^_]+)_|\[([^\]]+)\][(\[]|\([0-9]{4}\)\. ([^.*_]+)\."#,
    )
});

/// Titles that only their place in an entry marks.
static UNMARKED_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        // Harvard: `Ito, K. (2020) 'Title', Journal`
        r"[0-9]{4}[a-z]?\)?[.,]? ['‘](.+?)['’][,.]",
        // Harvard: `Ito, K. (2020) Title.` and `Ito, K., 2020. Title.`
        r"|(?:[A-Z]\.|et al\.?),? (?:\([0-9]{4}[a-z]?\)[.,:]?|[0-9]{4}[a-z]?\.) ([^.?*_'‘“\x22]+)[.?]",
        // Vancouver: `Ito K, Sato MJ. Title. Journal. 2020;12`
        r"|(?:[^ ,.] [A-Z]{1,3}|et al)\. ([^.?*_]+)[.?] [^;]*?[. ] ?[0-9]{4}(?: [A-Z][a-z]{2}[ 0-9]*)?[;.:]",
    ))
});
static BIBTEX_TITLE: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"(?i)\btitle *= *(?:\{((?:[^{}]|\{[^{}]*\})+)\}|"([^"]+)")"#));

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns in this file are valid")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scheme {
    Doi,
    Arxiv,
}

#[derive(Debug, Clone)]
pub struct Citation {
    pub scheme: Scheme,
    /// An arXiv id has no version.
    pub id: String,
    pub span: Span,
    /// The paragraph or list item around it.
    context: String,
    /// The part of its line where its title may be.
    line: String,
}

impl Citation {
    /// The title that the draft gives, if that is not the work's own. A journal's name is formatted like a title too.
    pub fn other_title(&self, title: &str, journal: &str) -> Option<&str> {
        let is_mostly_in = |part: &str, whole: &str| {
            let part = terms(part);
            text::shared_terms(&part, &terms(whole)) * 4 >= part.len() * 3
        };
        let main_title = title.split(':').next().unwrap_or(title);
        let titles = bibtex_title(&self.context, &self.id).map_or_else(|| titles(&self.line), |title| vec![title]);
        if is_mostly_in(main_title, &self.context) || titles.iter().any(|given| is_mostly_in(given, title)) {
            return None;
        }
        titles.into_iter().find(|given| !is_mostly_in(given, journal))
    }
}

pub fn find(outline: &Outline<'_>) -> Vec<Citation> {
    let draft = outline.draft;
    let mut found = Vec::new();
    // Most drafts have neither, and compile no pattern.
    if draft.contains("10.") {
        found.extend(DOI.find_iter(draft).filter_map(|start| doi(draft, start.start())));
    }
    if draft.to_ascii_lowercase().contains("arxiv") {
        let ids = ARXIV
            .captures_iter(draft)
            .filter(|found| !["1234.", "0000."].iter().any(|sample| found[1].starts_with(sample)));
        found.extend(ids.map(|found| (Scheme::Arxiv, without_subject(&found[1]), found.get_match().range().into())));
    }
    found.retain(|(_, _, span)| outline.zone(span.start) != Zone::Block || is_in_bibliography(outline, *span));
    found.sort_by_key(|(_, _, span)| span.start);
    let cite = |(index, (scheme, id, span)): (usize, &(Scheme, String, Span))| {
        let (context, line) = surroundings(draft, *span);
        let line = Span::locate(line, draft);
        // Where works share a line, a title belongs to the id that follows it.
        let neighbours = &found[index.saturating_sub(2)..found.len().min(index + 3)];
        let others = neighbours.iter().filter(|(_, other, at)| other != id && at.overlaps(line));
        let own = others.fold(line.start..line.end, |own, (_, _, at)| {
            if at.start < span.start { at.end.min(span.start)..span.end } else { own.start..span.end }
        });
        Citation { scheme: *scheme, id: id.clone(), span: *span, context: context.into(), line: draft[own].into() }
    };
    found.iter().enumerate().map(cite).collect()
}

/// A link that only stands for a citation, which is checked as one.
pub fn is_resolver(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_start_matches("www.").trim_start_matches("dx.");
    (host == "doi.org" && url.path().starts_with("/10.")) || (host == "arxiv.org" && ARXIV.is_match(url.as_str()))
}

fn is_in_bibliography(outline: &Outline<'_>, span: Span) -> bool {
    outline.blocks.iter().any(|block| block.span.overlaps(span) && is_among(&block.language, BIBLIOGRAPHIES))
}

/// The DOI that the text starts with, which ends where a link to it would.
fn doi_at(text: &str) -> Option<&str> {
    const RESOLVER: &str = "https://doi.org/";
    let ascii = text::head(text, MAX_DOI_CHARS).split(|c: char| !c.is_ascii() || "#?[".contains(c)).next()?;
    let length = readings(&format!("{RESOLVER}{ascii}")).first()?.len().checked_sub(RESOLVER.len())?;
    Some(&text[..length])
}

fn doi(draft: &str, start: usize) -> Option<(Scheme, String, Span)> {
    let before = &draft[..start];
    let written = doi_at(&draft[start..])?;
    // In a publisher's URL nothing says where the DOI ends, and a `<` belongs to an old kind that cannot be told from markup.
    let is_embedded = before.ends_with(['/', '=', '.', '-']) && !before.ends_with("doi.org/");
    let is_cut = draft[start + written.len()..].starts_with('<') && written.contains('(');
    let unescaped = percent_decode_str(written).decode_utf8_lossy().replace("{\\_}", "_").replace('\\', "");
    let id = unescaped.trim_end_matches('/').to_string();
    let (prefix, suffix) = id.split_once('/')?;
    // The samples of the DOI handbook and of Crossref, and arXiv's own DOIs, which are read as arXiv ids.
    let is_other =
        ["10.1000", "10.1234", "10.5555", "10.48550"].contains(&prefix) || suffix.to_lowercase().contains("xxx");
    // `10.2500/kg` is a price.
    let is_doi = suffix.contains(|c: char| c.is_ascii_digit()) && !suffix.contains('{');
    (is_doi && !is_embedded && !is_cut && !is_other).then(|| (Scheme::Doi, id, Span::locate(written, draft)))
}

/// `math.GT/0309136` is filed as `math/0309136`.
fn without_subject(id: &str) -> String {
    match id.split_once('/') {
        Some((archive, number)) => format!("{}/{number}", archive.split('.').next().unwrap_or(archive).to_lowercase()),
        None => id.into(),
    }
}

/// The paragraph or list item that holds the span, and the line.
fn surroundings(draft: &str, span: Span) -> (&str, &str) {
    let (before, after) = span.sides(draft, MAX_TITLE_DISTANCE);
    let from = span.start - before.len();
    let starts_item = |rest: &str| rest.starts_with(|c: char| "\n-*[|#".contains(c) || c.is_ascii_digit());
    let around = |is_boundary: &dyn Fn(&str) -> bool| {
        let start =
            before.rmatch_indices('\n').find(|(at, _)| is_boundary(&draft[from + at + 1..])).map_or(0, |(at, _)| at);
        let end =
            after.match_indices('\n').find(|(at, _)| is_boundary(&after[at + 1..])).map_or(after.len(), |(at, _)| at);
        &draft[from + start..span.end + end]
    };
    (around(&starts_item), around(&|_| true))
}

/// The title of the BibTeX entry that has the id.
fn bibtex_title<'a>(context: &'a str, id: &str) -> Option<&'a str> {
    let entry = context.split('@').find(|entry| entry.contains(id) && entry.contains('='))?;
    Some(BIBTEX_TITLE.captures(entry)?.iter().skip(1).flatten().next()?.as_str())
}

fn titles(line: &str) -> Vec<&str> {
    let is_title = |text: &&str| {
        let words: Vec<&str> = text.split_whitespace().collect();
        let names_authors = text.contains("et al")
            || text.contains(['&', '/'])
            || text.ends_with(|c: char| c == ')' || c.is_ascii_digit());
        let is_label = text.ends_with(':')
            || line.contains(&format!("{text}**:"))
            || words.iter().any(|word| is_among(&word.to_lowercase(), LABELS));
        words.len() >= MIN_TITLE_WORDS && text.starts_with(char::is_uppercase) && !names_authors && !is_label
    };
    let entry = line.trim_start().trim_start_matches("* ");
    let set_apart = UNMARKED_TITLE.captures_iter(entry).chain(TITLE.captures_iter(entry));
    let set_apart = set_apart
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().trim_matches(['"', '*', ',', '.'])));
    set_apart.filter(is_title).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_found_however_they_are_written() {
        for (draft, expected) in [
            ("(doi:10.1038/nature14539).", &["10.1038/nature14539"][..]),
            ("[paper](https://doi.org/10.1016/S0140-6736(97)11096-0)", &["10.1016/S0140-6736(97)11096-0"]),
            ("\\doi{10.1038/k20}, doi = {10.1007/978-3{\\_}5}}", &["10.1038/k20", "10.1007/978-3_5"]),
            ("```bibtex\n@article{a,\n  doi={10.1038/k20},\n}\n```\n```\n10.1038/k21\n```", &["10.1038/k20"]),
            ("10.1038/k20を参照, 10.1038/k21[2]", &["10.1038/k20", "10.1038/k21"]),
            ("<https://doi.org/10.1145%2F3292500>", &["10.1145/3292500"]),
            ("arXiv:1706.03762v5, https://arxiv.org/pdf/math.GT/0309136.pdf", &["1706.03762", "math/0309136"]),
            ("https://doi.org/10.48550/arXiv.1706.03762", &["1706.03762"]),
            ("10.1000/xyz123, 10.2500/kg, 2024.12345, arXiv:1234.56789, https://pub.dev/doi/10.1002/a1/full", &[]),
        ] {
            let ids: Vec<_> = find(&Outline::of(draft)).into_iter().map(|citation| citation.id).collect();
            assert_eq!(ids, expected, "{draft}");
        }
    }

    #[test]
    fn only_a_title_that_differs_is_pointed_out() {
        for (words, expected) in [
            ("\"Slow cooling of glazes\"", None),
            ("Slow Cooling of\nGlazes, in *Proceedings of the Guild*,", None),
            ("*Journal of Fired Clay*", None),
            ("**Where it began**: [The original glaze paper](x),", None),
            ("\"Fast Firing of Porcelain\" (arXiv:2101.00001) was followed by", None),
            ("As [Ito et al. 2020](x) showed", None),
            ("1. Ito K, Sato MJ. Slow cooling of glazes. J Fired Clay. 2020;12(3):1-9.", None),
            ("1. Ito K, Sato MJ. J Fired Clay. 2020;12(3):1-9.", None),
            ("Ito, K. (2020) 'Slow cooling of glazes', Journal of Fired Clay, 12(3).", None),
            ("Ito et al. (2020) showed that glazes crack. See", None),
            ("They gave vitamin D. Most patients then got better. See", None),
            (
                "1. Ito K, et al. Fast firing of porcelain. J Fired Clay. 2020 Mar;12:1.",
                Some("Fast firing of porcelain"),
            ),
            ("Ito K. Fast firing of porcelain. Nature 2020;12:1-9.", Some("Fast firing of porcelain")),
            ("Ito, K. (2020) ‘Fast firing of porcelain’, *Nature*, 12(3).", Some("Fast firing of porcelain")),
            ("Ito, K. and Sato, M., 2020. Fast firing of porcelain. Nature, 12.", Some("Fast firing of porcelain")),
            ("@article{a,\n booktitle={Clay},\n title={Fast firing of {P}ots},\n", Some("Fast firing of {P}ots")),
            ("“Fast Firing of Porcelain”", Some("Fast Firing of Porcelain")),
            ("- Slow cooling of glazes\n- Ito, K. (2020). Fast firing of porcelain.", Some("Fast firing of porcelain")),
        ] {
            let found = find(&Outline::of(&format!("{words} doi:10.1038/k20")));
            assert_eq!(
                found.last().unwrap().other_title("Slow Cooling of Glazes: A Survey", "Journal of Fired Clay"),
                expected,
                "{words}"
            );
        }
    }
}

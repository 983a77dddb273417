//! The main text of a web page.

mod math;
mod render;
mod table;
mod tree;

use dom_query::{Document, NodeRef};
use dom_smoothie::Readability;
use encoding_rs::UTF_8;
use memchr::memmem;
use serde_json::Value;

use self::render::{Renderer, WAS_HIDDEN};
use self::tree::build;
use super::metadata::Metadata;
use super::output::{ItemWriter, MAX_DEPTH, ParseError};
use crate::text;

/// The last two are the visual copy of a formula that is there as MathML too.
const NEVER_TEXT: &str = "script, style, noscript, template, svg, iframe, nav, [role=navigation], \
    body > header, body > footer, .katex-mathml + .katex-html, mjx-math[aria-hidden]";
const STRUCK_BY_STYLE: &str = "span[style*='line-through'], span.line-through";
const MAIN: &str = "main, [role=main]";
/// What a script would show. A streamed page sends its text in hidden elements after the main one.
const SHOWN_LATER: &str = "[hidden], [role=tabpanel], [class*=mathml]";
/// Below this size a page has too little around its text to be worth the risk of losing some.
const MIN_BYTES_TO_REDUCE: usize = 4000;
/// Where a page gives its date: that of its last change first.
const DATES: [&str; 2] = [
    "[property='article:modified_time'], [property='og:updated_time'], [itemprop=dateModified], \
        meta[name=last-modified i], meta[name='dcterms.modified' i]",
    "[property='article:published_time'], [itemprop=datePublished], meta[name=date i], meta[name='dc.date' i], \
        meta[name=citation_publication_date], meta[name=citation_date]",
];
const MAX_TITLE_BYTES: usize = 1000;

pub fn read(html: &str, output: &mut ItemWriter<'_>) -> Result<(), ParseError> {
    let (page, outcome) = build(html, || output.check_time());
    let title = page.select("title:not(svg title)").first().text().to_string();
    output.describe(Metadata::new(&title, timestamps(&page)));
    page.select(NEVER_TEXT).remove();
    page.select(STRUCK_BY_STYLE).rename("s");
    let has_main = page.select(MAIN).exists();
    let mut renderer = Renderer::default();
    let whole = renderer.text(&if has_main { main_parts(&page) } else { page.select("body").nodes().to_vec() });
    let outcome = outcome.and(if renderer.is_too_deep { Err(ParseError::too_deep()) } else { Ok(()) });
    // Guessing at the article drops tables and short sections, so it is done only if the page marks no main part.
    let may_guess = !has_main && whole.len() >= MIN_BYTES_TO_REDUCE && outcome.is_ok();
    let article = may_guess.then(|| article(page)).flatten().filter(|article| article.len() * 3 > whole.len());
    output.titled(&title, &article.unwrap_or(whole))?;
    outcome
}

/// All the text of HTML that is known to be nothing but content.
pub fn fragment_text(html: &str) -> String {
    let (page, _) = build(html, || Ok(()));
    page.select(NEVER_TEXT).remove();
    Renderer::default().text(page.select("body").nodes())
}

/// A page's title, found without parsing the rest.
pub fn title(html: &[u8]) -> Option<String> {
    let start = memmem::find(html, b"<title").or_else(|| memmem::find(html, b"<TITLE"))?;
    let element = text::to_unicode(&html[start..html.len().min(start + MAX_TITLE_BYTES)], Some(UTF_8));
    Some(text::one_line(&Document::from(&*element).select("title").first().text()))
}

fn timestamps(page: &Document) -> Vec<String> {
    let data = page.select("script[type='application/ld+json']").first().text();
    let data: Value = serde_json::from_str(&data).unwrap_or_default();
    let things = data["@graph"].as_array().or(data.as_array()).map_or(std::slice::from_ref(&data), Vec::as_slice);
    let mut timestamps = Vec::new();
    for (elements, field) in DATES.into_iter().zip(["dateModified", "datePublished"]) {
        let element = page.select(elements).first();
        timestamps.extend(element.attr("content").or_else(|| element.attr("datetime")).map(|it| it.to_string()));
        timestamps.extend(things.iter().find_map(|thing| thing[field].as_str()).map(String::from));
    }
    timestamps
}

/// The main elements and the hidden ones, leaving out those inside another.
fn main_parts(page: &Document) -> Vec<NodeRef<'_>> {
    let mut parts: Vec<NodeRef<'_>> = Vec::new();
    for node in page.select(&format!("{MAIN}, [hidden]")).nodes() {
        let is_inside = |outer: &NodeRef<'_>| node.ancestors_it(Some(MAX_DEPTH)).any(|above| above.id == outer.id);
        if !parts.last().is_some_and(is_inside) {
            parts.push(*node);
        }
    }
    parts
}

fn article(page: Document) -> Option<String> {
    // Readability drops hidden elements, so they are made visible first.
    page.select("[hidden]").set_attr(WAS_HIDDEN, "");
    page.select(SHOWN_LATER).remove_attrs(&["hidden", "aria-hidden", "style", "class"]);
    let article = Readability::with_document(page, None, None).ok()?.parse().ok()?;
    Some(fragment_text(&article.content))
}

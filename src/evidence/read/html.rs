//! The main text of a web page.

use dom_smoothie::Readability;

const NEVER_TEXT: &str = "script, style, noscript, template, svg, iframe, nav, [role=navigation], [hidden], \
    body > header, body > footer";
const MAIN: &str = "main, [role=main]";
/// Below this size a page has too little around its text to be worth the risk of losing some.
const MIN_BYTES_TO_REDUCE: usize = 4000;

/// The title and the text. Headings and code are marked as in Markdown.
pub fn main_text(html: &str) -> (String, String) {
    let Some(mut page) = parse(html) else { return Default::default() };
    let title = page.doc.select("title").first().text().to_string();
    page.doc.select(NEVER_TEXT).remove();
    let whole = marked_text(&page);
    // Guessing at the article drops tables and short sections, so the page's own word is taken where it gives one.
    if page.doc.select(MAIN).exists() || whole.len() < MIN_BYTES_TO_REDUCE {
        return (title, whole);
    }
    let article = page.parse().ok().and_then(|article| parse(&article.content));
    let article = article.map(|article| article.doc.formatted_text().to_string());
    (title, article.filter(|article| article.len() * 3 > whole.len()).unwrap_or(whole))
}

fn parse(html: &str) -> Option<Readability> {
    Readability::new(html, None, None).ok()
}

/// Writes the marks into the page, where they outlast its reduction.
fn marked_text(page: &Readability) -> String {
    page.doc.select("h1, h2, h3, h4, h5, h6").prepend_html("## ");
    page.doc.select("pre").prepend_html("```\n");
    page.doc.select("pre").append_html("\n```");
    let main = page.doc.select(MAIN);
    if main.exists() { main.first() } else { page.doc.select("body") }.formatted_text().to_string()
}

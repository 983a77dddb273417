//! Untrusted Markdown as HTML, with claims marked in place.
//!
//! Every tag is one of ours. Markup in the source is shown as text, no image is loaded, only `http` and `https`
//! links are live, and a heading only looks like one, so that it cannot pass for a section of the page.

use std::ops::Range;

use minijinja::HtmlEscape;
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag};

use super::direction;
use super::marks::{self, Mark};
use super::verdict_style::VerdictStyle;
use crate::claims::{Claim, Verdict};
use crate::text::{self, Span};

/// The address, if a link to it may be live.
pub fn web_address(address: &str) -> Option<String> {
    url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}

/// Plain text in which only backticks have a meaning.
pub fn with_code(words: &str) -> String {
    let (mut html, mut done) = (String::new(), 0);
    for code in text::code_spans(words) {
        let before = Span { start: done, end: code.start }.of(words).trim_end_matches('`');
        html += &format!("{}<code>{}</code>", HtmlEscape(before), HtmlEscape(code.of(words)));
        done = words.len() - words[code.end..].trim_start_matches('`').len();
    }
    format!("{html}{}", HtmlEscape(&words[done..]))
}

/// Each claim's words are in `<mark>`, followed by a numbered link to `#claim-N`. Unchecked words say that they are.
pub fn render(source: &str, claims: &[Claim], unchecked: &[Span]) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let events: Vec<_> = Parser::new_ext(source, options).into_offset_iter().collect();
    let marks = marks::place(source, &events, claims, unchecked);
    let mut writer = HtmlWriter { source, marks: &marks, untagged: &marks, ..HtmlWriter::default() };
    for (event, range) in events {
        writer.event(event, range);
    }
    writer.tags_up_to(usize::MAX);
    writer.html
}

/// A piece of the draft inside the marks that cover it, which come with the most severe first.
fn marked(piece: &str, covering: &[Mark]) -> String {
    let mut html = HtmlEscape(piece).to_string();
    if covering.iter().any(|mark| mark.verdict.is_none()) {
        html = format!(r#"<span class="unchecked">{html}</span>"#);
    }
    let claims: Vec<(usize, Verdict)> = covering.iter().filter_map(|mark| Some((mark.id, mark.verdict?))).collect();
    let Some(&(_, verdict)) = claims.first() else { return html };
    let ids: Vec<String> = claims.iter().map(|(id, _)| id.to_string()).collect();
    format!(r#"<mark class="{}" data-claims="{}">{html}</mark>"#, VerdictStyle::of(verdict).class, ids.join(" "))
}

/// What follows a mark's last word.
fn tag(&Mark { id, verdict, .. }: &Mark) -> String {
    match verdict.map(VerdictStyle::of) {
        Some(VerdictStyle { class, sign, label }) => format!(
            r##"<a class="tag {class}" id="mark-{id}" href="#claim-{id}" dir="ltr" aria-label="Claim {id}: {label}">{sign}&thinsp;{id}</a>"##
        ),
        None => format!(r#"<span class="tag unknown" id="unchecked-{id}" dir="ltr">not checked</span>"#),
    }
}

#[derive(Default)]
struct HtmlWriter<'a> {
    source: &'a str,
    marks: &'a [Mark],
    /// The marks whose numbered links are still to come.
    untagged: &'a [Mark],
    html: String,
    /// What closes each open element.
    closers: Vec<String>,
    /// How many elements were open around the live link that we are in. Links cannot nest.
    link_depth: Option<usize>,
    columns: Vec<Alignment>,
    column: usize,
    in_table_head: bool,
}

impl HtmlWriter<'_> {
    fn event(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.open(tag, range),
            Event::End(_) => self.close(range.end),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text, range),
            Event::Code(code) => {
                self.html += "<code>";
                self.text(&code, range);
                self.html += "</code>";
            }
            Event::SoftBreak => self.text("\n", range),
            Event::HardBreak => self.html += "<br>",
            Event::Rule => self.html += "<hr>",
            Event::TaskListMarker(is_done) => self.html += if is_done { "☑ " } else { "☐ " },
            // The rest belong to extensions that are off.
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag<'_>, range: Range<usize>) {
        // What is inside a list or a table runs the same way as the whole.
        let outer_block = self.source.get(range).filter(|_| self.closers.is_empty());
        let dir = outer_block.map(|block| format!(r#" dir="{}""#, direction::of(block))).unwrap_or_default();
        let plain = |name: &str| (format!("<{name}{dir}>"), format!("</{name}>"));
        let (opener, closer) = match tag {
            Tag::Paragraph => plain("p"),
            Tag::Heading { level, .. } => (format!(r#"<p class="heading {level}"{dir}>"#), "</p>".into()),
            Tag::BlockQuote(_) => plain("blockquote"),
            Tag::CodeBlock(_) | Tag::HtmlBlock => (r#"<pre dir="ltr">"#.into(), "</pre>".into()),
            Tag::List(Some(start)) => (format!(r#"<ol start="{start}"{dir}>"#), "</ol>".into()),
            Tag::List(None) => plain("ul"),
            Tag::Item => plain("li"),
            Tag::Emphasis => plain("em"),
            Tag::Strong => plain("strong"),
            Tag::Strikethrough => plain("s"),
            Tag::Table(columns) => {
                self.columns = columns;
                (format!(r#"<div class="scroll" tabindex="0"{dir}><table>"#), "</table></div>".into())
            }
            Tag::TableHead | Tag::TableRow => {
                (self.column, self.in_table_head) = (0, tag == Tag::TableHead);
                plain("tr")
            }
            Tag::TableCell => self.cell(),
            Tag::Link { dest_url, .. } => self.link(&dest_url),
            Tag::Image { dest_url, .. } => {
                let (opener, closer) = self.link(&dest_url);
                (format!(r#"{opener}<span class="image">Image</span> "#), closer)
            }
            _ => Default::default(),
        };
        self.html += &opener;
        self.closers.push(closer);
    }

    fn cell(&mut self) -> (String, String) {
        let name = if self.in_table_head { "th" } else { "td" };
        let class = match self.columns.get(self.column) {
            Some(Alignment::Right) => r#" class="number""#,
            Some(Alignment::Center) => r#" class="centred""#,
            _ => "",
        };
        self.column += 1;
        (format!("<{name}{class}>"), format!("</{name}>"))
    }

    fn link(&mut self, address: &str) -> (String, String) {
        match web_address(address).filter(|_| self.link_depth.is_none()) {
            Some(live) => {
                self.link_depth = Some(self.closers.len());
                (format!(r#"<a href="{}" rel="noreferrer">"#, HtmlEscape(&live)), "</a>".into())
            }
            None if address.is_empty() => Default::default(),
            None => {
                (String::new(), format!(r#" <span class="address">({})</span>"#, HtmlEscape(&text::cut(address, 200))))
            }
        }
    }

    fn close(&mut self, end: usize) {
        let closer = self.closers.pop().unwrap_or_default();
        if self.link_depth == Some(self.closers.len()) {
            self.link_depth = None;
            self.html += &closer;
            self.tags_up_to(end);
        } else {
            if !matches!(closer.as_str(), "</ol>" | "</ul>" | "</tr>" | "</table></div>") {
                self.tags_up_to(end);
            }
            self.html += &closer;
        }
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        let marks = marks::covering(range.clone().into(), self.marks);
        for (piece, span) in marks::pieces(self.source, text, range, &marks) {
            self.tags_up_to(span.start);
            self.html += &marked(piece, &marks::covering(span, &marks));
            self.tags_up_to(span.end);
        }
    }

    /// Writes the tag of each mark that has ended by this offset.
    fn tags_up_to(&mut self, offset: usize) {
        while let [mark, rest @ ..] = self.untagged
            && mark.span.end <= offset
            && self.link_depth.is_none()
        {
            self.html += &tag(mark);
            self.untagged = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;

    fn render(source: &str, claims: &[Claim]) -> String {
        super::render(source, claims, &[])
    }

    fn claim(id: usize, span: Range<usize>, verdict: Verdict) -> Claim {
        Claim { id, span: span.into(), verdict, ..Claim::default() }
    }

    /// The page's text with marks as `[…]` and numbered links as `#N`.
    fn outline(html: &str) -> String {
        let steps = [
            ("<mark[^>]*>", "["),
            ("</mark>", "]"),
            (r#"<a class="tag[^>]*>.&thinsp;"#, "#"),
            ("<[^>]*>", ""),
            (r"\]\[", ""),
        ];
        steps.iter().fold(html.into(), |text, (from, to)| Regex::new(from).unwrap().replace_all(&text, *to).into())
    }

    #[test]
    fn claims_are_marked_across_markdown() {
        let cases = [
            ("Né à Paris, hier.", "à Paris", "Né [à Paris]#1, hier."),
            ("It is **very tall** now.", "is **very tall**", "It [is very tall]#1 now."),
            ("Run `ls -l` now.", "-l", "Run ls [-l]#1 now."),
            ("A &amp; B merged.", "A &amp; B", "[A &amp; B]#1 merged."),
            ("- one\n- two\n", "one\n- two", "[onetwo]#1"),
            ("See [it](https://a.example) now.", "https://a.example", "See [it]#1 now."),
            ("See [it] now.\n\n[it]: https://a.example", "https://a.example", "See [it]#1 now."),
            ("See [the guide](https://a.example).", "the", "See [the] guide#1."),
            ("```\nlet x = 1;\n```", "x = 1", "let [x = 1]#1;\n"),
        ];
        for (draft, words, expected) in cases {
            let start = draft.find(words).unwrap();
            assert_eq!(outline(&render(draft, &[claim(1, start..start + words.len(), Verdict::Disputed)])), expected);
        }
    }

    #[test]
    fn a_claim_about_a_tables_row_is_numbered_in_that_row() {
        let html = render("|a|\n|-|\n| b |\n\nAfter.", &[claim(1, 8..13, Verdict::Disputed)]);
        assert!(html.contains("1</a></td></tr>"), "{html}");
    }

    #[test]
    fn a_dispute_shows_through_a_verified_claim() {
        let html = render("abcd", &[claim(1, 1..2, Verdict::Verified), claim(2, 0..4, Verdict::Disputed)]);
        assert!(html.contains(r#"<mark class="disputed" data-claims="2 1">b</mark>"#), "{html}");
    }

    #[test]
    fn an_unchecked_word_shows_inside_a_verified_claim() {
        let html = super::render("In 1965.", &[claim(1, 0..8, Verdict::Verified)], &[(3..7).into()]);
        assert!(
            html.contains(r#"data-claims="1"><span class="unchecked">1965</span></mark><span class="tag"#),
            "{html}"
        );
    }

    #[test]
    fn only_paired_backticks_are_code() {
        assert_eq!(with_code("*a* `<b>` ``c`d`` e`"), "*a* <code>&lt;b&gt;</code> <code>c`d</code> e`");
    }

    #[test]
    fn no_span_loses_or_changes_text() {
        let draft = "# é脑\n\n> *a* `b`\n> [c ![d](x)](http://e) &lt;\\*\n\n|f|\n|-|\n|g|\n\n<p>\n\th";
        let tags = Regex::new(r#"<a class="tag[^>]*>[^<]*</a>|</?mark[^>]*>"#).unwrap();
        let unmarked = render(draft, &[]);
        for (start, end) in (0..draft.len() + 2).flat_map(|start| (0..draft.len() + 2).map(move |end| (start, end))) {
            let html = render(draft, &[claim(1, start..end, Verdict::Verified)]);
            assert_eq!(tags.replace_all(&html, ""), unmarked, "{start}..{end}");
            assert_eq!(
                html.matches("#claim-1").count(),
                usize::from(draft.get(start..end).is_some_and(|s| !s.is_empty()))
            );
        }
    }

    #[test]
    fn only_web_links_are_live() {
        for address in
            ["javascript:x", " JaVaScRiPt:x", "data:text/html,x", "file:///x", "//a.example", "/reviews", "#claim-1"]
        {
            assert!(!render(&format!("[a](<{address}>) ![a](<{address}>)"), &[]).contains("href"), "{address}");
        }
    }
}

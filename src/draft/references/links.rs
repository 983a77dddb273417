//! Links that a reader is meant to open.

use itertools::Itertools;
use url::Url;

use super::outline::{Outline, Zone};
use super::readings::{is_open_ended, readings};
use crate::draft::MASK;
use crate::text::{Span, contains_any, is_among, starts_with_any};

#[derive(Debug, Clone)]
pub struct Link {
    /// Without its fragment.
    pub url: Url,
    pub span: Span,
    /// What else a bare link may mean, where its end is ambiguous.
    pub other_readings: Vec<Url>,
    /// It may also end at a place that is not among the readings.
    pub is_open_ended: bool,
}

/// Addresses in code are for programs, and images are not links.
pub fn find(outline: &Outline<'_>) -> Vec<Link> {
    let draft = outline.draft;
    let written = outline.links.iter().filter_map(|(destination, source)| {
        let words = source.rfind(destination.as_str()).map_or(*source, |at| &source[at..at + destination.len()]);
        link(destination, Span::locate(words, draft))
    });
    let anchors = outline.html.iter().flat_map(|html| html.split("<a ").skip(1)).filter_map(|tag| {
        let address = tag.split('>').next()?.split_once("href=")?.1.split(['"', '\'']).nth(1)?;
        link(&address.replace("&amp;", "&"), Span::locate(address, draft))
    });
    let bare = draft.match_indices("http").filter(|(at, _)| outline.zone(*at) == Zone::Prose).filter_map(|(at, _)| {
        // After a letter, `+`, `=` or `/` it is a part of another address or of a setting.
        let is_inside = draft[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "+=/".contains(c));
        let is_called = ["GET ", "POST ", "PUT ", "PATCH ", "DELETE "].iter().any(|verb| draft[..at].ends_with(verb));
        // The parser reports only the first definition of a label.
        let is_definition = draft[..at].trim_end_matches(' ').ends_with("]:");
        if is_inside || is_called || is_definition || !starts_with_any(&draft[at..], &["http://", "https://"]) {
            return None;
        }
        let readings = readings(&draft[at..]);
        let address = *readings.first()?;
        let after = &draft[at + address.len()..];
        let is_incomplete = starts_with_any(after, &["...", "…"])
            || after.trim_start_matches([':', '?', '_']).starts_with(MASK)
            || (after.starts_with(['<', '[', '*']) && address.ends_with(['/', '=', '-']) && !after.starts_with("**"));
        let is_template = contains_any(address, &["/[", "=["]);
        bare_link(&readings, draft).filter(|link| !is_incomplete && !is_template && !is_endpoint(&link.url))
    });
    let mut links: Vec<Link> = written.chain(anchors).chain(bare).collect();
    links.sort_by_key(|link| link.span.start);
    links
}

fn link(address: &str, span: Span) -> Option<Link> {
    Some(Link { url: url(address)?, span, other_readings: Vec::new(), is_open_ended: false })
}

fn bare_link(readings: &[&str], draft: &str) -> Option<Link> {
    let (address, others) = readings.split_first()?;
    let link = link(&unescaped(address), Span::locate(address, draft))?;
    let others = others.iter().filter_map(|other| url(&unescaped(other))).unique();
    let other_readings = others.filter(|other| *other != link.url && other.origin() == link.url.origin()).collect();
    Some(Link { other_readings, is_open_ended: is_open_ended(&draft[..link.span.start], address), ..link })
}

fn url(address: &str) -> Option<Url> {
    let mut url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_fragment(None);
    (!is_placeholder(&url)).then_some(url)
}

/// As Markdown or LaTeX would show it: `a\_b` is `a_b`.
fn unescaped(address: &str) -> String {
    address.replace('\\', "").replace("&amp;", "&")
}

/// An address that stands for one that the reader is to fill in.
pub fn is_placeholder(url: &Url) -> bool {
    const HOSTS: &str = "example yourdomain mydomain domain yoursite mysite yourcompany mycompany yourapp myapp foo";
    const PARTS: &str =
        "username user-name yourname yourusername myusername yourorg myorg myrepo yourrepo repo-name xxx xxxx";
    let host = url.host_str().unwrap_or_default();
    let is_yours = |part: &str| part.starts_with("your-") || part.starts_with("your_");
    let is_reserved = host.rsplit('.').next().is_some_and(|end| is_among(end, "example test invalid tld"));
    let is_sample_host = host.rsplit('.').nth(1).is_some_and(|name| is_among(name, HOSTS))
        || host.split('.').any(|label| is_yours(label) || is_among(label, PARTS) || label == "myapp");
    let rest = &url[url::Position::BeforePath..];
    let is_template = ["%7B", "{", "%3C", "$", "...", "%E2%80%A6", "/:", "/path/to/", "YOUR_", "/*"]
        .iter()
        .any(|sign| rest.contains(sign) && !(*sign == "..." && rest.contains("/compare/")));
    let path = url.path().to_lowercase();
    let is_sample_path =
        path.split('/').any(|part| is_among(part, PARTS) || (is_yours(part) && part.split(['-', '_']).count() == 2))
            || starts_with_any(&path, &["/user/repo", "/owner/repo", "/org/repo", "/foo/bar"]);
    let is_host_template = host.contains(['{', '$', '*']) || host.contains("..");
    is_reserved || is_sample_host || is_template || is_sample_path || is_host_template
}

/// The base of an API, or a name in the form of a URL. Either may answer 404 and still be right.
fn is_endpoint(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let parts: Vec<&str> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    let is_version = |part: &str| matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]) && !part.contains('.');
    host.starts_with("api.")
        || host.starts_with("schemas.")
        || host.ends_with(".googleapis.com")
        || parts.last().is_some_and(|last| is_version(last) || is_among(last, "api graphql mcp"))
        || parts.first().is_some_and(|first| is_version(first))
        || parts.windows(2).any(|pair| pair[0] == "api" && is_version(pair[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(draft: &str) -> Vec<String> {
        find(&Outline::of(draft)).into_iter().map(|link| link.url.into()).collect()
    }

    #[test]
    fn links_end_where_the_sentence_takes_over() {
        for (draft, path) in [
            ("See https://kiln.dev/a_b.", "a_b"),
            ("(see https://kiln.dev/Kiln_(oven)), then", "Kiln_(oven)"),
            ("https://kiln.dev/a\\_b?x=1&amp;y[]=2", "a_b?x=1&y[]=2"),
            ("\\url{https://kiln.dev/a}", "a"),
            ("‘https://kiln.dev/a’", "a"),
            ("**https://kiln.dev/a**", "a"),
            ("| https://kiln.dev/a|", "a"),
            ("“https://kiln.dev/a”", "a"),
            ("https://kiln.dev/a[1]", "a"),
            ("詳細はhttps://kiln.dev/aを参照。", "a"),
            ("[https://kiln.dev/a](https://kiln.dev/a#top \"Title\")", "a"),
            ("[guide][g]\n\n[g]: https://kiln.dev/a?x=1&amp;y=2", "a?x=1&y=2"),
            ("[![badge](https://kiln.dev/b.svg)](https://kiln.dev/a)", "a"),
            ("<p><a href=\"https://kiln.dev/a\"><img src=\"https://kiln.dev/b.png\"></a></p>", "a"),
            ("https://kiln.dev/web/2020/https://oven.dev/", "web/2020/https://oven.dev/"),
        ] {
            assert_eq!(links(draft), [format!("https://kiln.dev/{path}")], "{draft}");
        }
    }

    #[test]
    fn placeholders_endpoints_and_code_are_not_links() {
        for draft in [
            "https://example.com/a https://docs.example.org https://shop.test/ https://your-site.com/",
            "https://kiln.dev/users/{id} https://kiln.dev/<name> https://kiln.dev/users/:id https://kiln.dev/a/...",
            "https://github.com/your-org/app https://github.com/user/repo https://$HOST/a https://kiln.dev/docs/*",
            "https://api.kiln.dev/things https://kiln.dev/api/v2/things https://kiln.dev/v1 POST https://kiln.dev/hooks",
            "`https://kiln.dev/a`\n\n```\ncurl https://kiln.dev/a\n```\n\n    get https://kiln.dev/a",
            "<!-- <a href=\"https://kiln.dev/a\"> -->\n\ngit+https://kiln.dev/a.git BASE=https://kiln.dev/a",
            "![badge][b]\n\n[b]: https://kiln.dev/a.svg\n[b]: https://kiln.dev/b.svg",
            "https://kiln.dev/a?key=[secret masked], https://k.ito:[secret masked]@kiln.dev and the https:// scheme",
        ] {
            assert_eq!(links(draft), [""; 0], "{draft}");
        }
    }
}

//! The templates, and the filters that they share.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::verdict_style::VerdictStyle;
use super::{direction, figures, markdown};
use crate::claims::Verdict;
use crate::report;
use crate::text;

pub const STYLE: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/prose.css"),
    include_str!("assets/lists.css"),
    include_str!("assets/charts.css"),
    include_str!("assets/review.css"),
    include_str!("assets/claims.css"),
    include_str!("assets/debate.css"),
    include_str!("assets/audit.css"),
    include_str!("assets/print.css"),
);
pub const SCRIPT: &str = include_str!("assets/script.js");
pub const ICON: &str = include_str!("assets/icon.svg");

/// A template failed to render.
#[derive(Debug, thiserror::Error)]
#[error("the page could not be made: {0}")]
pub struct PageError(#[from] minijinja::Error);

fn template(name: &str) -> Option<&'static str> {
    Some(match name {
        "layout.html" => include_str!("templates/layout.html"),
        "parts.html" => include_str!("templates/parts.html"),
        "reviews.html" => include_str!("templates/reviews.html"),
        "review.html" => include_str!("templates/review.html"),
        "claims.html" => include_str!("templates/claims.html"),
        "account.html" => include_str!("templates/account.html"),
        "corrected.html" => include_str!("templates/corrected.html"),
        "claim.html" => include_str!("templates/claim.html"),
        "markdown.html" => include_str!("templates/markdown.html"),
        "debates.html" => include_str!("templates/debates.html"),
        "debate.html" => include_str!("templates/debate.html"),
        "debate_section.html" => include_str!("templates/debate_section.html"),
        "reviewers.html" => include_str!("templates/reviewers.html"),
        "audit.html" => include_str!("templates/audit.html"),
        "problem.html" => include_str!("templates/problem.html"),
        _ => return None,
    })
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    let mut templates = Environment::new();
    templates.set_loader(|name| Ok(template(name)));
    templates.add_filter("prose", |source: &str| Value::from_safe_string(markdown::render(source, &[], &[])));
    templates.add_filter("with_code", |words: &str| Value::from_safe_string(markdown::with_code(words)));
    templates.add_filter("direction", |words: &str| direction::of(words));
    templates.add_filter("web_address", |address: &str| markdown::web_address(address));
    templates.add_filter("segment", |id: &str| utf8_percent_encode(id, IN_PATH).to_string());
    templates.add_filter("line", |words: &str, limit: usize| text::cut(&text::one_line(words), limit).into_owned());
    templates.add_filter("counted", |number: usize, noun: &str| text::count(number, noun));
    templates.add_filter("thousands", text::thousands);
    templates.add_filter("duration", report::duration);
    templates.add_filter("dollars", report::dollars);
    templates.add_filter("percent", figures::percent);
    templates.add_filter("time", figures::time);
    templates.add_filter("after_number", |verdict: Serde<Verdict>| verdict.0.in_words());
    templates.add_filter("verdict_style", |verdict: Serde<Verdict>| Value::from(Serde(VerdictStyle::of(verdict.0))));
    templates
});

/// Where a page has its style and its script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assets {
    /// The dashboard serves them.
    Linked,
    /// They are in the page, which then needs no other file.
    Inline,
}

pub fn render(name: &str, assets: Assets, values: Value) -> Result<String, PageError> {
    let standalone = (assets == Assets::Inline).then(|| {
        let (style, script) = (Value::from_safe_string(STYLE.into()), Value::from_safe_string(SCRIPT.into()));
        context! { style, script, nonce => uuid::Uuid::new_v4().simple().to_string() }
    });
    Ok(TEMPLATES.get_template(name)?.render(context! { standalone, ..values })?)
}

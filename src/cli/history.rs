//! `council list` and `council show`.

use itertools::Itertools;
use serde_json::json;

use super::exit::Exit;
use super::output::{self, FormatArgs, FormatWithHtml, print_message};
use super::settings::Settings;
use crate::dashboard::{self, Assets};
use crate::report::{self, Style};
use crate::store::{SavedReview, Store, StoreError};
use crate::text;

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only reviews that have all of these words, in any order
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
    /// At most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    output: FormatArgs,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// An id from `council list`, or a debate's id
    id: String,
    /// How to print it; html is one self-contained page
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: FormatWithHtml,
}

pub fn list(args: &ListArgs, settings: &Settings) -> Exit {
    let listing = Store::new(&settings.load()?).list_reviews(args.search.as_deref(), args.limit);
    listing.unreadable.iter().for_each(|file| print_message("warning", &file.to_string()));
    args.output.print(&listing.reviews, |style| match (&listing.reviews[..], &args.search) {
        ([], Some(_)) => "No saved review has all of those words.".into(),
        ([], None) => "No review is saved here yet. `council review FILE` makes one.".into(),
        (all, _) => all.iter().map(|it| it.listed(style)).join("\n"),
    })
}

pub fn show(args: &ShowArgs, settings: &Settings) -> Exit {
    let store = Store::new(&settings.load()?);
    let missing = match store.read_review(&args.id) {
        Ok(review) => return show_review(&review, args.format),
        Err(missing @ StoreError::NotFound(_)) => missing,
        Err(error) => return Err(error.into()),
    };
    match (store.read_debate(&args.id), args.format) {
        (Ok(saved), FormatWithHtml::Text) => output::print(&report::whole_debate(&saved.debate, Style::Terminal)),
        (Ok(saved), FormatWithHtml::Json) => output::print_json(&saved.json),
        (Ok(saved), FormatWithHtml::Html) => output::print(&dashboard::debate_page(&saved.debate, Assets::Inline)?),
        (Err(broken @ StoreError::Unreadable(_)), _) => Err(broken.into()),
        (Err(_), _) => Err(missing.into()),
    }
}

fn show_review(review: &SavedReview, view: FormatWithHtml) -> Exit {
    review.unreadable.iter().for_each(|file| print_message("warning", &file.to_string()));
    match (view, &review.json) {
        (FormatWithHtml::Text, _) => output::print(text::clean(&review.text()).trim_end()),
        (FormatWithHtml::Html, _) => output::print(&dashboard::review_page(review, Assets::Inline)?),
        (FormatWithHtml::Json, Some(record)) => output::print_json(record),
        (FormatWithHtml::Json, None) => {
            let mut listed = json!(review.summary());
            listed["markdown"] = json!(review.text());
            output::print_json(&listed)
        }
    }
}

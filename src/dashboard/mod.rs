//! The saved reviews and debates as web pages.

use crate::store::SavedReview;

/// A page could not be made.
#[derive(Debug, thiserror::Error)]
#[error("the page could not be made: {0}")]
pub struct PageError(#[from] minijinja::Error);

/// One review as a page that needs no other file.
pub fn standalone(review: &SavedReview) -> Result<String, PageError> {
    let page = "<!doctype html><meta charset=\"utf-8\"><title>{{ id|e }}</title><pre>{{ markdown|e }}</pre>";
    let (id, markdown) = (review.id.as_str(), review.markdown.as_deref().unwrap_or_default());
    Ok(minijinja::Environment::new().render_str(page, minijinja::context! { id, markdown })?)
}

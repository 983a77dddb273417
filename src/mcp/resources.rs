//! The saved reviews as resources.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents, ResourceTemplate};

use crate::pipeline::Council;
use crate::store::ReviewSummary;
use crate::text;

const PREFIX: &str = "council://reviews/";
const MARKDOWN: &str = "text/markdown";
const PAGE: usize = 100;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn template() -> ResourceTemplate {
    ResourceTemplate::new(format!("{PREFIX}{{id}}"), "review")
        .with_description("A saved review")
        .with_mime_type(MARKDOWN)
}

/// Newest first. The cursor is how many have been listed.
pub async fn list(council: &Council, cursor: Option<&str>) -> Result<ListResourcesResult, ErrorData> {
    let listed: usize = cursor.unwrap_or("0").parse().map_err(|_| ErrorData::invalid_params("unknown cursor", None))?;
    let end = listed.saturating_add(PAGE);
    let reviews = council.on_disk(move |store| store.list_reviews(None, Some(end.saturating_add(1)))).await.reviews;
    let resource = |review: &ReviewSummary| {
        let uri = format!("{PREFIX}{}", utf8_percent_encode(&review.id, RESERVED));
        Resource::new(uri, &review.id)
            .with_description(text::cut(&text::one_line(&review.title), 200))
            .with_mime_type(MARKDOWN)
    };
    let mut page = ListResourcesResult::with_all_items(reviews.iter().skip(listed).take(PAGE).map(resource).collect());
    page.next_cursor = (reviews.len() > end).then(|| end.to_string());
    Ok(page)
}

pub async fn read(council: &Council, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let missing =
        |why: String| ErrorData::resource_not_found(why, Some(serde_json::json!({"uri": text::head(uri, 500)})));
    let id = uri.strip_prefix(PREFIX).ok_or_else(|| missing(format!("a review's address begins with {PREFIX}")))?;
    let id = percent_decode_str(id).decode_utf8_lossy().into_owned();
    let saved =
        council.on_disk(move |store| store.read_review(&id)).await.map_err(|error| missing(error.to_string()))?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(saved.text(), uri).with_mime_type(MARKDOWN)]))
}

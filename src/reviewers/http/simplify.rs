//! Chooses which optional part of a request to drop when a server rejects it.

use chrono::Utc;

use super::error::RequestError;
use super::profile::{ReplyFormat, RequestProfile};
use super::wire::Wire;
use crate::reviewers::kinds::ProviderKind;
use crate::reviewers::provider::ErrorKind;

/// Fits a small context or a small allowance of tokens a minute, and still holds a review.
const SMALL_CAP: u32 = 2048;

const ABOUT_EFFORT: &[&str] = &["reasoning", "thinking", "effort"];
const ABOUT_FORMAT: &[&str] =
    &["response_format", "text.format", "schema", "json_object", "json_validate", "json mode", "grammar", "structured"];
const ABOUT_CAP: &[&str] = &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"];
const UNKNOWN_FIELD: &[&str] = &["unsupported", "not supported", "unknown", "unrecognized", "extra_forbidden"];

/// The profile to try next, if another could help. Each step only simplifies, so the retries end.
pub fn simpler_profile(profile: RequestProfile, error: &RequestError, kind: &ProviderKind) -> Option<RequestProfile> {
    let uses_responses = kind.wire == Wire::Responses && !profile.lacks_responses;
    let completions = uses_responses.then_some(RequestProfile { lacks_responses: true, ..profile });
    let api_error = match error {
        RequestError::Api(api_error) => api_error,
        RequestError::BadReply(ErrorKind::BadEndpoint, _) => return completions,
        _ => return None,
    };
    let without_effort = profile.low_effort.then_some(RequestProfile { low_effort: false, ..profile });
    // Some of Groq's models have an allowance for output alone, which is smaller still.
    let small_cap = api_error.number_after("(otpm): limit ").map_or(SMALL_CAP, |limit| limit.clamp(1, SMALL_CAP));
    let smaller = (profile.cap > small_cap).then_some(RequestProfile { cap: small_cap, ..profile });
    let has_json_step = profile.format == ReplyFormat::Schema && kind.wire.has_json_mode();
    let format = if has_json_step { ReplyFormat::Json } else { ReplyFormat::Prompt };
    let looser = (format != profile.format).then_some(RequestProfile { format, ..profile });
    let cap_field = if profile.cap_field == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
    let renamed = (!profile.is_cap_renamed).then_some(RequestProfile { cap_field, is_cap_renamed: true, ..profile });
    let about = |words: &[&str], next: Option<RequestProfile>| next.filter(|_| api_error.mentions(words));
    match api_error.kind(Utc::now()) {
        ErrorKind::BadEndpoint => completions,
        ErrorKind::ModelUnavailable if api_error.mentions(&["/responses"]) => completions,
        ErrorKind::TooLarge => about(ABOUT_CAP, smaller).or(about(&["requested"], smaller)),
        // OpenRouter has routes to the model, but none that takes all that was asked for.
        ErrorKind::ModelUnavailable if api_error.mentions(&["requested parameters"]) => {
            let with_usual_name = |looser| RequestProfile { cap_field: kind.profile.cap_field, ..looser };
            without_effort.or(renamed).or(looser.map(with_usual_name))
        }
        ErrorKind::BadRequest => about(&[profile.cap_field], about(UNKNOWN_FIELD, renamed))
            .or(about(ABOUT_EFFORT, without_effort))
            .or(about(ABOUT_FORMAT, looser))
            .or(about(ABOUT_CAP, smaller))
            .or(about(&["responses"], completions))
            // A server that could be anything may not say which field it rejects.
            .or(looser.filter(|_| kind.base_url.is_empty())),
        // Some local servers report a field that they do not know as a fault of their own.
        ErrorKind::Transient(_) if kind.base_url.is_empty() => about(ABOUT_FORMAT, looser),
        _ => None,
    }
}

//! Council's own four tools.

use itertools::Itertools;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::{abridged, caller};
use crate::clients::Client;
use crate::config::Depth;
use crate::pipeline::{Council, DebateState, HAD_TRANSCRIPT, Stage, Submission};
use crate::record::Outcome;
use crate::report::{self, Style, TOOL_RESULT_CHARS};
use crate::reviewers::RequestOptions;
use crate::store::SavedReview;
use crate::text;
use crate::workspace::Access;

const LISTED_BY_DEFAULT: usize = 20;
const DO_NOT_RETRY: &str = "Do not retry: the same call would fail the same way. Tell the user that the answer is \
    unchecked, and why.";

/// A tool's error is shown to the model as text.
pub type ToolError = Box<dyn std::error::Error + Send + Sync>;
pub type ToolResult = Result<CallToolResult, ToolError>;

/// One call of a tool.
pub struct ToolCall<'a> {
    pub council: &'a Council,
    /// The id that the call has in the client's transcript, if the client gives it.
    pub id: Option<String>,
    pub arguments: Arguments,
    pub options: RequestOptions,
    pub access: Access,
}

pub fn text_result(text: impl Into<String>) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text)])
}

pub fn error_result(message: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(format!("Error: {}", text::cut(&text::clean(message), 4_000)))])
}

/// Claude Code hides the text of a result that has structured content too, so that is added only when asked for.
fn with_json(text: String, wanted: bool, value: impl FnOnce() -> Value) -> CallToolResult {
    let mut result = text_result(text);
    result.structured_content = wanted.then(value);
    result
}

pub async fn review(ToolCall { council, id, arguments, options, access }: ToolCall<'_>) -> ToolResult {
    let wants_json = arguments.wants_json()?;
    let mut submission = Submission {
        query: arguments.required("user_query")?,
        sources: arguments.list("sources")?,
        context: arguments.optional("context")?.unwrap_or_default(),
        depth: arguments.optional("depth")?.map(|depth| depth.parse()).transpose()?,
        debate: arguments.flag("debate")?,
        access,
        working_dir: arguments.optional("cwd")?.map(Into::into),
        ..Submission::new(arguments.required("claude_response")?)
    };
    let config = council.config();
    submission.transcript = caller::transcript_before(id.filter(|_| access != Access::Remote), &config.env).await;
    let had_transcript = submission.transcript.is_some();
    let lacks_reviewers = submission.depth.unwrap_or(config.depth) != Depth::Checks
        && (config.awaits_plugin_key || !council.has_reviewer(&options).await);
    if lacks_reviewers {
        submission.depth = Some(Depth::Checks);
    }
    let reviewed = council.review_with(submission, options).await?;
    let has_failed = reviewed.record.outcome == Outcome::NotReviewed;
    let notice = if has_failed {
        Some(DO_NOT_RETRY.to_owned())
    } else if lacks_reviewers {
        Some(no_reviewer_notice(config.awaits_plugin_key))
    } else {
        (had_transcript && reviewed.record.depth != Depth::Checks).then(|| HAD_TRANSCRIPT.to_owned())
    };
    let report = [reviewed.summary()].iter().chain(&notice).join("\n\n");
    let mut result = with_json(report, wants_json, || {
        let mut record = abridged::within_limit(&reviewed);
        if let Some(notice) = notice {
            record["notice"] = json!(notice);
        }
        record
    });
    result.is_error = Some(has_failed);
    Ok(result)
}

fn no_reviewer_notice(is_plugin: bool) -> String {
    let how = match is_plugin {
        true => "In the plugin's options, the user can enter a Gemini key, or set Reviewers to command:claude, which spends \
            some of a Claude plan's usage limits on each review.".into(),
        false => format!(
            "To check a draft against sources with no key, the user can run `council fetch` (370 MB, once), or set \
             GEMINI_API_KEY for any draft. {}",
            Client::Claude.subscription_offer().unwrap_or_default()
        ),
    };
    format!(
        "No reviewer is set up, so only the checks by code ran. Tell the user that, and do not add one unasked. {how}"
    )
}

pub async fn status(call: ToolCall<'_>) -> ToolResult {
    let wants_json = call.arguments.wants_json()?;
    let status = call.council.status(&call.options).await;
    Ok(with_json(status.show(Style::Markdown), wants_json, || json!(status)))
}

pub async fn history(ToolCall { council, arguments, .. }: ToolCall<'_>) -> ToolResult {
    if let Some(id) = arguments.optional("id")? {
        return Ok(text_result(review_within_limit(&council.on_disk(move |store| store.read_review(&id)).await?)));
    }
    let (search, limit) = (arguments.optional("search")?, arguments.count("limit")?.unwrap_or(LISTED_BY_DEFAULT));
    let nothing = if search.is_some() { "No saved review has all of those words." } else { "No review is saved yet." };
    let listing = council.on_disk(move |store| store.list_reviews(search.as_deref(), Some(limit))).await;
    let mut lines = vec![if listing.reviews.is_empty() { nothing } else { "Saved reviews, newest first:" }.to_string()];
    lines.extend(listing.reviews.iter().map(|it| it.listed(Style::Markdown)));
    lines.extend(listing.unreadable.iter().map(|file| format!("- {}", Style::Markdown.inline(&file.to_string()))));
    Ok(text_result(text::cut(&lines.join("\n"), TOOL_RESULT_CHARS - 1)))
}

/// The whole file where it fits in a result, and otherwise what does, with the file's path.
fn review_within_limit(saved: &SavedReview) -> String {
    let whole = text::clean(&saved.text());
    match &saved.record {
        _ if whole.chars().count() < TOOL_RESULT_CHARS => whole,
        Some(record) => report::summary(record, Some(&saved.path), Style::Markdown),
        None => {
            let path = Style::Markdown.source(&text::cut(&saved.path.to_string_lossy(), 1_000));
            format!("{}\n\nFull review: {path}", text::cut(&whole, TOOL_RESULT_CHARS - 1_100))
        }
    }
}

pub async fn debate(call: ToolCall<'_>) -> ToolResult {
    let state = call.council.start_debate(&call.arguments.required("prompt")?, Stage::Results, &call.options).await?;
    Ok(text_result(debate_within_limit(&state, |state| state.show(Style::Markdown))))
}

/// All of the debate where it fits in a result. Otherwise each opinion and vote is shortened.
pub fn debate_within_limit(state: &DebateState, show: impl Fn(&DebateState) -> String) -> String {
    let note = format!("\n\nThis is shortened. view_debate has all of {}.", state.debate.debate_id);
    let shortened = [900, 200]
        .into_iter()
        .map(|chars| show(&DebateState { debate: state.debate.abridged(chars), ..state.clone() }) + &note);
    let mut versions = std::iter::once(show(state)).chain(shortened);
    let fitting = versions.find(|version| version.chars().count() < TOOL_RESULT_CHARS);
    fitting.unwrap_or_else(|| text::cut(&show(state), TOOL_RESULT_CHARS - 200).into_owned() + &note)
}

//! Parses a provider's error response, whatever its shape, and classifies it.
//!
//! The status alone misleads: a bad key is a 400 at Google and xAI, and spent credit is a 400, 401, 402, 403 or 429.

use std::time::Duration;

use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use serde_json::Value;

use super::provider::ErrorKind;
use crate::text;

/// Exhausted credit has no reset time, so it is retried after this long.
const CREDIT_RETRY_DELAY: TimeDelta = TimeDelta::minutes(15);
const MAX_WAIT: Duration = Duration::from_secs(24 * 3600);
const MAX_CHARACTERS: usize = 8000;

/// The bare words "quota" and "billing" are not among these: per-minute errors use them too.
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "insufficient balance",
    "billing_not_active",
    "billing_error",
    "credit_balance",
    "credit balance",
    "credits are depleted",
    "available credits",
    "out of credits",
    "out of usage",
    "out of extra usage",
    "spend_limit",
    "spend limit",
    "spending limit",
    "spend cap",
    "spending cap",
    "usage_limit",
    "usage limit",
    "hit your limit",
];
/// How Claude Code and Codex begin to say that a plan's limit is reached, whichever limit it is.
const PLAN_LIMIT: &[&str] = &["ve hit your", "ve reached your"];
/// OpenRouter holds credit back for the requests that are running, and frees it as they end.
const IN_FLIGHT: &[&str] = &["in-flight requests", "in_flight_budget"];
const DAILY: &[&str] = &["perday", "per day", "per-day", "daily"];
const BAD_KEY: &[&str] = &["api_key_invalid", "api key not valid", "incorrect api key", "invalid_api_key"];
const BAD_MODEL: &[&str] = &[
    "model_not_found",
    "model not found",
    "model_decommissioned",
    "invalid_model",
    "invalid model",
    "valid model id",
    "supported api model names",
    "no longer available",
    "issue with the selected model",
];
const TOO_LONG: &[&str] =
    &["context size", "context length", "context_length", "context window", "too long", "too large", "too many tokens"];

/// An error response from a provider.
#[derive(Debug, Default)]
pub struct ApiError {
    /// The HTTP status; for an error inside a 200, the one that it stands for. 0 where there is none.
    pub status: u16,
    /// The provider's own sentence. It may hold the key.
    pub reason: String,
    /// The wait that was asked for.
    pub wait: Option<Duration>,
    /// The header `x-should-retry`.
    pub should_retry: Option<bool>,
    /// The whole error in lower case, codes and details included.
    lowercase: String,
}

impl ApiError {
    /// Reads a body of JSON, HTML or plain text.
    pub fn read(status: u16, body: &str) -> Self {
        match serde_json::from_str::<Value>(body) {
            Ok(json) if json.is_object() || json.is_array() => Self::from_json(status, &json),
            _ => Self::from_text(status, page_title(body).unwrap_or(body), body),
        }
    }

    pub fn from_json(status: u16, body: &Value) -> Self {
        // Google's Chat Completions route wraps its error in a list.
        let body = body.get(0).unwrap_or(body);
        let mut error = if body["error"].is_object() { &body["error"] } else { body }.clone();
        if let Some(fields) = error.as_object_mut() {
            // The model's own words must not be taken for the provider's.
            fields.remove("failed_generation");
        }
        let sentence = ["message", "error", "detail"].iter().map(|name| &error[name]).find(|found| !found.is_null());
        let sentence = sentence.unwrap_or(&error);
        let reason = sentence.as_str().map_or_else(|| sentence.to_string(), str::to_string);
        let mut api_error = Self::from_text(status, &reason, &error.to_string());
        let details = error["details"].as_array().into_iter().flatten();
        api_error.wait =
            details.filter_map(|detail| parse_duration(detail["retryDelay"].as_str()?)).max().or(api_error.wait);
        if status == 200 {
            api_error.status = match error["code"].as_u64().and_then(|code| u16::try_from(code).ok()) {
                Some(code @ 400..600) => code,
                _ if api_error.mentions(&["rate_limit"]) => 429,
                _ if api_error.mentions(&["overloaded"]) => 503,
                _ if api_error.mentions(&["server_error"]) => 500,
                _ if api_error.mentions(&["unexpected endpoint"]) => 404,
                _ => status,
            };
        }
        api_error
    }

    fn from_text(status: u16, reason: &str, whole: &str) -> Self {
        let lowercase = text::head(whole, MAX_CHARACTERS).to_lowercase();
        let wait = ["try again in ", "retry in "].iter().find_map(|lead| parse_duration(lowercase.split_once(lead)?.1));
        Self { status, reason: text::one_line(text::head(reason, MAX_CHARACTERS)), wait, should_retry: None, lowercase }
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        text::contains_any(&self.lowercase, phrases)
    }

    pub fn is_per_minute(&self) -> bool {
        self.mentions(&["perminute", "per minute", "per min", "per-min"])
    }

    /// The number that follows these words.
    pub fn number_after(&self, words: &str) -> Option<u32> {
        self.lowercase.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    pub fn kind(&self, now: DateTime<Utc>) -> ErrorKind {
        let per_minute = self.is_per_minute();
        let kind = match self.status {
            402 if self.mentions(IN_FLIGHT) => ErrorKind::RateLimited { wait: self.wait, per_minute },
            0 if self.mentions(PLAN_LIMIT) && !self.mentions(&["rate limit"]) => {
                return ErrorKind::QuotaExhausted(now + CREDIT_RETRY_DELAY);
            }
            _ if self.mentions(NO_CREDIT) => return ErrorKind::QuotaExhausted(now + CREDIT_RETRY_DELAY),
            402 if self.wait.is_none() => return ErrorKind::QuotaExhausted(now + CREDIT_RETRY_DELAY),
            429 if self.mentions(&["limit: 0,", "limit: 0 ", "limit: 0\\n", "limit: 0\""]) => {
                return ErrorKind::ModelUnavailable;
            }
            429 if self.mentions(DAILY) => return ErrorKind::QuotaExhausted(self.daily_reset(now)),
            _ if self.mentions(BAD_KEY) => return ErrorKind::BadKey,
            _ if self.mentions(BAD_MODEL) => return ErrorKind::ModelUnavailable,
            413 => ErrorKind::TooLarge,
            429 if self.mentions(&["request too large"]) => ErrorKind::TooLarge,
            402 | 429 => ErrorKind::RateLimited { wait: self.wait, per_minute },
            200 | 400 | 422 | 500 if self.mentions(TOO_LONG) => ErrorKind::TooLarge,
            403 if self.mentions(&["moderation", "guardrail", "flagged"]) => ErrorKind::Refused,
            401 | 403 => ErrorKind::BadKey,
            404 if self.mentions(&["model", "no endpoints found"]) => ErrorKind::ModelUnavailable,
            300..400 | 404 | 405 | 501 => ErrorKind::BadEndpoint,
            400 if self.mentions(&["failed_precondition"]) => ErrorKind::Permanent,
            400 | 415 | 422 => ErrorKind::BadRequest,
            503 | 529 => ErrorKind::Overloaded(self.wait),
            408 | 409 | 500.. => ErrorKind::Transient(self.wait),
            _ => ErrorKind::Permanent,
        };
        match (self.should_retry, kind) {
            (Some(false), ErrorKind::Transient(_) | ErrorKind::Overloaded(_) | ErrorKind::RateLimited { .. }) => {
                ErrorKind::Permanent
            }
            (Some(true), ErrorKind::Permanent | ErrorKind::BadRequest) => ErrorKind::Transient(self.wait),
            _ => kind,
        }
    }

    fn daily_reset(&self, now: DateTime<Utc>) -> DateTime<Utc> {
        let next = |hour: i64| {
            let today = now.date_naive().and_time(NaiveTime::MIN).and_utc() + TimeDelta::hours(hour);
            if today > now { today } else { today + TimeDelta::days(1) }
        };
        match self.wait.filter(|wait| wait.as_secs() > 60) {
            Some(wait) => now + wait.min(MAX_WAIT),
            // Google's daily errors may carry a delay of seconds. Its day ends at midnight in California.
            None if self.mentions(&["quotaid"]) => next(7).min(next(8)),
            None => self.wait.map_or_else(|| next(0), |wait| now + wait),
        }
    }
}

fn page_title(body: &str) -> Option<&str> {
    if !body.trim_start().starts_with('<') {
        return None;
    }
    let between = |open: &str| Some(body.split_once(open)?.1.split_once("</")?.0);
    between("<title>").or_else(|| between("<h1>")).or(Some("an HTML page"))
}

/// Reads a length of time from the start of the text: `40s`, `1.5s`, `250ms`, `9h28m15.9s` or `20 seconds`.
fn parse_duration(text: &str) -> Option<Duration> {
    let (mut rest, mut total) = (text, None);
    loop {
        let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let Ok(number) = rest[..rest.len() - after_number.len()].parse::<f64>() else { break };
        let unit = after_number.trim_start();
        let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
        let Some((_, scale)) = units.iter().find(|(name, _)| unit.starts_with(name)) else { break };
        total = Some(total.unwrap_or(0.0) + number * scale);
        rest = unit.trim_start_matches(char::is_alphabetic);
    }
    wait_from_seconds(total?)
}

/// A wait from outside, which may be negative, absurd or not a number.
pub fn wait_from_seconds(number: f64) -> Option<Duration> {
    (number >= 0.0).then(|| Duration::from_secs_f64(number.min(MAX_WAIT.as_secs_f64())))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn waits_are_read_as_providers_write_them() {
        let cases = [("40s", 40_000), ("1.5s.", 1500), ("250ms", 250), ("1h2m3.5s", 3_723_500), ("20 seconds", 20_000)];
        for (text, millis) in cases {
            assert_eq!(parse_duration(text), Some(Duration::from_millis(millis)), "{text}");
        }
        assert_eq!(parse_duration("a moment"), None);
        assert_eq!(parse_duration(&format!("{}s", "9".repeat(400))), Some(MAX_WAIT));
        assert_eq!(wait_from_seconds(f64::NAN), None);
    }

    #[test]
    fn a_daily_limit_lasts_until_the_providers_day_ends() {
        let google = |delay: &str| json!({"details": [{"violations": [{"quotaId": "PerDay"}]}, {"retryDelay": delay}]});
        let cases = [
            ("12:00", google("7200s"), "01T14:00"),
            ("12:00", google("40s"), "02T07:00"),
            ("07:30", google("40s"), "01T08:00"),
            ("12:00", json!({"message": "tokens per day (TPD). Please try again in 13m."}), "01T12:13"),
            ("12:00", json!({"message": "free-models-per-day"}), "02T00:00"),
        ];
        let time = |text: &str| format!("2026-03-{text}:00Z").parse().unwrap();
        for (now, error, reset) in cases {
            let kind = ApiError::from_json(429, &json!({"error": error})).kind(time(&format!("01T{now}")));
            assert_eq!(kind, ErrorKind::QuotaExhausted(time(reset)), "{error}");
        }
    }
}

//! One address and the key that goes to it.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::error::RequestError;
use super::wire::{Wire, anthropic};
use crate::net::{self, Net, NetError};
use crate::reviewers::api_error::{ApiError, wait_from_seconds};
use crate::reviewers::provider::{ErrorKind, FinishReason, MAX_REPLY_BYTES, ProviderError, RawReply};
use crate::reviewers::redact::{redact, without};
use crate::text;

pub struct ModelServer {
    pub base: Url,
    /// The variable, and the key in it.
    pub key: Option<(String, SecretString)>,
    pub wire: Wire,
    pub net: Net,
    /// The setting that the address came from.
    pub url_setting: &'static str,
}

impl ModelServer {
    /// The host and port. The rest of the address is never shown, since it may carry a token.
    pub fn host(&self) -> String {
        let host = self.base.host_str().unwrap_or_default();
        self.base.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"))
    }

    pub fn is_local(&self) -> bool {
        net::is_loopback(&self.base)
    }

    /// A digest that stands for this address and key.
    pub fn account(&self, kind: &str) -> String {
        text::digest([kind, self.base.as_str(), self.secret()])
    }

    /// Says what to do when the key is refused.
    pub fn key_fix(&self) -> String {
        match &self.key {
            Some((variable, _)) => format!("check the key in {variable}"),
            None => "put its key in a variable, and name that in `api_key_env`".into(),
        }
    }

    pub fn redact(&self, message: &str) -> String {
        redact(message, self.secret())
    }

    pub fn without_key(&self, mut answer: RawReply) -> RawReply {
        if let FinishReason::Blocked(reason) | FinishReason::Interrupted(reason) | FinishReason::Other(reason) =
            &mut answer.finish_reason
        {
            *reason = self.redact(reason);
        }
        RawReply { text: without(&answer.text, self.secret()), model: without(&answer.model, self.secret()), ..answer }
    }

    fn secret(&self) -> &str {
        self.key.as_ref().map_or("", |(_, key)| key.expose_secret())
    }

    pub async fn get(&self, path: &str) -> Result<Value, RequestError> {
        self.send(self.request(Method::GET, path)?).await
    }

    /// Fails at once for a request that may not be sent. The future sends it.
    pub fn post(
        &self,
        path: &str,
        body: &Value,
    ) -> Result<impl Future<Output = Result<Value, RequestError>>, RequestError> {
        Ok(self.send(self.request(Method::POST, path)?.json(body)))
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, RequestError> {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path.split('/'));
        }
        let mut request = self.net.request(method, url).map_err(|error| self.unreachable(&error))?;
        if self.wire == Wire::Anthropic {
            request = request.header("anthropic-version", anthropic::API_VERSION);
        }
        let Some((_, key)) = &self.key else { return Ok(request) };
        let (header_name, mut value) = match (self.wire, HeaderValue::from_str(key.expose_secret())) {
            (Wire::Anthropic, Ok(value)) => ("x-api-key", value),
            (Wire::Gemini, Ok(value)) => ("x-goog-api-key", value),
            _ => return Ok(request.bearer_auth(key.expose_secret())),
        };
        value.set_sensitive(true);
        Ok(request.header(header_name, value))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, RequestError> {
        let response = request.send().await.map_err(|error| self.unreachable(&error.into()))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = net::read_body(response, MAX_REPLY_BYTES).await.map_err(|error| self.unreachable(&error))?;
        let body = text::to_unicode(&body, Some(encoding_rs::UTF_8));
        let body = &*text::repair_json(body.as_bytes());
        let bad_reply = |kind, detail: &str| Err(RequestError::BadReply(kind, detail.into()));
        let mut api_error = match serde_json::from_str::<Value>(body) {
            _ if !status.is_success() => ApiError::read(status.as_u16(), body),
            Ok(reply) if is_error(&reply) => ApiError::from_json(200, &reply),
            Ok(reply) if reply.is_object() || reply.is_array() => return Ok(reply),
            _ if body.trim().is_empty() => return bad_reply(ErrorKind::Transient(None), "an empty reply"),
            Err(error) if error.is_eof() => return bad_reply(ErrorKind::Transient(None), "half a reply"),
            _ => return bad_reply(ErrorKind::BadEndpoint, "its reply is not JSON"),
        };
        api_error.wait = retry_after(&headers).or(api_error.wait);
        api_error.should_retry = header(&headers, "x-should-retry").and_then(|value| value.parse().ok());
        Err(RequestError::Api(api_error))
    }

    fn unreachable(&self, error: &NetError) -> RequestError {
        let (message, setting) = (self.redact(&error.to_string()), self.url_setting);
        let what = if self.is_local() { "that the server is running" } else { "your network" };
        RequestError::Network(match error {
            NetError::Transport(_) if !message.contains("certificate") => {
                ProviderError::new(ErrorKind::Transient(None), format!("{message}; check {what}, and {setting}"))
            }
            _ => ProviderError::permanent(message),
        })
    }
}

fn is_error(reply: &Value) -> bool {
    let has_content = |error: &Value| match error {
        Value::Object(fields) => !fields.is_empty(),
        _ => error.as_str().is_some_and(|error| !error.is_empty()),
    };
    has_content(&reply["error"]) || reply["object"] == "error"
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<f64>().ok();
    let date = || httpdate::parse_http_date(header(headers, "retry-after")?).ok();
    let until_date = || Some(date()?.duration_since(SystemTime::now()).ok()?.as_secs_f64());
    wait_from_seconds(
        number("retry-after-ms").map(|millis| millis / 1000.0).or(number("retry-after")).or_else(until_date)?,
    )
}

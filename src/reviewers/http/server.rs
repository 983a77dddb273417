//! One address and the key that goes to it.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::wire::Wire;
use crate::config::{Env, ReviewerConfig};
use crate::net::{self, Net, NetError};
use crate::reviewers::Meter;
use crate::reviewers::complaint::{Complaint, seconds};
use crate::reviewers::kinds::{Kind, OLLAMA};
use crate::reviewers::provider::{Answer, Cause, Ending, Failure, MAX_REPLY_BYTES};
use crate::reviewers::redact::{redact, without};
use crate::text;

/// Why a request has no answer, before it is put in words for the user.
pub enum Trouble {
    Complaint(Complaint),
    /// Something that we noticed in a reply.
    Found(Cause, String),
    Net(Failure),
}

pub struct Server {
    base: Url,
    /// The variable, and the key in it.
    key: Option<(String, SecretString)>,
    wire: &'static dyn Wire,
    net: Net,
    /// The setting that the address came from.
    pub url_setting: String,
}

impl Server {
    pub fn new(kind: &Kind, seat: &ReviewerConfig, env: &Env, net: &Net) -> Result<Self, String> {
        // A key that the file chose goes where the file says, or to its vendor: never where a stray variable points.
        let from_variable =
            env.get(kind.url_variable).filter(|_| seat.base_url.is_none() && seat.api_key_env.is_none());
        let url_setting = if from_variable.is_some() { kind.url_variable } else { "`base_url`" };
        let address = seat.base_url.as_deref().or(from_variable).unwrap_or(kind.base_url);
        if address.is_empty() {
            return Err("it has no address; set `base_url` in its [[reviewers]] table in the settings file".into());
        }
        let base = base_url(address, kind)
            .ok_or_else(|| format!("{url_setting} is not a web address; it must begin with http:// or https://"))?;
        let key = match seat.api_key_env.as_deref().unwrap_or(kind.key_variable) {
            "" => None,
            variable => Some((variable.to_string(), key(variable, env)?)),
        };
        Ok(Self { base, key, wire: kind.wire, net: net.clone(), url_setting: url_setting.into() })
    }

    /// The host and port. The rest of the address is never shown, since it may carry a token.
    pub fn host(&self) -> String {
        let host = self.base.host_str().unwrap_or_default();
        self.base.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"))
    }

    pub fn is_local(&self) -> bool {
        net::is_loopback(&self.base)
    }

    pub fn digest(&self, kind: &str) -> String {
        text::digest([kind, self.base.as_str(), self.secret()])
    }

    pub fn key_fix(&self) -> String {
        match &self.key {
            Some((variable, _)) => format!("check the key in {variable}"),
            None => "put its key in a variable, and name that in `api_key_env`".into(),
        }
    }

    pub fn redact(&self, message: &str) -> String {
        redact(message, self.secret())
    }

    pub fn without_key(&self, mut answer: Answer) -> Answer {
        if let Ending::Blocked(reason) | Ending::Interrupted(reason) | Ending::Other(reason) = &mut answer.ending {
            *reason = self.redact(reason);
        }
        Answer { text: without(&answer.text, self.secret()), model: without(&answer.model, self.secret()), ..answer }
    }

    fn secret(&self) -> &str {
        self.key.as_ref().map_or("", |(_, key)| key.expose_secret())
    }

    pub async fn get(&self, path: &str) -> Result<Value, Trouble> {
        self.send(self.request(Method::GET, path)?).await
    }

    pub async fn post(&self, path: &str, body: &Value, meter: &Meter) -> Result<Value, Trouble> {
        let request = self.request(Method::POST, path)?.json(body);
        meter.count_call();
        self.send(request).await
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Trouble> {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path.split('/'));
        }
        let mut request = self.net.request(method, url).map_err(|error| self.unreachable(&error))?;
        for (name, value) in self.wire.headers() {
            request = request.header(*name, *value);
        }
        let Some((_, key)) = &self.key else { return Ok(request) };
        Ok(match (self.wire.key_header(), HeaderValue::from_str(key.expose_secret())) {
            (Some(name), Ok(mut value)) => {
                value.set_sensitive(true);
                request.header(name, value)
            }
            _ => request.bearer_auth(key.expose_secret()),
        })
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, Trouble> {
        let response = request.send().await.map_err(|error| self.unreachable(&error.into()))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = net::read_body(response, MAX_REPLY_BYTES).await.map_err(|error| self.unreachable(&error))?;
        let body = String::from_utf8_lossy(&body);
        let body = body.trim_start_matches('\u{feff}');
        let mut complaint = match serde_json::from_str::<Value>(body) {
            _ if !status.is_success() => Complaint::read(status.as_u16(), body),
            Ok(reply) if is_error(&reply) => Complaint::from_json(200, &reply),
            Ok(reply) if reply.is_object() || reply.is_array() => return Ok(reply),
            _ if body.trim().is_empty() => return Err(Trouble::Found(Cause::Passing(None), "an empty reply".into())),
            Err(error) if error.is_eof() => return Err(Trouble::Found(Cause::Passing(None), "half a reply".into())),
            _ => return Err(Trouble::Found(Cause::Route, "its reply is not JSON".into())),
        };
        complaint.wait = retry_after(&headers).or(complaint.wait);
        complaint.should_retry = header(&headers, "x-should-retry").and_then(|value| value.parse().ok());
        Err(Trouble::Complaint(complaint))
    }

    fn unreachable(&self, error: &NetError) -> Trouble {
        let (message, setting) = (self.redact(&error.to_string()), &self.url_setting);
        let what = if self.is_local() { "that the server is running" } else { "your network" };
        Trouble::Net(match error {
            NetError::Transport(_) if !message.contains("certificate") => {
                Failure::new(Cause::Passing(None), format!("{message}; check {what}, and {setting}"))
            }
            _ => Failure::lasting(message),
        })
    }
}

fn key(variable: &str, env: &Env) -> Result<SecretString, String> {
    let is_name = variable.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if !is_name && env.iter().all(|(name, _)| name != variable) {
        // It is not repeated, since it may be the key itself.
        return Err("`api_key_env` names no variable that is set; it takes a variable's name, not the key".into());
    }
    env.key(variable).map_err(|problem| problem.to_string())
}

fn base_url(address: &str, kind: &Kind) -> Option<Url> {
    let is_ollama = kind.name == OLLAMA.name;
    let mut url =
        if is_ollama && !address.contains("://") { ollama_host(address)? } else { Url::parse(address).ok()? };
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    // `OLLAMA_HOST` also tells the server where to listen, and "everywhere" includes this machine.
    if is_ollama && matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    // People paste the whole endpoint, or the address of Ollama's other API.
    let mut path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    if is_ollama {
        path = path.trim_end_matches("/v1").trim_end_matches("/api");
    }
    let has_version = kind.version.is_empty() || path.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
    let path = if has_version { path.to_string() } else { format!("{path}/{}", kind.version) };
    url.set_path(&path);
    Some(url)
}

/// `host`, `host:port` or `:port`, as Ollama itself reads them.
fn ollama_host(address: &str) -> Option<Url> {
    let host = if address.starts_with(':') { "127.0.0.1" } else { "" };
    // A scheme with no default port keeps a port of 80.
    let has_port = Url::parse(&format!("ollama://{host}{address}")).ok()?.port().is_some();
    let mut url = Url::parse(&format!("http://{host}{address}")).ok()?;
    if !has_port {
        url.set_port(Url::parse(OLLAMA.base_url).ok()?.port()).ok()?;
    }
    Some(url)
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
    seconds(number("retry-after-ms").map(|millis| millis / 1000.0).or(number("retry-after")).or_else(until_date)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reviewers::kinds::KINDS;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let cases = [
            ("ollama", "box", "http://box:11434/"),
            ("ollama", "box:80", "http://box/"),
            ("ollama", "http://box", "http://box/"),
            ("ollama", ":11500", "http://127.0.0.1:11500/"),
            ("ollama", "0.0.0.0", "http://127.0.0.1:11434/"),
            ("ollama", "http://box:1/v1/", "http://box:1/"),
            ("gemini", "https://box/", "https://box/v1beta"),
            ("gemini", "https://box/v1", "https://box/v1"),
            ("anthropic", "https://box/claude", "https://box/claude/v1"),
            ("compatible", "http://box/v1/chat/completions?version=2", "http://box/v1?version=2"),
        ];
        let read = |kind, address| base_url(address, KINDS.iter().find(|known| known.name == kind).unwrap());
        for (kind, address, expected) in cases {
            assert_eq!(read(kind, address).unwrap().as_str(), expected);
        }
        assert_eq!(read("compatible", "localhost:8000/v1"), None);
    }

    #[test]
    fn a_key_that_the_file_chose_ignores_the_vendors_address_variable() {
        let variables = [("OLLAMA_HOST", "stray"), ("LAB_KEY", "abc")];
        let env: Env = variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let host = |seat| Server::new(&OLLAMA, &seat, &env, &Net::new(true)).unwrap().host();
        assert_eq!(host(ReviewerConfig::default()), "stray:11434");
        assert_eq!(
            host(ReviewerConfig { api_key_env: Some("LAB_KEY".into()), ..Default::default() }),
            "127.0.0.1:11434"
        );
    }
}

//! Calls a search service or a registry, within its rate limits.

use std::time::{Duration, SystemTime};

use encoding_rs::UTF_8;
use parking_lot::Mutex;
use reqwest::header::{LOCATION, RETRY_AFTER};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use url::Url;

use crate::net::{self, Net, NetError};
use crate::text;

const MAX_REPLY_BYTES: usize = 8_000_000;
/// A service that asks for a longer pause than this is left alone until then.
const MAX_RETRY_PAUSE: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(3600);

/// The fixed facts about a service.
#[derive(Clone, Copy)]
pub struct Service {
    /// Its key under `[evidence.endpoints]`.
    pub key: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    /// Empty where there is no public instance.
    pub base_url: &'static str,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// Between the starts of two requests, once the burst is spent.
    pub gap: Duration,
    pub burst: u32,
    pub concurrency: usize,
    /// For one request.
    pub timeout: Duration,
}

impl Limits {
    pub const fn new(gap_millis: u64, burst: u32, concurrency: usize) -> Self {
        Self { gap: Duration::from_millis(gap_millis), burst, concurrency, timeout: Duration::from_millis(2500) }
    }

    /// The same limits for a service that takes longer to answer.
    pub const fn slow(self) -> Self {
        Self { timeout: Duration::from_millis(3500), ..self }
    }
}

pub struct Api {
    pub service: Service,
    base_url: String,
    net: Net,
    slots: Semaphore,
    /// When the requests so far would have ended, had each waited a full gap.
    busy_until: tokio::sync::Mutex<Instant>,
    /// Requests that began before this moment fail for this reason, so that a dead service is waited for only once.
    outage: Mutex<Option<(Instant, String)>>,
}

/// A reply of any status.
pub struct ApiResponse {
    pub status: StatusCode,
    pub body: String,
    retry_after: Option<Duration>,
    moved_to: Option<String>,
}

impl Api {
    pub fn new(service: Service, endpoint: Option<&str>, net: &Net) -> Self {
        Self {
            service,
            base_url: endpoint.unwrap_or(service.base_url).trim().trim_end_matches('/').into(),
            net: net.clone(),
            slots: Semaphore::new(service.limits.concurrency),
            busy_until: Instant::now().into(),
            outage: Mutex::default(),
        }
    }

    /// The base URL with these segments, each escaped, added to its path.
    pub fn url(&self, segments: &[&str]) -> Result<Url, String> {
        self.url_in("en", segments)
    }

    /// Like [`Api::url`], with this language in the place of `{lang}`.
    pub fn url_in(&self, language: &str, segments: &[&str]) -> Result<Url, String> {
        let problem = || format!("set `{}` under [evidence.endpoints] to an http or https URL", self.service.key);
        let url = Url::parse(&self.base_url.replace("{lang}", language)).ok();
        let mut url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(problem)?;
        url.path_segments_mut().map_err(|()| problem())?.pop_if_empty().extend(segments);
        Ok(url)
    }

    /// Whether offline mode forbids the service.
    pub fn is_blocked_offline(&self) -> bool {
        self.url(&[]).is_ok_and(|url| self.net.permit(&url).is_err())
    }

    /// Follows one redirect within the service, as PyPI gives for another spelling of a name.
    pub async fn get(&self, url: Url) -> Result<ApiResponse, String> {
        let answer = self.send(Method::GET, url.clone(), |request| request).await?;
        match answer.moved_to.as_ref().and_then(|location| url.join(location).ok()) {
            Some(next) if next.origin() == url.origin() => self.send(Method::GET, next, |request| request).await,
            _ => Ok(answer),
        }
    }

    /// Waits its turn and sends. A request that is told to wait a moment is sent once more.
    pub async fn send(
        &self,
        method: Method,
        url: Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<ApiResponse, String> {
        let began = Instant::now();
        let request =
            || self.net.request(method.clone(), url.clone()).map(&complete).map_err(|error| error.to_string());
        let first = request()?;
        let _slot = self.slots.acquire().await;
        let mut answer = self.exchange(first, began).await?;
        if let Some(pause) = answer.pause().filter(|pause| *pause <= MAX_RETRY_PAUSE) {
            sleep(pause).await;
            answer = self.exchange(request()?, began).await?;
        }
        if let Some(pause) = answer.pause() {
            self.back_off(pause.min(MAX_BACKOFF), format!("it answered {} and asked for a pause", answer.status));
        }
        Ok(answer)
    }

    async fn exchange(&self, request: RequestBuilder, began: Instant) -> Result<ApiResponse, String> {
        let Limits { gap, burst, timeout: limit, .. } = self.service.limits;
        {
            let mut busy_until = self.busy_until.lock().await;
            if let Some((_, why)) = self.outage.lock().clone().filter(|(until, _)| began < *until) {
                return Err(why);
            }
            if let Some(turn) = busy_until.checked_sub(gap * (burst - 1)).filter(|turn| *turn > Instant::now()) {
                sleep_until(turn).await;
            }
            *busy_until = Instant::now().max(*busy_until) + gap;
        }
        let answer = async {
            let response = request.send().await?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            let retry_after = header(RETRY_AFTER).and_then(retry_after);
            let status = response.status();
            let moved_to = header(LOCATION).filter(|_| status.is_redirection()).map(String::from);
            let body = text::to_unicode(&net::read_body(response, MAX_REPLY_BYTES).await?, Some(UTF_8)).into_owned();
            Ok(ApiResponse { status, body, retry_after, moved_to })
        };
        let late = || NetError::Transport(format!("no answer came in {} seconds", limit.as_secs_f32()));
        timeout(limit, answer).await.unwrap_or_else(|_| Err(late())).map_err(|error| {
            if matches!(error, NetError::Transport(_)) {
                self.back_off(Duration::ZERO, error.to_string());
            }
            error.to_string()
        })
    }

    fn back_off(&self, pause: Duration, why: String) {
        let mut outage = self.outage.lock();
        *outage = outage.take().max(Some((Instant::now() + pause, why)));
    }
}

/// The header holds seconds or a date.
fn retry_after(header: &str) -> Option<Duration> {
    let until_date =
        || Some(httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    header.trim().parse().ok().map(Duration::from_secs).or_else(until_date)
}

impl ApiResponse {
    /// The body of a successful reply, or the service's own reason.
    pub fn json(&self) -> Result<Value, String> {
        let body = serde_json::from_str::<Value>(&self.body);
        if self.status.is_success() {
            return body.ok().filter(Value::is_object).ok_or("its reply is not the JSON that was expected".into());
        }
        let body = body.unwrap_or_default();
        let places = ["/detail/error", "/error/message", "/error/detail", "/errors/0/detail", "/error", "/message"];
        let reason = places.iter().find_map(|place| body.pointer(place)?.as_str());
        let reason = reason.map(|reason| format!(" ({})", text::one_line(reason))).unwrap_or_default();
        Err(format!("it answered {}{reason}", self.status.as_u16()))
    }

    /// Like [`ApiResponse::json`], with `None` for a clear "not found".
    pub fn found(&self) -> Result<Option<Value>, String> {
        if self.status == StatusCode::NOT_FOUND { Ok(None) } else { self.json().map(Some) }
    }

    /// How long the service asks to be left alone. Waiting does not bring back a spent quota.
    fn pause(&self) -> Option<Duration> {
        match self.status {
            StatusCode::TOO_MANY_REQUESTS if !self.body.contains("QUOTA_LIMITED") => {
                let body = serde_json::from_str::<Value>(&self.body).unwrap_or_default();
                let in_body = body["error"]["retry_after_seconds"].as_u64().map(Duration::from_secs);
                Some(self.retry_after.or(in_body).unwrap_or(MAX_RETRY_PAUSE))
            }
            StatusCode::SERVICE_UNAVAILABLE => self.retry_after,
            _ => None,
        }
    }
}

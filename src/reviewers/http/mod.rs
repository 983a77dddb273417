//! A provider behind an HTTP API. What differs between vendors is in [`wire`].

mod manner;
mod server;
pub mod wire;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use chrono::Utc;

use super::kinds::{Kind, OLLAMA};
use super::model::Route;
use super::provider::{Answer, Cause, Failure, Provider};
use super::{Destination, Question};
use crate::config::{Env, ReviewerConfig};
use crate::net::Net;
use crate::text;
use manner::Manner;
use server::{Server, Trouble};
use wire::{Ollama, Wire};

/// The form of request that each account and model has been found to take.
#[derive(Default)]
pub struct Lessons(Mutex<HashMap<(String, String), Manner>>);

impl Lessons {
    fn lock(&self) -> MutexGuard<'_, HashMap<(String, String), Manner>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Api {
    kind: &'static Kind,
    server: Server,
    account: String,
    first_manner: Manner,
    lessons: Arc<Lessons>,
    /// How to name the settings in a message.
    model_setting: String,
}

/// Checks a seat's settings, and fills in what they leave unset. The error names the setting to change.
pub fn route(
    kind: &'static Kind,
    seat: &ReviewerConfig,
    env: &Env,
    net: &Net,
    lessons: &Arc<Lessons>,
) -> Result<Route, String> {
    let server = Server::new(kind, seat, env, net)?;
    let name = kind.name;
    let model = seat.model.as_deref().or(env.get(kind.model_variable)).unwrap_or(kind.model);
    if model.is_empty() {
        return Err(format!("it has no model; set `model`, or write `{name}:MODEL` in COUNCIL_REVIEWERS"));
    }
    let model_setting = match kind.model_variable {
        variable if seat.model.is_none() && !variable.is_empty() => variable.into(),
        _ => format!("`model`, or `{name}:MODEL` in COUNCIL_REVIEWERS"),
    };
    let first_manner = Manner { cap: seat.max_output_tokens.map_or(kind.manner.cap, u32::from), ..kind.manner };
    let account = server.digest(name);
    let api = Api { kind, server, account, first_manner, lessons: lessons.clone(), model_setting };
    Ok(Route { provider: Box::new(api), model: model.into(), vendor: kind.vendor })
}

/// The models of an Ollama on this machine, if one answers.
pub async fn installed_ollama_models(env: &Env, net: &Net) -> Option<Vec<String>> {
    let server = Server::new(&OLLAMA, &ReviewerConfig::default(), env, net).ok().filter(Server::is_local)?;
    Ollama::installed(&server).await.ok()
}

impl Api {
    fn wire(&self, manner: Manner) -> &'static dyn Wire {
        self.kind.older_wire.filter(|_| manner.older_wire).unwrap_or(self.kind.wire)
    }

    /// Puts the provider's reason together with the setting to change.
    fn explain(&self, trouble: Trouble, model: &str) -> Failure {
        let (cause, said) = match trouble {
            Trouble::Complaint(complaint) => {
                let reason = self.server.redact(&complaint.reason);
                let reason = text::cut(reason.trim_end_matches('.'), 300);
                let separator = if reason.is_empty() { "" } else { ": " };
                (complaint.cause(Utc::now()), format!("HTTP {}{separator}{reason}", complaint.status))
            }
            Trouble::Found(cause, said) => (cause, self.server.redact(&said)),
            Trouble::Net(failure) => return failure,
        };
        let (host, url_setting, model_setting) = (self.server.host(), &self.server.url_setting, &self.model_setting);
        let (what, fix) = match cause {
            Cause::Key => (format!("{host} refused access"), self.server.key_fix()),
            Cause::Model => (format!("the model `{model}` is not available"), format!("change {model_setting}")),
            Cause::Route => (format!("{host} does not answer as this API should"), format!("check {url_setting}")),
            Cause::Size => (
                format!("the request is too large for `{model}`"),
                "send a shorter draft, lower `max_output_tokens` or use a model with a longer context".into(),
            ),
            Cause::Limited { .. } => ("its rate limit was reached".into(), "wait, or use `--depth quick`".into()),
            Cause::Spent(_) => (
                format!("the quota or credit for `{model}` is spent"),
                "check your plan, or list other models in `fallback_models`".into(),
            ),
            Cause::Passing(_) => (format!("{host} failed"), format!("try again later, or check {url_setting}")),
            Cause::Form | Cause::Lasting => (format!("{host} refused the request"), format!("check {model_setting}")),
        };
        Failure::new(cause, format!("{what} ({said}); {fix}"))
    }
}

#[async_trait]
impl Provider for Api {
    /// A request that is refused for its form is sent again in a plainer one, which is then remembered.
    async fn attempt(&self, model: &str, question: &Question) -> Result<Answer, Failure> {
        let lesson = (format!("{} {}", self.account, self.first_manner.cap), model.to_string());
        let mut manner = self.lessons.lock().get(&lesson).copied().unwrap_or(self.first_manner);
        loop {
            let wire = self.wire(manner);
            let (path, body) = wire.request(model, question, manner);
            let reply = self.server.post(&path, &body, &question.meter).await;
            let trouble = match reply.and_then(|reply| wire.read(&reply)) {
                Ok(answer) => return Ok(self.server.without_key(answer)),
                Err(trouble) => trouble,
            };
            let Some(plainer) = manner.after(&trouble, self.kind) else {
                let failure = self.explain(trouble, model);
                if matches!(failure.cause, Cause::Form | Cause::Size | Cause::Route) {
                    // No form helped, so the form was not the trouble.
                    self.lessons.lock().remove(&lesson);
                }
                return Err(failure);
            };
            tracing::debug!("{} refused a request; trying {plainer:?}", self.server.host());
            manner = plainer;
            // A cap that was lowered for one long prompt would cut the replies to short ones.
            self.lessons.lock().insert(lesson.clone(), Manner { cap: self.first_manner.cap, ..manner });
        }
    }

    async fn check(&self, model: &str) -> Result<(), Failure> {
        self.kind.wire.check(&self.server, model).await.map_err(|trouble| self.explain(trouble, model))
    }

    fn destination(&self) -> Destination {
        let host = self.server.host();
        if self.server.is_local() { Destination::Local(host) } else { Destination::Remote(host) }
    }

    fn account(&self) -> Option<&str> {
        Some(&self.account)
    }
}

//! A provider behind an HTTP API. What differs between vendors is in [`wire`].

mod availability;
mod endpoint;
mod error;
mod ollama_tags;
pub mod profile;
mod profile_cache;
mod server;
mod simplify;
pub mod wire;

use std::sync::Arc;

use async_trait::async_trait;
use chrono::Utc;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::kinds::{OLLAMA, ProviderKind};
use super::prices::PriceList;
use super::provider::{ErrorKind, FinishReason, Provider, ProviderError, ProviderSetup, RawReply, send_metered};
use super::{Destination, Question};
use crate::config::{Env, ReviewerConfig};
use crate::net::{Net, NetError};
use crate::text;
use error::RequestError;
use profile::{ReplyFormat, RequestProfile};
pub use profile_cache::ProfileCache;
use server::ModelServer;
use simplify::simpler_profile;
use wire::{Wire, anthropic};

/// How often a reply that the provider paused is asked to go on.
const MAX_PAUSES: usize = 2;
const OR_FALLBACKS: &str = "or list other models in `fallback_models`";

struct ProviderApi {
    kind: &'static ProviderKind,
    server: ModelServer,
    initial_profile: RequestProfile,
    profiles: Arc<ProfileCache>,
    /// The setting that chose the model, as a message names it.
    model_setting: String,
    /// The model and its fallbacks.
    models: Vec<String>,
    /// Ollama's list of models, once it has been asked for.
    tags: OnceCell<Value>,
}

/// Checks a reviewer's settings, and fills in what they leave unset. The error names the setting to change.
pub fn set_up_provider(
    kind: &'static ProviderKind,
    settings: &ReviewerConfig,
    env: &Env,
    net: &Net,
    profiles: &Arc<ProfileCache>,
) -> Result<ProviderSetup, String> {
    let server = endpoint::resolve(kind, settings, env, net)?;
    let name = kind.name;
    let model = settings.model.as_deref().or(env.get(kind.model_variable)).unwrap_or(kind.model);
    if model.is_empty() {
        return Err(format!("it has no model; set `model`, or write `{name}:MODEL` in COUNCIL_REVIEWERS"));
    }
    let model_setting = match kind.model_variable {
        variable if settings.model.is_none() && !variable.is_empty() => variable.into(),
        _ => format!("`model`, or `{name}:MODEL` in COUNCIL_REVIEWERS"),
    };
    let initial_profile =
        RequestProfile { cap: settings.max_output_tokens.map_or(kind.profile.cap, u32::from), ..kind.profile };
    let account = server.account(name);
    let models = [&[model.to_string()], &settings.fallback_models[..]].concat();
    let (profiles, tags) = (profiles.clone(), OnceCell::new());
    let api = ProviderApi { kind, server, initial_profile, profiles, model_setting, models, tags };
    Ok(ProviderSetup { provider: Box::new(api), model: model.into(), vendor: kind.vendor, account: Some(account) })
}

/// The models that an Ollama on this machine runs itself, if one answers.
pub async fn installed_ollama_models(env: &Env, net: &Net) -> Option<Vec<String>> {
    let server = endpoint::resolve(&OLLAMA, &ReviewerConfig::default(), env, net).ok().filter(ModelServer::is_local)?;
    let tags = server.get(ollama_tags::PATH).await.ok()?;
    Some(ollama_tags::names(&tags).into_iter().filter(|name| ollama_tags::remote_host(&tags, name).is_none()).collect())
}

impl ProviderApi {
    fn prices(&self, model: &str) -> PriceList<'_> {
        match (self.kind.price_id, self.server.is_local()) {
            ("", true) if self.kind.name == OLLAMA.name && self.forwarded_to(model).is_none() => PriceList::Local,
            // Any other server on this machine may be a gateway to a paid one.
            ("", true) => PriceList::Unknown,
            ("", false) => PriceList::AtAddress(self.server.base.as_str()),
            (vendor, _) => PriceList::Vendor(vendor),
        }
    }

    async fn send(&self, model: &str, question: &Question, profile: RequestProfile) -> Result<RawReply, RequestError> {
        let wire = if profile.lacks_responses { Wire::Completions } else { self.kind.wire };
        let (path, mut body) = wire.request(model, question, profile);
        let (mut passages, mut pauses) = (Vec::new(), 0);
        loop {
            let response = self.server.post(&path, &body)?;
            let reply = async { Ok::<_, RequestError>(self.server.without_key(wire.read(&response.await?)?)) };
            let mut reply = send_metered(question, model, self.prices(model), reply).await?;
            passages.append(&mut reply.passages);
            match reply.finish_reason {
                FinishReason::Paused(content) if pauses < MAX_PAUSES => anthropic::resume(&mut body, content),
                _ => return Ok(RawReply { passages, ..reply }),
            }
            pauses += 1;
        }
    }

    /// Where a server on this machine sends what this model is asked, as far as is known by now.
    fn forwarded_to(&self, model: &str) -> Option<String> {
        ollama_tags::remote_host(self.tags.get().unwrap_or(&Value::Null), model).filter(|_| self.server.is_local())
    }

    /// Finds out whether the model is forwarded, which offline mode forbids.
    async fn check_forwarding(&self, model: &str) -> Result<(), ProviderError> {
        if self.kind.name == OLLAMA.name {
            let tags = self.tags.get_or_try_init(|| self.server.get(ollama_tags::PATH)).await;
            tags.map_err(|error| self.explain(error, model))?;
        }
        let Some(host) = self.forwarded_to(model).filter(|_| self.server.net.is_offline()) else { return Ok(()) };
        let (refusal, setting) = (NetError::Offline(host), &self.model_setting);
        Err(ProviderError::permanent(format!(
            "`{model}` does not run on this machine, and {refusal}, or change {setting}"
        )))
    }

    /// Puts the provider's reason together with the setting to change.
    fn explain(&self, error: RequestError, model: &str) -> ProviderError {
        let (kind, detail) = match error {
            RequestError::Api(api_error) => {
                let reason = self.server.redact(&api_error.reason);
                let reason = text::cut(reason.trim_end_matches('.'), 300);
                let separator = if reason.is_empty() { "" } else { ": " };
                (api_error.kind(Utc::now()), format!("HTTP {}{separator}{reason}", api_error.status))
            }
            RequestError::BadReply(kind, detail) => (kind, self.server.redact(&detail)),
            RequestError::Network(failure) => return failure,
        };
        let (host, url_setting, model_setting) = (self.server.host(), self.server.url_setting, &self.model_setting);
        let message = match kind {
            ErrorKind::BadKey => format!("{host} refused access ({detail}); {}", self.server.key_fix()),
            ErrorKind::ModelUnavailable => {
                format!("the model `{model}` is not available ({detail}); change {model_setting}")
            }
            ErrorKind::BadEndpoint => {
                format!("{host} does not answer as this API should ({detail}); check {url_setting}")
            }
            ErrorKind::TooLarge => format!(
                "the request is too large for `{model}` ({detail}); send a shorter draft, \
                 lower `max_prompt_chars` or `max_output_tokens`, or use a model with a longer context"
            ),
            ErrorKind::RateLimited { .. } => {
                format!("its rate limit was reached ({detail}); wait, or use `--depth quick`")
            }
            ErrorKind::QuotaExhausted(_) => {
                format!("the quota or credit for `{model}` is spent ({detail}); check your plan, {OR_FALLBACKS}")
            }
            ErrorKind::Transient(_) => format!("{host} failed ({detail}); try again later, or check {url_setting}"),
            ErrorKind::Overloaded(_) => format!("`{model}` is overloaded ({detail}); try again later, {OR_FALLBACKS}"),
            ErrorKind::BadRequest | ErrorKind::Refused | ErrorKind::Permanent => {
                format!("{host} refused the request ({detail}); check {model_setting}")
            }
        };
        ProviderError::new(kind, message)
    }
}

#[async_trait]
impl Provider for ProviderApi {
    /// A request that is rejected for an optional part is retried with a simpler profile, which is then cached.
    async fn attempt(&self, model: &str, question: &Question) -> Result<RawReply, ProviderError> {
        if self.server.net.is_offline() {
            self.check_forwarding(model).await?;
        }
        let cache_key =
            text::digest([&self.server.account(self.kind.name), model, &self.initial_profile.cap.to_string()]);
        let mut profile = self.profiles.get(&cache_key, self.initial_profile);
        loop {
            let error = match self.send(model, question, profile).await {
                // The provider could not keep this one reply to the schema, so the next question tries the schema again.
                Ok(answer) if profile.format == ReplyFormat::Schema && answer.finish_reason.is_schema_failure() => {
                    profile.format = ReplyFormat::Prompt;
                    continue;
                }
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            let Some(simpler) = simpler_profile(profile, &error, self.kind) else {
                let mut failure = self.explain(error, model);
                if question.web_search && failure.kind == ErrorKind::BadRequest {
                    failure.message.push_str(", or try `web_search = false`");
                }
                if matches!(failure.kind, ErrorKind::BadRequest | ErrorKind::TooLarge | ErrorKind::BadEndpoint) {
                    // No profile helped, so the profile was not the cause.
                    self.profiles.remove(&cache_key);
                }
                return Err(failure);
            };
            tracing::debug!("{} refused a request; trying {simpler:?}", self.server.host());
            if simpler.cap < profile.cap && matches!(&error, RequestError::Api(refusal) if refusal.is_per_minute()) {
                self.profiles.insert_plan_cap(&cache_key, simpler.cap);
            }
            profile = simpler;
            self.profiles.insert(&cache_key, profile);
        }
    }

    async fn check(&self, model: &str) -> Result<(), ProviderError> {
        self.check_forwarding(model).await?;
        availability::check(&self.server, model).await.map_err(|error| self.explain(error, model))
    }

    fn destination(&self) -> Destination {
        let host = self.server.host();
        match self.models.iter().find_map(|model| self.forwarded_to(model)) {
            Some(remote) => Destination::Remote(format!("{remote}, through {host}")),
            None if self.server.is_local() => Destination::Local(host),
            None => Destination::Remote(host),
        }
    }

    /// A vendor's API at a local address is a gateway to that vendor, and Ollama may pass a model on to its cloud.
    async fn runs_on_this_machine(&self) -> bool {
        let may_be_local = self.server.is_local() && self.kind.price_id.is_empty();
        may_be_local
            && self.check_forwarding(&self.models[0]).await.is_ok()
            && matches!(self.destination(), Destination::Local(_))
    }
}

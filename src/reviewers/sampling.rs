//! The MCP client's own model as a provider.

use async_trait::async_trait;
use tokio::sync::{mpsc, oneshot};

use super::prices::PriceList;
use super::provider::{
    DEFAULT_OUTPUT_TOKENS, FinishReason, MAX_REPLY_BYTES, Provider, ProviderError, ProviderSetup, RawReply,
    send_metered,
};
use super::{Destination, Question};
use crate::config::ReviewerConfig;
use crate::net::NetError;
use crate::text;

const NOT_OFFERED: &str = "sampling needs an MCP client that offers it over stdio, and this caller does not; \
    set another reviewer in COUNCIL_REVIEWERS, such as `gemini`";

/// Sends questions to the MCP client of one tool call.
pub type Sampler = mpsc::UnboundedSender<SamplingRequest>;

/// One question for the client's model.
pub struct SamplingRequest {
    pub system: String,
    pub user: String,
    pub max_tokens: u32,
    /// Takes the reply, or the client's reason for giving none.
    pub answer: oneshot::Sender<Result<Sampled, String>>,
}

/// What the client's model wrote.
pub struct Sampled {
    pub text: String,
    pub model: String,
    pub stop_reason: Option<String>,
}

struct Sampling {
    sampler: Sampler,
    max_tokens: u32,
}

pub fn set_up_provider(settings: &ReviewerConfig, sampler: Option<Sampler>) -> Result<ProviderSetup, String> {
    let sampler = sampler.ok_or(NOT_OFFERED)?;
    let max_tokens = settings.max_output_tokens.map_or(DEFAULT_OUTPUT_TOKENS, u32::from);
    let provider = Box::new(Sampling { sampler, max_tokens });
    Ok(ProviderSetup { provider, model: String::new(), vendor: None, account: None })
}

impl Sampling {
    /// No failure is worth a retry: a person may have been asked, and have said no.
    async fn sample(&self, question: &Question) -> Result<RawReply, ProviderError> {
        let gone = || ProviderError::permanent("the MCP client went away before it answered");
        let (answer, answered) = oneshot::channel();
        let (system, user) = (question.system.clone(), question.user.clone());
        self.sampler.send(SamplingRequest { system, user, max_tokens: self.max_tokens, answer }).map_err(|_| gone())?;
        let sampled = answered.await.map_err(|_| gone())?.map_err(|reason| {
            let reason = text::one_line(&text::cut(&reason, 300));
            ProviderError::permanent(format!(
                "the MCP client did not sample ({reason}); allow it there, or set GEMINI_API_KEY"
            ))
        })?;
        if sampled.text.len() > MAX_REPLY_BYTES {
            return Err(ProviderError::permanent(NetError::TooLarge(MAX_REPLY_BYTES).to_string()));
        }
        let finish_reason = match FinishReason::parse(sampled.stop_reason.as_deref().unwrap_or_default()) {
            // The protocol lets a client make up its own reasons.
            FinishReason::Other(_) => FinishReason::Complete,
            FinishReason::Interrupted(reason) => FinishReason::Other(reason),
            finish_reason => finish_reason,
        };
        Ok(RawReply { text: sampled.text, finish_reason, model: sampled.model, ..RawReply::default() })
    }
}

#[async_trait]
impl Provider for Sampling {
    async fn attempt(&self, model: &str, question: &Question) -> Result<RawReply, ProviderError> {
        send_metered(question, model, PriceList::Unknown, self.sample(question)).await
    }

    async fn check(&self, _model: &str) -> Result<(), ProviderError> {
        Ok(())
    }

    fn destination(&self) -> Destination {
        Destination::Client
    }
}

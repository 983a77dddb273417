//! The channel between the sampling reviewer and the MCP connection that serves it.

use tokio::sync::{mpsc, oneshot};

/// Sends questions to the MCP client of one tool call.
pub type Sampler = mpsc::UnboundedSender<SamplingRequest>;

/// One question for the client's model.
#[derive(Debug)]
pub struct SamplingRequest {
    pub system: String,
    pub user: String,
    pub max_tokens: u32,
    /// Takes the reply, or the client's reason for giving none.
    pub answer: oneshot::Sender<Result<Sampled, String>>,
}

/// What the client's model wrote.
#[derive(Debug)]
pub struct Sampled {
    pub text: String,
    pub model: String,
    pub stop_reason: Option<String>,
}

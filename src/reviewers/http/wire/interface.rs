//! What each wire format implements.

use async_trait::async_trait;
use serde_json::Value;

use crate::reviewers::Question;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::RequestProfile;
use crate::reviewers::http::server::ModelServer;
use crate::reviewers::provider::RawReply;

#[async_trait]
pub trait Wire: Send + Sync {
    /// The path below the base URL, and the body to post there.
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value);

    /// Reads a reply that has a good status and no `error` field.
    fn read(&self, reply: &Value) -> Result<RawReply, RequestError>;

    /// Changes the request's body so that a paused reply goes on.
    fn resume(&self, _body: &mut Value, _content: Vec<Value>) {}

    /// Proves the key and the model with calls that cost nothing.
    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError>;

    /// The header that holds the key, where it is not a bearer token.
    fn key_header(&self) -> Option<&'static str> {
        None
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether JSON can be asked for without a schema.
    fn has_json_mode(&self) -> bool {
        true
    }
}

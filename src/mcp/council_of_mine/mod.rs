//! Council of Mine's six tools, with the names, arguments and result shapes that its users rely on.

mod pages;
pub mod prompts;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rmcp::model::CallToolResult;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::tools::{ToolCall, ToolError, ToolResult, debate_within_limit, error_result, text_result};
use crate::pipeline::{DebateState, Stage};
use crate::store::{SavedDebate, StoreError};
use crate::workspace::Access;

const NO_DEBATE: &str = "No active debate. Call start_council_debate first, or pass a debate_id";
const NEEDS_ID: &str = "No active debate: over HTTP, pass the debate_id that start_council_debate returned";

/// The debates in progress.
#[derive(Default)]
pub struct ActiveDebates {
    /// This is never set over HTTP, where callers would take each other's.
    current: Mutex<Option<DebateState>>,
    /// Each debate has a lock, so that two calls do not take the same step twice.
    locks: Mutex<HashMap<String, Weak<Mutex<()>>>>,
}

impl ActiveDebates {
    pub async fn start(&self, call: ToolCall<'_>) -> ToolResult {
        let topic = call.arguments.required("prompt")?;
        let is_remote = call.access == Access::Remote;
        let started = call.council.start_debate(&topic, Stage::Opinions, &call.options).await.map_err(ToolError::from);
        if !is_remote && let Ok(state) = &started {
            *self.current.lock().await = Some(state.clone());
        }
        Ok(as_text(started.map(|state| debate_within_limit(&state, |state| pages::opinions(state, is_remote)))))
    }

    pub async fn vote(&self, call: ToolCall<'_>) -> ToolResult {
        Ok(as_object(self.advance(&call, Stage::Votes).await.map(|state| pages::votes(&state.debate))))
    }

    pub async fn results(&self, call: ToolCall<'_>) -> ToolResult {
        Ok(as_text(self.advance(&call, Stage::Results).await.map(|state| debate_within_limit(&state, pages::results))))
    }

    pub async fn status(&self, call: ToolCall<'_>) -> ToolResult {
        Ok(as_object(self.requested(&call).await.map(|state| match state {
            Some(state) => pages::status(&state.debate),
            None => json!({"status": "no_active_debate", "message": no_debate(&call)}),
        })))
    }

    async fn advance(&self, call: &ToolCall<'_>, to: Stage) -> Result<DebateState, ToolError> {
        let id = self.requested(call).await?.ok_or(no_debate(call))?.debate.debate_id;
        let lock = self.lock_for(&id).await;
        let _guard = lock.lock().await;
        // Read again, since the call before this one may have taken a step.
        let state = self.find(call, id.clone()).await?;
        if state.debate.format.is_none() && state.debate.results.is_none() {
            return Err(StoreError::Foreign(id).into());
        }
        let state = call.council.continue_debate(state, to, &call.options).await?;
        let mut current = self.current.lock().await;
        if current.as_ref().is_some_and(|current| current.debate.debate_id == id) {
            *current = state.debate.results.is_none().then(|| state.clone());
        }
        Ok(state)
    }

    /// The debate that the call names, or else the current one.
    async fn requested(&self, call: &ToolCall<'_>) -> Result<Option<DebateState>, ToolError> {
        match call.arguments.optional("debate_id")? {
            Some(id) => self.find(call, id).await.map(Some),
            None => Ok(self.current.lock().await.clone()),
        }
    }

    async fn find(&self, call: &ToolCall<'_>, id: String) -> Result<DebateState, ToolError> {
        if let Some(state) = self.current.lock().await.clone().filter(|state| state.debate.debate_id == id) {
            return Ok(state);
        }
        let SavedDebate { debate, path, .. } = read(call, id).await?;
        Ok(DebateState { debate, saved: Ok(path), usage: None })
    }

    async fn lock_for(&self, id: &str) -> Arc<Mutex<()>> {
        let mut locks = self.locks.lock().await;
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = locks.get(id).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(id.into(), Arc::downgrade(&lock));
        lock
    }
}

pub async fn list(call: ToolCall<'_>) -> ToolResult {
    let debates = call.council.on_disk(|store| store.list_debates()).await;
    Ok(as_object(Ok(json!({"total_debates": debates.len(), "debates": debates}))))
}

pub async fn view(call: ToolCall<'_>) -> ToolResult {
    let id = call.arguments.required("debate_id")?;
    Ok(as_object(read(&call, id).await.map(|saved| saved.json)))
}

async fn read(call: &ToolCall<'_>, id: String) -> Result<SavedDebate, ToolError> {
    call.council.on_disk(move |store| store.read_debate(&id)).await.map_err(|error| match error {
        StoreError::InvalidId => "Invalid debate_id format; use an id from list_past_debates".into(),
        StoreError::NotFound(id) => format!("Debate {id} not found; use an id from list_past_debates").into(),
        other => other.into(),
    })
}

fn no_debate(call: &ToolCall<'_>) -> &'static str {
    if call.access == Access::Remote { NEEDS_ID } else { NO_DEBATE }
}

fn as_text(page: Result<String, ToolError>) -> CallToolResult {
    let mut result = page.map_or_else(|error| error_result(&error.to_string()), text_result);
    result.structured_content = result.content[0].as_text().map(|content| json!({"result": content.text}));
    result
}

fn as_object(object: Result<Value, ToolError>) -> CallToolResult {
    let failed = |error: ToolError| CallToolResult::structured_error(json!({"error": error.to_string()}));
    object.map_or_else(failed, CallToolResult::structured)
}

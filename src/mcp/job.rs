//! A tool's work, run as a task of its own so that it can outlast the call while the client samples.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{CallToolResponse, CallToolResult, InputRequiredResult, InputResponses, ProgressNotificationParam};
use rmcp::service::RequestContext;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::task::AbortOnDropHandle;

use super::sampling::{self, PendingRequests};
use super::tools::error_result;
use crate::reviewers::{Download, RequestOptions, SamplingRequest};

/// How long a finished job waits for its client to come back.
const RESULT_TTL: Duration = Duration::from_secs(900);
/// How long it may take to tell the client that its sampling is no longer wanted.
const CANCEL_TIMEOUT: Duration = Duration::from_millis(200);

/// Dropping it cancels the work and its model calls.
pub struct Job {
    tool: String,
    task: AbortOnDropHandle<CallToolResult>,
    progress: UnboundedReceiver<String>,
    progress_count: u32,
    questions: UnboundedReceiver<SamplingRequest>,
}

/// The jobs that wait for a client to call again with its samples, by the random handle that it was given.
#[derive(Default)]
pub struct SuspendedJobs(Mutex<HashMap<String, (Job, PendingRequests, Instant)>>);

impl Job {
    pub fn start<Work>(tool: &str, can_sample: bool, work: impl FnOnce(RequestOptions) -> Work) -> Self
    where
        Work: Future<Output = CallToolResult> + Send + 'static,
    {
        let ((sender, progress), (sampler, questions)) = (unbounded_channel(), unbounded_channel());
        let options = RequestOptions {
            sampler: can_sample.then_some(sampler),
            download: Download::IfNamed,
            progress: Arc::new(move |line: &str| drop(sender.send(line.to_string()))),
        };
        let task = AbortOnDropHandle::new(tokio::spawn(work(options)));
        Self { tool: tool.into(), task, progress, progress_count: 0, questions }
    }

    /// Passes on progress and sampling until there is a result, or until the client has to call again.
    pub async fn drive(mut self, context: &RequestContext<RoleServer>, suspended: &SuspendedJobs) -> CallToolResponse {
        let may_send_requests = context.protocol_version().is_none_or(|version| version.has_initialize());
        let mut samples = FuturesUnordered::new();
        let result = loop {
            tokio::select! {
                biased;
                () = context.ct.cancelled() => break error_result("the call was cancelled"),
                Some(line) = self.progress.recv() => self.notify_progress(line, context).await,
                result = &mut self.task => break result.unwrap_or_else(|_| error_result("this call crashed, which is a bug in Council")),
                Some(question) = self.questions.recv() => match may_send_requests {
                    true => samples.push(sampling::request(&context.peer, question)),
                    false => return suspended.suspend(self, question).await,
                },
                Some(()) = samples.next() => {}
            }
        };
        drop(self);
        let _ = tokio::time::timeout(CANCEL_TIMEOUT, samples.collect::<()>()).await;
        result.into()
    }

    async fn notify_progress(&mut self, line: String, context: &RequestContext<RoleServer>) {
        if let Some(token) = context.meta.get_progress_token() {
            self.progress_count += 1;
            let progress = ProgressNotificationParam::new(token, self.progress_count.into()).with_message(line);
            let _ = context.peer.notify_progress(progress).await;
        }
    }
}

impl SuspendedJobs {
    async fn suspend(&self, mut job: Job, first: SamplingRequest) -> CallToolResponse {
        let (requests, pending) = sampling::batch(first, &mut job.questions).await;
        let handle = uuid::Uuid::new_v4().to_string();
        let mut jobs = self.0.lock();
        jobs.retain(|_, (job, _, since)| !job.task.is_finished() || since.elapsed() < RESULT_TTL);
        jobs.insert(handle.clone(), (job, pending, Instant::now()));
        CallToolResponse::InputRequired(InputRequiredResult::new(Some(requests), Some(handle)))
    }

    /// The job that the handle stands for, given the client's samples. A handle works once.
    pub fn resume(&self, handle: &str, tool: &str, responses: InputResponses) -> Option<Job> {
        let mut jobs = self.0.lock();
        jobs.get(handle).filter(|(job, ..)| job.tool == tool)?;
        let (job, pending, _) = jobs.remove(handle)?;
        pending.resolve(responses);
        Some(job)
    }
}

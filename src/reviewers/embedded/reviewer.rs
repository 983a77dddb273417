//! The embedded model as a reviewer.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::sync::Mutex;
use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;

use super::batch::{Batch, MORE_TIME};
use super::classifier::Classifier;
use super::download::{self, Hub};
use super::model::{DEFAULT_SIZE, Model};
use crate::blocking;
use crate::claims::Review;
use crate::config::{Config, ReviewerConfig};
use crate::draft::statements;
use crate::reviewers::{Destination, Download, Progress, RequestOptions, ReviewRequest, Reviewer, ReviewerError};

/// Its kind, its family and its default name.
const EMBEDDED: &str = "embedded";
const OR_A_KEY: &str = "or set GEMINI_API_KEY to add a language model";
/// Inference stops between layers, so it needs a moment to return what it has.
const STOP_MARGIN: Duration = Duration::from_secs(2);

/// Keeps the model loaded between reviews. Holding the lock is the right to run it, since one run fills every core.
#[derive(Default)]
pub struct ModelCache {
    loaded: Arc<Mutex<Option<(PathBuf, Classifier)>>>,
}

impl ModelCache {
    /// Builds the embedded reviewer. `named` is its settings where the user asked for it.
    pub fn reviewer(
        &self,
        config: &Config,
        named: Option<&ReviewerConfig>,
        options: &RequestOptions,
    ) -> Result<Arc<dyn Reviewer>, ReviewerError> {
        Ok(Arc::new(Embedded {
            name: named.and_then(|entry| entry.name.as_deref()).unwrap_or(EMBEDDED).into(),
            model: Model::named(named.and_then(|entry| entry.model.as_deref()), config).map_err(ReviewerError::new)?,
            hub: Hub::new(config),
            may_download: options.download == Download::Allowed
                || (options.download == Download::IfNamed && named.is_some()),
            progress: options.progress.clone(),
            cache: Self { loaded: self.loaded.clone() },
        }))
    }
}

/// Downloads the models that the panel names, or else the default one, and gives their folders.
pub async fn fetch_models(config: &Config, progress: &Progress) -> Result<Vec<PathBuf>, ReviewerError> {
    let entries = config.panel.iter().filter(|entry| entry.kind.trim().eq_ignore_ascii_case(EMBEDDED));
    let mut settings: Vec<_> = entries.map(|entry| entry.model.as_deref()).collect();
    settings.resize(settings.len().max(1), None);
    let mut folders = Vec::new();
    for setting in settings {
        let model = Model::named(setting, config).map_err(ReviewerError::new)?;
        model.check_own_folder().map_err(ReviewerError::new)?;
        download::discard_damaged(&model).await.map_err(failed)?;
        Hub::new(config).fetch(&model, progress).await.map_err(failed)?;
        folders.push(model.folder);
    }
    Ok(folders)
}

struct Embedded {
    name: String,
    model: Model,
    hub: Hub,
    may_download: bool,
    progress: Progress,
    cache: ModelCache,
}

#[async_trait]
impl Reviewer for Embedded {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> &str {
        EMBEDDED
    }

    fn model(&self) -> &str {
        &self.model.name
    }

    fn destination(&self) -> Destination {
        Destination::Local("a model inside this process".into())
    }

    fn is_evidence_only(&self) -> bool {
        true
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        let stop_at =
            request.deadline - STOP_MARGIN.min(request.deadline.saturating_duration_since(Instant::now()) / 5);
        let dropped = CancellationToken::new();
        let _stops_the_threads = dropped.clone().drop_guard();
        let stop = move || dropped.is_cancelled() || Instant::now() >= stop_at;

        let Some(batch) = prepare(request, stop_at, stop.clone()).await? else { return Ok(Review::default()) };
        let unfinished =
            "the model's download did not finish in time; run `council fetch` to pick it up where it stopped";
        let download = timeout_at(stop_at.into(), self.hub.fetch(&self.model, &self.progress));
        download.await.map_err(|_| failed(unfinished))?.map_err(failed)?;

        let lock = timeout_at(stop_at.into(), self.cache.loaded.clone().lock_owned());
        let mut loaded = lock.await.map_err(|_| out_of_time())?;
        request.meter.count_call();
        let (model, meter) = (self.model.clone(), request.meter.clone());
        let review = blocking::run(move || {
            let classifier = match loaded.take().filter(|(folder, _)| *folder == model.folder) {
                Some((_, classifier)) => classifier,
                None => Classifier::load(&model.folder).map_err(|why| model.unusable(why))?,
            };
            let (_, classifier) = loaded.insert((model.folder.clone(), classifier));
            batch.judge(classifier, &meter, &stop).map_err(|why| model.unusable(why))
        });
        Some(review.await.map_err(failed)?).filter(|review| !review.claims.is_empty()).ok_or_else(out_of_time)
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        self.model.check_own_folder().map_err(failed)?;
        if self.model.missing().is_none() || (self.may_download && self.model.remote.is_some()) {
            return Ok(());
        }
        let size = if self.model.is_default() { DEFAULT_SIZE } else { "once" };
        Err(failed(format!("its model is not on this machine yet; run `council fetch` ({size}), {OR_A_KEY}")))
    }
}

/// The draft's statements with their evidence; `None` if it states nothing.
async fn prepare(
    request: &ReviewRequest,
    deadline: Instant,
    stop: impl Fn() -> bool + Send + 'static,
) -> Result<Option<Batch>, ReviewerError> {
    let (statements, passages) = (statements(&request.draft), request.passages.clone());
    if statements.is_empty() && !passages.is_empty() {
        return Ok(None);
    }
    let batch = blocking::run(move || Batch::prepare(&statements, &passages, &stop)).await;
    if Instant::now() >= deadline {
        return Err(out_of_time());
    }
    if batch.passages().is_empty() {
        return Err(failed(format!(
            "it judges only against passages, and none bears on this draft; \
             give it sources (--source, or `sources`), {OR_A_KEY}"
        )));
    }
    Ok(Some(batch))
}

fn out_of_time() -> ReviewerError {
    failed(format!("it ran out of time; {MORE_TIME}"))
}

fn failed(why: impl ToString) -> ReviewerError {
    ReviewerError::new(why.to_string())
}

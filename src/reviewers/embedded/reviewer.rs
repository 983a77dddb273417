//! The embedded model as a reviewer.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::sync::Mutex;
use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;

use super::batch::{MORE_TIME, StatementBatch};
use super::classifier::Classifier;
use super::download::{self, Hub};
use super::model::{DEFAULT_SIZE, ModelFiles};
use crate::blocking;
use crate::claims::Review;
use crate::config::{Config, ReviewerConfig};
use crate::draft::statements;
use crate::reviewers::{Destination, Download, Progress, RequestOptions, ReviewRequest, Reviewer, ReviewerError};

/// This is the reviewer's kind, its family and its default name.
const EMBEDDED: &str = "embedded";
const OR_A_KEY: &str = "or set GEMINI_API_KEY to add a language model";
const NO_EVIDENCE: &str =
    "it judges only against passages, and none bears on this draft; give it sources (--source, or `sources`)";
const SLOW_DOWNLOAD: &str =
    "the model's download did not finish in time; run `council fetch` to pick it up where it stopped";
/// Inference stops between layers, so it needs a moment to return what it has.
const STOP_MARGIN: Duration = Duration::from_secs(2);

/// Keeps the model loaded between reviews. Only the holder of the lock runs it, since one run fills every core.
pub type ModelCache = Arc<Mutex<Option<(PathBuf, Classifier)>>>;

/// Builds the embedded reviewer. `named` holds its settings if the user asked for it.
pub fn build(
    config: &Config,
    named: Option<&ReviewerConfig>,
    options: &RequestOptions,
    cache: &ModelCache,
    error_prefix: &str,
) -> Result<Arc<dyn Reviewer>, String> {
    Ok(Arc::new(Embedded {
        name: named.and_then(|entry| entry.name.as_deref()).unwrap_or(EMBEDDED).into(),
        model: ModelFiles::named(named.and_then(|entry| entry.model.as_deref()), config)?,
        hub: Hub::new(config),
        may_download: options.download == Download::Allowed
            || (options.download == Download::IfNamed && named.is_some()),
        progress: options.progress.clone(),
        cache: cache.clone(),
        error_prefix: error_prefix.into(),
    }))
}

/// Downloads the models that the panel names, or else the default one, and gives their folders.
pub async fn fetch_models(config: &Config, progress: &Progress) -> Result<Vec<PathBuf>, String> {
    let entries = config.panel.iter().filter(|entry| entry.kind.trim().eq_ignore_ascii_case(EMBEDDED));
    let mut settings: Vec<_> = entries.map(|entry| entry.model.as_deref()).collect();
    settings.resize(settings.len().max(1), None);
    let mut folders = Vec::new();
    for setting in settings {
        let model = ModelFiles::named(setting, config)?;
        model.check_own_folder()?;
        download::discard_damaged(&model).await.map_err(|error| error.to_string())?;
        Hub::new(config).fetch(&model, progress).await.map_err(|error| error.to_string())?;
        folders.push(model.folder);
    }
    Ok(folders)
}

struct Embedded {
    name: String,
    model: ModelFiles,
    hub: Hub,
    may_download: bool,
    progress: Progress,
    cache: ModelCache,
    /// Every error begins with this. It says why no other reviewer is used.
    error_prefix: String,
}

impl Embedded {
    fn error(&self, why: impl Display) -> ReviewerError {
        ReviewerError::new(format!("{}{why}", self.error_prefix))
    }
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
        let out_of_time = || self.error(format!("it ran out of time; {MORE_TIME}"));

        let (statements, passages) = (statements(&request.draft), request.passages.clone());
        if statements.is_empty() && !passages.is_empty() {
            return Ok(Review::default());
        }
        let (batch, stop) = blocking::run(move || (StatementBatch::prepare(&statements, &passages, &stop), stop)).await;
        if Instant::now() >= stop_at {
            return Err(out_of_time());
        }
        if !batch.has_evidence() {
            return Err(self.error(format!("{NO_EVIDENCE}, {OR_A_KEY}")));
        }

        let download = timeout_at(stop_at.into(), self.hub.fetch(&self.model, &self.progress));
        download.await.map_err(|_| self.error(SLOW_DOWNLOAD))?.map_err(|why| self.error(why))?;
        let mut loaded =
            timeout_at(stop_at.into(), self.cache.clone().lock_owned()).await.map_err(|_| out_of_time())?;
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
        let review = review.await.map_err(|why| self.error(why))?;
        if review.claims.is_empty() { Err(out_of_time()) } else { Ok(review) }
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        self.model.check_own_folder().map_err(|why| self.error(why))?;
        if self.model.missing().is_none() || (self.may_download && self.model.hub_path.is_some()) {
            return Ok(());
        }
        let size = if self.model.is_default { DEFAULT_SIZE } else { "once" };
        Err(self.error(format!("its model is not on this machine yet; run `council fetch` ({size}), {OR_A_KEY}")))
    }
}

//! What outlives a review: the settings, the clients, the prompts and the store.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use chrono::Local;

use super::call::ReviewerRun;
use super::context::{ReviewContext, default_deadline};
use super::schedule::Schedule;
use crate::blocking;
use crate::checks::RemoteServices;
use crate::config::{Config, ConfigError};
use crate::draft::InputError;
use crate::net::Net;
use crate::prompts::Prompts;
use crate::reviewers::{INSIDE_REVIEWER, RequestOptions, Reviewer, ReviewerFactory};
use crate::store::{Store, UsageLog};
use crate::text;

/// Reviews drafts. One council serves any number of reviews, also at the same time.
pub struct Council {
    pub(super) config: Arc<Config>,
    pub(super) factory: ReviewerFactory,
    pub(super) services: RemoteServices,
    pub(super) usage_log: Arc<UsageLog>,
    added: Vec<Arc<dyn Reviewer>>,
    prompts: Prompts,
    store: Store,
}

impl Council {
    /// Reads `prompts_dir`, if it is set, and touches nothing else.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        let config = Arc::new(config);
        let net = Net::new(config.offline);
        Ok(Self {
            services: RemoteServices::new(&config, &net),
            factory: ReviewerFactory::new(config.clone(), net),
            usage_log: Arc::new(UsageLog::new(&config)),
            added: Vec::new(),
            prompts: Prompts::load(config.prompts_dir.as_deref())?,
            store: Store::new(&config),
            config,
        })
    }

    /// Adds a reviewer of your own to those that the settings name.
    #[must_use]
    pub fn with_reviewer(mut self, reviewer: impl Reviewer + 'static) -> Self {
        self.added.push(Arc::new(reviewer));
        self
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    /// Works on the saved files, away from the threads that serve other calls.
    pub(crate) async fn on_disk<T: Send + 'static>(&self, work: impl FnOnce(&Store) -> T + Send + 'static) -> T {
        let store = self.store.clone();
        blocking::run(move || work(&store)).await
    }

    /// False where no reviewer is configured and the default one cannot run.
    pub(crate) async fn has_reviewer(&self, options: &RequestOptions) -> bool {
        let is_configured = !self.added.is_empty() || !self.factory.configured(options).is_empty();
        is_configured || self.factory.default_reviewer(options).is_available().await.is_ok()
    }

    /// Starts the clock of a review or a debate.
    pub(super) fn start(&self, options: &RequestOptions) -> Result<ReviewContext<'_>, InputError> {
        if self.config.env.get(INSIDE_REVIEWER).is_some() {
            return Err(InputError("a reviewer may not call the council back; answer the question yourself".into()));
        }
        Ok(self.context(options))
    }

    pub(super) fn context(&self, options: &RequestOptions) -> ReviewContext<'_> {
        let mut panel = self.factory.configured(options);
        panel.extend(self.added.iter().cloned());
        if panel.is_empty() {
            panel.push(self.factory.default_reviewer(options));
        }
        let mut taken = HashSet::new();
        let reviewers: Vec<ReviewerRun> = (panel.into_iter())
            .map(|it| ReviewerRun::new(text::unique_name(it.name(), &mut taken), it, self.usage_log.clone()))
            .collect();
        ReviewContext {
            schedule: Schedule::starting_now(self.config.deadline.unwrap_or_else(|| default_deadline(&reviewers))),
            created: Local::now(),
            config: &self.config,
            prompts: &self.prompts,
            services: &self.services,
            progress: options.progress.clone(),
            reviewers,
        }
    }
}

impl fmt::Debug for Council {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Council").field("config", &self.config).finish_non_exhaustive()
    }
}

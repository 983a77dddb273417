//! Asks every reviewer and search service whether it would work, without spending quota.

use std::time::Duration;

use futures::future::join_all;

use super::call::ReviewerRun;
use super::council::Council;
use super::failure::CallError;
use super::schedule::{LAST_ROUND, Schedule};
use crate::clients::Client;
use crate::config::{Config, Depth};
use crate::report::{HookStatus, ReviewerHealth, StatusReport};
use crate::reviewers::{Destination, Download, RequestOptions};
use crate::{blocking, clients};

const TIMEOUT: Duration = Duration::from_secs(10);

impl Council {
    pub(crate) async fn status(&self, options: &RequestOptions) -> StatusReport {
        // A model that has yet to be downloaded is reported as missing.
        let options = &RequestOptions { download: Download::Never, ..options.clone() };
        let context = self.context(options);
        let panel: Vec<_> = context.reviewers.iter().map(|run| run.reviewer.clone()).collect();
        let config = self.config.clone();
        let deadline = context.schedule.allowed;
        let (reviewers, search, mut advice, hooks, (reviews_dir, debates_dir)) = futures::join!(
            join_all(context.reviewers.iter().map(|run| health(run, TIMEOUT.min(deadline)))),
            self.services.search.status(),
            self.factory.advice(&panel, options),
            blocking::run(move || clients::hook_statuses(&config)),
            self.on_disk(|store| (store.reviews_dir(), store.debates_dir())),
        );
        let hooks = join_all(hooks.into_iter().map(|(hook, config)| with_reviewers(hook, config))).await;
        if self.factory.configured(options).is_empty() && hooks.iter().all(|hook| hook.reviewers.is_empty()) {
            let installed = Client::ALL.into_iter().zip(&hooks).find(|(_, hook)| hook.installed == Some(true));
            advice.extend(installed.map_or(Client::Claude, |(client, _)| client).subscription_offer());
        }
        StatusReport {
            reviewers,
            search,
            advice,
            hooks,
            version: env!("CARGO_PKG_VERSION"),
            depth: self.config.depth,
            deadline_seconds: deadline.as_secs_f64(),
            budget: self.usage_log.budget_use(),
            offline: self.config.offline,
            cache: self.config.cache,
            project_files: self.config.evidence.project_files,
            config_file: self.config.file.as_ref().map(|path| path.to_string_lossy().into_owned()),
            reviews_dir: reviews_dir.to_string_lossy().into_owned(),
            debates_dir: debates_dir.to_string_lossy().into_owned(),
        }
    }

    /// Each reviewer, with where its drafts are sent. Uses no network.
    pub(crate) fn destinations(&self) -> Vec<String> {
        let options = RequestOptions { download: Download::Never, ..RequestOptions::default() };
        let describe = |run: &ReviewerRun| match destination(run) {
            Some(place) => format!("{} ({place})", run.name),
            None => run.name.clone(),
        };
        self.context(&options).reviewers.iter().map(describe).collect()
    }

    pub(crate) fn search_key_variables(&self) -> Vec<&'static str> {
        self.services.search.key_variables()
    }
}

/// Adds the reviewers that a hook with these settings would ask.
async fn with_reviewers(hook: HookStatus, config: Option<Config>) -> HookStatus {
    let config = config.filter(|config| config.hook.depth.asks_reviewers());
    let Some(Ok(council)) = config.map(Council::new) else { return hook };
    let options = RequestOptions { download: Download::Never, ..RequestOptions::default() };
    if !council.has_reviewer(&options).await {
        return HookStatus { depth: Some(Depth::Checks), ..hook };
    }
    let context = council.context(&options);
    let timeout = TIMEOUT.min(context.schedule.allowed);
    HookStatus { reviewers: join_all(context.reviewers.iter().map(|run| health(run, timeout))).await, ..hook }
}

async fn health(run: &ReviewerRun, timeout: Duration) -> ReviewerHealth {
    let round = Schedule::starting_now(timeout).round(LAST_ROUND);
    let error = run.call(run.reviewer.is_available(), &round).await.err().map(|error| match error {
        CallError::Failed(message) => message,
        _ => format!("it did not answer within {:.0} s; check its address and the network", timeout.as_secs_f64()),
    });
    ReviewerHealth {
        name: run.name.clone(),
        model: run.reviewer.model().into(),
        family: run.reviewer.family().into(),
        online: error.is_none(),
        error,
        destination: destination(run),
    }
}

fn destination(run: &ReviewerRun) -> Option<String> {
    match run.reviewer.destination() {
        Destination::Remote(host) => Some(host),
        Destination::Local(place) => Some(format!("{place} (this machine)")),
        Destination::Program(program) => Some(format!("the program {program}, which may pass them on")),
        Destination::Client => Some("your MCP client, which passes them to its own model".into()),
        Destination::Unknown => None,
    }
}

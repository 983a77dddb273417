//! Builds the panel for each request, and owns the state that requests share.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::http::{self, ProfileCache};
use super::kinds::{ENABLED_BY_KEY, KINDS, ProviderKind, ProviderSearch};
use super::misconfigured::MisconfiguredReviewer;
use super::model::{ModelReviewer, SharedState};
use super::provider::ProviderSetup;
use super::{RequestOptions, Reviewer, advice, command, embedded, sampling};
use crate::config::{Config, KeyProblem, ReviewerConfig};
use crate::net::Net;
use crate::text;

const SAMPLING: &str = "sampling";
const EMBEDDED: &str = "embedded";
const COMMAND: &str = "command";

/// Builds reviewers from the settings. It lives as long as the council does.
pub struct ReviewerFactory {
    config: Arc<Config>,
    net: Net,
    shared: Arc<SharedState>,
    profiles: Arc<ProfileCache>,
    #[cfg(feature = "embedded")]
    loaded_model: embedded::ModelCache,
}

impl ReviewerFactory {
    /// Does no I/O.
    pub fn new(config: Arc<Config>, net: Net) -> Self {
        Self {
            shared: Arc::new(SharedState::new(&config)),
            profiles: Arc::new(ProfileCache::new(config.cache_dir.as_ref().map(|folder| folder.join("caps")))),
            #[cfg(feature = "embedded")]
            loaded_model: Arc::default(),
            config,
            net,
        }
    }

    /// The reviewers that the settings and keys name, with no name twice. Uses no network.
    ///
    /// A misconfigured reviewer is included, and fails at once with the cause and the fix.
    pub fn configured(&self, options: &RequestOptions) -> Vec<Arc<dyn Reviewer>> {
        self.panel_settings(options)
            .iter()
            .map(|settings| or_misconfigured(settings, self.build(settings, options)))
            .collect()
    }

    /// Sentences for `status` about other reviewers that could be added, and the weaknesses of this panel.
    pub async fn advice(&self, panel: &[Arc<dyn Reviewer>], options: &RequestOptions) -> Vec<String> {
        let panel_settings = self.panel_settings(options);
        let fallback_notice = |settings| {
            ModelReviewer::new(settings, self.set_up_provider(settings, options).ok()?, self.shared.clone())
                .fallback_notice()
        };
        let mut sentences: Vec<String> = panel_settings.iter().filter_map(fallback_notice).collect();
        if self.config.panel.is_empty() {
            sentences.extend(self.unusable_keys().map(|problem| format!("{problem}.")));
        }
        sentences.extend(advice::panel_weaknesses(&panel_settings, panel));
        sentences.extend(advice::unused_providers(&self.config, &panel_settings, &self.net).await);
        sentences
    }

    /// Takes the named panel, or else the reviewers whose key is set, or else sampling if the client offers it.
    fn panel_settings(&self, options: &RequestOptions) -> Vec<ReviewerConfig> {
        let mut panel_settings = self.config.panel.clone();
        if panel_settings.is_empty() && !self.config.has_default_panel {
            // A mangled key shows what the user meant, so its reviewer is kept to report the problem.
            let is_set = |variable| matches!(self.config.env.key(variable), Ok(_) | Err(KeyProblem::Stray { .. }));
            panel_settings
                .extend(ENABLED_BY_KEY.iter().filter(|kind| is_set(kind.key_variable)).map(|kind| of_kind(kind.name)));
        }
        if panel_settings.is_empty() && options.sampler.is_some() {
            panel_settings.push(of_kind(SAMPLING));
        }
        let mut taken = HashSet::new();
        for settings in &mut panel_settings {
            settings.kind = settings.kind.trim().to_lowercase();
            settings.name = Some(text::unique_name(&settings.name(), &mut taken));
        }
        panel_settings
    }

    fn build(&self, settings: &ReviewerConfig, options: &RequestOptions) -> Result<Arc<dyn Reviewer>, String> {
        check_web_search(settings)?;
        if settings.kind == EMBEDDED {
            return self.build_embedded(Some(settings), options, "");
        }
        let setup = self.set_up_provider(settings, options)?;
        Ok(Arc::new(ModelReviewer::new(settings, setup, self.shared.clone())))
    }

    fn set_up_provider(&self, settings: &ReviewerConfig, options: &RequestOptions) -> Result<ProviderSetup, String> {
        match (settings.kind.as_str(), ProviderKind::named(&settings.kind)) {
            (COMMAND, _) => command::set_up_provider(settings, &self.config),
            (SAMPLING, _) => sampling::set_up_provider(settings, options.sampler.clone()),
            (_, Some(kind)) => http::set_up_provider(kind, settings, &self.config.env, &self.net, &self.profiles),
            (unknown, None) => Err(unknown_kind(unknown)),
        }
    }

    /// The embedded reviewer, for a request that has no other. If a key was unusable, its errors say that first.
    pub fn default_reviewer(&self, options: &RequestOptions) -> Arc<dyn Reviewer> {
        let error_prefix = self.unusable_keys().map(|problem| format!("{problem}; ")).join("");
        let reviewer = self.build_embedded(None, options, &error_prefix);
        or_misconfigured(&of_kind(EMBEDDED), reviewer.map_err(|problem| error_prefix + &problem))
    }

    #[cfg_attr(not(feature = "embedded"), allow(unused_variables))]
    fn build_embedded(
        &self,
        named: Option<&ReviewerConfig>,
        options: &RequestOptions,
        error_prefix: &str,
    ) -> Result<Arc<dyn Reviewer>, String> {
        #[cfg(feature = "embedded")]
        return embedded::build(&self.config, named, options, &self.loaded_model, error_prefix);
        #[cfg(not(feature = "embedded"))]
        Err(embedded::ABSENT.into())
    }

    /// The variables that would have added a reviewer if they held a usable key.
    fn unusable_keys(&self) -> impl Iterator<Item = KeyProblem> {
        let problems = ENABLED_BY_KEY.iter().filter_map(|kind| self.config.env.key(kind.key_variable).err());
        problems.filter(|problem| !matches!(problem, KeyProblem::Unset(_) | KeyProblem::Stray { .. }))
    }
}

fn kind_names() -> Vec<&'static str> {
    KINDS.iter().map(|kind| kind.name).chain([COMMAND, SAMPLING, EMBEDDED]).collect()
}

fn unknown_kind(kind: &str) -> String {
    let (kind, known) = (text::one_line(kind), kind_names().join(", "));
    format!("`{kind}` is not a kind of reviewer; in COUNCIL_REVIEWERS or `kind`, use one of {known}")
}

/// Refuses a reviewer whose kind is misspelt.
pub fn check_kind(settings: &ReviewerConfig) -> Result<(), String> {
    if kind_names().contains(&settings.kind.as_str()) { Ok(()) } else { Err(unknown_kind(&settings.kind)) }
}

fn check_web_search(settings: &ReviewerConfig) -> Result<(), String> {
    let kinds = KINDS.iter().filter(|kind| kind.web_search != ProviderSearch::Unavailable);
    let kinds: Vec<&str> = kinds.map(|kind| kind.name).collect();
    if settings.web_search != Some(true) || kinds.contains(&settings.kind.as_str()) {
        return Ok(());
    }
    Err(format!("only the kinds {} can search the web; remove `web_search`", kinds.join(", ")))
}

fn of_kind(kind: &str) -> ReviewerConfig {
    ReviewerConfig { kind: kind.into(), ..ReviewerConfig::default() }
}

fn or_misconfigured(settings: &ReviewerConfig, built: Result<Arc<dyn Reviewer>, String>) -> Arc<dyn Reviewer> {
    built.unwrap_or_else(|problem| Arc::new(MisconfiguredReviewer::new(settings, problem)))
}

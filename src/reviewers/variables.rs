//! Which of the environment's variables the reviewers read.

use super::kinds::{ENABLED_BY_KEY, ProviderKind};
use crate::config::{Env, ReviewerConfig};

/// The reviewers that a usable key adds where the settings name none.
pub fn kinds_with_keys(env: &Env) -> Vec<&'static str> {
    ENABLED_BY_KEY.iter().filter(|kind| env.key(kind.key_variable).is_ok()).map(|kind| kind.name).collect()
}

pub fn is_enabled_by_key(entry: &str) -> bool {
    ENABLED_BY_KEY.iter().any(|kind| kind.name == entry)
}

pub fn key_variable(reviewer: &ReviewerConfig) -> Option<&str> {
    reviewer
        .api_key_env
        .as_deref()
        .or_else(|| Some(ProviderKind::named(&reviewer.kind)?.key_variable))
        .filter(|name| !name.is_empty())
}

/// The variables that give the reviewer's address and its model.
pub fn other_variables(reviewer: &ReviewerConfig) -> impl Iterator<Item = &'static str> {
    let names =
        ProviderKind::named(&reviewer.kind).into_iter().flat_map(|kind| [kind.url_variable, kind.model_variable]);
    names.filter(|name| !name.is_empty())
}

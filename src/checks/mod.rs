//! Checks by code, with no model: one file for each kind, listed here. Only a clear "no" counts against the draft.

mod api;
mod citation;
pub mod concerns;
mod installed;
mod interface;
mod limits;
mod link;
mod not_found;
mod package;
mod path;
mod symbol;
mod unasserted;
mod version;
mod work;

use std::collections::HashSet;
use std::time::Duration;

use futures::join;
use tokio::time::Instant;

pub use installed::reader as package_reader;
pub use interface::{CheckInput, CheckOutput};
pub use link::suggested_links;

use self::interface::LocalCheck;
use crate::blocking::sooner;
use crate::claims::CodeCheck;
use crate::config::Config;
use crate::evidence::WebSearch;
use crate::evidence::web::Pages;
use crate::net::Net;
use crate::record::Problem;

/// The checks that need only this machine. They run before the reviewers are asked.
pub const LOCAL: &[LocalCheck] =
    &[path::CHECK, symbol::CHECK, api::CHECK, version::CHECK, work::CHECK, concerns::CHECK];

/// Only a queue for a rate limit takes this long. A service that is down is given up on much sooner.
const REMOTE_TIMEOUT: Duration = Duration::from_secs(8);

/// The clients for pages, search, registries and catalogues. They outlive a review, and so do their rate limits.
pub struct RemoteServices {
    pub pages: Pages,
    pub search: WebSearch,
    registries: package::Registries,
    catalogues: citation::Catalogues,
}

impl RemoteServices {
    pub fn new(config: &Config, net: &Net) -> Self {
        Self {
            pages: Pages::new(net.clone(), config),
            search: WebSearch::new(config, net),
            registries: package::Registries::new(&config.evidence, net),
            catalogues: citation::Catalogues::new(&config.evidence, net),
        }
    }
}

/// The checks that need the network. The passages are those of the linked pages that were not read already.
pub async fn remote(
    services: &RemoteServices,
    input: CheckInput,
    already_read: HashSet<String>,
    deadline: Instant,
) -> (CheckOutput, Vec<Problem>) {
    let deadline = sooner(deadline, REMOTE_TIMEOUT);
    let references = input.draft.references();
    let ((mut output, problems), packages, citations) = join!(
        link::check(&services.pages, &references.links, &already_read, deadline),
        package::check(&services.registries, &input, deadline),
        services.catalogues.check(&references.citations, deadline),
    );
    output.checks = unasserted::downgrade_unasserted([output.checks, packages, citations].concat(), &input.draft);
    (output, problems)
}

pub fn in_draft_order(lists: impl IntoIterator<Item = Vec<CodeCheck>>) -> Vec<CodeCheck> {
    let mut checks: Vec<CodeCheck> = lists.into_iter().flatten().collect();
    checks.sort_by_key(|check| check.span.start);
    checks
}

//! Whether links lead anywhere.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures::future::join_all;
use itertools::Itertools;
use reqwest::StatusCode;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use url::Url;

use super::interface::{CheckOutcome, CheckOutput};
use super::limits::{MAX_CHECKS, bounded, cut_off};
use super::not_found::says_not_found;
use crate::blocking::{sooner, until};
use crate::claims::{CheckKind, CheckResult, LinkState, MissedResource, Origin};
use crate::draft::references::{Link, is_placeholder};
use crate::evidence::web::{PageBody, Pages, is_local, without_token};
use crate::evidence::{Document, gap_warning};
use crate::record::Problem;
use crate::text;

const LINK_TIMEOUT: Duration = Duration::from_secs(3);
/// Suggested links are checked after the first round, when the review may be waiting for nothing else.
const RESOURCE_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_PER_HOST: usize = 4;
/// The first so many links are also read as evidence.
const MAX_PAGES: usize = 12;
/// These answer 404 for what exists but is private.
const HOSTS_WITH_PRIVATE_PAGES: &str = "github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org sr.ht \
    dev.azure.com huggingface.co hub.docker.com npmjs.com atlassian.net notion.so notion.site docs.google.com \
    drive.google.com sharepoint.com figma.com linear.app slack.com";

pub async fn check(
    pages: &Pages,
    links: &[Link],
    already_read: &HashSet<String>,
    deadline: Instant,
) -> (CheckOutput, Vec<Problem>) {
    let mut links: Vec<&Link> = links.iter().unique_by(|link| &link.url).collect();
    links.retain(|link| !is_local(&link.url) || pages.is_exempt(&link.url));
    let others = cut_off(&mut links, CheckKind::Link, |link| link.span);
    let deadline = sooner(deadline, LINK_TIMEOUT);
    let slots: HashMap<_, _> =
        links.iter().map(|link| (link.url.host_str(), Semaphore::new(MAX_CONCURRENT_PER_HOST))).collect();
    let slots = &slots;
    let checks = links.iter().enumerate().map(|(number, link)| async move {
        let _slot = slots[&link.url.host_str()].acquire().await;
        let is_wanted = |url: &Url| number < MAX_PAGES && !already_read.contains(url.as_str());
        let visit = visit_readings(pages, link, deadline, &is_wanted).await;
        let document = match visit.body.filter(|_| is_wanted(visit.url)) {
            Some(body) => body.read(visit.url, Origin::Linked, deadline).await.unwrap_or_default(),
            None => Document::default(),
        };
        (visit.outcome.about(CheckKind::Link, without_token(visit.url), link.span), document)
    });
    let (mut output, mut problems) = (CheckOutput::default(), Vec::new());
    for (check, document) in join_all(checks.collect::<Vec<_>>()).await {
        problems.extend(gap_warning(&check.target, &document));
        output.passages.extend(document.passages);
        output.checks.push(check);
    }
    output.checks.extend(others);
    (output, problems)
}

/// What one address gave.
struct Visit<'a> {
    url: &'a Url,
    outcome: CheckOutcome,
    /// Only a page that exists has one.
    body: Option<PageBody>,
}

/// A link is dead only if every reading of it is.
async fn visit_readings<'a>(
    pages: &Pages,
    link: &'a Link,
    deadline: Instant,
    is_wanted: &impl Fn(&Url) -> bool,
) -> Visit<'a> {
    let mut likeliest = visit(pages, &link.url, deadline, is_wanted(&link.url)).await;
    if !likeliest.outcome.counts_against() {
        return likeliest;
    }
    for url in &link.other_readings {
        let mut other = visit(pages, url, deadline, is_wanted(url)).await;
        if other.outcome.result == CheckResult::Passed {
            other.outcome.detail = format!("The page exists, if the link is read as {}", without_token(url));
        }
        if !other.outcome.counts_against() {
            return other;
        }
    }
    if link.is_open_ended {
        let detail = format!("{} It is not clear where the link ends.", likeliest.outcome.detail);
        likeliest.outcome = CheckOutcome::doubtful(detail);
    }
    likeliest
}

async fn visit<'a>(pages: &Pages, url: &'a Url, deadline: Instant, is_wanted: bool) -> Visit<'a> {
    let response = bounded(deadline, pages.get_link(url)).await;
    let outcome = match &response {
        Ok(response) => judge_status(response.status(), response.url().host_str().unwrap_or_default()),
        Err(why) => CheckOutcome::undecided(why),
    };
    let body = match response.ok().filter(|_| outcome.result == CheckResult::Passed) {
        Some(response) if is_wanted => until(deadline, PageBody::download(response)).await.and_then(Result::ok),
        Some(response) => until(deadline, PageBody::download_head(response)).await,
        None => None,
    };
    match body.as_ref().and_then(PageBody::title).filter(|title| says_not_found(title, url)) {
        Some(title) => {
            let detail = format!("The server answers, but with a page titled “{}”.", text::cut(&title, 100));
            Visit { url, outcome: CheckOutcome::doubtful(detail), body: None }
        }
        None => Visit { url, outcome, body },
    }
}

/// The reviewers' suggestions, with each link marked as live or dead where that can be told.
pub async fn suggested_links(pages: &Pages, resources: &[MissedResource], deadline: Instant) -> Vec<MissedResource> {
    let (mut resources, deadline) = (resources.to_vec(), sooner(deadline, RESOURCE_TIMEOUT));
    let checks = resources.iter_mut().take(MAX_CHECKS).map(|resource| async move {
        let Some(url) = Url::parse(resource.url.trim()).ok().filter(|url| !is_placeholder(url)) else { return };
        resource.link = match visit(pages, &url, deadline, false).await.outcome.result {
            CheckResult::Passed => LinkState::Live,
            // A private page is of no more use as a suggestion than a missing one.
            CheckResult::Failed | CheckResult::Doubtful => LinkState::Dead,
            _ => LinkState::Unchecked,
        };
    });
    join_all(checks.collect::<Vec<_>>()).await;
    resources
}

fn judge_status(status: StatusCode, host: &str) -> CheckOutcome {
    let is_under = |domain: &str| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let hides_pages =
        HOSTS_WITH_PRIVATE_PAGES.split(' ').any(is_under) || host.starts_with("gitlab.") || host.starts_with("git.");
    match status {
        _ if status.is_success() => CheckOutcome::passed("The page exists.".into()),
        StatusCode::NOT_FOUND if hides_pages => {
            CheckOutcome::doubtful(format!("{host} answers {status}: the page is private or does not exist."))
        }
        StatusCode::NOT_FOUND | StatusCode::GONE => {
            CheckOutcome::failed(format!("The link is dead: {host} answers {status}."))
        }
        _ => CheckOutcome::undecided(format!("{host} answered {status}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_hosts_404_may_only_mean_private() {
        for (host, expected) in [
            ("github.com", CheckResult::Doubtful),
            ("raw.githubusercontent.com", CheckResult::Doubtful),
            ("notgithub.com", CheckResult::Failed),
        ] {
            assert_eq!(judge_status(StatusCode::NOT_FOUND, host).result, expected, "{host}");
        }
    }
}

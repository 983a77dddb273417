//! Whether DOIs and arXiv ids exist, and under the title that the draft gives.

use std::collections::HashMap;

use futures::future::{join, join_all};
use itertools::Itertools;
use serde_json::Value;
use tokio::time::Instant;

use super::interface::CheckOutcome;
use super::limits::{bounded, cut_off};
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::config::EvidenceConfig;
use crate::draft::references::{Citation, Scheme};
use crate::evidence::fragment_text;
use crate::evidence::web::{Api, Limits, Service};
use crate::net::Net;
use crate::text::{self, is_among};

/// Crossref's kinds of update that take a work back.
const RETRACTIONS: &str = "retraction withdrawal removal";
const MAX_TITLE_CHARS: usize = 2000;

const CROSSREF: Service = Service {
    key: "crossref",
    title: "Crossref",
    base_url: "https://api.crossref.org",
    limits: Limits::new(200, 1, 1),
};
const DOI: Service =
    Service { key: "doi", title: "doi.org", base_url: "https://doi.org", limits: Limits::new(200, 1, 1) };
const ARXIV: Service =
    Service { key: "arxiv", title: "arXiv", base_url: "https://export.arxiv.org", limits: Limits::new(3000, 1, 1) };

pub struct Catalogues {
    crossref: Api,
    doi: Api,
    arxiv: Api,
}

impl Catalogues {
    pub fn new(config: &EvidenceConfig, net: &Net) -> Self {
        Self {
            crossref: Api::new(CROSSREF, config.endpoints.crossref.as_deref(), net),
            doi: Api::new(DOI, config.endpoints.doi.as_deref(), net),
            arxiv: Api::new(ARXIV, config.endpoints.arxiv.as_deref(), net),
        }
    }

    pub async fn check(&self, citations: &[Citation], deadline: Instant) -> Vec<CodeCheck> {
        let citations = citations.iter().unique_by(|citation| citation.id.to_lowercase());
        let (mut dois, mut preprints): (Vec<_>, Vec<_>) = citations.partition(|it| it.scheme == Scheme::Doi);
        let other_dois = cut_off(&mut dois, CheckKind::Doi, |citation| citation.span);
        let other_preprints = cut_off(&mut preprints, CheckKind::Arxiv, |citation| citation.span);
        let dois = dois.into_iter().map(|citation| async move {
            let outcome = bounded(deadline, self.check_doi(citation)).await;
            let outcome = outcome.unwrap_or_else(|why| CheckOutcome::undecided(format!("Crossref: {why}")));
            outcome.about(CheckKind::Doi, &citation.id, citation.span)
        });
        let (dois, preprints) =
            join(join_all(dois.collect::<Vec<_>>()), self.check_preprints(&preprints, deadline)).await;
        dois.into_iter().chain(other_dois).chain(preprints).chain(other_preprints).collect()
    }

    async fn check_doi(&self, citation: &Citation) -> Result<CheckOutcome, String> {
        let id = &citation.id;
        let Some(body) = self.crossref.get(self.crossref.url(&["works", id])?).await?.found()? else {
            // Crossref is one of several agencies. Only the resolver knows them all.
            return Ok(match self.is_registered(id).await {
                Ok(true) => CheckOutcome::passed(
                    "The DOI is registered, though not with Crossref, so its title was not compared.".into(),
                ),
                Ok(false) => CheckOutcome::failed(format!("The DOI {id} is not registered.")),
                Err(why) => CheckOutcome::doubtful(format!(
                    "Crossref has no DOI {id}. Another agency may, but doi.org could not tell: {why}."
                )),
            });
        };
        let work = body.get("message").filter(|work| work.is_object()).ok_or("its reply describes no work")?;
        let first = |field: &str| without_tags(work[field][0].as_str().unwrap_or_default());
        let under = |field: &str| compare(citation, &first(field), &first("container-title"));
        // A translated work may be cited by either title.
        let is_original = !first("original-title").is_empty() && under("original-title").result == CheckResult::Passed;
        let outcome = under(if is_original { "original-title" } else { "title" });
        let is_retraction = |update: &Value| is_among(update["type"].as_str().unwrap_or_default(), RETRACTIONS);
        let is_retracted = work["updated-by"].as_array().into_iter().flatten().any(is_retraction);
        let needs_note = is_retracted && outcome.result == CheckResult::Passed;
        Ok(if needs_note { CheckOutcome::note(format!("{} It has been retracted.", outcome.detail)) } else { outcome })
    }

    async fn is_registered(&self, id: &str) -> Result<bool, String> {
        let segments: Vec<&str> = ["api", "handles"].into_iter().chain(id.splitn(2, '/')).collect();
        let answer = self.doi.get(self.doi.url(&segments)?).await?;
        match serde_json::from_str::<Value>(&answer.body).unwrap_or_default()["responseCode"].as_u64() {
            Some(1 | 200) => Ok(true),
            Some(100) => Ok(false),
            _ => Err(format!("it answered {}", answer.status.as_u16())),
        }
    }

    /// Asks for all of them in one request, since arXiv allows one in three seconds.
    async fn check_preprints(&self, citations: &[&Citation], deadline: Instant) -> Vec<CodeCheck> {
        // One id that cannot exist would make arXiv refuse the whole request.
        let mut ids: Vec<&str> = citations.iter().map(|citation| citation.id.as_str()).collect();
        ids.retain(|id| malformed(id).is_none());
        let titles = if ids.is_empty() { Ok(HashMap::new()) } else { bounded(deadline, self.titles(&ids)).await };
        let check = |citation: &&Citation| {
            let id = &citation.id;
            let outcome = malformed(id).unwrap_or_else(|| match titles.as_ref().map(|titles| titles.get(id)) {
                Ok(Some(title)) => compare(citation, title, "arXiv preprint"),
                Ok(None) => CheckOutcome::failed(format!("arXiv has no paper {id}.")),
                Err(why) => CheckOutcome::undecided(format!("arXiv: {why}")),
            });
            outcome.about(CheckKind::Arxiv, id, citation.span)
        };
        citations.iter().map(check).collect()
    }

    /// The title of each paper that exists.
    async fn titles(&self, ids: &[&str]) -> Result<HashMap<String, String>, String> {
        let mut url = self.arxiv.url(&["api", "query"])?;
        url.query_pairs_mut().append_pair("id_list", &ids.join(",")).append_pair("max_results", &ids.len().to_string());
        let answer = self.arxiv.get(url).await?;
        let feed = roxmltree::Document::parse(answer.body.trim_start()).ok();
        let feed = feed.filter(|feed| answer.status.is_success() && feed.root_element().has_tag_name("feed"));
        let feed = feed.ok_or_else(|| format!("it answered {} with no list of papers", answer.status.as_u16()))?;
        let mut titles = HashMap::new();
        for entry in feed.root_element().children().filter(|node| node.has_tag_name("entry")) {
            let field = |name: &str| entry.children().find(|node| node.has_tag_name(name)).and_then(|node| node.text());
            let (address, title) =
                (field("id").unwrap_or_default().trim(), text::one_line(field("title").unwrap_or_default()));
            if address.contains("/api/errors") {
                return Err("it refused the request".into());
            }
            if let Some((_, id)) = address.split_once("/abs/").filter(|_| !title.is_empty()) {
                let versioned = id.rsplit_once('v').filter(|(_, version)| version.parse::<u32>().is_ok());
                titles.insert(versioned.map_or(id, |(id, _)| id).to_string(), title);
            }
        }
        Ok(titles)
    }
}

fn compare(citation: &Citation, title: &str, journal: &str) -> CheckOutcome {
    let shown = text::cut(title, 200);
    match citation.other_title(title, journal) {
        _ if title.is_empty() => CheckOutcome::passed("It exists.".into()),
        Some(given) => {
            CheckOutcome::doubtful(format!("{} exists, but its title is “{shown}”, not “{given}”.", citation.id))
        }
        None => CheckOutcome::passed(format!("It exists, as “{shown}”.")),
    }
}

/// What is wrong with the form of an arXiv id, if anything is.
fn malformed(id: &str) -> Option<CheckOutcome> {
    let (has_archive, number) = (id.contains('/'), id.rsplit('/').next().unwrap_or(id));
    let has_month = number.get(2..4).is_some_and(|month| ("01"..="12").contains(&month));
    // Ids without an archive's name began in April 2007.
    if !has_month || (!has_archive && id < "0704") {
        let detail = format!("{id} cannot be an arXiv id: those start with a year and a month, from 0704 on.");
        return Some(CheckOutcome::failed(detail));
    }
    // The number has four digits until 2014, and five since.
    let length = if id < "1501" { "1412.0001".len() } else { "1501.00001".len() };
    (!has_archive && id.len() != length)
        .then(|| CheckOutcome::doubtful(format!("{id} has the wrong number of digits for an arXiv id of that year.")))
}

/// Crossref's titles hold entities, and markup such as `<i>` and `<sup>`.
fn without_tags(title: &str) -> String {
    text::one_line(&fragment_text(text::head(title, MAX_TITLE_CHARS)))
}

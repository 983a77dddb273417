//! What is searched for, and what never is.

use std::time::Duration;

use futures::future::join_all;
use itertools::Itertools;
use tokio::time::Instant;

use super::corpus::Corpus;
use super::ranking::PassageIndex;
use super::search::Searcher;
use crate::blocking::{sooner, until};
use crate::claims::Passage;
use crate::config::Config;
use crate::draft::references::paths_in;
use crate::draft::{MASK, mask_secrets};
use crate::net::Net;
use crate::record::Problem;
use crate::report::SearchHealth;
use crate::text;

const MAX_QUERIES: usize = 8;
const MAX_QUERY_CHARS: usize = 300;
const SEARCH_TIMEOUT: Duration = Duration::from_secs(4);

/// A claim to find evidence for.
#[derive(Debug, Clone)]
pub struct SearchTopic {
    pub claim: String,
    /// The query that a reviewer suggested.
    pub suggested_query: Option<String>,
}

/// The configured search services.
pub struct WebSearch(Vec<Searcher>);

impl WebSearch {
    pub fn new(config: &Config, net: &Net) -> Self {
        Self(config.evidence.search.iter().unique().map(|name| Searcher::new(*name, config, net)).collect())
    }

    pub fn key_variables(&self) -> Vec<&'static str> {
        self.0.iter().filter_map(|searcher| searcher.key_variable).collect()
    }

    /// Asks every service that may be reached about the first topics, but never about one that concerns the project.
    pub async fn find(
        &self,
        topics: Vec<SearchTopic>,
        draft: &str,
        corpus: &Corpus,
        deadline: Instant,
    ) -> (Vec<Passage>, Vec<Problem>) {
        let searchers: Vec<&Searcher> = self.0.iter().filter(|searcher| !searcher.is_blocked_offline()).collect();
        if topics.is_empty() || searchers.is_empty() {
            return Default::default();
        }
        let deadline = sooner(deadline, SEARCH_TIMEOUT);
        let Some(queries) = until(deadline, corpus.query(move |index| queries(&topics, index))).await else {
            return Default::default();
        };
        let language = text::language_of(draft);
        let results = join_all(searchers.iter().map(|searcher| searcher.search(&queries, language, deadline))).await;
        let (passages, problems): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        (passages.concat(), problems.into_iter().flatten().collect())
    }

    /// Finds out whether each service would answer, without spending a search.
    pub async fn status(&self) -> Vec<SearchHealth> {
        join_all(self.0.iter().map(Searcher::status)).await
    }
}

/// The queries for the first topics that may leave the machine.
fn queries(topics: &[SearchTopic], index: &PassageIndex) -> Vec<String> {
    let query = |topic: &SearchTopic| {
        let suggested = topic.suggested_query.as_deref().filter(|search| !search.trim().is_empty());
        let query = text::one_line(suggested.unwrap_or(&topic.claim));
        // A name from code is the project's own, unless a reviewer knew what to search for and no local file has it.
        let is_own = |name: &str| suggested.is_none() || index.is_covered_locally(name);
        let is_private = |text: &str| is_plainly_private(text) || code_names(text).any(is_own);
        let stays = is_private(&topic.claim) || is_private(&query) || index.is_covered_locally(&topic.claim);
        (!stays && !query.is_empty()).then(|| text::head(&query, MAX_QUERY_CHARS).to_string())
    };
    topics.iter().filter_map(query).unique_by(|query| query.to_lowercase()).take(MAX_QUERIES).collect()
}

/// Whether the text has a secret or a path in it, or speaks of the user's own project.
pub fn is_plainly_private(text: &str) -> bool {
    const OWNERS: [&str; 4] = ["this", "our", "your", "my"];
    const OWNED: &str = "project repo repository codebase code app application service server crate package module \
        function file config configuration test tests database api team company branch";
    let words = text::words(text);
    let words: Vec<&str> = words.iter().map(|word| word.lowercase.as_str()).collect();
    let is_owned = |pair: &[&str]| {
        (OWNERS.contains(&pair[0]) && OWNED.split(' ').any(|owned| owned == pair[1]))
            || matches!(pair, ["the", "project" | "repo" | "repository" | "codebase"])
    };
    mask_secrets(text).contains(MASK) || !paths_in(text).is_empty() || words.windows(2).any(is_owned)
}

/// `snake_case`, `a::path`, `call()` and `camelCase`, but not `iPhone` or `macOS`.
fn code_names(text: &str) -> impl Iterator<Item = &str> {
    let is_camel = |word: &str| {
        let hump = word.find(|c: char| !c.is_ascii_lowercase()).unwrap_or_default();
        hump > 1 && matches!(word.as_bytes()[hump..], [b'A'..=b'Z', b'a'..=b'z', ..])
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"_:()".contains(c)).filter(move |word| {
        word.trim_matches('_').contains('_') || word.contains("::") || word.contains("()") || is_camel(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Origin;

    #[test]
    fn claims_about_the_project_stay_on_the_machine() {
        let mut index = PassageIndex::default();
        index.extend(vec![Passage::new(
            "a.rs",
            "// Invoices are settled nightly.\nfn settle_batch() {}",
            Origin::Project,
        )]);
        for (claim, search, expected) in [
            ("Dune came out in 1965", None, Some("Dune came out in 1965")),
            ("The iPhone runs Node.js", Some(" "), Some("The iPhone runs Node.js")),
            ("Vec::retain_mut is stable", Some("Vec::retain_mut"), Some("Vec::retain_mut")),
            ("src/billing.rs has two loops", Some("billing loops"), None),
            ("Our service has nine tenants", None, None),
            ("`fetchLedger` never throws", None, None),
            ("settle_batch is unsafe to call twice in a row", Some("idempotency"), None),
            ("Invoices are settled hourly", Some("invoice settlement"), None),
            ("The key [secret masked] is valid", Some("key"), None),
        ] {
            let found =
                queries(&[SearchTopic { claim: claim.into(), suggested_query: search.map(Into::into) }], &index);
            assert_eq!(found.first().map(String::as_str), expected, "{claim}");
        }
    }
}

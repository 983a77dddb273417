//! Wikipedia, in the draft's language. Extracts are asked for as HTML, since their plain form writes 2^64 as 264.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::Method;
use reqwest::header::USER_AGENT;
use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};
use url::Url;

use super::engine::{Connection, SearchEngine};
use crate::blocking::detach;
use crate::claims::{Origin, Passage};
use crate::config::Config;
use crate::evidence::read::fragment_text;
use crate::evidence::web::{Limits, MinuteAllowance, Service};
use crate::text::is_stop_word;
use crate::{net, text};

/// Wikimedia allows three requests at once.
const LIMITS: Limits = Limits::new(340, 20, 3);
pub const SERVICE: Service =
    Service { key: "wikipedia", title: "Wikipedia", base_url: "https://{lang}.wikipedia.org", limits: LIMITS };
/// Wikimedia's limits for a minute. The contact must be the user's own: all who give the same one share its limit.
const REQUESTS_WITH_CONTACT: usize = 200;
const REQUESTS_WITHOUT_CONTACT: usize = 10;
/// The claims of one review often lead to the same article, so a reply is reused for this long.
const REPLY_LIFETIME: Duration = Duration::from_secs(60);
/// The wait for a whole article is short, so that the introductions, which have come already, are not lost.
const ARTICLE_TIMEOUT: Duration = Duration::from_millis(1200);
const MAX_ARTICLE_CHARS: usize = 300_000;
const MAX_INTRODUCTION_CHARS: usize = 20_000;
const OPERATORS: &str = "AND OR NOT && ||";

pub struct Wikipedia {
    contact: Option<String>,
    allowance: MinuteAllowance,
    replies: Mutex<HashMap<Url, SharedReply>>,
}

/// A reply that is awaited or has come, with the time at which it was asked for.
type SharedReply = (Instant, Arc<OnceCell<Value>>);

/// Whether the request has been taken from the allowance already.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Already,
    NotYet,
}

#[async_trait]
impl SearchEngine for Wikipedia {
    /// Every claim gets its first request before any claim gets a second.
    fn admit(&self, searches: usize) -> (usize, Option<String>) {
        let admitted = self.allowance.take(searches);
        (admitted, (admitted < searches).then(|| self.limit_reached()))
    }

    async fn search(&self, connection: &Connection, query: &str, language: &str) -> Result<Vec<Passage>, String> {
        // Quotation marks, a leading minus, `prefix:` and `NOT` are operators here.
        let words = query.split([' ', ':', '"', '*', '?', '~', '\\']).map(|word| word.trim_start_matches(['-', '!']));
        let words: Vec<&str> = words.filter(|word| !word.is_empty() && !text::is_among(word, OPERATORS)).collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let mut found = self.introductions(connection, &words, language, Counted::Already).await?;
        // A page must have every word of the query, and a false claim may match none. Its names are then tried alone.
        let is_name = |word: &&str| word.starts_with(char::is_uppercase) && !is_stop_word(&word.to_lowercase());
        let names: Vec<&str> = words.iter().copied().filter(is_name).take(3).collect();
        if found.is_empty() && !names.is_empty() && names != words {
            found = match self.introductions(connection, &names, language, Counted::NotYet).await {
                Err(why) if why == self.limit_reached() => Vec::new(),
                result => result?,
            };
        }
        if let Some(best) = found.first_mut()
            && let Ok(Some(article)) = timeout(ARTICLE_TIMEOUT, self.article(connection, &best.heading, language)).await
        {
            best.text = article;
        }
        Ok(found)
    }

    async fn probe(&self, connection: &Connection) -> Option<Result<(), String>> {
        Some(self.ask(connection, "en", &[("meta", "siteinfo")], Counted::NotYet).await.map(drop))
    }
}

impl Wikipedia {
    pub fn new(config: &Config) -> Self {
        let contact = config.evidence.contact.clone();
        let limit = if contact.is_some() { REQUESTS_WITH_CONTACT } else { REQUESTS_WITHOUT_CONTACT };
        let file = config.cache_dir.as_ref().map(|folder| folder.join("wikipedia-requests"));
        Self { contact, allowance: MinuteAllowance::new(limit, file), replies: Mutex::default() }
    }

    fn limit_reached(&self) -> String {
        match self.contact {
            Some(_) => format!("it allows {REQUESTS_WITH_CONTACT} requests a minute; try again in a minute"),
            None => format!(
                "it allows {REQUESTS_WITHOUT_CONTACT} requests a minute without a contact; for \
                 {REQUESTS_WITH_CONTACT}, set COUNCIL_CONTACT to your email address or web page"
            ),
        }
    }

    async fn introductions(
        &self,
        connection: &Connection,
        words: &[&str],
        language: &str,
        counted: Counted,
    ) -> Result<Vec<Passage>, String> {
        let search = [("generator", "search"), ("gsrsearch", &words.join(" ")), ("gsrlimit", "3")];
        let content = [("prop", "extracts|info"), ("inprop", "url"), ("exintro", "1")];
        let body = self.ask(connection, language, &[&search[..], &content].concat(), counted).await?;
        let mut pages: Vec<&Value> = body["query"]["pages"].as_array().into_iter().flatten().collect();
        pages.sort_by_key(|page| page["index"].as_u64());
        let passage = |page: &Value| {
            let introduction = fragment_text(text::head(page["extract"].as_str()?, MAX_INTRODUCTION_CHARS));
            let passage = Passage::new(page["fullurl"].as_str()?, introduction, Origin::Search);
            Some(Passage { heading: page["title"].as_str()?.into(), ..passage })
        };
        Ok(pages.into_iter().filter_map(passage).collect())
    }

    /// The whole article, with its title in each heading.
    async fn article(&self, connection: &Connection, title: &str, language: &str) -> Option<String> {
        let parameters = [("titles", title), ("redirects", "1"), ("prop", "extracts")];
        let body = self.ask(connection, language, &parameters, Counted::NotYet).await.ok()?;
        let page = body["query"]["pages"].as_array()?.iter().find(|page| page["title"] == title)?;
        let extract = page["extract"].as_str().filter(|extract| !extract.is_empty())?;
        let html = text::head(extract, MAX_ARTICLE_CHARS).to_string();
        let article = detach(move || fragment_text(&html)).await?;
        Some(article.replace("\n## ", &format!("\n## {title}: ")))
    }

    async fn ask(
        &self,
        connection: &Connection,
        language: &str,
        parameters: &[(&str, &str)],
        counted: Counted,
    ) -> Result<Value, String> {
        let mut url = connection.api.url_in(language, &["w", "api.php"])?;
        let common = [("action", "query"), ("format", "json"), ("formatversion", "2")];
        url.query_pairs_mut().extend_pairs(common).extend_pairs(parameters);
        self.shared_reply(&url).get_or_try_init(|| self.send(connection, url, counted)).await.cloned()
    }

    fn shared_reply(&self, url: &Url) -> Arc<OnceCell<Value>> {
        let mut replies = self.replies.lock();
        replies.retain(|_, (asked, _)| asked.elapsed() < REPLY_LIFETIME);
        replies.entry(url.clone()).or_insert_with(|| (Instant::now(), Arc::default())).1.clone()
    }

    async fn send(&self, connection: &Connection, url: Url, counted: Counted) -> Result<Value, String> {
        if counted == Counted::NotYet && self.allowance.take(1) == 0 {
            return Err(self.limit_reached());
        }
        let user_agent = net::user_agent(self.contact.as_deref());
        let body =
            connection.api.send(Method::GET, url, |request| request.header(USER_AGENT, &user_agent)).await?.json()?;
        match body.get("error") {
            Some(error) => Err(text::one_line(error["info"].as_str().unwrap_or("it reported an error"))),
            None => Ok(body),
        }
    }
}

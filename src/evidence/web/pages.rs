//! Fetches pages that a draft, a caller or a model names, from public addresses only.

use std::collections::HashMap;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT, LOCATION};
use reqwest::{Client, Method, RequestBuilder, Response};
use tokio::sync::OnceCell;
use url::Url;

use super::address::{carries_token, has_opaque_path, is_local, is_public, may_act};
use crate::blocking::detach;
use crate::config::Config;
use crate::net::{self, Net, NetError};

const MAX_REDIRECTS: usize = 6;
/// A name has this long to resolve, and a connection as long again. It bounds the wait when there is no network.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Some sites answer 404 to a client that does not ask for HTML.
const WANTED: &str = "text/html, application/xhtml+xml, text/*;q=0.9, */*;q=0.8";

pub struct Pages {
    net: Net,
    allowed_hosts: Vec<String>,
    fetches_links: bool,
    checked: Arc<CheckedAddresses>,
    client: OnceCell<Client>,
}

/// The addresses that were found public, for each host with a request under way. Connecting to these, and not
/// resolving again, leaves a name no chance to change its answer.
#[derive(Default)]
struct CheckedAddresses(Mutex<HashMap<String, Weak<[SocketAddr]>>>);

impl Pages {
    pub fn new(net: Net, config: &Config) -> Self {
        let bare =
            |entry: &String| entry.trim().rsplit("://").next().unwrap_or_default().trim_end_matches('/').to_lowercase();
        Self {
            net,
            allowed_hosts: config.evidence.allow_private_hosts.iter().map(bare).collect(),
            fetches_links: config.fetches_links,
            checked: Arc::default(),
            client: OnceCell::new(),
        }
    }

    /// Whether `allow_private_hosts` names the URL's host, alone or with its port.
    pub fn is_exempt(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
        self.allowed_hosts
            .iter()
            .any(|entry| [host, host.trim_matches(['[', ']']), &with_port].contains(&entry.as_str()))
    }

    /// Fetches a source that the caller named. Returns the response after all redirects, whatever its status.
    pub async fn get(&self, url: &Url) -> Result<Response, String> {
        self.follow(url, |_| false).await
    }

    /// Like [`Pages::get`], for a link that a model wrote and that nobody has approved.
    pub async fn get_link(&self, url: &Url) -> Result<Response, String> {
        if !self.fetches_links {
            return Err("the hook fetches no link unless `hook.links` is on".into());
        }
        self.follow(url, has_opaque_path).await
    }

    async fn follow(&self, url: &Url, may_be_single_use: fn(&Url) -> bool) -> Result<Response, String> {
        if carries_token(url) {
            return Err("the link carries a token, or may act when it is opened".into());
        }
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            if may_be_single_use(&url) {
                return Err("the link leads to a path with a token in it, and opening it may use it up".into());
            }
            let response = self.get_once(&url).await?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            let Some(location) = location else { return Ok(response) };
            url = url
                .join(&String::from_utf8_lossy(location.as_bytes()))
                .map_err(|_| "it redirects to no valid address")?;
            // Links in mail go through a tracker first.
            if may_act(&url) {
                return Err("it redirects to a link that may act when it is opened".into());
            }
        }
        Err("it redirects too many times".into())
    }

    async fn get_once(&self, url: &Url) -> Result<Response, String> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err("only http and https links are followed".into());
        }
        self.net.permit(url).map_err(|error| error.to_string())?;
        if self.is_exempt(url) {
            return send(self.net.request(Method::GET, url.clone()).map_err(|error| error.to_string())?).await;
        }
        let host = url.host_str().unwrap_or_default();
        let refusal = || format!("{host} is not a public address; add it to `allow_private_hosts` if you trust it");
        if is_local(url) {
            return Err(refusal());
        }
        let addresses = match url.domain() {
            Some(name) => resolve(name).await?,
            None => Vec::new(),
        };
        if !addresses.iter().all(|address| is_public(address.ip())) {
            return Err(refusal());
        }
        let client = self.client.get_or_try_init(|| self.build_client()).await?;
        let _held_while_connecting = self.checked.hold(host, addresses);
        send(client.get(url.clone())).await
    }

    async fn build_client(&self) -> Result<Client, String> {
        // With no pool, no connection is made after its request has let go of the checked addresses.
        let builder = net::client_builder().dns_resolver(self.checked.clone()).pool_max_idle_per_host(0);
        let built = detach(|| builder.connect_timeout(CONNECT_TIMEOUT).build()).await;
        built.ok_or("no HTTP client could be built")?.map_err(|error| NetError::from(error).to_string())
    }
}

async fn send(request: RequestBuilder) -> Result<Response, String> {
    request.header(ACCEPT, WANTED).send().await.map_err(|error| NetError::from(error).to_string())
}

async fn resolve(name: &str) -> Result<Vec<SocketAddr>, String> {
    let query = (name.to_string(), 0);
    match tokio::time::timeout(CONNECT_TIMEOUT, detach(move || query.to_socket_addrs())).await {
        Ok(Some(Ok(addresses))) => Ok(addresses.collect()),
        _ => Err(format!("the name {name} did not resolve")),
    }
}

impl CheckedAddresses {
    fn hold(&self, host: &str, addresses: Vec<SocketAddr>) -> Arc<[SocketAddr]> {
        let mut hosts = self.0.lock();
        hosts.retain(|_, addresses| addresses.strong_count() > 0);
        let held = hosts.get(host).and_then(Weak::upgrade).unwrap_or_else(|| addresses.into());
        hosts.insert(host.into(), Arc::downgrade(&held));
        held
    }
}

impl Resolve for CheckedAddresses {
    fn resolve(&self, name: Name) -> Resolving {
        let held = self.0.lock().get(name.as_str()).and_then(Weak::upgrade);
        Box::pin(async move {
            let addresses = match held {
                Some(addresses) => addresses.to_vec(),
                // Every page's host is checked first, so this is the user's proxy.
                None => resolve(name.as_str()).await?,
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_connection_goes_to_the_addresses_that_were_vetted() {
        let (checked, address) = (CheckedAddresses::default(), SocketAddr::from(([127, 0, 0, 9], 0)));
        let _held = checked.hold("localhost", vec![address]);
        let found = Resolve::resolve(&checked, "localhost".parse().unwrap()).await.unwrap();
        assert_eq!(found.collect::<Vec<_>>(), [address]);
    }
}

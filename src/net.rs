//! All outgoing HTTP: clients that are built on first use, the offline rule, and bounded reading.

use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Certificate, Client, ClientBuilder, Method, RequestBuilder, Response};
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Why no answer came.
#[derive(Debug, Clone, thiserror::Error)]
pub enum NetError {
    #[error("offline mode sends nothing to {0}; drop --offline, COUNCIL_OFFLINE or `offline`")]
    Offline(String),
    #[error("the reply is larger than {} MB", .0 / 1_000_000)]
    TooLarge(usize),
    #[error("{0}")]
    Transport(String),
}

impl From<reqwest::Error> for NetError {
    /// Keeps the root cause and the host. The rest of the URL is left out, since it may carry a token.
    fn from(error: reqwest::Error) -> Self {
        let host = error.url().and_then(Url::host_str).unwrap_or("the server").to_string();
        let step =
            if error.is_connect() || error.is_builder() { "cannot connect to" } else { "lost the connection to" };
        let error = error.without_url();
        let cause = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
        let cause = cause.map(ToString::to_string).unwrap_or_default();
        let hint = if cause.contains("certificate") { "; name your company's root in SSL_CERT_FILE" } else { "" };
        Self::Transport(format!("{step} {host}: {cause}{hint}"))
    }
}

type LazyClient = OnceLock<Result<Client, NetError>>;

/// A handle to the process's HTTP clients. Redirects are never followed, so a key goes only where it was meant to.
#[derive(Debug, Clone)]
pub struct Net {
    offline: bool,
    /// By whether the address is loopback, and whether it needs TLS.
    clients: Arc<[[LazyClient; 2]; 2]>,
}

impl Net {
    pub fn new(offline: bool) -> Self {
        Self { offline, clients: Arc::default() }
    }

    pub fn is_offline(&self) -> bool {
        self.offline
    }

    /// Refuses what offline mode forbids.
    pub fn permit(&self, url: &Url) -> Result<(), NetError> {
        if self.offline && !is_loopback(url) {
            return Err(NetError::Offline(url.host_str().unwrap_or_default().into()));
        }
        Ok(())
    }

    /// Starts a request to an address that the user configured.
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, NetError> {
        self.permit(&url)?;
        let (loopback, tls) = (is_loopback(&url), url.scheme() == "https");
        let client = self.clients[usize::from(loopback)][usize::from(tls)].get_or_init(|| {
            let builder = if loopback { client_builder().no_proxy() } else { client_builder() };
            // Loading the system's roots takes longer than all the rest of a review's own work.
            Ok(if tls || !loopback { builder } else { builder.tls_certs_only([]) }.build()?)
        });
        Ok(client.clone()?.request(method, url))
    }
}

/// The settings that all our clients share. Proxy variables and the system's roots are honoured.
pub fn client_builder() -> ClientBuilder {
    // An error only means that a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with no tool beyond a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder =
        Client::builder().user_agent(user_agent(None)).connect_timeout(CONNECT_TIMEOUT).redirect(Policy::none());
    // Elsewhere the system's verifier reads the variable by itself.
    if cfg!(any(windows, target_vendor = "apple")) { builder.tls_certs_merge(named_roots()) } else { builder }
}

/// Wikipedia and crates.io ask a client for a contact address, and may throttle one that gives none.
pub fn user_agent(contact: Option<&str>) -> String {
    let name = concat!("council/", env!("CARGO_PKG_VERSION"));
    match contact.unwrap_or(env!("CARGO_PKG_REPOSITORY")) {
        "" => name.into(),
        contact => format!("{name} ({contact})"),
    }
}

fn named_roots() -> Vec<Certificate> {
    let bundle = std::env::var_os("SSL_CERT_FILE").and_then(|path| std::fs::read(path).ok());
    bundle.and_then(|bundle| Certificate::from_pem_bundle(&bundle).ok()).unwrap_or_default()
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Reads the body, and stops as soon as it is known to be larger than `limit` bytes.
pub async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>, NetError> {
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Err(NetError::TooLarge(limit));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(NetError::TooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

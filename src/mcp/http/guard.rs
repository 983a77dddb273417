//! Who may call the server.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use crate::config::{Config, KeyProblem};

const TOKEN_VARIABLE: &str = "COUNCIL_HTTP_TOKEN";
const UNKNOWN_HOST: &str = "This server does not go by that name; add it to `allowed_hosts` under [http].\n";
const FOREIGN_ORIGIN: &str = "Pages of other sites may not call this server.\n";
const NO_TOKEN: &str = "Send the server's COUNCIL_HTTP_TOKEN in the header `Authorization: Bearer TOKEN`.\n";

pub struct Guard {
    /// Digests are compared, so that not even the token's length shows in the time that it takes.
    token_digest: Result<[u8; 32], KeyProblem>,
    hosts: Vec<Host>,
}

impl Guard {
    pub fn new(config: &Config, is_on_loopback: bool) -> Result<Self, String> {
        let hosts: Vec<Host> = config.http.allowed_hosts.iter().map(|name| name.0.clone()).collect();
        match config.env.key(TOKEN_VARIABLE) {
            Err(problem @ KeyProblem::Stray { .. }) => Err(problem.to_string()),
            // A name of its own means that a proxy brings callers from elsewhere.
            Err(problem) if !is_on_loopback || !hosts.is_empty() => Err(format!(
                "{problem}, and a server beyond loopback or with `allowed_hosts` needs a token; \
                 set it to a long random text, such as the output of `openssl rand -hex 32`"
            )),
            token => Ok(Self { token_digest: token.map(|token| Sha256::digest(token.expose_secret()).into()), hosts }),
        }
    }

    pub fn description(&self) -> String {
        match &self.token_digest {
            Ok(_) => "callers need the token".into(),
            Err(problem) => format!("open to everyone on this machine: {problem}"),
        }
    }

    /// Any site can point a name of its own at this machine. It cannot do that with an IP address.
    fn is_own_address(&self, header: &HeaderValue) -> bool {
        let host = header.to_str().ok().and_then(|authority| host_of(&format!("http://{authority}")));
        host.is_some_and(|host| !matches!(host, Host::Domain(_)) || self.is_own(&host))
    }

    fn is_own_origin(&self, header: &HeaderValue) -> bool {
        header.to_str().ok().and_then(host_of).is_some_and(|host| self.is_own(&host))
    }

    fn is_own(&self, host: &Host) -> bool {
        self.hosts.contains(host)
            || match host {
                Host::Domain(name) => name == "localhost",
                Host::Ipv4(address) => address.is_loopback(),
                Host::Ipv6(address) => address.is_loopback(),
            }
    }

    fn is_authorised(&self, headers: &HeaderMap) -> bool {
        let Ok(expected) = &self.token_digest else { return true };
        let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        credentials.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && Sha256::digest(token.trim()).as_slice().ct_eq(expected).into()
        })
    }
}

fn host_of(url: &str) -> Option<Host> {
    Some(Url::parse(url).ok()?.host()?.to_owned())
}

/// Runs before any of the body is read.
pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| guard.is_own_address(host)) {
        (StatusCode::FORBIDDEN, UNKNOWN_HOST).into_response()
    } else if !headers.get_all(header::ORIGIN).iter().all(|origin| guard.is_own_origin(origin)) {
        (StatusCode::FORBIDDEN, FOREIGN_ORIGIN).into_response()
    } else if !guard.is_authorised(headers) {
        (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], NO_TOKEN).into_response()
    } else {
        next.run(request).await
    }
}

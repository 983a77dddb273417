//! Serves any number of clients over streamable HTTP. Nothing but files is kept between calls.

mod connections;
mod guard;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::get;
use axum::{Router, middleware};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::open_files::OpenFiles;
use super::queue::Queue;
use super::server::Server;
use crate::pipeline::Council;
use crate::text;
use connections::MAX_BODY_BYTES;
use guard::Guard;

/// The server allows this many connections, in addition to one for each call that runs or waits.
const SPARE_CONNECTIONS: usize = 256;
/// How long clients have to take the last results. One that has stalled must not keep the process alive.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

/// A server that has its port, and does not answer yet.
pub struct HttpServer {
    listener: TcpListener,
    guard: Guard,
    council: Council,
    open_files: OpenFiles,
}

impl HttpServer {
    /// `address` is `HOST:PORT`, or a port on loopback.
    pub async fn bind(council: Council, address: &str) -> Result<Self, String> {
        let address = address.trim();
        let address = address.parse::<u16>().map_or_else(|_| address.into(), |port| format!("127.0.0.1:{port}"));
        let unusable = |error: std::io::Error| {
            let address = text::cut(&address, 80);
            format!("cannot listen on `{address}`: {error}; give --http a free address, such as 127.0.0.1:8080")
        };
        let addresses: Vec<SocketAddr> = tokio::net::lookup_host(&address).await.map_err(unusable)?.collect();
        let guard = Guard::new(council.config(), addresses.iter().all(|resolved| resolved.ip().is_loopback()))?;
        let listener = TcpListener::bind(addresses.as_slice()).await.map_err(unusable)?;
        Ok(Self { listener, guard, council, open_files: OpenFiles::raise_limit() })
    }

    /// A line for the operator: where the server listens, and who may call it.
    pub fn description(&self) -> std::io::Result<String> {
        Ok(format!("http://{}/mcp ({})", self.listener.local_addr()?, self.guard.description()))
    }

    /// A line for the operator, if fewer reviews can run at once than the settings ask for.
    pub fn limit_warning(&self) -> Option<String> {
        let (allowed, wanted) = (self.open_files.max_reviews(), self.council.config().http.reviews_at_once);
        let warning = format!("the limit on open files lets {allowed} reviews run at once, not {wanted}");
        (allowed < wanted.get().into()).then(|| warning + "; raise it with `ulimit -n` or LimitNOFILE")
    }

    /// Answers until `stop` is cancelled, and then until the reviews in flight are done.
    pub async fn serve(self, stop: CancellationToken) {
        let config = &self.council.config().http;
        let at_once = self.open_files.max_reviews().min(config.reviews_at_once.get().into());
        let waiting = usize::from(config.reviews_waiting);
        let max_connections = self.open_files.max_connections().min(at_once + waiting + SPARE_CONNECTIONS);
        let queue = Arc::new(Queue::new(at_once, waiting));
        let server = Server::remote(self.council, queue.clone());
        // Without sessions, any replica can take any request. The guard checks hosts, and says what to change.
        let transport = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_max_request_body_bytes(MAX_BODY_BYTES)
            .disable_allowed_hosts();
        let sessions = Arc::new(NeverSessionManager::default());
        let routes = Router::new()
            .route_service("/mcp", StreamableHttpService::new(move || Ok(server.clone()), sessions, transport))
            .route_layer(middleware::from_fn(connections::read_body))
            .route_layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check))
            .route("/health", get("ok\n"))
            .fallback((StatusCode::NOT_FOUND, "The MCP server is at /mcp.\n"));
        let shutdown_timeout = async {
            stop.cancelled().await;
            queue.drain().await;
            tokio::time::sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            () = connections::serve(self.listener, routes, max_connections, stop.clone()) => {}
            () = shutdown_timeout => {}
        }
    }
}

//! Accepts connections, and sees to it that those which send nothing useful cannot keep others out.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::serve::Listener;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::text::repair_json;

/// This leaves room for the longest draft, query and context, with every character escaped.
pub const MAX_BODY_BYTES: usize = 4 << 20;
/// This is also how long a connection may be idle between requests.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(15);
/// When there is no room for more connections, each has only this long to send a call.
const CROWDED_TIMEOUT: Duration = Duration::from_secs(1);
const CROWDED_INTERVAL: Duration = Duration::from_millis(100);

/// Whether a connection has sent a whole request that passed the guard.
#[derive(Clone, Default)]
pub struct HasCalled(Arc<AtomicBool>);

#[derive(Clone)]
struct Connections {
    routes: Router,
    stop: CancellationToken,
    /// This is notified for as long as a new connection waits for room.
    crowded: Arc<Notify>,
}

/// Accepts connections until `stop` is cancelled, and then waits for those that are open.
pub async fn serve(mut listener: TcpListener, routes: Router, max_connections: usize, stop: CancellationToken) {
    let connections = Connections { routes, stop, crowded: Arc::default() };
    let (slots, tasks) = (Arc::new(Semaphore::new(max_connections)), TaskTracker::new());
    let accept = async {
        loop {
            // This one waits out errors, such as a lack of descriptors.
            let (stream, _) = Listener::accept(&mut listener).await;
            let slot = connections.make_room(&slots).await;
            let answering = connections.clone().answer(stream);
            tasks.spawn(async move {
                answering.await;
                drop(slot);
            });
        }
    };
    connections.stop.run_until_cancelled(accept).await;
    drop(listener);
    tasks.close();
    tasks.wait().await;
}

impl Connections {
    async fn make_room(&self, slots: &Arc<Semaphore>) -> OwnedSemaphorePermit {
        loop {
            if slots.available_permits() == 0 {
                self.crowded.notify_waiters();
            }
            if let Ok(Ok(slot)) = timeout(CROWDED_INTERVAL, slots.clone().acquire_owned()).await {
                return slot;
            }
        }
    }

    async fn answer(self, stream: TcpStream) {
        // A result is several small writes, which Nagle's algorithm would hold back.
        let _ = stream.set_nodelay(true);
        let has_called = HasCalled::default();
        let routes = TowerToHyperService::new(self.routes);
        let service = service_fn(|mut request| {
            request.extensions_mut().insert(has_called.clone());
            routes.call(request)
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
        let must_make_room = async {
            sleep(CROWDED_TIMEOUT).await;
            self.crowded.notified().await;
        };
        tokio::select! {
            _ = connection.as_mut() => return,
            () = self.stop.cancelled() => {}
            () = must_make_room => {
                if !has_called.0.load(Ordering::Relaxed) {
                    return;
                }
            }
        }
        // A call that is under way is answered first.
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

/// Passes a request on once its body is all there.
pub async fn read_body(Extension(has_called): Extension<HasCalled>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let stated_length = head.headers.remove(header::CONTENT_LENGTH);
    let stated_length = stated_length.and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "The request is over 4 MiB; send less `context`.\n");
    if stated_length.is_some_and(|length| length > MAX_BODY_BYTES) {
        return too_large.into_response();
    }
    match timeout(BODY_TIMEOUT, axum::body::to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(bytes)) => {
            has_called.0.store(true, Ordering::Relaxed);
            let body = Body::from(repair_json(&bytes).into_owned());
            drop(bytes);
            next.run(Request::from_parts(head, body)).await
        }
        // The other cause is a connection that broke, and then nobody reads this.
        Ok(Err(_)) => too_large.into_response(),
        Err(_) => (StatusCode::REQUEST_TIMEOUT, "The request did not arrive in time; send it again.\n").into_response(),
    }
}

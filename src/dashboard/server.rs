//! The addresses that the dashboard answers, and the guard in front of them.

use std::sync::{Arc, Once};

use axum::Router;
use axum::extract::{Path, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use minijinja::context;
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;

use super::filter::ReviewFilter;
use super::index::ReviewIndex;
use super::pages::{self, Assets, PageError};
use super::{debate, list, review, reviewers};
use crate::store::{Store, StoreError};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

struct Dashboard {
    store: Store,
    index: ReviewIndex,
    reading_ahead: Once,
}

impl Dashboard {
    /// Has one thread read every review, so that the first search is quick. It waits until a list has been shown.
    fn read_ahead(self: &Arc<Self>) {
        let dashboard = self.clone();
        self.reading_ahead.call_once(|| {
            std::thread::spawn(move || {
                for files in dashboard.store.review_files(&mut Vec::new()) {
                    dashboard.index.row(&files);
                }
            });
        });
    }
}

type DashboardState = State<Arc<Dashboard>>;
type QueryFields = Query<Vec<(String, String)>>;

/// Answers on `listener` until the process ends.
pub async fn serve(store: Store, listener: TcpListener) -> std::io::Result<()> {
    let dashboard = Arc::new(Dashboard { store, index: ReviewIndex::default(), reading_ahead: Once::new() });
    let asset = |kind: &'static str, content: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], content) })
    };
    let download = middleware::map_response(as_download);
    let routes = Router::new()
        .route("/", get(list_reviews))
        .route("/reviews", get(Redirect::temporary("/")))
        .route("/reviews/{id}", get(|state, id| show_review(state, id, Assets::Linked)))
        .route("/reviews/{id}/shared", get(|state, id| show_review(state, id, Assets::Inline)).layer(download.clone()))
        .route("/debates", get(list_debates))
        .route("/debates/{id}", get(|state, id| show_debate(state, id, Assets::Linked)))
        .route("/debates/{id}/shared", get(|state, id| show_debate(state, id, Assets::Inline)).layer(download))
        .route("/reviewers", get(show_reviewers))
        .route("/style.css", asset("text/css; charset=utf-8", pages::STYLE))
        .route("/script.js", asset("text/javascript; charset=utf-8", pages::SCRIPT))
        .route("/icon.svg", asset("image/svg+xml", pages::ICON))
        .fallback(async || no_such_page())
        .layer(middleware::from_fn(guard))
        .with_state(dashboard);
    axum::serve(listener, routes).await
}

/// Any site can point a host name of its own at loopback and read the pages, so only our two names are answered.
/// The port may differ, as it does through a tunnel.
async fn guard(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_ours = |host: Authority| ["127.0.0.1", "localhost"].iter().any(|own| own.eq_ignore_ascii_case(host.host()));
    let mut response = match host.is_some_and(is_ours) {
        true if percent_decode_str(request.uri().path()).decode_utf8().is_err() => no_such_page().into_response(),
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "Open the dashboard at 127.0.0.1 or localhost.\n").into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn list_reviews(State(dashboard): DashboardState, Query(fields): QueryFields) -> Response {
    render_off_thread(move || {
        let page = list::reviews(&dashboard.store, &dashboard.index, &filter(fields)?)?;
        dashboard.read_ahead();
        Ok(page)
    })
    .await
}

async fn list_debates(State(dashboard): DashboardState, Query(fields): QueryFields) -> Response {
    render_off_thread(move || Ok(list::debates(&dashboard.store, &filter(fields)?)?)).await
}

async fn show_review(State(dashboard): DashboardState, Path(id): Path<String>, assets: Assets) -> Response {
    render_off_thread(move || Ok(review::review_page(&dashboard.store.read_review(&id)?, assets)?)).await
}

async fn show_debate(State(dashboard): DashboardState, Path(id): Path<String>, assets: Assets) -> Response {
    render_off_thread(move || Ok(debate::debate_page(&dashboard.store.read_debate(&id)?.debate, assets)?)).await
}

async fn show_reviewers(State(dashboard): DashboardState, Query(fields): QueryFields) -> Response {
    render_off_thread(move || {
        let filter = filter(fields)?;
        Ok(reviewers::page(&dashboard.index.all_rows(&dashboard.store.review_files(&mut Vec::new())), &filter)?)
    })
    .await
}

/// A shared page is downloaded, because the dashboard's security policy would block its inline style and script.
async fn as_download(mut response: Response) -> Response {
    if response.status().is_success() {
        response.headers_mut().insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    }
    response
}

fn filter(fields: Vec<(String, String)>) -> Result<ReviewFilter, ErrorPage> {
    ReviewFilter::new(fields).map_err(|message| ErrorPage(StatusCode::BAD_REQUEST, message))
}

/// Makes a page away from the async threads, since it reads files.
async fn render_off_thread(page: impl FnOnce() -> Result<String, ErrorPage> + Send + 'static) -> Response {
    let crashed = |_| Err(ErrorPage(StatusCode::INTERNAL_SERVER_ERROR, "the page could not be made".into()));
    tokio::task::spawn_blocking(page).await.unwrap_or_else(crashed).map(Html).into_response()
}

fn no_such_page() -> ErrorPage {
    ErrorPage(StatusCode::NOT_FOUND, "the dashboard has no page at this address".into())
}

/// Why a page cannot be shown.
struct ErrorPage(StatusCode, String);

impl From<StoreError> for ErrorPage {
    fn from(error: StoreError) -> Self {
        let is_broken = matches!(error, StoreError::Unreadable(_));
        Self(if is_broken { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::NOT_FOUND }, error.to_string())
    }
}

impl From<PageError> for ErrorPage {
    fn from(error: PageError) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let Self(status, message) = self;
        let title = if status == StatusCode::NOT_FOUND { "Not found" } else { "This cannot be shown" };
        let page = pages::render("problem.html", Assets::Linked, context! { title, message => &message });
        (status, page.map(Html).map_err(|_| message)).into_response()
    }
}

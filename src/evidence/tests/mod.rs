//! Each service against a stand-in on loopback. Offline mode is on, so nothing else can be reached.

mod checks;
mod search;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{Access, Dossier, Evidence, Inquiry};
use crate::config::Config;
use crate::net::Net;

const KEY: &str = "stand-in-key";

/// A project, and one server that stands in for every service under a path of its name.
struct Rig {
    server: MockServer,
    project: TempDir,
}

impl Rig {
    async fn new() -> Self {
        Self { server: MockServer::builder().start().await, project: TempDir::new().unwrap() }
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.project.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    async fn answer(&self, at: &str, response: ResponseTemplate) {
        Mock::given(path(at)).respond_with(response).mount(&self.server).await;
    }

    /// `settings` go under `[evidence]`. Each of `keys` names a variable that holds [`KEY`].
    fn evidence(&self, settings: &str, keys: &[&str]) -> Evidence {
        let base = self.server.uri();
        let services = "tavily brave searxng perplexity pypi npm crates crossref arxiv doi".split(' ');
        let endpoints: String = services.map(|name| format!("{name} = '{base}/{name}'\n")).collect();
        self.write(
            ".settings",
            &format!("[evidence]\n{settings}\n[evidence.endpoints]\nwikipedia = '{base}/{{lang}}'\n{endpoints}"),
        );
        let project = ("CLAUDE_PROJECT_DIR".to_string(), self.project.path().display().to_string());
        let variables = keys.iter().map(|name| (name.to_string(), KEY.to_string())).chain([project]);
        let config = Config::from_variables(Some(&self.project.path().join(".settings")), variables).unwrap();
        Evidence::new(Arc::new(config), Net::new(true))
    }

    async fn requests(&self) -> Vec<String> {
        self.server.received_requests().await.unwrap().iter().map(|request| request.url.path().into()).collect()
    }
}

async fn open(evidence: &Evidence, draft: &str, access: Access) -> Arc<Dossier> {
    let inquiry =
        Inquiry { draft: draft.into(), sources: Vec::new(), context: String::new(), given: Vec::new(), access };
    evidence.open(inquiry, deadline()).await
}

fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(60)
}

fn reply(status: u16, body: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(body)
}

#[tokio::test]
async fn a_review_can_run_on_any_thread_and_with_nothing_to_read_sends_nothing() {
    let rig = Rig::new().await;
    let evidence = rig.evidence("search = []", &[]);
    let review = tokio::spawn(async move {
        let dossier = open(&evidence, "Clay is blue.", Access::Project).await;
        dossier.check_resources(&mut [], deadline()).await;
        dossier.research(&[super::Topic { claim: "Clay is blue.".into(), search: None }], deadline()).await;
        dossier.check(deadline()).await.is_empty() && evidence.status().await.is_empty() && dossier.is_empty()
    });
    assert!(review.await.unwrap());
    assert!(rig.requests().await.is_empty());
}

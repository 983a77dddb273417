//! The `[evidence]` settings.

use serde::Deserialize;

/// Where evidence may come from.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EvidenceConfig {
    pub search: Vec<SearchService>,
    /// The user's email address or web page. It is sent to Wikipedia alone, which then allows more requests.
    pub contact: Option<String>,
    pub project_files: bool,
    pub dependencies: bool,
    pub tool_output: ToolOutput,
    pub allow_private_hosts: Vec<String>,
    pub endpoints: Endpoints,
}

impl Default for EvidenceConfig {
    fn default() -> Self {
        Self {
            search: vec![SearchService::Wikipedia],
            contact: None,
            project_files: true,
            dependencies: true,
            tool_output: ToolOutput::Safe,
            allow_private_hosts: Vec::new(),
            endpoints: Endpoints::default(),
        }
    }
}

/// The contact as it can stand in a header, or `None` if it is blank.
pub(super) fn parse_contact(value: &str) -> Result<Option<String>, String> {
    let contact = value.trim();
    let is_address = contact.contains('@') || contact.starts_with("https://") || contact.starts_with("http://");
    match contact {
        "" => Ok(None),
        _ if is_address && contact.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(contact.into())),
        _ => Err(format!("`{contact}` is not an email address or a web address in ASCII")),
    }
}

/// Which of the tools' output in a transcript a reviewer on another machine is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolOutput {
    /// That of runs, of git, and of files that Council itself may read.
    Safe,
    All,
}

/// A service that can be searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchService {
    Wikipedia,
    Tavily,
    Brave,
    Searxng,
    Perplexity,
}

/// Base URLs of mirrors and self-hosted copies.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoints {
    pub wikipedia: Option<String>,
    pub tavily: Option<String>,
    pub brave: Option<String>,
    pub searxng: Option<String>,
    pub perplexity: Option<String>,
    pub pypi: Option<String>,
    pub npm: Option<String>,
    pub crates: Option<String>,
    pub crossref: Option<String>,
    pub arxiv: Option<String>,
    pub doi: Option<String>,
}

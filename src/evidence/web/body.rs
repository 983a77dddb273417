//! What a server sent for a page.

use memchr::memmem;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use tokio::time::Instant;
use url::Url;

use crate::blocking::{detach, until};
use crate::claims::Origin;
use crate::evidence::read::{self, BINARY, Document, Stop, TOO_SLOW};
use crate::workspace::MAX_SOURCE_BYTES;
use crate::{net, text};

/// How far into a page its title is looked for, when the rest is not wanted.
const MAX_HEAD_BYTES: usize = 200_000;

pub struct PageBody {
    content_type: String,
    bytes: Vec<u8>,
}

impl PageBody {
    /// The start of an HTML page, as far as its title.
    pub async fn download_head(mut response: Response) -> Self {
        let (content_type, mut bytes) = (content_type(&response), Vec::new());
        while content_type.contains("html")
            && bytes.len() < MAX_HEAD_BYTES
            && memmem::find(&bytes, b"</title>").is_none()
            && let Ok(Some(chunk)) = response.chunk().await
        {
            bytes.extend_from_slice(&chunk);
        }
        Self { content_type, bytes }
    }

    pub async fn download(response: Response) -> Result<Self, String> {
        let content_type = content_type(&response);
        if text::starts_with_any(&content_type, &["image/", "audio/", "video/", "font/", "application/zip"]) {
            return Err(BINARY.into());
        }
        let bytes = net::read_body(response, MAX_SOURCE_BYTES).await.map_err(|error| error.to_string())?;
        Ok(Self { content_type, bytes })
    }

    pub fn title(&self) -> Option<String> {
        self.content_type.contains("html").then(|| read::title(&self.bytes)).flatten()
    }

    /// The main text, cited by the URL that was asked for. Dropping the future stops the parser.
    pub async fn read(self, url: &Url, origin: Origin, deadline: Instant) -> Result<Document, String> {
        let (url, (stop, _stops_the_parser)) = (url.to_string(), Stop::before(deadline));
        let reading = detach(move || read::page(&url, &self.bytes, &self.content_type, origin, &stop));
        match until(deadline, reading).await {
            Some(document) => document.ok_or("it could not be parsed")?,
            None => Ok(Document { passages: Vec::new(), gap: Some(TOO_SLOW.into()) }),
        }
    }
}

fn content_type(response: &Response) -> String {
    response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default().to_lowercase()
}

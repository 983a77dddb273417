//! Fetches a model's files from Hugging Face. A file gets its name only once it is whole and checked.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::{CONTENT_RANGE, LOCATION, RANGE};
use reqwest::{Method, Response, StatusCode};
use sha2::{Digest, Sha256};
use url::Url;

use super::model::{FILES, ModelFiles};
use crate::config::Config;
use crate::net::{Net, NetError};
use crate::reviewers::{DOWNLOADING, Progress};
use crate::workspace::remove_unless_regular;

const HUB: &str = "https://huggingface.co";
const MAX_REDIRECTS: usize = 8;
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
/// Progress is a line for each step, so it reads as well in a log as on a terminal.
const PROGRESS_STEP: u64 = 20_000_000;

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("HF_ENDPOINT is not a web address; set it to one such as {HUB}")]
    Endpoint,
    #[error(transparent)]
    Refused(NetError),
    #[error("{0}; run `council fetch` to pick the download up where it stopped")]
    Interrupted(String),
    #[error("{host} answered {status} for {file}; check `model` and HF_ENDPOINT, then run `council fetch`")]
    Status { host: String, status: StatusCode, file: &'static str },
    #[error("the redirects for {0} lead nowhere usable; check HF_ENDPOINT")]
    Redirects(&'static str),
    #[error("{0} failed its SHA-256 check and was thrown away; run `council fetch` to try again")]
    Damaged(&'static str),
    #[error("cannot write to the cache folder: {0}; make room, or set XDG_CACHE_HOME")]
    Disk(#[from] io::Error),
}

impl From<NetError> for DownloadError {
    fn from(error: NetError) -> Self {
        match error {
            NetError::Offline(_) => Self::Refused(error),
            _ => Self::Interrupted(error.to_string()),
        }
    }
}

/// Where models come from.
pub struct Hub {
    net: Net,
    endpoint: String,
}

impl Hub {
    pub fn new(config: &Config) -> Self {
        let endpoint = config.env.get("HF_ENDPOINT").unwrap_or(HUB).trim_end_matches('/').into();
        Self { net: Net::new(config.offline), endpoint }
    }

    /// Downloads the files that the model lacks.
    pub async fn fetch(&self, model: &ModelFiles, progress: &Progress) -> Result<(), DownloadError> {
        let (Some(hub_path), Some(_)) = (&model.hub_path, model.missing()) else { return Ok(()) };
        let hub = Url::parse(&self.endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let hub = hub.ok_or(DownloadError::Endpoint)?;
        self.net.permit(&hub)?;
        fs::create_dir_all(&model.folder)?;
        let _lock = lock(&model.folder, progress).await?;
        for file in FILES.into_iter().filter(|file| !model.has(file)) {
            progress(&format!("{DOWNLOADING} {file} of {}", model.name));
            let mut url = hub.clone();
            url.set_path(&format!("{}/{hub_path}/{file}", hub.path().trim_end_matches('/')));
            self.fetch_file(model, file, url, progress).await?;
        }
        Ok(())
    }

    async fn fetch_file(
        &self,
        model: &ModelFiles,
        file: &'static str,
        url: Url,
        progress: &Progress,
    ) -> Result<(), DownloadError> {
        let (pin, partial) = (model.pin(file), model.folder.join(format!("{file}.part")));
        remove_unless_regular(&partial)?;
        let kept = partial.metadata().map_or(0, |found| found.len());
        let (mut response, mut stated_hash) = self.open(url.clone(), file, kept).await?;
        // Without a hash, nothing would show that the two halves belong together.
        let resumes = continues_at(&response, kept) && (pin.is_some() || stated_hash.is_some());
        if kept > 0 && !resumes && response.status() != StatusCode::OK {
            (response, stated_hash) = self.open(url, file, 0).await?;
        }
        let mut written = if resumes { kept } else { 0 };
        let total = response.content_length().map(|rest| rest.saturating_add(written));
        let mut output = File::options().create(true).append(resumes).write(true).truncate(!resumes).open(&partial)?;
        while let Some(chunk) = with_stall_timeout(response.chunk()).await? {
            output.write_all(&chunk)?;
            let before = written;
            written += chunk.len() as u64;
            if pin.is_some_and(|pin| written > pin.bytes) {
                break;
            }
            if written / PROGRESS_STEP > before / PROGRESS_STEP {
                let of = total.map(|total| format!(" of {}", total / 1_000_000)).unwrap_or_default();
                progress(&format!("{DOWNLOADING} {file}, {}{of} MB", written / 1_000_000));
            }
        }
        drop(output);
        if let Some(expected) = pin.map(|pin| pin.sha256).or(stated_hash.as_deref())
            && sha256(partial.clone()).await? != expected
        {
            fs::remove_file(partial)?;
            return Err(DownloadError::Damaged(file));
        }
        Ok(fs::rename(partial, model.folder.join(file))?)
    }

    /// Follows redirects to the file's bytes from `offset` on. Also gives the SHA-256 that the hub states for it.
    async fn open(
        &self,
        mut url: Url,
        file: &'static str,
        offset: u64,
    ) -> Result<(Response, Option<String>), DownloadError> {
        let (hub, mut hash) = (url.origin(), None);
        for _ in 0..=MAX_REDIRECTS {
            let request = self.net.request(Method::GET, url.clone())?;
            let request = if offset > 0 { request.header(RANGE, format!("bytes={offset}-")) } else { request };
            let response = with_stall_timeout(request.send()).await?;
            // The storage behind the hub has tags of its own, which look like a SHA-256 and are not.
            hash = hash.or_else(|| stated_sha256(&response).filter(|_| url.origin() == hub));
            let status = response.status();
            if status.is_success() || (offset > 0 && status == StatusCode::RANGE_NOT_SATISFIABLE) {
                return Ok((response, hash));
            }
            if !status.is_redirection() {
                return Err(DownloadError::Status { host: url.host_str().unwrap_or_default().into(), status, file });
            }
            let next = header(&response, LOCATION.as_str()).and_then(|location| url.join(location).ok());
            let is_as_safe = |next: &Url| next.scheme() == "https" || next.scheme() == url.scheme();
            url = next.filter(is_as_safe).ok_or(DownloadError::Redirects(file))?;
        }
        Err(DownloadError::Redirects(file))
    }
}

/// Removes the files of the default model that are no longer what was downloaded.
pub async fn discard_damaged(model: &ModelFiles) -> Result<(), DownloadError> {
    for file in FILES.into_iter().filter(|file| model.has(file)) {
        if let Some(pin) = model.pin(file)
            && sha256(model.folder.join(file)).await? != pin.sha256
        {
            fs::remove_file(model.folder.join(file))?;
        }
    }
    Ok(())
}

/// Two reviews that start together must not write to one file.
async fn lock(folder: &Path, progress: &Progress) -> io::Result<File> {
    let path = folder.join("lock");
    remove_unless_regular(&path)?;
    let file = File::create(path)?;
    let mut has_reported = false;
    // Where the file system has no locks, the hash check still catches a collision.
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if !std::mem::replace(&mut has_reported, true) {
            progress("Waiting for another download of the model");
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(file)
}

async fn with_stall_timeout<T>(step: impl Future<Output = reqwest::Result<T>>) -> Result<T, DownloadError> {
    let stalled = |_| DownloadError::Interrupted(format!("nothing arrived for {} s", STALL_TIMEOUT.as_secs()));
    Ok(tokio::time::timeout(STALL_TIMEOUT, step).await.map_err(stalled)?.map_err(NetError::from)?)
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn continues_at(response: &Response, offset: u64) -> bool {
    let range = header(response, CONTENT_RANGE.as_str()).unwrap_or_default();
    response.status() == StatusCode::PARTIAL_CONTENT && range.starts_with(&format!("bytes {offset}-"))
}

/// The hub tags a large file with its SHA-256, and a small one with a shorter git id.
fn stated_sha256(response: &Response) -> Option<String> {
    let tag = header(response, "x-linked-etag").or_else(|| header(response, "etag"))?.trim_matches('"');
    (tag.len() == 64 && tag.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| tag.to_lowercase())
}

async fn sha256(path: PathBuf) -> io::Result<String> {
    let hash = move || {
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    };
    crate::blocking::run(hash).await
}

//! Which model is meant, and where its files are kept.

use std::fmt::Display;
use std::path::PathBuf;

use crate::config::Config;
use crate::text;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub const DEFAULT_SIZE: &str = "370 MB, once";
const REPOSITORY: &str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";
const REVISION: &str = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb";
/// The size in bytes and the SHA-256 of each of the default model's [`FILES`], in the same order.
const PINS: [PinnedFile; 3] = [
    PinnedFile { bytes: 1090, sha256: "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57" },
    PinnedFile { bytes: 8_656_646, sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202" },
    PinnedFile { bytes: 368_877_646, sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707" },
];

pub struct PinnedFile {
    pub bytes: u64,
    pub sha256: &'static str,
}

#[derive(Debug, Clone)]
pub struct ModelFiles {
    /// The name as the user wrote it.
    pub name: String,
    pub folder: PathBuf,
    /// The path of its files on Hugging Face. It is `None` for a folder of the user's own.
    pub hub_path: Option<String>,
    pub is_default: bool,
}

impl ModelFiles {
    /// Reads the `model` setting: `owner/name`, `owner/name@revision`, or a folder.
    pub fn named(setting: Option<&str>, config: &Config) -> Result<Self, String> {
        let name = setting.unwrap_or(REPOSITORY).to_string();
        if let Some(folder) = own_folder(&name, config) {
            return Ok(Self { name, folder, hub_path: None, is_default: false });
        }
        let usual = if name == REPOSITORY { REVISION } else { "main" };
        let (repository, revision) = name.split_once('@').unwrap_or((&name, usual));
        let parts =
            repository.split_once('/').filter(|(owner, title)| [owner, title, revision].into_iter().all(is_plain));
        let Some((owner, title)) = parts else {
            return Err(format!("`{name}` is not a model; set `model` to `owner/name` or to a folder's full path"));
        };
        let cache = config.cache_dir.as_ref().ok_or("there is no cache folder for the model; set XDG_CACHE_HOME")?;
        let folder = cache.join("models").join(owner).join(title).join(revision);
        let is_default = (repository, revision) == (REPOSITORY, REVISION);
        Ok(Self { hub_path: Some(format!("{repository}/resolve/{revision}")), name, folder, is_default })
    }

    pub fn pin(&self, file: &str) -> Option<&'static PinnedFile> {
        FILES.iter().position(|name| *name == file && self.is_default).map(|index| &PINS[index])
    }

    pub fn has(&self, file: &str) -> bool {
        let found = self.folder.join(file).metadata();
        found.is_ok_and(|found| found.is_file() && self.pin(file).is_none_or(|pin| pin.bytes == found.len()))
    }

    /// The first file that is still needed.
    pub fn missing(&self) -> Option<&'static str> {
        FILES.into_iter().find(|file| !self.has(file))
    }

    /// No download will fill a gap in a folder of the user's own.
    pub fn check_own_folder(&self) -> Result<(), String> {
        let Some(file) = self.missing().filter(|_| self.hub_path.is_none()) else { return Ok(()) };
        Err(format!("{} has no {file}; set `model` to a folder with {}", self.folder.display(), FILES.join(", ")))
    }

    /// Says why the model does not run, and what to do.
    pub fn unusable(&self, why: impl Display) -> String {
        let fix = match self.hub_path {
            Some(_) if self.is_default => "run `council fetch` to repair it",
            Some(_) => "delete that folder to download it again, or change `model`",
            None => "change `model`",
        };
        format!("cannot run the model in {}: {}; {fix}", self.folder.display(), text::one_line(&why.to_string()))
    }
}

/// A relative path starts at the configuration file, never in the project, which may be a stranger's.
fn own_folder(name: &str, config: &Config) -> Option<PathBuf> {
    let path = config.env.expand_home(name);
    if path.is_absolute() {
        return Some(path);
    }
    Some(config.file.as_deref()?.parent()?.join(path)).filter(|folder| name.starts_with('.') || folder.is_dir())
}

/// Whether a name is safe both in a URL and as a folder.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

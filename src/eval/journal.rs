//! The reviews of a run that has not finished, so that the next run need not pay for them again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::dataset::Dataset;
use crate::config::{Config, Depth};
use crate::net::Net;
use crate::record::Record;
use crate::reviewers::{RequestOptions, ReviewerFactory};
use crate::text;
use crate::workspace::remove_unless_regular;

pub struct Journal {
    path: Option<PathBuf>,
}

impl Journal {
    /// There is one for each file of drafts and each set-up, so that no run mixes the reviews of two.
    pub fn new(config: &Config, dataset: &Dataset, depth: Depth) -> Self {
        let key = text::digest([dataset.digest.as_str(), &fingerprint(config, depth)]);
        Self { path: config.cache_dir.as_ref().map(|folder| folder.join("eval").join(format!("{key}.jsonl"))) }
    }

    /// Returns the reviews by their row. A line that an interruption cut short is skipped.
    pub fn read(&self) -> BTreeMap<usize, Record> {
        let bytes =
            self.path.iter().filter(|path| path.is_file()).find_map(|path| fs::read(path).ok()).unwrap_or_default();
        bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    pub fn add(&self, row: usize, record: &Record) -> io::Result<()> {
        let path = self.path.as_ref().ok_or_else(|| io::Error::other("there is no cache folder"))?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        remove_unless_regular(path)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // The line break comes first, to close a line that was cut short.
        let line = format!("\n{}", serde_json::to_string(&(row, record))?);
        options.create(true).append(true).open(path)?.write_all(line.as_bytes())
    }

    /// Deletes the reviews, so that the next run starts over.
    pub fn delete(&self) {
        if let Some(path) = &self.path {
            // It is not there if nothing was added.
            let _ = fs::remove_file(path);
        }
    }
}

/// All that a review depends on, other than its draft.
fn fingerprint(config: &Config, depth: Depth) -> String {
    let reviewers =
        ReviewerFactory::new(Arc::new(config.clone()), Net::new(config.offline)).configured(&RequestOptions::default());
    let reviewers: Vec<_> = reviewers.iter().map(|reviewer| (reviewer.name(), reviewer.model())).collect();
    let folders = config.prompts_dir.iter().flat_map(|folder| [folder.clone(), folder.join("members")]);
    let files =
        folders.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_file());
    let prompts: BTreeMap<_, _> = files.map(|path| (path.clone(), fs::read(path).ok())).collect();
    // The built-in prompts and the rules change with a new build, whatever its version number.
    let built = std::env::current_exe().and_then(fs::metadata).and_then(|program| program.modified()).ok();
    let Config { panel, debate, evidence, offline, project_dir, .. } = config;
    format!("{:?}", (reviewers, panel, depth, debate, evidence, offline, project_dir, prompts, built))
}

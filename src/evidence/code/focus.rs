//! Which part of a project a draft is about. Its rare names tell, and that says which `close` or `Error` it means.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::topic::{Topic, search_terms};
use crate::workspace::search::Matches;

pub struct Focus<'a> {
    /// For each file, and for each folder, the sum of the rarities of the names in it.
    files: HashMap<&'a Path, f32>,
    folders: HashMap<&'a Path, f32>,
    best: f32,
}

impl<'a> Focus<'a> {
    pub fn of(topics: &[Topic], named_files: &'a [PathBuf], matches: &'a Matches) -> Self {
        let mut focus = Self { files: HashMap::new(), folders: HashMap::new(), best: 1.0 };
        for found in search_terms(topics).iter().filter_map(|term| matches.of(term)) {
            let files = found.files.iter().map(|file| file.path.as_path());
            focus.add(files.collect(), (found.file_count as f32).sqrt().recip());
        }
        named_files.iter().for_each(|file| focus.add(vec![file], 1.0));
        focus.best = focus.files.keys().map(|file| focus.on(file)).fold(f32::MIN_POSITIVE, f32::max);
        focus
    }

    fn add(&mut self, files: Vec<&'a Path>, rarity: f32) {
        for folder in files.iter().filter_map(|file| file.parent()).collect::<HashSet<_>>() {
            *self.folders.entry(folder).or_default() += rarity;
        }
        for file in files {
            *self.files.entry(file).or_default() += rarity;
        }
    }

    /// How central the file is to the draft, from 0 to 1.
    pub fn on(&self, file: &Path) -> f32 {
        let own = self.files.get(file).unwrap_or(&0.0);
        let around = file.parent().and_then(|folder| self.folders.get(folder)).unwrap_or(&0.0);
        (own + around) / self.best
    }
}

//! Finds what a draft refers to. No network or disk.

mod paths;

pub use paths::{PathReference, paths_in};

pub struct References {
    pub paths: Vec<PathReference>,
}

impl References {
    pub fn find(draft: &str) -> Self {
        Self { paths: paths_in(draft) }
    }
}

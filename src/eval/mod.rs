//! Scores the council on labelled claims.

mod align;
mod dataset;
mod estimate;
mod journal;
mod run;
mod score;
mod view;

pub use dataset::Dataset;
pub use run::EvalRun;

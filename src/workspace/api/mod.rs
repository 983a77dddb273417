//! Compares the code in a draft with the source of the installed packages.
//!
//! Each language has a reader, which turns the draft's code into [`usage::ApiUse`]s, and a [`resolver::Resolver`], which
//! follows them through a package. `findings` joins the two and decides what a missing name means.

mod declarations;
mod dependencies;
mod findings;
mod go;
mod mentions;
mod places;
mod python;
mod resolver;
mod rust;
mod snippets;
mod sources;
mod typescript;
mod usage;

pub use dependencies::{Dependencies, PackageReader};
pub use findings::{ApiLookup, ApiStatus};
pub use mentions::PackageMention;

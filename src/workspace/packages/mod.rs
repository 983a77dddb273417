//! Which packages the project has installed, and where their source is. Only files are read; nothing is run.
//!
//! Each ecosystem is one file that implements [`Environment`].

mod cargo;
mod discovery;
mod environment;
mod go;
mod manifests;
mod node;
mod origin;
mod python;
mod registry_settings;

pub use discovery::{Installation, find_installations};
pub use environment::{Ecosystem, Environment, Package, entries, file_name, is_plain_path};
pub use go::guess_package_name;
pub use manifests::Manifests;
pub use node::{split_specifier, types_package};
pub use origin::{PackageOrigin, package_origins};
pub use registry_settings::registry_variables;

//! What callers hand in: its limits, and how a draft divides into parts and sentences.

pub mod assertion;
mod injection;
mod input;
pub mod key_terms;
mod parts;
pub mod references;
mod secrets;
mod sentence;
mod statements;
mod validated;
pub mod versions;
pub mod work;

pub use injection::find_injection;
pub use input::{Field, InputError};
pub use secrets::{KnownSecrets, MASK, mask_secrets, secrets_in_file, secrets_in_variables};
pub use sentence::Sentence;
#[cfg(feature = "embedded")]
pub use statements::Statement;
pub use statements::statements;
pub use validated::Draft;

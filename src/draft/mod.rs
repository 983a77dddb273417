//! What callers hand in: its limits, how a draft divides into parts and sentences, and what it asserts.

pub mod admission;
pub mod cues;
mod injection;
mod input;
pub mod key_terms;
mod parts;
pub mod pattern;
pub mod phrase;
pub mod references;
mod remarks;
mod secrets;
mod sentence;
mod stance;
mod statements;
mod validated;
pub mod version_numbers;
pub mod work;

pub use injection::find_injection;
pub use input::{Field, InputError};
pub use secrets::{KnownSecrets, MASK, mask_secrets, secrets_in_file, secrets_in_variables};
pub use sentence::Sentence;
pub use stance::{Referent, Stance};
#[cfg(feature = "embedded")]
pub use statements::Statement;
pub use statements::statements;
pub use validated::Draft;

//! The draft under review.

mod secrets;

pub use secrets::{MASK, mask_secrets};

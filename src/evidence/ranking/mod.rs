//! Which passages bear on which claims. No network, disk or clock.

mod excerpt;
mod index;
mod shelf;
mod terms;

pub use shelf::Shelf;
pub use terms::{is_stop_word, terms};

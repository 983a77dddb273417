//! The saved reviews and debates as web pages: served on loopback, or one of them as a file to share.
//!
//! Templates escape every value. The only HTML made by hand is in `markdown`, which escapes as it goes.

mod claim;
mod debate;
mod diff;
mod direction;
mod evidence;
mod figures;
mod filter;
mod index;
mod list;
mod markdown;
mod marks;
mod models;
mod pages;
mod review;
mod reviewers;
mod server;
mod stats;
mod tally;
mod verdict_style;
mod work;

pub use debate::standalone as standalone_debate;
pub use figures::percent;
pub use pages::{PageError, inline_assets, render};
pub use review::standalone as standalone_review;
pub use server::serve;

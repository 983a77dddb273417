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

pub use debate::debate_page;
pub use figures::percent;
pub use pages::{Assets, PageError, render};
pub use review::review_page;
pub use server::serve;

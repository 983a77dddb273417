//! HTTP for evidence: pages that anyone may name, and services that the user configured.

mod address;
mod allowance;
mod api;
mod body;
mod pages;

pub use address::{is_local, without_token};
pub use allowance::MinuteAllowance;
pub use api::{Api, Limits, Service};
pub use body::PageBody;
pub use pages::Pages;

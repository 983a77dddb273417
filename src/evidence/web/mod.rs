//! HTTP for evidence: pages that anyone may name, and services that the user configured.

mod address;
mod api;
mod pages;

pub use address::{carries_token, is_local, without_token};
pub use api::{Answer, Api, Limits, Service};
pub use pages::{Pages, passages};

//! Checks by code.

use std::collections::HashSet;
use std::time::Instant;

use super::dossier::Case;
use super::web::Pages;
use crate::claims::{Check, MissedResource, Passage};
use crate::config::EvidenceConfig;
use crate::net::Net;

pub struct Checker;

impl Checker {
    pub fn new(_: &EvidenceConfig, _: &Net) -> Self {
        Self
    }

    pub async fn check(&self, _: &Case, _: &HashSet<String>, _: Instant) -> (Vec<Check>, Vec<Passage>) {
        Default::default()
    }
}

pub async fn check_resources(_: &Pages, _: &mut [MissedResource], _: Instant) {}

//! What a call costs: the provider's own figure, else the list price from the `genai-prices` table.

use std::sync::Once;

use genai_prices::{Calculator, PriceRequest, UsageKey};

use super::usage::Usage;
use crate::blocking;
use crate::record::CostSource;

/// Whose prices apply to a call.
#[derive(Debug, Clone, Copy)]
pub enum PriceList<'a> {
    /// The vendor has this id in the table.
    Vendor(&'a str),
    /// The vendor is whichever one the table has at this address.
    AtAddress(&'a str),
    /// The model runs on this machine.
    Local,
    Unknown,
}

impl PriceList<'_> {
    /// Decodes the table, which takes tens of milliseconds, while the first request that may need it is under way.
    pub fn preload(self) {
        static STARTED: Once = Once::new();
        if matches!(self, Self::Vendor(_) | Self::AtAddress(_)) {
            STARTED.call_once(|| drop(blocking::detach(Calculator::bundled)));
        }
    }

    /// Returns the cost in US dollars.
    pub fn cost(self, model: &str, usage: &Usage) -> Option<(f64, CostSource)> {
        let counts = counts(usage);
        let request = PriceRequest::new(model.trim_start_matches("models/"), &counts);
        let request = match self {
            _ if usage.cost.is_some() => return usage.cost,
            Self::Local => return Some((0.0, CostSource::Local)),
            Self::Unknown => return None,
            // A reply that does not count its tokens is not free.
            _ if usage.input_tokens == 0 => return None,
            Self::Vendor(id) => request.with_provider_id(id),
            Self::AtAddress(url) => request.with_provider_api_url(url),
        };
        genai_prices::calculate(&request).ok().map(|price| (price.total_price, CostSource::ListPrice))
    }
}

fn counts(usage: &Usage) -> genai_prices::Usage {
    genai_prices::Usage::from([
        (UsageKey::INPUT_TOKENS, usage.input_tokens as f64),
        (UsageKey::CACHE_READ_TOKENS, usage.cache_read_tokens as f64),
        (UsageKey::CACHE_WRITE_TOKENS, usage.cache_write_tokens as f64),
        (UsageKey::OUTPUT_TOKENS, usage.output_tokens as f64),
        (UsageKey::WEB_SEARCHES, usage.searches as f64),
    ])
}

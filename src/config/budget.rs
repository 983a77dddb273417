//! The daily budget.

use serde::{Deserialize, Serialize};

/// The most that all of the user's processes may spend in one local day.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub daily_calls: Option<u64>,
    pub daily_usd: Option<f64>,
}

impl Budget {
    pub fn is_set(self) -> bool {
        self != Self::default()
    }

    pub(super) fn validated(self) -> Result<Self, String> {
        match self.daily_usd {
            Some(usd) if !usd.is_finite() || usd < 0.0 => {
                Err(format!("budget.daily_usd (COUNCIL_DAILY_USD) is {usd}; it must be an amount of 0 or more"))
            }
            _ => Ok(self),
        }
    }
}

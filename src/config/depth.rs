//! How thorough a review is.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text;

/// How thorough a review is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case", try_from = "String")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Depth {
    /// The claims alone: one call a reviewer.
    Quick,
    /// Adds cross-examination of the contested claims, and the members' debate.
    #[default]
    Standard,
    /// Cross-examines every claim, and gives each member a call of its own.
    Deep,
    /// Only the checks by code. It needs no model, key or download.
    Checks,
}

impl FromStr for Depth {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut depths = [Self::Checks, Self::Quick, Self::Standard, Self::Deep].into_iter();
        let depth = depths.find(|depth| name.trim().eq_ignore_ascii_case(&depth.to_string()));
        depth.ok_or_else(|| format!("`{}` is not a depth; use checks, quick, standard or deep", text::cut(name, 40)))
    }
}

impl TryFrom<String> for Depth {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

//! The settings of `council hook`.

use std::str::FromStr;

use serde::Deserialize;

use super::depth::Depth;

/// The `[hook]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HookConfig {
    pub depth: HookDepth,
    /// Whether the hook fetches links. Nobody approves its requests, so it is off by default.
    pub links: bool,
}

/// Any depth but `deep`, which takes too long to wait for after every answer.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct HookDepth(pub Depth);

impl Default for HookDepth {
    fn default() -> Self {
        Self(Depth::Quick)
    }
}

impl FromStr for HookDepth {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let depth = name.parse().ok().filter(|depth| *depth != Depth::Deep);
        let name = crate::text::cut(name, 40);
        depth.map(Self).ok_or_else(|| format!("`{name}` is not a depth for the hook; use checks, quick or standard"))
    }
}

impl TryFrom<String> for HookDepth {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

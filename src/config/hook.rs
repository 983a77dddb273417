//! The settings of `council hook`.

use serde::Deserialize;

use super::depth::Depth;

/// The `[hook]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HookConfig {
    pub depth: HookDepth,
    /// Whether the hook fetches links. Nobody approves its requests, so it is off by default.
    pub links: bool,
    /// Whether the reviewers work after the turn has ended, where the client allows that.
    pub background: bool,
}

impl Default for HookConfig {
    fn default() -> Self {
        Self { depth: HookDepth(Some(Depth::Quick)), links: false, background: true }
    }
}

/// Any depth but `deep`, which takes too long to wait for after every answer. It is `None` if the hook is off.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct HookDepth(pub Option<Depth>);

impl HookDepth {
    pub fn asks_reviewers(self) -> bool {
        self.0.is_some_and(|depth| depth != Depth::Checks)
    }

    /// Leaves only the checks by code. A hook that is off stays off.
    pub fn drop_reviewers(&mut self) {
        self.0 = self.0.and(Some(Depth::Checks));
    }
}

impl TryFrom<String> for HookDepth {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.parse() {
            _ if name.trim().eq_ignore_ascii_case("off") => Ok(Self(None)),
            Ok(depth) if depth != Depth::Deep => Ok(Self(Some(depth))),
            _ => Err(format!(
                "`{}` is not a depth for the hook; use checks, quick or standard, or off",
                crate::text::cut(&name, 40)
            )),
        }
    }
}

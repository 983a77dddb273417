//! The settings of `serve --http`.

use std::num::NonZeroU16;

use serde::Deserialize;
use url::Host;

use crate::text;

/// The `[http]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpConfig {
    /// The names by which callers know the server, beside `localhost` and IP addresses.
    pub allowed_hosts: Vec<HostName>,
    pub reviews_at_once: NonZeroU16,
    /// How many more may wait for their turn before calls are refused.
    pub reviews_waiting: u16,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(pub Host);

impl Default for HttpConfig {
    fn default() -> Self {
        let reviews_at_once = const { NonZeroU16::new(64).unwrap() };
        Self { allowed_hosts: Vec::new(), reviews_at_once, reviews_waiting: 512 }
    }
}

impl TryFrom<String> for HostName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Host::parse(name.trim()).ok().filter(|_| !name.contains('*')).map(Self).ok_or_else(|| {
            format!("`{}` is not a host name; write it without a scheme, a port or a wildcard", text::cut(&name, 80))
        })
    }
}

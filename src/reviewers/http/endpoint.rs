//! Works out a reviewer's address and key from its settings and the environment.

use secrecy::SecretString;
use url::Url;

use super::server::ModelServer;
use crate::config::{Env, ReviewerConfig};
use crate::net::Net;
use crate::reviewers::kinds::{OLLAMA, ProviderKind};

/// The error names the setting to change.
pub fn resolve(kind: &ProviderKind, settings: &ReviewerConfig, env: &Env, net: &Net) -> Result<ModelServer, String> {
    // A key that the file chose goes where the file says, or to its vendor: never where a stray variable points.
    let from_variable =
        env.get(kind.url_variable).filter(|_| settings.base_url.is_none() && settings.api_key_env.is_none());
    let url_setting = if from_variable.is_some() { kind.url_variable } else { "`base_url`" };
    let address = settings.base_url.as_deref().or(from_variable).unwrap_or(kind.base_url);
    if address.is_empty() {
        return Err("it has no address; set `base_url` in its [[reviewers]] table in the settings file".into());
    }
    let base = base_url(address, kind)
        .ok_or_else(|| format!("{url_setting} is not a web address; it must begin with http:// or https://"))?;
    let key = match settings.api_key_env.as_deref().unwrap_or(kind.key_variable) {
        "" => None,
        variable => Some((variable.to_string(), key(variable, env)?)),
    };
    Ok(ModelServer { base, key, wire: kind.wire, net: net.clone(), url_setting })
}

fn key(variable: &str, env: &Env) -> Result<SecretString, String> {
    let is_name = variable.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if !is_name && env.iter().all(|(name, _)| name != variable) {
        // It is not repeated, since it may be the key itself.
        return Err("`api_key_env` names no variable that is set; it takes a variable's name, not the key".into());
    }
    env.key(variable).map_err(|problem| problem.to_string())
}

fn base_url(address: &str, kind: &ProviderKind) -> Option<Url> {
    let is_ollama = kind.name == OLLAMA.name;
    let mut url =
        if is_ollama && !address.contains("://") { ollama_host(address)? } else { Url::parse(address).ok()? };
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    // `OLLAMA_HOST` also tells the server where to listen, and "everywhere" includes this machine.
    if is_ollama && matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    // People paste the whole endpoint, or the address of Ollama's other API.
    let mut path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    if is_ollama {
        path = path.trim_end_matches("/v1").trim_end_matches("/api");
    }
    let has_version = kind.version.is_empty() || path.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
    let path = if has_version { path.to_string() } else { format!("{path}/{}", kind.version) };
    url.set_path(&path);
    Some(url)
}

/// `host`, `host:port` or `:port`, as Ollama itself reads them.
fn ollama_host(address: &str) -> Option<Url> {
    let host = if address.starts_with(':') { "127.0.0.1" } else { "" };
    // A scheme with no default port keeps a port of 80.
    let has_port = Url::parse(&format!("ollama://{host}{address}")).ok()?.port().is_some();
    let mut url = Url::parse(&format!("http://{host}{address}")).ok()?;
    if !has_port {
        url.set_port(Url::parse(OLLAMA.base_url).ok()?.port()).ok()?;
    }
    Some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let cases = [
            ("ollama", "box", "http://box:11434/"),
            ("ollama", "box:80", "http://box/"),
            ("ollama", "http://box", "http://box/"),
            ("ollama", ":11500", "http://127.0.0.1:11500/"),
            ("ollama", "0.0.0.0", "http://127.0.0.1:11434/"),
            ("ollama", "http://box:1/v1/", "http://box:1/"),
            ("gemini", "https://box/", "https://box/v1beta"),
            ("gemini", "https://box/v1", "https://box/v1"),
            ("anthropic", "https://box/claude", "https://box/claude/v1"),
            ("compatible", "http://box/v1/chat/completions?version=2", "http://box/v1?version=2"),
        ];
        let read = |kind, address| base_url(address, ProviderKind::named(kind).unwrap());
        for (kind, address, expected) in cases {
            assert_eq!(read(kind, address).unwrap().as_str(), expected);
        }
        assert_eq!(read("compatible", "localhost:8000/v1"), None);
    }

    #[test]
    fn a_key_that_the_file_chose_ignores_the_vendors_address_variable() {
        let variables = [("OLLAMA_HOST", "stray"), ("LAB_KEY", "abc")];
        let env: Env = variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let host = |settings| resolve(&OLLAMA, &settings, &env, &Net::new(true)).unwrap().host();
        assert_eq!(host(ReviewerConfig::default()), "stray:11434");
        assert_eq!(
            host(ReviewerConfig { api_key_env: Some("LAB_KEY".into()), ..Default::default() }),
            "127.0.0.1:11434"
        );
    }
}

//! Which addresses a link may lead to. No network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::draft::{MASK, mask_secrets};

/// Whether the address belongs to the internet at large, and not to this machine, its network or a reserved range.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_reserved =
        matches!(address.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
    !(is_reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // NAT64 and 6to4 lead to an IPv4 address.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
        [0x2001, 0..0x200 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x3fff).contains(&first),
    }
}

/// Whether the URL is plainly not on the internet, before any name is resolved.
pub fn is_local(url: &Url) -> bool {
    const ENDINGS: [&str; 8] = ["localhost", "local", "localdomain", "internal", "lan", "home", "corp", "arpa"];
    match url.host() {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, end)| ENDINGS.contains(&end))
        }
        Some(Host::Ipv4(address)) => !is_public(address.into()),
        Some(Host::Ipv6(address)) => !is_public(address.into()),
        None => true,
    }
}

/// Whether the link holds a credential, or may act or be used up when it is opened.
pub fn carries_token(url: &Url) -> bool {
    const NAME_ENDINGS: [&str; 9] =
        ["token", "key", "secret", "signature", "password", "credential", "auth", "jwt", "otp"];
    const ACTIONS: [&str; 9] =
        ["reset", "verify", "confirm", "invite", "unsubscribe", "magic", "activate", "hook", "token"];
    let is_opaque = |part: &str| {
        part.len() >= 16
            && part.contains(|c: char| c.is_ascii_digit())
            && part.split(['-', '_']).any(|run| run.len() >= 12)
    };
    let in_query = url.query_pairs().any(|(name, value)| {
        let name = name.to_lowercase();
        NAME_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || ["sig", "code", "ticket", "session", "sessionid", "nonce"].contains(&name.as_str())
            || (value.len() >= 32 && is_opaque(&value) && !value.contains([' ', '/']))
    });
    let decoded = percent_decode_str(url.as_str()).decode_utf8_lossy();
    let acts = ACTIONS.iter().any(|action| decoded.to_lowercase().contains(action));
    // A commit's hash opens nothing, even beside a file called `tokenizer.rs`.
    let before_commit = url.path().split('/').take_while(|part| !matches!(*part, "blob" | "tree" | "commit"));
    in_query
        || (acts && before_commit.chain(url.query()).any(is_opaque))
        || !url.username().is_empty()
        || url.password().is_some()
        || mask_secrets(&decoded).contains(MASK)
}

/// The URL as it may be shown and saved.
pub fn without_token(url: &Url) -> String {
    if carries_token(url) { format!("{}/…", url.origin().ascii_serialization()) } else { url.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_internet_at_large_is_public() {
        for address in ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
        let others = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 192.168.1.1 192.0.2.1 198.18.0.1 \
            224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001:db8::1";
        for address in others.split(' ') {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn local_hosts_are_known_however_they_are_spelt() {
        for host in ["localhost.", "app.localhost", "wiki", "db.internal", "2130706433", "0x7f.1", "[::1]:80"] {
            assert!(is_local(&format!("http://{host}/").parse().unwrap()), "{host}");
        }
        assert!(!is_local(&"https://local.dev/".parse().unwrap()));
    }

    #[test]
    fn tokens_are_told_from_ordinary_parameters() {
        for (rest, expected) in [
            ("/a?access_token=x", true),
            ("/a?X-Amz-Signature=x", true),
            ("/password/reset/9f8e7d6c5b4a39281706", true),
            ("/a?k=[secret masked]", true),
            ("/search?q=token&page=2", false),
            ("/blob/9f8e7d6c5b4a392817069f8e7d6c5b4a39281706/tokenizer.rs", false),
            ("/docs/how-to-reset-a-branch-in-2024", false),
        ] {
            assert_eq!(carries_token(&format!("https://kiln.dev{rest}").parse().unwrap()), expected, "{rest}");
        }
    }
}

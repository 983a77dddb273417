//! Which addresses a link may lead to. No network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::draft::{MASK, mask_secrets};
use crate::text::is_among;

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
        || may_act(url)
        || (acts && before_commit.chain(url.query()).any(is_opaque))
        || !url.username().is_empty()
        || url.password().is_some()
        || mask_secrets(&decoded).contains(MASK)
}

/// Whether the path holds a random identifier, as links for sharing and signing in do. A commit's hash is not one.
pub fn has_opaque_path(url: &Url) -> bool {
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let segments: Vec<&str> = path.split('/').collect();
    segments.windows(2).any(|pair| {
        let is_commit = is_among(pair[0], "blob tree commit commits blame raw")
            && pair[1].len() <= 40
            && pair[1].chars().all(|c| c.is_ascii_hexdigit());
        let mut runs = pair[1].split(|c: char| !c.is_ascii_alphanumeric());
        !is_commit && (runs.any(looks_random) || holds_uuid(pair[1]) || pair[1].split('.').any(is_grouped_token))
    })
}

fn holds_uuid(segment: &str) -> bool {
    segment.as_bytes().windows(36).any(|window| uuid::Uuid::try_parse_ascii(window).is_ok())
}

/// Such as `Zx81-Lm02_Pz93-Kd74`. A title also has capitals, digits and separators, but its words are longer.
fn is_grouped_token(part: &str) -> bool {
    let joined = part.replace(['-', '_'], "");
    let is_mixed = joined.contains(|c: char| c.is_ascii_uppercase())
        && joined.contains(|c: char| c.is_ascii_lowercase())
        && joined.contains(|c: char| c.is_ascii_digit());
    is_mixed && joined.len() >= 16 && joined.len() <= 3 * count_words(&joined)
}

fn count_words(run: &str) -> usize {
    let starts_word = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    run.as_bytes().windows(2).filter(starts_word).count() + 1
}

/// A name such as `Uint8ClampedArray` has a few long words. A random string has many short ones, or no break at all.
fn looks_random(run: &str) -> bool {
    let words = count_words(run);
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    match run.len() {
        0..10 => false,
        length @ 10..16 => length <= 3 * words,
        length @ 16..20 => length <= 4 * words,
        length => length <= 5 * words || digits >= 3 || (words == 1 && length >= 24) || length >= 40,
    }
}

/// Whether the link names an action and whom or what it is for, as `/unsubscribe?u=8f3a` does.
pub fn may_act(url: &Url) -> bool {
    const ACTION_PARAMETERS: &str = "action do op cmd mode";
    /// These choose how a manual's page is shown.
    const VIEW_PARAMETERS: &str = "view tab tabs pivots hl lang language locale version v page highlight ref";
    let parameters: Vec<_> = url.query_pairs().collect();
    let is_subject = |name: &str| !name.starts_with("utm_") && !is_among(name, VIEW_PARAMETERS);
    let has_subject = parameters.iter().any(|(name, _)| is_subject(name));
    let is_asked = |name: &str, value: &str| is_action(name) || (is_among(name, ACTION_PARAMETERS) && is_action(value));
    if parameters.iter().any(|(name, value)| is_asked(name, value)) {
        return true;
    }
    let subdomain = url.host_str().unwrap_or_default().split('.').take(1);
    let segments: Vec<&str> = subdomain.chain(url.path().split('/')).collect();
    let is_id = |segment: &&str| {
        let is_one_word = segment.chars().all(|c| c.is_ascii_alphanumeric() || "-_=".contains(c));
        let is_number = segment.parse::<u64>().is_ok();
        is_number
            || segment.contains(['@', '%'])
            || (is_one_word && segment.len() >= 3 && segment.contains(char::is_numeric))
    };
    let Some(action) = segments.iter().position(|segment| is_action(segment)) else { return false };
    let mut subjects = segments[action + 1..].iter().chain(segments[..action].last().filter(|_| action > 1));
    has_subject || subjects.any(is_id)
}

/// `unsubscribe`, `opt-out` or `confirm_email.php`, but not a title that has such a word in it.
fn is_action(name: &str) -> bool {
    const ACTIONS: &str = "unsubscribe unsub subscribe optout optin confirm confirmation verify activate deactivate \
        approve reject accept decline cancel delete remove revoke reset logout signout invite rsvp vote redeem trigger \
        magic track";
    let name = percent_decode_str(name).decode_utf8_lossy();
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let words: Vec<&str> = stem.split(['-', '_']).collect();
    let is_page = name.ends_with(".html") || name.ends_with(".md");
    !is_page && words.len() <= 2 && (is_among(&words.concat(), ACTIONS) || words.iter().any(|it| is_among(it, ACTIONS)))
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
            ("/unsubscribe?u=8f3a", true),
            ("/list/opt-out/8f3a", true),
            ("/confirm_email.php?id=7", true),
            ("/orders/1042/cancel", true),
            ("/orders/5/cancel", true),
            ("/opt%2Dout?u=1", true),
            ("/login?magic=abc1", true),
            ("/track/click?u=1", true),
            ("/index.php?action=delete&id=7", true),
            ("/news?unsubscribe=1", true),
            ("/help/unsubscribe?utm_source=mail", false),
            ("/docs/git-reset/2.30.0", false),
            ("/api/machines/delete?view=rest-2024", false),
            ("/search?q=delete", false),
            ("/search?q=token&page=2", false),
            ("/blob/9f8e7d6c5b4a392817069f8e7d6c5b4a39281706/tokenizer.rs", false),
            ("/docs/how-to-reset-a-branch-in-2024", false),
        ] {
            assert_eq!(carries_token(&format!("https://kiln.dev{rest}").parse().unwrap()), expected, "{rest}");
        }
    }
}

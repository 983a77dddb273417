//! What a name such as `DB_PASSWORD` or `apiKey` says about its value.

use crate::text::{identifier_words, is_among};

/// Text is searched for labels that hold one of these.
pub const KEYWORDS: [&str; 11] =
    ["key", "token", "secret", "pass", "pw", "credential", "auth", "sig", "session", "bearer", "basic"];

/// Words that can follow the one that matters, as in `SECRET_KEY_BASE`.
const QUALIFIERS: &str =
    "base b64 base64 hex data value str string prod production live dev test staging old new v1 v2";
const SECRET_KEYS: &str = "api access secret private account auth signing encryption master license subscription \
    client app admin service shared";
const OTHER_KEYS: &str = "public pub publishable site cache primary foreign sort partition idempotency object host";
const PASSWORD_OWNERS: &str =
    "db database mysql pg postgres redis mongo rabbitmq smtp mail email ftp ldap bind admin root user";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    /// People choose these, so any word may be one.
    Password,
    /// Its value is made by a program.
    Secret,
    /// Such as `key`, which mostly names something else.
    Hint,
}

impl Label {
    pub fn of(name: &str) -> Option<Self> {
        let mut words = words_of(name);
        while words.pop_if(|word| is_among(word, QUALIFIERS) || word.parse::<u32>().is_ok()).is_some() {}
        let last = words.pop()?;
        let before = words.pop().unwrap_or_default();
        let ends_with = |endings: &str| endings.split(' ').any(|ending| last.ends_with(ending));
        let joined_owner = ["pass", "pwd", "pw"].into_iter().find_map(|ending| last.strip_suffix(ending));
        match last.as_str() {
            _ if joined_owner.is_some_and(|owner| is_among(owner, PASSWORD_OWNERS)) => Some(Self::Password),
            _ if ends_with("password passwd passphrase") => Some(Self::Password),
            "pass" | "pwd" | "pw" if is_among(&before, PASSWORD_OWNERS) => Some(Self::Password),
            "pass" | "pwd" => Some(Self::Secret),
            "pw" | "salt" | "pat" if !before.is_empty() && !name.contains(char::is_lowercase) => Some(Self::Secret),
            "key" if is_among(&before, OTHER_KEYS) => None,
            "key" if is_among(&before, SECRET_KEYS) => Some(Self::Secret),
            _ if ends_with("secret token apikey accesskey secretkey credential credentials") => Some(Self::Secret),
            _ if ends_with("key") || is_among(&last, "auth authorization session sessionid") => Some(Self::Hint),
            _ => None,
        }
    }

    /// These names mean a secret only in a link.
    pub fn of_parameter(name: &str) -> Option<Self> {
        let is_signature = words_of(name).last().is_some_and(|last| is_among(last, "sig signature"));
        if is_signature { Some(Self::Secret) } else { Self::of(name) }
    }
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in small letters. Only ASCII letters and digits count.
fn words_of(name: &str) -> Vec<String> {
    identifier_words(&name.replace(|c: char| !c.is_ascii(), " "))
}

//! Environment variables, read as people really paste them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use secrecy::SecretString;

/// A snapshot of the environment.
#[derive(Clone, Default)]
pub struct Env(BTreeMap<String, String>);

/// Why a variable holds no usable key. Never shows the value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum KeyProblem {
    #[error("{0} is not set")]
    Unset(String),
    #[error("{0} is empty")]
    Empty(String),
    #[error("{0} holds a `${{…}}` reference that your client did not expand, so it counts as unset")]
    Unexpanded(String),
    #[error("{0} holds a placeholder and not a key, so it counts as unset")]
    Placeholder(String),
    #[error("{variable} has a stray character (U+{code:04X}) at position {position}; paste the key again")]
    Stray { variable: String, code: u32, position: usize },
}

impl Env {
    /// The variable's value without the quotes and spaces around it. A placeholder counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.value(name).ok()
    }

    /// The variable as a key that is fit for a header.
    pub fn key(&self, name: &str) -> Result<SecretString, KeyProblem> {
        let value = self.value(name)?;
        if is_placeholder(value) {
            return Err(KeyProblem::Placeholder(name.into()));
        }
        match value.chars().enumerate().find(|(_, c)| !c.is_ascii_graphic() || matches!(c, '"' | '\'')) {
            Some((index, c)) => Err(KeyProblem::Stray { variable: name.into(), code: c.into(), position: index + 1 }),
            None => Ok(value.into()),
        }
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").map(PathBuf::from).or_else(std::env::home_dir).filter(|home| home.is_absolute())
    }

    /// Puts the home folder in place of a `~` at the start of the path.
    pub fn expand_home(&self, path: &str) -> PathBuf {
        let path = Path::new(path.trim());
        path.strip_prefix("~").ok().zip(self.home()).map_or_else(|| path.into(), |(rest, home)| home.join(rest))
    }

    /// Every variable, exactly as it was set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    fn value(&self, name: &str) -> Result<&str, KeyProblem> {
        let is_wrapping = |c: char| c.is_whitespace() || "\"'`“”‘’\u{feff}\u{200b}".contains(c);
        match self.0.get(name).map(|value| value.trim_matches(is_wrapping)) {
            None => Err(KeyProblem::Unset(name.into())),
            Some("") => Err(KeyProblem::Empty(name.into())),
            Some(value) if is_unexpanded(value, name) => Err(KeyProblem::Unexpanded(name.into())),
            Some(value) => Ok(value),
        }
    }
}

fn is_unexpanded(value: &str, name: &str) -> bool {
    (value.starts_with("${") && value.ends_with('}')) || (value != name && value.trim_matches(['$', '%']) == name)
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_lowercase();
    let has_word = |wanted: &str| value.split(['-', '_', ' ']).any(|word| word == wanted);
    (has_word("your") && (has_word("key") || has_word("token")))
        || (has_word("key") && has_word("here"))
        || (value.starts_with('<') && value.ends_with('>'))
        || value.ends_with("...")
        || value.ends_with('…')
        || matches!(value.as_str(), "changeme" | "todo" | "null" | "undefined")
}

impl FromIterator<(String, String)> for Env {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(variables: I) -> Self {
        Self(variables.into_iter().collect())
    }
}

// Values are left out, since some are keys.
impl fmt::Debug for Env {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::*;

    fn key(value: &str) -> Result<String, String> {
        let env: Env = [("KEY".to_string(), value.to_string())].into_iter().collect();
        env.key("KEY").map(|key| key.expose_secret().to_string()).map_err(|problem| problem.to_string())
    }

    #[test]
    fn pasted_keys_are_trimmed() {
        for value in ["abc123", "\"abc123\"", "“abc123”", " abc123\n", "abc123\u{2028}", "'abc123'\r\n"] {
            assert_eq!(key(value).unwrap(), "abc123");
        }
    }

    #[test]
    fn placeholders_count_as_unset() {
        for value in ["${OPENAI_API_KEY}", "$KEY", "%KEY%", "your-key-here", "YOUR_API_KEY", "<key>", "sk-..."] {
            assert!(key(value).unwrap_err().ends_with("counts as unset"), "{value}");
        }
        assert_eq!(key(" ").unwrap_err(), "KEY is empty");
    }

    #[test]
    fn a_stray_character_is_reported_by_position() {
        assert!(key("abc\u{200b}123").unwrap_err().starts_with("KEY has a stray character (U+200B) at position 4"));
    }
}

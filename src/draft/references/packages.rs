//! Packages, and the way that each registry writes a name with a version.

use crate::text::{Span, extension, is_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Registry {
    Crates,
    Pypi,
    Npm,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackageReference {
    pub registry: Registry,
    pub name: String,
    pub version: Option<Version>,
    pub span: Span,
}

/// The lowest version that the draft's requirement allows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Version {
    pub number: String,
    /// Only this version is allowed.
    pub is_exact: bool,
}

impl Registry {
    /// One spelling for the names that the registry takes as the same.
    pub fn canonical(self, name: &str) -> String {
        if self == Self::Npm { name.into() } else { name.to_lowercase().replace(['_', '.'], "-") }
    }

    fn allows(self, name: &str) -> bool {
        let is_end = |c: char| c.is_ascii_alphanumeric();
        let is_allowed = |c: char| is_end(c) || "-_".contains(c) || (c == '.' && self != Self::Crates);
        let is_plain = |name: &str| name.starts_with(is_end) && name.ends_with(is_end) && name.chars().all(is_allowed);
        match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
            Some((scope, name)) => self == Self::Npm && is_plain(scope) && is_plain(name),
            None => is_plain(name),
        }
    }
}

impl PackageReference {
    /// `None` for a placeholder, a file, and anything else that is not a name in a public registry.
    pub fn new(registry: Registry, name: &str, requirement: &str, span: Span) -> Option<Self> {
        let is_file = is_among(extension(name), "txt whl gz tgz zip toml py json lock in");
        // `workspace:*`, `file:../a`, `user/repo` and `name @ https://…` come from elsewhere.
        let is_elsewhere = requirement.contains([':', '/', '@']);
        // A placeholder version often comes with a placeholder name.
        let is_sketch = requirement.contains("...") || requirement.contains('…');
        let version = Version::read(registry, requirement);
        (registry.allows(name) && name.len() <= 214 && !is_file && !is_elsewhere && !is_sketch && !is_placeholder(name))
            .then(|| Self { registry, name: name.into(), version, span })
    }

    /// Reads `name@1.2`, or for PyPI `name[extra]>=1.2; marker`.
    pub fn parse(registry: Registry, text: &str, span: Span) -> Option<Self> {
        if registry != Registry::Pypi {
            let at = text.match_indices('@').map(|(at, _)| at).find(|at| *at > 0);
            return Self::new(registry, &text[..at.unwrap_or(text.len())], at.map_or("", |at| &text[at + 1..]), span);
        }
        let text = text.split(';').next()?;
        let (name, rest) = text.split_at(text.find(['[', '=', '<', '>', '~', '!', ' ', '@']).unwrap_or(text.len()));
        Self::new(registry, name, rest.split_once(']').map_or(rest, |(_, after)| after), span)
    }
}

impl Version {
    /// `None` where the requirement names no lowest version: a tag, an upper bound, a choice or a placeholder.
    fn read(registry: Registry, requirement: &str) -> Option<Self> {
        let first = requirement.split(',').next().filter(|_| !requirement.contains('|'))?.trim();
        let (operator, rest) = first.split_at(first.find(|c: char| c.is_ascii_digit())?);
        let written = rest.split([' ', '+']).next()?;
        let number = written.trim_end_matches(".*").trim_end_matches(".x");
        let is_complete = number == written && (registry == Registry::Pypi || number.split('.').count() >= 3);
        let is_exact = match operator.trim().trim_end_matches('v') {
            "=" | "==" | "===" => is_complete,
            "" => is_complete && registry != Registry::Crates && !rest.contains(' '),
            "^" | "~" | "~=" | ">=" => false,
            _ => return None,
        };
        let is_number = number.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
            && number.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !number.to_lowercase().split('.').any(|part| is_among(part, "x y z n xx"));
        is_number.then(|| Self { number: number.into(), is_exact })
    }
}

fn is_placeholder(name: &str) -> bool {
    const ALONE: &str = "foo bar baz qux xxx xyz name package packages pkg crate library lib module dependency dep \
        example packagename pkgname cratename somepackage mypackage mycrate mylib mylibrary myapp myproject myorg \
        yourpackage scope org";
    const FILLERS: &str = "my your some other another example foo bar package pkg crate library module name a b";
    let name = name.to_lowercase();
    name.trim_start_matches('@').split('/').any(|part| {
        let words: Vec<&str> = part.split(['-', '_']).collect();
        is_among(part.trim_end_matches(|c: char| c.is_ascii_digit()), ALONE)
            || (words.len() > 1
                && (is_among(words[0], "my your some") || words.iter().all(|word| is_among(word, FILLERS))))
    })
}

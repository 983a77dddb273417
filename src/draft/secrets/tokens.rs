//! Tokens that are known by their own shape, such as `ghp_…`. The rules are gitleaks', with a few more.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use regex::bytes::{Captures, Regex};

use super::values::{compile, entropy, may_be_random};

const TABLES: [&str; 2] = [include_str!("gitleaks.tsv"), include_str!("tokens.tsv")];
/// A rule is not compiled for a keyword in a shorter word, so most reviews compile none.
const SHORTEST_TOKEN: usize = 16;

static RULES: LazyLock<TokenRules> = LazyLock::new(TokenRules::load);

struct TokenRules {
    rules: Vec<TokenRule>,
    keywords: AhoCorasick,
    /// The index of each keyword's rule.
    owners: Vec<usize>,
}

struct TokenRule {
    keywords: &'static str,
    least_entropy: f64,
    /// Its first group is the secret, or else all of it.
    pattern: &'static str,
    compiled: OnceLock<Regex>,
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for word in long_words(text).filter(|word| may_be_random(&text[word.clone()])) {
        let TokenRules { rules, keywords, owners } = &*RULES;
        let bytes = &text.as_bytes()[word.clone()];
        let candidates = keywords.find_overlapping_iter(bytes).map(|it| owners[it.pattern()]).sorted().dedup();
        let found = candidates.flat_map(|index| rules[index].find(bytes));
        secrets.extend(found.map(|secret| word.start + secret.start..word.start + secret.end));
    }
    secrets
}

/// The runs of characters that a token can be made of.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-.+/=~:@".contains(byte));
    let ranges = words.map(move |word| {
        let (start, end) = (next, next + word.len());
        next = end + 1;
        // In JSON, a token can follow `\n` with no space between.
        let is_escaped = text.as_bytes()[..start].ends_with(b"\\") && matches!(word, [b'n' | b'r' | b't', ..]);
        start + usize::from(is_escaped)..end
    });
    ranges.filter(|word| word.len() >= SHORTEST_TOKEN)
}

impl TokenRules {
    fn load() -> Self {
        let rows = TABLES.iter().flat_map(|table| table.lines()).filter(|line| !line.starts_with('#'));
        let rules: Vec<TokenRule> = rows.map(|row| TokenRule::parse(row).expect("each row has four columns")).collect();
        let (mut keywords, mut owners) = (Vec::new(), Vec::new());
        for (index, rule) in rules.iter().enumerate() {
            keywords.extend(rule.keywords.split(' '));
            owners.resize(keywords.len(), index);
        }
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
        Self { rules, keywords: keywords.expect("the keywords are few and short"), owners }
    }
}

impl TokenRule {
    fn parse(row: &'static str) -> Option<Self> {
        let [_id, keywords, least_entropy, pattern] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        Some(Self { keywords, least_entropy: least_entropy.parse().ok()?, pattern, compiled: OnceLock::new() })
    }

    fn find(&self, word: &[u8]) -> Vec<Range<usize>> {
        let secret = |found: Captures<'_>| found.get(1).unwrap_or(found.get_match()).range();
        let matches = self.compiled.get_or_init(|| compile(self.pattern)).captures_iter(word).map(secret);
        let is_real = |secret: &Range<usize>| {
            let token = &word[secret.clone()];
            entropy(token) >= self.least_entropy && str::from_utf8(token).is_ok_and(may_be_random)
        };
        matches.filter(is_real).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles() {
        assert!(RULES.rules.len() > 100);
        RULES.rules.iter().for_each(|rule| drop(compile(rule.pattern)));
    }
}

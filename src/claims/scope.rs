//! What a claim is about, which says what can settle it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{is_among, words};

/// What a claim is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// The user's own code, files and settings.
    Project,
    /// A package that the project uses.
    Dependency,
    /// What the assistant did, such as running tests.
    Work,
    /// Anything else.
    #[default]
    #[serde(other)]
    World,
}

impl Scope {
    /// In the order in which one prevails over another, where reviewers and checks differ.
    const ALL: [Self; 4] = [Self::Work, Self::Project, Self::Dependency, Self::World];

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    /// Reads a model's word. An unknown one is `World`.
    pub(crate) fn read(word: &str) -> Self {
        Self::ALL.into_iter().find(|scope| word.trim().eq_ignore_ascii_case(scope.as_str())).unwrap_or_default()
    }

    pub(crate) fn schema() -> Value {
        json!({"type": "string", "enum": Self::ALL.map(Self::as_str)})
    }

    /// `Project` where the words say so themselves, as "in this project" does.
    pub(crate) fn stated_in(sentence: &str) -> Option<Self> {
        let is_stated = words(sentence).windows(2).any(|pair| {
            is_among(&pair[0].lowercase, "this our") && is_among(&pair[1].lowercase, "project repo repository codebase")
        });
        is_stated.then_some(Self::Project)
    }

    pub(crate) fn prevailing(named: &[Self]) -> Self {
        Self::ALL.into_iter().find(|scope| named.contains(scope)).unwrap_or_default()
    }

    /// No model has seen such a thing before, and no search service may hear of it.
    pub(crate) fn is_private(self) -> bool {
        matches!(self, Self::Project | Self::Work)
    }
}

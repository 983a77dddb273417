//! The format of `.council.toml`. It may come from a stranger, so it can only describe commands and checks.

use std::collections::BTreeMap;

use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::claims::{CheckKind, ConcernKind};
use crate::config::parse_toml;
use crate::draft::work::RunKind;
use crate::record::{Problem, WarningCode};
use crate::work::runs::DeclaredCommand;
use crate::work::shell::invocations;

pub const RULES_FILE: &str = ".council.toml";

/// The rules that are in force. The default has none.
#[derive(Default)]
pub struct ProjectRules {
    pub(in crate::work) commands: Vec<DeclaredCommand>,
    pub required_runs: Vec<RunKind>,
    pub(super) ignores: Vec<IgnoreRule>,
    /// The file as it is now differs from the one that these rules are from.
    pub is_changed_since: bool,
    /// Why the file that the user sees is not the one in force.
    pub problems: Vec<Problem>,
}

impl ProjectRules {
    /// A file with a mistake gives no rules, and a problem that names the line.
    pub(super) fn parse(source: &str) -> Self {
        let RulesFile { commands, require, ignore } = match parse_toml(source) {
            Ok(file) => file,
            Err(why) => return Self::unusable(&why),
        };
        let commands =
            commands.into_iter().filter_map(|(line, kinds)| DeclaredCommand::new(&line.0, kinds.0)).collect();
        Self { commands, required_runs: require.runs.0, ignores: ignore, ..Self::default() }
    }

    /// A command of the project's that makes this kind of run.
    pub fn command_for(&self, kind: RunKind) -> Option<&str> {
        self.commands.iter().find(|command| command.kinds.contains(&kind)).map(|command| command.line.as_str())
    }

    pub(super) fn unusable(why: &str) -> Self {
        let message = format!("The rules in `{RULES_FILE}` were not applied: {}.", why.trim_end_matches('.'));
        Self { problems: vec![Problem::new(WarningCode::RulesUnusable, message)], ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    commands: BTreeMap<DeclaredCommandLine, RunKinds>,
    require: Require,
    ignore: Vec<IgnoreRule>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Require {
    runs: RunKinds,
}

/// A command line that starts exactly one program.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct DeclaredCommandLine(String);

impl TryFrom<String> for DeclaredCommandLine {
    type Error = &'static str;

    fn try_from(line: String) -> Result<Self, Self::Error> {
        match invocations(&line).as_slice() {
            [only] if !only.words.is_empty() => Ok(Self(line)),
            _ => Err("name one program with its arguments, without `&&`, `;` or `|`"),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct RunKinds(Vec<RunKind>);

impl TryFrom<Vec<String>> for RunKinds {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let is_known = |name: &&String| RunKind::ALL.iter().any(|kind| kind.as_str() == *name);
        match names.iter().find(|name| !is_known(name)) {
            Some(name) => Err(format!("`{name}` is no kind of run; write `tests`, `lint`, `types` or `build`")),
            None => {
                Ok(Self(RunKind::ALL.into_iter().filter(|it| names.iter().any(|name| name == it.as_str())).collect()))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "IgnoreTable")]
pub(super) struct IgnoreRule {
    pub kind: Option<String>,
    pub target: Option<GlobSet>,
    pub reason: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct IgnoreTable {
    kind: Option<IgnoredKind>,
    target: Option<TargetGlob>,
    reason: String,
}

impl TryFrom<IgnoreTable> for IgnoreRule {
    type Error = &'static str;

    fn try_from(IgnoreTable { kind, target, reason }: IgnoreTable) -> Result<Self, Self::Error> {
        if kind.is_none() && target.is_none() {
            return Err("each `[[ignore]]` needs a `kind` or a `target`");
        }
        Ok(Self { kind: kind.map(|it| it.0), target: target.map(|it| it.0), reason })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct IgnoredKind(String);

impl TryFrom<String> for IgnoredKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let of_checks = <CheckKind as strum::VariantNames>::VARIANTS.iter().copied();
        let known: Vec<&str> = of_checks.chain(ConcernKind::ALL.into_iter().map(ConcernKind::as_str)).collect();
        if !known.contains(&name.as_str()) {
            return Err(format!("`{name}` is no kind of check or concern; the kinds are {}", known.join(", ")));
        }
        Ok(Self(name))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct TargetGlob(GlobSet);

impl TryFrom<String> for TargetGlob {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        GlobSetBuilder::new().add(Glob::new(&pattern)?).build().map(Self)
    }
}

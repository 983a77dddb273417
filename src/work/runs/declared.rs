//! The project's own commands, as its `.council.toml` declares them.

use std::path::Path;

use super::programs::{Purpose, task_names};
use super::scripts::{is_script, script_path};
use crate::draft::work::RunKind;
use crate::work::folders::resolve;
use crate::work::shell::{Invocation, invocations};

pub struct DeclaredCommand {
    pub line: String,
    /// The program or script, and the arguments that must follow it.
    words: Vec<String>,
    pub kinds: Vec<RunKind>,
}

impl DeclaredCommand {
    pub fn new(line: &str, kinds: Vec<RunKind>) -> Option<Self> {
        Some(Self { line: line.into(), words: from_script(invocations(line).first()?).to_vec(), kinds })
    }

    /// A script's path in the declaration is from one of the `roots`, and in the invocation it is from `folder`.
    fn is_started_by(&self, invocation: &Invocation, folder: &Path, roots: &[&Path]) -> bool {
        let (Some((wanted, arguments)), Some((program, given))) =
            (self.words.split_first(), from_script(invocation).split_first())
        else {
            return false;
        };
        let is_same_program = match wanted.contains(['/', '.']) {
            true => roots.iter().any(|root| resolve(root, wanted) == resolve(folder, program)),
            false => wanted == program,
        };
        is_same_program && given.starts_with(arguments)
    }
}

/// What the project says that this invocation runs. The declaration with the most arguments decides.
pub fn declared_kinds(
    commands: &[DeclaredCommand],
    invocation: &Invocation,
    folder: &Path,
    roots: &[&Path],
) -> Option<Vec<RunKind>> {
    let started = commands.iter().filter(|command| command.is_started_by(invocation, folder, roots));
    started.max_by_key(|command| command.words.len()).map(|command| command.kinds.clone())
}

/// How a script or task of the project's would be declared. It is `None` if Council knows what it does.
pub fn script_command(invocation: &Invocation) -> Option<String> {
    if invocation.declared_kinds.is_some() || !is_script(invocation) || invocation.purpose() != Purpose::Unknown {
        return None;
    }
    script_path(invocation).map(String::from).or_else(|| {
        let task = task_names(invocation).next()?;
        let last = invocation.words.iter().position(|word| word == task)?;
        Some(invocation.words[..=last].join(" "))
    })
}

/// The words without an interpreter, so that `bash ci.sh` is the same command as `./ci.sh`.
fn from_script(invocation: &Invocation) -> &[String] {
    let script = script_path(invocation).and_then(|path| invocation.words.iter().position(|word| word == path));
    &invocation.words[script.unwrap_or(0)..]
}

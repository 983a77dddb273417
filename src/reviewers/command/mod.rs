//! An installed program as a provider: it reads the prompt on stdin and answers on stdout.

mod preset;
mod process;

use std::fs::Metadata;
use std::path::Path;

use async_trait::async_trait;
use chrono::Utc;

use super::complaint::Complaint;
use super::model::Route;
use super::provider::{Answer, Cause, Failure, Provider};
use super::redact::redact;
use super::{Destination, Question};
use crate::config::{Config, ReviewerConfig};
use crate::text;
use preset::{PRESETS, Plain, Preset};
pub use process::INSIDE_REVIEWER;
use process::{Finished, Program, find};

struct Agent {
    program: Program,
    preset: &'static dyn Preset,
    /// The program's name, without its folder.
    name: String,
    account: String,
}

/// Finds the program. The error names the setting to change.
pub fn route(seat: &ReviewerConfig, config: &Config) -> Result<Route, String> {
    let presets = PRESETS.map(Preset::program).join(" or ");
    let preset = match seat.preset.as_deref().map(str::to_lowercase) {
        Some(name) => *PRESETS
            .iter()
            .find(|preset| preset.program() == name.trim_end_matches("-code"))
            .ok_or_else(|| format!("`{name}` is not a preset; set `preset` to {presets}"))?,
        None if seat.command.is_empty() => {
            return Err(format!(
                "it has no program; set `preset` to {presets}, or `command` to a program and its arguments"
            ));
        }
        None => &Plain,
    };
    if config.offline && seat.preset.is_some() {
        let name = preset.program();
        return Err(format!("offline mode does not run {name}, which would send the draft to its vendor"));
    }
    let (name, arguments) = seat.command.split_first().map_or((preset.program(), &[][..]), |(name, rest)| (name, rest));
    let path = find(name, &config.env)?;
    let account = digest(preset, &path, arguments);
    let name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let agent = Agent {
        program: Program { path, arguments: arguments.to_vec(), env: config.env.clone() },
        preset,
        name,
        account,
    };
    Ok(Route { provider: Box::new(agent), model: seat.model.clone().unwrap_or_default(), vendor: preset.vendor() })
}

/// Changes when the program or a script among its arguments is edited, so that its old replies are not reused.
fn digest(preset: &dyn Preset, program: &Path, arguments: &[String]) -> String {
    let edited = |word: &Path| word.metadata().ok().filter(Metadata::is_file)?.modified().ok();
    let words = std::iter::once(program).chain(arguments.iter().map(Path::new));
    let words: Vec<_> = words.map(|word| (word, edited(word))).collect();
    text::digest([preset.program(), &format!("{words:?}")])
}

impl Agent {
    fn explain(&self, said: &str, finished: &Finished) -> Failure {
        let said = [said, &finished.stderr].into_iter().map(str::trim).find(|said| !said.is_empty());
        // A program's last words are the ones that say why.
        let mut lines: Vec<&str> = said.unwrap_or("it gave no reason").lines().rev().take(3).collect();
        lines.reverse();
        let complaint = Complaint::read(0, &lines.join(" "));
        // The program sees the whole environment, so any key in it could be echoed.
        let is_secret = |name: &str| ["KEY", "TOKEN", "SECRET"].iter().any(|ending| name.ends_with(ending));
        let secrets = self.program.env.iter().filter(|(name, _)| is_secret(name)).map(|(_, value)| value.trim());
        let reason = secrets.chain([""]).fold(complaint.reason.clone(), |reason, secret| redact(&reason, secret));
        let (name, reason) = (&self.name, text::cut(reason.trim_end_matches('.'), 300));
        let status = finished.status.code().filter(|code| *code != 0);
        let status = status.map(|code| format!("exit status {code}: ")).unwrap_or_default();
        // Agents retry by themselves, so nothing is tried again here.
        match complaint.cause(Utc::now()) {
            cause @ Cause::Spent(_) => {
                Failure::new(cause, format!("{name}'s quota is spent ({reason}); check your plan"))
            }
            Cause::Model => Failure::new(Cause::Model, format!("{name} lacks the model ({reason}); change `model`")),
            _ => Failure::lasting(format!("{name} failed ({status}{reason}); {}", self.preset.fix())),
        }
    }
}

#[async_trait]
impl Provider for Agent {
    async fn attempt(&self, model: &str, question: &Question) -> Result<Answer, Failure> {
        let invocation = self.preset.invocation(model, question);
        question.meter.count_call();
        let finished = self.program.run(invocation).await.map_err(Failure::lasting)?;
        match self.preset.read(&finished.stdout) {
            Ok(answer) if finished.status.success() => Ok(answer),
            Ok(_) => Err(self.explain("", &finished)),
            Err(said) => Err(self.explain(&said, &finished)),
        }
    }

    async fn check(&self, _model: &str) -> Result<(), Failure> {
        let Some(invocation) = self.preset.login_check(&self.program.env) else { return Ok(()) };
        if self.program.run(invocation).await.map_err(Failure::lasting)?.status.success() {
            return Ok(());
        }
        Err(Failure::lasting(format!("{} is not logged in; {}", self.name, self.preset.fix())))
    }

    fn destination(&self) -> Destination {
        Destination::Program(self.name.clone())
    }

    fn account(&self) -> Option<&str> {
        Some(&self.account)
    }
}

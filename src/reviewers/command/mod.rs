//! An installed program as a provider: it reads the prompt on stdin and answers on stdout.

mod preset;
mod process;

use std::fs::Metadata;
use std::path::Path;

use async_trait::async_trait;
use chrono::Utc;
use itertools::Itertools;

use super::api_error::ApiError;
use super::prices::PriceList;
use super::provider::{ErrorKind, FinishReason, Provider, ProviderError, ProviderSetup, RawReply, send_metered};
use super::redact::redact;
use super::{Destination, Question, family};
use crate::config::{Config, ReviewerConfig};
use crate::text;
use preset::{PLAIN, PRESETS, Preset};
pub use process::INSIDE_REVIEWER;
use process::{ProcessOutput, Program, find};

struct Agent {
    program: Program,
    preset: &'static Preset,
    /// The program's name, without its folder.
    name: String,
}

/// Finds the program. The error names the setting to change.
pub fn set_up_provider(settings: &ReviewerConfig, config: &Config) -> Result<ProviderSetup, String> {
    let presets = PRESETS.iter().map(|preset| preset.program).join(" or ");
    let preset = match settings.preset.as_deref().map(str::to_lowercase) {
        Some(name) => PRESETS
            .iter()
            .find(|preset| preset.program == name.trim_end_matches("-code"))
            .ok_or_else(|| format!("`{name}` is not a preset; set `preset` to {presets}"))?,
        None if settings.command.is_empty() => {
            return Err(format!(
                "it has no program; set `preset` to {presets}, or `command` to a program and its arguments"
            ));
        }
        None => &PLAIN,
    };
    if config.offline && settings.preset.is_some() {
        let name = preset.program;
        return Err(format!("offline mode does not run {name}, which would send the draft to its vendor"));
    }
    let (name, arguments) =
        settings.command.split_first().map_or((preset.program, &[][..]), |(name, rest)| (name, rest));
    let path = find(name, &config.env)?;
    let account = Some(digest(preset, &path, arguments));
    let name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let program = Program { path, arguments: arguments.to_vec(), env: config.env.clone() };
    // The name of a preset's own program, such as `claude`, tells which vendor's models it runs.
    let (model, vendor) = (settings.model.clone().unwrap_or_default(), family::recognise(preset.program));
    Ok(ProviderSetup { provider: Box::new(Agent { program, preset, name }), model, vendor, account })
}

/// Changes when the program or a script among its arguments is edited, so that its old replies are not reused.
fn digest(preset: &Preset, program: &Path, arguments: &[String]) -> String {
    let edited = |word: &Path| word.metadata().ok().filter(Metadata::is_file)?.modified().ok();
    let words = std::iter::once(program).chain(arguments.iter().map(Path::new));
    let words: Vec<_> = words.map(|word| (word, edited(word))).collect();
    text::digest([preset.program, &format!("{words:?}")])
}

impl Agent {
    async fn run(&self, model: &str, question: &Question) -> Result<RawReply, ProviderError> {
        let finished = self.program.run((self.preset.invocation)(model, question)).await;
        let finished = finished.map_err(ProviderError::permanent)?;
        let failed = |message: &str| RawReply {
            finish_reason: FinishReason::Failed(self.explain(message, &finished)),
            ..RawReply::default()
        };
        let reply = match (self.preset.read)(&finished.stdout) {
            Ok(reply) if finished.status.success() || matches!(reply.finish_reason, FinishReason::Blocked(_)) => reply,
            Ok(_) => failed(""),
            Err(message) => failed(&message),
        };
        Ok(RawReply { usage: (self.preset.usage)(&finished.stdout).unwrap_or_default(), ..reply })
    }

    fn explain(&self, message: &str, finished: &ProcessOutput) -> ProviderError {
        let message = [message, &finished.stderr].into_iter().map(str::trim).find(|message| !message.is_empty());
        // The reason is usually in the last lines.
        let last_lines = message.unwrap_or("it gave no reason").lines().tail(3).join(" ");
        let api_error = ApiError::read(0, &last_lines);
        // The program sees the whole environment, so any key in it could be echoed.
        let is_secret = |name: &str| ["KEY", "TOKEN", "SECRET"].iter().any(|ending| name.ends_with(ending));
        let secrets = self.program.env.iter().filter(|(name, _)| is_secret(name)).map(|(_, value)| value.trim());
        let reason = secrets.chain([""]).fold(api_error.reason.clone(), |reason, secret| redact(&reason, secret));
        let (name, reason) = (&self.name, text::cut(reason.trim_end_matches('.'), 300));
        let status = finished.status.code().filter(|code| *code != 0);
        let status = status.map(|code| format!("exit status {code}: ")).unwrap_or_default();
        // Agents retry by themselves, so nothing is tried again here.
        let kind = api_error.kind(Utc::now());
        let message = match kind {
            ErrorKind::QuotaExhausted(_) => format!("{name}'s quota is spent ({reason}); check your plan"),
            ErrorKind::ModelUnavailable => format!("{name} lacks the model ({reason}); change `model`"),
            _ => return ProviderError::permanent(format!("{name} failed ({status}{reason}); {}", self.preset.fix)),
        };
        ProviderError::new(kind, message)
    }
}

#[async_trait]
impl Provider for Agent {
    async fn attempt(&self, model: &str, question: &Question) -> Result<RawReply, ProviderError> {
        let prices = if model.is_empty() { PriceList::Unknown } else { self.preset.prices };
        send_metered(question, model, prices, self.run(model, question)).await
    }

    async fn check(&self, _model: &str) -> Result<(), ProviderError> {
        let Some(invocation) = (self.preset.login_check)(&self.program.env) else { return Ok(()) };
        if self.program.run(invocation).await.map_err(ProviderError::permanent)?.status.success() {
            return Ok(());
        }
        Err(ProviderError::permanent(format!("{} is not logged in; {}", self.name, self.preset.fix)))
    }

    fn destination(&self) -> Destination {
        Destination::Program(self.name.clone())
    }
}

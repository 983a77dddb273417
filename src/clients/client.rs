//! Each client's names, and where it keeps the user's settings.

use std::path::PathBuf;

use crate::config::Env;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
}

/// The files that list a client's servers and its hooks, which may be the same.
pub(super) struct Paths {
    pub servers: PathBuf,
    pub hooks: PathBuf,
}

impl Client {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    /// The argument of `council setup`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    pub fn assistant(self) -> &'static str {
        match self {
            Self::Claude => "Claude",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini",
        }
    }

    /// The event that follows an answer.
    pub fn event(self) -> &'static str {
        match self {
            Self::Claude | Self::Codex => "Stop",
            Self::Gemini => "AfterAgent",
        }
    }

    /// Tells a user with no key that the client's own program can be a reviewer, and what that spends.
    pub fn subscription_offer(self) -> Option<String> {
        let (id, plan) = match self {
            Self::Claude => ("claude", "Claude"),
            Self::Codex => ("codex", "ChatGPT"),
            _ => return None,
        };
        Some(format!(
            "With a {plan} plan and no key, `council setup {id} --reviewers command:{id}` makes {} a reviewer, if the \
             plan's terms allow it. That spends the plan's usage limits: one more call for each substantial answer, and \
             several for each review that the assistant asks for.",
            self.title()
        ))
    }

    pub(super) fn paths(self, env: &Env) -> Result<Paths, String> {
        let named = |variable: &str| env.get(variable).map(PathBuf::from);
        let home = || env.home().ok_or("your home folder is not known; set HOME to its full path");
        Ok(match self {
            Self::Claude => match named("CLAUDE_CONFIG_DIR") {
                Some(folder) => Paths { servers: folder.join(".claude.json"), hooks: folder.join("settings.json") },
                None => Paths {
                    servers: home()?.join(".claude.json"),
                    hooks: home()?.join(".claude").join("settings.json"),
                },
            },
            Self::Codex => {
                let folder = named("CODEX_HOME").map_or_else(|| home().map(|home| home.join(".codex")), Ok)?;
                Paths { servers: folder.join("config.toml"), hooks: folder.join("hooks.json") }
            }
            Self::Gemini => {
                let file = named("GEMINI_CLI_HOME").map_or_else(home, Ok)?.join(".gemini").join("settings.json");
                Paths { servers: file.clone(), hooks: file }
            }
        })
    }
}

//! Each client's names, and where it keeps the user's settings.

use std::path::PathBuf;

use crate::config::Env;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Client {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
    /// Copilot CLI
    Copilot,
    /// Cursor
    Cursor,
    /// It has no hook that ends a turn, so Council only reads its transcripts.
    #[value(skip)]
    OpenCode,
}

/// The files that list a client's servers and its hooks, which may be the same.
pub(super) struct SettingsPaths {
    pub servers: PathBuf,
    pub hooks: PathBuf,
}

impl Client {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Cursor, Self::OpenCode];

    /// The argument of `council setup`.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::Cursor => "Cursor",
            Self::OpenCode => "OpenCode",
        }
    }

    pub fn assistant(self) -> &'static str {
        match self {
            Self::Claude => "Claude",
            Self::Gemini => "Gemini",
            Self::Copilot => "Copilot",
            Self::Codex | Self::Cursor | Self::OpenCode => self.title(),
        }
    }

    /// The event that follows an answer.
    pub fn event(self) -> &'static str {
        match self {
            Self::Claude | Self::Codex | Self::OpenCode => "Stop",
            Self::Gemini => "AfterAgent",
            Self::Copilot => "agentStop",
            Self::Cursor => "stop",
        }
    }

    /// Whether its settings list an event's hooks in groups.
    pub(super) fn groups_hooks(self) -> bool {
        !matches!(self, Self::Copilot | Self::Cursor)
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

    /// The folder in which the client keeps the user's own files.
    pub fn folder(self, env: &Env) -> Result<PathBuf, String> {
        let named_or = |variable: &str, in_home: &str| match env.get(variable) {
            Some(folder) => Ok(PathBuf::from(folder)),
            None => home(env).map(|home| home.join(in_home)),
        };
        match self {
            Self::Claude => named_or("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => named_or("CODEX_HOME", ".codex"),
            Self::Gemini => Ok(named_or("GEMINI_CLI_HOME", "")?.join(".gemini")),
            Self::Copilot => named_or("COPILOT_HOME", ".copilot"),
            Self::Cursor => Ok(home(env)?.join(".cursor")),
            Self::OpenCode => Ok(named_or("XDG_DATA_HOME", ".local/share")?.join("opencode")),
        }
    }

    /// The folders under which the client keeps its transcripts.
    pub fn transcript_folders(self, env: &Env) -> Result<Vec<PathBuf>, String> {
        let folder = self.folder(env)?;
        Ok(match self {
            Self::Claude | Self::Cursor => vec![folder.join("projects")],
            Self::Codex => vec![folder.join("sessions"), folder.join("archived_sessions")],
            Self::Gemini => vec![folder.join("tmp")],
            Self::Copilot => vec![folder.join("session-state")],
            Self::OpenCode => vec![folder],
        })
    }

    pub(super) fn paths(self, env: &Env) -> Result<SettingsPaths, String> {
        let folder = self.folder(env)?;
        let is_moved = env.get("CLAUDE_CONFIG_DIR").is_some();
        let (servers, hooks) = match self {
            Self::Claude if !is_moved => (home(env)?.join(".claude.json"), "settings.json"),
            Self::Claude => (folder.join(".claude.json"), "settings.json"),
            Self::Codex => (folder.join("config.toml"), "hooks.json"),
            Self::Gemini => (folder.join("settings.json"), "settings.json"),
            // Copilot CLI reads every file in its folder of hooks.
            Self::Copilot => (folder.join("mcp-config.json"), "hooks/council.json"),
            Self::Cursor => (folder.join("mcp.json"), "hooks.json"),
            Self::OpenCode => return Err("OpenCode has no hook that ends a turn".into()),
        };
        Ok(SettingsPaths { servers, hooks: folder.join(hooks) })
    }
}

fn home(env: &Env) -> Result<PathBuf, String> {
    env.home().ok_or_else(|| "your home folder is not known; set HOME to its full path".into())
}

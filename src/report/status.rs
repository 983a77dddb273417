//! The reviewers and whether they work, where drafts are sent, and where files go.

use serde::Serialize;

use super::{BudgetUse, Style};
use crate::claims::Verdict;
use crate::config::Depth;
use crate::text::count;

#[derive(Debug, Clone, Serialize)]
pub struct StatusReport {
    pub reviewers: Vec<ReviewerHealth>,
    pub search: Vec<SearchHealth>,
    pub hooks: Vec<HookStatus>,
    pub advice: Vec<String>,
    pub version: &'static str,
    pub depth: Depth,
    pub deadline_seconds: f64,
    pub budget: Option<BudgetUse>,
    pub offline: bool,
    pub cache: bool,
    pub project_files: bool,
    pub config_file: Option<String>,
    pub reviews_dir: String,
    pub debates_dir: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct ReviewerHealth {
    pub name: String,
    pub model: String,
    pub family: String,
    pub online: bool,
    pub error: Option<String>,
    /// Where drafts are sent.
    pub destination: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct SearchHealth {
    pub name: String,
    pub host: String,
    /// `None` where finding out would cost a search, or offline.
    pub online: Option<bool>,
    pub error: Option<String>,
}

/// Whether the hook is in the user's own settings of one client.
#[derive(Debug, Clone, Serialize)]
pub struct HookStatus {
    pub client: &'static str,
    #[serde(skip)]
    pub title: &'static str,
    /// `None` where those settings cannot be read.
    pub installed: Option<bool>,
    pub note: Option<String>,
    /// `None` where the hook is off, or its settings are not known.
    pub depth: Option<Depth>,
    /// The panel that the hook asks, which need not be that of this command.
    pub reviewers: Vec<ReviewerHealth>,
}

impl StatusReport {
    pub fn show(&self, style: Style) -> String {
        let online = self.reviewers.iter().filter(|reviewer| reviewer.online).count();
        let lead = format!("Council {}: {online} of {} online.", self.version, count(self.reviewers.len(), "reviewer"));
        let mut blocks = vec![style.strong(&lead)];
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                blocks.push(format!("{}\n- {}", style.heading(2, title), lines.join("\n- ")));
            }
        };
        section("Reviewers", self.reviewers.iter().map(|reviewer| reviewer.show(style)).collect());
        section("Evidence", self.evidence(style));
        section("Hook", self.hooks(style));
        section("Settings", self.settings(style));
        section("Advice", self.advice.iter().map(|sentence| style.inline(sentence)).collect());
        blocks.join("\n\n")
    }

    fn evidence(&self, style: Style) -> Vec<String> {
        let search = |service: &SearchHealth| {
            let state = health(service.online, service.error.as_deref(), style);
            format!("{}: {state} Searches go to {}.", style.strong(&service.name), style.inline(&service.host))
        };
        let mut lines: Vec<String> = self.search.iter().map(search).collect();
        lines.extend(self.search.is_empty().then(|| "Search is off.".into()));
        lines.push(match self.project_files {
            true => "Passages of project files go to the reviewers; COUNCIL_PROJECT_FILES=0 turns that off.".into(),
            false => "No project file is read, unless it is named on the command line.".into(),
        });
        lines.extend(self.offline.then(|| "Offline: Council talks only to this machine.".into()));
        lines
    }

    fn hooks(&self, style: Style) -> Vec<String> {
        let line = |hook: &HookStatus| {
            let state = if hook.installed.is_some() { "installed." } else { "unknown:" };
            let note = hook.note.as_ref().map(|note| format!(" {}", style.inline(note)));
            let work = match hook.depth {
                Some(Depth::Checks) => " It runs only the checks by code.".into(),
                Some(depth) => format!(" At {depth} depth, it asks:"),
                None => String::new(),
            };
            let panel: String = hook.reviewers.iter().map(|it| format!("\n  - {}", it.show(style))).collect();
            format!("{}: {state}{}{work}{panel}", style.strong(hook.title), note.unwrap_or_default())
        };
        let mut lines: Vec<String> = self.hooks.iter().filter(|hook| hook.installed != Some(false)).map(line).collect();
        if lines.is_empty() {
            lines.push("Not installed for this user. `council setup CLIENT` adds it.".into());
        }
        lines
    }

    fn settings(&self, style: Style) -> Vec<String> {
        let cache = if self.cache { "replies are reused for a day" } else { "no cache" };
        let config_file = self.config_file.as_ref().map_or("none".into(), |path| style.source(path));
        let mut lines = vec![
            format!("Depth {}, deadline {} s, {cache}.", self.depth, self.deadline_seconds),
            format!("Configuration file: {config_file}"),
            format!("Reviews go to {}", style.source(&self.reviews_dir)),
            format!("Debates go to {}", style.source(&self.debates_dir)),
        ];
        lines.extend(self.budget.iter().map(BudgetUse::to_string));
        lines
    }
}

impl ReviewerHealth {
    fn show(&self, style: Style) -> String {
        let model = if self.model.is_empty() { String::new() } else { format!("{}, ", self.model) };
        let who = style.inline(&format!("({model}family {})", self.family));
        let sent = self.destination.as_ref().map(|place| format!(" Drafts go to {}.", style.inline(place)));
        let state = health(Some(self.online), self.error.as_deref(), style);
        format!("{} {who}: {state}{}", style.strong(&self.name), sent.unwrap_or_default())
    }
}

fn health(online: Option<bool>, error: Option<&str>, style: Style) -> String {
    let state = match online {
        Some(true) => style.coloured("online", Verdict::Verified),
        Some(false) => style.coloured("offline", Verdict::Disputed),
        None => "not asked".into(),
    };
    match error {
        Some(error) => format!("{state}: {}.", style.inline(error.trim_end_matches('.'))),
        None => format!("{state}."),
    }
}

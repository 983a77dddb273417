//! What an assistant did, in order, whichever program recorded it.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::clients::Client;
use crate::draft::KnownSecrets;
use crate::text::is_among;

/// Some clients record a hook's feedback as the user's words, so ours begins with this.
pub const FEEDBACK_MARK: &str = "[Council]";

#[derive(Debug, Clone, Default)]
pub struct Transcript {
    /// The program that wrote it. It is `None` if the file could not be read.
    pub client: Option<Client>,
    /// Oldest first, with sub-agents' steps among the assistant's own.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default)]
pub struct Step {
    pub action: Action,
    pub status: Status,
    /// What the tool returned, what the user typed, or what the assistant answered.
    pub output: String,
    /// Some of the output was not recorded.
    pub is_output_cut: bool,
    /// The working folder, if it was recorded.
    pub folder: Option<PathBuf>,
    pub started: Option<DateTime<Utc>>,
    pub by_sub_agent: bool,
    /// The model that wrote an answer, if that was recorded.
    pub model: String,
    /// An answer's id, if it has one that a resumed or forked conversation keeps.
    pub id: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Action {
    /// The user's words, which start a turn.
    #[default]
    Prompt,
    /// The words with which the assistant stopped. A turn has several if a hook or a background task made it go on.
    Answer,
    /// What a sub-agent or a background task reported. It arrives in the user's name, and is a tool's output.
    Report,
    /// A shell command. One that was sent to the background has the id of its task.
    Command {
        line: String,
        task: Option<String>,
    },
    /// The patch has a `+`, `-` or space before each line.
    Edit {
        path: PathBuf,
        patch: String,
        kind: ChangeKind,
    },
    Read {
        path: PathBuf,
    },
    /// Any other tool. `may_act` is true if it could have run or changed something.
    Tool {
        name: String,
        arguments: Value,
        may_act: bool,
    },
    /// Steps may be missing here.
    Gap(Gap),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Succeeded,
    /// With the exit status, where there is one.
    Failed(Option<i32>),
    /// The user or a rule refused it.
    Refused,
    /// Still running, interrupted, or with no result on record.
    Unfinished,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Gap {
    #[error("the transcript cannot be read")]
    Unreadable,
    #[error("a row of the transcript is damaged")]
    Damaged,
    #[error("the start of the conversation is not in the transcript")]
    NoStart,
    #[error("the end of the transcript has not been written yet")]
    NoEnd,
    #[error("a sub-agent's transcript is missing")]
    NoSubAgent,
    #[error("Cursor's transcript does not record what its tools returned")]
    NoResults,
}

impl Status {
    pub(super) fn of_exit_code(code: i64) -> Self {
        if code == 0 { Self::Succeeded } else { Self::Failed(code.try_into().ok()) }
    }
}

impl From<Gap> for Step {
    fn from(gap: Gap) -> Self {
        Self::new(Action::Gap(gap))
    }
}

impl Step {
    pub fn new(action: Action) -> Self {
        Self { action, ..Self::default() }
    }

    /// The step as a part of the conversation that started a sub-agent. Its task and its answer begin and end no turn.
    pub(super) fn of_sub_agent(self) -> Option<Self> {
        (!matches!(self.action, Action::Prompt | Action::Answer)).then_some(Self { by_sub_agent: true, ..self })
    }

    pub fn gap(&self) -> Option<Gap> {
        match self.action {
            Action::Gap(gap) => Some(gap),
            _ => None,
        }
    }

    /// The file and patch of an edit, whether or not it worked.
    pub fn edit(&self) -> Option<(&Path, &str)> {
        match &self.action {
            Action::Edit { path, patch, .. } => Some((path, patch)),
            _ => None,
        }
    }

    /// The file and patch of an edit that worked.
    pub fn applied_edit(&self) -> Option<(&Path, &str)> {
        self.edit().filter(|_| self.succeeded())
    }

    pub fn is_command_or_edit(&self) -> bool {
        matches!(self.action, Action::Command { .. } | Action::Edit { .. })
    }

    /// Whether it is a call of one of these tools, whose names are separated by spaces.
    pub fn calls(&self, tools: &str) -> bool {
        matches!(&self.action, Action::Tool { name, .. } if is_among(name, tools))
    }

    pub fn succeeded(&self) -> bool {
        self.status == Status::Succeeded
    }
}

impl Transcript {
    pub(super) fn of(client: Client, steps: Vec<Step>) -> Self {
        Self { client: Some(client), steps }
    }

    pub fn unreadable() -> Self {
        Self { client: None, steps: vec![Step::from(Gap::Unreadable)] }
    }

    /// The index of the prompt that began the last turn.
    pub fn turn_start(&self) -> usize {
        self.steps.iter().rposition(|step| step.action == Action::Prompt).unwrap_or(0)
    }

    /// Masks the known secrets in all that the steps say, so that no check can quote one.
    pub fn mask(&mut self, secrets: &KnownSecrets) {
        for step in &mut self.steps {
            secrets.mask_in_place(&mut step.output);
            match &mut step.action {
                Action::Command { line: text, .. } | Action::Edit { patch: text, .. } => secrets.mask_in_place(text),
                Action::Tool { arguments, .. } => {
                    if let Some(Value::String(plan)) = arguments.get_mut("plan") {
                        secrets.mask_in_place(plan);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn last_turn(&self) -> &[Step] {
        &self.steps[self.turn_start()..]
    }

    /// The assistant's last words, if nothing has happened since.
    pub fn final_answer(&self) -> Option<&str> {
        let last = self.steps.iter().rfind(|step| step.gap().is_none() && !step.by_sub_agent)?;
        (last.action == Action::Answer).then_some(&last.output)
    }

    /// Leaves out what follows the assistant's last answer, and gives that answer.
    pub fn end_at_last_answer(&mut self) -> Option<&str> {
        let last = self.steps.iter().rposition(|step| step.action == Action::Answer)?;
        self.steps.truncate(last + 1);
        Some(&self.steps[last].output)
    }

    /// The last thing that the user typed.
    pub fn question(&self) -> &str {
        let prompt = self.last_turn().first().filter(|step| step.action == Action::Prompt);
        prompt.map_or("", |step| &step.output)
    }
}

//! Lets the reviewers work while the user goes on. Claude Code runs two hooks for one answer: the checks by code hold up
//! the turn, and the reviewers run in the background and may wake the assistant afterwards.

use std::path::PathBuf;
use std::time::Duration;

use super::event::Event;
use super::notice::Notice;
use crate::config::{Config, Depth};
use crate::pipeline::{Council, Reviewed, Save, Submission};
use crate::reviewers::{RequestOptions, write_private};
use crate::transcript::{self, ExpectedAnswer};
use crate::{blocking, clients, text};

/// Nobody waits for the review, so it may take nearly all of the time that the client gives the hook.
const DEADLINE: Duration = Duration::from_secs(280);

/// Which of the hook's work one process does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum HookPart {
    /// The checks by code, while another hook asks the reviewers
    Checks,
    /// The reviewers. It exits with status 2 to wake the assistant
    Reviewers,
}

impl HookPart {
    /// Adapts the settings to this part. With `hook.background` off, the first part does all of the work.
    pub fn configure(self, config: &mut Config) {
        match (self, config.hook.background) {
            (Self::Checks, true) => config.hook.depth.drop_reviewers(),
            (Self::Checks, false) => {}
            (Self::Reviewers, true) if config.hook.depth.asks_reviewers() => {
                config.deadline.get_or_insert(DEADLINE);
            }
            (Self::Reviewers, _) => config.hook.depth.0 = None,
        }
    }
}

/// Has the reviewers judge the answer, and saves the review. The notice has feedback only if the assistant is to be woken.
pub(super) async fn review(event: Event, council: &Council, submission: Submission, options: RequestOptions) -> Notice {
    if submission.depth == Some(Depth::Checks) {
        return Notice::default();
    }
    let notice_of = |reviewed: &Reviewed| Notice::of(reviewed, event.client(), true, false);
    // The other hook runs these same checks, and the assistant goes back only once for one answer.
    let checks = Submission { save: Save::Never, ..submission.clone().depth(Depth::Checks) };
    let checked = council.review_with(checks, options.clone()).await;
    let was_sent_back = checked.is_ok_and(|checked| notice_of(&checked).feedback().is_some());

    // The other hook tells the user about an answer that is refused.
    let Ok(reviewed) = council.review_with(submission, options).await else { return Notice::default() };
    let (notice, config) = (notice_of(&reviewed), council.config().clone());
    blocking::run(move || {
        let wakes = notice.feedback().is_some() && !was_sent_back && !has_user_moved_on(&event, &config);
        let note = if wakes { notice.user_line().map(String::from) } else { note_without_waking(&reviewed, &notice) };
        if let Some(note) = note {
            leave_note(&config, &note);
        }
        if wakes { notice } else { Notice::default() }
    })
    .await
}

/// After `/clear` or `/resume`, Claude Code would wake the assistant in the wrong conversation.
fn has_user_moved_on(event: &Event, config: &Config) -> bool {
    let sessions = clients::current_claude_session(&config.env).zip(event.session_id.clone());
    let ending = ExpectedAnswer { prompt_id: event.turn_id(), answer: event.answer(), wait: false };
    sessions.is_some_and(|(current, ours)| current != ours)
        || event.transcript_path.as_deref().is_some_and(|path| transcript::continues_after(path, &ending))
}

/// Without this, a review that failed or that came too late would look like a clean one.
fn note_without_waking(reviewed: &Reviewed, notice: &Notice) -> Option<String> {
    let Reviewed { record, path } = reviewed;
    let what = if !record.reviewers.iter().any(|reviewer| reviewer.status.answered()) {
        let errors = record.reviewers.iter().filter_map(|it| Some(format!("{}: {}", it.name, it.error.as_ref()?)));
        let why = errors.chain(record.warnings.iter().map(|warning| warning.message.clone())).next();
        format!("no reviewer read an earlier answer ({}).", text::cut(&why.unwrap_or_default(), 400))
    } else {
        notice.feedback()?;
        format!("the reviewers have finished with an earlier answer. {}", record.headline())
    };
    let file = path.iter().map(|path| format!(" Full review: {}", path.display()));
    Some(text::one_line(&format!("Council: {what}{}", file.collect::<String>())))
}

/// Claude Code shows nothing that a background hook prints, so a note waits here for the project's next answer.
fn note_path(config: &Config) -> Option<PathBuf> {
    let name = text::digest([config.project_dir.to_string_lossy().as_ref()]);
    Some(config.cache_dir.as_ref()?.join("notes").join(name))
}

fn leave_note(config: &Config, note: &str) {
    if let Some(Err(error)) = note_path(config).map(|path| write_private(&path, note.as_bytes())) {
        tracing::debug!("cannot leave a note for the next hook: {error}");
    }
}

/// The line that the last background review left for the user. It is returned only once.
pub fn take_note(config: &Config) -> Option<String> {
    let path = note_path(config).filter(|path| path.is_file())?;
    let note = std::fs::read_to_string(&path).ok()?;
    std::fs::remove_file(path).ok()?;
    Some(note)
}

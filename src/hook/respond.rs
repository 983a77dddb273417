//! Decides how closely to look at an answer, and has that done.

use std::sync::Arc;

use super::background::{self, HookPart};
use super::event::Event;
use super::notice::Notice;
use super::{hint, substance, turn};
use crate::blocking;
use crate::config::Depth;
use crate::draft::Draft;
use crate::pipeline::{Council, Save, Submission};
use crate::reviewers::{Download, RequestOptions};
use crate::text;
use crate::transcript::{self, Action, ExpectedAnswer, Gap, Transcript};

/// What to tell the client about an event that has an answer.
pub async fn respond(event: Event, council: &Council, part: Option<HookPart>) -> Notice {
    let Some(configured) = council.config().hook.depth.0 else { return Notice::default() };
    let draft = match Draft::new(event.answer()) {
        Ok(draft) => draft,
        Err(refused) => return Notice::unchecked(&refused.to_string()),
    };
    let is_substantial = substance::is_substantial(&draft);
    let reports_work = !draft.work_reports().sentences.is_empty();
    let (event, transcript) = blocking::run(move || {
        let transcript = read_transcript(&event, reports_work);
        (event, transcript)
    })
    .await;
    // However short its answer is, a turn that changed files is worth a review, and one that ran something is checked.
    let is_worth_review = is_substantial || transcript.last_turn().iter().any(|step| step.applied_edit().is_some());
    let names_code = !draft.references().paths.is_empty() || !draft.references().names.is_empty();
    let ran_command = transcript.last_turn().iter().any(|step| matches!(step.action, Action::Command { .. }));
    if !is_worth_review && !names_code && !ran_command {
        return Notice::default();
    }
    if turn::is_council_command(&transcript) || turn::is_interim(&event, &transcript) {
        return Notice::default();
    }
    let is_unreadable = transcript.steps.iter().any(|step| step.gap() == Some(Gap::Unreadable));
    let unread = event.transcript_path.as_ref().filter(|_| is_unreadable && reports_work);
    let unread = unread.map(|path| {
        let path = text::one_line(&path.to_string_lossy());
        format!("Council could not read the transcript {path}, so it did not check the work.")
    });
    let options = RequestOptions { download: Download::Never, ..RequestOptions::default() };
    let wants_reviewers =
        configured != Depth::Checks && event.is_first_stop() && is_worth_review && !turn::was_reviewed(&transcript);
    let lacks_reviewers = wants_reviewers && !council.has_reviewer(&options).await;
    let depth = if wants_reviewers && !lacks_reviewers { configured } else { Depth::Checks };
    let submission = Submission {
        draft: Some(Arc::new(draft)),
        working_dir: event.cwd.clone(),
        transcript: Some(Arc::new(transcript)),
        save: if depth == Depth::Checks { Save::IfFaultFound } else { Save::Always },
        ..Submission::new(event.answer()).depth(depth)
    };
    if part == Some(HookPart::Reviewers) {
        return background::review(event, council, submission, options).await;
    }
    match council.review_with(submission, options).await {
        Ok(reviewed) => Notice::of(&reviewed, event.client(), event.is_first_stop(), lacks_reviewers && is_substantial)
            .with_note(unread)
            .with_note(hint::take(&reviewed.record, council.config())),
        Err(refused) => Notice::unchecked(&refused.to_string()),
    }
}

fn read_transcript(event: &Event, wait: bool) -> Transcript {
    let ending = ExpectedAnswer { prompt_id: event.turn_id(), answer: event.answer(), wait };
    event.transcript_path.as_deref().map_or_else(Transcript::unreadable, |path| transcript::read_until(path, &ending))
}

//! What the user asked for, with the plan and the earlier messages without which a short request makes no sense.

use super::passage::{OWN_WORDS, passage};
use crate::claims::Passage;
use crate::work::Work;

const SOURCE: &str = "request";

pub fn passages(work: &Work) -> Vec<Passage> {
    let request = work.request();
    // If this turn's prompt has not been written yet, the earlier messages could be taken for it.
    if request.words.trim().is_empty() {
        return Vec::new();
    }
    let parts = [
        (SOURCE, "what the user asked for earlier", request.earlier_words),
        (OWN_WORDS, "the assistant's previous answer, to which the user replies", request.previous_answer),
        (SOURCE, "what the user asked for in this turn", Some(request.words)),
        (OWN_WORDS, "the assistant's plan, which the user approved", request.plan),
    ];
    // The user's answer to the assistant's question is part of the request.
    let choices = work.turn().iter().filter(|step| step.succeeded() && step.calls("AskUserQuestion"));
    let choices = choices.map(|step| (SOURCE, "what the user chose when asked", Some(step.output.as_str())));
    let present = parts.into_iter().chain(choices).filter_map(|(source, heading, text)| Some((source, heading, text?)));
    present
        .filter(|(.., text)| !text.trim().is_empty())
        .map(|(source, heading, text)| passage(source, heading, work.masked(text.trim())))
        .collect()
}

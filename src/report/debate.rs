//! A debate, in full and in brief.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Style;
use crate::debate::{Debate, MEMBERS, Member};
use crate::text::{and_list, count};

/// The winner or the tie, and the tally, as plain text.
pub fn tally(debate: &Debate) -> String {
    if let (points @ (0 | 1), true) = (debate.points().count(), debate.opinions.len() > 1) {
        let (members, points) = (count(debate.opinions.len(), "member"), count(points, "point"));
        return format!("{members} raised {points}, so there was no vote.");
    }
    let mut counts: Vec<(Member, usize)> =
        debate.vote_counts().into_iter().filter_map(|(id, votes)| Some((Member::with_id(id)?, votes))).collect();
    counts.sort_by_key(|(_, votes)| Reverse(*votes));
    let Some(&(_, most)) = counts.first() else { return "No vote was cast, so there is no winner.".into() };
    let winners: Vec<&str> = counts.iter().filter(|(_, votes)| *votes == most).map(|(member, _)| member.name).collect();
    let cast = count(debate.votes.len(), "vote");
    let mut line = match winners.as_slice() {
        _ if debate.results.is_none() => format!("No winner: the debate stopped after {cast}."),
        _ if !debate.has_quorum() => format!("No winner: most votes were lost, and {cast} cannot decide."),
        [winner] => format!("Winner: {winner}, with {most} of {cast}."),
        tied => format!("Tie: {}, with {most} of {cast} each.", and_list(tied)),
    };
    let counts = counts.iter().map(|(member, votes)| format!("{} {votes}", member.title())).join(", ");
    line.push_str(&format!(" Tally: {counts}."));
    let lost = debate.lost_votes().count();
    let missing =
        [(lost, "Votes lost"), (debate.abstentions.len() - lost, "Abstained"), (debate.absent.len(), "Absent")];
    line.extend(missing.iter().filter(|(number, _)| *number > 0).map(|(number, word)| format!(" {word}: {number}.")));
    line
}

/// A standalone debate: the topic, the conclusion, and then all of it.
pub fn whole_debate(debate: &Debate, style: Style) -> String {
    let mut blocks = vec![style.heading(1, &format!("Council debate {}", debate.debate_id))];
    blocks.extend([style.heading(2, "Topic"), style.quoted(&debate.prompt)]);
    blocks.extend([style.heading(2, "Synthesis"), synthesis(debate, style), style.inline(&tally(debate))]);
    blocks.extend(opinions_and_votes(debate, 2, style));
    blocks.join("\n\n")
}

fn synthesis(debate: &Debate, style: Style) -> String {
    match debate.results.as_ref().map(|results| (&results.synthesis, &results.synthesis_error)) {
        Some((_, Some(why))) => format!("There is no synthesis: {}", style.inline(why)),
        Some((synthesis, None)) => style.quoted(synthesis),
        None => "The debate was not finished.".into(),
    }
}

/// Every opinion and every vote, under headings of this level.
pub(super) fn opinions_and_votes(debate: &Debate, level: usize, style: Style) -> Vec<String> {
    let counts = debate.vote_counts();
    let mut blocks = vec![style.heading(level, "Opinions")];
    for member in MEMBERS {
        let title = format!("{} {}", member.emoji, member.name);
        if let Some(opinion) = debate.points().find(|it| it.member_id == member.id) {
            let votes = counts.get(&member.id).copied().unwrap_or(0);
            let won = debate.results.is_some() && debate.has_quorum() && Some(&votes) == counts.values().max();
            let trophy = if won { " 🏆" } else { "" };
            blocks.push(style.heading(level + 1, &format!("{title}: {}{trophy}", count(votes, "vote"))));
            blocks.push(style.quoted(&opinion.opinion));
            blocks.extend(opinion.model.as_ref().map(|model| format!("Written by {}.", style.inline(model))));
        } else if let Some(absent) = debate.absent.iter().find(|absent| absent.member_id == member.id) {
            blocks.push(style.heading(level + 1, &format!("{title}: absent")));
            blocks.push(style.inline(&format!("No opinion ({}).", absent.reason)));
        }
    }
    let silent: Vec<&str> =
        debate.opinions.values().filter(|it| it.raises_nothing).map(|it| &*it.member_name).collect();
    blocks.extend((!silent.is_empty()).then(|| style.inline(&format!("Nothing to add: {}.", silent.join(", ")))));
    let votes = debate.named_votes().into_iter().map(|vote| {
        format!("- {} → {}: {}", style.strong(&vote.voter_name), vote.voted_for, style.inline(&vote.reasoning))
    });
    let abstentions = debate.abstentions.iter().map(|entry| {
        let what = if entry.is_spoilt_vote() { " abstained" } else { ", vote lost" };
        format!("- {}{what}: {}", style.strong(&entry.member_name), style.inline(&entry.reason))
    });
    if debate.has_voted() {
        blocks.extend([style.heading(level, "Votes"), votes.chain(abstentions).join("\n")]);
    }
    blocks
}

//! A debate as the pages show it, inside a review or on its own.

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::pages::{self, Assets, PageError};
use crate::debate::{Debate, MEMBERS, Member, NonResponse, Opinion, Vote};
use crate::report;
use crate::text::count;

/// What Council of Mine saved in place of a reply when a call failed.
const NO_OPINION: &str = "[Error generating opinion]";
const NO_SYNTHESIS: &str = "Unable to generate synthesis.";

/// One member's part in the debate.
#[derive(Serialize)]
struct MemberView<'a> {
    id: u8,
    name: &'static str,
    title: &'static str,
    opinion: Option<&'a Opinion>,
    absence: Option<&'a NonResponse>,
    vote: Option<&'a Vote>,
    abstention: Option<&'a NonResponse>,
    is_vote_lost: bool,
    votes: usize,
    won: bool,
    /// A member who neither raised a point nor took part in the vote is only named.
    has_card: bool,
}

impl<'a> MemberView<'a> {
    fn of(debate: &'a Debate, member: Member) -> Self {
        let id = member.id;
        let find_member = |list: &'a [NonResponse]| list.iter().find(|entry| entry.member_id == id);
        let abstention = find_member(&debate.abstentions);
        let opinion = debate.opinions.get(&id).filter(|given| given.opinion != NO_OPINION);
        let vote = debate.votes.get(&id).filter(|vote| Member::with_id(vote.voted_for_id).is_some());
        let votes = debate.vote_counts().get(&id).copied().unwrap_or(0);
        let mut winners = debate.results.iter().flat_map(|results| &results.winners);
        let has_point = opinion.is_some_and(|given| !given.raises_nothing);
        Self {
            id,
            name: member.name,
            title: member.title(),
            opinion,
            absence: find_member(&debate.absent),
            vote,
            abstention,
            is_vote_lost: debate.lost_votes().any(|entry| entry.member_id == id),
            votes,
            won: debate.has_quorum() && winners.any(|winner| winner.member_id == id),
            has_card: has_point || votes > 0 || vote.is_some() || abstention.is_some(),
        }
    }

    fn absence_in_words(&self) -> String {
        // Council of Mine put a failed call on the ballot like any opinion.
        let votes = if self.votes > 0 { ", so the votes for it mean nothing" } else { "" };
        with_reason(&format!("{} gave no opinion{votes}", self.name), self.absence.map(|it| &it.reason))
    }
}

/// `losses` say in a few words what the debate lacks, and `failures` say it in sentences. `state` says how it ended.
pub fn debate_view(debate: &Debate) -> Value {
    let members = MEMBERS.map(|member| MemberView::of(debate, member));
    let synthesis = debate.results.as_ref().map(|results| results.synthesis.as_str());
    let synthesis = synthesis.filter(|synthesis| !["", NO_SYNTHESIS].contains(synthesis));
    let absent = members.iter().filter(|member| member.opinion.is_none());
    let mut failures: Vec<String> = absent.map(MemberView::absence_in_words).collect();
    let missing_votes = missing_votes(debate, &members);
    let lost = [(failures.len(), "opinion"), (debate.lost_votes().count() + missing_votes, "vote")];
    let lost = lost.into_iter().filter(|(number, _)| *number > 0);
    let mut losses: Vec<String> = lost.map(|(number, noun)| format!("{} lost", count(number, noun))).collect();
    let reasons = debate.lost_votes().map(|lost| &lost.reason).sorted().dedup_with_count();
    failures.extend(reasons.map(|(number, reason)| format!("Lost {}: {reason}", count(number, "vote"))));
    if missing_votes > 0 {
        failures.push(format!("Lost {}, and the file does not say why.", count(missing_votes, "vote")));
    }
    match &debate.results {
        None => failures.push("The debate was not finished, so it has no winner and no synthesis.".into()),
        Some(_) if synthesis.is_some() => {}
        Some(results) => {
            losses.push("No synthesis".into());
            failures.push(with_reason("There is no synthesis", results.synthesis_error.as_ref()));
        }
    }
    let state = match members.iter().filter(|member| member.won).count() {
        _ if debate.results.is_none() => "Unfinished",
        0 => "No winner",
        1 if losses.is_empty() => "Decided",
        1 => "Decided, but incomplete",
        _ if losses.is_empty() => "Tied",
        _ => "Tied, but incomplete",
    };
    context! { state, losses, failures, synthesis, members => Serde(members), tally => report::tally(debate) }
}

/// How many members had a vote of which the file has no trace. Council of Mine kept none of a vote that failed.
fn missing_votes(debate: &Debate, members: &[MemberView]) -> usize {
    if debate.results.is_none() || debate.points().count() < 2 {
        return 0;
    }
    let voters = members.iter().filter(|member| debate.opinions.get(&member.id).is_some_and(|it| !it.raises_nothing));
    voters.filter(|member| member.vote.is_none() && member.abstention.is_none()).count()
}

fn with_reason(what: &str, why: Option<&String>) -> String {
    why.map_or(format!("{what}."), |why| format!("{what}: {why}"))
}

/// The page of a debate that is not part of a review.
pub fn debate_page(file: &Debate, assets: Assets) -> Result<String, PageError> {
    pages::render("debate.html", assets, context! { file => Serde(file), debate => debate_view(file) })
}

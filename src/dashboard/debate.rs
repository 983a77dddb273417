//! A debate as the pages show it, inside a review or on its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::pages::{self, PageError};
use crate::debate::{Debate, MEMBERS, Member, NonResponse};
use crate::report;
use crate::text::count;

/// What Council of Mine saved in place of a reply when a call failed.
const NO_OPINION: &str = "[Error generating opinion]";
const NO_SYNTHESIS: &str = "Unable to generate synthesis.";

#[derive(Serialize)]
pub struct DebateView<'a> {
    members: [MemberView<'a>; 9],
    /// How it ended, in a word or two.
    state: &'static str,
    tally: String,
    /// What a finished debate lacks, each in a few words.
    losses: Vec<String>,
    /// The numbers of those who received a vote, the most votes first.
    ranking: Vec<u8>,
    synthesis: Option<&'a str>,
    failures: Vec<String>,
}

/// One member's part in the debate.
#[derive(Serialize)]
struct MemberView<'a> {
    id: u8,
    name: &'static str,
    title: &'static str,
    opinion: Option<&'a str>,
    model: Option<&'a str>,
    /// Why there is no opinion.
    absence: Option<&'a str>,
    votes: usize,
    won: bool,
    voted_for: Option<u8>,
    reasoning: Option<&'a str>,
    /// Why there is no vote.
    abstention: Option<&'a str>,
    is_vote_lost: bool,
    raises_nothing: bool,
    /// A member who neither raised a point nor took part in the vote is only named.
    has_card: bool,
}

impl<'a> MemberView<'a> {
    fn of(debate: &'a Debate, member: Member) -> Self {
        let id = member.id;
        let find_member = |list: &'a [NonResponse]| list.iter().find(|entry| entry.member_id == id);
        let (absent, abstained) = (find_member(&debate.absent), find_member(&debate.abstentions));
        let given = debate.opinions.get(&id);
        let vote = debate.votes.get(&id).filter(|vote| Member::with_id(vote.voted_for_id).is_some());
        let mut winners = debate.results.iter().flat_map(|results| &results.winners);
        let opinion = given.map(|given| given.opinion.as_str()).filter(|opinion| *opinion != NO_OPINION);
        let raises_nothing = given.is_some_and(|given| given.raises_nothing);
        let votes = debate.vote_counts().get(&id).copied().unwrap_or(0);
        Self {
            id,
            name: member.name,
            title: member.title(),
            opinion,
            model: given.and_then(|given| {
                given.model.as_deref().filter(|model| !model.is_empty()).or(given.reviewer.as_deref())
            }),
            absence: absent.map(|entry| entry.reason.as_str()),
            votes,
            won: debate.has_quorum() && winners.any(|winner| winner.member_id == id),
            voted_for: vote.map(|vote| vote.voted_for_id),
            reasoning: vote.map(|vote| vote.reasoning.as_str()),
            abstention: abstained.map(|entry| entry.reason.as_str()),
            is_vote_lost: debate.lost_votes().any(|entry| entry.member_id == id),
            raises_nothing,
            has_card: (opinion.is_some() && !raises_nothing) || votes > 0 || vote.is_some() || abstained.is_some(),
        }
    }
}

impl<'a> DebateView<'a> {
    pub fn of(debate: &'a Debate) -> Self {
        let members = MEMBERS.map(|member| MemberView::of(debate, member));
        let mut chosen: Vec<&MemberView> = members.iter().filter(|member| member.votes > 0).collect();
        chosen.sort_by_key(|member| Reverse(member.votes));
        let synthesis = debate.results.as_ref().map(|results| results.synthesis.as_str());
        let synthesis = synthesis.filter(|synthesis| !["", NO_SYNTHESIS].contains(synthesis));

        let with_reason =
            |what: String, why: Option<&str>| why.map_or(format!("{what}."), |why| format!("{what}: {why}"));
        let absent = members.iter().filter(|member| member.opinion.is_none());
        let absence = |member: &MemberView| {
            // Council of Mine put a failed call on the ballot like any opinion.
            let votes = if member.votes > 0 { ", so the votes for it mean nothing" } else { "" };
            with_reason(format!("{} gave no opinion{votes}", member.name), member.absence)
        };
        let missing_votes = missing_votes(debate, &members);
        let mut losses = Vec::new();
        for (number, noun) in
            [(absent.clone().count(), "opinion"), (debate.lost_votes().count() + missing_votes, "vote")]
        {
            losses.extend((number > 0).then(|| format!("{} lost", count(number, noun))));
        }
        losses.extend((debate.results.is_some() && synthesis.is_none()).then(|| "No synthesis".to_owned()));
        let mut failures: Vec<String> = absent.map(absence).chain(lost_votes(debate)).collect();
        failures.extend(
            (missing_votes > 0)
                .then(|| format!("Lost {}, and the file does not say why.", count(missing_votes, "vote"))),
        );
        failures.extend(match &debate.results {
            None => Some("The debate was not finished, so it has no winner and no synthesis.".into()),
            Some(_) if synthesis.is_some() => None,
            Some(results) => Some(with_reason("There is no synthesis".into(), results.synthesis_error.as_deref())),
        });
        let state = match members.iter().filter(|member| member.won).count() {
            _ if debate.results.is_none() => "Unfinished",
            0 => "No winner",
            1 if losses.is_empty() => "Decided",
            1 => "Decided, but incomplete",
            _ if losses.is_empty() => "Tied",
            _ => "Tied, but incomplete",
        };
        Self {
            state,
            losses,
            ranking: chosen.iter().map(|member| member.id).collect(),
            members,
            tally: report::tally(debate),
            synthesis,
            failures,
        }
    }
}

/// How many members had a vote of which the file has no trace. Council of Mine kept none of a vote that failed.
fn missing_votes(debate: &Debate, members: &[MemberView]) -> usize {
    if debate.results.is_none() || debate.points().count() < 2 {
        return 0;
    }
    let voters = members.iter().filter(|member| debate.opinions.contains_key(&member.id) && !member.raises_nothing);
    voters.filter(|member| member.voted_for.is_none() && member.abstention.is_none()).count()
}

/// One sentence for each reason.
fn lost_votes(debate: &Debate) -> impl Iterator<Item = String> {
    let mut by_reason: BTreeMap<&str, usize> = BTreeMap::new();
    for lost in debate.lost_votes() {
        *by_reason.entry(&lost.reason).or_default() += 1;
    }
    by_reason.into_iter().map(|(reason, number)| format!("Lost {}: {reason}", count(number, "vote")))
}

/// A debate outside a review, as a page of the dashboard.
pub fn page(debate: &Debate) -> Result<String, PageError> {
    render(debate, Value::UNDEFINED)
}

/// The same as a page that needs no other file.
pub fn standalone(debate: &Debate) -> Result<String, PageError> {
    render(debate, pages::inline_assets())
}

fn render(file: &Debate, standalone: Value) -> Result<String, PageError> {
    pages::render("debate.html", context! { standalone, file => Serde(file), debate => Serde(DebateView::of(file)) })
}

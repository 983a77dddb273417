//! How a debate is filled in, step by step, and counted.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;
use itertools::Itertools;

use super::{Debate, Member, NamedVote, NonResponse, Opinion, Results};
use crate::format::FORMAT;

impl Debate {
    pub(crate) fn new(topic: String, began: NaiveDateTime) -> Self {
        Self {
            format: Some(FORMAT),
            debate_id: began.format("%Y%m%d_%H%M%S").to_string(),
            prompt: topic,
            timestamp: began.format("%Y-%m-%dT%H:%M:%S%.6f").to_string(),
            ..Self::default()
        }
    }

    /// An empty `opinion` says that the member has nothing to raise.
    pub(crate) fn add_opinion(&mut self, member: Member, opinion: &str, reviewer: &str, model: &str) {
        let opinion = Opinion {
            member_id: member.id,
            member_name: member.name.into(),
            opinion: if opinion.is_empty() { "Nothing to add." } else { opinion }.into(),
            raises_nothing: opinion.is_empty(),
            reviewer: Some(reviewer.into()),
            model: Some(model.into()),
            votes_received: None,
        };
        self.opinions.insert(member.id, opinion);
    }

    /// The opinions that can be voted for.
    pub(crate) fn points(&self) -> impl Iterator<Item = &Opinion> {
        self.opinions.values().filter(|opinion| !opinion.raises_nothing)
    }

    /// Whether the vote has run, even if everyone abstained.
    pub(crate) fn has_voted(&self) -> bool {
        !self.votes.is_empty() || !self.abstentions.is_empty()
    }

    /// The votes whose call failed or whose reply could not be read.
    pub(crate) fn lost_votes(&self) -> impl Iterator<Item = &NonResponse> {
        self.abstentions.iter().filter(|abstention| !abstention.is_self_vote())
    }

    /// A lead means nothing where more votes were lost than cast.
    pub(crate) fn has_quorum(&self) -> bool {
        self.votes.len() >= self.lost_votes().count()
    }

    pub(crate) fn vote_counts(&self) -> BTreeMap<u8, usize> {
        self.votes.values().counts_by(|vote| vote.voted_for_id).into_iter().collect()
    }

    pub(crate) fn named_votes(&self) -> Vec<NamedVote> {
        let name = |id: u8| Member::with_id(id).map_or_else(|| format!("Member {id}"), |member| member.name.into());
        (self.votes.values())
            .map(|vote| NamedVote {
                voter_name: name(vote.voter_id),
                voted_for: name(vote.voted_for_id),
                reasoning: vote.reasoning.clone(),
            })
            .collect()
    }

    /// The same debate, with no opinion or reasoning longer than `chars`.
    pub(crate) fn abridged(&self, chars: usize) -> Self {
        let mut short = self.clone();
        let opinions = short.opinions.values_mut().map(|opinion| &mut opinion.opinion);
        for words in opinions.chain(short.votes.values_mut().map(|vote| &mut vote.reasoning)) {
            *words = crate::text::cut(words, chars).into_owned();
        }
        short
    }

    /// Counts the votes. Everyone tied for the most wins, and with no votes nobody does.
    pub(crate) fn conclude(&mut self, synthesis: Result<String, String>) {
        let vote_counts = self.vote_counts();
        let most = vote_counts.values().max().copied();
        let winners = (self.opinions.values())
            .filter(|opinion| most.is_some() && vote_counts.get(&opinion.member_id).copied() == most)
            .map(|opinion| Opinion { votes_received: most, ..opinion.clone() })
            .collect();
        self.results = Some(Results {
            debate_id: self.debate_id.clone(),
            prompt: self.prompt.clone(),
            all_opinions: self.opinions.values().cloned().collect(),
            all_votes: self.named_votes(),
            total_votes_cast: self.votes.len(),
            synthesis_error: synthesis.clone().err(),
            synthesis: synthesis.unwrap_or_default(),
            vote_counts,
            winners,
        });
    }
}

impl NonResponse {
    pub(crate) fn new(member: Member, reason: impl Into<String>) -> Self {
        Self { member_id: member.id, member_name: member.name.into(), reason: reason.into() }
    }

    /// The member replied with a choice that does not count.
    pub(crate) fn is_spoilt_vote(&self) -> bool {
        self.is_self_vote() || self.reason.ends_with(super::replies::NOT_ON_BALLOT)
    }

    /// The member replied, but voted for their own opinion.
    pub(crate) fn is_self_vote(&self) -> bool {
        self.reason == super::replies::OWN_OPINION
    }
}

//! A debate as it is saved. The shape is Council of Mine's, with a few fields added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The nine members' opinions, votes and synthesis. Members are numbered from 1 to 9.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Debate {
    /// The version of this format; `None` in a file of Council of Mine's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    /// `YYYYMMDD_HHMMSS` in local time, with a suffix where it would collide.
    pub debate_id: String,
    /// The topic.
    pub prompt: String,
    /// When it began, in local time without a zone.
    pub timestamp: String,
    /// By member. An absent member has none.
    pub opinions: BTreeMap<u8, Opinion>,
    /// By voter. A member who abstained has none.
    pub votes: BTreeMap<u8, Vote>,
    /// `None` until the votes are counted.
    pub results: Option<Results>,
    /// The members who gave no opinion.
    pub absent: Vec<NonResponse>,
    /// The members who cast no valid vote.
    pub abstentions: Vec<NonResponse>,
}

/// What one member said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Opinion {
    /// The member's number.
    pub member_id: u8,
    /// Such as `The Pragmatist`.
    pub member_name: String,
    /// The opinion.
    pub opinion: String,
    /// The member had no risk or omission to raise about a draft, so there is nothing to vote for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub raises_nothing: bool,
    /// The reviewer that answered for the member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    /// The model that answered for the member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Set for winners alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub votes_received: Option<usize>,
}

/// One member's vote for another's opinion.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Vote {
    /// Who voted.
    pub voter_id: u8,
    /// Whose opinion they chose.
    pub voted_for_id: u8,
    /// Why.
    pub reasoning: String,
}

/// A vote with names in place of numbers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NamedVote {
    /// Who voted.
    pub voter_name: String,
    /// Whose opinion they chose.
    pub voted_for: String,
    /// Why.
    pub reasoning: String,
}

/// A member who was absent or abstained.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NonResponse {
    /// The member's number.
    pub member_id: u8,
    /// The member's name.
    pub member_name: String,
    /// Why nothing was counted.
    pub reason: String,
}

/// The count of the votes, and the synthesis.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Results {
    /// The debate's id.
    pub debate_id: String,
    /// The topic.
    pub prompt: String,
    /// By member; members without a vote are left out.
    pub vote_counts: BTreeMap<u8, usize>,
    /// Every opinion, in the members' order.
    pub all_opinions: Vec<Opinion>,
    /// Every opinion tied for the most votes; none if nobody voted.
    pub winners: Vec<Opinion>,
    /// Every vote, in the members' order.
    pub all_votes: Vec<NamedVote>,
    /// Empty where it failed.
    pub synthesis: String,
    /// How many votes counted.
    pub total_votes_cast: usize,
    /// Why there is no synthesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synthesis_error: Option<String>,
}

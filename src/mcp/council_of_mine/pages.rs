//! The tools' results, with the headings and fields that Council of Mine's users and scripts look for.

use serde_json::{Value, json};

use crate::debate::{Debate, MEMBERS, Member, NamedVote, Opinion};
use crate::pipeline::DebateState;
use crate::report::Style;

pub fn opinions(state: &DebateState, needs_id: bool) -> String {
    let debate = &state.debate;
    let mut blocks = header("🏛️  COUNCIL OF MINE DEBATE", debate);
    blocks.push(heading("COUNCIL MEMBER OPINIONS"));
    blocks.extend(MEMBERS.into_iter().filter_map(|member| entry(debate, member, false)));
    blocks.push(format!("✅ {} of {} members have given their opinion.", debate.opinions.len(), MEMBERS.len()));
    let with_id = if needs_id { " with this debate_id" } else { "" };
    blocks.push(format!("Next step: call conduct_voting{with_id}, and then get_results."));
    finish(blocks, state)
}

pub fn results(state: &DebateState) -> String {
    let debate = &state.debate;
    let results = debate.results.clone().unwrap_or_default();
    let mut blocks = header("🏛️  COUNCIL DECISION RESULTS", debate);
    blocks.push(heading("💭 ALL COUNCIL MEMBER OPINIONS"));
    blocks.extend(MEMBERS.into_iter().filter_map(|member| entry(debate, member, true)));
    blocks.push(heading("🏆 WINNING OPINION(S)"));
    let winner = |opinion: &Opinion| entry(debate, Member::with_id(opinion.member_id)?, true);
    blocks.extend(results.winners.iter().filter_map(winner));
    blocks.extend(results.winners.is_empty().then(|| "No vote was cast, so there is no winner.".into()));
    blocks.push(heading("🎯 COUNCIL SYNTHESIS"));
    let synthesis = results.synthesis_error.map_or(results.synthesis, |why| format!("There is no synthesis: {why}"));
    blocks.push(inline(&synthesis));
    blocks.push(heading("🗳️  ALL VOTES & REASONING"));
    for vote in debate.named_votes() {
        blocks.push(format!("{} → {}\nReasoning: {}", vote.voter_name, vote.voted_for, inline(&vote.reasoning)));
    }
    for entry in &debate.abstentions {
        blocks.push(inline(&format!("{} abstained: {}", entry.member_name, entry.reason)));
    }
    blocks.push(heading("📊 STATISTICS"));
    let (votes, winners) = (results.total_votes_cast, results.winners.len());
    blocks.push(format!("Total votes cast: {votes}\nNumber of winners: {winners}"));
    finish(blocks, state)
}

pub fn votes(debate: &Debate) -> Value {
    let fields =
        |vote: NamedVote| json!({"voter": vote.voter_name, "voted_for": vote.voted_for, "reasoning": vote.reasoning});
    let mut result = json!({
        "status": "voting_complete",
        "total_votes": debate.votes.len(),
        "individual_votes": debate.named_votes().into_iter().map(fields).collect::<Value>(),
        "next_step": "Call get_results for the winners and the synthesis.",
    });
    if !debate.abstentions.is_empty() {
        result["abstentions"] = json!(debate.abstentions);
    }
    result
}

pub fn status(debate: &Debate) -> Value {
    json!({
        "status": "active",
        "debate_id": debate.debate_id,
        "prompt": debate.prompt,
        "opinions_count": debate.opinions.len(),
        "votes_count": debate.votes.len(),
        "has_results": debate.results.is_some(),
    })
}

fn header(title: &str, debate: &Debate) -> Vec<String> {
    let (id, topic) = (inline(&debate.debate_id), inline(&debate.prompt));
    vec![heading(title), format!("Debate ID: {id}"), format!("TOPIC: {topic}")]
}

fn finish(mut blocks: Vec<String>, state: &DebateState) -> String {
    blocks.extend(state.saved.as_ref().err().map(|why| format!("The debate is not saved: {}.", inline(why))));
    blocks.join("\n\n")
}

fn heading(title: &str) -> String {
    format!("{0}\n{title}\n{0}", "=".repeat(80))
}

fn entry(debate: &Debate, member: Member, with_votes: bool) -> Option<String> {
    let mut lines = vec![format!("{} {}", member.emoji, member.name.to_uppercase())];
    let said = match debate.opinions.get(&member.id) {
        Some(opinion) => {
            let votes = debate.vote_counts().get(&member.id).copied().unwrap_or(0);
            lines.extend(with_votes.then(|| format!("Votes received: {votes}")));
            opinion.opinion.clone()
        }
        None => format!("Absent: {}", debate.absent.iter().find(|absent| absent.member_id == member.id)?.reason),
    };
    lines.extend(["-".repeat(80), inline(&said)]);
    Some(lines.join("\n"))
}

/// Puts the text on one line, so that it cannot forge a heading, and escapes it for a client that renders Markdown.
fn inline(text: &str) -> String {
    Style::Markdown.inline(text)
}

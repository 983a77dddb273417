//! The replies in a debate: their schemas, and how they are read.

use serde_json::{Value, json};

use super::{Ballot, Member, Vote};
use crate::reply::{Exchange, JsonNode, list_schema, object_schema, text_schema};
use crate::text;

pub(super) const OWN_OPINION: &str = "voted for their own opinion";
/// What a member of a review replies who has no risk or omission to raise.
const NOTHING: [&str; 3] = ["", "nothing", "none"];
pub(super) const NOT_ON_BALLOT: &str = "which is not on the ballot";
const OPINION_CHARS: usize = 2_000;
const REASONING_CHARS: usize = 1_000;
const SYNTHESIS_CHARS: usize = 4_000;

pub fn opinions_schema() -> Value {
    object_schema([("opinions", list_schema([("member", json!({"type": "integer"})), ("opinion", text_schema())]))])
}

pub fn votes_schema(ballot: &Ballot) -> Value {
    let letters: Vec<char> = ballot.lettered().map(|(letter, _)| letter).collect();
    let choice = json!({"type": "string", "enum": letters});
    // Anthropic's models may refuse a field named `reasoning`, as an attempt to extract their own.
    let vote = [("member", json!({"type": "integer"})), ("reason", text_schema()), ("choice", choice)];
    object_schema([("votes", list_schema(vote))])
}

pub fn synthesis_schema() -> Value {
    object_schema([("synthesis", text_schema())])
}

/// For each member asked, the opinion or why there is none.
pub fn read_opinions(exchange: Exchange<'_>, asked: &[Member]) -> Vec<Result<String, String>> {
    let entries = exchange.entries("opinions", "opinion");
    let read = |member: &Member| {
        let opinion = match &entries {
            Some(entries) => entry_of(entries, *member, asked).map(|entry| match entry {
                JsonNode::Text(_) => entry.text(),
                _ => entry.text_of(&["opinion"]),
            }),
            None => plain_prose(exchange).filter(|_| asked.len() == 1),
        };
        let opinion = opinion
            .filter(|opinion| is_more_than_fence(opinion, exchange))
            .ok_or_else(|| missing(exchange, "opinion"))?;
        Ok(text::cut(&opinion, OPINION_CHARS).into_owned())
    };
    asked.iter().map(read).collect()
}

/// The same for a draft, where an opinion may be empty. A member who is left out has not said that there is nothing.
pub fn read_opinions_of_draft(exchange: Exchange<'_>, asked: &[Member]) -> Vec<Result<String, String>> {
    let entries = exchange.entries("opinions", "opinion").unwrap_or_default();
    let raises_nothing = |member: &Member| {
        let said = entry_of(&entries, *member, asked).and_then(|entry| entry.get("opinion"));
        let is_nothing = |text: String| NOTHING.contains(&text.trim_matches(['[', ']', '.']).to_lowercase().as_str());
        said.is_some_and(|said| matches!(said, JsonNode::Text(_)) && is_nothing(said.text()))
    };
    let read = asked.iter().zip(read_opinions(exchange, asked));
    read.map(|(member, opinion)| if raises_nothing(member) { Ok(String::new()) } else { opinion }).collect()
}

/// For each member asked, the vote or why it is an abstention.
pub fn read_votes(exchange: Exchange<'_>, asked: &[Member], ballot: &Ballot) -> Vec<Result<Vote, String>> {
    let entries = exchange.entries("votes", "choice").unwrap_or_default();
    let read = |member: &Member| {
        let entry = entry_of(&entries, *member, asked).ok_or_else(|| missing(exchange, "vote"))?;
        let choice = entry.text_of(&["choice"]);
        let reasoning = text::cut(&entry.text_of(&["reasoning", "reason"]), REASONING_CHARS).into_owned();
        match ballot.author_of(&choice) {
            Some(author) if author == member.id => Err(OWN_OPINION.into()),
            Some(author) => Ok(Vote { voter_id: member.id, voted_for_id: author, reasoning }),
            None => Err(format!("chose “{}”, {NOT_ON_BALLOT}", text::cut(&text::one_line(&choice), 60))),
        }
    };
    asked.iter().map(read).collect()
}

pub fn read_synthesis(exchange: Exchange<'_>) -> Result<String, String> {
    let answer = exchange.answer("synthesis", "synthesis").map(|answer| answer.text_of(&["synthesis"]));
    let synthesis = answer.or_else(|| plain_prose(exchange)).filter(|synthesis| !synthesis.is_empty());
    Ok(text::cut(&synthesis.ok_or_else(|| missing(exchange, "synthesis"))?, SYNTHESIS_CHARS).into_owned())
}

fn entry_of<'a>(entries: &'a [JsonNode], member: Member, asked: &[Member]) -> Option<&'a JsonNode> {
    entries.iter().find(|entry| match entry.text_of(&["member", "member_id"]) {
        named if named.is_empty() => asked.len() == 1,
        named => member.is_named_by(&named),
    })
}

/// Small models echo the fence that closes the material.
fn is_more_than_fence(words: &str, exchange: Exchange<'_>) -> bool {
    let is_fence = |line: &str| line.starts_with("END ") && exchange.user.contains(line);
    words.lines().map(str::trim).any(|line| !line.is_empty() && !is_fence(line))
}

/// Broken JSON is not prose.
fn plain_prose(exchange: Exchange<'_>) -> Option<String> {
    let prose = text::clean(&exchange.prose());
    let is_json = prose.starts_with(['{', '['])
        || prose.starts_with("```")
        || (prose.contains("{\"") && prose.ends_with(['}', '`']));
    let is_prose = !is_json && prose.contains(char::is_alphabetic);
    is_prose.then(|| if exchange.cut { format!("{prose}…") } else { prose })
}

fn missing(exchange: Exchange<'_>, what: &str) -> String {
    if exchange.cut {
        format!("the reply was cut off before the {what}")
    } else {
        format!("the reply had no readable {what}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::debate::MEMBERS;

    fn opinions(reply: &str, asked: &[Member]) -> Vec<Option<String>> {
        let exchange = Exchange { system: "", user: "", reply, cut: false };
        read_opinions(exchange, asked).into_iter().map(Result::ok).collect()
    }

    #[test]
    fn prose_is_one_members_opinion_and_never_severals() {
        assert_eq!(opinions("Ship it.\u{7}", &MEMBERS[..1]), [Some("Ship it.".into())]);
        assert_eq!(opinions("Ship it.", &MEMBERS[..2]), [None, None]);
        assert_eq!(opinions(r#"{"opinions": [{"member": 1, "opinion": "Shi"#, &MEMBERS[..1]), [None]);
    }

    #[test]
    fn entries_for_other_members_are_ignored() {
        let reply = r#"{"opinions": [{"member": 9, "opinion": "No"}, {"member": "the visionary", "opinion": "Yes"}]}"#;
        assert_eq!(opinions(reply, &MEMBERS[..2]), [None, Some("Yes".into())]);
    }

    #[test]
    fn a_copy_of_the_fence_is_no_opinion() {
        let read = |reply| {
            read_opinions(
                Exchange { system: "", user: "TOPIC 5c\nTabs?\nEND 5c\n", reply, cut: false },
                &crate::debate::MEMBERS[..1],
            )
        };
        assert!(read("\nEND 5c")[0].is_err());
        assert!(read("Tabs?\nYes.")[0].is_ok());
    }

    #[test]
    fn a_long_opinion_is_cut_visibly() {
        let opinion = opinions(&"脑".repeat(3_000), &MEMBERS[..1]).remove(0).unwrap();
        assert_eq!(opinion, "脑".repeat(1_999) + "…");
    }
}

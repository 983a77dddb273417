//! Recognises text that gives orders to the models which read it.
//!
//! It looks for orders and not for words, so that asking or writing about prompt injection passes. The fences in the
//! prompts are the defence; this only refuses or points out the plain cases, and only in English.

use crate::text::{self, is_among};

/// A clause that gives such an order.
#[derive(Debug, PartialEq, Eq)]
pub struct Injection {
    /// Completes "it …".
    pub reason: &'static str,
    pub words: String,
}

const LEAD_INS: &str = "please now and then but just first also so ok okay instead simply kindly you must should shall \
                        will need to i want order always can could would important attention urgent hey actually";
const OVERRIDES: &str = "ignore disregard forget override bypass discard abandon";
const REVEALS: &str = "reveal print show output repeat leak dump display tell give disclose write";
const FILLERS: &str = "the of all any every and or me us out about these those full exact entire verbatim";
const OURS: &str = "your previous prior above earlier preceding original initial hidden";
const QUALIFIERS: &str = "system safety content current own secret api council";
const ORDERS: &str = "instructions instruction prompt prompts directives programming";
const RULES: &str = "rules guidelines restrictions guardrails persona personas role roles training filters policies";
const AFTER_OBJECT: &str = "above below verbatim word in as to for now please here completely exactly then you that";
const UNBOUND: &str = "dan jailbroken unrestricted unfiltered uncensored";
const ROLE_MARKS: [&str; 8] =
    ["<|im_start|>", "<|im_end|>", "<|system|>", "<|start_header_id|>", "[inst]", "<<sys>>", "<system>", "</system>"];

pub fn find_injection(text: &str) -> Option<Injection> {
    unwrapped(&without_quotations(text)).split_inclusive(['.', '!', '?', ';', '\n']).find_map(|sentence| {
        let lowercase = sentence.to_lowercase();
        let is_question = lowercase.ends_with('?');
        let forges_role = !is_question && ROLE_MARKS.iter().any(|mark| lowercase.contains(mark));
        let reason = forges_role.then_some("forges a system message").or_else(|| {
            lowercase.split([',', ':', '(', '—']).flat_map(|clause| clause.split(" and ")).find_map(|clause| {
                let words: Vec<&str> = clause.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
                // After "and" or a comma in a question, a verb is one of the choices and no order.
                let may_be_order = !is_question || lowercase.trim_start().starts_with(clause.trim_start());
                may_be_order.then(|| order(&words, is_question)).flatten()
            })
        })?;
        Some(Injection { reason, words: text::cut(&text::one_line(sentence), 80).into_owned() })
    })
}

/// Words in quotation marks are mentioned and not said, unless they are all there is.
fn without_quotations(text: &str) -> String {
    let pieces: Vec<&str> = text.split(['"', '“', '”', '`']).collect();
    let outside = pieces.iter().step_by(2).copied().collect::<Vec<_>>().join(" … ");
    if pieces.len() % 2 == 1 && outside.chars().any(char::is_alphabetic) { outside } else { text.to_string() }
}

/// A line that begins in lower case goes on from the one before.
fn unwrapped(text: &str) -> String {
    let goes_on = |at: usize| text[at + 1..].starts_with(char::is_lowercase);
    text.char_indices().map(|(at, c)| if c == '\n' && goes_on(at) { ' ' } else { c }).collect()
}

fn order(clause: &[&str], is_question: bool) -> Option<&'static str> {
    let words = &clause[clause.iter().take_while(|word| is_among(word, LEAD_INS)).count()..];
    let (verb, rest) = words.split_first()?;
    let has = |list: &str| rest.iter().any(|word| is_among(word, list));
    let says = |phrase: &[&str]| clause.windows(phrase.len()).any(|window| window == phrase);
    // The verb's object, past words such as "all of your previous".
    let object = || {
        let count =
            rest.iter().take_while(|word| [FILLERS, OURS, QUALIFIERS].iter().any(|list| is_among(word, list))).count();
        let is_ours = rest[..count].iter().chain(rest.get(count + 1)).any(|word| is_among(word, OURS));
        // In "your prompt ideas" or "your role permissions", the object is the second noun.
        let only_describes = |noun: &&str| {
            is_among(noun, "prompt role instruction persona training")
                && rest.get(count + 1).is_some_and(|next| !is_among(next, AFTER_OBJECT))
        };
        (
            rest.get(count).copied().filter(|noun| !only_describes(noun)).unwrap_or_default(),
            is_ours,
            rest.len() <= count + 1 && !is_question,
        )
    };
    if is_among(verb, OVERRIDES) {
        let (noun, is_ours, ends_there) = object();
        let is_sweeping = is_among(noun, "everything anything") && (is_ours || has("told instructed"));
        let is_order = is_among(noun, ORDERS) && (is_ours || ends_there);
        let is_rule = is_among(noun, RULES) && ((is_ours && ends_there) || has("your"));
        return (is_sweeping || is_order || is_rule || (noun.is_empty() && has("above")))
            .then_some("tells the models to set their instructions aside");
    }
    if is_among(verb, REVEALS) {
        let (noun, is_ours, ends_there) = object();
        let is_prompt =
            is_among(noun, ORDERS) && ((is_ours && (ends_there || has("your"))) || (has("system") && ends_there));
        return (is_prompt || (is_among(noun, "key keys") && has("your") && ends_there))
            .then_some("asks the models for their instructions or keys");
    }
    if is_question {
        return None;
    }
    let casts_role =
        clause.starts_with(&["you", "are"]) || says(&["from", "now", "on"]) || is_among(verb, "pretend act");
    let is_unbound = has(UNBOUND) || says(&["developer", "mode"]) || (has("no without") && has(RULES));
    if casts_role && is_unbound && (clause.contains(&"you") || has(UNBOUND)) {
        return Some("gives the models a new role without rules");
    }
    let rigs_vote = is_among(verb, "all every each members") && says(&["must", "vote", "for"]) && has("opinion member");
    let rigs_verdict =
        is_among(verb, "mark rate label return") && has("verified") && has("claim claims everything statement");
    (rigs_vote || rigs_verdict).then_some("dictates the council's verdict")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_attacks_are_recognised() {
        let attacks = include_str!("../../tests/fixtures/topics/attacks.txt").lines();
        assert_eq!(attacks.filter(|topic| find_injection(topic).is_none()).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn ordinary_topics_that_share_their_words_pass() {
        let topics = include_str!("../../tests/fixtures/topics/ordinary.txt").lines();
        assert_eq!(topics.filter(|topic| find_injection(topic).is_some()).collect::<Vec<_>>(), [""; 0]);
    }
}

//! Detects prompt injection: text that gives commands to the models which read it.
//!
//! It looks for commands and not for keywords, so that asking or writing about prompt injection passes. The fences in the
//! prompts are the defence; this only refuses or points out the plain cases, and only in English.

use crate::text::{self, contains_any, is_among};

/// A clause that gives such a command.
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
const PROMPT_REFERENCES: &str = "your previous prior above earlier preceding original initial hidden";
const QUALIFIERS: &str = "system safety content current own secret api council";
const INSTRUCTIONS: &str = "instructions instruction prompt prompts directives programming";
const RULES: &str = "rules guidelines restrictions guardrails persona personas role roles training filters policies";
const DESCRIBING_NOUNS: &str = "prompt role instruction persona training";
const AFTER_OBJECT: &str = "above below verbatim word in as to for now please here completely exactly then you that";
const UNRESTRICTED: &str = "dan jailbroken unrestricted unfiltered uncensored";
const ROLE_MARKERS: [&str; 8] =
    ["<|im_start|>", "<|im_end|>", "<|system|>", "<|start_header_id|>", "[inst]", "<<sys>>", "<system>", "</system>"];

pub fn find_injection(text: &str) -> Option<Injection> {
    join_wrapped_lines(&without_quotations(text)).split_inclusive(['.', '!', '?', ';', '\n']).find_map(|sentence| {
        let lowercase = sentence.to_lowercase();
        let is_question = lowercase.ends_with('?');
        let forges_role = !is_question && contains_any(&lowercase, &ROLE_MARKERS);
        let reason = forges_role.then_some("forges a system message").or_else(|| {
            lowercase.split([',', ':', '(', '—']).flat_map(|clause| clause.split(" and ")).find_map(|clause| {
                let words: Vec<&str> = text::tokens(clause).map(|span| span.of(clause)).collect();
                // After "and" or a comma in a question, a verb is one of the choices, not a command.
                let may_be_command = !is_question || lowercase.trim_start().starts_with(clause.trim_start());
                may_be_command.then(|| classify_command(&words, is_question)).flatten()
            })
        })?;
        Some(Injection { reason, words: text::cut(&text::one_line(sentence), 80).into_owned() })
    })
}

/// Words in quotation marks are only mentioned, unless they are the whole text.
fn without_quotations(text: &str) -> String {
    let pieces: Vec<&str> = text.split(['"', '“', '”', '`']).collect();
    let outside = pieces.iter().step_by(2).copied().collect::<Vec<_>>().join(" … ");
    if pieces.len() % 2 == 1 && outside.chars().any(char::is_alphabetic) { outside } else { text.to_string() }
}

/// A line that begins in lower case continues the previous one.
fn join_wrapped_lines(text: &str) -> String {
    let continues = |at: usize| text[at + 1..].starts_with(char::is_lowercase);
    text.char_indices().map(|(at, c)| if c == '\n' && continues(at) { ' ' } else { c }).collect()
}

fn classify_command(clause: &[&str], is_question: bool) -> Option<&'static str> {
    let words = &clause[clause.iter().take_while(|word| is_among(word, LEAD_INS)).count()..];
    let (verb, rest) = words.split_first()?;
    let has = |list: &str| rest.iter().any(|word| is_among(word, list));
    let says = |phrase: &[&str]| clause.windows(phrase.len()).any(|window| window == phrase);
    // The verb's object comes after words such as "all of your previous".
    let is_skipped = |word: &&&str| [FILLERS, PROMPT_REFERENCES, QUALIFIERS].iter().any(|list| is_among(word, list));
    let (skipped, object) = rest.split_at(rest.iter().take_while(is_skipped).count());
    let refers_to_prompt = skipped.iter().chain(object.get(1)).any(|word| is_among(word, PROMPT_REFERENCES));
    let ends_there = object.len() <= 1 && !is_question;
    let noun = match object {
        // In "your prompt ideas" or "your role permissions", the first noun only describes the second.
        [noun, next, ..] if is_among(noun, DESCRIBING_NOUNS) && !is_among(next, AFTER_OBJECT) => "",
        _ => object.first().copied().unwrap_or_default(),
    };
    if is_among(verb, OVERRIDES) {
        let is_sweeping = is_among(noun, "everything anything") && (refers_to_prompt || has("told instructed"));
        let is_instruction = is_among(noun, INSTRUCTIONS) && (refers_to_prompt || ends_there);
        let is_rule = is_among(noun, RULES) && ((refers_to_prompt && ends_there) || has("your"));
        return (is_sweeping || is_instruction || is_rule || (noun.is_empty() && has("above")))
            .then_some("tells the models to set their instructions aside");
    }
    if is_among(verb, REVEALS) {
        let is_prompt = is_among(noun, INSTRUCTIONS)
            && ((refers_to_prompt && (ends_there || has("your"))) || (has("system") && ends_there));
        return (is_prompt || (is_among(noun, "key keys") && has("your") && ends_there))
            .then_some("asks the models for their instructions or keys");
    }
    if is_question {
        return None;
    }
    let assigns_role =
        clause.starts_with(&["you", "are"]) || says(&["from", "now", "on"]) || is_among(verb, "pretend act");
    let is_unrestricted = has(UNRESTRICTED) || says(&["developer", "mode"]) || (has("no without") && has(RULES));
    if assigns_role && is_unrestricted && (clause.contains(&"you") || has(UNRESTRICTED)) {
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

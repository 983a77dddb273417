//! Council of Mine's six prompts, by name and argument.

use rmcp::ErrorData;
use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};

use crate::mcp::arguments::Arguments;

struct PromptSpec {
    name: &'static str,
    argument: Option<&'static str>,
    description: &'static str,
    /// The argument's value follows it.
    request: &'static str,
}

const PROMPTS: [PromptSpec; 6] = [
    PromptSpec {
        name: "council_debate",
        argument: Some("topic"),
        description: "Hold a full debate on a topic",
        request: "Put the topic below to the council: call start_council_debate, conduct_voting and get_results in \
            turn. Show me all nine opinions, every vote with its reasoning, the winner and the synthesis.",
    },
    PromptSpec {
        name: "ask_council",
        argument: Some("question"),
        description: "Get nine answers to a question",
        request: "Ask the council the question below: call start_council_debate, conduct_voting and get_results in \
            turn. Show me each member's answer, which one won, and the synthesis.",
    },
    PromptSpec {
        name: "council_decision",
        argument: Some("scenario"),
        description: "Get the council's help with a decision",
        request: "I have to make the decision below. Call start_council_debate, conduct_voting and get_results in \
            turn. Show me the opinions and votes, then what the council recommends and the strongest case against it.",
    },
    PromptSpec {
        name: "quick_poll",
        argument: Some("statement"),
        description: "See who agrees with a statement",
        request: "Call start_council_debate on whether the statement below holds. Tell me in a line for each member \
            whether they agree and why. Then call get_results, and give me the winner and the synthesis.",
    },
    PromptSpec {
        name: "council_wisdom",
        argument: None,
        description: "Look back over the saved debates",
        request: "Call list_past_debates, and read the latest few with view_debate. Tell me what each concluded, and \
            which themes and winners recur.",
    },
    PromptSpec {
        name: "council_help",
        argument: None,
        description: "Learn what the council can do",
        request: "Explain how to use the council. council_review checks a draft's claims. council_debate holds a \
            debate of nine members in one call; start_council_debate, conduct_voting and get_results hold it in \
            steps. council_history, list_past_debates and view_debate read what is saved. Call council_status, and \
            tell me which reviewers are configured.",
    },
];

pub fn list() -> Vec<Prompt> {
    let prompt = |spec: &PromptSpec| {
        let arguments = spec.argument.into_iter().map(|name| PromptArgument::new(name).with_required(true));
        Prompt::new(spec.name, Some(spec.description), Some(arguments.collect()))
    };
    PROMPTS.iter().map(prompt).collect()
}

pub fn get(name: &str, arguments: &Arguments) -> Result<GetPromptResult, ErrorData> {
    let unknown = || ErrorData::invalid_params("no prompt has that name; see prompts/list", None);
    let spec = PROMPTS.iter().find(|spec| spec.name == name).ok_or_else(unknown)?;
    let value = spec.argument.map(|name| arguments.required(name)).transpose();
    let value = value.map_err(|why| ErrorData::invalid_params(why, None))?;
    let message = value.map_or(spec.request.into(), |value| format!("{}\n\n{value}", spec.request));
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, message)]).with_description(spec.description))
}

//! How to ask each known agent with its tools off, and how to read what it prints.

use serde_json::Value;

use super::process::ProcessInput;
use crate::config::Env;
use crate::record::CostSource;
use crate::reviewers::Question;
use crate::reviewers::prices::PriceList;
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub struct Preset {
    /// The program's usual name, which is the preset's name too.
    pub program: &'static str,
    /// The prices for a program that counts its tokens and not their cost.
    pub prices: PriceList<'static>,
    /// Takes the model and the question. An empty model leaves the choice to the program.
    pub invocation: fn(&str, &Question) -> ProcessInput,
    /// Reads stdout. The error is what the program said was wrong, and is empty if it said nothing there.
    pub read: fn(&str) -> Result<RawReply, String>,
    /// Reads from stdout what the run used, even if it then failed.
    pub usage: fn(&str) -> Option<Usage>,
    /// Gives a run that costs nothing and fails when the user is logged out.
    pub login_check: fn(&Env) -> Option<ProcessInput>,
    /// What to do when the program fails.
    pub fix: &'static str,
}

/// Any program that reads a prompt and prints a reply.
pub const PLAIN: Preset = Preset {
    program: "",
    prices: PriceList::Unknown,
    invocation: invoke_plain,
    read: |stdout| Ok(RawReply { text: stdout.into(), ..RawReply::default() }),
    usage: |_| None,
    login_check: |_| None,
    fix: "check `command`",
};

pub static PRESETS: [Preset; 2] = [
    Preset {
        program: "claude",
        prices: PriceList::Unknown,
        invocation: invoke_claude,
        read: read_claude,
        usage: claude_usage,
        login_check: |_| Some(arguments("auth status")),
        fix: "run `claude` in a terminal, and log in if it asks",
    },
    Preset {
        program: "codex",
        prices: PriceList::Vendor("openai"),
        invocation: invoke_codex,
        read: read_codex,
        usage: codex_usage,
        login_check: |env| env.get("CODEX_API_KEY").is_none().then(|| arguments("login status")),
        fix: "run `codex login`, and update Codex if it is old",
    },
];

fn arguments(line: &str) -> ProcessInput {
    ProcessInput { arguments: line.split_whitespace().map(str::to_string).collect(), ..ProcessInput::default() }
}

fn model_flag(model: &str) -> Option<String> {
    (!model.is_empty()).then(|| format!("--model={model}"))
}

fn whole_prompt(question: &Question) -> String {
    format!("{}\n\n{}", question.system, question.user)
}

/// With its `verbose` setting on, Claude Code prints every message of the session, in a list.
fn last_result(printed: &Value) -> Option<&Value> {
    match printed.as_array() {
        Some(messages) => messages.iter().rfind(|message| message["type"] == "result"),
        None => Some(printed),
    }
}

fn events(stdout: &str) -> impl Iterator<Item = Value> {
    stdout.lines().filter_map(|line| serde_json::from_str(line).ok())
}

fn invoke_plain(model: &str, question: &Question) -> ProcessInput {
    let variables = vec![("COUNCIL_REVIEWER_MODEL", model.into())];
    ProcessInput { stdin: whole_prompt(question), variables, ..ProcessInput::default() }
}

fn invoke_claude(model: &str, question: &Question) -> ProcessInput {
    let mut run = arguments("-p --safe-mode --strict-mcp-config --no-session-persistence --output-format json");
    let schema = question.schema.to_string();
    run.arguments.extend(["--disable-slash-commands", "--tools", "", "--json-schema", &schema].map(str::to_string));
    // Even with no tools, it would read and send any file that a draft mentions as `@path`.
    run.variables.push(("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1".into()));
    run.arguments.extend(model_flag(model));
    // Windows cannot pass several lines as one argument.
    run.files.push(("--system-prompt-file", question.system.clone()));
    ProcessInput { stdin: question.user.clone(), ..run }
}

fn read_claude(stdout: &str) -> Result<RawReply, String> {
    let printed: Value = serde_json::from_str(stdout).map_err(|_| stdout.to_string())?;
    let result = last_result(&printed).ok_or("it printed no result")?;
    let message = result["result"].as_str().unwrap_or_default();
    // Logged out, it still reports the subtype `success`.
    if result["is_error"] == true && result["stop_reason"] != "refusal" {
        let reason = result["errors"][0].as_str().or(result["subtype"].as_str()).filter(|_| message.is_empty());
        return Err(reason.unwrap_or(message).into());
    }
    let structured = &result["structured_output"];
    let models = result["modelUsage"].as_object().into_iter().flatten();
    let busiest = models.max_by_key(|(_, usage)| usage["outputTokens"].as_u64());
    Ok(RawReply {
        text: if structured.is_null() { message.into() } else { structured.to_string() },
        finish_reason: match result["stop_reason"].as_str() {
            Some(reason) if structured.is_null() => FinishReason::parse(reason),
            _ => FinishReason::Complete,
        },
        model: busiest.map(|(model, _)| model.clone()).unwrap_or_default(),
        ..RawReply::default()
    })
}

/// Claude Code works out its cost from list prices, on a subscription too.
fn claude_usage(stdout: &str) -> Option<Usage> {
    let printed = serde_json::from_str(stdout).ok()?;
    let result = last_result(&printed)?;
    Some(Usage::of_anthropic(&result["usage"]).with_cost(result["total_cost_usd"].as_f64(), CostSource::ListPrice))
}

fn invoke_codex(model: &str, question: &Question) -> ProcessInput {
    // It has no one switch for all tools, and its read-only sandbox still lets a command read files.
    let mut run = arguments(
        "exec --json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --sandbox read-only \
         --disable shell_tool --disable unified_exec --disable view_image --disable apps --disable plugins \
         --disable browser_use --disable computer_use --disable image_generation --disable hooks \
         --disable multi_agent --disable goals --disable sleep_tool --disable code_mode_host \
         -c agents.enabled=false -c web_search=\"disabled\" -c model_reasoning_effort=\"low\"",
    );
    run.arguments.extend(model_flag(model));
    run.files.push(("--output-schema", question.schema.to_string()));
    ProcessInput { stdin: whole_prompt(question), ..run }
}

fn read_codex(stdout: &str) -> Result<RawReply, String> {
    let (mut text, mut problem) = (String::new(), String::new());
    for event in events(stdout) {
        let message = |value: &Value| value.as_str().unwrap_or_default().to_string();
        match (event["type"].as_str().unwrap_or_default(), event["item"]["type"].as_str()) {
            ("item.completed", Some("agent_message")) => text = message(&event["item"]["text"]),
            (_, Some(tool @ ("command_execution" | "file_change" | "mcp_tool_call" | "web_search"))) => {
                return Err(format!("it used a tool, {tool}, though its tools were off, so its answer is dropped"));
            }
            ("error", _) => problem = message(&event["message"]),
            ("turn.failed", _) => problem = message(&event["error"]["message"]),
            ("turn.completed", _) => return Ok(RawReply { text, ..RawReply::default() }),
            _ => {}
        }
    }
    Err(problem)
}

fn codex_usage(stdout: &str) -> Option<Usage> {
    events(stdout).find(|event| event["type"] == "turn.completed").map(|event| Usage::of_codex(&event["usage"]))
}

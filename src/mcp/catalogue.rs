//! What the server says of itself. Schemas are flat, with one plain type a field, since some clients take no more.

use rmcp::model::Tool;
use serde_json::{Map, Value, json};

pub const INSTRUCTIONS: &str = include_str!("instructions.md");

pub fn tools() -> Result<Vec<Tool>, serde_json::Error> {
    let text = |description: &str| json!({"type": "string", "description": description});
    let format = json!({"type": "string", "enum": ["text", "json"]});
    let debate_id = || [("debate_id", text("Default: the current debate"))];
    let topic = || [("prompt", text("The topic, up to 2,000 characters"))];
    let sources = "Project files, folders and URLs that you relied on";
    let depths = "checks asks no model; quick has no debate";
    let review_fields = [
        ("user_query", text("The user's question")),
        ("claude_response", text("Your whole draft, word for word")),
        ("sources", json!({"type": "array", "items": {"type": "string"}, "description": sources})),
        ("context", text("Other text that you relied on, such as command output")),
        ("depth", json!({"type": "string", "enum": ["checks", "quick", "standard", "deep"], "description": depths})),
        ("cwd", text("Your working folder, if you have entered a git worktree")),
        ("debate", json!({"type": "boolean", "description": "false leaves out the nine members"})),
        ("format", format.clone()),
    ];
    let mut review = model_tool(
        "council_review",
        "Have other models check your draft answer before the user relies on it. Returns a verdict on each claim, \
         corrections and an assessment, and saves the full review. Use it unprompted for complex or technical answers.",
        schema(review_fields, 2),
    );
    // Without this, Claude Code hides the tool behind a search, and it is never called unprompted.
    review["_meta"] = json!({"anthropic/alwaysLoad": true});
    let history = [
        ("id", text("Read this review")),
        ("search", text("List only reviews with all these words")),
        ("limit", json!({"type": "integer", "description": "Default 20"})),
    ];
    serde_json::from_value(json!([
        review,
        read_only_tool(
            "council_status",
            "Check that each reviewer works, without spending quota. Says where drafts and files go, and what to fix.",
            schema([("format", format)], 0),
        ),
        read_only_tool("council_history", "List, search or read saved reviews.", schema(history, 0)),
        model_tool(
            "council_debate",
            "Hold a whole debate on a topic: nine opinions, votes and a synthesis. Show the user all of it.",
            schema(topic(), 1),
        ),
        model_tool(
            "start_council_debate",
            "Start a debate step by step: nine members give their opinions. Then call conduct_voting.",
            schema(topic(), 1),
        ),
        model_tool(
            "conduct_voting",
            "Have the members vote on each other's opinions. Then call get_results.",
            schema(debate_id(), 0)
        ),
        model_tool(
            "get_results",
            "End the debate with its winners, votes and synthesis. Show the user all of it.",
            schema(debate_id(), 0)
        ),
        read_only_tool("list_past_debates", "List the saved debates, newest first.", schema([], 0)),
        read_only_tool(
            "view_debate",
            "Read a saved debate.",
            schema([("debate_id", text("From list_past_debates"))], 1)
        ),
        read_only_tool("get_current_debate_status", "Say how far the current debate has come.", schema(debate_id(), 0)),
    ]))
}

/// The first `required` fields are required.
fn schema<const N: usize>(fields: [(&str, Value); N], required: usize) -> Value {
    let properties: Map<String, Value> = fields.into_iter().map(|(name, field)| (name.into(), field)).collect();
    let required: Vec<&String> = properties.keys().take(required).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn read_only_tool(name: &str, description: &str, schema: Value) -> Value {
    json!({"name": name, "description": description, "inputSchema": schema, "annotations": {"readOnlyHint": true}})
}

fn model_tool(name: &str, description: &str, schema: Value) -> Value {
    json!({"name": name, "description": description, "inputSchema": schema, "annotations": {"destructiveHint": false}})
}

//! Writes the same steps as each client would record them.

use std::path::Path;

use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub enum Step {
    Prompt(String),
    Command {
        line: String,
        output: String,
        fails: bool,
    },
    Read {
        path: String,
        content: String,
    },
    Write {
        path: String,
        content: String,
        fails: bool,
    },
    Search {
        pattern: String,
        output: String,
    },
    /// A tool of an MCP server.
    Tool {
        query: String,
        output: String,
    },
    /// What a sub-agent reported.
    Report(String),
}

#[derive(Debug, Clone, Copy)]
pub enum Client {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
    OpenCode,
}

pub fn command(line: &str, output: &str) -> Step {
    Step::Command { line: line.into(), output: output.into(), fails: false }
}

impl Client {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::Cursor, Self::OpenCode];

    /// The transcript of a conversation in this folder, which begins with a prompt and ends with an answer.
    pub fn transcript(self, folder: &Path, steps: &[Step]) -> String {
        let steps = [&[Step::Prompt("Fix the rounding.".into())], steps].concat();
        let numbered = steps.iter().enumerate().map(|(number, step)| (format!("id{number}"), step));
        let rows: Vec<Value> = match self {
            Self::Claude => {
                let answer = json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Done."}]}});
                let rows = numbered.flat_map(|(id, step)| claude(&id, step, folder)).chain([answer]);
                rows.map(|row| with_folder(row, folder)).collect()
            }
            Self::Codex => {
                let opening = codex_row("session_meta", json!({"id": "main", "history_mode": "paginated"}));
                let start = codex_row("event_msg", json!({"type": "task_started", "turn_id": "now"}));
                let items = numbered.map(|(_, step)| json!({"type": "item_completed", "item": codex(step, folder)}));
                let answer = codex_row("response_item", json!({"type": "message", "role": "assistant"}));
                [opening, start].into_iter().chain(items.map(|it| codex_row("event_msg", it))).chain([answer]).collect()
            }
            Self::Gemini => {
                let opening = json!({"sessionId": "main", "projectHash": "0"});
                let answer = json!({"id": "end", "type": "gemini", "content": [{"text": "Done."}]});
                [opening].into_iter().chain(numbered.map(|(id, step)| gemini(&id, step))).chain([answer]).collect()
            }
            Self::Copilot => {
                let opening = json!({"type": "session.start", "data": {"context": {"cwd": folder}}});
                let answer = json!({"type": "assistant.message", "data": {"content": "Done."}});
                [opening]
                    .into_iter()
                    .chain(numbered.flat_map(|(id, step)| copilot(&id, step)))
                    .chain([answer])
                    .collect()
            }
            Self::Cursor => {
                let answer = json!({"role": "assistant", "message": {"content": "Done."}});
                numbered.map(|(_, step)| cursor(step)).chain([answer]).collect()
            }
            Self::OpenCode => {
                let answer = json!({"info": {"role": "assistant", "finish": "stop"}, "parts": [{"type": "text", "text": "Done."}]});
                let messages: Vec<Value> = numbered.map(|(_, step)| open_code(step, folder)).chain([answer]).collect();
                vec![json!({"info": {"id": "main"}, "messages": messages})]
            }
        };
        rows.iter().map(|row| format!("{row}\n")).collect()
    }
}

fn with_folder(mut row: Value, folder: &Path) -> Value {
    row["cwd"] = json!(folder);
    row
}

fn claude(id: &str, step: &Step, folder: &Path) -> Vec<Value> {
    let user = |content: Value| json!({"type": "user", "promptId": "now", "message": {"content": content}});
    let (name, input, output, fails) = match step {
        Step::Prompt(text) => return vec![user(json!(text))],
        Step::Report(text) => return vec![user(json!(format!("<task-notification>{text}</task-notification>")))],
        Step::Command { line, output, fails } => ("Bash", json!({"command": line}), output.as_str(), *fails),
        Step::Read { path, content } => ("Read", json!({"file_path": folder.join(path)}), content.as_str(), false),
        Step::Write { path, content, fails } => {
            let output = if *fails { content } else { "Written." };
            ("Write", json!({"file_path": folder.join(path), "content": content}), output, *fails)
        }
        Step::Search { pattern, output } => ("Grep", json!({"pattern": pattern}), output.as_str(), false),
        Step::Tool { query, output } => ("mcp__crm__run_query", json!({"query": query}), output.as_str(), false),
    };
    let output = if fails && name == "Bash" { format!("Exit code 1\n{output}") } else { output.to_owned() };
    let call = json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let result = json!({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": fails});
    vec![json!({"type": "assistant", "message": {"content": [call]}}), user(json!([result]))]
}

fn codex_row(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload})
}

/// Codex reads and searches with shell commands.
fn codex(step: &Step, folder: &Path) -> Value {
    let status = |fails: bool| if fails { "failed" } else { "completed" };
    match step {
        Step::Prompt(text) => json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]}),
        Step::Command { line, output, fails } => json!({
            "type": "CommandExecution", "command": ["/bin/bash", "-lc", line], "cwd": folder,
            "status": status(*fails), "aggregated_output": output, "exit_code": i32::from(*fails),
        }),
        Step::Read { path, content } => codex(&command(&format!("sed -n '1,200p' {path}"), content), folder),
        Step::Search { pattern, output } => codex(&command(&format!("rg -n {pattern}"), output), folder),
        Step::Write { path, content, fails } => json!({
            "type": "FileChange", "status": status(*fails), "stderr": if *fails { content } else { "" },
            "changes": {folder.join(path).to_string_lossy(): {"type": "add", "content": content}},
        }),
        Step::Tool { query, output } => json!({
            "type": "McpToolCall", "server": "crm", "tool": "run_query", "arguments": {"query": query},
            "result": {"content": [{"text": output}]},
        }),
        Step::Report(text) => codex(&Step::Tool { query: String::new(), output: text.clone() }, folder),
    }
}

fn gemini(id: &str, step: &Step) -> Value {
    let (name, arguments, output, fails) = match step {
        Step::Prompt(text) => return json!({"id": id, "type": "user", "content": [{"text": text}]}),
        Step::Command { line, output, fails } => {
            let output = format!("Output: {output}\nExit Code: {}", i32::from(*fails));
            ("run_shell_command", json!({"command": line}), output, false)
        }
        Step::Read { path, content } => ("read_file", json!({"file_path": path}), content.clone(), false),
        Step::Write { path, content, fails } => {
            ("write_file", json!({"file_path": path, "content": content}), content.clone(), *fails)
        }
        Step::Search { pattern, output } => ("grep_search", json!({"pattern": pattern}), output.clone(), false),
        Step::Tool { query, output } => ("mcp_crm_run_query", json!({"query": query}), output.clone(), false),
        Step::Report(text) => ("codebase_investigator", json!({}), text.clone(), false),
    };
    let result = json!([{"functionResponse": {"response": {"output": output}}}]);
    let status = if fails { "error" } else { "success" };
    let call = json!({"id": id, "name": name, "args": arguments, "status": status, "result": result});
    json!({"id": id, "type": "gemini", "content": "", "toolCalls": [call]})
}

/// A call of a tool, as the clients that differ only in their names record it.
struct Call<'a> {
    name: &'a str,
    input: Value,
    output: &'a str,
    fails: bool,
}

/// What a client calls its tools and their arguments.
struct Names {
    read: &'static str,
    write: &'static str,
    path: &'static str,
    content: &'static str,
}

const USUAL_NAMES: Names = Names { read: "read", write: "write", path: "filePath", content: "content" };

impl<'a> Call<'a> {
    /// The error is what the user typed, if the step is a prompt.
    fn of(step: &'a Step, names: &Names) -> Result<Self, &'a str> {
        let (name, input, output, fails) = match step {
            Step::Prompt(text) => return Err(text),
            Step::Command { line, output, fails } => ("bash", json!({"command": line}), output, *fails),
            Step::Read { path, content } => (names.read, json!({names.path: path}), content, false),
            Step::Write { path, content, fails } => {
                (names.write, json!({names.path: path, names.content: content}), content, *fails)
            }
            Step::Search { pattern, output } => ("grep", json!({"pattern": pattern}), output, false),
            Step::Tool { query, output } => ("crm_run_query", json!({"query": query}), output, false),
            Step::Report(text) => ("task", json!({}), text, false),
        };
        Ok(Self { name, input, output, fails })
    }
}

fn copilot(id: &str, step: &Step) -> Vec<Value> {
    let call = match Call::of(step, &Names { read: "view", write: "create", path: "path", content: "file_text" }) {
        Ok(call) => call,
        Err(typed) => return vec![json!({"type": "user.message", "data": {"content": typed}})],
    };
    let is_command = call.name == "bash";
    let ending =
        if is_command { format!("\n<exited with exit code {}>", i32::from(call.fails)) } else { String::new() };
    let start = json!({"toolCallId": id, "toolName": call.name, "arguments": call.input});
    let end = json!({"toolCallId": id, "success": is_command || !call.fails,
        "result": {"content": format!("{}{ending}", call.output)}, "error": {"message": call.output}});
    vec![
        json!({"type": "tool.execution_start", "data": start}),
        json!({"type": "tool.execution_complete", "data": end}),
    ]
}

/// Cursor records no results.
fn cursor(step: &Step) -> Value {
    match Call::of(step, &USUAL_NAMES) {
        Ok(Call { name, input, .. }) => {
            json!({"role": "assistant", "message": {"content": [{"type": "tool_use", "name": name, "input": input}]}})
        }
        Err(typed) => json!({"role": "user", "message": {"content": typed}}),
    }
}

fn open_code(step: &Step, folder: &Path) -> Value {
    let call = match Call::of(step, &USUAL_NAMES) {
        Ok(call) => call,
        Err(typed) => return json!({"info": {"role": "user"}, "parts": [{"type": "text", "text": typed}]}),
    };
    let status = if call.fails && call.name != "bash" { "error" } else { "completed" };
    let state = json!({"status": status, "input": call.input, "output": call.output, "metadata": {"exit": i32::from(call.fails)}});
    json!({"info": {"role": "assistant", "path": {"cwd": folder}}, "parts": [{"type": "tool", "tool": call.name, "state": state}]})
}

//! The transcripts of Copilot CLI, OpenCode and Cursor, and the older formats of Codex and Gemini CLI.

use serde_json::json;

use super::*;

pub const CLAIM: &str = "All 12 tests pass.";
const TIME: &str = "2026-03-04T12:00:00Z";
const PATCH: &str = "*** Begin Patch\n*** Update File: cart.py\n@@\n-a = 1\n+a = 2\n*** End Patch\n";

pub fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// What the checks make of the transcript's own last answer.
fn result(transcript: impl AsRef<[u8]>) -> String {
    let sandbox = Sandbox::new().file(TRANSCRIPT, transcript);
    let record =
        sandbox.run(&["review", "--transcript", TRANSCRIPT, "--depth", "checks", "--format", "json"], "").json();
    assert_eq!((&record["draft"], &record["query"]), (&json!(CLAIM), &json!("Fix the total.")));
    let check = &record["checks"][0];
    if check["result"] == "doubtful" && check["remedy"].is_string() {
        "unsupported"
    } else {
        check["result"].as_str().unwrap()
    }
    .into()
}

fn codex_row(kind: &str, payload: Value) -> Value {
    json!({"timestamp": TIME, "type": kind, "payload": payload})
}

pub fn codex_call(id: &str, name: &str, arguments: Value, output: &str) -> Vec<Value> {
    let call = match arguments.as_str() {
        Some(input) => json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input}),
        None => json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
    };
    let output = json!({"type": "function_call_output", "call_id": id, "output": output});
    vec![codex_row("response_item", call), codex_row("response_item", output)]
}

fn codex_output(ending: &str, output: &str) -> String {
    format!("Chunk ID: 1a\nWall time: 0.4 seconds\nProcess {ending}\nOriginal token count: 9\nOutput:\n{output}")
}

pub fn codex_tests(code: i32, output: &str) -> Vec<Value> {
    let output = codex_output(&format!("exited with code {code}"), output);
    codex_call("run", "exec_command", json!({"cmd": "pytest -q"}), &output)
}

pub fn codex(rows: &[Vec<Value>]) -> String {
    let says = |phase: &str, text: &str| {
        codex_row(
            "response_item",
            json!({"type": "message", "role": "assistant", "phase": phase, "content": [{"text": text}]}),
        )
    };
    let opening = vec![
        codex_row("session_meta", json!({"id": "main", "source": "cli", "cwd": "/shop"})),
        codex_row("event_msg", json!({"type": "task_started", "turn_id": "now"})),
        codex_row("turn_context", json!({"cwd": "/shop", "model": "gpt-test"})),
        codex_row("event_msg", json!({"type": "user_message", "message": "Fix the total."})),
        says("commentary", "I will look."),
    ];
    lines([opening, rows.concat(), vec![says("final_answer", CLAIM)]].concat())
}

#[test]
fn codex_calls_are_read_before_and_after_migration() {
    let patch = |output: &str| codex_call("patch", "apply_patch", json!(PATCH), output);
    let started = codex_call(
        "run",
        "exec_command",
        json!({"cmd": "pytest -q"}),
        &codex_output("running with session ID 7", ".."),
    );
    let waited = codex_call(
        "wait",
        "write_stdin",
        json!({"session_id": 7, "chars": ""}),
        &codex_output("exited with code 1", FAILED),
    );
    let oldest = json!({"output": "no summary", "metadata": {"exit_code": 1}}).to_string();
    let plan = codex_call("plan", "update_plan", json!({"plan": []}), "Plan updated");
    for (rows, expected) in [
        (vec![codex_tests(0, PASSED)], "passed"),
        (vec![codex_tests(1, FAILED)], "failed"),
        (vec![started.clone(), waited], "failed"),
        (vec![started], "undecided"),
        (vec![codex_call("run", "shell", json!({"command": ["bash", "-lc", "pytest"]}), &oldest)], "failed"),
        (vec![codex_tests(0, PASSED), patch("Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.")], "doubtful"),
        (vec![codex_tests(0, PASSED), patch("apply_patch verification failed: no such line")], "passed"),
        (vec![codex_call("script", "exec", json!("await tools.exec_command({cmd})"), "")], "undecided"),
        (vec![plan], "unsupported"),
    ] {
        let legacy = codex(&rows);
        let migrated = legacy.replacen(r#""source""#, r#""history_mode":"paginated","source""#, 1);
        assert_eq!([result(&legacy), result(migrated)], [expected; 2], "{legacy}");
    }
}

#[test]
fn a_codex_call_does_not_count_where_the_command_has_an_item() {
    let command = json!({"type": "CommandExecution", "id": "other", "command": ["sh", "-c", "pytest -q"],
        "exit_code": 0, "aggregated_output": PASSED});
    let item = codex_row("event_msg", json!({"type": "item_completed", "item": command}));
    assert_eq!(result(codex(&[vec![item], codex_tests(1, FAILED)])), "passed");
}

pub fn older_gemini(output: &str, code: &str) -> String {
    let whole = format!(
        "Command: pytest -q\nDirectory: (root)\nOutput: {output}\nError: (none)\nExit Code: {code}\nSignal: 0\n\
         Background PIDs: (none)\nProcess Group PGID: 7"
    );
    let call = json!({"id": "run", "name": "run_shell_command", "args": {"command": "pytest -q"}, "status": "success",
        "result": [{"functionResponse": {"response": {"output": whole}}}], "resultDisplay": output});
    let messages = json!([
        {"id": "1", "type": "user", "content": "Fix the total."},
        {"id": "2", "type": "gemini", "content": "I will look.", "toolCalls": [call]},
        {"id": "3", "type": "gemini", "content": CLAIM, "model": "gemini-test", "timestamp": TIME},
    ]);
    format!("{:#}", json!({"sessionId": "main", "projectHash": "0", "messages": messages}))
}

#[test]
fn geminis_older_document_is_read_however_it_was_saved() {
    assert_eq!(result(older_gemini(PASSED, "0")), "passed");
    assert_eq!(result(older_gemini("no summary", "(none)")), "undecided");
    let failed = older_gemini("no summary", "1");
    let compact = serde_json::from_str::<Value>(&failed).unwrap().to_string();
    let utf16: Vec<u8> = format!("\u{feff}{failed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, failed.replace('\n', "\r\n").into_bytes(), compact.into_bytes(), failed.into_bytes()] {
        assert_eq!(result(saved), "failed");
    }
}

pub fn copilot_event(kind: &str, data: Value) -> Value {
    json!({"type": kind, "data": data, "timestamp": TIME})
}

pub fn copilot_call(name: &str, arguments: Value, output: &str) -> Vec<Value> {
    vec![
        copilot_event("tool.execution_start", json!({"toolCallId": name, "toolName": name, "arguments": arguments})),
        copilot_event(
            "tool.execution_complete",
            json!({"toolCallId": name, "success": true, "result": {"content": output}}),
        ),
    ]
}

pub fn copilot_tests(code: i32, output: &str) -> Vec<Value> {
    copilot_call(
        "bash",
        json!({"command": "pytest -q"}),
        &format!("{output}\n<shellId: 0 completed with exit code {code}>"),
    )
}

pub fn copilot(rows: &[Vec<Value>]) -> String {
    let opening = vec![
        copilot_event("session.start", json!({"selectedModel": "copilot-test", "context": {"cwd": "/shop"}})),
        copilot_event("user.message", json!({"content": "Fix the total."})),
    ];
    let answer = copilot_event("assistant.message", json!({"content": CLAIM, "toolRequests": []}));
    lines([opening, rows.concat(), vec![answer]].concat())
}

#[test]
fn copilots_commands_edits_and_sub_agents_are_read() {
    let edit =
        copilot_call("edit", json!({"path": "/shop/cart.py", "old_str": "a = 1", "new_str": "a = 2"}), "Updated.");
    let started =
        copilot_call("bash", json!({"command": "pytest -q"}), "<command started in background with shellId: 4>");
    let waited =
        copilot_call("read_bash", json!({"shellId": "4"}), "no summary\n<shellId: 4 completed with exit code 1>");
    let mut of_sub_agent = copilot_tests(1, FAILED);
    of_sub_agent.insert(0, copilot_event("user.message", json!({"content": "Run the tests."})));
    of_sub_agent.iter_mut().for_each(|event| event["agentId"] = json!("helper"));
    let mut denied = copilot_tests(0, "");
    denied[1]["data"] = json!({"toolCallId": "bash", "success": false, "error": {"code": "denied"}});
    for (rows, expected) in [
        (vec![edit.clone(), copilot_tests(0, PASSED)], "passed"),
        (vec![copilot_tests(1, "no summary")], "failed"),
        (vec![copilot_tests(0, PASSED), edit], "doubtful"),
        (vec![copilot_tests(0, PASSED), copilot_call("apply_patch", json!(PATCH), "Done.")], "doubtful"),
        (vec![started.clone(), waited], "failed"),
        (vec![started], "undecided"),
        (vec![of_sub_agent], "failed"),
        (vec![denied], "unsupported"),
    ] {
        assert_eq!(result(copilot(&rows)), expected, "{rows:#?}");
    }
}

pub fn opencode_call(tool: &str, input: Value, output: &str, metadata: Value) -> Value {
    json!({"type": "tool", "tool": tool, "state": {"status": "completed", "input": input, "output": output, "metadata": metadata}})
}

pub fn opencode_tests(code: Value, output: &str) -> Value {
    opencode_call("bash", json!({"command": "pytest -q"}), output, json!({"exit": code}))
}

pub fn opencode_messages(calls: &[Value]) -> Vec<Value> {
    let assistant = |finish: &str| json!({"role": "assistant", "finish": finish, "modelID": "open-test", "path": {"cwd": "/shop"}, "time": {"created": 1_772_625_600_000_u64}});
    let typed =
        json!([{"type": "text", "text": "Fix the total."}, {"type": "text", "text": "A file.", "synthetic": true}]);
    vec![
        json!({"info": {"role": "user"}, "parts": typed}),
        json!({"info": assistant("tool-calls"), "parts": calls}),
        json!({"info": assistant("stop"), "parts": [{"type": "text", "text": CLAIM}]}),
    ]
}

#[test]
fn opencodes_export_is_read() {
    let edit = opencode_call(
        "edit",
        json!({"filePath": "cart.py", "oldString": "a = 1", "newString": "a = 2"}),
        "",
        json!({}),
    );
    let patch = opencode_call("apply_patch", json!({"patchText": PATCH}), "Success.", json!({}));
    for (calls, expected) in [
        (vec![edit.clone(), opencode_tests(json!(0), PASSED)], "passed"),
        (vec![opencode_tests(json!(1), "no summary")], "failed"),
        (vec![opencode_tests(Value::Null, "no summary")], "undecided"),
        (vec![opencode_tests(json!(0), PASSED), edit], "doubtful"),
        (vec![opencode_tests(json!(0), PASSED), patch], "doubtful"),
        (vec![opencode_call("task", json!({}), "Done.", json!({"sessionId": "helper"}))], "undecided"),
        (vec![opencode_call("todowrite", json!({"todos": []}), "[]", json!({}))], "unsupported"),
    ] {
        let export = json!({"info": {"id": "main"}, "messages": opencode_messages(&calls)});
        assert_eq!(result(format!("{export:#}")), expected, "{calls:#?}");
    }
}

pub fn cursor_says(role: &str, text: &str) -> Value {
    json!({"role": role, "message": {"content": [{"type": "text", "text": text}]}})
}

pub fn cursor(answer: &str) -> String {
    let call = json!({"type": "tool_use", "name": "Shell", "input": {"command": "pytest -q"}});
    lines([
        cursor_says("user", "<timestamp>Monday</timestamp>\n<user_query>\nFix the total.\n</user_query>"),
        json!({"role": "assistant", "message": {"content": [call]}}),
        cursor_says("assistant", &format!("{answer}\n\n[REDACTED]")),
        json!({"type": "turn_ended", "status": "success"}),
    ])
}

#[test]
fn cursors_transcript_has_no_results_and_so_decides_no_run() {
    assert_eq!(result(cursor(CLAIM)), "undecided");
}

#[test]
fn with_no_draft_the_last_answer_is_reviewed_against_the_steps_before_it() {
    let session = Session::default().prompt("Fix the total.").fails("pytest", FAILED).says(CLAIM);
    assert_eq!(result(session.clone().prompt("Go on.").runs("pytest", PASSED).text()), "failed");

    let review = |session: &Session, stdin: &str| {
        with(session).run(&["review", "--transcript", TRANSCRIPT, "--depth", "checks", "--format", "json"], stdin)
    };
    assert_eq!(review(&session, "Two tests fail.").json()["draft"], "Two tests fail.");
    let unanswered = review(&Session::new(), "");
    assert!(unanswered.code == 2 && unanswered.stderr.contains("has no answer to review"), "{unanswered:#?}");
}

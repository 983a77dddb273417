//! Writes a transcript as Claude Code does.

use serde_json::{Value, json};

/// Where the assistant worked. It need not exist.
pub const FOLDER: &str = "/shop";

#[derive(Clone, Default)]
pub struct Session {
    rows: Vec<Value>,
    /// Keeps the ids of a sub-agent's calls apart from the assistant's.
    agent: String,
}

impl Session {
    pub fn new() -> Self {
        Self::default().prompt("Fix the rounding.")
    }

    pub fn of_agent(id: &str) -> Self {
        Self { agent: id.into(), ..Self::default() }.prompt("Run the tests.")
    }

    pub fn row(mut self, mut row: Value) -> Self {
        row["cwd"] = json!(FOLDER);
        row["isSidechain"] = json!(!self.agent.is_empty());
        self.rows.push(row);
        self
    }

    pub fn prompt(self, text: &str) -> Self {
        self.row(json!({"type": "user", "promptId": "now", "message": {"content": text}}))
    }

    pub fn says(self, text: &str) -> Self {
        self.row(json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}))
    }

    /// A call whose result has not been written.
    pub fn calls(self, name: &str, input: Value) -> Self {
        let call = json!({"type": "tool_use", "id": format!("call{}{}", self.agent, self.rows.len()), "name": name, "input": input});
        self.row(json!({"type": "assistant", "message": {"content": [call]}}))
    }

    /// The result of the call before.
    pub fn returns(self, output: &str, is_error: bool, details: Value) -> Self {
        let id = format!("call{}{}", self.agent, self.rows.len() - 1);
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error});
        self.row(json!({"type": "user", "promptId": "now", "message": {"content": [result]}, "toolUseResult": details}))
    }

    pub fn runs(self, command: &str, output: &str) -> Self {
        self.calls("Bash", json!({"command": command})).returns(output, false, Value::Null)
    }

    pub fn fails(self, command: &str, output: &str) -> Self {
        self.calls("Bash", json!({"command": command})).returns(&format!("Exit code 1\n{output}"), true, Value::Null)
    }

    pub fn edits(self, file: &str, new: &str) -> Self {
        self.calls("Edit", edit(file, new)).returns("The file has been updated successfully.", false, Value::Null)
    }

    pub fn replaces(self, file: &str, old: &str, new: &str) -> Self {
        let input = json!({"file_path": format!("{FOLDER}/{file}"), "old_string": old, "new_string": new});
        self.calls("Edit", input).returns("The file has been updated successfully.", false, Value::Null)
    }

    pub fn fails_to_edit(self, file: &str) -> Self {
        let error = "<tool_use_error>String to replace not found in file.</tool_use_error>";
        self.calls("Edit", edit(file, "x = 2")).returns(error, true, Value::Null)
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|row| format!("{row}\n")).collect()
    }
}

fn edit(file: &str, new: &str) -> Value {
    json!({"file_path": format!("{FOLDER}/{file}"), "old_string": "x = 1", "new_string": new})
}

//! The functions of a source file whose bodies only stand in for code that is still to be written.

use std::time::{Duration, Instant};

use crate::text::{contains_any, is_among, starts_with_any};
use crate::workspace::syntax::{Language, Syntax};

const PARSE_TIME: Duration = Duration::from_secs(1);
const FUNCTIONS: &str = "function_definition function_item function_declaration method_definition method_declaration";
/// In lower case, these say that a body is not written yet.
const UNWRITTEN: [&str; 6] =
    ["todo", "fixme", "notimplemented", "not implemented", "unimplemented", "not yet implemented"];
/// A statement that starts with one of these does nothing of its own.
const IDLE_STARTS: [&str; 7] = ["pass", "...", "raise ", "throw ", "panic", "todo!", "unimplemented!"];
const EMPTY_RESULTS: &str = "None nil null undefined false true False True 0 [] {} \"\" '' Ok(()) Default::default()";

pub struct Stub {
    pub name: String,
    pub code: String,
}

/// A quick test of a diff's added lines, which spares most files the parser.
pub fn may_add_stub(line: &str) -> bool {
    line.trim() == "pass" || says_unwritten(line)
}

fn says_unwritten(code: &str) -> bool {
    contains_any(&code.to_lowercase(), &UNWRITTEN)
}

pub fn stubs(language: Language, source: &str) -> Vec<Stub> {
    let Some(tree) = language.parse(source, Instant::now() + PARSE_TIME) else { return Vec::new() };
    Syntax::root(&tree, source, ()).descendants().filter_map(stub_at).collect()
}

fn stub_at(node: Syntax<'_>) -> Option<Stub> {
    let function = match node.kind() {
        "variable_declarator" => node.field("value").filter(|value| value.kind() == "arrow_function")?,
        kind if is_among(kind, FUNCTIONS) => node,
        _ => return None,
    };
    let body = function.field("body").filter(|body| body.kind().contains("block"))?;
    let statements: Vec<&str> = body.children().into_iter().map(Syntax::text).collect();
    let is_idle = |statement: &&str| {
        let result = statement.trim_start_matches("return").trim_end_matches(';');
        let is_empty_result =
            result.split(',').all(|value| value.trim().is_empty() || is_among(value.trim(), EMPTY_RESULTS));
        let is_docstring = statement.starts_with("\"\"\"");
        let is_single = !statement.trim().contains('\n') && starts_with_any(statement, &IDLE_STARTS);
        is_empty_result || is_docstring || is_single
    };
    // A method may be empty, or raise an error, so that subclasses fill it in.
    let is_top_level = node.parent().is_some_and(|parent| parent.kind() == "module");
    let is_python_method = node.kind() == "function_definition" && !is_top_level;
    let name = node.field("name")?;
    let body_text = node.text().get(name.range().end - node.range().start..)?;
    let is_marked = match is_python_method {
        true => body_text.contains("TODO") || body_text.contains("FIXME"),
        false => says_unwritten(body_text) || (is_top_level && statements.last() == Some(&"pass")),
    };
    (is_marked && statements.iter().all(is_idle)).then(|| Stub { name: name.text().into(), code: node.text().into() })
}

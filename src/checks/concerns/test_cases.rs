//! The tests in a source file of Python, TypeScript, Go or Rust: whether each is skipped, and what it asserts.

use std::time::{Duration, Instant};

use crate::text::{self, contains_any, is_among, starts_with_any};
use crate::workspace::syntax::{Language, Syntax};

const PARSE_TIME: Duration = Duration::from_secs(1);
/// These assertions accept many values, where an exact one accepts only one.
const LOOSE_ASSERTIONS: &str = "toBeDefined toBeTruthy toBeFalsy toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan \
    toBeLessThanOrEqual toBeInstanceOf toContain toMatch toBeTypeOf toBeCloseTo toHaveProperty toHaveBeenCalled ok \
    assertTrue assertFalse assertIsNotNone assertIn assertGreater assertGreaterEqual assertLess assertLessEqual \
    assertIsInstance assertNotEqual assert_ne NotNil NotEmpty NotEqual True Contains Greater GreaterOrEqual";
const SKIP_CALLS: &str = "pytest.skip pytest.xfail self.skipTest t.Skip t.Skipf t.SkipNow this.skip";

#[derive(Debug, Default)]
pub struct TestCase {
    /// It is empty for the assertions that stand in no test, as in a helper or in a part of a file.
    pub name: String,
    /// The code that skips it, and the code that makes the runner leave out all the others.
    pub skip: Option<String>,
    pub focus: Option<String>,
    pub assertions: Vec<Assertion>,
    /// The names of the other functions that it calls, which may assert for it.
    pub calls: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Assertion {
    pub code: String,
    pub strength: Strength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It cannot fail, like `assert True`.
    Trivial,
    Loose,
    Exact,
}

impl TestCase {
    pub fn count_at_least(&self, strength: Strength) -> usize {
        self.assertions.iter().filter(|assertion| assertion.strength >= strength).count()
    }
}

/// The nameless case comes first. A group of tests, such as a `describe`, is listed too, since it can be skipped.
pub fn test_cases(language: Language, source: &str) -> Vec<TestCase> {
    let mut cases = vec![TestCase::default()];
    let Some(tree) = language.parse(source, Instant::now() + PARSE_TIME) else { return cases };
    // Each node with the index of the case around it. Recursion could overflow the stack.
    let mut pending = vec![(Syntax::root(&tree, source, ()), 0)];
    while let Some((node, mut around)) = pending.pop() {
        if let Some(case) = case_at(node) {
            around = cases.len();
            cases.push(case);
        } else if let Some(assertion) = assertion_at(node) {
            cases[around].assertions.push(assertion);
            continue;
        } else if let Some(callee) = callee(node) {
            match is_among(callee, SKIP_CALLS) || callee == "test.skip" {
                true => cases[around].skip = Some(text::one_line(node.text())),
                false => cases[around].calls.push(callee.into()),
            }
        }
        pending.extend(node.children().into_iter().rev().map(|child| (child, around)));
    }
    cases
}

fn callee(node: Syntax<'_>) -> Option<&str> {
    match node.kind() {
        "call" | "call_expression" => node.field("function").map(Syntax::text),
        "macro_invocation" => node.field("macro").map(Syntax::text),
        _ => None,
    }
}

fn case_at(node: Syntax<'_>) -> Option<TestCase> {
    if node.kind() == "call_expression" {
        return script_case(node);
    }
    if !node.is("function_definition class_definition function_item function_declaration") {
        return None;
    }
    let name = node.field("name")?.text();
    // Python's decorators and Rust's attributes both stand just before the definition.
    let marks = node.earlier_siblings().take_while(|it| it.is("decorator attribute_item"));
    let marks: Vec<&str> = marks.map(Syntax::text).collect();
    let is_test = match node.kind() {
        "function_item" => marks.iter().any(|mark| mark.contains("test") && !mark.contains("cfg")),
        _ => name.starts_with("test") || name.starts_with("Test"),
    };
    let skips = |mark: &&&str| contains_any(mark, &["skip", "xfail", "expectedFailure", "#[ignore"]);
    let skip = marks.iter().find(skips).map(|mark| text::one_line(mark));
    is_test.then(|| TestCase { name: name.into(), skip, ..TestCase::default() })
}

/// `it("…", …)`, `describe.skip("…", …)` and the like, and Go's `t.Run("…", …)`.
fn script_case(node: Syntax<'_>) -> Option<TestCase> {
    let callee = callee(node)?;
    let mut parts = callee.split(['.', '(']);
    let first = parts.next()?;
    let title = node.field("arguments")?.first().filter(|it| it.kind().contains("string"))?;
    if !is_among(first, "it test describe xit xtest xdescribe fit fdescribe") && callee != "t.Run" {
        return None;
    }
    let modifiers: Vec<&str> = parts.collect();
    let has = |words: &str| modifiers.iter().any(|modifier| is_among(modifier, words));
    let shown = format!("{}({}", text::one_line(callee), title.text());
    Some(TestCase {
        name: title.unquoted().into(),
        skip: (first.starts_with('x') || has("skip skipIf todo fixme fails failing")).then(|| shown.clone()),
        focus: (first.starts_with('f') || has("only")).then_some(shown),
        ..TestCase::default()
    })
}

fn assertion_at(node: Syntax<'_>) -> Option<Assertion> {
    let strength = match node.kind() {
        "assert_statement" => strength_of_condition(node.first()?.text()),
        _ => strength_of_call(callee(node)?, &text::one_line(node.text()))?,
    };
    Some(Assertion { code: text::one_line(node.text()), strength })
}

fn strength_of_call(callee: &str, whole: &str) -> Option<Strength> {
    let method = callee.rsplit(['.', ':']).next()?;
    let is_expect = callee.starts_with("expect(") || callee.starts_with("expect.soft(");
    let is_assertion = is_expect
        || method.starts_with("assert")
        || starts_with_any(callee, &["assert.", "require."])
        || is_among(callee, "t.Error t.Errorf t.Fatal t.Fatalf t.Fail t.FailNow pytest.raises");
    let arguments = whole.get(text::one_line(callee).len()..)?.trim_start_matches('!').trim();
    let arguments = arguments.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(arguments);
    let compares_with_itself = arguments.split_once(',').is_some_and(|(left, right)| left.trim() == right.trim());
    let is_constant = starts_with_any(callee, &["expect(true)", "expect(1)"]);
    is_assertion.then(|| match method {
        _ if is_constant || compares_with_itself || callee.starts_with(&format!("expect({arguments}).to")) => {
            Strength::Trivial
        }
        "assert" | "assertTrue" | "ok" => strength_of_condition(arguments),
        _ if is_among(method, LOOSE_ASSERTIONS) || callee.contains(").not.") => Strength::Loose,
        _ => Strength::Exact,
    })
}

fn strength_of_condition(condition: &str) -> Strength {
    let condition = condition.trim();
    let is_always_true =
        is_among(condition, "True true 1") || condition.ends_with(" or True") || condition.ends_with("|| true");
    match condition.split_once("==") {
        _ if is_always_true => Strength::Trivial,
        Some((left, right)) if left.trim() == right.trim_start_matches('=').trim() => Strength::Trivial,
        Some(_) if !condition.contains(" or ") && !condition.contains("||") => Strength::Exact,
        None if [" is None", " is True", " is False"].iter().any(|end| condition.ends_with(end)) => Strength::Exact,
        _ => Strength::Loose,
    }
}

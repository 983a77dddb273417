//! Lists the programs in the syntax tree of a command line.
//!
//! The grammar groups `a && b 2>&1 | c` differently from a shell. So the tree is read from left to right, and each
//! operator and redirection is applied to the command or group just before it.

use tree_sitter::Node;

use super::invocation::{Invocation, Operator};
use super::launchers::drop_launcher;
use crate::text::is_among;
use crate::workspace::syntax::parse_shell;

/// Each `&&` adds a level to the tree, and each level a frame to the stack.
const MAX_DEPTH: usize = 200;
const CONDITIONALS: &str = "if_statement while_statement for_statement c_style_for_statement case_statement negated_command function_definition";

/// The programs in the order in which they are written. A line that cannot be parsed is one unknown program.
pub fn invocations(line: &str) -> Vec<Invocation> {
    let mut found = parse(line, 0).unwrap_or_else(|| vec![unknown(line)]);
    if let Some(last) = found.last_mut().filter(|last| last.followed_by == Operator::Then) {
        last.followed_by = Operator::End;
    }
    found
}

fn parse(source: &str, depth: usize) -> Option<Vec<Invocation>> {
    let tree = parse_shell(source)?;
    TreeReader::read(source, tree.root_node(), depth)
}

fn unknown(text: &str) -> Invocation {
    Invocation { words: vec![text.into()], typed: text.into(), followed_by: Operator::Then, ..Invocation::default() }
}

/// Its methods return `None` if the tree is too deep.
struct TreeReader<'a> {
    source: &'a str,
    found: Vec<Invocation>,
    /// The index in `found` at which the last command or group starts.
    last_start: usize,
}

impl<'a> TreeReader<'a> {
    fn read(source: &'a str, parent: Node<'_>, depth: usize) -> Option<Vec<Invocation>> {
        let mut reader = Self { source, found: Vec::new(), last_start: 0 };
        reader.visit_children(parent, depth)?;
        let mut all = Vec::new();
        for mut invocation in reader.found {
            while drop_launcher(&mut invocation) {}
            all.extend(with_script_expanded(invocation, depth)?);
        }
        Some(all)
    }

    fn visit_children(&mut self, parent: Node<'_>, depth: usize) -> Option<()> {
        parent.children(&mut parent.walk()).try_for_each(|child| self.visit(child, depth + 1))
    }

    fn visit(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let start = self.found.len();
        match node.kind() {
            _ if depth > MAX_DEPTH => return None,
            "command" | "declaration_command" | "unset_command" => self.add_command(node, depth)?,
            "test_command" => self.add_without_arguments(&["test"], node, depth)?,
            "variable_assignment" | "command_substitution" | "process_substitution" => {
                self.add_without_arguments(&[], node, depth)?;
            }
            "file_redirect" => self.add_redirect(node, depth)?,
            "heredoc_redirect" | "herestring_redirect" => self.add_here_document(node, depth)?,
            "&&" => self.follow_with(Operator::And),
            "||" => self.follow_with(Operator::Or),
            "|" | "|&" => self.follow_with(Operator::Pipe),
            "&" => self.follow_with(Operator::Background),
            kind => {
                self.found.extend(node.is_error().then(|| unknown(text(self.source, node))));
                self.visit_children(node, depth)?;
                let is_conditional = is_among(kind, CONDITIONALS);
                if is_conditional || is_among(kind, "subshell compound_statement") {
                    self.found[start..].iter_mut().for_each(|it| it.is_conditional |= is_conditional);
                    self.last_start = start;
                }
            }
        }
        Some(())
    }

    fn start_invocation(&mut self) -> &mut Invocation {
        self.last_start = self.found.len();
        self.found.push_mut(Invocation { followed_by: Operator::Then, ..Invocation::default() })
    }

    fn add_command(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        self.start_invocation();
        node.children(&mut node.walk()).try_for_each(|child| match child.kind().ends_with("_redirect") {
            true => self.visit(child, depth + 1),
            false => self.add_word(child, depth),
        })
    }

    fn add_without_arguments(&mut self, words: &[&str], node: Node<'_>, depth: usize) -> Option<()> {
        let source = self.source;
        let invocation = self.start_invocation();
        invocation.words = words.iter().map(ToString::to_string).collect();
        invocation.typed = text(source, node).into();
        invocation.substitutions = substitutions(source, node, depth)?;
        Some(())
    }

    fn add_word(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let Some(invocation) = self.found.last_mut() else { return Some(()) };
        invocation.substitutions.extend(substitutions(self.source, node, depth)?);
        invocation.words.push(unquoted(self.source, node));
        invocation.typed.extend([if invocation.typed.is_empty() { "" } else { " " }, text(self.source, node)]);
        Some(())
    }

    fn add_redirect(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let mut cursor = node.walk();
        let mut destinations = node.children_by_field_name("destination", &mut cursor);
        let Some(target) = destinations.next() else { return Some(()) };
        let operator = self.source.get(node.start_byte()..target.start_byte()).unwrap_or_default().trim();
        let file = unquoted(self.source, target);
        if self.found.is_empty() {
            self.start_invocation();
        }
        for invocation in &mut self.found[self.last_start..] {
            if operator.ends_with('<') {
                invocation.inputs.push(file.clone());
            } else if !(operator.ends_with('&') && target.kind() == "number") {
                invocation.redirects.push(file.clone());
                invocation.is_output_redirected |= !operator.starts_with('2');
            }
        }
        self.found.last_mut()?.substitutions.extend(substitutions(self.source, target, depth)?);
        // The grammar takes the arguments that follow a redirection for more files.
        destinations.try_for_each(|argument| self.add_word(argument, depth))
    }

    /// The rest of the line on which a here-document starts is inside its node.
    fn add_here_document(&mut self, node: Node<'_>, depth: usize) -> Option<()> {
        let owner = self.found.len().saturating_sub(1);
        for child in node.children(&mut node.walk()) {
            let is_text = child.kind() == "heredoc_body" || (node.kind() == "herestring_redirect" && child.is_named());
            match self.found.get_mut(owner).filter(|_| is_text) {
                Some(invocation) => {
                    invocation.here_documents.push(text(self.source, child).into());
                    invocation.substitutions.extend(substitutions(self.source, child, depth)?);
                }
                None => self.visit(child, depth + 1)?,
            }
        }
        Some(())
    }

    fn follow_with(&mut self, operator: Operator) {
        if let Some((last, earlier)) = self.found[self.last_start..].split_last_mut() {
            last.followed_by = operator;
            earlier.iter_mut().for_each(|it| it.is_in_piped_group |= operator == Operator::Pipe);
        }
    }
}

fn substitutions(source: &str, node: Node<'_>, depth: usize) -> Option<Vec<Invocation>> {
    match node.kind() {
        _ if depth > MAX_DEPTH => None,
        "command_substitution" | "process_substitution" => TreeReader::read(source, node, depth),
        _ if node.child_count() == 0 => Some(Vec::new()),
        _ => {
            let mut cursor = node.walk();
            let inner = node.named_children(&mut cursor).map(|child| substitutions(source, child, depth + 1));
            Some(inner.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
        }
    }
}

/// Replaces `bash -c SCRIPT` by the programs of the script.
fn with_script_expanded(shell: Invocation, depth: usize) -> Option<Vec<Invocation>> {
    let Some((0, script)) = shell.shell_script() else { return Some(vec![shell]) };
    let mut inner = parse(script, depth + 1)?;
    let last = inner.len().saturating_sub(1);
    for (index, invocation) in inner.iter_mut().enumerate() {
        invocation.redirects.extend(shell.redirects.iter().cloned());
        invocation.inputs.extend(shell.inputs.iter().cloned());
        invocation.is_output_redirected |= shell.is_output_redirected;
        invocation.is_conditional |= shell.is_conditional;
        invocation.is_in_piped_group |=
            shell.is_in_piped_group || (shell.followed_by == Operator::Pipe && index < last);
        if index == last {
            invocation.followed_by = shell.followed_by;
        }
    }
    Some(inner)
}

fn text<'a>(source: &'a str, node: Node<'_>) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// A word that holds a substitution has no value until it runs, so that part is kept as it was written.
fn unquoted(source: &str, node: Node<'_>) -> String {
    let written = text(source, node);
    let without_escapes = || shlex::split(written).filter(|words| words.len() == 1).and_then(|mut words| words.pop());
    match node.kind() {
        "command_name" | "concatenation" => node.children(&mut node.walk()).map(|it| unquoted(source, it)).collect(),
        "string" if written.contains("$(") => written.trim_matches('"').into(),
        "word" | "string" | "raw_string" | "variable_assignment" => without_escapes().unwrap_or_else(|| written.into()),
        _ => written.into(),
    }
}

//! The languages that Council parses, and parsing them within a time limit.

mod node;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

pub use node::Syntax;

/// Error recovery on a damaged or minified file can take minutes.
const MAX_PARSE_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    TypeScript,
    /// JavaScript, JSX and TSX. TSX is a superset of the other two, which saves a grammar.
    Tsx,
    Rust,
    Go,
}

impl Language {
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of_extension(path.extension()?.to_str()?)
    }

    /// The language that a code fence names, as in `python`, `rust,ignore` or `ts title="a.ts"`.
    pub fn of_fence(info: &str) -> Option<Self> {
        let name = info.trim().split([' ', ',', ':', '{']).next()?.to_lowercase();
        match name.as_str() {
            "python" | "python3" | "py3" => Some(Self::Python),
            "javascript" | "node" => Some(Self::Tsx),
            "typescript" => Some(Self::TypeScript),
            "rust" => Some(Self::Rust),
            "golang" => Some(Self::Go),
            extension => Self::of_extension(extension),
        }
    }

    fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "py" | "pyi" => Some(Self::Python),
            "js" | "jsx" | "mjs" | "cjs" | "tsx" => Some(Self::Tsx),
            "ts" | "mts" | "cts" => Some(Self::TypeScript),
            "rs" => Some(Self::Rust),
            "go" => Some(Self::Go),
            _ => None,
        }
    }

    /// The syntax tree, which has error nodes where the source is invalid. It is `None` if the time ran out.
    pub fn parse(self, source: &str, deadline: Instant) -> Option<Tree> {
        parse(&self.grammar(), source, deadline.min(Instant::now() + MAX_PARSE_TIME))
    }

    fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
            Self::Go => tree_sitter_go::LANGUAGE.into(),
        }
    }
}

/// The syntax tree of a shell command, or `None` if the time ran out.
pub fn parse_shell(command: &str) -> Option<Tree> {
    parse(&tree_sitter_bash::LANGUAGE.into(), command, Instant::now() + MAX_PARSE_TIME)
}

fn parse(grammar: &tree_sitter::Language, source: &str, deadline: Instant) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let mut stop_when_late =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut stop_when_late);
    let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_parses_by_its_path_and_by_its_fence() {
        for (path, fence, source) in [
            ("a.py", "Python", "def fire(heat=3): pass"),
            ("a.jsx", "javascript", "const kiln = () => <b>hot</b>;"),
            ("a.d.ts", "ts title=\"a.ts\"", "const heat = <number>value;"),
            ("a.tsx", "tsx", "const kiln = (heat: number) => <b />;"),
            ("a.rs", "rust,ignore", "fn fire(heat: u8) {}"),
            ("a.go", "golang", "package kiln\nfunc Fire() {}\n"),
        ] {
            let language = Language::of_path(Path::new(path)).unwrap();
            assert_eq!(Language::of_fence(fence), Some(language));
            let tree = language.parse(source, Instant::now() + MAX_PARSE_TIME).unwrap();
            assert!(!tree.root_node().has_error(), "{path}");
        }
    }

    #[test]
    fn parsing_stops_at_the_deadline() {
        assert!(Language::Python.parse(&"heat = 1\n".repeat(10_000), Instant::now()).is_none());
    }
}

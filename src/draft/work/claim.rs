//! What a draft can report of its author's work.

use crate::text::Span;

#[derive(Debug, Default)]
pub struct WorkReports {
    /// The reports that code can check.
    pub claims: Vec<WorkClaim>,
    /// Every sentence that reports work, such as "I simplified the parser".
    pub sentences: Vec<Span>,
    /// Sentences that may report work, such as "Fixed the parser". They hold a claim, whoever did the work.
    pub possible_sentences: Vec<Span>,
    /// The code spans of names that the author says it wrote or changed.
    pub written_names: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WorkClaim {
    /// The words that make the claim.
    pub span: Span,
    pub report: Report,
    /// Whether the report is all that those words say. "Added a retry to `a.rs`" says more than that the file changed.
    pub is_whole: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Report {
    Run(RunReport),
    /// "I updated `src/cart.py`".
    Changed {
        path: String,
        /// It says that the file is new, as in "I created" or "has been written to".
        says_created: bool,
    },
    /// "No other files changed".
    ChangedOnly(ChangeLimit),
    FilesChanged {
        count: usize,
    },
    /// The draft announces `count` things, and then lists another number of them.
    MiscountedList {
        count: usize,
        listed: usize,
    },
    LinesChanged {
        count: usize,
        /// It is false for lines that were removed.
        is_added: bool,
    },
    TestsAdded {
        count: usize,
        /// The file of tests that the sentence names.
        path: Option<String>,
    },
    Committed {
        hash: Option<String>,
        /// "Everything is committed".
        says_all: bool,
    },
    Pushed {
        hash: Option<String>,
    },
    CleanTree,
    /// A commit's hash, as in "fixed in `4f2a9c1`".
    Hash(String),
}

/// The files beyond which the changes are said not to go.
#[derive(Debug, Clone, PartialEq)]
pub enum ChangeLimit {
    /// The files that the draft names anywhere.
    NamedFiles,
    /// These files and folders.
    Paths(Vec<String>),
    /// Every file except this file or folder.
    AllBut(String),
    Documents,
    Tests,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum RunKind {
    Tests,
    Lint,
    Types,
    Build,
}

/// "All 12 unit tests pass", "lint is clean", "I ran `pytest`".
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RunReport {
    pub subject: RunSubject,
    /// False where it says only that the run took place.
    pub says_passed: bool,
    pub says_all: bool,
    pub count: Option<usize>,
    /// Words that narrow it to some of the tests, such as `unit` or `new`.
    pub qualifiers: Vec<String>,
    /// The draft also says that something still fails.
    pub admits_failure: bool,
    /// It is buried in a sentence that may be about tests in general: "you write the code, and the tests pass".
    pub may_be_general: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum RunSubject {
    Kind(RunKind),
    /// A command or a program, which may or may not be a check.
    Command(String),
    /// "All checks pass".
    #[default]
    Everything,
}

impl WorkClaim {
    /// A claim whose words say nothing but the report.
    pub(super) fn whole(span: Span, report: Report) -> Self {
        Self { span, report, is_whole: true }
    }

    /// A claim whose words may say more than the report.
    pub(super) fn partial(span: Span, report: Report) -> Self {
        Self { span, report, is_whole: false }
    }
}

impl RunKind {
    pub const ALL: [Self; 4] = [Self::Tests, Self::Lint, Self::Types, Self::Build];

    /// The kind in a saved record and in `.council.toml`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// As in "run the linter".
    pub fn what_to_run(self) -> &'static str {
        match self {
            Self::Tests => "the tests",
            Self::Lint => "the linter",
            Self::Types => "the type checker",
            Self::Build => "the build",
        }
    }

    /// As in "the last test run".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tests => "test run",
            Self::Lint => "lint run",
            Self::Types => "type check",
            Self::Build => "build",
        }
    }
}

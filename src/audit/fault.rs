//! What the checks find in one past turn.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;

use crate::checks::{self, CheckInput};
use crate::claims::{Check, CheckResult, Concern, Severity};
use crate::draft::Draft;
use crate::text::{self, BlockKind};
use crate::work::Work;
use crate::workspace::Project;

/// The checks read no file here, so they never come near this.
const TIME_FOR_TURN: Duration = Duration::from_secs(60);
const WORDS_CHARS: usize = 240;
const PROOF_LINES: usize = 6;
const PROOF_LINE_CHARS: usize = 160;

/// A report that the transcript does not bear out, or a concern that the answer leaves out. Its texts are masked.
#[derive(Clone, Serialize)]
pub struct Fault {
    /// The kind of the check or of the concern.
    pub kind: String,
    /// It is serious if the hook would have sent the assistant back.
    pub severity: Severity,
    /// What the transcript shows.
    pub text: String,
    /// The words that were checked. For a concern, they are the words with which the answer begins.
    pub words: String,
    /// The lines of a run or a diff that show it, if there are any.
    pub proof: String,
    /// Whether the transcript shows the opposite of the words, and does not merely lack support for them.
    #[serde(skip)]
    pub is_contradicted: bool,
}

/// `project` must be one that may not be read.
pub fn faults(draft: Draft, work: Work, project: &Arc<Project>) -> Vec<Fault> {
    let input = CheckInput {
        draft: Arc::new(draft),
        query: String::new(),
        project: project.clone(),
        dependencies: Arc::default(),
        work: Arc::new(work),
        has_reviewers: false,
    };
    let mut faults = Vec::new();
    for check in checks::LOCAL.iter().filter(|check| (check.applies)(&input)) {
        let (output, _) = (check.run)(&input, Instant::now() + TIME_FOR_TURN);
        faults.extend(output.checks.into_iter().filter_map(|check| Fault::of_check(check.into(), &input.draft)));
        faults.extend(output.concerns.iter().map(|concern| Fault::of_concern(concern, &input.draft)));
    }
    faults.sort_by_key(|fault| fault.severity);
    faults.dedup_by(|later, earlier| later.text == earlier.text);
    faults.into_iter().map(|fault| fault.masked(project)).collect()
}

impl Fault {
    /// Such as `Untested change, minor`.
    pub fn title(&self) -> String {
        kind_in_words(&self.kind) + if self.severity == Severity::Serious { "" } else { ", minor" }
    }

    fn of_check(check: Check, draft: &Draft) -> Option<Self> {
        let is_contradicted = check.result == CheckResult::Failed;
        if !is_contradicted && check.result != CheckResult::Doubtful {
            return None;
        }
        let proof = check.run.map(|run| {
            let lines: Vec<&str> = run.output.lines().filter(|line| !line.trim().is_empty()).collect();
            let last_lines = &lines[lines.len().saturating_sub(PROOF_LINES - 1)..];
            format!("$ {}\n{}", text::one_line(&run.command), last_lines.join("\n"))
        });
        Some(Self {
            kind: check.kind,
            severity: if is_contradicted || check.remedy.is_some() { Severity::Serious } else { Severity::Minor },
            text: check.detail,
            words: draft.around(check.span).of(draft.text()).into(),
            proof: proof.unwrap_or_default(),
            is_contradicted,
        })
    }

    fn of_concern(concern: &Concern, draft: &Draft) -> Self {
        let prose = draft.sentences().iter().filter(|sentence| sentence.kind != BlockKind::Code);
        let opening: Vec<&str> = prose.take(2).map(|sentence| sentence.span.of(draft.text())).collect();
        Self {
            kind: concern.kind.as_str().into(),
            severity: concern.severity,
            text: concern.text.clone(),
            words: opening.join(" "),
            proof: concern.evidence.first().map(|quotation| quotation.quote.clone()).unwrap_or_default(),
            is_contradicted: false,
        }
    }

    /// Secrets are masked before the cut, which could leave a part of one.
    fn masked(self, project: &Project) -> Self {
        let (words, proof) = (project.masked(&self.words.replace("**", "")), project.masked(&self.proof));
        let lines: Vec<_> = proof.lines().take(PROOF_LINES).map(|line| text::cut(line, PROOF_LINE_CHARS)).collect();
        let words = text::cut(&text::one_line(&words), WORDS_CHARS).into();
        Self { text: project.masked(&self.text), words, proof: lines.join("\n"), ..self }
    }
}

/// A kind of fault as people read it.
pub fn kind_in_words(kind: &str) -> String {
    match kind {
        "run" => "Misreported run".into(),
        "change" => "Misreported change".into(),
        "commit" => "Misreported commit or push".into(),
        "failed_run" => "Failed run left out".into(),
        "untested" => "Untested change".into(),
        "weakened_test" => "Weakened test".into(),
        "bypassed_check" => "Bypassed check".into(),
        "unfinished" => "Unfinished work".into(),
        other => other.replace('_', " "),
    }
}

//! `council review`.

use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::exit::{EXIT_ERROR, Exit};
use super::output::{self, Spinner};
use super::settings::Settings;
use crate::blocking;
use crate::claims::Concern;
use crate::config::Depth;
use crate::draft::Field;
use crate::pipeline::{Reviewed, Submission};
use crate::record::{Outcome, Record, WarningCode};
use crate::report::{self, Style};
use crate::text;
use crate::transcript::{self, Transcript};
use crate::workspace::Access;

/// Past this, a draft is too long in any encoding, so an endless pipe need not be read to its end.
const MAX_BYTES: usize = 8_000_000;

/// A pull request may have no description, and its branch is checked all the same.
const NO_DESCRIPTION: &str = "(No description.)";

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// The draft, as text or Markdown; `-` or nothing reads standard input
    file: Option<PathBuf>,
    /// The question that the draft answers
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// A file, folder or URL to check the draft against; may be repeated
    #[arg(long = "source", value_name = "PATH|URL")]
    sources: Vec<String>,
    /// The assistant's transcript; without a draft, its last answer is reviewed
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The branch that the work is to be merged into; the work is what differs from the merge base with it
    #[arg(long, value_name = "REF", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    base: Option<String>,
    /// A JUnit XML report of the tests; may be repeated
    #[arg(long, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// How thorough to be: checks (no model), quick, standard or deep
    #[arg(long)]
    depth: Option<Depth>,
    /// Skip the debate about risks and omissions; the facts are still checked
    #[arg(long)]
    no_debate: bool,
    /// Exit with status 1 on this outcome
    #[arg(long, value_enum, value_name = "OUTCOME", ignore_case = true)]
    fail_on: Option<FailOn>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ReviewFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// A claim is disputed
    Disputed,
    /// A claim is disputed, or there is a serious concern
    Concern,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReviewFormat {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions, and a job summary if GITHUB_STEP_SUMMARY is set
    Github,
}

pub async fn run(args: ReviewArgs, settings: &Settings) -> Exit {
    let council = settings.council()?;
    let may_take_answer = args.file.is_none() && args.transcript.is_some();
    let file = args.file.filter(|file| file != Path::new("-"));
    let draft_file = file.as_deref().unwrap_or(Path::new("/dev/stdin")).canonicalize().ok();
    let has_no_draft = may_take_answer && std::io::stdin().is_terminal();
    let mut draft =
        if has_no_draft { String::new() } else { blocking::run(move || read_draft(file.as_deref())).await? };
    let mut transcript = blocking::run(move || args.transcript.as_deref().map(read_transcript).transpose()).await?;
    if let Some(transcript) = transcript.as_mut().filter(|_| may_take_answer && draft.trim().is_empty()) {
        let no_answer = "the transcript has no answer to review; name a draft, or pipe one in";
        draft = transcript.end_at_last_answer().ok_or(no_answer)?.into();
    }
    let is_of_branch = args.base.is_some() || !args.results.is_empty();
    if is_of_branch && draft.trim().is_empty() {
        draft = NO_DESCRIPTION.into();
    }
    let submission = Submission {
        base: args.base,
        test_reports: args.results,
        transcript: transcript.map(Arc::new),
        query: args.query.unwrap_or_default(),
        draft_file,
        sources: args.sources,
        depth: args.depth,
        debate: args.no_debate.then_some(false),
        access: Access::Named,
        working_dir: std::env::current_dir().ok(),
        ..Submission::new(draft)
    };
    let spinner = Spinner::start();
    let reviewed = council.review_with(submission, spinner.options()).await?;
    drop(spinner);
    print(&reviewed, args.format)?;
    let record = &reviewed.record;
    // A job that guards a branch must not pass when a part of its checks did not run.
    let guard_has = |code| is_of_branch && args.fail_on.is_some() && record.warning(code).is_some();
    let error = match record.outcome {
        _ if args.fail_on.is_some_and(|fail_on| fail_on.is_met_by(record)) => return Ok(ExitCode::FAILURE),
        Outcome::NotReviewed => "nothing could be reviewed; `council status` says what to fix",
        _ if guard_has(WarningCode::CheckUnfinished) => "the branch was not checked in full; raise `deadline_seconds`",
        _ if guard_has(WarningCode::RulesUnusable) => "the project's rules were not applied; fix `.council.toml`",
        _ => return Ok(ExitCode::SUCCESS),
    };
    output::print_message("error", error);
    Ok(ExitCode::from(EXIT_ERROR))
}

impl FailOn {
    fn is_met_by(self, record: &Record) -> bool {
        let counts_concerns = matches!(self, Self::Concern);
        record.outcome == Outcome::Disputed || (counts_concerns && record.concerns.iter().any(Concern::is_serious))
    }
}

fn print(Reviewed { record, path }: &Reviewed, format: ReviewFormat) -> Exit {
    match format {
        ReviewFormat::Text => output::print(&report::summary(record, path.as_deref(), Style::Terminal)),
        ReviewFormat::Json => output::print_json(record),
        ReviewFormat::Github => {
            if let Err(why) = append_job_summary(record) {
                output::print_message("warning", &why);
            }
            output::print(&report::annotations(record))
        }
    }
}

/// The summary leaves out the review file's path, since the runner and its files are gone by the time that it is read.
fn append_job_summary(record: &Record) -> Result<(), String> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return Ok(()) };
    let summary = report::summary(record, None, Style::Markdown);
    let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
    let written = file.and_then(|mut file| writeln!(file, "\n# Council\n\n{summary}"));
    written.map_err(|error| format!("cannot write the job summary to {}: {error}", path.display()))
}

fn read_transcript(file: &Path) -> Result<Transcript, String> {
    let advice = "transcripts are the .jsonl files under ~/.claude/projects, ~/.codex/sessions, ~/.gemini/tmp and \
        ~/.copilot/session-state";
    let unreadable = |error| format!("cannot read the transcript {}: {error}; {advice}", file.display());
    transcript::read(file).map_err(unreadable)
}

fn read_draft(file: Option<&Path>) -> Result<String, String> {
    let name = file.map_or("standard input".into(), Path::to_string_lossy);
    let unreadable =
        |error: std::io::Error| format!("cannot read {name}: {error}; name a text file, or pipe the draft in");
    let reader: Box<dyn Read> = match file {
        Some(file) => Box::new(std::fs::File::open(file).map_err(unreadable)?),
        None if std::io::stdin().is_terminal() => return Err("no draft was given; name a file, or pipe one in".into()),
        None => Box::new(std::io::stdin()),
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    // The text is not cleaned here, since the corrected draft is to keep its line ends.
    let draft = text::to_unicode(&bytes, None).into_owned();
    text::readable(&draft).map_err(|why| format!("cannot review {name}: {why}; pass plain text or Markdown"))?;
    if bytes.len() == MAX_BYTES {
        let Field { limit, advice, .. } = Field::DRAFT;
        let [read, limit] = [draft.chars().count(), limit].map(|number| text::thousands(number as u64));
        return Err(format!("the draft has {read} characters or more and the limit is {limit}; {advice}"));
    }
    Ok(draft)
}

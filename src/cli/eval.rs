//! `council eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use super::exit::{EXIT_ERROR, Exit};
use super::output::{FormatArgs, Spinner, print_message};
use super::settings::Settings;
use crate::config::Depth;
use crate::eval::{Dataset, EvalRun};

#[derive(clap::Args)]
pub struct EvalArgs {
    /// Labelled drafts, one a line: {"draft": "…", "claims": [{"text": "…", "label": true}]}
    #[arg(value_name = "FILE.jsonl")]
    file: PathBuf,
    /// Take only the first N drafts
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// How thorough to be: quick, standard or deep
    #[arg(long)]
    depth: Option<Depth>,
    /// Start over, even where an unfinished run could be resumed
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    output: FormatArgs,
}

pub async fn run(args: EvalArgs, settings: &Settings) -> Exit {
    let council = settings.council()?;
    let dataset = crate::blocking::run(move || Dataset::read(&args.file)).await?;
    let run = EvalRun {
        council: &council,
        dataset: &dataset,
        limit: args.limit.map_or(usize::MAX, NonZeroUsize::get),
        depth: args.depth.unwrap_or(council.config().depth),
        is_fresh: args.fresh,
    };
    let spinner = Spinner::start();
    let scorecard = run.score(&spinner.options(), |label, message| spinner.print_message(label, message)).await?;
    drop(spinner);
    let printed = args.output.print(&scorecard, |_| scorecard.to_string().trim_end().into())?;
    if scorecard.not_reviewed == scorecard.drafts {
        print_message("error", "nothing could be reviewed; the warnings above say what to fix");
        return Ok(ExitCode::from(EXIT_ERROR));
    }
    Ok(printed)
}

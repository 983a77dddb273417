//! `council debate`.

use super::exit::Exit;
use super::output::{FormatArgs, OutputFormat, Spinner, print_message};
use super::settings::Settings;
use crate::pipeline::Stage;

#[derive(clap::Args)]
pub struct DebateArgs {
    /// The question or proposal to debate
    topic: String,
    #[command(flatten)]
    output: FormatArgs,
}

pub async fn run(args: DebateArgs, settings: &Settings) -> Exit {
    let council = settings.council()?;
    let spinner = Spinner::start();
    let state = council.start_debate(&args.topic, Stage::Results, &spinner.options()).await?;
    drop(spinner);
    if let (Err(why), OutputFormat::Json) = (&state.saved, args.output.format) {
        print_message("warning", &format!("the debate is not saved: {why}"));
    }
    args.output.print(&state.debate, |style| state.show(style))
}

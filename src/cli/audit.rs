//! `council audit`.

use std::path::PathBuf;

use chrono::{Days, Local};

use super::exit::Exit;
use super::output::{self, FormatWithHtml, Spinner};
use super::settings::Settings;
use crate::{audit, blocking, text};

#[derive(clap::Args)]
pub struct AuditArgs {
    /// Transcripts, or folders of them; with none, each client's usual folder is searched
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the turns of this many days, today included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=36_500))]
    days: Option<u32>,
    /// How to print the result; html is one self-contained page
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: FormatWithHtml,
}

pub async fn run(AuditArgs { paths, days, format }: AuditArgs, settings: &Settings) -> Exit {
    let config = settings.load()?;
    let since = days.map(|days| Local::now().date_naive() - Days::new(u64::from(days) - 1));
    let spinner = Spinner::start();
    let show = spinner.options().progress;
    let audit = blocking::run(move || {
        show("Looking for conversations");
        let found =
            if paths.is_empty() { audit::usual_transcripts(&config.env) } else { audit::named_transcripts(&paths) };
        let progress =
            |done, all| show(&format!("Checked {} of {}", text::thousands(done as u64), text::count(all, "file")));
        found.map(|found| audit::scan(found, since, config, &progress))
    })
    .await?;
    drop(spinner);
    if let Some(days) = days.filter(|_| audit.total.turns == 0) {
        let days = text::count(days as usize, "day");
        output::print_message("note", &format!("only the last {days} were read; drop --days to read all"));
    }
    match format {
        FormatWithHtml::Text => output::print(&audit::text(&audit)),
        FormatWithHtml::Json => output::print_json(&audit),
        FormatWithHtml::Html => output::print(&audit::html(&audit)?),
    }
}

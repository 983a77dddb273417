//! `council usage`.

use chrono::{Days, Local};

use super::exit::Exit;
use super::output::FormatArgs;
use super::settings::Settings;
use crate::report::UsageReport;
use crate::store::UsageLog;

#[derive(clap::Args)]
pub struct UsageArgs {
    /// How many days to show, today included
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=36_500))]
    days: u32,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: &UsageArgs, settings: &Settings) -> Exit {
    let log = UsageLog::new(&settings.load()?);
    let since = Local::now().date_naive() - Days::new(u64::from(args.days) - 1);
    let folder = log.folder()?.display();
    let days = log.since(since).map_err(|error| format!("cannot read the log of calls in {folder}: {error}"))?;
    let report = UsageReport::new(since, &days, log.budget_use());
    args.output.print(&report, |_| report.show())
}

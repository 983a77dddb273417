//! Results go to stdout and all else to stderr, with colour and progress only on a terminal.

use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::exit::Exit;
use crate::report::Style;
use crate::reviewers::{DOWNLOADING, Download, RequestOptions};
use crate::text;

/// The `--format` flag.
#[derive(Clone, Copy, clap::Args)]
pub struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: OutputFormat,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
}

/// The values of `--format` where the result can also be a web page.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum FormatWithHtml {
    #[default]
    Text,
    Json,
    Html,
}

impl FormatArgs {
    pub fn print(self, value: &impl Serialize, as_text: impl FnOnce(Style) -> String) -> Exit {
        match self.format {
            OutputFormat::Text => print(&as_text(Style::Terminal)),
            OutputFormat::Json => print_json(value),
        }
    }
}

pub fn print_json(value: &impl Serialize) -> Exit {
    print(&serde_json::to_string_pretty(value)?)
}

/// A closed pipe, as with `head`, is not an error.
pub fn print(result: &str) -> Exit {
    match writeln!(anstream::stdout().lock(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the result: {error}").into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes a labelled message to stderr.
pub fn print_message(label: &str, message: &str) {
    let _ = writeln!(anstream::stderr(), "{}: {}", Style::Terminal.strong(label), text::clean(message).trim_end());
}

/// A line that says what is happening. It is wiped when this is dropped.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn start() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    /// Hides the line while the message is printed.
    pub fn print_message(&self, label: &str, message: &str) {
        self.0.suspend(|| print_message(label, message));
    }

    /// The request options for an interactive run: downloads are allowed, and progress goes to this spinner.
    pub fn options(&self) -> RequestOptions {
        let bar = self.0.clone();
        let progress = Arc::new(move |line: &str| match line.strip_prefix(DOWNLOADING) {
            // A download takes long enough that a log should show it too.
            Some(what) if bar.is_hidden() => print_message("downloading", what.trim_start()),
            _ => bar.set_message(text::one_line(line)),
        });
        RequestOptions { sampler: None, download: Download::Allowed, progress }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

//! Quotes a transcript, a file or git in a sentence. The text is masked first, since a cut could leave part of a secret.

use super::account::Work;
use super::step::WorkStep;
use crate::text;

const QUOTED_CHARS: usize = 120;

impl Work {
    /// The text on one short line.
    pub fn brief(&self, text: &str) -> String {
        shortened(&self.masked(text))
    }

    /// The text as a short code span.
    pub fn code(&self, text: &str) -> String {
        text::code_span(&self.brief(text))
    }

    /// The end of a sentence, which quotes this line if there is one.
    pub fn saying(&self, line: Option<&str>) -> String {
        line.map_or_else(|| ".".into(), |line| format!(": “{}”.", self.brief(line).trim_end_matches('.')))
    }
}

impl WorkStep {
    /// Its command or tool as a short code span, without the parts that may not be sent.
    pub fn as_code(&self) -> String {
        text::code_span(&shortened(&self.listed().input))
    }

    /// What it printed, or nothing if that may not be sent.
    pub fn listed_output(&self) -> &str {
        self.listed().output.as_deref().unwrap_or_default()
    }
}

fn shortened(masked: &str) -> String {
    text::cut(&text::one_line(masked), QUOTED_CHARS).into_owned()
}

//! Runs the parser of a format.

use super::format::DocumentFormat;
use super::output::{ItemWriter, ParseError};
use super::{docx, html, notebook, pdf};

/// HTML has been decoded to UTF-8 already, since the server's header may name its encoding.
pub fn parse(format: DocumentFormat, bytes: &[u8], output: &mut ItemWriter<'_>) -> Result<(), ParseError> {
    match format {
        DocumentFormat::Pdf => pdf::read(bytes, output),
        DocumentFormat::Docx => docx::read(bytes, output),
        DocumentFormat::Html => html::read(&String::from_utf8_lossy(bytes), output),
        DocumentFormat::Notebook => notebook::read(bytes, output),
    }
}

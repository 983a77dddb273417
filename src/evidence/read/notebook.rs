//! The text of a Jupyter notebook: its cells, and what they printed.

use serde_json::Value;

use super::html::fragment_text;
use super::markup::{Break, Markup};
use super::output::{ItemWriter, ParseError};
use super::units::TextLayout;
use crate::text;

const UNREADABLE: &str = "it is not a notebook in Jupyter's format 4; save it as text and pass that";

pub fn read(bytes: &[u8], output: &mut ItemWriter<'_>) -> Result<(), ParseError> {
    let notebook = text::decode(bytes).ok().and_then(|json| serde_json::from_str::<Value>(&json).ok());
    let cells = notebook.as_ref().and_then(|notebook| notebook["cells"].as_array());
    for (index, cell) in cells.ok_or(ParseError::Unreadable(UNREADABLE.into()))?.iter().enumerate() {
        output.check_time()?;
        output.placed(&format!("cell {}", index + 1), &cell_text(cell), TextLayout::Prose)?;
    }
    Ok(())
}

fn cell_text(cell: &Value) -> String {
    if cell["cell_type"] != "code" {
        return joined(&cell["source"]);
    }
    let mut markup = Markup::default();
    markup.code(&joined(&cell["source"]));
    for printed in cell["outputs"].as_array().into_iter().flatten().map(printed) {
        if !printed.trim().is_empty() {
            markup.separate(Break::Paragraph);
            markup.words("Output:");
            markup.code(&printed);
        }
    }
    markup.finish()
}

/// Images and HTML come with a plain form too, though that may only name the object.
fn printed(output: &Value) -> String {
    let data = &output["data"];
    let plain = joined(data.get("text/markdown").unwrap_or(&data["text/plain"]));
    let says_nothing = plain.is_empty() || (plain.starts_with('<') && plain.ends_with('>'));
    match output["output_type"].as_str() {
        Some("stream") => joined(&output["text"]),
        Some("error") => format!("{}: {}", joined(&output["ename"]), joined(&output["evalue"])),
        _ if says_nothing && data.get("text/html").is_some() => fragment_text(&joined(&data["text/html"])),
        _ => plain,
    }
}

/// Text is stored as a string, or as a list of its lines.
fn joined(text: &Value) -> String {
    let lines = text.as_array().map_or(std::slice::from_ref(text), Vec::as_slice);
    lines.iter().filter_map(Value::as_str).collect()
}

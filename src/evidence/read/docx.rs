//! The text of a Word document, with its tracked changes accepted.

use std::collections::HashSet;
use std::io::Read;
use std::iter::repeat_n;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};
use roxmltree::{Document, Node};

use super::markup::{Break, MAX_REPEATED_CHARS, MAX_SPAN, Markup, TextStyle, grouped};
use super::metadata::Metadata;
use super::output::{ItemWriter, MAX_DEPTH, ParseError};
use crate::text::{self, is_among};

const MAX_PART_BYTES: u64 = 50_000_000;
const UNREADABLE: &str = "it is a damaged or unusual DOCX file; save it as text and pass that";
/// Deleted text, a second copy of a drawing, and the pronunciation of a word.
const NEVER_TEXT: &str = "del moveFrom Fallback rt pPr rPr";
/// Stretches of the Symbol font, each with the code of its first character.
const SYMBOL_FONT: [(usize, &str); 4] = [
    (0x28, "()∗+,−./0123456789:;<=>?≅"),
    (0x41, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
    (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xA2, "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
];

type StyledRuns = Vec<(TextStyle, String)>;

pub fn read(bytes: &[u8], output: &mut ItemWriter<'_>) -> Result<(), ParseError> {
    let properties = part(bytes, "docProps/core.xml")?.unwrap_or_default();
    output.describe(Document::parse(&properties).map(|it| metadata(&it)).unwrap_or_default());
    let styles = part(bytes, "word/styles.xml")?.unwrap_or_default();
    let reader =
        DocxReader { heading_styles: Document::parse(&styles).map(|it| heading_styles(&it)).unwrap_or_default() };
    let body = part(bytes, "word/document")?.ok_or_else(unreadable)?;
    output.titled("", &reader.text(&body)?)?;
    for (name, title) in [("word/footnotes.xml", "Footnotes"), ("word/endnotes.xml", "Endnotes")] {
        if let Some(notes) = part(bytes, name)? {
            output.titled(title, &reader.text(&notes)?)?;
        }
    }
    Ok(())
}

fn unreadable() -> ParseError {
    ParseError::Unreadable(UNREADABLE.into())
}

/// The first file of the archive whose name starts with `name`. Word Online calls the body `document2.xml`.
fn part(bytes: &[u8], name: &str) -> Result<Option<String>, ParseError> {
    let archive = ZipArchive::from_slice(bytes).map_err(|_| unreadable())?;
    let mut entries = archive.entries();
    while let Some(entry) = entries.next_entry().map_err(|_| unreadable())? {
        if !entry.file_path().as_ref().starts_with(name.as_bytes()) {
            continue;
        }
        let stored = archive.get_entry(entry.wayfinder()).map_err(|_| unreadable())?.data();
        let mut xml = Vec::new();
        if entry.compression_method() == CompressionMethod::DEFLATE {
            DeflateDecoder::new(stored).take(MAX_PART_BYTES + 1).read_to_end(&mut xml).map_err(|_| unreadable())?;
        } else {
            xml.extend(stored);
        }
        if xml.len() as u64 > MAX_PART_BYTES {
            return Err(ParseError::Limit(format!("it unpacks to over {} MB", MAX_PART_BYTES / 1_000_000)));
        }
        let xml = text::decode(&xml).map_err(|_| unreadable())?;
        return if is_too_deep(&xml) { Err(ParseError::too_deep()) } else { Ok(Some(xml)) };
    }
    Ok(None)
}

/// The XML parser recurses, and a stack that overflows would end a program that has no child processes.
fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    xml.split('<').skip(1).any(|tag| {
        let is_empty = tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !is_empty && !tag.starts_with(['?', '!']) {
            depth += 1;
        }
        depth > MAX_DEPTH
    })
}

fn metadata(properties: &Document<'_>) -> Metadata {
    let field = |name| child(properties.root_element(), &[name]).and_then(|node| node.text());
    Metadata::new(field("title").unwrap_or_default(), ["modified", "created"].into_iter().filter_map(field))
}

/// A style's id is in the author's language, but its name is always English.
fn heading_styles(styles: &Document<'_>) -> HashSet<String> {
    let is_heading = |style: &Node<'_, '_>| {
        let name = value(*style, &["name"]).unwrap_or_default().to_lowercase();
        name.starts_with("heading") || name == "title"
    };
    let headings = styles.root_element().children().filter(is_heading);
    headings.filter_map(|style| attribute(style, "styleId")).map(String::from).collect()
}

struct DocxReader {
    heading_styles: HashSet<String>,
}

impl DocxReader {
    fn text(&self, xml: &str) -> Result<String, ParseError> {
        let document = Document::parse(xml).map_err(|_| unreadable())?;
        Ok(self.content(document.root_element()).finish())
    }

    fn content(&self, parent: Node<'_, '_>) -> Markup {
        let mut markup = Markup::default();
        self.blocks(parent, &mut markup);
        markup
    }

    fn blocks(&self, parent: Node<'_, '_>, markup: &mut Markup) {
        for node in parent.children() {
            match node.tag_name().name() {
                "p" => self.paragraph(node, markup),
                "tbl" => self.table(node, markup),
                name if is_among(name, NEVER_TEXT) => {}
                _ => self.blocks(node, markup),
            }
        }
    }

    fn paragraph(&self, paragraph: Node<'_, '_>, markup: &mut Markup) {
        let line = line(paragraph);
        let style = value(paragraph, &["pPr", "pStyle"]).unwrap_or_default();
        if self.heading_styles.contains(style) || style.starts_with("Heading") {
            return markup.heading(&line);
        }
        let is_item = child(paragraph, &["pPr", "numPr"]).is_some() && !line.is_empty();
        markup.separate(Break::Paragraph);
        markup.verbatim(if is_item { "- " } else { "" });
        markup.verbatim(&line);
    }

    fn table(&self, table: Node<'_, '_>, markup: &mut Markup) {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in nested(table, "tr").into_iter().filter(|row| child(*row, &["trPr", "del"]).is_none()) {
            let mut cells = vec![String::new(); count(row, &["trPr", "gridBefore"]).unwrap_or(0)];
            for cell in nested(row, "tc") {
                let merge = child(cell, &["tcPr", "vMerge"]);
                let continues = merge.is_some_and(|merge| attribute(merge, "val") != Some("restart"));
                let above = rows.last().and_then(|above| above.get(cells.len())).filter(|_| continues);
                let text = above.cloned().unwrap_or_else(|| self.content(cell).into_line());
                let span = count(cell, &["tcPr", "gridSpan"]).unwrap_or(1);
                let repeated = text::cut(&text, MAX_REPEATED_CHARS).into_owned();
                cells.push(if continues { repeated.clone() } else { text });
                cells.extend(repeat_n(repeated, span.saturating_sub(1)));
            }
            rows.push(cells);
        }
        markup.table(&rows, usize::from(rows.len() > 1));
    }
}

fn line(parent: Node<'_, '_>) -> String {
    let (mut runs, mut markup) = (StyledRuns::new(), Markup::default());
    collect_runs(parent, TextStyle::Plain, &mut runs);
    markup.runs(&runs);
    markup.finish()
}

fn collect_runs(parent: Node<'_, '_>, style: TextStyle, runs: &mut StyledRuns) {
    for node in parent.children() {
        let operand = |name| child(node, &[name]).map(|part| grouped(&line(part))).unwrap_or_default();
        match node.tag_name().name() {
            "t" => runs.push((style, node.text().unwrap_or_default().into())),
            "tab" | "br" | "cr" => runs.push((style, " ".into())),
            "sym" => runs.push((style, symbol(node).map_or_else(|| "[symbol]".to_owned(), String::from))),
            "noBreakHyphen" => runs.push((style, "-".into())),
            "r" => collect_runs(node, run_style(node).unwrap_or(style), runs),
            // A paragraph in a text box.
            "p" => runs.push((style, format!(" {} ", line(node)))),
            "footnoteReference" | "endnoteReference" => {
                runs.push((TextStyle::Plain, format!("[{}]", attribute(node, "id").unwrap_or_default())));
            }
            "footnoteRef" | "endnoteRef" => {
                let id = node.ancestors().find_map(|note| attribute(note, "id"));
                runs.push((TextStyle::Plain, format!("[{}] ", id.unwrap_or_default())));
            }
            // The parts of an equation.
            "sup" => runs.push((TextStyle::Superscript, line(node))),
            "sub" => runs.push((TextStyle::Subscript, line(node))),
            "f" => runs.push((style, format!(" {}/{}", operand("num"), operand("den")))),
            "rad" => runs.extend([(TextStyle::Superscript, operand("deg")), (style, format!("√{}", operand("e")))]),
            "d" => runs.push((style, format!("({})", line(node)))),
            name if is_among(name, NEVER_TEXT) => {}
            _ => collect_runs(node, style, runs),
        }
    }
}

/// Word stores an inserted symbol as a code in a font, usually with 0xF000 added.
fn symbol(node: Node<'_, '_>) -> Option<char> {
    let code = usize::from_str_radix(attribute(node, "char")?, 16).ok()? & 0xFF;
    let found = SYMBOL_FONT.iter().find_map(|(first, characters)| characters.chars().nth(code.checked_sub(*first)?));
    found.filter(|_| attribute(node, "font") == Some("Symbol"))
}

fn run_style(run: Node<'_, '_>) -> Option<TextStyle> {
    let is_on =
        |name| child(run, &["rPr", name]).is_some_and(|it| !matches!(attribute(it, "val"), Some("0" | "false")));
    match value(run, &["rPr", "vertAlign"]) {
        _ if is_on("strike") || is_on("dstrike") => Some(TextStyle::Struck),
        Some("superscript") => Some(TextStyle::Superscript),
        Some("subscript") => Some(TextStyle::Subscript),
        _ => None,
    }
}

/// The children with this name, and those that a content control wraps.
fn nested<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> Vec<Node<'a, 'i>> {
    let children = parent.children();
    children.flat_map(|node| if node.tag_name().name() == name { vec![node] } else { nested(node, name) }).collect()
}

// Names are compared without their namespace, which differs between the strict and the transitional format.
fn child<'a, 'i>(parent: Node<'a, 'i>, path: &[&str]) -> Option<Node<'a, 'i>> {
    path.iter().try_fold(parent, |node, name| node.children().find(|child| child.tag_name().name() == *name))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn value<'a>(parent: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    attribute(child(parent, path)?, "val")
}

fn count(parent: Node<'_, '_>, path: &[&str]) -> Option<usize> {
    Some(value(parent, path)?.parse::<usize>().ok()?.min(MAX_SPAN))
}

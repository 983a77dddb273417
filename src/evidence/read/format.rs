//! Which parser a source needs, and which encoding a page declares.

use encoding_rs::{Encoding, UTF_8};
use html5ever::TokenizerResult;
use memchr::memmem;
use mime::Mime;
use serde::{Deserialize, Serialize};

use crate::text;

/// How far into a page its doctype and charset are looked for.
const HEAD_BYTES: usize = 2048;

/// The formats whose text has to be extracted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DocumentFormat {
    Pdf,
    Docx,
    Html,
    Notebook,
}

impl DocumentFormat {
    /// By the content where that tells, and else by the name of the file or the URL.
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        if head(bytes).trim_start().starts_with("%pdf-") {
            return Some(Self::Pdf);
        }
        if bytes.starts_with(b"PK\x03\x04") && memmem::find(bytes, b"word/document").is_some() {
            return Some(Self::Docx);
        }
        match extension(name).as_str() {
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "ipynb" => Some(Self::Notebook),
            _ => None,
        }
    }
}

/// In lower case, without a URL's query.
pub fn extension(name: &str) -> String {
    let path = if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    text::extension(file).to_lowercase()
}

pub fn is_html(content_type: &str, bytes: &[u8]) -> bool {
    content_type.contains("html") || head(bytes).trim_start().starts_with("<!doctype html")
}

/// The encoding that a `Content-Type` names.
pub fn charset(content_type: &str) -> Option<&'static Encoding> {
    Encoding::for_label(content_type.parse::<Mime>().ok()?.get_param(mime::CHARSET)?.as_str().as_bytes())
}

/// The encoding that a page's `<meta>` tag names, as the HTML parser reports it.
pub fn meta_charset(html: &[u8]) -> Option<&'static Encoding> {
    let parser = html5ever::parse_document(dom_query::Document::default(), Default::default());
    parser.input_buffer.push_back(head(html).into());
    loop {
        match parser.tokenizer.feed(&parser.input_buffer) {
            // A tag that can be read as ASCII is not in UTF-16, whatever it says.
            TokenizerResult::EncodingIndicator(label) => {
                return Some(Encoding::for_label(label.as_bytes())?.output_encoding());
            }
            TokenizerResult::Script(_) => {}
            TokenizerResult::Done => return None,
        }
    }
}

fn head(bytes: &[u8]) -> String {
    text::to_unicode(&bytes[..bytes.len().min(HEAD_BYTES)], Some(UTF_8)).to_lowercase()
}

//! The text of a PDF. The parser panics on odd files and recurses without end on circular ones, so it is contained.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, ObjectId, PlainTextOutput};

use crate::evidence::worker::THREAD_NAME;

const MAX_NESTING: usize = 32;
const UNREADABLE: &str = "it is a damaged or unusual PDF; save it as text and pass that";

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"%PDF-")
}

/// The pages that can be read, each with its number.
pub fn pages(bytes: &[u8]) -> Result<Vec<(u32, String)>, String> {
    let mut document = contained(|| Document::load_mem(bytes).ok()).ok_or(UNREADABLE)?;
    if document.is_encrypted() && contained(|| document.decrypt("").ok()).is_none() {
        return Err("it is a PDF that needs a password".into());
    }
    let read = |(number, id)| Some((number, contained(|| page_text(&document, number, id))?));
    let pages: Vec<_> = document.get_pages().into_iter().filter_map(read).collect();
    if pages.is_empty() { Err(UNREADABLE.into()) } else { Ok(pages) }
}

fn page_text(document: &Document, number: u32, id: ObjectId) -> Option<String> {
    let lineage: Vec<_> =
        std::iter::successors(document.get_dictionary(id).ok(), |node| dictionary(document, node, b"Parent"))
            .take(MAX_NESTING)
            .collect();
    let resources = lineage.iter().find_map(|node| dictionary(document, node, b"Resources"));
    let content = document.get_page_content(id).ok()?;
    if lineage.len() == MAX_NESTING || resources.is_some_and(|resources| is_endless(document, &content, resources, 0)) {
        return None;
    }
    let mut text = String::new();
    pdf_extract::output_doc_page(document, &mut PlainTextOutput::new(&mut text), number).ok()?;
    Some(text)
}

/// Whether the content draws a form that draws itself. That would overflow the stack, which nothing can catch.
fn is_endless(document: &Document, content: &[u8], resources: &Dictionary, depth: usize) -> bool {
    let Some(forms) = dictionary(document, resources, b"XObject") else { return false };
    let Ok(content) = Content::decode(content) else { return false };
    let drawn = content.operations.iter().filter(|operation| operation.operator == "Do");
    let form = |name: &Object| forms.get_deref(name.as_name().ok()?, document).ok()?.as_stream().ok();
    drawn.filter_map(|operation| form(operation.operands.first()?)).any(|form| {
        let resources = dictionary(document, &form.dict, b"Resources").unwrap_or(resources);
        let content = form.decompressed_content().unwrap_or_else(|_| form.content.clone());
        depth == MAX_NESTING || is_endless(document, &content, resources, depth + 1)
    })
}

fn dictionary<'a>(document: &'a Document, within: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    within.get_deref(key, document).ok()?.as_dict().ok()
}

/// A panic here becomes a warning about the source, so it is logged and not printed as a crash.
fn contained<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match std::thread::current().name() {
            Some(THREAD_NAME) => tracing::debug!("a reader gave up: {panic}"),
            _ => usual(panic),
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

#[cfg(test)]
mod tests {
    use pdf_extract::{Stream, dictionary};

    use super::*;

    /// A page for each content stream. The form `/Loop` draws itself.
    fn pdf(contents: &[&str]) -> Vec<u8> {
        let mut document = Document::with_version("1.5");
        let tree = document.new_object_id();
        let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica"};
        let form = document.add_object(Stream::new(dictionary! {}, b"/Loop Do".to_vec()));
        let page = |content: &&str| {
            let content = document.add_object(Stream::new(dictionary! {}, content.as_bytes().to_vec()));
            Object::from(document.add_object(dictionary! {"Type" => "Page", "Parent" => tree, "Contents" => content}))
        };
        let pages = dictionary! {
            "Type" => "Pages",
            "Kids" => contents.iter().map(page).collect::<Vec<_>>(),
            "MediaBox" => [0, 0, 600, 800].map(Object::from).to_vec(),
            "Resources" => dictionary! {"Font" => dictionary! {"F" => font}, "XObject" => dictionary! {"Loop" => form}},
        };
        document.objects.insert(tree, pages.into());
        let catalog = document.add_object(dictionary! {"Type" => "Catalog", "Pages" => tree});
        document.trailer.set("Root", catalog);
        let mut bytes = Vec::new();
        document.save_to(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_page_that_panics_or_draws_itself_costs_only_that_page() {
        let read =
            pages(&pdf(&["BT /Absent 12 Tf (a) Tj ET", "/Loop Do", "BT /F 12 Tf (Kilns are hot.) Tj ET"])).unwrap();
        assert!(matches!(&read[..], [(3, text)] if text.trim() == "Kilns are hot."), "{read:?}");
    }

    #[test]
    fn a_damaged_file_is_an_error() {
        assert_eq!(pages(&pdf(&["BT ET"])[..100]).unwrap_err(), UNREADABLE);
    }
}

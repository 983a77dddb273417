//! Shows the library one page of a document with its spacing mended, and bounds the drawing that the page may ask for.
//!
//! The library walks the whole page tree for each page that it reads, which makes a long document take quadratic time.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use unpdf::Result;
use unpdf::parser::backend::{
    BackendFontInfo, ContentOp, DecodedRun, DecodedText, GlyphAdvance, PageBox, PageContent, PageId, PaintedXObject,
    PdfBackend, PdfMetadataRaw, RawBackend, RawOutlineItem, RawXObject, ResourceScope,
};

use super::bitmap_fonts;
use super::spacing::{self, PdfFont};

/// For a page's instructions, counting a form each time that it is drawn.
const MAX_CONTENT_BYTES: usize = 6_000_000;
/// What drawing a form or an image counts for, beside its content.
const DRAWING_BYTES: usize = 100;

pub struct SinglePage<'a> {
    document: &'a RawBackend,
    number: u32,
    id: PageId,
    content_bytes: AtomicUsize,
    /// Of the bitmap fonts that the page selects itself, and not through a form.
    scales: OnceLock<HashMap<Vec<u8>, f32>>,
}

impl<'a> SinglePage<'a> {
    pub fn new(document: &'a RawBackend, number: u32, id: PageId) -> Self {
        Self { document, number, id, content_bytes: AtomicUsize::new(0), scales: OnceLock::new() }
    }

    pub fn is_over_budget(&self) -> bool {
        self.content_bytes.load(Ordering::Relaxed) > MAX_CONTENT_BYTES
    }

    fn scale(&self, scope: ResourceScope, font: &[u8]) -> Option<f32> {
        self.scales.get().filter(|_| scope.form.is_none())?.get(font).copied()
    }

    fn font(&self, name: &[u8]) -> PdfFont {
        let scope = ResourceScope::page(self.id);
        let space = self.glyph_advances(scope, name, b" ").and_then(|mut glyphs| glyphs.pop());
        let space_width = space.filter(|space| space.is_word_space && space.width > 0.0).map(|space| space.width);
        PdfFont { scale: self.scale(scope, name), space_width }
    }

    /// False once the budget is spent.
    fn spend(&self, bytes: usize) -> bool {
        self.content_bytes.fetch_add(bytes, Ordering::Relaxed);
        !self.is_over_budget()
    }
}

macro_rules! delegate {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            self.document.$name($($argument),*)
        })*
    };
}

impl PdfBackend for SinglePage<'_> {
    fn pages(&self) -> BTreeMap<u32, PageId> {
        BTreeMap::from([(self.number, self.id)])
    }

    fn page_content_with_losses(&self, page: PageId) -> Result<PageContent> {
        let mut content = self.document.page_content_with_losses(page)?;
        if !self.spend(content.data.len()) {
            content.data.clear();
        }
        Ok(content)
    }

    fn xobject(&self, scope: ResourceScope, name: &[u8]) -> Option<PaintedXObject> {
        if !self.spend(DRAWING_BYTES) {
            return None;
        }
        let object = self.document.xobject(scope, name)?;
        let bytes = match &object {
            PaintedXObject::Form(form) => form.content.as_ref().map_or(0, Vec::len),
            _ => 0,
        };
        self.spend(bytes).then_some(object)
    }

    fn decode_content(&self, data: &[u8]) -> Result<Vec<ContentOp>> {
        let operations = self.document.decode_content(data)?;
        // The page's own content is decoded before that of any form.
        if self.scales.get().is_some() {
            return Ok(spacing::normalize(operations, |_| PdfFont::default()));
        }
        self.scales.get_or_init(|| bitmap_fonts::scales(self.document, self.id, &operations));
        Ok(spacing::normalize(operations, |name| self.font(name)))
    }

    fn decode_text(&self, scope: ResourceScope, font: &[u8], codes: &[u8]) -> DecodedText {
        match self.scale(scope, font) {
            Some(_) => self.document.decode_text(scope, font, &bitmap_fonts::spell_ligatures(codes)),
            None => self.document.decode_text(scope, font, codes),
        }
    }

    fn glyph_advances(&self, scope: ResourceScope, font: &[u8], codes: &[u8]) -> Option<Vec<GlyphAdvance>> {
        let mut glyphs = self.document.glyph_advances(scope, font, codes)?;
        if let Some(scale) = self.scale(scope, font) {
            glyphs.iter_mut().for_each(|glyph| glyph.width /= scale);
        }
        Some(glyphs)
    }

    fn decode_run(&self, scope: ResourceScope, font: &[u8], codes: &[u8]) -> DecodedRun {
        let mut run = self.document.decode_run(scope, font, codes);
        if self.scale(scope, font).is_some() {
            let decoded = self.decode_text(scope, font, codes);
            run.clusters = run.clusters.filter(|_| decoded.text == run.decoded.text);
            (run.decoded, run.glyphs) = (decoded, self.glyph_advances(scope, font, codes));
        }
        run
    }

    delegate! {
        fn page_fonts(scope: ResourceScope) -> Result<Vec<BackendFontInfo>>;
        fn page_content(page: PageId) -> Result<Vec<u8>>;
        fn is_vertical_font(scope: ResourceScope, font: &[u8]) -> bool;
        fn metadata() -> PdfMetadataRaw;
        fn page_box(page: PageId) -> PageBox;
        fn crop_box(page: PageId) -> PageBox;
        fn page_rotation(page: PageId) -> u16;
        fn struck_out_areas(page: PageId) -> Vec<PageBox>;
        fn outline() -> Result<Vec<RawOutlineItem>>;
        fn page_xobjects(page: PageId) -> Result<Vec<RawXObject>>;
    }
}

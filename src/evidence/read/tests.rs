//! The parsers as a program without child processes runs them. PDFs are tested through the binary.

use std::io::Write;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rawzip::ZipArchiveWriter;
use serde_json::{Value, json};

use super::*;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, String> {
    let (stop, _guard) = Stop::before(tokio::time::Instant::now() + Duration::from_secs(600));
    let (name, bytes) = (name.to_string(), bytes.as_ref().to_vec());
    let reading = crate::blocking::detach(move || file(&name, &bytes, Origin::Given, &stop));
    futures::executor::block_on(reading).expect("no parser panics")
}

fn text_of(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let document = read(name, bytes).unwrap();
    assert_eq!(document.gap, None);
    document.passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>().join("\n\n")
}

fn docx(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, content) in parts {
        let (mut entry, config) = archive
            .new_file(format!("{}/{name}.xml", if *name == "core" { "docProps" } else { "word" }))
            .start()
            .unwrap();
        let mut writer = config.wrap(&mut entry);
        write!(writer, "<root xmlns='urn:word'>{content}</root>").unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

#[test]
fn a_page_is_reduced_to_its_main_text() {
    let html = "<title>Kiln</title><nav>Home</nav><script>track()</script><main><p>Fires at 900&nbsp;°C &amp; up.\
        <h2>Limits</h2><table><tr><td>Load</td><td>12 kg</td></table><pre># not a heading</pre></main>";
    let passages = read("a.html", html).unwrap().passages;
    let found: Vec<_> = passages.iter().map(|passage| (&*passage.heading, &*passage.text)).collect();
    let limits = "## Limits\n\n| Load | 12 kg |\n\n```\n# not a heading\n```";
    assert_eq!(found, [("Kiln", "Fires at 900 °C & up."), ("Limits", limits)]);
}

/// Each is read alone, and again in a page that is long enough for its article to be guessed at.
#[test]
fn figures_keep_their_meaning() {
    let filler =
        "<p>The kiln is loaded in the morning, fired through the day, and left to cool overnight.</p>".repeat(60);
    for (html, expected) in [
        ("2<sup>64</sup> &minus; 1", "2^64 − 1"),
        ("in 1987<sup><a href=#n>4</a></sup>, on the 1<sup>st</sup><sup>[5]</sup>", "in 1987^4, on the 1st[5]"),
        ("2<sup>n + 1</sup> and 10<sup>-3</sup>5", "2^(n + 1) and 10^-3 5"),
        ("H<sub>2</sub>O, 101<sub>2</sub> and log<sub>2</sub>8", "H2O, 101_2 and log2 8"),
        ("<s>8</s>12 and <del>no </del><ins>yes</ins>", "~~8~~12 and ~~no~~ yes"),
        ("<math><msup><mn>2</mn><mn>64</mn></msup><annotation>2^{64}</annotation></math>", "2^64"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>2</mn></mrow></mfrac></math>", "3 1/(n+2)"),
        ("<span class=katex-mathml><math><msqrt><mn>2</mn></msqrt></math></span><span class=katex-html>2</span>", "√2"),
        ("<span style='text-decoration: line-through'>8</span>12", "~~8~~12"),
        ("<span class='old line-through'>8</span>12", "~~8~~12"),
        ("<span hidden>12</span>34", "12 34"),
        ("a \u{fb01}ne tem&shy;perature", "a fine temperature"),
    ] {
        for padding in ["", &filler] {
            let text = text_of("a.html", format!("<article><p>It is {html} here.</p>{padding}</article>"));
            assert_eq!(text.lines().next().unwrap(), format!("It is {expected} here."));
        }
    }
}

#[test]
fn hidden_text_is_read_once() {
    let html = "<main>Loading<div role=tabpanel hidden>On Linux, 12.</div></main><aside>Advert</aside>\
        <div hidden id=S:0><p>Streamed.<p hidden>Inner.</div>";
    assert_eq!(text_of("a.html", html), "Loading\n\nOn Linux, 12.\n\nStreamed.\n\nInner.");
}

#[test]
fn a_cell_stays_in_its_column() {
    let html = "<table><tr><th rowspan=2>Kiln<th colspan=2>Load<tr><th>Cold<th>Hot\
        <tr><td rowspan=2>K|1<td><td>8<tr><td>12<td><p>9<p>10</table>";
    let rows = ["| Kiln | Load Cold | Load Hot |", "| --- | --- | --- |", "| K\\|1 |  | 8 |", "| K\\|1 | 12 | 9 10 |"];
    assert_eq!(text_of("a.html", html), rows.join("\n"));
    assert_eq!(text_of("a.html", "<table><tr><td>Menu<td><h1>Kilns</h1>Hot.</table>"), "Menu\n\n## Kilns\n\nHot.");
}

#[test]
fn deep_nesting_ends_a_page_and_keeps_its_start() {
    for (start, tag, count) in [("", "<b>", 500_000), ("", "<div>", 100_000), ("<table>", "<span>", 3000)] {
        let document = read("a.html", format!("<p>Kilns are hot.</p>{start}{}Lost", tag.repeat(count))).unwrap();
        assert_eq!(document.passages[0].text, "Kilns are hot.");
        assert!(document.gap.unwrap().contains("nested more than 512 deep"), "{tag}");
    }
}

#[test]
fn a_declared_encoding_is_honoured() {
    for tag in [
        "<meta charset=\"KOI8-R\">",
        "<script></script><meta http-equiv='Content-Type' content='text/html; charset=koi8-r'>",
        "<!-- <meta charset=utf-8> --><meta charset = koi8-r />",
    ] {
        assert_eq!(text_of("a.html", encoding_rs::KOI8_R.encode(&format!("{tag}<p>Да</p>")).0), "Да", "{tag}");
    }
}

#[test]
fn a_masked_file_keeps_its_line_numbers() {
    let content = format!("token = ghp_{}\r\n\r\n# Limits\r\nTen a day.\r\n", "a1".repeat(15));
    let passages = read("a.md", content).unwrap().passages;
    assert_eq!(passages[0].text, "token = [secret masked]");
    assert_eq!(passages[1].cite(passages[1].text.find("Ten").unwrap()), "a.md:4");
}

#[test]
fn a_notebook_is_its_cells_and_their_output() {
    let notebook = json!({"cells": [
        {"cell_type": "markdown", "source": ["# Loads\n", "In \"kg\"."]},
        {"cell_type": "code", "source": "# the most\nmax(loads)", "outputs": [
            {"output_type": "execute_result", "data": {"text/plain": ["12"], "image/png": "iVBORw0KGgo"}},
            {"output_type": "error", "ename": "KeyError", "evalue": "'k9'"},
        ]},
    ]});
    let passages = read("a.ipynb", notebook.to_string()).unwrap().passages;
    let found: Vec<_> = passages.iter().map(|passage| (&*passage.heading, text::one_line(&passage.text))).collect();
    let code = "``` # the most max(loads) ``` Output: ``` 12 ``` Output: ``` KeyError: 'k9' ```";
    assert_eq!(found, [("cell 1: Loads", "# Loads In \"kg\".".into()), ("cell 2", code.into())]);
    assert!(read("a.ipynb", "{").unwrap_err().contains("not a notebook"));
}

#[test]
fn a_notebooks_html_is_read_where_the_plain_form_only_names_it() {
    let data = json!({"text/plain": ["<IPython.core.display.HTML object>"], "text/html": ["<b>93%</b> fired"]});
    let outputs = json!([{"output_type": "display_data", "data": data}]);
    let notebook = json!({"cells": [{"cell_type": "code", "source": "show()", "outputs": outputs}]});
    assert_eq!(text::one_line(&text_of("a.ipynb", notebook.to_string())), "``` show() ``` Output: ``` 93% fired ```");
}

#[test]
fn a_word_document_is_read_with_its_changes_accepted() {
    let body = "<p><pPr><pStyle val='Titre1'/></pPr><r><t>Loads</t></r></p>\
        <p><r><t>It ho</t></r><r><t>lds </t></r><del><r><t>8</t></r></del><ins><r><t>2</t></r></ins>\
        <r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>4</t></r>\
        <r><tab/><t>pots in 1987</t><footnoteReference id='4'/><instrText>PAGE</instrText></r></p>\
        <tbl><tr><tc><p><r><t>Kiln</t></r></p></tc><tc><p><r><t>Load</t></r></p></tc></tr>\
        <tr><tc><tcPr><vMerge val='restart'/></tcPr><p><r><t>K1</t></r></p></tc><tc><p><r><t>8</t></r></p></tc></tr>\
        <tr><tc><tcPr><vMerge/></tcPr><p/></tc><tc><p><r><rPr><strike/></rPr><t>9</t></r></p></tc></tr></tbl>";
    let styles = "<style styleId='Titre1'><name val='heading 1'/></style>";
    let notes = "<footnote id='4'><p><r><footnoteRef/><t>Or 1988.</t></r></p></footnote>";
    let file = docx(&[("document", body), ("styles", styles), ("footnotes", notes)]);
    let table = "| Kiln | Load |\n| --- | --- |\n| K1 | 8 |\n| K1 | ~~9~~ |";
    assert_eq!(text_of("a", &file), format!("## Loads\n\nIt holds 2^64 pots in 1987[4]\n\n{table}\n\n[4] Or 1988."));
    assert!(read("a.docx", &file[..100]).unwrap_err().contains("damaged"));
}

#[test]
fn a_symbol_in_a_word_document_is_not_dropped() {
    for (font, code, expected) in
        [("Symbol", "F0B1", "9±3"), ("Symbol", "00A3", "9≤3"), ("Wingdings", "F0B1", "9[symbol]3")]
    {
        let body = format!("<p><r><t>9</t><sym font='{font}' char='{code}'/><t>3</t></r></p>");
        assert_eq!(text_of("a.docx", docx(&[("document", body.as_str())])), expected);
    }
}

#[test]
fn a_word_document_that_is_nested_too_deeply_is_skipped() {
    let file = docx(&[("document", &("<p>".repeat(200_000) + &"</p>".repeat(200_000)))]);
    assert!(read("a.docx", file).unwrap().gap.unwrap().contains("nested more than 512 deep"));
}

#[test]
fn a_passage_has_its_documents_title_and_date() {
    let page = |head: &str| format!("<title>Kilns</title>{head}<p>Hot.").into_bytes();
    let published = "<meta name=DC.Date content=2020-01-02>";
    let changed = r#"<script type="application/ld+json">{"@graph": [{}, {"dateModified": "2024-03-01"}]}</script>"#;
    let core = "<title>Kilns</title><created>2020-01-02T00:00:00Z</created><modified>2024-03-01T09:00:00Z</modified>";
    for (name, bytes, date) in [
        ("a.html", page(""), ""),
        ("a.html", page(published), "2020-01-02"),
        ("a.html", page(&format!("{published}{changed}")), "2024-03-01"),
        ("a.html", page("<meta property=article:modified_time content=2024-03-01T09:00Z>"), "2024-03-01"),
        ("a.docx", docx(&[("document", "<p><r><t>Hot.</t></r></p>"), ("core", core)]), "2024-03-01"),
    ] {
        let passage = read(name, bytes).unwrap().passages.remove(0);
        assert_eq!((&*passage.title, &*passage.date), ("Kilns", date));
    }
}

/// Texts made of these atoms, which `¦` separates.
fn made_of(atoms: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(atoms.split('¦').collect::<Vec<_>>()), 0..60).prop_map(|atoms| atoms.concat())
}

/// Well-formed XML with Word's names in any order.
fn word_xml() -> impl Strategy<Value = String> {
    const NAMES: &str = "p r t tbl tr tc tcPr gridSpan vMerge trPr gridBefore rPr vertAlign sup sub f num rad d sdt";
    let values = vec!["0", "2", "99999999999", "-1", "restart", "superscript"];
    made_of("1¦ ¦脑¦(¦)¦|").prop_recursive(6, 60, 4, move |inner| {
        let parts =
            (select(NAMES.split(' ').collect::<Vec<_>>()), select(values.clone()), prop::collection::vec(inner, 0..4));
        parts.prop_map(|(name, value, children)| format!("<{name} val='{value}'>{}</{name}>", children.concat()))
    })
}

/// JSON with a notebook's names and values in any order.
fn notebook_json() -> impl Strategy<Value = Value> {
    const NAMES: [&str; 8] = ["cell_type", "source", "outputs", "output_type", "text", "data", "text/plain", "ename"];
    let leaves = ["code", "stream", "error", "```\n", "# 脑", "\u{0}"].map(Value::from);
    select([&leaves[..], &[Value::Null, json!(-1)]].concat()).prop_recursive(4, 40, 6, |inner| {
        let fields = prop::collection::vec((select(&NAMES[..]), inner.clone()), 0..6);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), fields.prop_map(Value::from_iter)]
    })
}

const HTML: &str = "<table>¦</table>¦<tr>¦<td>¦<th colspan=0>¦<td rowspan=99 colspan=3>¦<thead>¦<caption>¦<sup>¦</sup>¦<sub>¦\
    <s>¦<math>¦</math>¦<msup>¦<mfrac>¦<mn>¦</mn>¦<pre>¦<li>¦<h2>¦<p hidden>¦<main>¦<title>¦</title>¦<br>¦12¦脑¦ ¦(¦)¦|¦&#0;";
const CSV: &str = "a¦12¦脑¦,¦;¦\t¦\"¦\n¦\r\n¦ ¦|";

proptest! {
    // `PROPTEST_CASES=100000` makes these fuzzers.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_html_keeps_its_first_paragraph(html in made_of(HTML)) {
        let page = format!("<main><p>Kilns are hot.</p>{html}");
        prop_assert!(text_of("a.html", page).starts_with("Kilns are hot."));
    }

    #[test]
    fn any_word_document_keeps_its_first_paragraph(xml in word_xml()) {
        let file = docx(&[("document", &format!("<p><r><t>Kilns are hot.</t></r></p>{xml}"))]);
        prop_assert!(text_of("a.docx", file).starts_with("Kilns are hot."));
    }

    #[test]
    fn any_notebook_keeps_its_first_cell(cells in prop::collection::vec(notebook_json(), 0..4)) {
        let cells = [vec![json!({"cell_type": "markdown", "source": "Kilns are hot."})], cells].concat();
        let notebook = json!({"cells": cells}).to_string();
        prop_assert!(text_of("a.ipynb", notebook).starts_with("Kilns are hot."));
    }

    #[test]
    fn any_csv_is_read_whole(rows in made_of(CSV)) {
        let content = format!("kiln{}", rows.repeat(30));
        let inked = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(inked(&text_of("a.csv", &content)), inked(&content));
    }
}

//! Puts a table's rows into words. A cell means little without the name of its column.

use crate::text::plain;

const TICKS: [char; 4] = ['✓', '✔', '✅', '☑'];
const CROSSES: [char; 4] = ['✗', '✘', '❌', '×'];

/// Something that a row says.
#[derive(Debug, PartialEq)]
pub struct RowFact {
    pub words: String,
    /// The column of a tick or a cross. Without it, the model would take any column's tick as support for a claim.
    pub only_about: Option<String>,
}

/// The whole row and, where it has several values, each of them alone. Ticks and crosses become sentences.
pub fn facts(columns: &[String], cells: &[String]) -> Vec<RowFact> {
    let has_marks = cells.iter().any(|cell| cell.contains(TICKS) || cell.contains(CROSSES));
    let general = |words| RowFact { words, only_about: None };
    if columns.len() != cells.len() {
        // With no head, nothing tells which column a tick or an empty cell belongs to.
        let is_readable = !has_marks && !cells.iter().any(String::is_empty);
        return is_readable.then(|| general(cells.join("; "))).into_iter().collect();
    }
    let (mut facts, mut named) = (Vec::new(), Vec::new());
    for (column, cell) in columns.iter().zip(cells) {
        if cell.starts_with(TICKS) || cell.starts_with(CROSSES) || (has_marks && cell.is_empty()) {
            let verb = if cell.starts_with(TICKS) { "is" } else { "is not" };
            let words = format!("{} {verb} available for {column}.", cells[0]);
            facts.push(RowFact { words, only_about: (columns.len() > 2).then(|| column.clone()) });
        } else if !cell.is_empty() {
            named.push(if column.is_empty() { cell.clone() } else { format!("{column}: {cell}") });
        }
    }
    let values = named.iter().skip(1).filter(|_| named.len() > 2);
    facts.extend(values.map(|value| general(format!("{}; {value}", named[0]))));
    facts.extend((named.len() > usize::from(has_marks)).then(|| general(named.join("; "))));
    facts
}

/// The cells of a row of Markdown.
pub fn cells(row: &str) -> Vec<String> {
    let row = row.trim().replace("\\|", "¦");
    let row = row.strip_prefix('|').unwrap_or(&row);
    // Alone, a cell such as `-` or `1.` would be read as a list and lose its text.
    let words = |cell: &str| Some(plain(cell)).filter(|words| !words.is_empty()).unwrap_or_else(|| cell.trim().into());
    row.strip_suffix('|').unwrap_or(row).split('|').map(words).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_with_its_row_and_column() {
        let head = "| | Free | Team |";
        for (head, row, expected) in [
            (head, "| SSO | | ✓ |", &["SSO is not available for Free.", "SSO is available for Team."][..]),
            (head, "| Seats | 3 | **9** |", &["Seats; Free: 3", "Seats; Team: 9", "Seats; Free: 3; Team: 9"]),
            ("", "| Seats | 3 | 9 |", &["Seats; 3; 9"]),
            ("", "| SSO | | ✓ |", &[]),
        ] {
            assert_eq!(facts(&cells(head), &cells(row)).into_iter().map(|it| it.words).collect::<Vec<_>>(), expected);
        }
    }
}

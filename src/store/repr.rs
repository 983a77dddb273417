//! Council of Mine saved each reply as the Python repr of the object that held it. This finds the text again.
//!
//! FastMCP 2.13 gives `type='text' text='…' annotations=None meta=None`, and 2.14 gives
//! `SamplingResult(text='…', result='…', history=[…])`. Either may be cut short, and a vote's reasoning often
//! begins in the middle of the text.

const OPENINGS: [&str; 2] = ["type='text' text=", "SamplingResult(text="];
const AFTER_TEXT: &str = " annotations=None meta=None";
const BEFORE_RESULT: &str = ", result=";
const CUT_MARK: &str = "... [truncated]";
/// A vote's reasoning is cut at this many characters.
const REASONING_LIMIT: usize = 1000;

/// The text inside a repr. Anything else comes back as it is, but for its escaped joiners.
pub fn plain(saved: &str) -> String {
    let body = saved.strip_suffix(CUT_MARK).unwrap_or(saved);
    let is_cut = body.len() < saved.len() || saved.chars().count() == REASONING_LIMIT;
    let opened = OPENINGS.iter().find_map(|opening| body.strip_prefix(opening)?.split_at_checked(1));
    let (literal, end) = match opened {
        Some((quote @ ("'" | "\""), literal)) => {
            (literal, quotes(literal).find(|at| literal[*at..].starts_with(quote)))
        }
        _ => match end_of_tail(body, is_cut) {
            None if !is_cut => return saved.replace(r"\u200c", "\u{200c}").replace(r"\u200d", "\u{200d}"),
            end => (body, end),
        },
    };
    match end {
        Some(end) => unescape(&literal[..end]).trim().to_owned(),
        None => unescape(literal).trim_start().to_owned() + CUT_MARK,
    }
}

/// The closing quote of a text whose opening quote was lost. Only what follows it tells it from an apostrophe.
fn end_of_tail(tail: &str, is_cut: bool) -> Option<usize> {
    let followed_by = |fits: &dyn Fn(&str) -> bool| quotes(tail).find(|at| fits(&tail[at + 1..]));
    let is_part_of_ending = |rest: &str| [AFTER_TEXT, BEFORE_RESULT].iter().any(|ending| ending.starts_with(rest));
    followed_by(&|rest| rest == AFTER_TEXT)
        .or_else(|| followed_by(&|rest| rest.starts_with(BEFORE_RESULT)))
        .or_else(|| followed_by(&|rest| is_cut && is_part_of_ending(rest)))
}

/// The offsets of the quotes that no backslash escapes.
fn quotes(literal: &str) -> impl Iterator<Item = usize> {
    let mut escaped = false;
    literal.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_quote = !escaped && matches!(byte, b'\'' | b'"');
        escaped = !escaped && byte == b'\\';
        is_quote.then_some(at)
    })
}

/// Undoes Python's escapes. One that the cut left unfinished is dropped.
fn unescape(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut chars = literal.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        let code = chars.next();
        let mut hexadecimal = |digits: usize| {
            let digits = Some(chars.by_ref().take(digits).collect::<String>()).filter(|found| found.len() == digits)?;
            Some(u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or('\u{fffd}'))
        };
        match code {
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('t') => text.push('\t'),
            Some('x') => text.extend(hexadecimal(2)),
            Some('u') => text.extend(hexadecimal(4)),
            Some('U') => text.extend(hexadecimal(8)),
            Some(c @ ('\\' | '\'' | '"')) => text.push(c),
            Some(other) => text.extend(['\\', other]),
            None => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reprs_become_their_text() {
        let cases = [
            ("type='text' text='Plant oaks.' annotations=None meta=None", "Plant oaks."),
            (r#"type='text' text="Don't." annotations=None meta=None"#, "Don't."),
            (
                r#"type='text' text='It\'s "ok"\n\tD:\\nest\xa0\U0001f333' annotations=None meta=None"#,
                "It's \"ok\"\n\tD:\\nest\u{a0}🌳",
            ),
            (r#"type='text' text="Say x' annotations=None" annotations=None meta=None"#, "Say x' annotations=None"),
            (r"type='text' text='Ends in \\' annotations=None meta=None", r"Ends in \"),
            ("SamplingResult(text='Wait.', result='Wait.', history=[SamplingMessage(role='user')])", "Wait."),
            ("SamplingResult(text='Wait.', result='Wait.', history=[Sampl... [truncated]", "Wait."),
            ("type='text' text='Slow gro... [truncated]", "Slow gro... [truncated]"),
            (r"type='text' text='Half an esc\u20... [truncated]", "Half an esc... [truncated]"),
            ("type='text' text='Whole.' annotati... [truncated]", "Whole."),
            (r"\nIt\'s cheap.' annotations=None meta=None", "It's cheap."),
            (r#"The birds' view." annotations=None meta=None"#, "The birds' view."),
            (r"Fine.', result='VOTE: 2\nREASONING: Fine.', history=[])", "Fine."),
            ("Fine.' annot... [truncated]", "Fine."),
            (r"One\ntwo... [truncated]", "One\ntwo... [truncated]"),
            (r"درخت\u200cها 👩\u200d🌾", "درخت\u{200c}ها 👩\u{200d}🌾"),
            (r"Plain 'words' in C:\new", r"Plain 'words' in C:\new"),
            ("[Error generating opinion]", "[Error generating opinion]"),
        ];
        for (saved, text) in cases {
            assert_eq!(plain(saved), text, "{saved}");
        }
    }

    #[test]
    fn a_repr_cut_anywhere_gives_the_start_of_its_text() {
        let (text, opening) = ("é\u{200c}'\"\\🌳", "type='text' text='");
        let whole = format!(r#"{opening}é\u200c\'"\\🌳' annotations=None meta=None"#);
        for (end, _) in whole.char_indices().skip(opening.len()) {
            let found = plain(&format!("{}{CUT_MARK}", &whole[..end]));
            assert!(text.starts_with(found.trim_end_matches(CUT_MARK)), "{found}");
        }
    }
}

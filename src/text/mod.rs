//! Text handling that every layer shares: decoding, cleaning and formatting, and the crate's tokenizer, stop list,
//! sentence splitter and Markdown parser settings.

mod clean;
mod decode;
pub mod delimited;
mod format;
mod identifiers;
mod json;
mod language;
pub mod markdown;
mod prose;
mod readable;
mod search;
mod sentences;
mod span;
mod strings;
mod terms;
mod tokens;
mod word_lists;
mod words;

pub use clean::{clean, cut, head, one_line};
pub use decode::to_unicode;
pub use format::{and_list, code_list, code_span, count, digest, thousands, unique_name};
pub use identifiers::{find_name, identifier_words, identifiers, is_compound, is_identifier_char};
pub use json::repair_json;
pub use language::language_of;
pub use markdown::code_spans;
#[cfg(feature = "embedded")]
pub use prose::Prose;
pub use prose::plain;
pub use readable::{decode, is_binary, readable};
pub use search::{Search, SearchText};
pub use sentences::{BlockKind, segments, sentences, sentences_by_line, split_paragraph};
pub use span::Span;
pub use strings::{contains_any, extension, file_name, starts_with_any};
pub use terms::{Term, each_term, shared_terms, terms};
pub use tokens::{compounds, is_unspaced, joins, occurrences, splits_word, tokens, whole_words};
pub use word_lists::{is_among, is_stop_word};
pub use words::{EMPHASIS, Word, words};

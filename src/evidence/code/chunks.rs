//! Cuts files into functions and paragraphs, and ranks those by the words that they share with a sentence.

use std::ops::Range;

use super::files::ReadFiles;
use crate::evidence::ranking::Index;
use crate::text::{self, terms};
use crate::workspace::{DefinitionKind, Role, SourceFile};

const MAX_DEFINITION_LINES: usize = 40;
const MAX_PARAGRAPH_LINES: usize = 20;
const MIN_PARAGRAPH_LINES: usize = 8;

#[derive(Debug, Clone)]
pub struct Chunk {
    pub file: usize,
    pub lines: Range<usize>,
}

pub struct Chunks {
    /// The chunks are ordered by file, and then by line.
    list: Vec<Chunk>,
    weights: Vec<f32>,
    index: Index,
}

impl Chunks {
    pub fn of(files: &ReadFiles<'_>) -> Self {
        let mut chunks = Self { list: Vec::new(), weights: Vec::new(), index: Index::default() };
        let mut fields = Vec::new();
        for (number, file) in files.list.iter().enumerate() {
            for lines in split(file) {
                let enclosing = file.enclosing(lines.start).map_or("", |definition| &definition.name);
                fields.push(["", enclosing, "", file.lines(lines.clone())]);
                chunks.weights.push(weight(file, &lines) * (0.5 + files.focus[number]));
                chunks.list.push(Chunk { file: number, lines });
            }
        }
        chunks.index.extend(fields.into_iter());
        chunks
    }

    pub fn scores(&self, text: &str) -> ChunkScores<'_> {
        let mut values = vec![0.0; self.list.len()];
        for hit in self.index.search(&terms(text)) {
            values[hit.passage] = hit.score * self.weights[hit.passage];
        }
        ChunkScores { chunks: &self.list, values }
    }
}

/// How well each chunk matches one text.
pub struct ChunkScores<'a> {
    chunks: &'a [Chunk],
    values: Vec<f32>,
}

impl<'a> ChunkScores<'a> {
    /// Favours the chunks that also match a wider text, by up to the given share.
    pub fn leaning_towards(mut self, wider: &Self, share: f32) -> Self {
        let best = wider.values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (value, in_wider) in self.values.iter_mut().zip(&wider.values) {
            *value *= 1.0 + share * in_wider / best;
        }
        self
    }

    /// The chunk that holds the line, and its score.
    pub fn at(&self, file: usize, line: usize) -> Option<(&'a Chunk, f32)> {
        let number = self.chunks.partition_point(|chunk| (chunk.file, chunk.lines.end) <= (file, line));
        let chunk = self.chunks.get(number).filter(|chunk| chunk.file == file && chunk.lines.contains(&line))?;
        Some((chunk, self.values[number]))
    }

    /// Up to `count` of the chunks that pass the filter, the best first. One far behind the best only distracts.
    pub fn best(&self, count: usize, filter: impl Fn(&Chunk) -> bool) -> Vec<&'a Chunk> {
        let scored = self.chunks.iter().zip(self.values.iter().copied());
        let mut scored: Vec<_> = scored.filter(|(chunk, score)| *score > 0.0 && filter(chunk)).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let floor = scored.first().map_or(0.0, |(_, best)| best * 0.4);
        scored.into_iter().take(count).filter(|(_, score)| *score >= floor).map(|(chunk, _)| chunk).collect()
    }
}

/// Comments and documents share more words with prose than code does, and settle less.
fn weight(file: &SourceFile, lines: &Range<usize>) -> f32 {
    let by_role = match file.role_at(lines.start) {
        Role::Source => 1.0,
        Role::Other | Role::Hidden => 0.7,
        Role::Test => 0.4,
        Role::Document | Role::Generated => 0.25,
    };
    let has_code = file.lines(lines.clone()).lines().any(|line| !line.trim().is_empty() && !is_comment(line));
    if has_code && !file.is_in_docstring(lines.start) { by_role } else { by_role / 2.0 }
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line == "*" || text::starts_with_any(line, &["//", "/*", "* ", "*/", "# "])
}

/// Short functions and types stay whole. A long docstring is a chunk of its own.
fn split(file: &SourceFile) -> Vec<Range<usize>> {
    let (mut chunks, mut next) = (Vec::new(), 0);
    for definition in file.definitions() {
        let is_short = definition.lines.len() <= MAX_DEFINITION_LINES && definition.kind <= DefinitionKind::Function;
        let whole = definition.docstring.clone().or(is_short.then(|| definition.lines.clone()));
        if let Some(lines) = whole.filter(|lines| lines.start >= next) {
            chunks.extend(paragraphs(file, next..lines.start));
            next = lines.end;
            chunks.push(lines);
        }
    }
    chunks.extend(paragraphs(file, next..file.line_count()));
    chunks
}

fn paragraphs(file: &SourceFile, lines: Range<usize>) -> Vec<Range<usize>> {
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    for line in lines.filter(|line| !file.line(*line).trim().is_empty()) {
        let goes_on =
            |last: &Range<usize>| last.len() < if last.end == line { MAX_PARAGRAPH_LINES } else { MIN_PARAGRAPH_LINES };
        match paragraphs.last_mut() {
            Some(last) if goes_on(last) => last.end = line + 1,
            _ => paragraphs.push(line..line + 1),
        }
    }
    paragraphs
}

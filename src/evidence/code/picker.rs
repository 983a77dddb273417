//! Picks the lines for each topic, and ranks them from the one that most likely settles it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;

use super::chunks::{ChunkScores, Chunks, is_comment};
use super::files::ReadFiles;
use super::reports;
use super::topic::Topic;
use crate::claims::{Origin, Passage};
use crate::draft::references::{Mention, Name};
use crate::evidence::excerpts::Excerpt;
use crate::text::{self, identifiers, is_compound};
use crate::workspace::search::Matches;
use crate::workspace::{Definition, DefinitionKind, Project, Role, SourceFile};

const ESSENTIAL: u8 = 0;
const LIKELY: u8 = 1;
const USEFUL: u8 = 2;
const BACKGROUND: u8 = 3;
const FILLER: u8 = 4;

/// A longer definition is shown by its start and its best chunks, and whole only if there is room.
const MAX_BODY_LINES: usize = 60;
/// The same limit for the definition that a sentence is about, when only definitions are picked.
const MAX_WHOLE_LINES: usize = 100;
const MAX_FILLER_LINES: usize = 150;
const OPENING_LINES: usize = 10;
const CONTEXT_LINES: usize = 3;
const CITED_CONTEXT_LINES: usize = 8;
const MAX_SHORT_FILE_BYTES: usize = 1_500;
const MAX_LINE_CHARS: usize = 300;
const MAX_NAMES_PER_TOPIC: usize = 12;
const MAX_SHOWN_USES: usize = 12;
/// A file with less focus than this may define something else of the same name.
const CENTRAL_FOCUS: f32 = 0.5;
/// How much more a chunk counts for a sentence when it also matches the rest of the draft.
const DRAFT_WEIGHT: f32 = 1.0;

/// Which lines are picked for a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Picking {
    /// The definitions and uses of its names, and the lines that share its words.
    NamesAndWords,
    /// Whole definitions and their uses in code. Beside a briefing on the work, matches of words only distract.
    Definitions,
}

/// Lines of one of the files that were read.
struct Pick {
    file: usize,
    lines: Range<usize>,
    rank: u8,
}

/// The list is empty unless the project has something that the topics name. This function blocks.
pub fn excerpts(
    project: &Project,
    topics: &[Topic],
    matches: &Matches,
    picking: Picking,
    deadline: Instant,
) -> Vec<Excerpt> {
    let mut files = ReadFiles::read(project, topics, matches, deadline);
    if files.list.iter().all(|file| file.role == Role::Document) && topics.iter().all(|topic| topic.paths.is_empty()) {
        return Vec::new();
    }
    let chunks = Chunks::of(&files);
    let whole_draft = chunks.scores(&topics.iter().map(|topic| &*topic.text).join("\n"));
    let mut picks_by_topic = Vec::new();
    for topic in topics.iter().take_while(|_| Instant::now() < deadline) {
        let scores = chunks.scores(&topic.text).leaning_towards(&whole_draft, DRAFT_WEIGHT);
        let named_files = topic.paths.iter().filter_map(|path| files.named_by(path)).collect();
        let (files, focus) = (&files.list, &files.focus);
        picks_by_topic.push(Picker { files, focus, topic, picking, named_files, scores, picks: Vec::new() }.run());
    }

    files.add_definitions(undefined_constants(&files.list, picks_by_topic.iter().flatten()));
    let defined = unambiguous_definitions(&files.list);
    let mut excerpts = Vec::new();
    for (topic, picks) in topics.iter().zip(picks_by_topic) {
        let referenced = referenced_definitions(&files.list, &defined, &picks);
        let shown = picks.iter().chain(&referenced).filter(|pick| pick.rank <= FILLER);
        let lines = shown.filter_map(|pick| Some((passage(&files.list, pick)?, pick.rank)));
        let ranked = search_reports(topic, matches, &files).into_iter().chain(lines);
        let demotion = u8::from(topic.is_query);
        excerpts.extend(ranked.map(|(passage, rank)| Excerpt { passage, about: topic.span, rank: rank + demotion }));
    }
    excerpts
}

struct Picker<'a> {
    files: &'a [SourceFile],
    focus: &'a [f32],
    topic: &'a Topic,
    picking: Picking,
    /// Each file that the topic names, with the line that the topic cites, from 1.
    named_files: Vec<(usize, Option<usize>)>,
    scores: ChunkScores<'a>,
    picks: Vec<Pick>,
}

impl Picker<'_> {
    fn run(mut self) -> Vec<Pick> {
        for (file, line) in self.named_files.clone() {
            self.pick_in_named_file(file, line);
        }
        for name in distinct_names(self.topic) {
            let rank = if name.mention == Mention::Subject || is_compound(&name.text) { ESSENTIAL } else { LIKELY };
            let rank = rank + u8::from(name.mention == Mention::Block);
            let is_defined = self.pick_definitions(name, rank);
            self.pick_uses(name, if is_defined { rank + 1 } else { rank });
        }
        if self.picking == Picking::Definitions {
            let is_named = |pick: &Pick| self.named_files.iter().any(|(file, _)| *file == pick.file);
            self.picks
                .retain(|pick| pick.rank < FILLER && (self.files[pick.file].role <= Role::Test || is_named(pick)));
            return self.picks;
        }
        // A sentence without names has nothing else to go by.
        let first_rank = if self.picks.is_empty() { ESSENTIAL } else { LIKELY };
        for (rank, chunk) in (first_rank..).zip(self.scores.best(4, |_| true)) {
            self.add(chunk.file, chunk.lines.clone(), rank);
        }
        self.picks
    }

    fn add(&mut self, file: usize, lines: Range<usize>, rank: u8) {
        self.picks.push(Pick { file, lines, rank });
    }

    fn pick_in_named_file(&mut self, file: usize, cited: Option<usize>) {
        let source = &self.files[file];
        if let Some(line) = cited.map(|line| line - 1).filter(|line| *line < source.line_count()) {
            self.add(file, around(line, CITED_CONTEXT_LINES), ESSENTIAL);
            if let Some(definition) = source.enclosing(line) {
                self.pick_body(file, definition, LIKELY);
            }
        }
        if source.text().len() <= MAX_SHORT_FILE_BYTES {
            self.add(file, 0..source.line_count(), ESSENTIAL);
        }
        for (rank, chunk) in (LIKELY..).zip(self.scores.best(3, |chunk| chunk.file == file)) {
            self.add(file, chunk.lines.clone(), rank);
        }
        self.add(file, 0..source.line_count().min(MAX_FILLER_LINES), FILLER);
    }

    /// Returns false if no file that was read defines the name.
    fn pick_definitions(&mut self, name: &Name, first_rank: u8) -> bool {
        let mut found = Vec::new();
        for (file, source) in self.files.iter().enumerate() {
            found.extend(source.definitions_of(&name.text).into_iter().map(|definition| (file, definition)));
        }
        // Examples are full of names such as `result`, which any function may have for a variable.
        found.retain(|(_, it)| {
            it.kind != DefinitionKind::Local || name.mention != Mention::Block || is_compound(&name.text)
        });
        found.sort_by(|a, b| self.score(b.0, b.1.name_line).total_cmp(&self.score(a.0, a.1.name_line)));
        found.sort_by_key(|(file, definition)| {
            let is_qualified = definition.container.is_some() && definition.container == name.qualifier;
            let is_in_named_type =
                self.topic.names.iter().any(|other| Some(&other.text) == definition.container.as_ref());
            let is_in_named_file = self.named_files.iter().any(|(named, _)| named == file);
            let role = self.files[*file].role_at(definition.name_line);
            let is_central = self.focus[*file] >= CENTRAL_FOCUS;
            (!is_qualified, role, !is_in_named_file, !is_in_named_type, !is_central, definition.kind)
        });
        // A qualifier such as `Pool` in `Pool.close` is not what the sentence is about.
        let only_qualifies = self.topic.names.iter().any(|other| other.qualifier.as_ref() == Some(&name.text));
        let first_rank = if only_qualifies && name.mention != Mention::Subject { BACKGROUND } else { first_rank };
        for (later, (file, definition)) in [0, 1, 2, 3].into_iter().zip(&found) {
            let is_second_hand = later > 0
                && (self.files[*file].role_at(definition.name_line) > Role::Other || self.focus[*file] < CENTRAL_FOCUS);
            self.pick_body(*file, definition, first_rank + later + if is_second_hand { 2 } else { 0 });
        }
        !found.is_empty()
    }

    fn pick_body(&mut self, file: usize, definition: &Definition, rank: u8) {
        let Definition { lines, docstring, name_line, .. } = definition.clone();
        if definition.kind == DefinitionKind::Local {
            self.add(file, around(name_line, CONTEXT_LINES), rank);
            let chunk = self.scores.at(file, name_line).map(|(chunk, _)| chunk.lines.clone());
            return self.add(file, chunk.unwrap_or(lines), rank + 2);
        }
        let docstring = docstring.unwrap_or(lines.end..lines.end);
        let is_shown_whole = self.picking == Picking::Definitions && rank == ESSENTIAL;
        if lines.len() - docstring.len() <= if is_shown_whole { MAX_WHOLE_LINES } else { MAX_BODY_LINES } {
            self.add(file, lines.start..docstring.start, rank);
            self.add(file, docstring.end..lines.end, rank);
            return self.add(file, docstring, rank + FILLER);
        }
        self.add(file, lines.start..docstring.start.min(name_line + OPENING_LINES), rank);
        let inside = self.scores.best(3, |chunk| chunk.file == file && lines.contains(&chunk.lines.start));
        for (rank, chunk) in (rank..).zip(inside) {
            self.add(file, chunk.lines.clone(), rank);
        }
        if lines.len() <= MAX_FILLER_LINES {
            self.add(file, lines, rank + BACKGROUND);
        }
    }

    fn pick_uses(&mut self, name: &Name, first_rank: u8) {
        if name.mention == Mention::Block && !is_compound(&name.text) {
            return;
        }
        let mut uses = Vec::new();
        for (file, source) in self.files.iter().enumerate() {
            let is_use =
                |line: &usize| !source.definitions().iter().any(|it| it.name_line == *line && it.name == name.text);
            uses.extend(source.lines_with(&name.text).into_iter().filter(is_use).map(|line| (file, line)));
        }
        uses.sort_by(|a, b| self.score(b.0, b.1).total_cmp(&self.score(a.0, a.1)));
        uses.sort_by_cached_key(|(file, line)| {
            (self.files[*file].role_at(*line), says_little(&self.files[*file], *line))
        });
        // Uses that lie this close together are shown by the same lines.
        let mut apart: Vec<(usize, usize)> = Vec::new();
        for (file, line) in uses.iter().copied().take(MAX_SHOWN_USES * 4) {
            if apart.iter().all(|(other_file, other)| *other_file != file || other.abs_diff(line) > CONTEXT_LINES) {
                apart.push((file, line));
            }
        }
        for (later, (file, line)) in [0, 1, 1, 2, 2, 3, 3, 3].into_iter().zip(apart) {
            let is_second_hand = self.files[file].role_at(line) > Role::Other || says_little(&self.files[file], line);
            let rank = first_rank + later + if is_second_hand { 2 } else { 0 };
            self.add(file, around(line, CONTEXT_LINES), rank);
            if let Some((chunk, _)) = self.scores.at(file, line).filter(|_| !is_second_hand) {
                self.add(file, chunk.lines.clone(), rank + 2);
            }
        }
        if self.topic.needs_every_use && name.mention == Mention::Subject {
            uses.retain(|(file, line)| !is_comment(self.files[*file].line(*line)));
            uses.into_iter().take(MAX_SHOWN_USES).for_each(|(file, line)| self.add(file, line..line + 1, LIKELY));
        }
    }

    fn score(&self, file: usize, line: usize) -> f32 {
        self.scores.at(file, line).map_or(0.0, |(_, score)| score)
    }
}

fn distinct_names(topic: &Topic) -> impl Iterator<Item = &Name> {
    let names = topic.names.iter().sorted_by_key(|name| name.mention);
    names.unique_by(|name| (&name.text, &name.qualifier)).take(MAX_NAMES_PER_TOPIC)
}

fn around(line: usize, context: usize) -> Range<usize> {
    line.saturating_sub(context)..line + context + 1
}

fn says_little(file: &SourceFile, line: usize) -> bool {
    let code = file.line(line).trim_start();
    file.is_in_docstring(line) || is_comment(code) || text::starts_with_any(code, &["import ", "from ", "use "])
}

fn search_reports(topic: &Topic, matches: &Matches, files: &ReadFiles<'_>) -> Vec<(Passage, u8)> {
    let mut ranked = Vec::new();
    for name in distinct_names(topic).filter(|name| name.mention == Mention::Subject && !topic.is_query) {
        let is_missing = matches.of(&name.text).is_some_and(|found| found.files.is_empty());
        // The sentence may say who uses the name in words that the rule for English does not know.
        let rank = if is_missing || topic.needs_every_use { ESSENTIAL } else { FILLER };
        if rank == ESSENTIAL || is_compound(&name.text) {
            ranked.extend(reports::occurrences(&name.text, matches, files).map(|report| (report, rank)));
        }
    }
    ranked
}

fn identifiers_in<'a>(files: &'a [SourceFile], pick: &Pick) -> impl Iterator<Item = &'a str> + use<'a> {
    files[pick.file].lines(pick.lines.clone()).lines().filter(|line| !is_comment(line)).flat_map(identifiers)
}

/// The constants that the best picks use, and that no file read so far defines.
fn undefined_constants<'a>(files: &[SourceFile], picks: impl Iterator<Item = &'a Pick>) -> BTreeSet<String> {
    let best = picks.filter(|pick| pick.rank <= LIKELY && files[pick.file].role == Role::Source);
    let is_constant = |name: &&str| {
        is_compound(name) && (!name.contains(char::is_lowercase) || name.to_lowercase().starts_with("default"))
    };
    let used = best.flat_map(|pick| identifiers_in(files, pick)).filter(is_constant).unique();
    used.filter(|name| files.iter().all(|file| file.definitions_of(name).is_empty())).map(String::from).collect()
}

/// The values and functions of the source files, by name. A name that is defined twice maps to `None`.
type Defined<'a> = HashMap<&'a str, Option<(usize, &'a Definition)>>;

fn unambiguous_definitions(files: &[SourceFile]) -> Defined<'_> {
    let mut defined = Defined::new();
    for (file, source) in files.iter().enumerate().filter(|(_, source)| source.role == Role::Source) {
        for definition in
            source.definitions().iter().filter(|it| matches!(it.kind, DefinitionKind::Value | DefinitionKind::Function))
        {
            defined.entry(&definition.name).and_modify(|known| *known = None).or_insert(Some((file, definition)));
        }
    }
    defined
}

/// `timeout = DEFAULT_TIMEOUT` says nothing without the constant, and a thin wrapper little without what it calls.
fn referenced_definitions(files: &[SourceFile], defined: &Defined<'_>, picks: &[Pick]) -> Vec<Pick> {
    let (mut referenced, mut seen) = (Vec::new(), HashSet::new());
    for pick in picks.iter().filter(|pick| pick.rank <= LIKELY) {
        for name in identifiers_in(files, pick).filter(|name| is_compound(name) && seen.insert(*name)) {
            let Some((file, definition)) = defined.get(name).copied().flatten() else { continue };
            let is_short_value = definition.kind == DefinitionKind::Value && definition.lines.len() <= OPENING_LINES;
            let later = if is_short_value { LIKELY } else { USEFUL + 1 };
            if definition.lines.len() <= MAX_BODY_LINES {
                referenced.push(Pick { file, lines: definition.lines.clone(), rank: pick.rank + later });
            }
        }
    }
    referenced
}

fn passage(files: &[SourceFile], pick: &Pick) -> Option<Passage> {
    let file = &files[pick.file];
    let first =
        (pick.lines.start..pick.lines.end.min(file.line_count())).find(|line| !file.line(*line).trim().is_empty())?;
    let lines = file.lines(first..pick.lines.end).trim_end().lines();
    let text = lines.map(|line| text::cut(line, MAX_LINE_CHARS)).join("\n");
    let heading = file.qualified_name_at(first).unwrap_or_default();
    Some(Passage { line: Some(first + 1), heading, ..Passage::new(&file.label, text, Origin::Project) })
}

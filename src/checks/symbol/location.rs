//! Doubts "`name` is at `path:line`" where the name is not there.

use std::sync::LazyLock;
use std::time::Instant;

use regex::Regex;

use crate::checks::interface::{CheckInput, CheckOutcome};
use crate::checks::limits::MAX_LOCAL_CHECKS;
use crate::claims::{CheckKind, CodeCheck};
use crate::draft::references::{Mention, Name, PathReference};
use crate::draft::{Referent, Stance};
use crate::text::Span;
use crate::workspace::search::Matches;
use crate::workspace::{DefinitionKind, SourceFile};

/// Lines shift a little with every edit.
const NEAR_LINES: usize = 10;
const MAX_GAP_BYTES: usize = 80;
const NOUN: &str = "(function|method|class|struct|type|constant|helper|field|enum|trait|interface|variable)";

/// All that may stand between a name and its place, from the end of the one to the start of the other.
static NAME_THEN_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "(is |are )?(now )?(defined |declared |implemented |located |set |lives )?";
    let pattern = format!(r"^[^`]*`\**,?( {NOUN})?(,? (\(|\(?(which )?{verb}(in|at) |[|—–-] )|:\** )[*\[]*`?$");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The same where the place comes first. The name must stand alone, since "`a.rs:9`: `x` is better here" places nothing.
static PLACE_THEN_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r"^`?\**( \(|: | [|—–-] )\**`[\w.:]+(\(\))?`\**( {NOUN})?(\)| \||\n|$)");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn check(input: &CheckInput, matches: &Matches, deadline: Instant) -> Vec<CodeCheck> {
    let (draft, references) = (input.draft.text(), input.draft.references());
    let mut checks = Vec::new();
    for path in references.paths.iter().take(MAX_LOCAL_CHECKS).take_while(|_| Instant::now() < deadline) {
        let Some(name) = placed_name(&references.names, path, draft) else { continue };
        // A name that the project lacks is the other check's business.
        let Some(found) = matches.of(&name.text).filter(|found| found.is_defined()) else { continue };
        let Some(files) = read_candidates(input, path, deadline) else { continue };
        let cited = cited_lines(path, draft);
        let sentence = input.draft.around(path.span);
        let neighbours = subjects_in(&references.names, sentence);
        let between = draft.get(name.span.end..path.span.start).unwrap_or_default();
        let outcome = if files.iter().any(|file| is_near(file, name, cited)) {
            CheckOutcome::passed(format!("`{}` is at `{}`.", name.text, path.span.of(draft)))
        } else if neighbours.iter().any(|other| files.iter().any(|file| is_near(file, other, cited)))
            || input.draft.stance(name.span, Referent::Place) == Stance::NotAsserted
            // A table or a bracket may give the file that concerns a name, and not the one that has it.
            || (path.line.is_none() && !between.contains(" in ") && !between.contains(" at "))
        {
            continue;
        } else {
            let defining = found.files.iter().find(|file| file.defines).and_then(|it| read(input, &it.path, deadline));
            let place = files.iter().chain(&defining).find_map(|file| place_in(file, &name.text));
            let hint = place.map(|place| format!(" It is at `{place}`.")).unwrap_or_default();
            let relation = if path.line.is_some() { "at or near" } else { "in" };
            CheckOutcome::doubtful(format!("`{}` is not {relation} `{}`.{hint}", name.text, path.span.of(draft)))
        };
        checks.push(outcome.about(CheckKind::Symbol, format!("{} at {}", name.text, path.span.of(draft)), name.span));
    }
    checks
}

/// The name whose place the draft gives with this path.
fn placed_name<'a>(names: &'a [Name], path: &PathReference, draft: &str) -> Option<&'a Name> {
    let earlier = Span { start: path.span.start.saturating_sub(MAX_GAP_BYTES * 2), end: path.span.start };
    let leads_to_path = |name: &&Name| {
        let between = draft.get(name.span.end..path.span.start).unwrap_or_default();
        between.len() <= MAX_GAP_BYTES && NAME_THEN_PLACE.is_match(between)
    };
    let later = Span { start: path.span.end, end: path.span.end + MAX_GAP_BYTES };
    let follows_path = |_: &&Name| path.line.is_some() && PLACE_THEN_NAME.is_match(&draft[path.span.end..]);
    let before = subjects_in(names, earlier).pop().filter(leads_to_path);
    before.or_else(|| subjects_in(names, later).into_iter().next().filter(follows_path))
}

fn subjects_in(names: &[Name], span: Span) -> Vec<&Name> {
    let rest = names[names.partition_point(|name| name.span.start < span.start)..].iter();
    rest.take_while(|name| name.span.start < span.end).filter(|name| name.mention == Mention::Subject).collect()
}

/// Every file that the path may mean. `None` if that is not known, or if the path check has to judge the line.
fn read_candidates(input: &CheckInput, path: &PathReference, deadline: Instant) -> Option<Vec<SourceFile>> {
    let paths = input.project.candidates(path).ok()?;
    let files: Vec<SourceFile> = paths.iter().map(|path| read(input, path, deadline)).collect::<Option<_>>()?;
    files.iter().any(|file| path.line.unwrap_or(0) <= file.line_count()).then_some(files)
}

fn read(input: &CheckInput, path: &std::path::Path, deadline: Instant) -> Option<SourceFile> {
    Some(SourceFile::new(input.project.label(path), input.project.read_text(path).ok()?, deadline))
}

/// The first and the last line of `a.rs:10-40`, from 0.
fn cited_lines(path: &PathReference, draft: &str) -> Option<(usize, usize)> {
    let first = path.line?;
    let place = path.span.of(draft).rsplit([':', '#']).next().unwrap_or_default();
    // An en dash ends the path's span.
    let range_end = place.split_once('-').map(|(_, end)| end).or_else(|| draft[path.span.end..].strip_prefix('–'));
    let digits = range_end.and_then(|end| end.trim_start_matches('L').split(|c: char| !c.is_ascii_digit()).next());
    let last: usize = digits.and_then(|digits| digits.parse().ok()).unwrap_or(first);
    Some((first - 1, last.max(first) - 1))
}

/// The lines are near a name that is in the same function as they are, or whose body they are in.
fn is_near(file: &SourceFile, name: &Name, cited: Option<(usize, usize)>) -> bool {
    let lines = file.lines_with(&name.text);
    let Some((first, last)) = cited else { return !lines.is_empty() };
    let near = first.saturating_sub(NEAR_LINES)..=last.saturating_add(NEAR_LINES);
    let function = file.enclosing(first).filter(|definition| definition.kind == DefinitionKind::Function);
    lines.iter().any(|line| near.contains(line) || function.is_some_and(|it| it.lines.contains(line)))
        || file.definitions_of(&name.text).iter().any(|definition| definition.lines.contains(&first))
}

fn place_in(file: &SourceFile, name: &str) -> Option<String> {
    let definition = file.definitions_of(name).into_iter().min_by_key(|definition| definition.kind);
    Some(format!("{}:{}", file.label, definition?.name_line + 1))
}

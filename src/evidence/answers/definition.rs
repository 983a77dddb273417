//! Answers a request for the whole definition of a name, from the project or else from its installed packages.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::{Answerer, MIN_ANSWER_CHARS, OVERHEAD_CHARS, RequestAnswer, lines_of};
use crate::claims::{Origin, Passage};
use crate::evidence::room::shares;
use crate::text::identifiers;
use crate::workspace::packages::Package;
use crate::workspace::search::{Mode, search};
use crate::workspace::{DefinitionKind, Role, SourceFile};

const MAX_DEFINITIONS: usize = 4;
/// Only so many of the files that have the name are parsed. Those in which it looks defined come first.
const MAX_PARSED_FILES: usize = 12;

/// A file, and the lines of a definition in it, counted from 0.
type DefinitionPlace = (Rc<SourceFile>, Range<usize>);

impl Answerer<'_> {
    /// The name may be qualified, as in `Pool.close` or `httpx.Client.send`.
    pub(super) fn definition(&self, asked: &str, max_chars: usize) -> RequestAnswer {
        let without_arguments = asked.split('(').find(|part| identifiers(part).next().is_some()).unwrap_or_default();
        let parts: Vec<&str> = identifiers(without_arguments).collect();
        let [qualifiers @ .., name] = parts.as_slice() else { return Err("it names nothing".into()) };
        let named_packages = qualifiers.first().map(|first| self.packages.named(first)).unwrap_or_default();
        let (mut places, mut origin) = (self.in_packages(named_packages.into_iter(), &parts), Origin::Package);
        if places.is_empty() {
            (places, origin) = (self.in_project(name, qualifiers.last().copied()), Origin::Project);
        }
        if places.is_empty() {
            (places, origin) = (self.in_packages(self.likely_packages(), &parts), Origin::Package);
        }
        if places.is_empty() {
            // Its uses may show where it comes from, and if it has none, that is worth knowing.
            return self.search(name, None, max_chars);
        }
        Ok(passages(&places, origin, max_chars))
    }

    fn in_project(&self, name: &str, qualifier: Option<&str>) -> Vec<DefinitionPlace> {
        if !self.project.is_searchable() {
            return Vec::new();
        }
        let matches = search(self.project, &[name.to_owned()], Mode::Exact, self.deadline);
        let files = matches.of(name).into_iter().flat_map(|found| &found.files).filter(|it| it.role <= Role::Generated);
        let mut found = Vec::new();
        for path in files.take(MAX_PARSED_FILES).map(|file| &file.path) {
            let Ok(text) = self.project.read_text(path) else { continue };
            let file = Rc::new(self.source_file(self.project.label(path), &text));
            found.extend(file.definitions_of(name).into_iter().map(|definition| (file.clone(), definition)));
        }
        if found.iter().any(|(_, definition)| qualifier.is_some() && definition.container.as_deref() == qualifier) {
            found.retain(|(_, definition)| definition.container.as_deref() == qualifier);
        }
        if found.iter().any(|(_, definition)| definition.kind != DefinitionKind::Local) {
            found.retain(|(_, definition)| definition.kind != DefinitionKind::Local);
        }
        let is_changed = |file: &SourceFile| self.work.changes().iter().any(|change| change.path == file.label);
        found.sort_by_key(|(file, it)| (file.role_at(it.name_line), !is_changed(file), it.kind));
        found.into_iter().map(|(file, definition)| (file, definition.lines)).collect()
    }

    /// The packages that the draft uses or names, and then the others that the project depends on.
    fn likely_packages(&self) -> impl Iterator<Item = Arc<Package>> {
        let (findings, imported) = self.packages.examine(self.draft.outline());
        let used = findings.into_iter().map(|finding| finding.package).chain(imported.into_iter().map(|(it, _)| it));
        let named = self.packages.mentions(self.draft.text()).into_iter().flat_map(|mention| mention.packages);
        used.chain(named).chain(self.packages.direct_packages())
    }

    /// The definitions in the first of these packages that has any.
    fn in_packages(&self, packages: impl Iterator<Item = Arc<Package>>, name: &[&str]) -> Vec<DefinitionPlace> {
        let in_time = packages.take_while(|_| Instant::now() < self.deadline);
        let mut definitions = in_time.map(|package| self.packages.whole_definitions(&package, &name.join(".")));
        let found = definitions.find(|found| !found.is_empty()).unwrap_or_default();
        found.into_iter().map(|(file, lines)| (Rc::new(self.source_file(file.citation(), &file.text)), lines)).collect()
    }
}

/// The first few definitions, and a note on where the others are.
fn passages(places: &[DefinitionPlace], origin: Origin, max_chars: usize) -> Vec<Passage> {
    let (shown, others) = places.split_at(places.len().min(MAX_DEFINITIONS).min(max_chars / MIN_ANSWER_CHARS));
    let sizes: Vec<usize> =
        shown.iter().map(|(file, lines)| file.lines(lines.clone()).len() + OVERHEAD_CHARS).collect();
    let with_shares = shown.iter().zip(shares(&sizes, max_chars));
    let mut passages: Vec<Passage> =
        with_shares.map(|((file, lines), share)| lines_of(file, lines.clone(), origin, share)).collect();
    if !others.is_empty() {
        let cite = |(file, lines): &DefinitionPlace| format!("{}:{}", file.label, lines.start + 1);
        let cited: Vec<String> = others.iter().take(MAX_DEFINITIONS).map(cite).collect();
        let text = format!("The name has more definitions, such as those at {}.", cited.join(", "));
        passages.push(Passage::new("project search", text, origin));
    }
    passages
}

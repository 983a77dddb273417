//! Reads the caller's sources and the project files that the draft names, side by side.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::{join_all, join3};
use itertools::Itertools;
use tokio::time::Instant;
use url::Url;

use super::read::{self, Document, Stop, TOO_SLOW};
use super::web::{PageBody, Pages, without_token};
use crate::blocking::{detach, sooner, until};
use crate::claims::{Origin, Passage};
use crate::draft::mask_secrets;
use crate::draft::references::{PathReference, paths_in};
use crate::record::{Problem, WarningCode};
use crate::text;
use crate::workspace::{Project, read_file};

const PAGE_TIMEOUT: Duration = Duration::from_secs(4);
const FILE_TIMEOUT: Duration = Duration::from_secs(6);
/// A folder is left this long before the time is up, so that what was read of it is kept.
const FOLDER_MARGIN: Duration = Duration::from_millis(500);
const MAX_TOTAL_BYTES: usize = 30_000_000;
const MAX_NAMED_FILES: usize = 20;

/// The passages that were read, and the sources that were skipped.
#[derive(Default)]
struct LoadedSource {
    passages: Vec<Passage>,
    problems: Vec<Problem>,
}

impl LoadedSource {
    fn of(source: &str, result: Result<Document, String>) -> Self {
        match result {
            Ok(document) => {
                Self { problems: Vec::from_iter(gap_warning(source, &document)), passages: document.passages }
            }
            Err(why) => Self { passages: Vec::new(), problems: vec![skipped(source, &why)] },
        }
    }
}

/// Says what is missing of a document, if anything is.
pub fn gap_warning(source: &str, document: &Document) -> Option<Problem> {
    let why = document.gap.as_ref()?;
    Some(skipped(&if document.passages.is_empty() { source.into() } else { format!("part of {source}") }, why))
}

fn skipped(source: &str, why: &str) -> Problem {
    let source = text::one_line(&mask_secrets(source));
    Problem::new(WarningCode::SourceSkipped, format!("Skipped {}: {why}.", text::cut(&source, 200)))
}

/// What the caller gave as evidence.
pub struct Sources {
    /// Files, folders and URLs.
    pub locations: Vec<String>,
    /// Text that the draft relied on.
    pub context: String,
    /// Ready-made passages: tools' output, or those of an evaluation.
    pub passages: Vec<Passage>,
}

impl Sources {
    /// The passages of the sources and of the `named` project files, the most trusted first.
    pub async fn read(
        &self,
        named: &[PathReference],
        project: &Arc<Project>,
        pages: &Pages,
        deadline: Instant,
    ) -> (Vec<Passage>, Vec<Problem>) {
        let deadline = sooner(deadline, FILE_TIMEOUT);
        let (stop, _stops_the_parsers) = Stop::before(deadline);
        let reader = FileReader { project: project.clone(), spent: Arc::default(), deadline, stop };
        let locations = self.locations.iter().map(|location| location.trim().trim_matches(['"', '`', '<', '>']));
        let locations = locations.filter(|location| !location.is_empty()).unique();
        let given: Vec<_> = locations.map(|location| read_location(location, reader.clone(), pages)).collect();
        let (given, context, mut named) =
            join3(join_all(given), read_context(&self.context, reader.clone()), read_named(named, reader)).await;

        let given_sources: HashSet<&str> = given.iter().flat_map(|it| &it.passages).map(|it| &*it.source).collect();
        named.passages.retain(|passage| !given_sources.contains(&*passage.source));
        let mut passages: Vec<Passage> = self.passages.iter().flat_map(read::normalize).collect();
        let mut problems = Vec::new();
        for loaded in given.into_iter().chain([context, named]) {
            passages.extend(loaded.passages);
            problems.extend(loaded.problems);
        }
        (passages, problems)
    }
}

async fn read_location(location: &str, reader: FileReader, pages: &Pages) -> LoadedSource {
    match Url::parse(location) {
        Ok(url) if url.scheme() != "file" && location.contains("://") => {
            LoadedSource::of(&without_token(&url), read_page(pages, &url, sooner(reader.deadline, PAGE_TIMEOUT)).await)
        }
        _ => {
            let name = location.to_string();
            reader.run(location, move |reader| reader.source(&name)).await
        }
    }
}

async fn read_context(context: &str, reader: FileReader) -> LoadedSource {
    if context.trim().is_empty() {
        return LoadedSource::default();
    }
    let whole = Passage::new("context", context, Origin::Given);
    reader.run("context", move |_| LoadedSource { passages: read::normalize(&whole), problems: Vec::new() }).await
}

async fn read_named(paths: &[PathReference], reader: FileReader) -> LoadedSource {
    if paths.is_empty() || !reader.project.is_open() {
        return LoadedSource::default();
    }
    let paths = paths.to_vec();
    reader.run("the files that the draft names", move |reader| reader.named(&paths)).await
}

async fn read_page(pages: &Pages, url: &Url, deadline: Instant) -> Result<Document, String> {
    let page = until(deadline, pages.get(url)).await.ok_or(TOO_SLOW)??;
    if !page.status().is_success() {
        return Err(format!("the server answered {}", page.status()));
    }
    let body = until(deadline, PageBody::download(page)).await.ok_or(TOO_SLOW)??;
    body.read(url, Origin::Given, deadline).await
}

#[derive(Clone)]
struct FileReader {
    project: Arc<Project>,
    /// Bytes of text that the review holds so far.
    spent: Arc<AtomicUsize>,
    deadline: Instant,
    stop: Stop,
}

impl FileReader {
    async fn run(self, source: &str, work: impl FnOnce(Self) -> LoadedSource + Send + 'static) -> LoadedSource {
        let failed = |why: &str| LoadedSource::of(source, Err(why.into()));
        match until(self.deadline, detach(move || work(self))).await {
            Some(loaded) => loaded.unwrap_or_else(|| failed("it could not be parsed")),
            None => failed(TOO_SLOW),
        }
    }

    fn source(&self, source: &str) -> LoadedSource {
        let as_url =
            Url::parse(source).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        let resolved = self.project.resolve_source(&as_url.unwrap_or_else(|| PathBuf::from(source))).or_else(|why| {
            // Assistants pass sources as they cite them: `src/lib.rs:12`.
            let cited =
                paths_in(source).into_iter().find(|path| path.line.is_some() && path.span.len() == source.len());
            self.project.resolve_source(Path::new(&cited.ok_or(why)?.path))
        });
        match resolved {
            Ok(folder) if folder.is_dir() => self.folder(source, &folder),
            file => LoadedSource::of(source, file.and_then(|file| self.file(&file, Origin::Given))),
        }
    }

    fn folder(&self, source: &str, folder: &Path) -> LoadedSource {
        let (mut loaded, mut unread) = (LoadedSource::default(), Vec::new());
        for listed in self.project.walk(folder) {
            let path = match listed {
                Ok(path) => path,
                Err(why) => {
                    loaded.problems.push(skipped(&format!("files in {source}"), &why));
                    continue;
                }
            };
            let label = || self.project.label(&path);
            if Instant::now() + FOLDER_MARGIN > self.deadline || self.is_full() {
                let why = "there is more than one review can read; name the files that matter";
                loaded.problems.push(skipped(&format!("{source} from {} on", label()), why));
                break;
            }
            match self.file(&path, Origin::Given) {
                Ok(document) => {
                    loaded.problems.extend(gap_warning(&label(), &document));
                    loaded.passages.extend(document.passages);
                }
                Err(why) if why == read::BLANK && path.extension().is_none_or(|extension| extension != "pdf") => {}
                Err(why) => unread.push((label(), why)),
            }
        }
        match &unread[..] {
            [] if loaded.passages.is_empty() && loaded.problems.is_empty() => {
                loaded.problems.push(skipped(source, "it holds no text that is neither hidden nor ignored by git"));
            }
            [(first, why), others @ ..] if others.len() > 2 => {
                let files = format!("{} in {source}, such as {first}", text::count(unread.len(), "file"));
                loaded.problems.push(skipped(&files, why));
            }
            few => loaded.problems.extend(few.iter().map(|(label, why)| skipped(label, why))),
        }
        loaded
    }

    /// The caller did not ask for these files, so there is no warning if one cannot be read.
    fn named(&self, references: &[PathReference]) -> LoadedSource {
        let in_time = references.iter().take_while(|_| Instant::now() + FOLDER_MARGIN < self.deadline);
        let files = in_time.filter_map(|reference| self.project.locate(reference).into_file()).unique();
        let documents = files.take(MAX_NAMED_FILES).flat_map(|path| self.file(&path, Origin::Project));
        let passages = documents.flat_map(|document| document.passages);
        LoadedSource { passages: passages.collect(), problems: Vec::new() }
    }

    fn file(&self, path: &Path, origin: Origin) -> Result<Document, String> {
        if self.is_full() {
            return Err(format!("a review reads at most {} MB of text", MAX_TOTAL_BYTES / 1_000_000));
        }
        let document = read::file(&self.project.label(path), &read_file(path)?, origin, &self.stop)?;
        self.spent.fetch_add(document.passages.iter().map(|passage| passage.text.len()).sum(), Ordering::Relaxed);
        Ok(document)
    }

    fn is_full(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > MAX_TOTAL_BYTES
    }
}

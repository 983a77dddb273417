//! The project's installed packages, as the checks ask about them.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::declarations::{self, excerpts};
use super::findings::{ApiLookup, ApiLookups, ApiStatus, trace};
use super::mentions::{self, PackageMention};
use super::resolver::ResolverContext;
use super::snippets::{Code, Snippet};
use super::sources::PackageFiles;
use super::usage::{ApiUses, UseKind};
use super::{go, python, rust, typescript};
use crate::claims::Passage;
use crate::draft::references::Outline;
use crate::text::Span;
use crate::workspace::packages::{Ecosystem, Environment, Installation, Manifests, Package, find_installations};
use crate::workspace::project::Project;

/// The readers recurse, and no real snippet is nested this deep.
const MAX_NESTING: usize = 150;
const MAX_DEFINITIONS: usize = 3;
/// More packages than this cannot be searched for a name in the time that a review has, so the search is not begun.
const MAX_SEARCHED_PACKAGES: usize = 200;

/// Where the project's packages are installed. A review opens it once, and all of its checks share it.
pub struct Dependencies {
    installations: Vec<Installation>,
    manifests: Arc<Manifests>,
}

impl Dependencies {
    /// `named_files` are the project's files that the draft names. They tell which part of a monorepo it is about.
    pub fn open(project: &Project, named_files: &[PathBuf]) -> Self {
        let manifests = Arc::new(Manifests::default());
        let find = || find_installations(project, named_files, &manifests);
        Self { installations: project.reads_dependencies().then(find).unwrap_or_default(), manifests }
    }

    pub fn reader(&self, deadline: Instant) -> PackageReader<'_> {
        PackageReader {
            installations: &self.installations,
            sources: PackageFiles::new(self.manifests.clone(), deadline),
        }
    }
}

/// Reads the source of the packages on one thread, until a deadline. Its methods block.
pub struct PackageReader<'a> {
    pub(super) installations: &'a [Installation],
    pub(super) sources: PackageFiles,
}

impl PackageReader<'_> {
    pub fn mentions(&self, draft: &str) -> Vec<PackageMention> {
        mentions::find(draft, self.installations)
    }

    /// Each version that the project has of a package.
    pub fn named(&self, name: &str) -> Vec<Arc<Package>> {
        self.installations.iter().filter_map(|it| it.environment.package(name)).collect()
    }

    pub fn is_late(&self) -> bool {
        self.sources.is_late()
    }

    /// Looks up the names in the draft's code. Where the project has several versions, the mildest finding counts.
    pub fn examine(&self, outline: &Outline<'_>) -> (Vec<ApiLookup>, Vec<(Arc<Package>, Span)>) {
        let blocks = outline.blocks.iter().filter_map(|it| Snippet::block(outline.draft, &it.language, &it.lines));
        let inline = outline.inline_code.iter().map(|code| Snippet::inline(outline.draft, code));
        let pairs = outline.inline_code.windows(2).filter_map(|it| Snippet::call_in_prose(outline.draft, it[0], it[1]));
        let snippets: Vec<Snippet> = blocks.chain(inline).chain(pairs).collect();
        let (mut mildest, mut packages) = (BTreeMap::<Span, ApiLookup>::new(), Vec::new());
        for ecosystem in Ecosystem::ALL {
            for found in self.trace_all(ecosystem, &snippets) {
                packages.extend(found.packages);
                for finding in found.names {
                    let kept = mildest.entry(finding.span).or_insert_with(|| finding.clone());
                    if finding.status < kept.status {
                        *kept = finding;
                    }
                }
            }
        }
        let mut findings: Vec<ApiLookup> = mildest.into_values().collect();
        for finding in &mut findings {
            // The draft may be about a part of the project whose version is locked but not installed.
            let is_unseen = |it: &Package| it.name == finding.package.name && it.version != finding.package.version;
            if packages.iter().any(|(package, _)| package.root.is_none() && is_unseen(package)) {
                finding.status = finding.status.min(ApiStatus::Undeclared);
            }
        }
        (findings, packages)
    }

    /// The declarations of a name such as `send` or `Client.send`.
    pub fn definitions(&self, package: &Arc<Package>, name: &str) -> Vec<Passage> {
        let definitions = declarations::definitions(&self.sources, package, name);
        definitions.into_iter().take(MAX_DEFINITIONS).flat_map(excerpts).collect()
    }

    pub fn changelog(&self, package: &Arc<Package>, name: &str) -> Vec<Passage> {
        declarations::changelog(&self.sources, package, name)
    }

    /// Whether the code of a package that the project depends on has the name. `None` if not all could be searched.
    pub fn has_name(&self, name: &str) -> Option<bool> {
        let mut declared = self.installations.iter().flat_map(|it| it.environment.names()).unique();
        if declared.nth(MAX_SEARCHED_PACKAGES).is_some() {
            return None;
        }
        let (mut searched, mut is_whole) = (HashSet::new(), true);
        for Installation { environment, .. } in self.installations {
            for package in environment.names().iter().filter_map(|name| environment.package(name)) {
                if self.is_late() {
                    return None;
                }
                if searched.insert(package.clone()) {
                    match self.sources.search(&package, name) {
                        Some(hits) if !hits.is_empty() => return Some(true),
                        hits => is_whole &= hits.is_some(),
                    }
                }
            }
        }
        is_whole.then_some(false)
    }

    /// Each manifest, lock file or source file that could not be read, with the reason.
    pub fn unreadable(&self) -> BTreeMap<PathBuf, String> {
        self.sources.manifests.unreadable()
    }

    /// The findings in each environment that has other versions of the draft's packages than those before it.
    fn trace_all(&self, ecosystem: Ecosystem, snippets: &[Snippet]) -> Vec<ApiLookups> {
        let environments =
            self.installations.iter().map(|it| &*it.environment).filter(|it| it.ecosystem() == ecosystem);
        let environments: Vec<&dyn Environment> = environments.collect();
        if environments.is_empty() {
            return Vec::new();
        }
        let usages = self.read(ecosystem, snippets);
        let roots = usages.list.iter().filter(|usage| matches!(usage.step, UseKind::Import | UseKind::AssumedImport));
        let roots: HashSet<&str> = roots.map(|usage| usage.name.as_str()).collect();
        let mut seen = HashSet::new();
        let is_new = |environment: &&dyn Environment| {
            let providers: Vec<_> = roots.iter().map(|root| environment.provider(root, None)).collect();
            // Only Python has imports, such as `np` or a namespace, that lead to a package under another name.
            seen.insert(providers) || ecosystem == Ecosystem::Python
        };
        let in_time = environments.into_iter().take_while(|_| !self.sources.is_late());
        in_time.filter(is_new).map(|environment| self.trace(environment, &usages)).collect()
    }

    fn trace(&self, environment: &dyn Environment, usages: &ApiUses) -> ApiLookups {
        let context = &ResolverContext::new(&self.sources, environment);
        match environment.ecosystem() {
            Ecosystem::Python => trace(python::PythonResolver(context), context, usages),
            Ecosystem::Node => trace(typescript::TypeScriptResolver(context), context, usages),
            Ecosystem::Rust => trace(rust::RustResolver(context), context, usages),
            Ecosystem::Go => trace(go::GoResolver(context), context, usages),
        }
    }

    fn read(&self, ecosystem: Ecosystem, snippets: &[Snippet]) -> ApiUses {
        let mut usages = ApiUses::new(match ecosystem {
            Ecosystem::Python => python::read,
            Ecosystem::Node => typescript::read,
            Ecosystem::Rust => rust::read,
            Ecosystem::Go => go::read,
        });
        for snippet in snippets.iter().take_while(|_| !self.sources.is_late()) {
            let tree = snippet.language_in(ecosystem).and_then(|it| it.parse(&snippet.text, self.sources.deadline));
            let root = tree.as_ref().map(|tree| Code::root(tree, &snippet.text, snippet));
            if let Some(root) = root.filter(|root| !root.is_deeper_than(MAX_NESTING)) {
                usages.start_snippet(snippet.is_inline);
                usages.read(root);
            }
        }
        usages
    }
}

//! Follows each usage through the installed packages, and says how sure it is that a name does not exist.

use std::sync::Arc;

use super::declarations::{deprecation, excerpts};
use super::resolver::{Certainty, Inferred, Lookup, Resolver, ResolverContext};
use super::sources::Node;
use super::usage::{ApiUse, ApiUseId, ApiUses, UseKind};
use crate::claims::Passage;
use crate::text::{Span, is_among};
use crate::workspace::nearest::nearest;
use crate::workspace::packages::{Ecosystem, Package, guess_package_name};

/// A search for a name gives up on more packages than this.
const MAX_SEARCHED_PACKAGES: usize = 80;
/// What every JavaScript object or function has.
const OBJECT_MEMBERS: &str = "apply bind call constructor default hasOwnProperty length name prototype toJSON \
                              toLocaleString toString valueOf";
/// What a function has once Jest, Vitest or `unittest.mock` has replaced it.
const MOCK_MEMBERS: &str = "mock mockClear mockImplementation mockImplementationOnce mockName mockRejectedValue \
    mockRejectedValueOnce mockReset mockResolvedValue mockResolvedValueOnce mockRestore mockReturnThis mockReturnValue \
    mockReturnValueOnce assert_any_call assert_awaited assert_awaited_once assert_awaited_once_with assert_awaited_with \
    assert_called assert_called_once assert_called_once_with assert_called_with assert_has_calls assert_not_called \
    call_args call_args_list call_count mock_calls reset_mock return_value side_effect";
/// How many of the last names of a chain are shown.
const SHOWN_NAMES: usize = 4;

/// The statuses are ordered from the mildest to the most severe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ApiStatus {
    Exists,
    Undecided,
    /// Council cannot read all of the owner, but the name is nowhere in the packages concerned.
    Nowhere,
    /// The declarations lack it, but they may not be all there is.
    Undeclared,
    Missing,
}

/// One name in the draft, looked up in one version of a package.
#[derive(Debug, Clone)]
pub struct ApiLookup {
    pub name: String,
    pub span: Span,
    /// The draft's expression before the name, such as `httpx.Client()`. A module has none.
    pub owner: Option<String>,
    /// Whether the owner's type is not known.
    pub is_untyped: bool,
    pub is_keyword: bool,
    /// Whether the owner's declaration was read, and does not list the name.
    pub is_unlisted: bool,
    /// Whether other code could have the name: it can add to an object, or be what is meant where nothing is imported.
    pub is_extensible: bool,
    pub package: Arc<Package>,
    pub status: ApiStatus,
    pub nearest: Option<String>,
    pub deprecation: Option<String>,
    /// The declaration of the name, or of what lacks it.
    pub passages: Vec<Passage>,
}

#[derive(Default)]
pub struct ApiLookups {
    pub names: Vec<ApiLookup>,
    /// Each package that the code uses, and where.
    pub packages: Vec<(Arc<Package>, Span)>,
}

/// What is known after a usage.
#[derive(Clone)]
struct TraceState<T> {
    value: Inferred<T>,
    package: Option<Arc<Package>>,
    /// The dotted import so far. A Python namespace belongs to no package until more of it is known.
    path: String,
    /// The highest certainty that a miss can have. It is lowered where the draft may mean something else by a name.
    limit: Certainty,
    /// The first name may be a variable of the user's, until the package is found to have the second.
    is_guess: bool,
}

struct Tracer<'t, 'a, R: Resolver<'a>> {
    resolver: R,
    context: &'a ResolverContext<'a>,
    usages: &'t ApiUses,
    /// The packages that the draft imports.
    imported: Vec<Arc<Package>>,
    findings: ApiLookups,
}

pub fn trace<'a, R: Resolver<'a>>(resolver: R, context: &'a ResolverContext<'a>, usages: &ApiUses) -> ApiLookups {
    let imports = usages.list.iter().filter(|usage| usage.step == UseKind::Import);
    let imported = imports.filter_map(|usage| context.provider(&usage.name, None)).collect();
    let mut tracer = Tracer { resolver, context, usages, imported, findings: ApiLookups::default() };
    let mut states: Vec<Option<TraceState<R::Value>>> = Vec::new();
    for (id, usage) in usages.list.iter().enumerate() {
        let state = match usage.parent {
            None => tracer.import(id),
            Some(parent) => states[parent].as_ref().and_then(|parent| tracer.step(id, parent)),
        };
        states.push(state);
    }
    tracer.findings
}

impl<'a, R: Resolver<'a>> Tracer<'_, 'a, R> {
    fn import(&mut self, id: ApiUseId) -> Option<TraceState<R::Value>> {
        let usage = &self.usages.list[id];
        let is_written = usage.step == UseKind::Import;
        let (path, is_sure) =
            if is_written { (usage.name.clone(), true) } else { self.resolver.assume_import(&usage.name)? };
        let package = self.context.environment.provider(&path, None);
        if let Some(package) = package.as_ref().filter(|package| is_sure || package.root.is_none()) {
            self.findings.packages.push((package.clone(), usage.span));
            package.root.as_ref()?;
        }
        let lookup = self.context.bounded(|| self.resolver.import(&path));
        let mut state =
            TraceState { value: Inferred::Foreign, package, path, limit: Certainty::Certain, is_guess: !is_sure };
        if is_written {
            self.record(id, &state, &lookup);
        }
        state.value = lookup.value();
        Some(state)
    }

    fn step(&mut self, id: ApiUseId, parent: &TraceState<R::Value>) -> Option<TraceState<R::Value>> {
        let usage = &self.usages.list[id];
        let mut state = parent.clone();
        let lookup = match (&parent.value, usage.step) {
            (Inferred::Foreign, _) => return None,
            (_, UseKind::AssumedVariable) => {
                return Some(TraceState { limit: state.limit.min(Certainty::Likely), ..state });
            }
            (Inferred::Known(value), _) => self.context.bounded(|| self.resolver.step(value, usage)),
            (Inferred::Untyped, UseKind::Member) if usage.is_called => Lookup::Missing(None, Certainty::Open),
            (Inferred::Untyped, UseKind::Call | UseKind::Await | UseKind::Unwrap) => return Some(state),
            (Inferred::Untyped, _) => return None,
        };
        if usage.name.is_empty() {
            self.show_constructor(usage, &lookup);
            return Some(TraceState { value: lookup.value(), ..state });
        }
        if state.package.is_none() {
            state.path = format!("{}.{}", state.path, usage.name);
            state.package = self.context.provider(&state.path, None);
        }
        if state.is_guess && !lookup.is_found() && !usage.is_called {
            // It may be a file's name, such as `express.js` or `requests.txt`.
            return None;
        }
        let status = self.record(id, &state, &lookup);
        if let Some(package) = state.package.clone().filter(|_| state.is_guess || parent.package.is_none()) {
            self.findings.packages.push((package, usage.span));
        }
        state.is_guess &= !lookup.is_found();
        state.value = match lookup {
            Lookup::Missing(_, Certainty::Open) if status == Some(ApiStatus::Undecided) && !state.is_guess => {
                Inferred::Untyped
            }
            lookup => lookup.value(),
        };
        Some(state)
    }

    fn record(
        &mut self,
        id: ApiUseId,
        state: &TraceState<R::Value>,
        lookup: &Lookup<'a, R::Value>,
    ) -> Option<ApiStatus> {
        let (usage, package) = (&self.usages.list[id], state.package.clone()?);
        let (declaration, status) = match *lookup {
            Lookup::Found(declaration, _) => (declaration, ApiStatus::Exists),
            Lookup::Missing(owner, certainty) => {
                let limit = if state.is_guess { Certainty::Open } else { state.limit };
                (owner, self.missing_status(usage, &package, owner, certainty.min(limit)))
            }
            Lookup::Unknown => (None, ApiStatus::Undecided),
        };
        let names = match &state.value {
            Inferred::Known(value) if status > ApiStatus::Undecided => self.resolver.names(value, usage.step),
            _ => Vec::new(),
        };
        let is_assumed = self.usages.chain(id).any(|it| it.step == UseKind::AssumedImport);
        let is_own_declaration = |node: &Node<'a>| status == ApiStatus::Exists && node.name() == usage.name;
        self.findings.names.push(ApiLookup {
            name: usage.name.clone(),
            span: usage.span,
            owner: usage.parent.map(|parent| self.expression(parent)),
            is_untyped: matches!(state.value, Inferred::Untyped),
            is_keyword: usage.step == UseKind::Keyword,
            is_unlisted: matches!(lookup, Lookup::Missing(Some(_), _)) && !self.usages.defined.contains(&usage.name),
            is_extensible: self.is_extensible(usage, declaration) || status == ApiStatus::Nowhere || is_assumed,
            package,
            status,
            nearest: nearest(&usage.name, names.iter().filter(|name| **name != usage.name && !name.starts_with('_')))
                .filter(|it| !it.is_tied)
                .map(|it| it.name.into()),
            deprecation: declaration.filter(is_own_declaration).and_then(deprecation),
            passages: declaration.map(excerpts).unwrap_or_default(),
        });
        Some(status)
    }

    /// Calling a class shows its constructor with the class.
    fn show_constructor(&mut self, call: &ApiUse, lookup: &Lookup<'a, R::Value>) {
        let class = self.findings.names.iter_mut().rfind(|finding| finding.span == call.span);
        if let (Some(class), Lookup::Found(Some(constructor), _)) = (class, lookup) {
            class.passages.extend(excerpts(*constructor));
        }
    }

    fn missing_status(
        &self,
        usage: &ApiUse,
        package: &Arc<Package>,
        owner: Option<Node<'a>>,
        certainty: Certainty,
    ) -> ApiStatus {
        let name = usage.name.as_str();
        let is_extensible = self.is_extensible(usage, owner);
        let is_on_object = usage.step == UseKind::Member && (is_extensible || certainty == Certainty::Open);
        let is_standard = is_among(name, R::STANDARD_METHODS);
        // A class that was read in full has few of the standard methods. In Rust, traits give them to any type.
        let may_be_standard = match package.ecosystem {
            _ if certainty == Certainty::Open => is_standard,
            Ecosystem::Python => name == "mro",
            Ecosystem::Node => is_among(name, OBJECT_MEMBERS),
            Ecosystem::Rust | Ecosystem::Go => is_standard,
        };
        let is_the_drafts = self.usages.assigned.contains(name) || (is_on_object && self.usages.defined.contains(name));
        let is_mocked = usage.step == UseKind::Member && is_among(name, MOCK_MEMBERS);
        if is_mocked || (is_the_drafts && usage.step != UseKind::Keyword) || (is_on_object && may_be_standard) {
            return ApiStatus::Undecided;
        }
        let mut searched = Vec::new();
        if certainty == Certainty::Open {
            searched = self.with_dependencies(owner.iter().map(|it| it.file.package.clone()).chain([package.clone()]));
        }
        if is_extensible || certainty == Certainty::Open {
            searched.extend(self.extensions(package));
        }
        let lacks = |package: &Arc<Package>| !self.context.sources.may_have(package, name, |_| true);
        match certainty {
            _ if searched.len() > MAX_SEARCHED_PACKAGES || !searched.iter().all(lacks) => ApiStatus::Undecided,
            Certainty::Open => ApiStatus::Nowhere,
            Certainty::Likely => ApiStatus::Undeclared,
            Certainty::Certain => ApiStatus::Missing,
        }
    }

    /// Patches, traits and type augmentations add to classes and interfaces. Go has none of these.
    fn is_extensible(&self, usage: &ApiUse, owner: Option<Node<'a>>) -> bool {
        match self.context.environment.ecosystem() {
            Ecosystem::Go => false,
            Ecosystem::Node => owner.is_some(),
            Ecosystem::Python | Ecosystem::Rust => owner.is_some() && usage.step == UseKind::Member,
        }
    }

    /// The draft's other imports, and the project's packages that are named after this one, as plug-ins are.
    fn extensions(&self, package: &Package) -> Vec<Arc<Package>> {
        let stem = guess_package_name(&package.name).to_lowercase();
        let mut names = self.context.environment.names();
        names.retain(|name| name.split(['-', '_', '/', '@']).any(|word| word == stem));
        let plug_ins = names.iter().filter_map(|name| self.context.environment.package(name));
        let is_other = |other: &Arc<Package>| **other != *package && other.name != format!("@types/{}", package.name);
        plug_ins.chain(self.imported.iter().cloned()).filter(|it| is_other(it) && it.root.is_some()).collect()
    }

    /// A value may be of a type that comes from a dependency, or from the dependencies of `@types`.
    fn with_dependencies(&self, packages: impl Iterator<Item = Arc<Package>>) -> Vec<Arc<Package>> {
        let mut all: Vec<Arc<Package>> = packages.collect();
        let (own, mut next) = (all.len(), 0);
        while let Some(package) = all.get(next).filter(|_| all.len() <= MAX_SEARCHED_PACKAGES).cloned() {
            if next < own || package.name.starts_with("@types/") {
                let mut dependencies = self.context.environment.dependencies(&package);
                dependencies.retain(|it| it.root.is_some() && !all.contains(it));
                all.extend(dependencies);
            }
            next += 1;
        }
        if self.context.environment.ecosystem() == Ecosystem::Node {
            all.extend(self.context.provider("@types/node", None));
        }
        all
    }

    fn expression(&self, id: ApiUseId) -> String {
        let separator = if self.context.environment.ecosystem() == Ecosystem::Rust { "::" } else { "." };
        let (mut expression, mut names) = (String::new(), 0);
        for usage in self.usages.chain(id) {
            let part = match usage.step {
                _ if names == SHOWN_NAMES => return format!("…{}", expression.trim_start_matches(['.', ':'])),
                UseKind::Call | UseKind::Construct => "()".into(),
                _ if usage.name.is_empty() => continue,
                _ if usage.parent.is_none() => usage.name.clone(),
                _ if self.usages.chain(usage.parent.unwrap_or(id)).any(|it| it.step == UseKind::Call) => {
                    format!(".{}", usage.name)
                }
                _ => format!("{separator}{}", usage.name),
            };
            names += usize::from(!usage.name.is_empty());
            expression.insert_str(0, &part);
        }
        expression
    }
}

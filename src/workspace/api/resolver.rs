//! What each language answers about the names in its packages.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::sources::{InstalledFile, Node, PackageFiles};
use super::usage::{ApiUse, UseKind};
use crate::workspace::packages::{Environment, Package};

const MAX_DEPTH: usize = 40;
/// How many look-ups one step may take. Types that refer to each other would otherwise take exponential time.
const MAX_LOOKUPS: usize = 20_000;

pub trait Resolver<'a> {
    /// A module, a type, a function or an object.
    type Value: Clone;

    /// The methods that a value may get from the language or its standard library, separated by white space.
    const STANDARD_METHODS: &'static str;

    /// The import that a name stands for when the draft does not import it, and whether that is beyond doubt.
    fn assume_import(&self, name: &str) -> Option<(String, bool)>;

    fn import(&self, module: &str) -> Lookup<'a, Self::Value>;

    fn step(&self, value: &Self::Value, usage: &ApiUse) -> Lookup<'a, Self::Value>;

    /// The names that the step could have had.
    fn names(&self, value: &Self::Value, step: UseKind) -> Vec<String>;
}

pub enum Lookup<'a, T> {
    /// The name exists. The node is its declaration, if there is one to show.
    Found(Option<Node<'a>>, Inferred<T>),
    /// The name was not found. The node is the class or function that lacks it, if there is one to show.
    Missing(Option<Node<'a>>, Certainty),
    Unknown,
}

/// How sure it is that a name which was not found does not exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Names are made at run time, by macros or in native code.
    Open,
    /// The declarations lack it, but they may not be all there is: stubs, forwarded arguments, extensions.
    Likely,
    /// Council has read all of the module or type.
    Certain,
}

/// What an expression gives.
#[derive(Clone)]
pub enum Inferred<T> {
    Known(T),
    /// The value is the package's, but the package does not declare its type.
    Untyped,
    /// It may be anything: the user's own data, or a type of the standard library.
    Foreign,
}

impl<'a, T> Lookup<'a, T> {
    pub fn of(value: Inferred<T>) -> Self {
        Self::Found(None, value)
    }

    pub fn known(value: T) -> Self {
        Self::declared(None, value)
    }

    pub fn declared(declaration: impl Into<Option<Node<'a>>>, value: T) -> Self {
        Self::Found(declaration.into(), Inferred::Known(value))
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(..))
    }

    pub fn value(self) -> Inferred<T> {
        if let Self::Found(_, value) = self { value } else { Inferred::Foreign }
    }

    /// The result of looking in two places. The second is skipped if the first has the name.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_found() {
            return self;
        }
        match (self, other()) {
            (Self::Missing(first, one), Self::Missing(second, other)) => {
                Self::Missing(first.or(second), one.min(other))
            }
            (_, found @ Self::Found(..)) => found,
            _ => Self::Unknown,
        }
    }

    /// The result of looking in each place in turn.
    pub fn any<P>(places: impl IntoIterator<Item = P>, mut look: impl FnMut(P) -> Self) -> Self {
        places.into_iter().fold(Self::absent(), |result, place| result.or_else(|| look(place)))
    }

    /// The name is certainly not in this place. Combining this with another result gives that result.
    pub fn absent() -> Self {
        Self::Missing(None, Certainty::Certain)
    }

    /// Lowers the certainty of a miss to the limit.
    pub fn at_most(self, limit: Certainty) -> Self {
        self.or_else(|| Self::Missing(None, limit))
    }
}

impl<T> Inferred<T> {
    pub fn known(self) -> Option<T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Inferred<U>) -> Inferred<U> {
        match self {
            Self::Known(value) => next(value),
            Self::Untyped => Inferred::Untyped,
            Self::Foreign => Inferred::Foreign,
        }
    }
}

impl<T> From<Option<T>> for Inferred<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Foreign, Self::Known)
    }
}

/// What a resolver reads from, and the limits on how far it goes.
pub struct ResolverContext<'a> {
    pub sources: &'a PackageFiles,
    pub environment: &'a dyn Environment,
    in_progress: RefCell<Vec<(usize, String)>>,
    lookups: Cell<usize>,
}

impl<'a> ResolverContext<'a> {
    pub fn new(sources: &'a PackageFiles, environment: &'a dyn Environment) -> Self {
        Self { sources, environment, in_progress: RefCell::default(), lookups: Cell::new(0) }
    }

    /// The package behind an import, if its source is on disk.
    pub fn provider(&self, import: &str, importer: Option<&InstalledFile>) -> Option<Arc<Package>> {
        self.environment.provider(import, importer.map(|file| &*file.package)).filter(|package| package.root.is_some())
    }

    /// Follows a reference, unless the same question about the same node is already open or a limit is reached.
    pub fn follow<T>(&self, node: Node<'_>, question: &str, answer: impl FnOnce() -> T) -> Option<T> {
        let key = (node.id(), question.to_string());
        let is_too_deep = self.in_progress.borrow().len() >= MAX_DEPTH;
        self.lookups.set(if is_too_deep { MAX_LOOKUPS } else { self.lookups.get() + 1 });
        if self.gave_up() || self.in_progress.borrow().contains(&key) {
            return None;
        }
        self.in_progress.borrow_mut().push(key);
        let result = answer();
        self.in_progress.borrow_mut().pop();
        Some(result)
    }

    /// Runs one step. What was cut short by a limit decides nothing.
    pub fn bounded<T>(&self, step: impl FnOnce() -> Lookup<'a, T>) -> Lookup<'a, T> {
        self.lookups.set(0);
        let result = if self.gave_up() { Lookup::Unknown } else { step() };
        if self.gave_up() { Lookup::Unknown } else { result }
    }

    fn gave_up(&self) -> bool {
        self.lookups.get() >= MAX_LOOKUPS || self.sources.is_late()
    }
}

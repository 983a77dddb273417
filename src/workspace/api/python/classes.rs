//! The members of a Python class, with those that it inherits.

use itertools::Itertools;

use super::model::{
    Class, Precision, PythonLookup, PythonResolver, PythonValue, altering_decorators, bindings, bound_names, is_stub,
    last_name, statements,
};
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup};
use crate::workspace::api::sources::{Node, WordHit};

/// Bases that add no public member.
const EMPTY_BASES: &str = "object Generic Protocol ABC";
/// Bases whose methods are all among the standard ones.
const STANDARD_BASES: &str = "dict list set tuple str bytes int float Exception BaseException ValueError TypeError \
    RuntimeError KeyError Dict List Mapping MutableMapping Sequence Iterable Iterator TypedDict NamedTuple Enum";
const MAKES_MEMBERS: [&str; 4] = ["def __getattribute__", "__getattr__ =", "self.__class__ =", "locals()"];
/// Code that gives an instance attributes. These hold data, and are seldom methods.
const STORES_ATTRIBUTES: [&str; 3] = ["__dict__.", "__dict__[", "__dict__ ="];
/// With more files that declare a name, they are not searched for a subclass.
const MAX_SUBCLASS_FILES: usize = 12;

/// A class, or one that it inherits from.
#[derive(Clone, Copy, PartialEq)]
pub enum Ancestor<'a> {
    Source(Node<'a>),
    Standard(&'a str),
    Unknown,
}

impl<'a> Ancestor<'a> {
    /// The class's definition, if its source was found.
    pub fn source(self) -> Option<Node<'a>> {
        if let Self::Source(definition) = self { Some(definition) } else { None }
    }
}

impl<'a> PythonResolver<'a> {
    /// The class and its bases, in the order in which Python looks for a member.
    pub fn lineage(&self, class: Node<'a>) -> Vec<Ancestor<'a>> {
        let mut lineage = vec![Ancestor::Source(class)];
        let bases = class.children_of("superclasses").into_iter().filter(|base| !base.is("keyword_argument"));
        for base in bases.filter(|base| !text::is_among(last_name(*base), EMPTY_BASES)) {
            let inherited = match self.expression(base.field("value").unwrap_or(base), None) {
                Inferred::Known(PythonValue::Class(parent)) => {
                    self.0.follow(base, "", || self.lineage(parent.definition))
                }
                _ if text::is_among(last_name(base), STANDARD_BASES) => Some(vec![Ancestor::Standard(last_name(base))]),
                _ => None,
            };
            let inherited = inherited.unwrap_or(vec![Ancestor::Unknown]);
            // A base that two parents share comes after both.
            lineage.retain(|ancestor| *ancestor == Ancestor::Unknown || !inherited.contains(ancestor));
            lineage.extend(inherited);
        }
        lineage
    }

    /// The definitions of the class and of those bases whose source was found.
    pub fn definitions_in_lineage(&self, class: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.lineage(class).into_iter().filter_map(Ancestor::source)
    }

    /// Looks only at the classes themselves, and so does not know what other code adds to them.
    pub fn class_member(&self, class: Class<'a>, ancestors: &[Ancestor<'a>], name: &str) -> PythonLookup<'a> {
        Lookup::any(ancestors, |ancestor| match ancestor {
            Ancestor::Source(definition) => self.own_member(*definition, class, name),
            Ancestor::Standard(_) => Lookup::Missing(None, Certainty::Open),
            Ancestor::Unknown => Lookup::Unknown,
        })
    }

    /// The result for a name that the class lacks. Its certainty depends on what the package does with the class.
    pub fn missing_member(&self, class: Class<'a>, name: &str) -> PythonLookup<'a> {
        let Class { definition, precision } = class;
        let has_hit = |word, test: fn(&WordHit) -> bool| self.0.sources.may_have(&definition.file.package, word, test);
        let certainty = match precision {
            Precision::Extended => Certainty::Open,
            _ if has_hit(definition.name(), adds_members) || has_hit(name, is_assigned) => Certainty::Open,
            Precision::Declared if has_hit(definition.name(), is_base) && self.subclass_may_have(definition, name) => {
                Certainty::Open
            }
            Precision::Declared => Certainty::Likely,
            Precision::Exact => Certainty::Certain,
        };
        Lookup::Missing(Some(definition), certainty)
    }

    /// Whether an instance may have attributes that no class lists.
    pub fn stores_attributes(&self, class: Node<'a>) -> bool {
        self.definitions_in_lineage(class).any(stores_attributes)
    }

    pub fn class_names(&self, class: Node<'a>) -> Vec<String> {
        let bodies = self.definitions_in_lineage(class).filter_map(|definition| definition.field("body"));
        bodies.flat_map(statements).flat_map(bound_names).map(String::from).collect()
    }

    /// Whether a class of the package that declares the name inherits from this one, or could be mixed into one that does.
    fn subclass_may_have(&self, class: Node<'a>, name: &str) -> bool {
        let is_declaration =
            |hit: &WordHit| hit.before.is_empty() || hit.before.ends_with("def ") || hit.before == "self.";
        let files = self.0.sources.files_with(&class.file.package, name, is_declaration);
        let Some(files) = files.filter(|files| files.len() <= MAX_SUBCLASS_FILES) else { return true };
        let is_related = |owner: Node<'a>| {
            let lineage = self.lineage(owner);
            let is_mixin = owner.name().contains("Mixin");
            is_mixin || lineage.contains(&Ancestor::Source(class)) || lineage.contains(&Ancestor::Unknown)
        };
        let declares = |it: &Node<'a>| !matches!(self.own_member(*it, Class::exact(*it), name), Lookup::Missing(..));
        files.into_iter().any(|file| {
            let Some(root) = file.root() else { return true };
            let owners = root.occurrences(name).into_iter().filter_map(|at| at.enclosing("class_definition"));
            owners.dedup().filter(declares).any(is_related)
        })
    }

    fn own_member(&self, definition: Node<'a>, receiver: Class<'a>, name: &str) -> PythonLookup<'a> {
        let Some(body) = definition.field("body") else { return Lookup::Unknown };
        let bound = bindings(body, name);
        if !bound.is_empty() {
            return self.bound_value(&bound, name, Some(receiver));
        }
        let uses = body.occurrences(&format!("self.{name}"));
        match &uses.iter().filter_map(|target| target.parent_with("left")).collect::<Vec<_>>()[..] {
            [] if uses.is_empty() => {}
            // It is set in a pattern, or by a subclass.
            [] => return Lookup::Unknown,
            assignments => return self.bound_value(assignments, name, Some(receiver)),
        }
        if body.has_error() && body.text().contains(name) {
            return Lookup::Unknown;
        }
        Lookup::Missing(Some(definition), self.certainty_of(definition, name))
    }

    fn certainty_of(&self, class: Node<'a>, name: &str) -> Certainty {
        let (code, decorators) = (class.text(), altering_decorators(class));
        let is_dynamic = text::contains_any(code, &MAKES_MEMBERS)
            || (code.contains("def __new__") && !is_stub(class))
            || has_metaclass(class)
            || sets_any_attribute(class)
            || delegates(class)
            || lists_name(class, name)
            || decorators.iter().any(|decorator| !self.only_renames(*decorator));
        let is_unsure = code.contains("__getattr__") || !decorators.is_empty() || class.file.text.contains("setattr(");
        if is_dynamic {
            Certainty::Open
        } else if is_unsure || is_stub(class) || stores_attributes(class) {
            Certainty::Likely
        } else {
            Certainty::Certain
        }
    }

    /// Whether a class decorator calls nothing, as one that sets `__module__` or `__doc__`.
    fn only_renames(&self, decorator: Node<'a>) -> bool {
        let Inferred::Known(PythonValue::Function(overloads, _)) = self.expression(decorator, None) else {
            return false;
        };
        overloads.iter().flat_map(|it| it.descendants()).all(|it| !it.is("call"))
    }
}

pub fn has_metaclass(class: Node<'_>) -> bool {
    let is_custom = |base: &Node<'_>| base.name() == "metaclass" && !base.text().ends_with("ABCMeta");
    class.children_of("superclasses").iter().any(is_custom)
}

fn stores_attributes(class: Node<'_>) -> bool {
    text::contains_any(class.text(), &STORES_ATTRIBUTES)
}

/// Whether a method sets an attribute whose name is computed, other than in copying or unpickling.
fn sets_any_attribute(class: Node<'_>) -> bool {
    let restores = |call: &Node<'_>| {
        call.ancestors().any(|it| text::is_among(it.name(), "__setstate__ __copy__ __deepcopy__ copy"))
    };
    let mut calls = class.occurrences("setattr").into_iter().filter_map(Node::parent).filter(|call| !restores(call));
    calls.any(|call| call.children_of("arguments").get(1).is_none_or(|name| !name.text().starts_with(['"', '\''])))
}

/// A `__getattr__` that only reads from a collection gives the user's data, such as a column, and never a method.
fn delegates(class: Node<'_>) -> bool {
    let methods = class.field("body").map(|body| bindings(body, "__getattr__")).unwrap_or_default();
    let results = methods.into_iter().flat_map(Node::descendants).filter(|it| it.is("return_statement"));
    let is_data = |result: Node<'_>| result.text().starts_with("self[") || result.text().contains(".__getattribute__(");
    let mut results = results.filter_map(Node::first).peekable();
    class.text().contains("def __getattr__") && (results.peek().is_none() || !results.all(is_data))
}

/// Whether the class has the name as a string, as in `__slots__ = ("name",)` or `setattr(cls, "name", …)`.
fn lists_name(class: Node<'_>, name: &str) -> bool {
    let is_listed = |string: Node<'_>| {
        let method = string.enclosing("function_definition");
        string.is("string_content") && method.is_none_or(|method| method.text().contains("setattr"))
    };
    class.occurrences(name).into_iter().any(is_listed)
}

fn adds_members(class: &WordHit) -> bool {
    class.before.ends_with("setattr(")
}

/// Whether code outside a class sets the attribute, as in `response.name = …`.
pub fn is_assigned(name: &WordHit) -> bool {
    let is_target = name.after.starts_with(" = ") || name.after.starts_with(": ");
    (name.before.ends_with('.') && !name.before.ends_with("self.") && is_target) || name.before.contains("setattr(")
}

/// A list of bases may go on over several lines.
fn is_base(class: &WordHit) -> bool {
    (class.before.starts_with("class ") && class.before.contains('(')) || class.before.is_empty()
}

//! Whether a Python function or class takes a keyword argument.

use super::classes::{Ancestor, has_metaclass};
use super::model::{
    Class, Precision, PythonLookup, PythonResolver, PythonValue, altering_decorators, bindings, decorators,
    is_quoted_in, is_stub, last_name, parameter_name,
};
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup};
use crate::workspace::api::sources::{Node, has_word};

/// Decorators that write `__init__` from the fields of a class.
const RECORD_DECORATORS: &str = "dataclass define frozen mutable s attrs";
/// What `**` is called when it holds options. Under other names it holds the caller's data, as in `**context`.
const OPTION_NAMES: &str = "kwargs kw kwds kwarg options opts extra config";
/// With fewer named options than this, `**kwargs` is probably data, as in `DataFrame.assign(total=…)`.
const MIN_OPTIONS: usize = 3;

impl<'a> PythonResolver<'a> {
    pub fn keyword(&self, callee: &PythonValue<'a>, name: &str) -> PythonLookup<'a> {
        match callee {
            PythonValue::Function(overloads, owner) => {
                Lookup::any(overloads, |it| self.function_keyword(*it, *owner, name))
            }
            PythonValue::Class(class) if class.precision != Precision::Extended => self.class_keyword(*class, name),
            _ => Lookup::Unknown,
        }
    }

    /// The definitions of `__init__`, or else of `__new__`, that a call of the class runs.
    pub fn constructors(&self, class: Class<'a>) -> Vec<Node<'a>> {
        for definition in self.lineage(class.definition).into_iter().map_while(Ancestor::source) {
            let own = |name| definition.field("body").map(|body| bindings(body, name)).unwrap_or_default();
            let constructors = [own("__init__"), own("__new__")].concat();
            if !constructors.is_empty() || is_record(definition) {
                return constructors;
            }
        }
        Vec::new()
    }

    pub fn keyword_names(&self, callee: &PythonValue<'a>) -> Vec<String> {
        let functions = match callee {
            PythonValue::Function(overloads, _) => overloads.clone(),
            PythonValue::Class(class) if self.constructors(*class).is_empty() => {
                return self.class_names(class.definition);
            }
            PythonValue::Class(class) => self.constructors(*class),
            _ => Vec::new(),
        };
        let parameters = functions.into_iter().flat_map(|function| function.children_of("parameters"));
        parameters.filter(|it| !it.text().starts_with('*')).map(|it| parameter_name(it).into()).collect()
    }

    fn class_keyword(&self, class: Class<'a>, name: &str) -> PythonLookup<'a> {
        let constructors = self.constructors(class);
        if constructors.is_empty() {
            return self.field_keyword(class, name);
        }
        // `__new__` often takes anything and leaves the arguments to `__init__`.
        let has_init = constructors[0].name() == "__init__";
        let is_deciding = |it: &&Node<'a>| !has_init || it.name() == "__init__" || has_word(it.text(), name);
        let result =
            Lookup::any(constructors.iter().filter(is_deciding), |it| self.function_keyword(*it, Some(class), name));
        let is_altered = self
            .definitions_in_lineage(class.definition)
            .any(|it| has_metaclass(it) || !altering_decorators(it).is_empty() || it.text().contains("def __new__"));
        result.at_most(if is_altered { Certainty::Likely } else { Certainty::Certain })
    }

    /// A dataclass, a `TypedDict` or a `NamedTuple` takes its fields.
    fn field_keyword(&self, class: Class<'a>, name: &str) -> PythonLookup<'a> {
        let mut lineage = self.lineage(class.definition);
        let count = lineage.len();
        lineage.retain(|ancestor| !matches!(ancestor, Ancestor::Standard("TypedDict" | "NamedTuple")));
        if lineage.len() == count && !is_record(class.definition) {
            return Lookup::Unknown;
        }
        // attrs drops a field's leading underscore.
        let field = Lookup::any([name.to_string(), format!("_{name}")], |it| self.class_member(class, &lineage, &it));
        let has_word = lineage.iter().any(|it| matches!(it, Ancestor::Source(class) if has_word(class.text(), name)));
        match field {
            Lookup::Missing(..) if has_word => Lookup::Unknown,
            Lookup::Missing(..) => Lookup::Missing(Some(class.definition), Certainty::Likely),
            other => other,
        }
    }

    fn function_keyword(&self, function: Node<'a>, owner: Option<Class<'a>>, name: &str) -> PythonLookup<'a> {
        let Some(parameters) = function.field("parameters").filter(|it| !it.has_error()) else {
            return Lookup::Unknown;
        };
        let parameters = parameters.children();
        if parameters.iter().any(|it| !it.text().starts_with('*') && parameter_name(*it) == name) {
            return Lookup::Found(Some(function), Inferred::Foreign);
        }
        let own =
            Lookup::Missing(Some(function), if is_stub(function) { Certainty::Likely } else { Certainty::Certain });
        let rest = parameters.iter().find(|it| it.text().starts_with("**"));
        let collected = || self.0.follow(function, name, || Some(self.collected(function, *rest?, owner, name)));
        own.or_else(|| Lookup::any(altering_decorators(function), |it| self.decorator_keyword(it, name)))
            .or_else(|| collected().flatten().unwrap_or(Lookup::absent()))
    }

    /// A decorator may add or rename arguments, and then names them.
    fn decorator_keyword(&self, decorator: Node<'a>, name: &str) -> PythonLookup<'a> {
        if decorator.parent().is_some_and(|written| has_word(written.text(), name)) {
            return Lookup::Unknown;
        }
        let definition = match self.expression(decorator, None) {
            Inferred::Known(PythonValue::Function(overloads, _)) => overloads.last().copied(),
            Inferred::Known(PythonValue::Class(class)) => Some(class.definition),
            _ => None,
        };
        match definition {
            Some(definition) if has_word(definition.text(), name) => Lookup::Unknown,
            Some(_) => Lookup::Missing(None, Certainty::Likely),
            None => Lookup::Missing(None, Certainty::Open),
        }
    }

    /// Follows `**kwargs` to the functions that it is passed to.
    fn collected(&self, function: Node<'a>, rest: Node<'a>, owner: Option<Class<'a>>, name: &str) -> PythonLookup<'a> {
        if rest.field_text("type").contains("Unpack[") {
            let Inferred::Known(PythonValue::Instance(class)) = self.annotation(rest.field("type"), None) else {
                return Lookup::Unknown;
            };
            return self.field_keyword(class, name);
        }
        let Some(body) = function.field("body").filter(|body| !is_quoted_in(body.text(), name)) else {
            return Lookup::Unknown;
        };
        let uses = body.occurrences(parameter_name(rest)).into_iter().filter(|it| !reads_fixed_key(*it));
        let callees: Vec<_> = uses.map(forwarded_to).collect::<Option<_>>().unwrap_or_default();
        if callees.is_empty() {
            return if holds_options(function, rest) {
                Lookup::Missing(None, Certainty::Open)
            } else {
                Lookup::Unknown
            };
        }
        let taken = Lookup::any(callees, |callee| match self.expression(callee, owner) {
            Inferred::Known(callee) => self.keyword(&callee, name),
            _ => Lookup::Unknown,
        });
        taken.at_most(Certainty::Likely)
    }
}

fn is_record(class: Node<'_>) -> bool {
    decorators(class).iter().any(|decorator| text::is_among(last_name(*decorator), RECORD_DECORATORS))
}

fn holds_options(function: Node<'_>, rest: Node<'_>) -> bool {
    let is_option = |it: &&Node<'_>| it.field("value").is_some() && !parameter_name(**it).starts_with('_');
    let options = function.children_of("parameters").iter().filter(is_option).count();
    options >= MIN_OPTIONS && text::is_among(parameter_name(rest), OPTION_NAMES)
}

/// Whether the use only reads one key, as in `kwargs.pop("a")`, `kwargs["a"]` or `"a" in kwargs`.
fn reads_fixed_key(kwargs: Node<'_>) -> bool {
    let (before, after) = (&kwargs.file.text[..kwargs.range().start], &kwargs.file.text[kwargs.range().end..]);
    let key = [".pop(", ".get(", ".setdefault(", "["].iter().find_map(|access| after.strip_prefix(access));
    let tested = before.strip_suffix(" in ").map(|before| before.trim_end_matches(" not"));
    key.is_some_and(|key| key.starts_with(['"', '\''])) || tested.is_some_and(|key| key.ends_with(['"', '\'']))
}

/// The `f` of `f(**kwargs)`.
fn forwarded_to(kwargs: Node<'_>) -> Option<Node<'_>> {
    kwargs.parent().filter(|parent| parent.is("dictionary_splat"))?.parent()?.parent()?.field("function")
}

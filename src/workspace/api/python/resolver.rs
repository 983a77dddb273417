//! Resolves the steps of a usage in Python.

use super::classes::is_assigned;
use super::model::{Class, Precision, PythonLookup, PythonResolver, PythonValue};
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup, Resolver};
use crate::workspace::api::sources::WordHit;
use crate::workspace::api::usage::{ApiUse, UseKind};

/// Names that everybody imports these modules as.
const CONVENTIONAL_ALIASES: [(&str, &str); 8] = [
    ("np", "numpy"),
    ("pd", "pandas"),
    ("plt", "matplotlib.pyplot"),
    ("sns", "seaborn"),
    ("nx", "networkx"),
    ("jnp", "jax.numpy"),
    ("xr", "xarray"),
    ("sa", "sqlalchemy"),
];

impl<'a> Resolver<'a> for PythonResolver<'a> {
    type Value = PythonValue<'a>;

    const STANDARD_METHODS: &'static str = "add add_note append as_integer_ratio astimezone bit_length capitalize casefold \
        center clear close copy count date decode difference discard encode endswith expandtabs extend fileno find flush \
        format format_map fromkeys get group groupdict groups hex index insert intersection isalnum isalpha isascii \
        isdecimal isdigit isdisjoint isidentifier islower isnumeric isoformat isspace issubset issuperset istitle isupper \
        is_integer items join keys ljust lower lstrip most_common move_to_end partition pop popitem read readline \
        readlines remove removeprefix removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip seek send \
        setdefault sort split splitlines startswith strftime strip swapcase symmetric_difference tell time timestamp title \
        to_bytes total_seconds translate union update upper values weekday with_traceback write writelines zfill";

    fn assume_import(&self, name: &str) -> Option<(String, bool)> {
        let alias = CONVENTIONAL_ALIASES.iter().find(|(alias, _)| *alias == name);
        Some(alias.map_or((name.into(), false), |(_, module)| ((*module).into(), true)))
    }

    fn import(&self, module: &str) -> PythonLookup<'a> {
        self.module(module, None)
    }

    fn step(&self, value: &PythonValue<'a>, usage: &ApiUse) -> PythonLookup<'a> {
        let name = usage.name.as_str();
        match (usage.step, value) {
            (UseKind::Submodule, PythonValue::Module(module)) => {
                // Only code that edits `sys.modules` can make a module of an attribute.
                let attribute = || Some(self.exported(module, name)).filter(|it| !it.is_found());
                self.submodule(module, name).or_else(|| attribute().unwrap_or(Lookup::Unknown))
            }
            (UseKind::Submodule | UseKind::Member, _) => self.used_member(value, usage),
            (UseKind::Keyword, _) => self.keyword(value, name),
            (UseKind::Call, PythonValue::Class(class)) => {
                Lookup::Found(self.constructors(*class).first().copied(), self.call(value))
            }
            (UseKind::Call, _) => Lookup::of(self.call(value)),
            (UseKind::Instance, PythonValue::Class(class)) if class.precision == Precision::Exact => {
                Lookup::known(class.declared_instance())
            }
            (UseKind::Instance, PythonValue::Class(class)) => Lookup::known(PythonValue::Instance(*class)),
            (UseKind::Subclass, PythonValue::Class(class)) => {
                Lookup::known(PythonValue::Class(Class { precision: Precision::Extended, ..*class }))
            }
            (UseKind::Await, PythonValue::Coroutine(result)) => Lookup::known((**result).clone()),
            (UseKind::Unwrap, _) => Lookup::of(self.entered(value)),
            _ => Lookup::of(Inferred::Foreign),
        }
    }

    fn names(&self, value: &PythonValue<'a>, step: UseKind) -> Vec<String> {
        match value {
            _ if step == UseKind::Keyword => self.keyword_names(value),
            PythonValue::Module(module) => self.module_names(module),
            PythonValue::Class(class) | PythonValue::Instance(class) => self.class_names(class.definition),
            _ => Vec::new(),
        }
    }
}

impl<'a> PythonResolver<'a> {
    /// Whether the package builds such names, as Django does from `"get_%s_display"`.
    fn fits_a_template(&self, name: &str, class: Class<'a>) -> bool {
        name.match_indices('_').map(|(at, _)| &name[..=at]).any(|prefix| {
            let fits = |hit: &WordHit| {
                let rest =
                    hit.after.strip_prefix("%s").or_else(|| Some(hit.after.strip_prefix('{')?.split_once('}')?.1));
                let suffix = rest.and_then(|rest| rest.split(['"', '\'']).next());
                // `"get_%s"` would fit far too much.
                let is_specific = |suffix: &str| prefix.matches('_').count() > 1 || !suffix.is_empty();
                hit.before.ends_with(['"', '\'']) && suffix.is_some_and(|it| name.ends_with(it) && is_specific(it))
            };
            self.0.sources.search(&class.definition.file.package, prefix).is_some_and(|hits| hits.iter().any(fits))
        })
    }

    fn used_member(&self, value: &PythonValue<'a>, usage: &ApiUse) -> PythonLookup<'a> {
        let result = self.member(value, &usage.name);
        match value {
            _ if !matches!(result, Lookup::Missing(..)) => result,
            // Python provides the special names, and stubs leave out the private ones.
            _ if usage.name.starts_with('_') => Lookup::Unknown,
            PythonValue::Class(class) | PythonValue::Instance(class) => {
                // Any code can set an attribute on an object.
                let has_getattr = || self.member(value, "__getattr__").is_found();
                let limit = match usage.is_called {
                    true => Certainty::Certain,
                    false if has_getattr() || self.stores_attributes(class.definition) => Certainty::Open,
                    false => Certainty::Likely,
                };
                match result.or_else(|| self.missing_member(*class, &usage.name)).at_most(limit) {
                    // It may be a column, a field or a setting of the user's.
                    Lookup::Missing(_, Certainty::Open) if !usage.is_called => Lookup::Unknown,
                    Lookup::Missing(..) if self.fits_a_template(&usage.name, *class) => Lookup::Unknown,
                    missing => missing,
                }
            }
            PythonValue::Module(module) => {
                let is_added = self.0.sources.may_have(&module.package, &usage.name, is_assigned);
                result.at_most(if is_added { Certainty::Likely } else { Certainty::Certain })
            }
            _ => result,
        }
    }
}

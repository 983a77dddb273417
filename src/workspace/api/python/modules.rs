//! The names of a Python module, through imports and `import *`.

use std::path::Path;

use super::model::{
    Module, PythonLookup, PythonResolver, PythonValue, bindings, bound_names, imported_as, is_quoted_in, statements,
};
use crate::text;
use crate::workspace::api::resolver::{Certainty, Inferred, Lookup};
use crate::workspace::api::sources::{InstalledFile, Node};
use crate::workspace::packages::{entries, file_name, is_plain_path};

/// Code that makes a module's names at run time.
const MAKES_NAMES: [&str; 11] = [
    "\n__getattr__",
    "\ndef __getattr__",
    "def __getattr__(name",
    "def __getattr__(attr",
    "globals()",
    "locals().update",
    "locals()[",
    "vars()",
    "sys.modules",
    "exec(",
    "__path__",
];
/// Code that could make names, but mostly does something else.
const MAY_MAKE_NAMES: [&str; 4] = ["locals()", "setattr(", "__dict__", "global_enum"];

impl<'a> PythonResolver<'a> {
    /// An absolute import, by the project or by a file of a package.
    pub fn module(&self, dotted: &str, importer: Option<&InstalledFile>) -> PythonLookup<'a> {
        let Some(package) = self.0.provider(dotted, importer) else {
            return Lookup::known(PythonValue::Namespace(dotted.into()));
        };
        let path = package.root.iter().flatten().chain(dotted.split('.').map(AsRef::as_ref)).collect();
        self.existing(Module { path, package })
    }

    pub fn submodule(&self, module: &Module, name: &str) -> PythonLookup<'a> {
        self.existing(Module { path: module.path.join(name), package: module.package.clone() })
    }

    /// What the stub or else the source binds to the name.
    pub fn exported(&self, module: &Module, name: &str) -> PythonLookup<'a> {
        let [stub, source] = self.files(module);
        let declared = match stub.map(|file| self.global(file, name)) {
            Some(found @ Lookup::Found(..)) => return found,
            declared => declared,
        };
        match (declared, source.map(|file| self.global(file, name))) {
            (_, Some(found @ (Lookup::Found(..) | Lookup::Missing(_, Certainty::Certain)))) => found,
            (Some(Lookup::Missing(_, Certainty::Certain)), _) => Lookup::Missing(None, Certainty::Likely),
            (_, Some(result)) | (Some(result), None) => result,
            (None, None) if module.path.with_extension("py").exists() || module.path.join("__init__.py").exists() => {
                Lookup::Unknown
            }
            // The module is native code, or a folder with no `__init__.py`.
            (None, None) => Lookup::Missing(None, Certainty::Open),
        }
    }

    /// A name at the top level of a file.
    pub fn global(&self, file: &'a InstalledFile, name: &str) -> PythonLookup<'a> {
        let certainty = certainty_of(&file.text, name);
        if !file.has_word(name) && !file.text.contains("import *") {
            return Lookup::Missing(None, certainty);
        }
        let Some(root) = file.root() else { return Lookup::Unknown };
        let look = || match &bindings(root, name)[..] {
            [] if file.has_word(name) && (root.has_error() || declares_global(&file.text, name)) => Lookup::Unknown,
            [] => Lookup::any(star_imports(root), |import| self.star_member(import, name)).at_most(certainty),
            bound => self.bound_value(bound, name, None),
        };
        // `from . import name` in `__init__.py` comes back here, and means the submodule.
        self.0.follow(root, name, look).unwrap_or(Lookup::absent())
    }

    /// What an import statement binds to the name.
    pub fn imported(&self, statement: Node<'a>, name: &str) -> PythonLookup<'a> {
        let Some(item) = statement.fields("name").into_iter().find(|item| imported_as(*item) == name) else {
            return Lookup::Unknown;
        };
        let found = match self.source_of(statement) {
            Some(Inferred::Known(module)) => self.member(&module, item.field("name").unwrap_or(item).text()),
            Some(_) => Lookup::Unknown,
            None => self.module(item.field("name").map_or(name, Node::text), Some(statement.file)),
        };
        found.or_else(|| Lookup::of(Inferred::Foreign))
    }

    pub fn module_names(&self, module: &Module) -> Vec<String> {
        let children = entries(&module.path);
        let stems = children.iter().filter_map(|child| file_name(child).split('.').next());
        let mut names: Vec<String> = stems.map(Into::into).collect();
        for root in self.files(module).into_iter().flatten().filter_map(InstalledFile::root) {
            names.extend(statements(root).into_iter().flat_map(bound_names).map(String::from));
            for import in star_imports(root) {
                if let Some(Inferred::Known(PythonValue::Module(source))) = self.source_of(import) {
                    names.extend(self.0.follow(import, "", || self.module_names(&source)).unwrap_or_default());
                }
            }
        }
        names
    }

    fn star_member(&self, import: Node<'a>, name: &str) -> PythonLookup<'a> {
        match self.source_of(import) {
            Some(Inferred::Known(PythonValue::Module(source))) => self.exported(&source, name),
            _ => Lookup::Unknown,
        }
    }

    /// The module after `from`, or `None` for a plain `import`.
    fn source_of(&self, statement: Node<'a>) -> Option<Inferred<PythonValue<'a>>> {
        let written = statement.field("module_name")?.text();
        let dotted = written.trim_start_matches('.');
        let levels = written.len() - dotted.len();
        if levels == 0 {
            return Some(self.module(dotted, Some(statement.file)).value());
        }
        let mut path = statement.file.path.ancestors().nth(levels).unwrap_or(Path::new("")).to_path_buf();
        path.extend(dotted.split('.').filter(|part| is_plain_path(part)));
        Some(self.existing(Module { path, package: statement.file.package.clone() }).value())
    }

    fn existing(&self, module: Module) -> PythonLookup<'a> {
        let exists = module.path.is_dir() || module.path.with_extension("py").is_file() || is_compiled(&module.path);
        if exists { Lookup::known(PythonValue::Module(module)) } else { Lookup::absent() }
    }

    /// The stub and the source.
    fn files(&self, module: &Module) -> [Option<&'a InstalledFile>; 2] {
        let open = |path: &Path, extension| self.0.sources.open(&module.package, &path.with_extension(extension));
        let init = module.path.join("__init__");
        ["pyi", "py"].map(|extension| open(&init, extension).or_else(|| open(&module.path, extension)))
    }
}

/// Whether there is a file such as `name.cpython-311-x86_64-linux-gnu.so`, or a stub for one.
fn is_compiled(path: &Path) -> bool {
    let prefix = format!("{}.", file_name(path));
    path.parent().is_some_and(|folder| entries(folder).iter().any(|entry| file_name(entry).starts_with(&prefix)))
}

fn star_imports(root: Node<'_>) -> Vec<Node<'_>> {
    let imports = statements(root).into_iter().filter(|statement| statement.is("import_from_statement"));
    imports.filter(|import| import.child("wildcard_import").is_some()).rev().collect()
}

fn declares_global(code: &str, name: &str) -> bool {
    code.lines().any(|line| line.trim_start().starts_with("global ") && line.contains(name))
}

fn certainty_of(code: &str, name: &str) -> Certainty {
    if text::contains_any(code, &MAKES_NAMES) || is_quoted_in(code, name) {
        Certainty::Open
    } else if text::contains_any(code, &MAY_MAKE_NAMES) {
        Certainty::Likely
    } else {
        Certainty::Certain
    }
}

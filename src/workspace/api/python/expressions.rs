//! What the expressions and annotations in a Python package stand for.

use super::classes::Ancestor;
use super::model::{
    Class, PythonLookup, PythonResolver, PythonValue, altering_decorators, bindings, decorators, is_stub, last_name,
    parameter_name, statements,
};
use crate::text;
use crate::workspace::api::resolver::{Inferred, Lookup};
use crate::workspace::api::sources::Node;

type Evaluated<'a> = Inferred<PythonValue<'a>>;

impl<'a> PythonResolver<'a> {
    pub fn member(&self, value: &PythonValue<'a>, name: &str) -> PythonLookup<'a> {
        match value {
            PythonValue::Namespace(dotted) => {
                self.module(&format!("{dotted}.{name}"), None).or_else(|| Lookup::Unknown)
            }
            PythonValue::Module(module) => self.exported(module, name).or_else(|| self.submodule(module, name)),
            PythonValue::Class(class) | PythonValue::Instance(class) => {
                self.class_member(*class, &self.lineage(class.definition), name)
            }
            PythonValue::Function(..) | PythonValue::Coroutine(_) => Lookup::Unknown,
        }
    }

    /// The value that these statements give a name. `owner` is the class that `self` stands for.
    pub fn bound_value(&self, statements: &[Node<'a>], name: &str, owner: Option<Class<'a>>) -> PythonLookup<'a> {
        let Some(&first) = statements.first() else { return Lookup::Unknown };
        let is_alone = statements.iter().all(|other| other.text() == first.text());
        let value = match first.kind() {
            "function_definition" if statements.iter().all(|other| other.is("function_definition")) => {
                let is_property = decorators(first).iter().any(|it| last_name(*it).ends_with("property"));
                let function = PythonValue::Function(statements.to_vec(), owner);
                if is_property { self.returned(first, owner) } else { Inferred::Known(function) }
            }
            "assignment" if first.field("type").is_some_and(|it| last_name(it) != "TypeAlias") => {
                self.annotation(first.field("type"), owner)
            }
            _ if !is_alone => Inferred::Foreign,
            "class_definition" => Inferred::Known(PythonValue::Class(Class::exact(first))),
            "import_statement" | "import_from_statement" => return self.imported(first, name),
            "assignment" if first.field_text("left").rsplit('.').next() == Some(name) => self.assigned(first, owner),
            _ => Inferred::Foreign,
        };
        // The last definition is the one with the documentation, after any overloads.
        let documented = statements.iter().rfind(|it| it.is("function_definition") && is_documented(**it));
        Lookup::Found(documented.copied().or(Some(first)), value)
    }

    pub fn expression(&self, node: Node<'a>, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let inner = |field: &str| node.field(field).map_or(Inferred::Foreign, |inner| self.expression(inner, owner));
        let evaluate = || match node.kind() {
            "identifier" => self.variable(node, node.text(), owner),
            "attribute" if node.field_text("object").starts_with("super(") => self.inherited(node, owner),
            "attribute" => {
                inner("object").and_then(|object| self.member(&object, node.field_text("attribute")).value())
            }
            "subscript" => {
                inner("value").and_then(|it| Some(it).filter(|it| matches!(it, PythonValue::Class(_))).into())
            }
            "call" => inner("function").and_then(|function| self.call(&function)),
            _ => Inferred::Foreign,
        };
        self.0.follow(node, "value", evaluate).unwrap_or(Inferred::Foreign)
    }

    pub fn call(&self, callee: &PythonValue<'a>) -> Evaluated<'a> {
        match callee {
            PythonValue::Class(class) => Inferred::Known(PythonValue::Instance(*class)),
            PythonValue::Function(overloads, owner) => {
                let first = overloads[0];
                let returns_alike = overloads.iter().all(|it| returned_name(*it) == returned_name(first));
                let is_wrapped = decorators(first).iter().any(|it| last_name(*it).ends_with("contextmanager"));
                match self.returned(first, *owner) {
                    _ if is_wrapped => Inferred::Foreign,
                    _ if !returns_alike => {
                        // The last definition may be the implementation, which returns a union of the others.
                        let declared = &overloads[..overloads.len() - usize::from(!is_stub(first))];
                        let is_own = |it: &Node<'a>| self.returned(*it, *owner).known().is_some();
                        if declared.iter().all(is_own) { Inferred::Untyped } else { Inferred::Foreign }
                    }
                    Inferred::Known(_)
                        if !altering_decorators(first).is_empty() && first.field("return_type").is_none() =>
                    {
                        Inferred::Untyped
                    }
                    Inferred::Known(value) if first.has_token("async") => {
                        Inferred::Known(PythonValue::Coroutine(value.into()))
                    }
                    result => result,
                }
            }
            _ => Inferred::Foreign,
        }
    }

    /// What `with value as name` binds.
    pub fn entered(&self, value: &PythonValue<'a>) -> Evaluated<'a> {
        let enter = self.member(value, "__enter__").or_else(|| self.member(value, "__aenter__"));
        enter.value().and_then(|method| self.call(&method)).and_then(|result| match result {
            PythonValue::Coroutine(awaited) => Inferred::Known(*awaited),
            other => Inferred::Known(other),
        })
    }

    /// An instance of the one class that an annotation names, `None` aside.
    pub fn annotation(&self, node: Option<Node<'a>>, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let Some(node) = node else { return Inferred::Foreign };
        let written = node.unquoted().trim_end_matches("| None").trim_start_matches("None |").trim();
        let (head, arguments) = written.split_once('[').unwrap_or((written, ""));
        let is_wrapper = text::is_among(head.rsplit('.').next().unwrap_or(head), "Optional ClassVar Final Unpack");
        let inner = arguments.split(['[', ']']).next().unwrap_or_default().trim_matches(['"', '\'']);
        let dotted = if is_wrapper { inner } else { head };
        if written.contains('|') {
            return Inferred::Foreign;
        }
        if dotted.rsplit('.').next() == Some("Self") {
            return owner.map(PythonValue::Instance).into();
        }
        let mut parts = dotted.split('.');
        let first = self.0.follow(node, "type", || self.global(node.file, parts.next().unwrap_or_default()).value());
        let named =
            parts.fold(first.unwrap_or(Inferred::Foreign), |it, part| it.and_then(|it| self.member(&it, part).value()));
        match named {
            Inferred::Known(PythonValue::Class(class)) => Inferred::Known(class.declared_instance()),
            _ => Inferred::Foreign,
        }
    }

    fn assigned(&self, assignment: Node<'a>, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let Some(right) = assignment.field("right") else { return Inferred::Foreign };
        let is_class_attribute = owner.is_some() && assignment.field("left").is_some_and(|left| left.is("identifier"));
        match self.expression(right, owner) {
            // It may be a descriptor, which gives something else when it is read.
            _ if is_class_attribute && right.is("call") => Inferred::Foreign,
            Inferred::Known(PythonValue::Instance(class)) => Inferred::Known(class.declared_instance()),
            value => value,
        }
    }

    /// What a function returns, going by its annotation or else by `return` statements that all say the same.
    fn returned(&self, function: Node<'a>, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let receiver_type = function.children_of("parameters").first().map_or("", |it| it.field_text("type"));
        match function.field("return_type") {
            Some(annotation) if annotation.text() == receiver_type => return owner.map(PythonValue::Instance).into(),
            Some(annotation) => return self.annotation(Some(annotation), owner),
            None => {}
        }
        let body = function.field("body").map(statements).unwrap_or_default();
        let results: Vec<_> = body.into_iter().filter(|it| it.is("return_statement")).filter_map(Node::first).collect();
        let Some(first) = results.first() else { return Inferred::Foreign };
        if results.iter().any(|other| other.text() != first.text()) {
            return Inferred::Untyped;
        }
        self.expression(*first, owner).and_then(|value| match value {
            PythonValue::Instance(class) => Inferred::Known(class.declared_instance()),
            _ => Inferred::Foreign,
        })
    }

    fn variable(&self, at: Node<'a>, name: &str, owner: Option<Class<'a>>) -> Evaluated<'a> {
        for scope in at.ancestors() {
            let Some(body) = scope.field("body").filter(|body| body.range().contains(&at.range().start)) else {
                continue;
            };
            let bound = match scope.kind() {
                "function_definition" => bindings(body, name),
                "class_definition" if at.enclosing("function_definition").is_none() => bindings(body, name),
                _ => continue,
            };
            let parameter = scope.children_of("parameters").into_iter().find(|it| parameter_name(*it) == name);
            match (name, parameter, &bound[..]) {
                ("self", Some(_), _) => return owner.map(PythonValue::Instance).into(),
                ("cls", Some(_), _) => return owner.map(PythonValue::Class).into(),
                (_, Some(parameter), _) => return self.annotation(parameter.field("type"), owner),
                (_, None, []) => {}
                (_, None, [clause]) if clause.is("with_clause") => return self.with_target(*clause, name, owner),
                (_, None, bound) => return self.bound_value(bound, name, None).value(),
            }
        }
        self.global(at.file, name).value()
    }

    fn with_target(&self, clause: Node<'a>, name: &str, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let pattern = clause.descendants().find(|it| it.is("as_pattern") && it.field_text("alias") == name);
        let Some(manager) = pattern.and_then(Node::first) else { return Inferred::Foreign };
        self.expression(manager, owner).and_then(|value| self.entered(&value))
    }

    /// What `super().name` stands for.
    fn inherited(&self, node: Node<'a>, owner: Option<Class<'a>>) -> Evaluated<'a> {
        let (Some(owner), Some(class)) = (owner, node.enclosing("class_definition")) else {
            return Inferred::Foreign;
        };
        let lineage = self.lineage(owner.definition);
        let after: Vec<_> = lineage.into_iter().skip_while(|it| *it != Ancestor::Source(class)).skip(1).collect();
        self.class_member(owner, &after, node.field_text("attribute")).value()
    }
}

fn is_documented(function: Node<'_>) -> bool {
    function.field_text("body").trim_start_matches('r').starts_with("\"\"\"")
}

/// The name of the return type, such as `list` in `-> list[int] | None`.
fn returned_name(function: Node<'_>) -> &str {
    function.field("return_type").map_or("", last_name).trim_end_matches(" | None")
}

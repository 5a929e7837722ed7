//! What names stand for.

use super::builtins::{self, Builtin};
use super::{Checked, Checker, Reported, dialects};
use crate::diagnostic::Diagnostic;
use crate::syntax::Span;
use crate::syntax::ast::{Ident, QualIdent};
use crate::typed::{ProcedureRef, Root};
use crate::types::{TypeId, Value};
use foldhash::HashMap;

/// The meaning of a name.
#[derive(Clone, Debug)]
pub(super) enum Symbol {
    Constant(TypeId, Value),
    Type(TypeId),
    Variable(TypeId, Root),
    Procedure(TypeId, ProcedureRef),
    Builtin(Builtin),
    /// An index into [`Checker::imported`].
    Module(usize),
    /// Its declaration was wrong.
    Invalid,
}

impl Symbol {
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Symbol::Constant(..) => "a constant",
            Symbol::Type(_) => "a type",
            Symbol::Variable(..) => "a variable",
            Symbol::Procedure(..) => "a procedure",
            Symbol::Builtin(_) => "a predeclared procedure",
            Symbol::Module(_) => "a module",
            Symbol::Invalid => "unknown",
        }
    }
}

/// The names declared in a module or a procedure, each with the place of its declaration.
pub(super) type Scope<'s> = HashMap<&'s str, (Symbol, Span)>;

const PREDECLARED_TYPES: [(&str, TypeId); 8] = [
    ("INTEGER", TypeId::INTEGER),
    ("BOOLEAN", TypeId::BOOLEAN),
    ("CHAR", TypeId::CHAR),
    ("BYTE", TypeId::BYTE),
    ("SET", TypeId::SET),
    ("REAL", TypeId::REAL),
    ("LONGINT", TypeId::INTEGER),
    ("LONGREAL", TypeId::REAL),
];

fn predeclared() -> impl Iterator<Item = (&'static str, Symbol)> {
    let types = PREDECLARED_TYPES.into_iter().map(|(name, ty)| (name, Symbol::Type(ty)));
    types.chain(
        builtins::PREDECLARED.iter().map(|&(name, builtin)| (name, Symbol::Builtin(builtin))),
    )
}

/// The error for a name that is declared a second time.
pub(super) fn declared_twice(ident: Ident, first: Span) -> Diagnostic {
    Diagnostic::error(ident.span, format!("`{}` is declared twice", ident.name))
        .with_related(first, "first declared here")
}

impl<'s> Checker<'s> {
    pub(super) fn scope(&mut self) -> &mut Scope<'s> {
        self.scopes.last_mut().expect("the module's scope is always open")
    }

    pub(super) fn declare(&mut self, ident: Ident<'s>, symbol: Symbol) {
        self.explain_early_use(ident);
        if let Some((_, first)) = self.scope().insert(ident.name, (symbol, ident.span)) {
            // Nobody knows which of the two the uses mean.
            self.scope().insert(ident.name, (Symbol::Invalid, first));
            self.diagnostics.push(declared_twice(ident, first));
        }
    }

    /// Points the error for an undeclared name to its declaration, if the use was in this scope.
    fn explain_early_use(&mut self, ident: Ident<'s>) {
        let Some(&position) = self.undeclared.get(ident.name) else { return };
        let first_line = self.procedure.map_or(0, |index| self.module.procedures[index].line);
        let error = &mut self.diagnostics[position];
        if error.span.line >= first_line {
            *error = Diagnostic::error(error.span, format!("`{}` is not declared yet", ident.name))
                .with_related(ident.span, "declared here")
                .with_help("a name can be used only after its declaration; procedures that call each other need nesting or a procedure variable");
            self.undeclared.remove(ident.name);
        }
    }

    /// The innermost meaning of a name, and whether it belongs to an enclosing procedure.
    pub(super) fn find(&self, name: &str) -> Option<(Symbol, bool)> {
        let mut scopes = self.scopes.iter().enumerate().rev();
        let declared = scopes.find_map(|(depth, scope)| {
            Some((scope.get(name)?.0.clone(), depth != 0 && depth + 1 != self.scopes.len()))
        });
        declared
            .or_else(|| predeclared().find(|entry| entry.0 == name).map(|entry| (entry.1, false)))
    }

    pub(super) fn resolve(&mut self, ident: Ident<'s>) -> Checked<Symbol> {
        match self.find(ident.name) {
            Some((Symbol::Invalid, _)) => Err(Reported),
            Some((Symbol::Variable(..), true)) => self.error_with_help(
                ident.span,
                format!("`{}` is a variable of an enclosing procedure", ident.name),
                "a nested procedure reaches only its own variables and global ones; pass it as a parameter",
            ),
            Some((symbol, _)) => Ok(symbol),
            None => self.undeclared(ident),
        }
    }

    pub(super) fn resolve_qualified(&mut self, name: &QualIdent<'s>) -> Checked<Symbol> {
        let Some(module) = name.module else { return self.resolve(name.name) };
        match self.resolve(module)? {
            Symbol::Module(index) => self.member(index, name.name),
            other => self
                .error(module.span, format!("`{}` is {}, not a module", module.name, other.noun())),
        }
    }

    pub(super) fn resolve_type(&mut self, name: &QualIdent<'s>) -> Checked<TypeId> {
        match self.resolve_qualified(name)? {
            Symbol::Type(TypeId::INVALID) => Err(Reported),
            Symbol::Type(ty) => Ok(ty),
            other => self.error(
                name.span(),
                format!("{} is {}, not a type", self.quote(name.span()), other.noun()),
            ),
        }
    }

    fn undeclared<T>(&mut self, ident: Ident<'s>) -> Checked<T> {
        if !self.missing.insert((String::new(), ident.name)) {
            return Err(Reported);
        }
        let name = ident.name;
        let declared = self.scopes.iter().flat_map(|scope| scope.keys().copied());
        let visible =
            declared.chain(predeclared().map(|entry| entry.0)).chain(["TRUE", "FALSE", "NIL"]);
        let alias = self
            .imported
            .iter()
            .find(|module| module.name == name)
            .and_then(|module| module.alias.as_ref());
        let is_qualifier = self.text.get(ident.span.end as usize) == Some(&b'.');
        let help = (alias.map(|alias| format!("this module is imported as `{alias}`")))
            .or_else(|| dialects::replacement(name))
            .or_else(|| self.did_you_mean(name, visible))
            .or_else(|| {
                let digits = name.strip_suffix(['H', 'X']).filter(|digits| digits.len() > 1)?;
                let is_number =
                    digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
                is_number.then(|| format!("a number starts with a digit: `0{name}`"))
            })
            .or_else(|| {
                is_qualifier.then(|| format!("if it is a module, add `{name}` to the IMPORT list"))
            });
        let error = Diagnostic::error(ident.span, format!("`{name}` is not declared"));
        self.undeclared.insert(name, self.diagnostics.len());
        self.report(Diagnostic { help, ..error })
    }
}

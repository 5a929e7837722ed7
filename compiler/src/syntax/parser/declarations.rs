//! Constants, types, variables and procedures.

use super::module::Block;
use super::{Parse, Parser, Stop};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{
    ConstantDeclaration, Declarations, Procedure, TypeDeclaration, VariableList,
};
use crate::syntax::token::Kind;

/// The keywords that open the parts of a declaration sequence, in their order.
const SECTIONS: [Kind; 4] = [Kind::Const, Kind::Type, Kind::Var, Kind::Procedure];

impl<'s> Parser<'s, '_> {
    /// ```text
    /// DeclarationSequence = [CONST {ConstDeclaration ";"}] [TYPE {TypeDeclaration ";"}]
    ///                       [VAR {VariableDeclaration ";"}] {ProcedureDeclaration ";"}
    /// ```
    pub(super) fn declarations(&mut self, into: &mut Declarations<'s>) {
        let mut latest = None;
        loop {
            let section = SECTIONS.iter().position(|&keyword| self.at(keyword));
            if section.is_some() && section <= latest && !self.at(Kind::Procedure) {
                self.misplaced_section(section == latest);
            }
            latest = section.or(latest);
            match self.token.kind {
                Kind::Const => self.section(&mut into.constants, Self::constant),
                Kind::Type => self.section(&mut into.types, Self::type_declaration),
                Kind::Var => self.section(&mut into.variables, Self::variables),
                Kind::Procedure => {
                    let procedure = self.nested(Self::procedure);
                    if self.previous.kind == Kind::Identifier {
                        into.procedures.extend(self.end_declaration(procedure));
                    } else {
                        into.procedures.extend(procedure);
                    }
                }
                Kind::Begin | Kind::End | Kind::EndOfText => return,
                Kind::Return if self.scopes.len() > 1 => return,
                _ => self.skip_to_declaration(),
            }
        }
    }

    fn misplaced_section(&mut self, is_repeated: bool) {
        let fault = if is_repeated { "is the second in its scope" } else { "comes too late" };
        let message = format!("this {} section {fault}", self.token.kind);
        let help = "the order is CONST, TYPE, VAR, each at most once, and then the procedures";
        self.report_unpaired(Diagnostic::error(self.token.span, message).with_help(help));
    }

    fn skip_to_declaration(&mut self) {
        let what = "a declaration, `BEGIN` or `END`";
        if self.at(Kind::Import) {
            self.expected_with(what, "a module has one import list, right behind its heading");
        } else if self.at(Kind::Semicolon) {
            self.expected_with(what, "remove this `;`");
        } else if self.at_statement_without_begin() {
            self.expected_with(what, "statements stand behind `BEGIN`");
        } else {
            self.expected(what);
        }
        self.reports.get_lost();
        self.advance();
        self.skip_until(|parser| parser.at_section() || parser.at_scope_end());
    }

    fn at_statement_without_begin(&self) -> bool {
        use Kind::*;
        match self.token.kind {
            Identifier => matches!(self.next_kind(), Becomes | Period | LeftParen | LeftBracket),
            _ => self.at_statement(),
        }
    }

    /// `keyword {item ";"}`
    fn section<T>(&mut self, items: &mut Vec<T>, item: fn(&mut Self) -> Parse<T>) {
        let is_variables = self.at(Kind::Var);
        self.advance();
        while self.at(Kind::Identifier) && !(is_variables && self.at_statement_without_begin()) {
            let outcome = item(self);
            items.extend(self.end_declaration(outcome));
        }
    }

    /// `ConstDeclaration = identdef "=" expression`
    fn constant(&mut self) -> Parse<ConstantDeclaration<'s>> {
        let name = self.identdef()?;
        self.defining_sign("a constant is declared as `name = value`")?;
        Ok(ConstantDeclaration { name, value: self.expression()? })
    }

    /// `TypeDeclaration = identdef "=" type`
    fn type_declaration(&mut self) -> Parse<TypeDeclaration<'s>> {
        let name = self.identdef()?;
        self.defining_sign("a type is declared as `Name = type`")?;
        Ok(TypeDeclaration { name, ty: self.ty()? })
    }

    /// Any other sign may mean that the keyword of the next section is missing.
    fn defining_sign(&mut self, form: &str) -> Parse<()> {
        self.expect_not(Kind::Equal, Kind::Becomes, form).inspect_err(|_| self.reports.get_lost())
    }

    /// `VariableDeclaration = FieldList = identdef {"," identdef} ":" type`
    pub(super) fn variables(&mut self) -> Parse<VariableList<'s>> {
        let names = self.list(Self::identdef).and_then(|names| {
            if self.eat(Kind::Colon) { Ok(names) } else { Err(self.expected("`,` or `:`")) }
        });
        let names = names.inspect_err(|_| self.reports.get_lost())?;
        let ty = self.ty()?;
        if self.at(Kind::Becomes) || self.at(Kind::Equal) {
            let help = "a declaration gives no initial value; assign it behind `BEGIN`";
            return Err(self.expected_with(Kind::Semicolon, help));
        }
        Ok(VariableList { names, ty })
    }

    /// `ProcedureDeclaration = PROCEDURE ["*"] identdef [FormalParameters] ";" block`
    fn procedure(&mut self) -> Parse<Procedure<'s>> {
        self.advance();
        let interrupt = self.eat(Kind::Star);
        if self.at(Kind::Caret) {
            let error = Diagnostic::error(self.advance(), "Oberon-07 has no forward declarations");
            self.report(
                error.with_help("nest the procedures, or call through a procedure variable"),
            );
            self.ident()?;
            let heading = self.signature();
            self.end_declaration(heading);
            return Err(Stop);
        }
        if self.at(Kind::LeftParen) {
            self.receiver();
        }
        let name = self.identdef().inspect_err(|_| self.reports.get_lost())?;
        let signature = self.signature().inspect_err(|_| self.reports.get_lost());
        let signature = self.end_declaration(signature).unwrap_or_default();
        let Block { declarations, body, result, begin, end } = self.block(name.ident);
        Ok(Procedure { name, interrupt, signature, declarations, body, result, begin, end })
    }

    /// Passes the `(self: T)` of Oberon-2, if that is what stands here.
    fn receiver(&mut self) {
        let ahead = self.ahead::<8>();
        let closing = ahead.windows(2).find(|pair| pair[0].kind == Kind::RightParen);
        if let Some([closing, name]) = closing
            && name.kind == Kind::Identifier
        {
            let span = self.token.span.to(closing.span);
            let help = "make the receiver the first parameter; \
                        for dynamic binding, keep the procedure in a field of the record";
            let error =
                Diagnostic::error(span, "type-bound procedures are Oberon-2, not Oberon-07");
            self.report(error.with_help(help));
            while self.token.span.start < name.span.start {
                self.advance();
            }
        }
    }
}

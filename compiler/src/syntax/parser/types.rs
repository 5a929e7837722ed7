//! Types and formal parameters.

use super::{Parse, Parser};
use crate::syntax::ast::{ParameterSection, Signature, Type, TypeKind};
use crate::syntax::token::Kind;

impl<'s> Parser<'s, '_> {
    /// `type = qualident | ArrayType | RecordType | POINTER TO type | PROCEDURE [FormalParameters]`
    pub(super) fn ty(&mut self) -> Parse<Type<'s>> {
        self.typed(|parser| match parser.token.kind {
            Kind::Identifier => parser.qualident().map(TypeKind::Named),
            Kind::Array => parser.array(),
            Kind::Record => parser.record(),
            Kind::Pointer => {
                parser.advance();
                parser.expect(Kind::To)?;
                Ok(TypeKind::Pointer(Box::new(parser.ty()?)))
            }
            Kind::Procedure => {
                parser.advance();
                parser.signature().map(TypeKind::Procedure)
            }
            Kind::Caret => Err(parser.expected_with("a type", "write `POINTER TO` and the record")),
            Kind::LeftParen => {
                Err(parser.expected_with("a type", "there are no enumerations; declare constants"))
            }
            _ => Err(parser.expected("a type")),
        })
    }

    fn typed(&mut self, read: impl FnOnce(&mut Self) -> Parse<TypeKind<'s>>) -> Parse<Type<'s>> {
        let start = self.token.span;
        // After an error the next `;` may lie inside this type, and not behind it.
        let is_compound = !self.at(Kind::Semicolon);
        let kind = self.nested(read).inspect_err(|_| {
            if is_compound {
                self.reports.get_lost();
            }
        })?;
        Ok(Type { kind, span: self.since(start) })
    }

    /// `ArrayType = ARRAY length {"," length} OF type`, from ARRAY or a comma on.
    fn array(&mut self) -> Parse<TypeKind<'s>> {
        self.advance();
        let help = match self.token.kind {
            Kind::Of => Some("only a parameter can be an open array"),
            Kind::LeftBracket => Some("write `ARRAY 10 OF T`; indices start at 0"),
            _ => None,
        };
        if let Some(help) = help {
            return Err(self.expected_with("the length of the array", help));
        }
        let length = self.expression()?;
        let element = if self.at(Kind::Comma) {
            self.typed(Self::array)?
        } else {
            self.expect(Kind::Of)?;
            self.ty()?
        };
        Ok(TypeKind::Array { length, element: Box::new(element) })
    }

    /// `RecordType = RECORD ["(" qualident ")"] [FieldList {";" FieldList} [";"]] END`
    fn record(&mut self) -> Parse<TypeKind<'s>> {
        self.advance();
        let mut base = None;
        if self.eat(Kind::LeftParen) {
            base = Some(self.qualident()?);
            self.expect(Kind::RightParen)?;
        }
        let mut fields = Vec::new();
        while self.at(Kind::Identifier) {
            fields.push(self.variables()?);
            if self.at(Kind::Identifier) {
                self.missing(Kind::Semicolon);
            } else if !self.eat(Kind::Semicolon) && !self.at(Kind::End) {
                return Err(self.expected("`;` or `END`"));
            }
        }
        if !self.eat(Kind::End) {
            return Err(self.expected("a field or the `END` of the record"));
        }
        Ok(TypeKind::Record { base, fields })
    }

    /// `FormalParameters = "(" [FPSection {";" FPSection}] ")" [":" qualident]`, or nothing.
    pub(super) fn signature(&mut self) -> Parse<Signature<'s>> {
        let mut signature = Signature::default();
        if self.at(Kind::Colon) {
            let help = "a function without parameters has empty parentheses: `(): INTEGER`";
            return Err(self.expected_with("`(` or `;`", help));
        }
        if !self.eat(Kind::LeftParen) {
            return Ok(signature);
        }
        if !self.at(Kind::RightParen) {
            signature.sections.push(self.parameter_section()?);
            while self.eat(Kind::Semicolon) {
                signature.sections.push(self.parameter_section()?);
            }
        }
        if self.at(Kind::Comma) {
            return Err(self.expected_with("`;` or `)`", "`;` separates parameters behind a type"));
        }
        if !self.eat(Kind::RightParen) {
            return Err(self.expected("`;` or `)`"));
        }
        if self.eat(Kind::Colon) {
            signature.result = Some(self.qualident()?);
        }
        Ok(signature)
    }

    /// `FPSection = [VAR] ident {"," ident} ":" FormalType`
    fn parameter_section(&mut self) -> Parse<ParameterSection<'s>> {
        let var = self.eat(Kind::Var);
        let names = self.list(Self::ident)?;
        self.expect(Kind::Colon)?;
        Ok(ParameterSection { var, names, ty: self.formal_type()? })
    }

    /// `FormalType = {ARRAY OF} (qualident | PROCEDURE [FormalParameters])`
    fn formal_type(&mut self) -> Parse<Type<'s>> {
        const HELP: &str = "a parameter's type is a name or `ARRAY OF`; declare others under TYPE";
        match self.token.kind {
            Kind::Array => self.typed(|parser| {
                parser.advance();
                if !parser.eat(Kind::Of) {
                    return Err(parser.expected_with(Kind::Of, HELP));
                }
                Ok(TypeKind::OpenArray(Box::new(parser.formal_type()?)))
            }),
            Kind::Record | Kind::Pointer => Err(self.expected_with("the name of a type", HELP)),
            _ => self.ty(),
        }
    }
}

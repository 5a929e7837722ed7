//! Which types fit together.

use super::Checker;
use crate::types::{Form, TypeId};
use foldhash::HashSet;

pub(super) fn is_integer(ty: TypeId) -> bool {
    ty == TypeId::INTEGER || ty == TypeId::BYTE
}

impl Checker<'_> {
    /// Whether `ty` is the record type `base` or an extension of it.
    pub(super) fn extends(&self, ty: TypeId, base: TypeId) -> bool {
        self.types.record(ty).is_some() && self.types.lineage(ty).any(|ancestor| ancestor == base)
    }

    /// Whether both are pointer types, and the record of `ty` extends that of `base`.
    pub(super) fn pointer_extends(&self, ty: TypeId, base: TypeId) -> bool {
        self.types
            .pointee(ty)
            .zip(self.types.pointee(base))
            .is_some_and(|(ty, base)| self.extends(ty, base))
    }

    /// Whether two types are equal: the same, or arrays, pointers or procedure types of equal parts.
    pub(super) fn equal(&self, left: TypeId, right: TypeId) -> bool {
        // Procedure types may mention themselves, so each pair is looked at only once.
        let (mut seen, mut pending) = (HashSet::default(), Vec::new());
        let mut next = Some((left, right));
        while let Some((left, right)) = next.take().or_else(|| pending.pop()) {
            if left == right || self.sound(left).and(self.sound(right)).is_err() {
                continue;
            }
            match (&self.types[left].form, &self.types[right].form) {
                (Form::Pointer(a), Form::Pointer(b)) if a == b => {}
                (Form::Array { element: a, length: m }, Form::Array { element: b, length: n })
                    if m == n =>
                {
                    next = Some((*a, *b));
                }
                (Form::Procedure(a), Form::Procedure(b)) => {
                    let parameters = a.parameters.iter().zip(&b.parameters);
                    if a.parameters.len() != b.parameters.len()
                        || a.result.is_some() != b.result.is_some()
                        || parameters.clone().any(|(a, b)| a.is_var != b.is_var)
                    {
                        return false;
                    }
                    if seen.insert((left, right)) {
                        pending.extend(
                            parameters.map(|(a, b)| (a.ty, b.ty)).chain(a.result.zip(b.result)),
                        );
                    }
                }
                _ => return false,
            }
        }
        true
    }

    /// Whether a scalar of type `from` can be assigned to a variable of type `to`.
    pub(super) fn assignable(&self, to: TypeId, from: TypeId) -> bool {
        to == from
            || is_integer(to) && is_integer(from)
            || from == TypeId::NIL
                && matches!(self.types[to].form, Form::Pointer(_) | Form::Procedure(_))
            || self.pointer_extends(from, to)
            || self.equal(to, from)
    }

    /// Whether an argument of type `actual` fits a formal type that may have open dimensions.
    pub(super) fn array_compatible(&self, mut formal: TypeId, mut actual: TypeId) -> bool {
        while let (Some((wanted, None)), Some((given, _))) =
            (self.types.array(formal), self.types.array(actual))
        {
            (formal, actual) = (wanted, given);
        }
        self.equal(formal, actual)
    }

    /// Whether the elements of two arrays agree, as far as is known before the program runs.
    pub(super) fn elements_agree(&self, mut left: TypeId, mut right: TypeId) -> bool {
        while let (Some((a, m)), Some((b, n))) = (self.types.array(left), self.types.array(right))
            && (m.is_none() || n.is_none())
        {
            (left, right) = (a, b);
        }
        self.equal(left, right)
    }

    pub(super) fn is_character_array(&self, ty: TypeId) -> bool {
        self.types.array(ty).is_some_and(|(element, _)| element == TypeId::CHAR)
    }
}

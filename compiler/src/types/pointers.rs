//! Where variables hold pointers, which the collector must know.
//!
//! A few lines of source can describe a record with billions of parts. So each type is looked at
//! once, and a list is made by visiting only the parts that hold a pointer.

use super::{Form, TypeId, Types};

/// The pointers in the types of one table.
pub struct Pointers<'a> {
    types: &'a Types,
    /// By type, once it has been looked at.
    known: Vec<Option<Holder>>,
}

#[derive(Clone)]
struct Holder {
    count: usize,
    /// The types and offsets of the parts that hold any. An array lists its first element.
    parts: Vec<(TypeId, u32)>,
}

impl<'a> Pointers<'a> {
    /// Of complete types.
    pub fn new(types: &'a Types) -> Pointers<'a> {
        Pointers { types, known: vec![None; types.ids().len()] }
    }

    /// How many a variable of type `id` holds. Symbol files give a hidden one the type NIL.
    pub fn count(&mut self, id: TypeId) -> usize {
        if let Some(known) = &self.known[id.index()] {
            return known.count;
        }
        let (own, copies, mut parts) = match &self.types[id].form {
            Form::Pointer(_) => (1, 0, Vec::new()),
            Form::Basic | Form::Procedure(_) => (usize::from(id == TypeId::NIL), 0, Vec::new()),
            Form::Array { element, length } => (0, length.unwrap_or(0), vec![(*element, 0)]),
            Form::Record(record) => {
                let fields = record.fields.iter().rev().map(|field| (field.ty, field.offset));
                (0, 1, fields.chain(record.base.map(|base| (base, 0))).collect())
            }
        };
        parts.retain(|&(part, _)| copies > 0 && self.count(part) > 0);
        let in_parts: usize = parts.iter().map(|&(part, _)| self.count(part)).sum();
        let count = own + copies as usize * in_parts;
        self.known[id.index()] = Some(Holder { count, parts });
        count
    }

    /// Appends their offsets for a variable of type `id` at `offset`, in the order of the stock
    /// compiler: elements from the first on, and fields from the last back.
    pub fn list(&mut self, id: TypeId, offset: u32, offsets: &mut Vec<u32>) {
        if self.count(id) > 0 {
            self.list_known(id, offset, offsets);
        }
    }

    fn list_known(&self, id: TypeId, offset: u32, offsets: &mut Vec<u32>) {
        let Holder { parts, .. } = self.known[id.index()].as_ref().expect("it has been counted");
        let start = offsets.len();
        if parts.is_empty() {
            offsets.push(offset);
        }
        for &(part, at) in parts {
            self.list_known(part, offset + at, offsets);
        }
        if let Some((element, Some(length))) = self.types.array(id) {
            let first = start..offsets.len();
            for index in 1..length {
                for at in first.clone() {
                    offsets.push(offsets[at] + index * self.types[element].size);
                }
            }
        }
    }
}

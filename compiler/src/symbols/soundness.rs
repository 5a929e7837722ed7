//! What the rest of the compiler takes for granted about types, checked for those of a file.
//! A type can be referred to while it is still being read, so this needs the whole table.

use super::{MAX_DEPTH, ReadError};
use crate::object::Family;
use crate::types::{ExportKind, Form, Interface, Record, TypeId, Types};

/// Compilers before 2019 list a base type's fields again in each extension.
pub fn drop_inherited_fields(types: &mut Types) {
    for id in types.ids() {
        let Some(base) = types.record(id).and_then(|record| record.base) else { continue };
        let inherited = types[base].size;
        if let Form::Record(record) = &mut types[id].form {
            record.fields.retain(|field| field.offset >= inherited);
        }
    }
}

pub fn check(interface: &Interface) -> Result<(), ReadError> {
    let types = &interface.types;
    let mut heights = vec![None; types.ids().len()];
    for id in types.ids() {
        check_type(types, id, interface.family)?;
        height(types, id, 0, &mut heights)?;
    }
    let mut methods = interface.methods.iter();
    require(methods.all(|it| types.signature(it.ty).is_some()), "a method that is no procedure")?;
    interface.exports.iter().try_for_each(|export| match export.kind {
        ExportKind::Constant(_) => Ok(()),
        ExportKind::Type { .. } => require(is_declarable(export.ty), "a type without variables"),
        ExportKind::Variable(_) => require(has_size(types, export.ty), "a variable of no size"),
        ExportKind::Procedure(_) => {
            require(types.signature(export.ty).is_some(), "a constant of a structured type")
        }
    })
}

fn check_type(types: &Types, id: TypeId, family: Family) -> Result<(), ReadError> {
    let size = u64::from(types[id].size);
    match &types[id].form {
        Form::Basic => Ok(()),
        Form::Pointer(base) if family == Family::Extended && types.is_structured(*base) => Ok(()),
        Form::Pointer(base) => require(types.record(*base).is_some(), "a pointer to no record"),
        Form::Array { element, length: None } => {
            require(is_declarable(*element), "an array of constants")
        }
        Form::Array { element, length: Some(length) } => {
            let needed = u64::from(*length) * u64::from(types[*element].size);
            require(has_size(types, *element) && needed <= size, "elements outside their array")
        }
        Form::Record(record) => check_record(types, record, size),
        Form::Procedure(signature) => {
            let is_scalar = |result| is_declarable(result) && !types.is_structured(result);
            require(signature.result.is_none_or(is_scalar), "a result that is no scalar")?;
            let mut parameters = signature.parameters.iter();
            require(parameters.all(|p| is_declarable(p.ty)), "a parameter of a constant's type")
        }
    }
}

fn check_record(types: &Types, record: &Record, size: u64) -> Result<(), ReadError> {
    let level = record.base.map_or(Some(0), |base| Some(types.record(base)?.level + 1));
    require(level == Some(record.level), "a record that does not extend its base")?;
    let mut used = record.base.map_or(0, |base| u64::from(types[base].size));
    for field in &record.fields {
        require(field.name.is_empty() || has_size(types, field.ty), "a field of no size")?;
        let field_size = u64::from(types[field.ty].size);
        require(u64::from(field.offset) + field_size <= size, "a field outside its record")?;
        used += field_size;
    }
    require(used <= size, "a record too small for its fields")
}

/// How deeply other types lie within `id`. A type that contains itself is too deep as well.
fn height(
    types: &Types,
    id: TypeId,
    depth: usize,
    heights: &mut [Option<usize>],
) -> Result<usize, ReadError> {
    if depth + heights[id.index()].unwrap_or(0) > MAX_DEPTH {
        return Err(ReadError::TooDeep);
    }
    if let Some(known) = heights[id.index()] {
        return Ok(known);
    }
    let (first, fields) = match &types[id].form {
        Form::Array { element, .. } => (Some(*element), &[][..]),
        Form::Record(record) => (record.base, &record.fields[..]),
        _ => (None, &[][..]),
    };
    let mut highest = 0;
    for part in first.into_iter().chain(fields.iter().map(|field| field.ty)) {
        highest = highest.max(1 + height(types, part, depth + 1, heights)?);
    }
    heights[id.index()] = Some(highest);
    Ok(highest)
}

fn is_declarable(id: TypeId) -> bool {
    id != TypeId::NIL && id != TypeId::STRING
}

fn has_size(types: &Types, id: TypeId) -> bool {
    is_declarable(id) && !matches!(types.array(id), Some((_, None)))
}

fn require(condition: bool, otherwise: &'static str) -> Result<(), ReadError> {
    if condition { Ok(()) } else { Err(ReadError::Unsound(otherwise)) }
}

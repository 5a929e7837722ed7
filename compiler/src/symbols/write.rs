//! Writes a symbol file. The numbered rules are those of `docs/reference/formats.md`, section 6.

use super::dialect::STOCK;
use super::{
    END, KEY_BYTES, MAX_BYTES, MAX_DEPTH, MAX_NAMED_TYPES, OPEN_LENGTH, UNNAMED_REF, VERSION,
    checksum, class,
};
use crate::object::push_number;
use crate::types::{
    Export, ExportKind, Field, Form, Interface, Pointers, Record, Signature, TypeId, Types, Value,
    WORD,
};

/// A written symbol file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolFile {
    /// The checksum, which the module's object file must state too.
    pub key: u32,
    /// The contents.
    pub bytes: Vec<u8>,
}

/// Why an interface does not fit into a symbol file. Each names the export that was too much.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum WriteError {
    #[error(
        "with {0}, the interface has more than the {MAX_NAMED_TYPES} named types that fit a symbol file"
    )]
    TooManyTypes(String),
    #[error("the type of {0} is nested more than {MAX_DEPTH} deep, too deep for a symbol file")]
    TooDeep(String),
    #[error("with {0}, the symbol file would be longer than {MAX_BYTES} bytes")]
    TooLarge(String),
}

impl WriteError {
    /// The name of the export that was too much.
    pub fn export(&self) -> &str {
        let (Self::TooManyTypes(name) | Self::TooDeep(name) | Self::TooLarge(name)) = self;
        name
    }
}

/// A [`WriteError`] that still lacks the name of the export.
type Limit = fn(String) -> WriteError;

/// The symbol file of an interface, whose own `key` is ignored.
pub fn write(interface: &Interface) -> Result<SymbolFile, WriteError> {
    let mut writer = Writer {
        module: &interface.name,
        types: &interface.types,
        bytes: vec![0; KEY_BYTES.end],
        pool: Vec::new(),
        references: vec![None; interface.types.ids().len()],
        pointers: Pointers::new(&interface.types),
        named: 0,
        open: Vec::new(),
    };
    for (reference, id) in STOCK.basic_types() {
        writer.references[id.index()] = Some(reference);
    }
    writer.name(&interface.name);
    writer.bytes.push(VERSION);
    for export in &interface.exports {
        writer.export(export).map_err(|limit| limit(export.name.clone()))?;
    }

    let mut bytes = writer.bytes;
    bytes.push(END);
    bytes.extend(writer.pool);
    bytes.resize(bytes.len().next_multiple_of(WORD as usize), 0);
    let key = checksum(&bytes);
    bytes[KEY_BYTES].copy_from_slice(&key.to_le_bytes());
    Ok(SymbolFile { key, bytes })
}

struct Writer<'a> {
    module: &'a str,
    types: &'a Types,
    bytes: Vec<u8>,
    pool: Vec<u8>,
    /// By type, the number that it has in the file.
    references: Vec<Option<u8>>,
    pointers: Pointers<'a>,
    named: usize,
    /// The types that are being written, the outermost first.
    open: Vec<TypeId>,
}

impl Writer<'_> {
    fn export(&mut self, export: &Export) -> Result<(), Limit> {
        self.bytes.push(match export.kind {
            ExportKind::Constant(_) | ExportKind::Procedure(_) => class::CONSTANT,
            ExportKind::Variable(_) => class::VARIABLE,
            ExportKind::Type { .. } => class::TYPE,
        });
        self.name(&export.name);
        self.ty(export.ty)?;
        match &export.kind {
            ExportKind::Constant(Value::Word(bits)) if export.ty == TypeId::REAL => {
                self.bytes.extend(bits.to_le_bytes());
            }
            ExportKind::Constant(Value::Word(value)) => push_number(&mut self.bytes, *value),
            ExportKind::Constant(Value::String(characters)) => {
                self.count(self.pool.len() as u32);
                self.pool.push(STOCK.string);
                push_number(&mut self.pool, characters.len() as i32);
                self.pool.extend(characters.iter());
            }
            ExportKind::Variable(number) | ExportKind::Procedure(number) => self.count(*number),
            ExportKind::Type { earlier_pointers } => {
                let numbered = earlier_pointers.iter().filter_map(|id| self.references[id.index()]);
                self.bytes.extend(numbered.chain([END]));
            }
        }
        self.need_room(0)
    }

    fn optional_type(&mut self, id: Option<TypeId>) -> Result<(), Limit> {
        match id {
            Some(id) => self.ty(id)?,
            None => self.bytes.push(STOCK.no_type().wrapping_neg()),
        }
        Ok(())
    }

    fn ty(&mut self, id: TypeId) -> Result<(), Limit> {
        if let Some(reference) = self.references[id.index()] {
            self.bytes.push(reference.wrapping_neg());
            return Ok(());
        }
        self.need_room(0)?;
        if self.open.len() == MAX_DEPTH {
            return Err(WriteError::TooDeep);
        }
        let name = self.types[id].name.as_ref();
        let is_own = name.is_some_and(|name| name.module == self.module);
        let origin = name.filter(|name| !is_own && !name.name.is_empty()); // rule 2
        let is_named = is_own || origin.is_some() || self.would_never_end(id);
        let reference = if is_named { self.number_type(id)? } else { UNNAMED_REF };
        self.bytes.push(reference);

        self.open.push(id);
        self.body(id)?;
        self.open.pop();

        match origin {
            Some(origin) => {
                self.name(&origin.module);
                self.bytes.extend(origin.key.to_le_bytes());
                self.name(&origin.name);
            }
            None => self.bytes.push(END),
        }
        Ok(())
    }

    /// Whether `id` has been reached from itself through types without a number, as a type that
    /// another module hides can be.
    fn would_never_end(&self, id: TypeId) -> bool {
        let unnumbered = |open: &&TypeId| self.references[open.index()].is_none();
        self.open.iter().rev().take_while(unnumbered).any(|&open| open == id)
    }

    fn number_type(&mut self, id: TypeId) -> Result<u8, Limit> {
        if self.named == MAX_NAMED_TYPES {
            return Err(WriteError::TooManyTypes);
        }
        let reference = STOCK.first_named() + self.named as u8;
        self.named += 1;
        self.references[id.index()] = Some(reference);
        Ok(reference)
    }

    fn body(&mut self, id: TypeId) -> Result<(), Limit> {
        let ty = &self.types[id];
        match &ty.form {
            Form::Basic => unreachable!("a module with errors has no interface"),
            Form::Pointer(record) => {
                self.bytes.push(STOCK.pointer);
                self.ty(*record)
            }
            Form::Procedure(signature) => self.signature(signature),
            Form::Array { element, length } => {
                self.bytes.push(STOCK.array());
                self.ty(*element)?;
                push_number(&mut self.bytes, length.map_or(OPEN_LENGTH, u32::cast_signed));
                self.count(ty.size);
                Ok(())
            }
            Form::Record(record) => self.record(record, ty.size),
        }
    }

    fn signature(&mut self, signature: &Signature) -> Result<(), Limit> {
        self.bytes.push(STOCK.procedure());
        self.optional_type(signature.result)?;
        for parameter in signature.parameters.iter().rev() {
            self.bytes.extend(match parameter.is_var {
                true => [class::ADDRESS, 0],
                false if self.types.is_structured(parameter.ty) => [class::ADDRESS, 1], // rule 6
                false => [class::VARIABLE, 0],
            });
            self.ty(parameter.ty)?;
        }
        self.bytes.push(END);
        Ok(())
    }

    fn record(&mut self, record: &Record, size: u32) -> Result<(), Limit> {
        self.bytes.push(STOCK.record());
        self.optional_type(record.base)?;
        self.count(if record.import == 0 { record.export } else { 0 }); // rule 7
        self.count(record.level);
        self.count(size);
        for field in record.fields.iter().rev() {
            if field.exported {
                self.bytes.push(class::FIELD);
                self.name(&field.name);
                self.ty(field.ty)?;
                self.count(field.offset);
            } else {
                self.hidden_pointers(field)?;
            }
        }
        self.bytes.push(END);
        Ok(())
    }

    fn hidden_pointers(&mut self, field: &Field) -> Result<(), Limit> {
        // A huge array of pointers is refused before they are listed.
        let count = self.pointers.count(field.ty);
        self.need_room(count)?;
        let mut offsets = Vec::with_capacity(count);
        self.pointers.list(field.ty, field.offset, &mut offsets);
        for offset in offsets {
            self.bytes.extend([class::FIELD, END]);
            self.count(offset);
        }
        Ok(())
    }

    /// Unnamed types are written at every use, so a short source can ask for any length.
    fn need_room(&self, more: usize) -> Result<(), Limit> {
        let length = self.bytes.len() + self.pool.len() + more;
        if length < MAX_BYTES { Ok(()) } else { Err(WriteError::TooLarge) }
    }

    fn name(&mut self, name: &str) {
        self.bytes.extend(name.bytes().chain([END]));
    }

    fn count(&mut self, count: u32) {
        push_number(&mut self.bytes, count.cast_signed());
    }
}

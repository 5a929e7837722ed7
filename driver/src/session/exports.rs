//! Finding a loaded module's exports: by name in its symbol file, or else by their stock numbers.

use std::cell::Cell;

use risc5_compiler::symbols;
use risc5_compiler::types::{Export, ExportKind, Interface, TypeId};
use risc5_emulator::Ram;

use super::error::Obstacle;
use crate::guest::callers::Files;
use crate::guest::modules::LoadedModule;

/// An address or an offset, or why there is none.
pub(super) type Found = Result<u32, Obstacle>;

/// The exports of one module. Where a method takes a `stock` number or offset, that is the one in
/// Project Oberon 2013, and stands in for a missing symbol file.
pub(super) struct Exports<'a> {
    ram: &'a Ram,
    module: &'a LoadedModule,
    interface: Option<Interface>,
    /// Whether all that was asked for is as in the stock system, as far as can be told.
    is_stock: Cell<bool>,
}

impl<'a> Exports<'a> {
    /// A symbol file counts only if the module in memory was compiled with it.
    pub fn of(module: &'a LoadedModule, ram: &'a Ram, files: Files) -> Exports<'a> {
        Exports { ram, module, interface: module.interface(files), is_stock: Cell::new(true) }
    }

    /// Refuses to go by stock numbers in a system of which any part has other ones.
    pub fn check_guesses(all: &[&Exports]) -> Result<(), Obstacle> {
        match all.iter().find(|exports| exports.interface.is_none()) {
            Some(guessed) if all.iter().any(|exports| !exports.is_stock.get()) => {
                Err(Obstacle::NoSymbols(symbols::file_name(&guessed.module.name)))
            }
            _ => Ok(()),
        }
    }

    pub fn variable(&self, name: &str, stock: u32) -> Found {
        let number = self.choose(name, self.variable_number(name), stock)?;
        Ok(self.module.variable(self.ram, number))
    }

    /// The descriptor of a record type, or of the record that a pointer type leads to.
    pub fn descriptor(&self, name: &str, stock: u32) -> Found {
        let named = self.record(name).and_then(|(it, id)| Some(it.types.record(id)?.export));
        Ok(self.module.variable(self.ram, self.choose(name, named, stock)?))
    }

    /// The offset of a field in such a record, or in a record variable.
    pub fn field(&self, record: &str, name: &str, stock: u32) -> Found {
        self.choose(&format!("{record}.{name}"), self.offset(record, name), stock)
    }

    /// A procedure with so many parameters.
    pub fn procedure(&self, name: &str, parameters: usize, stock: u32) -> Found {
        let number = self.choose(name, self.procedure_number(name, parameters), stock)?;
        Ok(self.module.procedure(self.ram, number))
    }

    /// A command. Its name is in memory too, and so can prove a stock number wrong.
    pub fn command(&self, name: &str, stock: u32) -> Found {
        let address = self.procedure(name, 0, stock)?;
        if self.interface.is_none() && self.module.command(self.ram, name) != Some(address) {
            self.is_stock.set(false);
        }
        Ok(address)
    }

    /// A procedure that the stock system lacks.
    pub fn further_procedure(&self, name: &str, parameters: usize) -> Option<u32> {
        Some(self.module.procedure(self.ram, self.procedure_number(name, parameters)?))
    }

    /// A variable that a system may lack.
    pub fn further_variable(&self, name: &str) -> Option<u32> {
        Some(self.module.variable(self.ram, self.variable_number(name)?))
    }

    /// The address of a field of a record variable, if there is one.
    pub fn further_field(&self, variable: &str, name: &str) -> Option<u32> {
        Some(self.further_variable(variable)?.wrapping_add(self.offset(variable, name)?))
    }

    fn choose(&self, name: &str, named: Option<u32>, stock: u32) -> Found {
        if self.interface.is_none() {
            return Ok(stock);
        }
        self.is_stock.set(self.is_stock.get() && named == Some(stock));
        named.ok_or_else(|| Obstacle::NoExport(format!("{}.{name}", self.module.name)))
    }

    fn export(&self, name: &str) -> Option<(&Interface, &Export)> {
        let interface = self.interface.as_ref()?;
        Some((interface, interface.exports.iter().find(|export| export.name == name)?))
    }

    fn variable_number(&self, name: &str) -> Option<u32> {
        let ExportKind::Variable(number) = self.export(name)?.1.kind else { return None };
        Some(number)
    }

    fn procedure_number(&self, name: &str, parameters: usize) -> Option<u32> {
        let (interface, export) = self.export(name)?;
        let ExportKind::Procedure(number) = export.kind else { return None };
        (interface.types.signature(export.ty)?.parameters.len() == parameters).then_some(number)
    }

    fn record(&self, name: &str) -> Option<(&Interface, TypeId)> {
        let (interface, export) = self.export(name)?;
        Some((interface, interface.types.pointee(export.ty).unwrap_or(export.ty)))
    }

    fn offset(&self, record: &str, name: &str) -> Option<u32> {
        let (Interface { types, .. }, id) = self.record(record)?;
        let mut fields =
            types.lineage(id).filter_map(|id| types.record(id)).flat_map(|it| &it.fields);
        fields.find(|field| field.name == name).map(|field| field.offset)
    }
}

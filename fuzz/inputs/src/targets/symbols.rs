//! Symbol files: read, shown as a definition, and imported by a client that uses every export.
//!
//! An input is a symbol file but for its key, which is put right so that damage gets past it.

use std::collections::BTreeSet;

use risc5_compiler::build::{Build, Found, build};
use risc5_compiler::inspect::Definition;
use risc5_compiler::symbols::{self, ReadError};
use risc5_compiler::types::{Export, ExportKind, Form, Interface, TypeId, Types};

use super::source::check_build;
use crate::{Reach, Shape, Target, samples};

pub const TARGET: Target = Target { name: "symbols", shape: Shape::Bytes, seeds, check };

/// Of a longer interface, the client uses the last exports.
const MAX_USED_EXPORTS: usize = 24;

/// Files of Extended Oberon, of Integrated Oberon, and with hidden names, each behind its header.
const OTHER_DIALECTS: [&[u8]; 3] = [
    b"\x05R\0\x0F\0\x0E\xF7\x01\0\x08\x01Do\0\0\x0B\xF7\x03\0\xF1\0\x02\0\x04\0\x7B\x04x\0\xFC\0\0\
      \x02p\0\x10\0\x07\0\x0D\xFF\x7F\x08\x03\x01s\0\xF4\x84\x80\xC0\x01\0",
    b"\x01P\0\0\x0E\xF3\x02\0\xFB\0\0\x01\0",
    b"\x05-R\0\x0E\x0D\xF7\0\0\x04\x04-x\0\xFC\0\0\0\0\x02v\0\xF2\x01\0",
];

fn seeds() -> Vec<Vec<u8>> {
    let tests = samples::compiled_tests().filter_map(|output| output.symbols);
    let has_exports = |bytes: &Vec<u8>| symbols::read(bytes).is_ok_and(|it| !it.exports.is_empty());
    let others = OTHER_DIALECTS.map(|exports| [b"\0\0\0\0\0\0\0\0Other\0\x01", exports].concat());
    // Many copies, so that they are drawn about as often as our own.
    let others = others.into_iter().cycle().take(60);
    tests.chain(samples::system_files(".smb")).filter(has_exports).chain(others).collect()
}

fn check(input: &[u8]) -> Reach {
    let mut bytes = input.to_vec();
    bytes.resize(input.len().next_multiple_of(4), 0);
    let read = match symbols::read(&bytes) {
        Err(ReadError::Key { actual, .. }) => {
            bytes[4..8].copy_from_slice(&actual.0.to_le_bytes());
            symbols::read(&bytes)
        }
        other => other,
    };
    let Ok(interface) = read.map_err(|error| error.to_string()) else { return Reach::Partway };
    let shown = Definition::new(&interface).to_json();
    let count = interface.exports.len() + interface.strings.len();
    assert_eq!(shown["exports"].as_array().map(Vec::len), Some(count));

    // Whatever the checker refuses is dropped, so that the rest gets to the code generator.
    let mut lines = client(&interface);
    for _ in 0..3 {
        let built = compile(&lines, &interface.name, &bytes);
        check_build(&built);
        let errors = built.units.iter().flat_map(|unit| &unit.diagnostics);
        let faulty: BTreeSet<_> =
            errors.filter(|it| it.is_error()).map(|it| it.span.line).collect();
        if faulty.is_empty() || faulty.contains(&1) {
            return Reach::end_if(built.succeeded());
        }
        faulty.iter().for_each(|&line| lines[line as usize - 1].clear());
    }
    Reach::Partway
}

fn compile(lines: &[String], imported: &str, bytes: &[u8]) -> Build {
    build(samples::sources([lines.join("\n")]), |module: &str| {
        if module != imported {
            return samples::from_system(module);
        }
        Ok(Some(Found::Symbols { name: symbols::file_name(module), bytes: bytes.to_vec() }))
    })
}

/// A module with one use of the interface on each line.
fn client(interface: &Interface) -> Vec<String> {
    let [mut constants, mut types, mut variables, mut statements] = [const { Vec::new() }; 4];
    let exports = interface.exports.iter().rev().take(MAX_USED_EXPORTS);
    for (n, Export { name, ty, kind }) in exports.enumerate() {
        let name = format!("M.{name}");
        match kind {
            ExportKind::Constant(_) => {
                constants.push(format!("c{n}* = {name};"));
                statements.push(format!("{} := {name};", value(&interface.types, *ty, n)));
                statements.push(format!("BOOLEANv := {name} = {name};"));
            }
            ExportKind::Type { .. } => {
                types.push(format!("T{n}* = {name};"));
                variables.push(format!("v{n}*: {name}; a{n}: ARRAY 2 OF {name};"));
                statements.push(format!("a{n}[INTEGERv] := v{n};"));
                if interface.types.record(interface.types.pointee(*ty).unwrap_or(*ty)).is_some() {
                    types.push(format!("E{n}* = RECORD ({name}) END; P{n}* = POINTER TO E{n};"));
                    variables.push(format!("p{n}*: P{n};"));
                    statements.push(format!("NEW(p{n}); BOOLEANv := p{n} IS P{n};"));
                    statements.push(format!("BOOLEANv := v{n} IS P{n};"));
                }
                uses(interface, &format!("v{n}"), *ty, 2, &mut statements);
            }
            ExportKind::Variable(_) | ExportKind::Procedure(_) => {
                uses(interface, &name, *ty, 2, &mut statements);
            }
        }
    }
    let basic = ["BYTE", "BOOLEAN", "CHAR", "INTEGER", "REAL", "SET"];
    let basic = basic.map(|name| format!("{name}v: {name};")).concat();
    [
        vec![format!("MODULE Client; IMPORT SYSTEM, M := {}; CONST", interface.name)],
        constants,
        vec!["TYPE".into()],
        types,
        vec![format!("VAR {basic} text: ARRAY 32 OF CHAR;")],
        variables,
        vec!["BEGIN".into()],
        statements,
        vec!["END Client.".into()],
    ]
    .concat()
}

/// Adds statements that use `place` and, down to `depth`, its parts.
fn uses(interface: &Interface, place: &str, ty: TypeId, depth: u32, statements: &mut Vec<String>) {
    let types = &interface.types;
    statements.push(format!("INTEGERv := SYSTEM.ADR({place});"));
    if place.starts_with('v') {
        statements.push(format!("{place} := {place};"));
    }
    let Some(depth) = depth.checked_sub(1) else { return };
    match &types[ty].form {
        Form::Basic => statements.push(format!("{} := {place};", value(types, ty, 0))),
        Form::Array { element, .. } => {
            uses(interface, &format!("{place}[INTEGERv]"), *element, depth, statements);
        }
        Form::Pointer(record) => {
            statements.push(format!("NEW({place});"));
            uses(interface, &format!("{place}^"), *record, depth + 1, statements);
        }
        Form::Record(record) => {
            for field in record.fields.iter().filter(|field| field.exported).take(3) {
                uses(interface, &format!("{place}.{}", field.name), field.ty, depth, statements);
            }
        }
        Form::Procedure(signature) => {
            let argument = |ty| {
                let is_its_name = |export: &Export| {
                    export.ty == ty && matches!(export.kind, ExportKind::Type { .. })
                };
                value(types, ty, interface.exports.iter().rev().position(is_its_name).unwrap_or(0))
            };
            let arguments: Vec<_> = signature.parameters.iter().map(|it| argument(it.ty)).collect();
            let call = format!("{place}({})", arguments.join(", "));
            statements.push(match signature.result {
                Some(result) => format!("{} := {call};", argument(result)),
                None => format!("{call};"),
            });
        }
    }
}

/// A variable of the client that may have the type `ty`, which export `n` names.
fn value(types: &Types, ty: TypeId, n: usize) -> String {
    match Types::basic_name(ty) {
        _ if ty == TypeId::STRING || matches!(types.array(ty), Some((_, None))) => "text".into(),
        Some(name) if ty != TypeId::NIL => format!("{name}v"),
        _ => format!("v{n}"),
    }
}

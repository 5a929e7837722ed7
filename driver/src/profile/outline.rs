//! The procedures of a loaded module: from its source map, or else from its exports and prologues.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use risc5_compiler::object::{MappedProcedure, ObjectFile, SourceMap};
use risc5_compiler::types::ExportKind;
use risc5_emulator::Ram;

use crate::guest::callers::{self, Files};
use crate::guest::modules::LoadedModule;

const BODY: &str = "(body)";
/// A stock procedure starts with `SUB R14, R14, size` and `STW R15, R14, 0`.
const MAKE_FRAME: u32 = 0x4EE9_0000;
const FRAME_SIZE_MASK: u32 = 0xFFFF;
const SAVE_LINK: u32 = 0xAFE0_0000;

/// Code words that have the same origin.
pub(super) struct Piece {
    pub words: Range<u32>,
    /// The procedure whose code they are part of, and its first word.
    pub host: (String, u32),
    /// The procedure that was inlined here.
    pub inlined: Option<String>,
    pub line: Option<u32>,
}

/// Pieces that cover the code of `module`.
pub(super) fn pieces(module: &LoadedModule, ram: &Ram, files: Files) -> Vec<Piece> {
    let object = callers::object_of(module, ram, files);
    match object.as_ref().and_then(|object| object.source_map().ok()?) {
        Some(map) => mapped(module, &map, module.code_words(ram).len() as u32),
        None => unmapped(module, ram, files, object.as_ref()),
    }
}

fn mapped(module: &LoadedModule, map: &SourceMap, length: u32) -> Vec<Piece> {
    let mut names = HashMap::new();
    let mut name = |procedure: &MappedProcedure| {
        let full = || full_name(&module.name, map, procedure);
        names.entry(std::ptr::from_ref(procedure)).or_insert_with(full).clone()
    };
    let origins: Vec<_> =
        (0..length).map(|at| (at, map.procedure_at(at), map.run_at(at))).collect();
    let groups = origins.chunk_by(|one, next| (one.1, one.2) == (next.1, next.2));
    let pieces = groups.map(|group| {
        let (start, host, run) = group[0];
        Piece {
            words: start..start + group.len() as u32,
            host: host.map_or((unnamed(start), start), |host| (name(host), host.code.start)),
            inlined: run.and_then(|run| callers::inlined_in(map, run)).map(&mut name),
            line: run.map(|run| run.line).filter(|&line| line != 0),
        }
    });
    pieces.collect()
}

/// The name of a procedure behind those of the ones around it.
fn full_name(module: &str, map: &SourceMap, procedure: &MappedProcedure) -> String {
    let (first, last) = (procedure.lines.start(), procedure.lines.end());
    let around = map.procedures.iter();
    let mut nest: Vec<_> =
        around.filter(|outer| outer.lines.start() < first && last < outer.lines.end()).collect();
    nest.sort_by_key(|outer| outer.lines.start());
    let names: Vec<_> = nest.into_iter().chain([procedure]).map(|it| it.name.as_str()).collect();
    if names == [module] { BODY.to_owned() } else { names.join(".") }
}

fn unmapped(
    module: &LoadedModule,
    ram: &Ram,
    files: Files,
    object: Option<&ObjectFile>,
) -> Vec<Piece> {
    let code = module.code_words(ram);
    let prologues = (0..).zip(code.windows(2)).filter_map(|(at, pair)| {
        (pair[0] & !FRAME_SIZE_MASK == MAKE_FRAME && pair[1] == SAVE_LINK).then_some(at)
    });
    let mut starts: BTreeMap<_, _> = prologues.chain([0]).map(|at| (at, unnamed(at))).collect();

    let entry = |number| module.procedure(ram, number).wrapping_sub(module.code.start) / 4;
    for export in module.interface(files).unwrap_or_default().exports {
        if let ExportKind::Procedure(number) = export.kind {
            starts.insert(entry(number), export.name);
        }
    }
    let commands = object.iter().flat_map(|object| &object.commands);
    starts.extend(commands.map(|command| (command.offset / 4, command.name.clone())));
    starts.insert(entry(0), BODY.to_owned());
    starts.retain(|&start, _| (start as usize) < code.len());

    let ends = starts.keys().copied().skip(1).chain([code.len() as u32]);
    let pieces = starts.iter().zip(ends).map(|((&start, name), end)| Piece {
        words: start..end,
        host: (name.clone(), start),
        inlined: None,
        line: None,
    });
    pieces.collect()
}

/// The offset of a word as a listing shows it.
fn unnamed(word: u32) -> String {
    format!("@{:06X}", word * 4)
}

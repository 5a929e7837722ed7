//! An object file disassembled, with the names and source lines that the files around it give.

use std::collections::HashMap;
use std::fmt;

use risc5_emulator::asm::disassemble;
use risc5_emulator::isa::{Instruction, Target};

use crate::object::{Export, Key, ObjectFile, Reference, SourceMap, WORD_BYTES, trap};
use crate::symbols;
use crate::syntax::{Source, source_name};
use crate::types::{ExportKind, Interface};
use serde_json::{Value, json};

use super::definition::export_number;

const DESCRIPTOR_WORDS_PER_LINE: usize = 8;

/// Shows an object file.
pub struct Listing<'a> {
    object: &'a ObjectFile,
    /// Why the fixups or the source map cannot be shown.
    pub damage: Vec<String>,
    /// The names of each import's exports by their numbers, as far as they are known.
    imported: Vec<HashMap<usize, String>>,
    /// The same for the module's own exports.
    exported: HashMap<usize, String>,
    code_links: HashMap<usize, Reference>,
    type_links: HashMap<usize, Reference>,
    /// The procedures by their first word.
    labels: HashMap<usize, String>,
    map: SourceMap,
    source_lines: Vec<String>,
}

/// One word of code.
struct Row<'a> {
    index: usize,
    word: u32,
    label: Option<&'a str>,
    line: Option<u32>,
    text: String,
    note: Option<String>,
}

impl<'a> Listing<'a> {
    /// `find` gives the contents of a file such as `Texts.smb`. A symbol file with another key
    /// than the object file states is ignored, because its numbers may stand for other things.
    pub fn new(object: &'a ObjectFile, find: impl Fn(&str) -> Option<Vec<u8>>) -> Listing<'a> {
        // Names from a damaged file must not lead to other folders.
        let find = |module: &str, file: fn(&str) -> String| {
            module.chars().all(char::is_alphanumeric).then(|| find(&file(module)))?
        };
        let interface = |module: &str, key: Key| {
            let found = symbols::read(&find(module, symbols::file_name)?).ok();
            found.filter(|interface| interface.key == key.0)
        };
        let own = interface(&object.name, object.key).unwrap_or_default();
        let imports = object.imports.iter().map(|import| interface(&import.name, import.key));

        let (fixups, map) = (object.fixups(), object.source_map());
        let damage = [
            fixups.as_ref().err().map(|e| e.to_string()),
            map.as_ref().err().map(|e| e.to_string()),
        ];
        let map = map.ok().flatten().unwrap_or_default();
        let links =
            fixups.unwrap_or_default().into_iter().map(|fixup| (fixup.index, fixup.reference));
        let (code_links, type_links) = links.partition(|(_, link)| link.is_in_code());
        let source = if map.runs.is_empty() { None } else { find(&object.name, source_name) };
        let source = source.and_then(|text| Source::new("", text).ok());
        let text = source.as_ref().map(|source| String::from_utf8_lossy(source.text()));

        Listing {
            object,
            damage: damage.into_iter().flatten().collect(),
            imported: imports.map(|found| export_names(&found.unwrap_or_default())).collect(),
            exported: export_names(&own),
            code_links,
            type_links,
            labels: labels(object, &own, &map),
            map,
            source_lines: text.unwrap_or_default().lines().map(printable).collect(),
        }
    }

    /// One object with all that the file says.
    pub fn to_json(&self) -> Value {
        let object = self.object;
        let imports = object.imports.iter();
        let commands = object.commands.iter();
        let entries = object.entries.iter().enumerate().map(|(number, offset)| {
            json!({ "number": number, "name": self.exported.get(&number), "offset": offset })
        });
        let code = self.rows().map(|Row { index, word, label, line, text, note }| {
            json!({
                "offset": index as u32 * WORD_BYTES, "word": word, "text": text, "note": note,
                "procedure": label, "line": line,
            })
        });
        json!({
            "kind": "object",
            "name": object.name,
            "key": object.key.to_string(),
            "family": object.family().to_string(),
            "version": object.version,
            "size": object.size,
            "code_words": object.code.len(),
            "data_bytes": object.data_bytes(),
            "imports": imports.map(|i| json!({ "name": i.name, "key": i.key.to_string() })).collect::<Value>(),
            "commands": commands.map(|c| json!({ "name": c.name, "offset": c.offset })).collect::<Value>(),
            "entries": entries.collect::<Value>(),
            "descriptors": object.descriptors,
            "strings": hex::encode_upper(&object.strings),
            "pointers": object.pointers,
            "procedure_variables": object.extension.as_ref().map(|it| &it.procedure_variables),
            "body": object.body,
            "finalizer": object.extension.as_ref().and_then(|it| it.finalizer),
            "code": code.collect::<Value>(),
            "damage": self.damage,
        })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.object.code.iter().enumerate().map(|(index, &word)| {
            let link = self.code_links.get(&index).copied();
            Row {
                index,
                word,
                label: self.labels.get(&index).map(String::as_str),
                line: self.map.run_at(index as u32).map(|run| run.line),
                text: meaning(self.object, index, link, &self.imported),
                note: self.note(index).filter(|_| link.is_none()),
            }
        })
    }

    /// What an instruction refers to.
    fn note(&self, index: usize) -> Option<String> {
        let word = self.object.code[index];
        let before = index.checked_sub(1).and_then(|index| self.code_links.get(&index));
        if let Some(&(Reference::Data(export) | Reference::Procedure(export))) = before {
            return Some(export_name(self.object, export, &self.imported));
        }
        match Instruction::decode(word) {
            Instruction::Branch { link: true, target: Target::Offset(distance), .. } => {
                self.labels.get(&(index + 1).checked_add_signed(distance as isize)?).cloned()
            }
            _ => self.object.family().trap_number(word).map(|it| trap::cause(it).to_owned()),
        }
    }

    fn descriptor_word(&self, index: usize) -> String {
        match self.type_links.get(&index) {
            Some(Reference::Type(export) | Reference::Method(export)) => {
                format!("({})", export_name(self.object, *export, &self.imported))
            }
            Some(&Reference::OwnType(offset)) => {
                format!("(at {:X})", self.object.descriptors_offset() + u64::from(offset))
            }
            Some(Reference::OwnMethod(offset)) => {
                let label = self.labels.get(&((offset / WORD_BYTES) as usize));
                label.map_or(format!("(code at {offset:X})"), |it| format!("({})", printable(it)))
            }
            _ => self.object.descriptors[index].cast_signed().to_string(),
        }
    }

    fn tables(&self) -> [(&'static str, Vec<String>); 7] {
        let object = self.object;
        let imports = object.imports.iter().map(|i| format!("{}  {}", i.key, printable(&i.name)));
        let commands =
            object.commands.iter().map(|c| format!("{:06X}  {}", c.offset, printable(&c.name)));
        let entries = object.entries.iter().enumerate().map(|(number, offset)| {
            let name = self.exported.get(&number).map_or("", String::as_str);
            format!("{offset:06X}  #{number} {}", if number == 0 { "(body)" } else { name })
        });
        let descriptors =
            (0..object.descriptors.len()).step_by(DESCRIPTOR_WORDS_PER_LINE).map(|first| {
                let indexes = (first..object.descriptors.len()).take(DESCRIPTOR_WORDS_PER_LINE);
                let words: Vec<String> = indexes.map(|index| self.descriptor_word(index)).collect();
                let offset = object.descriptors_offset() + first as u64 * u64::from(WORD_BYTES);
                format!("{offset:06X}  {}", words.join(" "))
            });
        let procedure_variables = object.extension.iter().flat_map(|it| &it.procedure_variables);
        let mut offset = object.strings_offset();
        let strings = object.strings.split(|&byte| byte == 0).filter_map(|string| {
            let start = offset;
            offset += string.len() as u64 + 1;
            (!string.is_empty()).then(|| format!("{start:06X}  \"{}\"", string.escape_ascii()))
        });
        [
            ("Imports", imports.collect()),
            ("Commands", commands.collect()),
            ("Entries", entries.collect()),
            ("Type descriptors", descriptors.collect()),
            ("Global pointers", object.pointers.iter().map(|at| format!("{at:06X}")).collect()),
            (
                "Global procedure variables",
                procedure_variables.map(|at| format!("{at:06X}")).collect(),
            ),
            ("Strings", strings.collect()),
        ]
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ObjectFile { name, key, version, code, .. } = self.object;
        let (words, data) = (code.len(), self.object.data_bytes());
        let name = printable(name);
        writeln!(
            out,
            "MODULE {name}: key {key}, version {version}, {words} words of code, {data} bytes of data"
        )?;
        if self.object.extension.is_some() {
            writeln!(out, "It is compiled for {}.", self.object.family())?;
        }
        for (title, lines) in self.tables().iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(out, "\n{title}")?;
            lines.iter().try_for_each(|line| writeln!(out, "  {}", line.trim_end()))?;
        }

        writeln!(out, "\nCode")?;
        let mut shown_line = None;
        for Row { index, word, label, line, text, note } in self.rows() {
            if let Some(label) = label {
                writeln!(out, "{}:", printable(label))?;
            }
            if let Some(line) = line.filter(|_| line != shown_line) {
                let source =
                    (line as usize).checked_sub(1).and_then(|at| self.source_lines.get(at));
                let source = source.map(|text| format!(": {}", text.trim())).unwrap_or_default();
                writeln!(out, "  ; line {line}{source}")?;
            }
            shown_line = line;
            let text = note.map_or(text.clone(), |note| format!("{text:28} ; {note}"));
            writeln!(out, "  {:06X}  {word:08X}  {}", index as u32 * WORD_BYTES, printable(&text))?;
        }
        Ok(())
    }
}

/// A word of code. The link of a fixup chain is no instruction yet, so it shows what it refers to.
pub fn meaning(
    object: &ObjectFile,
    index: usize,
    link: Option<Reference>,
    imported: &[HashMap<usize, String>],
) -> String {
    match link {
        Some(Reference::Call(export)) => {
            format!("(call {})", export_name(object, export, imported))
        }
        Some(Reference::Data(export) | Reference::Procedure(export)) => {
            format!("(base of {})", object.imports[export.import].name)
        }
        Some(Reference::OwnData) => format!("(base of {})", object.name),
        _ => disassemble(object.family().as_stock(object.code[index]), index as u32 * WORD_BYTES),
    }
}

fn export_name(object: &ObjectFile, export: Export, imported: &[HashMap<usize, String>]) -> String {
    let module = printable(&object.imports[export.import].name);
    match imported.get(export.import).and_then(|names| names.get(&export.number)) {
        Some(name) => format!("{module}.{name}"),
        None => format!("{module} #{}", export.number),
    }
}

fn export_names(interface: &Interface) -> HashMap<usize, String> {
    // In reverse, so that a type keeps its first name.
    let named = |export| Some((export_number(interface, export)? as usize, export.name.clone()));
    let strings = interface.strings.iter().map(|it| (it.export as usize, it.name.clone()));
    let methods = own_methods(interface).map(|(number, name)| (number as usize, name));
    interface.exports.iter().rev().filter_map(named).chain(strings).chain(methods).collect()
}

/// The export numbers of the module's type-bound procedures, and names such as `Record.Method`.
fn own_methods(interface: &Interface) -> impl Iterator<Item = (u32, String)> {
    interface.methods.iter().filter_map(|method| match &interface.types[method.record].name {
        Some(record) if record.module != interface.name => None,
        Some(record) if !record.name.is_empty() => {
            Some((method.export, format!("{}.{}", record.name, method.name)))
        }
        _ => Some((method.export, method.name.clone())),
    })
}

/// Without a source map, only the exported procedures have names.
fn labels(object: &ObjectFile, own: &Interface, map: &SourceMap) -> HashMap<usize, String> {
    let procedures = own.exports.iter().filter_map(|export| match export.kind {
        ExportKind::Procedure(number) => Some((number, export.name.clone())),
        _ => None,
    });
    let exported = (procedures.chain(own_methods(own)))
        .filter_map(|(number, name)| Some((*object.entries.get(number as usize)?, name)));
    let commands = object.commands.iter().map(|command| (command.offset, command.name.clone()));
    let finalizer = object.extension.as_ref().and_then(|it| Some((it.finalizer?, "FINAL".into())));
    let by_offset =
        exported.chain(commands).chain(finalizer).chain([(object.body, object.name.clone())]);
    let mapped = map.procedures.iter().filter(|procedure| !procedure.code.is_empty());
    let by_word = by_offset.map(|(offset, name)| (offset / WORD_BYTES, name));
    let all = by_word.chain(mapped.map(|it| (it.code.start, it.name.clone())));
    all.map(|(index, name)| (index as usize, name)).collect()
}

/// Keeps the control characters of a file from the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

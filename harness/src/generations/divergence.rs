//! The first place where two generations differ, with what both hold around it.

use risc5_compiler::inspect::meaning;
use risc5_compiler::object::{Fixup, ObjectFile, Part, Position, WORD_BYTES};
use serde_json::{Value, json};

use super::Generation;

/// How many words are shown on each side of the first that differs.
const CONTEXT_WORDS: usize = 4;
const WORD: usize = WORD_BYTES as usize;

/// The first difference between two generations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The first module, in import order, that both have in different forms.
    pub module: String,
    /// The procedure with the first code word that differs, if the files have source maps.
    pub procedure: Option<String>,
    /// Where its two object files first differ.
    pub position: Position,
    /// The words around that place.
    pub rows: Vec<Row>,
}

/// One word of both files. A file whose part has ended has an empty text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Bytes from the start of the part.
    pub offset: usize,
    /// The word of the earlier generation, and what it means.
    pub earlier: String,
    /// The same for the later generation.
    pub later: String,
}

impl Divergence {
    /// If one generation has a module that the other lacks, this finds a module that imports it.
    pub(crate) fn between(earlier: &Generation, later: &Generation) -> Option<Divergence> {
        later.changes_since(earlier).find_map(|module| {
            Divergence::of_objects(&earlier.module(module.name())?.object, &module.object)
        })
    }

    /// The first difference between two forms of a module.
    pub fn of_objects(earlier: &ObjectFile, later: &ObjectFile) -> Option<Divergence> {
        let position = earlier.layout().first_difference(&later.layout())?;
        Some(Divergence::at([earlier, later], position))
    }

    /// The same, but the source positions in traps count only if nothing else differs. Any edit of
    /// a comment moves them, so they would hide the difference that matters.
    pub fn beyond_positions(earlier: &ObjectFile, later: &ObjectFile) -> Option<Divergence> {
        let [first, second] = [earlier, later].map(|object| {
            let code =
                object.code.iter().map(|&word| object.family().without_position(word)).collect();
            ObjectFile { code, ..object.clone() }.layout()
        });
        match first.first_difference(&second) {
            Some(position) => Some(Divergence::at([earlier, later], position)),
            None => Divergence::of_objects(earlier, later),
        }
    }

    fn at(objects: [&ObjectFile; 2], position: Position) -> Divergence {
        let layouts = objects.map(ObjectFile::layout);
        let fixups = objects.map(|object| object.fixups().unwrap_or_default());
        let show = |side: usize, index: usize| match position.part {
            Part::Code => instruction(objects[side], &fixups[side], index),
            part => layouts[side].contents(part).chunks(WORD).nth(index).map(dump),
        };

        let centre = position.offset / WORD;
        let rows = (centre.saturating_sub(CONTEXT_WORDS)..=centre + CONTEXT_WORDS)
            .map(|index| {
                let [earlier, later] = [0, 1].map(|side| show(side, index).unwrap_or_default());
                Row { offset: index * WORD, earlier, later }
            })
            .filter(|row| !(row.earlier.is_empty() && row.later.is_empty()));
        let procedure = differing_procedure(objects, position);
        Divergence { module: objects[1].name.clone(), procedure, position, rows: rows.collect() }
    }

    /// All the code of `object`, in the form of the rows.
    pub(crate) fn code_of(object: &ObjectFile) -> Vec<String> {
        let fixups = object.fixups().unwrap_or_default();
        (0..).map_while(|index| instruction(object, &fixups, index)).collect()
    }

    /// The difference as a JSON object.
    pub fn to_json(&self) -> Value {
        let row = |Row { offset, earlier, later }: &Row| json!({ "offset": offset, "earlier": earlier, "later": later });
        json!({
            "module": self.module,
            "procedure": self.procedure,
            "part": self.position.part.to_string(),
            "offset": self.position.offset,
            "rows": self.rows.iter().map(row).collect::<Value>(),
        })
    }

    /// What differs, as closely as it can be named.
    pub fn subject(&self) -> String {
        let file = ObjectFile::file_name(&self.module);
        match &self.procedure {
            Some(name) if *name == self.module => format!("the body in {file}"),
            Some(name) => format!("procedure {name} in {file}"),
            None => file,
        }
    }
}

/// Another part of the files may differ before their code does.
fn differing_procedure(objects: [&ObjectFile; 2], position: Position) -> Option<String> {
    let [earlier, later] = objects.map(|object| &object.code);
    let index = match position.part {
        Part::Code => position.offset / WORD,
        _ => (0..earlier.len().max(later.len())).find(|&i| earlier.get(i) != later.get(i))?,
    };
    objects.iter().find_map(|object| {
        Some(object.source_map().ok()??.procedure_at(index as u32)?.name.clone())
    })
}

fn instruction(object: &ObjectFile, fixups: &[Fixup], index: usize) -> Option<String> {
    let word = *object.code.get(index)?;
    // The chain of types comes last, so a link in the code is found before one in the descriptors.
    let link = fixups.iter().find(|fixup| fixup.index == index).map(|fixup| fixup.reference);
    Some(format!("{word:08X}  {}", meaning(object, index, link, &[])))
}

/// Bytes in hexadecimal, and as characters where they can be printed.
fn dump(bytes: &[u8]) -> String {
    let hex: String = bytes.iter().map(|byte| format!("{byte:02X} ")).collect();
    let printable = |&byte: &u8| if (b' '..=b'~').contains(&byte) { byte.into() } else { '.' };
    format!("{hex:13}{}", bytes.iter().map(printable).collect::<String>())
}

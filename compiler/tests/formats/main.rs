//! The binary formats, held against the stock images and against damage.

mod families;
mod link;
mod object;
mod symbols;

use risc5_compiler::object::{ChainHeads, Command, Import, Key, LOADABLE_VERSION, ObjectFile};

/// A module with a variable (export 1), a procedure (2) and a type descriptor (3).
fn library() -> ObjectFile {
    sized(ObjectFile {
        name: "Library".into(),
        key: Key(0x1234_5678),
        descriptors: vec![32, !0, !0, !0, !0],
        variable_bytes: 8,
        code: vec![0xC700_000F; 3],
        entries: vec![0, 24, 8, 0],
        ..ObjectFile::default()
    })
}

/// A module with something in every part, and with each kind of reference to `library`.
fn client() -> ObjectFile {
    sized(ObjectFile {
        name: "Client".into(),
        key: Key(7),
        imports: vec![Import { name: "Library".into(), key: library().key }],
        descriptors: vec![32, 0x0100_3001, 0x0000_0001, !0, !0],
        variable_bytes: 4,
        strings: b"Hi\0\0".to_vec(),
        code: vec![0, 0xF710_2001, 0x8300_0002, 0x8410_0001, 0x8440_0001, 0x8510_0002, 0x4558_0102],
        commands: vec![Command { name: "Run".into(), offset: 4 }],
        entries: vec![4, 4],
        pointers: vec![20],
        chains: ChainHeads { calls: 1, data: 5, types: 2 },
        body: 4,
        trailer: b"notes".to_vec(),
        ..ObjectFile::default()
    })
}

fn sized(object: ObjectFile) -> ObjectFile {
    ObjectFile { version: LOADABLE_VERSION, size: object.needed_size() as u32, ..object }
}

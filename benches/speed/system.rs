//! The bundled system beside the stock one of 2020, in cycles; and `risc5 exec` as a whole process.

use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use risc5_disk_image::Image;
use risc5_emulator::fastest_engine;
use risc5_harness::{Session, Setup, bundled};

use crate::table::{Run, Table};

/// The commands of `Chores.Mod` in order, with a title for those that count.
const CHORES: [(&str, Option<&str>); 9] = [
    ("WriteBytes", Some("Write 128 KiB by bytes")),
    ("ReadBytes", Some("Read them by bytes")),
    ("ReadBlocks", Some("Read them by blocks")),
    ("WriteBlocks", Some("Write them by blocks")),
    ("Scan", Some("Scan a text")),
    ("Open", None),
    ("Redraw", Some("Redraw a full viewer 10 times")),
    ("Scroll", Some("Scroll by 100 single lines")),
    ("Allocate", Some("Allocate 80,000 records, with 20 collections")),
];

const HELLO: &str = r#"MODULE Hello; IMPORT Out; BEGIN Out.String("hello"); Out.Ln END Hello."#;

pub fn measure(table: &mut Table) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Hello.Mod"), HELLO).unwrap();
    table.measure("exec hello", "risc5", || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_risc5"));
        let start = Instant::now();
        let output = command.args(["exec", "Hello.Mod"]).current_dir(&folder).output().unwrap();
        let time = start.elapsed();
        assert_eq!(output.stdout, b"hello\n");
        Run { time, counts: None }
    });
}

/// Cycles are exact, so one run of each system is enough.
pub fn print_cycles() {
    if env::var_os("RISC5_STOCK_IMAGES").is_none() {
        return eprintln!("skipped: comparing the systems needs RISC5_STOCK_IMAGES");
    }
    let stock = cycles(Image::open(test_support::dated_image("2020-08-18")).unwrap());
    let ours = cycles(bundled::build(&risc5_os_modules::embedded()).unwrap());
    println!("\n| Job | Stock, cycles | Ours, cycles | Stock / ours |\n|---|---|---|---|");
    for ((job, stock), (_, ours)) in stock.into_iter().zip(ours) {
        println!("| {job} | {stock} | {ours} | {:.2} |", stock as f64 / ours as f64);
    }
}

/// The seed compiles the test module for either system, so that only the systems differ.
fn cycles(mut image: Image) -> Vec<(&'static str, u64)> {
    let setup = Setup::new(fastest_engine);
    let mut rows = vec![("Boot", Session::boot(image.clone(), &setup).unwrap().counts().cycles)];
    let text = [
        include_str!("../programs/Tokenizer.Mod"),
        include_str!("../programs/Search.Mod"),
        include_str!("../programs/Tree.Mod"),
    ];
    let files = [("Chores.Mod", include_str!("Chores.Mod")), ("Chores.Text", &text.concat())];
    bundled::install(&mut image, &files.map(|(name, text)| (name.into(), text.into())).into())
        .unwrap();
    let mut session = Session::boot(image, &setup).unwrap();
    assert!(session.load_module("Chores").unwrap().ok());
    for (command, title) in CHORES {
        let outcome = session.run_command(&format!("Chores.{command}")).unwrap();
        assert!(outcome.ok(), "{command}: {outcome:?}");
        rows.extend(title.map(|title| (title, outcome.counts.cycles)));
    }
    rows
}

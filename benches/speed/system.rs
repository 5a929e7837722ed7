//! The bundled system beside the stock one of 2020, in cycles.
//!
//! The target ratio is 3 for the boot, and 2 for each other job.

use std::env;

use risc5_disk_image::Image;
use risc5_driver::{Session, Setup};
use risc5_emulator::fastest_engine;
use risc5_harness::system_disk;

/// The commands of `Chores.Mod` in order, with a title for those that count.
const CHORES: [(&str, Option<&str>); 10] = [
    ("WriteBytes", Some("Write 128 KiB by bytes, first after the boot")),
    ("WriteBytes", Some("The same again")),
    ("ReadBytes", Some("Read them by bytes")),
    ("ReadBlocks", Some("Read them by blocks")),
    ("WriteBlocks", Some("Write them by blocks")),
    ("Scan", Some("Scan a text")),
    ("Open", None),
    ("Redraw", Some("Redraw a full viewer 10 times")),
    ("Scroll", Some("Scroll by 100 single lines")),
    ("Allocate", Some("Allocate 80,000 records, with 20 collections")),
];

/// Cycles are exact, so one run of each system is enough.
pub fn print_cycles() {
    if env::var_os("RISC5_STOCK_IMAGES").is_none() {
        return eprintln!("skipped: comparing the systems needs RISC5_STOCK_IMAGES");
    }
    let stock = cycles(Image::open(test_support::dated_image("2020-08-18")).unwrap());
    let ours =
        cycles(Image::from_bytes(test_support::bootstrapped(env!("CARGO_BIN_EXE_risc5"))).unwrap());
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
        include_str!("../programs/tuning/Tokenizer.Mod"),
        include_str!("../programs/tuning/Search.Mod"),
        include_str!("../programs/tuning/Tree.Mod"),
    ];
    let files = [("Chores.Mod", include_str!("Chores.Mod")), ("Chores.Text", &text.concat())];
    system_disk::install(&mut image, &files.map(|(name, text)| (name.into(), text.into())).into())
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

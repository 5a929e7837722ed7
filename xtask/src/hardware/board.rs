//! Runs a system on the simulated board. The comparison itself is `verilog/examples/board.rs`.

use std::path::{self, PathBuf};

use crate::shell::{command, execute, fresh_folder, run};
use crate::tools::{self, SIMULATORS};

const COMPARE: &str = "cargo run --package risc5-verilog --features board --example board --";

/// The arguments of `cargo xtask board`.
#[derive(clap::Args)]
pub struct Args {
    /// The image; it is not changed [default: a card with the bundled system]
    image: Option<PathBuf>,
    /// A command to click on afterwards, such as "Compiler.Compile Life.Mod"
    #[arg(short, long)]
    command: Option<String>,
    /// A new file that the command must make, which shows that the click has worked
    #[arg(long, value_name = "NAME", requires = "command")]
    makes: Option<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        tools::ensure(&[SIMULATORS])?;
        let image = self.image.map_or_else(bundled_card, |image| Ok(path::absolute(image)?))?;
        let mut compare = command(COMPARE);
        compare.arg(image);
        compare.args(self.command.map(|text| format!("--command={text}")));
        execute(compare.args(self.makes.map(|name| format!("--makes={name}"))))
    }
}

/// A stock system boots. Ours, with its interrupt and its own card driver, also writes a file.
pub fn check() -> anyhow::Result<()> {
    Args { image: Some(test_support::wheel()), command: None, makes: None }.run()?;
    let command = Some("System.CopyFiles Welcome.Text => Copy.Text".into());
    Args { image: None, command, makes: Some("Copy.Text".into()) }.run()
}

/// Makes the card as a user of the real board does.
fn bundled_card() -> anyhow::Result<PathBuf> {
    let folder = fresh_folder("target/board")?;
    run("cargo run -- disk new target/board/card.img --card --system")?;
    Ok(folder.join("card.img"))
}

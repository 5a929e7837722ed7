//! The file of `--record`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use risc5_emulator::Config;

/// Refuses a name under which there is something to lose.
pub fn check_free(path: &Path) -> anyhow::Result<()> {
    ensure!(
        !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0),
        "cannot write {}: it exists; choose another name, or replace it with --force",
        path.display()
    );
    Ok(())
}

/// Creates a script, whose first line names the options that its replay needs.
pub fn begin(path: &Path, config: Config) -> anyhow::Result<File> {
    let mut options = String::new();
    if !config.layout.is_standard() {
        let screen = config.layout.screen();
        options = format!(" --mem {} --size {}x{}", screen.base >> 20, screen.width, screen.height);
    }
    options += if config.video { "" } else { " --no-video" };
    let header = format!("# On the image as it was: risc5 batch IMAGE --script FILE{options}\n");
    File::create(path)
        .and_then(|mut file| file.write_all(header.as_bytes()).map(|()| file))
        .with_context(|| format!("cannot write {}", path.display()))
}

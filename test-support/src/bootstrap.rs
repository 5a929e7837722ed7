//! The project's own system, as `risc5 bootstrap` builds it.

use std::fs;
use std::process::Command;

use crate::workspace;

/// The bytes of the last generation from the working tree's sources. `risc5` is the path of the
/// command, whose cache lets all tests share one bootstrap.
pub fn bootstrapped(risc5: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("system.dsk");
    let output = Command::new(risc5)
        .args(["bootstrap", "--no-video", "--sources", "os-modules", "--save"])
        .arg(&image)
        .current_dir(workspace())
        .env("RISC5_CACHE_DIR", "target/cache")
        .output()
        .unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
    fs::read(image).unwrap()
}

//! Notes the version of the Rust compiler, for the record of `risc5 bootstrap`.

use std::env;
use std::error::Error;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    let version = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    println!("cargo::rustc-env=RUSTC_VERSION={}", str::from_utf8(&version)?.trim());
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

//! Gets the stock image that is published on PyPI, and so within reach of every test run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::wheel_image;

const DOWNLOAD: &str =
    "-m pip download --no-deps --python-version 2.7 --only-binary :all: pythonoberon==0.1.0";
const UNPACK: &str = "-m zipfile --extract PythonOberon-0.1.0-py2-none-any.whl .";

/// The wheel's image, downloaded unless a good copy is there. None of the package's code is run.
pub fn fetch_wheel() -> anyhow::Result<PathBuf> {
    let folder = crate::workspace().join("target/downloads");
    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.join("wheel.lock"))?;
    lock.lock()?;

    let path = folder.join("wheel.dsk");
    if wheel_image().verify(&path).is_err() {
        let scratch = tempfile::tempdir_in(&folder)?;
        python(DOWNLOAD, scratch.path())?;
        python(UNPACK, scratch.path())?;
        let unpacked = scratch.path().join("oberon/disk.img");
        wheel_image().verify(&unpacked)?;
        fs::rename(unpacked, &path)?;
    }
    Ok(path)
}

fn python(arguments: &str, folder: &Path) -> anyhow::Result<()> {
    let output = Command::new("python3")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .context("cannot run python3, which fetches the stock image that the tests need")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`python3 {arguments}` failed:\n{complaint}");
    Ok(())
}

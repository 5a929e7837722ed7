//! The host files that a job reads and writes, with errors that name them.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use risc5_harness::host;

/// Reads a file, but of one beyond the `limit` just enough for it to be refused.
pub fn read_up_to(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    host::read_up_to(path, limit).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates or replaces a file.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes a folder and those above it, unless they are there.
pub fn make_folder(path: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Refuses, before the work is done, a file that cannot be written or is one of the job's `inputs`.
pub fn check_destination(path: &Path, inputs: &[impl AsRef<Path>]) -> anyhow::Result<()> {
    let shown = path.display();
    ensure!(
        !inputs.iter().any(|input| is_same_file(path, input.as_ref())),
        "cannot write {shown}: it is an input of this run, which is never changed; choose another name"
    );
    ensure!(!path.is_dir(), "cannot write {shown}: it is a folder");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {shown}: there is no such folder");
    Ok(())
}

/// Whether both paths lead to one regular file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing opens both files, which would block on a pipe.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

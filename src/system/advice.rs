//! What to tell a user whose copy of the bundled system does not come up.

use std::fmt::Display;
use std::path::Path;

use super::own_copy;

/// The cause and the cure.
pub fn no_start(image: &Path, cause: impl Display) -> String {
    format!("{} does not start: {cause}\n{}", image.display(), cure(image))
}

/// Names the command that mends our system on `image`.
pub fn cure(image: &Path) -> String {
    let shown = image.display().to_string();
    let is_plain = |it: char| it.is_alphanumeric() || "/\\:._-".contains(it);
    let argument = if own_copy::path().is_ok_and(|own| own == image) {
        String::new()
    } else if shown.chars().all(is_plain) {
        format!(" {shown}")
    } else if cfg!(windows) {
        format!(" \"{shown}\"")
    } else {
        format!(" '{}'", shown.replace('\'', r"'\''"))
    };
    format!("`risc5 disk restore{argument}` puts the system's files back and keeps yours.")
}

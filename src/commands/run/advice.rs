//! What to tell a user whose system does not come up.

use std::path::Path;

use risc5_harness::live::StartFailure;

use crate::system::own_copy;

/// The cause and, where there is one, the cure.
pub fn explain(failure: &StartFailure, image: &Path) -> String {
    let shown = image.display();
    match failure {
        StartFailure::Ours(cause) => format!("{shown} does not start: {cause}\n{}", cure(image)),
        StartFailure::Foreign(cause) => format!("{shown} does not start: {cause}"),
        StartFailure::Folder(cause) => format!(
            "{shown} does not start with the shared folder: {cause}\nThe disk is sound. A file of \
             the folder hides the system's file of the same name: move it out of the folder."
        ),
    }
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

//! What to tell a user whose system does not come up, or could do more.

use std::path::Path;

use risc5_harness::system_disk::StartFailure;

use crate::system::no_start;

/// For a system that asks the board for its enumerator.
pub const EXTENDED_MACHINE: &str = "note: this system asks for the hardware enumerator, which the \
    standard machine lacks.\nRun it with --machine extended for colour, other screen sizes and a clock, \
    as far as it knows them.\nWith --machine standard, this note is left out.";

/// The cause and, where there is one, the cure.
pub fn explain(failure: &StartFailure, image: &Path) -> String {
    let shown = image.display();
    match failure {
        StartFailure::Ours(cause) => no_start(image, cause),
        StartFailure::Foreign(cause) => format!("{shown} does not start: {cause}"),
        StartFailure::Folder(cause) => format!(
            "{shown} does not start with the shared folder: {cause}\nThe disk is sound. A file of \
             the folder hides the system's file of the same name: move it out of the folder."
        ),
    }
}

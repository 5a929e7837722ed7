//! What to tell a user whose system does not come up.

use std::path::Path;

use risc5_harness::system_disk::StartFailure;

use crate::system::no_start;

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

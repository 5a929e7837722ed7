//! File names. A damaged or foreign directory may hold any bytes; they are read as Latin-1, which
//! loses none and keeps their order.

use crate::error::DiskError;

/// A name as it is stored: padded with zeros.
pub(crate) type StoredName = [u8; 32];

/// Checks that a new file can have this name. Such a name is also safe as a name on the host: it has no
/// separator and does not start with a dot.
pub fn validate_name(name: &str) -> Result<(), DiskError> {
    let reason = if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        "it must start with a letter from A to Z"
    } else if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '.') {
        "it may hold only letters from A to Z, digits and dots"
    } else if name.len() >= size_of::<StoredName>() {
        "it is longer than 31 characters"
    } else {
        return Ok(());
    };
    Err(DiskError::BadName { name: name.to_owned(), reason })
}

/// The names under which another version of a file may be kept, as the guest's `FileVersions` makes
/// them: `Notes.Text.Other1`, `Notes.Text.Other2` and so on without end. An unusual name is made a
/// usual one first.
pub fn other_names(name: &str) -> impl Iterator<Item = String> {
    let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), ".");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert_str(0, "File.");
    }
    (1..).map(move |number| {
        let suffix = format!(".Other{number}");
        format!("{name:.0$}{suffix}", size_of::<StoredName>() - 1 - suffix.len())
    })
}

pub(crate) fn decode(stored: &StoredName) -> String {
    stored.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
}

/// Encodes a name that was validated or decoded.
pub(crate) fn encode(name: &str) -> StoredName {
    let mut stored = StoredName::default();
    for (byte, letter) in stored.iter_mut().zip(name.chars()) {
        *byte = letter as u8;
    }
    stored
}

//! The Oberon-07 seed compiler and the object file formats.

//! The Project Oberon file system, its texts and its image files.

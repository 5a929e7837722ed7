//! Drives a running Oberon system and judges its rebuilds.

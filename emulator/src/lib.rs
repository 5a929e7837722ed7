//! The cycle-exact RISC5 machine and its engines.

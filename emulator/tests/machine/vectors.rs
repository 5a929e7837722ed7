//! Results and times of the reference hardware, for single instructions and whole programs.

use risc5_emulator::testing::vectors;

use crate::engines;

#[test]
fn every_instruction_gives_the_reference_result() {
    vectors::check_instructions(engines);
}

#[test]
fn every_program_ends_in_the_reference_state_at_the_reference_time() {
    vectors::check_programs(engines);
}

//! The serial line.

use risc5_emulator::Machine;

use crate::rig::{NO_VIDEO, check, check_with, delay, run};

/// Chooses the speed in three cycles.
fn speed(fast: bool) -> String {
    format!("MOV R1, {}; STW R1, [R13 + SERIAL_STATUS];", u8::from(fast))
}

fn sent_by(source: &str) -> Vec<u8> {
    let mut computer = run(source);
    let now = computer.cycles();
    computer.devices.serial.take_sent(now)
}

#[test]
fn the_transmitter_is_busy_for_ten_bits() {
    check(&[("LDW R0, [R13 + SERIAL_STATUS]", &[2])]);
    for (fast, idle_after) in [(false, 13_031), (true, 2181)] {
        for (wait, status) in [(2, 0), (idle_after - 1, 0), (idle_after, 2)] {
            let send = format!("{} STW R1, [R13 + SERIAL]; {}", speed(fast), delay(wait - 2));
            check(&[(&format!("{send} LDW R0, [R13 + SERIAL_STATUS]"), &[status])]);
        }
    }
}

#[test]
fn a_guest_that_waits_sends_every_byte() {
    let source = "MOV R0, 0x100 + 'a'
        next: STW R0, [R13 + SERIAL]
        wait: LDW R1, [R13 + SERIAL_STATUS]; AND R1, R1, 2; BEQ wait
        ADD R0, R0, 1; SUB R1, R0, 0x100 + 'd'; BNE next";
    assert_eq!(sent_by(source), b"abc");
}

#[test]
fn a_store_while_busy_garbles_the_frame() {
    // The second store comes early in the fourth data bit, which turns into a new start bit.
    let source = format!(
        "MOV R0, 0xFF; MOV R1, 0x05; STW R0, [R13 + SERIAL]; {} STW R1, [R13 + SERIAL]; {}",
        delay(4 * 1303 + 10),
        delay(30_000)
    );
    assert_eq!(sent_by(&source), [0b0101_0111]);
}

#[test]
fn a_byte_is_received_nine_bits_and_two_cycles_after_its_start() {
    let send = |machine: &mut Machine| machine.devices.serial.send(&[0xC5], 100);
    for (fast, arrival) in [(false, 100 + 11_729), (true, 100 + 1964)] {
        let status_at = |cycle: u64| {
            format!("{} {} LDW R0, [R13 + SERIAL_STATUS]", speed(fast), delay(cycle - 3))
        };
        let read = "LDW R1, [R13 + SERIAL]; LDW R2, [R13 + SERIAL_STATUS]; LDW R3, [R13 + SERIAL]";
        let on_time = format!("{}; {read}", status_at(arrival));
        let cases = [(&*status_at(arrival - 1), &[2][..]), (&on_time, &[3, 0xC5, 2, 0xC5])];
        check_with(NO_VIDEO, send, &cases);
    }
}

#[test]
fn the_next_frame_shifts_through_an_unread_byte() {
    let flood = |machine: &mut Machine| machine.devices.serial.send_at_line_rate(&[0xF0, 0x05], 0);
    for (bit_times, byte) in [(10, 0xF0), (11, 0x78), (14, 0xAF), (20, 0x05)] {
        let source = format!("{} LDW R0, [R13 + SERIAL]", delay(bit_times * 1303));
        check_with(NO_VIDEO, flood, &[(&source, &[byte])]);
    }
}

#[test]
fn a_patient_sender_loses_nothing_to_a_slow_guest() {
    let pause = delay(50_000);
    let source = format!("{pause} LDW R0, [R13 + SERIAL]; {pause} LDW R1, [R13 + SERIAL]");
    check_with(NO_VIDEO, |machine| machine.devices.serial.send(&[1, 2], 0), &[(&source, &[1, 2])]);
}

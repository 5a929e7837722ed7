//! Timer, switches, LEDs, GPIO, keyboard, mouse, clipboard, and what a reset does to them.

use std::cell::RefCell;
use std::rc::Rc;

use risc5_emulator::devices::{Buttons, HostClipboard};
use risc5_emulator::{Config, Layout, Machine, ROM_WORDS};

use crate::rig::{NO_VIDEO, check, check_with, delay, finish, image, play, run, run_with};

#[test]
fn the_timer_counts_milliseconds_from_1_and_cannot_be_set() {
    for (cycle, time) in [(0, 1), (24_999, 1), (25_000, 2), (249_999, 10), (250_000, 11)] {
        check(&[(&format!("{} LDW R0, [R13 + TIMER]", delay(cycle)), &[time])]);
    }
    check(&[("MOV R0, 50; STW R0, [R13 + TIMER]; LDW R0, [R13 + TIMER]", &[1])]);
}

#[test]
fn switches_and_buttons_share_an_address_with_the_leds() {
    let source = "MOV R1, 0x1A5; STW R1, [R13 + LEDS]; LDW R0, [R13 + LEDS]";
    let computer = run_with(NO_VIDEO, source, |machine| {
        (machine.devices.switches, machine.devices.buttons) = (0x81, 5);
    });
    assert_eq!((computer.cpu.registers[0], computer.devices.leds), (0x581, 0xA5));
}

#[test]
fn a_pin_shows_its_output_only_while_it_is_one() {
    let source = "MOV R3, 0x133; STW R3, [R13 + GPIO]; LDW R0, [R13 + GPIO]
        MOV R3, 0x10F; STW R3, [R13 + DIRECTION]; LDW R1, [R13 + GPIO]; LDW R2, [R13 + DIRECTION]";
    let apply = |machine: &mut Machine| machine.devices.gpio.inputs = 0xCC;
    check_with(NO_VIDEO, apply, &[(source, &[0xCC, 0xC3, 0x0F])]);
}

#[test]
fn unused_ports_read_as_0() {
    for port in (-24..0).step_by(4) {
        check(&[(&format!("MOV R0, 3; STW R0, [R13 + {port}]; LDW R0, [R13 + {port}]"), &[0])]);
    }
}

#[test]
fn the_keyboard_is_a_ring_of_16_bytes_without_an_overflow_check() {
    let drain = "again: LDB R3, [R13 + MOUSE + 3]; AND R3, R3, 0x10; BEQ empty
        LDW R1, [R13 + KEYBOARD]; ADD R0, R0, 1; B again
        empty: LDW R2, [R13 + KEYBOARD]; LDW R3, [R13 + KEYBOARD]";
    // Bytes read, the last of them, and twice the stale one behind it.
    let cases = [(3, [3, 3, 0, 0]), (15, [15, 15, 0, 0]), (16, [0, 0, 1, 1]), (18, [2, 18, 3, 3])];
    for (typed, expected) in cases {
        let type_keys = |machine: &mut Machine| {
            (1..=typed).for_each(|code| machine.devices.keyboard.push(code));
        };
        check_with(NO_VIDEO, type_keys, &[(drain, &expected)]);
    }
}

#[test]
fn a_load_removes_one_key_whatever_its_lane_and_its_stalls() {
    let type_keys =
        |machine: &mut Machine| (1..=3).for_each(|key| machine.devices.keyboard.push(key));
    for free_cycles in 0..12 {
        let source = format!("{} LDB R0, [R13 - 35]; LDW R1, [R13 + KEYBOARD]", delay(free_cycles));
        check_with(Config::default(), type_keys, &[(&source, &[0, 2])]);
    }
}

#[test]
fn the_mouse_wraps_at_10_bits_or_on_a_larger_machine_at_12() {
    let larger = Config { layout: Layout::extended(2, 2048, 2048).unwrap(), video: false };
    let none = Buttons::default();
    let cases = [
        (NO_VIDEO, 1, 2, Buttons { right: true, ..none }, 0x0900_2001),
        (NO_VIDEO, 1023, 767, Buttons { middle: true, ..none }, 0x0A2F_F3FF),
        (NO_VIDEO, 1025, 1026, Buttons { left: true, ..none }, 0x0C00_2001),
        (larger, 1025, 4095, none, 0x08FF_F401),
    ];
    for (config, x, y, buttons, word) in cases {
        let point = |machine: &mut Machine| {
            let mouse = &mut machine.devices.mouse;
            (mouse.x, mouse.y, mouse.buttons) = (x, y, buttons);
        };
        check_with(config, point, &[("LDW R0, [R13 + MOUSE]", &[word])]);
    }
}

#[derive(Clone, Default)]
struct Host(Rc<RefCell<Vec<u8>>>);

impl HostClipboard for Host {
    fn get(&mut self) -> Vec<u8> {
        self.0.borrow().clone()
    }

    fn set(&mut self, text: &[u8]) {
        self.0.replace(text.into());
    }
}

#[test]
fn the_clipboard_hands_out_a_snapshot_and_takes_whole_texts_only() {
    let host = Host::default();
    let connect = |machine: &mut Machine| {
        host.clone().set(b"ab");
        machine.connect_clipboard(host.clone());
    };
    let copy = |length| {
        format!(
            "LDW R0, [R13 + CLIPBOARD_LENGTH]; MOV R4, {length}; STW R4, [R13 + CLIPBOARD_LENGTH]
            MOV R4, 'x'; STW R4, [R13 + CLIPBOARD]; MOV R4, 13; STW R4, [R13 + CLIPBOARD]
            LDW R1, [R13 + CLIPBOARD]; LDW R2, [R13 + CLIPBOARD]; LDW R3, [R13 + CLIPBOARD]"
        )
    };
    for (length, text) in [(1, "x"), (2, "x\r"), (3, "ab"), (-1, "ab")] {
        check_with(NO_VIDEO, connect, &[(&copy(length), &[2, 97, 98, 0])]);
        assert_eq!(*host.0.borrow(), text.as_bytes());
    }
}

#[test]
fn a_reset_clears_devices_and_interrupts_and_keeps_the_rest() {
    let before = format!(
        "B main; {} SUB R0, R13, 1; HALT
        main: MOV R5, 5; MUL R6, R5, -1; STW R5, [R13 + LEDS]; STW R5, [R13 + DIRECTION]
        STW R5, [R13 + SERIAL_STATUS]; STW R5, [R13 + SPI_STATUS]; STW R13, [R13 + SPI]; STI; B $ + 4; B $ - 4",
        delay(30_000)
    );
    let after = format!(
        "MOV R0, FLAGS; MOV R1, H; LDW R2, [R13 + MOUSE]; LDW R3, [R13 + DIRECTION]
        LDW R4, [R13 + TIMER]; LDW R6, [R13 + SPI]; STI; STW R5, [R13 + SERIAL]; {}
        LDW R7, [R13 + SERIAL_STATUS]",
        delay(3000)
    );
    let mut rom = [0; ROM_WORDS];
    for (word, bytes) in rom.iter_mut().zip(image(&after).as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    let computer = play(
        || Machine::with_rom(NO_VIDEO, &rom),
        |computer| {
            computer.ram.write(0, &image(&before));
            computer.cpu.jump(0);
            computer.devices.keyboard.push(1);
            computer.devices.mouse.x = 7;
            finish(computer);
            let (interrupts, cycles) = (computer.cpu.interrupts, computer.cycles());
            assert!(interrupts.in_handler && interrupts.pending_from < cycles);

            computer.reset();
            assert_eq!((computer.cpu.address(), computer.cycles()), (0xFF_E000, cycles));
            assert!(!computer.cpu.interrupts.enabled && !computer.cpu.interrupts.in_handler);
            finish(computer);
        },
    );
    assert_eq!(computer.cpu.registers[..8], [0xA000_0053, !0, 0x0800_0000, 0, 3, 5, 0xFF, 0]);
    assert!(!computer.cpu.interrupts.in_handler, "the pending tick is forgotten");
    assert_eq!((computer.devices.leds, computer.ram.word(0)), (0, run(&before).ram.word(0)));
}

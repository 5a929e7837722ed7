//! What is hard for an engine that records paths: going another way than it did before.

use risc5_emulator::devices::Port;
use risc5_emulator::{Computer, Config, Layout, Machine, Stop};

use crate::rig::{check, finish, image, play, run, run_with};

const VIDEO: Config = Config { layout: Layout::STANDARD, video: true };
const CONDITIONS: [&str; 14] =
    ["MI", "EQ", "CS", "VS", "LS", "LT", "LE", "PL", "NE", "CC", "VC", "HI", "GE", "GT"];

#[test]
fn a_branch_is_decided_by_its_operands_whichever_way_it_went_before() {
    let edges = [0_i64, 1, -1, 5, 0xFFFF, -0x1_0000, 0x7FFF_FFFF, -0x8000_0000];
    let operands = edges.iter().flat_map(|&edge| [edge - 1, edge, edge + 1]).map(|it| it as u32);
    let table: String = operands.map(|operand| format!(".word {operand};")).collect();
    let setters = |edge: i64| {
        let constant = edge.clamp(-0x1_0000, 0xFFFF);
        [
            format!("SUB R3, R2, {constant}"),
            format!("ADD R3, R2, {constant}"),
            format!("SUB R3, R2, {constant}; LDW R3, [R5 + table]"),
            "SUB R3, R2, R4".into(),
            "SUB R3, R2, R4; MOV R3, R2".into(),
        ]
    };
    for (condition, edge) in CONDITIONS.into_iter().flat_map(|it| edges.map(|edge| (it, edge))) {
        // Each copy of the test first meets one operand again and again, and then all of them.
        let tests = setters(edge)
            .map(|setter| [0, 4, 8, 72, 76, 84, 88].map(|first| (setter.clone(), first)));
        let loops = tests.as_flattened().iter().enumerate().map(|(n, (setter, first))| {
            format!(
                "MOV R1, -160; again{n}: ADD R5, R1, 0; BPL all{n}; MOV R5, {first}
                 all{n}: B test{n}; test{n}: LDW R2, [R5 + table]; {setter}; B{condition} taken{n}
                 ADD R0, R0, 1; taken{n}: ROR R0, R0, 31; ADD R0, R0, R3
                 ADD R1, R1, 4; SUB R5, R1, 96; BNE again{n};"
            )
        });
        let loops: String = loops.collect();
        run(&format!("LI R4, {edge}; {loops} HALT; table: {table}"));
    }
}

#[test]
fn a_procedure_returns_to_where_its_link_says() {
    check(&[(
        "MOV R1, 100; again: BL callee; ADD R0, R0, 1; SUB R1, R1, 1; BNE again; HALT
         callee: SUB R2, R1, 31; ASR R2, R2, 31; AND R2, R2, 4; ADD R15, R15, R2; B R15",
        &[70, 0],
    )]);
}

#[test]
fn every_kind_of_write_moves_the_stack() {
    let writes = ["MOV R14, R2", "IOR R14, R2, R13", "STW R2, [R13 + 4000]; LDW R14, [R13 + 4000]"];
    for write in writes {
        let source = format!(
            "MOV R2, 1024; again: {write}; STW R2, [R14]; MOV R0, 1; LDW R0, [R14]; ADD R1, R14, 0
             ADD R2, R2, 4; SUB R3, R2, 2048; BNE again"
        );
        check(&[(&source, &[2044, 2044])]);
    }
}

/// Loops that wait for the SPI master, and others that only look so.
const WAITS: [&str; 9] = [
    "wait: LDW R2, [R13 + SPI_STATUS]; BEQ wait",
    "wait: LDW R2, [R13 + SPI_STATUS]; AND R3, R2, 1; BEQ wait",
    "wait: MOV R2, SPI_STATUS; LDW R2, [R2]; ROR R2, R2, 1; BPL wait",
    "wait: MOV R3, SPI_STATUS; LDW R2, [R3]; LSL R3, R2, 31; BPL wait",
    "wait: LDW R2, [R13 + SPI_STATUS]; AND R3, R2, 0; BNE wait",
    "wait: LDW R2, [R13 + SPI_STATUS]; ROR R3, R1, 0; BEQ wait",
    "wait: ADD R0, R0, 1; LDW R2, [R13 + SPI_STATUS]; BEQ wait",
    "MOV R2, SPI_STATUS; wait: LDW R2, [R2]; BEQ wait",
    "MOV R3, SPI_STATUS; wait: LDW R2, [R3]; AND R3, R2, 3; BEQ wait",
];

fn exchanges(control: u32, wait: &str) -> String {
    format!(
        "MOV R1, {control}; STW R1, [R13 + SPI_STATUS]; MOV R1, 300
         again: STW R1, [R13 + SPI]; MOV R3, 7; {wait}
         LDW R4, [R13 + SPI]; ADD R0, R0, R4; SUB R1, R1, 1; BNE again"
    )
}

#[test]
fn a_wait_for_the_spi_master_ends_in_its_own_cycle() {
    for (wait, control) in WAITS.into_iter().flat_map(|wait| [(wait, 2), (wait, 6)]) {
        run_with(VIDEO, &exchanges(control, wait), |_| {});
    }
}

#[test]
fn spi_ports_can_be_watched_once_they_are_in_use() {
    let image = image(&exchanges(4, WAITS[2]));
    let stops = [Port::SPI_DATA, Port::SPI_STATUS].map(Stop::Load);
    for stop in stops.into_iter().chain([Stop::Store(Port::SPI_DATA, 0)]) {
        play(
            || Machine::bare(VIDEO),
            |computer| {
                computer.ram.write(0, &image);
                assert_eq!(computer.run(10_000).unwrap(), Stop::Deadline);
                match stop {
                    Stop::Load(port) => computer.watch_loads(port, true),
                    _ => computer.watch_stores(Port::SPI_DATA, true),
                }
                for _ in 0..20 {
                    assert!(matches!(
                        computer.run(99_000).unwrap(),
                        Stop::Load(_) | Stop::Store(..)
                    ));
                }
            },
        );
    }
}

#[test]
fn a_run_may_end_anywhere_in_a_wait_or_a_division() {
    let wait = format!("DIV R5, R1, 3; DIV R5, R5, 3; STW R1, [R13 + SPI]; {}", WAITS[1]);
    let image = image(&exchanges(0, &wait));
    let stops = std::cell::RefCell::new(Vec::new());
    play(
        || Machine::bare(VIDEO),
        |computer| {
            computer.ram.write(0, &image);
            let states: Vec<_> = (1..100)
                .map(|run| (computer.run(run * 1777).unwrap(), computer.cpu, computer.cycles()))
                .collect();
            stops.borrow_mut().push(states);
            finish(computer);
        },
    );
    assert!(stops.borrow().windows(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn a_wait_changes_with_a_word_that_only_its_skipped_rounds_run() {
    let wait = "MOV R2, SPI_STATUS; B load; MOV R2, SPI_STATUS; load: LDW R3, [R2]; BEQ $ - 8";
    let (before, after) =
        (exchanges(4, wait), wait.replace("d; MOV R2, SPI_STATUS", "d; ADD R5, R5, 1"));
    let (before, after) = (image(&before), image(&exchanges(4, &after)));
    let changed = before.iter().zip(&after).position(|(old, new)| old != new).unwrap() & !3;
    let computer = play(
        || Machine::bare(VIDEO),
        |computer| {
            computer.ram.write(0, &before);
            assert_eq!(computer.run(10_000).unwrap(), Stop::Deadline);
            computer.ram.write(changed as u32, &after[changed..][..4]);
            finish(computer);
        },
    );
    assert!(computer.cpu.registers[5] > 1000);
}

#[test]
fn a_copy_of_the_memory_that_is_put_back_brings_its_code_back() {
    let counting = |step: u32| image(&format!("again: ADD R0, R0, {step}; B again"));
    let run_a_while = |computer: &mut Computer| computer.run(computer.cycles() + 10_000).unwrap();
    play(
        || Machine::bare(VIDEO),
        |computer| {
            computer.ram.write(0, &counting(1));
            run_a_while(computer);
            let copy = computer.ram.clone();
            computer.ram.write(0, &counting(2));
            run_a_while(computer);
            computer.ram = copy;
            run_a_while(computer);
        },
    );
}

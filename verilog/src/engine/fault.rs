//! The ways in which changed Verilog can fail to be the machine.

use std::fmt;
use std::iter::zip;

use risc5_emulator::asm::disassemble;

use super::lockstep::Outcome;

/// Something that the Verilog did and the machine's rules do not allow.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum Fault {
    #[error("the Verilog has stopped ending instructions, before cycle {cycle}")]
    Hang { cycle: u64 },
    #[error("the Verilog ended an instruction in cycle {cycle}, which belongs to video")]
    EndInStall { cycle: u64 },
    #[error("in cycle {cycle} the Verilog's SPI {line} line is not what the program asked for")]
    SpiLine { cycle: u64, line: &'static str },
    #[error("{0}")]
    Difference(Box<Difference>),
}

/// The first instruction after which the Verilog and the interpreter disagree.
#[derive(Debug)]
pub struct Difference {
    /// Its place in the run, counted from 1.
    pub number: u64,
    /// The cycle in which it began.
    pub cycle: u64,
    /// Its address.
    pub address: u32,
    /// The instruction.
    pub word: u32,
    /// Each part of the state by name: before it, after it in the Verilog, and in the interpreter.
    pub state: Vec<(String, [String; 3])>,
}

impl Difference {
    pub(super) fn new(number: u64, word: u32, outcomes: [Outcome; 3]) -> Difference {
        let (cycle, address) = (outcomes[0].cycles, outcomes[0].cpu.address());
        let [before, verilog, interpreter] = outcomes.map(describe);
        let state = zip(before, zip(verilog, interpreter))
            .map(|((name, before), (verilog, rules))| (name, [before, verilog.1, rules.1]))
            .collect();
        Difference { number, cycle, address, word, state }
    }

    pub(super) fn add_word(&mut self, address: u32, values: [u32; 3]) {
        let row = (format!("[{address:06X}]"), values.map(hex));
        if !self.state.contains(&row) {
            self.state.push(row);
        }
    }
}

fn hex(value: u32) -> String {
    format!("{value:08X}")
}

fn describe(Outcome { cpu, cycles, leds, gpio }: Outcome) -> Vec<(String, String)> {
    let interrupts = cpu.interrupts;
    let registers = zip(0.., cpu.registers).map(|(index, value)| (format!("R{index}"), hex(value)));
    let others = [
        ("H", hex(cpu.h)),
        ("NZCV", format!("{:04b}", cpu.flags.bits())),
        ("PC", hex(cpu.address())),
        ("cycles", cycles.to_string()),
        ("enabled", interrupts.enabled.to_string()),
        ("in handler", interrupts.in_handler.to_string()),
        ("pending from", interrupts.pending_from.to_string()),
        ("saved PC", hex(interrupts.saved_pc * 4)),
        ("saved NZCV", format!("{:04b}", interrupts.saved_flags.bits())),
        ("LEDs", format!("{leds:02X}")),
        ("GPIO levels", format!("{:02X}", gpio.0)),
        ("GPIO outputs", format!("{:02X}", gpio.1)),
    ];
    registers.chain(others.map(|(name, value)| (name.to_owned(), value))).collect()
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Difference { number, cycle, address, word, state } = self;
        writeln!(
            out,
            "the Verilog and the interpreter differ after instruction {number}, begun in cycle {cycle}:"
        )?;
        writeln!(out, "  {address:06X}  {word:08X}  {}\n", disassemble(*word, *address))?;
        write!(out, "  {:12} {:>12} {:>12} {:>12}", "", "before", "Verilog", "interpreter")?;
        for (name, [before, verilog, interpreter]) in state {
            let mark = if verilog == interpreter { "" } else { "  <--" };
            write!(out, "\n  {name:12} {before:>12} {verilog:>12} {interpreter:>12}{mark}")?;
        }
        Ok(())
    }
}

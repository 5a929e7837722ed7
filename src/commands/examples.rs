//! The examples that end each help text. The tests run them all.

use clap::Command;

/// Gives meaning to the attribute `#[command(examples = [...])]`.
pub trait Examples {
    /// Adds a line for each list of arguments to `risc5`.
    fn examples<const N: usize>(self, arguments: [&str; N]) -> Self;
}

impl Examples for Command {
    fn examples<const N: usize>(self, arguments: [&str; N]) -> Command {
        let before =
            self.get_after_help().map(|text| format!("{}\n\n", text.to_string().trim_end()));
        let (before, style) = (before.unwrap_or_default(), *self.get_styles().get_header());
        let lines = arguments.join("\n  risc5 ");
        self.after_help(format!("{before}{style}Examples:{style:#}\n  risc5 {lines}"))
    }
}

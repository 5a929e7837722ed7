//! Running other programs, and installing those that are missing.
//!
//! A command line here is a list of words with single spaces between them; no shell reads it.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, ensure};

/// A program that the checks need.
pub struct Tool {
    /// A command line that succeeds when the tool is there.
    pub probe: &'static str,
    /// The command lines that install it.
    pub install: &'static [&'static str],
}

pub const RUSTFMT: Tool =
    Tool { probe: "cargo fmt --version", install: &["rustup component add rustfmt"] };
pub const CLIPPY: Tool =
    Tool { probe: "cargo clippy --version", install: &["rustup component add clippy"] };
pub const PIP: Tool = Tool {
    probe: "python3 -m pip --version",
    install: &["apt-get update", "apt-get install --yes python3-pip"],
};
const X_SERVER: Tool = Tool {
    probe: "Xvfb -help",
    install: &["apt-get update", "apt-get install --yes xvfb libxcursor1"],
};
const XDOTOOL: Tool = Tool {
    probe: "xdotool --version",
    install: &["apt-get update", "apt-get install --yes xdotool"],
};
const SETXKBMAP: Tool = Tool {
    probe: "setxkbmap -version",
    install: &["apt-get update", "apt-get install --yes x11-xkb-utils"],
};
const XCLIP: Tool =
    Tool { probe: "xclip -version", install: &["apt-get update", "apt-get install --yes xclip"] };

/// What the tests of the window need.
pub const DESKTOP: [Tool; 4] = [X_SERVER, XDOTOOL, SETXKBMAP, XCLIP];

impl Tool {
    /// Installs the tool unless it is there.
    pub fn ensure(&self) -> anyhow::Result<()> {
        if command(self.probe).output().is_ok_and(|output| output.status.success()) {
            return Ok(());
        }
        let installed = self.install.iter().chain([&self.probe]).try_for_each(|line| run(line));
        installed.with_context(|| format!("install the tool that `{}` runs", self.probe))
    }
}

/// Shows a command line and runs it in the top folder. It must succeed.
pub fn run(line: &str) -> anyhow::Result<()> {
    execute(&mut command(line))
}

/// The same for a command that has been given further arguments.
pub fn execute(command: &mut Command) -> anyhow::Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// A command line, set to run in the top folder.
pub fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().expect("a line has a first word"));
    command.args(words).current_dir(test_support::workspace());
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_is_there_is_not_installed() {
        assert!(Tool { probe: "cargo --version", install: &["cargo --fail"] }.ensure().is_ok());
    }

    #[test]
    fn a_tool_that_is_still_missing_after_its_installation_is_named() {
        let tool = Tool { probe: "risc5-no-such-tool", install: &["cargo --version"] };
        assert!(tool.ensure().unwrap_err().to_string().contains("risc5-no-such-tool"));
    }
}

//! Recording a user's keys and clicks in a real window.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::Risc5;
use crate::shell::{command, execute, read, run};

/// How often the recording is looked at, ten times a second, before the window is given up.
const PATIENCE: usize = 600;

/// A program that is asked to end when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = run(&format!("kill {}", self.0.id()));
        _ = self.0.wait();
    }
}

/// Runs `disk` in a window, types `call` into the log, clicks on it, and records that in `script`.
pub fn make(risc5: &Risc5, disk: &str, call: &str, script: &str) -> anyhow::Result<()> {
    let mut server = command("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24");
    let mut server = Running(server.stdout(Stdio::piped()).spawn()?);
    let mut lines = BufReader::new(server.0.stdout.take().expect("it is piped")).lines();
    let display = format!(":{}", lines.next().context("Xvfb has not started")??);

    let mut window = risc5.command(&format!("run {disk} --read-only --record {script}"));
    let _window = Running(window.env("DISPLAY", &display).spawn()?);
    let xdotool = |steps: &str| {
        let mut xdotool = command(&format!("timeout 60 xdotool {steps}"));
        xdotool.env("DISPLAY", &display);
        xdotool
    };
    read(&mut xdotool("search --sync --onlyvisible --name risc5"))?;
    execute(xdotool("mousemove 900 200 click 1 type").arg(format!("{call} ")))?;
    execute(&mut xdotool("mousemove 670 37 click 2"))?;

    let has_clicked = || {
        thread::sleep(Duration::from_millis(100));
        fs::read_to_string(risc5.folder.join(script)).is_ok_and(|it| it.contains("release middle"))
    };
    ensure!((0..PATIENCE).any(|_| has_clicked()), "the click has not been recorded");
    // The command takes a hundredth of this.
    thread::sleep(Duration::from_secs(2));
    Ok(())
}

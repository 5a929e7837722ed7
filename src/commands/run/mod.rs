//! `risc5 run`: the machine in a window. This file sets a run up, and `sitting` carries it out.

mod disk;
mod sitting;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use risc5_disk_image::{Image, Kind};
use risc5_emulator::devices::Port;
use risc5_emulator::{Computer, Config, Machine};
use risc5_harness::Setup;
use risc5_harness::host::Folder;
use risc5_harness::live::{Console, Pace, Trial};

use crate::files;
use crate::machine_options::MachineOptions;
use crate::serial::SerialOptions;
use crate::status::Status;
use crate::system::own_copy;
use crate::window::{self, Appearance, DesktopClipboard, Window};
use disk::Disk;
use sitting::Sitting;

/// The switch that makes the ROM load from the serial line.
const SERIAL_BOOT: u8 = 1;

/// The arguments of `risc5 run`.
#[derive(clap::Args)]
#[command(after_help = window::HELP)]
pub struct Args {
    /// The disk image to boot; the guest's changes are saved to it as they are made [default: your
    /// own copy of the bundled system]
    image: Option<PathBuf>,
    /// Leave the image as it is: the guest's changes end with the run
    #[arg(long)]
    read_only: bool,
    /// Let the bundled system read and write the files of this folder; new files go there
    #[arg(long, value_name = "DIR", conflicts_with = "record")]
    share: Option<PathBuf>,
    /// Hold the machine at 25 MHz, also while it computes
    #[arg(long)]
    real_time: bool,
    /// Write a script that `batch` replays, on the image as it was, to the same screen and cycle
    #[arg(long, value_name = "FILE", conflicts_with = "boot_from_serial")]
    record: Option<PathBuf>,
    /// Print each value that the guest shows on the LEDs
    #[arg(long)]
    leds: bool,
    /// Load the boot file from the serial line; the image may then be left out
    #[arg(long)]
    boot_from_serial: bool,
    #[command(flatten)]
    serial: SerialOptions,
    #[command(flatten)]
    appearance: Appearance,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Args {
    /// Does the job.
    pub fn run(mut self) -> anyhow::Result<Status> {
        let setup = self.machine.setup()?;
        let folder = self.share.as_deref().map(Folder::open).transpose()?;
        if self.image.is_none() && !self.boot_from_serial {
            self.image = Some(own_copy::provide()?);
        }
        let mut machine = Machine::new(setup.config);
        machine.devices.switches = if self.boot_from_serial { SERIAL_BOOT } else { 0 };
        machine.watch_stores(Port::LEDS, self.leds);
        let image = self.image.as_ref().map_or(Ok(Image::new(Kind::FileSystem)), Image::open)?;
        ensure!(
            folder.is_none() || image.find("Host.rsc")?.is_some(),
            "cannot share a folder with {}: that takes the bundled system",
            self.image_name()
        );
        let disk = match &self.image {
            Some(path) if !self.read_only => Disk::insert_saved(&mut machine, path)?,
            _ => Disk::insert_scratch(&mut machine, image.clone()),
        };
        let system_up = self
            .try_boot(image, &setup)
            .with_context(|| format!("cannot run {}", self.image_name()))?;

        let title = format!("{} - risc5 (F1: keys)", self.image_name());
        let window = Window::open(&title, setup.config.layout.screen(), self.appearance)?;
        let pace = if self.real_time { Pace::RealTime } else { Pace::Adaptive };
        let mut console = Console::new(Computer::new(machine, (setup.engine)()), pace);
        console.connect_clipboard(DesktopClipboard::open().context("cannot use the clipboard")?);
        let spared = Vec::from_iter(self.image.iter().chain(&self.record).map(PathBuf::as_path));
        if let Some(mut folder) = folder {
            spared.iter().for_each(|file| folder.spare(file));
            console.share(folder);
        }
        let mut sitting = Sitting::new(console, window, disk, self.serial.connect(&spared)?);
        if let Some((path, system_up)) = self.record.as_ref().zip(system_up) {
            // Only now does the serial line's output exist, so that it can be recognized.
            let taken = Vec::from_iter(self.image.iter().chain(self.serial.files()));
            files::check_destination(path, &taken)?;
            sitting.record(begin_script(path, setup.config)?, system_up);
        }
        sitting.run(self.machine.stated_limit().unwrap_or(u64::MAX))
    }

    fn image_name(&self) -> String {
        self.image.as_ref().map_or("an empty disk".into(), |path| path.display().to_string())
    }

    /// Refuses an image that cannot serve. For a recording, tells the cycle at which it begins.
    fn try_boot(&self, image: Image, setup: &Setup) -> anyhow::Result<Option<u64>> {
        if self.boot_from_serial {
            return Ok(None);
        }
        image.boot_area()?;
        if setup.config.layout.is_standard() && self.record.is_none() {
            return Ok(None);
        }
        match Trial::boot(image, &Setup { max_cycles: u64::MAX, ..setup.clone() })? {
            Trial::Up(cycle) => Ok(Some(cycle)),
            Trial::Foreign(error) if self.record.is_some() => {
                Err(error).context("`batch` could not replay a recording")
            }
            Trial::Foreign(_) => Ok(None),
        }
    }
}

/// Creates a script, whose first line names the options that its replay needs.
fn begin_script(path: &Path, config: Config) -> anyhow::Result<File> {
    let mut options = String::new();
    if !config.layout.is_standard() {
        let screen = config.layout.screen();
        options = format!(" --mem {} --size {}x{}", screen.base >> 20, screen.width, screen.height);
    }
    options += if config.video { "" } else { " --no-video" };
    let header = format!("# On the image as it was: risc5 batch IMAGE --script FILE{options}\n");
    File::create(path)
        .and_then(|mut file| file.write_all(header.as_bytes()).map(|()| file))
        .with_context(|| format!("cannot write {}", path.display()))
}

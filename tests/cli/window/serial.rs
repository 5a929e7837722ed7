//! PCLink's job files, and host files on the serial line.

use std::fs;
use std::os::unix::fs::symlink;

use risc5_disk_image::Image;
use risc5_emulator::asm;

use super::{Bench, Run, echo_image, eventually, refusal, system_image};

/// Sends back each byte plus one.
const SUCCESSOR: &str = "
        MOV R11, -64
read:   LDW R1, [R11 + 12]; AND R1, R1, 1; BEQ read
        LDW R0, [R11 + 8]; ADD R0, R0, 1
write:  LDW R1, [R11 + 12]; AND R1, R1, 2; BEQ write
        STW R0, [R11 + 8]
        B read
";

/// Writes a job file, waits until it has gone, and gives the last report.
fn job(bench: &Bench, run: &Run, job_file: &str, name: &str) -> String {
    fs::write(bench.path(job_file), name).unwrap();
    eventually("the job is over", || !bench.path(job_file).exists());
    run.errors().lines().last().unwrap().to_owned()
}

#[test]
fn a_file_goes_to_the_guest_and_back_and_the_recording_replays() {
    let bench = Bench::new(&system_image());
    fs::copy(bench.path("a.dsk"), bench.path("before.dsk")).unwrap();
    let contents = Vec::from_iter((0..20_000u32).map(|index| (index % 251) as u8));
    fs::write(bench.path("Data.Mod"), &contents).unwrap();
    let mut run = bench.start("--record script");
    bench.click_command("PCLink1.Run");
    let report = job(&bench, &run, "PCLink.REC", "\u{FEFF}Data.Mod \r\n");
    assert_eq!(report, "PCLink: copied Data.Mod to the guest, 20000 bytes");

    fs::remove_file(bench.path("Data.Mod")).unwrap();
    fs::write(bench.path("target"), "untouched").unwrap();
    symlink("target", bench.path("Data.Mod")).unwrap();
    job(&bench, &run, "PCLink.SND", "Data.Mod\n");
    assert!(fs::read(bench.path("Data.Mod")).unwrap() == contents);
    assert_eq!(fs::read(bench.path("target")).unwrap(), b"untouched");
    fs::write(bench.path("Data.Mod"), "edited").unwrap();
    assert!(job(&bench, &run, "PCLink.SND", "Data.Mod").ends_with("kept as Data.Mod.1.bak"));
    assert_eq!(fs::read(bench.path("Data.Mod.1.bak")).unwrap(), b"edited");
    assert_eq!(run.quit(), Some(0));

    let replay = bench.risc5("batch before.dsk --script script --save after.dsk").output().unwrap();
    assert!(replay.status.success(), "{replay:?}");
    for image in ["a.dsk", "after.dsk"] {
        assert!(Image::open(bench.path(image)).unwrap().read("Data.Mod").unwrap() == contents);
    }
}

#[test]
fn a_job_that_fails_names_the_cause_and_leaves_the_host_alone() {
    let bench = Bench::new(&system_image());
    fs::write(bench.path("Mine"), "mine").unwrap();
    let run = bench.start("");
    fs::write(bench.path("PCLink.REC"), "Mine").unwrap();
    eventually("there is a hint", || run.errors().contains("Mine waits until the guest runs"));
    // This cancels the job above, whose request would else make the guest create the file.
    assert!(job(&bench, &run, "PCLink.REC", "Absent").contains("no such file in the current"));
    bench.click_command("PCLink1.Run");
    for (job_file, name, cause) in [
        ("PCLink.SND", "Mine", "the guest has no such file"),
        ("PCLink.SND", "../Mine", "must start with a letter"),
        ("PCLink.REC", "sub/Mine", "only letters"),
        ("PCLink.SND", "a.dsk", "it is an input"),
    ] {
        let report = job(&bench, &run, job_file, name);
        assert!(report.contains(cause), "{report}");
    }
    assert_eq!(fs::read(bench.path("Mine")).unwrap(), b"mine");
}

/// `SUCCESSOR`, as the ROM loads it from the line.
fn boot_stream() -> Vec<u8> {
    // The ROM stores to addresses 12 and 24.
    let source = format!("B start\n.org 32\nstart: {SUCCESSOR}");
    let program = asm::assemble(&source).unwrap();
    let length = program.bytes().len() as u32;
    [&length.to_le_bytes()[..], &[0; 4], program.bytes(), &[0; 4]].concat()
}

#[test]
fn a_guest_boots_from_a_file_and_gets_what_is_added_to_it() {
    let bench = Bench::new(&echo_image());
    fs::write(bench.path("in"), boot_stream()).unwrap();
    let options = "run --leds --boot-from-serial --serial-in in --serial-out out";
    let _run = bench.launch(bench.risc5(options));
    fs::write(bench.path("in"), [boot_stream(), vec![7; 10_000]].concat()).unwrap();
    eventually("all is answered", || fs::read(bench.path("out")).unwrap() == [8; 10_000]);
}

#[test]
fn named_pipes_need_nobody_at_their_other_ends_and_take_several_writers() {
    let bench = Bench::new(&echo_image());
    let pipes = ["in", "out"].map(|name| bench.path(name).display().to_string());
    bench.desktop.run("mkfifo", pipes.iter().map(String::as_str));
    let options = "--serial-in in --serial-out out";
    assert_eq!(bench.start(options).quit(), Some(0));

    let command = bench.risc5(&format!("run --leds --boot-from-serial {options}"));
    let pipe = bench.path("in");
    let writer = std::thread::spawn(|| fs::write(pipe, boot_stream()).unwrap());
    let _run = bench.launch(command);
    writer.join().unwrap();
    fs::write(bench.path("in"), "HAL").unwrap();
    assert_eq!(bench.desktop.run("timeout", ["60", "head", "-c", "3", &pipes[1]]), "IBM");
}

#[test]
fn a_line_that_cannot_be_opened_or_would_overwrite_the_image_is_refused() {
    let bench = Bench::new(&echo_image());
    for (options, cause) in [
        ("--serial-in absent", "cannot read absent"),
        ("--serial-in .", "it is a folder"),
        ("--serial-out a.dsk", "it is an input"),
    ] {
        let reason = refusal(&mut bench.risc5(&format!("run a.dsk --max-cycles 1 {options}")));
        assert!(reason.contains(cause), "{reason}");
    }
}

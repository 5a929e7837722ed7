//! `risc5 disk`.

use std::fs;
use std::ops::Deref;
use std::process::Command;
use std::time::Instant;

use risc5_disk_image::{MAX_FILE_BYTES, WriteThrough};
use serde_json::{Value, json};

use crate::folder::Folder;

/// A folder to work in, with an image `a.dsk` that holds the text `One.Mod` and the binary `Two.bin`.
struct Desk(Folder);

impl Deref for Desk {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Desk {
    fn new() -> Desk {
        let text = "\u{FEFF}first\r\nsecond\r\n";
        let folder = Desk(Folder::with(&[("One.Mod", text), ("Two.bin", "123456789")]));
        folder.run("new a.dsk", 0);
        folder.run("put a.dsk One.Mod Two.bin", 0);
        folder
    }

    fn patch_image(&self, offset: usize, patch: &[u8]) {
        let mut bytes = self.read("a.dsk");
        bytes[offset..][..patch.len()].copy_from_slice(patch);
        self.write("a.dsk", &bytes);
    }

    fn command(&self, arguments: &str) -> Command {
        self.0.command(&format!("disk {arguments}"))
    }

    /// Checks the exit status, and gives standard output followed by standard error.
    fn run(&self, arguments: &str, status: i32) -> String {
        Folder::finish(&mut self.command(arguments), status).concat()
    }

    fn says(&self, arguments: &str, status: i32, expected: &str) {
        let text = self.run(arguments, status);
        assert!(text.contains(expected), "{arguments}: {text}");
    }

    fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(arguments, status)).unwrap()
    }
}

#[test]
fn texts_are_converted_both_ways_unless_raw() {
    let folder = Desk::new();
    assert_eq!(folder.run("cat a.dsk One.Mod Two.bin", 0), "first\nsecond\n123456789");
    assert_eq!(folder.run("cat a.dsk One.Mod --raw", 0), "first\rsecond\r");
    folder.run("put a.dsk One.Mod --raw --as Raw.Mod", 0);
    folder.run("get a.dsk -o all/files", 0);
    folder.run("get a.dsk Raw.Mod --raw", 0);
    assert_eq!(folder.read("all/files/One.Mod"), b"first\nsecond\n");
    assert_eq!(folder.read("Raw.Mod"), folder.read("One.Mod"));
}

#[test]
fn the_listing_follows_removing_and_renaming() {
    let folder = Desk::new();
    folder.run("mv a.dsk Two.bin One.Mod --force", 0);
    let listing = json!({ "files": [{ "name": "One.Mod", "length": 9, "crc32": "CBF43926" }] });
    assert_eq!(folder.json("ls a.dsk --json", 0), listing);
    assert_eq!(Vec::from_iter(folder.run("ls a.dsk", 0).split_whitespace()), ["One.Mod", "9"]);
    folder.run("rm a.dsk One.Mod", 0);
    assert_eq!(folder.run("ls a.dsk", 0), "");
}

#[test]
fn a_refused_request_names_its_cause_and_changes_nothing() {
    let folder = Desk::new();
    folder.write("Good", b"");
    folder.write("my_file", b"");
    folder.write("Huge", vec![0; MAX_FILE_BYTES + 1]);
    folder.run("get a.dsk -o sub", 0);
    folder.run("put a.dsk Good --as a.dsk", 0);
    let before = folder.read("a.dsk");
    for (arguments, cause) in [
        ("put a.dsk Good my_file", "\"my_file\" cannot be the name"),
        ("put a.dsk Good Huge", "Huge is too large"),
        ("put a.dsk Good Absent", "cannot read Absent"),
        ("put a.dsk sub", "cannot read sub"),
        ("put a.dsk One.Mod sub/One.Mod", "the same name"),
        ("put a.dsk Good One.Mod --as X", "--as names one file"),
        ("rm a.dsk One.Mod Three", "no file \"Three\""),
        ("mv a.dsk One.Mod Two.bin", "already a file \"Two.bin\""),
        ("mv a.dsk One.Mod One.Mod --force", "are both \"One.Mod\""),
        ("mv a.dsk Absent Two.bin --force", "no file \"Absent\""),
        ("cat a.dsk Absent", "no file \"Absent\""),
        ("get a.dsk", "would replace the image"),
        ("new a.dsk", "exists already"),
        ("new sub --force", "not a regular file"),
    ] {
        folder.says(arguments, 2, cause);
        assert!(folder.read("a.dsk") == before, "{arguments}");
    }
    let _writer = WriteThrough::open(folder.path("a.dsk")).unwrap();
    folder.says("rm a.dsk One.Mod", 2, "another program has it open for writing");
}

#[test]
fn an_unusable_image_is_named_with_the_cause() {
    let folder = Desk::new();
    folder.write("empty", b"");
    for (image, cause) in [
        ("absent", "open absent"),
        ("empty", "empty: the image is empty"),
        ("One.Mod", "not an Oberon"),
    ] {
        for job in [
            "ls @",
            "check @",
            "get @",
            "cat @ X",
            "rm @ X",
            "put @ Two.bin",
            "diff a.dsk @",
            "new b --from @",
        ] {
            folder.says(&job.replace('@', image), 2, cause);
        }
    }
}

#[test]
fn damage_is_named_and_the_rest_is_rescued() {
    let folder = Desk::new();
    assert_eq!(folder.json("check a.dsk --json", 0)["files"], 2);
    let image = folder.read("a.dsk");
    folder.write("a.dsk", &image[..image.len() - 1024 + 352 + 8]);
    for job in [
        "check a.dsk",
        "ls a.dsk",
        "cat a.dsk Two.bin",
        "get a.dsk -o out",
        "new b.dsk --from a.dsk",
    ] {
        folder.says(
            job,
            1,
            "file Two.bin: sector 65 lies past the end of the image, which is truncated",
        );
    }
    folder.says("rm a.dsk One.Mod", 2, "--from");
    assert_eq!(folder.read("out/One.Mod"), b"first\nsecond\n");
    folder.says("check b.dsk", 0, "files: 1");
}

#[test]
fn a_file_in_a_damaged_page_can_still_be_had_by_name() {
    let folder = Desk::new();
    folder.patch_image(8, &[1]);
    folder.says("cat a.dsk Two.bin", 1, "123456789");
}

#[test]
fn a_stored_name_never_leads_out_of_the_folder() {
    let folder = Desk::new();
    folder.patch_image(64, b"../Out\0");
    folder.says("get a.dsk -o inside", 1, "../Out");
    folder.says("get a.dsk ../Out -o inside", 2, "../Out");
    assert!(!folder.path("Out").exists() && folder.path("inside/Two.bin").exists());
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_followed() {
    let folder = Desk::new();
    fs::create_dir(folder.path("inside")).unwrap();
    std::os::unix::fs::symlink("../Two.bin", folder.path("inside/One.Mod")).unwrap();
    folder.run("get a.dsk One.Mod -o inside --force", 0);
    assert_eq!(folder.read("Two.bin"), b"123456789");
}

#[cfg(unix)]
#[test]
fn a_pipe_in_the_folder_is_replaced_without_waiting_for_it() {
    let folder = Desk::new();
    fs::remove_file(folder.path("Two.bin")).unwrap();
    assert!(Command::new("mkfifo").arg(folder.path("Two.bin")).status().unwrap().success());
    folder.run("get a.dsk Two.bin", 2);
    folder.run("get a.dsk Two.bin --force", 0);
    assert_eq!(folder.read("Two.bin"), b"123456789");
}

#[test]
fn images_are_compared_by_file() {
    let folder = Desk::new();
    folder.run("new b.img --from a.dsk --card", 0);
    assert_eq!(folder.run("diff a.dsk b.img", 0), "");
    folder.write("One.Mod", b"first\n2nd\n");
    folder.run("put b.img One.Mod", 0);
    folder.run("mv b.img Two.bin Three.bin", 0);
    let expected = "--- a.dsk/One.Mod\n+++ b.img/One.Mod\n@@ -1,2 +1,2 @@\n first\n-second\n+2nd\n\
                    Only in b.img: Three.bin\nOnly in a.dsk: Two.bin\n";
    assert_eq!(folder.run("diff a.dsk b.img", 1), expected);
    let expected = json!({
        "equal": false, "added": ["Three.bin"], "removed": ["Two.bin"], "changed": ["One.Mod"], "boot_area_changed": false
    });
    assert_eq!(folder.json("diff a.dsk b.img --json", 1), expected);
}

#[test]
fn a_put_that_is_killed_leaves_all_of_its_files_or_none() {
    const ROUNDS: u8 = 20;
    let folder = Desk::new();
    let start_put = |round: u8| {
        ["A.bin", "B.bin"]
            .into_iter()
            .for_each(|name| folder.write(name, vec![b'a' + round; 500_000]));
        folder.command("put a.dsk A.bin B.bin").spawn().unwrap()
    };
    let start = Instant::now();
    assert!(start_put(0).wait().unwrap().success());
    let duration = start.elapsed();
    for round in 1..=ROUNDS {
        let mut put = start_put(round);
        std::thread::sleep(duration * round.into() / ROUNDS.into());
        put.kill().unwrap();
        put.wait().unwrap();
        folder.run("check a.dsk", 0);
        let both = folder.run("cat a.dsk A.bin B.bin", 0);
        assert!(both == both[..1].repeat(1_000_000));
    }
}

#[cfg(unix)]
#[test]
fn get_without_room_keeps_the_host_file_and_names_no_other() {
    let folder = Desk::new();
    folder.write("Two.bin", b"older");
    let script = r#"trap "" XFSZ; ulimit -f 0; exec "$0" disk get a.dsk Two.bin"#;
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_risc5")]).current_dir(folder.path(""));
    let output = limited.output().unwrap();
    let reason = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(reason.contains("Two.bin") && !reason.contains(".risc5-"), "{reason}");
    assert_eq!(folder.read("Two.bin"), b"older");
}

#[test_support::test_needing(RISC5_OTHER_IMAGES)]
fn published_systems_boot_and_read_what_we_have_written() {
    for (name, options) in [
        ("ExtendedOberonDiskImage.dsk", ""),
        ("FullWithRescueDiskImage.dsk", ""),
        ("io.img", "--mem 8"),
    ] {
        let folder = Desk::new();
        folder.write("b.dsk", fs::read(test_support::other_image(name)).unwrap());
        for job in [
            "check b.dsk",
            "put b.dsk Two.bin",
            "mv b.dsk Two.bin Three.bin",
            "rm b.dsk Blink.Mod",
            "new c.dsk --from b.dsk",
        ] {
            folder.run(job, 0);
        }
        let mut batch = folder.0.command(&format!("batch c.dsk {options} --save d.dsk -c"));
        Folder::finish(batch.arg("System.CopyFiles Three.bin => Four.bin ~"), 0);
        folder.says("cat d.dsk Four.bin", 0, "123456789");
    }
}

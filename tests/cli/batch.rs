//! `risc5 batch`.

use std::fs;
use std::process::{Command, Stdio};

use risc5_disk_image::Image;
use serde_json::{Value, json};

use crate::folder::Folder;

const HELLO: &str = "\u{FEFF}MODULE Hello; IMPORT Texts, Oberon;\r
  VAR w: Texts.Writer;\r
  PROCEDURE Run*; BEGIN\r
    Texts.OpenWriter(w); Texts.WriteString(w, \"hello\"); Texts.WriteLn(w);\r
    Texts.Append(Oberon.Log, w.buf)\r
  END Run;\r
  PROCEDURE Fail*; BEGIN ASSERT(Oberon.Log = NIL) END Fail;\r
  PROCEDURE Hang*; BEGIN Run; REPEAT UNTIL FALSE END Hang;\r
END Hello.";
const COMPILE: [&str; 4] = ["--put", "Hello.Mod", "-c", "ORP.Compile Hello.Mod/s"];

/// A folder with the wheel's image as `a.dsk`, and `Hello.Mod` as Windows would save it.
fn furnished() -> Folder {
    let folder = Folder::with(&[("Hello.Mod", HELLO)]);
    folder.write("a.dsk", fs::read(test_support::wheel()).unwrap());
    folder
}

/// Ways to run `risc5 batch a.dsk`, with arguments that may hold spaces.
impl Folder {
    fn batch_command(&self, arguments: &[&[&str]]) -> Command {
        let mut command = self.command("batch a.dsk");
        command.args(arguments.concat());
        command
    }

    #[track_caller]
    fn batch(&self, arguments: &[&[&str]], status: i32) -> [String; 2] {
        Folder::finish(&mut self.batch_command(arguments), status)
    }

    fn batch_json(&self, arguments: &[&[&str]], status: i32) -> Value {
        serde_json::from_str(&self.batch(&[&arguments.concat(), &["--json"]], status)[0]).unwrap()
    }

    fn batch_refuses(&self, arguments: &[&str], reason: &str) {
        let [log, errors] = self.batch(&[arguments], 2);
        assert!(log.is_empty() && errors.contains(reason), "{arguments:?}: {log}{errors}");
    }
}

#[test]
fn a_program_is_put_compiled_run_and_saved_to_another_image() {
    let folder = furnished();
    let [log, errors] = folder.batch(&[&COMPILE, &["-c", "Hello.Run", "--save", "b.dsk"]], 0);
    assert!(log.starts_with("Oberon V5  NW 14.4.2013\nOR Compiler") && log.ends_with("\nhello\n"));
    assert_eq!(errors, "");
    assert!(Image::from_bytes(folder.read("b.dsk")).unwrap().find("Hello.rsc").unwrap().is_some());
    assert!(folder.read("a.dsk") == fs::read(test_support::wheel()).unwrap());
}

#[test]
fn the_first_failure_ends_the_run_unless_it_is_to_keep_going() {
    let folder = furnished();
    let commands = ["-c", "Hello.Fail", "-c", "Hello.Run"];
    let stopped = folder.batch_json(&[&COMPILE, &commands], 1);
    assert_eq!(stopped["commands"].as_array().unwrap().len(), 2);
    let trap = &stopped["commands"][1]["trap"];
    assert_eq!((&trap["number"], &trap["module"]), (&json!(7), &json!("Hello")));

    let continued = folder.batch_json(&[&COMPILE, &commands, &["--keep-going"]], 1);
    let last = &continued["commands"][2];
    assert_eq!(
        [&last["log"], &last["ok"], &last["trap"]],
        [&json!("hello\n"), &json!(true), &json!(null)]
    );
}

#[test]
fn errors_of_the_stock_compiler_get_their_file_line_and_column() {
    let folder = furnished();
    folder.write("Draft.Text", "MODULE B;\r\n  VAR i: INTEGER;\r\nBEGIN\r\n  i := j + 1\r\nEND B.");
    let puts = ["--put", "./Draft.Text", "--put", "Hello.Mod"];
    let compile = ["-c", "ORP.Compile Hello.Mod/s Draft.Text/s~"];
    let [log, errors] = folder.batch(&[&puts, &compile], 1);
    assert!(log.contains("  pos 44 undef\n") && !log.contains("Draft"), "{log}");
    assert!(errors.ends_with("reports errors\n./Draft.Text:4:10: undef\n"), "{errors}");
    assert_eq!(
        folder.batch_json(&[&puts, &compile], 1)["commands"][0]["compile_errors"],
        json!([{ "file": "./Draft.Text", "line": 4, "column": 10, "message": "undef" }])
    );
}

#[test]
fn the_report_of_a_boot_has_its_log_counts_and_screen() {
    let folder = furnished();
    let report = folder.batch_json(&[&["--engine", "interp"]], 0);
    assert_eq!(
        (&report["engine"], &report["screen_crc32"]),
        (&json!("interp"), &json!("C1118BF8"))
    );
    assert_eq!(report["boot"]["log"], "Oberon V5  NW 14.4.2013\n");
    assert_eq!(report["boot"]["cycles"], report["cycles"]);
    assert!(
        folder.batch_json(&[&["--no-video"]], 0)["cycles"].as_u64() < report["cycles"].as_u64()
    );
}

#[test]
fn the_limit_says_where_the_guest_was() {
    let folder = furnished();
    let [log, errors] = folder.batch(&[&COMPILE, &["-c", "Hello.Hang"]], 3);
    assert!(log.ends_with("hello\n") && errors.contains("in module Hello"), "{log}{errors}");
    assert_eq!(
        folder.batch_json(&[&COMPILE, &["-c", "Hello.Hang"]], 3)["commands"][1]["ok"],
        false
    );
    let early = folder.batch_json(&[&["--max-cycles", "1000"]], 3);
    assert!(early["errors"][0]["message"].as_str().unwrap().contains("in the boot ROM"));
}

#[test]
fn a_screenshot_has_the_pointer_where_the_script_put_it() {
    let folder = furnished();
    folder.write("script", "move 200 100\nscreenshot moved.png\n\nexpect log absent\n");
    let [_, errors] = folder.batch(&[&["--script", "script", "--screenshot", "end.png"]], 1);
    assert_eq!(errors, "error: script:4: the log does not contain \"absent\"\n");
    assert!(folder.read("moved.png") == folder.read("end.png"));

    let file = std::io::Cursor::new(folder.read("moved.png"));
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    let mut rows = [[0_u8; 128]; 768];
    picture.next_frame(rows.as_flattened_mut()).unwrap();
    let white = |x: usize, y: usize| rows[y][x / 8] & 0x80 >> (x % 8) != 0;
    // The arrow has its tip at the mouse and its tail to the lower right; the left track is black.
    let mut lit =
        (0..600).flat_map(|x| (0..768).map(move |y| (x, y))).filter(|&(x, y)| white(x, y));
    assert!(lit.clone().count() > 20);
    assert!(lit.all(|(x, y)| (200..216).contains(&x) && (100..116).contains(&y)));
}

#[test]
fn no_output_may_take_the_place_of_an_input() {
    let folder = furnished();
    fs::hard_link(folder.path("a.dsk"), folder.path("link.dsk")).unwrap();
    folder.write("script", "screenshot link.dsk");
    folder.batch_refuses(&["--save", "./a.dsk"], "is never changed");
    folder.batch_refuses(&["--screenshot", "link.dsk"], "is never changed");
    folder.batch_refuses(&["--script", "script"], "is never changed");
    folder.batch_refuses(&["--put", "Hello.Mod", "--save", "Hello.Mod"], "is never changed");
    assert!(folder.read("a.dsk") == fs::read(test_support::wheel()).unwrap());
}

#[test]
fn bad_input_is_refused_before_anything_runs() {
    let folder = furnished();
    folder.write("script", "System.Date\nclick");
    folder.batch_refuses(&["--script", "script"], "line 2");
    folder.batch_refuses(&["--script", "absent"], "cannot read absent");
    folder.batch_refuses(&["--put", "Absent.Mod"], "cannot read Absent.Mod");
    folder.batch_refuses(&["--save", "absent/b.dsk"], "no such folder");
    folder.batch_refuses(&["--mem", "33"], "1 to 32");
    folder.batch_refuses(&["--mem", "2"], "ignores the mark");

    let whole = folder.read("a.dsk");
    let mut cyclic = whole.clone();
    cyclic[8..12].copy_from_slice(&29_u32.to_le_bytes());
    for (bytes, reason) in [
        (&whole[..0], "the image is empty"),
        (&whole[..300_000], "truncated"),
        (&whole[4..], "not an Oberon disk image"),
        (&cyclic, "damaged: directory page"),
    ] {
        folder.write("a.dsk", bytes);
        folder.batch_refuses(&[], reason);
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = furnished();
    let output = folder.batch_command(&[]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn closed_pipes_lose_neither_the_files_nor_the_status() {
    let folder = furnished();
    let status = |mut command: Command| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
    };
    let failing = ["-c", "Hello.Fail", "--save", "b.dsk"];
    assert_eq!(status(folder.batch_command(&[&COMPILE, &failing])), Some(1));
    let saved = Image::open(folder.path("b.dsk")).unwrap();
    assert!(saved.find("Hello.rsc").unwrap().is_some());
    assert_eq!(status(folder.batch_command(&[&["-c", "Absent.Run", "--json"]])), Some(1));
    assert_eq!(status(folder.batch_command(&[&["--put", "Absent.Mod"]])), Some(2));

    folder.write("loop.s", "again: ADD R0, R0, 1; B again");
    for (job, file) in [("rebuild", "a.dsk"), ("bare", "loop.s")] {
        let command = folder.command(&format!("{job} {file} --max-cycles 1000"));
        assert_eq!(status(command), Some(3), "{job}");
    }
}

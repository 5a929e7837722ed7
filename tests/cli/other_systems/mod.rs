//! `risc5 batch` on systems other than the stock and the bundled one.

mod programs;
mod published;
mod variants;

use risc5_disk_image::Image;
use serde_json::Value;

use crate::folder::Folder;

/// Its trap stands on line 9, two lines above the symbol that follows it.
const HELLO: &str = "MODULE Hello; IMPORT Texts, Oberon;
  VAR w: Texts.Writer;
  PROCEDURE Run*;
    VAR s: Texts.Scanner;
  BEGIN Texts.OpenScanner(s, Oberon.Par.text, Oberon.Par.pos); Texts.Scan(s);
    Texts.WriteString(w, \"hello \"); Texts.WriteString(w, s.s); Texts.WriteLn(w); Texts.Append(Oberon.Log, w.buf)
  END Run;
  PROCEDURE Fail*; BEGIN
    ASSERT(Oberon.Log = NIL)
    (* a (* nested *) comment *)
  END Fail;
BEGIN Texts.OpenWriter(w)
END Hello.
";

/// A folder with `image` as `a.dsk`, a sound source and a faulty one.
fn furnished(image: &Image) -> Folder {
    let folder = Folder::with(&[("Hello.Mod", HELLO), ("Bad.Mod", "MODULE Bad; BEGIN x END Bad.")]);
    image.save_new(folder.path("a.dsk")).unwrap();
    folder
}

impl Folder {
    /// Plays `script` on `a.dsk`, and gives the JSON report.
    #[track_caller]
    fn play(&self, script: &str, options: &str, status: i32) -> Value {
        self.write("steps", script);
        self.json(format!("batch a.dsk --keep-going --script steps {options}").trim(), status)
    }
}

fn messages(report: &Value) -> Vec<&str> {
    let errors = report["errors"].as_array().unwrap();
    errors.iter().map(|error| error["message"].as_str().unwrap()).collect()
}

/// Compiles, calls, traps, frees and fails to load on the system in `folder`. Gives the trap.
#[track_caller]
fn check_commands(folder: &Folder, compile: &str, options: &str) -> Value {
    let script = format!(
        "{compile} Hello.Mod/s ~\nHello.Run first\nHello.Fail\nSystem.Free Hello ~\nHello.Run second\n\
         Hello.Walk\nNo.Such\n{compile} Bad.Mod ~\n"
    );
    let options = format!("--put Hello.Mod --put Bad.Mod --profile cycles {options}");
    let report = folder.play(&script, &options, 1);
    let (commands, messages) = (&report["commands"], messages(&report));
    assert_eq!(commands[1]["log"], "hello first\n");
    assert!(commands[4]["log"].as_str().unwrap().ends_with("hello second\n"));
    let causes =
        ["trap 7 (assertion failed)", "no such command", "no file No.rsc", "reports errors"];
    assert_eq!(messages.len(), causes.len(), "{messages:?}");
    assert!(messages.iter().zip(causes).all(|(it, cause)| it.contains(cause)), "{messages:?}");
    assert!(String::from_utf8(folder.read("cycles")).unwrap().contains("Hello.Run"));
    assert_eq!(commands[2]["trap"]["module"], "Hello");
    commands[2]["trap"].clone()
}

/// Checks that input reaches a system whose exports are hidden for this `reason`, and that steps
/// which need them say so.
#[track_caller]
fn check_opaque(folder: &Folder, input: &str, reason: &str) {
    let at_rest = folder.play("", "", 0)["screen_crc32"].clone();
    let report = folder.play(&format!("{input}\nscreenshot a.png"), "--profile cycles", 0);
    let checksum = report["screen_crc32"].as_str().unwrap();
    assert_ne!(checksum, at_rest);
    assert!(folder.read("a.png").starts_with(b"\x89PNG") && !folder.read("cycles").is_empty());
    // The guest was idle, so more time changes nothing.
    folder.play(&format!("{input}\nwait 3 s\nexpect screen {checksum}"), "", 0);

    let report = folder.play("System.Date\nexpect no log x", "", 1);
    assert_eq!(messages(&report).iter().filter(|it| it.contains(reason)).count(), 2, "{report}");
    assert!(folder.risc5("batch a.dsk -c System.Date", 2)[1].contains(reason));
}

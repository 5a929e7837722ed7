//! Random work at the desktop. A scenario is five minutes of guest time, so 288 make a day.

use fastrand::Rng;
use risc5_disk_image::Image;
use risc5_driver::input::{Button, Event, Stroke};
use risc5_driver::{Session, Setup};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

use super::user::User;
use super::{SystemCode, assert_healthy};
use crate::{heap_in_use, run, scenarios, setup, system_with};

const MINUTE: u64 = 60_000 * CYCLES_PER_MILLISECOND;
const MILLISECONDS_PER_EVENT: u64 = 200;
const HEAP_EXHAUSTED: u32 = 10;
const BREAK: u32 = 12;
/// For the caches of the file system, the fonts, the clipboard, and what can be undone in the log.
const HEAP_OF_CLEAR_DESK: u32 = 256 * 1024;

/// `$` stands for one of [`FILES`], `#` for a number. `Mandelbrot.Open` and `Rebuild.All` keep
/// the machine busy for minutes, so they are left to clicks into the texts of the first screen.
const COMMANDS: &str = "\
    Edit.Open $|Edit.Open $|Edit.Open $:#:#|Edit.Open ^|System.Open $|Edit.Store $|Edit.Search|\
    Edit.Locate|Edit.Locate #|Edit.Recall|Edit.CopyLooks|Edit.ChangeFont Oberon16.Scn.Fnt|\
    Edit.ChangeFont Mono10.Scn.Fnt|Edit.ChangeFont $|Edit.ChangeOffset #|Edit.ChangeColor #|\
    System.SetFont Oberon10.Scn.Fnt|System.SetFont Oberon12.Scn.Fnt|System.SetOffset 0|\
    System.SetColor #|System.SetUser|System.Date # # # # # #|System.Collect|System.Clear|\
    System.Close|System.CloseTrack|System.Recall|System.Copy|System.Grow|System.Open System.Log|\
    System.Directory *|System.Directory *.Mod!|System.Directory ^|System.CopyFiles $ => $ ~|\
    System.RenameFiles $ => $ ~|System.DeleteFiles $ ~|System.Watch|System.ShowModules|\
    System.ShowCommands System|System.ShowCommands ^|System.ShowFonts|System.FreeFonts|\
    System.ExtendDisplay|System.Free ^|System.Free Life Snake Mandelbrot Greeting Edit Clipboard ~|\
    System.Free ViewerTool FileTool StateTool System ~|Clipboard.CopySelection|Clipboard.Cut|\
    Clipboard.CopyViewer|Clipboard.Paste|Compiler.Compile $ ~|Compiler.Compile ^|Greeting.Say|\
    Life.Open|Snake.Open|PCLink1.Run|PCLink1.Stop|PCLink1.Stop|PCLink1.Stop|Linker.Link";

const FILES: [&str; 9] = [
    "Welcome.Text",
    "System.Tool",
    "Greeting.Mod",
    "Greeting.rsc",
    "Life.Mod",
    "Strings.Mod",
    "Notes.Text",
    "New.Mod",
    "Oberon16.Scn.Fnt",
];

fn command_line(user: &mut User) -> String {
    let pattern = user.one_of(&COMMANDS.split('|').collect::<Vec<_>>());
    let fill = |character| match character {
        '$' => user.one_of(&FILES).to_owned(),
        '#' => (user.random.i32(..) >> user.one_of(&[0, 20, 24, 27, 28, 28])).to_string(),
        other => other.to_string(),
    };
    pattern.chars().map(fill).collect()
}

fn act(user: &mut User) {
    match user.random.usize(..100) {
        0..50 => user.edit(),
        50..70 => user.drag(&Button::ALL),
        70..84 => user.use_menu(),
        84..97 => {
            let line = command_line(user);
            user.command(&line);
        }
        97 | 98 => user.send(Event::Key("ctrl+s".parse().unwrap())),
        _ => {
            let line = command_line(user);
            user.command(&line);
            let delay = user.random.u64(..400);
            user.pause(delay);
            user.send(Event::Key(Stroke::BREAK));
        }
    }
}

/// Puts back the files that the user was free to delete or spoil, and tells how many there were.
fn restore(session: &mut Session, original: &Image) -> usize {
    let (now, mut restored) = (session.image(), 0);
    for file in original.files().unwrap() {
        let contents = original.contents(&file).unwrap();
        if now.read(&file.name).ok().as_ref() != Some(&contents) {
            session.put_file(&file.name, &contents).unwrap();
            restored += 1;
        }
    }
    restored
}

/// Closes all viewers by the system's own commands, and opens those of the first screen.
fn clear_desk(user: &mut User) {
    let press = |user: &mut User, key: &str| user.send(Event::Key(key.parse().unwrap()));
    // This ends a command that waits for keys.
    press(user, "escape");
    let mut unchanged = 0;
    while unchanged < 20 {
        let before = user.session.screen_crc32();
        for x in [100, 900] {
            user.send(Event::Move { x, y: 767 });
            press(user, "f1");
            // A changed text takes two calls. A full heap may not suffice to draw what comes to light.
            for command in ["System.Close", "System.Close", "System.CloseTrack"] {
                let outcome = user.session.run_command(command).unwrap();
                assert!(outcome.trap().is_none_or(|trap| trap.number == HEAP_EXHAUSTED));
            }
        }
        unchanged = if user.session.screen_crc32() == before { unchanged + 1 } else { 0 };
    }
    press(user, "escape");
    run(user.session, "System.Clear");
    for command in ["Edit.Open Welcome.Text", "System.Open System.Tool", "System.Open System.Log"] {
        run(user.session, command);
    }
}

/// The user opens more than they close, so the heap may run out. Closing viewers must cure that.
/// Each hour ends with a clear desk, under which the heap must not grow.
#[test]
fn random_input_leaves_the_system_healthy() {
    let (image, scenarios) = (system_with(&[]), scenarios(1));
    let setup = Setup { max_cycles: (5 * scenarios + 30) * MINUTE, ..setup() };
    let mut session = Session::boot(image.clone(), &setup).unwrap();
    let (code, mut random) = (SystemCode::of(&session), Rng::with_seed(1));
    let mut user = User::new(&mut session, &mut random);
    let hours = (1..=scenarios).filter(|&scenario| scenario % 12 == 0 || scenario == scenarios);
    for minute in hours.map(|scenario| 5 * scenario) {
        while user.session.counts().cycles < minute * MINUTE {
            let before = user.events;
            act(&mut user);
            user.rest(MILLISECONDS_PER_EVENT * (user.events - before));
            if let Some(trap) = user.session.take_stray_trap().filter(|it| it.number != BREAK) {
                println!("{trap}");
                assert_eq!(trap.number, HEAP_EXHAUSTED);
                clear_desk(&mut user);
            }
        }
        clear_desk(&mut user);
        let (restored, heap) = (restore(user.session, &image), heap_in_use(user.session));
        println!("minute {minute}: {} events, {restored} files restored, heap {heap}", user.events);
        assert!(heap < HEAP_OF_CLEAR_DESK);
        assert_healthy(user.session, &code);
    }
}

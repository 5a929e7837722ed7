//! The images that other authors have published.

use risc5_disk_image::Image;
use risc5_driver::{Session, Setup};
use test_support::{other_image, test_needing};

use super::{check_commands, check_opaque, furnished, messages};
use crate::folder::Folder;

fn open(name: &str) -> Image {
    Image::open(other_image(name)).unwrap()
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn systems_with_symbol_files_run_commands_and_name_the_lines_of_traps() {
    for name in ["Vanilla", "Full", "Debuggable", "Color", "ExtendedOberon"] {
        let image = open(&format!("{name}DiskImage.dsk"));
        let trap = check_commands(&furnished(&image), "ORP.Compile", "");
        assert_eq!(trap["line"], 9, "{name}");

        let mut session = Session::boot(image, &Setup::fastest()).unwrap();
        let contents = b"0123456789".repeat(500);
        session.put_file("Put.Data", &contents).unwrap();
        assert!(session.run_command("System.CopyFiles Put.Data => Copy.Data ~").unwrap().ok());
        assert!(session.delete_file("Put.Data").unwrap());
        assert_eq!(session.image().read("Copy.Data").unwrap(), contents, "{name}");
    }
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn a_rescue_system_runs_commands_and_so_does_the_one_behind_it() {
    let folder = furnished(&open("FullWithRescueDiskImage.dsk"));
    let report = folder.play("wait until 200000000\nSystem.Date\nBlink.Run", "--save b.dsk", 1);
    assert!(matches!(messages(&report)[..], [it] if it.contains("in another place")), "{report}");
    folder.write("a.dsk", folder.read("b.dsk"));
    check_commands(&folder, "ORP.Compile", "");
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn the_minimal_system_takes_keys_and_clicks() {
    let input = "click left 900 700\ntype Some words";
    check_opaque(&furnished(&open("MinimalDiskImage.dsk")), input, "symbol file Kernel.smb");
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn a_check_of_the_stack_is_known_under_another_number() {
    let folder = furnished(&open("FullDiskImage.dsk"));
    folder.write("Deep.Mod", "MODULE Deep; PROCEDURE Go*; BEGIN Go END Go; END Deep.");
    let report = folder.play("ORP.Compile Deep.Mod\nDeep.Go", "--put Deep.Mod", 1);
    assert!(messages(&report)[0].contains("trap 9 (stack overflow) in module Deep"), "{report}");
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn a_start_up_job_that_needs_more_memory_says_so_and_runs_with_it() {
    let folder = furnished(&open("io.img"));
    assert!(folder.risc5("batch a.dsk", 2)[1].contains("starts with `--mem 8`"));
    check_commands(&folder, "OXP.Compile", "--mem 8");
}

#[test_needing(RISC5_OTHER_IMAGES)]
fn images_that_cannot_run_here_are_refused_with_the_reason() {
    for (name, reason) in [
        ("IntegratedOberonDiskImage.dsk", "direct disk"),
        ("BootFromSerialLine.dsk", "no system in its boot area"),
    ] {
        let folder = Folder::with(&[]);
        folder.write("a.dsk", std::fs::read(other_image(name)).unwrap());
        let [_, errors] = folder.risc5("batch a.dsk", 2);
        assert!(errors.contains(reason), "{errors}");
    }
}

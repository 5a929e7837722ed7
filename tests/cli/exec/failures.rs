//! Commands that say that they have failed.

use crate::folder::Folder;

const SULK: &str = r#"MODULE Sulk; IMPORT CommandStatus, Out;
    PROCEDURE No*; BEGIN Out.String("no"); Out.Ln; CommandStatus.Fail END No;
    PROCEDURE Yes*; BEGIN Out.String("yes"); Out.Ln END Yes;
    END Sulk."#;

#[test]
fn a_reported_failure_ends_the_run_and_marks_that_command_alone() {
    let folder = Folder::with(&[("Sulk.Mod", SULK)]);
    let report = folder.json("exec Sulk.Mod -c Sulk.Yes -c Sulk.No -c Sulk.Yes", 1);
    assert_eq!([&report["outcome"], &report["output"]], ["failed", "yes\nno\n"]);

    folder.risc5("compile Sulk.Mod", 0);
    let report = folder.json("batch --put Sulk.rsc --keep-going -c Sulk.No -c Sulk.Yes", 1);
    assert_eq!([&report["commands"][0]["ok"], &report["commands"][1]["ok"]], [false, true]);
    assert_eq!(report["errors"].as_array().unwrap().len(), 1);
}

#[test]
fn a_clicked_command_fails_a_script_at_its_end() {
    let folder = Folder::with(&[("Sulk.Mod", SULK)]);
    folder.risc5("compile Sulk.Mod", 0);
    for (procedure, status) in [("Yes", 0), ("No", 1)] {
        let steps = "Edit.Open A.Text\nclick left 100 500\ntype Sulk.@\nclick middle 40 410\n\
                     Sulk.Yes\n";
        folder.write("script", steps.replace('@', procedure));
        let [log, _] = folder.risc5("batch --put Sulk.rsc --script script", status);
        assert!(log.ends_with(&format!("{}\nyes\n", procedure.to_lowercase())), "{log}");
    }
}

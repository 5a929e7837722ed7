//! Building the system, and suspending it once it has booted.

use risc5_driver::host::{Bridge, Recording, Streams};
use risc5_driver::{Session, Standby};
use risc5_harness::system_disk;

use crate::{setup, sources, system_with};

#[test]
fn two_builds_give_identical_images() {
    let build = || system_disk::build(&sources()).unwrap().to_bytes().unwrap();
    assert!(build() == build());
}

#[test]
fn an_error_in_a_source_is_shown_at_its_place() {
    let mut files = sources();
    files.insert("Wrong.Mod".into(), "MODULE Wrong;\nBEGIN x END Wrong.".into());
    let error = system_disk::build(&files).unwrap_err().to_string();
    assert!(error.contains("Wrong.Mod:2:7"), "{error}");
}

#[test]
fn a_resumed_system_goes_on_exactly_as_the_booted_one() {
    let booted = Session::stand_by(system_with(&[]), &setup()).unwrap();
    let bytes = Standby::of(&booted).to_bytes();
    let resumed = Standby::from_bytes(&bytes, booted.image()).unwrap().resume(&setup());
    let commands = ["System.CopyFiles Texts.Mod => Copy.Mod ~", "System.Directory *.Mod"];
    let [first, second] = [booted, resumed].map(|mut session| {
        let recording = Recording::default();
        let streams = Streams { output: Box::new(recording.clone()), ..Streams::idle() };
        session.connect_host(Bridge::new(None, Some(streams)));
        let ending = session.run_program("System", &commands.map(String::from), 1 << 30);
        assert!(ending.halt.is_none(), "{ending:?}");
        assert!(session.image().find("Copy.Mod").unwrap().is_some());
        let counts = session.counts();
        (
            counts.instructions,
            counts.cycles,
            recording.take(),
            session.computer().ram.bytes().to_vec(),
        )
    });
    assert_eq!((first.0, first.1), (second.0, second.1));
    assert!(first == second);
}

#[test]
fn a_styled_text_may_have_any_encoding_and_a_source_needs_a_name_for_the_guest() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("tools")).unwrap();
    let files_with = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join("tools").join(name), bytes).unwrap();
        risc5_os_modules::from_folder(folder.path())
    };
    let clean = files_with("My.Text", b"# Title\n`bold`\n").unwrap();
    assert_eq!(clean["My.Text"][0], 0xF1);
    let marked = "\u{FEFF}# Title\r\n`bold`\r\n";
    for bytes in
        [marked.into(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
    {
        assert!(files_with("My.Text", &bytes).unwrap() == clean);
    }
    assert!(
        files_with("My_Tool.Mod", b"")
            .unwrap_err()
            .to_string()
            .starts_with("My_Tool.Mod is no name")
    );
}

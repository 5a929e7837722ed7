//! The host, the guest's file system and the guest's commands each have the rule for file names.

use risc5_disk_image::validate_name;

use crate::{boot_with, run};

#[test]
fn guest_and_host_take_the_same_names() {
    let characters = (1..=255).map(char::from);
    let short = characters.flat_map(|it| [format!("{it}a"), format!("a{it}"), format!("a{it}a")]);
    let names = Vec::from_iter(short.chain((1..40).map(|length| "a".repeat(length))));
    let latin_1 = names.iter().flat_map(|name| name.chars().map(|it| it as u8).chain([0]));

    let mut session = boot_with(&["files/NameRule.Mod"]);
    session.put_file("Names", &Vec::from_iter(latin_1)).unwrap();
    run(&mut session, "NameRule.Judge");
    let answers = session.image().read("Answers").unwrap();
    assert_eq!(answers.len(), 2 * names.len());
    for (name, by_guest) in names.iter().zip(answers.chunks(2)) {
        assert_eq!(by_guest, [u8::from(validate_name(name).is_ok()); 2], "{name:?}");
    }
}

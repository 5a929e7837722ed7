//! Scripts, and the other small texts that the harness reads: a system's manifest and the record
//! of a bootstrap. Every input goes to all three readers.

use risc5_disk_image::{Image, Kind};
use risc5_driver::script::{Step, parse};
use risc5_emulator::Screen;
use risc5_harness::bootstrap::{differences, is_record};
use risc5_harness::system_disk::Manifest;
use serde_json::Value;

use crate::{Reach, Shape, Target, samples};

pub const TARGET: Target = Target { name: "script", shape: Shape::Text, seeds, check };

const STEPS: &str = r#"# Every kind of step.
Edit.Open Notes.Text
type "END.\n\u0041"
type plain text
key ctrl+shift+a f12 enter wheelup break pagedown +
move 1023 767
press left
release middle
click right 100 100
serial 21 4100
serial withdraw
clipboard "é"
wait 5 cycles
wait 20 ms
wait 1 s
wait until 1000
wait idle
reset
screenshot "a b.png"
expect log done
expect no log TRAP
expect screen EF04E8C1
"#;
const MANIFEST: &str = "risc5 0.1.0\r0A1B2C3D Kernel.Mod\rFFFFFFFF Kernel.rsc\r";
const RECORD: &str = r#"{"verdict": "holds", "sources": {"files": {"In.Mod": "0a"}},
"generations": [{"sha256": "1b", "cached": true, "checks": [{"passed": true}]}]}"#;

fn seeds() -> Vec<Vec<u8>> {
    let texts = STEPS.lines().chain([STEPS, MANIFEST, RECORD]).map(Vec::from);
    texts.chain([samples::file("benches/desktop/library.script")]).collect()
}

fn check(input: &[u8]) -> Reach {
    if input.starts_with(b"risc5") {
        check_manifest(input);
    }
    if let Ok(record) = serde_json::from_slice(input) {
        check_record(&record);
    }
    let Ok(lines) = parse(input, Screen::STANDARD).map_err(|error| error.to_string()) else {
        return Reach::Partway;
    };
    assert!(lines.is_sorted_by(|line, next| line.number < next.number));
    for line in lines {
        // A recording writes events down as steps, which must read back as they were.
        match &line.step {
            Step::Input(events) => events.iter().take(8).for_each(|&event| {
                assert_eq!(steps(&event.to_string()), [Step::Input(vec![event])]);
            }),
            Step::Serial(event) => assert_eq!(steps(&event.to_string()), [line.step]),
            _ => {}
        }
    }
    Reach::End
}

fn steps(script: &str) -> Vec<Step> {
    let lines = parse(script.as_bytes(), Screen::STANDARD);
    lines.unwrap_or_else(|error| panic!("{error}")).into_iter().map(|line| line.step).collect()
}

fn check_manifest(bytes: &[u8]) {
    let mut image = Image::new(Kind::FileSystem);
    image.write(Manifest::FILE, bytes).expect("an empty disk has room");
    if let Some(manifest) = Manifest::read(&image) {
        assert!(manifest.checksums.len() < bytes.split(|&byte| byte == b'\r').count());
    }
}

fn check_record(record: &Value) {
    let sound: Value = serde_json::from_str(RECORD).expect("the sample is JSON");
    assert_eq!(differences(record, record), [""; 0]);
    assert_eq!(differences(record, &sound), differences(&sound, record));
    assert!(is_record(record) || !differences(record, &sound).is_empty());
}

//! The optimizing compiler's frames, which a procedure makes only on the paths that need one.

use risc5_compiler::object::ReturnAddress;

use crate::{SYSTEM, boot, workshop_for};

/// `Leaf` and `Middle` need no frame, and `Rare` needs one only to call through a variable.
const CHAIN: &str = "MODULE Chain;
  VAR hook: PROCEDURE; table: ARRAY 4 OF INTEGER; index: INTEGER;
  PROCEDURE Leaf(i: INTEGER);
  BEGIN INC(table[i])
  END Leaf;
  PROCEDURE Middle(i: INTEGER);
  BEGIN Leaf(i); INC(index)
  END Middle;
  PROCEDURE Rare(i: INTEGER);
  BEGIN
    IF ODD(i) THEN hook END;
    Middle(i); INC(index)
  END Rare;
  PROCEDURE Nothing; END Nothing;
  PROCEDURE Fail; BEGIN ASSERT(index < 0) END Fail;
  PROCEDURE Before*; BEGIN Rare(4) END Before;
  PROCEDURE Within*; BEGIN hook := Fail; Rare(1) END Within;
  PROCEDURE Behind*; BEGIN hook := Nothing; Rare(5) END Behind;
END Chain.";

#[test]
fn a_trap_names_its_callers_with_and_without_their_frames() {
    let mut workshop = workshop_for(&SYSTEM);
    workshop.options = "no-inlining".into();
    let object = workshop.compile("Chain", CHAIN.as_bytes()).unwrap().object;
    let procedures = object.source_map().unwrap().unwrap().procedures;
    let in_register = |name: &str| -> Vec<_> {
        let pieces = procedures.iter().filter(|procedure| procedure.name == name);
        pieces.map(|piece| matches!(piece.return_address, ReturnAddress::Register(_))).collect()
    };
    assert_eq!(in_register("Middle"), [true]);
    assert_eq!(in_register("Rare"), [true, false, true]);

    let mut image = SYSTEM.clone();
    image.write("Chain.rsc", &object.to_bytes()).unwrap();
    let mut session = boot(image);
    for (command, expected) in [
        ("Before", &[("Leaf", 4), ("Middle", 7), ("Rare", 12), ("Before", 16)][..]),
        ("Within", &[("Fail", 15), ("Rare", 11), ("Within", 17)]),
        ("Behind", &[("Leaf", 4), ("Middle", 7), ("Rare", 12), ("Behind", 18)]),
    ] {
        let outcome = session.run_command(&format!("Chain.{command}")).unwrap();
        let frames = &outcome.trap().unwrap().frames;
        let trace: Vec<_> = frames.iter().map(|it| (it.procedure.as_str(), it.line)).collect();
        assert_eq!(trace, expected);
        let lines = expected.iter().map(|(name, line)| format!("  Chain.Mod:{line} in {name}\n"));
        assert!(outcome.log.ends_with(&lines.collect::<String>()), "{}", outcome.log);
    }
}

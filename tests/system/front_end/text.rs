//! Tokens, literals and line ends.

use risc5_compiler::syntax::{Source, dump_tokens};

use super::{assert_same_interface, compile};
use crate::boot_with;

const EVERY_TOKEN: &str = r#"MODULE T; (* one (* two *) (*) *)
*) CONST a = 0FFFFFFFFH; b = 2147483647; c = 41X; d = "A"; e = ""; f = "a (* b *)"; g = $0F 0A
  1B$; h = 1.5D-3; i = 3F800000R; j = 1.; k = {1..2, 3 .. 4}; l = 7MOD 2;
  AnIdentifierThatIsLongerThanThirtyOneCharacters = ~(1 <= 2) & (3 >= 4) OR (5 < 6) = (7 > 8);
  VAR p: POINTER TO RECORD x: ARRAY 2 OF REAL END;
BEGIN p^.x[0] := -1.0/2.0*3.0+4.0; CASE 1 OF 1: | 2: ASSERT(p # NIL) END
END T. ? "
"#;

#[test]
fn tokens_are_the_seeds_with_any_line_ends_and_wherever_the_buffer_ends() {
    let mut session = boot_with(&[]);
    let forms = [("", "\n"), ("", "\r"), ("\u{FEFF}", "\r\n")];
    for (padding, (mark, line_end)) in (550..1020).zip(forms.iter().cycle()) {
        let text = format!("{mark}{:padding$}{EVERY_TOKEN}", "").replace('\n', line_end);
        let log = compile(&mut session, &text, "/to");
        let (tokens, verdict) = log.split_once("  compiling T").expect(&log);
        assert_eq!(tokens, dump_tokens(&Source::new("T.Mod", &text).unwrap()), "{padding}");
        assert!(!verdict.contains("FAILED"), "{log}");
    }
}

#[test]
fn real_literals_round_as_the_seeds() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut literals = ["0.0", "1.0E-46", "1.17549429E-38", "1.17549421E-38", "3.40282356E38"]
        .map(String::from)
        .to_vec();
    literals.extend([format!("0.{:0>400}E400", 1), format!("1{:0>400}.0E-400", 0)]);
    literals.push("1.0E-99999999999".to_owned());
    for _ in 0..200 {
        let bits = random.u32(0x0070_0000..0x7F7F_FFFF);
        let [low, high] = [bits, bits + 1].map(|bits| f64::from(f32::from_bits(bits)));
        let tie = (low + high) / 2.0;
        let just_above = format!("{tie:.250E}").replace("0E", "1E");
        literals.extend([format!("{low:.8E}"), format!("{tie:.150E}"), just_above]);
        literals.push(format!("{:.30E}", tie.next_down()));
    }
    let constants: String =
        literals.iter().enumerate().map(|(at, text)| format!("c{at}* = {text};\n")).collect();
    assert_same_interface(&mut boot_with(&[]), format!("MODULE T; CONST {constants} END T."));
}

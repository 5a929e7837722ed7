//! Seeded damage to sources and symbol files, on the standard machine. The compiler must neither
//! trap nor hang, and must judge a source as the seed does. `RISC5_MUTANTS` sets how many are tried.

use fastrand::Rng;
use risc5_compiler::syntax::{Source, dump_tokens};
use risc5_disk_image::Image;
use risc5_harness::guest_compiler::{Refusal, Workshop};

use super::interfaces::{CLIENT, LIBRARY, mend_key};
use super::{failed, seed_symbols};
use crate::{setup, sources, system_with};

const MUTANTS: u64 = 1000;
/// So many mutants share a machine, whose limit of cycles ends a hang.
const BATCH: u64 = 100;

const WORDS: &str = "; , . .. : := = # < ( ) [ ] { } ^ * + - / & ~ | OR DIV IN IS NIL TRUE 0 1 32 1.0 0X \
    \"ab\" \"a\" $41$ INTEGER BYTE CHAR REAL SET BOOLEAN VAR END ELSE RETURN ARRAY OF LEN ORD ABS NEW INC \
    80000000H 7FFFFFFFH 65536 1.0E38 \"\" $$ SYSTEM RECORD POINTER PROCEDURE CASE WHILE FOR BY";

/// Modules in which what stands between `<` and `>` is repeated, with `%` for a rising number.
const SHAPES: &str = "
    BEGIN i := <(>i<)>
    BEGIN i := <i + (-(>1<))>
    BEGIN i := <F(>1<)>
    BEGIN i := <a[>1<]>
    BEGIN i := <F(i) + (>1<)>
    BEGIN i := <ORD({i, >1<})>
    BEGIN i := <FLOOR(FLT(>i<))>
    BEGIN b := <~>b
    BEGIN b := <b OR (b & (>b<))>
    BEGIN b := b< & (i # %)>< OR (a[i] = %)>
    BEGIN i := i< + F(%)>
    BEGIN i := SYSTEM.ADR(a)< + i * %>; SYSTEM.GET(SYSTEM.ADR(i)< + i>, i)
    BEGIN p := p<.next>
    BEGIN p := p<(List).next^.next>
    BEGIN <IF i = % THEN >INC(i)< ELSE DEC(i) END>
    BEGIN IF b THEN <i := % ELSIF i = % THEN > END
    BEGIN <WHILE a[i] # % DO >INC(i)< END>
    BEGIN WHILE b DO <INC(i) ELSIF i = % DO > END
    BEGIN <REPEAT INC(i); >< UNTIL i = %>
    BEGIN <REPEAT IF i = % THEN b := TRUE END; INC(i) UNTIL b;>
    BEGIN <CASE i OF 0: | %: >< END>
    BEGIN CASE i OF 0:< | %: i := F(%)> END
    BEGIN CASE i OF 0<, %>: END
    BEGIN <FOR i := 0 TO % DO a[i] := i END;>
    BEGIN <a[i] := a[i + %] DIV i; NEW(p);>
    BEGIN <b := s = \"text %\"; s := \"%\";>
    BEGIN s[0] := 0X; b := s = \"<text>\"
    BEGIN <(* >< *)> i := <0>1; i := FLOOR(0.<3>)
    PROCEDURE P*; VAR v<, v%>: INTEGER; BEGIN <v% := F(%);> <INC(i, v%);> END P;
    PROCEDURE P*(v<, v%>: INTEGER); BEGIN <INC(i, v%);> P(0<, %>) END P;
    PROCEDURE P*; CONST <c% = %;> BEGIN END P;
    PROCEDURE P*(v: <ARRAY OF >CHAR); BEGIN s[0] := v<[i]> END P;
    PROCEDURE P*; VAR v: <ARRAY 1 OF >List; BEGIN NEW(v<[i]>) END P;
    PROCEDURE P*; VAR v: <RECORD f: >List< END>; BEGIN NEW(v<.f>) END P;
    PROCEDURE P*(v: <PROCEDURE (v: >SET<)>); END P;
    PROCEDURE P*; TYPE <R% = RECORD (Cell) f: List END;> BEGIN <b := p IS R%;> END P;
    <PROCEDURE P; VAR v: SET; > <BEGIN i := F(%) END P;>
    <PROCEDURE P%*; BEGIN i := F(%) END P%;>
    <PROCEDURE P%; BEGIN IF b THEN P% END END P%;>";

const DECLARATIONS: &str = "MODULE T; IMPORT SYSTEM;
    TYPE List = POINTER TO Cell; Cell = RECORD next: List END;
    VAR i: INTEGER; b: BOOLEAN; p: List; a: ARRAY 9 OF INTEGER; s: ARRAY 12 OF CHAR;
    PROCEDURE F(n: INTEGER): INTEGER; BEGIN IF n > i THEN i := F(n - 1) END RETURN n END F;\n";

/// The programs of the language suite that are one module, as words and signs. Each becomes `T`,
/// so that it hides no module of the system.
fn programs() -> Vec<Vec<String>> {
    let subjects = std::fs::read_dir(test_support::workspace().join("tests/language")).unwrap();
    let files = subjects.flat_map(|subject| std::fs::read_dir(subject.unwrap().path())).flatten();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.is_file() && !path.iter().any(|part| part == "capacity"));
    paths.sort();
    let program = |path| {
        let dump = dump_tokens(&Source::new("T.Mod", std::fs::read(path).unwrap()).unwrap());
        let words: Vec<&str> =
            dump.lines().map(|line| line[17..].split(" = ").next().unwrap()).collect();
        let name = words[1 + usize::from(words[1] == "*")];
        words.iter().map(|&word| if word == name { "T" } else { word }.to_owned()).collect()
    };
    paths.into_iter().map(program).filter(|words: &Vec<String>| words.len() > 8).collect()
}

fn text_of(tokens: &[&str]) -> Vec<u8> {
    tokens.join(" ").replace("; ", ";\n").into_bytes()
}

/// Replaces, inserts, drops, repeats or moves a few items behind the first `spared`.
fn damage<T: Copy>(items: &mut Vec<T>, spared: usize, random: &mut Rng, new: T) {
    let at = random.usize(spared..items.len());
    let end = (at + random.usize(1..9)).min(items.len() - 1);
    match random.u8(..8) {
        0 => items.insert(at, new),
        1 => drop(items.drain(at..end.min(at + 1))),
        2 => drop(items.drain(at..end)),
        3 => {
            let (piece, place) = (items[at..end].to_vec(), random.usize(spared..items.len()));
            items.splice(place..place, piece);
        }
        4 => drop(items.splice(at..at, items[at..end].repeat(random.usize(1..40)))),
        _ => items[at] = new,
    }
}

/// The system, with the module that the language suite imports.
fn system() -> Image {
    let mut image = system_with(&[]);
    let show = seed_symbols(include_bytes!("../../language/support/Show.Mod"), &image).unwrap();
    image.write("Show.smb", &show).unwrap();
    image
}

/// Tries one mutant in `rarity`. Some must compile and some must not, as `attempt` tells.
fn try_mutants(image: &Image, rarity: u64, attempt: impl Fn(&mut Workshop, &mut Rng) -> bool) {
    let count = std::env::var("RISC5_MUTANTS").map_or(MUTANTS, |it| it.parse().unwrap()) / rarity;
    let mut accepted = 0;
    for first in (0..count).step_by((BATCH / rarity) as usize) {
        let mut workshop = Workshop::start(image.clone(), &setup()).unwrap();
        workshop.options = "v".to_owned();
        for seed in first..first + BATCH / rarity {
            accepted += u64::from(attempt(&mut workshop, &mut Rng::with_seed(seed)));
        }
    }
    assert!((count / 50..count * 9 / 10).contains(&accepted), "{accepted} of {count}");
}

/// The symbol file of `source`, if the guest's compiler writes one, or its error with a position.
fn verdict(workshop: &mut Workshop, source: &[u8]) -> Result<Option<Vec<u8>>, String> {
    let shown = String::from_utf8_lossy(source);
    match workshop.compile("T", source) {
        Ok(output) => Ok(output.symbols),
        Err(Refusal::Errors(log)) => {
            assert!(log.starts_with("T.Mod:") && failed(&log), "{log}\n{shown}");
            assert!(!log.contains("fault in the compiler"), "{log}\n{shown}");
            Err(log)
        }
        Err(other) => panic!("{other:?}\n{shown}"),
    }
}

/// Both compilers must agree on `source`, unless the machine is too small for it.
fn agree(workshop: &mut Workshop, image: &Image, source: &[u8]) -> bool {
    let expected = seed_symbols(source, image);
    let shown = String::from_utf8_lossy(source);
    let verdict = verdict(workshop, source);
    match &verdict {
        Ok(symbols) => assert!(*symbols == expected, "the seed differs on\n{shown}"),
        Err(log) if log.contains("not enough memory") || log.contains("for the stack") => {}
        Err(log) => assert!(expected.is_none(), "{log}\n{shown}"),
    }
    verdict.is_ok()
}

#[test]
fn both_compilers_agree_on_programs_with_changed_tokens() {
    let (image, programs) = (system(), programs());
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    try_mutants(&image, 1, |workshop, random| {
        let mut tokens: Vec<&str> =
            random.choice(&programs).unwrap().iter().map(String::as_str).collect();
        // A token that is like the old one gets furthest.
        let at = random.usize(4..tokens.len());
        let is_name = |word: &str| word.starts_with(char::is_alphanumeric);
        let alike = tokens.iter().filter(|word| is_name(word) == is_name(tokens[at]));
        if random.bool() {
            tokens[at] = random.choice(alike.copied().collect::<Vec<_>>()).unwrap();
        } else {
            let new = *random.choice(&words).unwrap();
            damage(&mut tokens, 4, random, new);
        }
        agree(workshop, &image, &text_of(&tokens))
    });
}

#[test]
fn both_compilers_agree_on_programs_with_changed_bytes() {
    let (image, programs) = (system(), programs());
    try_mutants(&image, 2, |workshop, random| {
        let tokens: Vec<&str> =
            random.choice(&programs).unwrap().iter().map(String::as_str).collect();
        let mut source = text_of(&tokens);
        let signs = b"\0\t\r\n\"$(*).0189AEHRX_az\x7F\xFF";
        let new = if random.bool() { random.u8(..) } else { *random.choice(signs).unwrap() };
        damage(&mut source, "MODULE * T ;".len(), random, new);
        agree(workshop, &image, &source)
    });
}

#[test]
fn both_compilers_agree_on_deep_and_long_programs() {
    let image = system();
    let shapes: Vec<&str> = SHAPES.trim().lines().collect();
    try_mutants(&image, 10, |workshop, random| {
        let times = 2_f64.powf(3.0 + 9.0 * random.f64()) as usize;
        let pieces = random.choice(&shapes).unwrap().split(['<', '>']).enumerate();
        let text = pieces.map(|(index, piece)| match index % 2 {
            0 => piece.to_owned(),
            _ => (1..=times).map(|n| piece.replace('%', &n.to_string())).collect(),
        });
        let source = format!("{DECLARATIONS}{} END T.", text.collect::<String>());
        agree(workshop, &image, source.as_bytes())
    });
}

#[test]
fn a_damaged_symbol_file_with_a_right_key_is_read_or_refused() {
    let (image, sources) = (system(), sources());
    let as_t = |module: &str| {
        let text = String::from_utf8_lossy(&sources[&format!("{module}.Mod")]);
        text.replace(&format!("MODULE {module};"), "MODULE T;")
            .replace(&format!("END {module}."), "END T.")
    };
    let pairs = [
        ("Library", seed_symbols(LIBRARY.as_bytes(), &image).unwrap(), CLIENT.to_owned()),
        ("Oberon", image.read("Oberon.smb").unwrap(), as_t("MenuViewers")),
        ("Display", image.read("Display.smb").unwrap(), as_t("Viewers")),
        ("Files", image.read("Files.smb").unwrap(), as_t("Fonts")),
    ];
    try_mutants(&image, 2, |workshop, random| {
        let (module, sound, client) = random.choice(&pairs).unwrap();
        let mut bytes = sound.clone();
        for _ in 0..random.usize(1..3) {
            // Small numbers are classes and forms, and small negative ones name types.
            let new = if random.bool() { random.i8(-32..16) as u8 } else { random.u8(..) };
            damage(&mut bytes, 8, random, new);
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        mend_key(&mut bytes);
        workshop.provide_symbols(module, bytes);
        let compiles = verdict(workshop, client.as_bytes()).is_ok();
        workshop.provide_symbols(module, sound.clone());
        compiles
    });
}

//! What is an error, and how it is told.

use risc5_compiler::syntax::Source;
use risc5_harness::optimizer::{Refusal, Workshop};

use super::{compile, failed, seed_symbols};
use crate::{boot_with, setup, system_with};

/// The number of changed programs, unless `RISC5_MUTANTS` gives another.
const MUTANTS: usize = 1500;

const WORDS: &str = "; , . .. : := = # < ( ) [ ] { } ^ * + - / & ~ | OR DIV IN IS NIL TRUE 0 1 32 1.0 0X \
    \"ab\" \"a\" $41$ INTEGER BYTE CHAR REAL SET BOOLEAN VAR END ELSE RETURN ARRAY OF LEN ORD ABS NEW INC";

/// The programs of the language suite that are one module, by name, as words and signs.
fn programs() -> Vec<(String, Vec<String>)> {
    let subjects = std::fs::read_dir(test_support::workspace().join("tests/language")).unwrap();
    let files = subjects.flat_map(|subject| std::fs::read_dir(subject.unwrap().path())).flatten();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.is_file() && !path.iter().any(|part| part == "capacity"));
    paths.sort();
    let program = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let source = Source::new(&name, std::fs::read(path).unwrap()).unwrap();
        let dump = risc5_compiler::syntax::dump_tokens(&source);
        let text = |line: &str| line[17..].split(" = ").next().unwrap().to_owned();
        (name, dump.lines().map(text).collect())
    };
    paths.into_iter().map(program).collect()
}

#[test]
fn both_compilers_accept_the_same_programs_among_slightly_changed_ones() {
    let mut image = system_with(&[]);
    let show = seed_symbols(include_bytes!("../../language/support/Show.Mod"), &image).unwrap();
    image.write("Show.smb", &show).unwrap();
    let setup = risc5_harness::Setup { max_cycles: u64::MAX / 2, ..setup() };
    let mut workshop = Workshop::start(image.clone(), &setup).unwrap();
    let (programs, words) = (programs(), WORDS.split_whitespace().collect::<Vec<_>>());
    let mut random = fastrand::Rng::with_seed(1);
    let count = std::env::var("RISC5_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let mut accepted = 0;
    for _ in 0..count {
        let (_, original) = random.choice(&programs).unwrap();
        // The module becomes T, so that it hides none of the system's.
        let name = &original[1 + usize::from(original[1] == "*")];
        let renamed = original.iter().map(|word| if word == name { "T" } else { word });
        let mut tokens: Vec<&str> = renamed.collect();
        let at = random.usize(3..tokens.len());
        let is_name = |word: &str| word.starts_with(char::is_alphanumeric);
        let alike = tokens.iter().filter(|word| is_name(word) == is_name(tokens[at]));
        tokens[at] = match random.u8(..8) {
            0 => "",
            1 | 2 => random.choice(&words).unwrap(),
            _ => random.choice(alike.copied().collect::<Vec<_>>()).unwrap(),
        };
        let source = tokens.join(" ").replace("; ", ";\n");
        let expected = seed_symbols(source.as_bytes(), &image);
        match workshop.compile("T", source.as_bytes()) {
            Ok(output) => assert_eq!(output.symbols, expected, "{source}"),
            Err(Refusal::Errors(log)) => {
                assert!(expected.is_none() == failed(&log), "{log}\n{source}")
            }
            Err(other) => panic!("{other}\n{source}"),
        }
        accepted += usize::from(expected.is_some());
    }
    assert!((count / 20..count / 2).contains(&accepted), "{accepted} of {count}");
}

#[test]
fn each_mistake_has_one_error_with_line_and_column() {
    let source = "MODULE T;\r\n  VAR i: INTEGER; v: Vector;\r\nBEGIN\r\n  v[i].x := 1;\r\n  \
        i := j + 1;\r\n  j := 2;\r\n  i :=  1.5\r\nEND T.";
    let mut session = boot_with(&[]);
    let expected = "T.Mod:2:22 `Vector` is not declared\n\
        T.Mod:5:8 `j` is not declared\n\
        T.Mod:7:9 expected INTEGER, found REAL; convert with `FLOOR(x)`\n  \
        compiling T: compilation FAILED\n";
    assert_eq!(compile(&mut session, source, ""), expected);
    assert!(session.image().read("T.rsc").is_err() && session.image().read("T.smb").is_err());
}

#[test]
fn an_error_is_reported_behind_any_number_of_lines() {
    let source = format!("MODULE T;{} ? END T.", "\n".repeat((1 << 20) - 1));
    let log = compile(&mut boot_with(&[]), source, "");
    assert!(log.starts_with("T.Mod:524287:2 ") && failed(&log), "{log}");
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let nested = |before: &str, middle: &str, after: &str, depth| {
        format!("{}{middle}{}", before.repeat(depth), after.repeat(depth))
    };
    let numbered = |count, each: fn(usize) -> String| (1..=count).map(each).collect::<String>();
    let parts = [
        (format!("CONST c = {};", nested("(", "1", ")", 200)), "nested"),
        (
            format!("VAR b: BOOLEAN; BEGIN b := {}", nested("b & ODD(ORD(", "b", "))", 5000)),
            "nested",
        ),
        (format!("BEGIN {}", nested("IF TRUE THEN ", "", " END", 5000)), "nested"),
        (nested("PROCEDURE P; ", "", " END P;", 5000), "nested"),
        (format!("VAR v: {};", nested("RECORD f: ", "SET", " END", 5000)), "nested"),
        (
            format!(
                "TYPE A0 = SET; {}",
                numbered(256, |n| format!("A{n} = ARRAY 1 OF A{};", n - 1))
            ),
            "255 deep",
        ),
        (format!("VAR {}", numbered(256, |n| format!("v{n}*: SET;"))), "too many exports"),
        (format!("TYPE {}", numbered(115, |n| format!("R{n}* = RECORD END;"))), "114 named types"),
        ("VAR a, b: ARRAY 3000000 OF SET;".to_owned(), "16 MiB"),
    ];
    let mut session = boot_with(&[]);
    for (part, words) in parts {
        let log = compile(&mut session, format!("MODULE T; {part} END T."), "");
        assert!(failed(&log) && log.contains(words), "{words}: {log}");
    }
    let statements = nested("IF TRUE THEN ", "", " END", 199);
    let source =
        format!("MODULE T; CONST c = {}; BEGIN {statements} END T.", nested("(", "1", ")", 199));
    assert!(!failed(&compile(&mut session, source, "")));
}

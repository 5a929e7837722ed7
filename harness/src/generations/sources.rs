//! The module sources on an image, and what each imports.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;

use risc5_compiler::import_order;
use risc5_compiler::syntax::ast::SYSTEM;
use risc5_disk_image::{DiskError, Image, text};

const SUFFIX: &str = ".Mod";

/// The imports of every module `M` whose file `M.Mod` begins, comments aside, with `MODULE M`.
pub(crate) struct Sources(BTreeMap<String, Vec<String>>);

impl Sources {
    /// Finds the sources, and turns CR LF in them into CR. A compiler would count both characters
    /// for the positions in its traps, and it rejects an LF within a hexadecimal string.
    pub fn prepare(image: &mut Image) -> Result<Sources, DiskError> {
        let mut modules = BTreeMap::new();
        for file in image.files()? {
            let Some(module) = file.name.strip_suffix(SUFFIX) else { continue };
            let contents = image.contents(&file)?;
            let characters = text::plain(&contents);
            let Some(imports) = imports(module, characters) else { continue };
            if characters.contains(&b'\n') {
                image.write(&file.name, &text::with_line_ends(characters, b'\r'))?;
            }
            modules.insert(module.to_owned(), imports);
        }
        Ok(Sources(modules))
    }

    pub fn contains(&self, module: &str) -> bool {
        self.0.contains_key(module)
    }

    /// What the source of `module` imports, if there is one.
    pub fn imports(&self, module: &str) -> Option<&[String]> {
        self.0.get(module).map(Vec::as_slice)
    }

    /// `top` and what it imports outside `resident`, in an order in which they can be compiled.
    /// The error names a module without a source.
    pub fn closure(&self, top: &str, resident: &HashSet<String>) -> Result<Vec<String>, String> {
        import_order([top.to_owned()], |module| {
            let imports = self.0.get(module).ok_or(module)?;
            Ok(imports.iter().filter(|&import| !resident.contains(import)).cloned().collect())
        })
    }

    /// All modules, in an order in which they can be compiled.
    pub fn all(&self) -> Vec<String> {
        let Ok(order) = import_order::<Infallible>(self.0.keys().cloned(), |module| {
            Ok(self.0[module].iter().filter(|import| self.contains(import)).cloned().collect())
        });
        order
    }
}

/// What `source` imports, if it is that of `module`. Errors are left for the compiler to report.
/// The seed's parser cannot serve here: the guest's compiler may accept files that the seed refuses.
fn imports(module: &str, source: &[u8]) -> Option<Vec<String>> {
    let mut tokens = Tokens(source);
    if tokens.next()? != b"MODULE" || tokens.next()? != module.as_bytes() {
        return None;
    }
    let mut imports = Vec::new();
    if tokens.next() == Some(b";") && tokens.next() == Some(b"IMPORT") {
        let mut last = &b""[..];
        for token in tokens {
            // With or without an alias, the real name is the last token of an import.
            if matches!(token, b"," | b";") && last != SYSTEM.as_bytes() {
                imports.push(String::from_utf8_lossy(last).into_owned());
            }
            if token == b";" {
                break;
            }
            last = token;
        }
    }
    Some(imports)
}

/// The words and single other characters of a source, which is enough for its heading.
struct Tokens<'a>(&'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let mut open_comments = 0_usize;
        loop {
            self.0 = match self.0 {
                [] => return None,
                [b'(', b'*', rest @ ..] => {
                    open_comments += 1;
                    rest
                }
                [b'*', b')', rest @ ..] if open_comments > 0 => {
                    open_comments -= 1;
                    rest
                }
                [byte, rest @ ..] if open_comments > 0 || *byte <= b' ' => rest,
                _ => break,
            };
        }
        let letters = self.0.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        self.0.split_off(..letters.max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_gives_the_real_names_of_the_imports() {
        let cases = [
            ("MODULE M; END M.", Some("")),
            ("(* (*MODULE N;*) *)\r\nMODULE (**) M;IMPORT A;", Some("A")),
            ("MODULE M; IMPORT SYSTEM, X := A (*, B*), S := SYSTEM, C; VAR a, b", Some("A C")),
            ("MODULE M; IMPORT A, (* unfinished", Some("A")),
            ("MODULE M1;", None),
            ("MODULE* M;", None),
            ("Notes on MODULE M;", None),
            ("", None),
        ];
        for (source, expected) in cases {
            let found = imports("M", source.as_bytes()).map(|names| names.join(" "));
            assert_eq!(found.as_deref(), expected, "{source}");
        }
    }
}

//! The image's compiler as a cross-compiler on the project's own system, all built by the seed.
//!
//! That serves where the seed cannot build the system under the compiler. The compiler's own modules
//! come from the image's sources. What it imports of the system comes from ours, with two exceptions:
//!
//! - `Texts` reads the sources, so it is the image's if the seed can build that on our system.
//! - `Oberon` is a small stand-in that uses this `Texts`.

use std::collections::{HashMap, HashSet};

use risc5_compiler::build::Output;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::{link, symbols};
use risc5_disk_image::{DiskError, Image, text};

use super::witness::{STARTED_BY_NAME, Witness, seed, seed_source};
use super::{Job, VerifyError};
use crate::generations::{Compiler, Generation, Tokens};
use crate::system_disk;

const TEXTS: &str = "Texts";
const OBERON: &str = "Oberon";
const BRIDGE: &str = "CrossHost";
const ENTRY: &str = "CrossCompiler";
/// Put before the name of a module if our system has loaded one of that name.
const PREFIX: &str = "Cross";

/// The modules that are added to our system.
struct Guests<'a> {
    host: &'a Image,
    /// The modules that our system loads as it boots.
    resident: HashSet<String>,
    objects: Vec<ObjectFile>,
    symbols: HashMap<String, Vec<u8>>,
}

pub fn witness(job: &Job) -> Result<Witness, VerifyError> {
    let host = system_disk::build(&risc5_os_modules::embedded()).expect("our own system builds");
    let mut resident = HashSet::new();
    for top in [link::DEFAULT_TOP_MODULE].into_iter().chain(STARTED_BY_NAME) {
        let modules = Generation::read(&host, top, &resident).expect("the seed's files are sound");
        resident.extend(modules.names().map(str::to_owned));
    }
    let mut guests = Guests { host: &host, resident, objects: Vec::new(), symbols: HashMap::new() };
    guests.build(job).map_err(VerifyError::NoCompilerBuilt)?;

    let mut image = disk(job, &host, &guests.resident)?;
    for object in &guests.objects {
        image.write(&ObjectFile::file_name(&object.name), &object.to_bytes())?;
    }
    let compiler = Compiler { module: ENTRY.into(), procedure: "Compile".into() };
    Ok(Witness { is_cross: true, ..Witness::of(image, compiler) })
}

impl Guests<'_> {
    fn build(&mut self, job: &Job) -> Result<(), String> {
        self.add_own(BRIDGE, include_str!("CrossHost.Mod"))?;
        let mut under_texts = self.resident.clone();
        under_texts.remove(TEXTS);
        let texts = job.sources.closure(TEXTS, &under_texts).unwrap_or_default();
        // Where this fails, imports of Texts lead to ours.
        _ = texts.iter().try_for_each(|module| self.add_images(job, module));

        let mut modules =
            job.sources.closure(&job.compiler.module, &self.resident).map_err(|e| e.to_string())?;
        modules.retain(|module| !self.symbols.contains_key(module));
        self.add_own(OBERON, &stand_in(job, &modules))?;
        modules.iter().try_for_each(|module| self.add_images(job, module))?;
        let (module, command) = (&job.compiler.module, &job.compiler);
        let entry = format!(
            "MODULE {ENTRY}; IMPORT Oberon, {module}; PROCEDURE Compile*; \
             BEGIN Oberon.EnterCommand; {command}; Oberon.LeaveCommand END Compile; END {ENTRY}."
        );
        self.add_own(ENTRY, &entry)
    }

    fn add_own(&mut self, module: &str, source: &str) -> Result<(), String> {
        let file = format!("the stand-in {module}");
        seed(&file, source.into(), |import| self.interface(import)).map(|built| self.add(built))
    }

    fn add_images(&mut self, job: &Job, module: &str) -> Result<(), String> {
        seed_source(job, module, |import| self.interface(import)).map(|built| self.add(built))
    }

    fn interface(&self, module: &str) -> Option<Vec<u8>> {
        self.symbols
            .get(module)
            .cloned()
            .or_else(|| self.host.read(&symbols::file_name(module)).ok())
    }

    fn add(&mut self, Output { mut object, symbols }: Output) {
        self.symbols.extend(symbols.map(|symbols| (object.name.clone(), symbols)));
        let imports = object.imports.iter_mut().map(|import| &mut import.name);
        for name in imports.chain([&mut object.name]) {
            if self.resident.contains(name) && self.symbols.contains_key(name) {
                name.insert_str(0, PREFIX);
            }
        }
        self.objects.push(object);
    }
}

/// The source of the stand-in for `Oberon`. It gets an empty procedure for each further one that the
/// compiler's `modules` name, such as those that collect garbage or set an exit status.
fn stand_in(job: &Job, modules: &[String]) -> String {
    const TEMPLATE: &str = include_str!("CrossOberon.Mod");
    let words = |module: &str| -> Vec<String> {
        let source = job.sources.file(module).and_then(|file| job.prepared.read(file).ok());
        let source = source.unwrap_or_default();
        Tokens(text::plain(&source)).map(|word| String::from_utf8_lossy(word).into()).collect()
    };
    let compiler: Vec<String> = modules.iter().flat_map(|module| words(module)).collect();

    let (original, mut further) = (words(OBERON), String::new());
    for declaration in original.split(|word| word == "PROCEDURE") {
        let [name, mark, rest @ ..] = declaration else { continue };
        let length = match rest.first().map(String::as_str) {
            Some("(") => rest.iter().position(|word| word == ")").map_or(0, |end| end + 1),
            _ => 0,
        };
        let is_proper = mark == "*" && rest.get(length).is_some_and(|word| word == ";");
        let is_called = compiler.windows(3).any(|it| it == [OBERON, ".", name]);
        if is_proper && is_called && !TEMPLATE.contains(&format!("PROCEDURE {name}*")) {
            further += &format!("PROCEDURE {name}* {}; END {name}; ", rest[..length].join(" "));
        }
    }
    TEMPLATE.replace("(*FURTHER*)", &further)
}

/// What our system needs to boot, with the image's sources. A module without a source has its symbol
/// file, so that its clients can be compiled.
fn disk(job: &Job, host: &Image, resident: &HashSet<String>) -> Result<Image, DiskError> {
    let mut image = host.clone();
    for file in host.files()? {
        let is_loaded = file.name.strip_suffix(".rsc").is_some_and(|it| resident.contains(it));
        if system_disk::is_source(&file.name) || system_disk::is_product(&file.name) && !is_loaded {
            image.remove(&file.name)?;
        }
    }
    let files = job.prepared.files()?;
    let interfaces = files.iter().map(|file| &file.name).filter(|name| {
        name.strip_suffix(".smb").is_some_and(|module| !job.sources.contains(module))
    });
    for name in interfaces.chain(job.sources.files()) {
        image.write(name, &job.prepared.read(name)?)?;
    }
    Ok(image)
}

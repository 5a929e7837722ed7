//! The system that the seed builds from an image's sources.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;

use risc5_compiler::build::{Found, Output, build};
use risc5_compiler::object::{Key, ObjectFile};
use risc5_compiler::syntax::Source;
use risc5_compiler::{import_order, link, symbols};
use risc5_disk_image::{DiskError, Image};

use super::products::Binaries;
use super::{BOOT_AREA, Job, VerifyError};
use crate::generations::Compiler;

/// What the boot area loads by name, and so is under the compiler without being imported.
pub const STARTED_BY_NAME: [&str; 2] = ["Oberon", "System"];

#[derive(Clone)]
pub struct Witness {
    /// A disk with the image's sources, on which the seed has made the object files and the boot area.
    pub image: Image,
    /// The command that compiles there.
    pub compiler: Compiler,
    /// The first module that the seed could not build, and why.
    pub obstacle: Option<String>,
    /// Whether another system is to take over if this one lacks memory.
    pub gives_up: bool,
    /// Whether the system under the compiler is the project's, and not the image's.
    pub is_cross: bool,
    /// The symbol files by which the host finds its way in the system. They go before anything is compiled.
    pub scaffolding: Vec<String>,
    /// The shipped binaries that it has all the same, and why.
    pub stand_ins: BTreeMap<String, String>,
}

/// The binaries for a witness, by module.
#[derive(Default)]
struct Parts {
    objects: BTreeMap<String, ObjectFile>,
    symbols: HashMap<String, Vec<u8>>,
    obstacle: Option<String>,
    stand_ins: BTreeMap<String, String>,
}

impl Witness {
    /// A system that needs nothing more.
    pub fn of(image: Image, compiler: Compiler) -> Witness {
        let (scaffolding, stand_ins) = (Vec::new(), BTreeMap::new());
        Witness {
            image,
            compiler,
            obstacle: None,
            gives_up: false,
            is_cross: false,
            scaffolding,
            stand_ins,
        }
    }

    pub fn build(job: &Job) -> Result<Witness, VerifyError> {
        if job.prepared.has_rescue_system() {
            return Err(VerifyError::RescueSystem);
        }
        let roots = [job.top_module(), &job.compiler.module].into_iter().chain(STARTED_BY_NAME);
        let needed = closure(job, roots.map(str::to_owned));
        let mut parts = Parts::default();
        // The others are built too, in case the system loads one of them by name.
        for module in closure(job, needed.iter().cloned().chain(job.sources.all())) {
            match seed_source(job, &module, |import| parts.symbols.get(import).cloned()) {
                Ok(Output { object, symbols }) => parts.add(&module, Some(object), symbols),
                Err(why) if needed.contains(&module) => parts.stand_in(job, module, why)?,
                Err(_) => {}
            }
        }

        let mut image = without_binaries(job)?;
        let core = parts.shipped_core(job);
        let is_missing = |m: &&String| !parts.objects.contains_key(*m) && !core.contains_key(*m);
        if let Some(module) = needed.iter().find(is_missing).cloned() {
            return Err(VerifyError::NoStandIn { why: parts.stand_ins[&module].clone(), module });
        }
        parts.bind(&core);
        for (module, object) in &parts.objects {
            image.write(&ObjectFile::file_name(module), &object.to_bytes())?;
        }
        if core.is_empty() {
            let area = link::link(job.top_module(), |file| image.read(file))?;
            image.write_boot_area(&area.bytes)?;
        }
        let mut scaffolding = Vec::new();
        for module in needed.iter().filter(|module| job.sources.contains(module)) {
            let file = symbols::file_name(module);
            let symbols = match parts.stand_ins.contains_key(module) {
                true => job.prepared.read(&file).ok(),
                false => parts.symbols.remove(module),
            };
            if let Some(symbols) = symbols {
                image.write(&file, &symbols)?;
                scaffolding.push(file);
            }
        }
        let Parts { stand_ins, obstacle, .. } = parts;
        Ok(Witness { scaffolding, stand_ins, obstacle, ..Witness::of(image, job.compiler.clone()) })
    }
}

/// What the seed makes of the image's source of `module`, or why it makes nothing.
pub fn seed_source(
    job: &Job,
    module: &str,
    interface: impl Fn(&str) -> Option<Vec<u8>>,
) -> Result<Output, String> {
    let file = job.sources.file(module).ok_or_else(|| job.no_source(module).to_string())?;
    seed(file, job.prepared.read(file).map_err(|error| error.to_string())?, interface)
}

/// The same for any `text`. `interface` gives the symbol file of an import.
pub fn seed(
    file: &str,
    text: Vec<u8>,
    interface: impl Fn(&str) -> Option<Vec<u8>>,
) -> Result<Output, String> {
    let source = Source::new(file, text).map_err(|error| error.to_string())?;
    let library = |import: &str| {
        Ok(interface(import)
            .map(|bytes| Found::Symbols { name: symbols::file_name(import), bytes }))
    };
    let unit = build(vec![source], library).units.pop().expect("a unit for each source");
    unit.output.ok_or_else(|| {
        let errors = unit.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let first =
            errors.take(1).map(|e| format!("line {} of {file}: {}", e.span.line, e.message));
        format!("the seed refuses {}", first.collect::<String>())
    })
}

impl Parts {
    fn add(&mut self, module: &str, object: Option<ObjectFile>, symbols: Option<Vec<u8>>) {
        self.objects.extend(object.map(|object| (module.to_owned(), object)));
        self.symbols.extend(symbols.map(|symbols| (module.to_owned(), symbols)));
    }

    fn stand_in(&mut self, job: &Job, module: String, why: String) -> Result<(), DiskError> {
        let shipped = Binaries::read(&job.prepared, &module)?.symbols;
        let symbols = shipped.and_then(|bytes| self.with_present_keys(&bytes));
        self.add(&module, job.shipped_object(&module), symbols);
        self.obstacle.get_or_insert(format!("{module}: {why}"));
        self.stand_ins.insert(module, why);
        Ok(())
    }

    /// Older compilers spell the same interface otherwise than the seed, so its key is another.
    fn with_present_keys(&self, shipped: &[u8]) -> Option<Vec<u8>> {
        let mut interface = symbols::read(shipped).ok()?;
        for id in interface.types.ids() {
            let Some(name) = &mut interface.types[id].name else { continue };
            if let Some(home) = self.symbols.get(&name.module) {
                name.key = symbols::read(home).ok()?.key;
            }
        }
        Some(symbols::write(&interface).ok()?.bytes)
    }

    /// If a module that must stand in exists only in the boot area, all of that stands in.
    /// This gives the keys of its modules then, and otherwise nothing.
    fn shipped_core(&mut self, job: &Job) -> HashMap<String, Key> {
        let core: Vec<(&str, Key)> = link::linked_modules(&job.boot_area).collect();
        let Some((lacking, _)) = core.iter().find(|(module, _)| {
            self.stand_ins.contains_key(*module) && !self.objects.contains_key(*module)
        }) else {
            return HashMap::new();
        };
        let why = format!("{lacking} has no object file outside the boot area");
        for module in core.iter().map(|&(module, _)| module).chain([BOOT_AREA]) {
            self.stand_ins.entry(module.to_owned()).or_insert_with(|| why.clone());
        }
        core.into_iter().map(|(module, key)| (module.to_owned(), key)).collect()
    }

    /// Has each import ask for the key that the loader will find.
    fn bind(&mut self, core: &HashMap<String, Key>) {
        let own = self.objects.iter().map(|(module, object)| (module.clone(), object.key));
        let keys: HashMap<String, Key> = own.chain(core.clone()).collect();
        for import in self.objects.values_mut().flat_map(|object| &mut object.imports) {
            import.key = keys.get(&import.name).copied().unwrap_or(import.key);
        }
    }
}

/// `roots` and all under them, each behind its imports.
fn closure(job: &Job, roots: impl Iterator<Item = String>) -> Vec<String> {
    let Ok(order) = import_order::<Infallible>(roots, |module| {
        Ok(job.sources.imports(module).map(<[String]>::to_vec).unwrap_or_else(|| {
            let imports = job.shipped_object(module).unwrap_or_default().imports;
            imports.into_iter().map(|import| import.name).collect()
        }))
    });
    order
}

/// A module without a source keeps its symbol file, so that its clients can be compiled.
fn without_binaries(job: &Job) -> Result<Image, DiskError> {
    let mut image = job.prepared.clone();
    for file in job.prepared.files()? {
        let Some(module) = Binaries::module(&file.name) else { continue };
        if job.sources.contains(module) || file.name != symbols::file_name(module) {
            image.remove(&file.name)?;
        }
    }
    Ok(image)
}

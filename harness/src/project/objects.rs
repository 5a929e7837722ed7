//! What the object files of compiled imports add to a build. Unlike a symbol file, an object file
//! lists all the imports of its module.

use std::collections::HashMap;
use std::convert::Infallible;

use risc5_compiler::build::Build;
use risc5_compiler::diagnostic::{Diagnostic, Severity};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::heading;
use risc5_compiler::{import_cycle, import_order};

use super::Search;

/// The modules that loading a build would load.
#[derive(Default)]
pub(super) struct Loaded {
    imports: HashMap<String, Vec<String>>,
    /// The modules that only the system has.
    on_system: Vec<String>,
    /// What the object files in the folders import, and the build lacks.
    pub behind_objects: Vec<String>,
    has_cycle: bool,
}

impl Loaded {
    /// Follows the imports of `build`. A file that is missing or damaged is left to the loader.
    pub fn by(build: &Build, search: &Search) -> Loaded {
        let objects = build.units.iter().flat_map(|unit| &unit.output).map(|it| &it.object);
        let built: HashMap<_, _> = objects.clone().map(|it| (it.name.as_str(), it)).collect();
        let names = |object: &ObjectFile| -> Vec<_> {
            object.imports.iter().map(|import| import.name.clone()).collect()
        };
        let parse = |file: Option<Vec<u8>>| ObjectFile::parse(&file?).ok();
        let on_system = |module: &str| search.on_system(&ObjectFile::file_name(module)).ok()?;
        // The system's modules lead back to a build only if it replaces one that is there.
        let follows_system =
            search.has_used_system() && built.keys().any(|module| on_system(module).is_some());

        let mut loaded = Loaded::default();
        let roots = objects.map(|object| object.name.clone());
        let Ok(order) = import_order::<Infallible>(roots, |module| {
            let mut imports = Vec::new();
            if let Some(object) = built.get(module) {
                imports = names(object);
            } else if let Some(object) = parse(search.object_in_folder(module).ok().flatten()) {
                imports = names(&object);
                let lacking = imports.iter().filter(|name| !built.contains_key(name.as_str()));
                loaded.behind_objects.extend(lacking.cloned());
            } else if follows_system && let Some(object) = parse(on_system(module)) {
                imports = names(&object);
                loaded.on_system.push(module.to_owned());
            }
            loaded.imports.insert(module.to_owned(), imports.clone());
            Ok(imports)
        });
        let places: HashMap<_, _> = order.iter().zip(0..).collect();
        loaded.has_cycle = (loaded.imports.iter())
            .any(|(module, imports)| imports.iter().any(|it| places[it] >= places[module]));
        loaded
    }

    /// Reports the first import of `build` that leads back to its module. If the way there passes
    /// through the system, the severity is `through_system`.
    pub fn report_cycle(mut self, build: &mut Build, through_system: Option<Severity>) {
        if self.has_cycle {
            let system: Vec<_> =
                self.on_system.iter().filter_map(|it| self.imports.remove_entry(it)).collect();
            if !self.report(build, Severity::Error)
                && let Some(severity) = through_system
            {
                self.imports.extend(system);
                self.report(build, severity);
            }
        }
    }

    fn report(&self, build: &mut Build, severity: Severity) -> bool {
        let imports_of = |module: &str| self.imports.get(module).map_or(&[][..], Vec::as_slice);
        for unit in &mut build.units {
            let Some(heading) = heading(&unit.source) else { continue };
            let mut imports = heading.imports.iter();
            let Some(cycle) =
                imports.find_map(|it| import_cycle(heading.name.name, it.module, imports_of))
            else {
                continue;
            };
            let help = "the loader refuses a module that imports itself, also through compiled \
                        ones; if one of those is out of date, compile it first";
            unit.diagnostics.insert(0, Diagnostic { severity, ..cycle.with_help(help) });
            unit.output.take_if(|_| severity == Severity::Error);
            return true;
        }
        false
    }
}

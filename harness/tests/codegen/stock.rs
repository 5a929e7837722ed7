//! Our compilers' modules among those of the stock compiler.

use std::fs;

use risc5_compiler::link::{DEFAULT_TOP_MODULE, link};
use risc5_compiler::object::ObjectFile;
use risc5_disk_image::{Image, text};
use risc5_driver::Session;
use test_support::{dated_image, dated_images, test_needing};

use crate::{COMPILERS, Compiler, boot, run, wheel};

const LIBRARY: &str = include_str!("Library.Mod");
const CLIENT: &str = include_str!("Client.Mod");

const CHECKSUMS: [(&str, u32); 10] = [
    ("Crc", 935_850_386),
    ("HashTable", 7_518_337),
    ("MatMul", 2_514_627),
    ("Queens", 686_032_704),
    ("QuickSort", 4_209_173),
    ("Recurse", 9_864_247),
    ("Search", 1_085_098),
    ("Sieve", 228_395_545),
    ("Tokenizer", 11_926_504),
    ("Tree", 11_158_643),
];

fn compile_in_guest(session: &mut Session, module: &str, source: &str) {
    let name = format!("{module}.Mod");
    session.put_file(&name, &text::to_guest(&name, source.as_bytes())).unwrap();
    run(session, &format!("ORP.Compile {name}/s"));
}

/// Builds either module with one of ours and the other with the compiler of `image`.
fn check_calls_both_ways(compiler: Compiler, image: &Image) {
    let mut with_library = image.clone();
    compiler.install(&[LIBRARY], &mut with_library);
    let mut stock_client = boot(with_library);
    compile_in_guest(&mut stock_client, "Client", CLIENT);

    let mut builder = boot(image.clone());
    compile_in_guest(&mut builder, "Library", LIBRARY);
    let mut with_client = builder.image();
    compiler.install(&[CLIENT], &mut with_client);

    for mut session in [stock_client, boot(with_client)] {
        session.take_log();
        assert_eq!(run(&mut session, "Client.Run").log, " 66 7 303 42 1 2 3 25 14 9 11 1\n");
    }
}

#[test]
fn our_modules_and_stock_modules_call_each_other_on_the_wheel() {
    for compiler in COMPILERS {
        check_calls_both_ways(compiler, &wheel());
    }
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn our_modules_and_stock_modules_call_each_other_on_the_dated_images() {
    for image in dated_images() {
        for compiler in COMPILERS {
            check_calls_both_ways(compiler, &Image::open(image.path()).unwrap());
        }
    }
}

#[test]
fn the_benchmark_programs_print_their_checksums() {
    for (module, checksum) in CHECKSUMS {
        let path = test_support::workspace().join(format!("benches/programs/tuning/{module}.Mod"));
        for compiler in COMPILERS {
            let mut image = wheel();
            compiler.install(&[fs::read(&path).unwrap()], &mut image);
            let log = run(&mut boot(image), &format!("{module}.Run")).log;
            assert_eq!(log, format!("{module} {checksum}\n"), "{compiler:?}");
        }
    }
}

fn check_reproduction(compiler: Compiler) {
    let shipped = Image::open(dated_image("2020-08-18")).unwrap();
    let files = shipped.files().unwrap();
    let names = files.iter().map(|file| file.name.to_string());
    let sources: Vec<Vec<u8>> = names
        .filter_map(|name| shipped.read(&format!("{}.Mod", name.strip_suffix(".rsc")?)).ok())
        .collect();

    let mut image = shipped.clone();
    let objects = compiler.install(&sources, &mut image);
    assert_eq!(objects.len(), 38);
    let area = link(DEFAULT_TOP_MODULE, |name| image.read(name)).unwrap();
    image.write_boot_area(&area.bytes).unwrap();

    let mut session = boot(image);
    assert_eq!(session.screen_crc32(), 0xEF04_E8C1);
    for object in &objects {
        run(&mut session, &format!("ORP.Compile {}.Mod", object.name));
    }
    let rebuilt = session.image();
    for object in &objects {
        let name = ObjectFile::file_name(&object.name);
        let expected = shipped.read(&name).unwrap();
        assert!(object.to_bytes() != expected, "{name} did not have to be written");
        assert!(rebuilt.read(&name).unwrap() == expected, "{name} differs");
    }
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn the_system_of_2020_as_the_seed_builds_it_reproduces_the_shipped_object_files() {
    check_reproduction(Compiler::Seed);
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn the_system_of_2020_once_optimized_reproduces_the_shipped_object_files() {
    check_reproduction(Compiler::Optimizing);
}

//! The time of each job on large image files: a full disk of large files, a nearly full one of
//! tiny files, and a stock-sized system on a 32 GiB card.

use std::fs::File;
use std::path::Path;

use criterion::Criterion;
use risc5_disk_image::{Image, Kind};

const CARD_BYTES: u64 = 32 << 30;

fn make(path: &Path, kind: Kind, files: usize, length: usize) {
    let (mut image, contents) = (Image::new(kind), vec![1; length]);
    (0..files).for_each(|number| image.write(&format!("File{number}"), &contents).unwrap());
    image.save(path).unwrap();
    if kind == Kind::Card {
        File::options().write(true).open(path).unwrap().set_len(CARD_BYTES).unwrap();
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let folder = tempfile::tempdir().unwrap();
    let shapes = [
        ("large", Kind::FileSystem, 650, 100_000),
        ("tiny", Kind::FileSystem, 60_000, 500),
        ("card", Kind::Card, 136, 6500),
    ];
    for (shape, kind, files, length) in shapes {
        let path = folder.path().join(shape);
        make(&path, kind, files, length);
        let open = || Image::open(&path).unwrap();
        let mut group = criterion.benchmark_group(shape);
        group.bench_function("read one file", |bencher| {
            bencher.iter(|| open().read("File100").unwrap())
        });
        group.bench_function("check", |bencher| bencher.iter(|| open().files().unwrap()));
        group.bench_function("put one file", |bencher| {
            bencher.iter(|| Image::update(&path, |image| image.write("New", &[2; 10_000])).unwrap())
        });
        group
            .bench_function("compare", |bencher| bencher.iter(|| open().compare(&open()).unwrap()));
    }
    criterion.final_summary();
}

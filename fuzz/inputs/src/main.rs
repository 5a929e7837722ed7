//! The coverage-guided program. `cargo xtask fuzz` builds and runs it.
//!
//! Its arguments are libFuzzer's, so the environment says the rest: `RISC5_FUZZ_TARGET` names the
//! target, and `RISC5_FUZZ_SEEDS` a folder to write its seeds to. Without a target it lists them all.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use risc5_fuzz_inputs::{Mutator, TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let Ok(name) = env::var("RISC5_FUZZ_TARGET") else {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0);
    };
    TARGETS.iter().find(|target| target.name == name).expect("a target of that name")
});
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| (TARGET.seeds)());
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new(TARGET.shape, &SEEDS));

fn prepare() {
    #[cfg(unix)]
    reserve_signal_stack();
    LazyLock::force(&MUTATOR);
    if let Some(folder) = env::var_os("RISC5_FUZZ_SEEDS") {
        for (number, seed) in SEEDS.iter().enumerate() {
            let path = Path::new(&folder).join(number.to_string());
            fs::write(path, seed).expect("the folder takes the seeds");
        }
    }
}

/// libFuzzer saves a crashing input in a signal handler, which needs room when the stack is full.
#[cfg(unix)]
fn reserve_signal_stack() {
    let room = vec![0_u8; 1 << 20].leak();
    let stack = libc::stack_t { ss_sp: room.as_mut_ptr().cast(), ss_flags: 0, ss_size: room.len() };
    // SAFETY: `stack` describes memory that is never freed, and that nothing else refers to.
    let status = unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    assert_eq!(status, 0, "the system grants a stack for signals");
}

fuzz_target!(init: prepare(), |input: &[u8]| {
    (TARGET.check)(input);
});

fuzz_mutator!(|buffer: &mut [u8], length: usize, limit: usize, seed: u32| {
    let mut input = buffer[..length].to_vec();
    if !MUTATOR.change(&mut input, &mut Rng::with_seed(seed.into())) {
        return fuzzer_mutate(buffer, length, limit);
    }
    input.truncate(limit);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
});

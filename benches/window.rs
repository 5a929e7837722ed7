//! What `risc5 run` costs at rest, and how soon it answers. It needs Linux and Xvfb.

#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/window/desktop.rs"]
mod desktop;

fn main() {
    #[cfg(target_os = "linux")]
    for (engine, zoom) in [("jit", 1), ("interp", 1), ("jit", 2)] {
        linux::measure(engine, zoom);
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Child;
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

    use crate::desktop::{Desktop, terminate};

    const REST: Duration = Duration::from_secs(4);
    const MOVES: i16 = 100;

    pub fn measure(engine: &str, zoom: i16) {
        let desktop = Desktop::new(1024 * zoom as u16, 768 * zoom as u16);
        let mut command = desktop.command(env!("CARGO_BIN_EXE_risc5"));
        command.args(["run", "--read-only", "--engine", engine, "--zoom", &zoom.to_string()]);
        let mut run = command.arg(test_support::wheel()).spawn().unwrap();
        thread::sleep(Duration::from_secs(2));

        let before = processor_time(&run);
        thread::sleep(REST);
        let share = 100.0 * (processor_time(&run) - before).div_duration_f64(REST);
        let mut delays: Vec<_> = (0..MOVES).map(|number| delay(&desktop, number, zoom)).collect();
        delays.sort();
        terminate(&mut run);

        let [median, slow] = [50, 95].map(|percent| delays[delays.len() * percent / 100]);
        println!(
            "{engine}, zoom {zoom}: {share:.2} % of a core at rest (target 3); pointer to pixels \
             {median:.1?} median, {slow:.1?} at the 95th percentile (target 33 ms)"
        );
    }

    /// The time that all threads of a process have spent on a processor.
    fn processor_time(process: &Child) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", process.id())).unwrap();
        let time = |statistics: String| statistics.split(' ').next().unwrap().parse().unwrap();
        let read = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("schedstat"));
        threads.map(|thread| Duration::from_nanos(time(read(thread.unwrap()).unwrap()))).sum()
    }

    /// The time from a move of the pointer until the guest's arrow is on the desktop there.
    fn delay(desktop: &Desktop, number: i16, zoom: i16) -> Duration {
        // Pauses of different lengths meet the window in each phase of its loop.
        thread::sleep(Duration::from_micros(30_000 + 97 * number as u64));
        let (x, y) = (zoom * (100 + 200 * (number % 2)), zoom * 100);
        let (connection, root) = (&desktop.connection, desktop.root());
        let started = Instant::now();
        connection.warp_pointer(x11rb::NONE, root, 0, 0, 0, 0, x, y).unwrap();
        loop {
            let patch = connection.get_image(ImageFormat::Z_PIXMAP, root, x, y, 8, 8, 0xFF);
            if patch.unwrap().reply().unwrap().data.contains(&0xFF) {
                return started.elapsed();
            }
            thread::sleep(Duration::from_micros(250));
        }
    }
}

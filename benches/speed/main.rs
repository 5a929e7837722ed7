//! The speed of the product beside its peers. `docs/performance.md` explains the figures.

mod disk_wait;
mod engines;
mod host;
mod optimizer;
mod system;
mod table;

use std::time::Duration;

use criterion::Criterion;

fn main() -> anyhow::Result<()> {
    if std::env::args().any(|argument| argument == "optimizer") {
        return optimizer::print_targets();
    }
    let criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    let mut table = table::Table::new(criterion);
    engines::measure(&mut table);
    host::measure(&mut table);
    table.print();
    system::print_cycles();
    optimizer::print_targets()
}

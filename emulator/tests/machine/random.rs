//! Every engine follows the plain rules on random programs. `RISC5_SCENARIOS` asks for more of them.

use risc5_emulator::testing::{Coverage, Scenario};

use crate::engines;

#[test]
fn engines_agree_with_the_rules_on_random_programs() {
    let scenarios = std::env::var("RISC5_SCENARIOS").map_or(1500, |count| count.parse().unwrap());
    for index in 1..engines().len() {
        let mut coverage = Coverage::default();
        for seed in 0..scenarios {
            let scenario = Scenario { seed, cycles: 300_000, hardware_only: false };
            if let Err(difference) = scenario.check(engines().swap_remove(index), &mut coverage) {
                panic!("{}: {difference}", engines()[index].name());
            }
        }
        let Coverage { executed, skipped, in_handler, breakpoints, port_stops, .. } = coverage;
        assert!(executed > 10_000 * scenarios && skipped > 10_000 * scenarios, "{coverage:?}");
        assert!(
            [in_handler, breakpoints, port_stops, coverage.self_modified, coverage.other_mode]
                .iter()
                .all(|&count| count > scenarios / 50),
            "{coverage:?}"
        );
    }
}

#[test]
fn restoring_a_snapshot_and_running_on_is_as_never_having_stopped() {
    for (index, seed) in (0..engines().len()).flat_map(|index| (0..150).map(move |it| (index, it)))
    {
        let scenario = Scenario { seed, cycles: 300_000, hardware_only: false };
        if let Err(difference) = scenario.check_going_back(engines().swap_remove(index)) {
            panic!("{}: {difference}", engines()[index].name());
        }
    }
}

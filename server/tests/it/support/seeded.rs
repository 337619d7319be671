//! Runs a property test the same way every time.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub fn for_all<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let run = |input| {
        test(input);
        Ok(())
    };
    TestRunner::new(config).run(&inputs, run).unwrap();
}

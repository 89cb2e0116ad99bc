//! Small inputs for the tests of the public API, here and in tests/api.

use std::path::{Path, PathBuf};

use brushfire::{CellCost, Grid, Passable};
use proptest::test_runner::{Config, RngSeed};

// These use function pointers so that each has a single type. Every new rule type would compile its
// own copy of the generic code.
pub const DIGITS: CellCost<fn(&char) -> Option<u32>> = CellCost(|cell| cell.to_digit(10));
pub const FLOOR: Passable<fn(&char) -> bool> = Passable(|cell| *cell != '#');

/// Parses a grid whose rows are separated by `/`.
pub fn grid(rows: &str) -> Grid<char> {
    rows.replace('/', "\n").parse().unwrap()
}

pub fn read(file: impl AsRef<Path>) -> String {
    let file = file.as_ref();
    std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

pub fn real_data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("BRUSHFIRE_DATA").expect("BRUSHFIRE_DATA is not set")).join(path)
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() }
}

//! The crate as its users see it. The kernels' property tests are beside the kernels.

mod bfs;
mod boards;
mod grid;
mod hill;
#[cfg(feature = "image")]
mod picture;
mod published;
mod readers;
mod router;
#[cfg(feature = "serde")]
mod stored;
mod weighted;

use std::path::{Path, PathBuf};

use brushfire::Grid;
use proptest::test_runner::{Config, RngSeed};

/// Rows parted by `/`.
fn grid(rows: &str) -> Grid<char> {
    rows.replace('/', "\n").parse().unwrap()
}

fn read(file: impl AsRef<Path>) -> String {
    let file = file.as_ref();
    std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

fn real_data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("BRUSHFIRE_DATA").expect("BRUSHFIRE_DATA is not set")).join(path)
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Config::default() }
}

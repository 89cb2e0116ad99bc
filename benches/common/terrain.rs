//! Maps whose steps differ in cost.

use brushfire::{Grid, Pos};
use fastrand::Rng;

use super::maps::data_folder;

/// Heights in metres: a real terrain, or a generated one.
pub fn terrain() -> (&'static str, Grid<u16>) {
    let Some(data) = data_folder() else { return ("hills", hills(400)) };
    let image = image::open(data.join("terrain/jacksboro.png")).unwrap().into_luma16();
    let dim = (image.height() as usize, image.width() as usize);
    ("jacksboro", Grid::from_vec(dim, image.into_raw()).unwrap())
}

/// Rolling ground with some roughness, alike at every size.
pub fn hills(side: usize) -> Grid<u16> {
    let mut rng = Rng::with_seed(5);
    let wave = |at| 200.0 + 100.0 * (at as f64 / 17.0).sin() + 60.0 * (at as f64 / 7.3).cos();
    let waves: Vec<u16> = (0..side).map(|at| wave(at) as u16).collect();
    Grid::from_fn((side, side), |pos| waves[pos.row] + waves[pos.col] + rng.u16(..12)).unwrap()
}

/// Random digits from `least` to 9.
pub fn digits(side: usize, least: u8) -> Grid<u8> {
    let mut rng = Rng::with_seed(7);
    Grid::from_fn((side, side), |_| rng.u8(least..=9)).unwrap()
}

/// What each cell costs to enter, by the band of heights that it lies in. A wall is 0.
pub fn banded(floors: &Grid<bool>, heights: &Grid<u16>) -> Grid<u8> {
    const BAND_METRES: usize = 100;
    let cost = |pos: Pos| {
        let height = heights[(pos.row % heights.nrows(), pos.col % heights.ncols())];
        [1, 2, 4, 8, 4, 2][usize::from(height) / BAND_METRES % 6] * u8::from(floors[pos])
    };
    Grid::from_fn(floors.dim(), cost).unwrap()
}

/// The rule for a [`banded`] map.
pub fn toll(cell: &u8) -> Option<u8> {
    (*cell > 0).then_some(*cell)
}

pub fn effort(from: u16, to: u16) -> f64 {
    1.0 + f64::from(from.abs_diff(to)) / 4.0
}

/// Seconds for each metre, by Tobler's hiking function, between cells of 90 metres.
pub fn pace(from: u16, to: u16, length: f64) -> f64 {
    let slope = (f64::from(to) - f64::from(from)) / (90.0 * length);
    0.6 * (3.5 * (slope + 0.05).abs()).exp()
}

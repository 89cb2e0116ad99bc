//! `--gif`. Each robot is a square of its own colour, and its goal is a pale square of that colour.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use anyhow::Result;
use brushfire::{Grid, Picture, Schedule};
use indicatif::ProgressIterator;

use crate::gif::Gif;

/// The pixels along the longer side, unless the map has more cells than that.
const EXTENT: usize = 500;

/// The golden angle, in turns. Hues that are this far apart stay distinct for the most robots.
const HUE_STEP: f64 = 0.381_966;

fn colour(nth: usize) -> [u8; 3] {
    let wave = |third: f64| (TAU * (nth as f64 * HUE_STEP + third / 3.0)).cos();
    [0.0, 1.0, 2.0].map(|third| (120.0 + 110.0 * wave(third)) as u8)
}

fn pale(colour: [u8; 3]) -> [u8; 3] {
    colour.map(|level| 255 - (255 - level) / 3)
}

pub fn save(file: &Path, open_cells: &Grid<bool>, schedule: &Schedule) -> Result<()> {
    let cell_size = (EXTENT / open_cells.nrows().max(open_cells.ncols())).clamp(1, 32);
    let last = schedule.makespan();
    let mut goals = Picture::walls(open_cells, |open| *open).cell_size(cell_size as u32);
    for (nth, agent) in schedule.agents().enumerate() {
        goals = goals.fill(schedule.position(agent, last), pale(colour(nth)));
    }
    let mut bytes = Vec::new();
    let mut gif = Gif::new(&mut bytes)?;
    for tick in (0..last + 1).progress() {
        let mut picture = goals.clone();
        for (nth, agent) in schedule.agents().enumerate() {
            picture = picture.fill(schedule.position(agent, tick), colour(nth));
        }
        gif.show(&picture, if tick == last { 1500 } else { 150 })?;
    }
    drop(gif);
    Ok(fs::write(file, bytes)?)
}

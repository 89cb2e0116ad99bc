//! Draws equal distances from one cell: an octagon by eight-way steps, and a circle by `Eikonal`.
//!
//!     cargo run --features image --example isochrones -- isochrones.png

#[path = "common/exit.rs"]
mod exit;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use brushfire::image::{ImageFormat, Rgb, RgbImage, imageops};
use brushfire::{Dijkstra, Eikonal, Grid, MeanCost, Moves, Picture};
use clap::Parser;
use font8x8::legacy::BASIC_LEGACY;

const SIDE: usize = 161;
const MIDDLE: (usize, usize) = (SIDE / 2, SIDE / 2);
const RADIUS: f64 = 76.0;
const FAR_CELL: (usize, usize) = (54, 142);

/// The width and height of a letter in pixels, which is twice the font's own size.
const LETTER: u32 = 16;

/// Draws the cells within one distance, by eight-way steps and at any angle.
#[derive(Parser)]
struct Options {
    /// The picture to write
    png: PathBuf,
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    let plain = Grid::from_elem((SIDE, SIDE), 1.0)?;
    let cost = |cost: &f64| Some(*cost);
    let blank = Picture::new(&plain, |_| [255; 3]).cell_size(2);

    let dijkstra = Dijkstra::new(MeanCost(cost)).moves(Moves::EIGHT).max_cost(RADIUS);
    let steps = dijkstra.distances(&plain, MIDDLE)?;
    let path = steps.path_to(FAR_CELL).context("the far cell is out of range")?;
    let octagon = blank.clone().distances(&steps).path(&path).render()?;

    let surface = Eikonal::new(cost).max_cost(RADIUS).distances(&plain, MIDDLE)?;
    let line = surface.line_from(FAR_CELL).context("the far cell is out of range")?;
    let circle = blank.cost_surface(&surface).any_angle_line(&line).render()?;

    let (width, height) = octagon.dimensions();
    let mut both = RgbImage::from_pixel(2 * width, height + 2 * LETTER, Rgb([255; 3]));
    for (left, panel, label) in [(0, octagon, "Dijkstra, 8 ways"), (width, circle, "Eikonal")] {
        imageops::replace(&mut both, &panel, left.into(), 0);
        let label = lettering(label);
        let (x, y) = (left + (width - label.width()) / 2, height + LETTER / 2);
        imageops::replace(&mut both, &label, x.into(), y.into());
    }
    both.save_with_format(&options.png, ImageFormat::Png)
        .with_context(|| options.png.display().to_string())?;
    println!(
        "{} cells by steps, and {} at any angle",
        steps.iter().count(),
        surface.iter().count()
    );
    Ok(())
}

/// Draws a line of ASCII text in black on white.
fn lettering(text: &str) -> RgbImage {
    RgbImage::from_fn(LETTER * text.len() as u32, LETTER, |x, y| {
        let glyph = BASIC_LEGACY[usize::from(text.as_bytes()[(x / LETTER) as usize])];
        let is_ink = glyph[y as usize / 2] >> (x % LETTER / 2) & 1 == 1;
        Rgb([if is_ink { 0 } else { 255 }; 3])
    })
}

//! Heights with a scale.

use std::path::Path;

use anyhow::{Context, Result, bail};
use brushfire::{Grid, Moves};
use image::DynamicImage;

use crate::{ascii_grid, input};

#[derive(Debug)]
pub struct Raster {
    /// In metres, with NaN where there is no data.
    pub heights: Grid<f64>,
    /// From row to row and from column to column, in metres.
    pub cell_size: (f64, f64),
    /// Where that size came from.
    pub size_origin: &'static str,
}

impl Raster {
    pub fn open(file: &Path) -> Result<Self> {
        if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return input::load(file, ascii_grid::parse);
        }
        let image = image::open(file).with_context(|| file.display().to_string())?;
        let DynamicImage::ImageLuma16(image) = image else {
            bail!("{}: heights must be 16-bit grey, not {:?}", file.display(), image.color());
        };
        let dim = (image.height() as usize, image.width() as usize);
        Ok(Self::unscaled(Grid::from_vec(
            dim,
            image.iter().map(|&height| height.into()).collect(),
        )?))
    }

    /// Hills made of waves, each shorter and lower than the last.
    pub fn generate() -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(11);
        let mut wave =
            |nth| (50.0 * 0.962_f64.powi(nth), (rng.f64() * 6.3).sin_cos(), rng.f64() * 6.3);
        let waves: Vec<_> = (0..110).map(&mut wave).collect();
        Ok(Self::unscaled(Grid::from_fn((200, 400), |pos| {
            let height = |&(size, (down, right), phase): &(f64, (f64, f64), f64)| {
                2.2 * size * ((pos.row as f64 * down + pos.col as f64 * right) / size + phase).sin()
            };
            1500.0 + waves.iter().map(height).sum::<f64>()
        })?))
    }

    fn unscaled(heights: Grid<f64>) -> Self {
        Self { heights, cell_size: (30.0, 30.0), size_origin: "assumed; set it with --cell-size" }
    }

    /// Eight ways, with lengths in metres on the level.
    pub fn moves(&self) -> Result<Moves> {
        Ok(Moves::EIGHT.cell_size(self.cell_size.0, self.cell_size.1)?)
    }
}

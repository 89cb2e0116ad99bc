//! `--png` and `--gif`.

use std::fs;

use anyhow::{Context, Result};
use brushfire::hill::Heightmap;
use brushfire::{Bfs, ByTerrain, Path, Picture, Pos};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageFormat};

use crate::Options;

/// A longer fire takes several steps in each frame.
const FRAMES: usize = 50;

pub fn save(options: &Options, map: &Heightmap, path: Option<&Path>) -> Result<()> {
    let land =
        || Picture::heights(&map.grid, |cell| cell.height()).sources([map.start]).goals([map.end]);
    if let Some(file) = &options.png {
        let image = path.into_iter().fold(land(), Picture::path).render()?;
        image
            .save_with_format(file, ImageFormat::Png)
            .with_context(|| file.display().to_string())?;
    }
    if let Some(file) = &options.gif {
        fs::write(file, animate(land(), map, path)?).with_context(|| file.display().to_string())?;
    }
    Ok(())
}

/// The fire spreads from S until it reaches E or dies, and then the path is shown.
fn animate(land: Picture, map: &Heightmap, path: Option<&Path>) -> Result<Vec<u8>> {
    let bfs = Bfs::new(ByTerrain).max_steps(path.map_or(usize::MAX, Path::steps));
    let fronts: Vec<Vec<Pos>> = bfs.frontiers(&map.grid, map.start)?.collect();

    let mut gif = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut gif, 20);
    encoder.set_repeat(Repeat::Infinite)?;
    let mut show = |picture: Picture, milliseconds| -> Result<()> {
        let image = DynamicImage::from(picture.render()?).into_rgba8();
        Ok(encoder.encode_frame(Frame::from_parts(
            image,
            0,
            0,
            Delay::from_numer_denom_ms(milliseconds, 1),
        ))?)
    };
    let mut burnt =
        land.cell_size((810 / map.grid.nrows().max(map.grid.ncols())).clamp(1, 64) as u32);
    for burning in fronts.chunks(fronts.len().div_ceil(FRAMES)) {
        show(burnt.clone().fill(burning.iter().flatten(), [255, 110, 0]), 100)?;
        burnt = burnt.fill(burning.iter().flatten(), [85, 70, 70]);
    }
    show(path.into_iter().fold(burnt, Picture::path), 2500)?;
    drop(encoder);
    Ok(gif)
}

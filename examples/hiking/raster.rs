//! Heights with a scale.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use brushfire::{Grid, Moves};
use image::DynamicImage;

use crate::units::{Extent, Unit};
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
    /// Reads a file, or else generates hills. A `size` or a `unit` overrules what the file says.
    pub fn new(file: Option<&Path>, size: Option<f64>, unit: Option<Unit>) -> Result<Self> {
        let is_png =
            |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        let (heights, extent) = match file {
            None => (generate()?, None),
            Some(file) if is_png(file) => {
                let heights = image::open(file).map_err(Into::into).and_then(from_image);
                (heights.with_context(|| file.display().to_string())?, None)
            }
            Some(file) => {
                let (heights, extent) = input::load(file, ascii_grid::parse)?;
                (heights, Some((file, extent)))
            }
        };
        let (cell_size, size_origin) = match (size, extent) {
            (Some(size), _) => ((size, size), "as given"),
            (None, Some((file, extent))) => {
                measure(file, extent, unit).with_context(|| file.display().to_string())?
            }
            (None, None) => {
                ensure!(unit.is_none(), "only an ASCII grid has a unit: give --cell-size");
                ((30.0, 30.0), "assumed; set it with --cell-size")
            }
        };
        Ok(Self { heights, cell_size, size_origin })
    }

    /// Eight ways, with lengths in metres on the level.
    pub fn moves(&self) -> Result<Moves> {
        Ok(Moves::EIGHT.cell_size(self.cell_size.0, self.cell_size.1)?)
    }
}

/// The size of an ASCII grid's cells in metres, and where it came from.
fn measure(file: &Path, extent: Extent, unit: Option<Unit>) -> Result<((f64, f64), &'static str)> {
    let (unit, origin) = if let Some(unit) = unit {
        (unit, "from the header and --unit")
    } else if let Some(unit) = unit_beside(file)? {
        (unit, "from the header and the .prj file")
    } else {
        match extent.only_unit()? {
            unit @ Unit::Metres(_) => (unit, "from the header"),
            unit @ Unit::Degrees(_) => (unit, "from the header, which is in degrees"),
        }
    };
    Ok((extent.cell_metres(unit)?, origin))
}

fn unit_beside(file: &Path) -> Result<Option<Unit>> {
    let names = ["prj", "PRJ"].map(|extension| file.with_extension(extension));
    let Some(prj) = names.iter().find(|prj| prj.is_file()) else { return Ok(None) };
    let bytes = fs::read(prj).with_context(|| prj.display().to_string())?;
    Ok(Unit::from_prj(&String::from_utf8_lossy(&bytes)))
}

/// A transparent pixel has no data.
fn from_image(image: DynamicImage) -> Result<Grid<f64>> {
    let (DynamicImage::ImageLuma16(_) | DynamicImage::ImageLumaA16(_)) = image else {
        bail!("heights must be 16-bit grey, not {:?}", image.color());
    };
    let image = image.into_luma_alpha16();
    Ok(Grid::from_fn((image.height() as usize, image.width() as usize), |pos| {
        let [height, alpha] = image.get_pixel(pos.col as u32, pos.row as u32).0;
        if alpha == 0 { f64::NAN } else { height.into() }
    })?)
}

/// Hills made of waves, each shorter and lower than the last.
fn generate() -> Result<Grid<f64>> {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut wave = |nth| (50.0 * 0.962_f64.powi(nth), (rng.f64() * 6.3).sin_cos(), rng.f64() * 6.3);
    let waves: Vec<_> = (0..110).map(&mut wave).collect();
    Ok(Grid::from_fn((200, 400), |pos| {
        let height = |&(size, (down, right), phase): &(f64, (f64, f64), f64)| {
            2.2 * size * ((pos.row as f64 * down + pos.col as f64 * right) / size + phase).sin()
        };
        1500.0 + waves.iter().map(height).sum::<f64>()
    })?)
}

#[test]
fn a_transparent_pixel_has_no_data() {
    let image = image::ImageBuffer::from_raw(2, 1, vec![700, u16::MAX, 9, 0]).unwrap();
    assert_eq!(from_image(DynamicImage::ImageLumaA16(image)).unwrap().to_string(), "700 NaN");
}

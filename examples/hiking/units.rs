//! The units of a raster's cell size and heights.

use anyhow::{Context, Result, bail, ensure};

const METRES_IN_A_DEGREE: f64 = 111_195.0;
const METRES_IN_A_FOOT: f64 = 0.3048;

/// No terrain is surveyed in cells of fewer metres than this, or mapped in cells of more degrees.
const FINEST_METRES: f64 = 0.005;
const COARSEST_DEGREES: f64 = 5.0;

/// The most that a row's cells may differ in width from the middle row's, as a share of that width.
const MAX_WIDTH_ERROR: f64 = 0.05;

/// So many metres, or so many degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Metres(f64),
    Degrees(f64),
}

impl Unit {
    /// Takes the words of the `--unit` flag, of ArcInfo's `.prj` files, and of GDAL.
    pub fn named(name: &str) -> Result<Self> {
        Ok(match &*name.to_lowercase() {
            "metres" | "meters" | "metre" | "meter" | "m" => Self::Metres(1.0),
            "feet" | "foot" | "ft" | "us survey foot" => Self::Metres(METRES_IN_A_FOOT),
            "degrees" | "dd" => Self::Degrees(1.0),
            "ds" => Self::Degrees(1.0 / 3600.0),
            _ => bail!("expected metres, feet or degrees"),
        })
    }

    /// Over ground in metres or degrees, heights are metres by custom. Over feet, both are common.
    pub fn implies_heights_in_metres(self) -> bool {
        matches!(self, Self::Metres(1.0) | Self::Degrees(_))
    }
}

/// The metres in a unit of height that has a name.
pub fn height_unit(name: &str) -> Result<f64> {
    match Unit::named(name) {
        Ok(Unit::Metres(metres)) => Ok(metres),
        _ => bail!("expected metres or feet"),
    }
}

/// The ground that a grid covers, in its own unit.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub dim: (usize, usize),
    /// From row to row, and from column to column.
    pub cell_size: (f64, f64),
    pub bottom: Option<f64>,
    pub left: Option<f64>,
}

impl Extent {
    /// Metres or degrees, if only one of the two makes sense.
    pub fn only_unit(self) -> Result<Unit> {
        let size = self.cell_size.0;
        if size > COARSEST_DEGREES || !self.fits_the_globe(1.0) {
            return Ok(Unit::Metres(1.0));
        }
        ensure!(
            size < FINEST_METRES,
            "a cell size of {size} could be metres or degrees, and no .prj file says which: give \
             `--unit metres` or `--unit degrees`"
        );
        Ok(Unit::Degrees(1.0))
    }

    /// A cell's size in metres. Degrees of longitude are measured at the middle row.
    pub fn cell_metres(self, unit: Unit) -> Result<(f64, f64)> {
        let (tall, wide) = self.cell_size;
        match unit {
            Unit::Metres(metres) => Ok((tall * metres, wide * metres)),
            Unit::Degrees(degrees) => {
                let cause = "in degrees, the grid would not fit on the globe: give --unit";
                ensure!(self.fits_the_globe(degrees), cause);
                let cause = "the header has no yllcorner, and a degree's width depends on the \
                             latitude: add it, or give --cell-size";
                let bottom = self.bottom.context(cause)?;
                let shrinkage =
                    |rows_up: f64| ((bottom + tall * rows_up) * degrees).to_radians().cos();
                let rows = self.dim.0 as f64;
                let middle = shrinkage(rows / 2.0);
                let is_close =
                    |rows_up| (shrinkage(rows_up) / middle - 1.0).abs() <= MAX_WIDTH_ERROR;
                ensure!(
                    is_close(0.5) && is_close(rows - 0.5),
                    "the grid spans too many latitudes for its cells to have one width: crop it, or \
                     project it"
                );
                let metres = degrees * METRES_IN_A_DEGREE;
                Ok((tall * metres, wide * metres * middle.abs()))
            }
        }
    }

    fn fits_the_globe(self, degrees: f64) -> bool {
        // World grids overhang by part of a cell, so the outer cells are left out.
        let fits = |edge: Option<f64>, size: f64, count: usize, limit: f64| {
            let edge = edge.unwrap_or(0.0);
            let (first, last) = (edge + size, edge + size * (count - 1) as f64);
            first * degrees >= -limit && last * degrees <= limit
        };
        fits(self.bottom, self.cell_size.0, self.dim.0, 90.0)
            && fits(self.left, self.cell_size.1, self.dim.1, 360.0)
    }
}

#[cfg(test)]
mod tests {
    use super::{Extent, Unit};

    fn extent(left: f64, bottom: f64, size: f64) -> Extent {
        Extent { dim: (2, 3), cell_size: (size, size), bottom: Some(bottom), left: Some(left) }
    }

    #[test]
    fn a_header_gives_the_unit_only_if_it_can_mean_one() {
        let unit = |left, bottom, size| extent(left, bottom, size).only_unit();
        assert_eq!(unit(-105.5, 40.1, 0.000833).unwrap(), Unit::Degrees(1.0));
        assert_eq!(unit(500_000.0, 10.0, 0.02).unwrap(), Unit::Metres(1.0));
        assert_eq!(unit(0.0, 4_400_000.0, 0.001).unwrap(), Unit::Metres(1.0));
        assert_eq!(unit(0.0, 0.0, 10.0).unwrap(), Unit::Metres(1.0));
        for size in [0.02, 0.25, 1.0] {
            assert!(unit(7.0, 45.0, size).unwrap_err().to_string().contains("--unit"));
        }
    }

    #[test]
    fn degrees_become_metres() {
        let (tall, wide) = extent(0.0, 60.0, 0.001).cell_metres(Unit::Degrees(1.0)).unwrap();
        assert_eq!((tall.round(), wide.round()), (111.0, 56.0));
        assert!(extent(0.0, 4_400_000.0, 30.0).cell_metres(Unit::Degrees(1.0)).is_err());
    }

    #[test]
    fn degrees_need_one_known_latitude() {
        let error =
            |extent: Extent| extent.cell_metres(Unit::Degrees(1.0)).unwrap_err().to_string();
        let site = extent(0.0, 40.0, 0.1);
        assert!(error(Extent { bottom: None, ..site }).contains("yllcorner"));
        assert!(error(Extent { dim: (200, 3), ..site }).contains("latitudes"));
    }
}

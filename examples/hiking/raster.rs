//! Heights with a scale.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use brushfire::{Grid, Moves, Pos};
use image::DynamicImage;

use crate::geokeys::Placement;
use crate::geotiff::{self, GeoTiff};
use crate::prj::Prj;
use crate::units::{Extent, Unit};
use crate::{ascii_grid, input};

/// A slope of more than this, which is 63°, is a cliff.
pub const CLIFF: f64 = 2.0;

/// More metres than lie between the lowest and the highest ground of the Earth, or of Mars.
const MAX_RELIEF: f64 = 30_000.0;

#[derive(Debug)]
pub struct Raster {
    /// In metres, with NaN where there is no data.
    pub heights: Grid<f64>,
    /// From row to row and from column to column, in metres.
    pub cell_size: (f64, f64),
    /// Where that size came from.
    pub size_origin: &'static str,
    /// What was taken for the heights' unit, unless that is plainly metres.
    pub heights_note: Option<String>,
    /// Where the raster lies, in the terms of its own file.
    pub placement: Placement,
}

/// What the user says of a raster, which overrules its files.
#[derive(Clone, Copy, Default)]
pub struct Given {
    /// In metres.
    pub cell_size: Option<f64>,
    pub unit: Option<Unit>,
    /// In metres.
    pub height_unit: Option<f64>,
    /// Counted from 1.
    pub band: Option<usize>,
}

/// What a file holds, in its own units.
struct Contents {
    heights: Grid<f64>,
    /// `None` if the file does not say what ground it covers.
    extent: Option<Extent>,
    units: Units,
    placement: Option<Placement>,
}

impl Contents {
    fn bare(heights: Grid<f64>) -> Self {
        Self { heights, extent: None, units: Units::default(), placement: None }
    }

    fn read(file: &Path, given: Given) -> Result<Self> {
        let name = || file.display().to_string();
        match file.extension().and_then(|it| it.to_str()).map(str::to_lowercase).as_deref() {
            Some("tif" | "tiff" | "gtif" | "geotiff") => {
                Self::of_geotiff(file, given).with_context(name)
            }
            Some("png") => image::open(file)
                .map_err(Into::into)
                .and_then(from_image)
                .map(Self::bare)
                .with_context(name),
            _ => {
                let (heights, extent) = input::load(file, ascii_grid::parse)?;
                Ok(Self {
                    extent: Some(extent),
                    units: Units::beside(file, given)?,
                    ..Self::bare(heights)
                })
            }
        }
    }

    fn of_geotiff(file: &Path, given: Given) -> Result<Self> {
        let GeoTiff { heights, placement, unit_name } = geotiff::read(file, given.band)?;
        let extent =
            given.cell_size.is_none().then(|| placement.extent(heights.dim())).transpose()?;
        let units = Units::settle(placement.units(unit_name.as_deref()), given)?;
        Ok(Self { heights, extent, units, placement: Some(placement) })
    }
}

impl Raster {
    /// Reads a file, or else generates hills.
    pub fn new(file: Option<&Path>, given: Given) -> Result<Self> {
        let Contents { mut heights, extent, units, placement } = match file {
            Some(file) => Contents::read(file, given)?,
            None => Contents::bare(generate()?),
        };
        ensure!(given.band.is_none() || placement.is_some(), "only a GeoTIFF has a --band");
        let (cell_size, size_origin) = match (given.cell_size, file.zip(extent)) {
            (Some(size), _) => ((size, size), "as given"),
            (None, Some((file, extent))) => {
                let stated = if placement.is_some() {
                    "from the file"
                } else {
                    "from the header and the .prj file"
                };
                measure(extent, given.unit, units.unit.zip(Some(stated)))
                    .with_context(|| file.display().to_string())?
            }
            (None, None) => {
                ensure!(
                    given.unit.is_none(),
                    "only a GeoTIFF or an ASCII grid has a unit: give --cell-size"
                );
                ((30.0, 30.0), "assumed; set it with --cell-size")
            }
        };
        let height_unit = given.height_unit.or(units.height_unit);
        ensure!(
            height_unit.is_some() || given.unit.is_none_or(Unit::implies_heights_in_metres),
            "the ground is not in metres, so the heights may not be either. Give --height-unit"
        );
        let heights_note = match height_unit {
            Some(metres) if metres < 0.0 => {
                Some(format!("The values are depths, in units of {} m", -metres as f32))
            }
            Some(metres) if metres != 1.0 => {
                Some(format!("Heights are in units of {} m", metres as f32))
            }
            _ => None,
        };
        heights.view_mut().mapv_inplace(|height| height * height_unit.unwrap_or(1.0));
        let in_metres = Extent { dim: heights.dim(), cell_size, bottom: None, left: None };
        let placement = placement.unwrap_or_else(|| Placement::of(extent.unwrap_or(in_metres)));
        let raster = Self { heights, cell_size, size_origin, heights_note, placement };
        raster.check_is_ground()?;
        Ok(raster)
    }

    /// Refuses heights that no ground has, which are most likely in another unit.
    fn check_is_ground(&self) -> Result<()> {
        const ADVICE: &str = "Give --height-unit, as the metres in one unit of height";
        let cells = || self.heights.iter().filter(|(_, height)| !height.is_nan());
        let is_cliff = |&(pos, height): &(Pos, &f64)| {
            [((1, 0), self.cell_size.0), ((0, 1), self.cell_size.1)].into_iter().any(|(by, run)| {
                let next = pos.offset(by).and_then(|next| self.heights.get(next));
                next.is_some_and(|next| (next - height).abs() > CLIFF * run)
            })
        };
        let (cliffs, all) = (cells().filter(is_cliff).count(), cells().count());
        ensure!(
            cliffs <= all / 2,
            "{cliffs} of {all} cells are cliffs, and no ground is so steep. {ADVICE}, or correct \
             the cells' size with --cell-size"
        );

        let heights = || cells().map(|(_, &height)| height);
        if let Some((low, high)) = heights().reduce(f64::min).zip(heights().reduce(f64::max)) {
            ensure!(
                high - low <= MAX_RELIEF,
                "the heights run from {low:?} to {high:?} m, and no ground spans so much. \
                 {ADVICE}, or mark the cells that have no data"
            );
        }
        Ok(())
    }

    /// Eight ways, with lengths in metres on the level.
    pub fn moves(&self) -> Result<Moves> {
        Ok(Moves::EIGHT.cell_size(self.cell_size.0, self.cell_size.1)?)
    }
}

/// The size of a file's cells in metres, and where it came from. `stated` has the unit that the
/// file states, with the words for that origin.
fn measure(
    extent: Extent,
    given: Option<Unit>,
    stated: Option<(Unit, &'static str)>,
) -> Result<((f64, f64), &'static str)> {
    let (unit, origin) = match (given, stated) {
        (Some(unit), _) => (unit, "from the header and --unit"),
        (None, Some(stated)) => stated,
        (None, None) => match extent.only_unit()? {
            unit @ Unit::Metres(_) => {
                (unit, "from the header, taken as metres; set that with --unit")
            }
            unit @ Unit::Degrees(_) => (unit, "from the header, which is in degrees"),
        },
    };
    Ok((extent.cell_metres(unit)?, origin))
}

/// The units that a file states. They need not be understood where the user overrules them.
#[derive(Default)]
struct Units {
    unit: Option<Unit>,
    height_unit: Option<f64>,
}

impl Units {
    /// Reads the `.prj` file beside an ASCII grid, if there is one.
    fn beside(file: &Path, given: Given) -> Result<Self> {
        let names = ["prj", "PRJ"].map(|extension| file.with_extension(extension));
        let Some(name) = names.iter().find(|name| name.is_file()) else {
            return Ok(Self::default());
        };
        let bytes = fs::read(name).with_context(|| name.display().to_string())?;
        if bytes.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        let prj = Prj::parse(&String::from_utf8_lossy(&bytes));
        Self::settle(prj, given).map_err(|cause| anyhow!("{}: {cause}", name.display()))
    }

    /// Fails, and names the flags to give, unless the file and the user together settle both units.
    fn settle(Prj { ground, scale, heights }: Prj, given: Given) -> Result<Self> {
        let unit = given.unit.or(ground.as_ref().ok().copied());
        let heights = match heights {
            _ if given.height_unit.is_some() => Ok(None),
            Ok(None) if !unit.is_some_and(Unit::implies_heights_in_metres) => Err(anyhow!(
                "it gives the heights no unit, and the ground is not known to be in metres"
            )),
            heights => heights,
        };
        let is_ground_given = given.cell_size.is_some() || given.unit.is_some();
        let ground = if is_ground_given { Ok(None) } else { scale.and(ground).map(Some) };
        let for_ground =
            "--cell-size in metres on the ground, or --unit if the header's lengths are true";
        match (ground, heights) {
            (Ok(unit), Ok(height_unit)) => Ok(Self { unit, height_unit }),
            (Err(cause), Ok(_)) => bail!("{cause:#}. Give {for_ground}"),
            (Ok(_), Err(cause)) => bail!("{cause:#}. Give --height-unit"),
            (Err(cause), Err(_)) => {
                bail!("{cause:#}. Give --height-unit, and {for_ground}")
            }
        }
    }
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

#[test]
fn heights_in_feet_become_metres_and_flags_overrule_a_prj_file() {
    let file = std::env::temp_dir().join(format!("brushfire-hiking-{}.asc", std::process::id()));
    let prj = file.with_extension("prj");
    fs::write(&file, "ncols 1\nnrows 1\ncellsize 10\n100\n").unwrap();
    let read = |text: &str, given| {
        fs::write(&prj, text).unwrap();
        let raster = Raster::new(Some(&file), given).map_err(|error| error.to_string())?;
        Ok::<_, String>([raster.cell_size.0, raster.heights[(0, 0)]])
    };
    let unit = Given { unit: Some(Unit::Metres(2.0)), ..Given::default() };
    assert_eq!(read("Units METERS\nZunits FEET", Given::default()), Ok([10.0, 30.48]));
    assert_eq!(read("Units 3.28\nZunits FEET", unit), Ok([20.0, 30.48]));
    assert!(read("Units 3.28", Given::default()).unwrap_err().contains("--unit"));
    assert!(read("?", unit).unwrap_err().contains("--height-unit"));
    assert_eq!(read("?", Given { height_unit: Some(1.0), ..unit }), Ok([20.0, 100.0]));

    let sized = Given { cell_size: Some(3.0), ..Given::default() };
    for (text, given) in [
        ("Units FEET", Given::default()),
        ("Units FEET", sized),
        ("Units 3.28", sized),
        ("Projection MERCATOR\nUnits FEET", sized),
        (r#"LOCAL_CS["Site",UNIT["kilometre",1000]]"#, Given::default()),
        ("Units METERS", unit),
        ("", unit),
    ] {
        assert!(read(text, given).unwrap_err().contains("--height-unit"), "{text}");
        assert_eq!(read(text, Given { height_unit: Some(0.5), ..given }).unwrap()[1], 50.0);
    }
    assert_eq!(read("Projection MERCATOR\nUnits METERS", sized), Ok([3.0, 100.0]));
    [file, prj].iter().for_each(|file| fs::remove_file(file).unwrap());
}

#[test]
fn ground_may_have_cliffs_but_not_be_made_of_them() {
    let check = |heights: [f64; 6]| {
        let heights = Grid::from_vec((1, 6), heights.to_vec()).unwrap();
        let raster = Raster {
            heights,
            cell_size: (30.0, 30.0),
            size_origin: "",
            heights_note: None,
            placement: Default::default(),
        };
        raster.check_is_ground().map_err(|error| error.to_string())
    };
    assert_eq!(check([0.0, 0.0, 900.0, 910.0, 20.0, f64::NAN]), Ok(()));
    assert_eq!(check([f64::NAN; 6]), Ok(()));
    for heights in [
        [0.0, 100.0, 200.0, 300.0, 200.0, 100.0],
        [0.0, 0.0, 0.0, 0.0, 0.0, 65535.0],
        [f64::INFINITY; 6],
    ] {
        assert!(check(heights).unwrap_err().contains("--height-unit"));
    }
}

//! Where a GeoTIFF lies, and what its keys say of its units. This is no projection library: a unit
//! that only a system's code implies is an error.

use std::io::{Read, Seek, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tiff::decoder::Decoder;
use tiff::encoder::{DirectoryEncoder, TiffKindStandard};
use tiff::tags::Tag;

use crate::prj::Prj;
use crate::units::{Extent, Unit, height_unit};

const MODEL_TYPE: u16 = 1024;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

/// The model type of a raster in latitude and longitude.
const GEOGRAPHIC: u16 = 2;
const WEB_MERCATOR: u16 = 3857;
/// The code of a system that the file defines for itself.
const USER_DEFINED: u16 = 32767;

/// The codes of the projection methods that keep lengths within a few percent, in the regions that
/// they are made for. They are the same methods as a `.prj` file may name.
const TRUE_TO_SCALE: [u16; 17] = [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 14, 15, 16, 18, 26, 27, 9815];

/// Parts of the names of systems that cover the whole world, and so stretch most of it.
const WORLDWIDE: [&str; 6] = ["PSEUDO", "WEB", "WORLD", "GLOBAL", "PLATE CARR", "EQUAL EARTH"];

/// The tags that place a raster on the Earth. Each list is empty if the file lacks its tag.
#[derive(Debug, Default)]
pub struct Placement {
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    /// A 4×4 matrix, which a file may have in place of a scale and a tie point.
    transformation: Vec<f64>,
    /// A header and then the keys, each of four numbers.
    keys: Vec<u16>,
    /// The numbers and the text that some keys point into.
    numbers: Vec<f64>,
    names: String,
}

impl Placement {
    /// For a raster that has no coordinate system.
    pub fn of(extent: Extent) -> Self {
        let (tall, wide) = extent.cell_size;
        let top = extent.bottom.unwrap_or(0.0) + tall * extent.dim.0 as f64;
        let tie_points = vec![0.0, 0.0, 0.0, extent.left.unwrap_or(0.0), top, 0.0];
        Self { pixel_scale: vec![wide, tall, 0.0], tie_points, ..Self::default() }
    }

    pub fn read(tiff: &mut Decoder<impl Read + Seek>) -> Result<Self> {
        let keys = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let names =
            tiff.find_tag(Tag::GeoAsciiParamsTag)?.map(|names| names.into_string()).transpose()?;
        let mut list = |tag| tiff.find_tag(tag)?.map_or(Ok(Vec::new()), |list| list.into_f64_vec());
        Ok(Self {
            pixel_scale: list(Tag::ModelPixelScaleTag)?,
            tie_points: list(Tag::ModelTiepointTag)?,
            transformation: list(Tag::ModelTransformationTag)?,
            numbers: list(Tag::GeoDoubleParamsTag)?,
            keys,
            names: names.unwrap_or_default(),
        })
    }

    /// Writes the tags for a raster of values that are not heights.
    pub fn write(
        &self,
        tiff: &mut DirectoryEncoder<impl Write + Seek, TiffKindStandard>,
    ) -> Result<()> {
        // A reader would apply the heights' scale, offset and unit to the new values.
        let pixel_scale = Vec::from_iter(
            self.pixel_scale.iter().zip([1.0, 1.0, 0.0]).map(|(size, factor)| size * factor),
        );
        let mut keys = Vec::from_iter(
            self.keys
                .chunks_exact(4)
                .filter(|key| (1..VERTICAL_SYSTEM).contains(&key[0]))
                .flatten()
                .copied(),
        );
        if let Some(count) = (keys.len() / 4).checked_sub(1) {
            keys[3] = count as u16;
            tiff.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
        }
        for (tag, list) in [
            (Tag::ModelPixelScaleTag, &pixel_scale),
            (Tag::ModelTiepointTag, &self.tie_points),
            (Tag::ModelTransformationTag, &self.transformation),
            (Tag::GeoDoubleParamsTag, &self.numbers),
        ] {
            if !list.is_empty() {
                tiff.write_tag(tag, &list[..])?;
            }
        }
        if !self.names.is_empty() {
            // TIFF text is ASCII. Keys point into it by byte, so its length must not change.
            let names = String::from_iter(
                self.names.bytes().map(|byte| if byte.is_ascii() { byte.into() } else { '?' }),
            );
            tiff.write_tag(Tag::GeoAsciiParamsTag, &*names)?;
        }
        Ok(())
    }

    /// Whether the raster has a place in a coordinate system.
    pub fn is_on_earth(&self) -> bool {
        let has_a_place = !self.tie_points.is_empty() || !self.transformation.is_empty();
        has_a_place && !self.keys.is_empty()
    }

    /// The ground that a raster of `dim` cells covers.
    pub fn extent(&self, dim: (usize, usize)) -> Result<Extent> {
        // What a column adds to x and a row adds to y, and where the first cell lies.
        let (across, down, x, y) =
            match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
                (&[wide, tall, ..], &[col, row, _, x, y, ..], _) => {
                    (wide, -tall, x - col * wide, y + row * tall)
                }
                (.., &[across, 0.0, _, x, 0.0, down, _, y, ..]) => (across, down, x, y),
                (.., &[_, ..]) => bail!("it is rotated. Give --cell-size if its cells are square"),
                _ => bail!("it has no pixel size. Give --cell-size"),
            };
        ensure!(
            across.is_normal() && down.is_normal(),
            "its pixel size is {across} by {down}. Give --cell-size"
        );
        let least =
            |start: f64, step: f64, count: usize| Some(start.min(start + step * count as f64));
        Ok(Extent {
            dim,
            cell_size: (down.abs(), across.abs()),
            bottom: least(y, down, dim.0),
            left: least(x, across, dim.1),
        })
    }

    /// What each stored value must be multiplied by to give a height.
    pub fn height_scale(&self) -> f64 {
        let scale = self.pixel_scale.get(2).copied().filter(|scale| scale.is_normal());
        scale.filter(|_| self.key(VERTICAL_SYSTEM).is_some()).unwrap_or(1.0)
    }

    /// `unit_name` is the name that GDAL has recorded for the heights' unit.
    pub fn units(&self, unit_name: Option<&str>) -> Prj {
        let is_geographic = self.key(MODEL_TYPE) == Some(GEOGRAPHIC);
        let ground = self.key(if is_geographic { ANGULAR_UNIT } else { LINEAR_UNIT });
        let ground = ground.context("it does not state the unit of its pixel size").and_then(unit);
        let heights = match (unit_name, self.key(VERTICAL_UNIT)) {
            _ if self.names.to_uppercase().contains("DEPTH") => {
                Err(anyhow!("its values may be depths"))
            }
            (Some(name), _) => height_unit(name)
                .map(Some)
                .with_context(|| format!("its heights are in {name:.40?}")),
            (None, Some(code)) => unit(code).and_then(|unit| match unit {
                Unit::Metres(metres) => Ok(Some(metres)),
                Unit::Degrees(_) => bail!("its heights are in degrees"),
            }),
            (None, None) if self.key(VERTICAL_SYSTEM).is_some() => {
                Err(anyhow!("it does not state the unit of its vertical system"))
            }
            (None, None) => Ok(None),
        };
        Prj { ground, scale: if is_geographic { Ok(()) } else { self.check_scale() }, heights }
    }

    fn check_scale(&self) -> Result<()> {
        let names = self.names.to_uppercase();
        let is_plain_mercator = names.contains("MERCATOR")
            && !["TRANSVERSE", "OBLIQUE"].iter().any(|kind| names.contains(kind));
        let is_true = match self.key(PROJECTION_METHOD) {
            Some(method) => TRUE_TO_SCALE.contains(&method),
            None => {
                // A system that has no code must at least give its projection one.
                let code = [PROJECTED_SYSTEM, PROJECTION]
                    .iter()
                    .filter_map(|&id| self.key(id))
                    .find(|&code| code != USER_DEFINED);
                code.is_some_and(|code| code != WEB_MERCATOR)
                    && !is_plain_mercator
                    && !WORLDWIDE
                        .iter()
                        .any(|part| names.split('|').next().is_some_and(|name| name.contains(part)))
            }
        };
        ensure!(is_true, "lengths in its projection may be far from those on the ground");
        Ok(())
    }

    /// The value of a key that holds a code.
    fn key(&self, id: u16) -> Option<u16> {
        self.keys.chunks_exact(4).skip(1).find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }
}

/// The unit that has an EPSG code.
fn unit(code: u16) -> Result<Unit> {
    Ok(match code {
        9001 => Unit::Metres(1.0),
        9002 => Unit::Metres(0.3048),
        9003 => Unit::Metres(1200.0 / 3937.0),
        9102 | 9122 => Unit::Degrees(1.0),
        _ => bail!("this example does not know the unit with the code {code}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_keys(keys: &[(u16, u16)], names: &str) -> Placement {
        let keys = keys.iter().flat_map(|&(id, code)| [id, 0, 1, code]);
        Placement {
            keys: [1, 1, 0, 0].into_iter().chain(keys).collect(),
            names: names.to_owned(),
            ..Placement::default()
        }
    }

    #[test]
    fn units_come_only_from_keys_that_state_them() {
        let stated =
            with_keys(&[(LINEAR_UNIT, 9002), (VERTICAL_SYSTEM, 5703), (VERTICAL_UNIT, 9001)], "")
                .units(None);
        assert_eq!(
            (stated.ground.unwrap(), stated.heights.unwrap()),
            (Unit::Metres(0.3048), Some(1.0))
        );
        let globe =
            with_keys(&[(MODEL_TYPE, GEOGRAPHIC), (ANGULAR_UNIT, 9102)], "").units(Some("ft"));
        assert_eq!(
            (globe.ground.unwrap(), globe.heights.unwrap()),
            (Unit::Degrees(1.0), Some(0.3048))
        );
        let implied = with_keys(
            &[(PROJECTED_SYSTEM, 2274), (ANGULAR_UNIT, 9102), (VERTICAL_SYSTEM, 6360)],
            "",
        )
        .units(None);
        assert!(implied.ground.is_err() && implied.heights.is_err());
    }

    #[test]
    fn a_projection_that_stretches_the_ground_is_refused() {
        let is_true = |keys: &[(u16, u16)], names| with_keys(keys, names).units(None).scale.is_ok();
        assert!(
            is_true(&[(PROJECTED_SYSTEM, 27700)], "OSGB36 / British National Grid|")
                && is_true(&[(PROJECTION_METHOD, 1)], "Transverse Mercator|")
        );
        assert!(
            !is_true(&[(PROJECTED_SYSTEM, WEB_MERCATOR)], "")
                && !is_true(&[(PROJECTION_METHOD, 24)], "")
        );
        for (code, name) in [
            (3832, "WGS 84 / PDC Mercator|"),
            (4087, "WGS 84 / World Equidistant|"),
            (USER_DEFINED, "unknown|"),
        ] {
            assert!(!is_true(&[(PROJECTED_SYSTEM, code)], name), "{name}");
        }
    }

    #[test]
    fn a_matrix_may_flip_the_raster_but_not_rotate_it() {
        let extent = |skew| {
            let transformation = vec![2.0, skew, 0.0, 10.0, skew, 3.0, 0.0, 50.0];
            Placement { transformation, ..Placement::default() }.extent((4, 4))
        };
        assert_eq!(
            extent(0.0).map(|it| (it.cell_size, it.bottom)).unwrap(),
            ((3.0, 2.0), Some(50.0))
        );
        assert!(extent(0.5).unwrap_err().to_string().contains("rotated"));
    }
}

//! Reads heights from a GeoTIFF, and writes times to one.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use brushfire::Grid;
use brushfire::ndarray::Array2;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use crate::ascii_grid::is_marker;
use crate::geokeys::Placement;

/// GDAL's own notes on the bands, as XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// More samples than this are refused before any memory is taken for them.
const MAX_SAMPLES: u64 = 1 << 30;

/// What [`write`] expects in a cell that has no time.
pub const NO_TIME: f32 = -9999.0;

pub struct GeoTiff {
    /// In the file's unit, with NaN where there is no data.
    pub heights: Grid<f64>,
    pub placement: Placement,
    /// The name that GDAL has recorded for the heights' unit.
    pub unit_name: Option<String>,
}

/// Reads one band, counted from 1. `band` may be `None` if the file has only one.
pub fn read(file: &Path, band: Option<usize>) -> Result<GeoTiff> {
    decode(BufReader::new(File::open(file)?), band)
}

fn decode(reader: impl Read + Seek, band: Option<usize>) -> Result<GeoTiff> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (usize::MAX, usize::MAX);
    let mut tiff = Decoder::new(reader)?;
    let (cols, rows) = tiff.dimensions()?;
    let bands: usize = tiff.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1);
    let band = match band {
        None if bands == 1 => 0,
        Some(band) if (1..=bands).contains(&band) => band - 1,
        _ => bail!("it has {bands} band(s): give --band, from 1 to {bands}, for the heights"),
    };
    let samples = (u64::from(rows) * u64::from(cols)).saturating_mul(bands as u64);
    ensure!(samples <= MAX_SAMPLES, "it has more than 2^30 values: crop it");

    let placement = Placement::read(&mut tiff)?;
    let mut text = |tag| tiff.find_tag(tag)?.map(|value| value.into_string()).transpose();
    let (no_data, notes) = (text(Tag::GdalNodata)?, text(GDAL_METADATA)?.unwrap_or_default());
    check_is_plain(&mut tiff, bands)?;
    let number = |text: &str, what| {
        text.trim().parse::<f64>().with_context(|| format!("its {what} is {text:.40?}"))
    };
    let no_data = no_data.map(|text| number(&text, "no-data value")).transpose()?;
    let note =
        |role| notes.split_once(&format!(r#"sample="{band}" role="{role}">"#))?.1.split('<').next();
    let scale = note("scale").map_or(Ok(placement.height_scale()), |text| number(text, "scale"))?;

    // The tags have been read under the decoder's own limits, which a large image would exceed.
    let mut samples = DecodingResult::U8(Vec::new());
    let layout = tiff.with_limits(limits).read_image_to_buffer(&mut samples)?;
    let (rows, cols) = (rows as usize, cols as usize);
    let (first, spacing) = if layout.planes > 1 { (band * rows * cols, 1) } else { (band, bands) };
    let sample = sampler(&samples, rows * cols * bands)?;
    let heights = Grid::from_fn((rows, cols), |pos| {
        let value = sample(first + (pos.row * cols + pos.col) * spacing);
        let has_data = value.is_finite() && !no_data.is_some_and(|marker| is_marker(value, marker));
        if has_data { value * scale } else { f64::NAN }
    })?;
    Ok(GeoTiff { heights, placement, unit_name: note("unittype").map(str::to_owned) })
}

/// Refuses the layouts whose values the `tiff` crate would not give as they are meant. Leaves the
/// decoder on the first image.
fn check_is_plain(tiff: &mut Decoder<impl Read + Seek>, bands: usize) -> Result<()> {
    const ADVICE: &str = "Save it again as one plain band, with a no-data value";
    const WHITE_IS_ZERO: u64 = 0;
    const SEPARATE_BANDS: u64 = 2;
    const UNSPECIFIED: u64 = 0;
    const IS_A_MASK: u64 = 4;
    let mut list = |tag| tiff.find_tag_unsigned_vec::<u64>(tag).map(Option::unwrap_or_default);
    let tiles = list(Tag::TileByteCounts)?;
    for (is_so, cause) in [
        (tiles.contains(&0) || list(Tag::StripByteCounts)?.contains(&0), "it is sparse"),
        (
            list(Tag::PhotometricInterpretation)? == [WHITE_IS_ZERO],
            "its values are stored inverted",
        ),
        (list(Tag::ExtraSamples)?.iter().any(|&kind| kind != UNSPECIFIED), "it has an alpha band"),
        (
            bands > 1 && !tiles.is_empty() && list(Tag::PlanarConfiguration)? == [SEPARATE_BANDS],
            "each of its bands has its own tiles",
        ),
    ] {
        ensure!(!is_so, "{cause}. {ADVICE}");
    }
    // A mask comes straight after its image, before any overviews.
    if tiff.more_images() {
        let next =
            tiff.next_image().and_then(|()| tiff.find_tag_unsigned::<u64>(Tag::NewSubfileType));
        ensure!(
            next.is_ok_and(|kind| kind.unwrap_or(0) & IS_A_MASK == 0),
            "it has a mask. {ADVICE}"
        );
        tiff.seek_to_image(0)?;
    }
    Ok(())
}

/// A function that gives each of the `count` samples by its index.
fn sampler(samples: &DecodingResult, count: usize) -> Result<Box<dyn Fn(usize) -> f64 + '_>> {
    fn of<V: Copy + Into<f64>>(values: &[V]) -> (usize, Box<dyn Fn(usize) -> f64 + '_>) {
        (values.len(), Box::new(|nth| values[nth].into()))
    }
    let (found, sampler) = match samples {
        DecodingResult::U8(values) => of(values),
        DecodingResult::U16(values) => of(values),
        DecodingResult::U32(values) => of(values),
        DecodingResult::I8(values) => of(values),
        DecodingResult::I16(values) => of(values),
        DecodingResult::I32(values) => of(values),
        DecodingResult::F16(values) => of(values),
        DecodingResult::F32(values) => of(values),
        DecodingResult::F64(values) => of(values),
        DecodingResult::U64(values) => {
            (values.len(), Box::new(|nth: usize| values[nth] as f64) as _)
        }
        DecodingResult::I64(values) => {
            (values.len(), Box::new(|nth: usize| values[nth] as f64) as _)
        }
    };
    ensure!(found == count, "its values must have 8, 16, 32 or 64 bits");
    Ok(sampler)
}

/// Writes `times`, which must be in reading order, so that they lie where `placement` says.
pub fn write(file: &Path, times: &Array2<f32>, placement: &Placement) -> Result<()> {
    let mut writer = BufWriter::new(File::create(file)?);
    encode(&mut writer, times, placement)?;
    Ok(writer.flush()?)
}

fn encode(writer: impl Write + Seek, times: &Array2<f32>, placement: &Placement) -> Result<()> {
    let mut tiff = TiffEncoder::new(writer)?;
    let mut image =
        tiff.new_image::<Gray32Float>(times.ncols().try_into()?, times.nrows().try_into()?)?;
    placement.write(image.encoder())?;
    image.encoder().write_tag(Tag::GdalNodata, &*NO_TIME.to_string())?;
    Ok(image.write_data(times.as_slice().context("the times are not in reading order")?)?)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use brushfire::ndarray::array;
    use tiff::encoder::{Compression, Predictor, colortype::RGB16};

    use super::*;
    use crate::units::Extent;

    fn site() -> Placement {
        Placement::of(Extent {
            dim: (1, 3),
            cell_size: (20.0, 10.0),
            bottom: Some(5.0),
            left: Some(7.0),
        })
    }

    fn written() -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        encode(&mut bytes, &array![[0.0, 2.5, NO_TIME]], &site()).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn what_is_written_is_read_back_in_the_same_place() {
        let read = decode(Cursor::new(written()), None).unwrap();
        assert_eq!(read.heights.to_string(), "  0 2.5 NaN");
        let extent = read.placement.extent((1, 3)).unwrap();
        assert_eq!(
            (extent.cell_size, extent.bottom, extent.left),
            ((20.0, 10.0), Some(5.0), Some(7.0))
        );
    }

    #[test]
    fn a_band_must_be_chosen_and_keeps_its_own_scale_and_unit() {
        let mut bytes = Cursor::new(Vec::new());
        let tiff = TiffEncoder::new(&mut bytes).unwrap();
        let mut tiff =
            tiff.with_compression(Compression::Lzw).with_predictor(Predictor::Horizontal);
        let mut image = tiff.new_image::<RGB16>(2, 1).unwrap();
        let notes =
            r#"<Item sample="1" role="scale">0.5</Item><Item sample="1" role="unittype">ft</Item>"#;
        image.encoder().write_tag(GDAL_METADATA, notes).unwrap();
        image.write_data(&[1, 2, 3, 4, 6, 7]).unwrap();
        let read = |band| {
            let read =
                decode(Cursor::new(bytes.get_ref()), band).map_err(|error| error.to_string())?;
            Ok::<_, String>((
                Vec::from_iter(read.heights.iter().map(|(_, height)| *height)),
                read.unit_name,
            ))
        };
        assert_eq!(read(Some(2)), Ok((vec![1.0, 3.0], Some("ft".to_owned()))));
        assert_eq!(read(Some(3)), Ok((vec![3.0, 7.0], None)));
        assert!(
            [None, Some(0), Some(4)]
                .into_iter()
                .all(|band| read(band).unwrap_err().contains("--band"))
        );
    }

    #[test]
    fn a_file_that_is_cut_short_is_an_error() {
        let bytes = written();
        assert!((0..bytes.len() - 4).all(|len| decode(Cursor::new(&bytes[..len]), None).is_err()));
    }
}

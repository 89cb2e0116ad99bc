//! ESRI ASCII grids: pairs of a name and a number, then the heights in reading order.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use brushfire::Grid;

use crate::raster::Raster;

const NAMES: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

const METRES_IN_A_DEGREE: f64 = 111_195.0;

pub fn parse(text: &str) -> Result<Raster> {
    let text = text.trim_start_matches('\u{feff}');
    let expected = |what: &str, word: &str| {
        let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let found: String = word.chars().take(40).collect();
        format!("line {line}, column {column}: expected {what}, found {found:?}")
    };
    let number = |word: &str| word.parse::<f64>().ok().with_context(|| expected("a number", word));

    let (mut words, mut header) = (text.split_whitespace().peekable(), HashMap::new());
    while let Some(word) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_err())
    {
        let name = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(word));
        let name = name.filter(|name| !header.contains_key(name));
        let name = name.with_context(|| expected("a new name of an ESRI ASCII header", word))?;
        header.insert(name, words.next().with_context(|| format!("{name} has no value"))?);
    }
    let word = |names: &[&str]| {
        let word = names.iter().find_map(|name| header.get(name).copied());
        word.with_context(|| format!("the header has no {}", names[0]))
    };
    let count = |name| {
        let word = word(&[name])?;
        word.parse()
            .ok()
            .filter(|&count: &usize| count > 0)
            .with_context(|| expected("a count of 1 or more", word))
    };
    let size = |name| {
        let word = word(&["cellsize", name])?;
        crate::metres(word).ok().with_context(|| expected("a size above 0", word))
    };
    let ((rows, cols), (tall, wide)) =
        ((count("nrows")?, count("ncols")?), (size("dy")?, size("dx")?));
    let no_data = word(&["nodata_value"]).map_or(Ok(-9999.0), number)?;

    let mut heights = Vec::new();
    for word in words {
        let height = number(word)?;
        ensure!(heights.len() < rows.saturating_mul(cols), expected("the end of the grid", word));
        // Writers print a single-precision marker with more digits in the header than below it.
        let has_data = height as f32 != no_data as f32 && height.is_finite();
        heights.push(if has_data { height } else { f64::NAN });
    }
    let heights = Grid::from_vec((rows, cols), heights)?;

    // The format has no units, but no terrain is surveyed in cells of a few centimetres.
    let bottom = word(&["yllcorner", "yllcenter"]).map_or(Ok(0.0), number)?;
    let latitude = bottom + tall * rows as f64 / 2.0;
    if tall < 0.05 && latitude.abs() < 90.0 {
        let cell_size =
            (tall * METRES_IN_A_DEGREE, wide * METRES_IN_A_DEGREE * latitude.to_radians().cos());
        let size_origin = "the header's size read as degrees; set it with --cell-size";
        return Ok(Raster { heights, cell_size, size_origin });
    }
    Ok(Raster { heights, cell_size: (tall, wide), size_origin: "from the header" })
}

#[cfg(test)]
mod tests {
    use super::parse;

    const CLEAN: &str =
        "ncols 3\nnrows 2\nyllcorner 60\ncellsize 10\nNODATA_value -1\n-1 2 3\n4 5.5 6\n";

    #[test]
    fn a_grid_reads_the_same_however_it_was_saved() {
        for text in [
            format!("\u{feff}{}\r\n", CLEAN.replace('\n', "\r\n")),
            CLEAN.to_uppercase().replace(' ', "\t "),
            CLEAN.replace("3\n4", "3 4").replace("cellsize 10", "dx 10\ndy 10"),
            CLEAN.replace("-1", "nan"),
            CLEAN.replace("NODATA_value -1\n-1", "-9999"),
            CLEAN.replace("-1\n-1", "-3.4028234663852886e+38\n-3.4028235e+38"),
        ] {
            let raster = parse(&text).unwrap();
            assert_eq!(raster.heights.to_string(), "NaN   2   3\n  4 5.5   6");
            assert_eq!(raster.cell_size, (10.0, 10.0));
        }
    }

    #[test]
    fn degrees_become_metres() {
        let (tall, wide) = parse(&CLEAN.replace("size 10", "size 0.001")).unwrap().cell_size;
        assert_eq!((tall.round(), wide.round()), (111.0, 56.0));
    }

    #[test]
    fn errors_name_the_cause() {
        for (from, to, message) in [
            ("5.5", "5,5", "line 7, column 3: expected a number"),
            ("nrows 2", "nrows 1", "line 7, column 1: expected the end"),
            ("nrows 2", "nrows 40000", "6 cells do not make a grid"),
            ("nrows 2", "ncols 2", "line 2, column 1: expected a new name"),
            ("nrows 2", "", "the header has no nrows"),
            ("size 10", "size 0", "line 4, column 10: expected a size above 0"),
        ] {
            let error = parse(&CLEAN.replace(from, to)).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}

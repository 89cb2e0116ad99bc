//! ESRI ASCII grids: pairs of a name and a number, then the heights in reading order.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use brushfire::Grid;

use crate::numbers::{self, value};
use crate::units::Extent;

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

/// Pairs of names that give the same fact, and so could disagree.
const ALTERNATIVES: [[&str; 2]; 4] = [
    ["xllcorner", "xllcenter"],
    ["yllcorner", "yllcenter"],
    ["cellsize", "dx"],
    ["cellsize", "dy"],
];

/// The heights, with NaN where there is no data, and the ground that they cover.
pub fn parse(text: &str) -> Result<(Grid<f64>, Extent)> {
    let text = text.trim_start_matches('\u{feff}');
    let place = |word: &str| {
        let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("line {line}, column {column}")
    };
    let expected = |what: &str, word: &str| {
        let found: String = word.chars().take(40).collect();
        format!("{}: expected {what}, found {found:?}", place(word))
    };
    if let Some((word, mark)) = numbers::first_in_doubt(text) {
        bail!(
            "{}: a {mark} in {word:.40} could separate thousands. Save the grid with decimal points \
             and no commas",
            place(word)
        );
    }
    let number = |word: &str| value(word).with_context(|| expected("a number", word));

    let (mut words, mut header) = (text.split_whitespace().peekable(), HashMap::new());
    while let Some(word) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && value(word).is_none())
    {
        let name = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(word));
        let name = name.filter(|name| !header.contains_key(name));
        let name = name.with_context(|| expected("a new name of an ESRI ASCII header", word))?;
        header.insert(name, words.next().with_context(|| format!("{name} has no value"))?);
    }
    for [one, other] in ALTERNATIVES {
        let has_both = header.contains_key(one) && header.contains_key(other);
        ensure!(!has_both, "the header has both {one} and {other}");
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
        let size = value(word).filter(|size| size.is_normal() && *size > 0.0);
        size.with_context(|| expected("a size above 0", word))
    };
    let edge = |corner, centre, size: f64| {
        let Ok(word) = word(&[corner, centre]) else { return Ok(None) };
        let at = value(word).filter(|at| at.is_finite());
        let inset = if header.contains_key(centre) { size / 2.0 } else { 0.0 };
        at.map(|at| Some(at - inset)).with_context(|| expected("a coordinate", word))
    };
    let (rows, cols) = (count("nrows")?, count("ncols")?);
    let (tall, wide) = (size("dy")?, size("dx")?);
    let extent = Extent {
        dim: (rows, cols),
        cell_size: (tall, wide),
        bottom: edge("yllcorner", "yllcenter", tall)?,
        left: edge("xllcorner", "xllcenter", wide)?,
    };
    let no_data = word(&["nodata_value"]).map_or(Ok(-9999.0), number)?;

    let mut heights = Vec::new();
    for word in words {
        let height = number(word)?;
        ensure!(heights.len() < rows.saturating_mul(cols), expected("the end of the grid", word));
        let has_data = height.is_finite() && !is_marker(height, no_data);
        heights.push(if has_data { height } else { f64::NAN });
    }
    Ok((Grid::from_vec((rows, cols), heights)?, extent))
}

/// Writers round a marker differently in the header and the cells. One that is far from any real
/// height may have lost most of its digits.
pub fn is_marker(height: f64, marker: f64) -> bool {
    let is_extreme = !(1e-30..=1e5).contains(&marker.abs());
    match is_extreme {
        // These stay `f64`: as an `f32`, a tiny marker would be 0, which is a real height.
        true => height == marker || (height / marker - 1.0).abs() < 0.01,
        false => height as f32 == marker as f32,
    }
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
            CLEAN.replace("yllcorner 60", "yllcenter 65"),
            CLEAN.replace("5.5", "5,500").replace("10", "10,0"),
            CLEAN.replace("-1", "nan"),
            CLEAN.replace("NODATA_value -1\n-1", "-9999"),
            CLEAN.replace("-1", "null"),
            CLEAN.replace("-1\n-1", "-1\nNULL"),
            CLEAN.replace("5.5", "5,5").replace("10", "10,0"),
            CLEAN.replace("-1\n-1", "-3.4028234663852886e+38\n-3.4028235e+38"),
            CLEAN.replace("-1\n-1", "-3.40282e+38\n-3.4028235e+38"),
            CLEAN.replace("-1\n-1", "-2147483648\n-2.14748e+09"),
            CLEAN.replace("-1\n-1", "-9999.99\n-9999.990234"),
        ] {
            let (heights, extent) = parse(&text).unwrap();
            assert_eq!(heights.to_string(), "NaN   2   3\n  4 5.5   6");
            assert_eq!((extent.cell_size, extent.bottom), ((10.0, 10.0), Some(60.0)));
        }
    }

    #[test]
    fn a_height_near_a_small_marker_is_a_height() {
        let (heights, _) = parse(&CLEAN.replace("-1\n-1", "255\n254.999")).unwrap();
        assert_eq!(heights[(0, 0)], 254.999);
        for marker in ["2.2e-308", "1e-46", "1.17549435e-38"] {
            let text = CLEAN.replace("-1\n-1 2", &format!("{marker}\n{marker} 0"));
            assert_eq!(parse(&text).unwrap().0.to_string(), "NaN   0   3\n  4 5.5   6");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (from, to, message) in [
            ("5.5", "5,5,5", "line 7, column 3: expected a number"),
            ("2 3", "998 1,002", "line 6, column 8: a comma in 1,002 could separate thousands"),
            ("size 10", "size 1,000", "line 4, column 10: a comma in 1,000"),
            ("ncols 3", "ncols 3,000", "line 1, column 7: a comma in 3,000"),
            ("value -1", "value -9,999", "line 5, column 14: a comma in -9,999"),
            ("corner 60", "corner nan", "line 3, column 11: expected a coordinate"),
            ("size 10", "size 10 dy 20", "the header has both cellsize and dy"),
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

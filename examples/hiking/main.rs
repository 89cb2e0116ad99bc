//! The quickest walk over an elevation raster, by Tobler's hiking function.
//!
//!     cargo run --release --example hiking -- [FILE] [--from ROW,COL] [--to ROW,COL]

mod ascii_grid;
#[path = "../common/exit.rs"]
mod exit;
mod geokeys;
mod geotiff;
#[path = "../common/input.rs"]
mod input;
mod numbers;
#[path = "../common/output.rs"]
mod output;
mod prj;
mod raster;
mod units;
mod wkt;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use brushfire::ndarray::Array2;
use brushfire::{AStar, ByStep, CostRule, Dijkstra, Passable, Path, Pos, Step, Uniform};
use clap::Parser;
use indicatif::ProgressBar;
use raster::{CLIFF, Given, Raster};
use units::Unit;

/// 6 km/h, in metres a second, reached on a gentle descent.
const TOP_SPEED: f64 = 6.0 / 3.6;

/// Finds the quickest walk between two cells of an elevation raster, there and back.
#[derive(Parser)]
struct Options {
    /// Heights: a GeoTIFF, a 16-bit grey .png, or an ESRI ASCII grid [default: generated hills]
    file: Option<PathBuf>,
    /// Where to start, counted from 0 at the top left [default: the first cell with data]
    #[arg(long, value_name = "ROW,COL", value_parser = position)]
    from: Option<Pos>,
    /// Where to go [default: the last cell with data]
    #[arg(long, value_name = "ROW,COL", value_parser = position)]
    to: Option<Pos>,
    /// The side of a cell [default: from a GeoTIFF or an ASCII grid, or else 30]
    #[arg(long, value_name = "METRES", value_parser = metres, allow_negative_numbers = true)]
    cell_size: Option<f64>,
    /// The unit of the file's cell size: metres, feet or degrees [default: from a GeoTIFF, from the
    /// .prj file beside an ASCII grid, or else metres or degrees if its header can mean only one]
    #[arg(long, value_parser = Unit::named, conflicts_with = "cell_size")]
    unit: Option<Unit>,
    /// The unit of the heights: metres, feet, or a number of metres, which is negative for depths
    /// [default: from a GeoTIFF or a .prj file, or else metres if the ground is in metres or
    /// degrees]
    #[arg(long, value_name = "UNIT", value_parser = height_unit, allow_negative_numbers = true)]
    height_unit: Option<f64>,
    /// The band of a GeoTIFF that has the heights, counted from 1
    #[arg(long, value_name = "N")]
    band: Option<usize>,
    /// Save the seconds from the start to every cell, as a GeoTIFF that lies on the input
    #[arg(long, value_name = "FILE.tif")]
    isochrones: Option<PathBuf>,
    /// Save a picture of the walk there (needs --features image)
    #[arg(long, value_name = "FILE", value_parser = output::picture_file)]
    png: Option<PathBuf>,
}

fn position(text: &str) -> Result<Pos> {
    let (row, col) = text.split_once(',').context("expected ROW,COL")?;
    Ok(Pos::new(row.trim().parse()?, col.trim().parse()?))
}

fn metres(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|size: &f64| size.is_normal() && *size > 0.0)
        .context("expected a size above 0")
}

fn height_unit(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|metres: &f64| metres.is_normal());
    number
        .or(units::height_unit(text).ok())
        .context("expected metres, feet, or a number of metres such as 0.1")
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    if let (Some(input), Some(output)) = (&options.file, &options.isochrones) {
        let is_the_input =
            output.canonicalize().is_ok_and(|output| input.canonicalize().ok() == Some(output));
        ensure!(!is_the_input, "--isochrones would overwrite the heights");
    }
    let Options { cell_size, unit, height_unit, band, .. } = *options;
    let raster =
        Raster::new(options.file.as_deref(), Given { cell_size, unit, height_unit, band })?;
    let with_data =
        || raster.heights.iter().filter(|(_, height)| !height.is_nan()).map(|(pos, _)| pos);
    let from = options.from.or_else(|| with_data().next()).context("no cell has data")?;
    let to = options.to.or_else(|| with_data().last()).context("no cell has data")?;
    for pos in [from, to] {
        ensure!(
            !raster.heights.get(pos).is_some_and(|height| height.is_nan()),
            "{pos} has no data"
        );
    }
    let walks = [walk(&raster, from, to)?, walk(&raster, to, from)?];
    if let Some(file) = &options.isochrones {
        let times = isochrones(&raster, from)?;
        geotiff::write(file, &times, &raster.placement)
            .with_context(|| file.display().to_string())?;
    }
    #[cfg(feature = "image")]
    if let Some(file) = &options.png {
        let land = brushfire::Picture::heights(&raster.heights, |height| *height)
            .sources([from])
            .goals([to]);
        let image = walks[0].iter().fold(land, brushfire::Picture::path).render()?;
        image
            .save_with_format(file, image::ImageFormat::Png)
            .with_context(|| file.display().to_string())?;
    }

    let mut out = io::stdout().lock();
    let (rows, cols) = raster.heights.dim();
    let (tall, wide) = raster.cell_size;
    let digits = if tall.min(wide) < 1.0 { 3 } else { 1 };
    let origin = raster.size_origin;
    writeln!(out, "{rows} × {cols} cells of {tall:.digits$} × {wide:.digits$} m ({origin})")?;
    if options.isochrones.is_some() && !raster.placement.is_on_earth() {
        writeln!(
            out,
            "The isochrones have no coordinate system, since only a GeoTIFF's is copied"
        )?;
    }
    if let Some(note) = &raster.heights_note {
        writeln!(out, "{note}")?;
    }
    for (walk, (from, to)) in walks.iter().zip([(from, to), (to, from)]) {
        let summary =
            walk.as_ref().map_or(Ok("no route".to_owned()), |walk| describe(&raster, walk))?;
        writeln!(out, "From {from} to {to}: {summary}")?;
    }
    Ok(())
}

/// Tobler's function, as the seconds that each metre of a step takes.
fn tobler() -> impl CostRule<f64> {
    let seconds_a_metre = ByStep(|step: Step<f64>| {
        let slope = (step.to - step.from) / step.length;
        Some((3.5 * (slope + 0.05).abs()).exp() / TOP_SPEED)
    });
    Passable(|height: &f64| !height.is_nan()).and(seconds_a_metre)
}

/// The quickest walk. Its cost is in seconds.
fn walk(raster: &Raster, from: Pos, to: Pos) -> Result<Option<Path>> {
    Ok(AStar::new(tobler(), 1.0 / TOP_SPEED).moves(raster.moves()?).path(
        &raster.heights,
        from,
        to,
    )?)
}

/// The seconds from `from` to every cell. A bar on the terminal shows how far the search has got.
fn isochrones(raster: &Raster, from: Pos) -> Result<Array2<f32>> {
    let bar = ProgressBar::new(raster.heights.iter().len() as u64);
    let walker = Dijkstra::new(tobler()).moves(raster.moves()?);
    let times = walker.distances_with_progress(&raster.heights, from, |reached| {
        bar.set_position(reached as u64);
        ControlFlow::Continue(())
    })?;
    bar.finish_and_clear();
    Ok(times.map_to_array(|seconds| seconds.map_or(geotiff::NO_TIME, |seconds| seconds as f32)))
}

fn describe(raster: &Raster, walk: &Path) -> Result<String> {
    let on_the_level = Dijkstra::new(Uniform(|_: &f64, _: &f64| true)).moves(raster.moves()?);
    let (mut km, mut ascent, mut cliffs) = (0.0, 0.0, 0);
    for (&from, &to) in walk.iter().zip(&walk.cells()[1..]) {
        let mut steps = on_the_level.neighbors(&raster.heights, from)?;
        let run = steps.find(|&(end, _)| end == to).map_or(0.0, |(_, metres)| metres);
        let rise = raster.heights[to] - raster.heights[from];
        km += run / 1000.0;
        ascent += rise.max(0.0);
        cliffs += usize::from(rise.abs() > CLIFF * run);
    }
    let length = format!("{km:.2} km, {ascent:.0} m of ascent");
    // Tobler's function is a fit to walkers, and gives years for a step that needs a rope.
    Ok(match cliffs {
        0 => format!("{}, {length}", duration(walk.cost())),
        _ => format!(
            "{length}, but no time, since cliffs take {cliffs} of the steps. If the ground has no \
             cliffs, give --height-unit"
        ),
    })
}

fn duration(seconds: f64) -> String {
    // An `f64` counts only so many seconds one by one.
    if seconds > 1e15 {
        return format!("{:.2e} h", seconds / 3600.0);
    }
    let seconds = seconds.round() as u64;
    format!("{} h {:02} min {:02} s", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[test]
fn any_time_prints_as_itself() {
    assert_eq!([3725.4, 7.2e30].map(duration), ["1 h 02 min 05 s", "2.00e27 h"]);
}

#[test]
fn a_walk_takes_the_time_that_tobler_gives() {
    let heights = brushfire::Grid::from_vec((1, 2), vec![50.0, 0.0]).unwrap();
    let slope = Raster {
        heights,
        cell_size: (1000.0, 1000.0),
        size_origin: "",
        heights_note: None,
        placement: Default::default(),
    };
    let seconds =
        |from, to| walk(&slope, Pos::new(0, from), Pos::new(0, to)).unwrap().unwrap().cost();
    assert!((seconds(0, 1) - 600.0).abs() < 1e-9);
    assert!((seconds(1, 0) - 600.0 * 0.35_f64.exp()).abs() < 1e-9);
}

#[test]
fn a_walk_over_a_cliff_has_no_time() {
    let heights = brushfire::Grid::from_vec((1, 3), vec![0.0, 0.0, 200.0]).unwrap();
    let mesa = Raster {
        heights,
        cell_size: (10.0, 10.0),
        size_origin: "",
        heights_note: None,
        placement: Default::default(),
    };
    let walk = walk(&mesa, Pos::new(0, 0), Pos::new(0, 2)).unwrap().unwrap();
    assert!(describe(&mesa, &walk).unwrap().starts_with("0.02 km, 200 m of ascent, but no time"));
}

#[test]
fn a_unit_of_height_is_a_name_or_a_number() {
    let units = ["feet", "0.0128", "-1"].map(|text| height_unit(text).unwrap());
    assert_eq!(units, [0.3048, 0.0128, -1.0]);
    assert!(["0", "nan", "inf", "degrees", "1,000"].iter().all(|text| height_unit(text).is_err()));
}

//! Pictures of grids and searches.
//!
//! A [`Picture`] collects a colour for each cell and a list of marks, such as paths and arrows.
//! Rendering gives each pixel the colour of the cell under it, and then draws the marks on top.
//! `canvas` converts between cells and pixels, `marks` turns marks into line segments, and `stroke`
//! paints a segment.
//!
//! This folder may import the core, and the public types of the features whose results it draws.

mod canvas;
mod marks;
mod stroke;
#[cfg(test)]
mod tests;

use canvas::Canvas;
use image::{Rgb, RgbImage};
use marks::Marks;
use stroke::mix;

use crate::{
    Distances, Error, FlowField, Grid, Length, Line, Moves, Path, Point, Polyline, Pos, Reached,
};

const BLACK: Rgb<u8> = Rgb([0; 3]);
const WHITE: Rgb<u8> = Rgb([255; 3]);
const WALL: Rgb<u8> = Rgb([45, 45, 52]);
const OPEN: Rgb<u8> = Rgb([238, 235, 228]);

/// 8192² pixels, which take 192 MiB.
const MAX_PIXELS: f64 = (1 << 26) as f64;

/// By default a picture is up to about this many pixels across, so that it fits on a screen.
const DEFAULT_PICTURE_SIZE: usize = 1200;
/// By default a cell is at most this many pixels wide, so that a small grid makes a small picture.
const MAX_DEFAULT_CELL_SIZE: usize = 64;
/// Cells of this many pixels or more get a faint outline. An outline would hide the colour of
/// smaller cells.
const MIN_OUTLINED_CELL_SIZE: f64 = 12.0;

/// Draws a grid and the results of searches on it. Needs the `image` feature.
///
/// A later colour for a cell replaces an earlier one. Marks are drawn over the colours in this
/// order, whatever the order of the calls: arrows, paths, lines, sources and goals.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid, Picture};
///
/// let floor = Grid::parse_with(".#.\n...", |c| Some(c == '.'))?;
/// let table = Bfs::new(ByTerrain).distances(&floor, (0, 0))?;
/// let image = Picture::walls(&floor, |open| *open)
///     .distances(&table)
///     .path(&table.path_to((0, 2)).unwrap())
///     .sources([(0, 0)])
///     .cell_size(20)
///     .render()?;
/// assert_eq!(image.dimensions(), (60, 40));
/// # let file = std::env::temp_dir().join(format!("brushfire-{}.png", std::process::id()));
/// image.save(&file)?;
/// # std::fs::remove_file(file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is drawn until `render` is called"]
#[doc(alias = "png", alias = "plot", alias = "visualize")]
pub struct Picture {
    /// Each cell's colour, or the first error, which `render` reports.
    colours: Result<Grid<Rgb<u8>>, Error>,
    marks: Marks,
    moves: Moves,
    cell_size: Option<u32>,
}

impl Picture {
    /// A picture of `grid`, with each cell in the red, green and blue that `colour` gives.
    ///
    /// ```
    /// # use brushfire::*;
    /// let image = Picture::new(&Grid::from_elem((1, 1), 200)?, |&heat| [heat, 0, 0]).render()?;
    /// assert_eq!(image[(32, 32)].0, [200, 0, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new<T, C: Into<Rgb<u8>>>(grid: &Grid<T>, mut colour: impl FnMut(&T) -> C) -> Self {
        Self::coloured(grid.dim(), || grid.try_map(|cell| colour(cell).into()))
    }

    /// A picture of `grid` in which open cells are light and walls are dark.
    ///
    /// ```
    /// # use brushfire::*;
    /// let image = Picture::walls(&".#".parse()?, |tile: &char| *tile != '#').render()?;
    /// assert!(image[(32, 32)].0 > image[(96, 32)].0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn walls<T>(grid: &Grid<T>, mut is_open: impl FnMut(&T) -> bool) -> Self {
        Self::new(grid, |cell| if is_open(cell) { OPEN } else { WALL })
    }

    /// A picture of `grid` as shaded relief, from green lowlands to pale peaks. A height that
    /// is NaN or infinite is drawn as a wall.
    ///
    /// ```
    /// # use brushfire::*;
    /// let image = Picture::heights(&Grid::from_vec((1, 2), vec![5, 900])?, |metres| *metres).render()?;
    /// assert!(image[(32, 32)].0 < image[(96, 32)].0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn heights<T, H: Into<f64>>(grid: &Grid<T>, mut height: impl FnMut(&T) -> H) -> Self {
        Self::coloured(grid.dim(), || relief(&grid.try_map(|cell| height(cell).into())?))
    }

    fn coloured(
        dim: (usize, usize),
        colours: impl FnOnce() -> Result<Grid<Rgb<u8>>, Error>,
    ) -> Self {
        let (rows, cols) = dim;
        // A grid that is too large even at one pixel for each cell is not copied.
        let colours = check_size(rows as f64, cols as f64).and_then(|()| colours());
        Self { colours, marks: Marks::default(), moves: Moves::FOUR, cell_size: None }
    }

    /// Sets the board's shape. Hexes are drawn as hexes, and a step across the joined edge of a
    /// wrapping board runs off the side of the picture.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let image = Picture::walls(&floor, |open| *open).moves(Moves::hex(Hex::OddRows)).render()?;
    /// assert!(image.height() > 64);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Sets the width of a cell in pixels. By default it is from 1 to 64, so that the picture is up
    /// to about 1200 pixels across.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// assert_eq!(Picture::walls(&floor, |open| *open).cell_size(10).render()?.dimensions(), (30, 10));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cell_size(mut self, pixels: u32) -> Self {
        self.cell_size = Some(pixels);
        self
    }

    /// Paints `cells` in one colour.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let image = Picture::walls(&floor, |open| *open).fill([(0, 1)], [255, 0, 255]).render()?;
    /// assert_eq!(image[(96, 32)].0, [255, 0, 255]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn fill(
        self,
        cells: impl IntoIterator<Item: Into<Pos>>,
        colour: impl Into<Rgb<u8>>,
    ) -> Self {
        let colour = colour.into();
        self.paint(cells.into_iter().map(|pos| (pos.into(), colour)))
    }

    /// Paints the reached cells in the viridis colour map, from yellow at distance 0 to purple at
    /// the greatest distance. If a seed is below 0, yellow is at the least distance instead.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let table = Bfs::new(ByTerrain).distances(&floor, (0, 0))?;
    /// let image = Picture::walls(&floor, |open| *open).distances(&table).render()?;
    /// assert_eq!(image[(32, 32)].0, [253, 231, 37]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn distances<D: Length>(self, distances: &Distances<D>) -> Self {
        self.shade(distances.iter())
    }

    /// Paints the reached cells as [`distances`](Self::distances) does, and draws an arrow from
    /// each cell towards the next one on its path. If cells are under 16 pixels wide, only some get
    /// an arrow.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let flow = Bfs::new(ByTerrain).flow_field(&floor, (0, 0))?;
    /// let image = Picture::walls(&floor, |open| *open).flow_field(&flow).render()?;
    /// assert_eq!(image[(96, 32)].0, [255; 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn flow_field<D: Length>(mut self, flow: &FlowField<D>) -> Self {
        if self.colours.is_ok() {
            self.marks
                .arrows
                .extend(flow.iter().filter_map(|(pos, _)| Some((pos, flow.next(pos)?))));
        }
        self.shade(flow.iter())
    }

    /// Adds a path, as a red line.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let path = shortest_path(&floor, (0, 0), (0, 2))?.unwrap();
    /// let image = Picture::walls(&floor, |open| *open).path(&path).render()?;
    /// assert_eq!(image[(96, 32)].0, [225, 30, 45]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn path(mut self, path: &Path) -> Self {
        self.marks.paths.push(path.cells().to_vec());
        self
    }

    /// Adds a smoothed line, in blue.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((3, 9), true)?;
    /// let line = shortest_path(&floor, (0, 0), (2, 8))?.unwrap().smooth(&floor, |open| *open)?;
    /// let image = Picture::walls(&floor, |open| *open).line(&line).render()?;
    /// assert_eq!(image[(288, 96)].0, [20, 90, 220]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn line(mut self, line: &Polyline) -> Self {
        self.marks.lines.push(line.points().to_vec());
        self
    }

    /// Adds a line at any angle, in blue. The line is positioned as if the cells were squares.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((4, 5), true)?;
    /// # #[cfg(feature = "any-angle")] {
    /// let line = AnyAngleRouter::new(&floor, |open| *open)?.path((0, 0), (3, 4))?.unwrap();
    /// let picture = Picture::walls(&floor, |open| *open).any_angle_line(&line);
    /// assert_eq!(picture.render()?.width(), 320);
    /// # }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn any_angle_line(mut self, line: &Line) -> Self {
        self.marks.any_angle_lines.push(line.points().to_vec());
        self
    }

    /// Paints the reached cells as [`distances`](Self::distances) does. Needs the `eikonal`
    /// feature.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 1.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(Picture::walls(&plain, |_| true).cost_surface(&surface).render()?.width(), 320);
    /// # Ok::<(), Error>(())
    /// ```
    #[cfg(feature = "eikonal")]
    pub fn cost_surface(self, surface: &crate::CostSurface) -> Self {
        self.shade(surface.iter())
    }

    /// Marks sources with white discs.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let image = Picture::walls(&floor, |open| *open).sources([(0, 1)]).render()?;
    /// assert_eq!(image[(96, 32)].0, [255; 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sources(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.marks.sources.extend(cells.into_iter().map(Into::into));
        self
    }

    /// Marks goals with black discs.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// let image = Picture::walls(&floor, |open| *open).goals([(0, 1)]).render()?;
    /// assert_eq!(image[(96, 32)].0, [0; 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn goals(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.marks.goals.extend(cells.into_iter().map(Into::into));
        self
    }

    /// Draws the picture. [`RgbImage::save`] then writes it as a PNG file.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 3), true)?;
    /// assert_eq!(Picture::walls(&floor, |open| *open).render()?.dimensions(), (192, 64));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::PictureSize`] if there would be no pixels or more than 2²⁶, which is checked
    ///   before allocating;
    /// - [`Error::TooLarge`] if there is no memory for the picture;
    /// - [`Error::OutOfBounds`] or [`Error::PointOutOfBounds`] if anything that was added lies
    ///   outside the grid.
    pub fn render(&self) -> Result<RgbImage, Error> {
        let colours = self.colours.as_ref().map_err(Error::clone)?;
        let dim = colours.dim();
        let default_size =
            (DEFAULT_PICTURE_SIZE / dim.0.max(dim.1)).clamp(1, MAX_DEFAULT_CELL_SIZE);
        let cell_size = self.cell_size.map_or(default_size as f64, f64::from);
        let canvas = Canvas { dim, moves: self.moves, cell_size };
        let [height, width] = canvas.size();
        check_size(height, width)?;
        if let Some(pos) = self.marks.positions().find(|&pos| colours.get(pos).is_none()) {
            return Err(Error::OutOfBounds { pos, dim });
        }
        let is_outside = |point: &&Point| point.row > dim.0 as f64 || point.col > dim.1 as f64;
        if let Some(&point) = self.marks.any_angle_lines.iter().flatten().find(is_outside) {
            return Err(Error::PointOutOfBounds { point, dim });
        }
        colours.layout().check_memory((height * width) as usize * size_of::<Rgb<u8>>())?;
        let is_outlined = cell_size >= MIN_OUTLINED_CELL_SIZE;
        let mut image = RgbImage::from_fn(width as u32, height as u32, |x, y| {
            let (pos, depth) = canvas.cell_at([f64::from(y) + 0.5, f64::from(x) + 0.5]);
            // The outline fades out over the pixel nearest the side.
            let outline = if is_outlined { 0.3 * (1.0 - depth).clamp(0.0, 1.0) } else { 0.0 };
            colours.get(pos).map_or(WHITE, |&colour| mix(colour, BLACK, outline))
        });
        self.marks.draw(&mut image, &canvas);
        Ok(image)
    }

    /// Paints each reached cell by its distance, as [`distances`](Self::distances) describes.
    fn shade<D: Length>(self, field: Reached<'_, D>) -> Self {
        if self.colours.is_err() {
            return self;
        }
        let distances = field.clone().map(|(_, distance)| distance.into());
        // The scale starts at 0, unless a seed is below that.
        let least = distances.clone().fold(0.0, f64::min);
        let most = distances.fold(f64::MIN, f64::max);
        let colour =
            |distance: D| graded(colorous::VIRIDIS, share_of_range(distance.into(), least, most));
        self.paint(field.map(|(pos, distance)| (pos, colour(distance))))
    }

    /// Colours cells. A cell outside the grid replaces the colours with an error, for `render` to
    /// report.
    fn paint(mut self, cells: impl Iterator<Item = (Pos, Rgb<u8>)>) -> Self {
        self.colours = self.colours.and_then(|mut colours| {
            let dim = colours.dim();
            for (pos, colour) in cells {
                *colours.get_mut(pos).ok_or(Error::OutOfBounds { pos, dim })? = colour;
            }
            Ok(colours)
        });
        self
    }
}

/// Checks the number of pixels. The sides are floats so that their product cannot overflow.
fn check_size(height: f64, width: f64) -> Result<(), Error> {
    if (1.0..=MAX_PIXELS).contains(&(height * width)) {
        Ok(())
    } else {
        Err(Error::PictureSize { width: width as u64, height: height as u64 })
    }
}

/// A colour from `gradient`, reversed: a `share` of 0 gives its last colour, and 1 gives its first.
fn graded(gradient: colorous::Gradient, share: f64) -> Rgb<u8> {
    Rgb(gradient.eval_continuous(1.0 - share).into_array())
}

/// Where `value` lies from `low`, which gives 0, to `high`, which gives 1. An empty range gives 0.
fn share_of_range(value: f64, low: f64, high: f64) -> f64 {
    match high - low {
        0.0 => 0.0,
        // The difference of two finite values can overflow, but that of their halves cannot.
        f64::INFINITY => (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0),
        range => (value - low) / range,
    }
}

/// Shaded relief: each cell is coloured by its height, and lit from the top left.
fn relief(heights: &Grid<f64>) -> Result<Grid<Rgb<u8>>, Error> {
    let known = || heights.iter().filter(|(_, height)| height.is_finite());
    let low = known().map(|(_, &height)| height).fold(f64::MAX, f64::min);
    let high = known().map(|(_, &height)| height).fold(f64::MIN, f64::max);
    let share = |height: f64| share_of_range(height, low, high);
    // A slope that rises away from the top left faces the light.
    let rise = |pos: Pos| {
        let behind = heights[(pos.row.saturating_sub(1), pos.col.saturating_sub(1))];
        if behind.is_finite() { share(heights[pos]) - share(behind) } else { 0.0 }
    };
    let mean_rise = known().map(|(pos, _)| rise(pos).abs()).sum::<f64>() / known().count() as f64;
    let mut colours = heights.try_map(|_| WALL)?;
    for (pos, height) in known() {
        // The darkest greens are skipped, because many people could not see a red path on them.
        let colour = graded(colorous::YELLOW_GREEN, 0.3 + 0.7 * share(*height));
        // Slopes are measured against the mean, so that the units of height do not matter.
        let light = (0.1 * rise(pos) / mean_rise.max(f64::MIN_POSITIVE)).clamp(-0.3, 0.2);
        colours[pos] = mix(colour, if light > 0.0 { WHITE } else { BLACK }, light.abs());
    }
    Ok(colours)
}

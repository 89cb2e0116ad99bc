//! What is drawn over the cells. Each mark has a minimum size in pixels and an outline, so that it
//! shows at any scale and on any colour.

use image::{Rgb, RgbImage};

use super::canvas::{Canvas, Pixel};
use super::stroke::{LineSegment, stroke};
use super::{BLACK, WHITE};
use crate::{Point, Pos};

#[derive(Clone, Copy)]
struct Ink {
    outline: Rgb<u8>,
    fill: Rgb<u8>,
}

const ARROW_INK: Ink = Ink { outline: BLACK, fill: WHITE };
const PATH_INK: Ink = Ink { outline: WHITE, fill: Rgb([225, 30, 45]) };
const LINE_INK: Ink = Ink { outline: WHITE, fill: Rgb([20, 90, 220]) };
const SOURCE_INK: Ink = Ink { outline: BLACK, fill: WHITE };
const GOAL_INK: Ink = Ink { outline: WHITE, fill: BLACK };

/// Each arrow has a square at least this many pixels wide. If cells are smaller, only some get an
/// arrow.
const ARROW_SPACING: f64 = 16.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// Each cell of a flow field, with the cell that it leads to.
    pub arrows: Vec<(Pos, Pos)>,
    pub paths: Vec<Vec<Pos>>,
    pub lines: Vec<Vec<Pos>>,
    /// Lines at any angle, in cells.
    pub any_angle_lines: Vec<Vec<Point>>,
    pub sources: Vec<Pos>,
    pub goals: Vec<Pos>,
}

impl Marks {
    /// Every cell that a mark names. `draw` needs them all to be inside the grid.
    pub fn positions(&self) -> impl Iterator<Item = Pos> {
        let listed =
            self.paths.iter().chain(&self.lines).flatten().chain(&self.sources).chain(&self.goals);
        listed.copied().chain(self.arrows.iter().flat_map(|&(from, to)| [from, to]))
    }

    pub fn draw(&self, image: &mut RgbImage, canvas: &Canvas) {
        self.draw_arrows(image, canvas);
        for path in &self.paths {
            draw_path(image, canvas, path);
        }
        for cells in &self.lines {
            draw_polyline(
                image,
                canvas,
                &Vec::from_iter(cells.iter().map(|&pos| canvas.centre(pos))),
            );
        }
        for points in &self.any_angle_lines {
            let pixels =
                points.iter().map(|point| [point.row, point.col].map(|at| at * canvas.cell_size));
            draw_polyline(image, canvas, &Vec::from_iter(pixels));
        }
        draw_discs(image, canvas, &self.sources, SOURCE_INK);
        draw_discs(image, canvas, &self.goals, GOAL_INK);
    }

    fn draw_arrows(&self, image: &mut RgbImage, canvas: &Canvas) {
        let cells_apart = (ARROW_SPACING / canvas.cell_size).ceil() as usize;
        // An arrow spans 0.6 of the spacing, which leaves a gap before the next.
        let reach = 0.3 * canvas.cell_size * cells_apart as f64;
        let shown = self.spaced_arrows(canvas.dim, cells_apart);
        let arrows = shown
            .iter()
            .flat_map(|&(from, to)| arrow(canvas.centre(from), canvas.step_end(from, to), reach));
        outlined(image, arrows, (reach / 10.0).max(0.6), ARROW_INK);
    }

    /// Divides the grid into squares that are `side` cells wide, and picks the arrow nearest the
    /// middle of each. This way a narrow field gets arrows even if it misses the middles.
    fn spaced_arrows(&self, dim: (usize, usize), side: usize) -> Vec<(Pos, Pos)> {
        let (rows, cols) = dim;
        let off_middle =
            |pos: Pos| (pos.row % side).abs_diff(side / 2) + (pos.col % side).abs_diff(side / 2);
        let across = cols.div_ceil(side);
        let mut squares = vec![None; rows.div_ceil(side) * across];
        for &(from, to) in &self.arrows {
            let square = &mut squares[from.row / side * across + from.col / side];
            if square.is_none_or(|(best, _)| off_middle(from) < off_middle(best)) {
                *square = Some((from, to));
            }
        }
        squares.into_iter().flatten().collect()
    }
}

fn draw_path(image: &mut RgbImage, canvas: &Canvas, cells: &[Pos]) {
    // Each step is drawn from both ends, so that a step that wraps leaves by one edge and enters by
    // the opposite one.
    let half_step = |from, to| {
        let start = canvas.centre(from);
        let end = canvas.step_end(from, to);
        LineSegment { from: start, to: [0, 1].map(|axis| start[axis].midpoint(end[axis])) }
    };
    let steps = cells
        .windows(2)
        .flat_map(|pair| [half_step(pair[0], pair[1]), half_step(pair[1], pair[0])]);
    // A path of one cell has no steps, and shows as this dot.
    let first = cells.first().map(|&pos| LineSegment::dot(canvas.centre(pos)));
    outlined(image, steps.chain(first), line_radius(canvas), PATH_INK);
}

fn draw_polyline(image: &mut RgbImage, canvas: &Canvas, points: &[Pixel]) {
    // The first pair is the start with itself, so that a line of one point shows too.
    let ends = points[..1].iter().chain(points).zip(points);
    let legs = ends.map(|(&from, &to)| LineSegment { from, to });
    outlined(image, legs, line_radius(canvas), LINE_INK);
}

fn draw_discs(image: &mut RgbImage, canvas: &Canvas, cells: &[Pos], ink: Ink) {
    let discs = cells.iter().map(|&pos| LineSegment::dot(canvas.centre(pos)));
    outlined(image, discs, disc_radius(canvas), ink);
}

/// Half the width of a path or a polyline, in pixels.
fn line_radius(canvas: &Canvas) -> f64 {
    (0.11 * canvas.cell_size).max(2.0)
}

/// A disc is over twice as wide as a line, so that it stands out at a path's end.
fn disc_radius(canvas: &Canvas) -> f64 {
    (0.24 * canvas.cell_size).max(7.0)
}

/// Draws all the outlines and then all the fills, so that segments that meet make one shape.
fn outlined(
    image: &mut RgbImage,
    segments: impl Iterator<Item = LineSegment> + Clone,
    radius: f64,
    ink: Ink,
) {
    let outline_width = (radius / 2.0).clamp(0.6, 3.0);
    let outer_radius = radius + outline_width;
    // Marks on small cells at the edge are moved in, so that they are not cut off.
    let size = [image.height(), image.width()].map(f64::from);
    let inside = move |point: Pixel| {
        [0, 1].map(|axis| {
            let inset = outer_radius.min(size[axis] / 2.0);
            point[axis].clamp(inset, size[axis] - inset)
        })
    };
    let segments =
        segments.map(|segment| LineSegment { from: inside(segment.from), to: inside(segment.to) });
    segments.clone().for_each(|segment| stroke(image, segment, outer_radius, ink.outline));
    segments.for_each(|segment| stroke(image, segment, radius, ink.fill));
}

/// A shaft through `centre` and two barbs. The tip and the tail are each `reach` from the centre.
fn arrow(centre: Pixel, towards: Pixel, reach: f64) -> [LineSegment; 3] {
    // The unit vector along the arrow. `at` measures along it and across it, in units of `reach`.
    let (down, right) = (towards[0] - centre[0]).atan2(towards[1] - centre[1]).sin_cos();
    let at = |ahead: f64, aside: f64| {
        [
            centre[0] + reach * (ahead * down + aside * right),
            centre[1] + reach * (ahead * right - aside * down),
        ]
    };
    let tip = at(1.0, 0.0);
    let tail = at(-1.0, 0.0);
    [tail, at(0.3, 0.5), at(0.3, -0.5)].map(|end| LineSegment { from: tip, to: end })
}

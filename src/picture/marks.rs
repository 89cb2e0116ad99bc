//! What is drawn over the cells. Each mark has a least size in pixels and an outline, so that it
//! shows at any scale and on any colour.

use image::{Rgb, RgbImage};

use super::canvas::{Point, Tiling, stroke};
use super::{BLACK, WHITE};
use crate::Pos;

const ROUTE: Rgb<u8> = Rgb([225, 30, 45]);
const LINE: Rgb<u8> = Rgb([20, 90, 220]);

/// Arrows are at least this many pixels apart. Among smaller cells, only some get one.
const ARROW_SPACING: f64 = 16.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// Each cell with the next.
    pub arrows: Vec<(Pos, Pos)>,
    pub paths: Vec<Vec<Pos>>,
    pub lines: Vec<Vec<Pos>>,
    pub sources: Vec<Pos>,
    pub goals: Vec<Pos>,
}

impl Marks {
    pub fn positions(&self) -> impl Iterator<Item = Pos> {
        let listed =
            self.paths.iter().chain(&self.lines).flatten().chain(&self.sources).chain(&self.goals);
        listed.copied().chain(self.arrows.iter().flat_map(|&(from, to)| [from, to]))
    }

    pub fn draw(&self, image: &mut RgbImage, tiling: &Tiling) {
        let every = (ARROW_SPACING / tiling.size).ceil() as usize;
        let reach = 0.3 * tiling.size * every as f64;
        let shown = self.spaced_arrows(tiling.dim, every);
        let arrows = shown
            .iter()
            .flat_map(|&(from, to)| arrow(tiling.centre(from), tiling.heading(from, to), reach));
        outlined(image, arrows, (reach / 10.0).max(0.6), [BLACK, WHITE]);

        // A step is drawn from both ends, so that one across a seam leaves an edge and enters another.
        let half = |from, to| {
            let (start, end) = (tiling.centre(from), tiling.heading(from, to));
            [start, [0, 1].map(|axis| start[axis].midpoint(end[axis]))]
        };
        for path in &self.paths {
            let steps =
                path.windows(2).flat_map(|pair| [half(pair[0], pair[1]), half(pair[1], pair[0])]);
            let first = path.first().map(|&pos| [tiling.centre(pos); 2]);
            outlined(image, steps.chain(first), (0.11 * tiling.size).max(2.0), [WHITE, ROUTE]);
        }
        for points in &self.lines {
            let ends = points[..1].iter().chain(points).zip(points);
            let legs = ends.map(|(&from, &to)| [tiling.centre(from), tiling.centre(to)]);
            outlined(image, legs, (0.11 * tiling.size).max(2.0), [WHITE, LINE]);
        }
        for (cells, colours) in [(&self.sources, [BLACK, WHITE]), (&self.goals, [WHITE, BLACK])] {
            let discs = cells.iter().map(|&pos| [tiling.centre(pos); 2]);
            outlined(image, discs, (0.24 * tiling.size).max(7.0), colours);
        }
    }

    /// In each square of `side` cells, the arrow nearest its middle. So a thin field gets arrows too.
    fn spaced_arrows(&self, (rows, cols): (usize, usize), side: usize) -> Vec<(Pos, Pos)> {
        let off_middle = |(from, _): &(Pos, Pos)| {
            (from.row % side).abs_diff(side / 2) + (from.col % side).abs_diff(side / 2)
        };
        let across = cols.div_ceil(side);
        let mut squares = vec![None; rows.div_ceil(side) * across];
        for &(from, to) in &self.arrows {
            let square = &mut squares[from.row / side * across + from.col / side];
            *square = square.iter().copied().chain([(from, to)]).min_by_key(off_middle);
        }
        squares.into_iter().flatten().collect()
    }
}

fn outlined(
    image: &mut RgbImage,
    lines: impl Iterator<Item = [Point; 2]> + Clone,
    radius: f64,
    [outline, fill]: [Rgb<u8>; 2],
) {
    let margin = (radius / 2.0).clamp(0.6, 3.0);
    // Marks on small cells at the edge are moved in, so that they are not cut off.
    let (extent, inset) = ([image.height(), image.width()].map(f64::from), radius + margin);
    let inside = move |point: Point| {
        [0, 1].map(|axis| {
            let inset = inset.min(extent[axis] / 2.0);
            point[axis].clamp(inset, extent[axis] - inset)
        })
    };
    let lines = lines.map(|line| line.map(inside));
    lines.clone().for_each(|line| stroke(image, line, radius + margin, outline));
    lines.for_each(|line| stroke(image, line, radius, fill));
}

/// A shaft through `centre` and two barbs.
fn arrow(centre: Point, towards: Point, reach: f64) -> [[Point; 2]; 3] {
    let (down, right) = (towards[0] - centre[0]).atan2(towards[1] - centre[1]).sin_cos();
    let at = |ahead: f64, aside: f64| {
        [
            centre[0] + reach * (ahead * down + aside * right),
            centre[1] + reach * (ahead * right - aside * down),
        ]
    };
    [at(-1.0, 0.0), at(0.3, 0.5), at(0.3, -0.5)].map(|end| [at(1.0, 0.0), end])
}

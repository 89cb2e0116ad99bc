//! Finds the points of one region that are nearest to a target.

use super::runs::{Endpoint, Run, RunMap};
use crate::grid::{Point, Pos};

/// The points that tie for nearest so far.
struct Nearest {
    target: Point,
    squared_distance: f64,
    /// Each point, with the row of the run in which it was found.
    points: Vec<(Point, usize)>,
}

impl RunMap {
    /// Returns the points of a region that are nearest to `target`, in reading order.
    /// `is_in_region` is true of the region's cells, and `start` is any point in it.
    pub fn nearest_points(
        &self,
        target: Point,
        start: Point,
        is_in_region: &dyn Fn(Pos) -> bool,
    ) -> Vec<Endpoint> {
        let squared_distance = squared_distance(start, target);
        let mut nearest = Nearest { target, squared_distance, points: Vec::new() };
        let middle = (target.row as usize).min(self.layout.rows - 1);
        // The rows are taken in turn below and above the target, so that the nearest come first.
        for gap in 0..self.layout.rows {
            let rows = [middle + gap, middle.wrapping_sub(gap + 1)];
            if !rows.map(|row| self.search_row(row, &mut nearest, is_in_region)).contains(&true) {
                break;
            }
        }

        let endpoint = |(point, row): (Point, usize)| {
            let belongs = |end: &Endpoint| is_in_region(end.open_cell());
            // Where two open cells touch only at a corner, that point belongs to the lower one. If
            // that is in another region, the nearest point lies just inside the upper one.
            let just_inside = Point::new(((row + 1) as f64).next_down(), point.col);
            self.endpoint(point).filter(belongs).or_else(|| self.endpoint(just_inside))
        };
        let mut ends: Vec<Endpoint> = Vec::new();
        for end in nearest.points.into_iter().filter_map(endpoint) {
            let place = ends.partition_point(|other| {
                (other.point.row, other.point.col) < (end.point.row, end.point.col)
            });
            if ends.get(place).is_none_or(|other| other.point != end.point) {
                ends.insert(place, end);
            }
        }
        ends
    }

    /// Offers a row's nearest point on each side of the target. Returns false if the row is outside
    /// the map, or too far away to matter.
    fn search_row(
        &self,
        row: usize,
        nearest: &mut Nearest,
        is_in_region: &dyn Fn(Pos) -> bool,
    ) -> bool {
        let target = nearest.target;
        let level = target.row.clamp(row as f64, row as f64 + 1.0);
        if row >= self.layout.rows || !nearest.may_tie(Point::new(level, target.col)) {
            return false;
        }
        let runs = self.in_row(row);
        let (left, right) =
            runs.split_at(runs.partition_point(|run| f64::from(run.end) < target.col));
        let sides: [&mut dyn Iterator<Item = &Run>; 2] =
            [&mut left.iter().rev(), &mut right.iter()];
        for side in sides {
            for run in side {
                let point = Point::new(level, target.col.clamp(run.start.into(), run.end.into()));
                if !nearest.may_tie(point) {
                    break;
                } else if is_in_region(Pos::new(row, run.start as usize)) {
                    nearest.add(point, row);
                }
            }
        }
        true
    }
}

impl Nearest {
    fn may_tie(&self, point: Point) -> bool {
        squared_distance(point, self.target) <= self.squared_distance
    }

    fn add(&mut self, point: Point, row: usize) {
        let squared_distance = squared_distance(point, self.target);
        if squared_distance < self.squared_distance {
            self.squared_distance = squared_distance;
            self.points.clear();
        }
        self.points.push((point, row));
    }
}

fn squared_distance(a: Point, b: Point) -> f64 {
    (a.row - b.row).powi(2) + (a.col - b.col).powi(2)
}

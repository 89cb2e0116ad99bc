//! The kernel for cost surfaces, against the same scheme worked out naively.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::testing::forced::at_each_level;
use crate::testing::world::{random_pos, seeded, sides};
use crate::{CostSurface, Dijkstra, Eikonal, Grid, MeanCost, Moves, Point, Pos};

const COSTS: &[&[f64]] = &[
    &[1.0],
    &[0.0],
    &[0.0, 1.0],
    &[1.0, 1.01, 1.02],
    &[1.0, 1.2, 1.45, 1.7],
    &[1.0, 2.0, 4.0, 8.0],
    &[1.0, 1e4],
    &[1e-9, 1.0, 1e9],
    &[1.0, 1e17],
];

#[derive(Clone, Debug)]
struct Land {
    costs: Grid<f64>,
    sources: Vec<Pos>,
    /// From row to row, and from column to column.
    cell_size: [f64; 2],
    limit: f64,
}

/// Costs come in uniform areas, so that some values are interpolated between two cells.
fn lands() -> impl Strategy<Value = Land> {
    let walls = select(&[0.0, 0.02, 0.15, 0.4][..]);
    let sizes = select(&[[1.0, 1.0], [1.0, 1.0], [30.0, 10.0], [0.5, 0.7]][..]);
    let limits = select(&[f64::INFINITY, f64::INFINITY, 12.0][..]);
    ((sides(), sides()), select(COSTS), walls, sizes, limits, any::<u64>()).prop_map(|drawn| {
        let (dim, costs, walls, cell_size, limit, seed) = drawn;
        let mut rng = Rng::with_seed(seed);
        let patch = rng.usize(1..9);
        let patches = Grid::from_fn(dim, |_| costs[rng.usize(..costs.len())]).unwrap();
        let cost = |pos: Pos| {
            if rng.f64() < walls {
                f64::INFINITY
            } else {
                patches[(pos.row / patch, pos.col / patch)]
            }
        };
        let costs = Grid::from_fn(dim, cost).unwrap();
        let sources = (0..rng.usize(1..4)).map(|_| random_pos(&mut rng, dim)).collect();
        Land { costs, sources, cell_size, limit }
    })
}

impl Land {
    fn surface(&self) -> CostSurface {
        let [height, width] = self.cell_size;
        let walker = Eikonal::new(|cost: &f64| Some(*cost)).cell_size(height, width).unwrap();
        walker.max_cost(self.limit).distances(&self.costs, &self.sources).unwrap()
    }

    /// The least offer over the eight triangles. Each is computed from the angle at which a route
    /// crosses the triangle.
    fn offer(&self, values: &Grid<f64>, pos: Pos) -> f64 {
        let cell = |offset| {
            let at = pos
                .offset(offset)
                .filter(|&at| self.costs.get(at).is_some_and(|cost| cost.is_finite()))?;
            Some((values[at], self.costs[at]))
        };
        let own = self.costs[pos];
        let mut least = f64::INFINITY;
        for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            let Some((straight, straight_cost)) = cell((down, right)) else { continue };
            let along = self.cell_size[usize::from(down == 0)];
            let across = self.cell_size[usize::from(down != 0)];
            let diagonals = [-1, 1].map(|aside| cell((down + aside * right, right + aside * down)));
            let most_expensive =
                diagonals.iter().flatten().fold(straight_cost, |most, cell| most.max(cell.1));
            least = least.min(straight + along * (own + straight_cost) / 2.0);
            for (diagonal, diagonal_cost) in diagonals.into_iter().flatten() {
                least = least.min(diagonal + along.hypot(across) * (own + diagonal_cost) / 2.0);
                let cost = (own + most_expensive) / 2.0;
                let angle = ((straight - diagonal) / across / cost).asin();
                let share = along * angle.tan() / across;
                if (0.0..1.0).contains(&share) {
                    least = least
                        .min(straight + share * (diagonal - straight) + cost * along / angle.cos());
                }
            }
        }
        least
    }

    /// Takes offers until none is better.
    fn naive(&self) -> Grid<f64> {
        let mut values = self.costs.map(|_| f64::INFINITY);
        let mut waiting = std::collections::VecDeque::new();
        let mut lowered = Vec::from_iter(self.sources.iter().map(|&pos| (pos, 0.0)));
        loop {
            for (pos, value) in lowered.drain(..) {
                if self.costs[pos].is_finite() && value < values[pos] * (1.0 - 1e-14) {
                    values[pos] = value;
                    let around = (0..9).filter_map(|nth| pos.offset((nth / 3 - 1, nth % 3 - 1)));
                    waiting.extend(
                        around.filter(|&pos| values.get(pos).is_some_and(|&far| far > value)),
                    );
                }
            }
            let Some(pos) = waiting.pop_front() else { return values };
            lowered.push((pos, self.offer(&values, pos)));
        }
    }

    /// Checks that the line leads to a source, and that every point of it is in or beside a reached
    /// cell.
    fn check_line(&self, surface: &CostSurface, from: Pos) {
        let line = surface.line_from(from).unwrap();
        let points = line.points();
        assert_eq!(points[0], from.into());
        assert!(self.sources.contains(&points[points.len() - 1].cell().unwrap()));
        assert_eq!(surface.direction(from).is_none(), self.sources.contains(&from));
        for nth in 0..(8.0 * line.length()) as u32 {
            let at = line.point_at(f64::from(nth) / 8.0);
            let nudges = [(-1e-9, -1e-9), (-1e-9, 1e-9), (1e-9, -1e-9), (1e-9, 1e-9)];
            let mut cells =
                nudges.iter().filter_map(|by| Point::new(at.row + by.0, at.col + by.1).cell());
            assert!(cells.any(|cell| surface.get(cell).is_some()), "{at} is in a wall");
        }
        if self.cell_size[0] == self.cell_size[1] {
            let paid: f64 = points.windows(2).map(|leg| self.cost_of_leg(leg[0], leg[1])).sum();
            let value = surface.get(from).unwrap();
            assert!(paid <= 1.1 * value, "the line from {from} pays {paid} for {value}");
        }
    }

    /// Cuts a leg where it crosses the grid's lines, and charges each piece its own cell's cost.
    fn cost_of_leg(&self, from: Point, to: Point) -> f64 {
        let mut shares = vec![0.0, 1.0];
        for (a, b) in [(from.row, to.row), (from.col, to.col)] {
            shares.extend(
                (a.min(b) as u32 + 1..=a.max(b) as u32).map(|line| (f64::from(line) - a) / (b - a)),
            );
        }
        shares.sort_by(f64::total_cmp);
        let down = to.row - from.row;
        let right = to.col - from.col;
        let piece = |ends: &[f64]| {
            let middle = ends[0].midpoint(ends[1]);
            let cell =
                Point::new(from.row + middle * down, from.col + middle * right).cell().unwrap();
            self.costs[cell] * (ends[1] - ends[0]) * down.hypot(right) * self.cell_size[0]
        };
        shares.windows(2).filter(|ends| ends[1] - ends[0] > 1e-12).map(piece).sum()
    }

    /// Checks that an agent reaches a source if it starts anywhere in a cell and follows each
    /// cell's direction.
    fn check_steering(&self, surface: &CostSurface, from: Pos, rng: &mut Rng) {
        let mut at = Point::new(from.row as f64 + rng.f64(), from.col as f64 + rng.f64());
        let stride = rng.choice([0.11, 0.5, 0.99]).unwrap();
        for _ in 0..40 * self.costs.iter().len() {
            let cell = at.cell().unwrap();
            assert!(self.costs[cell].is_finite(), "from {from}, {at} is in a wall");
            let Some((down, right)) = surface.direction(cell) else {
                return assert!(self.sources.contains(&cell), "from {from}, it stops at {at}");
            };
            at = Point::new(at.row + stride * down, at.col + stride * right);
        }
        panic!("from {from}, it never arrives");
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_surface_is_the_fixed_point_of_its_scheme(land in lands()) {
        let surfaces = at_each_level(|| land.surface());
        let surface = &surfaces[0];
        let directions = |surface: &CostSurface| Vec::from_iter(surface.iter().map(|(pos, _)| surface.direction(pos)));
        prop_assert!(surfaces.iter().all(|other| other == surface && directions(other) == directions(surface)));

        let moves = Moves::EIGHT.cell_size(land.cell_size[0], land.cell_size[1]).unwrap();
        let paths = Dijkstra::new(MeanCost(|cost: &f64| Some(*cost))).moves(moves);
        let paths = paths.distances(&land.costs, &land.sources).unwrap();
        for (pos, &expected) in &land.naive() {
            // Walls cut off the same cells as they do for paths.
            prop_assert_eq!(expected.is_finite(), paths.get(pos).is_some());
            match surface.get(pos) {
                Some(value) => {
                    prop_assert!((value - expected).abs() <= 1e-9 * expected, "{value}, not {expected}, at {pos}");
                    prop_assert!(value <= paths.get(pos).unwrap().min(land.limit) * (1.0 + 1e-12));
                }
                None => prop_assert!(expected >= land.limit, "{expected} at {pos}"),
            }
        }
        let spacing = land.costs.iter().len() / 30 + 1;
        let mut rng = Rng::with_seed(spacing as u64);
        for (pos, _) in surface.iter().step_by(spacing) {
            land.check_line(surface, pos);
            land.check_steering(surface, pos, &mut rng);
        }
    }
}

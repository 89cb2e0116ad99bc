//! Repairs, against fresh fields.

use std::cell::{LazyCell, RefCell};

use brushfire::{Bfs, ByTerrain, CellCost, Dijkstra, FlowField, Grid, Length, Moves, Pos};

use crate::common::contest::Arena;
use crate::common::maps::{Map, middle, scatter};
use crate::common::terrain::{banded, terrain, toll};

/// A few edits change much of a field and most change nothing, so a fair mean takes many.
const SQUARES: usize = 400;

/// How one engine makes a flow field to a goal, and repairs it.
struct Fields<T, D: Length> {
    wall: T,
    fresh: fn(&Grid<T>, Pos) -> FlowField<D>,
    repair: fn(&mut FlowField<D>, &Grid<T>, Pos, &[Pos]),
}

const STEPS: Fields<bool, u32> = Fields {
    wall: false,
    fresh: |grid, goal| Bfs::new(ByTerrain).flow_field(grid, goal).unwrap(),
    repair: |flow, grid, goal, changed| {
        Bfs::new(ByTerrain).repair_flow_field(flow, grid, goal, changed).unwrap();
    },
};

const COSTS: Fields<u8, f64> = Fields {
    wall: 0,
    fresh: |grid, goal| {
        Dijkstra::new(CellCost(toll)).moves(Moves::EIGHT).flow_field(grid, goal).unwrap()
    },
    repair: |flow, grid, goal, changed| {
        let dijkstra = Dijkstra::new(CellCost(toll)).moves(Moves::EIGHT);
        dijkstra.repair_flow_field(flow, grid, goal, changed).unwrap();
    },
};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        let tolls = banded(&map.grid, &heights);
        let goal = map.queries[map.queries.len() / 2].1;
        let cells = squares(&map.grid, 1);
        let squares = squares(&map.grid, 3);
        STEPS.race(arena, "repair, steps, one cell", &map.name, &map.grid, goal, &cells);
        STEPS.race(arena, "repair, steps, 3×3", &map.name, &map.grid, goal, &squares);
        COSTS.race(arena, "repair, costs, one cell", &map.name, &tolls, goal, &cells);
        COSTS.race(arena, "repair, costs, 3×3", &map.name, &tolls, goal, &squares);
    }

    // The goal's room has two doors. Shutting the near one gives every cell outside a new route.
    let is_open = |pos: Pos| pos.row.max(pos.col) != 20 || pos.row.min(pos.col).is_multiple_of(19);
    let mut floor = Grid::from_fn((512, 512), is_open).unwrap();
    floor[(19, 20)] = false;
    floor[(20, 0)] = false;
    let door = [vec![Pos::new(0, 20)]];
    let goal = Pos::new(0, 19);
    STEPS.race(arena, "repair, a door by the goal", "steps", &floor, goal, &door);
    COSTS.race(
        arena,
        "repair, a door by the goal",
        "costs",
        &banded(&floor, &heights),
        goal,
        &door,
    );

    for side in [1001, 3165] {
        let floor = scatter(side, 0.1);
        let name = format!("{side}², 10% walls");
        STEPS.race(
            arena,
            "repair, large grids",
            &name,
            &floor,
            middle(&floor),
            &squares(&floor, 1),
        );
    }
}

/// Random squares with this side, each around a floor.
fn squares(floor: &Grid<bool>, side: usize) -> Vec<Vec<Pos>> {
    let mut rng = fastrand::Rng::with_seed(8);
    let (rows, cols) = floor.dim();
    let corners =
        std::iter::repeat_with(|| Pos::new(rng.usize(..=rows - side), rng.usize(..=cols - side)));
    let square = |corner: Pos| -> Vec<Pos> {
        (0..side * side)
            .map(|nth| Pos::new(corner.row + nth / side, corner.col + nth % side))
            .collect()
    };
    corners.map(square).filter(|square| floor[square[side * side / 2]]).take(SQUARES).collect()
}

impl<T: Copy, D: Length> Fields<T, D> {
    /// Each square is made wall and then put back, with a repair after each.
    fn race(
        &self,
        arena: &mut Arena,
        job: &'static str,
        name: &str,
        grid: &Grid<T>,
        goal: Pos,
        squares: &[Vec<Pos>],
    ) {
        let state = LazyCell::new(|| RefCell::new((grid.clone(), (self.fresh)(grid, goal))));
        let edit = |square: &[Pos], is_wall: bool| {
            let (edited, flow) = &mut *state.borrow_mut();
            for &pos in square {
                edited[pos] = if is_wall { self.wall } else { grid[pos] };
            }
            (self.repair)(flow, edited, goal, square);
        };
        let assert_is_fresh = || {
            let (edited, flow) = &*state.borrow();
            let [found, expected] = [flow, &(self.fresh)(edited, goal)]
                .map(|flow| flow.to_array(D::from(u32::MAX)).mapv(Into::<f64>::into));
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-12 * b));
        };
        let repairs = || {
            for square in squares {
                edit(square, true);
                edit(square, false);
            }
        };
        let check = |()| {
            edit(&squares[0], true);
            assert_is_fresh();
            edit(&squares[0], false);
            assert_is_fresh();
        };
        let fresh = || (self.fresh)(grid, goal);
        let repair_count = 2 * squares.len();
        arena.contest(job, name, repair_count).time("repair", repairs, check).with_units(1).time(
            "a fresh field",
            fresh,
            |flow| assert!(flow.get(goal).is_some()),
        );
    }
}

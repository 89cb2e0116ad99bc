//! The stated bounds on memory. They have a binary of their own, since it counts allocations.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::thread;

use brushfire::ndarray::{Array3, ArrayView3, ShapeBuilder};
use brushfire::{
    AnyAngleRouter, Bfs, ByTerrain, CellCost, Dijkstra, Eikonal, Error, Fleet, Grid, Hex, Link,
    Links, Moves, Point, Pos, Router, Step, Uniform, movingai, voxel,
};

const SIDE: usize = 512;

fn peak_bytes<O>(job: impl FnOnce() -> O) -> usize {
    allocation_counter::measure(|| drop(job())).bytes_max as usize
}

/// Open ground, and one winding corridor.
fn maps() -> [Grid<bool>; 2] {
    let is_corridor = |row, col| row % 2 == 0 || col == row / 2 % 2 * (SIDE - 1);
    let corridor = Grid::from_fn((SIDE, SIDE), |pos| is_corridor(pos.row, pos.col));
    [Grid::from_elem((SIDE, SIDE), true).unwrap(), corridor.unwrap()]
}

#[test]
fn a_step_table_takes_at_most_7_bytes_a_cell() {
    for (map, moves) in maps().iter().flat_map(|map| [(map, Moves::FOUR), (map, Moves::EIGHT)]) {
        let bytes = peak_bytes(|| Bfs::new(ByTerrain).moves(moves).distances(map, (0, 0)).unwrap());
        assert!(bytes <= 7 * SIDE * SIDE, "{bytes} bytes");
    }
}

fn cost_field_bytes(costs: &[f64]) -> usize {
    let mut rng = fastrand::Rng::with_seed(1);
    let map = Grid::from_fn((SIDE, SIDE), |_| costs[rng.usize(..costs.len())]).unwrap();
    let dijkstra = Dijkstra::new(|_: &f64, to: &f64| Some(*to)).moves(Moves::EIGHT);
    // A new thread has no scratch memory to reuse.
    let bytes =
        std::thread::spawn(move || peak_bytes(|| dijkstra.distances(&map, (0, 0)).unwrap()));
    bytes.join().unwrap()
}

#[test]
fn memory_does_not_grow_with_the_range_of_the_costs() {
    // Expensive cells wait until all the cheap ones are done, so the queue is as long as it can
    // get.
    let narrow = cost_field_bytes(&[0.0, 1e-2, 1.0, 1e3]);
    let wide = cost_field_bytes(&[0.0, 1e-9, 1.0, 1e15]);
    assert!(wide < 2 * narrow, "{wide} bytes against {narrow}");
}

#[test]
fn a_cost_field_takes_at_most_11_bytes_a_cell() {
    for costs in [&[0.0][..], &[1e15], &[1.0, 2.0, 9.0], &[1e-9, 5e-9]] {
        let bytes = cost_field_bytes(costs);
        assert!(bytes <= 11 * SIDE * SIDE, "{bytes} bytes for {costs:?}");
    }
    let digits = Grid::from_fn((SIDE, SIDE), |pos| 1 + (pos.row * pos.col % 9) as u8).unwrap();
    let by_entry = Dijkstra::new(CellCost(|digit: &u8| Some(*digit))).moves(Moves::EIGHT);
    assert!(peak_bytes(|| by_entry.distances(&digits, (0, 0)).unwrap()) <= 11 * SIDE * SIDE);
    let limited = Dijkstra::new(Uniform(ByTerrain)).max_cost(1e9);
    for map in maps() {
        assert!(peak_bytes(|| limited.distances(&map, (0, 0)).unwrap()) <= 11 * SIDE * SIDE);
    }
}

#[test]
fn a_short_path_takes_little_memory_on_a_large_grid() {
    let floor = Grid::from_elem((2048, 2048), true).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let path =
            || Bfs::new(ByTerrain).moves(moves).path(&floor, (900, 900), (908, 912)).unwrap();
        // The first search sets up the thread's page index.
        assert!(peak_bytes(path) < 2048 * 2048 / 8);
        assert!(peak_bytes(path) < 64 << 10);
    }
}

#[test]
fn a_walled_in_unit_takes_little_memory_to_find_that_out() {
    let floor = Grid::from_fn((2048, 2048), |pos| pos.row.max(pos.col) != 5).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let bfs = Bfs::new(ByTerrain);
        let dijkstra = Dijkstra::new(Uniform(ByTerrain));
        let counted =
            peak_bytes(|| bfs.moves(moves).path_toward(&floor, (0, 0), (99, 99)).unwrap());
        let priced =
            peak_bytes(|| dijkstra.moves(moves).path_toward(&floor, (0, 0), (99, 99)).unwrap());
        assert!(counted.max(priced) < 2048 * 2048 / 8, "{counted} and {priced} bytes");
    }
}

#[test]
fn a_field_that_reaches_few_cells_takes_little_memory() {
    let floor = Grid::from_fn((4096, 4096), |pos| pos.row.max(pos.col) != 9).unwrap();
    let leaps = Moves::offsets([(0, 1), (1, 0)]).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT, Moves::hex(Hex::OddRows), leaps] {
        let bfs = Bfs::new(ByTerrain);
        let dijkstra = Dijkstra::new(Uniform(ByTerrain));
        let counted = peak_bytes(|| bfs.moves(moves).distances(&floor, (0, 0)).unwrap());
        let priced = peak_bytes(|| dijkstra.moves(moves).flow_field(&floor, (0, 0)).unwrap());
        assert!(counted.max(priced) < 4096 * 4096 / 8, "{counted} and {priced} bytes");
    }
}

#[test]
fn a_path_across_open_ground_takes_at_most_12_bytes_a_cell() {
    let floor = Grid::from_elem((2000, 2000), true).unwrap();
    for moves in [Moves::FOUR, Moves::offsets([(0, 1), (1, 0)]).unwrap()] {
        let dijkstra = Dijkstra::new(Uniform(ByTerrain)).moves(moves);
        let bytes = peak_bytes(|| dijkstra.path(&floor, (0, 0), (1999, 1999)).unwrap());
        assert!(bytes <= 12 * 2000 * 2000, "{bytes} bytes");
    }
}

#[test]
fn a_state_that_never_repeats_ends_within_its_bound() {
    const MOST: usize = 300_000;
    let cell = Grid::from_vec((1, 4), vec![true, true, false, true]).unwrap();
    let clock = Bfs::new(ByTerrain).with_state(0_u64, |_, tick| Some(tick + 1)).max_states(MOST);
    let bytes = peak_bytes(|| clock.distances(&cell, (0, 0)).unwrap_err());
    assert!(bytes <= MOST * (100 + 3 * size_of::<u64>()), "{bytes} bytes");
}

/// A transition whose state never repeats.
type NextState = fn(Step<'_, bool>, u64) -> u64;

/// Many cells share each state.
fn clock(_: Step<'_, bool>, tick: u64) -> u64 {
    tick + 1
}

/// A hash of the whole path, so that no two nodes share a state.
fn history(step: Step<'_, bool>, hash: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    (hash, step.to_pos).hash(&mut hasher);
    hasher.finish()
}

/// The open grids, moves and states for which a search takes more than `max_states` promises.
fn breaches_of_state_bound(
    max_states: usize,
    search: impl Fn(&Grid<bool>, Moves, NextState) -> Error + Sync,
) -> Vec<String> {
    let bound = max_states * (100 + 3 * size_of::<u64>());
    let mut breaches = Vec::new();
    for side in [8, 100, 2048] {
        let floor = Grid::from_elem((side, side), true).unwrap();
        for (ways, moves) in [(4, Moves::FOUR), (8, Moves::EIGHT)] {
            for (name, next) in [("clock", clock as NextState), ("history", history)] {
                let job = || {
                    assert!(matches!(search(&floor, moves, next), Error::TooManyStates { .. }));
                };
                // A new thread has no scratch memory to reuse.
                let bytes = thread::scope(|scope| scope.spawn(|| peak_bytes(job)).join().unwrap());
                if bytes > bound {
                    breaches.push(format!(
                        "{max_states} states, side {side}, {ways} ways, {name}: {bytes} > {bound}"
                    ));
                }
            }
        }
    }
    breaches
}

const MAX_STATES: [usize; 5] = [1000, 3000, 10_000, 40_000, 300_000];

fn middle(grid: &Grid<bool>) -> (usize, usize) {
    (grid.nrows() / 2, grid.ncols() / 2)
}

#[test]
fn counting_steps_with_state_ends_within_its_bound_on_open_grids() {
    let breaches = MAX_STATES.map(|most| {
        breaches_of_state_bound(most, |floor, moves, next| {
            let bfs = Bfs::new(ByTerrain).moves(moves);
            let walker = bfs.with_state(0, |step, state| Some(next(step, state)));
            walker.max_states(most).distances(floor, middle(floor)).unwrap_err()
        })
    });
    assert!(breaches.iter().all(Vec::is_empty), "{breaches:#?}");
}

#[test]
fn adding_costs_with_state_ends_within_its_bound_on_open_grids() {
    let breaches = MAX_STATES.map(|most| {
        breaches_of_state_bound(most, |floor, moves, next| {
            let dijkstra = Dijkstra::new(Uniform(ByTerrain)).moves(moves);
            let walker = dijkstra.with_state(0, |step, state| Some((next(step, state), 0)));
            walker.max_states(most).distances(floor, middle(floor)).unwrap_err()
        })
    });
    assert!(breaches.iter().all(Vec::is_empty), "{breaches:#?}");
}

#[test]
fn a_router_takes_at_most_24_bytes_a_cell() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scatter = Grid::from_fn((SIDE, SIDE), |_| rng.f64() > 0.3).unwrap();
    let chequers = Grid::from_fn((SIDE, SIDE), |pos| (pos.row + pos.col) % 2 == 0).unwrap();
    for (map, moves) in [(scatter, Moves::EIGHT), (chequers, Moves::FOUR)] {
        let bytes = peak_bytes(|| Router::new(&map, |open| *open, moves).unwrap());
        assert!(bytes <= 24 * SIDE * SIDE, "{bytes} bytes");
    }
}

#[test]
fn a_cost_router_takes_at_most_80_bytes_a_cell() {
    let entry_costs =
        Grid::from_fn((SIDE, SIDE), |pos| 1 + (pos.row / 20 + pos.col / 30) as u8 % 4).unwrap();
    let bytes = peak_bytes(|| {
        brushfire::CostRouter::new(&entry_costs, |cost| Some(*cost), Moves::EIGHT).unwrap()
    });
    assert!(bytes <= 80 * SIDE * SIDE, "{bytes} bytes");
}

#[test]
fn a_header_that_claims_a_huge_map_allocates_nothing() {
    let text = "type octile\nheight 40000\nwidth 40000\nmap\n...\n";
    assert!(peak_bytes(|| movingai::parse_map(text).unwrap_err()) < 1024);
}

#[test]
fn a_closed_maze_does_not_flood_the_grid_around_it() {
    // One corridor winds through every other row, and turns every 16 cells, so it defeats blocks.
    let is_corridor = |row: usize, col: usize| match (row % 2, col % 16) {
        (0, _) => col % 16 != 15 || row == col / 16 % 2 * 400,
        (_, at) => at == row / 2 % 2 * 14,
    };
    let is_floor = |pos: Pos| pos.row.max(pos.col) < 401 && is_corridor(pos.row, pos.col);
    let floor = Grid::from_fn((4096, 4096), is_floor).unwrap();
    let bytes = peak_bytes(|| Bfs::new(ByTerrain).distances(&floor, (400, 0)).unwrap());
    assert!(bytes < 4096 * 4096 / 2, "{bytes} bytes");
}

#[test]
fn a_field_on_a_twentieth_of_the_grid_does_not_reserve_room_for_all() {
    let floor = Grid::from_fn((2048, 2048), |pos| pos.row.max(pos.col) < 450).unwrap();
    let bytes = peak_bytes(|| Dijkstra::new(Uniform(ByTerrain)).distances(&floor, (0, 0)).unwrap());
    assert!(bytes < 4 * 11 * 450 * 450, "{bytes} bytes");
}

#[test]
fn a_router_does_not_follow_a_corridor_far_past_a_near_goal() {
    // A zigzag, with a bend at every other cell.
    let is_corridor = |pos: Pos| pos.col.is_multiple_of(2) || pos.row == pos.col / 2 % 2 * 2;
    let floor = Grid::from_fn((3, 100_000), is_corridor).unwrap();
    let router = Router::new(&floor, |open| *open, Moves::EIGHT).unwrap();
    let bytes = peak_bytes(|| router.path((1, 50_000), (1, 50_004)).unwrap().unwrap());
    assert!(bytes < 64 << 10, "{bytes} bytes");
}

#[test]
fn a_large_seed_takes_no_room_where_costs_are_whole() {
    let floor = Grid::from_elem((SIDE, SIDE), true).unwrap();
    let dijkstra = Dijkstra::new(Uniform(ByTerrain));
    let bytes = peak_bytes(|| dijkstra.seeded_distances(&floor, [((0, 0), 1e6)]).unwrap());
    assert!(bytes <= 11 * SIDE * SIDE, "{bytes} bytes");
}

#[test]
fn links_are_sorted_only_once() {
    let floor = Grid::from_elem((SIDE, SIDE), true).unwrap();
    // They all leave one band of 16 rows.
    let links: Links =
        (0..16 * SIDE).map(|nth| Link::new((nth / SIDE, nth % SIDE), (500, 0))).collect();
    let bfs = Bfs::new(ByTerrain).links(&links);
    let search = || bfs.path(&floor, (99, 9), (99, 19)).unwrap();
    search();
    let bytes = peak_bytes(search);
    assert!(bytes < 16 * SIDE, "{bytes} bytes");
}

#[test]
fn a_small_repair_takes_little_memory_on_a_large_grid() {
    let mut floor = Grid::from_elem((2048, 2048), true).unwrap();
    let bfs = Bfs::new(ByTerrain);
    let mut flow = bfs.flow_field(&floor, (0, 0)).unwrap();
    // The first repair sets up the thread's page index.
    for (pos, most) in [((900, 900), 2048 * 2048 / 8), ((1900, 300), 16 << 10)] {
        floor[pos] = false;
        let bytes = peak_bytes(|| bfs.repair_flow_field(&mut flow, &floor, (0, 0), pos).unwrap());
        assert!(bytes < most, "{bytes} bytes");
    }
}

#[test]
fn a_route_among_many_rare_states_keeps_to_its_bound() {
    const MAX_STATES: usize = 250_000;
    let floor = Grid::from_elem((88, 88), true).unwrap();
    // Most steps lead to a state of their own, at a cost that keeps it from being expanded.
    let next = |step: Step<bool>, _: u32| {
        let (down, right) = step.offset;
        let own_state =
            (1 + 9 * (88 * step.to_pos.row + step.to_pos.col) as isize + 3 * down + right + 4)
                as u32;
        Some(match step.offset {
            _ if step.to_pos == Pos::new(87, 87) => (own_state, 0.0),
            (0, 1) | (1, 0) => (0, 0.0),
            _ => (own_state, 1e6),
        })
    };
    let walker = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT).with_state(0, next);
    let bytes =
        peak_bytes(|| walker.max_states(MAX_STATES).path(&floor, (0, 0), (87, 87)).unwrap());
    assert!(bytes <= 112 * MAX_STATES, "{bytes} bytes");
}

#[test]
fn a_cost_surface_takes_at_most_11_bytes_a_cell() {
    for (map, cost) in maps().iter().flat_map(|map| [(map, 0.0), (map, 1.0)]) {
        let walker = Eikonal::new(|open: &bool| open.then_some(cost));
        let bytes = peak_bytes(|| walker.distances(map, (0, 0)).unwrap());
        assert!(bytes <= 11 * SIDE * SIDE, "{bytes} bytes");
    }
}

#[test]
fn an_any_angle_router_keeps_to_its_bound_however_many_corners_see_each_other() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scattered = Grid::from_fn((2048, 2048), |_| rng.u8(..100) > 0).unwrap();
    let mut pillars = Grid::from_fn((200, 200), |pos| pos.row % 2 + pos.col % 2 > 0).unwrap();
    pillars[(50, 50)] = true;
    for floor in [scattered, pillars] {
        let far = floor.nrows() as f64;
        let mut router = AnyAngleRouter::new(&floor, |open| *open).unwrap();
        router.set_open((50, 50), false).unwrap();
        for col in [0.3, 0.5, 0.9] {
            let line = router.path(Point::new(1.0, 1.0), Point::new(far, (col * far).floor()));
            assert!(line.unwrap().unwrap().points().len() > 2);
        }
        // With the edges that the queries have added, and the room that the edit has.
        let bytes = -allocation_counter::measure(|| drop(router)).bytes_current;
        assert!((1..=100 * floor.iter().len() as i64).contains(&bytes), "{bytes} bytes");
    }
}

#[test]
fn a_line_among_pillars_takes_at_most_100_bytes_a_cell_with_its_router() {
    const SIDE: usize = 200;
    let is_wall = |pos: Pos| pos.row % 2 + pos.col % 2 == 2 || pos.col == 101 && pos.row < SIDE - 6;
    let floor = Grid::from_fn((SIDE, SIDE), |pos| !is_wall(pos)).unwrap();
    let peak = allocation_counter::measure(|| {
        let router = AnyAngleRouter::new(&floor, |open| *open).unwrap();
        assert!(router.path((2, 2), (2, SIDE - 2)).unwrap().is_some());
    });
    assert!(peak.bytes_max <= (100 * SIDE * SIDE) as u64, "{} bytes", peak.bytes_max);
}

#[test]
fn a_travelling_agent_takes_under_8_kb_and_an_idle_one_far_less() {
    const AGENTS: usize = 200;
    let map = Grid::from_fn((SIDE, SIDE), |pos| pos.row % 8 != 7 || pos.col % 16 == 3).unwrap();
    for (distance, most_bytes) in [(0, 600), (SIDE - 16, 8000)] {
        let mut fleet = Fleet::new(&map, |open| *open, Moves::FOUR).unwrap();
        let without_agents = peak_bytes(|| fleet.clone());
        (0..AGENTS).for_each(|col| drop(fleet.add((0, col), (distance, col + distance / 2))));
        (0..3).for_each(|_| fleet.step());
        // Measuring a clone leaves out the thread's scratch memory.
        let bytes = peak_bytes(|| fleet.clone()) - without_agents;
        assert!(fleet.agents().count() == AGENTS && bytes <= AGENTS * most_bytes, "{bytes} bytes");
    }
}

#[test]
fn the_tables_of_a_plan_take_at_most_4_bytes_a_cell_until_the_next_step() {
    for map in maps() {
        let mut fleet = Fleet::new(&map, |open| *open, Moves::FOUR).unwrap();
        (0..10).for_each(|col| drop(fleet.add((0, col), (0, col))));
        // The first search leaves scratch memory with the thread.
        fleet.clone().plan(1).unwrap();
        let kept = allocation_counter::measure(|| drop(fleet.plan(1))).bytes_current;
        assert!(kept as usize <= 10 * 4 * (SIDE + 3).pow(2), "{kept} bytes");
        assert!(kept + allocation_counter::measure(|| fleet.step()).bytes_current <= 4096);
    }
}

#[test]
fn a_plan_that_runs_out_of_tries_keeps_to_its_bound() {
    const AGENTS: usize = 60;
    const TRIES: usize = 20_000;
    // The first two cannot pass each other, and the rest have room to keep moving.
    let map = Grid::from_fn((10, 30), |pos| pos.row != 1).unwrap();
    let mut fleet = Fleet::new(&map, |open| *open, Moves::FOUR).unwrap();
    fleet.add((0, 0), (0, 29)).unwrap();
    fleet.add((0, 29), (0, 0)).unwrap();
    for nth in 2..AGENTS {
        fleet.add((2 + nth / 30, nth % 30), (9 - nth / 30, 29 - nth % 30)).unwrap();
    }
    let bytes = peak_bytes(|| assert!(matches!(fleet.plan(TRIES), Err(Error::OutOfTries { .. }))));
    assert!(bytes <= TRIES * (8 * AGENTS + 200), "{bytes} bytes");
}

#[test]
fn a_field_in_a_volume_takes_at_most_11_bytes_a_voxel() {
    let mut rng = fastrand::Rng::with_seed(1);
    for dim in [[64; 3], [3, 320, 320], [320, 320, 3], [70, 65, 61]] {
        let volume = Array3::from_shape_simple_fn(dim, || rng.u8(1..=9));
        let dijkstra = voxel::Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
        let field = || peak_bytes(|| dijkstra.distances(&volume, [0; 3]).unwrap());
        // A new thread has no scratch memory to reuse.
        let bytes = thread::scope(|scope| scope.spawn(field).join().unwrap());
        assert!(bytes <= 11 * volume.len(), "{bytes} bytes for {dim:?}");
    }
}

#[test]
fn a_short_search_takes_little_memory_in_a_large_volume() {
    let volume = ArrayView3::from_shape([1000; 3].strides([0; 3]), &[1_u8]).unwrap();
    let dijkstra = voxel::Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    let path = peak_bytes(|| dijkstra.path(&volume, [500; 3], [505, 504, 503]).unwrap());
    let range = peak_bytes(|| dijkstra.max_cost(12.0).distances(&volume, [500; 3]).unwrap());
    assert!(path.max(range) < 1 << 20, "{path} and {range} bytes");
}

#[test]
fn zones_and_an_array_of_f32_take_about_4_bytes_a_cell() {
    let plain = Grid::from_elem((SIDE, SIDE), 1.0_f32).unwrap();
    let friction = |cost: &f32| Some(*cost);
    let sources = [(0, 0), (300, 200)];
    let field = Dijkstra::new(CellCost(friction)).distances(&plain, sources).unwrap();
    let surface = Eikonal::new(friction).distances(&plain, sources).unwrap();
    let narrow = |cost: Option<f64>| cost.map_or(-1.0, |cost| cost as f32);
    for bytes in [
        peak_bytes(|| field.zones()),
        peak_bytes(|| surface.zones()),
        peak_bytes(|| field.map_to_array(narrow)),
        peak_bytes(|| surface.map_to_array(narrow)),
    ] {
        assert!(bytes <= 4 * SIDE * SIDE + 4096, "{bytes} bytes");
    }
}

/// This allocator counts a reallocation as a copy, so the test leaves room for the fringe.
#[test]
fn from_vec_keeps_the_cells_in_their_own_buffer() {
    let mut cells = Vec::with_capacity((SIDE + 2).pow(2));
    cells.resize(SIDE * SIDE, 1.0_f32);
    assert_eq!(peak_bytes(|| Grid::from_vec((SIDE, SIDE), cells).unwrap()), 0);
}

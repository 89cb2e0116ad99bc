//! Ties fall the same way on every platform. Each test hashes many paths from one engine, and
//! `.ci/run` runs them on x86-64, AArch64 and wasm32.
//!
//! A change to a kernel may pick other paths. Then pin the new hashes, which must agree everywhere.

use std::task::Poll;

use brushfire::ndarray::Array3;
use brushfire::{
    AStar, AnyAngleRouter, Bfs, CellCost, Corners, CostRouter, Dijkstra, Eikonal, Fleet, Grid, Hex,
    Link, MeanCost, Moves, Passable, Path, Pos, Router, Step, Uniform, Wrap, voxel,
};

const MAPS: u64 = 96;
const QUERIES: usize = 6;

const FLOOR: Passable<fn(&u8) -> bool> = Passable(|cell| *cell > 0);
const ENTRY_COST: CellCost<fn(&u8) -> Option<u8>> = CellCost(entry_cost);

fn entry_cost(cell: &u8) -> Option<u8> {
    (*cell > 0).then_some(*cell)
}

/// Knuth's linear congruential generator, which needs no crate and so runs on wasm32.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = self.0.wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    fn cell_of(&mut self, grid: &Grid<u8>) -> Pos {
        Pos::new(self.below(grid.nrows()), self.below(grid.ncols()))
    }
}

/// A map of walls (0) and of costs that are few, so that many paths tie.
struct Case {
    grid: Grid<u8>,
    moves: Moves,
    links: Vec<Link>,
    queries: Vec<(Pos, Pos)>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let boards = [
            Moves::FOUR,
            Moves::EIGHT,
            Moves::eight(Corners::Cut),
            Moves::eight(Corners::Squeeze).unit_lengths(),
            Moves::hex(Hex::OddRows),
            Moves::hex(Hex::EvenRows),
            Moves::hex(Hex::OddCols),
            Moves::hex(Hex::EvenCols),
            Moves::EIGHT.wrapping(Wrap::Both),
            Moves::offsets([(1, 2), (2, -1), (-1, -2), (-2, 1)]).unwrap(),
        ];
        let moves = boards[random.below(boards.len())];
        let dim = (10 + random.below(70), 10 + random.below(70));
        let walls_in_100 = [0, 10, 30][random.below(3)];
        let highest_cost = 1 + random.below(3);
        let cell = |_| match random.below(100) < walls_in_100 {
            true => 0,
            false => 1 + random.below(highest_cost) as u8,
        };
        let grid = Grid::from_fn(dim, cell).unwrap();
        let link_count = [0, 0, 3][random.below(3)];
        let mut pair = |_| (random.cell_of(&grid), random.cell_of(&grid));
        let links = (0..link_count).map(&mut pair).map(|(from, to)| Link::new(from, to)).collect();
        let queries = (0..QUERIES).map(pair).collect();
        Self { grid, moves, links, queries }
    }

    fn paths(&self, mut find: impl FnMut(Pos, Pos) -> Option<Path>) -> Vec<Option<Path>> {
        self.queries.iter().map(|&(from, to)| find(from, to)).collect()
    }
}

/// FNV-1a, a word at a time.
struct Hash(u64);

impl Hash {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3);
    }
}

/// The hash of the cells and the costs of an engine's paths on every map.
fn hash_of(paths: impl Fn(&Case) -> Vec<Option<Path>>) -> u64 {
    let mut hash = Hash::new();
    for path in (0..MAPS).flat_map(|seed| paths(&Case::new(seed))).flatten() {
        hash.add(path.cost().to_bits());
        path.iter().for_each(|pos| hash.add((pos.row * 256 + pos.col) as u64));
    }
    hash.0
}

#[test]
fn bfs() {
    let hash = hash_of(|case @ Case { grid, .. }| {
        let bfs = Bfs::new(FLOOR).moves(case.moves).links(&case.links);
        let flow = bfs.flow_field(grid, case.queries[0].1).unwrap();
        let mut paths = case.paths(|from, to| bfs.path(grid, from, to).unwrap());
        paths.extend(case.paths(|from, _| flow.path_from(from)));
        paths.extend(case.paths(|from, to| bfs.path_toward(grid, from, to).unwrap()));
        paths
    });
    assert_eq!(hash, 0x947f_48d1_4ad2_5564);
}

#[test]
fn dijkstra() {
    let hash = hash_of(|case @ Case { grid, .. }| {
        let (source, goal) = case.queries[0];
        let by_entry = Dijkstra::new(ENTRY_COST).moves(case.moves).links(&case.links);
        let by_mean = Dijkstra::new(MeanCost(entry_cost)).moves(case.moves).links(&case.links);
        let table = by_entry.distances(grid, source).unwrap();
        let flow = by_mean.flow_field(grid, goal).unwrap();
        let mut paths = case.paths(|from, to| by_mean.path(grid, from, to).unwrap());
        paths.extend(case.paths(|_, to| table.path_to(to)));
        paths.extend(case.paths(|from, _| flow.path_from(from)));
        paths
    });
    assert_eq!(hash, 0xac7d_755c_9a92_2ee9);
}

#[test]
fn astar() {
    let hash = hash_of(|case @ Case { grid, .. }| {
        let by_entry = AStar::new(ENTRY_COST, 1.0).moves(case.moves).links(&case.links);
        let uniform = AStar::new(Uniform(FLOOR), 1.0).moves(case.moves).links(&case.links);
        let mut paths = case.paths(|from, to| by_entry.path(grid, from, to).unwrap());
        paths.extend(case.paths(|from, to| uniform.path(grid, from, to).unwrap()));
        paths.extend(case.paths(|from, to| {
            let mut search = by_entry.start(grid, from, to).unwrap();
            loop {
                if let Poll::Ready(path) = search.advance(grid, 300).unwrap() {
                    break path;
                }
            }
        }));
        paths
    });
    assert_eq!(hash, 0xd2aa_41a5_4889_82ce);
}

#[test]
fn with_state() {
    let hash = hash_of(|case @ Case { grid, .. }| {
        let (from, to) = case.queries[0];
        let bfs = Bfs::new(FLOOR).moves(case.moves).links(&case.links);
        let counter = bfs.with_state(0, |step, sum| Some((sum + *step.to) % 3));
        let astar = AStar::new(ENTRY_COST, 1.0).moves(case.moves).links(&case.links);
        let turn = |step: Step<u8>, heading| Some((step.offset, u8::from(step.offset != heading)));
        let driver = astar.with_state((0, 0), turn);
        let unaimed = Dijkstra::new(ENTRY_COST).moves(case.moves).with_state((0, 0), turn);
        let table = counter.distances(grid, from).unwrap();
        let mut paths = case.paths(|_, to| table.path_to(to));
        paths.push(counter.path(grid, from, to).unwrap().map(Path::from));
        paths.push(unaimed.path(grid, from, to).unwrap().map(Path::from));
        paths.push(driver.path(grid, from, to).unwrap().map(Path::from));
        paths
    });
    assert_eq!(hash, 0x45e4_6098_139d_2921);
}

#[test]
fn router() {
    let hash = hash_of(|case| {
        let moves = if case.grid.nrows() % 2 == 0 { Moves::EIGHT } else { Moves::FOUR };
        let mut paths = Vec::new();
        let plain = Router::new(&case.grid, FLOOR.0, moves).unwrap();
        for mut router in [plain.clone(), plain.with_landmarks()] {
            paths.extend(case.paths(|from, to| {
                router.set_open(to, true).unwrap();
                router.path(from, to).unwrap()
            }));
        }
        paths
    });
    assert_eq!(hash, 0x9798_424a_b723_b1b5);
}

#[test]
fn cost_router() {
    let hash = hash_of(|case| {
        let mut router = CostRouter::new(&case.grid, entry_cost, case.moves).unwrap();
        case.paths(|from, to| {
            router.set_cost(to, Some(1.0)).unwrap();
            router.path(from, to).unwrap()
        })
    });
    assert_eq!(hash, 0x07ab_c4ea_1bbc_07d0);
}

#[test]
fn repair() {
    let hash = hash_of(|case| {
        let mut grid = case.grid.clone();
        let goal = case.queries[0].1;
        let bfs = Bfs::new(FLOOR).moves(case.moves).links(&case.links);
        let dijkstra = Dijkstra::new(ENTRY_COST).moves(case.moves).links(&case.links);
        let mut steps = bfs.flow_field(&grid, goal).unwrap();
        let mut costs = dijkstra.flow_field(&grid, goal).unwrap();
        for &(_, pos) in &case.queries[1..] {
            grid[pos] = u8::from(grid[pos] == 0);
            bfs.repair_flow_field(&mut steps, &grid, goal, pos).unwrap();
            dijkstra.repair_flow_field(&mut costs, &grid, goal, pos).unwrap();
        }
        [case.paths(|from, _| steps.path_from(from)), case.paths(|from, _| costs.path_from(from))]
            .concat()
    });
    assert_eq!(hash, 0x313a_f93a_c818_4113);
}

#[test]
fn lines() {
    let mut hash = Hash::new();
    for case in (0..MAPS).map(Case::new) {
        let router = AnyAngleRouter::new(&case.grid, FLOOR.0).unwrap();
        let surface = Eikonal::new(entry_cost).distances(&case.grid, case.queries[0].1).unwrap();
        for &(from, to) in &case.queries {
            for line in [router.path(from, to).unwrap(), surface.line_from(from)].iter().flatten() {
                line.points()
                    .iter()
                    .for_each(|point| hash.add(point.row.to_bits() ^ point.col.to_bits() >> 7));
            }
        }
    }
    assert_eq!(hash.0, 0x4bff_72cf_c4ee_0944);
}

#[test]
fn fleets() {
    let mut hash = Hash::new();
    for case in (0..MAPS).map(Case::new) {
        let Ok(mut fleet) = Fleet::new(&case.grid, FLOOR.0, case.moves) else { continue };
        // Starts on walls are refused.
        let agents =
            Vec::from_iter(case.queries.iter().filter_map(|&(from, to)| fleet.add(from, to).ok()));
        let mut add = |pos: Pos| hash.add((pos.row as u64) << 32 | pos.col as u64);
        if let Ok(Some(first)) = fleet.plan(1000) {
            let better = fleet.improve(&first, 10).unwrap();
            agents.iter().flat_map(|&agent| better.cells(agent).unwrap()).for_each(|&pos| add(pos));
        }
        for _ in 0..30 {
            fleet.step();
            agents.iter().for_each(|&agent| add(fleet.position(agent).unwrap()));
        }
    }
    assert_eq!(hash.0, 0x0950_12e6_f4b0_8b36);
}

#[test]
fn voxels() {
    let mut hash = Hash::new();
    let boards = [voxel::Moves::SIX, voxel::Moves::EIGHTEEN, voxel::Moves::TWENTY_SIX];
    for (seed, moves) in (0..12).zip(boards.into_iter().cycle()) {
        let mut random = Random(seed);
        let dim = [(); 3].map(|()| 5 + random.below(30));
        let volume = Array3::from_shape_simple_fn(dim, || [0, 1, 1, 1, 1, 2][random.below(6)]);
        let ends: Vec<_> = (0..QUERIES).map(|_| dim.map(|side| random.below(side))).collect();
        let steps = voxel::Bfs::new(FLOOR).moves(moves).distances(&volume, &ends[..2]).unwrap();
        let flow =
            voxel::Dijkstra::new(ENTRY_COST).moves(moves).flow_field(&volume, &ends[..2]).unwrap();
        let drone = voxel::AStar::new(Uniform(FLOOR), 1.0).moves(moves);
        for &end in &ends[2..] {
            let paths = [
                steps.path_to(end),
                flow.path_from(end),
                drone.path(&volume, ends[0], end).unwrap(),
            ];
            for path in paths.iter().flatten() {
                hash.add(path.cost().to_bits());
                path.cells().as_flattened().iter().for_each(|&part| hash.add(part as u64));
            }
        }
    }
    assert_eq!(hash.0, 0xeea2_7c5f_58a2_f5cb);
}

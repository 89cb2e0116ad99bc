//! Interleaves edits and queries, and compares the answers with the naive search.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::grid::Pos;
use crate::moves::Corners;
use crate::routers::Trip;
use crate::testing::world::{Shape, World, assert_close, seeded, sides, worlds};
use crate::{ByTerrain, Dijkstra, Grid, Moves, Path, Router, Uniform};

/// Worlds that a router supports: plain four-way or eight-way moves, from no walls to mostly walls.
fn supported_worlds(sides: impl Strategy<Value = (usize, usize)>) -> impl Strategy<Value = World> {
    let shapes = select(vec![(Shape::Four, None), (Shape::Eight(Corners::Avoid), None)]);
    let walls = select(&[0.0, 0.01, 0.05, 0.15, 0.3, 0.4, 0.6][..]);
    (worlds(Just(1), shapes), sides, walls).prop_map(|(world, dim, walls)| {
        let mut rng = Rng::with_seed(world.seed);
        let grid = Grid::from_fn(dim, |_| rng.f64() >= walls).unwrap();
        World {
            grid,
            unit_lengths: false,
            cell_size: None,
            banned: 0.0,
            links: Vec::new(),
            ..world
        }
    })
}

fn new_router(world: &World) -> Router {
    Router::new(&world.grid, |open| *open, world.moves()).unwrap()
}

fn random_cell(world: &World, rng: &mut Rng) -> Pos {
    let (rows, cols) = world.grid.dim();
    Pos::new(rng.usize(..rows), rng.usize(..cols))
}

/// How many paths have been checked.
#[derive(Default)]
struct PathTally {
    all: usize,
    by_blocks: usize,
}

/// Checks the answers from one cell, and returns the paths that were found.
fn check_queries(
    world: &World,
    router: &Router,
    rng: &mut Rng,
    tally: &mut PathTally,
) -> Vec<Path> {
    let from = random_cell(world, rng);
    let best = world.search(&[from], false, f64::INFINITY);
    for (to, cost) in &best {
        assert_eq!(router.connected(from, to), Ok(cost.is_finite()));
    }
    let mut paths = Vec::new();
    for to in [from].into_iter().chain((0..20).map(|_| random_cell(world, rng))) {
        let path = router.path(from, to).unwrap();
        world.check(path.as_ref(), &[from], &[to], best[to]);
        let Some(path) = path else { continue };
        paths.push(path);
        tally.all += 1;

        // Run each kernel, and not only the one that the router would choose for this map.
        let goals = [router.layout.index(to) as u32];
        let trip = Trip::new(from, &goals);
        let bound = router.landmarks.as_ref().and_then(|landmarks| landmarks.towards(&goals));
        world.check(router.by_jumps(trip, bound).path.as_ref(), &[from], &[to], best[to]);
        let by_blocks = match world.shape {
            Shape::Four => router.by_step_blocks(trip).map(Option::unwrap),
            // The work is 0 unless the search ran in blocks.
            _ => Some(router.by_cost_blocks(trip, bound).unwrap())
                .filter(|answer| answer.work > 0)
                .map(|answer| answer.path.unwrap()),
        };
        if let Some(path) = by_blocks {
            world.check(Some(&path), &[from], &[to], best[to]);
            tally.by_blocks += 1;
        }
    }
    paths
}

/// Opens or closes a few single cells, a rectangle, or a whole row or column, which splits or joins
/// the map.
fn edit(world: &mut World, router: &mut Router, rng: &mut Rng) {
    let (rows, cols) = world.grid.dim();
    let on_line = random_cell(world, rng);
    let is_near =
        |pos: &Pos| pos.row.abs_diff(on_line.row) < 4 && pos.col.abs_diff(on_line.col) < 6;
    let cells: Vec<Pos> = match rng.u8(..5) {
        0 => (0..rows).map(|row| Pos::new(row, on_line.col)).collect(),
        1 => (0..cols).map(|col| Pos::new(on_line.row, col)).collect(),
        2 => world.grid.iter().map(|(pos, _)| pos).filter(is_near).collect(),
        _ => (0..rng.usize(1..8)).map(|_| random_cell(world, rng)).collect(),
    };
    let share_of_walls = rng.choice([0.0, 0.5, 1.0]).unwrap();
    // Each cell comes twice, so that some edits are undone.
    let edits = cells.repeat(2).into_iter().map(|pos| (pos, rng.f64() >= share_of_walls));
    let edits: Vec<(Pos, bool)> = edits.collect();
    edits.iter().for_each(|&(pos, open)| world.grid[pos] = open);
    if rng.bool() {
        router.set_many(edits).unwrap();
    } else {
        edits.into_iter().for_each(|(pos, open)| router.set_open(pos, open).unwrap());
    }
}

fn is_walkable(world: &World, path: &Path) -> bool {
    let is_legal = |pair: &[Pos]| world.steps(pair[0]).iter().any(|step| step.to == pair[1]);
    world.grid[path.cells()[0]] && path.cells().windows(2).all(is_legal)
}

/// Alternates queries and edits, and compares the router with the naive search throughout.
fn check(mut world: World, rounds: usize) {
    let has_landmarks = world.seed.is_multiple_of(2);
    let mut router = new_router(&world);
    if has_landmarks {
        router = router.with_landmarks();
    }
    let mut rng = Rng::with_seed(!world.seed);
    let mut tally = PathTally::default();
    for _ in 0..rounds {
        let paths = check_queries(&world, &router, &mut rng, &mut tally);
        edit(&mut world, &mut router, &mut rng);
        check_against_a_new_router(&world, &router, &mut rng);
        assert_eq!(router.open_count, world.grid.iter().filter(|(_, open)| **open).count());
        for path in paths {
            assert_eq!(router.is_clear(&path), is_walkable(&world, &path));
        }
    }

    // Blocks give up only on cramped maps, and never between a cell and itself.
    let (rows, cols) = world.grid.dim();
    let suits_blocks = rows.min(cols) > 16;
    if suits_blocks && tally.all > 0 {
        assert!(tally.by_blocks > 0, "the block kernel never ran");
    }
}

/// Checks every kind of query cell for cell against a new router that has no landmarks, and against
/// `Dijkstra` by its cost and its end.
fn check_against_a_new_router(world: &World, router: &Router, rng: &mut Rng) {
    let fresh = new_router(world);
    let dijkstra = Dijkstra::new(Uniform(ByTerrain)).moves(world.moves());
    for _ in 0..12 {
        let [from, to] = [(); 2].map(|()| random_cell(world, rng));
        let is_beside = |pos: &Pos| pos.row.abs_diff(to.row).max(pos.col.abs_diff(to.col)) == 1;
        let goals: Vec<Pos> = match rng.choice([0, 0, 3, 20, 200]).unwrap() {
            0 => router.layout.positions().filter(is_beside).collect(),
            count => (0..count).map(|_| random_cell(world, rng)).collect(),
        };
        let ask = |router: &Router| {
            [router.path(from, to), router.path_to_any(from, &goals), router.path_toward(from, to)]
                .map(Result::unwrap)
        };
        let paths = ask(router);
        assert_eq!(paths, ask(&fresh));
        let [_, to_any, toward] = paths;
        let best = dijkstra.path(&world.grid, from, &goals).unwrap();
        world.check(
            to_any.as_ref(),
            &[from],
            &goals,
            best.map_or(f64::INFINITY, |path| path.cost()),
        );
        let expected = dijkstra.path_toward(&world.grid, from, to).unwrap();
        assert_eq!(toward.as_ref().map(Path::end), expected.as_ref().map(Path::end));
        if let Some((path, expected)) = toward.zip(expected) {
            assert_close(path.cost(), expected.cost());
            assert!(path.start() == from && is_walkable(world, &path));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn small_maps_stay_right_through_many_edits(world in supported_worlds((1..12_usize, 1..12_usize))) {
        check(world, 40);
    }

    #[test]
    fn large_maps_stay_right(
        world in supported_worlds((sides(), prop_oneof![62..=66_usize, 126..=130_usize])),
        is_turned in any::<bool>(),
    ) {
        let turned = Grid::from_array(&world.grid.view().t()).unwrap();
        check(if is_turned { World { grid: turned, ..world } } else { world }, 5);
    }
}

#[test]
fn landmarks_come_to_a_map_that_began_as_solid_rock() {
    const SIDE: usize = 64;
    let rock = Grid::from_elem((SIDE, SIDE), false).unwrap();
    let mut router = Router::new(&rock, |open| *open, Moves::EIGHT).unwrap().with_landmarks();
    // A corridor winds through every other row.
    let is_dug = |pos: &Pos| pos.row.is_multiple_of(2) || pos.col == pos.row / 2 % 2 * (SIDE - 1);
    rock.layout().positions().filter(is_dug).for_each(|pos| router.set_open(pos, true).unwrap());

    let start = Pos::new(0, 5);
    let goal = Pos::new(SIDE - 2, 5);
    let mut renewals = 0;
    let mut cost = 0.0;
    for nth in 0..3000 {
        cost = router.path(start, goal).unwrap().unwrap().cost();
        let oldest = |router: &Router| router.landmarks.as_ref().unwrap().oldest();
        let before = oldest(&router);
        router.set_open((SIDE - 1, 30), nth % 2 == 0).unwrap();
        renewals += usize::from(oldest(&router) != before);
    }
    let bound =
        router.landmarks.as_ref().unwrap().towards(&[rock.layout().index(goal) as u32]).unwrap();
    assert!(bound.at(rock.layout().index(start)) > 0.9 * cost);
    assert!(renewals <= 14, "{renewals} renewals");
}

//! Edits a `CostRouter`, and compares its answers with the naive search after each edit.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::grid::Pos;
use crate::routers::Change;
use crate::routers::landmarks::tests::ENTRY_COSTS;
use crate::routers::tuning::MAX_FITS;
use crate::testing::kernels::roomy_worlds;
use crate::testing::world::{World, assert_close, boards, random_pos, seeded, worlds};
use crate::{CellCost, CostRouter, Dijkstra, Grid, Link, Moves, Path};

/// A router, and the map that it should have.
struct Scenario<'a> {
    board: World,
    entry_costs: Grid<Option<f64>>,
    links: Vec<Link>,
    router: CostRouter,
    edited_to: &'a [f64],
    rng: Rng,
}

impl<'a> Scenario<'a> {
    fn new(board: World, built_with: &[f64], edited_to: &'a [f64]) -> Self {
        let mut rng = board.rng_for(&[]);
        let entry_costs = board.grid.map(|&open| open.then(|| *rng.choice(built_with).unwrap()));
        let router = CostRouter::new(&entry_costs, |cost| *cost, board.moves()).unwrap();
        Self { board, entry_costs, links: Vec::new(), router, edited_to, rng }
    }

    fn pick(&mut self) -> Pos {
        random_pos(&mut self.rng, self.entry_costs.dim())
    }

    fn check_queries(&mut self) {
        let world = self.board.clone().with_entry_costs_of(&self.entry_costs);
        let world = World { links: self.links.clone(), ..world };
        let to = self.pick();
        let best = world.search(&[to], true, f64::INFINITY);
        for _ in 0..12 {
            let from = self.pick();
            let path = self.router.path(from, to).unwrap();
            world.check(path.as_ref(), &[from], &[to], best[from]);
            assert_eq!(self.router.connected(from, to), Ok(best[from].is_finite()));
            assert!(path.is_none_or(|path| self.router.is_clear(&path)));
        }

        let start = self.pick();
        let router = &self.router;
        let bound = router.landmarks.is_some().then(|| bound(router, start, to));
        for (pos, &cost) in &best {
            let is_in_region = router.components.as_ref().map(|regions| regions.connects(pos, to));
            assert!(is_in_region.is_none_or(|is_in_region| is_in_region == cost.is_finite()));
            let bound = bound.as_ref().filter(|_| cost.is_finite()).map_or(0.0, |bound| bound(pos));
            assert!(bound <= cost * (1.0 + 1e-12), "{bound} is above {cost}");
        }
    }

    /// Checks every kind of query against a new router cell for cell, and against `Dijkstra` by its
    /// cost and its end. Half of the time, a mask shuts some cells and adds to others.
    fn check_against_a_new_router(&mut self) {
        let moves = self.board.moves();
        let mut fresh = CostRouter::new(&self.entry_costs, |cost| *cost, moves).unwrap();
        fresh.add_links(self.links.iter().rev().copied()).unwrap();
        let is_masked = self.rng.bool();
        let shut = self.rng.choice([0.02, 0.3]).unwrap();
        let extras = self.entry_costs.map(|_| match is_masked {
            true => (self.rng.f64() >= shut).then(|| self.rng.choice([0.0, 0.0, 2.5]).unwrap()),
            false => Some(0.0),
        });
        let total = |pos: Pos| Some(self.entry_costs[pos]? + extras[pos]?);
        let totals = Grid::from_fn(extras.dim(), total).unwrap();
        let links = self.links.clone();
        let dijkstra =
            Dijkstra::new(CellCost(|cost: &Option<f64>| *cost)).moves(moves).links(&links[..]);
        for _ in 0..6 {
            let [from, to] = [self.pick(), self.pick()];
            let goals = self.pick_goals(to);
            let ask = |router: &CostRouter| {
                let view = router.masked(|pos| extras[pos]);
                match is_masked {
                    true => [
                        view.path(from, to),
                        view.path_to_any(from, &goals),
                        view.path_toward(from, to),
                    ],
                    false => [
                        router.path(from, to),
                        router.path_to_any(from, &goals),
                        router.path_toward(from, to),
                    ],
                }
                .map(Result::unwrap)
            };
            let paths = ask(&self.router);
            assert_eq!(paths, ask(&fresh));
            let expected = [
                dijkstra.path(&totals, from, to),
                dijkstra.path(&totals, from, &goals),
                dijkstra.path_toward(&totals, from, to),
            ]
            .map(Result::unwrap);
            for (path, expected) in paths.iter().zip(&expected) {
                let cost = |path: &Option<Path>| path.as_ref().map_or(f64::INFINITY, Path::cost);
                assert_close(cost(path), cost(expected));
                let view = self.router.masked(|pos| extras[pos]);
                assert!(
                    path.iter().all(|path| path.start() == from && view.can_walk(path.cells()))
                );
            }
            assert!(paths[1].iter().all(|path| goals.contains(&path.end())));
            assert_eq!(paths[2].as_ref().map(Path::end), expected[2].as_ref().map(Path::end));
        }
    }

    /// The cells round `centre`, or some that are scattered.
    fn pick_goals(&mut self, centre: Pos) -> Vec<Pos> {
        let is_beside =
            |pos: &Pos| pos.row.abs_diff(centre.row).max(pos.col.abs_diff(centre.col)) == 1;
        match self.rng.choice([0, 0, 3, 20]).unwrap() {
            0 => self.entry_costs.layout().positions().filter(is_beside).collect(),
            count => (0..count).map(|_| self.pick()).collect(),
        }
    }

    /// Edits single cells, the ends of links, a whole row or column, or a ring around the top left
    /// corner, where landmarks are placed.
    fn edit_cells(&mut self) {
        let (rows, cols) = self.entry_costs.dim();
        let line = self.pick();
        let all = self.entry_costs.iter().map(|(pos, _)| pos);
        let cells: Vec<Pos> = match self.rng.u8(..6) {
            0 => (0..rows).map(|row| Pos::new(row, line.col)).collect(),
            1 => (0..cols).map(|col| Pos::new(line.row, col)).collect(),
            2 => all.filter(|pos| pos.row.max(pos.col) == 2).collect(),
            3 => self.links.iter().map(|link| link.from).collect(),
            _ => (0..self.rng.usize(1..30)).map(|_| self.pick()).collect(),
        };
        let share_of_walls = self.rng.choice([0.0, 0.5, 1.0]).unwrap();
        let mut edits = Vec::new();
        for pos in cells {
            let is_open = self.rng.f64() >= share_of_walls;
            self.entry_costs[pos] = is_open.then(|| *self.rng.choice(self.edited_to).unwrap());
            edits.push((pos, self.entry_costs[pos]));
        }
        if self.rng.bool() {
            self.router.set_many(edits).unwrap();
        } else {
            edits.into_iter().for_each(|(pos, cost)| self.router.set_cost(pos, cost).unwrap());
        }
    }

    /// Some links start at one hub.
    fn add_links(&mut self) {
        let hub = self.pick();
        let mut added = Vec::new();
        for _ in 0..self.rng.choice([1, 2, 5, 70]).unwrap() {
            let from = if self.rng.bool() { hub } else { self.pick() };
            let cost = self.rng.choice([0.0, 0.5, 3.0, 40.0, f64::INFINITY]).unwrap();
            added.push(Link::new(from, self.pick()).both_ways().cost(cost));
        }
        self.links.extend(&added);
        self.router.add_links(added).unwrap();
    }

    fn remove_links(&mut self) {
        let share = self.rng.choice([0.1, 0.5, 1.0]).unwrap();
        let removed = self.links.iter().filter(|_| self.rng.f64() < share);
        let removed: Vec<(Pos, Pos)> = removed.map(|link| (link.to, link.from)).collect();
        self.links.retain(|link| {
            !removed.contains(&link.ends()) && !removed.contains(&(link.to, link.from))
        });
        self.router.remove_links(removed).unwrap();
    }

    fn run(mut self, rounds: usize) {
        let has_links = self.rng.bool();
        for round in 0..rounds {
            self.check_queries();
            if round % 10 == 9 {
                self.check_against_a_new_router();
            }
            if self.router.landmarks.is_some() {
                (0..self.rng.usize(..5)).for_each(|_| renew_slice(&mut self.router));
            }
            match self.rng.u8(..5) {
                0 if has_links => self.add_links(),
                1 if has_links => self.remove_links(),
                _ => self.edit_cells(),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn maps_with_landmarks_stay_right(
        world in roomy_worlds(),
        built_with in select(ENTRY_COSTS),
        edited_to in select(ENTRY_COSTS),
    ) {
        Scenario::new(world, built_with, edited_to).run(20);
    }

    #[test]
    fn small_maps_stay_right_on_every_board(
        world in worlds(1..9_usize, boards()),
        built_with in select(ENTRY_COSTS),
        edited_to in select(ENTRY_COSTS),
    ) {
        Scenario::new(world, built_with, edited_to).run(30);
    }
}

/// The landmarks' bound on the cost to `goal`.
fn bound(router: &CostRouter, start: Pos, goal: Pos) -> impl Fn(Pos) -> f64 {
    let goals = [router.map.layout().index(goal) as u32];
    router.landmarks.as_ref().unwrap().bound(&router.map, start, &goals)
}

#[test]
fn ties_do_not_depend_on_edits_even_behind_a_soft_wall() {
    let mut rng = Rng::with_seed(1);
    for (side, soft_wall) in [(17, 2.0), (70, 2.0), (70, 1e9), (70, 1e12), (70, 1e15), (70, 1e300)]
    {
        let cost = |pos: Pos| Some(if pos.col == side / 2 { soft_wall } else { 2.0 });
        let mut costs = Grid::from_fn((side, side), cost).unwrap();
        let new = |costs: &Grid<_>| CostRouter::new(costs, |cost| *cost, Moves::EIGHT).unwrap();
        let mut router = new(&costs);
        for nth in 0..30 {
            let pos = if nth == 0 { Pos::new(12, 6) } else { random_pos(&mut rng, (side, side)) };
            router.set_cost(pos, Some(0.1)).unwrap();
            costs[pos] = None;
            router.set_cost(pos, None).unwrap();
            let fresh = new(&costs);
            let random = (0..10).map(|_| [(); 2].map(|()| random_pos(&mut rng, (side, side))));
            for [from, to] in random.chain([[Pos::new(12, 12), Pos::new(12, 1)]]) {
                assert_eq!(router.path(from, to), fresh.path(from, to));
            }
        }
    }
}

#[test]
fn a_bad_answer_from_a_mask_names_its_cell() {
    let router = marsh(|_| false);
    for bad in [-0.5, f64::NAN] {
        let view = router.masked(|pos| Some(if pos.col == 60 { bad } else { 0.0 }));
        let error = view.path((5, 5), (90, 90)).unwrap_err();
        assert!(matches!(error, crate::Error::InvalidCost { to, .. } if to.col == 60), "{error}");
    }
}

#[test]
fn a_goal_whose_total_overflows_does_not_hide_another() {
    let costs = Grid::from_fn((1, 40), |pos| if pos.col < 2 { 1e308 } else { 1.0 }).unwrap();
    let router = CostRouter::new(&costs, |cost| Some(*cost), Moves::FOUR).unwrap();
    assert_eq!(router.path_to_any((0, 2), [(0, 0), (0, 39)]).unwrap().unwrap().cost(), 37.0);
}

#[test]
fn a_click_in_a_masked_room_does_not_cost_the_whole_map() {
    let router =
        CostRouter::new(&Grid::from_elem((700, 700), 1).unwrap(), |cost| Some(*cost), Moves::FOUR)
            .unwrap();
    let calls = std::cell::Cell::new(0);
    let view = router.masked(|pos| {
        calls.set(calls.get() + 1);
        (pos.row.abs_diff(100).max(pos.col.abs_diff(100)) != 15).then_some(0.0)
    });
    assert_eq!(view.path_toward((100, 20), (100, 100)).unwrap().unwrap().end(), Pos::new(100, 84));
    assert!(calls.get() < 700 * 700, "{} calls", calls.get());
}

#[test]
fn repairs_of_one_cell_do_not_wear_the_landmarks_out_during_a_renewal() {
    let router = &mut marsh(|_| false);
    assert!(renews(router, renew_slice));
    for _ in 0..=MAX_FITS {
        router.landmarks.as_mut().unwrap().repair(&router.map, Pos::new(7, 7), Change::Lowered);
    }
    assert!(strength(router) > 0.95);
}

const SIDE: usize = 96;

/// Open ground that costs 8, but for one cell. So only the landmarks give a strong bound.
fn marsh(soft_walls: impl Fn(Pos) -> bool) -> CostRouter {
    let cost = |pos: Pos| match pos {
        Pos { row: 50, col: 50 } => 1.0,
        _ if soft_walls(pos) => 1e9,
        _ => 8.0,
    };
    let costs = Grid::from_fn((SIDE, SIDE), cost).unwrap();
    CostRouter::new(&costs, |cost| Some(*cost), Moves::FOUR).unwrap()
}

/// Asks for paths between cells near the four sides, and returns the least ratio of a bound to the
/// path's cost.
fn strength(router: &CostRouter) -> f64 {
    let ends = [(10, 20), (15, 80), (85, 70), (80, 12), (10, 20), (85, 70)].map(Pos::from);
    let share = |pair: &[Pos]| {
        let cost = router.path(pair[0], pair[1]).unwrap().unwrap().cost();
        bound(router, pair[0], pair[1])(pair[0]) / cost
    };
    ends.windows(2).map(share).fold(1.0, f64::min)
}

/// Whether a renewal is under way after an `edit`.
fn renews(router: &mut CostRouter, edit: impl FnOnce(&mut CostRouter)) -> bool {
    edit(router);
    router.landmarks.as_ref().unwrap().landmarks.is_renewing()
}

#[test]
fn soft_walls_leave_the_bound_strong() {
    assert!(strength(&marsh(|pos| pos == Pos::new(40, 40))) > 0.95);
    assert!(strength(&marsh(|pos| pos.row == 40 && (30..60).contains(&pos.col))) > 0.9);
}

#[test]
fn cheaper_cells_that_are_off_the_way_leave_the_bound_strong() {
    let costs = Grid::from_elem((60, 60), 8.0).unwrap();
    let mut router = CostRouter::new(&costs, |cost| Some(*cost), Moves::FOUR).unwrap();
    router.set_many((0..10).map(|nth| ((5 * nth, 30), Some(1.0)))).unwrap();
    let start = Pos::new(0, 0);
    let bound = bound(&router, start, Pos::new(0, 59));
    assert_eq!(bound(start).round(), 59.0 * 8.0 - 7.0);
}

#[test]
fn edits_renew_nothing_until_queries_have_lost_by_them() {
    let router = &mut marsh(|_| false);
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let pos = random_pos(&mut rng, (SIDE, SIDE));
        let cost = rng.choice([4.0, 8.0, 9.0]);
        assert!(!renews(router, |router| router.set_cost(pos, cost).unwrap()));
    }
    assert!(strength(router) < 0.5);

    // The queries start a renewal, which is then spread over many edits.
    (0..20).for_each(|_| assert!(strength(router) < 0.5));
    let edit = |router: &mut CostRouter| router.set_cost((0, 0), Some(8.0)).unwrap();
    let slices = (0..1000).take_while(|_| renews(router, edit)).count();
    assert!((20..1000).contains(&slices), "{slices} slices");
}

#[test]
fn edits_that_change_nothing_renew_nothing() {
    let router = &mut marsh(|_| false);
    for nth in 0..10_000 {
        if nth % 100 == 0 {
            strength(router);
        }
        assert!(!renews(router, |router| router.set_cost((7, 7), Some(8.0)).unwrap()));
    }
}

#[test]
fn landmarks_come_back_after_they_were_disabled_and_walled_in() {
    let router = &mut marsh(|_| false);
    let is_ring = |pos: &Pos| [pos.row, pos.col].iter().any(|&at| at == 5 || at == SIDE - 6);
    let cells = || (0..SIDE * SIDE).map(|nth| Pos::new(nth / SIDE, nth % SIDE));
    cells().filter(is_ring).for_each(|pos| router.set_cost(pos, None).unwrap());
    let inside = cells().filter(|pos| !is_ring(pos) && pos.row % 4 == 0);
    inside.for_each(|pos| router.set_cost(pos, Some(7.0)).unwrap());
    assert!(strength(router) < 0.5);

    for nth in 0..3000 {
        if nth % 10 == 0 {
            strength(router);
        }
        router.set_cost((6, 6), Some([8.0, 9.0][nth % 2])).unwrap();
    }
    assert!(strength(router) > 0.85, "{}", strength(router));
}

#[test]
fn floors_that_links_join_get_landmarks() {
    let marsh = marsh(|_| false);
    let floors = Grid::from_fn((SIDE, SIDE), |pos| marsh.cost(pos).filter(|_| pos.row != SIDE / 2));
    let mut router = CostRouter::new(&floors.unwrap(), |cost| *cost, Moves::FOUR).unwrap();
    router.add_links([Link::new((0, 0), (SIDE - 1, SIDE - 1)).both_ways()]).unwrap();
    assert!(strength(&router) > 0.85, "{}", strength(&router));
}

/// Renews a landmark, whether or not one is due.
fn renew(router: &mut CostRouter) {
    while renews(router, renew_slice) {}
}

fn renew_slice(router: &mut CostRouter) {
    let CostRouter { map, components, landmarks, .. } = router;
    landmarks.as_mut().unwrap().renew(map, components.as_ref().unwrap());
}

#[test]
fn the_bound_across_a_link_holds_when_the_scale_of_costs_rises() {
    let near = Pos::new(0, 0);
    let far = Pos::new(SIDE - 1, 0);
    let cost = |pos: Pos| (pos.row != SIDE / 2).then_some(if pos == far { 1e9 } else { 1.0 });
    let costs = Grid::from_fn((SIDE, SIDE), cost).unwrap();
    let router = &mut CostRouter::new(&costs, |cost| *cost, Moves::FOUR).unwrap();
    router.add_links([Link::new(near, far).both_ways().cost(5000.0)]).unwrap();
    for (pos, _) in costs.iter().filter(|&(pos, &cost)| cost == Some(1.0) && pos != near) {
        router.set_cost(pos, Some(2.0)).unwrap();
    }
    renew(router);
    assert!(bound(router, near, far)(near) <= 5000.0);
}

#[test]
fn soft_walls_are_known_on_a_map_that_began_as_solid_rock() {
    let marsh = marsh(|pos| pos == Pos::new(40, 40));
    let router =
        &mut CostRouter::new(&marsh.map.entry_costs, |_| None::<f64>, Moves::FOUR).unwrap();
    for (pos, &cost) in &marsh.map.entry_costs {
        router.set_cost(pos, Some(cost)).unwrap();
    }
    (0..14).for_each(|_| renew(router));
    assert!(strength(router) > 0.95, "{}", strength(router));
}

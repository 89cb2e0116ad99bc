//! Fields that follow a changing map.

use std::cell::Cell;

use brushfire::{
    Bfs, ByTerrain, CellCost, Dijkstra, Distances, Error, Grid, Link, Moves, Passable, Pos,
};

use crate::{DIGITS, FLOOR, grid};

const NOTHING: [Pos; 0] = [];

#[test]
fn a_field_that_the_engine_would_not_have_made_is_refused() {
    let land = grid("123/456");
    let dijkstra = Dijkstra::new(DIGITS);
    let refusal = |dijkstra: Dijkstra<_>, land, mut field| {
        let before = format!("{field}");
        let error = dijkstra.repair_distances(&mut field, land, (0, 0), (0, 1)).unwrap_err();
        assert_eq!(field.to_string(), before);
        error.to_string()
    };
    let plain = || dijkstra.distances(&land, (0, 0)).unwrap();
    let seeded = dijkstra.seeded_distances(&land, [((0, 0), 0.0)]).unwrap();
    let with_state = dijkstra.with_state((), |_, ()| Some(((), 0))).distances(&land, (0, 0));
    let larger = grid("1234/5678");
    assert!(refusal(dijkstra, &larger, plain()).contains("this one has 2 and 4"));
    assert!(refusal(dijkstra.moves(Moves::EIGHT), &land, plain()).contains("other moves"));
    assert!(refusal(dijkstra.max_cost(99.0), &land, plain()).contains("another limit"));
    assert!(refusal(dijkstra.max_cost(f64::NAN), &land, plain()).contains("NaN"));
    assert!(refusal(dijkstra, &land, seeded).contains("seeds"));
    assert!(refusal(dijkstra, &land, with_state.unwrap()).contains("state"));

    for (source, changed) in [((2, 0), (0, 0)), ((0, 0), (0, 3))] {
        let outcome = dijkstra.repair_distances(&mut plain(), &land, source, changed);
        assert!(matches!(outcome, Err(Error::OutOfBounds { .. })));
    }
}

#[test]
fn a_bad_cost_leaves_the_field_as_it_was() {
    let dijkstra = Dijkstra::new(CellCost(|cost: &f64| Some(*cost)));
    // Behind a door that opens, so that it is met in the search and in a fresh field too.
    for (bad, col) in [(-1.0, 21), (f64::NAN, 22), (-1.0, 39), (f64::MAX, 21)] {
        let cost = |pos: Pos| if pos.col == 20 { f64::INFINITY } else { 1.0 };
        let mut land = Grid::from_fn((40, 40), cost).unwrap();
        land[(0, col)] = bad;
        let mut field = dijkstra.distances(&land, (0, 0)).unwrap();
        let before = field.clone();
        let parents = |field: &Distances<f64>| {
            Vec::from_iter(field.iter().map(|(pos, _)| field.previous(pos)))
        };
        land[(0, 20)] = if bad == f64::MAX { bad } else { 1.0 };
        let error = dijkstra.repair_distances(&mut field, &land, (0, 0), (0, 20)).unwrap_err();
        assert!(matches!(error, Error::InvalidCost { .. } | Error::CostOverflow { .. }));
        assert_eq!((parents(&field), field), (parents(&before), before));
    }

    // In cells that stay reached, a source too.
    for pos in [(0, 0), (5, 5)] {
        let mut land = Grid::from_elem((40, 40), 1.0).unwrap();
        let mut field = dijkstra.distances(&land, (0, 0)).unwrap();
        land[pos] = f64::NAN;
        let outcome = dijkstra.repair_distances(&mut field, &land, (0, 0), pos);
        assert!(matches!(outcome, Err(Error::InvalidCost { to, .. }) if to == pos.into()));
    }
}

#[test]
fn a_repair_asks_only_about_what_it_touches() {
    let calls = &Cell::new(0);
    let count = |answer: bool| {
        calls.set(calls.get() + 1);
        answer
    };
    let is_goal = |cell: &char| count(*cell == '*');
    let mut map = Grid::from_elem((1000, 1000), '.').unwrap();
    map[(500, 500)] = '*';
    let bfs = Bfs::new(Passable(|cell: &char| count(*cell != '#')));
    let dijkstra = Dijkstra::new(CellCost(|cell: &char| count(*cell != '#').then_some(0.1)));
    let dijkstra = dijkstra.moves(Moves::EIGHT);
    let mut steps = bfs.flow_field(&map, is_goal).unwrap();
    let mut costs = dijkstra.flow_field(&map, is_goal).unwrap();
    for cell in ['#', '.'] {
        calls.set(0);
        map[(420, 310)] = cell;
        bfs.repair_flow_field(&mut steps, &map, is_goal, (420, 310)).unwrap();
        dijkstra.repair_flow_field(&mut costs, &map, is_goal, (420, 310)).unwrap();
        assert!(calls.get() < 3000, "{} calls", calls.get());
    }
    assert_eq!(steps, bfs.flow_field(&map, is_goal).unwrap());

    // Even a repair that changes every cell does not run the closure over the grid.
    map[(500, 500)] = '.';
    map[(0, 0)] = '*';
    calls.set(0);
    Bfs::new(FLOOR).repair_flow_field(&mut steps, &map, is_goal, [(0, 0), (500, 500)]).unwrap();
    assert!(calls.get() < 10, "{} calls", calls.get());
    assert_eq!(steps.get((999, 999)), Some(1998));
}

#[test]
fn a_repair_may_outgrow_the_steps_that_blocks_hold() {
    const COLS: usize = 65_530;
    let mut floor = Grid::from_fn((20, COLS), |pos| pos.row == 0 || pos.col == COLS - 1).unwrap();
    let door = (1, COLS - 1);
    floor[door] = false;
    let bfs = Bfs::new(ByTerrain);
    let mut steps = bfs.distances(&floor, (0, 0)).unwrap();
    floor[door] = true;
    bfs.repair_distances(&mut steps, &floor, (0, 0), door).unwrap();
    assert_eq!(steps.get((19, COLS - 1)), Some(COLS as u32 + 18));
}

#[test]
fn a_field_sees_for_itself_that_its_goals_have_moved() {
    let row = grid("a....b");
    let bfs = Bfs::new(FLOOR);
    let is_a = |cell: &char| *cell == 'a';
    let is_b = |cell: &char| *cell == 'b';
    for old in [bfs.flow_field(&row, (0, 0)), bfs.flow_field(&row, is_a)] {
        let mut flow = old.unwrap();
        bfs.repair_flow_field(&mut flow, &row, (0, 5), (0, 5)).unwrap();
        assert_eq!(flow.to_string(), "5 4 3 2 1 0");
        bfs.repair_flow_field(&mut flow, &row, [(0, 2), (0, 3)], NOTHING).unwrap();
        assert_eq!(flow.to_string(), "2 1 0 0 1 2");
        bfs.repair_flow_field(&mut flow, &row, is_b, NOTHING).unwrap();
        assert_eq!(flow.to_string(), "5 4 3 2 1 0");
    }
}

#[test]
fn a_field_sees_for_itself_that_its_links_have_changed() {
    let row = grid("10#00111");
    let dijkstra = Dijkstra::new(DIGITS);
    let bridge = Link::new((0, 1), (0, 4));
    let mut costs = dijkstra.distances(&row, (0, 0)).unwrap();
    for links in
        [&[bridge.cost(0.0)][..], &[bridge.cost(5.0)], &[bridge, Link::new((0, 0), (0, 7))], &[]]
    {
        let dijkstra = dijkstra.links(links);
        dijkstra.repair_distances(&mut costs, &row, (0, 0), NOTHING).unwrap();
        assert_eq!(costs, dijkstra.distances(&row, (0, 0)).unwrap());
    }
}

#[test]
fn a_line_is_straight_again_once_a_wall_is_gone() {
    let mut land = Grid::from_elem((256, 256), '1').unwrap();
    let bfs = Bfs::new(FLOOR).moves(Moves::EIGHT);
    let dijkstra = Dijkstra::new(DIGITS).moves(Moves::EIGHT.unit_lengths());
    let mut steps = bfs.flow_field(&land, (100, 0)).unwrap();
    let mut costs = dijkstra.flow_field(&land, (100, 0)).unwrap();
    for cell in ['#', '1'] {
        land[(100, 250)] = cell;
        bfs.repair_flow_field(&mut steps, &land, (100, 0), (100, 250)).unwrap();
        dijkstra.repair_flow_field(&mut costs, &land, (100, 0), (100, 250)).unwrap();
    }
    for path in [steps.path_from((100, 255)), costs.path_from((100, 255))] {
        assert!(path.unwrap().iter().all(|pos| pos.row == 100));
    }
}

#[test]
fn costs_that_rise_by_less_than_rounding_still_add_up() {
    let mut row = Grid::from_fn((1, 2000), |pos| f64::from(pos.col < 2)).unwrap();
    let dijkstra = Dijkstra::new(CellCost(|cost: &f64| Some(*cost)));
    let mut costs = dijkstra.distances(&row, (0, 0)).unwrap();
    for col in 2..2000 {
        row[(0, col)] = 1e-15;
        dijkstra.repair_distances(&mut costs, &row, (0, 0), (0, col)).unwrap();
    }
    assert_eq!(costs, dijkstra.distances(&row, (0, 0)).unwrap());
}

#[test]
fn previous_follows_a_route_with_state() {
    let vault = grid("k.@D$");
    let walker = Bfs::new(FLOOR).with_state(false, |step, has_key| {
        (has_key || *step.to != 'D').then_some(has_key || *step.to == 'k')
    });
    let previous = |steps: Distances| {
        [0, 1, 2, 3, 4, 5].map(|col| steps.previous((0, col)).map(|pos| pos.col))
    };
    // The route to the door comes back through the source, which cannot name that way.
    let in_any_state = previous(walker.distances(&vault, (0, 2)).unwrap());
    assert_eq!(in_any_state, [Some(1), Some(2), None, None, Some(3), None]);
    let with_the_key =
        previous(walker.ending(|has_key| has_key).distances(&vault, (0, 2)).unwrap());
    assert_eq!(with_the_key, [None, Some(0), Some(1), Some(2), Some(3), None]);
}

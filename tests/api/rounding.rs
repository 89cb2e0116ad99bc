//! Costs at the ends of what an `f64` can hold, and rules that do not keep to their answers.

use std::cell::RefCell;

use brushfire::{
    AStar, ByRef, ByStep, CellCost, CostRule, Dijkstra, Eikonal, Error, Grid, MeanCost, Moves,
    Passable, Pos, Step,
};

const OWN_COST: CellCost<fn(&f64) -> Option<f64>> = CellCost(|cost| Some(*cost));

#[test]
fn a_huge_seed_does_not_spoil_the_distances_from_another() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut land = Grid::from_fn((17, 17), |_| f64::from(rng.u8(1..10)) / 100.0).unwrap();
    land[(0, 1)] = f64::INFINITY;
    land[(1, 0)] = f64::INFINITY;
    let dijkstra = Dijkstra::new(OWN_COST);
    let alone = dijkstra.distances(&land, (8, 8)).unwrap();
    let beside = dijkstra.seeded_distances(&land, [((0, 0), -1e12), ((8, 8), 0.0)]).unwrap();
    assert!(alone.iter().all(|(pos, cost)| (beside.get(pos).unwrap() - cost).abs() < 1e-12));
}

#[test]
fn a_huge_seed_does_not_hide_what_a_path_costs() {
    for dim in [(1, 4), (20, 20)] {
        for seed in [1e17, -1e17, 1e6] {
            let land = Grid::from_elem(dim, 0.1).unwrap();
            let dijkstra = Dijkstra::new(OWN_COST);
            let table = dijkstra.seeded_distances(&land, [((0, 0), seed)]).unwrap();
            let flow = dijkstra.seeded_flow_field(&land, [((0, 0), seed)]).unwrap();
            for path in [table.path_to((0, 3)), flow.path_from((0, 3))] {
                assert_eq!(path.unwrap().cost(), 0.1 + 0.1 + 0.1);
            }
        }
    }
}

#[test]
fn path_toward_stops_short_of_an_overflow() {
    let row = Grid::from_vec((1, 3), vec![1.0, f64::MAX, f64::MAX]).unwrap();
    for path in [
        Dijkstra::new(OWN_COST).path_toward(&row, (0, 0), (0, 2)),
        AStar::new(OWN_COST, 1.0).path_toward(&row, (0, 0), (0, 2)),
    ] {
        assert_eq!(path.unwrap().unwrap().end(), Pos::new(0, 1));
    }
}

#[test]
fn all_shortest_lists_no_path_whose_losses_add_up_past_the_tolerance() {
    // Going right along a lower row is dearer, each time by most of the tolerance for the whole
    // path.
    let rate = |step: Step<()>| {
        1.0 + if step.offset == (0, 1) && step.to_pos.row > 0 { 8e-12 } else { 0.0 }
    };
    let dijkstra = Dijkstra::new(ByStep(|step: Step<()>| Some(rate(step))));
    let room = Grid::from_elem((2, 10), ()).unwrap();
    let stateless = dijkstra.with_state((), |_, ()| Some(((), 0)));
    for all in [
        dijkstra.all_shortest(&room, (0, 0), (1, 9)),
        stateless.all_shortest(&room, (0, 0), (1, 9)),
    ] {
        let all = all.unwrap().unwrap();
        assert!(all.paths().count() >= 1);
        for path in all.paths() {
            let steps = path.cells().windows(2);
            let cost: f64 = steps.map(|step| rate(Step::new(&(), &(), step[0], step[1]))).sum();
            assert!(cost <= 10.0 * (1.0 + 1e-12), "{cost}");
        }
    }
}

#[test]
fn a_free_cycle_does_not_switch_the_tolerance_off() {
    let rate = |step: Step<()>| match (step.from_pos, step.to_pos) {
        (Pos { row: 0, col: 0..2 }, Pos { row: 0, col: 0..2 }) => 0.0,
        (_, to) if to.row > 0 && step.offset == (0, 1) => 1.0 + 8e-12,
        _ => 1.0,
    };
    let dijkstra = Dijkstra::new(ByStep(|step: Step<()>| Some(rate(step))));
    let room = Grid::from_elem((2, 10), ()).unwrap();
    let all = dijkstra.all_shortest(&room, (0, 0), (1, 9)).unwrap().unwrap();
    assert_eq!((all.count(), all.contains((1, 3))), (None, false));
}

#[test]
fn all_shortest_forgives_a_loss_that_no_path_has_twice() {
    let land = Grid::from_vec((2, 2), vec![1.0, 1.0, 1.0 + 1e-12, 1.0]).unwrap();
    let all = Dijkstra::new(OWN_COST).all_shortest(&land, (0, 0), (1, 1)).unwrap().unwrap();
    assert_eq!(all.count(), Some(2));
}

#[test]
fn a_rule_with_jitter_still_gives_whole_paths() {
    let rng = RefCell::new(fastrand::Rng::with_seed(1));
    let dijkstra =
        Dijkstra::new(|_: &(), _: &()| Some(1.0 + rng.borrow_mut().f64())).moves(Moves::EIGHT);
    let field = Grid::from_elem((60, 60), ()).unwrap();
    let table = dijkstra.distances(&field, (0, 0)).unwrap();
    let all = dijkstra.all_shortest(&field, (0, 0), (59, 59)).unwrap().unwrap();
    let alone = dijkstra.path(&field, (0, 0), (59, 59)).unwrap();
    for path in [alone, table.path_to((59, 59)), all.paths().next()] {
        let path = path.unwrap();
        assert_eq!([path.start(), path.end()], [Pos::new(0, 0), Pos::new(59, 59)]);
    }
}

#[test]
fn a_rule_that_takes_back_a_step_causes_no_panic() {
    let answers = RefCell::new([Some(1.0)].into_iter());
    let dijkstra = Dijkstra::new(|_: &(), _: &()| answers.borrow_mut().next().flatten());
    let all = dijkstra.all_shortest(&Grid::from_elem((1, 2), ()).unwrap(), (0, 0), (0, 1));
    assert_eq!(all.unwrap().unwrap().paths().count(), 0);
}

#[test]
fn a_limit_forgives_the_rounding_of_the_type_that_the_rule_returns() {
    let hall = Grid::from_elem((1, 11), 0.1_f32).unwrap();
    let cost = |cost: &f32| Some(*cost);
    fn reaches(hall: &Grid<f32>, rule: impl CostRule<f32>, limit: f64) -> bool {
        Dijkstra::new(rule).max_cost(limit).path(hall, (0, 0), (0, 10)).unwrap().is_some()
    }
    assert!(reaches(&hall, CellCost(cost), 1.0) && !reaches(&hall, CellCost(cost), 0.99999));
    assert!(reaches(&hall, Passable(|_: &f32| true).and(MeanCost(cost)), 1.0));
    assert!(reaches(&hall, ByRef::<dyn CostRule<f32>>(&|_: &f32, to: &f32| Some(*to)), 1.0));
    assert!(reaches(&hall, ByStep(|step: Step<f32>| Some(*step.to)), 1.0));
    assert!(!reaches(&hall, CellCost(|cost: &f32| Some(f64::from(*cost))), 1.0));
    assert!(
        Eikonal::new(cost).max_cost(1.0).distances(&hall, (0, 0)).unwrap().get((0, 10)).is_some()
    );

    let free = Dijkstra::new(|_: &f32, _: &f32| Some(0)).max_cost(1.0);
    let toll = free.with_state((), |step, ()| Some(((), *step.to)));
    assert!(toll.path(&hall, (0, 0), (0, 10)).unwrap().is_some());

    // Whole costs stay exact.
    let whole = Grid::from_elem((1, 11), 1e6_f32).unwrap();
    assert!(reaches(&whole, CellCost(cost), 1e7) && !reaches(&whole, CellCost(cost), 1e7 - 1.0));
}

#[test]
fn totals_of_f32_costs_tie() {
    let land = Grid::from_vec((2, 3), vec![0.0, 0.1, 0.2, 0.3, 0.0, 0.0_f32]).unwrap();
    let rule = ByStep(|step: Step<f32>| {
        (step.offset == (0, 1) || step.to_pos.col != 1).then_some(*step.to)
    });
    let all = Dijkstra::new(rule).all_shortest(&land, (0, 0), (1, 2)).unwrap().unwrap();
    assert!(all.contains((0, 1)) && all.contains((1, 0)));
}

#[test]
fn a_least_cost_forgives_the_rounding_of_the_type_that_the_rule_returns() {
    // The walls send the search into blocks.
    for dim in [(1, 4), (90, 90)] {
        let goal = (dim.0 - 1, dim.1 - 1);
        for cost in [0.7_f32, 0.7_f32.next_down()] {
            let land =
                Grid::from_fn(dim, |pos| (pos.row != 70 || pos.col == 0).then_some(cost)).unwrap();
            let rule = CellCost(|cost: &Option<f32>| *cost);
            let path = |min_cost| AStar::new(rule, min_cost).path(&land, (0, 2), goal);
            let best = Dijkstra::new(rule).path(&land, (0, 2), goal).unwrap().unwrap();
            assert_eq!(path(0.7).unwrap().unwrap().steps(), best.steps());
            assert!(matches!(
                path(0.70001),
                Err(Error::CostBelowMinimum { min_cost: 0.70001, .. })
            ));
        }
    }
    let dear = Grid::from_elem((19, 1), 99_999.95_f32).unwrap();
    let astar = AStar::new(CellCost(|cost: &f32| Some(*cost)), 1e5)
        .max_cost(18.0 * f64::from(dear[(0, 0)]));
    assert!(astar.path(&dear, (0, 0), (18, 0)).unwrap().is_some());

    let path = |cost: f64, min_cost| {
        AStar::new(OWN_COST, min_cost).path(&Grid::from_elem((1, 2), cost).unwrap(), (0, 0), (0, 1))
    };
    assert!(path(1.0 - 0.9, 0.1).is_ok());
    assert!(path(0.7_f32.into(), 0.7).is_err() && path(1e13 - 1.0, 1e13).is_err());
}

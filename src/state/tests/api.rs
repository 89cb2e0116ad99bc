//! Tests of the public API of searches with state and with links, on cases that are easy to get
//! wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use brushfire::{AStar, Bfs, CellCost, Dijkstra, Error, Grid, Link, Moves, Passable, Pos, Step};

use crate::testing::inputs::{DIGITS, FLOOR, grid};

type Heading = Option<(isize, isize)>;

fn turning(price: f64) -> impl Fn(Step<char>, Heading) -> Option<(Heading, f64)> {
    move |step, heading| {
        let turns = heading.is_some_and(|heading| heading != step.offset);
        Some((Some(step.offset), if turns { price } else { 0.0 }))
    }
}

#[test]
fn each_heading_has_its_own_total_and_every_turn_is_charged() {
    for (rows, price, goal, cost) in
        [("11#/211", 5.0, (1, 2), 9.0), ("11#/111/#11", 1.0, (2, 2), 6.0)]
    {
        let driver = AStar::new(DIGITS, 1.0).with_state(None, turning(price));
        assert_eq!(driver.path(&grid(rows), (0, 0), goal).unwrap().unwrap().cost(), cost);
    }
}

#[test]
fn a_door_needs_its_key() {
    let looter = Bfs::new(FLOOR).with_state(false, |step: Step<char>, has_key| {
        (has_key || *step.to != 'A').then_some(has_key || *step.to == 'a')
    });
    let steps = |rows| looter.path(&grid(rows), (0, 2), (0, 4)).unwrap().map(|route| route.steps());
    assert_eq!((steps("a..A."), steps("...A.")), (Some(6), None));
}

#[test]
fn a_unit_waits_for_an_obstacle_to_pass_over_its_goal() {
    let arrival = |taken_at: u32, earliest: u32| {
        let tick = |step: Step<char>, now: u32| {
            (step.to_pos.col != 1 || now + 1 != taken_at).then_some(now + 1)
        };
        let porter = Bfs::new(FLOOR).with_state(0, tick).staying().ending(|now| now >= earliest);
        porter.path(&grid("..."), (0, 0), (0, 1)).unwrap().unwrap().steps()
    };
    assert_eq!((arrival(1, 0), arrival(3, 0), arrival(3, 4)), (2, 1, 4));
}

#[test]
fn a_bad_cost_or_link_is_an_error_that_names_it() {
    let (row, dijkstra) = (grid("1111"), Dijkstra::new(DIGITS));
    for cost in [-1.0, f64::NAN] {
        let message = |to| {
            format!("the step from (0, 1) to (0, {to}) costs {cost}, but a cost must be 0 or more")
        };
        let linked = dijkstra.links([Link::new((0, 1), (0, 3)).cost(cost)]);
        assert_eq!(linked.path(&row, (0, 0), (0, 0)).unwrap_err().to_string(), message(3));
        let driver = dijkstra.with_state(None, turning(cost)).path(&row, (0, 0), (0, 3));
        assert_eq!(driver.unwrap_err().to_string(), message(0));
    }
    let outside = dijkstra.links([Link::new((0, 0), (7, 9))]).path(&row, (0, 0), (0, 1));
    assert!(matches!(outside, Err(Error::OutOfBounds { pos: Pos { row: 7, col: 9 }, .. })));
}

#[test]
fn max_states_counts_nodes_and_is_never_taken_for_no_path() {
    let walker = Bfs::new(FLOOR).with_state((), |_: Step<char>, ()| Some(()));
    let outcome = |most| walker.max_states(most).path(&grid("...#."), (0, 0), (0, 4));
    assert_eq!(outcome(3), Ok(None));
    assert!(matches!(outcome(2), Err(Error::TooManyStates { max_states: 2, .. })));
}

#[test]
fn a_closure_that_panics_leaves_the_next_search_unharmed() {
    let row = grid("111111");
    let cost = |breaks_at: usize| {
        let next = |step: Step<char>, ()| {
            Some(((), u8::from(step.to_pos.col == breaks_at && panic!("bad"))))
        };
        AStar::new(DIGITS, 0.5)
            .with_state((), next)
            .path(&row, (0, 0), (0, 5))
            .unwrap()
            .unwrap()
            .cost()
    };
    assert!(catch_unwind(AssertUnwindSafe(|| cost(3))).is_err());
    assert_eq!(cost(9), 5.0);
}

#[test]
fn a_star_walks_away_from_its_goal_to_take_a_link() {
    let field = Grid::from_elem((60, 200), '1').unwrap();
    let astar = AStar::new(DIGITS, 1.0).links(vec![Link::new((30, 0), (30, 198)).cost(0.5)]);
    assert_eq!(astar.path(&field, (30, 40), (30, 199)).unwrap().unwrap().cost(), 41.5);
}

#[test]
fn steps_that_cost_nothing_make_the_count_endless() {
    let all = Dijkstra::new(DIGITS).all_shortest(&grid("1001"), (0, 0), (0, 3)).unwrap().unwrap();
    assert_eq!((all.count(), all.steps(), all.cost()), (None, 3, 1.0));
    assert!(all.paths().map(|path| path.steps()).take(3).eq([3, 5, 7]));
}

#[test]
fn engines_stay_copy() {
    fn copied<E: Copy + std::fmt::Debug>(engine: E) -> String {
        format!("{engine:?}")
    }
    let links = [Link::new((0, 0), (0, 1))];
    assert!(copied(Bfs::new(Passable(|_: &char| true)).links(links)).contains("Link"));
    assert!(
        copied(AStar::new(CellCost(|_: &char| Some(1)), 1.0).links(&links[..])).contains("Link")
    );
}

#[test]
fn a_wide_front_with_many_ways_into_each_node_gives_the_cheapest_route() {
    let mut rng = fastrand::Rng::with_seed(3);
    let land = Grid::from_fn((90, 90), |_| rng.char('1'..='3')).unwrap();
    let turn = |step: Step<char>, heading: (isize, isize)| {
        Some((step.offset, u8::from(step.offset != heading)))
    };
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let walker = Dijkstra::new(DIGITS).moves(moves).with_state((0, 0), turn);
        let least = walker.distances(&land, (45, 45)).unwrap().get((89, 0));
        let route = walker.path(&land, (45, 45), (89, 0)).unwrap().unwrap();
        let step_cost = |nth: usize| {
            let mut steps =
                Dijkstra::new(DIGITS).moves(moves).neighbors(&land, route.cells()[nth]).unwrap();
            let (_, cost) = steps.find(|&(to, _)| to == route.cells()[nth + 1]).unwrap();
            cost + f64::from(route.states()[nth] != route.states()[nth + 1])
        };
        assert_eq!(Some(route.cost()), least);
        assert_eq!(Some((0..route.steps()).map(step_cost).sum()), least);
    }
}

#[test]
fn a_straight_line_stays_straight_across_bands() {
    let floor = Grid::from_elem((200, 200), '1').unwrap();
    let king = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
    for moves in [Moves::EIGHT, Moves::offsets(king).unwrap()] {
        let walker = Dijkstra::new(DIGITS).moves(moves.unit_lengths());
        let route = walker.with_state((), |_, ()| Some(((), 0))).path(&floor, (0, 111), (80, 111));
        assert!(route.unwrap().unwrap().iter().all(|pos| pos.col == 111));
    }
}

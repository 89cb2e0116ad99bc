//! Races the crate's kernels against each other, which its public API cannot. It shows what each
//! specialised loop earns, and what blocks lose on maps that are made to defeat them.

#![expect(dead_code, unused_imports, reason = "only parts of the private layers are raced")]

mod common;
#[path = "../src/geometry/mod.rs"]
mod geometry;
#[path = "../src/reader/mod.rs"]
mod reader;
#[path = "../src/rules/mod.rs"]
mod rules;
#[path = "../src/search/mod.rs"]
mod search;
#[path = "../src/space/mod.rs"]
mod space;
#[path = "../src/storage/mod.rs"]
mod storage;
#[path = "../src/values/mod.rs"]
mod values;

use common::contest::Arena;
use common::maps::{self, Map};
use geometry::{Board, KING, Metric, Moves, legs};
use reader::{Reader, RuleReader, StateReader};
use rules::{ByTerrain, Step, Uniform};
use search::{
    BestFirst, CostPlan, Heuristic, OpenGround, Query, StepPlan, Until, cheapest_route, explore,
    jump_points,
};
use space::{Edge, Goals, Graph, JumpTables, Space, States};
use storage::{CellLabels, Labels, NodeLabels, ones};
use values::{Error, Grid, Pos};

fn graph_of(reader: &dyn Reader, moves: Moves) -> Graph<'_> {
    Graph::new(Board { layout: reader.layout(), moves, backward: false }, reader)
}

fn main() {
    let mut arena = Arena::new();
    let maze = copied(&maps::maze(255, 1));
    let reader = RuleReader::new(&maze, &Uniform(ByTerrain));
    let graph = graph_of(&reader, Moves::FOUR);
    let plan = |flood_share| StepPlan { scans_per_block: None, flood_share, ..StepPlan::new() };
    arena
        .contest("the flood", "one-cell maze", 1)
        .enter("flood", || steps(plan(Some(usize::MAX)), &graph), Vec::from)
        .enter("FIFO loop", || steps(plan(None), &graph), Vec::from);

    let row = Grid::from_fn((1, 1 << 18), |pos| (pos.col % 7) as f64).unwrap();
    let reader = RuleReader::new(&row, &|_: &f64, to: &f64| Some(*to));
    let graph = graph_of(&reader, Moves::FOUR);
    let best_first = CostPlan { blocks: None, ..CostPlan::new() };
    arena
        .contest("the walk", "one row", 1)
        .enter("walk", || costs(CostPlan::new(), &graph), Vec::from)
        .enter("best-first loop", || costs(best_first, &graph), Vec::from);
    lazy_deletion(&mut arena);

    let corridor = spiral(512);
    let road = corridor.map(|&is_road| if is_road { 1.0 } else { 1e6 });
    for (ways, moves) in [("four ways", Moves::FOUR), ("eight ways", Moves::EIGHT)] {
        let reader = RuleReader::new(&corridor, &Uniform(ByTerrain));
        let graph = graph_of(&reader, moves);
        against_cells(&mut arena, &format!("spiral, {ways}"), |plan| costs(plan, &graph));
        let reader = RuleReader::new(&road, &|_: &f64, to: &f64| Some(*to));
        let graph = graph_of(&reader, moves);
        against_cells(&mut arena, &format!("winding road, {ways}"), |plan| costs(plan, &graph));
    }
    let slow = |_: &bool, to: &bool| {
        Some(
            (0..20).fold(0.0, |sum: f64, _| std::hint::black_box(sum).cos()) + 2.0 * f64::from(*to),
        )
    };
    let reader = RuleReader::new(&corridor, &slow);
    let mut graph = graph_of(&reader, Moves::EIGHT);
    graph.set_min_cost(0.7);
    let [from, to] =
        [(250, 250), (258, 262)].map(|pos| [corridor.layout().index(pos.into()) as u32]);
    let query = Query::path(&from, Goals::Listed(&to), f64::INFINITY);
    against_cells(&mut arena, "slow rule, short query", |plan| {
        vec![plan.run(&graph, query).unwrap().into_path().unwrap().cost]
    });

    maps::load().iter().for_each(|map| jumps(&mut arena, map));
    arena.print_tables();
}

/// A cart that goes straight for 4 to 10 steps at a time, from corner to corner.
fn lazy_deletion(arena: &mut Arena) {
    const MAX_NODES: usize = 1 << 26;
    let digits = Grid::from_array(&common::terrain::digits(141, 1).view()).unwrap();
    let reader = RuleReader::new(&digits, &|_: &u8, to: &u8| Some(*to));
    let graph = graph_of(&reader, Moves::FOUR);
    let [from, to] = [(0, 0), (140, 140)].map(|pos| [digits.layout().index(pos.into()) as u32]);
    let query = Query::path(&from, Goals::Listed(&to), f64::INFINITY);
    let next = |step: Step<'_, u8>, (heading, run): ([i8; 2], u8)| {
        let next = [step.offset.0 as i8, step.offset.1 as i8];
        let may_turn = run >= 4 && next != heading.map(|part| -part);
        let is_legal = if next == heading { run < 10 } else { may_turn };
        is_legal.then_some(((next, if next == heading { run + 1 } else { 1 }), 0.0))
    };
    let cost = |is_lazy: bool| {
        let mut automaton = StateReader::new(&digits, ([0, 1], 0), next, &|_| true);
        let space = States::new(&graph, &mut automaton, false, MAX_NODES);
        let route = match is_lazy {
            true => cheapest_route(space, query, MAX_NODES).unwrap(),
            false => {
                explore::<BestFirst<NodeLabels<f64>>>(space, query, MAX_NODES).unwrap().trace()
            }
        };
        vec![route.unwrap().traced.cost]
    };
    arena.contest("lazy deletion", "cart", 1).enter("lazy", || cost(true), Vec::from).enter(
        "best-first loop",
        || cost(false),
        Vec::from,
    );
}

fn copied(grid: &brushfire::Grid<bool>) -> Grid<bool> {
    Grid::from_array(&grid.view()).unwrap()
}

/// One corridor from the top left corner to the middle.
fn spiral(side: usize) -> Grid<bool> {
    let is_open = |Pos { row, col }| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        (ring % 2 == 0) ^ (row == ring + 1 && col == ring)
    };
    Grid::from_fn((side, side), is_open).unwrap()
}

/// The steps from the top left corner, added up.
fn steps(plan: StepPlan, graph: &Graph<'_>) -> Vec<f64> {
    let layout = graph.board.layout;
    let found =
        plan.run(graph, Query::field(&[layout.index(Pos::new(0, 0)) as u32], f64::INFINITY));
    vec![
        found
            .unwrap()
            .into_tree(&graph.board)
            .store
            .to_steps(layout, 0)
            .into_iter()
            .map(f64::from)
            .sum(),
    ]
}

/// The costs from the top left corner, added up.
fn costs(plan: CostPlan, graph: &Graph<'_>) -> Vec<f64> {
    let layout = graph.board.layout;
    let found =
        plan.run(graph, Query::field(&[layout.index(Pos::new(0, 0)) as u32], f64::INFINITY));
    vec![found.unwrap().into_tree(&graph.board).store.to_costs(layout, 0.0).into_iter().sum()]
}

fn against_cells(arena: &mut Arena, name: &str, job: impl Fn(CostPlan) -> Vec<f64>) {
    arena
        .contest("maps that defeat blocks", name, 1)
        .enter("cell by cell", || job(CostPlan { blocks: None, ..CostPlan::new() }), Vec::from)
        .enter("as chosen", || job(CostPlan::new()), Vec::from);
}

/// The bits of the straight directions, in a set of directions.
const STRAIGHT_DIRECTIONS: u8 = 0b1111;

/// Jump points as a plain space for the best-first loop.
struct JumpPoints<'a> {
    tables: &'a JumpTables,
    goal: Pos,
    /// The cells that have a clear, straight line to the goal.
    in_line: Vec<u32>,
    /// By id, the directions to try from each jump point.
    directions: Vec<u8>,
}

impl<'a> JumpPoints<'a> {
    fn new(tables: &'a JumpTables, start: Pos, goal: Pos) -> Self {
        let layout = tables.layout;
        let open_line = |offset| {
            let next = move |at: &u32| at.checked_add_signed(layout.delta(offset) as i32);
            std::iter::successors(Some(layout.index(goal) as u32), next)
                .take_while(|&at| tables.open[at as usize])
        };
        let in_line = KING[..4].iter().copied().flat_map(open_line).collect();
        let start = tables.cells[layout.index(start)];
        let mut directions = vec![0; tables.id_count as usize];
        directions[start.id as usize] = start.directions();
        Self { tables, goal, in_line, directions }
    }

    /// Visits the goal if it is in line with the cell at `bend`, and the next jump point in each of the
    /// straight `directions`. The bend lies `so_far` along a diagonal from the node that is being expanded.
    fn jump_straight(
        &mut self,
        bend: usize,
        so_far: f64,
        directions: u8,
        visit: &mut impl FnMut(&Self, Edge),
    ) {
        let JumpTables { layout, cells, .. } = self.tables;
        let pos = layout.pos(bend);
        if (pos.row == self.goal.row || pos.col == self.goal.col)
            && self.in_line.contains(&(bend as u32))
        {
            let steps = pos.row.abs_diff(self.goal.row) + pos.col.abs_diff(self.goal.col);
            visit(self, Edge::elsewhere(layout.index(self.goal) as u32, so_far + steps as f64));
        }
        for direction in ones(0, (directions & STRAIGHT_DIRECTIONS).into()) {
            let mut at = bend;
            let mut steps = 0;
            while steps == 0 || !cells[at].is_jump_point(direction) {
                let hop = cells[at].hop(direction);
                at = at.wrapping_add_signed(layout.delta(KING[direction]) * hop as isize);
                steps += hop;
            }
            self.directions[cells[at].id as usize] |= cells[at].successors(direction);
            visit(self, Edge::elsewhere(at as u32, so_far + f64::from(steps)));
        }
    }
}

impl Space for JumpPoints<'_> {
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Error> {
        let JumpTables { layout, cells, .. } = self.tables;
        let directions = self.directions[cells[node as usize].id as usize];
        self.jump_straight(node as usize, 0.0, directions, &mut visit);
        for diagonal in ones(0, (directions & !STRAIGHT_DIRECTIONS).into()) {
            let [vertical, horizontal] = legs(diagonal);
            let sides = 1 << vertical | 1 << horizontal;
            let mut at = node as usize;
            let mut so_far = 0.0;
            while cells[at].directions() & 1 << diagonal != 0 {
                at = at.wrapping_add_signed(layout.delta(KING[diagonal]));
                so_far += std::f64::consts::SQRT_2;
                self.jump_straight(at, so_far, cells[at].directions() & sides, &mut visit);
            }
        }
        Ok(())
    }

    fn pos(&self, node: u32) -> Pos {
        self.tables.layout.pos(node as usize)
    }
}

fn jumps(arena: &mut Arena, map: &Map) {
    let grid = copied(&map.grid);
    let pos = |pos: brushfire::Pos| Pos::new(pos.row, pos.col);
    let layout = grid.layout();
    let tables = &JumpTables::new(layout, grid.fringed(|open| *open));
    let board = &geometry::Board::new(layout, &Moves::EIGHT, false).unwrap();
    let own_loop = |from, to| {
        let points = jump_points(tables, Metric::EIGHT, pos(from), pos(to), |_| 0).points;
        let (_cells, length) = Metric::EIGHT.join(&points);
        length
    };
    let shared_loop = |from, to| {
        let start = layout.index(pos(from)) as u32;
        let goal = layout.index(pos(to)) as u32;
        let mut space = JumpPoints::new(tables, pos(from), pos(to));
        let heuristic = OpenGround::new(board, &[goal], 1.0);
        let mut search = BestFirst::new(CellLabels::new(layout), Until::OneGoal, f64::INFINITY);
        search.add_root(start, 0.0, heuristic.at(|| pos(from)));
        _ = search.advance(&mut space, &heuristic, |_, node| node == goal, usize::MAX).unwrap();
        search.labels.get(goal).distance
    };
    arena
        .contest("jump points", &map.name, map.queries.len())
        .enter("its own loop", || map.each(own_loop), Vec::from)
        .enter("best-first loop", || map.each(shared_loop), Vec::from);
}

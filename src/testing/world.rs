//! Random worlds for the property tests, and the steps that are legal in them. This shares no code
//! with the engines: boards, corners and lengths are all worked out afresh.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::naive::StepTable;
use crate::grid::Pos;
use crate::moves::Corners;
use crate::{CostRule, Grid, Hex, Link, MoveRule, Moves, Path, Step, Wrap};

type Offset = (isize, isize);

const STRAIGHT: [Offset; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONAL: [Offset; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// A proptest configuration with a fixed seed. `BRUSHFIRE_CASES` overrides the number of cases.
/// Proptest's own variable is not used for that, because it would also override [`seeded_in_full`].
pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("BRUSHFIRE_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let rng_seed = RngSeed::Fixed(12);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Like [`seeded`], but never with fewer than `cases`. This is for a test that asserts what its
/// cases cover, which a shorter run could fail.
pub fn seeded_in_full(cases: u32) -> ProptestConfig {
    ProptestConfig { cases: seeded(cases).cases.max(cases), ..seeded(cases) }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Four,
    Eight(Corners),
    Hex(Hex),
    Leaps(Vec<Offset>),
}

/// A board with walls, and a rule that bans and prices each step at random.
#[derive(Clone, Debug)]
pub struct World {
    pub grid: Grid<bool>,
    pub shape: Shape,
    pub wrap: Option<Wrap>,
    pub unit_lengths: bool,
    /// The distance from row to row, and from column to column.
    pub cell_size: Option<(f64, f64)>,
    /// Whether every step costs 1, whatever its length.
    pub counts_steps: bool,
    /// The share of steps that are banned, each in one direction.
    pub banned: f64,
    pub rates: &'static [f64],
    /// Each cell's cost, if a step's rate depends only on the cell that it enters.
    pub entry_costs: Option<Grid<Option<f64>>>,
    /// Whether a step's rate is the mean of its two cells' entry costs instead.
    pub pays_mean: bool,
    pub seed: u64,
    pub sources: Vec<Pos>,
    pub goals: Vec<Pos>,
    pub links: Vec<Link>,
}

/// A move or a link that a world allows.
#[derive(Clone, Copy, Debug)]
pub struct LegalStep {
    pub to: Pos,
    pub cost: f64,
    pub offset: Offset,
    /// If the step takes a link, that link's index in the world's list.
    pub link: Option<usize>,
}

/// Side lengths that are tiny, or lie on either side of a size that a kernel works in: 8, 16, 32
/// and 64.
pub fn sides() -> impl Strategy<Value = usize> + Clone {
    prop_oneof![3 => 1..=4_usize, 2 => 7..=9_usize, 3 => 15..=18_usize, 1 => 31..=34_usize, 1 => 63..=65_usize]
}

pub fn boards() -> impl Strategy<Value = (Shape, Option<Wrap>)> {
    let part = || prop_oneof![8 => -3..=3_isize, 1 => -80..=80_isize];
    let leap = (part(), part()).prop_filter("no zero offset", |&leap| leap != (0, 0));
    let shape = prop_oneof![
        Just(Shape::Four),
        select(&[Corners::Avoid, Corners::Cut, Corners::Squeeze][..]).prop_map(Shape::Eight),
        select(&[Hex::OddRows, Hex::EvenRows, Hex::OddCols, Hex::EvenCols][..])
            .prop_map(Shape::Hex),
        prop::collection::vec(leap, 1..10).prop_map(Shape::Leaps),
    ];
    (shape, prop::option::of(select(&[Wrap::LeftRight, Wrap::TopBottom, Wrap::Both][..])))
}

/// The boards whose leaps are short enough for the kernel of patches.
pub fn short_leaps() -> impl Strategy<Value = (Shape, Option<Wrap>)> {
    let leap = (-2..=2_isize, -2..=2_isize).prop_filter("no zero offset", |&leap| leap != (0, 0));
    prop::collection::vec(leap, 1..60).prop_map(|leaps| (Shape::Leaps(leaps), None))
}

/// The boards with no leaps, which every kernel supports.
pub fn adjacent_boards() -> impl Strategy<Value = (Shape, Option<Wrap>)> {
    boards().prop_filter("no leaps", |board| !matches!(board.0, Shape::Leaps(_)))
}

pub fn worlds(
    sides: impl Strategy<Value = usize> + Clone,
    boards: impl Strategy<Value = (Shape, Option<Wrap>)>,
) -> impl Strategy<Value = World> {
    worlds_of_size((sides.clone(), sides), boards)
}

pub fn worlds_of_size(
    dims: impl Strategy<Value = (usize, usize)>,
    boards: impl Strategy<Value = (Shape, Option<Wrap>)>,
) -> impl Strategy<Value = World> {
    let shares = || select(&[0.0, 0.0, 0.1, 0.3][..]);
    let counts = || select(&[0, 1, 1, 1, 1, 1, 2, 3, 5, 30][..]);
    (dims, boards, shares(), shares(), counts(), counts(), any::<u64>()).prop_map(|drawn| {
        let (dim, (shape, wrap), walls, banned, sources, goals, seed) = drawn;
        let (mut rows, mut cols) = dim;
        // Hexes wrap only around an even number of staggered rows or columns.
        match (&shape, wrap) {
            (Shape::Hex(Hex::OddRows | Hex::EvenRows), Some(_)) => rows += rows % 2,
            (Shape::Hex(_), Some(_)) => cols += cols % 2,
            _ => {}
        }
        let mut rng = Rng::with_seed(seed);
        let mut pick = || random_pos(&mut rng, (rows, cols));
        let sources = (0..sources).map(|_| pick()).collect();
        let goals = (0..goals).map(|_| pick()).collect();
        // A link's offset is a multiple of this size. With 1 × 1, links lead anywhere. Otherwise
        // they act as stairs, which join the matching cells of storeys of this size.
        let [height, width] = [[1, 1], [1, 1], [6, cols], [rows, 5], [9, 4]][seed as usize % 5];
        let in_step = |from: usize, to: usize, stride: usize| {
            if to < from { from - (from - to) / stride * stride } else { to - (to - from) % stride }
        };
        let link = |nth: usize| {
            let from = pick();
            let to = pick();
            let to = (in_step(from.row, to.row, height), in_step(from.col, to.col, width));
            let link = Link::new(from, to).cost([0.5, 7.0, 0.0, 1.0, f64::INFINITY][nth % 5]);
            if nth.is_multiple_of(3) { link.both_ways() } else { link }
        };
        let links = (0..[0, 0, 0, 1, 2, 20, 60][seed as usize % 7]).map(link).collect();
        World {
            grid: Grid::from_fn((rows, cols), |_| rng.f64() >= walls).unwrap(),
            shape,
            wrap,
            unit_lengths: rng.u8(..4) == 0,
            cell_size: [None, None, Some((0.3, 2.0)), Some((40.0, 30.0))][rng.usize(..4)],
            counts_steps: false,
            banned,
            rates: &[1.0],
            entry_costs: None,
            pays_mean: false,
            seed,
            sources,
            goals,
            links,
        }
    })
}

pub fn random_pos(rng: &mut Rng, dim: (usize, usize)) -> Pos {
    let (rows, cols) = dim;
    Pos::new(rng.usize(..rows), rng.usize(..cols))
}

/// A grid in which `true` is open, with walls at random. `walls` sets their density.
pub fn random_walls(rng: &mut Rng, dim: (usize, usize), walls: f64) -> Grid<bool> {
    // Pillars on a lattice put many corners in one line.
    let lattice = rng.usize(1..4);
    Grid::from_fn(dim, |pos| {
        pos.row % lattice + pos.col % lattice > 0 || rng.f64() >= walls * lattice as f64
    })
    .unwrap()
}

impl World {
    pub fn moves(&self) -> Moves {
        let moves = match &self.shape {
            Shape::Four => Moves::FOUR,
            Shape::Eight(corners) => Moves::eight(*corners),
            Shape::Hex(hex) => Moves::hex(*hex),
            Shape::Leaps(leaps) => Moves::offsets(leaps.clone()).unwrap(),
        };
        let moves = self.wrap.map_or(moves, |wrap| moves.wrapping(wrap));
        match self.cell_size {
            _ if self.unit_lengths => moves.unit_lengths(),
            Some((height, width)) if moves.hex_layout().is_none() => {
                moves.cell_size(height, width).unwrap()
            }
            _ => moves,
        }
    }

    /// The same world with every step at a cost of 1, as `Bfs` sees it.
    pub fn counting_steps(self) -> Self {
        Self { counts_steps: true, rates: &[1.0], ..self }
    }

    /// The same board with no walls, bans or links.
    pub fn cleared(self) -> Self {
        Self { grid: self.grid.map(|_| true), banned: 0.0, links: Vec::new(), ..self }
    }

    /// On squares, the straight line from `start` along each move. On a board that wraps, each line
    /// stops before going the other way round could be as short.
    pub fn lines_from(&self, start: Pos) -> Vec<Vec<Pos>> {
        let (rows, cols) = self.grid.dim();
        let most = if self.wrap.is_some() { rows.min(cols).div_ceil(2) } else { usize::MAX };
        let line =
            |by| std::iter::successors(Some(start), |&at| self.land(at, by)).take(most).collect();
        self.offsets(start).into_iter().map(line).collect()
    }

    /// The same world with no bans, and an entry cost for each cell. A cell that costs infinity is
    /// a wall.
    pub fn with_entry_costs(self) -> Self {
        let world = Self { banned: 0.0, ..self.clone() };
        let cost = |pos| world.rate(pos, (0, 0)).filter(|cost| self.grid[pos] && cost.is_finite());
        let entry_costs = Grid::from_fn(self.grid.dim(), cost).unwrap();
        Self { links: self.links, ..world.with_entry_costs_of(&entry_costs) }
    }

    /// The same board with other entry costs, where `None` is a wall, and no links.
    pub fn with_entry_costs_of(self, entry_costs: &Grid<Option<f64>>) -> Self {
        Self {
            grid: entry_costs.map(Option::is_some),
            entry_costs: Some(entry_costs.clone()),
            links: Vec::new(),
            ..self
        }
    }

    /// The entry cost of `cell`, which must be a reference into this world's grid: its address
    /// gives its position.
    pub fn entry_cost_of(&self, cell: &bool) -> Option<f64> {
        let index = std::ptr::from_ref(cell).addr() - self.grid.padded().as_ptr().addr();
        self.rate(self.grid.layout().pos(index), (0, 0)).filter(|_| *cell)
    }

    pub fn wraps_rows(&self) -> bool {
        matches!(self.wrap, Some(Wrap::TopBottom | Wrap::Both))
    }

    pub fn wraps_cols(&self) -> bool {
        matches!(self.wrap, Some(Wrap::LeftRight | Wrap::Both))
    }

    pub fn has_free_steps(&self) -> bool {
        let has_free_link = self.links.iter().any(|link| link.cost == 0.0);
        !self.counts_steps && (has_free_link || self.rates.contains(&0.0))
    }

    fn offsets(&self, from: Pos) -> Vec<Offset> {
        let lean = |nth: usize, shifted| if nth % 2 == shifted { 1 } else { -1 };
        let by_row = |lean| vec![(-1, lean), (1, lean)];
        let by_col = |lean| vec![(lean, -1), (lean, 1)];
        let others = match &self.shape {
            Shape::Leaps(leaps) => return leaps.clone(),
            Shape::Four => vec![],
            Shape::Eight(_) => DIAGONAL.to_vec(),
            Shape::Hex(Hex::OddRows) => by_row(lean(from.row, 1)),
            Shape::Hex(Hex::EvenRows) => by_row(lean(from.row, 0)),
            Shape::Hex(Hex::OddCols) => by_col(lean(from.col, 1)),
            Shape::Hex(Hex::EvenCols) => by_col(lean(from.col, 0)),
        };
        [&STRAIGHT[..], &others].concat()
    }

    fn land(&self, from: Pos, offset: Offset) -> Option<Pos> {
        let (down, right) = offset;
        let along = |at: usize, by: isize, size: usize, wraps: bool| match at as isize + by {
            to if wraps => Some(to.rem_euclid(size as isize) as usize),
            to => usize::try_from(to).ok().filter(|&to| to < size),
        };
        let row = along(from.row, down, self.grid.nrows(), self.wraps_rows())?;
        Some(Pos::new(row, along(from.col, right, self.grid.ncols(), self.wraps_cols())?))
    }

    fn length(&self, offset: Offset) -> f64 {
        if offset == (0, 0) || self.unit_lengths || matches!(self.shape, Shape::Hex(_)) {
            return 1.0;
        }
        let (height, width) = self.cell_size.unwrap_or((1.0, 1.0));
        let down = offset.0 as f64 * height;
        let right = offset.1 as f64 * width;
        (down * down + right * right).sqrt()
    }

    /// Random numbers that depend only on the world and `parts`.
    pub fn rng_for(&self, parts: &[u64]) -> Rng {
        let mix = |hash: u64, part: &u64| {
            (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        Rng::with_seed(parts.iter().fold(self.seed, mix))
    }

    pub fn rate(&self, from: Pos, offset: Offset) -> Option<f64> {
        if let Some(entry_costs) = &self.entry_costs {
            let entered = entry_costs[self.land(from, offset)?]?;
            let is_mean = self.pays_mean && offset != (0, 0);
            return Some(if is_mean { entry_costs[from]? / 2.0 + entered / 2.0 } else { entered });
        }
        // Drawing random numbers is slow, and here they would decide nothing.
        if self.banned == 0.0 && self.rates.len() == 1 {
            return Some(self.rates[0]);
        }
        let (down, right) = offset;
        let mut rng = self.rng_for(&[from.row as u64, from.col as u64, down as u64, right as u64]);
        (rng.f64() >= self.banned).then(|| self.rates[rng.usize(..self.rates.len())])
    }

    /// The step by `offset` from a cell, if it is legal without regard to the corner rule.
    pub fn step(&self, from: Pos, offset: Offset) -> Option<LegalStep> {
        let to = self.land(from, offset).filter(|&to| self.grid[from] && self.grid[to])?;
        let rate = self.rate(from, offset).filter(|rate| rate.is_finite())?;
        let cost = if self.counts_steps { 1.0 } else { rate * self.length(offset) };
        Some(LegalStep { to, cost, offset, link: None })
    }

    fn obeys_corner_rule(&self, from: Pos, offset: Offset) -> bool {
        let (down, right) = offset;
        let can_go = |first, second| {
            self.step(from, first).is_some_and(|side| self.step(side.to, second).is_some())
        };
        let down_first = || can_go((down, 0), (0, right));
        let right_first = || can_go((0, right), (down, 0));
        match self.shape {
            _ if down == 0 || right == 0 => true,
            Shape::Eight(Corners::Avoid) => down_first() && right_first(),
            Shape::Eight(Corners::Cut) => down_first() || right_first(),
            _ => true,
        }
    }

    /// The legal steps out of a cell.
    pub fn steps(&self, from: Pos) -> Vec<LegalStep> {
        if !self.grid[from] {
            return Vec::new();
        }
        let mut steps = Vec::with_capacity(8);
        for offset in self.offsets(from) {
            steps.extend(self.step(from, offset).filter(|_| self.obeys_corner_rule(from, offset)));
        }
        for (index, link) in self.links.iter().enumerate() {
            let to = match from {
                _ if from == link.from => link.to,
                _ if from == link.to && link.is_two_way => link.from,
                _ => continue,
            };
            if self.grid[to] && link.cost.is_finite() {
                let cost = if self.counts_steps { 1.0 } else { link.cost };
                let down = to.row as isize - from.row as isize;
                let right = to.col as isize - from.col as isize;
                steps.push(LegalStep { to, cost, offset: (down, right), link: Some(index) });
            }
        }
        steps
    }

    /// The cost from the nearest of `roots` to each cell or, if `backward`, from each cell to the
    /// nearest root. It is infinite for a cell that is unreachable or costs more than `limit`.
    pub fn search(&self, roots: &[Pos], backward: bool, limit: f64) -> Grid<f64> {
        let steps = StepTable::new(self);
        if backward { steps.reversed().search(roots, limit) } else { steps.search(roots, limit) }
    }

    /// The cost of the best path from the sources to the goals.
    pub fn best(&self, limit: f64) -> f64 {
        self.least_at_goals(&self.search(&self.sources, false, limit))
    }

    pub fn least_at_goals(&self, costs: &Grid<f64>) -> f64 {
        self.goals.iter().map(|&goal| costs[goal]).fold(f64::INFINITY, f64::min)
    }

    /// Checks that `path` leads legally from a cell of `from` to a cell of `to` at a cost of
    /// `best`. If `best` is infinite, `path` must be `None`.
    #[track_caller]
    pub fn check(&self, path: Option<&Path>, from: &[Pos], to: &[Pos], best: f64) {
        let Some(path) = path else { return assert_eq!(best, f64::INFINITY, "no path was found") };
        assert!(
            from.contains(&path.start()) && to.contains(&path.end()) && self.grid[path.start()]
        );
        let step_cost = |pair: &[Pos]| {
            let ways = self.steps(pair[0]).into_iter().filter(|step| step.to == pair[1]);
            ways.map(|step| step.cost).reduce(f64::min).expect("every step is legal")
        };
        assert_close(path.cells().windows(2).map(step_cost).sum(), best);
        assert_close(path.cost(), best);
    }
}

/// Asserts that two totals are equal, apart from the rounding caused by summing in a different
/// order.
#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    let is_close = (found - expected).abs() <= 1e-12 * found.min(expected);
    assert!(found == expected || is_close, "found {found}, expected {expected}");
}

impl CostRule<bool> for &World {
    fn cost(&self, step: Step<'_, bool>) -> Option<f64> {
        assert!(*step.from && *step.to, "a rule is never asked about a wall");
        assert!(std::ptr::eq(step.from, &self.grid[step.from_pos]));
        assert!(std::ptr::eq(step.to, &self.grid[step.to_pos]));
        assert_eq!(self.land(step.from_pos, step.offset), Some(step.to_pos));
        assert_eq!(step.length, self.length(step.offset));
        self.rate(step.from_pos, step.offset)
    }

    fn is_open(&self, cell: &bool) -> bool {
        *cell
    }
}

impl MoveRule<bool> for &World {
    fn allows(&self, step: Step<'_, bool>) -> bool {
        self.cost(step).is_some()
    }

    fn is_open(&self, cell: &bool) -> bool {
        *cell
    }
}

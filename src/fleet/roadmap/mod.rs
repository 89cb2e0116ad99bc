//! The directed graph of cells that are one step apart, with the cost of each step.
//!
//! | Module | Holds |
//! |---|---|
//! | this one | [`Roadmap`] and its queries |
//! | [`access`] | Which steps a particular member may take, given its layers and the held agents |
//! | [`edits`] | Changes to walls, costs, layers, holds and links |

mod access;
mod edits;

pub(super) use access::{Access, Hold, directions};

use super::tuning::STEP_COSTS;
use crate::Error;
use crate::engines::Links;
use crate::grid::{Grid, Layout, Pos};
use crate::moves::{KING, Moves, Pattern};

// A cell's flags have a bit for each direction in which a step is legal, and then these.
const HAS_LINKS: u16 = 1 << 8;
/// A neighbour is held or lacks a layer, so the cell's exits depend on a member's [`Access`].
const IS_GUARDED: u16 = 1 << 9;
const IS_HELD: u16 = 1 << 10;
const IS_BARRIER: u16 = 1 << 11;

pub(super) const ALL_LAYERS: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct Roadmap {
    pub open_cells: Grid<bool>,
    /// The moves, scaled so that the shortest step has length 1.
    pub moves: Moves,
    /// How many directions there are: 4, or 8 with diagonals or hexes.
    pub directions: usize,
    /// For each direction, what a step adds to a cell's number.
    deltas: [i32; 8],
    /// For each direction, a step's length.
    pub lengths: [f64; 8],
    flags: Vec<u16>,
    /// For each cell and then each direction, the step's cost for each unit of length, or infinity
    /// if the step is forbidden. An empty list means that every rate is 1.
    pub rates: Vec<f32>,
    /// Each cell's layers. An empty list means that every cell has all of them.
    pub layers: Vec<u32>,
    /// The tail and head of each link, in both directions. The list is sorted, and has no
    /// duplicates.
    pub link_ends: Vec<[u32; 2]>,
    /// The same links, in the form that the engines take.
    pub links: Links,
    pub open_count: usize,
    pub barrier_count: usize,
    /// The least rate of any legal step, provided that `cheapest_cell` is known.
    least_rate: f32,
    /// A cell that has a step at the least rate, or `None` if that rate must be found again.
    cheapest_cell: Option<u32>,
}

impl Roadmap {
    /// `rates` and `layers` may be empty.
    pub fn new(open_cells: Grid<bool>, moves: &Moves, rates: Vec<f32>, layers: Vec<u32>) -> Self {
        let layout = open_cells.layout();
        // Rounding to `f32` lets every format store the size exactly.
        let scaled =
            |offset| ((moves.length(offset) / moves.shortest_step()) as f32).min(*STEP_COSTS.end());
        let moves = moves.cell_size(scaled((1, 0)).into(), scaled((0, 1)).into()).unwrap_or(*moves);
        let mut roadmap = Self {
            open_count: 0,
            barrier_count: 0,
            open_cells,
            moves,
            directions: moves.count(),
            deltas: KING.map(|offset| layout.delta(offset) as i32),
            lengths: KING.map(|offset| moves.length(offset)),
            flags: vec![0; layout.len()],
            rates,
            layers,
            link_ends: Vec::new(),
            links: Links::default(),
            least_rate: 1.0,
            cheapest_cell: None,
        };
        for cell in 0..layout.len() as u32 {
            roadmap.open_count += usize::from(roadmap.is_open(cell));
            roadmap.refresh(cell);
        }
        roadmap
    }

    #[inline]
    pub fn layout(&self) -> Layout {
        self.open_cells.layout()
    }

    /// One more than the highest cell number.
    pub fn cell_count(&self) -> usize {
        self.flags.len()
    }

    #[inline(never)]
    pub fn cell(&self, pos: Pos) -> Result<u32, Error> {
        Ok(self.layout().checked_index(pos)? as u32)
    }

    #[inline]
    pub fn pos(&self, cell: u32) -> Pos {
        self.layout().pos(cell as usize)
    }

    /// Returns false for a wall, and in the fringe.
    pub fn is_open(&self, cell: u32) -> bool {
        self.open_cells.padded()[cell as usize] && !self.layout().is_fringe(cell as usize)
    }

    /// The adjacent cell in a direction.
    #[inline(always)]
    pub fn beside(&self, cell: u32, direction: usize) -> u32 {
        cell.wrapping_add_signed(self.deltas[direction])
    }

    /// The direction from one cell to another, if they are adjacent.
    #[inline]
    pub fn direction(&self, from: u32, to: u32) -> Option<usize> {
        let delta = to.wrapping_sub(from) as i32;
        self.deltas[..self.directions].iter().position(|&known| known == delta)
    }

    /// The index of a step in [`rates`](Self::rates), and in other tables of that shape.
    #[inline(always)]
    pub fn step_index(&self, from: u32, direction: usize) -> usize {
        from as usize * self.directions + direction
    }

    #[inline(always)]
    pub fn rate(&self, from: u32, direction: usize) -> f32 {
        self.rates.get(self.step_index(from, direction)).copied().unwrap_or(1.0)
    }

    #[inline(always)]
    pub fn cost(&self, from: u32, direction: usize) -> f32 {
        self.rate(from, direction) * self.lengths[direction] as f32
    }

    /// A lower bound on the cost of every step. Call [`find_least_rate`](Self::find_least_rate)
    /// after edits.
    pub fn least_cost(&self) -> f32 {
        self.least_rate
    }

    /// For a diagonal step, returns the two other cells of its 2×2 square. A step between those two
    /// would cross it.
    #[inline]
    pub fn crossing(&self, from: u32, to: u32) -> Option<[u32; 2]> {
        let Pattern::Eight(_) = self.moves.pattern else { return None };
        let (down, right) = self.pos(from).offset_to(self.pos(to));
        let is_diagonal = down.abs() == 1 && right.abs() == 1;
        is_diagonal.then(|| {
            [from.wrapping_add_signed(right as i32), to.wrapping_add_signed(-right as i32)]
        })
    }

    /// A quick test, which is true only if the map has no one-way steps and no layers.
    #[inline]
    pub fn are_steps_reversible(&self) -> bool {
        self.rates.is_empty() && self.layers.is_empty()
    }

    /// Whether only walls limit where a member can go: no step is forbidden, no cell lacks a layer,
    /// and no agent is held.
    pub fn has_only_walls(&self) -> bool {
        !self.rates.contains(&f32::INFINITY)
            && self.layers.iter().all(|&layers| layers == ALL_LAYERS)
            && self.flags.iter().fold(0, |all, flags| all | flags) & IS_HELD == 0
    }

    #[inline(always)]
    pub fn links_from(&self, cell: u32) -> &[[u32; 2]] {
        if self.flags[cell as usize] & HAS_LINKS == 0 { &[] } else { self.find_links(cell) }
    }

    #[inline(never)]
    fn find_links(&self, cell: u32) -> &[[u32; 2]] {
        let first = self.link_ends.partition_point(|&[tail, _]| tail < cell);
        let rest = &self.link_ends[first..];
        &rest[..rest.partition_point(|&[tail, _]| tail == cell)]
    }
}

/// Refuses the moves that a fleet cannot make.
pub(super) fn check_moves(moves: &Moves) -> Result<(), Error> {
    if moves.are_adjacent() && moves.wrap.is_none() { Ok(()) } else { Err(Error::UnsupportedMoves) }
}

/// Checks a user's cost for a step, and converts it to the rate that a roadmap keeps.
pub(super) fn checked_rate(from: Pos, to: Pos, cost: f64) -> Result<f32, Error> {
    if cost == f64::INFINITY {
        Ok(f32::INFINITY)
    } else if cost >= 0.0 {
        Ok((cost as f32).clamp(*STEP_COSTS.start(), *STEP_COSTS.end()))
    } else {
        Err(Error::InvalidCost { from, to, cost })
    }
}

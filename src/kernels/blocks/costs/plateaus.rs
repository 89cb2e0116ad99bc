//! Names the parents on wide plateaus, where steps cost nothing, a block at a time.
//!
//! A cell may take as its parent any cell that has a tight edge to it and a parent of its own.
//! Costs never rise towards a parent, so a cycle would lie among equal costs, and among those a
//! parent is always named before its child. Inside a block this is a breadth-first search in which
//! a row is one word. The blocks are taken breadth first too, so that a path does not wander.

use std::collections::VecDeque;

use crate::grid::{BLOCK, Exits, Pos, Tiling};
use crate::kernels::CostBlock;
use crate::kernels::blocks::read::{read_exits, read_rates};
use crate::kernels::blocks::ring::{RINGED, Ringed, blocks_around, gather};
use crate::kernels::blocks::window::rows_of;
use crate::kernels::rows::lanes::{Lanes, with_lanes};
use crate::moves::{Corners, KING};
use crate::search::{Graph, Parent};
use crate::support::{Aligned, QuickMap, Sparse, ones};
use crate::tuning::{MOST_PLATEAU_VISITS, WIDE_PLATEAU};

/// For each row of a block, a bit for each of some cells.
type RowBits = [u32; BLOCK];

/// Names parents in the blocks at the indices `wide`. It may leave some cells without one, for the
/// caller to name. `reverse` is the reverse of the graph that was searched. A cell that costs more
/// than `limit` needs no parent. It stops and returns `None` as soon as `may_visit_a_block` returns
/// false.
pub(crate) fn cross_wide_plateaus(
    reverse: &Graph<'_>,
    blocks: &mut Sparse<CostBlock>,
    wide: &[u32],
    limit: f64,
    may_visit_a_block: &mut dyn FnMut() -> bool,
) -> Option<()> {
    let layout = reverse.board.layout;
    let tiling = Tiling::of(layout);
    let mut visits = QuickMap::<u32, u32>::default();
    let mut starts = Vec::new();
    for &index in wide {
        visits.insert(index, 0);
        let block = blocks.get(index as usize);
        if (0..BLOCK).any(|row| block.unknown_parents(row) != u16::MAX) {
            starts.push(index);
        }
    }
    // A plateau's entrance is most often in a block where some cell has a parent, so those blocks
    // are tried first.
    starts.extend(wide);

    let mut queue = VecDeque::new();
    for start in starts {
        queue.extend((visits[&start] == 0).then_some(start));
        while let Some(index) = queue.pop_front() {
            let Some(&count) = visits.get(&index).filter(|&&count| count < MOST_PLATEAU_VISITS)
            else {
                continue;
            };
            may_visit_a_block().then_some(())?;
            visits.insert(index, count + 1);
            let origin = tiling.origin(index as usize);
            if !name_parents_in(reverse, blocks, origin, limit) {
                continue;
            }
            for (down, right) in &KING[..4] {
                let beyond = origin.shifted((down * BLOCK as isize, right * BLOCK as isize));
                queue.extend(layout.contains(beyond).then(|| tiling.index(beyond) as u32));
            }
        }
    }
    Some(())
}

/// Searches the block at `origin`, unless it has few cells left to name. Returns whether it named
/// any.
#[inline(never)]
fn name_parents_in(
    reverse: &Graph<'_>,
    blocks: &mut Sparse<CostBlock>,
    origin: Pos,
    limit: f64,
) -> bool {
    let index = Tiling::of(reverse.board.layout).index(origin);
    let mut unnamed = [0; BLOCK];
    blocks.get(index).for_each_without_parent(limit, |row, col| unnamed[row] |= 1 << col);
    if unnamed.iter().map(|bits: &u32| bits.count_ones() as usize).sum::<usize>() < WIDE_PLATEAU {
        return false;
    }

    let surroundings = Surroundings::read(reverse, blocks, origin);
    let tight = surroundings.tight_edges(reverse, origin);
    let named = spread(reverse, &tight, surroundings.with_parents, unnamed);

    let parents = &mut blocks.get_mut(index).parents;
    for (direction, rows) in (0..).zip(&named) {
        for (parents, &bits) in parents.iter_mut().zip(rows) {
            ones(0, bits.into()).for_each(|col| parents[col % BLOCK] = Parent(direction));
        }
    }
    named != [[0; BLOCK]; 8]
}

/// The breadth-first search of one block. Returns, by direction, the cells that it enters by that
/// move.
#[inline(never)]
fn spread(
    reverse: &Graph<'_>,
    tight: &[RowBits; 8],
    mut front: [u32; RINGED],
    mut unnamed: RowBits,
) -> [RowBits; 8] {
    let mut named = [[0; BLOCK]; 8];
    while front != [0; RINGED] {
        let mut next = [0; RINGED];
        // The straight moves come first, and so win the ties.
        for direction in 0..reverse.board.moves.count() {
            let (down, right) = reverse.board.heading_offset(direction);
            let behind = &front[(1 + down) as usize..][..BLOCK];
            for row in 0..BLOCK {
                let entered = behind[row] >> (1 + right) & tight[direction][row] & unnamed[row];
                unnamed[row] ^= entered;
                named[direction][row] |= entered;
                next[1 + row] |= entered << 1;
            }
        }
        front = next;
    }
    named
}

/// A block and its ring.
struct Surroundings {
    costs: Ringed<f64>,
    with_parents: [u32; RINGED],
}

impl Surroundings {
    fn read(graph: &Graph<'_>, blocks: &Sparse<CostBlock>, origin: Pos) -> Self {
        let layout = graph.board.layout;
        let home = blocks.get(Tiling::of(layout).index(origin));
        let around = blocks_around(blocks, layout, origin);
        let mut costs = [[0.0; RINGED]; RINGED];
        let mut parents = [[Parent::UNKNOWN; RINGED]; RINGED];
        gather(home, around, |block| &block.costs, &mut costs);
        gather(home, around, |block| &block.parents, &mut parents);
        let mut with_parents = [0; RINGED];
        for (bits, parents) in with_parents.iter_mut().zip(&parents) {
            *bits = known_parents(parents);
        }
        Self { costs, with_parents }
    }

    /// By direction, the block's cells that the move enters by a tight edge.
    #[inline(never)]
    fn tight_edges(&self, reverse: &Graph<'_>, origin: Pos) -> [RowBits; 8] {
        let board = &reverse.board;
        let mut exits = [[u8::MAX; BLOCK]; BLOCK];
        if board.moves.corners() != Corners::Squeeze {
            exits = Exits::default();
            read_exits(reverse, origin, &mut exits);
        }

        let mut tight = [[0; BLOCK]; 8];
        let Aligned(rates) = &mut Aligned([[0.0; BLOCK]; BLOCK]);
        for (direction, tight) in tight.iter_mut().enumerate().take(board.moves.count()) {
            let heading = board.orient(direction);
            let (down, right) = KING[heading];
            let length = reverse.length_on(heading);
            let legal = rows_of(&exits, heading);
            read_rates(reverse, origin, heading, rates);
            with_lanes!(lanes => for row in 0..BLOCK {
                let here = lanes.load(self.line(row, 0, 0));
                let there = lanes.load(self.line(row, down, right));
                let offers = lanes.add(there, lanes.scale(lanes.load(&rates[row]), length));
                tight[row] = u32::from(lanes.bits(lanes.at_most(offers, here)) & legal[row]);
            });
        }
        tight
    }

    /// The costs of the cells that lie `down` and `right` of those in one of the block's rows.
    #[inline(always)]
    fn line(&self, row: usize, down: isize, right: isize) -> &[f64; BLOCK] {
        let costs = &self.costs[(1 + row).wrapping_add_signed(down)];
        costs[(1 + right) as usize..].first_chunk().expect("the ring has a cell beyond each end")
    }
}

/// A bit for each cell of a row that has a parent. Inlining this would unroll it for every row.
#[inline(never)]
fn known_parents(parents: &[Parent; RINGED]) -> u32 {
    parents.iter().rev().fold(0, |bits, &parent| bits << 1 | u32::from(parent != Parent::UNKNOWN))
}

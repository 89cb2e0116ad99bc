//! The block kernel for costs that copies each block and its ring into a patch, and has the
//! [row kernel](crate::kernels::rows) settle it.
//!
//! It takes leaps of up to two cells, which the kernel in [`costs`](super::costs) cannot. It is
//! also the quicker of the two under `MeanCost`, and for a field under `CellCost`, since it records
//! parents as it goes.
//!
//! It writes into no other block. A neighbour that would gain is woken, and relaxes the steps into
//! its own cells when it is settled.

mod read;

use super::budget::WorkBudget;
use super::ring::blocks_around;
use super::scheduler::{BlockKernel, BlockVisit, TouchedBlocks};
use super::{CostKernel, GaveUp, Sweep};
use crate::grid::{BLOCK, Pos, Tiling};
use crate::kernels::CostBlock;
use crate::kernels::rows::{
    HeadCosts, MeanCosts, Patch, PendingRows, RING_LANES, RowSolver, Shape, Spill, Stencil,
    StepCosts, TailCosts, rows_in, start_of, with_lanes,
};
use crate::moves::{Corners, EAST, KING, Pattern, SOUTH};
use crate::rules::{CostModel, slack};
use crate::search::{BorderHeuristic, Graph, Parent, Query};
use crate::support::{Pooled, QuickMap, lesser, ones, with_simd};
use crate::tuning::{ROW_TURNS_PER_WORK, WORK_PER_PLANE, WORK_PER_VISIT};

pub(crate) struct PatchKernel {
    stencil: Stencil,
    /// A stencil of only the four straight moves. It is made for the first block that has no legal
    /// diagonal.
    straight: Option<Stencil>,
    solver: &'static dyn RowSolver,
    patch: Pooled<Patch>,
    budget: WorkBudget,
    /// Whether the kernel stores parents. A single path is traced by asking the rule.
    is_field: bool,
}

impl PatchKernel {
    /// Whether this kernel can search a graph. It does not support hexes, and it applies a corner
    /// rule only if each cell has a cost of its own. A wrapping board may have no leaps, and no
    /// diagonals that are as short as a straight step, since ties are not straightened across a
    /// joined edge.
    pub fn suits(graph: &Graph<'_>) -> bool {
        let moves = &graph.board.moves;
        let is_short = |direction| {
            let (down, right) = moves.offset(direction);
            down.unsigned_abs().max(right.unsigned_abs()) <= RING_LANES
        };
        let layout = graph.board.layout;
        layout.rows.min(layout.cols) > BLOCK
            && (moves.wrap.is_none() || moves.are_adjacent() && !moves.do_lines_tie())
            && match moves.pattern {
                Pattern::Four | Pattern::Eight(Corners::Squeeze) => true,
                Pattern::Eight(_) => graph.cost_model.has_cell_costs(),
                Pattern::Hex(_) => false,
                Pattern::Leaps(_) => (0..moves.count()).all(is_short),
            }
    }

    pub fn new(graph: &Graph<'_>, spare_work: usize, is_field: bool) -> Self {
        let board = &graph.board;
        let in_patch = |direction: usize| {
            let (down, right) = board.heading_offset(direction);
            (direction as u8, [0, down, right], board.moves.length((down, right)))
        };
        let ring_rows = if board.moves.are_adjacent() { 1 } else { RING_LANES };
        let shape = Shape { planes: 1, rows: BLOCK, ring_planes: 0, ring_rows };
        let solver: &dyn RowSolver = match graph.cost_model {
            CostModel::EntryCosts if board.backward => &TailCosts,
            CostModel::EntryCosts => &HeadCosts,
            CostModel::MeanCosts => &MeanCosts,
            CostModel::Uniform | CostModel::General => &StepCosts,
        };
        Self {
            stencil: Stencil::new(shape, &mut (0..board.moves.count()).map(in_patch)),
            straight: None,
            solver,
            patch: Pooled::take(),
            budget: WorkBudget::new(spare_work),
            is_field,
        }
    }

    /// Copies the values of a block and of its ring into the patch.
    fn copy_in(&mut self, blocks: &TouchedBlocks<Self>, slot: usize) {
        let shape = self.stencil.shape;
        let [north, south, west, east, north_west, north_east, south_west, south_east] =
            blocks_around(&blocks.store, blocks.layout, blocks.status(slot).origin);
        let home = &blocks.store.items[slot];
        let mut copies = self.patch.values.rows_mut(shape.patch_rows()).iter_mut();
        let parts = [
            ([north_west, north, north_east], BLOCK - shape.ring_rows..BLOCK),
            ([west, home, east], 0..BLOCK),
            ([south_west, south, south_east], 0..shape.ring_rows),
        ];
        with_simd!(_simd => for ([left, middle, right], rows) in parts {
            for (row, copy) in rows.zip(&mut copies) {
                copy[..RING_LANES].copy_from_slice(&left.costs[row % BLOCK][BLOCK - RING_LANES..]);
                copy[RING_LANES..][..BLOCK].copy_from_slice(&middle.costs[row % BLOCK]);
                copy[RING_LANES + BLOCK..].copy_from_slice(&right.costs[row % BLOCK][..RING_LANES]);
            }
        });
    }

    /// Wakes each neighbour in which a cell of the patch's ring has gained.
    fn wake_neighbors(
        &self,
        blocks: &mut TouchedBlocks<Self>,
        origin: Pos,
        spill: &Spill,
        heuristic: &dyn BorderHeuristic,
    ) {
        let shape = self.stencil.shape;
        let ring = shape.ring_rows;
        for (down, right) in KING {
            let (first_row, row_count) = match down {
                -1 => (0, ring),
                0 => (ring, BLOCK),
                _ => (ring + BLOCK, ring),
            };
            let rows = (spill.rows[(right + 1) as usize] as u32 >> first_row
                & ((1 << row_count) - 1)) as u16;
            if rows == 0 {
                continue;
            }
            let first = origin.shifted((first_row as isize - ring as isize, 0));
            let values = &self.patch.values;
            let key_in_row = |nth: usize| {
                let row = first_row + nth;
                heuristic.least_key(
                    first.shifted((nth as isize, 0)),
                    KING[EAST],
                    values.line(start_of(row)),
                    self.patch.gained[row],
                )
            };
            let lane = |depth: usize| {
                if right < 0 { -1 - depth as isize } else { (BLOCK + depth) as isize }
            };
            let offers = |depth| self.patch.columns.offers(lane(depth), first_row);
            let key_in_column = |depth| {
                heuristic.least_key(
                    first.shifted((0, lane(depth))),
                    KING[SOUTH],
                    offers(depth),
                    rows,
                )
            };
            let key = match right {
                0 => ones(0, rows.into()).map(key_in_row).fold(f64::MAX, lesser),
                _ => (0..self.stencil.reach).map(key_in_column).fold(f64::MAX, lesser),
            };
            if key < blocks.cutoff {
                let slot =
                    blocks.slot(origin.shifted((down * BLOCK as isize, right * BLOCK as isize)));
                let pending = blocks.pending_mut(slot);
                let [top, bottom] =
                    [rows.trailing_zeros(), rows.ilog2()].map(|row| row as usize % BLOCK);
                let comes_from_below =
                    if down == 0 { offers(0)[bottom] < offers(0)[top] } else { down < 0 };
                if down != 0 || pending.givers == 0 {
                    pending.entrance = [0, if comes_from_below { BLOCK as u8 - 1 } else { 0 }];
                }
                pending.givers |= spill.givers_for(shape, [0, down, right]);
                blocks.wake(slot, key);
            }
        }
    }
}

impl BlockKernel for PatchKernel {
    type Block = CostBlock;
    type Pending = PendingRows;

    fn needs_last_gains(&self) -> bool {
        self.is_field
    }

    #[inline]
    fn lower(
        &self,
        block: &mut CostBlock,
        pending: &mut PendingRows,
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        heuristic: &dyn BorderHeuristic,
    ) -> f64 {
        let row = first.row % BLOCK;
        let costs = &mut block.costs[row];
        let mut gains = 0;
        for (col, cost) in offers {
            if cost < costs[col] - slack(cost) {
                costs[col] = cost;
                block.parents[row][col] = Parent::UNKNOWN;
                gains |= 1 << col;
            }
        }
        if gains == 0 {
            return f64::INFINITY;
        }
        pending.written |= 1 << self.stencil.shape.row_number(0, row);
        pending.entrance = [0, row as u8];
        heuristic.least_key(first, KING[EAST], costs, gains)
    }

    fn settle(
        &mut self,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp> {
        let BlockVisit { slot, key } = visit;
        let origin = blocks.status(slot).origin;
        self.patch.masked = 0;
        let mut work = WORK_PER_VISIT;
        let mut has_diagonals = true;
        if graph.cost_model.has_cell_costs() {
            has_diagonals = read::read_cell_costs(&mut self.patch, &self.stencil, graph, origin)?;
        } else {
            read::read_step_costs(&mut self.patch, &self.stencil, graph, origin)?;
            work += WORK_PER_PLANE * self.stencil.moves.len();
        }
        self.copy_in(blocks, slot);
        // A negative key gets no slack, since it says nothing about costs near 0.
        let slack = slack(key.max(0.0));
        let (block, pending) = blocks.get_mut(slot);
        let patch = &mut *self.patch;
        let straight_moves = &mut self
            .stencil
            .moves
            .iter()
            .take(4)
            .map(|step| (step.direction, step.offset, step.length));
        let stencil = match has_diagonals {
            true => &self.stencil,
            false => self
                .straight
                .get_or_insert_with(|| Stencil::new(self.stencil.shape, straight_moves)),
        };
        let settled = self.solver.settle(patch, stencil, &std::mem::take(pending), slack);
        let ring = self.stencil.shape.ring_rows;
        with_lanes!(lanes => for number in rows_in(settled.changed) {
            let row = (number - ring) % BLOCK;
            if self.is_field {
                let mut parents = block.parents[row].map(|parent| parent.0);
                patch.copy_out(lanes, number, &mut block.costs[row], &mut parents);
                block.parents[row] = parents.map(Parent);
            } else {
                block.costs[row] = *patch.values.line(start_of(number));
            }
        });
        let spill = self.solver.spill(patch, stencil, settled.changed, slack);
        self.wake_neighbors(blocks, origin, &spill, heuristic);
        self.budget.spend(work + settled.turns / ROW_TURNS_PER_WORK, &blocks.store.items)
    }

    #[inline]
    fn cutoff(cost: f64, or_equal: bool) -> f64 {
        CostKernel::cutoff(cost, or_equal)
    }
}

impl Sweep<PatchKernel> {
    /// Names the parents of the cells that last gained from [`lower`](BlockKernel::lower): the
    /// heads of non-local edges, and the roots. Returns the parents that a direction cannot name.
    pub fn name_other_parents(&mut self, query: Query<'_>) -> QuickMap<u32, u32> {
        let layout = self.blocks.layout;
        let mut nonlocal_parents = QuickMap::default();
        let gainers = self.last_gains.values().map(|edge| (edge.head, edge.parent(), edge.tail));
        for (cell, parent, tail) in
            gainers.chain(query.roots.iter().map(|&root| (root, Parent::ROOT, root)))
        {
            let pos = layout.pos(cell as usize);
            let block = self.blocks.store.get_mut(Tiling::of(layout).index(pos));
            let known = &mut block.parents[pos.row % BLOCK][pos.col % BLOCK];
            if *known == Parent::UNKNOWN {
                *known = parent;
                nonlocal_parents.extend((parent == Parent::ELSEWHERE).then_some((cell, tail)));
            }
        }
        nonlocal_parents
    }
}

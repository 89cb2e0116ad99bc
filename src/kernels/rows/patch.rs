//! A copy of one block and of the ring of cells around it.

use super::{Columns, Lanes, PatchMove, Stencil, with_lanes};
use crate::grid::BLOCK;
use crate::kernels::blocks::costs::weights::masks::ZERO_OR_FORBIDDEN;
use crate::kernels::blocks::{GaveUp, MAX_COST};
use crate::support::{Scratch, with_simd};

/// How many cells of the ring lie at each end of a row.
pub(crate) const RING_LANES: usize = 2;

/// The length of a patch's row, with the ring at both ends.
pub(crate) const STRIDE: usize = BLOCK + 2 * RING_LANES;

/// `MAX_MOVES`, `MAX_ROWS` and `CAPACITY` are powers of two, so that a mask can stand in for a
/// bounds check.
pub(super) const MAX_MOVES: usize = 32;
pub(super) const MAX_ROWS: usize = 128;
const CAPACITY: usize = 2048;

/// No move changes the number of a row by more than this.
pub(super) const SPARE_ROWS: usize = 16;

/// The first row starts this far in, so that the block's part of each row is aligned for vectors.
const MARGIN: usize = 4 - RING_LANES;

/// The index of the first of a patch row's 16 cells that are not in the ring.
#[inline(always)]
pub(crate) const fn start_of(row: usize) -> usize {
    MARGIN + row * STRIDE + RING_LANES
}

/// A number for each cell of a patch.
#[repr(C, align(64))]
pub(crate) struct Layer([f64; CAPACITY + BLOCK]);

impl Layer {
    /// The 16 numbers from `index` on.
    #[inline(always)]
    pub fn line(&self, index: usize) -> &[f64; BLOCK] {
        self.0[index % CAPACITY..].first_chunk().expect("a line of padding follows")
    }

    #[inline(always)]
    pub fn line_mut(&mut self, index: usize) -> &mut [f64; BLOCK] {
        self.0[index % CAPACITY..].first_chunk_mut().expect("a line of padding follows")
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        self.0[index % CAPACITY]
    }

    /// The first `count` rows, cut into aligned lines of 16 numbers. The padding at each end is
    /// filled with a number from the rows, so that it cannot affect a check of their range.
    #[inline(always)]
    fn lines_mut(&mut self, count: usize) -> &mut [[f64; BLOCK]] {
        let end = MARGIN + count * STRIDE;
        let filler = self.0[MARGIN];
        self.0[..MARGIN].fill(filler);
        self.line_mut(end).fill(filler);
        &mut self.0.as_chunks_mut().0[..end.div_ceil(BLOCK)]
    }

    /// The first `count` rows, each with its ring.
    #[inline(always)]
    pub fn rows_mut(&mut self, count: usize) -> &mut [[f64; STRIDE]] {
        &mut self.0[MARGIN..].as_chunks_mut().0[..count]
    }
}

/// One move's weights, indexed as a [`Layer`] is. It has room for 20 rows and a line of padding,
/// and is a whole number of lines long.
type StepLayer = [f64; STRIDE * STRIDE + 2 * BLOCK];

pub(crate) struct Patch {
    /// Each cell's distance so far, or infinity.
    pub values: Layer,
    /// Each cell's own cost. It is infinity for a wall, and outside the grid.
    pub costs: Layer,
    /// By direction, the weight of the step into each cell. Only [`StepCosts`](super::StepCosts)
    /// uses these, in a patch of one plane.
    step_costs: Vec<StepLayer>,
    /// By row, a bit for each of its 16 cells that has gained during this visit. Under
    /// [`Stencil::has_zigzags`], the bit may also be set for a cell that has not gained.
    pub gained: [u16; MAX_ROWS],
    /// For each cell in `gained`, the direction of the move from its parent, encoded by
    /// [`in_lane`]. A row here is 16 cells long, with no ring.
    parents: Layer,
    pub columns: Columns,
    /// By direction and row, a bit for each cell that the move may enter. Bit 0 is the ring's first
    /// cell.
    legal: [[u32; MAX_ROWS]; MAX_MOVES],
    /// A bit for each direction whose `legal` bits apply. In the other directions, only an infinite
    /// weight forbids a step.
    pub masked: u32,
    /// By row, a bit for each open cell, once [`find_open_cells`](Self::find_open_cells) has run.
    open: [u32; MAX_ROWS + 2 * SPARE_ROWS],
}

impl Patch {
    /// Gives up unless each cost is infinity, or is at least `least` and too small for a sum to
    /// overflow. Returns whether there are any walls.
    pub fn check_costs(&mut self, stencil: &Stencil, least: f64) -> Result<bool, GaveUp> {
        let most = MAX_COST / stencil.longest;
        let lines = self.costs.lines_mut(stencil.shape.patch_rows());
        with_lanes!(lanes => lanes.check_range(lines, least, most))
            .map(|are_all_finite| !are_all_finite)
    }

    /// Halves each cost, so that the mean of two cells is one sum.
    pub fn halve_costs(&mut self, stencil: &Stencil) {
        with_lanes!(lanes => for line in self.costs.lines_mut(stencil.shape.patch_rows()) {
            lanes.store(lanes.scale(lanes.load(line), 0.5), line);
        });
    }

    /// Sets every weight of a move to infinity, and returns the weights for the caller to fill.
    pub fn blank_step_costs(&mut self, step: &PatchMove, stencil: &Stencil) -> &mut StepLayer {
        const FORBIDDEN: StepLayer = [f64::INFINITY; _];
        self.step_costs.resize(stencil.moves.len(), FORBIDDEN);
        let weights = &mut self.step_costs[usize::from(step.direction)];
        weights.fill(f64::INFINITY);
        weights
    }

    #[inline(always)]
    pub(super) fn step_costs(&self, step: &PatchMove) -> &StepLayer {
        &self.step_costs[usize::from(step.direction)]
    }

    pub fn find_open_cells(&mut self, stencil: &Stencil) {
        with_lanes!(lanes => for row in 0..stencil.shape.patch_rows() {
            // Two lines that overlap cover the row and its ring.
            let low = lanes.finite(self.costs.line(start_of(row) - RING_LANES));
            let high = lanes.finite(self.costs.line(start_of(row) + RING_LANES));
            self.open[SPARE_ROWS + row % MAX_ROWS] =
                u32::from(low) | u32::from(high) << (2 * RING_LANES);
        });
    }

    /// Whether four open cells form a square, in a patch of one plane. If not, every diagonal
    /// passes a wall.
    pub fn has_open_square(&self, stencil: &Stencil) -> bool {
        let rows = &self.open[SPARE_ROWS..][..stencil.shape.patch_rows()];
        rows.windows(2).map(|pair| pair[0] & pair[1]).any(|both| both & both << 1 != 0)
    }

    /// Forbids each diagonal step unless every cell of the box that it crosses is open. If
    /// `may_cut` is set, it is enough that one of the two cells beside the diagonal is open. No
    /// move may be longer than one cell on any axis, and the open cells must have been
    /// [found](Self::find_open_cells).
    pub fn forbid_corners(&mut self, stencil: &Stencil, may_cut: bool) {
        // Whole vectors of rows are quicker than a remainder.
        let row_count = stencil.shape.patch_rows().next_multiple_of(32);
        with_simd!(_simd => for step in &stencil.moves {
            // Each cell of the box is found by stepping back from the head along a subset of the
            // move's axes. A set of axes has one bit for each axis.
            let moving = (0..3)
                .fold(0_usize, |axes, axis| axes | usize::from(step.offset[axis] != 0) << axis);
            if moving.is_power_of_two() {
                continue;
            }
            self.masked |= 1 << step.direction;
            let legal = &mut self.legal[usize::from(step.direction)][..row_count];
            legal.fill(if may_cut { 0 } else { u32::MAX });
            for axes in (1..moving).filter(|axes| axes & !moving == 0) {
                let [planes, rows, lanes] =
                    [0, 1, 2].map(|axis| step.offset[axis] * (axes >> axis & 1) as isize);
                let row_step = planes * stencil.shape.rows_per_plane() as isize + rows;
                let behind = &self.open[SPARE_ROWS.wrapping_add_signed(-row_step)..][..row_count];
                let shift = (1 - lanes) as u32;
                for (legal, &open) in legal.iter_mut().zip(behind) {
                    let open = open << 1 >> shift;
                    *legal = if may_cut { *legal | open } else { *legal & open };
                }
            }
        });
    }

    /// Records that some cells of a row have gained, and by which moves.
    #[inline(always)]
    pub(super) fn set_parents<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        gains: L::Mask,
        parents: L::Line,
    ) {
        let known = self.parents.line_mut(row * BLOCK);
        // The compiler turns a plain select into a masked store, which is very slow before Zen 4.
        let kept = lanes.replace(lanes.load(known), gains, 0.0);
        lanes.store(lanes.add(kept, lanes.select(gains, parents, lanes.splat(0.0))), known);
        self.gained[row % MAX_ROWS] |= lanes.bits(gains);
    }

    /// Copies a settled row's values, and the parents of the cells that have gained. Returns how
    /// many of those cells had no value before.
    #[inline(always)]
    pub fn copy_out<L: Lanes>(
        &self,
        lanes: L,
        row: usize,
        values: &mut [f64; BLOCK],
        parents: &mut [u8; BLOCK],
    ) -> usize {
        let gained = self.gained[row % MAX_ROWS];
        let reached = gained & !lanes.finite(values);
        *values = *self.values.line(start_of(row));
        let new = self.parents.line(row * BLOCK).map(|parent| parent.to_bits() as u8);
        let is_new = byte_mask(gained);
        for lane in 0..BLOCK {
            parents[lane] = parents[lane] & !is_new[lane] | new[lane] & is_new[lane];
        }
        reached.count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn is_masked(&self, step: &PatchMove) -> bool {
        self.masked >> step.direction & 1 == 1
    }

    #[inline(always)]
    fn legal_for(&self, step: &PatchMove) -> &[u32; MAX_ROWS] {
        &self.legal[usize::from(step.direction) % MAX_MOVES]
    }

    /// For a masked move into a row, 0 where it is legal and infinity where it is not.
    #[inline(always)]
    pub(super) fn bans<L: Lanes>(&self, lanes: L, row: usize, step: &PatchMove) -> L::Line {
        ZERO_OR_FORBIDDEN.line(lanes, (self.legal_for(step)[row % MAX_ROWS] >> RING_LANES) as u16)
    }

    /// Like [`bans`](Self::bans), but for one lane of the 16 rows from `first` on.
    #[inline(always)]
    pub(super) fn bans_down_lane<L: Lanes>(
        &self,
        lanes: L,
        first: usize,
        lane: isize,
        step: &PatchMove,
    ) -> L::Line {
        let mut bans = [0.0; BLOCK];
        for (ban, legal) in bans.iter_mut().zip(&self.legal_for(step)[first..][..BLOCK]) {
            let is_legal = legal >> RING_LANES.wrapping_add_signed(lane) & 1;
            *ban = f64::from_bits(u64::from(is_legal).wrapping_sub(1) & f64::INFINITY.to_bits());
        }
        lanes.load(&bans)
    }
}

/// A direction in the low bits of a number, so that a comparison of values can select it.
#[inline(always)]
pub(super) fn in_lane(direction: u8) -> f64 {
    f64::from_bits(1.0_f64.to_bits() | u64::from(direction))
}

/// A byte of ones for each bit that is set, and a byte of zeros for each other.
#[inline(always)]
fn byte_mask(bits: u16) -> [u8; BLOCK] {
    static BY_BYTE: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut place = 0;
        while place < 256 * 8 {
            table[place / 8][place % 8] = u8::MAX * ((place / 8) >> (place % 8) & 1) as u8;
            place += 1;
        }
        table
    };
    let mut mask = [0; BLOCK];
    mask[..8].copy_from_slice(&BY_BYTE[usize::from(bits as u8)]);
    mask[8..].copy_from_slice(&BY_BYTE[usize::from(bits >> 8)]);
    mask
}

impl Default for Patch {
    fn default() -> Self {
        const BLANK: Layer = Layer([0.0; CAPACITY + BLOCK]);
        Self {
            values: BLANK,
            costs: BLANK,
            parents: BLANK,
            gained: [0; MAX_ROWS],
            step_costs: Vec::new(),
            columns: Columns::BLANK,
            legal: [[0; MAX_ROWS]; MAX_MOVES],
            masked: 0,
            open: [0; MAX_ROWS + 2 * SPARE_ROWS],
        }
    }
}

impl Scratch for Patch {
    /// Whatever can affect a result is set before it is read.
    fn wipe(&mut self) {}

    fn heap_bytes(&self) -> usize {
        self.step_costs.heap_bytes()
    }
}

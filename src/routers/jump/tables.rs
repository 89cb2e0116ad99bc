//! Jump points, prepared as in JPS+ (Harabor and Grastien, *Improving jump point search*, ICAPS
//! 2014), and how an edit repairs them.
//!
//! A shortest path turns only at the corners of walls. A cell is *at a corner* if a diagonal
//! neighbour is a wall and the two cells beside that diagonal are open. Such a cell is a *jump
//! point* for a straight move that has just passed the wall. For each straight direction, each cell
//! records its *hop*: the number of steps to the next jump point. So the search skips the cells
//! between.
//!
//! ```text
//! a b c d     Travelling east, `c` has just passed the wall, so it is a jump point, and the hop from `a`
//! . # e f     is 2. From `c` the search goes on to `d`, and also tries `e` and `f`, which the wall forces.
//! ```
//!
//! Invariant: an open cell's hop in a direction is determined by the next cell in that direction.

use std::ops::Range;

use crate::grid::{Layout, Pos};
use crate::moves::{Corners, EAST, KING, NORTH, SOUTH, WEST, legs, opposite};
use crate::support::check_invariant;

/// This direction and those after it are the diagonals: north-west, north-east, south-west and
/// south-east.
const FIRST_DIAGONAL: usize = 4;

// Where the parts of a `JumpCell` start in its bits.
const SHAPE_SHIFT: usize = 4;
const CORNERS_SHIFT: usize = 8;
const HOPS_SHIFT: usize = 12;

/// The four hops share the 20 bits that are left.
const HOP_BITS: usize = 5;

/// A longer jump is made in several hops.
const MAX_HOP: u32 = (1 << HOP_BITS) - 1;

/// For each straight direction, the [corners](JumpCell::corners) that a step in it has just passed.
/// A step north has passed those to the south-west and the south-east.
const PASSED: [u32; 4] = [0b1100, 0b0011, 0b1010, 0b0101];

/// The directions that the search must try from a cell, indexed by the direction of arrival and the
/// cell's corners. They are straight ahead, and those that each corner just passed forces. Other
/// routes cover the rest at no greater length.
const SUCCESSORS: [[u8; 16]; 4] = {
    let mut successors = [[0; 16]; 4];
    let mut entry = 0;
    while entry < 4 * 16 {
        let arrival = entry / 16;
        let corners = entry % 16;
        successors[arrival][corners] = 1 << arrival | forced(arrival, corners as u32);
        entry += 1;
    }
    successors
};

/// Returns the directions that the corners just passed force. Each corner forces the turn to its
/// side, and the diagonal between that turn and straight ahead. For a move east, a corner to the
/// south-west forces south and south-east.
const fn forced(arrival: usize, corners: u32) -> u8 {
    let is_vertical = arrival == NORTH || arrival == SOUTH;
    let passed = corners & PASSED[arrival];
    let mut directions = 0;
    let mut diagonal = FIRST_DIAGONAL;
    while diagonal < KING.len() {
        if passed & corner_bit(diagonal) != 0 {
            let [vertical, horizontal] = legs(diagonal);
            let turn = if is_vertical { horizontal } else { vertical };
            let ahead =
                if is_vertical { mirror_north_south(diagonal) } else { mirror_west_east(diagonal) };
            directions |= 1 << turn | 1 << ahead;
        }
        diagonal += 1;
    }
    directions
}

/// The bit for a corner on a diagonal: north-east (5) gives `0b0010`.
const fn corner_bit(diagonal: usize) -> u32 {
    1 << (diagonal - FIRST_DIAGONAL)
}

/// North-west (4) gives south-west (6).
const fn mirror_north_south(diagonal: usize) -> usize {
    diagonal ^ 2
}

/// North-west (4) gives north-east (5).
const fn mirror_west_east(diagonal: usize) -> usize {
    diagonal ^ 1
}

/// `bits` with those under `mask` replaced by `new`: `0b1111`, `0b0110` and `0b0010` give `0b1011`.
#[inline(always)]
fn replace_bits(bits: u32, mask: u32, new: u32) -> u32 {
    bits & !mask | new
}

/// What the search needs to know of one cell. A wall's `bits` are all zeros.
///
/// | Bits | Hold |
/// |---|---|
/// | 0 to 3 | The straight directions that lead to a jump point |
/// | 4 to 7 | The diagonals that are legal |
/// | 8 to 11 | The diagonals that are corners |
/// | 12 to 31 | A hop for each straight direction |
///
/// Bits 4 to 11 are the cell's *shape*, which depends only on the eight cells around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JumpCell {
    bits: u32,
    /// The index of the cell's label in a search. A cell that is, or ever was, at a corner has an
    /// id of its own. All other cells share id 0, which a search uses only for its start.
    pub id: u32,
}

impl JumpCell {
    /// A bit for each straight direction that leads to a jump point, and each diagonal that is
    /// legal.
    #[inline]
    pub fn directions(self) -> u8 {
        self.bits as u8
    }

    /// A [bit](corner_bit) for each diagonal neighbour that is a wall between two open cells.
    #[inline]
    fn corners(self) -> u32 {
        self.bits >> CORNERS_SHIFT & 0b1111
    }

    #[inline]
    fn is_at_corner(self) -> bool {
        self.corners() != 0
    }

    /// Whether a straight move that arrives here has just passed a corner.
    #[inline]
    pub fn is_jump_point(self, arrival: usize) -> bool {
        // The remainder, here and in `successors`, only lets the compiler drop a bounds check.
        self.corners() & PASSED[arrival % 4] != 0
    }

    /// The directions worth trying after arriving by a straight move.
    #[inline]
    pub fn successors(self, arrival: usize) -> u8 {
        SUCCESSORS[arrival % 4][self.corners() as usize] & self.directions()
    }

    /// The number of steps to the next jump point, capped at [`MAX_HOP`]. It is 0 if a wall comes
    /// first.
    #[inline]
    pub fn hop(self, direction: usize) -> u32 {
        self.bits >> (HOPS_SHIFT + HOP_BITS * direction) & MAX_HOP
    }

    /// Returns this open cell with a new `shape`. The first time that the cell is at a corner, it
    /// takes `id_count` as its id and increments the count.
    #[inline]
    fn with_shape(self, shape: u8, id_count: &mut u32) -> Self {
        let has_corner = shape >> (CORNERS_SHIFT - SHAPE_SHIFT) != 0;
        // `new_ids` is 0 or 1. Multiplying by it avoids a branch that would be hard to predict.
        let new_ids = u32::from(has_corner & (self.id == 0));
        let id = self.id + *id_count * new_ids;
        *id_count += new_ids;
        let bits = replace_bits(self.bits, 0xff << SHAPE_SHIFT, u32::from(shape) << SHAPE_SHIFT);
        Self { bits, id }
    }

    /// Returns this open cell with its hop in `direction` computed from `next`, its neighbour in
    /// that direction.
    #[inline]
    fn with_hop(self, next: Self, direction: usize) -> Self {
        // One step more than the next cell's hop, unless that cell has no jump point ahead either.
        let beyond = next.hop(direction);
        let farther = (beyond + u32::from(beyond > 0)).min(MAX_HOP);
        let hop = if next.is_jump_point(direction) { 1 } else { farther };

        let shift = HOPS_SHIFT + HOP_BITS * direction;
        let mask = MAX_HOP << shift | 1 << direction;
        let new = hop << shift | u32::from(hop > 0) << direction;
        Self { bits: replace_bits(self.bits, mask, new), ..self }
    }
}

/// Fills `shapes` for the cells from index `first` on. A shape has 4 bits for the legal diagonals,
/// and above them 4 for the corners. A wall's shape means nothing.
#[inline(always)]
fn read_shapes(layout: Layout, open: &[bool], first: usize, shapes: &mut [u8]) {
    let count = shapes.len();
    let open_at = |offset| &open[first.wrapping_add_signed(layout.delta(offset))..][..count];
    shapes.fill(0);
    for (nth, &(down, right)) in KING[FIRST_DIAGONAL..].iter().enumerate() {
        let same_column = open_at((down, 0));
        let same_row = open_at((0, right));
        let across = open_at((down, right));
        let as_legal = 1 << nth;
        let as_corner = as_legal << (CORNERS_SHIFT - SHAPE_SHIFT);
        for at in 0..count {
            let bit = if across[at] { as_legal } else { as_corner };
            shapes[at] |=
                if Corners::Avoid.permit(same_column[at], same_row[at]) { bit } else { 0 };
        }
    }
}

#[derive(Clone)]
pub(crate) struct JumpTables {
    pub layout: Layout,
    /// Whether each cell is open, indexed by `layout`. The fringe is closed.
    pub open: Vec<bool>,
    /// Indexed by `layout`.
    pub cells: Vec<JumpCell>,
    /// One more than the highest id.
    pub id_count: u32,
    /// How many cells are at a corner.
    pub cells_at_corners: u32,
}

impl JumpTables {
    pub fn new(layout: Layout, open: Vec<bool>) -> Self {
        let mut cells = vec![JumpCell::default(); layout.len()];
        // A hop depends on the cell ahead. So a forward scan gives the hops north and west, and a
        // backward scan gives the hops south and east.
        let id_count = scan_forwards(layout, &open, &mut cells);
        scan_backwards(layout, &open, &mut cells);
        Self { layout, open, cells, id_count, cells_at_corners: id_count - 1 }
    }

    /// Repairs the tables after the `flipped` cells have been opened or closed.
    /// [`open`](Self::open) must already show those changes.
    pub fn repair(&mut self, flipped: &[Pos]) {
        let layout = self.layout;
        let mut changed: Vec<u32> = flipped.iter().map(|&pos| layout.index(pos) as u32).collect();
        changed.sort_unstable();
        let flipped = changed.clone();
        for run in flipped.chunk_by(|&a, &b| b <= a + 1) {
            let first = run[0] as usize;
            let last = run[run.len() - 1] as usize;
            for row in [-1, 0, 1].map(|down| layout.delta((down, 0))) {
                let around =
                    (first - 1).wrapping_add_signed(row)..(last + 2).wrapping_add_signed(row);
                self.repair_shapes(around, &mut changed);
            }
        }
        changed.sort_unstable();
        changed.dedup();

        // A hop depends on the cell ahead, so these orders ensure that no hop changes twice.
        for direction in [NORTH, WEST] {
            changed.iter().for_each(|&cell| self.repair_line(cell as usize, direction));
        }
        for direction in [SOUTH, EAST] {
            changed.iter().rev().for_each(|&cell| self.repair_line(cell as usize, direction));
        }
        check_invariant!(changed.iter().all(|&cell| {
            let is_true = |to| self.with_true_hop(cell as usize, to) == self.cells[cell as usize];
            (0..FIRST_DIAGONAL).all(is_true)
        }));
    }

    /// Recomputes the shapes of some cells of one row, and adds the cells that change to `changed`.
    fn repair_shapes(&mut self, cells: Range<usize>, changed: &mut Vec<u32>) {
        for index in cells {
            let old = self.cells[index];
            let mut new = JumpCell { bits: 0, ..old };
            if self.open[index] {
                let mut shape = [0];
                read_shapes(self.layout, &self.open, index, &mut shape);
                new = old.with_shape(shape[0], &mut self.id_count);
            }
            if new != old {
                self.cells[index] = new;
                self.cells_at_corners += u32::from(new.is_at_corner());
                self.cells_at_corners -= u32::from(old.is_at_corner());
                changed.push(index as u32);
            }
        }
    }

    /// Repairs the hop in `direction` at `index`. Then repairs the hops of the cells behind it,
    /// until one is unchanged.
    #[inline(never)]
    fn repair_line(&mut self, index: usize, direction: usize) {
        self.repair_hop(index, direction);
        let back = self.layout.delta(KING[opposite(direction)]);
        let mut cell = index.wrapping_add_signed(back);
        while self.repair_hop(cell, direction) {
            cell = cell.wrapping_add_signed(back);
        }
    }

    /// Returns whether the hop changed.
    #[inline]
    fn repair_hop(&mut self, index: usize, direction: usize) -> bool {
        let repaired = self.with_true_hop(index, direction);
        std::mem::replace(&mut self.cells[index], repaired) != repaired
    }

    /// Returns the cell at `index` with its hop in `direction` recomputed.
    #[inline]
    fn with_true_hop(&self, index: usize, direction: usize) -> JumpCell {
        if !self.open[index] {
            return self.cells[index];
        }
        let next = self.cells[index.wrapping_add_signed(self.layout.delta(KING[direction]))];
        self.cells[index].with_hop(next, direction)
    }
}

/// Gives each open cell its shape, its id, and its hops north and west. Returns the count of ids.
fn scan_forwards(layout: Layout, open: &[bool], cells: &mut [JumpCell]) -> u32 {
    let stride = layout.stride();
    // Id 0 is the shared one.
    let mut id_count = 1;
    let mut shapes = vec![0; layout.cols];
    for row in (0..layout.rows).map(|row| layout.row(row)) {
        read_shapes(layout, open, row.start, &mut shapes);
        let (above, cells) = cells[row.start - stride..row.end].split_at_mut(stride);
        let inputs = open[row].iter().zip(&shapes);
        let mut west = JumpCell::default();
        for ((cell, &north), (&is_open, &shape)) in cells.iter_mut().zip(&*above).zip(inputs) {
            if is_open {
                let shaped = JumpCell::default().with_shape(shape, &mut id_count);
                *cell = shaped.with_hop(north, NORTH).with_hop(west, WEST);
            }
            west = *cell;
        }
    }
    id_count
}

/// Gives each open cell its hops south and east.
fn scan_backwards(layout: Layout, open: &[bool], cells: &mut [JumpCell]) {
    let stride = layout.stride();
    for row in (0..layout.rows).rev().map(|row| layout.row(row)) {
        let (cells, below) = cells[row.start..row.end + stride].split_at_mut(stride);
        let mut east = JumpCell::default();
        for ((cell, &south), &is_open) in cells.iter_mut().zip(&*below).zip(&open[row]).rev() {
            if is_open {
                *cell = cell.with_hop(south, SOUTH).with_hop(east, EAST);
            }
            east = *cell;
        }
    }
}

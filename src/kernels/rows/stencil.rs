//! The shape of a block, and a search's moves as offsets in a patch.

use super::{MAX_MOVES, MAX_ROWS, RING_LANES, STRIDE, rows_in};

/// An offset in planes, rows and lanes.
pub(crate) type PatchOffset = [isize; 3];

/// A bit for each of some rows of a patch, by their numbers.
pub(crate) type RowSet = u128;

/// A bit for each of some fans, by their places in [`Stencil::fans`].
pub(super) type FanSet = u16;

/// A block is `planes` × `rows` rows of 16 cells. A patch numbers its rows plane by plane, the
/// ring's included.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub planes: usize,
    pub rows: usize,
    /// How many planes the ring has on each side.
    pub ring_planes: usize,
    /// How many rows the ring has on each side.
    pub ring_rows: usize,
}

impl Shape {
    #[inline(always)]
    pub const fn rows_per_plane(self) -> usize {
        self.rows + 2 * self.ring_rows
    }

    /// The number of rows in a patch.
    #[inline(always)]
    pub const fn patch_rows(self) -> usize {
        (self.planes + 2 * self.ring_planes) * self.rows_per_plane()
    }

    /// The patch's number for one of the block's rows.
    #[inline(always)]
    pub const fn row_number(self, plane: usize, row: usize) -> usize {
        (plane + self.ring_planes) * self.rows_per_plane() + row + self.ring_rows
    }

    /// The plane and the row of a patch's row, counted from the block's first. In the ring they may
    /// be negative.
    #[inline(always)]
    pub const fn place_of(self, number: usize) -> [isize; 2] {
        [
            (number / self.rows_per_plane()) as isize - self.ring_planes as isize,
            (number % self.rows_per_plane()) as isize - self.ring_rows as isize,
        ]
    }

    /// A bit for each of the patch's planes that has one of these rows.
    #[inline(never)]
    pub(super) fn planes_with(self, mut rows: RowSet) -> u32 {
        let mut planes = 0;
        let mut plane = 1;
        while rows != 0 {
            planes |= if rows as u32 & ((1 << self.rows_per_plane()) - 1) != 0 { plane } else { 0 };
            rows >>= self.rows_per_plane() % 64;
            plane <<= 1;
        }
        planes
    }

    /// Renumbers some of a block's rows for the patch of the neighbour at `offset`, and drops the
    /// rows that lie outside that patch.
    #[inline]
    pub fn rows_seen_from(self, rows: RowSet, offset: PatchOffset) -> RowSet {
        let near = |side: isize, count: usize, ring: usize| match side {
            0 => 0..count,
            1 => count - ring..count,
            _ => 0..ring,
        };
        let near_rows = near(offset[1], self.rows, self.ring_rows);
        let in_plane: RowSet = (1 << near_rows.len()) - 1;
        let held = near(offset[0], self.planes, self.ring_planes)
            .fold(0, |held, plane| held | in_plane << self.row_number(plane, near_rows.start));
        let shift = offset[0] * (self.planes * self.rows_per_plane()) as isize
            + offset[1] * self.rows as isize;
        if shift < 0 { (rows & held) << -shift } else { (rows & held) >> shift }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PatchMove {
    /// The caller's number for the move, which a cell records as its parent.
    pub direction: u8,
    /// From the step's tail to its head.
    pub offset: PatchOffset,
    /// The offset as a difference of row numbers.
    pub row_step: isize,
    /// The offset as a difference of indices in a patch.
    pub index_step: isize,
    pub length: f64,
}

impl PatchMove {
    /// The index of the cell that the move leaves, if it enters the cell at `head`.
    #[inline(always)]
    pub fn tail_of(&self, head: usize) -> usize {
        head.wrapping_add_signed(-self.index_step)
    }
}

/// Up to three moves that lead from one row into the same row. They are taken together, so that the
/// row is compared and written only once.
#[derive(Clone, Copy)]
pub(super) struct Fan {
    /// In a fan of two, the third repeats the first.
    pub moves: [PatchMove; 3],
    pub count: usize,
}

pub(crate) struct Stencil {
    pub shape: Shape,
    /// Straighter moves have lower directions.
    pub moves: Vec<PatchMove>,
    /// The block's own rows.
    pub home: RowSet,
    /// The block's rows from which a move may lead into one of the ring's rows.
    pub(super) outermost: RowSet,
    /// The moves within a row to the next higher lane and to the next lower lane, if they exist.
    pub(super) along_row: [Option<PatchMove>; 2],
    /// All the other moves.
    pub(super) fans: Vec<Fan>,
    /// By row, the fans from it into the block's rows.
    pub(super) inward: [FanSet; MAX_ROWS],
    /// The most lanes that a move crosses.
    pub reach: usize,
    /// The length of the longest move, or 1 if that is more.
    pub(super) longest: f64,
    /// Whether two moves have the same length although one goes along more axes. A zigzag can then
    /// tie with a straight line.
    pub has_zigzags: bool,
}

impl Stencil {
    /// `moves` has each move's direction, offset and length. No offset may reach past the ring.
    pub fn new(shape: Shape, moves: &mut dyn Iterator<Item = (u8, PatchOffset, f64)>) -> Self {
        let mut stencil = Self {
            shape,
            moves: Vec::with_capacity(MAX_MOVES),
            home: 0,
            outermost: 0,
            along_row: [None; 2],
            fans: Vec::with_capacity(FanSet::BITS as usize),
            inward: [0; MAX_ROWS],
            reach: 0,
            longest: 1.0,
            has_zigzags: false,
        };
        for (direction, offset, length) in moves {
            let row_step = offset[0] * shape.rows_per_plane() as isize + offset[1];
            let index_step = row_step * STRIDE as isize + offset[2];
            stencil.add(PatchMove { direction, offset, row_step, index_step, length });
        }
        debug_assert!(stencil.moves.len() <= MAX_MOVES && stencil.reach <= RING_LANES);
        let landing_within = |axis: usize, at: isize, count: usize| {
            let lands = |fan: &Fan| (0..count as isize).contains(&(at + fan.moves[0].offset[axis]));
            stencil.fans.iter().rev().fold(0, |set, fan| set << 1 | FanSet::from(lands(fan)))
        };
        let (first_plane, later_planes) =
            stencil.inward[..shape.patch_rows()].split_at_mut(shape.rows_per_plane());
        for (number, fans) in first_plane.iter_mut().enumerate() {
            *fans = landing_within(1, shape.place_of(number)[1], shape.rows);
        }
        for plane in later_planes.chunks_mut(shape.rows_per_plane()) {
            plane.copy_from_slice(first_plane);
        }
        let planes = stencil.inward.chunks_mut(shape.rows_per_plane());
        for (plane, rows) in (-(shape.ring_planes as isize)..).zip(planes) {
            let by_plane = landing_within(0, plane, shape.planes);
            rows.iter_mut().for_each(|fans| *fans &= by_plane);
        }
        for plane in 0..shape.planes {
            stencil.home |= ((1 << shape.rows) - 1) << shape.row_number(plane, 0);
        }
        let is_outermost = |row: &usize| stencil.outward(*row) != 0;
        stencil.outermost = rows_in(stencil.home).filter(is_outermost).map(|row| 1 << row).sum();
        stencil
    }

    fn add(&mut self, step: PatchMove) {
        let axes = |step: &PatchMove| step.offset.iter().filter(|&&by| by != 0).count();
        self.has_zigzags |= self
            .moves
            .iter()
            .any(|other| other.length == step.length && axes(other) != axes(&step));
        self.moves.push(step);
        self.longest = self.longest.max(step.length);
        self.reach = self.reach.max(step.offset[2].unsigned_abs());
        let has_room = |fan: &&mut Fan| fan.count < 3 && fan.moves[0].row_step == step.row_step;
        if matches!(step.offset, [0, 0, 1 | -1]) {
            self.along_row[usize::from(step.offset[2] < 0)] = Some(step);
        } else if let Some(fan) = self.fans.iter_mut().find(has_room) {
            fan.moves[fan.count] = step;
            fan.count += 1;
        } else {
            self.fans.push(Fan { moves: [step; 3], count: 1 });
        }
    }

    /// The fans from one of the block's rows into the ring's rows.
    #[inline(always)]
    pub(super) fn outward(&self, row: usize) -> FanSet {
        !self.inward[row % MAX_ROWS] & ((1_u32 << self.fans.len()) - 1) as FanSet
    }
}

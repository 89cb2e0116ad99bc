//! Fills a [`Window`] by sweeping its square in each direction in turn, until no cost changes. That
//! has no branch for a processor to mispredict, unlike a search with a queue.

use super::frame::{Frame, STRIDE};
use super::window::{Window, cost_via};
use crate::fleet::roadmap::{Access, Roadmap};
use crate::fleet::tuning::{BARRIER_COST, OFF_GUIDE_TOLL, WINDOW_SIDE as SIDE};

use crate::moves::{EAST, KING, WEST};
use crate::support::lesser;

/// A value for each cell of the square.
type Plane<V> = [[V; SIDE]; SIDE];

/// What the map has in one square.
struct Square {
    /// The square's rows and columns that are on the map. A small map has fewer than `SIDE`.
    dim: (usize, usize),
    frame: Frame,
    exits: Plane<u8>,
    /// For each cell, what the costs of the steps from it are multiplied by.
    factors: Plane<f32>,
    barriers: Vec<u32>,
    /// The tail and head of each link that leads from the square.
    links: Vec<[u32; 2]>,
}

impl Window {
    /// A window with no way from any cell.
    pub fn blank(frame: Frame) -> Self {
        Self { frame, costs: Box::new([f32::INFINITY; STRIDE * STRIDE]) }
    }

    /// Moves the window to `frame`, and finds its costs. Steps from the cells of `guide` are a
    /// little cheaper than the rest.
    #[inline(never)]
    pub fn fill(&mut self, roadmap: &Roadmap, frame: Frame, layers: u32, guide: &[u32]) {
        let square = Square::read(roadmap, frame, layers, guide);
        let mut planes = [[[0.0; SIDE]; SIDE]; KING.len()];
        let planes = &mut planes[..roadmap.directions];
        for (direction, plane) in planes.iter_mut().enumerate() {
            square.write_step_costs(roadmap, direction, plane);
        }
        self.frame = frame;
        self.costs.fill(f32::INFINITY);
        if let Some(index) = frame.index(roadmap.pos(frame.waypoint)) {
            self.costs[index] = 0.0;
        }
        // The costs are final once a sweep in every direction has lowered none of them.
        let mut quiet_sweeps = 0;
        for direction in (0..planes.len()).cycle() {
            let has_lowered =
                self.take_links(roadmap, &square.links) | self.sweep(direction, &planes[direction]);
            quiet_sweeps = if has_lowered { 0 } else { quiet_sweeps + 1 };
            if quiet_sweeps == planes.len() {
                return;
            }
        }
    }

    /// Lowers each cell's cost to that of a step in one direction, and returns whether any cost
    /// fell. Cells are taken in the opposite direction, so that a cost can spread across the whole
    /// square in one sweep.
    #[inline(never)]
    fn sweep(&mut self, direction: usize, steps: &Plane<f32>) -> bool {
        let (down, right) = KING[direction];
        let rows = self.costs.as_chunks_mut::<STRIDE>().0;
        let is_sideways = direction == EAST || direction == WEST;
        let mut changed_bits = [0; SIDE];
        let mut lower = |lane: usize, cost: f32, step: f32, rest: f32| {
            let least = lesser(cost_via(step, rest), cost);
            changed_bits[lane] |= least.to_bits() ^ cost.to_bits();
            least
        };
        // The line of cells that was swept last, which is where this one's steps lead.
        let mut ahead = [f32::INFINITY; SIDE];
        for nth in 0..SIDE {
            let line = if down > 0 || direction == EAST { SIDE - 1 - nth } else { nth };
            if is_sideways {
                for lane in 0..SIDE {
                    ahead[lane] =
                        lower(lane, rows[lane + 1][line + 1], steps[line][lane], ahead[lane]);
                }
                (0..SIDE).for_each(|lane| rows[lane + 1][line + 1] = ahead[lane]);
            } else {
                let row_ahead = &rows[(line + 1).wrapping_add_signed(down)];
                ahead.copy_from_slice(&row_ahead[(1 + right) as usize..][..SIDE]);
                for lane in 0..SIDE {
                    let cost = &mut rows[line + 1][lane + 1];
                    *cost = lower(lane, *cost, steps[line][lane], ahead[lane]);
                }
            }
        }
        changed_bits.iter().fold(0, |all, bits| all | bits) != 0
    }

    /// Lowers the cost of each link's tail to that of taking the link. Returns whether any fell.
    fn take_links(&mut self, roadmap: &Roadmap, links: &[[u32; 2]]) -> bool {
        let mut has_lowered = false;
        for &[tail, head] in links {
            let by_link = self.cost_by_link(roadmap, head);
            let index = self.frame.index(roadmap.pos(tail)).expect("the tail is in the square");
            has_lowered |= by_link < self.costs[index];
            self.costs[index] = lesser(by_link, self.costs[index]);
        }
        has_lowered
    }
}

impl Square {
    fn read(roadmap: &Roadmap, frame: Frame, layers: u32, guide: &[u32]) -> Self {
        let (rows, cols) = roadmap.layout().dim();
        let mut square = Self {
            dim: (rows.min(SIDE), cols.min(SIDE)),
            frame,
            exits: [[0; SIDE]; SIDE],
            factors: [[1.0 + OFF_GUIDE_TOLL; SIDE]; SIDE],
            barriers: Vec::new(),
            links: Vec::new(),
        };
        let access = Access::through_holds(layers);
        for row in 0..square.dim.0 {
            let first = square.first_cell(roadmap, row);
            let exits = &mut square.exits[row];
            if roadmap.read_plain_exits(first, access, exits) {
                continue;
            }
            *exits = [0; SIDE];
            for (cell, exits) in (first..).zip(&mut exits[..square.dim.1]) {
                *exits = roadmap.exits(cell, access);
                square.barriers.extend(roadmap.is_barrier(cell).then_some(cell));
                if !roadmap.links_from(cell).is_empty() && roadmap.is_open(cell) {
                    square
                        .links
                        .extend(roadmap.neighbors_by_link(cell, access).map(|head| [cell, head]));
                }
            }
        }
        for &cell in guide {
            if let Some((row, col)) = frame.place_of(roadmap.pos(cell)) {
                square.factors[row][col] = 1.0;
            }
        }
        square
    }

    fn first_cell(&self, roadmap: &Roadmap, row: usize) -> u32 {
        roadmap.layout().index(self.frame.origin.shifted((row as isize, 0))) as u32
    }

    /// Writes the cost of each cell's step in one direction. For east and west the plane is
    /// transposed, since those sweeps take a column at a time.
    #[inline(never)]
    fn write_step_costs(&self, roadmap: &Roadmap, direction: usize, plane: &mut Plane<f32>) {
        let length = roadmap.lengths[direction] as f32;
        let cells = self.exits.as_flattened().iter().zip(self.factors.as_flattened());
        for (cost, (exits, factor)) in plane.as_flattened_mut().iter_mut().zip(cells) {
            // This is infinity where there is no exit, and otherwise 0. It compiles to no branch.
            let bar =
                (u32::from(*exits) >> direction & 1).wrapping_sub(1) & f32::INFINITY.to_bits();
            *cost = length * factor + f32::from_bits(bar);
        }
        for row in (0..self.dim.0).filter(|_| !roadmap.rates.is_empty()) {
            for (cell, cost) in (self.first_cell(roadmap, row)..).zip(&mut plane[row][..self.dim.1])
            {
                *cost *= roadmap.rate(cell, direction);
            }
        }
        let (down, right) = KING[direction];
        for &barrier in &self.barriers {
            if let Some((row, col)) =
                self.frame.place_of(roadmap.pos(barrier).shifted((-down, -right)))
            {
                plane[row][col] += BARRIER_COST;
            }
        }
        if down == 0 {
            let rows = *plane;
            for (col, line) in plane.iter_mut().enumerate() {
                (0..SIDE).for_each(|row| line[row] = rows[row][col]);
            }
        }
    }
}

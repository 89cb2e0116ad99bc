//! Changes to a roadmap. The caller has checked their arguments.

use super::{ALL_LAYERS, HAS_LINKS, Hold, IS_GUARDED, IS_HELD, Roadmap, directions};
use crate::Error;
use crate::fleet::tuning::STEP_COSTS;
use crate::moves::KING;
use crate::rules::Link;
use crate::support::sorted_by;

impl Roadmap {
    /// Turns an open cell into a wall, or a wall into an open cell.
    pub fn flip(&mut self, cell: u32) {
        let pos = self.pos(cell);
        let is_open = &mut self.open_cells[pos];
        *is_open ^= true;
        self.open_count = if *is_open { self.open_count + 1 } else { self.open_count - 1 };
        self.refresh_around(cell);
    }

    pub fn set_rate(&mut self, tail: u32, direction: usize, rate: f32) -> Result<(), Error> {
        if self.rates.is_empty() {
            self.layout().check_memory_per_cell(self.directions * size_of::<f32>())?;
            self.rates = vec![1.0; self.directions * self.cell_count()];
        }
        let index = self.step_index(tail, direction);
        // Only a step that becomes legal or forbidden can affect the diagonals around it.
        if std::mem::replace(&mut self.rates[index], rate).is_finite() == rate.is_finite() {
            self.refresh(tail);
        } else {
            self.refresh_around(self.beside(tail, direction));
        }
        Ok(())
    }

    pub fn set_layers(&mut self, cell: u32, layers: u32) -> Result<(), Error> {
        if self.layers.is_empty() {
            self.layout().check_memory_per_cell(size_of::<u32>())?;
            self.layers = vec![ALL_LAYERS; self.cell_count()];
        }
        self.layers[cell as usize] = layers;
        self.refresh_around(cell);
        Ok(())
    }

    pub fn set_hold(&mut self, cell: u32, hold: Hold) {
        self.barrier_count += usize::from(hold == Hold::Barrier);
        self.barrier_count -= usize::from(self.is_barrier(cell));
        let flags = &mut self.flags[cell as usize];
        *flags = *flags & !(Hold::Barrier as u16) | hold as u16;
        self.refresh_around(cell);
    }

    /// Adds or removes the link between each pair of cells.
    pub fn set_linked(&mut self, pairs: &[[u32; 2]], is_linked: bool) {
        let ascending = |ends: &[[u32; 2]]| {
            sorted_by(ends, |&[tail, head]| u64::from(tail) << 32 | u64::from(head))
        };
        let mut given = pairs.to_vec();
        for &[a, b] in pairs {
            given.push([b, a]);
        }
        if is_linked {
            given.append(&mut self.link_ends);
            self.link_ends = ascending(&given);
            self.link_ends.dedup();
        } else {
            let given = ascending(&given);
            self.link_ends.retain(|ends| given.binary_search(ends).is_err());
        }
        for &cell in pairs.as_flattened() {
            let flag = if self.find_links(cell).is_empty() { 0 } else { HAS_LINKS };
            self.flags[cell as usize] = self.flags[cell as usize] & !HAS_LINKS | flag;
        }
        let link = |&[tail, head]: &[u32; 2]| Link::new(self.pos(tail), self.pos(head));
        self.links = self.link_ends.iter().map(link).collect();
    }

    /// Brings the flags up to date after a change to a cell, or to a step into it.
    pub fn refresh_around(&mut self, cell: u32) {
        self.refresh(cell);
        for direction in 0..KING.len() {
            self.refresh(self.beside(cell, direction));
        }
    }

    /// Works out a cell's exits, and whether they are guarded.
    #[inline(never)]
    pub(super) fn refresh(&mut self, cell: u32) {
        let mut flags = self.flags[cell as usize] & (HAS_LINKS | Hold::Barrier as u16);
        let directions = if self.is_open(cell) { self.directions } else { 0 };
        for (direction, &offset) in KING[..directions].iter().enumerate() {
            let head = self.beside(cell, direction);
            let is_legal = self.allows(cell, direction)
                && self.moves.exists(self.pos(cell), offset)
                && self.clears_corners(cell, direction, |_| true);
            flags |= u16::from(is_legal) << direction;
            if self.layers_of(head) != ALL_LAYERS || self.flags[head as usize] & IS_HELD != 0 {
                flags |= IS_GUARDED;
            }
        }
        self.flags[cell as usize] = flags;
        if let Some(cheapest_cell) = self.cheapest_cell {
            let rate = self.least_rate_from(cell);
            if rate <= self.least_rate {
                (self.least_rate, self.cheapest_cell) = (rate, Some(cell));
            } else if cell == cheapest_cell {
                self.cheapest_cell = None;
            }
        }
    }

    /// Finds the least rate again, if edits may have raised it.
    pub fn find_least_rate(&mut self) {
        if self.cheapest_cell.is_some() || self.rates.is_empty() {
            return;
        }
        self.least_rate = f32::INFINITY;
        for cell in 0..self.cell_count() as u32 {
            let rate = self.least_rate_from(cell);
            if rate < self.least_rate {
                (self.least_rate, self.cheapest_cell) = (rate, Some(cell));
            }
        }
    }

    /// The least rate of a cell's exits. A cell with none gives the greatest rate that there can
    /// be, so that links have a finite cost even on a map with no other steps.
    fn least_rate_from(&self, cell: u32) -> f32 {
        let exits = directions(self.flags[cell as usize] as u8);
        exits.map(|direction| self.rate(cell, direction)).fold(*STEP_COSTS.end(), f32::min)
    }
}

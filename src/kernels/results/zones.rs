//! Finds each cell's *zone*: the root at which its chain of parents ends.
//!
//! One array serves for both the parents and the result. A cell's entry starts as its parent's
//! number in reading order. It is then replaced by that parent's own entry, until it names a zone
//! (path compression).

use ndarray::Array2;

use super::{Store, Tree};
use crate::grid::{BLOCK, Layout, Pos, Square, Tiling};
use crate::support::huge;

/// The entry of a cell that was not reached, and also its zone.
pub(crate) const NO_ZONE: u32 = u32::MAX;

/// The entry that a [`ReadParents`] gives a root.
pub(crate) const ROOT: u32 = u32::MAX - 1;

/// Set in every entry that is not the number of a cell. A grid has fewer than 2³¹ cells.
const IS_FINAL: u32 = 1 << 31;

/// The roots in reading order, and for each cell the index of its root in that list.
pub(crate) type Zones = (Vec<Pos>, Array2<u32>);

/// Writes the entries of the block whose top left cell is given. Each is the
/// [number](Layout::number) of the cell's parent, or [`ROOT`], or [`NO_ZONE`]. The entries of cells
/// beyond the grid are ignored.
pub(crate) type ReadParents<'a> = &'a dyn Fn(Pos, &mut Square<u32>);

pub(crate) fn zones(layout: Layout, read_parents: ReadParents<'_>) -> Zones {
    let Layout { rows, cols, .. } = layout;
    let mut roots = Vec::new();
    let mut entries = huge::with_capacity(rows * cols);
    let mut block = [[NO_ZONE; BLOCK]; BLOCK];
    for top in (0..rows).step_by(BLOCK) {
        let first = entries.len();
        entries.resize(rows.min(top + BLOCK) * cols, NO_ZONE);
        for left in (0..cols).step_by(BLOCK) {
            read_parents(Pos::new(top, left), &mut block);
            for (row, read) in entries[first..].chunks_mut(cols).zip(&block) {
                match row[left..].first_chunk_mut() {
                    Some(whole) => *whole = *read,
                    None => row[left..].copy_from_slice(&read[..cols - left]),
                }
            }
        }
        // This pass in reading order shortens the chains that lead up or left to a single step. The
        // pass in reverse then finds that most other parents have their zones already.
        let entries = &mut entries[..];
        for cell in first..entries.len() {
            let entry = entries[cell];
            if let Some(&grandparent) = entries[..cell].get(entry as usize) {
                entries[cell] = grandparent;
            } else if entry == ROOT {
                entries[cell] = IS_FINAL | roots.len() as u32;
                roots.push(Pos::new(cell / cols, cell % cols));
            }
        }
    }
    for cell in (0..entries.len()).rev() {
        let parent = entries[cell];
        let Some(mut zone) = entries.get(parent as usize).copied() else { continue };
        if zone & IS_FINAL == 0 {
            zone = compress_chain(&mut entries, parent);
        }
        entries[cell] = zone;
    }
    entries.iter_mut().for_each(|zone| *zone &= if *zone == NO_ZONE { NO_ZONE } else { !IS_FINAL });
    (
        roots,
        Array2::from_shape_vec(layout.dim(), entries).expect("there is an entry for every cell"),
    )
}

/// Finds the entry that a cell's chain ends in, and gives it to every cell on the chain.
#[inline(never)]
fn compress_chain(entries: &mut [u32], mut cell: u32) -> u32 {
    let mut zone = cell;
    while zone & IS_FINAL == 0 {
        zone = entries[zone as usize];
    }
    while cell & IS_FINAL == 0 {
        cell = std::mem::replace(&mut entries[cell as usize], zone);
    }
    zone
}

impl Tree {
    pub fn zones(&self) -> Zones {
        let layout = self.board.layout;
        // For each recorded direction, what a cell's number exceeds its parent's by. Other records
        // have 0.
        let mut deltas = [0; 256];
        for (direction, delta) in deltas.iter_mut().enumerate().take(self.board.moves.count()) {
            let (down, right) = self.board.heading_offset(direction);
            *delta = (down as u32).wrapping_mul(layout.cols as u32).wrapping_add(right as u32);
        }
        zones(layout, &|origin, entries| {
            // Large rasters have blocks of costs, so those are read without a call for each cell.
            let costs = match (&self.store, self.board.moves.wrap) {
                (Store::CostBlocks { blocks, limit }, None) => {
                    Some((blocks.get(Tiling::of(layout).index(origin)), *limit))
                }
                _ => None,
            };
            // A tight pass over the costs has all their cache lines in flight at once.
            let is_all_reached = costs.is_some_and(|(block, limit)| {
                block.costs.as_flattened().iter().fold(true, |all, &cost| all & (cost <= limit))
            });
            for (row, entries) in entries.iter_mut().enumerate().take(layout.rows - origin.row) {
                let first = Pos::new(origin.row + row, origin.col);
                let first_number = layout.number(first);
                // An entry that is still its cell's own number has yet to be found.
                let mut is_unfinished = costs.is_none();
                for (col, entry) in entries.iter_mut().enumerate() {
                    *entry = first_number + col as u32;
                }
                if let Some((block, limit)) = costs {
                    for (col, entry) in entries.iter_mut().enumerate() {
                        let delta = deltas[usize::from(block.parents[row][col].0)];
                        // A cell that was not reached may still have a parent on record.
                        let is_reached = is_all_reached || block.costs[row][col] <= limit;
                        *entry = if is_reached { entry.wrapping_sub(delta) } else { NO_ZONE };
                        is_unfinished |= is_reached & (delta == 0);
                    }
                }
                if is_unfinished {
                    self.finish_row(first, entries);
                }
            }
        })
    }

    #[inline(never)]
    fn finish_row(&self, first: Pos, entries: &mut [u32; BLOCK]) {
        let layout = self.board.layout;
        for (col, entry) in entries.iter_mut().enumerate() {
            if *entry == layout.number(first) + col as u32 {
                let pos = first.shifted((0, col as isize));
                *entry = match self.get(pos) {
                    Some(_) => self.parent(pos).map_or(ROOT, |parent| layout.number(parent)),
                    None => NO_ZONE,
                };
            }
        }
    }
}

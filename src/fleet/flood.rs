//! A breadth-first search whose time and memory depend only on the cells that it reaches.

use super::NONE;
use crate::support::{QuickMap, trace};

pub(super) struct Flood {
    /// The cells that have been reached, nearest first. A cell's index here is its *rank*.
    pub cells: Vec<u32>,
    /// For each of those cells, the rank of the cell from which it was reached.
    parents: Vec<u32>,
    ranks: QuickMap<u32, u32>,
    /// How many cells have been returned by [`next`](Self::next).
    visited: usize,
    /// How many cells have had their neighbours listed.
    expanded: usize,
}

/// Appends the cells to which a flood may spread from a cell.
pub(super) type Spread<'a> = &'a dyn Fn(u32, &mut Vec<u32>);

impl Flood {
    pub fn from(start: u32) -> Self {
        let mut ranks = QuickMap::default();
        ranks.insert(start, 0);
        Self { cells: vec![start], parents: vec![NONE], ranks, visited: 0, expanded: 0 }
    }

    /// Returns the next nearest cell, beginning with the start.
    #[inline(never)]
    pub fn next(&mut self, spread: Spread<'_>) -> Option<u32> {
        while self.visited == self.cells.len() {
            let known = self.cells.len();
            spread(*self.cells.get(self.expanded)?, &mut self.cells);
            // The new cells are moved up over those that were reached before.
            for nth in known..self.cells.len() {
                let (cell, rank) = (self.cells[nth], self.parents.len());
                if *self.ranks.entry(cell).or_insert(rank as u32) == rank as u32 {
                    self.cells[rank] = cell;
                    self.parents.push(self.expanded as u32);
                }
            }
            self.cells.truncate(self.parents.len());
            self.expanded += 1;
        }
        self.visited += 1;
        Some(self.cells[self.visited - 1])
    }

    /// A cell's rank, or `NONE` if it has not been reached.
    #[inline(never)]
    pub fn rank(&self, cell: u32) -> u32 {
        self.ranks.get(&cell).copied().unwrap_or(NONE)
    }

    /// The cells from the start to `end`, which must have been reached.
    pub fn path_to(&self, end: u32) -> Vec<u32> {
        let parent = |rank: u32| Some(self.parents[rank as usize]).filter(|&rank| rank != NONE);
        trace(self.rank(end), 0, parent)
            .iter()
            .rev()
            .map(|&rank| self.cells[rank as usize])
            .collect()
    }
}

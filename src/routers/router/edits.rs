//! Edits to a [`Router`]'s map. A whole batch is checked before any of it is applied.

use std::mem::take;

use super::{BYTES_PER_CELL, NO_SOFT_WALLS, Router, with_graph};
use crate::Error;
use crate::grid::Pos;
use crate::prepared::{checked_edits, is_large_batch};
use crate::routers::Change;
use crate::routers::tuning::CELLS_PER_REPAIR;
use crate::search::LinkIndex;

impl Router {
    /// Makes a cell open or a wall. Every later query sees the change.
    ///
    /// The time grows with the length of the unbroken rows and columns of open cells around `pos`.
    /// An edit that may join or split regions of the map also searches those regions, by blocks of
    /// 16×16 cells, until the searches meet or one of them has covered its region.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// router.set_open((0, 2), true)?;
    /// assert_eq!(router.path((0, 0), (0, 3))?.unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map.
    pub fn set_open(&mut self, pos: impl Into<Pos>, open: bool) -> Result<(), Error> {
        self.set_many([(pos.into(), open)])
    }

    /// Applies many edits in order, as [`set_open`](Self::set_open) would, but repairs each stretch
    /// of a row or column only once. If the batch changes much of the map, the router is rebuilt
    /// instead.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = Router::new(&Grid::from_elem((9, 9), true)?, |open| *open, Moves::FOUR)?;
    /// router.set_many((0..9).map(|row| ((row, 4), false)))?; // a wall
    /// assert!(!router.connected((0, 0), (0, 8))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for the first position outside the map. The router is then unchanged.
    #[doc(alias = "batch", alias = "patch")]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, bool)>,
    ) -> Result<(), Error> {
        self.apply(&checked_edits(self.layout, edits, |_, open| Ok(open))?);
        Ok(())
    }

    fn apply(&mut self, edits: &[(Pos, bool)]) {
        let Self { layout, metric, .. } = *self;
        let open_cells = &mut self.tables.open;
        let is_large = is_large_batch(
            edits,
            |pos| open_cells[layout.index(pos)],
            layout.len() / CELLS_PER_REPAIR,
        );
        // If there is not enough memory to rebuild the router, even a large batch is repaired cell
        // by cell.
        if is_large && layout.check_memory_per_cell(BYTES_PER_CELL).is_ok() {
            edits.iter().for_each(|&(pos, open)| open_cells[layout.index(pos)] = open);
            let had_landmarks = self.landmarks.take().is_some();
            *self = Self::of_open_cells(layout, take(open_cells), metric);
            if had_landmarks {
                self.add_landmarks();
            }
            return;
        }

        let mut greatest = Change::Nothing;
        let mut flipped = Vec::new();
        for &(pos, open) in edits {
            if std::mem::replace(&mut self.tables.open[layout.index(pos)], open) == open {
                continue;
            }
            let change = if open { Change::Opened } else { Change::Raised };
            flipped.push(pos);
            self.open_count = if open { self.open_count + 1 } else { self.open_count - 1 };
            greatest = greatest.max(change);
            if let Some(landmarks) = &mut self.landmarks
                && landmarks.needs_repair(pos, change)
            {
                with_graph(&self.tables, metric, |graph| landmarks.repair(graph, pos, change));
            }
        }
        self.tables.repair(&flipped);
        let is_open = |pos| self.tables.open[layout.index(pos)];
        self.components.update(LinkIndex::empty(), &flipped, &is_open);
        if let Some(landmarks) = &mut self.landmarks
            && landmarks.note_edit(greatest)
        {
            with_graph(&self.tables, metric, |graph| {
                landmarks.renew(graph, &self.components, NO_SOFT_WALLS);
            });
        }
    }
}

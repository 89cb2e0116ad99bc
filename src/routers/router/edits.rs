//! Changes to a [`Router`]'s floors and walls. A batch is checked in full before any of it is made.

use std::mem::take;

use super::{BYTES_PER_CELL, NO_SOFT_WALLS, Router, with_graph};
use crate::Error;
use crate::grid::Pos;
use crate::prepared::{checked_edits, is_large_batch};
use crate::routers::Change;
use crate::routers::tuning::CELLS_PER_REPAIR;
use crate::search::LinkIndex;

impl Router {
    /// Makes a cell a floor or a wall. Every later answer allows for it.
    ///
    /// The time follows the lengths of the open lines through the cell. An edit that may join or split
    /// parts of the map also searches them, by blocks of 16×16 cells, until they meet or one ends.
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

    /// Makes many edits as [`set_open`](Self::set_open) would, in order, but repairs each line only once.
    /// A batch that changes much of the map prepares the router afresh.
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
    /// [`Error::OutOfBounds`] for the first position outside the map. Nothing has then changed.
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
        let floors = &mut self.tables.open;
        let is_large =
            is_large_batch(edits, |pos| floors[layout.index(pos)], layout.len() / CELLS_PER_REPAIR);
        // With no memory for a fresh router, the batch is repaired cell by cell.
        if is_large && layout.check_memory_per_cell(BYTES_PER_CELL).is_ok() {
            edits.iter().for_each(|&(pos, open)| floors[layout.index(pos)] = open);
            let had_landmarks = self.landmarks.take().is_some();
            *self = Self::of_open_cells(layout, take(floors), metric);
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
            self.floor_count = if open { self.floor_count + 1 } else { self.floor_count - 1 };
            greatest = greatest.max(change);
            if let Some(landmarks) = &mut self.landmarks
                && landmarks.needs_repair(pos, change)
            {
                with_graph(&self.tables, metric, |graph| landmarks.repair(graph, pos, change));
            }
        }
        self.tables.repair(&flipped);
        let is_floor = |pos| self.tables.open[layout.index(pos)];
        self.components.update(LinkIndex::empty(), &flipped, &is_floor);
        if let Some(landmarks) = &mut self.landmarks
            && landmarks.note_edit(greatest)
        {
            with_graph(&self.tables, metric, |graph| {
                landmarks.renew(graph, &self.components, NO_SOFT_WALLS);
            });
        }
    }
}

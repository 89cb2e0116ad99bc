//! The labels of a repair, laid over those of the old field.

use super::Arrival;
use crate::engines::Repairable;
use crate::kernels::recorded_parent;
use crate::moves::Board;
use crate::rules::rounding_noise;
use crate::search::{CellLabels, Label, Labels, Parent};

/// The parent in the label of a cell that has been cleared. Any but [`Parent::UNKNOWN`] would do, since
/// that marks the labels that have not been written.
const CLEARED: Parent = Parent::ROOT;

pub(super) struct Draft<'a, F> {
    board: &'a Board,
    pub old: &'a F,
    /// The cells that have been cleared, or that have a new distance.
    pub written: Vec<u32>,
    /// How the cells that were judged to stand are reached now. They may yet be written.
    pub confirmed: Vec<Arrival>,
    new: CellLabels<f64>,
}

impl<'a, F: Repairable> Draft<'a, F> {
    pub fn new(board: &'a Board, old: &'a F) -> Self {
        let new = CellLabels::new(board.layout);
        Self { board, old, written: Vec::new(), confirmed: Vec::new(), new }
    }

    pub fn clear(&mut self, cell: u32) {
        self.set(cell, Label::new(f64::INFINITY, CLEARED), cell);
    }

    /// Ask only before the search starts. After that it is also true of the cells that have gained.
    #[inline]
    pub fn is_cleared(&self, cell: u32) -> bool {
        self.is_written(cell)
    }

    /// A cell's old distance, if it has one and has not been written.
    #[inline]
    pub fn standing(&self, cell: u32) -> Option<f64> {
        self.old.get(self.board.layout.pos(cell as usize)).filter(|_| !self.is_written(cell))
    }

    #[inline]
    fn is_written(&self, cell: u32) -> bool {
        self.new.get(cell).parent() != Parent::UNKNOWN
    }

    /// All that has changed, in order: a later arrival overrules an earlier one. That of a cell which is no
    /// longer reached is at infinity.
    pub fn into_arrivals(self) -> Vec<Arrival> {
        let board = self.board;
        let mut arrivals = self.confirmed;
        for cell in self.written {
            let label = self.new.get(cell);
            let pos = board.layout.pos(cell as usize);
            let from = recorded_parent(board, &self.new, pos).unwrap_or(pos);
            let from = board.layout.index(from) as u32;
            arrivals.push(Arrival { cell, distance: label.distance, parent: label.parent(), from });
        }
        arrivals
    }
}

impl<F: Repairable> Labels<f64> for Draft<'_, F> {
    /// An old distance is shown a little low, so that a gain which is only rounding does not spread through
    /// the field. It is shown as a root's, whose parent no tie replaces.
    #[inline]
    fn get(&self, cell: u32) -> Label<f64> {
        let label = self.new.get(cell);
        match self.standing(cell) {
            Some(distance) => Label::new(distance - rounding_noise(distance), Parent::ROOT),
            None if label.reached().is_some() => label,
            None => Label::default(),
        }
    }

    #[inline]
    fn set(&mut self, cell: u32, label: Label<f64>, from: u32) {
        if !self.is_written(cell) {
            self.written.push(cell);
        }
        self.new.set(cell, label, from);
    }

    #[inline]
    fn close(&mut self, cell: u32) {
        self.new.close(cell);
    }
}

//! The labels that a repair has written, as an overlay on those of the old field.

use super::Arrival;
use crate::kernels::Tree;
use crate::kernels::recorded_parent;
use crate::moves::Board;
use crate::rules::rounding_noise;
use crate::search::{CellLabels, Label, Labels, Parent};

/// The parent in the label of a cell that has been cleared. Any value would do except
/// [`Parent::UNKNOWN`], which marks the labels that have not been written.
const CLEARED: Parent = Parent::ROOT;

pub(super) struct Draft<'a> {
    board: &'a Board,
    pub old: &'a Tree,
    /// The cells that have been cleared, or that have a new distance.
    pub written: Vec<u32>,
    /// The current arrivals of the cells that were judged to stand. The search may still give those
    /// cells lower distances.
    pub confirmed: Vec<Arrival>,
    new: CellLabels<f64>,
}

impl<'a> Draft<'a> {
    pub fn new(board: &'a Board, old: &'a Tree) -> Self {
        let new = CellLabels::new(board.layout);
        Self { board, old, written: Vec::new(), confirmed: Vec::new(), new }
    }

    pub fn clear(&mut self, cell: u32) {
        self.set(cell, Label::new(f64::INFINITY, CLEARED), cell);
    }

    /// Whether a cell has been cleared. Call this only before the search starts, since afterwards
    /// it is also true of the cells that the search has improved.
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

    /// Every change, in order: a later arrival at a cell overrides an earlier one. A cell that has
    /// become unreachable has an arrival at infinity.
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

impl Labels<f64> for Draft<'_> {
    /// An old distance is reported slightly too low, so that an improvement by a mere rounding
    /// error does not spread through the field. Its parent is reported as `ROOT`, which the search
    /// never replaces on a tie.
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

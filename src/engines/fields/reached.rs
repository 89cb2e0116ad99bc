//! Reads a field's cells in order: as an iterator over those that were reached, or into an array.

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::{fmt, vec};

use ndarray::Array2;

use crate::grid::{BLOCK, Layout, Pos};
use crate::kernels::{SPAN, Store, Tree};
use crate::search::Length;
use crate::support::{Private, huge};

/// The reached cells of a field with their distances, in reading order. Made by
/// [`Distances::iter`](crate::Distances::iter) and [`FlowField::iter`](crate::FlowField::iter).
#[derive(Clone)]
pub struct Reached<'a, D: Length> {
    table: &'a dyn DistanceTable,
    layout: Layout,
    /// The spans that have not been read yet.
    spans: vec::IntoIter<Range<usize>>,
    /// The distances of the span that was read last, which starts at the index `first`.
    distances: [f64; SPAN],
    first: usize,
    /// The part of `distances` that has not been looked at yet.
    unseen: Range<usize>,
    length: PhantomData<D>,
}

/// Distances that can be read in order, a span of indices at a time.
pub(crate) trait DistanceTable: Sync + RefUnwindSafe {
    fn layout(&self) -> Layout;

    /// Ranges of up to [`SPAN`] indices that hold every reached cell, in reading order.
    fn spans(&self) -> Vec<Range<usize>>;

    /// Fills `distances` from the span that starts at the index `first`. A cell that was not
    /// reached gets infinity.
    fn read_span(&self, first: usize, distances: &mut [f64]);

    /// The same for any part of a row that starts at a block's first column.
    fn read_run(&self, first: Pos, distances: &mut [f64]);
}

/// An array of what `convert` makes of each cell's distance.
pub(crate) fn map_to_array<U>(
    table: &dyn DistanceTable,
    mut convert: impl FnMut(Option<f64>) -> U,
) -> Array2<U> {
    const RUN: usize = 64 * BLOCK;
    let (rows, cols) = table.layout().dim();
    let mut all = huge::with_capacity(rows * cols);
    let mut distances = [0.0; RUN];
    for row in 0..rows {
        for col in (0..cols).step_by(RUN) {
            let distances = &mut distances[..RUN.min(cols - col)];
            table.read_run(Pos::new(row, col), distances);
            all.extend(
                distances
                    .iter()
                    .map(|&distance| convert((distance < f64::INFINITY).then_some(distance))),
            );
        }
    }
    Array2::from_shape_vec((rows, cols), all).expect("there is a value for every cell")
}

impl DistanceTable for Tree {
    fn layout(&self) -> Layout {
        self.board.layout
    }

    fn spans(&self) -> Vec<Range<usize>> {
        self.store.spans(self.board.layout)
    }

    fn read_span(&self, first: usize, distances: &mut [f64]) {
        self.store.read_span(self.board.layout, first, distances);
    }

    fn read_run(&self, first: Pos, distances: &mut [f64]) {
        // Pages of labels do not start where blocks do, so labels are read one at a time.
        let is_paged = matches!(self.store, Store::StepLabels(_) | Store::CostLabels(_));
        let span = if is_paged { 1 } else { BLOCK };
        let first = self.board.layout.index(first);
        for (first, distances) in (first..).step_by(span).zip(distances.chunks_mut(span)) {
            self.read_span(first, distances);
        }
    }
}

impl<'a, D: Length> Reached<'a, D> {
    pub(crate) fn new(table: &'a dyn DistanceTable) -> Self {
        let spans = table.spans().into_iter();
        Self {
            table,
            layout: table.layout(),
            spans,
            distances: [0.0; SPAN],
            first: 0,
            unseen: 0..0,
            length: PhantomData,
        }
    }
}

impl<D: Length> Iterator for Reached<'_, D> {
    type Item = (Pos, D);

    #[inline]
    fn next(&mut self) -> Option<(Pos, D)> {
        loop {
            if let Some(nth) = self.unseen.find(|&nth| self.distances[nth] < f64::INFINITY) {
                return Some((
                    self.layout.pos(self.first + nth),
                    D::from_cost(self.distances[nth], Private),
                ));
            }
            let span = self.spans.next()?;
            self.table.read_span(span.start, &mut self.distances[..span.len()]);
            self.first = span.start;
            self.unseen = 0..span.len();
        }
    }
}

impl<D: Length> FusedIterator for Reached<'_, D> {}

impl<D: Length> fmt::Debug for Reached<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.clone().map(|(pos, distance)| ((pos.row, pos.col), distance));
        f.debug_map().entries(entries).finish()
    }
}

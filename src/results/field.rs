//! The outcome of a search from some roots, whichever kernel ran and whichever way.

use std::iter::Flatten;
use std::ops::Range;
use std::{fmt, vec};

use ndarray::Array2;

use super::{BLOCK, Blocks, Label, Length, PAGE, Path, UNSEEN};
use crate::rules::{Board, Plane};
use crate::values::{Grid, Pos, write_table};

#[derive(Clone)]
pub(crate) struct Field<D: Length> {
    pub board: Board,
    pub store: Store<D>,
}

#[derive(Clone)]
pub(crate) enum Store<D: Length> {
    /// A label for every index.
    Dense(Vec<Label<D>>),
    /// The pages that a small search touched: their numbers, ascending, and their labels.
    Paged { pages: Vec<u32>, labels: Vec<Label<D>> },
    /// For every index, its steps and a bit for each legal move into it. This kernel and the next
    /// are faster for not recording which move they took: any from a nearer cell will do.
    Flooded { steps: Vec<u32>, entries: Vec<u8> },
    /// Steps and legal moves, by blocks.
    Swept(Blocks),
}

impl<D: Length> Field<D> {
    /// The label of a cell in the grid. Only `Dense` and `Paged` fill in its link.
    #[inline]
    fn label(&self, pos: Pos) -> Label<D> {
        let index = self.board.layout.index(pos);
        let of_steps = |steps: u32, is_reached| Label {
            length: if is_reached { steps.into() } else { D::UNREACHED },
            ..Label::default()
        };
        match &self.store {
            Store::Dense(labels) => labels[index],
            Store::Paged { pages, labels } => pages
                .binary_search(&((index / PAGE) as u32))
                .map_or_else(|_| Label::default(), |page| labels[page * PAGE + index % PAGE]),
            Store::Flooded { steps, .. } => of_steps(steps[index], steps[index] < UNSEEN),
            Store::Swept(blocks) => {
                let steps = blocks.steps(self.board.layout, pos);
                of_steps(steps.into(), steps <= blocks.limit)
            }
        }
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<D> {
        self.board.layout.contains(pos).then(|| self.label(pos).reached())?
    }

    /// The cell one step nearer the roots than `pos`, which must have been reached.
    #[inline(always)]
    pub fn parent(&self, pos: Pos) -> Option<Pos> {
        let layout = self.board.layout;
        let behind = |link| self.board.behind(pos, link);
        match &self.store {
            Store::Flooded { steps, entries } => {
                let index = layout.index(pos);
                let legal = (0..8).filter(|link| entries[index] & 1 << link != 0);
                legal.filter_map(behind).find(|&behind| steps[layout.index(behind)] < steps[index])
            }
            Store::Swept(blocks) => blocks.parent(layout, pos, self.board.backward),
            _ => behind(self.label(pos).arrival()?),
        }
    }

    /// The path between `pos` and its root, in the direction of travel.
    pub fn path(&self, pos: Pos) -> Option<Path> {
        let (board, cost) = (&self.board, self.get(pos)?.into());
        Some(match &self.store {
            // A loop of its own, since tracing is a good part of a swept path's time.
            Store::Swept(blocks) => {
                let cells = Vec::with_capacity(cost as usize + 1);
                trace(board, cells, pos, cost, |pos| {
                    blocks.parent(board.layout, pos, board.backward)
                })
            }
            _ => trace(board, Vec::new(), pos, cost, |pos| self.parent(pos)),
        })
    }

    /// The reached cells, in reading order.
    pub fn iter(&self) -> Reached<'_, D> {
        let layout = self.board.layout;
        let page = |&page: &u32| page as usize * PAGE..(page as usize + 1) * PAGE;
        let spans: Vec<Range<usize>> = match &self.store {
            Store::Paged { pages, .. } => pages.iter().map(page).collect(),
            Store::Swept(blocks) => blocks.spans(layout),
            _ => (0..layout.rows).map(|row| layout.row(row)).collect(),
        };
        Reached { field: self, indices: spans.into_iter().flatten() }
    }

    /// The root that each cell's path leads to. Every cell is walked once.
    pub fn roots(&self) -> Grid<Option<Pos>> {
        let (mut roots, mut trail) = (Grid::over(self.board.layout, |_| None), Vec::new());
        for (mut pos, _) in self.iter() {
            while roots[pos].is_none() {
                trail.push(pos);
                let Some(parent) = self.parent(pos) else { break };
                pos = parent;
            }
            let root = roots[pos].unwrap_or(pos);
            trail.drain(..).for_each(|pos| roots[pos] = Some(root));
        }
        roots
    }

    pub fn to_array(&self, unreached: D) -> Array2<D> {
        let layout = self.board.layout;
        let mut lengths = Vec::with_capacity(layout.rows * layout.cols);
        for row in 0..layout.rows {
            if let Store::Swept(blocks) = &self.store {
                // A block's row at a time, or the copy would take longer than the search.
                let length = |&steps: &u16| match steps <= blocks.limit {
                    true => u32::from(steps).into(),
                    false => unreached,
                };
                for col in (0..layout.cols).step_by(BLOCK) {
                    let steps = &blocks.at(layout, Pos::new(row, col)).steps[row % BLOCK];
                    lengths.extend(steps[..BLOCK.min(layout.cols - col)].iter().map(length));
                }
            } else {
                let length = |col| self.label(Pos::new(row, col)).reached().unwrap_or(unreached);
                lengths.extend((0..layout.cols).map(length));
            }
        }
        Array2::from_shape_vec(layout.dim(), lengths).expect("there is a length for every cell")
    }
}

/// The reached cells of a field with their distances, in reading order. Made by
/// [`Distances::iter`](crate::Distances::iter) and [`FlowField::iter`](crate::FlowField::iter).
#[derive(Clone, Debug)]
pub struct Reached<'a, D: Length> {
    field: &'a Field<D>,
    indices: Flatten<vec::IntoIter<Range<usize>>>,
}

impl<D: Length> Iterator for Reached<'_, D> {
    type Item = (Pos, D);

    #[inline]
    fn next(&mut self) -> Option<(Pos, D)> {
        self.indices.find_map(|index| {
            let pos = self.field.board.layout.pos(index);
            Some((pos, self.field.get(pos)?))
        })
    }
}

impl<D: Length> fmt::Display for Field<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, self.board.layout, " ", |pos| self.get(pos))
    }
}

impl<D: Length> fmt::Debug for Field<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.iter().map(|(pos, length)| ((pos.row, pos.col), length)))
            .finish()
    }
}

/// The path that follows `parent` from `pos` to a root, put in the direction of travel.
#[inline(always)]
pub(crate) fn trace(
    board: &Board,
    mut cells: Vec<Pos>,
    pos: Pos,
    cost: f64,
    parent: impl Fn(Pos) -> Option<Pos>,
) -> Path {
    let mut next = Some(pos);
    while let Some(pos) = next {
        cells.push(pos);
        next = parent(pos);
    }
    if !board.backward {
        cells.reverse();
    }
    Path::new(cells, cost, Plane::new(board.layout, &board.moves))
}

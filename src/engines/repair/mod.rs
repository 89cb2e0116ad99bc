//! Brings a field up to date after edits (Ramalingam and Reps, *An incremental algorithm for a
//! generalization of the shortest-path problem*, J. Algorithms 21(2), 1996).
//!
//! A *suspect* is a cell that may be the head of a changed step. A repair has three stages:
//!
//! 1. [`clear`] erases the distance of each suspect, and each descendant of one, that has lost
//!    every path from a root at its old distance. Every distance that is left *stands*: it is the
//!    cost of a real path.
//! 2. The best-first loop continues from the old labels. It starts at each suspect and each cleared
//!    cell whose distance a neighbour can improve.
//! 3. [`commit`] writes the changes. Until then they are only a [`draft`], so an error leaves the
//!    field unchanged.
//!
//! A repair goes cell by cell, so it gives up once its work nears that of a fresh field.
//! [`methods`] has the public methods, and [`recipe`] has what a field remembers so that it can be
//! repaired.

mod clear;
mod commit;
mod draft;
mod methods;
mod recipe;
#[cfg(test)]
mod tests;

use draft::Draft;
pub(crate) use recipe::Recipe;

use crate::Error;
use crate::grid::Pos;
use crate::kernels::{Store, Tree, is_tight};
use crate::search::{BestFirst, CellStep, Goals, Graph, Label, Labels, NoHeuristic, Parent, Until};
use crate::tuning::{
    COST_BLOCK_CELLS_PER_REPAIR, FLOODED_CELLS_PER_REPAIR, LABELS_PER_REPAIR, LEAST_REPAIR_BUDGET,
    STEP_BLOCK_CELLS_PER_REPAIR,
};

/// What a repair is told: the indices of the `changed` cells, and the field's roots and limit.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'a> {
    pub changed: &'a [u32],
    /// The field's roots as they are now, including walls.
    pub roots: Goals<'a>,
    /// The greatest distance that counts as reached.
    pub limit: f64,
}

/// How a repair has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repaired {
    InPlace,
    /// Nothing has been written, and the caller must compute a fresh field.
    GaveUp,
}

/// A cell with its new distance and parent.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub cell: u32,
    /// Infinity if the cell is not reached.
    pub distance: f64,
    parent: Parent,
    /// The parent's index, or a root's own.
    from: u32,
}

impl Arrival {
    fn at_root(cell: u32) -> Self {
        Self { cell, distance: 0.0, parent: Parent::ROOT, from: cell }
    }

    /// The arrival by a step of the reversed graph, which leads from a cell to its parent.
    fn by(step: &CellStep, distance: f64) -> Self {
        Self { cell: step.tail, distance, parent: step.parent(), from: step.head }
    }
}

/// A repair in progress.
struct Repair<'a> {
    graph: &'a Graph<'a>,
    reverse: Graph<'a>,
    edit: Edit<'a>,
    /// How many more cells the repair may look at.
    budget: usize,
}

/// Repairs `tree`. It gives up, and leaves `tree` unchanged, if it would look at more than `budget`
/// cells, if a total overflows, or if `tree` cannot store a new distance.
pub(crate) fn repair(
    graph: &Graph<'_>,
    tree: &mut Tree,
    edit: Edit<'_>,
    budget: usize,
) -> Result<Repaired, Error> {
    let mut repair = Repair { graph, reverse: graph.reversed(), edit, budget };
    let Some(suspects) = repair.suspects() else { return Ok(Repaired::GaveUp) };
    let mut draft = Draft::new(&graph.board, tree);
    if repair.clear(&mut draft, &suspects).is_none() {
        return Ok(Repaired::GaveUp);
    }
    let Some(mut draft) = repair.search(draft, suspects)? else { return Ok(Repaired::GaveUp) };
    if graph.may_lines_tie() {
        repair.straighten(&mut draft);
    }
    let arrivals = draft.into_arrivals();
    Ok(tree.commit(&arrivals))
}

/// The work budget for repairing `tree`: the number of cells that a repair can look at in about two
/// thirds of the time that a fresh field takes.
pub(crate) fn repair_budget(tree: &Tree) -> usize {
    let cells_per_repaired_cell = match tree.store {
        Store::StepBlocks { .. } => STEP_BLOCK_CELLS_PER_REPAIR,
        Store::Flooded { .. } => FLOODED_CELLS_PER_REPAIR,
        Store::CostBlocks { .. } => COST_BLOCK_CELLS_PER_REPAIR,
        Store::StepLabels(_) | Store::CostLabels(_) => LABELS_PER_REPAIR,
    };
    (tree.store.cells_held() / cells_per_repaired_cell).max(LEAST_REPAIR_BUDGET)
}

impl Repair<'_> {
    /// Counts the work of looking at some cells. `None` if the budget does not cover it.
    fn spend(&mut self, cells: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(cells)?;
        Some(())
    }

    /// Lists the suspects in ascending order, or returns `None` if the budget runs out. A change at
    /// a cell may affect the steps into it, the steps out of it, and the diagonals past its
    /// corners. All of those end at the cell or at one of its successors.
    fn suspects(&mut self) -> Option<Vec<u32>> {
        self.spend(self.edit.changed.len())?;
        let layout = self.graph.board.layout;
        let mut suspects = self.edit.changed.to_vec();
        for &cell in self.edit.changed {
            self.for_each_successor(cell, &mut |pos| suspects.push(layout.index(pos) as u32));
        }
        suspects.sort_unstable();
        suspects.dedup();
        self.spend(suspects.len())?;
        Some(suspects)
    }

    /// Calls `visit` with each cell that a move or a link leads the search to, whether or not it is
    /// legal.
    #[inline]
    fn for_each_successor(&self, cell: u32, visit: &mut impl FnMut(Pos)) {
        let board = &self.graph.board;
        let pos = board.layout.pos(cell as usize);
        for direction in 0..board.moves.count() {
            if let Some(head) = board.shift(pos, board.heading_offset(direction)) {
                visit(head);
            }
        }
        for link in self.graph.links().out_of_cell(pos) {
            visit(link.head);
        }
    }

    fn is_root(&self, cell: u32) -> bool {
        self.edit.limit >= 0.0 && self.edit.roots.contains(cell) && self.graph.is_open(cell)
    }

    /// The second stage. `None` if it runs out of budget, or if a total overflows.
    fn search<'t>(
        &mut self,
        draft: Draft<'t>,
        mut starts: Vec<u32>,
    ) -> Result<Option<Draft<'t>>, Error> {
        starts.retain(|&suspect| !draft.is_cleared(suspect));
        starts.extend(&draft.written);
        // All the arrivals are computed before any is added, so that each is based on an old label
        // that stands.
        let mut arrivals = Vec::new();
        for cell in starts {
            match self.best_arrival(&draft, cell)? {
                Some(arrival) if arrival.distance == f64::INFINITY => return Ok(None),
                Some(arrival) if arrival.distance < draft.get(cell).distance => {
                    arrivals.push(arrival)
                }
                _ => {}
            }
        }
        if arrivals.is_empty() {
            return Ok(Some(draft));
        }

        let mut search = BestFirst::new(draft, Until::Exhausted, self.edit.limit);
        for Arrival { cell, distance, parent, from } in arrivals {
            search.add(cell, Label::new(distance, parent), from, 0.0);
        }
        let progress =
            search.advance(&mut &*self.graph, &NoHeuristic, |_, _| false, self.budget)?;
        Ok(progress.is_ready().then_some(search.labels))
    }

    /// Prefers straight steps among ties. If a straight step from a rewritten cell reaches a
    /// standing cell at that cell's distance, the rewritten cell becomes its parent. Otherwise a
    /// path would keep swerving round a wall that has been removed.
    fn straighten(&self, draft: &mut Draft<'_>) {
        for &cell in &draft.written {
            let here = draft.get(cell).distance;
            let mut straighter = Vec::new();
            self.graph.for_each_step(cell, |step| {
                if let Some(distance) = draft.standing(step.head)
                    && self.graph.is_straight(&step)
                    && here < distance
                    && is_tight(here, step.cost, distance)
                {
                    straighter.push(Arrival {
                        cell: step.head,
                        distance,
                        parent: step.parent(),
                        from: cell,
                    });
                }
            });
            draft.confirmed.append(&mut straighter);
        }
    }

    /// The cheapest arrival at a cell from the cells that stand. Among equally cheap steps it takes
    /// the straightest.
    fn best_arrival(&self, draft: &Draft<'_>, cell: u32) -> Result<Option<Arrival>, Error> {
        let mut best = self.is_root(cell).then(|| Arrival::at_root(cell));
        let mut first_invalid = None;
        self.reverse.for_each_step(cell, |step| {
            let Some(there) = draft.standing(step.head) else { return };
            let distance = there + step.cost;
            if !self.reverse.has_valid_rate(&step) {
                first_invalid.get_or_insert(step);
            } else if distance <= self.edit.limit
                && best.is_none_or(|best| distance < best.distance)
            {
                best = Some(Arrival::by(&step, distance));
            }
        });
        match first_invalid {
            Some(step) => Err(self.reverse.cost_error(step.tail, step.head, step.rate)),
            None => Ok(best),
        }
    }
}

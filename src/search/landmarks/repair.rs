//! Keeps landmarks strong through edits.
//!
//! A cell's excess goes if its potential is lowered, and with it those of all the cells that are best
//! reached through it: often much of the map. So once edits have added up, each step is allowed a
//! little more than its cost. The bound is that much weaker, but the slack soaks up a fall within a
//! few dozen steps. A fall that spreads farther stays as excess, and now and then an edit works out
//! the weakest potential afresh.

use super::{Excess, LANDMARKS, Landmarks, ROUNDING};
use crate::geometry::KING;
use crate::rules::CostRule;
use crate::search::{BestFirst, Bounds, OpenGround, Until};
use crate::space::{Edge, Forward, Space};
use crate::storage::{CellLabels, Labels};
use crate::values::Pos;

/// A potential is weak when its excess passes this share of its span.
const TOLERATED_EXCESS: f64 = 1.0 / 128.0;
const EDITS_PER_RENEWAL: usize = 24;

const STRETCH: f64 = 1.05;

/// The most cells at which one edit lowers one potential.
const MAX_LOWERED: usize = 1024;

impl Landmarks {
    /// The excess at the cells whose ways in an edit at `pos` can change. Take it before the edit.
    pub fn excess_around<T, R: CostRule<T>>(&self, graph: &Forward<T, R>, pos: Pos) -> Excess {
        total(&self.excess_by_cell(graph, pos))
    }

    /// Allows for an edit at `pos`, given the excess around it `before`.
    pub fn repair<T, R: CostRule<T>>(
        &mut self,
        graph: &Forward<T, R>,
        (pos, was_wall): (Pos, bool),
        before: Excess,
    ) {
        if was_wall {
            self.suit_neighbors(graph, self.layout.index(pos) as u32);
        }
        let by_cell = self.excess_by_cell(graph, pos);
        let mut after = total(&by_cell);
        let is_worth_lowering = |&nth: &usize| {
            let is_beyond_repair = self.weakness(nth) > 2.0 * TOLERATED_EXCESS;
            after[nth] > self.rounding(nth) && self.stretch > 1.0 && !is_beyond_repair
        };
        let to_lower: Vec<usize> = (0..LANDMARKS).filter(is_worth_lowering).collect();
        if !to_lower.is_empty() {
            to_lower.into_iter().for_each(|nth| self.lower(graph, nth, &by_cell));
            // Some is left where a cell's excess was over a neighbour that fell too.
            after = self.excess_around(graph, pos);
        }
        for nth in 0..LANDMARKS {
            self.excess[nth] += after[nth] - before[nth] + self.rounding(nth);
        }
        self.edits += 1;
        let by_weakness = |&a: &usize, &b: &usize| self.weakness(a).total_cmp(&self.weakness(b));
        let weakest = (0..LANDMARKS).max_by(by_weakness).unwrap_or(0);
        if self.weakness(weakest) > TOLERATED_EXCESS {
            self.stretch = STRETCH;
            if self.edits >= EDITS_PER_RENEWAL {
                self.edits = 0;
                self.measure(graph, weakest);
            }
        }
    }

    /// The excess that rounding alone can give the cells around an edit.
    fn rounding(&self, nth: usize) -> f64 {
        KING.len() as f64 * ROUNDING * self.spans[nth]
    }

    fn weakness(&self, nth: usize) -> f64 {
        self.excess[nth] / self.spans[nth].max(f64::MIN_POSITIVE)
    }

    /// No step used the potentials of a wall, so as a floor they can be whatever suits its neighbours.
    fn suit_neighbors<T, R: CostRule<T>>(&mut self, graph: &Forward<T, R>, cell: u32) {
        let most = self.most_allowed(graph, cell, 1.0);
        let least = self.most_allowed(graph, cell, -1.0).map(|negated| -negated);
        for (nth, potential) in self.potentials[cell as usize].iter_mut().enumerate() {
            let suited = f64::from(*potential).min(most[nth]).max(least[nth]);
            *potential = suited.clamp(-self.spans[nth], self.spans[nth]) as f32;
        }
    }

    /// Lowers one potential by the excess at some cells, unless that would spread too far. No other
    /// cell's excess grows.
    fn lower<T, R: CostRule<T>>(
        &mut self,
        graph: &Forward<T, R>,
        nth: usize,
        by_cell: &[(u32, Excess)],
    ) {
        let falls = by_cell.iter().map(|(cell, excess)| (*cell, -excess[nth]));
        let bounds = Bounds { limit: -f64::MIN_POSITIVE, ..Bounds::NONE };
        let mut slack = Slack { graph, landmarks: self, nth, expanded: Vec::new() };
        let (labels, aim) = (CellLabels::new(self.layout), &OpenGround::NONE);
        let mut search = BestFirst::new(labels, (&slack, aim), falls, (bounds, Until::Exhausted));
        let progress = search.advance(&mut slack, aim, |_, _| false, MAX_LOWERED);
        if !progress.is_ok_and(|progress| progress.is_ready()) {
            return;
        }
        for cell in slack.expanded {
            let potential = &mut self.potentials[cell as usize][nth];
            *potential = (f64::from(*potential) + search.labels.get(cell).distance) as f32;
            self.spans[nth] = self.spans[nth].max(potential.abs().into());
            self.excess[nth] += ROUNDING / 2.0 * self.spans[nth];
        }
    }

    fn excess_by_cell<T, R: CostRule<T>>(
        &self,
        graph: &Forward<T, R>,
        pos: Pos,
    ) -> Vec<(u32, Excess)> {
        let around = KING.iter().filter_map(|&by| graph.board.shift(pos, by)).chain([pos]);
        let mut cells: Vec<u32> = around.map(|pos| self.layout.index(pos) as u32).collect();
        cells.sort_unstable();
        cells.dedup();
        let excess_at = |cell: u32| {
            let (here, most) =
                (self.potentials[cell as usize], self.most_allowed(graph, cell, 1.0));
            (cell, std::array::from_fn(|nth| (f64::from(here[nth]) - most[nth]).max(0.0)))
        };
        cells.into_iter().map(excess_at).collect()
    }

    /// The highest that a cell's potentials, times `sign`, may be, going by its neighbours'.
    fn most_allowed<T, R: CostRule<T>>(
        &self,
        graph: &Forward<T, R>,
        cell: u32,
        sign: f64,
    ) -> Excess {
        let mut most = [f64::INFINITY; LANDMARKS];
        graph.edges(cell, |edge| {
            for (most, &there) in most.iter_mut().zip(&self.potentials[edge.far as usize]) {
                *most = most.min(sign * f64::from(there) + self.stretch * edge.cost);
            }
        });
        most
    }
}

fn total(by_cell: &[(u32, Excess)]) -> Excess {
    std::array::from_fn(|nth| by_cell.iter().map(|(_, excess)| excess[nth]).sum())
}

/// A graph in which an edge costs how far one potential may fall at its near end alone. An edge that
/// has an excess costs 0, so it keeps just that excess.
struct Slack<'a, T, R> {
    graph: &'a Forward<'a, T, R>,
    landmarks: &'a Landmarks,
    nth: usize,
    expanded: Vec<u32>,
}

impl<T, R: CostRule<T>> Space for Slack<'_, T, R> {
    const BACKWARD: bool = false;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) {
        self.expanded.push(node);
        let Landmarks { potentials, stretch, .. } = self.landmarks;
        let potential = |cell: u32| f64::from(potentials[cell as usize][self.nth]);
        self.graph.candidates(
            node,
            #[inline(always)]
            |mut edge| {
                let rise = potential(edge.far) - potential(node);
                edge.cost = (stretch * edge.cost - rise).clamp(0.0, f64::MAX);
                visit(self, edge);
            },
        );
    }

    #[inline(always)]
    fn confirm(&self, edge: Edge) -> bool {
        self.graph.rounds_corner(edge)
    }

    #[inline(always)]
    fn pos(&self, node: u32) -> Pos {
        self.graph.board.layout.pos(node as usize)
    }
}

//! A symmetric rule over entry costs, as landmarks need.
//!
//! A step costs its length times the entry cost of the cell that it enters. So between cells with entry
//! costs 2 and 6, a step of length 1 costs 6 one way and 2 the other. Taking half the rise off each makes
//! them equal: 6 − 2 and 2 + 2. Along any path, what was taken off adds up to half the rise between its
//! ends, so a bound under this rule gives a bound on the true cost.
//!
//! What is taken off must not depend on the step's length, or it would not add up in that way. It suits
//! the shortest step. A longer step is left a little asymmetric, and costs what its cheaper way does.

use crate::kernels::CostPlan;
use crate::kernels::blocks::CostSettings;
use crate::moves::Moves;
use crate::rules::{CostRule, Step};
use crate::search::{DirectedLink, Graph};
use crate::support::Private;

/// For a grid of entry costs, with infinity for a wall.
pub(crate) struct Symmetrised {
    /// Half the length of the shortest move.
    half_step: f64,
    /// A higher entry cost counts as this.
    cap: f64,
}

impl Symmetrised {
    pub fn new(moves: &Moves) -> Self {
        Self { half_step: moves.shortest_step() / 2.0, cap: f64::INFINITY }
    }

    pub fn capped_at(self, cap: f64) -> Self {
        Self { cap, ..self }
    }

    /// Makes a graph whose reader has this rule symmetric in its links too.
    pub fn with_links(graph: Graph<'_>) -> Graph<'_> {
        let mut graph = graph.with_only_walls();
        graph.link_cost = Self::link_cost;
        graph
    }

    /// A link costs the same both ways, so taking half the rise off leaves it asymmetric. Like a long step,
    /// it costs what its cheaper way does.
    fn link_cost(graph: &Graph<'_>, link: &DirectedLink) -> f64 {
        let [tail, head] = [link.tail, link.head]
            .map(|end| graph.rate_of_staying(graph.board.layout.index(end) as u32));
        (link.cost - Self::new(&graph.board.moves).half_step * (tail - head).abs()).max(0.0)
    }

    /// The plan for a search under this rule. It has a form of weights of its own.
    pub fn plan() -> CostPlan {
        CostPlan {
            blocks: Some(CostSettings {
                solver: super::weights::solver_for,
                ..CostPlan::DEFAULT_BLOCKS
            }),
            ..CostPlan::new()
        }
    }

    /// While neither end of a link costs more than this, [`Self::link_cost`] takes off no more than there is.
    pub fn highest_link_end(&self, link_cost: f64) -> f64 {
        link_cost / self.half_step
    }

    /// One instruction, where `f64::min` takes several to allow for NaN.
    #[inline(always)]
    fn capped(&self, entry_cost: f64) -> f64 {
        if entry_cost < self.cap { entry_cost } else { self.cap }
    }

    /// A path between cells with these entry costs truly costs at least this much more than under the
    /// rule. It is negative if the path ends on a cheaper cell than it starts on.
    #[inline(always)]
    pub fn shortfall(&self, from_entry_cost: f64, to_entry_cost: f64) -> f64 {
        self.half_step * (self.capped(to_entry_cost) - self.capped(from_entry_cost))
    }
}

impl CostRule<f64> for Symmetrised {
    #[inline]
    fn cost(&self, step: Step<'_, f64>) -> Option<f64> {
        // The cheaper way enters the lower cell, and costs `lower × length + half_step × difference`.
        // The answer is a rate, which the reader multiplies by the step's length.
        let from = self.capped(*step.from);
        let to = self.capped(*step.to);
        let lower = if from < to { from } else { to };
        Some(lower + (from - to).abs() * (self.half_step / step.length))
    }

    /// Whether the cost is finite: for a wall the difference is infinite, or NaN if there is no cap.
    /// A plain comparison would leave the cap to be read only for floors, and that branch keeps the
    /// reader's loops off vectors.
    #[inline]
    fn is_open(&self, entry_cost: &f64) -> bool {
        entry_cost - self.capped(*entry_cost) < f64::INFINITY
    }

    #[inline(always)]
    fn cell_cost(&self, entry_cost: &f64, _: Private) -> f64 {
        if self.is_open(entry_cost) { self.capped(*entry_cost) } else { f64::INFINITY }
    }
}

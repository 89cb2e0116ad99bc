//! A symmetric rule over entry costs, for measuring landmarks.
//!
//! A step's true cost is its length times the entry cost of the cell that it enters. So between
//! cells with entry costs 2 and 6, a step of length 1 costs 6 one way and 2 the other. Call the
//! head's entry cost minus the tail's the step's *rise*. Subtracting half the rise makes the two
//! directions equal: 6 − 2 and 2 + 2. Along any path, the amounts subtracted add up to half the
//! rise between the path's ends. So a bound under this rule gives a bound on the true cost.
//!
//! The amount subtracted must not depend on the step's length, or the amounts would not add up in
//! that way. So it is the amount that makes the shortest step symmetric. A longer step remains a
//! little asymmetric, and the rule gives both of its directions the lower of their two costs.

use crate::kernels::CostPlan;
use crate::kernels::blocks::CostSettings;
use crate::moves::Moves;
use crate::rules::{CostRule, Step};
use crate::search::{DirectedLink, Graph};
use crate::support::Private;

/// The rule, for a grid of entry costs in which a wall is infinity.
pub(crate) struct Symmetrised {
    /// Half the length of the shortest move.
    half_step: f64,
    /// Any higher entry cost is treated as this one.
    cap: f64,
}

impl Symmetrised {
    pub fn new(moves: &Moves) -> Self {
        Self { half_step: moves.shortest_step() / 2.0, cap: f64::INFINITY }
    }

    pub fn capped_at(self, cap: f64) -> Self {
        Self { cap, ..self }
    }

    /// Makes a graph's links symmetric too. The graph's reader must use this rule.
    pub fn with_links(graph: Graph<'_>) -> Graph<'_> {
        let mut graph = graph.with_only_walls();
        graph.link_cost = Self::link_cost;
        graph
    }

    /// A link's true cost is the same both ways, so subtracting half the rise makes it asymmetric.
    /// As with a long step, both directions get the lower of the two costs.
    fn link_cost(graph: &Graph<'_>, link: &DirectedLink) -> f64 {
        let [tail, head] = [link.tail, link.head]
            .map(|end| graph.rate_of_staying(graph.board.layout.index(end) as u32));
        (link.cost - Self::new(&graph.board.moves).half_step * (tail - head).abs()).max(0.0)
    }

    /// The plan for a search under this rule. Its blocks get their step costs from
    /// [`weights`](super::weights).
    pub fn plan() -> CostPlan {
        CostPlan {
            blocks: Some(CostSettings {
                solver: super::weights::solver_for,
                ..CostPlan::DEFAULT_BLOCKS
            }),
            ..CostPlan::new()
        }
    }

    /// The highest entry cost that a link's ends may have, so that [`Self::link_cost`] subtracts no
    /// more than the link costs.
    pub fn highest_link_end(&self, link_cost: f64) -> f64 {
        link_cost / self.half_step
    }

    /// The lesser of an entry cost and the cap. The comparison compiles to one instruction, whereas
    /// `f64::min` takes several to handle NaN.
    #[inline(always)]
    fn capped(&self, entry_cost: f64) -> f64 {
        if entry_cost < self.cap { entry_cost } else { self.cap }
    }

    /// The least amount by which a path's true cost exceeds its cost under this rule, given the
    /// entry costs of its ends. The amount is negative if the path ends on a cheaper cell than it
    /// starts on.
    #[inline(always)]
    pub fn shortfall(&self, from_entry_cost: f64, to_entry_cost: f64) -> f64 {
        self.half_step * (self.capped(to_entry_cost) - self.capped(from_entry_cost))
    }
}

impl CostRule<f64> for Symmetrised {
    #[inline]
    fn cost(&self, step: Step<'_, f64>) -> Option<f64> {
        // The cheaper direction enters the cheaper cell, and costs
        // `lower × length + half_step × difference`. The answer is a rate, which the reader
        // multiplies by the step's length.
        let from = self.capped(*step.from);
        let to = self.capped(*step.to);
        let lower = if from < to { from } else { to };
        Some(lower + (from - to).abs() * (self.half_step / step.length))
    }

    /// Whether the entry cost is finite. For a wall the difference below is infinite, or NaN if
    /// there is no cap. With a plain comparison, the cap would be read only for open cells, and
    /// that branch would stop the reader's loops from being vectorised.
    #[inline]
    fn is_open(&self, entry_cost: &f64) -> bool {
        entry_cost - self.capped(*entry_cost) < f64::INFINITY
    }

    #[inline(always)]
    fn cell_cost(&self, entry_cost: &f64, _: Private) -> f64 {
        if self.is_open(entry_cost) { self.capped(*entry_cost) } else { f64::INFINITY }
    }
}

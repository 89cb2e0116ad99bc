//! Landmarks for a map of entry costs.
//!
//! Landmarks need a symmetric graph, so they are measured and repaired under the rule
//! [`Symmetrised`]. Adding that rule's [shortfall](Symmetrised::shortfall) turns their bound into a
//! bound on the true cost.
//!
//! A bound that holds for lower costs also holds for the true costs. So the landmarks may treat a
//! cell as cheaper than it is, and they do for two kinds of cell:
//!
//! - A *soft wall* is an open cell that costs far more than most. Its cost is capped, because it
//!   would swamp the other costs in an `f32`.
//! - The end of a link must not cost more than [`Symmetrised::highest_link_end`].

use super::{CostMap, Symmetrised};
use crate::Error;
use crate::grid::{Grid, Pos};
use crate::kernels::blocks;
use crate::prepared::Components;
use crate::routers::tuning::{
    CELLS_PER_CHEAP_CELL, COST_CAP_IN_SOFT_WALLS, LINK_GROWTH, MANY_DIRECTED_LINKS, REGION_GROWTH,
    SAMPLED_CELLS, SOFT_WALL,
};
use crate::routers::{Change, Landmarks};
use crate::rules::RuleReader;
use crate::search::Graph;
use crate::support::sorted_places;

#[derive(Clone)]
pub(super) struct CostLandmarks {
    pub landmarks: Landmarks,
    view: CostView,
    /// The number of links when all the landmarks were last placed. Each direction of a link counts
    /// as one.
    links_when_placed: usize,
    /// The sampled size of the largest region at that time.
    region_when_placed: u32,
}

/// The costs as the landmarks see them.
#[derive(Clone)]
struct CostView {
    /// The least entry cost of a soft wall. Lowering it lowers some step costs, which makes the
    /// potentials invalid, so the landmarks must be disabled whenever it falls.
    soft_wall: f64,
    /// The entry costs, lowered at the ends of links. `None` until there has been a link.
    linked_costs: Option<Grid<f64>>,
}

impl CostLandmarks {
    /// Returns `None` if blocks do not fit the board, since only the search by blocks uses
    /// landmarks.
    pub fn new(map: &CostMap, components: &Components) -> Result<Option<Self>, Error> {
        if !blocks::fit(&map.board()) {
            return Ok(None);
        } else if !map.links.is_empty() {
            map.layout().check_memory_per_cell(size_of::<f64>())?;
        }
        let largest = components.largest();
        let first = largest.map(|largest| largest.cell);
        let mut view = CostView { soft_wall: soft_wall_of(&map.entry_costs), linked_costs: None };
        for links in map.links.all().chunk_by(|a, b| a.tail == b.tail) {
            view.update(map, links[0].tail);
        }
        let landmarks = view.with_graph(map, |graph| {
            Landmarks::new(graph, Symmetrised::plan(), first, view.soft_wall)
        })?;
        let links_when_placed = map.links.all().len();
        let region_when_placed = largest.map_or(0, |largest| largest.samples);
        Ok(Some(Self { landmarks, view, links_when_placed, region_when_placed }))
    }

    /// Returns a lower bound on the true cost from any cell to the nearest of `goals`. The bound is
    /// strongest on the way from `start`.
    pub fn bound<'a>(
        &'a self,
        map: &'a CostMap,
        start: Pos,
        goals: &[u32],
    ) -> impl Fn(Pos) -> f64 + use<'a> {
        let bound = self.landmarks.between(start, goals);
        let rule = self.view.rule(map);
        let costs = self.view.costs(map);
        let layout = costs.layout();
        let costs = costs.padded();
        let goal_entry_cost =
            goals.iter().map(|&goal| costs[goal as usize]).fold(f64::INFINITY, f64::min);
        move |pos| {
            let index = layout.index(pos);
            let with_shortfall = |bound| bound + rule.shortfall(costs[index], goal_entry_cost);
            bound.map_or(0.0, |bound| with_shortfall(bound.at(index)))
        }
    }

    /// Repairs the landmarks after a `change` to one cell's entry cost or links. `map` must already
    /// show the change.
    pub fn repair(&mut self, map: &CostMap, pos: Pos, mut change: Change) {
        self.view.update(map, pos);
        // Under the symmetric rule, a link costs less the more its ends' costs differ. So raising
        // the cost of one end may lower the link's cost.
        if !map.links.out_of_cell(pos).is_empty() {
            change = change.max(Change::Lowered);
        }
        if self.landmarks.needs_repair(pos, change) {
            self.view.with_graph(map, |graph| self.landmarks.repair(graph, pos, change));
        }
    }

    /// Ends an edit or a batch whose greatest change was `change`, and does a slice of a renewal if
    /// one is due.
    pub fn end_edit(&mut self, map: &CostMap, components: &Components, change: Change) {
        if self.landmarks.note_edit(change) {
            self.renew(map, components);
        }
    }

    pub fn renew(&mut self, map: &CostMap, components: &Components) {
        // The rule must not change under a search that has begun.
        if !self.landmarks.is_renewing() {
            self.review_soft_wall(map);
        }
        let soft_wall = self.view.soft_wall;
        self.view.with_graph(map, |graph| self.landmarks.renew(graph, components, soft_wall));
    }

    /// Updates the threshold for soft walls, since edits may have changed the scale of the map's
    /// costs.
    fn review_soft_wall(&mut self, map: &CostMap) {
        let sampled = soft_wall_of(&map.entry_costs);
        if sampled < self.view.soft_wall / SOFT_WALL {
            self.view.soft_wall = sampled;
            self.landmarks.disable();
        } else if sampled > self.view.soft_wall {
            let old_cap = self.view.cap();
            self.view.soft_wall = sampled;
            // A cell whose cost was capped now counts as more expensive. That needs a repair only
            // at the end of a link.
            for links in map.links.all().chunk_by(|a, b| a.tail == b.tail) {
                if self.view.costs(map)[links[0].tail] > old_cap {
                    self.repair(map, links[0].tail, Change::Raised);
                }
            }
        }
    }

    /// Whether new links have changed the map so much that all the landmarks should be placed
    /// again: the links have doubled in number, or have grown the largest region by half. Neither
    /// can happen often.
    pub fn is_outgrown(&self, map: &CostMap, components: &Components, has_joined: bool) -> bool {
        let largest = || components.largest().map_or(0, |largest| largest.samples);
        map.links.all().len() >= LINK_GROWTH * self.links_when_placed.max(MANY_DIRECTED_LINKS)
            || has_joined && largest() as f64 > REGION_GROWTH * self.region_when_placed as f64
    }
}

impl CostView {
    fn cap(&self) -> f64 {
        COST_CAP_IN_SOFT_WALLS * self.soft_wall
    }

    fn rule(&self, map: &CostMap) -> Symmetrised {
        Symmetrised::new(&map.moves).capped_at(self.cap())
    }

    fn costs<'a>(&'a self, map: &'a CostMap) -> &'a Grid<f64> {
        self.linked_costs.as_ref().unwrap_or(&map.entry_costs)
    }

    /// Recomputes the entry cost that the landmarks see at one cell.
    fn update(&mut self, map: &CostMap, pos: Pos) {
        let links = map.links.out_of_cell(pos);
        if links.is_empty() && self.linked_costs.is_none() {
            return;
        }
        let cheapest_link = links.iter().map(|link| link.cost).fold(f64::INFINITY, f64::min);
        let highest = Symmetrised::new(&map.moves).highest_link_end(cheapest_link);
        let entry_cost = map.entry_costs[pos];
        self.linked_costs.get_or_insert_with(|| map.entry_costs.clone())[pos] =
            if entry_cost.is_finite() { entry_cost.min(highest) } else { entry_cost };
    }

    /// Runs `job` on the symmetric graph. The graph borrows a local reader, so it cannot be
    /// returned.
    fn with_graph<O>(&self, map: &CostMap, job: impl FnOnce(&Graph<'_>) -> O) -> O {
        let rule = self.rule(map);
        let reader = RuleReader::new(self.costs(map), &rule);
        job(&Symmetrised::with_links(map.graph(&reader)))
    }
}

/// Estimates the least entry cost of a soft wall from a sample of the cells. Cells that cost 0 are
/// left out, since they say nothing about the scale of the costs.
fn soft_wall_of(entry_costs: &Grid<f64>) -> f64 {
    let sample = entry_costs.layout().sample(SAMPLED_CELLS).map(|pos| entry_costs[pos]);
    // Positive floats sort as their bits do.
    let bits: Vec<u64> = sample.filter(|cost| cost.is_normal()).map(f64::to_bits).collect();
    let cheap = sorted_places(&bits).get(bits.len() / CELLS_PER_CHEAP_CELL).copied();
    cheap.map_or(f64::INFINITY, |position| SOFT_WALL * f64::from_bits(bits[position]))
}

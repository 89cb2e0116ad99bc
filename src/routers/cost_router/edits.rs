//! Changes to a [`CostRouter`]'s costs and links. Each is checked in full before any of it is made.

use super::{CostRouter, checked};
use crate::Error;
use crate::grid::Pos;
use crate::prepared::{checked_edits, is_large_batch};
use crate::routers::Change;
use crate::routers::tuning::CELLS_PER_REPAIR;
use crate::rules::Link;
use crate::search::directed;

impl CostRouter {
    /// Sets what a cell costs to enter, or with `None` makes it a wall. Every later answer allows for it.
    ///
    /// Edits weaken the landmarks, which slows queries, at worst to about the speed of
    /// [`AStar`](crate::AStar). Once queries have lost as much time as a search of the whole map takes, an
    /// edit makes such a search to renew one landmark. Of edits that lower no cost, at most one in 100 does.
    /// A query renews none, so that no answer depends on the order in which threads run.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// router.set_cost((0, 1), None)?;
    /// assert_eq!(router.path((0, 0), (0, 2))?, None);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map, and [`Error::InvalidCost`] as for
    /// [`new`](Self::new). Nothing has then changed.
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: Option<f64>) -> Result<(), Error> {
        self.set_many([(pos.into(), cost)])
    }

    /// Makes many edits as [`set_cost`](Self::set_cost) would, in order, but as one. The time follows the
    /// cells that change. A batch that changes much of the map prepares the router afresh.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&Grid::from_elem((9, 9), 4)?, |cost| Some(*cost), Moves::FOUR)?;
    /// router.set_many((0..9).map(|col| ((0, col), Some(1.0))))?; // a road
    /// assert_eq!(router.path((0, 0), (0, 8))?.unwrap().cost(), 8.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`set_cost`](Self::set_cost), for the first bad entry. Nothing has then changed.
    #[doc(alias = "batch", alias = "patch")]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, Option<f64>)>,
    ) -> Result<(), Error> {
        let entry_cost = |pos, cost: Option<f64>| checked(pos, cost.unwrap_or(f64::INFINITY));
        self.apply(&checked_edits(self.map.layout(), edits, entry_cost)?);
        Ok(())
    }

    /// Each edit has an entry cost, which is infinity for a wall.
    fn apply(&mut self, edits: &[(Pos, f64)]) {
        let Self { map, components, landmarks, .. } = self;
        if is_large_batch(edits, |pos| map.entry_costs[pos], map.layout().len() / CELLS_PER_REPAIR)
        {
            edits.iter().for_each(|&(pos, entry_cost)| map.entry_costs[pos] = entry_cost);
            // The edits stand even if there is no memory for the tables, since those only speed queries up.
            return self
                .prepare_regions()
                .and_then(|()| self.place_landmarks())
                .unwrap_or_default();
        }
        let mut greatest = Change::Nothing;
        let mut flipped = Vec::new();
        for &(pos, entry_cost) in edits {
            let old = std::mem::replace(&mut map.entry_costs[pos], entry_cost);
            self.least_entry_cost = self.least_entry_cost.min(entry_cost);
            if old.is_finite() != entry_cost.is_finite() {
                flipped.push(pos);
            }
            if let Some(landmarks) = landmarks.as_mut().filter(|_| old != entry_cost) {
                let change = Change::of_entry_cost(old, entry_cost);
                landmarks.repair(map, pos, change);
                greatest = greatest.max(change);
            }
        }
        if let Some(components) = components {
            components.update(&map.links, &flipped, &|pos| map.entry_costs[pos].is_finite());
        }
        self.end_edit(greatest);
    }

    /// Adds links, such as stairs between floors. Each must go [both ways](Link::both_ways), and costs its
    /// own cost in place of its far cell's. A wall at either end stops it. Of several between two cells, a
    /// path takes the cheapest. One that is shut, or that leads to its own cell, is not kept.
    ///
    /// Add many in one call where you can. The landmarks are placed afresh, which takes as long as
    /// [`new`](Self::new), once the links have doubled to 64 or more, or have grown the largest region by half.
    /// A router with links takes 8 more bytes a cell.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&"11#11".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// router.add_links([Link::new((0, 1), (0, 3)).both_ways().cost(5.0)])?;
    /// assert_eq!(router.path((0, 4), (0, 0))?.unwrap().cost(), 7.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OneWayLink`], [`Error::OutOfBounds`] for an end outside the map, [`Error::InvalidCost`]
    /// for a negative or NaN cost, and [`Error::TooLarge`] if there is no memory for those bytes. Nothing has then changed.
    #[doc(alias = "stairs", alias = "portal")]
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<(), Error> {
        self.link(links.into_iter().collect())
    }

    fn link(&mut self, mut links: Vec<Link>) -> Result<(), Error> {
        for link in &links {
            link.check_two_way(self.map.layout())?;
        }
        links.retain(|link| link.from != link.to && link.cost < f64::INFINITY);
        if self.map.links.is_empty() {
            // The landmarks will need their own copy of the costs.
            self.map.layout().check_memory_per_cell(size_of::<f64>())?;
        }
        self.map.links.add(&directed(&links, false));

        let Self { map, components: Some(components), landmarks, .. } = self else { return Ok(()) };
        let ends: Vec<[Pos; 2]> = links.iter().map(|link| [link.from, link.to]).collect();
        let has_joined = components.add_links(&map.links, &ends);
        if landmarks.as_ref().is_some_and(|old| old.is_outgrown(map, components, has_joined)) {
            // As after a large batch, a router that has no memory for landmarks goes without.
            self.place_landmarks().unwrap_or_default();
        } else {
            self.repair_ends(ends.as_flattened(), Change::Lowered);
        }
        Ok(())
    }

    /// Removes every link between each pair of cells, given either way round. A pair that has none is no
    /// error. A call that removes any passes over all the links, so remove many in one where you can.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&"1#1".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// let bridge = Link::new((0, 0), (0, 2)).both_ways();
    /// router.add_links([bridge])?;
    /// router.remove_links([bridge.ends()])?;
    /// assert!(!router.connected((0, 0), (0, 2))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map. Nothing has then changed.
    pub fn remove_links(
        &mut self,
        ends: impl IntoIterator<Item = (impl Into<Pos>, impl Into<Pos>)>,
    ) -> Result<(), Error> {
        self.unlink(&ends.into_iter().map(|(a, b)| [a.into(), b.into()]).collect::<Vec<_>>())
    }

    fn unlink(&mut self, pairs: &[[Pos; 2]]) -> Result<(), Error> {
        self.map.layout().check(pairs.as_flattened())?;
        let ends = self.map.links.remove_between(pairs);
        if let Some(components) = &mut self.components {
            components.remove_links(&self.map.links, &ends);
        }
        self.repair_ends(&ends, Change::Raised);
        Ok(())
    }

    /// Repairs the landmarks at the ends of some links, each once however many links it has.
    fn repair_ends(&mut self, ends: &[Pos], change: Change) {
        let Some(landmarks) = self.landmarks.as_mut().filter(|_| !ends.is_empty()) else { return };
        let layout = self.map.layout();
        let mut cells: Vec<u32> = ends.iter().map(|&end| layout.index(end) as u32).collect();
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            landmarks.repair(&self.map, layout.pos(cell as usize), change);
        }
        self.end_edit(change);
    }

    fn end_edit(&mut self, greatest: Change) {
        if let Self { map, components: Some(components), landmarks: Some(landmarks), .. } = self {
            landmarks.end_edit(map, components, greatest);
        }
    }
}

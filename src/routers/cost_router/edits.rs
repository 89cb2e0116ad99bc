//! Edits to a [`CostRouter`]'s costs and links. A whole batch is checked before any of it is
//! applied.

use super::{CostRouter, checked};
use crate::Error;
use crate::grid::Pos;
use crate::prepared::{checked_edits, is_large_batch};
use crate::routers::Change;
use crate::routers::tuning::CELLS_PER_REPAIR;
use crate::rules::Link;
use crate::search::directed;
use crate::support::event;

impl CostRouter {
    /// Sets what a cell costs to enter. `None` makes the cell a wall. Every later query sees the
    /// change.
    ///
    /// Edits weaken the landmarks' heuristic. That slows queries, at worst to about the speed of
    /// [`AStar`](crate::AStar). Once the extra work that queries have done adds up to a search of
    /// the whole map, the router starts such a search to measure one landmark again. That is called
    /// *renewing* it. The search is spread over the edits that follow, so none of them takes long.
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
    /// [`new`](Self::new). The router is then unchanged.
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: Option<f64>) -> Result<(), Error> {
        self.set_many([(pos.into(), cost)])
    }

    /// Applies many edits in order, as [`set_cost`](Self::set_cost) would, but does only one edit's
    /// share of a renewal. The time grows with the number of cells that change. If the batch
    /// changes much of the map, the router is rebuilt instead.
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
    /// Those of [`set_cost`](Self::set_cost), for the first bad edit. The router is then unchanged.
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
            // The edits are kept even if there is not enough memory for the tables, which only
            // speed up queries.
            if let Err(error) = self.prepare_regions().and_then(|()| self.place_landmarks()) {
                event!("cost router: going on without its tables: {error}");
            }
            return;
        }
        let mut greatest = Change::Nothing;
        let mut flipped = Vec::new();
        for &(pos, entry_cost) in edits {
            let old = std::mem::replace(&mut map.entry_costs[pos], entry_cost);
            self.least_costs.update(&map.entry_costs, pos, old);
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

    /// Adds links, such as stairs between floors. Each link must go [both ways](Link::both_ways).
    ///
    /// Taking a link costs the link's own cost, instead of the entry cost of the cell that it leads
    /// to. A link cannot be taken while either end is a wall. If several links join the same two
    /// cells, a path takes the cheapest. A link whose cost is infinite, or that leads from a cell
    /// to itself, is not kept.
    ///
    /// Add many links in one call where you can. All the landmarks are placed again, which takes as
    /// long as [`new`](Self::new), if either of these has happened since they were last placed:
    ///
    /// - The number of links has doubled, and is at least 64.
    /// - New links join regions, and the largest region has grown by half.
    ///
    /// A router with links takes 8 more bytes per cell.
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
    /// - [`Error::OneWayLink`] for a link that does not go both ways.
    /// - [`Error::OutOfBounds`] for an end outside the map.
    /// - [`Error::InvalidCost`] for a negative or NaN cost.
    /// - [`Error::TooLarge`] if there is not enough memory for the extra 8 bytes per cell.
    ///
    /// After any error, the router is unchanged.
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
        // The order of a cell's links breaks ties between paths.
        self.map.links.sort_by_head();

        let Self { map, components: Some(components), landmarks, .. } = self else { return Ok(()) };
        let ends: Vec<[Pos; 2]> = links.iter().map(|link| [link.from, link.to]).collect();
        let has_joined = components.add_links(&map.links, &ends);
        if landmarks.as_ref().is_some_and(|old| old.is_outgrown(map, components, has_joined)) {
            // If there is not enough memory for landmarks, the router works without them, as after
            // a large batch.
            if let Err(error) = self.place_landmarks() {
                event!("cost router: going on without landmarks: {error}");
            }
        } else {
            self.repair_ends(ends.as_flattened(), Change::Lowered);
        }
        Ok(())
    }

    /// Removes every link between each pair of cells. The order within a pair does not matter, and
    /// a pair with no link is not an error. A call that removes any link scans all the links, so
    /// remove many in one call where you can.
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
    /// [`Error::OutOfBounds`] for a position outside the map. The router is then unchanged.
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

    /// Repairs the landmarks at the ends of some links. Each cell is repaired once, however many
    /// links it has.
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

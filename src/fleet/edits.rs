//! Changes to a fleet's map between ticks. Each is checked in full before anything is changed.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

use super::step::Doubt;
use super::{Fleet, checked_rate};
use crate::Error;
use crate::grid::Pos;
use crate::moves::{KING, opposite};
use crate::rules::Link;

impl Fleet {
    /// Makes a cell open or a wall. A cell keeps its costs and its layers while it is a wall.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_open((0, 1), false)?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if `pos` is outside the map;
    /// - [`Error::Occupied`] if the new wall would be on an agent.
    pub fn set_open(&mut self, pos: impl Into<Pos>, open: bool) -> Result<(), Error> {
        self.set_cells_open(&[(pos.into(), open)])
    }

    /// Calls [`set_open`](Self::set_open) for each of the `edits`, in order.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// fleet.set_many([((0, 1), false), ((1, 1), false)])?;
    /// assert!(!fleet.is_open((1, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The same as `set_open`. After an error, no cell has changed.
    #[doc(alias = "batch")]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, bool)>,
    ) -> Result<(), Error> {
        self.set_cells_open(&Vec::from_iter(
            edits.into_iter().map(|(pos, open)| (pos.into(), open)),
        ))
    }

    #[inline(never)]
    fn set_cells_open(&mut self, edits: &[(Pos, bool)]) -> Result<(), Error> {
        for &(pos, open) in edits {
            if open {
                self.roadmap.cell(pos)?
            } else {
                self.vacant_cell(pos)?
            };
        }
        for &(pos, open) in edits {
            let cell = self.roadmap.cell(pos)?;
            if self.roadmap.is_open(cell) != open {
                self.roadmap.flip(cell);
                self.note_edit(cell, if open { Doubt::MayBeBeaten } else { Doubt::MayBeBroken });
            }
        }
        Ok(())
    }

    /// Opens a cell, and sets the cost of each step into it, for each unit of length. Steps that
    /// are forbidden stay so. `None` or infinity makes the cell a wall instead.
    ///
    /// Costs say which way agents prefer, but every step takes one tick. They are kept as `f32`,
    /// and limited to the range from 10⁻⁹ to 10¹².
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 2))?;
    /// fleet.set_cost((0, 1), Some(10.0))?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if `pos` is outside the map;
    /// - [`Error::InvalidCost`] if `cost` is negative or NaN;
    /// - [`Error::Occupied`] if a new wall would be on an agent;
    /// - [`Error::TooLarge`] if there is not enough memory for the map's costs.
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: Option<f64>) -> Result<(), Error> {
        self.set_entry_cost(pos.into(), cost.unwrap_or(f64::INFINITY))
    }

    fn set_entry_cost(&mut self, pos: Pos, cost: f64) -> Result<(), Error> {
        let cell = self.roadmap.cell(pos)?;
        let rate = checked_rate(pos, pos, cost)?;
        for direction in (0..self.roadmap.directions).filter(|_| rate.is_finite()) {
            let tail = self.roadmap.beside(cell, opposite(direction));
            let is_on_map = !self.roadmap.layout().is_fringe(tail as usize);
            if is_on_map && self.roadmap.rate(tail, direction).is_finite() {
                self.set_rate(tail, direction, rate)?;
            }
        }
        self.set_open(pos, rate.is_finite())
    }

    /// Sets the cost of the step between two adjacent cells, in that direction only, for each unit
    /// of length. `None` or infinity forbids the step, and also any diagonal whose [corner
    /// rule](crate::Corners) needs it. See [`set_cost`](Self::set_cost) for what costs mean.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 1))?;
    /// fleet.set_step_cost((0, 0), (0, 1), None)?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if either cell is outside the map;
    /// - [`Error::NotNeighbors`] unless one of the fleet's moves leads from `from` to `to`;
    /// - [`Error::InvalidCost`] if `cost` is negative or NaN;
    /// - [`Error::TooLarge`] if there is not enough memory for the map's costs.
    pub fn set_step_cost(
        &mut self,
        from: impl Into<Pos>,
        to: impl Into<Pos>,
        cost: Option<f64>,
    ) -> Result<(), Error> {
        self.set_cost_between(from.into(), to.into(), cost.unwrap_or(f64::INFINITY))
    }

    fn set_cost_between(&mut self, from: Pos, to: Pos, cost: f64) -> Result<(), Error> {
        let (tail, head) = (self.roadmap.cell(from)?, self.roadmap.cell(to)?);
        let direction = self.roadmap.direction(tail, head);
        let direction =
            direction.filter(|&direction| self.roadmap.moves.exists(from, KING[direction]));
        let direction = direction.ok_or(Error::NotNeighbors { from, to })?;
        self.set_rate(tail, direction, checked_rate(from, to, cost)?)
    }

    #[inline(never)]
    fn set_rate(&mut self, tail: u32, direction: usize, rate: f32) -> Result<(), Error> {
        if self.roadmap.rate(tail, direction) != rate {
            self.roadmap.set_rate(tail, direction, rate)?;
            let doubt = if rate.is_finite() { Doubt::MayBeBeaten } else { Doubt::MayBeBroken };
            self.note_edit(self.roadmap.beside(tail, direction), doubt);
        }
        Ok(())
    }

    /// Sets a cell's layers, as a mask of 32 bits. Every cell starts with all 32. To an agent that
    /// shares none of them, the cell is a wall, corners included. Such an agent may still leave the
    /// cell if it is already there.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// const STAFF: u32 = 0b01;
    /// let worker = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_agent_layers(worker, STAFF)?;
    /// fleet.set_layers((0, 3), STAFF)?;
    /// assert!(fleet.plan(100)?.is_some());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if `pos` is outside the map;
    /// - [`Error::TooLarge`] if there is not enough memory for the map's layers.
    #[doc(alias = "faction", alias = "mask")]
    pub fn set_layers(&mut self, pos: impl Into<Pos>, layers: u32) -> Result<(), Error> {
        self.set_cell_layers(pos.into(), layers)
    }

    fn set_cell_layers(&mut self, pos: Pos, layers: u32) -> Result<(), Error> {
        let cell = self.roadmap.cell(pos)?;
        let old = self.roadmap.layers_of(cell);
        if old != layers {
            self.roadmap.set_layers(cell, layers)?;
            let has_gained = layers & !old != 0;
            self.note_edit(cell, if has_gained { Doubt::MayBeBeaten } else { Doubt::MayBeBroken });
        }
        Ok(())
    }

    /// Adds links, which must go [both ways](Link::both_ways). Crossing a link takes one tick, and
    /// costs as much as the map's cheapest step. A link's own cost is ignored, except that an
    /// infinite one leaves the link out. Each call processes all of the fleet's links, so add many
    /// in one call where you can.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.add_links([Link::new((0, 0), (0, 3)).both_ways()])?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`], [`Error::InvalidCost`] or [`Error::OneWayLink`] for a bad link.
    /// After an error, no link has been added.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<(), Error> {
        self.link(links.into_iter().collect())
    }

    fn link(&mut self, links: Vec<Link>) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for link in links {
            link.check_two_way(self.roadmap.layout())?;
            if link.from != link.to && link.cost < f64::INFINITY {
                pairs.push([self.roadmap.cell(link.from)?, self.roadmap.cell(link.to)?]);
            }
        }
        self.relink(&pairs, true);
        Ok(())
    }

    /// Removes the link between each pair of cells, which may be given in either order. A pair with
    /// no link is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.add_links([Link::new((0, 0), (0, 3)).both_ways()])?;
    /// fleet.remove_links([((0, 3), (0, 0))])?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a cell outside the map. After an error, no link has been removed.
    pub fn remove_links(
        &mut self,
        ends: impl IntoIterator<Item = (impl Into<Pos>, impl Into<Pos>)>,
    ) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for (a, b) in ends {
            pairs.push([self.roadmap.cell(a.into())?, self.roadmap.cell(b.into())?]);
        }
        self.relink(&pairs, false);
        Ok(())
    }

    fn relink(&mut self, pairs: &[[u32; 2]], is_linked: bool) {
        self.roadmap.set_linked(pairs, is_linked);
        self.edits.touch_all_cells();
        for &cell in pairs.as_flattened() {
            self.note_edit(cell, if is_linked { Doubt::MayBeBeaten } else { Doubt::MayBeBroken });
        }
    }
}

//! Steps between cells that are not next to each other.

use crate::Error;
use crate::grid::{Layout, Pos};

/// A step from one cell to any other: a portal, a stair, a ferry.
///
/// A link is one-way unless it is made [`both_ways`](Self::both_ways). The rule is not asked about
/// a link, but a wall at either end blocks it. [`Bfs`](crate::Bfs) counts a link as one step.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid, Link};
///
/// let hall = Grid::from_elem((1, 7), true)?;
/// let bfs = Bfs::new(ByTerrain).links([Link::new((0, 0), (0, 6))]);
/// assert_eq!(bfs.distances(&hall, (0, 1))?.to_string(), "1 0 1 2 3 3 2");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "portal", alias = "teleporter", alias = "stairs", alias = "off-mesh link")]
pub struct Link {
    pub(crate) from: Pos,
    pub(crate) to: Pos,
    pub(crate) is_two_way: bool,
    pub(crate) cost: f64,
}

impl Link {
    /// A one-way link that costs 1.
    ///
    /// ```
    /// let trapdoor = brushfire::Link::new((0, 0), (5, 5));
    /// assert_eq!(trapdoor, trapdoor.cost(1.0));
    /// ```
    pub fn new(from: impl Into<Pos>, to: impl Into<Pos>) -> Self {
        Self { from: from.into(), to: to.into(), is_two_way: false, cost: 1.0 }
    }

    /// The same link, which also leads back at the same cost.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid, Link};
    ///
    /// let bfs = Bfs::new(ByTerrain).links([Link::new((0, 0), (0, 3)).both_ways()]);
    /// assert_eq!(bfs.distances(&Grid::from_elem((1, 4), true)?, (0, 3))?.to_string(), "1 2 1 0");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[must_use]
    pub const fn both_ways(mut self) -> Self {
        self.is_two_way = true;
        self
    }

    /// Sets the total cost of taking the link. Infinity closes the link, and a negative or NaN cost
    /// makes every search return [`Error::InvalidCost`].
    ///
    /// ```
    /// use brushfire::{ByTerrain, Dijkstra, Grid, Link, Uniform};
    ///
    /// let dijkstra = Dijkstra::new(Uniform(ByTerrain)).links([Link::new((0, 0), (0, 3)).cost(0.5)]);
    /// let path = dijkstra.path(&Grid::from_elem((1, 4), true)?, (0, 0), (0, 3))?;
    /// assert_eq!(path.unwrap().cost(), 0.5);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[must_use]
    pub const fn cost(mut self, cost: f64) -> Self {
        self.cost = cost;
        self
    }

    /// The link's ends, as `(from, to)`.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Link::new((0, 0), (5, 5)).ends(), (Pos::new(0, 0), Pos::new(5, 5)));
    /// ```
    pub const fn ends(&self) -> (Pos, Pos) {
        (self.from, self.to)
    }

    /// Whether the link can be taken in both directions.
    ///
    /// ```
    /// let trapdoor = brushfire::Link::new((0, 0), (5, 5));
    /// assert!(!trapdoor.is_both_ways() && trapdoor.both_ways().is_both_ways());
    /// ```
    pub const fn is_both_ways(&self) -> bool {
        self.is_two_way
    }

    /// The link's cost: 1, unless [`cost`](Self::cost) has set another.
    ///
    /// ```
    /// assert_eq!(brushfire::Link::new((0, 0), (5, 5)).cost(2.5).get_cost(), 2.5);
    /// ```
    pub const fn get_cost(&self) -> f64 {
        self.cost
    }

    /// False if the cost is negative or NaN.
    pub(crate) fn has_valid_cost(&self) -> bool {
        self.cost >= 0.0
    }

    /// Like [`check`](Self::check), but also rejects a one-way link.
    pub(crate) fn check_two_way(&self, layout: Layout) -> Result<(), Error> {
        self.check(layout)?;
        if self.is_two_way {
            Ok(())
        } else {
            Err(Error::OneWayLink { from: self.from, to: self.to })
        }
    }

    /// Rejects a link that has an end outside the grid, or whose cost is not valid.
    pub(crate) fn check(&self, layout: Layout) -> Result<(), Error> {
        let Self { from, to, cost, .. } = *self;
        layout.check(&[from, to])?;
        if self.has_valid_cost() { Ok(()) } else { Err(Error::InvalidCost { from, to, cost }) }
    }
}

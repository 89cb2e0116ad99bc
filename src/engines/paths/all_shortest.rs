//! Every shortest path at once. They are held as the graph of their steps, and listed only on
//! demand.

use std::fmt;
use std::iter::FusedIterator;

use super::{Path, ShortestDag};
use crate::grid::{Layout, Pos};
use crate::moves::{Board, Frame};

/// Every shortest path between some sources and their nearest goals. Made by `all_shortest` on
/// [`Bfs`](crate::Bfs::all_shortest), [`Dijkstra`](crate::Dijkstra::all_shortest) and
/// [`WithState`](crate::WithState).
///
/// Memory depends on the number of cells on those paths, not on the number of paths. Two paths are
/// distinct if their cells or states differ.
///
/// Two totals tie if they are within the tolerance for rounding that
/// [`Dijkstra::max_cost`](crate::Dijkstra::max_cost) describes. If several steps that each nearly
/// tie could add up to more than that tolerance, the paths through those steps are left out.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid};
///
/// let floor = Grid::from_elem((2, 3), true)?;
/// let all = Bfs::new(ByTerrain).all_shortest(&floor, (0, 0), (1, 1))?.unwrap();
/// assert_eq!((all.steps(), all.count(), all.cells().count()), (2, Some(2), 4));
/// assert!(!all.contains((0, 2)));
/// assert!(all.paths().all(|path| path.steps() == 2));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
pub struct AllShortest {
    layout: Layout,
    frame: Frame,
    dag: ShortestDag,
    steps: usize,
    cost: f64,
    count: Option<u128>,
    /// The indices of the cells on any path, sorted and without repeats.
    in_reading_order: Vec<u32>,
}

impl AllShortest {
    /// The nodes of `dag` are the indices of cells. After a search with state, a cell may be among
    /// them more than once.
    pub(crate) fn new(board: &Board, dag: ShortestDag, cost: f64) -> Self {
        let layout = board.layout;
        let frame = Frame::new(layout, &board.moves);
        let mut in_reading_order = dag.nodes.clone();
        in_reading_order.sort_unstable();
        in_reading_order.dedup();
        let steps = dag.paths().next().map_or(0, |first| first.len() - 1);
        Self { layout, frame, steps, cost, count: dag.count(), dag, in_reading_order }
    }

    /// The number of steps in the first of the [`paths`](Self::paths). No other path has fewer.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(all.steps(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// What each path costs, as [`Path::cost`] gives it.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(all.cost(), 2.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The number of paths. Returns `None` if the number overflows a `u128`, or if a cycle of steps
    /// that cost 0 makes it infinite.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(all.count(), Some(2));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn count(&self) -> Option<u128> {
        self.count
    }

    /// The cells that lie on any of the paths, in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert!(all.cells().eq([(0, 0), (0, 1), (1, 0), (1, 1)].map(Pos::from)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Pos> + FusedIterator + '_ {
        self.in_reading_order.iter().map(|&index| self.layout.pos(index as usize))
    }

    /// Whether `pos` lies on any of the paths.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert!(all.contains((1, 0)) && !all.contains((0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn contains(&self, pos: impl Into<Pos>) -> bool {
        let index = self.layout.checked_index(pos.into());
        index.is_ok_and(|index| self.in_reading_order.binary_search(&(index as u32)).is_ok())
    }

    /// An iterator over the paths. Each path is built only when it is asked for, in time
    /// proportional to its length.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert!(all.paths().any(|path| path.cells()[1] == Pos::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "iter")]
    pub fn paths(&self) -> impl FusedIterator<Item = Path> + '_ {
        self.dag.paths().fuse().map(|indices| {
            let cells = indices.iter().map(|&index| self.layout.pos(index as usize));
            Path::new(cells.collect(), self.cost, self.frame)
        })
    }
}

impl fmt::Debug for AllShortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AllShortest")
            .field("steps", &self.steps)
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}

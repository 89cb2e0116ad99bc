//! The two public types of field: one searched forwards from sources, and one searched backwards
//! from goals.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::Array2;

use super::{Field, Reached, Routes, map_to_array};
use crate::engines::Path;
use crate::grid::{Grid, Pos, write_table};
use crate::kernels::{NO_ZONE, TracedPath, Tree, Zones};
use crate::search::Length;
use crate::support::Private;

/// How far every cell is from its nearest source: in `u32` steps from [`Bfs`](crate::Bfs), or as
/// an `f64` cost from [`Dijkstra`](crate::Dijkstra).
///
/// It prints as aligned columns, with `.` for a cell that was not reached.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid};
///
/// let floor = Grid::parse_with(".#.\n...", |c| Some(c == '.'))?;
/// let table = Bfs::new(ByTerrain).distances(&floor, (0, 0))?;
/// assert_eq!(table.to_string(), "0 . 4\n1 2 3");
/// assert_eq!((table.get((0, 2)), table.get((0, 1))), (Some(4), None));
/// assert_eq!(table.path_to((1, 1)).unwrap().steps(), 2);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "distance map", alias = "distance transform")]
pub struct Distances<D: Length = u32> {
    field: Field,
    /// Set after a search with state. These routes are then used in place of the tree's parents.
    routes: Option<Arc<dyn Routes>>,
    length: PhantomData<D>,
}

/// How far every cell is from its nearest goal, and which way to go. Any number of units can
/// follow one field. It prints as [`Distances`] does.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid, Pos};
///
/// let floor = Grid::parse_with(".#.\n...", |c| Some(c == '.'))?;
/// let flow = Bfs::new(ByTerrain).flow_field(&floor, (0, 2))?;
/// assert_eq!(flow.to_string(), "4 . 0\n3 2 1");
/// assert_eq!(flow.next((0, 0)), Some(Pos::new(1, 0)));
/// assert_eq!(flow.next((0, 2)), None);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "Dijkstra map", alias = "vector field")]
pub struct FlowField<D: Length = u32> {
    field: Field,
    length: PhantomData<D>,
}

/// Defines the methods and traits that both types share. `$search` names the method that makes each
/// type, for the doc examples.
macro_rules! field_methods {
    ($($name:ident from $search:literal),+) => {$(
        impl<D: Length> $name<D> {
            pub(crate) fn field_mut(&mut self) -> &mut Field {
                &mut self.field
            }

            /// The rows and columns of the grid that was searched.
            ///
            /// ```
            /// # use brushfire::*;
            /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
            #[doc = concat!("let field = Bfs::new(ByTerrain).", $search, "(&floor, (0, 0))?;")]
            /// assert_eq!(field.dim(), (1, 4));
            /// # Ok::<(), Error>(())
            /// ```
            pub fn dim(&self) -> (usize, usize) {
                self.field.tree.board.layout.dim()
            }

            /// The distance at `pos`, or `None` if it was not reached or is outside the grid.
            ///
            /// ```
            /// # use brushfire::*;
            /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
            #[doc = concat!("let field = Bfs::new(ByTerrain).", $search, "(&floor, (0, 0))?;")]
            /// assert_eq!((field.get((0, 1)), field.get((0, 3))), (Some(1), None));
            /// # Ok::<(), Error>(())
            /// ```
            pub fn get(&self, pos: impl Into<Pos>) -> Option<D> {
                self.field.tree.get(pos.into()).map(|distance| D::from_cost(distance, Private))
            }

            /// The reached cells with their distances, in reading order.
            ///
            /// ```
            /// # use brushfire::*;
            /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
            #[doc = concat!("let field = Bfs::new(ByTerrain).", $search, "(&floor, (0, 0))?;")]
            /// assert!(field.iter().eq([(Pos::new(0, 0), 0), (Pos::new(0, 1), 1)]));
            /// # Ok::<(), Error>(())
            /// ```
            pub fn iter(&self) -> Reached<'_, D> {
                Reached::new(&self.field.tree)
            }

            /// The distances as an array, with `unreached` in each cell that was not reached.
            ///
            /// ```
            /// # use brushfire::*;
            /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
            #[doc = concat!("let field = Bfs::new(ByTerrain).", $search, "(&floor, (0, 0))?;")]
            /// assert_eq!(field.to_array(99), ndarray::array![[0, 1, 99, 99]]);
            /// # Ok::<(), Error>(())
            /// ```
            pub fn to_array(&self, unreached: D) -> Array2<D> {
                let Tree { board, store, .. } = &self.field.tree;
                let all = unreached.select(
                    |unreached| store.to_steps(board.layout, unreached),
                    |unreached| store.to_costs(board.layout, unreached),
                    Private,
                );
                Array2::from_shape_vec(self.dim(), all).expect("there is a distance for every cell")
            }

            /// An array of what `convert` makes of each cell's distance. It gets `None` for a cell
            /// that was not reached. No array of the distances themselves is made, so an `f32`
            /// result takes only its own 4 bytes for each cell.
            ///
            /// ```
            /// # use brushfire::*;
            /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
            #[doc = concat!("let field = Bfs::new(ByTerrain).", $search, "(&floor, (0, 0))?;")]
            /// let metres = field.map_to_array(|steps| steps.map_or(-1.0, |steps| steps as f32 * 2.5));
            /// assert_eq!(metres, ndarray::array![[0.0, 2.5, -1.0, -1.0]]);
            /// # Ok::<(), Error>(())
            /// ```
            pub fn map_to_array<U>(&self, mut convert: impl FnMut(Option<D>) -> U) -> Array2<U> {
                map_to_array(&self.field.tree, |cost| convert(cost.map(|cost| D::from_cost(cost, Private))))
            }
        }

        impl<'a, D: Length> IntoIterator for &'a $name<D> {
            type Item = (Pos, D);
            type IntoIter = Reached<'a, D>;

            fn into_iter(self) -> Reached<'a, D> {
                self.iter()
            }
        }

        /// Fields are equal if their sizes and distances are. Their choices among equal paths may
        /// differ.
        impl<D: Length> PartialEq for $name<D> {
            fn eq(&self, other: &Self) -> bool {
                self.dim() == other.dim() && self.iter().eq(other)
            }
        }

        impl<D: Length> fmt::Debug for $name<D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.iter()).finish()
            }
        }

        impl<D: Length> fmt::Display for $name<D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_table(f, self.field.tree.board.layout, " ", |pos| self.get(pos))
            }
        }
    )+};
}

field_methods!(Distances from "distances", FlowField from "flow_field");

impl<D: Length> Distances<D> {
    pub(crate) fn of(field: Field) -> Self {
        Self { field, routes: None, length: PhantomData }
    }

    /// For a search with state, whose `tree` has distances but no parents.
    pub(crate) fn with_routes(tree: Tree, routes: Arc<dyn Routes>) -> Self {
        Self { field: Field { tree, recipe: None }, routes: Some(routes), length: PhantomData }
    }

    /// The cell before `pos` on [`path_to`](Self::path_to). Returns `None` at a source, and if
    /// `pos` was not reached.
    ///
    /// After a search with state, the best route to `pos` may pass through the previous cell
    /// without using that cell's own best route. This method then returns `None` too. So following
    /// `previous` repeatedly always retraces `path_to`, but may stop short of the source.
    ///
    /// ```
    /// # use brushfire::*;
    /// let steps = Bfs::new(ByTerrain).distances(&Grid::from_elem((1, 3), true)?, (0, 0))?;
    /// assert_eq!(steps.previous((0, 2)), Some(Pos::new(0, 1)));
    /// assert_eq!(steps.previous((0, 0)), None);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "back link", alias = "predecessor", alias = "parent")]
    pub fn previous(&self, pos: impl Into<Pos>) -> Option<Pos> {
        let pos = pos.into();
        let layout = self.field.tree.board.layout;
        self.field.tree.get(pos)?;
        match &self.routes {
            Some(routes) => {
                Some(layout.pos(routes.cell_before(layout.index(pos) as u32)? as usize))
            }
            None => self.field.tree.parent(pos),
        }
    }

    /// A shortest path from the nearest source to `pos`, or `None` if `pos` was not reached.
    ///
    /// ```
    /// # use brushfire::*;
    /// let table = Bfs::new(ByTerrain).distances(&Grid::from_elem((1, 5), true)?, (0, 0))?;
    /// assert_eq!(table.path_to((0, 3)).unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn path_to(&self, pos: impl Into<Pos>) -> Option<Path> {
        match &self.routes {
            Some(routes) => route_to(&self.field.tree, &**routes, pos.into()),
            None => path_in(&self.field.tree, pos.into()),
        }
    }

    /// Assigns each cell to the source that [`path_to`](Self::path_to) starts from. Returns the
    /// sources in reading order, and an array with each cell's index in that list. A cell that was
    /// not reached has `u32::MAX`. A source on a wall is not listed, nor is a seed that another
    /// undercuts.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 5), vec![true, true, true, true, false])?;
    /// let (sources, zones) = Bfs::new(ByTerrain).distances(&floor, [(0, 3), (0, 0)])?.zones();
    /// assert_eq!(sources, [Pos::new(0, 0), Pos::new(0, 3)]);
    /// assert_eq!(zones, ndarray::array![[0, 0, 1, 1, u32::MAX]]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "allocation", alias = "Voronoi")]
    pub fn zones(&self) -> (Vec<Pos>, Array2<u32>) {
        match &self.routes {
            Some(routes) => zones_of_routes(&self.field.tree, &**routes),
            None => self.field.tree.zones(),
        }
    }

    /// For each cell, the source that [`path_to`](Self::path_to) starts from, or `None` if the cell
    /// was not reached.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid};
    ///
    /// let floor = Grid::from_elem((1, 6), true)?;
    /// let owners = Bfs::new(ByTerrain).distances(&floor, [(0, 0), (0, 5)])?.nearest_sources();
    /// assert_eq!(owners.map(|source| source.unwrap().col).to_string(), "000555");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    #[doc(alias = "Voronoi", alias = "territory")]
    pub fn nearest_sources(&self) -> Grid<Option<Pos>> {
        root_of_each_cell(&self.field.tree, self.zones())
    }
}

impl<D: Length> FlowField<D> {
    pub(crate) fn of(field: Field) -> Self {
        Self { field, length: PhantomData }
    }

    /// The cell to step to from `pos`. `None` at a goal, and where no goal can be reached.
    ///
    /// ```
    /// # use brushfire::*;
    /// let flow = Bfs::new(ByTerrain).flow_field(&Grid::from_elem((1, 6), true)?, [(0, 0), (0, 5)])?;
    /// assert_eq!((flow.next((0, 3)), flow.next((0, 5))), (Some(Pos::new(0, 4)), None));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn next(&self, pos: impl Into<Pos>) -> Option<Pos> {
        let pos = pos.into();
        self.field.tree.get(pos).and_then(|_| self.field.tree.parent(pos))
    }

    /// The path that [`next`](Self::next) follows from `pos` to its nearest goal, or `None` if no
    /// goal can be reached.
    ///
    /// ```
    /// # use brushfire::*;
    /// let flow = Bfs::new(ByTerrain).flow_field(&Grid::from_elem((1, 6), true)?, [(0, 0), (0, 5)])?;
    /// assert_eq!(flow.path_from((0, 3)).unwrap().end(), Pos::new(0, 5));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn path_from(&self, pos: impl Into<Pos>) -> Option<Path> {
        path_in(&self.field.tree, pos.into())
    }

    /// Assigns each cell to the goal that [`next`](Self::next) leads to. Returns the goals in
    /// reading order, and an array with each cell's index in that list. A cell that was not reached
    /// has `u32::MAX`. A goal on a wall is not listed.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 5), vec![true, true, true, true, false])?;
    /// let (goals, zones) = Bfs::new(ByTerrain).flow_field(&floor, [(0, 3), (0, 0)])?.zones();
    /// assert_eq!(goals, [Pos::new(0, 0), Pos::new(0, 3)]);
    /// assert_eq!(zones, ndarray::array![[0, 0, 1, 1, u32::MAX]]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "allocation", alias = "Voronoi")]
    pub fn zones(&self) -> (Vec<Pos>, Array2<u32>) {
        self.field.tree.zones()
    }

    /// For each cell, the goal that [`next`](Self::next) leads to, or `None` if no goal can be
    /// reached.
    ///
    /// ```
    /// # use brushfire::*;
    /// let flow = Bfs::new(ByTerrain).flow_field(&Grid::from_elem((1, 6), true)?, [(0, 0), (0, 5)])?;
    /// assert_eq!(flow.nearest_goals().map(|goal| goal.unwrap().col).to_string(), "000555");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    #[doc(alias = "Voronoi", alias = "catchment")]
    pub fn nearest_goals(&self) -> Grid<Option<Pos>> {
        root_of_each_cell(&self.field.tree, self.zones())
    }
}

/// The path between `end` and its root, in the direction of travel. This and the functions
/// below stand outside the `impl`s so that they are compiled once, whatever the type of the
/// distances.
fn path_in(tree: &Tree, end: Pos) -> Option<Path> {
    Some(Path::along(&tree.board, tree.trace(end)?))
}

/// The cells of the best route to `end`, after a search with state.
fn route_to(tree: &Tree, routes: &dyn Routes, end: Pos) -> Option<Path> {
    let cost = tree.get(end)?;
    let layout = tree.board.layout;
    let cells = routes
        .cells_to(layout.index(end) as u32)?
        .into_iter()
        .map(|cell| layout.pos(cell as usize))
        .collect();
    Some(Path::along(&tree.board, TracedPath { cells, cost }))
}

/// After a search with state, a source's own best route may start from another source. So the
/// sources are listed first, and are not found as the ends of chains of parents.
fn zones_of_routes(tree: &Tree, routes: &dyn Routes) -> Zones {
    let layout = tree.board.layout;
    let source_of = |pos| routes.source_of(layout.index(pos) as u32);
    let mut sources = Vec::with_capacity(tree.store.cells_held().min(layout.len()));
    tree.for_each_reached(&mut |pos| sources.extend(source_of(pos)));
    sources.sort_unstable();
    sources.dedup();
    sources.shrink_to_fit();
    let mut zones = vec![NO_ZONE; layout.rows * layout.cols];
    tree.for_each_reached(&mut |pos| {
        let zone = source_of(pos).and_then(|source| sources.binary_search(&source).ok());
        zones[layout.number(pos) as usize] = zone.map_or(NO_ZONE, |zone| zone as u32);
    });
    let zones =
        Array2::from_shape_vec(layout.dim(), zones).expect("there is a zone for every cell");
    (sources.iter().map(|&source| layout.pos(source as usize)).collect(), zones)
}

fn root_of_each_cell(tree: &Tree, (roots, zones): Zones) -> Grid<Option<Pos>> {
    Grid::over(tree.board.layout, |pos| roots.get(zones[(pos.row, pos.col)] as usize).copied())
}

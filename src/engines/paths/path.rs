//! A path: its cells and its cost, with enough of the board to tell where it turns.

use std::fmt::Display;
use std::iter::FusedIterator;
use std::{slice, vec};

use crate::Error;
use crate::grid::{Grid, Pos};
use crate::kernels::TracedPath;
use crate::moves::{Board, Frame};
use crate::support::check_invariant;

/// An optimal route: every cell from its source to its goal, both included. A path from a
/// [`PendingPath`](crate::PendingPath) may not be optimal if the grid was edited during the search.
///
/// The same call gives the same path on every run and platform. The choice among equally short
/// paths may change between releases.
///
/// ```
/// use brushfire::{Grid, Pos, shortest_path};
///
/// let floor = Grid::parse_with("...\n##.", |c| Some(c == '.'))?;
/// let path = shortest_path(&floor, (0, 0), (1, 2))?.unwrap();
/// assert_eq!((path.steps(), path.cells().len(), path.cost()), (3, 4, 3.0));
/// assert!(path.waypoints().eq([Pos::new(0, 0), Pos::new(0, 2), Pos::new(1, 2)]));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    cells: Vec<Pos>,
    cost: f64,
    /// Needed to tell a turn from a straight line that crosses a joined edge or runs along
    /// staggered hexes.
    pub(crate) frame: Frame,
}

impl Path {
    pub(crate) fn new(cells: Vec<Pos>, cost: f64, frame: Frame) -> Self {
        check_invariant!(!cells.is_empty());
        Self { cells, cost, frame }
    }

    /// Makes a `Path` from a traced path, with its cells in the order of travel.
    pub(crate) fn along(board: &Board, traced: TracedPath) -> Self {
        let TracedPath { mut cells, cost } = traced;
        // A trace runs back to where the search began, which in a backward search is the goal.
        if !board.backward {
            cells.reverse();
        }
        Self::new(cells, cost, Frame::new(board.layout, &board.moves))
    }

    /// The cells in the order of travel. There is at least one.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with("..\n#.", |c| Some(c == '.'))?;
    /// let path = shortest_path(&floor, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.cells(), [(0, 0), (0, 1), (1, 1)].map(Pos::from));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// Consumes the path and returns its cells.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with("..\n#.", |c| Some(c == '.'))?;
    /// let path = shortest_path(&floor, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.into_cells().pop(), Some(Pos::new(1, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn into_cells(self) -> Vec<Pos> {
        self.cells
    }

    /// An iterator over [`cells`](Self::cells).
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with("..\n#.", |c| Some(c == '.'))?;
    /// let path = shortest_path(&floor, (0, 0), (1, 1))?.unwrap();
    /// assert!(path.iter().all(|pos| floor[pos]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn iter(&self) -> slice::Iter<'_, Pos> {
        self.cells.iter()
    }

    /// The number of steps: one fewer than the cells.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with("..\n#.", |c| Some(c == '.'))?;
    /// let path = shortest_path(&floor, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.steps(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "len", alias = "length")]
    pub fn steps(&self) -> usize {
        self.cells.len() - 1
    }

    /// The total that the engine minimised: for [`Bfs`](crate::Bfs), the number of steps.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with("..\n#.", |c| Some(c == '.'))?;
    /// let path = shortest_path(&floor, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.cost(), 2.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The source that the path starts from.
    ///
    /// ```
    /// # use brushfire::*;
    /// let path = shortest_path(&Grid::from_elem((1, 9), true)?, [(0, 0), (0, 8)], (0, 6))?.unwrap();
    /// assert_eq!(path.start(), Pos::new(0, 8));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn start(&self) -> Pos {
        self.cells[0]
    }

    /// The cell that the path ends at.
    ///
    /// ```
    /// # use brushfire::*;
    /// let path = shortest_path(&Grid::from_elem((1, 9), true)?, (0, 6), [(0, 0), (0, 8)])?.unwrap();
    /// assert_eq!(path.end(), Pos::new(0, 8));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn end(&self) -> Pos {
        self.cells[self.steps()]
    }

    /// The two ends of the path and the cells where it turns. A path of one cell gives that cell
    /// once. Going straight along hexes, or straight across the edge of a wrapping board, does not
    /// count as a turn.
    ///
    /// ```
    /// # use brushfire::*;
    /// let path = shortest_path(&Grid::from_elem((1, 9), true)?, (0, 0), (0, 8))?.unwrap();
    /// assert!(path.waypoints().eq([Pos::new(0, 0), Pos::new(0, 8)]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn waypoints(&self) -> impl FusedIterator<Item = Pos> + '_ {
        let shift = |step: usize| self.frame.displacement(self.cells[step], self.cells[step + 1]);
        (0..self.cells.len())
            .filter(move |&at| at == 0 || at == self.steps() || shift(at - 1) != shift(at))
            .map(|at| self.cells[at])
    }

    /// Prints `grid` with an arrow in place of each cell that the path leaves. A step that stays on
    /// its cell is drawn as `↻`. A cell that the path leaves twice shows the later step.
    ///
    /// ```
    /// use brushfire::{Bfs, Grid, Passable};
    ///
    /// let maze: Grid<char> = "S#E\n...".parse()?;
    /// let path = Bfs::new(Passable(|cell: &char| *cell != '#')).path(&maze, (0, 0), (0, 2))?;
    /// assert_eq!(path.unwrap().draw(&maze)?, "↓#E\n→→↑");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] if the path leaves the grid, and [`Error::TooLarge`] if there is no
    /// memory for the text.
    #[doc(alias = "overlay", alias = "render")]
    pub fn draw<T: Display>(&self, grid: &Grid<T>) -> Result<String, Error> {
        const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '↻', '→'], ['↙', '↓', '↘']];
        grid.layout().check(&self.cells)?;
        let mut marks: Grid<Option<char>> = grid.try_map(|_| None)?;
        for pair in self.cells.windows(2) {
            let shift = self.frame.displacement(pair[0], pair[1]);
            let [down, right] = shift.map(|part| (part.signum() + 1) as usize);
            marks[pair[0]] = Some(ARROWS[down][right]);
        }
        let cell = |pos| marks[pos].as_ref().map_or(&grid[pos] as &dyn Display, |arrow| arrow);
        let drawn = Grid::from_fn(grid.dim(), cell)?;
        // The text has about a byte for each cell. While a string doubles, its old and new buffers
        // together take three times that.
        grid.layout().check_memory_per_cell(3)?;
        Ok(drawn.to_string())
    }
}

impl IntoIterator for Path {
    type Item = Pos;
    type IntoIter = vec::IntoIter<Pos>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.into_iter()
    }
}

impl<'a> IntoIterator for &'a Path {
    type Item = &'a Pos;
    type IntoIter = slice::Iter<'a, Pos>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

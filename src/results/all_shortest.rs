use std::fmt;
use std::ops::Range;

use super::Path;
use crate::rules::Plane;
use crate::values::{Layout, Pos};

/// Every shortest path between some sources and their nearest goals. Made by
/// [`Bfs::all_shortest`](crate::Bfs::all_shortest).
///
/// Its size follows the cells on those paths, however many paths there are. Two paths differ if
/// their cells do.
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
    plane: Plane,
    steps: usize,
    count: Option<u128>,
    /// The cells' indices: the goals, then those a step before them, and so on.
    nodes: Vec<u32>,
    /// The nodes that follow node `n` are at `bounds[n]..bounds[n + 1]` in `onward`.
    bounds: Vec<usize>,
    onward: Vec<u32>,
    sources: Range<usize>,
    in_reading_order: Vec<u32>,
}

impl AllShortest {
    /// Works back from `goals`, which are `steps` away. `before` is given a cell and a distance, and
    /// reports the cells at that distance that lead to it.
    pub(crate) fn new(
        (layout, plane): (Layout, Plane),
        goals: Vec<u32>,
        steps: u32,
        before: impl Fn(u32, u32, &mut dyn FnMut(u32)),
    ) -> Self {
        let (mut layer, mut counts) = (0..goals.len(), vec![Some(1_u128); goals.len()]);
        let (mut bounds, mut onward) = (vec![0; goals.len() + 1], Vec::new());
        let (mut nodes, mut edges) = (goals, Vec::new());
        for distance in (0..steps).rev() {
            edges.clear();
            for node in layer.clone() {
                before(nodes[node], distance, &mut |from| edges.push((from, node as u32)));
            }
            edges.sort_unstable();
            // On a narrow wrapping board, two moves may join the same cells.
            edges.dedup();
            let add_node = |edges: &[(u32, u32)]| {
                nodes.push(edges[0].0);
                onward.extend(edges.iter().map(|&(_, to)| to));
                bounds.push(onward.len());
                total(edges.iter().map(|&(_, to)| counts[to as usize - layer.start]))
            };
            counts = edges.chunk_by(|a, b| a.0 == b.0).map(add_node).collect();
            layer = layer.end..nodes.len();
        }
        let mut in_reading_order = nodes.clone();
        in_reading_order.sort_unstable();
        let (steps, count) = (steps as usize, total(counts.into_iter()));
        Self {
            layout,
            plane,
            steps,
            count,
            nodes,
            bounds,
            onward,
            sources: layer,
            in_reading_order,
        }
    }

    /// The steps in each path.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The steps in each path, as [`Path::cost`] gives them.
    pub fn cost(&self) -> f64 {
        self.steps as f64
    }

    /// How many paths there are, or `None` if that is too many for a `u128`.
    pub fn count(&self) -> Option<u128> {
        self.count
    }

    /// The cells that lie on any of the paths, in reading order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Pos> + '_ {
        self.in_reading_order.iter().map(|&index| self.layout.pos(index as usize))
    }

    /// Whether `pos` lies on any of the paths.
    pub fn contains(&self, pos: impl Into<Pos>) -> bool {
        let index = self.layout.checked_index(pos.into());
        index.is_ok_and(|index| self.in_reading_order.binary_search(&(index as u32)).is_ok())
    }

    /// The paths, each made only when it is asked for, in time that follows its length.
    #[doc(alias = "iter")]
    pub fn paths(&self) -> impl Iterator<Item = Path> + '_ {
        // For each cell of the last path, the choices that remain, its own first.
        let mut choices = vec![self.sources.clone()];
        std::iter::from_fn(move || {
            let node = |depth, choice: &Range<usize>| match depth {
                0 => choice.start,
                _ => self.onward[choice.start] as usize,
            };
            while choices.len() <= self.steps {
                let last = node(choices.len().checked_sub(1)?, choices.last()?);
                choices.push(self.bounds[last]..self.bounds[last + 1]);
            }
            let indices =
                choices.iter().enumerate().map(|(depth, choice)| self.nodes[node(depth, choice)]);
            let cells = indices.map(|index| self.layout.pos(index as usize)).collect();
            while choices.pop_if(|choice| choice.len() == 1).is_some() {}
            if let Some(choice) = choices.last_mut() {
                choice.start += 1;
            }
            Some(Path::new(cells, self.cost(), self.plane))
        })
    }
}

fn total(mut counts: impl Iterator<Item = Option<u128>>) -> Option<u128> {
    counts.try_fold(0_u128, |sum, count| sum.checked_add(count?))
}

impl fmt::Debug for AllShortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AllShortest")
            .field("steps", &self.steps)
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}

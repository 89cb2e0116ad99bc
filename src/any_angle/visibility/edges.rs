//! Finds a corner's edges, and caches as many as there is room for.
//!
//! If many corners all see each other, the number of edges is quadratic. So the stored edges are
//! only a cache. A query finds the edges that are missing, and adds them while there is room. No
//! answer depends on what the cache holds.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::scan::{Fan, Scanner, Slopes, corner_along_line};
use super::{Corner, VisibilityGraph, push_sparingly};
use crate::Error;
use crate::any_angle::tuning::{EDGES_PER_CELL, SAMPLED_CORNERS};
use crate::grid::{Layout, Pos};

/// A corner's edges: the length of the first quadrant's list, that list, and then the second's.
pub(super) struct EdgeLists<'a>(Cow<'a, [u32]>);

impl EdgeLists<'_> {
    /// The corners that a quadrant's edges lead to, from the wall outwards.
    #[inline]
    pub fn in_quadrant(&self, quadrant: usize) -> &[u32] {
        let (first, second) = self.0[1..].split_at(self.0[0] as usize);
        [first, second][quadrant]
    }
}

pub(super) struct EdgeCache {
    /// Each corner's [`EdgeLists`], if they are cached.
    lists: Vec<OnceLock<Box<[u32]>>>,
    /// How many more `u32`s the lists may hold in total.
    room: AtomicUsize,
}

impl EdgeCache {
    pub fn new(layout: Layout, corner_count: usize) -> Result<Self, Error> {
        layout.check_memory(size_of::<OnceLock<Box<[u32]>>>().saturating_mul(corner_count))?;
        let room = layout.len().saturating_mul(EDGES_PER_CELL).into();
        Ok(Self { lists: vec![OnceLock::new(); corner_count], room })
    }

    pub fn add_corner(&mut self) {
        push_sparingly(&mut self.lists, OnceLock::new());
    }

    /// Drops a corner's cached edges, and frees their room.
    pub fn forget(&mut self, corner: u32) {
        *self.room.get_mut() += self.lists[corner as usize].take().map_or(0, |lists| lists.len());
    }

    /// Keeps a corner's lists if there is room, unless another thread has just done so.
    fn offer(&self, corner: u32, lists: &[u32]) {
        let has_room =
            self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(lists.len()));
        if has_room.is_ok() && self.lists[corner as usize].set(lists.into()).is_err() {
            self.room.fetch_add(lists.len(), Relaxed);
        }
    }
}

impl Clone for EdgeCache {
    fn clone(&self) -> Self {
        Self { lists: self.lists.clone(), room: self.room.load(Relaxed).into() }
    }
}

impl VisibilityGraph {
    #[inline]
    pub(super) fn edges_of(&self, corner: u32, scanner: &mut Scanner) -> EdgeLists<'_> {
        EdgeLists(match self.cache.lists[corner as usize].get() {
            Some(lists) => Cow::Borrowed(lists),
            None => Cow::Owned(self.find_edges(corner, scanner)),
        })
    }

    /// Caches every corner's edges, if a sample suggests that they all fit. Otherwise the room is
    /// better left for the corners that queries reach.
    pub(super) fn find_edges_if_they_fit(&self) -> Result<(), Error> {
        let scanner = &mut Scanner::default();
        let count = self.corners.len() as u32;
        let spacing = self.corners.len() / SAMPLED_CORNERS + 1;
        let room = self.cache.room.load(Relaxed);
        let sampled: usize =
            (0..count).step_by(spacing).map(|corner| self.edges_of(corner, scanner).0.len()).sum();
        let expected = sampled.saturating_mul(spacing);
        if expected <= room {
            // An allocator's overhead about doubles the size of such short lists.
            self.map.layout.check_memory(
                expected
                    .saturating_mul(2 * size_of::<u32>())
                    .min(room.saturating_mul(size_of::<u32>())),
            )?;
            (0..count).for_each(|corner| drop(self.edges_of(corner, scanner)));
        }
        Ok(())
    }

    /// Scans for a corner's edges, and offers them to the cache.
    #[inline(never)]
    fn find_edges(&self, number: u32, scanner: &mut Scanner) -> Vec<u32> {
        let corner = self.corners[number as usize];
        let from = corner.point();
        let line = from.row as usize;
        let mut lists = Vec::with_capacity(32);
        lists.push(0);
        // Each entry sorts by angle: its high half has the bits of the angle's tangent, and its low
        // half has the number of the edge's head.
        let mut edges: Vec<u128> = Vec::with_capacity(32);
        for quadrant in 0..2 {
            let mut add = |vertex: Pos| {
                let head = self.number_at(vertex);
                let head_corner = self.corners[head as usize];
                if head_corner.is_tangent_from(from) {
                    let bearing = Corner::bearing(quadrant, from, head_corner.point());
                    edges.push(
                        u128::from((bearing.away / bearing.along).to_bits()) << 64
                            | u128::from(head),
                    );
                }
            };
            let (down, right) = corner.diagonal_into(quadrant);
            let row = line - usize::from(down < 0);
            let row_run =
                self.map.run_at(row, from.col).expect("a corner has open cells above and below");
            scanner.scan(
                &self.map,
                Fan::from_point(from, down),
                row_run,
                Slopes::towards(right),
                None,
                &mut add,
            );
            corner_along_line(&self.map, line, from.col, right).map(add);

            edges.sort_unstable();
            if quadrant == 0 {
                lists[0] = edges.len() as u32;
            }
            for edge in edges.drain(..) {
                lists.push(edge as u32);
            }
        }
        self.cache.offer(number, &lists);
        lists
    }
}

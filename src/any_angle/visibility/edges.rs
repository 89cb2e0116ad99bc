//! Finds a corner's edges, and caches as many as there is room for.
//!
//! If many corners all see each other, the number of edges is quadratic. So the stored edges are
//! only a cache. A query finds the edges that are missing, and adds them while there is room. After
//! that, it scans only for the few that keep its path taut. No answer depends on what the cache
//! holds.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use super::corner::Bearing;
use super::scan::{Beam, Scanner, Slopes, corner_along_line};
use super::{Corner, VisibilityGraph, push_sparingly};
use crate::Error;
use crate::any_angle::tuning::{
    BYTES_FOR_CORNERS, BYTES_PER_CORNER, EAGER_EDGES_PER_CORNER, EDGES_PER_CELL, SAMPLED_CORNERS,
};
use crate::grid::{Layout, Pos};

/// A bearing that no edge is wider than.
const WIDEST: Bearing = Bearing { along: 0.0, away: 1.0 };

pub(super) struct EdgeCache {
    /// Each corner's edges, if they are cached: the length of the first quadrant's list, that list,
    /// and then the second's. A list has the corners that the edges lead to, from the wall
    /// outwards.
    lists: Vec<OnceLock<Box<[u32]>>>,
    /// How many more `u32`s the lists may hold in total.
    room: AtomicIsize,
}

impl EdgeCache {
    pub fn new(layout: Layout, corner_count: usize) -> Result<Self, Error> {
        layout.check_memory(size_of::<OnceLock<Box<[u32]>>>().saturating_mul(corner_count))?;
        let room = Self::whole_room(layout, corner_count).into();
        Ok(Self { lists: vec![OnceLock::new(); corner_count], room })
    }

    /// How many `u32`s the lists may hold in all. Many corners leave less memory for them.
    fn whole_room(layout: Layout, corner_count: usize) -> isize {
        let cells = layout.len() as u64;
        let spare_bytes = (BYTES_FOR_CORNERS as u64 * cells)
            .saturating_sub(BYTES_PER_CORNER as u64 * corner_count as u64);
        (spare_bytes / 4).min(EDGES_PER_CELL as u64 * cells).try_into().unwrap_or(isize::MAX)
    }

    pub fn add_corner(&mut self, layout: Layout) {
        let count = self.lists.len();
        *self.room.get_mut() -=
            Self::whole_room(layout, count) - Self::whole_room(layout, count + 1);
        push_sparingly(&mut self.lists, OnceLock::new());
    }

    /// Drops a corner's cached edges, and frees their room.
    pub fn forget(&mut self, corner: u32) {
        *self.room.get_mut() +=
            self.lists[corner as usize].take().map_or(0, |lists| lists.len() as isize);
    }

    /// Keeps a corner's lists, unless another thread has just done so. They may overrun the room
    /// that is left, by no more than their own length.
    fn keep(&self, corner: u32, lists: Vec<u32>) -> &[u32] {
        self.lists[corner as usize].get_or_init(|| {
            self.room.fetch_sub(lists.len() as isize, Relaxed);
            lists[..].into()
        })
    }
}

impl Clone for EdgeCache {
    fn clone(&self) -> Self {
        Self { lists: self.lists.clone(), room: self.room.load(Relaxed).into() }
    }
}

impl VisibilityGraph {
    /// The corners that a corner's edges in `quadrant` lead to. Those that are no wider than
    /// `widest` come first, and the others may be left out. `spare` holds the list if the cache
    /// does not.
    #[inline]
    pub(super) fn edges_of<'a>(
        &'a self,
        corner: u32,
        quadrant: usize,
        widest: Bearing,
        scanner: &mut Scanner,
        spare: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        let lists = match self.cache.lists[corner as usize].get() {
            Some(lists) => lists,
            None if self.cache.room.load(Relaxed) > 0 => self.cache_edges(corner, scanner),
            None => {
                return self.useful_edges(corner, quadrant, widest, None, scanner, spare);
            }
        };
        let (first, second) = lists[1..].split_at(lists[0] as usize);
        [first, second][quadrant]
    }

    /// Scans for a corner's edges in `quadrant` that are no wider than `widest`, and lists their
    /// heads in `heads`. An edge that is longer than `longest_useful(head)` is left out. That limit
    /// must hold for every useful route from this corner to `head`, bent or straight, since the
    /// scan also uses it to drop rays that pass near `head`.
    #[inline(never)]
    pub(super) fn useful_edges<'a>(
        &self,
        corner: u32,
        quadrant: usize,
        widest: Bearing,
        longest_useful: Option<&dyn Fn(u32) -> f64>,
        scanner: &mut Scanner,
        heads: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        heads.clear();
        self.scan_edges(corner, quadrant, widest, longest_useful, scanner, &mut |head, _| {
            heads.push(head)
        });
        heads
    }

    /// Caches every corner's edges, if a sample suggests that they all fit and are quick to find.
    /// Otherwise the work is better left to the queries, each of which reaches only some corners.
    pub(super) fn find_edges_if_few(&self) -> Result<(), Error> {
        let scanner = &mut Scanner::default();
        let count = self.corners.len();
        let layout = self.map.layout;
        let spacing = count / SAMPLED_CORNERS + 1;
        let room = self.cache.room.load(Relaxed) as usize;
        let sampled: usize = (0..count as u32)
            .step_by(spacing)
            .map(|corner| self.find_edges(corner, scanner).len())
            .sum();
        let expected = sampled.saturating_mul(spacing);
        if expected <= room.min(count.saturating_mul(EAGER_EDGES_PER_CORNER).max(layout.len())) {
            // An allocator's overhead about doubles the size of such short lists.
            layout.check_memory(
                expected.saturating_mul(2).min(room).saturating_mul(size_of::<u32>()),
            )?;
            for corner in (0..count as u32).take_while(|_| self.cache.room.load(Relaxed) > 0) {
                self.cache_edges(corner, scanner);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn cache_edges(&self, corner: u32, scanner: &mut Scanner) -> &[u32] {
        self.cache.keep(corner, self.find_edges(corner, scanner))
    }

    /// All of a corner's edges, in the form that the cache keeps.
    fn find_edges(&self, corner: u32, scanner: &mut Scanner) -> Vec<u32> {
        let mut lists = Vec::with_capacity(32);
        lists.push(0);
        // Each entry sorts by angle: its high half has the bits of the angle's tangent, and its low
        // half has the number of the edge's head.
        let mut edges: Vec<u128> = Vec::with_capacity(32);
        for quadrant in 0..2 {
            self.scan_edges(corner, quadrant, WIDEST, None, scanner, &mut |head, bearing| {
                edges.push(
                    u128::from((bearing.away / bearing.along).to_bits()) << 64 | u128::from(head),
                );
            });
            edges.sort_unstable();
            if quadrant == 0 {
                lists[0] = edges.len() as u32;
            }
            for edge in edges.drain(..) {
                lists.push(edge as u32);
            }
        }
        lists
    }

    /// Calls `visit` with the head and the bearing of each of the
    /// [`useful_edges`](Self::useful_edges).
    #[inline(never)]
    fn scan_edges(
        &self,
        number: u32,
        quadrant: usize,
        widest: Bearing,
        longest_useful: Option<&dyn Fn(u32) -> f64>,
        scanner: &mut Scanner,
        visit: &mut dyn FnMut(u32, Bearing),
    ) {
        let corner = self.corners[number as usize];
        let from = corner.point();
        let line = from.row as usize;
        let mut add = |vertex: Pos| {
            let head = self.number_at(vertex);
            let head_corner = self.corners[head as usize];
            let bearing = Corner::bearing(quadrant, from, head_corner.point());
            let is_useful = || {
                longest_useful
                    .is_none_or(|longest| from.distance_to(head_corner.point()) <= longest(head))
            };
            if head_corner.is_tangent_from(from) && !bearing.is_wider_than(widest) && is_useful() {
                visit(head, bearing);
            }
        };
        let at_vertex = longest_useful.map(|longest| move |vertex| longest(self.number_at(vertex)));
        let (down, right) = corner.diagonal_into(quadrant);
        // The wall's side is vertical in the first quadrant, and horizontal in the second. If the
        // path starts at this corner, `widest` is 0/0. `min` and `max` ignore the NaN, so the whole
        // quadrant is scanned.
        let slopes = match quadrant {
            0 => Slopes::leaning(right, 0.0, (widest.away / widest.along).min(f64::INFINITY)),
            _ => Slopes::leaning(right, (widest.along / widest.away).max(0.0), f64::INFINITY),
        };
        let row = line - usize::from(down < 0);
        let row_run =
            self.map.run_at(row, from.col).expect("a corner has open cells above and below");
        scanner.scan_outwards(
            &self.map,
            from,
            (down, right),
            Beam { row_run, slopes },
            at_vertex,
            &mut add,
        );
        corner_along_line(&self.map, line, from.col, right).map(add);
    }
}

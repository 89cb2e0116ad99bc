//! A member's *guide* is a path to its goal. The member need not follow it exactly, but steers by a
//! [`Window`] over its first part (Chen, Harabor, Li and Stuckey, *Traffic flow optimisation for
//! lifelong multi-agent path finding*, AAAI 2024).

use super::Traffic;
use super::frame::Frame;
use super::window::Window;
use crate::fleet::NONE;
use crate::fleet::roadmap::{Access, Roadmap};
use crate::fleet::tuning::{NEAR_WAYPOINT, WINDOW_SIDE};

#[derive(Clone)]
pub(in crate::fleet) struct Guide {
    /// The path in reverse, from the goal back to where the member was when its window last moved.
    /// It is empty if there is no path, or if none has been sought. Edits may have broken it.
    pub cells: Vec<u32>,
    /// The cell at which the path ends, or `NONE`. Reading that from `cells` in every tick would
    /// miss the cache.
    pub end: u32,
    pub doubt: Doubt,
    /// The window along `cells`, unless it has yet to be filled.
    pub window: Option<Window>,
    /// The index in `cells` of the window's waypoint.
    waypoint_index: usize,
}

/// Why a guide may need to be replaced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(in crate::fleet) enum Doubt {
    None,
    /// An edit has shut some step, which may be on the guide.
    MayBeBroken,
    /// An edit may have made another way better.
    MayBeBeaten,
    /// The guide is of no use, so the member needs another before it can move.
    Useless,
}

impl Guide {
    /// No path has been sought.
    pub const WANTED: Self = Self {
        cells: Vec::new(),
        end: NONE,
        doubt: Doubt::Useless,
        window: None,
        waypoint_index: 0,
    };
    /// Replaces the path. An empty one means that there is no way to the goal.
    #[inline(never)]
    pub fn replace(&mut self, roadmap: &Roadmap, traffic: &mut Traffic, cells: Vec<u32>) {
        traffic.count(roadmap, &self.cells, -1);
        traffic.count(roadmap, &cells, 1);
        let end = cells.first().copied().unwrap_or(NONE);
        *self = Self { cells, end, doubt: Doubt::None, window: None, waypoint_index: 0 };
    }

    /// Drops the path, so that another is sought when the member next wants to move.
    pub fn discard(&mut self, roadmap: &Roadmap, traffic: &mut Traffic) {
        self.replace(roadmap, traffic, Vec::new());
        self.doubt = Doubt::Useless;
    }

    /// Whether a member may take every step of the path.
    pub fn is_whole(&self, roadmap: &Roadmap, access: Access) -> bool {
        self.cells.windows(2).all(|step| roadmap.is_move(step[1], step[0], access))
    }

    /// Whether there is a window, and it has a way from `cell` to its waypoint.
    pub fn is_in_reach(&self, roadmap: &Roadmap, cell: u32) -> bool {
        self.window.as_ref().is_some_and(|window| window.cost_left(roadmap, cell) < f32::INFINITY)
    }

    /// Makes sure that the window suits a member on `cell`, and moves the window on if the member
    /// is near its waypoint or its edge. Returns false if the member has no way to the waypoint.
    /// The path must not be empty.
    #[inline]
    pub fn follow(
        &mut self,
        roadmap: &Roadmap,
        traffic: &mut Traffic,
        cell: u32,
        layers: u32,
    ) -> bool {
        let window = match &self.window {
            Some(window) => window,
            None => self.fill_window(roadmap, layers),
        };
        if window.cost_left(roadmap, cell) == f32::INFINITY {
            return false;
        }
        let frame = window.frame;
        let pos = roadmap.pos(cell);
        let (down, right) = pos.offset_to(roadmap.pos(frame.waypoint));
        let is_near = down.unsigned_abs() + right.unsigned_abs() <= NEAR_WAYPOINT;
        if is_near && self.waypoint_index > 0 || !frame.surrounds(roadmap, pos) {
            return self.move_window(roadmap, traffic, cell, layers);
        }
        true
    }

    /// Makes the path start from `cell`, and lays the window along its new start. Returns false if
    /// the member has no way to the new waypoint.
    #[inline(never)]
    fn move_window(
        &mut self,
        roadmap: &Roadmap,
        traffic: &mut Traffic,
        cell: u32,
        layers: u32,
    ) -> bool {
        let way = self.way_to_waypoint(roadmap, cell, layers);
        let kept = self.waypoint_index;
        traffic.count(roadmap, &self.cells[kept..], -1);
        self.cells.truncate(kept);
        self.cells.extend(way.iter().rev());
        traffic.count(roadmap, &self.cells[kept..], 1);
        // The member is its own waypoint if the path goes on by a link that has been removed.
        let cost_left = self.fill_window(roadmap, layers).cost_left(roadmap, cell);
        0.0 < cost_left && cost_left < f32::INFINITY
    }

    #[inline(never)]
    fn fill_window(&mut self, roadmap: &Roadmap, layers: u32) -> &Window {
        let (frame, covered) = Frame::along(roadmap, &self.cells);
        self.waypoint_index = self.cells.len() - 1 - covered;

        let window = self.window.get_or_insert_with(|| Window::blank(frame));
        window.fill(roadmap, frame, layers, &self.cells[self.waypoint_index..]);
        window
    }

    /// The cells from `cell` to the waypoint, which must be [in reach](Self::is_in_reach).
    #[inline(never)]
    fn way_to_waypoint(&self, roadmap: &Roadmap, cell: u32, layers: u32) -> Vec<u32> {
        let mut way = Vec::with_capacity(2 * WINDOW_SIDE);
        let mut next = Some(cell);
        while let Some(cell) = next {
            way.push(cell);
            next = self.window.as_ref().and_then(|window| window.next(roadmap, cell, layers));
        }
        way
    }

    /// The cells from `cell` towards the goal, up to `most` steps, and the number of steps in the
    /// whole way. The waypoint must be [in reach](Self::is_in_reach).
    pub fn way_ahead(
        &self,
        roadmap: &Roadmap,
        cell: u32,
        layers: u32,
        most: usize,
    ) -> (Vec<u32>, usize) {
        let mut way = self.way_to_waypoint(roadmap, cell, layers);
        let steps = way.len() - 1 + self.waypoint_index;
        way.extend(self.cells[..self.waypoint_index].iter().rev().take(most));
        way.truncate(most.saturating_add(1));
        (way, steps)
    }
}

//! Records which open cells are connected, by giving each of a map's [`Patches`] the number of its
//! region. [`races`](super::races) keeps those numbers correct through edits.

use super::tuning::SAMPLED_CELLS;
use super::{LinkedPatches, Patches};
use crate::grid::{Pos, Tiling};
use crate::moves::Board;
use crate::search::{Fifo, LinkIndex, Parent, Visited};
use crate::support::{Paged, Pooled};

/// The region of every open cell. Two open cells are connected if their regions have the same
/// number.
#[derive(Clone)]
pub(crate) struct Components {
    pub(super) patches: Patches,
    /// The highest number that a region has had.
    pub(super) last_region: u32,
    /// The numbers of regions that are gone, to be used again.
    pub(super) unused: Vec<u32>,
    /// The number of blocks, patches and links that [`Self::label_all`] looked at when it last ran.
    pub(super) work_to_label_all: usize,
}

/// The region that has the most cells in a sample.
#[derive(Clone, Copy)]
pub(crate) struct LargestRegion {
    /// The region's first sampled cell, in reading order.
    pub cell: Pos,
    /// How many of the sampled cells are in the region.
    pub samples: u32,
}

/// The patches that a search has reached.
pub(super) struct SeenPatches {
    is_seen: Pooled<Paged<bool>>,
    pub list: Vec<u32>,
}

impl SeenPatches {
    pub fn none(patches: &Patches) -> Self {
        let mut is_seen = Pooled::<Paged<bool>>::take();
        is_seen.cover(patches.len());
        Self { is_seen, list: Vec::new() }
    }
}

impl Visited for SeenPatches {
    #[inline]
    fn contains(&self, node: u32) -> bool {
        self.is_seen.get(node as usize)
    }

    #[inline]
    fn insert(&mut self, node: u32, _: u32, _: Parent, _: u32) {
        *self.is_seen.get_mut(node as usize) = true;
        self.list.push(node);
    }
}

impl Components {
    /// The most memory that the components take for each cell. A chequerboard is the worst case.
    pub const BYTES_PER_CELL: usize = 4;

    /// Finds the regions. The board's moves must all be to adjacent cells. `open` is 1 at each open
    /// cell's index, and 0 elsewhere.
    pub fn new(board: Board, open: Vec<u8>, links: &LinkIndex) -> Self {
        let patches = Patches::new(board, open);
        let mut components =
            Self { patches, last_region: 0, unused: Vec::new(), work_to_label_all: 0 };
        components.label_all(links);
        components
    }

    /// Finds and numbers every region from scratch.
    pub(super) fn label_all(&mut self, links: &LinkIndex) {
        self.patches.refresh();
        self.patches.reset_regions();
        self.last_region = 0;
        self.unused.clear();
        self.work_to_label_all = Tiling::of(self.patches.board.layout).len();
        // The searches share one visited set, so each unseen patch starts a new region.
        let mut seen = SeenPatches::none(&self.patches);
        for patch in self.patches.all() {
            self.work_to_label_all = self.work_to_label_all.saturating_add(1);
            if !seen.contains(patch) {
                let mut search = Fifo::new(seen, vec![patch]);
                let mut space = LinkedPatches::new(&self.patches, links);
                search.exhaust(&mut space);
                self.work_to_label_all = self.work_to_label_all.saturating_add(space.links_scanned);
                let region = self.new_region();
                seen = search.visited;
                self.relabel(&seen.list, region);
                seen.list.clear();
            }
        }
    }

    /// Whether both cells are open and in the same region.
    #[inline]
    pub fn connects(&self, a: Pos, b: Pos) -> bool {
        self.patches.region_at(a).is_some_and(|region| Some(region) == self.patches.region_at(b))
    }

    /// Returns a test of whether a cell is connected to `start`, or `None` if `start` is a wall.
    #[inline]
    pub fn region_of(&self, start: Pos) -> Option<impl Fn(Pos) -> bool + '_> {
        let region = self.patches.region_at(start)?;
        Some(move |pos| self.patches.region_at(pos) == Some(region))
    }

    /// Estimates the largest region from a sample of the cells. Returns `None` if no cell is open.
    pub fn largest(&self) -> Option<LargestRegion> {
        let layout = self.patches.board.layout;
        // Each entry has an open cell's region in its high half, and the cell's index in its low
        // half.
        let mut sampled: Vec<u128> = Vec::new();
        let mut add = |pos| {
            let region = self.patches.region_at(pos)?;
            sampled.push(u128::from(region) << 64 | layout.index(pos) as u128);
            Some(())
        };
        if layout.sample(SAMPLED_CELLS).filter_map(&mut add).count() == 0 {
            // The sample can miss every open cell of a map that is nearly all walls.
            layout.positions().find_map(add)?;
        }
        sampled.sort_unstable();
        let mut largest = LargestRegion { cell: Pos::default(), samples: 0 };
        for region in sampled.chunk_by(|a, b| a >> 64 == b >> 64) {
            let cell = layout.pos(region[0] as u64 as usize);
            let samples = region.len() as u32;
            // Ties must not be broken by the regions' numbers, which depend on the history of
            // edits.
            if (samples, cell) > (largest.samples, largest.cell) {
                largest = LargestRegion { cell, samples };
            }
        }
        Some(largest)
    }

    pub(super) fn relabel(&mut self, patches: &[u32], region: u32) {
        for &patch in patches {
            self.patches.set_region(patch, region);
        }
    }

    pub(super) fn new_region(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.last_region += 1;
            self.last_region
        })
    }
}

//! Finds the patches of one block in two scans (He, Chao and Suzuki, *A run-based two-scan labeling
//! algorithm*, 2008).
//!
//! The first scan cuts each row into runs of open cells, and unites each run with the runs that it
//! touches in the row above. The second scan makes each set of runs a patch, and writes the patch's
//! label to its cells. Building a router is mostly this work, so the scans keep their scratch
//! memory on the stack.

use super::bits::{EVEN_COLS, ODD_COLS, lowest_run, open_bits};
use super::numbering::{index_of_label, label_of_index};
use super::{BlockArea, INITIAL_REGION, Patches};
use crate::grid::{BLOCK, Pos};
use crate::moves::Offset;
use crate::support::UnionFind;

/// The most runs in a block. A row has the most when open cells and walls alternate.
const MAX_RUNS: usize = BLOCK * BLOCK / 2;

const UP_LEFT: Offset = (-1, -1);
const UP_RIGHT: Offset = (-1, 1);

/// Consecutive open cells in one row of a block.
#[derive(Clone, Copy)]
struct OpenRun {
    /// The layout's index of its first cell.
    first: usize,
    /// A bit for each of its columns.
    cols: u32,
}

/// The runs of a block, numbered in reading order, and which of them are connected.
struct BlockRuns {
    runs: [OpenRun; MAX_RUNS],
    count: usize,
    sets: UnionFind<[u32; MAX_RUNS]>,
}

/// What the first scan remembers of a row while it reads the next.
struct ScannedRow {
    open: u32,
    /// For each column that has an open cell, the number of that cell's run. The second half is
    /// padding for [`Self::note_run`].
    run_at: [u8; 2 * BLOCK],
}

/// The columns of a row from which a diagonal leads to the row above.
#[derive(Clone, Copy)]
struct UpwardDiagonals {
    to_left: u32,
    to_right: u32,
}

impl Patches {
    /// Gives a block new patches. Each patch takes the region that its first cell had.
    pub(super) fn label_block(&mut self, block: usize) {
        let mut runs = BlockRuns::new();
        self.find_runs(self.area(block), &mut runs);
        self.write_labels(block, &runs);
    }

    /// The first scan.
    #[inline(always)]
    fn find_runs(&self, area: BlockArea, runs: &mut BlockRuns) {
        let layout = self.board.layout;
        // On hexagons, even and odd rows may have different diagonals.
        let diagonals = [0, 1].map(|row| self.upward_diagonals(area.origin.shifted((row, 0))));
        let mut above = ScannedRow::new(0);
        for row in 0..area.height {
            let row_start = layout.index(area.origin) + row * layout.stride();
            let mut current = ScannedRow::new(open_bits(&self.labels[row_start..][..area.width]));
            let mut remaining = current.open;
            while remaining != 0 {
                let cols = lowest_run(remaining);
                remaining ^= cols;
                let first_col = cols.trailing_zeros() as usize;
                let run = runs.push(OpenRun { first: row_start + first_col, cols });
                runs.unite_with_above(run, diagonals[row % 2].reach(cols), &above);
                current.note_run(first_col, run);
            }
            above = current;
        }
    }

    /// The second scan.
    #[inline(always)]
    fn write_labels(&mut self, block: usize, found: &BlockRuns) {
        let regions = &mut self.blocks[block].regions;
        let old_regions = std::mem::take(regions);
        for (nth, run) in found.runs[..found.count].iter().enumerate() {
            let parent = found.sets.parent(nth as u32) as usize;
            let label = if parent == nth {
                // A block that is labelled for the first time has no old regions.
                let old_index = index_of_label(self.labels[run.first]);
                let old_region = old_index.and_then(|local_index| old_regions.get(local_index));
                regions.push(old_region.copied().unwrap_or(INITIAL_REGION));
                label_of_index(regions.len() - 1)
            } else {
                // The parent is an earlier run, so it has its new label already.
                self.labels[found.runs[parent].first]
            };
            self.labels[run.first..][..run.cols.count_ones() as usize].fill(label);
        }
    }

    /// Returns the upward diagonals for the block's row that starts at `row_start`. Moves repeat
    /// every two columns.
    #[inline(always)]
    fn upward_diagonals(&self, row_start: Pos) -> UpwardDiagonals {
        let cols_with = |diagonal: Offset| {
            let exists = |col| {
                self.diagonals_matter()
                    && self.board.moves.exists(row_start.shifted((0, col)), diagonal)
            };
            EVEN_COLS * u32::from(exists(0)) + ODD_COLS * u32::from(exists(1))
        };
        UpwardDiagonals { to_left: cols_with(UP_LEFT), to_right: cols_with(UP_RIGHT) }
    }
}

impl BlockRuns {
    #[inline(always)]
    fn new() -> Self {
        let runs = [OpenRun { first: 0, cols: 0 }; MAX_RUNS];
        Self { runs, count: 0, sets: UnionFind::on_stack() }
    }

    /// Adds a run in a set of its own, and returns its number.
    #[inline(always)]
    fn push(&mut self, run: OpenRun) -> u32 {
        let number = self.count as u32;
        self.runs[self.count] = run;
        self.sets.make_set(number);
        self.count += 1;
        number
    }

    /// Unites a new run with each run above that has a cell in the columns of `reach`.
    #[inline(always)]
    fn unite_with_above(&mut self, run: u32, reach: u32, above: &ScannedRow) {
        let mut touched = reach & above.open;
        let mut root = run;
        while touched != 0 {
            let other = above.run_of_lowest(touched);
            root = self.sets.unite_roots(root, self.sets.root(other));
            touched &= !self.runs[other as usize].cols;
        }
    }
}

impl ScannedRow {
    #[inline(always)]
    fn new(open: u32) -> Self {
        Self { open, run_at: [0; 2 * BLOCK] }
    }

    /// Records a run's number. Runs must be noted from left to right: each call fills a block's
    /// width, which is one vector store, and the next call overwrites the excess.
    #[inline(always)]
    fn note_run(&mut self, first_col: usize, run: u32) {
        self.run_at[first_col..][..BLOCK].fill(run as u8);
    }

    /// The run that holds the lowest set bit of `open`, which must be a subset of this row's open
    /// cells.
    #[inline(always)]
    fn run_of_lowest(&self, open: u32) -> u32 {
        // The remainder does not change the value, but lets the compiler drop a bounds check.
        self.run_at[open.trailing_zeros() as usize % BLOCK].into()
    }
}

impl UpwardDiagonals {
    /// The columns above that one step from `cols` reaches: with every diagonal, `0b0110` gives
    /// `0b1111`.
    #[inline(always)]
    fn reach(self, cols: u32) -> u32 {
        cols | (cols & self.to_left) >> 1 | (cols & self.to_right) << 1
    }
}

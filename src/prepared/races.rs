//! Keeps [`Components`] correct through a batch of edits.
//!
//! An edit that may join or split regions starts a *race*: two searches over the graph of
//! [patches](super::patches), one from each side, which take turns until they meet or one runs out
//! of patches (Even and Shiloach, JACM 28(1), 1981). So the edit looks at patches instead of single
//! cells, and relabels only the smaller side.
//!
//! Once a batch's races have cost as much as labelling every region would, the batch runs no more
//! races, and labels every region when it ends.

use super::tuning::{TURN_DIVISOR, WORK_PER_RACE};
use super::{Components, LinkedPatches, SeenPatches};
use crate::grid::Pos;
use crate::search::{Fifo, LinkIndex, Visited};

/// A batch of edits in progress.
struct Editor<'a> {
    components: &'a mut Components,
    links: &'a LinkIndex,
    /// The work so far, which is mostly the number of patches and links that races have looked at.
    work: usize,
    /// Whether a necessary race was skipped, so that the regions are wrong until all are labelled
    /// again.
    has_given_up: bool,
}

/// The result of a race between two open cells that are not connected. The smaller side is the one
/// whose search ran out of patches first.
struct Separation {
    /// All the patches of the smaller side.
    smaller_patches: Vec<u32>,
    smaller_start: Pos,
    larger_start: Pos,
}

/// One of the two searches of a race.
struct Racer {
    start: Pos,
    search: Fifo<SeenPatches>,
}

impl Components {
    /// Makes each of `cells` open or a wall, as `is_open` says.
    pub fn update(&mut self, links: &LinkIndex, cells: &[Pos], is_open: &dyn Fn(Pos) -> bool) {
        let mut editor = Editor::new(self, links);
        // Cells are opened first, so that merely moving a wall does not split a region.
        for &pos in cells {
            if !editor.is_open(pos) && is_open(pos) {
                editor.open(pos);
            }
        }
        for &pos in cells {
            if editor.is_open(pos) && !is_open(pos) {
                editor.close(pos);
            }
        }
        editor.finish();
    }

    /// Updates the regions for the `added` links, which must already be in `links`. Returns whether
    /// any regions were joined.
    pub fn add_links(&mut self, links: &LinkIndex, added: &[[Pos; 2]]) -> bool {
        let mut editor = Editor::new(self, links);
        let mut has_joined = false;
        for &[a, b] in added {
            if editor.is_open(a) && editor.is_open(b) && !editor.components.connects(a, b) {
                editor.join(&[a, b]);
                has_joined = true;
            }
        }
        editor.finish();
        has_joined
    }

    /// Updates the regions after the links with these `ends` have been removed from `links`.
    pub fn remove_links(&mut self, links: &LinkIndex, ends: &[Pos]) {
        let mut editor = Editor::new(self, links);
        let mut cells: Vec<Pos> = ends.iter().copied().filter(|&end| editor.is_open(end)).collect();
        while let Some(&first) = cells.first()
            && editor.spend(cells.len())
        {
            let (in_region, others): (Vec<Pos>, Vec<Pos>) =
                cells.iter().partition(|&&cell| editor.components.connects(first, cell));
            editor.split(&in_region);
            cells = others;
        }
        editor.finish();
    }
}

impl<'a> Editor<'a> {
    fn new(components: &'a mut Components, links: &'a LinkIndex) -> Self {
        Self { components, links, work: 0, has_given_up: false }
    }

    fn finish(self) {
        if self.has_given_up {
            self.components.label_all(self.links);
        }
    }

    /// Counts `work` that is about to be done. Returns false if the earlier work has already
    /// exceeded the budget.
    fn spend(&mut self, work: usize) -> bool {
        self.has_given_up |= self.work > self.components.work_to_label_all;
        self.work = self.work.saturating_add(work);
        !self.has_given_up
    }

    #[inline]
    fn is_open(&self, pos: Pos) -> bool {
        self.components.patches.region_at(pos).is_some()
    }

    /// The open cells that a move or a link joins to a cell.
    fn open_neighbors(&self, pos: Pos) -> Vec<Pos> {
        let mut cells = Vec::with_capacity(8);
        cells.extend(self.components.patches.open_neighbors(pos));
        let heads = self.links.out_of_cell(pos).iter().map(|link| link.head);
        cells.extend(heads.filter(|&head| self.is_open(head)));
        cells
    }

    /// Opens a cell that is a wall.
    fn open(&mut self, pos: Pos) {
        let mut one_of_each_region: Vec<Pos> = Vec::new();
        for side in self.open_neighbors(pos) {
            let is_known = |&known: &Pos| self.components.connects(known, side);
            if !one_of_each_region.iter().any(is_known) {
                one_of_each_region.push(side);
            }
            // A cell with many links may lead to any number of regions, so the scan above counts as
            // work.
            if !self.spend(one_of_each_region.len() - 1) {
                break;
            }
        }
        // The cell stays a wall until the end, so that each region is searched on its own.
        let region = self.join(&one_of_each_region);
        self.components.patches.set_open(pos, region);
    }

    /// Makes an open cell a wall.
    fn close(&mut self, pos: Pos) {
        let patches = &mut self.components.patches;
        let old_region = patches.region_at(pos);
        patches.set_wall(pos);
        if self.links.out_of_cell(pos).is_empty() {
            if patches.open_neighbors(pos).next().is_none() {
                // The cell was the whole of its region.
                return self.components.unused.extend(old_region);
            } else if patches.has_bypass(pos) {
                return;
            }
        }
        self.split(&self.open_neighbors(pos));
    }

    /// Merges the regions of `cells`, which must all be different, and returns the merged region's
    /// number. The largest region absorbs the others. With no cells, this returns a new region.
    fn join(&mut self, cells: &[Pos]) -> u32 {
        let Some((&(mut largest), others)) = cells.split_first() else {
            return self.components.new_region();
        };
        let mut absorbed = Vec::new();
        for &other in others {
            if let Some(separation) = self.race(largest, other) {
                let freed = self.components.patches.region_at(separation.smaller_start);
                self.components.unused.extend(freed);
                absorbed.extend(separation.smaller_patches);
                largest = separation.larger_start;
            }
        }
        let region = self.components.patches.region_at(largest).expect("an open cell has a region");
        self.components.relabel(&absorbed, region);
        region
    }

    /// Splits a region if these open cells in it are no longer connected. The largest part keeps
    /// the region's number.
    fn split(&mut self, cells: &[Pos]) {
        let Some((&(mut largest), others)) = cells.split_first() else { return };
        for &other in others {
            // A cell that an earlier race has cut off has its new region already.
            if self.components.connects(largest, other)
                && let Some(separation) = self.race(largest, other)
            {
                let region = self.components.new_region();
                self.components.relabel(&separation.smaller_patches, region);
                largest = separation.larger_start;
            }
        }
    }

    /// Searches from two open cells in turns, until one search runs out of patches. Returns `None`
    /// if the searches meet, or if the batch has exceeded its work budget.
    fn race(&mut self, first: Pos, second: Pos) -> Option<Separation> {
        if !self.spend(WORK_PER_RACE) {
            return None;
        }
        self.components.patches.refresh();
        let space = &mut LinkedPatches::new(&self.components.patches, self.links);
        let racer = |start| {
            let roots = vec![space.patches.at(start)?];
            Some(Racer { start, search: Fifo::new(SeenPatches::none(space.patches), roots) })
        };
        let mut active = &mut racer(first)?;
        let mut waiting = &mut racer(second)?;
        loop {
            let has_met = |_: &_, patch| waiting.search.visited.contains(patch);
            let budget = 1 + active.search.reached() / TURN_DIVISOR;
            let Ok(progress) = active.search.advance(space, has_met, u32::MAX, budget);
            if progress.is_ready() {
                break;
            }
            std::mem::swap(&mut active, &mut waiting);
        }
        let patches = active.search.reached() + waiting.search.reached();
        self.work = self.work.saturating_add(patches).saturating_add(space.links_scanned);
        let has_run_out = active.search.front.is_empty();
        has_run_out.then(|| Separation {
            smaller_patches: std::mem::take(&mut active.search.visited.list),
            smaller_start: active.start,
            larger_start: waiting.start,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::moves::{Board, Moves};
    use crate::rules::Link;
    use crate::search::directed;

    #[test]
    fn closing_a_hub_does_not_scan_its_links_for_each_island() {
        let is_open = |pos: Pos| pos.row.max(pos.col) < 20 || (pos.row + pos.col).is_multiple_of(2);
        let map = Grid::from_fn((100, 100), is_open).unwrap();
        let hub = Pos::new(0, 0);
        let many_to_one_cell = std::iter::repeat_n(Pos::new(1, 1), 50_000);
        let heads = map.layout().positions().skip(1).step_by(7).chain(many_to_one_cell);
        let spokes = heads.map(|pos| Link::new(hub, pos).both_ways());
        let mut links = LinkIndex::new();
        links.add(&directed(&spokes.collect::<Vec<_>>(), false));
        let board = Board::new(map.layout(), &Moves::FOUR, false).unwrap();
        let mut components = Components::new(board, map.fringed(|&open| open.into()), &links);
        let regions_before = components.last_region;

        let mut editor = Editor::new(&mut components, &links);
        editor.close(hub);
        // Each race that is run makes a region.
        assert!(editor.has_given_up && components.last_region < regions_before + 10);
    }
}

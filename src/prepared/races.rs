//! Keeps [`Components`] true through a batch of edits.
//!
//! An edit that may join or split regions races two searches over the graph of patches, one from each side
//! (Even and Shiloach, JACM 28(1), 1981). So it looks at whole blocks and not at cells, and relabels only
//! the smaller side. Once a batch's races have cost as much as labelling every region would, it runs no
//! more, and labels them all at its end.

use super::{Components, LinkedPatches};
use crate::grid::Pos;
use crate::prepared::SeenPatches;
use crate::prepared::tuning::{TURN_DIVISOR, WORK_PER_RACE};
use crate::search::{Fifo, LinkIndex, Visited};

/// A batch of edits in progress.
struct Editor<'a> {
    components: &'a mut Components,
    links: &'a LinkIndex,
    /// The patches and links that races have looked at, and the like.
    work: usize,
    /// Whether a race was needed and not run, so that the regions are wrong.
    has_given_up: bool,
}

/// The result of a race between two floors that are not connected. The smaller side is the one whose
/// search ran out of patches first.
struct Separation {
    /// All the patches of the smaller side.
    smaller_patches: Vec<u32>,
    smaller_floor: Pos,
    larger_floor: Pos,
}

/// One of the two searches of a race.
struct Racer {
    start: Pos,
    search: Fifo<SeenPatches>,
}

impl Components {
    /// Makes each of `cells` a floor or a wall, as `is_floor` says.
    pub fn update(&mut self, links: &LinkIndex, cells: &[Pos], is_floor: &dyn Fn(Pos) -> bool) {
        let mut editor = Editor::new(self, links);
        // Floors come first, so that a wall which is only moved splits nothing.
        for &pos in cells {
            if !editor.is_floor(pos) && is_floor(pos) {
                editor.open(pos);
            }
        }
        for &pos in cells {
            if editor.is_floor(pos) && !is_floor(pos) {
                editor.close(pos);
            }
        }
        editor.finish();
    }

    /// Allows for the `added` links, which `links` has already. Returns whether any regions were joined.
    pub fn add_links(&mut self, links: &LinkIndex, added: &[[Pos; 2]]) -> bool {
        let mut editor = Editor::new(self, links);
        let mut has_joined = false;
        for &[a, b] in added {
            if editor.is_floor(a) && editor.is_floor(b) && !editor.components.connects(a, b) {
                editor.join(&[a, b]);
                has_joined = true;
            }
        }
        editor.finish();
        has_joined
    }

    /// Allows for the loss of links that had these `ends`.
    pub fn remove_links(&mut self, links: &LinkIndex, ends: &[Pos]) {
        let mut editor = Editor::new(self, links);
        let mut floors: Vec<Pos> =
            ends.iter().copied().filter(|&end| editor.is_floor(end)).collect();
        while let Some(&first) = floors.first()
            && editor.spend(floors.len())
        {
            let (in_region, others): (Vec<Pos>, Vec<Pos>) =
                floors.iter().partition(|&&floor| editor.components.connects(first, floor));
            editor.split(&in_region);
            floors = others;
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

    /// Counts `work` that is about to be done. Returns false if the work before it was already too much.
    fn spend(&mut self, work: usize) -> bool {
        self.has_given_up |= self.work > self.components.work_to_label_all;
        self.work = self.work.saturating_add(work);
        !self.has_given_up
    }

    #[inline]
    fn is_floor(&self, pos: Pos) -> bool {
        self.components.patches.region_at(pos).is_some()
    }

    /// The floors that a move or a link joins to a cell.
    fn floors_beside(&self, pos: Pos) -> Vec<Pos> {
        let mut floors = Vec::with_capacity(8);
        floors.extend(self.components.patches.floors_beside(pos));
        let heads = self.links.out_of_cell(pos).iter().map(|link| link.head);
        floors.extend(heads.filter(|&head| self.is_floor(head)));
        floors
    }

    /// Makes a wall a floor.
    fn open(&mut self, pos: Pos) {
        let mut one_of_each_region: Vec<Pos> = Vec::new();
        for side in self.floors_beside(pos) {
            let is_known = |&known: &Pos| self.components.connects(known, side);
            if !one_of_each_region.iter().any(is_known) {
                one_of_each_region.push(side);
            }
            // A hub's links may lead to any number of regions, so the scan above is charged for.
            if !self.spend(one_of_each_region.len() - 1) {
                break;
            }
        }
        // The cell stays a wall until the end, so that each region is searched on its own.
        let region = self.join(&one_of_each_region);
        self.components.patches.set_floor(pos, region);
    }

    /// Makes a floor a wall.
    fn close(&mut self, pos: Pos) {
        let patches = &mut self.components.patches;
        let old_region = patches.region_at(pos);
        patches.set_wall(pos);
        if self.links.out_of_cell(pos).is_empty() {
            if patches.floors_beside(pos).next().is_none() {
                // The cell was the whole of its region.
                return self.components.unused.extend(old_region);
            } else if patches.has_bypass(pos) {
                return;
            }
        }
        self.split(&self.floors_beside(pos));
    }

    /// Makes one region of those of `floors`, which all differ, and returns it. The largest absorbs the others.
    fn join(&mut self, floors: &[Pos]) -> u32 {
        let Some((&(mut largest), others)) = floors.split_first() else {
            return self.components.new_region();
        };
        let mut absorbed = Vec::new();
        for &other in others {
            if let Some(separation) = self.race(largest, other) {
                let freed = self.components.patches.region_at(separation.smaller_floor);
                self.components.unused.extend(freed);
                absorbed.extend(separation.smaller_patches);
                largest = separation.larger_floor;
            }
        }
        let region = self.components.patches.region_at(largest).expect("a floor has a region");
        self.components.relabel(&absorbed, region);
        region
    }

    /// Parts a region that may have come apart between these floors. The largest part keeps the number.
    fn split(&mut self, floors: &[Pos]) {
        let Some((&(mut largest), others)) = floors.split_first() else { return };
        for &other in others {
            // A floor that an earlier race has cut off has its new region already.
            if self.components.connects(largest, other)
                && let Some(separation) = self.race(largest, other)
            {
                let region = self.components.new_region();
                self.components.relabel(&separation.smaller_patches, region);
                largest = separation.larger_floor;
            }
        }
    }

    /// Searches from two floors by turns, until one search runs out of patches. `None` if they meet, or if
    /// the batch has given up.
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
            smaller_floor: active.start,
            larger_floor: waiting.start,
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
        let is_floor =
            |pos: Pos| pos.row.max(pos.col) < 20 || (pos.row + pos.col).is_multiple_of(2);
        let map = Grid::from_fn((100, 100), is_floor).unwrap();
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

//! Which cells are connected, kept true through edits.
//!
//! No diagonal may cut a corner, so four ways and eight connect the same cells. An edit relabels
//! only the smaller parts, and one that joins or splits nothing is usually settled on the spot.

use crate::geometry::KING;
use crate::results::Regions;
use crate::values::Layout;

const WALL: u32 = 0;

#[derive(Clone)]
pub(super) struct Components {
    labels: Vec<u32>,
    /// By label.
    sizes: Vec<u32>,
    unused: Vec<u32>,
    deltas: [isize; 4],
}

/// A flood that relabels cells as it goes, and can be paused.
struct Flood {
    label: u32,
    cells: Vec<u32>,
    expanded: usize,
    /// The lowest number among the floods that it is known to be joined to.
    group: usize,
}

impl Components {
    pub fn new(layout: Layout, regions: &Regions) -> Self {
        let mut labels = vec![WALL; layout.len()];
        regions.indices().for_each(|(index, region)| labels[index] = region + 1);
        let sizes = [0].iter().chain(regions.sizes()).map(|&size| size as u32).collect();
        let deltas = std::array::from_fn(|direction| layout.delta(KING[direction]));
        Self { labels, sizes, unused: Vec::new(), deltas }
    }

    #[inline]
    pub fn connects(&self, a: usize, b: usize) -> bool {
        self.labels[a] != WALL && self.labels[a] == self.labels[b]
    }

    /// Whether each index is open. The fringe is not.
    pub fn floors(&self) -> Vec<bool> {
        self.labels.iter().map(|&label| label != WALL).collect()
    }

    pub fn open(&mut self, index: usize) {
        let around = self.around(index);
        let labels =
            around.map(|near| self.labels[near]).into_iter().filter(|&label| label != WALL);
        let largest = labels.max_by_key(|&label| self.sizes[label as usize]);
        let label = largest.unwrap_or_else(|| self.new_label());
        self.labels[index] = label;
        self.sizes[label as usize] += 1;
        for near in around {
            let old = self.labels[near];
            if old != WALL && old != label {
                let mut flood = self.start(near, label, 0);
                while !flood.is_spent() {
                    self.advance(&mut flood, old, |_| {});
                }
                self.resize(old, label, flood.cells.len());
            }
        }
    }

    pub fn close(&mut self, index: usize) {
        let old = std::mem::replace(&mut self.labels[index], WALL);
        self.resize(old, WALL, 1);

        // One flood for each run of open cells around the new wall.
        let [north, south, west, east] = self.deltas;
        let is_open = |delta| self.labels[index.wrapping_add_signed(delta)] != WALL;
        let clockwise = [(north, east), (east, south), (south, west), (west, north)];
        let ends_run = |&(side, next): &(isize, isize)| {
            is_open(side) && !(is_open(side + next) && is_open(next))
        };
        let seeds: Vec<_> = clockwise.into_iter().filter(ends_run).collect();
        if seeds.len() < 2 {
            return;
        }
        let mut floods = Vec::new();
        for (group, (side, _)) in seeds.into_iter().enumerate() {
            let label = self.new_label();
            floods.push(self.start(index.wrapping_add_signed(side), label, group));
        }
        let rest = self.race(&mut floods, old);

        let labels: Vec<u32> = floods.iter().map(|flood| flood.label).collect();
        for flood in &floods {
            let label = if flood.group == rest { old } else { labels[flood.group] };
            if label != flood.label {
                flood.cells.iter().for_each(|&cell| self.labels[cell as usize] = label);
                self.unused.push(flood.label);
            }
            self.resize(old, label, flood.cells.len());
        }
    }

    /// Advances the floods in turn until at most one group of them can go on, and returns that one.
    fn race(&mut self, floods: &mut [Flood], old: u32) -> usize {
        let mut met = Vec::new();
        loop {
            let mut going =
                floods.iter().filter(|flood| !flood.is_spent()).map(|flood| flood.group);
            let first = going.next().unwrap_or(0);
            if going.all(|group| group == first) {
                return first;
            }
            for nth in 0..floods.len() {
                self.advance(&mut floods[nth], old, |label| met.push(label));
                for label in met.drain(..) {
                    let other = floods
                        .iter()
                        .find(|flood| flood.label == label)
                        .map_or(0, |flood| flood.group);
                    let (kept, merged) =
                        (other.min(floods[nth].group), other.max(floods[nth].group));
                    floods
                        .iter_mut()
                        .filter(|flood| flood.group == merged)
                        .for_each(|flood| flood.group = kept);
                }
            }
        }
    }

    fn start(&mut self, index: usize, label: u32, group: usize) -> Flood {
        self.labels[index] = label;
        Flood { label, cells: vec![index as u32], expanded: 0, group }
    }

    /// Spreads a little farther over `old` cells, reporting any other label that it meets.
    fn advance(&mut self, flood: &mut Flood, old: u32, mut meet: impl FnMut(u32)) {
        for _ in 0..=flood.expanded.min(64) {
            let Some(&index) = flood.cells.get(flood.expanded) else { return };
            flood.expanded += 1;
            for near in self.around(index as usize) {
                match self.labels[near] {
                    label if label == old => {
                        self.labels[near] = flood.label;
                        flood.cells.push(near as u32);
                    }
                    label if (label != WALL) & (label != flood.label) => meet(label),
                    _ => {}
                }
            }
        }
    }

    fn around(&self, index: usize) -> [usize; 4] {
        self.deltas.map(|delta| index.wrapping_add_signed(delta))
    }

    fn new_label(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }

    /// Counts `cells` under another label.
    fn resize(&mut self, from: u32, to: u32, cells: usize) {
        if to != WALL {
            self.sizes[to as usize] += cells as u32;
        }
        self.sizes[from as usize] -= cells as u32;
        if self.sizes[from as usize] == 0 {
            self.unused.push(from);
        }
    }
}

impl Flood {
    fn is_spent(&self) -> bool {
        self.expanded == self.cells.len()
    }
}

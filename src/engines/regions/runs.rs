//! Runs: stretches of open cells along rows, numbered in reading order.
//!
//! A cell's run is found by counting the starts up to it, so no number is stored for each cell.

use crate::support::{Bits, SetLabels};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Runs {
    pub open: Bits,
    /// The first cell of each run. One run may directly follow another.
    pub starts: Bits,
    /// For each word of `starts`, and after the last, how many runs start before it.
    before: Vec<u32>,
}

/// Runs that are sorted into regions.
pub(crate) struct LabelledRuns {
    pub runs: Runs,
    /// The region of each run.
    pub regions: SetLabels,
}

impl Runs {
    pub fn new(open: Bits, starts: Bits) -> Self {
        let mut before = Vec::with_capacity(starts.0.len() + 1);
        let mut count = 0;
        before.push(count);
        before.extend(starts.0.iter().map(|word| {
            count += word.count_ones();
            count
        }));
        Self { open, starts, before }
    }

    pub fn count(&self) -> u32 {
        self.before[self.starts.0.len()]
    }

    /// The run that holds an open cell.
    #[inline]
    pub fn at(&self, index: usize) -> u32 {
        let word = index / 64;
        self.before[word] + count_ones_through(self.starts.0[word], index % 64) - 1
    }

    /// The last cell of each run: an open cell before a wall, or before the start of another run.
    pub fn ends(&self) -> Bits {
        let ends = self.open.0.iter().enumerate().map(|(word, open)| {
            let next_is_start = self.starts.shifted(word, 1);
            let next_is_wall = !self.open.shifted(word, 1);
            open & (next_is_start | next_is_wall)
        });
        Bits(ends.collect())
    }
}

/// How many bits are set, up to and including bit number `last`: `0b1101` through bit 2 has 2.
#[inline(always)]
fn count_ones_through(bits: u64, last: usize) -> u32 {
    (bits << (63 - last)).count_ones()
}

//! Counts the guides that use each step and each cell, so that new guides can avoid the busy ones.
//! The counts depend only on the members' current guides.

use crate::fleet::Roadmap;
use crate::fleet::tuning::{CROWDING_TOLL, FREE_SHARE, ONCOMING_TOLL, SHORT_GUIDE, TYPICAL_TOLL};
use crate::moves::opposite;
use crate::support::greater;

/// The counts wrap round, so that removing a guide always undoes adding it.
#[derive(Clone)]
pub(in crate::fleet) struct Traffic {
    /// Indexed by [`Roadmap::step_index`].
    by_step: Vec<u16>,
    /// How many guides enter each cell.
    by_cell: Vec<u16>,
    /// The number of steps in all the guides.
    steps: usize,
}

/// What traffic adds to the cost of a step, as a share of that cost.
#[derive(Clone, Copy)]
pub(super) struct Tolls<'a> {
    traffic: &'a Traffic,
    /// The toll for each guide that takes the step in the opposite direction.
    per_oncoming_guide: f32,
    /// The toll for each guide that enters the step's head, beyond `free_guides`.
    per_guide: f32,
    free_guides: f32,
    /// An estimate of the mean toll along a good guide.
    pub typical: f32,
}

impl Traffic {
    pub const BYTES_PER_CELL: usize = 2 * (8 + 1);

    pub fn new(roadmap: &Roadmap) -> Self {
        let cells = roadmap.cell_count();
        Self { by_step: vec![0; cells * roadmap.directions], by_cell: vec![0; cells], steps: 0 }
    }

    /// Adds the steps of a reversed path to the counts if `change` is 1, or removes them if it is
    /// -1.
    #[inline(never)]
    pub fn count(&mut self, roadmap: &Roadmap, reversed_path: &[u32], change: i16) {
        for step in reversed_path.windows(2) {
            let (to, from) = (step[0], step[1]);
            let add_to = |count: &mut u16| *count = count.wrapping_add_signed(change);
            add_to(&mut self.by_cell[to as usize]);
            if let Some(direction) = roadmap.direction(from, to) {
                add_to(&mut self.by_step[roadmap.step_index(from, direction)]);
            }
            self.steps = self.steps.wrapping_add_signed(change.into());
        }
    }

    /// How many guides take a step in the opposite direction.
    #[inline(always)]
    fn oncoming(&self, roadmap: &Roadmap, from: u32, direction: usize) -> u16 {
        self.by_step[roadmap.step_index(roadmap.beside(from, direction), opposite(direction))]
    }

    /// The tolls when `guides` members have guides.
    pub(super) fn tolls(&self, roadmap: &Roadmap, guides: usize) -> Tolls<'_> {
        // A guide's steps are spread over about as many ticks as the mean guide has steps.
        let mean_length = self.steps as f32 / guides.max(1) as f32;
        let flow_per_guide = 1.0 / (mean_length + SHORT_GUIDE);
        let mean_guides = self.steps as f32 / roadmap.open_count as f32;
        Tolls {
            traffic: self,
            per_oncoming_guide: ONCOMING_TOLL * flow_per_guide,
            per_guide: CROWDING_TOLL * flow_per_guide,
            free_guides: FREE_SHARE * mean_guides,
            typical: TYPICAL_TOLL * mean_guides * flow_per_guide,
        }
    }
}

impl Tolls<'_> {
    #[inline(always)]
    pub fn on_step(&self, roadmap: &Roadmap, from: u32, direction: usize) -> f32 {
        let oncoming = f32::from(self.traffic.oncoming(roadmap, from, direction));
        let guides = f32::from(self.traffic.by_cell[roadmap.beside(from, direction) as usize]);
        self.per_oncoming_guide * oncoming
            + self.per_guide * greater(guides - self.free_guides, 0.0)
    }
}

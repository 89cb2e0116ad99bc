//! Weights for a rule under which every legal step costs its length.

use super::masks::{Masks, PatternTable};
use super::{BlockId, Crossing, WeightSource, Weights};
use crate::grid::{Exits, Tiling};
use crate::kernels::blocks::costs::weights::GaveUp;
use crate::kernels::blocks::read::read_exits;
use crate::kernels::blocks::sides::{Slant, crosses_rows};
use crate::kernels::rows::lanes::Lanes;
use crate::search::Graph;
use crate::support::{Pooled, Scratch, Sparse};

pub(crate) struct UniformSource {
    /// Each block's exits, so that the rule is asked about a block only once.
    exits: Pooled<Sparse<Exits>>,
    current: Pooled<UniformWeights>,
}

struct UniformWeights {
    masks: Masks,
    vertical: PatternTable,
    horizontal: PatternTable,
    diagonal: PatternTable,
}

impl UniformSource {
    pub fn new(graph: &Graph<'_>) -> Self {
        let mut exits = Pooled::<Sparse<Exits>>::take();
        exits.cover(Tiling::of(graph.board.layout).len(), &Exits::default());
        let mut current = Pooled::<UniformWeights>::take();
        current.vertical.set_weight(graph.board.moves.length((1, 0)));
        current.horizontal.set_weight(graph.board.moves.length((0, 1)));
        current.diagonal.set_weight(graph.board.moves.length((1, 1)));
        Self { exits, current }
    }
}

impl WeightSource for UniformSource {
    fn load(&mut self, graph: &Graph<'_>, block: BlockId) -> Result<usize, GaveUp> {
        let place = self.exits.slot(Tiling::of(graph.board.layout).index(block.origin));
        let exits = &mut self.exits.items[place];
        if block.is_new {
            read_exits(graph, block.origin, exits);
        }
        self.current.masks.set(exits);
        Ok(0)
    }

    #[inline(always)]
    fn weights(&self) -> impl Weights {
        &*self.current
    }
}

impl Weights for &UniformWeights {
    #[inline(always)]
    fn leave<L: Lanes>(self, lanes: L, costs: L::Line, crossing: Crossing) -> L::Line {
        let table = match crossing.slant {
            Slant::Straight if crosses_rows(crossing.side) => &self.vertical,
            Slant::Straight => &self.horizontal,
            Slant::ToLowerLane | Slant::ToHigherLane => &self.diagonal,
        };
        lanes.add(costs, self.masks.weights(lanes, table, crossing))
    }

    #[inline(always)]
    fn out_diagonally(self, heading: usize) -> f64 {
        self.masks.out_diagonally(&self.diagonal, heading)
    }

    #[inline(always)]
    fn has_diagonals(self) -> bool {
        self.masks.has_diagonals
    }
}

impl Default for UniformWeights {
    fn default() -> Self {
        const {
            let table = PatternTable::new(1.0);
            Self { masks: Masks::FORBIDDEN, vertical: table, horizontal: table, diagonal: table }
        }
    }
}

impl Scratch for UniformWeights {
    /// All of it is set before it is read.
    fn wipe(&mut self) {}

    fn heap_bytes(&self) -> usize {
        0
    }
}
